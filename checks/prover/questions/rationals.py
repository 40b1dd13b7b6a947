"""Choosing a plain number between two others."""

import math
from fractions import Fraction

from ....numerics.enclosure.algebra.rationals import simplest_between


def middle(lo: Fraction, hi: Fraction) -> Fraction:
    """A plain number well inside (lo, hi): near the geometric mean if they differ in size."""
    if hi > 16 * max(lo, 1):
        return Fraction(math.isqrt(math.ceil(max(lo, 1) * hi)))
    margin = (hi - lo) * 2 / 5
    return simplest_between(lo + margin, hi - margin)


def relative_middle(lo: Fraction, hi: Fraction) -> Fraction:
    """As :func:`middle`, for a search that needs significant digits however near to 0 it ends."""
    if lo < 0:
        return Fraction(0) if hi > 0 else -relative_middle(-hi, -lo)
    if lo == 0:
        return 1 / beyond(1 / hi)
    return 1 / middle(1 / hi, 1 / lo) if 16 * lo < hi <= 1 else middle(lo, hi)


def beyond(lo: Fraction) -> Fraction:
    """The next value to try when none is known to be large enough. It squares, to reach 10^80 soon."""
    return Fraction(1 if lo < 1 else max(2, math.floor(lo) + 1) ** 2)
