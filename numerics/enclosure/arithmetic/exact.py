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


def logarithm(value: Fraction, base: Fraction) -> Fraction | None:
    """log(value) / log(base)."""
    if value <= 0 or base <= 0:
        return None
    top, bottom = (math.log(x.numerator) - math.log(x.denominator) for x in (value, base))
    guess = Fraction(top / bottom).limit_denominator(64) if bottom else None
    return guess if guess is not None and power(base, guess) == value else None


def sin_pi(turn: Fraction) -> Fraction | None:
    """sin(pi * turn). By Niven's theorem, the only rational values are 0, ±1/2 and ±1."""
    halves = {0: 0, 1: 1, 3: 2, 5: 1}.get(6 * turn % 6)  # pyright: ignore[reportArgumentType]
    return None if halves is None else Fraction(halves if turn % 2 < 1 else -halves, 2)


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
