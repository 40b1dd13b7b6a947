"""What several claims measure: the bounds of Section 5 on a problem, and semidefiniteness."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

from ....numerics.enclosure import Enclosure, enclose
from ....numerics.regions.rigorous import (
    Curve,
    Problem,
    Region,
    Sobolev,
    average_curve,
    green,
    kernel_mean,
    mass,
    minimise_risk,
)
from ....theory.caching import cached_property
from ....theory.constant import Constant
from ....theory.notation import Expr
from ....theory.regions import bounds
from ... import Relation, all_of, at_most

CELLS = 4


def total(terms: Any) -> Enclosure:
    return sum(terms, Enclosure.of(0))


@cache
def embedding(constant: Constant, kernel: Sobolev, d: int = 1) -> Enclosure:
    """The sharp C1 or C2."""
    return constant.enclose({"d": d, "k": kernel.k, "sigma": kernel.exact_sigma})


def of_loss(formula: Expr | None, y: Fraction, f: Any = 0) -> Enclosure:
    """One of a loss's formulas."""
    assert formula is not None
    return enclose(formula, at={"y": y, "f": f})


def minimisers(problem: Problem) -> tuple[Curve, Curve]:
    """Those of R and of R_m."""
    return minimise_risk(problem, CELLS), average_curve(problem)


@cache
def difference(problem: Problem) -> Curve:
    """The first minimiser minus the second."""
    f, f_m = minimisers(problem)
    return f - f_m


def extended(problem: Problem) -> list[tuple[Region, Fraction]]:
    """The labelled regions that are not points, on which the two risks can differ."""
    return [(region, y) for region, y in problem.items if not region.is_point]


def diameter(region: Region) -> Enclosure:
    return Enclosure.of(region.squared_diameter).sqrt()


def spread(kernel: Sobolev, region: Region) -> Enclosure:
    """g(0) - K(X, X): the largest variance on X of a function of norm 1 is at most this."""
    return abs(green(kernel, 0, region.dimension) - kernel_mean(kernel, region, region))


def variance_bound(problem: Problem) -> Enclosure:
    """Lambda, with which the regions' variances of f sum to at most Lambda ||Pf||^2."""
    kernel, terms = problem.sobolev, []
    for region, _ in extended(problem):
        term, size = spread(kernel, region), region.volume
        if len(region.pieces) == 1:
            term = bounds.LAMBDA_TERM.enclose(
                {"spread": term, "side": size, "volume": size, "k": kernel.k, "sigma": kernel.exact_sigma}
            )
        terms.append(term)
    return total(terms)


def semidefinite(matrix: Sequence[Sequence[Enclosure]]) -> Relation:
    """No principal minor of a symmetric matrix is negative."""
    sizes = range(1, len(matrix) + 1)
    subsets = (rows for size in sizes for rows in combinations(range(len(matrix)), size))
    return all_of(
        *(at_most(0, _determinant([[matrix[i][j] for j in rows] for i in rows])) for rows in subsets)
    )


def _determinant(matrix: list[list[Enclosure]]) -> Enclosure:
    if len(matrix) == 1:
        return matrix[0][0]
    minors = ([row[:j] + row[j + 1 :] for row in matrix[1:]] for j in range(len(matrix)))
    return total((-1) ** j * matrix[0][j] * _determinant(minor) for j, minor in enumerate(minors))


@dataclass(frozen=True)
class Bounds:
    """The right sides of (17) to (26) on a problem, with the sharp C1 and C2 unless others are given."""

    problem: Problem
    form: str
    constants: tuple[Enclosure, Enclosure] | None = None

    @cached_property
    def R0(self) -> Enclosure:
        return total(mass(region) * of_loss(self.problem.loss.value, y) for region, y in self.problem.items)

    @cached_property
    def C1(self) -> Enclosure:
        return self.constants[0] if self.constants else embedding(bounds.C1, self.problem.sobolev)

    @cached_property
    def C2(self) -> Enclosure:
        return self.constants[1] if self.constants else embedding(bounds.C2, self.problem.sobolev)

    @cached_property
    def norm(self) -> Enclosure:
        return bounds.NORM_BOUND.enclose({"R0": self.R0, "lambda": self.problem.lam}, self.form)

    @cached_property
    def value(self) -> Enclosure:
        return bounds.VALUE_BOUND.enclose({"C1": self.C1, "B": self.norm})

    @cached_property
    def gradient(self) -> Enclosure:
        return bounds.GRADIENT_BOUND.enclose({"C2": self.C2, "B": self.norm})

    def L(self, y: Fraction, rho: Enclosure | None = None) -> Enclosure:
        """L_kappa, on the range that (18) gives unless another is named."""
        return enclose(
            bounds.L_kappa(self.problem.loss), at={"y": y, "rho": self.value if rho is None else rho}
        )

    def term(self, region: Region, y: Fraction) -> Enclosure:
        return bounds.K_TERM.enclose({"diam": diameter(region), "slope": self.L(y), "G": self.gradient})

    @cached_property
    def K(self) -> Enclosure:
        return total(self.term(*item) for item in extended(self.problem))

    @property
    def distance(self) -> Enclosure:
        return bounds.DISTANCE_BOUND.enclose({"K": self.K, "lambda": self.problem.lam})

    @property
    def shown(self) -> dict[str, Enclosure]:
        """What a witness displays."""
        return {"C1": self.C1, "C2": self.C2, "R(0)": self.R0, "K": self.K}


def with_loss_constants(problem: Problem) -> Bounds:
    """The printed bounds, with constants that depend on the operator and the loss alone.

    Stationarity gives ||Pf|| <= C1 sum |V'(y, 0)| / lambda, which is at most ``ratio`` C1 2 R(0) / lambda.
    For k = 1 and the quadratic loss, f is g convolved with a measure of variation at most 2 R(0) / lambda,
    and |g'| <= sigma g(0).
    """
    loss, kernel = problem.loss, problem.sobolev
    ratio = Enclosure.max(
        *(abs(of_loss(loss.slope, y)) / (2 * of_loss(loss.value, y)) for y in map(Fraction, (1, -1)))
    )
    C1 = embedding(bounds.C1, kernel)
    slope = embedding(bounds.C2, kernel) if kernel.k > 1 else kernel.exact_sigma * C1
    return Bounds(problem, "printed", (C1.max(ratio * C1 * C1), ratio * C1 * slope))
