"""Operations on intervals that the searches need, and the kernel does not."""

from flint import arb

from ..arithmetic.intervals import OPEN_HI, OPEN_LO, ROUGH, Interval, absolute


def magnitude(x: Interval) -> arb:
    """An upper bound on the absolute value."""
    return absolute(x)[1]


def intersect(x: Interval, y: Interval) -> Interval:
    """The values that both allow. What is known of smoothness and definedness is taken from x."""
    low = x if x[0] > y[0] or (x[0] == y[0] and x[2] & OPEN_LO) else y
    high = x if x[1] < y[1] or (x[1] == y[1] and x[2] & OPEN_HI) else y
    return (low[0], high[1], x[2] & ROUGH | low[2] & OPEN_LO | high[2] & OPEN_HI) if low[0] <= high[1] else x
