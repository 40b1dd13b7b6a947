"""The search for a point of a region where an expression has no real value."""

import itertools
from collections import deque
from collections.abc import Sequence
from fractions import Fraction

from ..deadline import checkpoint
from . import intervals as iv
from .balls import precision
from .errors import Undefined
from .graph import Node, below
from .intervals import BROKEN, DOUBT, EMPTY
from .number import Enclosure
from .objective import Box, Family
from .program import constant_range
from .regions import Region, clamp, halves, simplest_point
from .values import enclose_node

_MOST_BOXES = 600
_BITS = 128


def require_defined(node: Node, region: Region) -> None:
    """Raise :class:`Undefined` at a point with no value, if one is found.

    Boxes that intervals leave in doubt are split, and their simplest points tried exactly. Doubt can
    outlast the budget, as it does for ``sqrt(sin(x))`` at pi; the search then ends in silence.
    """
    if all(map(_is_total, below([node]))):
        return
    with precision(_BITS):
        family = Family()
        objective, hulls = family[node], [side.hulls() for side in region]
        whole, inner = [pair[0] for pair in hulls], [pair[1] for pair in hulls]
        if not objective.evaluate(whole)[0][2] & DOUBT:
            return
        _try_corners(node, region, inner)
        zeros = [] if any(side.integer for side in region) else _forbidden_zeros(node)
        pending, tried = deque([(whole, 0)]), set()
        for _ in range(_MOST_BOXES if objective.axes else 0):
            checkpoint()
            box, depth = pending.popleft()
            if objective.evaluate(box)[0][2] & DOUBT:
                point = simplest_point(box, inner)
                if point and tuple(point) not in tried:
                    tried.add(tuple(point))
                    if objective.evaluate([iv.point(x) for x in point])[0][2] & DOUBT:
                        _try_point(node, [node.graph.number(x) for x in point])
                for zero in zeros:
                    _try_crossing(family, zero, box, inner)
                pending += [(half, depth + 1) for half in _split(box, objective.axes, depth, region)]
            if not pending:
                return


def _is_total(node: Node) -> bool:
    """Whether an operation is plainly defined for all arguments. This only saves a search."""
    if node.op in ("div", "pow"):
        last = node.args[1].number
        return bool(last) if node.op == "div" else last is not None and last.denominator == 1 and last >= 0
    return not node.args or node.op in ("add", "sub", "neg", "mul", "exp", "sin", "cos", "abs", "max", "min")


def _split(box: Box, axes: list[int], depth: int, region: Region) -> list[Box]:
    for turn in range(len(axes)):
        axis = axes[(depth + turn) % len(axes)]
        if box[axis][0] != box[axis][1] and (pair := halves(box[axis], region[axis].integer)):
            return [[*box[:axis], half, *box[axis + 1 :]] for half in pair]
    return []


def _try_corners(node: Node, region: Region, inner: Box) -> None:
    """The closed ends are exact constants, which no box's simplest point need be."""
    options = []
    for side, allowed in zip(region, inner, strict=True):
        ends = [
            end for end, is_open in ((side.lo, side.lo_open), (side.hi, side.hi_open)) if end and not is_open
        ]
        options.append(ends or [node.graph.number(x) for x in simplest_point([allowed], [allowed]) or ()])
    for corner in itertools.islice(itertools.product(*options), 64):
        _try_point(node, corner)


def _try_point(node: Node, point: Sequence[Node]) -> None:
    graph = node.graph
    if constant_range(graph.replace(node, dict(zip(graph.variables, point, strict=True))))[2] & EMPTY:
        place = ", ".join(f"{name} = {graph.write(x)}" for name, x in zip(graph.names, point, strict=True))
        at: dict[str, Fraction] = {
            name: enclose_node(x).mid for name, x in zip(graph.names, point, strict=True)
        }
        exact = all(x.number is not None for x in point)
        raise Undefined(
            "the expression has no real value" + f" at {place}" * bool(point), at if exact else None
        )


def _forbidden_zeros(node: Node) -> list[Node]:
    """Parts at whose zeros the node is undefined."""
    always, pending, zeros = {node}, [], []
    for part in reversed(below([node])):
        if part in always:
            always.update(part.args[:1] if part.op == "piecewise" else part.args)
            if part.op in ("div", "log"):
                pending.append(part.args[-1])
            elif part.op == "tan":
                pending.append(part.args[0].apply("cos"))
            elif part.op == "pow" and (part.args[1].number or 0) < 0:
                pending.append(part.args[0])
    while pending:
        part = pending.pop()
        if part.op in ("mul", "abs", "neg", "sqrt"):
            pending += part.args
        elif part.op == "div" or (part.op == "pow" and (part.args[1].number or 0) > 0):
            pending.append(part.args[0])
        elif part.mask and part not in zeros:
            zeros.append(part)
    return zeros


def _try_crossing(family: Family, zero: Node, box: Box, inner: Box) -> None:
    """A continuous part with both signs on a box has a zero there."""
    pairs = list(zip(box, inner, strict=True))
    corners = [[clamp(x[0], allowed) for x, allowed in pairs], [clamp(x[1], allowed) for x, allowed in pairs]]
    if any(x is None or not x.is_finite() for corner in corners for x in corner):
        return
    low, high = ([(x, x, 0) for x in corner if x is not None] for corner in corners)
    first, second = (family[zero].evaluate(corner)[0] for corner in (low, high))
    between = list(map(iv.hull, low, high))
    if iv.is_negative(iv.mul(first, second)) and not family[zero].evaluate(between)[0][2] & BROKEN:
        graph = zero.graph
        place = ", ".join(
            f"{graph.names[axis]} in {Enclosure.between(*between[axis][:2])}" for axis in family[zero].axes
        )
        raise Undefined(f"the expression has no real value where {graph.write(zero)} = 0, for some {place}")
