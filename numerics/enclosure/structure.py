"""Suprema in several variables that become easy once the function's structure is seen.

A method gives None if it does not apply. ``solve`` finds the suprema of the simpler problems.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from . import reductions
from .balls import arb, precision
from .errors import Unbounded
from .exact import simplest_between
from .graph import Node
from .intervals import BROKEN
from .number import Enclosure, Extremum
from .objective import Family
from .polynomials import with_square_factors
from .regions import Region, Side, with_side
from .tolerance import Tolerance
from .values import enclose_node

Solve = Callable[..., Extremum]

_CORE = 4  # the cones start this far out


def of_sum(solve: Solve, summands: list[Node], region: Region, tolerance: Tolerance) -> Extremum:
    """The supremum of f(x) + g(y) is the sum of the two suprema."""
    total, at = Enclosure.of(0), {}
    for summand in summands:
        part = solve([(summand, region)], Tolerance(tolerance.absolute / len(summands)))
        total, at = total + part, {**part.at, **at, **_along(summand, part)}
    return Extremum(total.lo, total.hi, at)


def _along(node: Node, found: Extremum) -> dict[str, Fraction | float]:
    return {name: found.at[name] for name in (node.graph.names[axis] for axis in node.axes)}


def through_bottleneck(solve: Solve, node: Node, region: Region, tolerance: Tolerance) -> Extremum | None:
    """The supremum of g(h(x), y) is that of g(t, y) for t in the range of a continuous h."""
    graph, node = node.graph, reductions.with_sums_in_order(node)
    inner = reductions.bottleneck(node)
    if inner is None or any(region[axis].integer for axis in inner.axes):
        return None
    with precision(tolerance.bits):
        if Family()[inner].evaluate([side.hulls()[0] for side in region])[0][2] & BROKEN:
            return None
    axis, fine = inner.axes[0], Tolerance(max(tolerance.absolute, tolerance.relative) / 2**24)

    def end(sign: int) -> tuple[Node, Node] | tuple[None, None]:
        """Numbers inside and outside an end of the range of h."""
        try:
            value = solve([(inner * sign, region)], fine)
        except Unbounded:
            return None, None
        return graph.number(sign * value.lo), graph.number(sign * value.hi)

    (lo, below), (hi, above) = end(-1), end(1)
    if lo and hi and not enclose_node(hi - lo).lo > 0:
        return None
    outer = graph.replace(node, {inner: graph.variables[axis]})
    reached = solve([(outer, with_side(region, axis, Side(lo, hi, True, True)))], tolerance / 2)
    try:
        bound = solve([(outer, with_side(region, axis, Side(below, above)))], tolerance / 2)
    except Unbounded:  # perhaps only outside the range
        return None
    level = reached.at[graph.names[axis]]
    if isinstance(level, float):
        return None
    nearest = solve([(-((inner - level) ** 2), region)], Tolerance(fine.absolute**2))
    return Extremum(reached.lo, bound.hi, {**reached.at, **_along(inner, nearest)})


def on_cones(solve: Solve, node: Node, region: Region, tolerance: Tolerance) -> Extremum | None:
    """Unbounded variables: a bounded core, and cones in which one leads and the rest are its multiples."""
    graph = node.graph
    far = [axis for axis in node.axes if not (region[axis].lo and region[axis].hi)]
    if len(far) < 2 or any(region[axis].integer for axis in far):
        return None
    origins = {axis: region[axis].lo or region[axis].hi or graph.zero for axis in far}
    ratios = {}
    for axis in far:
        side = region[axis]
        lo, hi = graph.zero if side.lo else graph.minus_one, graph.zero if side.hi else graph.one
        ratios[axis] = Side(lo, hi, bool(side.lo) and side.lo_open, bool(side.hi) and side.hi_open)
    leaders = [
        (axis, sign) for axis in far for sign, end in ((-1, region[axis].lo), (1, region[axis].hi)) if not end
    ]
    known: list[Extremum] = []
    for leader, sign in [(None, 0), *leaders]:
        scale = graph.number(_CORE) if leader is None else graph.variables[leader]
        moved = {
            graph.variables[i]: origins[i] + scale * (sign if i == leader else graph.variables[i])
            for i in far
        }
        sides = [
            Side(graph.number(_CORE), None) if axis == leader else ratios.get(axis, side)
            for axis, side in enumerate(region)
        ]
        best = solve([(graph.replace(node, moved), tuple(sides))], tolerance, known)
        if not known or best.at is not known[0].at:
            best = Extremum(best.lo, best.hi, _moved(best, moved))
        known = [best]
    return known[0]


def _moved(found: Extremum, moved: dict[Node, Node]) -> dict[str, Fraction | float]:
    """A place in the old variables. An infinite coordinate is taken to be very large."""
    graph, huge = next(iter(moved)).graph, 10**400
    point = [Enclosure.of(huge if isinstance(x := found.at[name], float) else x) for name in graph.names]
    place = dict(found.at)
    for variable, formula in moved.items():
        value = enclose_node(formula, point).mid
        place[graph.names[variable.index]] = (
            value if abs(value) < 10**300 else math.inf if value > 0 else -math.inf
        )
    return place


def factored(solve: Solve, node: Node, region: Region, tolerance: Tolerance, near: arb) -> Extremum | None:
    """A rational function that has the maximum c along a curve is c minus a multiple of a square."""
    if not abs(near) < 2**256:
        return None
    best = Enclosure.of(near).mid
    slack = max(tolerance.absolute, tolerance.relative * abs(best), Fraction(1, 10**9))
    level = simplest_between(best - slack, best + slack)
    product = with_square_factors(node - level)
    return None if product is None else solve([(product + level, region)], tolerance)
