"""Sums and products with numeric limits, written out term by term."""

from collections.abc import Callable

from ..terms.binders import bind, parameter_of, value_at
from ..terms.rationals import rational_value
from ..terms.sorts import SIGNATURES
from ..terms.tree import ARITHMETIC, COMPARISONS, CONNECTIVES, Expr, joined, num, var
from .faults import MAX_SIZE, NO_CLOSED_FORM, TOO_LARGE, NotationError

NO_LIMITS = f"a sum or product without numeric limits, like _{{i=1}}^{{5}}, {NO_CLOSED_FORM}"
BLANK = "#"
"""Where x_1, x_2, ... are separate numbers, ``x_i`` is the sequence ``x_#`` at i until it is written out."""
_STRUCTURED = SIGNATURES.keys() - ARITHMETIC - COMPARISONS - CONNECTIVES - {"piecewise"}
_STRUCTURED -= {"integral", "product", "counting", "range", "lambda", "apply"}


class _TooLong(Exception):
    pass


def write_out(expr: Expr, named: Callable[[str], str], *, closed_form: bool) -> Expr:
    """Replace each series of numbers by its terms. One that is too long stays, unless a closed form is due.

    ``named`` gives the variable that a name like x_2 means.
    """
    budget = MAX_SIZE

    def visit(node: Expr, within: bool) -> Expr:
        nonlocal budget
        if within and (budget := budget - 1) < 0:
            raise _TooLong
        if node.op == "lambda":
            x = parameter_of(node)
            return bind(x, visit(value_at(node, x), within))
        if node.op == "apply" and (name := _filled(node)):
            return var(named(name))
        if limits := _limits(node):
            try:
                if (limits.stop - limits.start) * (node.args[1].size - 2) > 3 * budget:
                    raise _TooLong
                terms = [visit(value_at(node.args[1], i), True) for i in limits]
                return joined(
                    "add" if node.op == "integral" else "mul", terms, num(int(node.op == "product"))
                )
            except _TooLong:
                if within:
                    raise
                if closed_form:
                    raise NotationError(TOO_LARGE) from None
                return node
        if closed_form and node.op in ("integral", "product"):
            raise NotationError(NO_LIMITS)
        return node.with_args([visit(arg, within) for arg in node.args])

    expr = visit(expr, False)
    if blank := [name for name in expr.variables if BLANK in name]:
        raise NotationError(f"declare {min(blank).partition('_' + BLANK)[0]} as a sequence")
    return expr


def _filled(node: Expr) -> str | None:
    """The name that a term of a sequence with blanks has."""
    values = []
    while node.op == "apply":
        node, index = node.args
        values.append(rational_value(index))
    if BLANK not in node.name or None in values:
        return None
    name = node.name
    for value in reversed(values):
        name = name.replace(BLANK, str(value), 1)
    return name


def _limits(node: Expr) -> range | None:
    """The indices of a sum or a product, if its limits are numerals and its terms are closed forms."""
    if node.op not in ("integral", "product"):
        return None
    where = node.args[0].args[0] if node.args[0].op == "counting" else node.args[0]
    ends = [rational_value(end) for end in where.args] if where.op == "range" else [None, None]
    lower, upper = ends
    if (
        lower is None
        or upper is None
        or not all(map(_is_closed, node.args[1].args[1].nodes(under_binders=True)))
    ):
        return None
    if any(end.denominator != 1 or abs(end) > 10**18 for end in (lower, upper)):
        raise NotationError("the limits of a sum or product are whole numbers, of at most 18 digits")
    if upper < lower - 1:  # authors take this to be empty, and SymPy to be a sum with a minus sign
        raise NotationError("the limits of a sum or product are the wrong way round")
    return range(int(lower), int(upper) + 1)


def _is_closed(node: Expr) -> bool:
    if node.op == "var":
        return node.sort.name == "number" or BLANK in node.name
    return node.op not in _STRUCTURED
