"""What the theorems share: opening a binder, and quantifying over its region."""

from collections.abc import Sequence
from itertools import pairwise

from ....theory.terms.binders import bind, is_finite_range, is_infinite, over, parameter_of, region, value_at
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import INFINITY, Expr, call, num
from ..goals import require


def opened(node: Expr, ops: str, *others: Expr) -> tuple[Expr, Expr]:
    """A variable that is new to all these terms, and the body at it of a binder, which is one of ``ops``."""
    require(node.op in ops.split(), f"it takes one of: {ops}")
    x = parameter_of(node.args[1], node.variables.union(*(other.variables for other in others)))
    return x, value_at(node.args[1], x)


def bodies(integrals: Sequence[Expr], *others: Expr) -> tuple[Expr, list[Expr]]:
    """The same for several integrals, which must be against one measure."""
    x, _ = opened(first := integrals[0], "integral", *integrals, *others)
    require(
        all(each.op == "integral" and each.args[0] == first.args[0] for each in integrals),
        "the measures differ",
    )
    return x, [value_at(each.args[1], x) for each in integrals]


def subject(statement: Expr) -> Expr:
    """The term that a statement says exists."""
    require(statement.op == "finite", "it takes the statement that a term exists")
    return statement.args[0]


def size(x: Expr) -> Expr:
    """The absolute value of a number, or the norm of a vector or a matrix."""
    return abs(x) if x.sort == NUMBER else call("norm", x)


def square(x: Expr) -> Expr:
    return (x if x.sort == NUMBER else call("norm", x)) ** 2


def with_body(node: Expr, x: Expr, body: Expr) -> Expr:
    """The same binder of another body."""
    return Expr(node.op, node.args[0], bind(x, body))


def throughout(node: Expr, x: Expr, formula: Expr) -> Expr:
    """A formula for all x in the region of a binder."""
    return over("forall", x, region(node), formula)


def limits(node: Expr) -> tuple[Expr, ...]:
    """The two ends of a sum, a product or an integral on the line."""
    require(node.op in ("integral", "product"), "it takes a sum, a product or an integral")
    where = node.args[0] if node.args[0].op == "lebesgue" else region(node)
    require(where.op in ("range", "lebesgue"), "it has no limits")
    return where.args


def in_order(*ends: Expr) -> list[Expr]:
    """That each end is at most the next. Only the first may be -oo, and only the last oo."""
    ends = ends[ends[0] == -INFINITY : len(ends) - (ends[-1] == INFINITY)]
    require(not any(map(is_infinite, ends)), "it runs backwards")
    return [call("le", a, b) for a, b in pairwise(ends)]


def has_value(term: Expr) -> Expr:
    """A formula that is defined everywhere, and is true where a term is defined."""
    return call("defined", term)


def pairing(coefficient: Expr, value: Expr) -> Expr:
    """The product of two numbers, or the inner product of two vectors or two matrices."""
    if value.sort == NUMBER:
        require(coefficient.sort == NUMBER, "a number takes a number as its coefficient")
        return coefficient * value
    if value.sort.name == "vector":
        return call("inner", coefficient, value)
    return call("trace", call("transpose", coefficient) * value)


def mass(integral: Expr) -> tuple[list[Expr], Expr]:
    """The integral of 1 against the same measure, and the premises under which it has that value."""
    measure, where = integral.args[0], region(integral)
    if measure.op in ("probability", "conditional"):
        return [], num(1)
    if is_finite_range(where):
        lo, hi = where.args
        return [call("le", lo, hi + 1)], hi - lo + 1
    x, _ = opened(integral, "integral")
    whole = with_body(integral, x, num(1))
    if measure.op == "lebesgue" and not any(map(is_infinite, measure.args)):
        return [], measure.args[1] - measure.args[0]
    return [call("finite", whole)], whole
