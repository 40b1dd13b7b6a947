"""Operations on terms that have values, carried out as far as they are rational."""

from collections.abc import Iterable
from fractions import Fraction
from math import prod

from ....numerics.enclosure.arithmetic import exact
from ....numerics.enclosure.arithmetic.operations import OPERATIONS
from ....theory.terms.logic import negation
from ....theory.terms.rationals import bits
from ....theory.terms.tree import FALSE, TRUE, Expr, joined, num
from ..goals import require

ZERO, ONE = num(0), num(1)
_LONGEST = 40_000  # bits of a rational


def _rational(value: Fraction | int) -> Expr:
    require(bits(value) <= _LONGEST, "a number is too long")
    return num(value)


def add(terms: Iterable[Expr]) -> Expr:
    terms = list(terms)
    constant, rest = sum(x.number for x in terms if x.op == "num"), [x for x in terms if x.op != "num"]
    return joined("add", [*rest, _rational(constant)] if constant or not rest else rest)


def mul(terms: Iterable[Expr]) -> Expr:
    terms = list(terms)
    constant, rest = prod(x.number for x in terms if x.op == "num"), [x for x in terms if x.op != "num"]
    return joined("mul", [_rational(constant), *rest] if constant != 1 else rest, ONE) if constant else ZERO


def neg(x: Expr) -> Expr:
    return num(-x.number) if x.op == "num" else -x


def sub(x: Expr, y: Expr) -> Expr:
    return ZERO if x == y else add([x, neg(y)])


def div(x: Expr, y: Expr) -> Expr:
    return mul([num(1 / y.number), x]) if y.op == "num" else x if x == ZERO else x / y


def power(x: Expr, y: Expr) -> Expr:
    if y in (ZERO, ONE) or x == ONE:
        return x if y == ONE else ONE
    if x.op == "sqrt" and y.op == "num" and y.number % 2 == 0:
        return power(x.args[0], num(y.number / 2))
    value = exact.power(x.number, y.number) if x.op == y.op == "num" else None
    return x**y if value is None or bits(value) > _LONGEST // 3 else num(value)


def scalar(op: str, *args: Expr) -> Expr:
    """An operation on numbers."""
    if op in ("add", "mul"):
        return add(args) if op == "add" else mul(args)
    if operation := {"neg": neg, "sub": sub, "div": div, "pow": power}.get(op):
        return operation(*args)
    is_short = op in OPERATIONS and op not in ("gamma", "binomial") and all(x.op == "num" for x in args)
    value = OPERATIONS[op].exact(*(x.number for x in args)) if is_short else None
    return Expr(op, *args) if value is None else num(value)


def cases(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    if test == TRUE or then == otherwise:
        return then
    return otherwise if test == FALSE else Expr("piecewise", test, then, otherwise)


def connective(op: str, parts: Iterable[Expr]) -> Expr:
    """An "and" or an "or", without the parts that are settled."""
    neutral, decisive = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
    kept = [part for part in dict.fromkeys(parts) if part != neutral]
    return decisive if decisive in kept else joined(op, kept)


def implication(premise: Expr, conclusion: Expr) -> Expr:
    return connective("or", [negation(premise), conclusion])
