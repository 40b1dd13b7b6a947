"""Fractions: the simplest in an interval, and their passage to and from flint."""

from fractions import Fraction

from flint import arb, fmpq

from ..arithmetic.balls import fraction


def rational(value: Fraction | int) -> fmpq:
    """A fraction as flint's exact rational."""
    return fmpq(value.numerator, value.denominator)


def ends(value: arb) -> tuple[Fraction, Fraction]:
    """Fractions between which a ball lies."""
    if value.is_exact():
        return fraction(value, -1), fraction(value, 1)
    return fraction(value.lower(), -1), fraction(value.upper(), 1)


def simplest_between(lo: Fraction, hi: Fraction) -> Fraction:
    """The fraction with the least denominator in a closed interval."""
    if lo <= 0 <= hi:
        return Fraction(0)
    if hi < 0:
        return -simplest_between(-hi, -lo)
    (a, b), (c, d) = lo.as_integer_ratio(), hi.as_integer_ratio()
    p, q, r, s = 1, 0, 0, 1  # the answer is (p t + q) / (r t + s) for the simplest t in [a/b, c/d]
    while (whole := -(-a // b)) * d > c:
        whole -= 1
        a, b, c, d = d, c - whole * d, b, a - whole * b
        p, q, r, s = p * whole + q, p, r * whole + s, r
    return Fraction(p * whole + q, r * whole + s)
