"""Operations on intervals that the searches need, and the kernel does not."""

from collections.abc import Callable

from flint import arb

from ..arithmetic.graph import Node
from ..arithmetic.intervals import INF, OPEN_HI, OPEN_LO, ROUGH, Interval, absolute, as_ball, is_bounded
from ..arithmetic.program import constant_range, interval_rule

UNBOUNDED = arb(0, INF)


def ball_around(x: Interval) -> arb:
    """A ball that contains an interval. Its radius may be infinite, but is never nan."""
    return as_ball(x) if is_bounded(x) else UNBOUNDED


def constant_ball(node: Node) -> arb:
    """A ball around a node with no variables."""
    return as_ball(constant_range(node))


def range_of(
    node: Node, known: dict[Node, Interval], leaf: Callable[[Node], Interval] = constant_range
) -> Interval:
    """The range of a node, from those that are known and those of its leaves. It adds to ``known``."""
    pending = [node]
    while node not in known:
        part = pending[-1]
        if missing := [arg for arg in part.args if arg not in known]:
            pending += missing
        else:
            args = [known[arg] for arg in pending.pop().args]
            known[part] = interval_rule(part)(*args) if args else leaf(part)
    return known[node]


def magnitude(x: Interval) -> arb:
    """An upper bound on the absolute value."""
    return absolute(x)[1]


def intersect(x: Interval, y: Interval) -> Interval:
    """The values that both allow. What is known of smoothness and definedness is taken from x."""
    low = x if x[0] > y[0] or (x[0] == y[0] and x[2] & OPEN_LO) else y
    high = x if x[1] < y[1] or (x[1] == y[1] and x[2] & OPEN_HI) else y
    return (low[0], high[1], x[2] & ROUGH | low[2] & OPEN_LO | high[2] & OPEN_HI) if low[0] <= high[1] else x
