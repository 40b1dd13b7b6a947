"""The operations that choose between smooth branches: what decides them, and what is left on a box."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from ..arithmetic import intervals as iv
from ..arithmetic.balls import fraction
from ..arithmetic.graph import Node
from ..arithmetic.intervals import ZERO, Interval
from ..arithmetic.operations import OPERATIONS
from .replacement import replaced

Ranges = Callable[[Node], Interval]


def sides(node: Node) -> tuple[Node, Node]:
    """What a choice by sign is where its guard is positive, and where it is negative."""
    graph = node.graph
    if node.op == "abs":
        return node.args[0], -node.args[0]
    if node.op in ("lt", "le", "eq"):
        return graph.zero if node.op == "eq" else graph.one, graph.zero
    return node.args[-2], node.args[-1]


def taken(node: Node, range_of: Ranges) -> Node | None:
    """The branch that a choice takes on a whole box, if it takes one only."""
    first, last = range_of(node.args[0]), range_of(node.args[-1])
    if node.op == "abs":
        up, down = first[0] >= ZERO, first[1] <= ZERO
    elif node.op == "switch":
        up, down = iv.is_positive(first), iv.is_negative(first)
    elif node.op in ("max", "min"):
        larger, smaller = first[0] >= last[1], first[1] <= last[0]
        up, down = (larger, smaller) if node.op == "max" else (smaller, larger)
    else:
        lo, hi, _ = range_of(node)
        return node.graph.number(fraction(lo)) if lo == hi and abs(lo) < 2**1024 else None
    return sides(node)[0 if up else 1] if up or down else None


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


def without_untaken(node: Node, choices: Iterable[Node], range_of: Ranges) -> Node:
    """The same function on a box, with the branch that each of these choices takes there, if it is one."""
    found = {choice: branch for choice in choices if (branch := taken(choice, range_of))}
    return replaced(node, found, within=True)
