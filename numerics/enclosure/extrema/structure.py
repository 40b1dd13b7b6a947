"""Suprema in several variables that become easy once the function's structure is seen.

A method gives None if it does not apply. ``solve`` finds the suprema of the simpler problems.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import arb

from ..algebra import reductions
from ..algebra.polynomials import with_square_factors
from ..algebra.rationals import simplest_between
from ..algebra.replacement import replaced
from ..arithmetic.balls import precision
from ..arithmetic.graph import Graph, Node
from ..arithmetic.intervals import BROKEN
from ..errors import Unbounded
from ..number import Enclosure, Extremum, enclose_node
from ..objective import Family
from ..tolerance import Tolerance
from ..variable_boxes import Region, Side, pinned, with_side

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
    outer = replaced(node, {inner: graph.variables[axis]})
    reached = solve([(outer, with_side(region, axis, Side(lo, hi, True, True)))], tolerance / 2)
    try:
        bound = solve([(outer, with_side(region, axis, Side(below, above)))], tolerance / 2)
    except Unbounded:  # perhaps only outside the range
        return None
    level = reached.at[graph.names[axis]]
    if isinstance(level, float):
        return None
    nearest = solve([(-((inner - level) ** 2), region)], Tolerance(fine.absolute**2))
    if nearest.lo < -64 * fine.absolute**2:
        return None
    return Extremum(reached.lo, bound.hi, {**reached.at, **_along(inner, nearest)})


def on_boundary(solve: Solve, node: Node, region: Region, tolerance: Tolerance) -> Extremum | None:
    """A homogeneous function is monotone along each ray from the origin, so the faces of a box suffice."""
    graph, axes, degree = node.graph, node.axes, reductions.homogeneity(node)
    sides = [region[axis] for axis in axes]
    if degree is None or any(side.integer for side in sides):
        return None
    if degree == 0 and all(end in (None, graph.zero) for side in sides for end in (side.lo, side.hi)):
        for axis, side in zip(axes, sides, strict=True):  # every ray crosses the unit cube
            region = with_side(region, axis, _unit_part(graph, side))
        faces = [
            (i, end) for i in axes for end in (region[i].lo, region[i].hi) if end and end is not graph.zero
        ]
        return solve([pinned(node, region, axis, end) for axis, end in faces], tolerance)
    faces = [(i, end) for i in axes for end in (region[i].lo, region[i].hi) if end]
    if len(faces) < 2 * len(axes) or any(side.lo_open or side.hi_open for side in sides):
        return None
    problems = [pinned(node, region, axis, end) for axis, end in faces]
    products = [enclose_node(side.lo * side.hi) for side in sides if side.lo and side.hi]
    if all(product.lo < 0 for product in products):
        if products[0].hi >= 0:
            return None
        problems.append(pinned(node, region, axes[0], graph.zero))  # the rays start inside
    return solve(problems, tolerance)


def _unit_part(graph: Graph, side: Side) -> Side:
    """The part within 1 of the origin, of an unbounded side whose finite end is moved there."""
    lo, hi = graph.zero if side.lo else graph.minus_one, graph.zero if side.hi else graph.one
    return Side(lo, hi, bool(side.lo) and side.lo_open, bool(side.hi) and side.hi_open)


def on_cones(solve: Solve, node: Node, region: Region, tolerance: Tolerance) -> Extremum | None:
    """Unbounded variables: a bounded core, and cones in which one leads and the rest are its multiples."""
    graph = node.graph
    far = [axis for axis in node.axes if not (region[axis].lo and region[axis].hi)]
    if len(far) < 2 or any(region[axis].integer for axis in far):
        return None
    origins = {axis: region[axis].lo or region[axis].hi or graph.zero for axis in far}
    ratios = {axis: _unit_part(graph, region[axis]) for axis in far}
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
        best = solve([(replaced(node, moved), tuple(sides))], tolerance, known)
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
