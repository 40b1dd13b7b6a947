"""The conditions under which a term has a value. An operation that is not known here has none."""

from collections.abc import Iterator
from functools import lru_cache

from .domains import Domain
from .functions import FUNCTIONS, X, Y, is_whole
from .logic import negation
from .rationals import rational_value
from .sorts import NUMBER, TRUTH
from .tree import COMPARISONS, CONNECTIVES, Expr, call, joined

_LEAVES = ("num", "var", "pi")
_TOTAL = COMPARISONS | CONNECTIVES | {"add", "sub", "neg", "mul", "piecewise"}
Guards = tuple[Expr, ...]


class UnknownOperation(ArithmeticError):
    """A term has an operation whose domain is not on record."""


@lru_cache(maxsize=1 << 14)
def requirement(node: Expr) -> Expr | None:
    """What a node asks of its arguments, given that they have values. None if it asks nothing."""
    if node.sort not in (NUMBER, TRUTH):
        raise UnknownOperation(f"a {node.sort} is beyond the kernel")
    args = list(node.args)
    if (
        node.op in _TOTAL
        or (node.op in ("max", "min") and len(args) > 1)
        or (not args and node.op in _LEAVES)
    ):
        return None
    if node.op == "div":
        return None if rational_value(args[1]) else call("ne", args[1], 0)
    if node.op == "pow":
        return _of_power(*args)
    if (record := FUNCTIONS.get(node.op)) is None or record.arity != len(args):
        raise UnknownOperation(f"{node.op} of {len(args)} arguments is not a known operation")
    if isinstance(record.domain, Domain):
        ends = record.domain.conditions(args[0])
        return joined("and", ends) if ends else None
    return record.domain.replace(dict(zip((X, Y), node.args, strict=False)))


def _of_power(base: Expr, exponent: Expr) -> Expr | None:
    if (k := rational_value(exponent)) is None:
        at_zero = call("or", call("ne", base, 0), call("ge", exponent, 0))
        return call("and", at_zero, call("or", call("ge", base, 0), is_whole(exponent)))
    if k.denominator > 1:
        return call("ge" if k > 0 else "gt", base, 0)
    return call("ne", base, 0) if k < 0 else None


def requirements(tree: Expr) -> Iterator[tuple[Guards, Expr, Expr]]:
    """Each node that may lack a value: the guards under which it is reached, the node, and its requirement.

    All of them hold exactly where the tree is defined, and each has a value wherever the earlier ones hold.
    """
    seen: set[tuple[Guards, Expr]] = set()

    def walk(node: Expr, guards: Guards) -> Iterator[tuple[Guards, Expr, Expr]]:
        if (guards, node) in seen or ((), node) in seen:
            return
        seen.add((guards, node))
        inner = guards
        for index, arg in enumerate(node.args):
            yield from walk(arg, inner)
            if node.op in ("and", "or"):
                inner = (*inner, arg if node.op == "and" else negation(arg))
            elif node.op == "piecewise":
                inner = (*guards, negation(node.args[0]) if index else arg)
        if (needed := requirement(node)) is not None:
            yield guards, node, needed

    return walk(tree, ())
