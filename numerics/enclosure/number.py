"""A real number known to lie between two fractions."""

from __future__ import annotations

import decimal
import math
import numbers
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from flint import arb, fmpq, fmpz

from ...theory.errors import InputError
from ...theory.floats import is_float, is_short, spacing
from ...theory.notation.reading import read_number
from ...theory.printable import make_printable, printable
from ...theory.terms.rationals import bits as bits_of
from ...theory.terms.tree import Expr, var
from .algebra.folding import FoldingGraph
from .algebra.rationals import ends
from .arithmetic.balls import current_bits, fraction, precision, rational_ball
from .arithmetic.graph import Node
from .errors import Overlap, ToleranceError, Undefined
from .evaluation import as_expression, value_ends

DEFAULT_BITS = 128
_MOST_BITS = 1 << 20  # past this, one call of Arb keeps Ctrl-C waiting
_LONG = 1024  # ends with more bits than this are rounded outward, by far less than the width


@dataclass(frozen=True, eq=False, repr=False)
class Enclosure:
    """A real number between ``lo`` and ``hi``.

    Arithmetic with enclosures and rationals gives an enclosure, exact if they were. With a float it gives
    a float. An order comparison raises :class:`Overlap` unless it is certain; ``==`` compares the ends.

    >>> third = Enclosure.of(1) / 3
    >>> (3 * third).exact, third.sqrt() < Fraction(3, 5)
    (True, True)
    """

    lo: Fraction
    hi: Fraction

    def __post_init__(self) -> None:
        if type(self.lo) is not Fraction or type(self.hi) is not Fraction:
            object.__setattr__(self, "lo", Enclosure.of(self.lo).lo)
            object.__setattr__(self, "hi", Enclosure.of(self.hi).hi)
        if self.lo is not self.hi and self.lo > self.hi:
            raise InputError(
                f"an enclosure's ends are out of order: {printable(self.lo)} > {printable(self.hi)}"
            )

    @staticmethod
    def of(value: Any, bits: int = DEFAULT_BITS) -> Enclosure:
        """Enclose a rational, a float, a ball or a constant expression.

        A short decimal such as ``0.1`` is exact. Any other float is enclosed together with its neighbours.
        """
        if isinstance(value, Enclosure):
            return value
        if isinstance(value, arb):
            with precision(max(bits, current_bits(), value.bits() + 32)):
                return Enclosure(*ends(value))
        if isinstance(value, fmpq | fmpz):
            value = fraction(value)
        elif isinstance(value, int):
            value = Fraction(value)
        elif isinstance(value, numbers.Rational) and type(value) is not Fraction:
            value = Fraction(int(value.numerator), int(value.denominator))
        if isinstance(value, Fraction):
            return Enclosure(value, value)
        if is_float(value):
            return _around_float(value, spacing(value))
        return evaluate(as_expression(value, ()), {}, bits)

    @staticmethod
    def between(lo: arb, hi: arb) -> Enclosure:
        """The enclosure with an interval's two exact ends."""
        return Enclosure(fraction(lo, -1), fraction(hi, 1))

    @property
    def mid(self) -> Fraction:
        """The midpoint."""
        return (self.lo + self.hi) / 2

    @property
    def width(self) -> Fraction:
        """The distance between the ends."""
        return self.hi - self.lo

    @property
    def exact(self) -> bool:
        """Whether the value is known exactly."""
        return self.lo == self.hi

    def decimal(self, digits: int = 17) -> str:
        """The value, correctly rounded to this many significant digits, or to as many as are known.

        If not even one is known, the two ends.

        >>> wide = Enclosure(Fraction("3.1414"), Fraction("3.1417"))
        >>> wide.decimal(10), (wide - Fraction("3.1415")).decimal(10)
        ('3.14', '[-0.0001, 0.0002]')
        """
        known = digits if self.exact else (binary_size(self.hi) - binary_size(self.width)) // 3 + 3
        for count in range(min(digits, known), 0, -1):
            lo, mid, hi = (_decimal(x, count, decimal.ROUND_HALF_EVEN) for x in (self.lo, self.mid, self.hi))
            if decimal.Decimal(lo) == decimal.Decimal(hi):
                return mid
        return "[{}, {}]".format(*self.decimals(min(digits, 2)))

    def decimals(self, digits: int = 17) -> tuple[str, str]:
        """The two ends, rounded outward to this many significant digits."""
        return _decimal(self.lo, digits, decimal.ROUND_FLOOR), _decimal(
            self.hi, digits, decimal.ROUND_CEILING
        )

    def __str__(self) -> str:
        if self.exact and bits_of(self.lo) <= 64:
            return str(self.lo)
        return "[{}, {}]".format(*self.decimals())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self})"

    def __float__(self) -> float:
        try:
            return float(self.mid)
        except OverflowError:
            return math.inf if self.mid > 0 else -math.inf

    def __format__(self, spec: str) -> str:
        """As for a float, unless that would show a digit that is not known: then as :meth:`decimal`."""
        if not (kind := re.search(r"(\.\d+)?[eEfFgG%]$", spec)):
            return format(str(self), spec)
        texts = set()
        for end, way in ((self.lo, -math.inf), (self.hi, math.inf)):
            x = float(Enclosure(end, end))
            texts.add(format(x if x == end else math.nextafter(x, way), "z" + kind[0]))
        return format(0.0 if 0 in self else float(self), spec) if len(texts) == 1 else self.decimal()

    def __bool__(self) -> bool:
        return abs(self) > 0

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Enclosure):
            return self.lo == other.lo and self.hi == other.hi
        if is_float(other) and math.isfinite(other):  # pyright: ignore[reportArgumentType]
            return self == _compared(other)
        return self.lo == other and self.exact

    def __hash__(self) -> int:
        return hash(self.lo if self.exact else (self.lo, self.hi))

    def __contains__(self, value: Any) -> bool:
        inner = _compared(value, self._bits())
        return self.lo <= inner.lo and inner.hi <= self.hi

    def overlaps(self, other: Any) -> bool:
        """Whether the two values may be equal."""
        other = _compared(other)
        return self.lo <= other.hi and other.lo <= self.hi

    def __lt__(self, other: Any) -> bool:
        other = _compared(other)
        if self.hi < other.lo or self.lo >= other.hi:
            return self.hi < other.lo
        raise Overlap(f"{self} and {other} overlap: compare their .lo and .hi, or enclose them more tightly")

    def __gt__(self, other: Any) -> bool:
        return _compared(other) < self

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __neg__(self) -> Enclosure:
        return Enclosure(-self.hi, -self.lo)

    def __abs__(self) -> Enclosure:
        return Enclosure(max(self.lo, -self.hi, Fraction(0)), max(-self.lo, self.hi))

    def __floor__(self) -> int:
        return self._whole(math.floor)

    def __ceil__(self) -> int:
        return self._whole(math.ceil)

    def _whole(self, way: Callable[[Fraction], int]) -> int:
        if way(self.lo) != way(self.hi):
            raise Overlap(f"the {way.__name__} of {self} is not known: enclose it more tightly")
        return way(self.lo)

    def max(self: Any, *others: Any) -> Enclosure:
        """The largest of several values."""
        values = [Enclosure.of(value) for value in (self, *others)]
        return Enclosure(max(x.lo for x in values), max(x.hi for x in values))

    def min(self: Any, *others: Any) -> Enclosure:
        """The smallest of several values."""
        return -Enclosure.max(*[-Enclosure.of(value) for value in (self, *others)])

    def sqrt(self) -> Enclosure:
        """The square root."""
        return applied(Expr("sqrt", var("x")), self)

    def exp(self) -> Enclosure:
        """The exponential."""
        return applied(Expr("exp", var("x")), self)

    def log(self) -> Enclosure:
        """The natural logarithm."""
        return applied(Expr("log", var("x")), self)

    def _bits(self) -> int:
        """A precision whose rounding is lost in the width."""
        known = 0 if self.exact else binary_size(max(-self.lo, self.hi)) - binary_size(self.width)
        return max(DEFAULT_BITS, min(known + 16, 4 * _LONG))

    def _sum(self, other: Enclosure) -> Enclosure:
        return _shortened(self.lo + other.lo, self.hi + other.hi)

    def _product(self, other: Enclosure) -> Enclosure:
        if self.lo >= 0 and other.lo >= 0:
            return _shortened(self.lo * other.lo, self.hi * other.hi)
        corners = [x * y for x in (self.lo, self.hi) for y in (other.lo, other.hi)]
        return _shortened(min(corners), max(corners))

    def _quotient(self, other: Enclosure) -> Enclosure:
        if other == 0:
            raise Undefined("division by zero")
        if other.lo <= 0 <= other.hi:
            raise ToleranceError(f"the divisor {other} may be zero")
        return self._product(Enclosure(1 / other.hi, 1 / other.lo))

    @staticmethod
    def _operators(
        rigorous: Callable[[Enclosure, Enclosure], Enclosure], rough: Callable[[Any, Any], Any]
    ) -> tuple[Any, Any]:
        def forward(x: Any, y: Any) -> Any:
            if isinstance(x, _EXACT) and isinstance(y, _EXACT):
                return rigorous(Enclosure.of(x), Enclosure.of(y))
            if any(isinstance(z, float) or hasattr(z, "dtype") for z in (x, y)):
                return rough(*[float(z) if isinstance(z, Enclosure) else z for z in (x, y)])
            if any(isinstance(z, arb | fmpq | fmpz) or getattr(z, "is_number", False) for z in (x, y)):
                return rigorous(Enclosure.of(x), Enclosure.of(y))
            return NotImplemented

        return forward, lambda y, x: forward(x, y)

    __add__, __radd__ = _operators(_sum, operator.add)
    __sub__, __rsub__ = _operators(lambda x, y: x._sum(-y), operator.sub)
    __mul__, __rmul__ = _operators(_product, operator.mul)
    __truediv__, __rtruediv__ = _operators(_quotient, operator.truediv)
    __pow__, __rpow__ = _operators(lambda x, y: applied(var("x") ** var("y"), x, y), operator.pow)


