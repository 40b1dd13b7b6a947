"""Functions on the line with their risks and norms, and the two minimisers among them.

The kernel is Sobolev, and each region's weight is a constant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb

from ....theory.caching import cached_property
from ....theory.errors import InputError
from ....theory.notation import num, read_number
from ....theory.regions.green import SOBOLEV_BEND
from ....theory.regions.losses import QUADRATIC
from ....theory.scalars import read_count
from ...enclosure import Enclosure
from ...enclosure.arithmetic.balls import current_bits, precision
from ...enclosure.number import ball
from ...enclosure.taylor_models import Panel, plus_minus
from ..model.exact_regions import Region, box
from .average import minimise_average_risk
from .dual import BallProblem, as_matrix, in_balls, root
from .means import gram
from .ode import solve_ode
from .panels import extremes, panels, supremum
from .piecewise import Piecewise, inner_product, potential
from .problem import Problem
from .profiles import peak

CELLS = 32
"""Into how many cells an interval is cut, to integrate a loss that is no polynomial."""


@dataclass(frozen=True, eq=False)
class Curve:
    """A function within ``radius`` of ``centre`` in the norm ||P.||. Each result allows for the radius."""

    problem: Problem
    centre: Piecewise
    radius: Fraction = Fraction(0)

    def __call__(self, x: Any) -> Enclosure:
        with precision(self.problem.bits):
            return Enclosure.of(self.centre(read_number(x)) + self._error)

    def __sub__(self, other: Curve) -> Curve:
        if self.problem.kernel != other.problem.kernel:
            raise InputError("two curves can be subtracted only if they have the same kernel")
        with precision(self.problem.bits):
            return Curve(self.problem, self.centre - other.centre, self.radius + other.radius)

    def slope(self, x: Any, *, from_left: bool = False) -> Enclosure:
        """The derivative on one side of x."""
        with precision(self.problem.bits):
            return Enclosure.of(
                self.centre.derivative()(read_number(x), from_left=from_left) + self._slope_error
            )

    def inner(self, other: Curve) -> Enclosure:
        """(Pf, Ph)."""
        with precision(self.problem.bits):
            value = Enclosure.of(inner_product(self.problem.sobolev, self.centre, other.centre))
        error = self.radius * (other.norm.hi + other.radius) + other.radius * self.norm.hi
        return value + Enclosure(-error, error)

    @cached_property
    def norm(self) -> Enclosure:
        """||Pf||."""
        with precision(self.problem.bits):
            square = inner_product(self.problem.sobolev, self.centre, self.centre)
            return abs(Enclosure.of(root(square) + plus_minus(ball(self.radius))))

    @cached_property
    def l2_norm(self) -> Enclosure:
        kernel = self.problem.sobolev
        with precision(self.problem.bits):
            error = plus_minus(ball(self.radius / kernel.exact_sigma**kernel.k))
            return abs(Enclosure.of(root(self._square.integral()) + error))

    @cached_property
    def sup_norm(self) -> Enclosure:
        """Of f on the whole line, to about seven digits."""
        with precision(self.problem.bits):
            return abs(Enclosure.of(supremum(self.centre) + self._error))

    @cached_property
    def sup_slope(self) -> Enclosure:
        """Of |f'| on the whole line, to about seven digits."""
        with precision(self.problem.bits):
            return abs(Enclosure.of(supremum(self.centre.derivative()) + self._slope_error))

    def extremes(self, region: Region) -> list[tuple[Enclosure, Enclosure]]:
        """The least and the greatest value on each piece of a region, to about seven digits."""
        with precision(self.problem.bits):
            pairs = [extremes(self.centre, lo, hi) for lo, hi, _ in region.intervals()]
            return [(Enclosure.of(lo + self._error), Enclosure.of(hi + self._error)) for lo, hi in pairs]

    def mean(self, region: Region, *, times: Curve | None = None) -> Enclosure:
        """m_X(f), or the same of its product with another curve."""
        with precision(self.problem.bits):
            f, error = self.centre, self._error
            if times is not None:
                f = self._square if times is self else f * times.centre
                error = self._product_error(times)
            parts = (ball(mass) * (f.mean(lo, hi) + error) for lo, hi, mass in region.intervals())
            return Enclosure.of(sum(parts, arb(0)))

    def loss(self, region: Region, label: Fraction) -> Enclosure:
        """The integral of V(label, f) against a region's measure."""
        loss, total = self.problem.loss, arb(0)
        with precision(self.problem.bits):
            value = in_balls(loss.value, label)
            if loss.max_third == num(0):  # V is its own Taylor polynomial of degree 2
                slope, curvature = (in_balls(each, label)(arb(0)) for each in (loss.slope, loss.curvature))
                mass = ball(sum(mass for _, _, mass in region.intervals()))
                first, second = ball(self.mean(region)), ball(self.mean(region, times=self))
                return Enclosure.of(mass * value(arb(0)) + slope * first + curvature * second / 2)
            for lo, hi, mass in region.intervals():
                if lo == hi:
                    total += ball(mass) * value(self.centre(lo) + self._error)
                    continue
                for length, panel in panels(self.centre, lo, hi):
                    share = ball(length / (hi - lo))
                    cells = panel._replace(error=panel.error + self._error).split(
                        2 + int(float(share) * CELLS)
                    )
                    means = (_convex_mean(value, cell) for cell in cells)
                    total += ball(mass) * share * sum(means, arb(0)) / len(cells)
            return Enclosure.of(total)

    def loss_of_mean(self, region: Region, label: Fraction) -> Enclosure:
        """V(label, m_X(f))."""
        with precision(self.problem.bits):
            return Enclosure.of(in_balls(self.problem.loss.value, label)(ball(self.mean(region))))

    @property
    def risk(self) -> Enclosure:
        """R(f) of equation (1)."""
        return self._losses + self.problem.lam * self.norm * self.norm / 2

    @property
    def average_risk(self) -> Enclosure:
        """R_m(f) of equation (10)."""
        return self._losses_of_means + self.problem.lam * self.norm * self.norm / 2

    @property
    def gap(self) -> Enclosure:
        """R(f) - R_m(f), in which the norm cancels."""
        return self._losses - self._losses_of_means

    @cached_property
    def _losses(self) -> Enclosure:
        return sum((self.loss(*item) for item in self.problem.items), Enclosure.of(0))

    @cached_property
    def _losses_of_means(self) -> Enclosure:
        return sum((self.loss_of_mean(*item) for item in self.problem.items), Enclosure.of(0))

    @cached_property
    def _square(self) -> Piecewise:
        return self.centre * self.centre

    @cached_property
    def _error(self) -> arb:
        return plus_minus(ball(self.radius) * self._embedding)

    @property
    def _embedding(self) -> arb:
        return peak(self.problem.kernel, 1, current_bits()).sqrt()

    def _product_error(self, other: Curve) -> arb:
        reach = (
            f._error * self._embedding * ball(h.norm + h.radius)
            for f, h in ((self, other), (other, self))
            if f.radius
        )
        return sum(reach, arb(0))

    @property
    def _slope_error(self) -> arb:
        kernel = self.problem.sobolev
        if not self.radius:
            return arb(0)
        if kernel.k == 1:
            raise InputError("for k = 1 the norm does not bound the slope, so only an exact curve has one")
        squared = ball(SOBOLEV_BEND.substitute({"d": 1, "k": kernel.k, "sigma": kernel.exact_sigma}))
        return plus_minus(ball(self.radius) * squared.sqrt())


