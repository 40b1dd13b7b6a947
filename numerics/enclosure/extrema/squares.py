"""Completing the squares of a quadratic form, which bounds it tightly where it is concave."""

from flint import arb

from ..arithmetic import intervals as iv
from ..arithmetic.box_bounds import Offsets, finite, parabola, separately, symmetric
from ..arithmetic.intervals import ZERO, Interval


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
        rise = max(parabola(jet[1].upper(), curvature, up), parabola((-jet[1]).upper(), curvature, down))
        return finite(jet[0] + rise), curvature < ZERO
    hessian = symmetric([[*map(iv.as_ball, row[:-1]), row[-1][1]] for row in triangle])
    gradient = jet[1 : 1 + len(offsets)]
    live = [i for i, (down, up) in enumerate(offsets) if down + up > ZERO]
    rise = finite(separately(gradient, hessian, offsets, live))
    if len(live) == 1:
        return finite(jet[0] + rise), hessian[live[0]][live[0]] < ZERO
    gain, order = complete_squares(gradient, hessian, offsets, live)
    if order:
        rise = min(rise, finite(gain + separately(gradient, hessian, offsets, live)))
    return finite(jet[0] + rise), not live
