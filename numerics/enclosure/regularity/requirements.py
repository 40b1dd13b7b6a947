"""What the parts of an expression require of their arguments, to have a value and to be continuous."""

from collections.abc import Iterator

from ....theory.terms.definedness import requirement
from ....theory.terms.tree import Expr, num, var
from ..algebra.branches import Ranges
from ..arithmetic import intervals as iv
from ..arithmetic.graph import Node
from ..arithmetic.operations import JUMPS


def conditions(node: Node, range_of: Ranges) -> Iterator[Node]:
    """Formulas that all hold just where a node has a value, less those that the ranges already show.

    Each says that a part's requirement is met wherever the guards above the part lead to it.
    """
    reached: dict[tuple[Node, tuple[Node, ...]], None] = {}
    pending: list[tuple[Node, tuple[Node, ...]]] = [(node, ())]
    while pending:
        part, guards = pending.pop()
        if (part, guards) in reached or (part, ()) in reached or not range_of(part)[2] & iv.PARTIAL:
            continue
        reached[part, guards] = None
        if part.op == "piecewise":
            test, then, otherwise = part.args
            pending += [(otherwise, (*guards, test.apply("not"))), (then, (*guards, test)), (test, guards)]
        else:
            pending += [(arg, guards) for arg in part.args]
    for part, guards in sorted(reached, key=lambda pair: pair[0].index):
        if formula := _required(part):
            for guard in reversed(guards):
                formula = guard.apply("piecewise", formula, 1)
            yield formula


def _required(node: Node) -> Node | None:
    """What a node asks of its arguments. Polygamma, which only slopes have, asks what gamma does."""
    if node.op in ("switch", "piecewise", "not"):
        return None
    op, args = ("gamma", node.args[:1]) if node.op == "polygamma" else (node.op, node.args)
    named = dict(zip("abc", args, strict=False))
    terms = [var(name) if arg.number is None else num(arg.number) for name, arg in named.items()]
    formula = requirement(Expr(op, *terms))
    return formula and node.graph.read(formula, named)


def may_jump(part: Node, range_of: Ranges) -> bool:
    """Whether an operation may break the continuity of its arguments on a box, where it has a value."""
    if part.op == "pow":  # at 0^0
        return bool(part.args[1].mask) and not any(iv.is_positive(range_of(arg)) for arg in part.args)
    if part.op == "binomial":  # where both arguments reach integers, and the first is negative
        return bool(part.args[1].mask) and not range_of(part.args[0])[0] > -1
    return part.op in JUMPS and range_of(part)[0] != range_of(part)[1]
