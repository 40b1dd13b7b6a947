"""Upper bounds on a function over a bounded box that beat plain interval arithmetic as the box shrinks.

Each expands the function about a centre in the box. ``offsets`` holds, for each of the objective's
axes, how far the box reaches below and above the centre.
"""

from collections.abc import Sequence

from flint import arb

from . import intervals as iv
from .intervals import BROKEN, INF, ZERO, Interval
from .objective import Box, Objective, Point

Offsets = list[tuple[arb, arb]]


def centre_of(box: Box, axes: Sequence[int]) -> Point:
    """The middle of a box along some axes. Along the others, a ball covers the whole side."""
    return [_middle(x) if i in axes or x[0] == x[1] else iv.as_ball(x) for i, x in enumerate(box)]


def _middle(x: Interval) -> arb:
    return x[0] if x[0] == x[1] else min(max(((x[0] + x[1]) / 2).mid(), x[0]), x[1])


def offsets_from(centre: Point, box: Box, axes: Sequence[int]) -> Offsets:
    """The distances from a centre to the faces of a box."""
    return [((centre[i] - box[i][0]).upper(), (box[i][1] - centre[i]).upper()) for i in axes]


def _finite(bound: arb) -> arb:
    return bound.upper() if bound.is_finite() else INF


def mean_value(value: arb, slopes: Sequence[Interval], offsets: Offsets) -> arb:
    """The bound from the mean value theorem, whose excess is of second order."""
    for (lo, hi, _), (down, up) in zip(slopes, offsets, strict=True):
        value += max(
            ZERO if up.is_zero() else (hi * up).upper(), ZERO if down.is_zero() else (-lo * down).upper()
        )
    return _finite(value)


def _parabola(slope: arb, curvature: arb, reach: arb) -> arb:
    """A bound on ``slope * d + curvature * d^2 / 2`` for d in [0, reach]. The arguments are exact."""
    if curvature < ZERO < slope and not slope + curvature * reach >= ZERO:
        return (slope * slope / (-2 * curvature)).upper()
    return max(ZERO, ((slope + curvature * reach / 2) * reach).upper())


def _separately(gradient: list[arb], hessian: list[list[arb]], offsets: Offsets, live: Sequence[int]) -> arb:
    """A bound on a quadratic form, one variable at a time, with the cross terms as slopes."""
    total = ZERO
    for i in live:
        slope, curvature = gradient[i], hessian[i][i].upper()
        for j in live:
            if j != i:
                slope += hessian[i][j] * offsets[j][1].union(-offsets[j][0]) / 2
        down, up = offsets[i]
        total += max(_parabola(slope.upper(), curvature, up), _parabola((-slope).upper(), curvature, down))
    return total


def symmetric(triangle: list[list[arb]]) -> list[list[arb]]:
    """A matrix from its lower triangle."""
    size = len(triangle)
    return [[*triangle[i], *[triangle[j][i] for j in range(i + 1, size)]] for i in range(size)]


def complete_squares(
    gradient: list[arb], hessian: list[list[arb]], offsets: Offsets, live: list[int]
) -> tuple[arb, list[int]]:
    """Maximise a quadratic form over its concave variables, one by one, leaving the rest in place.

    Gives the gain and the order of the variables. One that is pressed against a face stays live.
    """
    gain, order = ZERO, []
    while True:
        pivot, steepest = None, ZERO
        for i in live:
            (down, up), slope = offsets[i], gradient[i]
            steepness = (-hessian[i][i].upper() * (down + up) ** 2).mid()
            if steepness > steepest and not (
                (up.is_zero() and slope > ZERO) or (down.is_zero() and slope < ZERO)
            ):
                pivot, steepest = i, steepness
        if pivot is None:
            return gain, order
        live.remove(pivot)
        order.append(pivot)
        row, slope, curvature = hessian[pivot], gradient[pivot], hessian[pivot][pivot].upper()
        gain -= slope * slope / (2 * curvature)
        for j in live:
            ratio = row[j] / curvature
            gradient[j] -= ratio * slope
            for k in live:
                hessian[j][k] -= ratio * row[k]


def quadratic(jet: list[arb], triangle: list[list[Interval]], offsets: Offsets) -> tuple[arb, bool]:
    """The bound from Taylor's theorem, whose excess is of third order; and whether the box is concave.

    On a concave box, and about its highest point, it has no excess at all.
    """
    if len(offsets) == 1:
        ((down, up),), curvature = offsets, triangle[0][0][1]
        rise = max(_parabola(jet[1].upper(), curvature, up), _parabola((-jet[1]).upper(), curvature, down))
        return _finite(jet[0] + rise), curvature < ZERO
    hessian = symmetric([[*map(iv.as_ball, row[:-1]), row[-1][1]] for row in triangle])
    gradient = jet[1 : 1 + len(offsets)]
    live = [i for i, (down, up) in enumerate(offsets) if down + up > ZERO]
    rise = _finite(_separately(gradient, hessian, offsets, live))
    if len(live) == 1:
        return _finite(jet[0] + rise), hessian[live[0]][live[0]] < ZERO
    gain, order = complete_squares(gradient, hessian, offsets, live)
    if order:
        rise = min(rise, _finite(gain + _separately(gradient, hessian, offsets, live)))
    return _finite(jet[0] + rise), not live


def high_order(objective: Objective, box: Box, centre: Point, axis: int, order: int) -> arb:
    """The bound from a long Taylor expansion along the one side of a box that has any width."""
    ((down, up),) = offsets_from(centre, box, [axis])
    reach = max(down, up)
    whole = [iv.as_ball(box[axis]) if i == axis else x for i, x in enumerate(centre)]
    remainder = objective.taylor(whole, axis, order + 1, reach)
    series = remainder and objective.taylor(centre, axis, order, reach)
    if not remainder or not series:
        return INF
    curvature = (2 * sum(map(abs, [*series[3:], remainder[order]]), series[2])).upper()
    return _finite(series[0] + _parabola(series[1].abs_upper(), curvature, iv.ONE))


def highest(objective: Objective, box: Box) -> arb:
    """The best of the plain, monotone, mean value and quadratic bounds. It may be infinite."""
    objective, (_, bound, flags), values = objective.on_branch(box)
    axes = objective.axes
    if flags & BROKEN or all(box[axis][0] == box[axis][1] for axis in axes):
        return bound
    slopes, face = objective.gradient(values), list(box)
    for axis, (least, most, _) in zip(axes, slopes, strict=True):
        lo, hi, _ = box[axis]
        end = hi if least >= ZERO else lo if most <= ZERO else INF
        if end.is_finite() and lo != hi:
            face[axis] = (end, end, 0)
    is_open = [side_flags for _, _, side_flags in box]
    closure = [(lo, hi, 0) for lo, hi, _ in box]
    if face != box and not (any(is_open) and objective.evaluate(closure)[0][2] & BROKEN):
        return min(bound, highest(objective, face))
    if not all(iv.is_bounded(box[axis]) for axis in axes):
        return bound
    centre = centre_of(box, axes)
    offsets = offsets_from(centre, box, axes)
    _, value, flags = objective.at(centre)
    if flags & BROKEN or any(is_open[axis] and ZERO in offsets[k] for k, axis in enumerate(axes)):
        return bound
    bound = min(bound, mean_value(value, slopes, offsets))
    if (hessian := objective.hessian(values)) and (jet := objective.jet(centre, 1)):
        bound = min(bound, quadratic(jet, hessian, offsets)[0])
    return bound
