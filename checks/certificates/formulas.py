"""Negation, and the conditions under which a tree has a value."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from ...theory.notation.tree import COMPARISONS, Expr, call
from .polynomials import MAX_BITS, bits
from .ranges import ANY, NEGATIVE, NOUGHT

# The signs of left - right that make each comparison true.
SIGNS = {"lt": NEGATIVE, "le": NEGATIVE | NOUGHT, "eq": NOUGHT}
SIGNS |= {"ge": ANY ^ SIGNS["lt"], "gt": ANY ^ SIGNS["le"], "ne": ANY ^ SIGNS["eq"]}
INEQUALITIES = frozenset({"lt", "le", "gt", "ge"})
COMPARISON = {signs: op for op, signs in SIGNS.items()}


def negation(formula: Expr) -> Expr:
    """The opposite formula, defined at the same points."""
    if formula.op in COMPARISONS:
        return Expr(COMPARISON[ANY ^ SIGNS[formula.op]], *formula.args)
    if formula.op == "not":
        return formula.args[0]
    return Expr("or" if formula.op == "and" else "and", *map(negation, formula.args))


def gap(comparison: Expr) -> Expr:
    """Left minus right."""
    left, right = comparison.args
    return left if right.op == "num" and not right.number else left - right


def oriented(inequality: Expr) -> tuple[Expr, bool]:
    """The margin that an inequality says is not negative, and whether it says positive."""
    if inequality.op not in INEQUALITIES:
        raise ArithmeticError("not an inequality")
    sides = inequality.args if inequality.op in ("gt", "ge") else inequality.args[::-1]
    return gap(Expr("ge", *sides)), inequality.op in ("gt", "lt")


def consequences(fact: Expr) -> list[Expr]:
    """What a bound above abs or max, or below min, says of each argument."""
    if fact.op not in INEQUALITIES:
        return []
    (small, large), op = fact.args if fact.op[0] == "l" else fact.args[::-1], "l" + fact.op[1]
    smalls = (small.args[0], -small.args[0]) if small.op == "abs" else small.args if small.op == "max" else ()
    larges = large.args if large.op == "min" else ()
    return [*(Expr(op, each, large) for each in smalls), *(Expr(op, small, each) for each in larges)]


def at_least_zero(margin: Expr, strict: bool) -> Expr:
    return call("gt" if strict else "ge", margin, 0)


@lru_cache(maxsize=1 << 12)
def exposed(formula: Expr) -> Expr:
    """The same formula with "and", "or" or a comparison free of piecewise at its top."""
    if formula.op == "not":
        return exposed(negation(formula.args[0]))
    if formula.op not in COMPARISONS:
        return exposed(formula.args[0]) if len(formula.args) == 1 else formula
    pending, seen = list(formula.args), set()
    while pending:
        if (node := pending.pop()).op == "piecewise":
            test, then, otherwise = node.args
            return Expr(
                "or",
                Expr("and", test, formula.replace({node: then})),
                Expr("and", negation(test), formula.replace({node: otherwise})),
            )
        pending += [arg for arg in node.args if arg not in seen]
        seen.update(node.args)
    return formula


def conjuncts(formula: Expr) -> list[Expr]:
    """Comparisons and disjunctions that together say the same."""
    formula = exposed(formula)
    return [part for arg in formula.args for part in conjuncts(arg)] if formula.op == "and" else [formula]


@lru_cache(maxsize=1 << 12)
def rational(expr: Expr) -> Fraction | None:
    """The value of plain arithmetic on numbers, if that is what the tree is."""
    if expr.op == "num":
        return expr.number
    if expr.variables or expr.op not in ("neg", "div", "sub", "add", "mul") or len(expr.args) > 2:
        return None
    values = [rational(arg) for arg in expr.args]
    a, b = values[0], values[-1]
    if a is None or b is None or (expr.op == "div" and not b) or bits(a) + bits(b) > MAX_BITS:
        return None
    return a / b if expr.op == "div" else {"neg": -a, "sub": a - b, "add": a + b, "mul": a * b}[expr.op]


@lru_cache(maxsize=1 << 14)
def requirement(node: Expr) -> Expr | None:
    """What the node asks of its arguments, given that they have values."""
    if not (args := list(node.args)):
        return None
    x, y = args[0], args[-1]
    k = rational(y) if node.op in ("div", "pow") else None
    match node.op:
        case "div":
            return None if k else call("ne", y, 0)
        case "log":
            return call("gt", x, 0)
        case "sqrt":
            return call("ge", x, 0)
        case "tan":
            return call("ne", call("cos", x), 0)
        case "asin" | "acos":
            return call("and", call("ge", x, -1), call("le", x, 1))
        case "atanh":
            return call("and", call("gt", x, -1), call("lt", x, 1))
        case "acosh":
            return call("ge", x, 1)
        case "gamma":
            return _off_poles(x)
        case "factorial":
            return _off_poles(x + 1)
        case "binomial":
            return call("or", _whole(y), call("and", _off_poles(x + 1), _off_poles(x - y + 1)))
        case "pow" if k is None:
            return call(
                "and", call("or", call("ne", x, 0), call("ge", y, 0)), call("or", call("ge", x, 0), _whole(y))
            )
        case "pow" if k is not None and k.denominator > 1:
            return call("ge" if k > 0 else "gt", x, 0)
        case "pow" if k is not None and k < 0:
            return call("ne", x, 0)
    return None


def _whole(x: Expr) -> Expr:
    return call("eq", call("floor", x), x)


def _off_poles(x: Expr) -> Expr:
    return call("or", call("gt", x, 0), negation(_whole(x)))


def requirements(tree: Expr) -> Iterator[tuple[tuple[Expr, ...], Expr, Expr]]:
    """Each node that may lack a value: the guards under which it is reached, the node, and its requirement.

    All of them hold exactly where the tree is defined, and each has a value wherever the earlier ones hold.
    """
    seen: set[tuple[tuple[Expr, ...], Expr]] = set()

    def walk(node: Expr, guards: tuple[Expr, ...]) -> Iterator[tuple[tuple[Expr, ...], Expr, Expr]]:
        if not node.args or (guards, node) in seen or ((), node) in seen:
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
