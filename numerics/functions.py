"""A real function on an interval, with its seminorm, and a float twin on which searches run."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, overload

import numpy as np

from ..theory.caching import cached_property
from ..theory.errors import InputError
from ..theory.notation import Expr, call, num, read_domain, read_expression, read_number
from ..theory.printable import printable
from ..theory.scalars import read_count
from . import enclosure
from .curves import Curve, U
from .enclosure import Enclosure, ToleranceError, enclose
from .inputs import Floats

End = Expr | Enclosure

BITS = 192
RELATIVE = Fraction(1, 10**33)
"""The relative width to which seminorms and suprema are pursued."""
MOST_CELLS = 10**5
GRID = 257


def read_exponent(beta: Any) -> Fraction:
    """A Hoelder exponent, in (0, 1]. A float such as ``5 / 7`` stands for the fraction that it rounds."""
    exponent = read_number(beta)
    if isinstance(beta, float) and float(simple := exponent.limit_denominator(10**4)) == beta:
        exponent = simple
    if not 0 < exponent <= 1:
        raise InputError(f"the Hoelder exponent must be in (0, 1], not {exponent}")
    return exponent


def read_interval(interval: Any) -> tuple[End, End]:
    """The ends of ``"[a, b]"`` or of a pair."""
    if isinstance(interval, str):
        domain = read_domain(interval)
        if domain.lo is None or domain.hi is None or domain.lo_open or domain.hi_open or domain.integer:
            raise InputError(f"a function lives on a closed, bounded interval, not on {interval}")
        interval = domain.lo, domain.hi
    lo, hi = (end if isinstance(end, End) else _constant(end) for end in interval)
    if not Enclosure.of(lo).hi < Enclosure.of(hi).lo:
        raise InputError(f"the interval [{lo}, {hi}] must have a positive length")
    return lo, hi


def _constant(value: Any) -> Expr:
    closed_form = isinstance(value, str | Expr) or hasattr(value, "free_symbols")
    return read_expression(value, ()) if closed_form else num(read_number(value))


def narrowest(attempt: Callable[[], Enclosure]) -> Enclosure:
    """The enclosure sought, or else the best that its budget reached."""
    try:
        return attempt()
    except ToleranceError as error:
        if error.best is None:
            raise
        return error.best


@dataclass(frozen=True, init=False, repr=False)
class Function:
    """A function of one variable on a closed interval, taken as Hoelder of exponent ``beta``.

    A ``seminorm`` that is supplied is not computed: it is an assumption.

    >>> g = Function("abs(u - 1/3)", "[-1, 1]")
    >>> g.seminorm, g(0), float(sup_norm(g - interpolant(g, 1))) == 4 / 9
    (Enclosure(1), Enclosure(1/3), True)
    """

    curve: Curve
    interval: tuple[End, End]
    beta: Fraction
    supplied: Enclosure | None
    corners: tuple[Fraction, ...]
    """Where it is known to bend: for an interpolant or its error, the knots."""
    interpolates: Curve | None = None
    error_of: Curve | None = None

    def __init__(
        self,
        source: Any,
        interval: Any = "[-1, 1]",
        beta: Any = 1,
        *,
        seminorm: Any = None,
        corners: Sequence[Fraction] = (),
    ) -> None:
        if not isinstance(source, Curve):
            source = source.curve if isinstance(source, Function) else Curve.read(source)
        if seminorm is not None and not isinstance(seminorm, Enclosure):
            seminorm = enclose(_constant(seminorm), bits=BITS)
        if seminorm is not None and seminorm.hi < 0:
            raise InputError(f"a seminorm cannot be negative, as {seminorm} is")
        _set(
            self,
            curve=source,
            interval=read_interval(interval),
            beta=read_exponent(beta),
            supplied=seminorm,
            corners=tuple(corners),
        )

    @cached_property
    def ends(self) -> tuple[Enclosure, Enclosure]:
        """The interval's ends."""
        return Enclosure.of(self.interval[0], BITS), Enclosure.of(self.interval[1], BITS)

    @cached_property
    def seminorm(self) -> Enclosure:
        """The supremum of |g(u) - g(v)| / |u - v|^beta. A function that has none is refused."""
        if self.supplied is not None:
            return self.supplied
        expr, over = self.curve.expr, {"u": self.interval}
        return narrowest(lambda: enclosure.seminorm(expr, over, beta=self.beta, rtol=RELATIVE))

    @cached_property
    def sup(self) -> Enclosure:
        """The supremum of |g|, to as many digits as the seminorm."""
        return narrowest(lambda: enclosure.sup_norm_of(self.curve.expr, "u", *self.interval, rtol=RELATIVE))

    @cached_property
    def rough(self) -> RoughFunction:
        """Its twin in floats."""
        lo, hi = map(float, self.ends)
        places = self.corners or self.curve.kinks(self.ends[0].lo, self.ends[1].hi, 48)
        return RoughFunction(self.curve.floats, lo, hi, float(self.beta), np.array(places, dtype=float), self)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __call__(self, u: Any) -> Any:
        """An enclosure at an exact point, and floats at a float or on an array."""
        if isinstance(u, float | list | np.ndarray):
            return self.rough(u)
        at = Enclosure.of(u, BITS)
        if at.hi < self.ends[0].lo or at.lo > self.ends[1].hi:
            raise InputError(f"{u} is outside the interval of {self}")
        return self.curve.enclose(u)

    def _combined(self, op: str, other: Any, *, swap: bool = False) -> Function:
        if isinstance(other, Function) and other.ends != self.ends:
            raise InputError(f"{self} and {other} live on different intervals")
        operands = [self.curve.expr, (other.curve if isinstance(other, Function) else Curve.read(other)).expr]
        beta = min(self.beta, other.beta) if isinstance(other, Function) else self.beta
        return Function(Curve(Expr(op, *operands[:: -1 if swap else 1])), self.interval, beta)

    def __sub__(self, other: Any) -> Function:
        difference = self._combined("sub", other)
        for g, spline in ((self, other), (other, self)) if isinstance(other, Function) else ():
            if spline.corners and spline.interpolates == g.curve:
                _set(difference, corners=spline.corners, error_of=g.curve)
        return difference

    def __rsub__(self, other: Any) -> Function:
        return self._combined("sub", other, swap=True)

    def __add__(self, other: Any) -> Function:
        return self._combined("add", other)

    def __mul__(self, other: Any) -> Function:
        return self._combined("mul", other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Function:
        return Function(Curve(-self.curve.expr), self.interval, self.beta, seminorm=self.supplied)

    def __repr__(self) -> str:
        exponent = "" if self.beta == 1 else f" with exponent {printable(self.beta)}"
        return f"{self.curve.expr!r} on [{self.interval[0]}, {self.interval[1]}]{exponent}"


def _set(function: Function, **fields: Any) -> Function:
    vars(function).update(fields)
    return function


@dataclass(frozen=True, eq=False)
class RoughFunction:
    """A function in floats, with the operations of :class:`Function`. Nothing about it is rigorous."""

    values: Callable[[Any], Any]
    lo: float
    hi: float
    beta: float
    corners: Floats
    """Where it may not be smooth."""
    original: Function | None = None

    @property
    def ends(self) -> tuple[float, float]:
        """The interval's ends."""
        return self.lo, self.hi

    @cached_property
    def grid(self) -> Floats:
        """Its corners, and evenly spread points between each two."""
        cuts = np.unique([self.lo, *self.corners, self.hi])
        shares = np.linspace(0, 1, 2 * max(4, GRID // len(cuts)) + 1)
        return np.unique((cuts[:-1, None] * (1 - shares) + cuts[1:, None] * shares).clip(self.lo, self.hi))

    @cached_property
    def seminorm(self) -> float:
        """That of the exact function where there is one, and otherwise the largest quotient on a grid."""
        if self.original is not None:
            return float(self.original.seminorm)
        u = self.grid if self.beta == 1 else self.grid[:: 1 + len(self.grid) // 1500]
        y = self(u)
        lags = range(1, 2 if self.beta == 1 else len(u))
        return max(float((abs(y[k:] - y[:-k]) / (u[k:] - u[:-k]) ** self.beta).max()) for k in lags)

    @property
    def sup(self) -> float:
        """The largest size on a grid."""
        return float(np.abs(self(self.grid)).max())

    def __call__(self, u: Any) -> Any:
        return np.asarray(self.values(np.asarray(u, dtype=float)))[()]

    def _combined(self, op: Callable[[Any, Any], Any], other: Any) -> RoughFunction:
        if not isinstance(other, RoughFunction):
            exact = other if isinstance(other, Function) else Function(other, self.ends)
            other = exact.rough
        corners, beta = np.concatenate([self.corners, other.corners]), min(self.beta, other.beta)
        return RoughFunction(lambda u: op(self(u), other(u)), self.lo, self.hi, beta, corners)

    def __sub__(self, other: Any) -> RoughFunction:
        return self._combined(operator.sub, other)

    def __rsub__(self, other: Any) -> RoughFunction:
        return -(self - other)

    def __add__(self, other: Any) -> RoughFunction:
        return self._combined(operator.add, other)

    def __mul__(self, other: Any) -> RoughFunction:
        return self._combined(operator.mul, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> RoughFunction:
        return dataclasses.replace(self, values=lambda u: -self(u))


@overload
def sup_norm(g: Function, tol: Any = ...) -> Enclosure: ...
@overload
def sup_norm(g: RoughFunction, tol: Any = ...) -> float: ...
def sup_norm(g: Function | RoughFunction, tol: Any = 1e-12) -> Enclosure | float:
    """The supremum of |g| on its interval: an enclosure of width ``tol``, or a float for a float twin."""
    if isinstance(g, RoughFunction):
        return g.sup
    if g.error_of is not None:
        return enclosure.interpolation_error(g.error_of.expr, "u", g.corners, tol=tol)
    return enclosure.sup_norm_of(g.curve.expr, "u", *g.interval, tol=tol)


@overload
def interpolant(g: Function, N: int) -> Function: ...
@overload
def interpolant(g: RoughFunction, N: int) -> RoughFunction: ...
def interpolant(g: Function | RoughFunction, N: int) -> Function | RoughFunction:
    """The broken line that meets g at the ends of 2N equal cells: N to each half of the interval."""
    cells = 2 * read_count(N, "N", MOST_CELLS // 2)
    if isinstance(g, RoughFunction):
        grid = np.linspace(g.lo, g.hi, cells + 1)
        heights = g(grid)
        return RoughFunction(lambda u: np.interp(u, grid, heights), g.lo, g.hi, g.beta, grid)
    lo, hi = g.ends
    knots: tuple[Fraction, ...] = ()
    if lo.exact and hi.exact:
        knots = tuple(lo.lo + (hi.lo - lo.lo) * k / cells for k in range(cells + 1))
        places = [*map(num, knots)]
    elif isinstance(a := g.interval[0], Expr) and isinstance(b := g.interval[1], Expr):
        places = [a + (b - a) * Fraction(k, cells) for k in range(cells + 1)]
    else:
        raise InputError("an interpolant needs the ends of the interval in closed form")
    line = _broken_line(places, [g.curve.expr.substitute({"u": place}) for place in places])
    return _set(Function(Curve(line), g.interval, g.beta, corners=knots), interpolates=g.curve)


def _broken_line(places: Sequence[Expr], heights: Sequence[Expr]) -> Expr:
    """Cases that halve the knots each time, so that the tree stays shallow."""
    if len(places) == 2:
        return heights[0] + (heights[1] - heights[0]) / (places[1] - places[0]) * (U - places[0])
    k = len(places) // 2
    halves = _broken_line(places[: k + 1], heights[: k + 1]), _broken_line(places[k:], heights[k:])
    return call("piecewise", call("lt", U, places[k]), *halves)
