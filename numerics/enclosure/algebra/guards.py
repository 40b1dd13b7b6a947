"""What decides which branch a choice takes."""

from fractions import Fraction

from ..arithmetic.balls import fraction
from ..arithmetic.graph import Node
from ..arithmetic.operations import OPERATIONS
from .branches import Ranges, sides


def guard_of(node: Node) -> Node:
    """What a choice depends on: the sign of this node, or for floor and ceil its integer part."""
    first, last = node.args[0], node.args[-1]
    return (
        first - last if node.op == "max" else last - first if node.op in ("min", "lt", "le", "eq") else first
    )


def branch_at(node: Node, value: Fraction | int) -> Node | None:
    """The branch that a choice takes at a value of its guard. None for the slope at a kink."""
    if node.op in ("floor", "ceil", "lt", "le", "eq"):
        args = (value,) if len(node.args) == 1 else (0, value)
        return node.graph.number(OPERATIONS[node.op].exact(*args) or 0)
    return sides(node)[value < 0] if value or node.op != "switch" else None


def cases_of(node: Node, range_of: Ranges) -> list[tuple[Node, Node]] | None:
    """Two branches that cover a box, each with a node that is at least 0 wherever it is taken."""
    graph, value = node.graph, guard_of(node)
    if node.op == "eq":
        return [(graph.one, graph.zero), (graph.zero, graph.zero)]
    if node.op not in ("floor", "ceil"):
        return list(zip(sides(node), (value, -value), strict=True))
    lo, hi, _ = range_of(node)
    if not (hi - lo - 1).is_zero():
        return None
    low = graph.number(fraction(lo))
    step = low + 1 if node.op == "floor" else low
    return [(low + 1, value - step), (low, step - value)]
