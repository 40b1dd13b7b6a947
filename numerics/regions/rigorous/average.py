"""The minimiser of the average risk (10), for any kernel and dimension."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ...enclosure import Enclosure
from ...enclosure.arithmetic.balls import precision
from ...enclosure.number import ball
from ...enclosure.taylor_models import plus_minus
from .dual import BallProblem, as_matrix, dot, root
from .means import beta, gram, green
from .problem import Problem


@dataclass(frozen=True)
class AverageMinimiser:
    """The minimiser of R_m. It lies within ``radius`` of the sum of ``alpha[j] beta(X_j, .)`` in ||P.||."""

    problem: Problem
    alpha: tuple[Fraction, ...]
    radius: Fraction
    risk: Enclosure
    """The least R_m."""
    norm: Enclosure
    """||Pf||."""
    means: tuple[Enclosure, ...]
    """Its weighted mean over each region."""

    def __call__(self, x: Any) -> Enclosure:
        kernel, regions, bits = self.problem.kernel, self.problem.regions, self.problem.bits // 2
        error = Enclosure(-self.radius, self.radius) * green(kernel, 0, self.problem.dimension).sqrt()
        return error + sum(
            a * beta(kernel, X, x, bits=bits) for a, X in zip(self.alpha, regions, strict=True)
        )


@lru_cache(256)
def minimise_average_risk(problem: Problem) -> AverageMinimiser:
    """Both R_m and its dual grow by lambda/2 times the squared distance, so their gap bounds that.

    >>> from lemmata.numerics.regions.rigorous import Sobolev, point
    >>> float(minimise_average_risk(Problem([point(0, weight=2)], [1], Sobolev(k=1), lam=1))(0))
    0.3333333333333333
    """
    entries = gram(problem.kernel, problem.regions, bits=problem.bits // 2)
    with precision(problem.bits):
        matrix = as_matrix(entries)
        finite = BallProblem(matrix, problem.labels, [Fraction(1)] * len(entries), problem.lam, problem.loss)
        alpha = finite.solve()
        balls = list(map(ball, alpha))
        upper, lower, means = finite.primal(balls), finite.dual(alpha), finite.means(balls)
        radius = root((upper - lower) / ball(problem.lam))
        return AverageMinimiser(
            problem,
            tuple(alpha),
            radius=Enclosure.of(radius).hi,
            risk=Enclosure.of(lower.union(upper)),
            norm=abs(Enclosure.of(root(dot(balls, means)) + plus_minus(radius))),
            means=tuple(
                Enclosure.of(m + plus_minus(radius * root(matrix[j, j]))) for j, m in enumerate(means)
            ),
        )
