"""The proof that a function of one variable is continuous, given that it has a value throughout."""

from fractions import Fraction

from ....theory.errors import InputError
from ...deadline import checkpoint
from ..algebra.branches import without_untaken
from ..algebra.pieces import pieces
from ..algebra.replacement import replaced
from ..arithmetic import intervals as iv
from ..arithmetic.balls import precision
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.operations import JUMPS
from ..arithmetic.program import constant_range
from ..asymptotics.expansions import ONE
from ..asymptotics.tails import near_end
from ..errors import ToleranceError, Unbounded
from ..evaluation import as_term
from ..objective import Family
from ..variable_boxes import Side, cut_point, halves
from .requirements import may_jump
from .signs import ZERO, Effort, Signs, of_range

_DEEPEST = 30
_BITS = 192
_NEAR = Fraction(1, 2**100)


def continuous_pieces(node: Node, side: Side) -> list[tuple[Node, Side]]:
    """The intervals between rational jumps, once it is shown that the formulas meet there."""
    found = list(pieces(node, 0, side, JUMPS))
    with precision(_BITS):
        for index, (formula, piece) in enumerate(found):
            if not piece.is_point:
                _require_no_jumps(formula, piece)
                continue
            for neighbour, upper in ((index - 1, True), (index + 1, False)):
                if 0 <= neighbour < len(found):
                    _require_limit(*found[neighbour], upper, formula)
    return [(formula, piece) for formula, piece in found if not piece.is_point]


def _require_limit(formula: Node, piece: Side, upper: bool, value: Node) -> None:
    graph, end = formula.graph, piece.hi if upper else piece.lo
    assert end is not None
    signs, place = (
        _signs_of_limit(formula - value, piece, upper, end),
        f"{graph.names[0]} = {as_term(end)}",
    )
    if signs and 0 not in signs:
        raise Unbounded(f"it jumps at {place}")
    if signs != ZERO:
        raise ToleranceError(f"cannot tell whether the function is continuous at {place}")


def _signs_of_limit(node: Node, piece: Side, upper: bool, end: Node) -> Signs:
    """The value at an end is the limit only if no part jumps there, and the formula has a value there."""
    graph, constants = node.graph, Effort().cell()
    near = constants.on_box([iv.add(constant_range(end), iv.span(-_NEAR, _NEAR))], graph)
    if steps := [
        part for part in topological_order([node]) if part.op in JUMPS and may_jump(part, near.range)
    ]:
        node = without_untaken(node, steps, near_end(graph, piece, upper).values)
    value = replaced(node, {graph.variables[0]: end})
    if constants.is_continuous(value) and not any(
        may_jump(part, near.range) for part in topological_order([node])
    ):
        return constants.signs(value)
    tail = near_end(graph, piece, upper)
    lasting = [term for term in tail.expand(node) if not tail.vanishes([term])]
    if len(lasting) == 1 and lasting[0][0] == ONE and not lasting[0][1].mask:
        return constants.signs(lasting[0][1])
    return of_range(tail.limit(node))


def _require_no_jumps(formula: Node, piece: Side) -> None:
    """Steps at irrational places, and ``0^x``, are left in a piece. None of them may act there."""
    objective, parts = Family()[formula], topological_order([formula])
    pending = [(piece.hulls()[0], 0)]
    while pending:
        checkpoint()
        side, depth = pending.pop()
        whole, values = objective.evaluate([side])
        if whole[2] & iv.JUMP and any(may_jump(part, objective.ranges(values)) for part in parts):
            if depth > _DEEPEST or not (pair := halves(side)):
                raise InputError(
                    f"{as_term(formula)} jumps, or cannot be shown to be continuous, "
                    f"near {formula.graph.names[0]} = {float(cut_point(side)):.6g}"
                )
            pending += [(half, depth + 1) for half in pair]
