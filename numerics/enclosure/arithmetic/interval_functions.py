"""The ranges of the functions that are not simply monotone: powers, sines, steps, gamma and choices.

A formula's range is that of its truth value: 1 for true and 0 for false.
"""

from collections.abc import Callable
from fractions import Fraction

from flint import arb

from . import intervals as iv
from .balls import fraction
from .intervals import (
    ABOVE_ZERO,
    AT_ONE,
    AT_ZERO,
    EMPTY,
    INF,
    JUMP,
    KINK,
    NEG_ONE,
    NOT_NEGATIVE,
    NOWHERE,
    ONE,
    OPEN,
    OPEN_HI,
    OPEN_LO,
    PARTIAL,
    ROUGH,
    UNKNOWN,
    ZERO,
    Interval,
)

_UNDER_PI, _UNDER_TWO_PI = arb(3.1415926), arb(6.2831853)
_SHORT = 1 << 30  # the largest exponent that is taken by repeated squaring
_GAMMA_TURNS = arb(1.4616321449683), arb(1.4616321449684)  # gamma falls, then rises, on the positive axis
_GAMMA_LEAST = arb(0.885603194410888)


def exp(x: Interval) -> Interval:
    """e^x."""
    return iv.rising(arb.exp, x, ABOVE_ZERO)


def log(x: Interval) -> Interval:
    """The natural logarithm."""
    return iv.rising(arb.log, iv.restrict(x, ABOVE_ZERO))


def square(x: Interval) -> Interval:
    """x^2."""
    a, b, flags = x
    if a >= ZERO:
        return (a * a).lower(), (b * b).upper(), flags
    a, b, mirrored = iv.absolute(x)
    return (a * a).lower(), (b * b).upper(), mirrored & OPEN | flags & ROUGH


def fixed_power(exponent: Fraction) -> Callable[[Interval], Interval]:
    """The range of ``x^exponent``, as a function of x."""
    top, bottom = exponent.as_integer_ratio()
    if top == 0:
        return lambda x: iv.flagged(AT_ONE, x[2] & (PARTIAL | EMPTY))
    if top < 0:
        inverse = fixed_power(-exponent)
        return lambda x: iv.reciprocal(inverse(x))
    if exponent == 2:
        return square

    def on_positive(t: arb) -> arb:
        if t.is_zero() or not t.is_finite():
            return t
        if bottom == 1:
            return t**top
        return t.root(bottom) ** top if max(top, bottom) < _SHORT else t ** (arb(top) / bottom)

    def fractional(x: Interval) -> Interval:
        x = iv.restrict(x, NOT_NEGATIVE)
        return iv.flagged(iv.rising(on_positive, x, NOT_NEGATIVE), 0 if iv.is_positive(x) else KINK)

    def even(x: Interval) -> Interval:
        lo, hi, flags = iv.rising(on_positive, iv.absolute(x), NOT_NEGATIVE)
        return lo, hi, flags & OPEN | x[2] & ROUGH

    def odd(x: Interval) -> Interval:
        return iv.rising(lambda t: on_positive(t) if t >= ZERO else -on_positive(-t), x)

    return fractional if bottom > 1 else odd if top % 2 else even


def power(x: Interval, y: Interval) -> Interval:
    """x^y, where ``0^0`` is 1 and a negative base needs an integer exponent."""
    inherited = (x[2] | y[2]) & ROUGH
    if y[0] == y[1] and y[0].is_integer() and abs(y[0]) < _SHORT:
        return iv.flagged(fixed_power(fraction(y[0]))(x), inherited)
    if iv.is_positive(x):
        return exp(iv.mul(y, log(x)))
    parts: list[Interval] = []
    if x[1] > ZERO:
        parts.append(exp(iv.mul(y, log((ZERO, x[1], OPEN_LO | x[2] & OPEN_HI)))))
    if not iv.is_negative(x):
        if y[1] > ZERO:
            parts.append(AT_ZERO)
        if not (iv.is_positive(y) or iv.is_negative(y)):
            parts.append(iv.flagged(AT_ONE, JUMP))
    if x[0] < ZERO and ceil(y)[0] <= floor(y)[1]:
        size = exp(iv.mul(y, log(iv.neg((x[0], min(x[1], ZERO), 0)))))
        parts.append(iv.hull(size, iv.neg(size)))
    if not parts:
        return NOWHERE
    result = parts.pop()
    for part in parts:
        result = iv.hull(result, part)
    return iv.flagged(result, inherited | KINK | (PARTIAL if x[0] < ZERO or y[0] < ZERO else 0))


