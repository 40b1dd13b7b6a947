"""Operations on terms that have values, carried out as far as they are rational."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor, prod

from ....numerics.enclosure.arithmetic.balls import fmpz
from ....theory.terms.functions import FUNCTIONS
from ....theory.terms.logic import negation
from ....theory.terms.rationals import bits, rational_value
from ....theory.terms.tree import FALSE, TRUE, Expr, joined, num
from ..goals import require

ZERO, ONE = num(0), num(1)
_LONGEST = 40_000  # bits of a rational
_EXACT = {"abs": abs, "floor": floor, "ceil": ceil, "max": max, "min": min}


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
    if x.op == y.op == "num" and (root := _root(x.number, y.number.denominator)) is not None:
        exact = rational_value(num(root) ** y.number.numerator)
        return x**y if exact is None else num(exact)
    return x**y


def _root(x: Fraction, n: int) -> Fraction | None:
    if n == 1 or x < 0 or n > 64:
        return x if n == 1 else None
    root = Fraction(*(int(fmpz(part).root(n)) for part in x.as_integer_ratio()))
    return root if root**n == x else None


def scalar(op: str, *args: Expr) -> Expr:
    """An operation on numbers."""
    if op in ("add", "mul"):
        return add(args) if op == "add" else mul(args)
    if operation := {"neg": neg, "sub": sub, "div": div, "pow": power}.get(op):
        return operation(*args)
    if args and all(x.op == "num" for x in args):
        numbers = [x.number for x in args]
        if op in _EXACT:
            return num(_EXACT[op](*numbers))
        if op == "sqrt" and (root := _root(numbers[0], 2)) is not None:
            return num(root)
        if op in FUNCTIONS and (point := FUNCTIONS[op].rational_point) and numbers == [point[0]]:
            return num(point[1])
    return Expr(op, *args)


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
