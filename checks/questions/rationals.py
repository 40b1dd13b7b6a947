"""Choosing a plain number between two others."""

import math
from fractions import Fraction


def simplest_between(lo: Fraction, hi: Fraction) -> Fraction:
    """The fraction in [lo, hi] with the least denominator, and of those the nearest to zero."""
    if lo <= 0 <= hi:
        return Fraction(0)
    if hi < 0:
        return -simplest_between(-hi, -lo)
    if math.ceil(lo) <= hi:
        return Fraction(math.ceil(lo))
    whole = math.floor(lo)
    return whole + 1 / simplest_between(1 / (hi - whole), 1 / (lo - whole))


def middle(lo: Fraction, hi: Fraction) -> Fraction:
    """A plain number well inside (lo, hi): near the geometric mean if they differ in size."""
    if hi > 16 * max(lo, 1):
        return Fraction(math.isqrt(math.ceil(max(lo, 1) * hi)))
    margin = (hi - lo) * 2 / 5
    return simplest_between(lo + margin, hi - margin)


def beyond(lo: Fraction) -> Fraction:
    """The next value to try when none is known to be large enough. It squares, to reach 10^80 soon."""
    return Fraction(1 if lo < 1 else max(2, math.floor(lo) + 1) ** 2)
