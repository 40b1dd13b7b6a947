"""What ``solve_risk`` returns, and the theorem that bounds its error."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from numpy.typing import ArrayLike

from ....theory.errors import InputError
from ...enclosure.errors import Overlap, ToleranceError
from ...enclosure.number import Enclosure
from ..solvers.solution import Solution


def distance(residual: Any, slack: Any, lam: Any) -> Any:
    """A bound on ||P(f - f*)||, in floats or in balls.

    Let u be a subgradient of the loss at f, but for a total of ``slack``, and let ``residual`` bound the
    norm of lam f + g * (u mu). Then lam e^2 <= residual e + slack for e = ||P(f - f*)||.
    """
    return (residual + (residual * residual + 4 * lam * slack) ** 0.5) / (2 * lam)


def excess(residual: Any, slack: Any, lam: Any) -> Any:
    """A bound on R(f) - min R, from the same two numbers."""
    return slack + residual * residual / (2 * lam)


class Estimate(float):
    """A float, midway between bounds ``lo`` and ``hi`` that are not rigorous. It never decides a claim.

    An order comparison raises ``Overlap`` if the other number lies between the bounds.
    """

    lo: float
    hi: float

    def __new__(cls, lo: Any, hi: Any) -> Self:
        self = super().__new__(cls, (lo + hi) / 2)
        self.lo, self.hi = float(lo), float(hi)
        return self

    def __getnewargs__(self) -> Any:
        return self.lo, self.hi

    def __repr__(self) -> str:
        return f"about [{self.lo}, {self.hi}]"

    @property
    def mid(self) -> float:
        return float(self)

    @property
    def width(self) -> float:
        return self.hi - self.lo

    def __contains__(self, value: Any) -> bool:
        return all(self.lo <= end <= self.hi for end in _ends(value))

    def overlaps(self, other: Any) -> bool:
        """Whether the two values may be equal."""
        lo, hi = _ends(other)
        return self.lo <= hi and lo <= self.hi

    def __lt__(self, other: Any) -> bool:
        if self.overlaps(other):
            raise Overlap(f"{self} and {other} overlap: compare their .lo and .hi, or lower tol")
        return self.hi < _ends(other)[0]

    def __gt__(self, other: Any) -> bool:
        return not self < other

    __le__, __ge__ = __lt__, __gt__


def _ends(value: Any) -> tuple[Any, Any]:
    return (value.lo, value.hi) if isinstance(value, Enclosure | Estimate) else (value, value)


@dataclass(frozen=True, eq=False)
class RiskSolution(Solution):
    """A function within ``error_bound`` of the minimiser f* of R, everywhere.

    Its bounds are enclosures if it is ``rigorous``, and otherwise estimates.
    """

    error_bound: float
    """At least |s(x) - f*(x)| for every x."""
    minimum: Enclosure | Estimate
    """Contains min R."""
    minimiser_norm: Enclosure | Estimate
    """Contains ||Pf*||."""
    unknowns: int
    """The size of the discrete problem."""

    @property
    def rigorous(self) -> bool:
        """Whether its bounds are proved: in one dimension, for a loss that is known to be convex."""
        return isinstance(self.minimum, Enclosure)

    def enclose(self, point: ArrayLike) -> Enclosure | Estimate:
        """Bounds on f* at one point."""
        values = self(point)
        if len(values) != 1:
            raise InputError(f"enclose takes one point, not {len(values)}")
        value, radius = Fraction(values[0]), Fraction(self.error_bound)
        return (Enclosure if self.rigorous else Estimate)(value - radius, value + radius)

    @property
    def functional_risk(self) -> float:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.risk


class RiskToleranceError(ToleranceError):
    """``tol`` was not reached. ``solution`` is the best found, and ``best`` its bounds on min R."""

    def __init__(self, message: str, solution: RiskSolution | None = None) -> None:
        best: Any = solution and solution.minimum
        super().__init__(message, best)
        self.solution = solution
