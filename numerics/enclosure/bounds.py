"""Upper bounds on a function over a bounded box that beat plain interval arithmetic as the box shrinks.

Each expands the function about a centre in the box. ``offsets`` holds, for each of the objective's
axes, how far the box reaches below and above the centre.
"""

import itertools
from collections.abc import Sequence

from . import branches
from . import intervals as iv
from .balls import arb
from .intervals import BROKEN, INF, ZERO, Interval
from .objective import Box, Objective, Point, Values

Offsets = list[tuple[arb, arb]]

_MOST_KINKS = 4  # each doubles the number of cases


def centre_of(box: Box, axes: Sequence[int]) -> Point:
    """The middle of a box along some axes. Along the others, a ball covers the whole side."""
    return [
        x[0]
        if x[0] == x[1]
        else min(max(((x[0] + x[1]) / 2).mid(), x[0]), x[1])
        if i in axes
        else iv.as_ball(x)
        for i, x in enumerate(box)
    ]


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


def beside_cusps(
    objective: Objective, box: Box, centre: Point, slopes: list[Interval]
) -> tuple[arb, list[float]]:
    """The mean value bound along the axes with finite slopes only, and the change along each axis."""
    axes = objective.axes
    tame = {axis: slope for axis, slope in zip(axes, slopes, strict=True) if iv.is_bounded(slope)}
    lo, hi, _ = objective.evaluate(
        [(centre[i], centre[i], 0) if i in tame else x for i, x in enumerate(box)]
    )[0]
    widths = [box[axis][1] - box[axis][0] for axis in axes]
    widest = max(width.mid() for axis, width in zip(axes, widths, strict=True) if axis not in tame)
    changes = [
        iv.magnitude(tame[axis]) * width if axis in tame else hi - lo if width.mid() == widest else ZERO
        for axis, width in zip(axes, widths, strict=True)
    ]
    return mean_value(hi, list(tame.values()), offsets_from(centre, box, list(tame))), list(
        map(float, changes)
    )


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


def _full(triangle: list[list[arb]]) -> list[list[arb]]:
    size = len(triangle)
    return [[*triangle[i], *[triangle[j][i] for j in range(i + 1, size)]] for i in range(size)]