def _sinusoid(value_and_slope: Callable[[arb], tuple[arb, arb]], x: Interval) -> Interval:
    """The range of sin or cos, which turn once in each pi."""
    a, b, flags = x
    width = b - a
    if not width < _UNDER_TWO_PI:
        return NEG_ONE, ONE, flags & ROUGH
    at_a, slope_a = first = value_and_slope(a)
    at_b, slope_b = first if a is b else value_and_slope(b)
    if not width < _UNDER_PI and not slope_a * slope_b < ZERO:
        return NEG_ONE, ONE, flags & ROUGH
    if slope_a >= ZERO and slope_b >= ZERO:
        lo, hi = at_a.lower(), at_b.upper()
    elif slope_a <= ZERO and slope_b <= ZERO:
        lo, hi, flags = at_b.lower(), at_a.upper(), iv.neg(x)[2] if flags & OPEN else flags
    else:
        turns = a is not b
        lo = NEG_ONE if turns and not (slope_a > ZERO or slope_b < ZERO) else min(at_a.lower(), at_b.lower())
        hi = ONE if turns and not (slope_a < ZERO or slope_b > ZERO) else max(at_a.upper(), at_b.upper())
        flags &= ROUGH
    return lo if lo > NEG_ONE else NEG_ONE, hi if hi < ONE else ONE, flags


def _cos_and_slope(t: arb) -> tuple[arb, arb]:
    sine, cosine = t.sin_cos()
    return cosine, -sine


def sin(x: Interval) -> Interval:
    """The sine."""
    return _sinusoid(arb.sin_cos, x)


def cos(x: Interval) -> Interval:
    """The cosine."""
    return _sinusoid(_cos_and_slope, x)


def tan(x: Interval) -> Interval:
    """The tangent."""
    cosine = cos(x)
    if iv.is_positive(cosine) or iv.is_negative(cosine):
        return iv.rising(lambda t: t.tan() if t == x[0] or t == x[1] else arb.nan(), x)
    return iv.flagged(UNKNOWN, x[2] & ROUGH)


def cosh(x: Interval) -> Interval:
    """The hyperbolic cosine."""
    lo, hi, flags = iv.rising(arb.cosh, iv.absolute(x), (ONE, INF, 0))
    return lo, hi, flags & OPEN | x[2] & ROUGH


def floor(x: Interval) -> Interval:
    """The greatest integer that is not above x."""
    a, b, flags = x
    lo, hi = a.floor().lower() if a.is_finite() else a, b.floor().upper() if b.is_finite() else b
    if flags & OPEN_HI and hi == b and b.is_integer():
        hi = (hi - 1).upper()
    return (lo, lo, flags & (PARTIAL | EMPTY)) if lo == hi else (lo, hi, flags & ROUGH | KINK | JUMP)


def ceil(x: Interval) -> Interval:
    """The least integer that is not below x."""
    return iv.neg(floor(iv.neg(x)))


