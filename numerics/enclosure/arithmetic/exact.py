"""Operations on fractions, where the result is a fraction of a reasonable size. Otherwise they give None."""

import math
from fractions import Fraction

from flint import fmpz

from ....theory.terms.rationals import bits
from .balls import MAX_BITS


def root(value: Fraction, degree: int) -> Fraction | None:
    """The root of a fraction that is not negative."""
    if value in (0, 1):
        return value
    if value < 0 or degree > bits(value):
        return None
    guess = Fraction(*(int(fmpz(part).root(degree)) for part in value.as_integer_ratio()))
    return guess if guess**degree == value else None


def power(base: Fraction, exponent: Fraction) -> Fraction | None:
    """base^exponent."""
    rooted = base if exponent.denominator == 1 else root(base, exponent.denominator)
    if rooted is None or (base == 0 and exponent < 0):
        return None
    if rooted in (0, 1, -1):
        return rooted ** (2 - exponent.numerator % 2) if exponent else Fraction(1)
    return rooted**exponent.numerator if (bits(rooted) - 1) * abs(exponent.numerator) <= MAX_BITS else None


def gamma(value: Fraction) -> Fraction | None:
    """The gamma function."""
    if value.denominator == 1 and 0 < value * bits(value) <= 1.1 * MAX_BITS:
        return Fraction(math.factorial(value.numerator - 1))
    return None


def binomial(n: Fraction, k: Fraction) -> Fraction | None:
    """The binomial coefficient."""
    if k.denominator != 1:
        return None
    if k < 0 or (n.denominator == 1 and 0 <= n < k):
        return Fraction(0)
    count = int(min(k, n - k) if n.denominator == 1 and n >= 0 else k)
    if count * max(bits(n), count.bit_length()) > 2 * MAX_BITS:
        return None
    top = math.prod(n.numerator - i * n.denominator for i in range(count))
    return Fraction(top, n.denominator**count * math.factorial(count))
