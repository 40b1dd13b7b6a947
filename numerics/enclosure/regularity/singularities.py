"""Cutting a function of one variable into open pieces that are free of singular points, as far as can be.

The cuts are guesses, and need be no more: a function is the same on its pieces wherever they are cut.
"""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise

from ...deadline import checkpoint
from ..algebra.bounds import magnitude
from ..algebra.branches import guard_of
from ..algebra.pieces import pieces
from ..algebra.reductions import affine_root
from ..algebra.replacement import replaced
from ..arithmetic.balls import precision
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.intervals import EMPTY, PARTIAL, Interval
from ..arithmetic.program import constant_range
from ..objective import Family
from ..variable_boxes import Side, halves, simplest_constants

_MOST_BOXES = 3000
_DEEPEST = 48


def between_singularities(node: Node, side: Side) -> Iterator[Side]:
    """A side, cut where a function of the graph's first variable seems to have no value."""
    with precision(128):
        outer, inner = side.hulls()
        cuts: list[tuple[Node, Interval]] = []
        for cut, place in sorted(_suspects(node, outer), key=lambda pair: pair[1][0]):
            if (cuts[-1][1][1] if cuts else inner[0]) < place[0] and place[1] < inner[1]:
                cuts.append((cut, place))
    for lo, hi in pairwise([side.lo, *[cut for cut, _ in cuts], side.hi]):
        yield Side(lo, hi, True, True)


def slopes_by_piece(node: Node, side: Side) -> Iterator[tuple[Node, Side]]:
    """The derivative on each open piece between rational kinks and the points where it has no value."""
    for formula, piece in pieces(node, 0, side):
        if not piece.is_point:
            slope = node.graph.derivative(formula, 0)
            yield from ((slope, part) for part in between_singularities(slope, piece))


def _suspects(node: Node, whole: Interval) -> Iterator[tuple[Node, Interval]]:
    graph, objective = node.graph, Family()[node]
    if not objective.evaluate([whole])[0][2] & PARTIAL:
        return
    for part in topological_order([node]):
        if part.op in ("abs", "sqrt", "pow", "log", "div", "max", "min"):
            guard = guard_of(part) if part.op != "div" else part.args[1]
            if (root := affine_root(guard, 0)) and not (place := constant_range(root))[2] & PARTIAL:
                yield root, place
    pending, tried = deque([(whole, 0)]), set()
    for _ in range(_MOST_BOXES):
        checkpoint()
        side, depth = pending.popleft()
        if objective.evaluate([side])[0][2] & (PARTIAL | EMPTY) == PARTIAL and depth < _DEEPEST:
            moderate = magnitude(side) < 2**64 and side[1] - side[0] > 2**-64
            guesses = simplest_constants(graph, (side[0], side[1], 0)) if moderate else []
            for guess in guesses:
                if guess not in tried:
                    tried.add(guess)
                    if constant_range(replaced(node, {graph.variables[0]: guess}))[2] & EMPTY:
                        yield guess, constant_range(guess)
            pending += [(half, depth + 1) for half in halves(side) or () if abs(half[0]) < 2**64 or depth < 2]
        if not pending:
            return
