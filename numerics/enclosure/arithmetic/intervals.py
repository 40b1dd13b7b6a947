"""Interval arithmetic with exact ends, which stays tight where a wide ball would not.

An interval is a tuple ``(lo, hi, flags)``. Its ends are balls of radius 0, and may be infinite. It contains
the value at every point of the arguments where there is one. The flags say what else is known.
"""

from collections.abc import Callable
from fractions import Fraction

from flint import arb

from .balls import rational_ball

Interval = tuple[arb, arb, int]

OPEN_LO = 1
"""The value is never ``lo`` itself."""
OPEN_HI = 2
"""The value is never ``hi`` itself."""
KINK = 4
"""The function may fail to be smooth on the box."""
JUMP = 8
"""The function may fail to be continuous on the box."""
PARTIAL = 16
"""The function may be undefined somewhere on the box."""
EMPTY = 32
"""The function is certainly undefined on the whole box, and the ends mean nothing."""

OPEN = OPEN_LO | OPEN_HI
BROKEN = JUMP | PARTIAL | EMPTY
ROUGH = KINK | BROKEN

INF, NEG_INF, ZERO, ONE, NEG_ONE = arb.pos_inf(), arb.neg_inf(), arb(0), arb(1), arb(-1)
WHOLE: Interval = (NEG_INF, INF, 0)
UNKNOWN: Interval = (NEG_INF, INF, KINK | JUMP | PARTIAL)
NOWHERE: Interval = (NEG_INF, INF, ROUGH)
AT_ZERO: Interval = (ZERO, ZERO, 0)
AT_ONE: Interval = (ONE, ONE, 0)
ABOVE_ZERO: Interval = (ZERO, INF, OPEN_LO)
NOT_NEGATIVE: Interval = (ZERO, INF, 0)
_MIRRORED = tuple(flags & ROUGH | (flags & OPEN_LO) << 1 | (flags & OPEN_HI) >> 1 for flags in range(64))
_FAR = arb(1 << 50)  # Arb gives up on exp and gamma some way past this


def around(value: arb) -> Interval:
    """The interval of a ball."""
    return (value.lower(), value.upper(), 0) if value.is_finite() else WHOLE


def point(value: Fraction | int) -> Interval:
    """The narrowest interval around a number, at the current precision."""
    value_ball = rational_ball(value)
    return (value_ball, value_ball, 0) if value_ball.is_exact() else around(value_ball)


def span(
    lo: Fraction | int | None,
    hi: Fraction | int | None,
    lo_open: bool = False,
    hi_open: bool = False,
) -> Interval:
    """The interval between two numbers. None is an infinite end."""
    return (
        NEG_INF if lo is None else point(lo)[0],
        INF if hi is None else point(hi)[1],
        lo_open * OPEN_LO | hi_open * OPEN_HI,
    )


def as_ball(x: Interval) -> arb:
    """A ball that contains an interval."""
    return x[0].union(x[1])


def is_positive(x: Interval) -> bool:
    """Whether every value is above 0."""
    return x[0] > ZERO or (x[2] & OPEN_LO != 0 and x[0] >= ZERO)


def is_negative(x: Interval) -> bool:
    """Whether every value is below 0."""
    return x[1] < ZERO or (x[2] & OPEN_HI != 0 and x[1] <= ZERO)


def is_bounded(x: Interval) -> bool:
    """Whether both ends are finite."""
    return x[0].is_finite() and x[1].is_finite()


def flagged(x: Interval, flags: int) -> Interval:
    """The same interval with more flags."""
    return x[0], x[1], x[2] | flags


def hull(x: Interval, y: Interval) -> Interval:
    """The least interval that contains both."""
    low = x if x[0] < y[0] or (x[0] == y[0] and y[2] & OPEN_LO) else y
    high = x if x[1] > y[1] or (x[1] == y[1] and y[2] & OPEN_HI) else y
    return low[0], high[1], (x[2] | y[2]) & ROUGH | low[2] & OPEN_LO | high[2] & OPEN_HI


def restrict(x: Interval, domain: Interval) -> Interval:
    """The part of x in a function's domain, flagged as partial if some was left out."""
    lo, hi, flags = x
    if lo < domain[0] or (domain[2] & ~flags & OPEN_LO and lo == domain[0]):
        lo, flags = domain[0], flags & ~OPEN_LO | domain[2] & OPEN_LO | PARTIAL
    if hi > domain[1] or (domain[2] & ~flags & OPEN_HI and hi == domain[1]):
        hi, flags = domain[1], flags & ~OPEN_HI | domain[2] & OPEN_HI | PARTIAL
    return NOWHERE if lo > hi or (flags & OPEN and lo == hi) else (lo, hi, flags)


def neg(x: Interval) -> Interval:
    """-x."""
    return x[1].neg(True), x[0].neg(True), _MIRRORED[x[2]]  # exactly, without rounding


