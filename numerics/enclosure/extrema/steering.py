"""What guides a search on a box: slopes, Newton steps, and the function on a face."""

from collections.abc import Sequence

from flint import arb

from ..algebra.replacement import replaced
from ..arithmetic import intervals as iv
from ..arithmetic.balls import fraction
from ..arithmetic.box_bounds import Offsets, symmetric
from ..arithmetic.box_function import Box, BoxFunction, lower_triangle
from ..arithmetic.intervals import ZERO, Interval
from ..objective import Objective
from .squares import complete_squares


def slopes_on(function: BoxFunction, box: Sequence[Interval]) -> list[Interval] | None:
    """The slope along each side of a box. None unless the function is certainly continuous there."""
    (_, _, flags), values = function.evaluate(box)
    if flags & iv.BROKEN:
        return None
    found = dict(zip(function.axes, function.gradient(values), strict=True))
    return [(*found.get(axis, iv.AT_ZERO)[:2], 0) for axis in range(len(box))]


def newton_step(jet: list[arb], offsets: Offsets) -> tuple[list[arb], arb]:
    """A step towards the top along the concave directions, and the gain that it promises. Only a guess."""
    gradient, triangle = jet[1 : 1 + len(offsets)], lower_triangle(jet[1 + len(offsets) :])
    if len(offsets) == 1:
        step = (-gradient[0] / triangle[0][0]).mid() if triangle[0][0] < ZERO else ZERO
        return [step], (step * gradient[0] / 2).mid()
    hessian = symmetric(triangle)
    gain, order = complete_squares(gradient, hessian, offsets, list(range(len(offsets))))
    step = [ZERO] * len(offsets)
    for i in reversed(order):
        pull = sum((hessian[i][j] * d for j, d in enumerate(step)), gradient[i])
        step[i] = (-pull.mid() / hessian[i][i].upper()).mid()
    return step, gain.mid()


def on_face(objective: Objective, box: Box) -> Objective:
    """The function with the flat sides of a box put in. It can be smooth where a cusp lies along them."""
    graph = objective.node.graph
    flat = [
        i
        for i in objective.axes
        if box[i][0] == box[i][1] and (box[i][0] == 0 or 2**-64 < abs(box[i][0]) < 2**64)
    ]
    if not 0 < len(flat) < len(objective.axes):
        return objective
    return objective.family[
        replaced(objective.node, {graph.variables[i]: graph.number(fraction(box[i][0])) for i in flat})
    ]