def expansion(problem: Problem, terms: Iterable[tuple[Any, Region]]) -> Curve:
    """The sum of coefficient times beta(region, .), as a function whose risks are the problem's."""
    with precision(problem.bits):
        atoms = [
            (lo, hi, ball(coefficient) * ball(mass))
            for coefficient, region in terms
            for lo, hi, mass in region.intervals()
        ]
        if not atoms:
            raise InputError("an expansion needs at least one term")
        return Curve(problem, potential(problem.sobolev, atoms, problem.bits))


@lru_cache(256)
def average_curve(problem: Problem) -> Curve:
    """The minimiser of R_m."""
    found = minimise_average_risk(problem)
    return Curve(
        problem, expansion(problem, zip(found.alpha, problem.regions, strict=True)).centre, found.radius
    )


@lru_cache(256)
def minimise_risk(problem: Problem, cells: int = 8) -> Curve:
    """The minimiser of R: exact for the quadratic loss, and otherwise within a radius.

    For the other losses, each interval is cut into ``cells`` and the average risk over those is minimised.
    Its dual lies below the least R, so the gap to R bounds the radius. That falls like 1 / cells, and
    vanishes where V is linear on the range of each interval, as the hinge is on one side of its margin.
    Either way a dense system is solved in balls, so the time grows like the cube of the number of regions.

    >>> from lemmata.numerics.regions.rigorous import Sobolev
    >>> f = minimise_risk(Problem([box(0, 1)], [1], Sobolev(k=1), lam=1))
    >>> f(0).decimal(20), f.risk.decimal(20)
    ('0.23133549703077474356', '0.36566774851538737178')
    """
    if problem.loss == QUADRATIC:
        with precision(problem.bits):
            return Curve(problem, solve_ode(problem))
    regions, labels, costs = zip(*_cells(problem, read_count(cells, "cells")), strict=True)
    entries = gram(problem.kernel, regions, bits=problem.bits // 2)
    with precision(problem.bits):
        finite = BallProblem(as_matrix(entries), labels, costs, problem.lam, problem.loss)
        alpha = finite.solve()
        near = expansion(problem, zip(alpha, regions, strict=True))
        radius = root((ball(near.risk) - finite.dual(alpha)) / ball(problem.lam))
        return Curve(problem, near.centre, Enclosure.of(radius).hi)


def _cells(problem: Problem, count: int) -> Sequence[tuple[Region, Fraction, Fraction]]:
    cells = []
    for region, label in problem.items:
        for lo, hi, mass in region.intervals():
            parts = 1 if lo == hi else count
            side = (hi - lo) / parts
            cells += [(box(lo + n * side, lo + (n + 1) * side), label, mass / parts) for n in range(parts)]
    return cells


def _convex_mean(value: Callable[[arb], arb], cell: Panel) -> arb:
    """The mean of a convex function of f lies between its value and its chord at the mean of f."""
    mean, values = cell.mean(), cell.values()
    lo, hi = values.lower(), values.upper()
    if not lo < hi:
        return value(mean)
    left, right = value(lo), value(hi)
    return value(mean).union(left + (right - left) * (mean - lo) / (hi - lo))