@dataclass(frozen=True, eq=False, repr=False)
class Extremum(Enclosure):
    """A supremum or an infimum. The function comes within the enclosure at the point ``at``, or near it.

    A coordinate is a fraction, or an infinite float if the value is approached at infinity.
    """

    at: Mapping[str, Fraction | float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        super().__post_init__()
        make_printable(self, "at")

    def __neg__(self) -> Extremum:
        return Extremum(-self.hi, -self.lo, self.at)


def largest(values: Sequence[Extremum]) -> Extremum:
    """The largest of some suprema, at the place of the one that is known to reach highest."""
    best = max(values, key=lambda value: value.lo)
    return Extremum(best.lo, max(value.hi for value in values), best.at)


_EXACT = (Enclosure, int, Fraction, numbers.Rational)


def ball(value: Any) -> arb:
    """A ball that contains a rational, or whatever else ``Enclosure.of`` takes."""
    if isinstance(value, Fraction):
        return rational_ball(value)
    if isinstance(value, int | arb | fmpq | fmpz):
        return arb(value)
    known = Enclosure.of(value, bits=current_bits())
    return ball(known.lo) if known.exact else ball(known.lo).union(ball(known.hi))


def enclose_node(node: Node, inputs: Sequence[Enclosure] = (), bits: int = DEFAULT_BITS) -> Enclosure:
    """The value of a node, given those of its variables."""
    return Enclosure(*value_ends(node, [(x.lo, x.hi) for x in inputs], bits))


def evaluate(expr: Expr, at: Mapping[str, Any], bits: int) -> Enclosure:
    """The value of a term, given numbers, constant expressions or enclosures for its variables."""
    if not (isinstance(bits, numbers.Integral) and 2 <= bits <= _MOST_BITS):
        raise InputError(f"the precision must be from 2 to {_MOST_BITS} bits, not {printable(bits)}")
    wide = {name: value for name, value in at.items() if isinstance(value, Enclosure) and not value.exact}
    graph = FoldingGraph(list(wide))
    values = {
        name: graph.read(as_expression(value.lo if isinstance(value, Enclosure) else value, ()))
        for name, value in at.items()
        if name not in wide
    }
    try:
        return enclose_node(graph.read(expr, values), list(wide.values()), bits)
    except Undefined:
        place = ", ".join(f"{name} = {printable(value)}" for name, value in at.items())
        raise Undefined(f"{expr} has no real value" + (f" at {place}" if at else "")) from None


def applied(formula: Expr, *values: Enclosure) -> Enclosure:
    """A formula in x, or in x and y, to as many bits as their values are known."""
    return evaluate(formula, dict(zip("xy", values, strict=False)), max(x._bits() for x in values))


def _around_float(value: Any, radius: float) -> Enclosure:
    """A short decimal as it was typed, and a rounded float give or take the radius."""
    typed = read_number(value)
    if isinstance(value, decimal.Decimal) or is_short(value):
        return Enclosure(typed, typed)
    binary = Fraction(float(value))
    return Enclosure(binary - Fraction(radius), binary + Fraction(radius))


def _compared(value: Any, bits: int = DEFAULT_BITS) -> Enclosure:
    """The other side of a comparison. A rounded double counts at its binary value, as it does in Python."""
    return _around_float(value, 0) if isinstance(value, float) else Enclosure.of(value, bits)


def binary_size(value: Fraction) -> int:
    """log2 of the magnitude, to within 1."""
    return value.numerator.bit_length() - value.denominator.bit_length()


def _shortened(lo: Fraction, hi: Fraction) -> Enclosure:
    if max(bits_of(lo), bits_of(hi)) > _LONG and lo != hi:
        lo, hi = (_rounded(end, hi - lo, way) for end, way in ((lo, math.floor), (hi, math.ceil)))
    return Enclosure(lo, hi)


def _rounded(end: Fraction, width: Fraction, way: Callable[[Fraction], int]) -> Fraction:
    unit = Fraction(2) ** (min(binary_size(width), binary_size(end)) - 64)
    return way(end / unit) * unit


def _decimal(value: Fraction, digits: int, rounding: str) -> str:
    context = decimal.Context(prec=digits, rounding=rounding, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    return format(context.divide(value.numerator, value.denominator), "g")
