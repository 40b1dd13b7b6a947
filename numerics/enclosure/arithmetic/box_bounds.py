"""Upper bounds on a function over a bounded box that beat plain interval arithmetic as the box shrinks.

Each expands the function about a centre in the box. ``offsets`` holds, for each of the function's
axes, how far the box reaches below and above the centre.
"""

from collections.abc import Callable, Sequence

from flint import arb

from . import intervals as iv
from .box_function import Box, BoxFunction, Point
from .intervals import BROKEN, INF, ZERO, Interval

Offsets = list[tuple[arb, arb]]


def centre_of(box: Box, axes: Sequence[int]) -> Point:
    """The middle of a box along some axes. Along the others, a ball covers the whole side."""
    return [_middle(x) if i in axes or x[0] == x[1] else iv.as_ball(x) for i, x in enumerate(box)]


def _middle(x: Interval) -> arb:
    return x[0] if x[0] == x[1] else min(max(((x[0] + x[1]) / 2).mid(), x[0]), x[1])


def offsets_from(centre: Point, box: Box, axes: Sequence[int]) -> Offsets:
    """The distances from a centre to the faces of a box."""
    return [((centre[i] - box[i][0]).upper(), (box[i][1] - centre[i]).upper()) for i in axes]


def finite(bound: arb) -> arb:
    """The upper end of a ball, which is infinite if the ball is."""
    return bound.upper() if bound.is_finite() else INF


def mean_value(value: arb, slopes: Sequence[Interval], offsets: Offsets) -> arb:
    """The bound from the mean value theorem, whose excess is of second order."""
    for (lo, hi, _), (down, up) in zip(slopes, offsets, strict=True):
        value += max(
            ZERO if up.is_zero() else (hi * up).upper(), ZERO if down.is_zero() else (-lo * down).upper()
        )
    return finite(value)


def parabola(slope: arb, curvature: arb, reach: arb) -> arb:
    """A bound on ``slope * d + curvature * d^2 / 2`` for d in [0, reach]. The arguments are exact."""
    if curvature < ZERO < slope and not slope + curvature * reach >= ZERO:
        return (slope * slope / (-2 * curvature)).upper()
    return max(ZERO, ((slope + curvature * reach / 2) * reach).upper())


def separately(gradient: list[arb], hessian: list[list[arb]], offsets: Offsets, live: Sequence[int]) -> arb:
    """A bound on a quadratic form, one variable at a time, with the cross terms as slopes."""
    total = ZERO
    for i in live:
        slope, curvature = gradient[i], hessian[i][i].upper()
        for j in live:
            if j != i:
                slope += hessian[i][j] * offsets[j][1].union(-offsets[j][0]) / 2
        down, up = offsets[i]
        total += max(parabola(slope.upper(), curvature, up), parabola((-slope).upper(), curvature, down))
    return total


def symmetric(triangle: list[list[arb]]) -> list[list[arb]]:
    """A matrix from its lower triangle."""
    size = len(triangle)
    return [[*triangle[i], *[triangle[j][i] for j in range(i + 1, size)]] for i in range(size)]


def quadratic(jet: list[arb], triangle: list[list[Interval]], offsets: Offsets) -> arb:
    """The bound from Taylor's theorem, with a bound on each second derivative."""
    hessian = symmetric([[*map(iv.as_ball, row[:-1]), row[-1][1]] for row in triangle])
    live = [i for i, (down, up) in enumerate(offsets) if down + up > ZERO]
    return finite(jet[0] + separately(jet[1:], hessian, offsets, live))


def high_order(function: BoxFunction, box: Box, centre: Point, axis: int, order: int) -> arb:
    """The bound from a long Taylor expansion along the one side of a box that has any width."""
    ((down, up),) = offsets_from(centre, box, [axis])
    reach = max(down, up)
    whole = [iv.as_ball(box[axis]) if i == axis else x for i, x in enumerate(centre)]
    remainder = function.taylor(whole, axis, order + 1, reach)
    series = remainder and function.taylor(centre, axis, order, reach)
    if not remainder or not series:
        return INF
    curvature = (2 * sum(map(abs, [*series[3:], remainder[order]]), series[2])).upper()
    return finite(series[0] + parabola(series[1].abs_upper(), curvature, iv.ONE))


def highest(function: BoxFunction, box: Box, second_order: Callable[..., arb] = quadratic) -> arb:
    """The best of the plain, monotone, mean value and quadratic bounds. It may be infinite."""
    (_, bound, flags), values = function.evaluate(box)
    axes = function.axes
    if flags & BROKEN or all(box[axis][0] == box[axis][1] for axis in axes):
        return bound
    slopes, face = function.gradient(values), list(box)
    for axis, (least, most, _) in zip(axes, slopes, strict=True):
        lo, hi, _ = box[axis]
        end = hi if least >= ZERO else lo if most <= ZERO else INF
        if end.is_finite() and lo != hi:
            face[axis] = (end, end, 0)
    is_open = [side_flags for _, _, side_flags in box]
    closure = [(lo, hi, 0) for lo, hi, _ in box]
    if face != box and not (any(is_open) and function.evaluate(closure)[0][2] & BROKEN):
        return min(bound, highest(function, face, second_order))
    if not all(iv.is_bounded(box[axis]) for axis in axes):
        return bound
    centre = centre_of(box, axes)
    offsets = offsets_from(centre, box, axes)
    _, value, flags = function.at(centre)
    if flags & BROKEN or any(is_open[axis] and ZERO in offsets[k] for k, axis in enumerate(axes)):
        return bound
    bound = min(bound, mean_value(value, slopes, offsets))
    if (hessian := function.hessian(values)) and (jet := function.jet(centre, 1)):
        bound = min(bound, second_order(jet, hessian, offsets))
    return bound
