"""What is left, on a given box, of the operations that choose between smooth branches."""

from collections.abc import Callable

from ..arithmetic import intervals as iv
from ..arithmetic.balls import fraction
from ..arithmetic.graph import Node
from ..arithmetic.intervals import ZERO, Interval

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
