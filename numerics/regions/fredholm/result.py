"""What ``solve_risk`` returns, and the theorem that bounds its error."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from numpy.typing import ArrayLike

from ....theory.errors import InputError
from ...enclosure.errors import ToleranceError
from ...enclosure.number import Enclosure
from ...inputs import Floats, read_rows
from ..boxes import Regions, read_regions
from ..solution import Solution


def distance(residual: Any, slack: Any, lam: Any) -> Any:
    """A bound on ||P(f - f*)||, in floats or in balls.

    Let u be a subgradient of the loss at f, but for a total of ``slack``, and let ``residual`` bound the
    norm of lam f + g * (u mu). Then lam e^2 <= residual e + slack for e = ||P(f - f*)||.
    """
    return (residual + (residual * residual + 4 * lam * slack) ** 0.5) / (2 * lam)


def excess(residual: Any, slack: Any, lam: Any) -> Any:
    """A bound on R(f) - min R, from the same two numbers."""
    return slack + residual * residual / (2 * lam)


@dataclass(frozen=True, eq=False)
class RiskSolution(Solution):
    """A function within ``error_bound`` of the minimiser f* of R, everywhere."""

    error_bound: float
    """At least |s(x) - f*(x)| for every x."""
    minimum: Enclosure
    """Contains min R."""
    minimiser_norm: Enclosure
    """Contains ||Pf*||."""
    unknowns: int
    """The size of the discrete problem."""
    _function: Callable[[Floats], Floats] = field(repr=False)
    _means: Floats = field(repr=False)
    _norm_squared: float = field(repr=False)
    _risk: float = field(repr=False)

    def __call__(self, points: ArrayLike) -> Floats:
        return self._function(read_rows(points, "points", self.problem.regions.dimension))

    def enclose(self, point: ArrayLike) -> Enclosure:
        """An enclosure of f* at one point."""
        values = self(point)
        if len(values) != 1:
            raise InputError(f"enclose takes one point, not {len(values)}")
        value, radius = Fraction(values[0]), Fraction(self.error_bound)
        return Enclosure(value - radius, value + radius)

    def means(self, regions: Regions | None = None) -> Floats:
        if regions is None:
            return self._means.copy()
        from ..functional_risk import integrate

        own = self.problem.regions
        return integrate(self, read_regions(regions, own.dimension), lambda _, f: f)

    @property
    def norm_squared(self) -> float:
        return self._norm_squared

    @property
    def risk(self) -> float:
        """R(f), which ``minimum`` compares with the least possible."""
        return self._risk

    @property
    def functional_risk(self) -> float:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._risk


class RiskToleranceError(ToleranceError):
    """``tol`` was not reached. ``solution`` is the best found, and ``best`` its enclosure of min R."""

    def __init__(self, message: str, solution: RiskSolution | None = None) -> None:
        super().__init__(message, solution and solution.minimum)
        self.solution = solution