def gamma(x: Interval) -> Interval:
    """The gamma function."""
    a, b, flags = x
    if a >= _GAMMA_TURNS[1]:
        return iv.rising(arb.gamma, x, ABOVE_ZERO)
    if iv.is_positive(x):
        at_a, at_b = (t.gamma().upper() if t.gamma().is_finite() else INF for t in (a, b))
        if b <= _GAMMA_TURNS[0]:
            return b.gamma().lower(), at_a, iv.neg(x)[2]
        lo = max(_GAMMA_LEAST, iv.around(iv.as_ball(x).gamma())[0])
        return lo, max(at_a, at_b), flags & ROUGH
    if a == b and a.is_integer():
        return NOWHERE
    if not b <= ZERO or ceil(x)[0] <= floor(x)[1]:
        return iv.flagged(UNKNOWN, flags & ROUGH)
    pi = iv.around(arb.pi())
    reflected = iv.div(pi, iv.mul(sin(iv.mul(pi, x)), gamma(iv.sub(AT_ONE, x))))
    return reflected[0], reflected[1], flags & ROUGH


def polygamma(x: Interval, order: Interval) -> Interval:
    """A derivative of ``log(gamma(x))``, counted from 0 for the first. It arises only in derivatives."""
    n = int(fraction(order[0]))
    if not iv.is_positive(x):
        return UNKNOWN if n else iv.flagged(iv.around(iv.as_ball(x).digamma()), gamma(x)[2] & ROUGH)
    if n == 0:
        return iv.rising(arb.digamma, x)
    falling = iv.rising(lambda t: -arb(n + 1).zeta(t) * arb(n).fac(), x, (iv.NEG_INF, ZERO, OPEN_HI))
    return iv.neg(falling) if n % 2 else falling


def binomial(n: Interval, k: Interval) -> Interval:
    """The binomial coefficient."""
    inherited = (n[2] | k[2]) & ROUGH
    top, left, right = iv.add(n, AT_ONE), iv.add(k, AT_ONE), iv.add(iv.sub(n, k), AT_ONE)
    if ceil(k)[0] > floor(k)[1] or all(map(iv.is_positive, (top, left, right))):
        return iv.div(gamma(top), iv.mul(gamma(left), gamma(right)))
    if k[0] != k[1]:
        return iv.flagged(UNKNOWN, inherited)
    value = AT_ZERO if k[0] < ZERO else iv.around(iv.as_ball(right).rising(k[0]) / k[0].fac())
    return iv.flagged(value, inherited | KINK | JUMP)  # derivatives are taken of the quotient of gammas


def _truth(true: bool, false: bool, flags: int) -> Interval:
    flags &= PARTIAL | EMPTY
    return (ONE, ONE, flags) if true else (ZERO, ZERO, flags) if false else (ZERO, ONE, flags | KINK | JUMP)


def less(x: Interval, y: Interval) -> Interval:
    """x < y."""
    gap = iv.sub(y, x)
    return _truth(iv.is_positive(gap), gap[1] <= ZERO, gap[2])


def at_most(x: Interval, y: Interval) -> Interval:
    """x <= y."""
    return negation(less(y, x))


def equal(x: Interval, y: Interval) -> Interval:
    """x == y."""
    gap = iv.sub(y, x)
    return _truth(gap[0].is_zero() and gap[1].is_zero(), iv.is_positive(gap) or iv.is_negative(gap), gap[2])


def negation(x: Interval) -> Interval:
    """not x."""
    return _truth(x[1] <= ZERO, x[0] >= ONE, x[2])


def piecewise(condition: Interval, then: Interval, otherwise: Interval) -> Interval:
    """One branch or the other. A branch that is not reached need not be defined."""
    if condition[0] == condition[1]:
        return iv.flagged(then if condition[0] > ZERO else otherwise, condition[2] & ROUGH)
    if (then[2] ^ otherwise[2]) & EMPTY:
        return iv.flagged(UNKNOWN, condition[2] & ROUGH)
    return iv.flagged(iv.hull(then, otherwise), condition[2] & ROUGH | KINK | JUMP)


def switch(sign: Interval, above: Interval, below: Interval) -> Interval:
    """The slope at a kink: ``above`` where the sign is positive, and ``below`` where it is negative."""
    return piecewise(_truth(iv.is_positive(sign), iv.is_negative(sign), sign[2]), above, below)
