"""The largest distance between a function and its piecewise-linear interpolant."""

import heapq
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from flint import arb

from ....theory.errors import InputError
from ....theory.notation import read_number
from ....theory.notation.domains import Domain
from ....theory.terms.tree import num
from ...deadline import checkpoint
from ..algebra.bounds import magnitude
from ..algebra.replacement import replaced
from ..arithmetic import intervals as iv
from ..arithmetic.balls import fraction, precision
from ..arithmetic.graph import Node
from ..evaluation import as_expression
from ..extrema.maxima import on_region
from ..extrema.supremum import supremum
from ..number import Extremum, ball
from ..objective import Family, Objective
from ..tolerance import Tolerance
from ..variable_boxes import Side


def interpolation_error(
    source: Any, name: str, knots: Sequence[Fraction | int], tol: Any = None, *, rtol: Any = None
) -> Extremum:
    """The sup norm of a function minus its linear interpolant, from the first knot to the last.

    Whole runs of cells are ruled out at once, so the work barely grows with their number.

    >>> interpolation_error("u^2", "u", [-1, 0, 1, 3])
    Extremum(1)
    """
    tolerance = Tolerance.read(tol, rtol)
    knots = [knot if type(knot) is Fraction else read_number(knot) for knot in knots]
    widths = [right - left for left, right in pairwise(knots)]
    if not widths or min(widths) <= 0:
        raise InputError("interpolation needs two or more knots, in increasing order")
    node, _ = on_region(as_expression(source, [name]), {name: Domain(num(knots[0]), num(knots[-1]))})
    with precision(tolerance.bits):
        objective = Family()[node]

        def run(first: int, last: int) -> tuple[arb, int, int]:
            side = iv.span(knots[first], knots[last])
            return -_error_bound(objective, side, ball(max(widths[first:last]))), last - first, first

        queue, best, ceiling = (
            [run(0, len(widths))],
            Extremum(Fraction(0), Fraction(0), {name: knots[0]}),
            Fraction(0),
        )
        while queue and not -queue[0][0] <= ball(best.lo) + tolerance.slack(ball(best.lo)):
            checkpoint()
            _, count, first = heapq.heappop(queue)
            if count > 1:
                heapq.heappush(queue, run(first, first + count // 2))
                heapq.heappush(queue, run(first + count // 2, first + count))
            else:
                here = Tolerance(max(tolerance.absolute, tolerance.relative * best.lo), tolerance.relative)
                found = _on_cell(node, knots[first], knots[first + 1], here)
                best, ceiling = max(best, found, key=lambda value: value.lo), max(ceiling, found.hi)
        if queue:
            ceiling = max(ceiling, fraction(-queue[0][0], 1))
    return tolerance.demand(Extremum(best.lo, ceiling, best.at), "the error of interpolation")


def _error_bound(objective: Objective, side: iv.Interval, width: arb) -> arb:
    """The classical bounds for cells of this width, from the range, the slope and the curvature."""
    whole, values = objective.evaluate([side])
    if (simpler := objective.restricted(values)) is not objective:
        return _error_bound(simpler, side, width)
    bounds = [iv.INF, whole[1] - whole[0]]
    if objective.axes and not whole[2] & iv.BROKEN:
        ((lo, hi, _),) = objective.gradient(values)
        bounds.append((hi - lo) * width / 4)
        if hessian := objective.hessian(values):
            bounds.append(magnitude(hessian[0][0]) * width * width / 8)
    return min(bound.upper() for bound in bounds if not bound.is_nan())


def _on_cell(node: Node, left: Fraction | int, right: Fraction | int, tolerance: Tolerance) -> Extremum:
    graph = node.graph
    x, side = graph.variables[0], Side(graph.number(left), graph.number(right))
    start, stop = (replaced(node, {x: graph.number(end)}) for end in (left, right))
    error = node - start - (stop - start) / Fraction(right - left) * (x - left)
    return supremum([(error, (side,)), (-error, (side,))], tolerance)