def _complete_squares(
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
    hessian = _full([[*map(iv.as_ball, row[:-1]), row[-1][1]] for row in triangle])
    gradient = jet[1 : 1 + len(offsets)]
    live = [i for i, (down, up) in enumerate(offsets) if down + up > ZERO]
    rise = _finite(_separately(gradient, hessian, offsets, live))
    if len(live) == 1:
        return _finite(jet[0] + rise), hessian[live[0]][live[0]] < ZERO
    gain, order = _complete_squares(gradient, hessian, offsets, live)
    if order:
        rise = min(rise, _finite(gain + _separately(gradient, hessian, offsets, live)))
    return _finite(jet[0] + rise), not live


def newton_step(gradient: list[arb], triangle: list[list[arb]], offsets: Offsets) -> tuple[list[arb], arb]:
    """A step towards the top along the concave directions, and the gain that it promises. Only a guess."""
    if len(offsets) == 1:
        step = (-gradient[0] / triangle[0][0]).mid() if triangle[0][0] < ZERO else ZERO
        return [step], (step * gradient[0] / 2).mid()
    hessian = _full(triangle)
    gain, order = _complete_squares(gradient, hessian, offsets, list(range(len(offsets))))
    step = [ZERO] * len(offsets)
    for i in reversed(order):
        pull = sum((hessian[i][j] * d for j, d in enumerate(step)), gradient[i])
        step[i] = (-pull.mid() / hessian[i][i].upper()).mid()
    return step, gain.mid()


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


def across_kinks(objective: Objective, values: Values, box: Box, centre: Point) -> tuple[arb, list[Point]]:
    """A second-order bound on a box that a few kinks or jumps cross, and some points near them.

    Where a branch f is taken, its guards s are at least 0. So f is at most f + sum(m s) for any
    multipliers m >= 0, and these are chosen to cancel the slope across the kinks.
    """
    range_of, graph = objective.ranges(values), objective.node.graph
    options = [branches.cases(choice, range_of) for choice in objective.choices[: _MOST_KINKS + 1]]
    if len(options) > _MOST_KINKS or None in options:
        return INF, []
    axes, offsets = objective.axes, offsets_from(centre, box, objective.axes)
    bound, points = iv.NEG_INF, []
    for case in itertools.product(*filter(None, options)):
        taken = {choice: branch for choice, (branch, _) in zip(objective.choices, case, strict=True)}
        parts = [graph.replace(node, taken, within=True) for node in (objective.node, *[s for _, s in case])]
        models = [_linear_model(objective.family[part], box, centre, axes) for part in parts]
        if None in models:
            return INF, []
        (value, slopes), *guards = filter(None, models)
        if any(mean_value(*guard, offsets) < ZERO for guard in guards):
            continue  # the case does not occur on this box
        weights = _multipliers(slopes, [normal for _, normal in guards], offsets)
        plain = mean_value(value, slopes, offsets)
        for weight, (level, normal) in zip(weights, guards, strict=True):
            value += weight * level
            slopes = [iv.add(x, iv.mul((weight, weight, 0), y)) for x, y in zip(slopes, normal, strict=True)]
        bound = max(bound, min(plain, mean_value(value, slopes, offsets)))
        points.append(
            _project(centre, axes, [g for g, w in zip(guards, weights, strict=True) if w > 0], offsets)
        )
    return bound, points


def _linear_model(
    objective: Objective, box: Box, centre: Point, axes: Sequence[int]
) -> tuple[arb, list[Interval]] | None:
    whole, values = objective.evaluate(box)
    if whole[2] & BROKEN:
        return None
    slopes = dict(zip(objective.axes, objective.gradient(values), strict=True))
    if not all(map(iv.is_bounded, slopes.values())):
        return None
    return iv.as_ball(objective.at(centre)), [slopes.get(axis, iv.NOUGHT) for axis in axes]


def _scaled(slopes: Sequence[Interval], offsets: Offsets) -> list[arb]:
    return [((x[0] + x[1]) * (down + up) / 2).mid() for x, (down, up) in zip(slopes, offsets, strict=True)]


def _dot(left: Sequence[arb], right: Sequence[arb]) -> arb:
    return sum(map(arb.__mul__, left, right), ZERO).mid()


def _multipliers(slopes: list[Interval], normals: list[list[Interval]], offsets: Offsets) -> list[arb]:
    """Non-negative least squares, by sweeps over one multiplier at a time."""
    rest, columns = _scaled(slopes, offsets), [_scaled(normal, offsets) for normal in normals]
    weights = [ZERO] * len(columns)
    for _ in range(1 if len(columns) == 1 else 12):
        for j, column in enumerate(columns):
            if (size := _dot(column, column)) > 0:
                weight = max(ZERO, (weights[j] - _dot(rest, column) / size).mid())
                rest = [r + (weight - weights[j]) * c for r, c in zip(rest, column, strict=True)]
                weights[j] = weight
    return weights


def _project(
    centre: Point, axes: Sequence[int], guards: list[tuple[arb, list[Interval]]], offsets: Offsets
) -> Point:
    """A point near the centre where some guards are about 0."""
    moves = [ZERO] * len(axes)
    for level, normal in guards * len(guards):
        column = _scaled(normal, offsets)
        length = (level + _dot(column, moves)) / _dot(column, column)
        moves = [move - length * c for move, c in zip(moves, column, strict=True)]
    point = list(centre)
    for axis, move, (down, up) in zip(axes, moves, offsets, strict=True):
        point[axis] = (point[axis] + move * (down + up)).mid()
    return point
