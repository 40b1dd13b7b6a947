"""The conditions under which a term has a value. An operation that is not known here has none.

Two formulas say that a term T has a value. ``defined(T)`` is itself defined everywhere. ``finite(T)`` is
defined wherever the parts of T are, and is what a series, an integral, a supremum or a gradient requires.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from .binders import BINDERS, contains, is_finite_range, is_infinite, parameter_of, region, value_at
from .domains import Domain
from .functions import FUNCTIONS, X, Y, is_whole
from .logic import negation
from .rationals import rational_value
from .sorts import ADJECTIVES, NUMBER, SIGNATURES
from .tree import INFINITY, Expr, call, joined

_LEAVES = ("num", "var", "pi", "dimension", "zero", "identity")
_NOT_TOTAL = ("range", "dominated", "eventually_dominated")
_UNGUARDED = {"and": 1, "or": 1, "piecewise": 1, "lambda": 0, "defined": 0}  # arguments, where not all are
Guards = tuple[Expr, ...]
Rule = Callable[[Expr], Expr | None]
Requirement = tuple[Guards, Expr, Expr]
"""The guards under which a node is reached, the node, and what it requires."""


class UnknownOperation(ArithmeticError):
    """A term has an operation whose domain is not on record."""


@lru_cache(maxsize=1 << 14)
def requirement(node: Expr) -> Expr | None:
    """What a node asks of its arguments, given that they have values. None if it asks nothing."""
    op, args = node.op, list(node.args)
    if op in FUNCTIONS and FUNCTIONS[op].arity == len(args):
        if isinstance(domain := FUNCTIONS[op].domain, Domain):
            return joined("and", ends) if (ends := domain.conditions(args[0])) else None
        return domain.replace(dict(zip((X, Y), args, strict=False)))
    match op:
        case "div":
            return None if rational_value(args[1]) else call("ne", args[1], 0)
        case "pow":
            return _of_power(*args) if node.sort == NUMBER else _of_matrix_power(*args)
        case "apply" if args[0].op in ("gradient", "lambda"):
            return call("finite", node)
        case "apply":
            return is_whole(args[1]) if args[0].sort.name == "sequence" else None
        case "range" if args[0] != INFINITY and args[1] != -INFINITY:
            return call("and", *(is_whole(end) for end in args if not is_infinite(end)))
        case "basis" if len(args) == 1 and node.sort.name == "vector":
            return contains(call("range", 1, Expr("dimension", name=node.sort.shape[0])), args[0])
        case "eigmin" | "eigmax":
            return call("eq", call("transpose", args[0]), args[0])
        case "sup" | "inf" | "maximum" | "minimum":
            return call("le", *args[0].args) if is_finite_range(args[0]) else call("finite", node)
        case "integral" | "product":
            return None if is_finite_range(region(node)) else call("finite", node)
    total = op in SIGNATURES and op not in _NOT_TOTAL
    if total or (op in _LEAVES and not args) or (op in ("max", "min") and len(args) > 1):
        return None
    raise UnknownOperation(f"{op} of {len(args)} arguments is not a known operation")


def _of_power(base: Expr, exponent: Expr) -> Expr | None:
    if (k := rational_value(exponent)) is None:
        at_zero = call("or", call("ne", base, 0), call("ge", exponent, 0))
        return call("and", at_zero, call("or", call("ge", base, 0), is_whole(exponent)))
    if k.denominator > 1:
        return call("ge" if k > 0 else "gt", base, 0)
    return call("ne", base, 0) if k < 0 else None


def _of_matrix_power(base: Expr, exponent: Expr) -> Expr | None:
    if (k := rational_value(exponent)) is None:
        whole = call("or", call("ge", exponent, 0), call("ne", call("det", base), 0))
        root = call("and", call("gt", exponent, 0), call("semidefinite", base))
        return call("or", call("and", is_whole(exponent), whole), root, call("definite", base))
    if k.denominator > 1:
        return call("semidefinite" if k > 0 else "definite", base)
    return call("ne", call("det", base), 0) if k < 0 else None


def requirements(
    tree: Expr,
    is_known: Callable[[Expr], bool] = lambda _: False,
    taken: Callable[[], frozenset[str]] = frozenset,
    rule: Rule = requirement,
) -> Iterator[Requirement]:
    """Each node that may lack a value, other than within those that are known to have one.

    All the requirements hold exactly where the tree is defined, and each has a value wherever the earlier
    ones hold. A binder's body is opened at a new variable, whose name is not ``taken``, and which a guard
    confines.
    """
    seen: set[tuple[Guards, Expr]] = set()

    def visit(node: Expr, guards: Guards) -> Iterator[Requirement]:
        if is_known(node) or (guards, node) in seen or ((), node) in seen:
            return
        seen.add((guards, node))
        yield from parts(node.args[0] if node.op == "finite" else node, guards)
        if (needed := rule(node)) is not None:
            yield guards, node, needed

    def parts(node: Expr, guards: Guards) -> Iterator[Requirement]:
        if node.op in ("lambda", "defined"):
            return
        inner = guards
        for index, arg in enumerate(node.args):
            if arg.op != "lambda" and not (node.op in ("range", "lebesgue") and is_infinite(arg)):
                yield from visit(arg, inner)
            if arg.op == "lambda" or node.op in (BINDERS if index == 1 else () if index else ADJECTIVES):
                yield from body(node, index, guards)  # a sequence or a gradient may lack values too
            if node.op in ("and", "or"):
                inner = (*inner, arg if node.op == "and" else negation(arg))
            elif node.op == "piecewise":
                inner = (*guards, negation(node.args[0]) if index else arg)

    def body(node: Expr, index: int, guards: Guards) -> Iterator[Requirement]:
        function = node.args[index]
        x = parameter_of(
            function, taken().union(tree.variables, node.variables, *(g.variables for g in guards))
        )
        if node.op in BINDERS and index == 1:
            guards = (*guards, contains(region(node), x))
        elif node.op in ADJECTIVES and index == 0:
            yield from visit(contains(node.args[1], x), guards)
            guards = (*guards, contains(node.args[1], x))
        yield from visit(value_at(function, x), guards)

    return visit(tree, ())


def evaluated(tree: Expr) -> Iterator[Expr]:
    """The nodes under no guard or binder, arguments first. They have a value wherever the tree has one.

    So have the constant parts of an expectation, since there is always an outcome.
    """
    return _evaluated(tree, set())


def _evaluated(node: Expr, seen: set[Expr]) -> Iterator[Expr]:
    if node not in seen and node.op != "lambda" and not is_infinite(node):
        seen.add(node)
        inner = node.args[0] if node.op == "finite" else node
        for arg in inner.args[: _UNGUARDED.get(inner.op)]:
            yield from _evaluated(arg, seen)
        if node.op == "integral" and node.args[0].op == "probability" and node.args[1].op == "lambda":
            yield from (part for part in _evaluated(node.args[1].args[1], seen) if not part.loose)
        yield node
