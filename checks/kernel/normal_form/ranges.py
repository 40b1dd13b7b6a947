"""Intervals with rational ends, which see that ``3 x - 1 >= 0`` on [1/3, 1] where no ball can.

A function's range covers the points at which it is defined.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from flint import arb

from ....numerics.enclosure.arithmetic import exact
from ....numerics.enclosure.arithmetic import intervals as iv
from ....numerics.enclosure.arithmetic.balls import fraction, precision
from ....numerics.enclosure.arithmetic.interval_functions import fixed_power
from ....numerics.enclosure.arithmetic.intervals import Interval
from ....numerics.enclosure.arithmetic.operations import OPERATIONS
from ....theory.terms.logic import ANY, NEGATIVE, NOUGHT, POSITIVE
from ....theory.terms.rationals import Rational, bits
from .polynomials import plain

End = Rational | float  # a float is infinite
INF = math.inf
_HUGE = 1 << 1000


class Range(NamedTuple):
    lo: End = -INF
    hi: End = INF
    lo_open: bool = True
    hi_open: bool = True

    @staticmethod
    def point(value: Rational) -> Range:
        return Range(value, value, False, False)

    @staticmethod
    @cache
    def of_signs(signs: int) -> Range:
        """The least range that holds the numbers with these signs."""
        lo, hi = -INF if signs & NEGATIVE else 0, INF if signs & POSITIVE else 0
        return (
            _LINE
            if signs == ANY
            else Range(lo, hi, bool(lo) or not signs & NOUGHT, bool(hi) or not signs & NOUGHT)
        )

    @property
    def empty(self) -> bool:
        return self.lo > self.hi or (self.lo == self.hi and (self.lo_open or self.hi_open))

    @property
    def signs(self) -> int:
        zero = (self.lo, self.lo_open) < (0, True) and (self.hi, not self.hi_open) > (0, False)
        return NEGATIVE * (self.lo < 0) | NOUGHT * zero | POSITIVE * (self.hi > 0)

    def interval(self) -> Interval:
        """The same with its ends rounded outwards, at the current precision."""
        lo, hi = (None if isinstance(end, float) else end for end in (self.lo, self.hi))
        return iv.span(lo, hi, self.lo_open and lo is not None, self.hi_open and hi is not None)

    def meet(self, other: Range) -> Range:
        if other is _LINE:
            return self
        lo, lo_open = max((self.lo, self.lo_open), (other.lo, other.lo_open))
        hi, hi_closed = min((self.hi, not self.hi_open), (other.hi, not other.hi_open))
        return Range(lo, hi, lo_open, not hi_closed)

    def plus(self, other: Range) -> Range:
        lo, hi = _plus(self.lo, other.lo, -INF), _plus(self.hi, other.hi, INF)
        return Range(lo, hi, self.lo_open or other.lo_open, self.hi_open or other.hi_open)

    def scaled(self, factor: Rational) -> Range:
        """The product with a non-zero number."""
        if factor == 1:
            return self
        lo, hi = _times(self.lo, factor), _times(self.hi, factor)
        return Range(lo, hi, *self[2:]) if factor > 0 else Range(hi, lo, self.hi_open, self.lo_open)

    def times(self, other: Range) -> Range:
        corners = [
            (_times(a, b), (a_open or b_open) and (a_open or a != 0) and (b_open or b != 0))
            for a, a_open in ((self.lo, self.lo_open), (self.hi, self.hi_open))
            for b, b_open in ((other.lo, other.lo_open), (other.hi, other.hi_open))
        ]
        lo, lo_open = min(corners)
        hi, hi_closed = max((value, not is_open) for value, is_open in corners)
        return Range(lo, hi, lo_open, not hi_closed)

    def magnitude(self) -> Range:
        if self.lo >= 0 or self.hi <= 0:
            return self if self.lo >= 0 else self.scaled(-1)
        hi, hi_closed = max((self.hi, not self.hi_open), (-self.lo, not self.lo_open))
        return Range(0, hi, False, not hi_closed)

    def power(self, exponent: Rational) -> Range:
        if exponent == 1:
            return self
        if exponent < 0:
            return self.power(-exponent).inverse()
        if exponent.denominator > 1:
            return self.meet(NOT_NEGATIVE).increasing(lambda end: _power(end, exponent))
        base = self if exponent % 2 else self.magnitude()
        return base.increasing(
            lambda end: _power(end, exponent) if end >= 0 else _power(-end, exponent).scaled(-1)
        )

    def inverse(self) -> Range:
        if self.lo < 0 < self.hi or self.lo == self.hi == 0:
            return Range()
        if self.lo < 0:
            return self.scaled(-1).inverse().scaled(-1)
        lo = 0 if isinstance(self.hi, float) else plain(1 / Fraction(self.hi))
        hi = plain(1 / Fraction(self.lo)) if self.lo else INF
        return Range(lo, hi, self.hi_open, self.lo_open or not self.lo)

    def increasing(self, at: Callable[[End], Range]) -> Range:
        """The image under a strictly increasing function, given the range of its value at an end."""
        if self.empty:
            return Range()
        low, high = at(self.lo), at(self.hi)
        return Range(low.lo, high.hi, self.lo_open or low.lo_open, self.hi_open or high.hi_open)

    def shortened(self) -> Range:
        """The same, with its ends rounded outwards if they have grown long."""
        long = any(not isinstance(end, float) and bits(end) > 400 for end in (self.lo, self.hi))
        return _enclosed(lambda x: x, self) if long and not self.empty else self

    def whole(self) -> Range:
        """The integers in it."""
        lo, hi = self.lo, self.hi
        if not isinstance(lo, float):
            lo = math.floor(lo) + 1 if self.lo_open else math.ceil(lo)
        if not isinstance(hi, float):
            hi = math.ceil(hi) - 1 if self.hi_open else math.floor(hi)
        return Range(lo, hi, lo == -INF, hi == INF)


_LINE, NOT_NEGATIVE, ABOVE_ZERO = Range(), Range(0, INF, False), Range(0, INF)


def _plus(a: End, b: End, outwards: float) -> End:
    if isinstance(a, float):
        return outwards if isinstance(b, float) and a != b else a
    return b if isinstance(b, float) or not a else a + b


def _times(a: End, b: End) -> End:
    if isinstance(a, float) or isinstance(b, float):
        return 0 if not a or not b else INF if (a > 0) == (b > 0) else -INF
    return a * b if a else 0


def _enclosed(rule: Callable[..., Interval], *args: Range) -> Range:
    """Apply a rule of ball arithmetic, and round astronomical ends outwards."""
    with precision(80):
        lo, hi, flags = rule(*(x.interval() for x in args))
        if flags & iv.EMPTY:
            return Range()
        low, high = _lower_end(lo), -_lower_end(-hi)
    return Range(low, high, bool(flags & iv.OPEN_LO) or low == -INF, bool(flags & iv.OPEN_HI) or high == INF)


def _lower_end(end: arb) -> End:
    end = end.lower()
    if not -_HUGE < end < _HUGE:
        return _HUGE // 2 if end > 0 else -INF
    if abs(end) * _HUGE < 1 and not end.is_zero():
        return 0 if end > 0 else Fraction(-2, _HUGE)
    return plain(fraction(end))


@lru_cache(maxsize=1 << 12)
def _power(end: End, exponent: Rational) -> Range:
    if isinstance(end, float):
        return Range(INF, INF)
    small = end in (0, 1) or bits(end) * exponent.numerator < 600
    if small and (value := exact.power(Fraction(end), Fraction(exponent))) is not None:
        return Range.point(plain(value))
    return _enclosed(fixed_power(Fraction(exponent)), Range.point(end)).meet(ABOVE_ZERO)


@lru_cache(maxsize=1 << 12)
def image(op: str, *args: Range) -> Range:
    """The range of an atom, given those of its arguments."""
    match op:
        case "pi":
            return _enclosed(lambda: iv.around(arb.pi()))
        case "base":
            return args[0]
        case "abs":
            return args[0].magnitude()
        case "floor":
            return args[0].plus(Range(-1, 0, True, False)).whole()
        case "max":
            lo, lo_open = max((arg.lo, arg.lo_open) for arg in args)
            hi, hi_closed = max((arg.hi, not arg.hi_open) for arg in args)
            return Range(lo, hi, lo_open, not hi_closed)
    return _enclosed(OPERATIONS[op].interval, *args)