def add(x: Interval, y: Interval) -> Interval:
    """x + y."""
    return (x[0] + y[0]).lower(), (x[1] + y[1]).upper(), x[2] | y[2]


def sub(x: Interval, y: Interval) -> Interval:
    """x - y."""
    return (x[0] - y[1]).lower(), (x[1] - y[0]).upper(), x[2] | _MIRRORED[y[2]]


def mul(x: Interval, y: Interval) -> Interval:
    """x * y."""
    a, b, flags = x
    c, d, more = y
    flags |= more
    if a >= ZERO:
        lo, hi = (a * c, b * d) if c >= ZERO else (b * c, a * d if d <= ZERO else b * d)
    elif b <= ZERO:
        lo, hi = (a * d, b * c) if c >= ZERO else (b * d if d <= ZERO else a * d, a * c)
    elif c >= ZERO:
        lo, hi = a * d, b * d
    elif d <= ZERO:
        lo, hi = b * c, a * c
    else:
        lo, hi = min((a * d).lower(), (b * c).lower()), max((a * c).upper(), (b * d).upper())
    lo, hi = lo.lower(), hi.upper()
    if not lo <= hi:  # nan, from an exact 0 times an infinite end
        return ZERO, ZERO, flags & ROUGH
    return (lo, hi, _product_flags(x, y, lo, hi)) if flags & OPEN else (lo, hi, flags)


def _closed_ends(x: Interval) -> list[arb]:
    return [end for end, flag in ((x[0], OPEN_LO), (x[1], OPEN_HI)) if not x[2] & flag and end.is_finite()]


def _product_flags(x: Interval, y: Interval, lo: arb, hi: arb) -> int:
    """An end of a product is open unless it comes from two closed ends, or from a factor that can be 0."""
    flags = x[2] | y[2] | OPEN
    reached = [p * q for p in _closed_ends(x) for q in _closed_ends(y)]
    if not ((is_positive(x) or is_negative(x)) and (is_positive(y) or is_negative(y))):
        reached.append(ZERO)
    for value in reached:
        flags &= ~((not value > lo) * OPEN_LO | (not value < hi) * OPEN_HI)
    return flags


def reciprocal(x: Interval) -> Interval:
    """1 / x."""
    if x[0] >= ZERO:
        lo, hi, flags = restrict(x, ABOVE_ZERO)
        if flags & EMPTY:
            return NOWHERE
        flags = _MIRRORED[flags] | (0 if hi.is_finite() else OPEN_LO)
        return (ONE / hi).lower(), INF if lo.is_zero() else (ONE / lo).upper(), flags
    return neg(reciprocal(neg(x))) if x[1] <= ZERO else flagged(UNKNOWN, x[2] & ROUGH)


def div(x: Interval, y: Interval) -> Interval:
    """x / y. Dividing the ends, where that is simple, keeps 3/3 exact."""
    a, b, flags = x
    c, d, more = y
    if c > ZERO and d.is_finite() and not (flags | more) & OPEN:
        lo, hi = (a / (d if a >= ZERO else c)).lower(), (b / (c if b >= ZERO else d)).upper()
        return lo, hi, flags | more
    return mul(x, reciprocal(y))


def absolute(x: Interval) -> Interval:
    """abs(x)."""
    if x[0] >= ZERO:
        return x
    if x[1] <= ZERO:
        return neg(x)
    _, hi, flags = hull(x, neg(x))
    return ZERO, hi, flags & ~OPEN_LO | KINK


def larger(x: Interval, y: Interval) -> Interval:
    """max(x, y)."""
    undefined = (x[2] | y[2]) & (PARTIAL | EMPTY)
    if x[0] >= y[1]:
        return flagged(x, undefined)
    if y[0] >= x[1]:
        return flagged(y, undefined)
    _, hi, flags = hull(x, y)
    low = x if x[0] > y[0] or (x[0] == y[0] and x[2] & OPEN_LO) else y
    return low[0], hi, flags & ~OPEN_LO | low[2] & OPEN_LO | KINK


def smaller(x: Interval, y: Interval) -> Interval:
    """min(x, y)."""
    return neg(larger(neg(x), neg(y)))


def rising(function: Callable[[arb], arb], x: Interval, image: Interval = WHOLE) -> Interval:
    """The range of a strictly increasing function whose values all lie in ``image``."""
    a, b, flags = x
    at_a = function(a)
    lo, hi = at_a.lower(), (at_a if a is b else function(b)).upper()
    if not lo > image[0]:
        if a > _FAR:
            lo = function(_FAR).lower()
        if not lo > image[0]:
            lo, flags = image[0], flags | image[2] & OPEN_LO
    if not hi < image[1]:
        if b < -_FAR:
            hi = function(-_FAR).upper()
        if not hi < image[1]:
            hi, flags = image[1], flags | image[2] & OPEN_HI
    return lo, hi, flags
