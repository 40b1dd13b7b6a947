"""Upper bounds on a box in which a function has cusps, kinks or jumps."""

import itertools
from collections.abc import Sequence

from flint import arb

from ..algebra.bounds import magnitude
from ..algebra.branches import cases_of
from ..algebra.replacement import replaced
from ..arithmetic import intervals as iv
from ..arithmetic.box_bounds import Offsets, mean_value, offsets_from
from ..arithmetic.box_function import Box, Point, Values
from ..arithmetic.intervals import INF, ZERO, Interval
from ..objective import Objective
from .steering import slopes_on

_MOST_KINKS = 4  # each doubles the number of cases


def beside_cusps(
    objective: Objective, box: Box, centre: Point, slopes: list[Interval]
) -> tuple[arb, list[float]]:
    """The mean value bound along the axes with finite slopes only, and the change along each axis."""
    axes = objective.axes
    finite = {axis: slope for axis, slope in zip(axes, slopes, strict=True) if iv.is_bounded(slope)}
    lo, hi, _ = objective.evaluate(
        [(centre[i], centre[i], 0) if i in finite else x for i, x in enumerate(box)]
    )[0]
    widths = [box[axis][1] - box[axis][0] for axis in axes]
    widest = max(width.mid() for axis, width in zip(axes, widths, strict=True) if axis not in finite)
    changes = [
        magnitude(finite[axis]) * width if axis in finite else hi - lo if width.mid() == widest else ZERO
        for axis, width in zip(axes, widths, strict=True)
    ]
    return mean_value(hi, list(finite.values()), offsets_from(centre, box, list(finite))), list(
        map(float, changes)
    )


def across_kinks(objective: Objective, values: Values, box: Box, centre: Point) -> tuple[arb, list[Point]]:
    """A second-order bound on a box that a few kinks or jumps cross, and some points near them.

    Where a branch f is taken, its guards s are at least 0. So f is at most f + sum(m s) for any
    multipliers m >= 0, and these are chosen to cancel the slope across the kinks.
    """
    range_of = objective.ranges(values)
    options = [cases_of(choice, range_of) for choice in objective.choices[: _MOST_KINKS + 1]]
    if len(options) > _MOST_KINKS or None in options:
        return INF, []
    axes, offsets = objective.axes, offsets_from(centre, box, objective.axes)
    bound, points = iv.NEG_INF, []
    for case in itertools.product(*filter(None, options)):
        taken = {choice: branch for choice, (branch, _) in zip(objective.choices, case, strict=True)}
        parts = [replaced(node, taken, within=True) for node in (objective.node, *[s for _, s in case])]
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
    slopes = slopes_on(objective, box)
    if slopes is None or not all(map(iv.is_bounded, slopes)):
        return None
    return iv.as_ball(objective.at(centre)), [slopes[axis] for axis in axes]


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
