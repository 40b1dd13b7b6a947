"""Sums and products with numeric limits, written out term by term."""

import re

from ..terms.rationals import rational_value
from ..terms.tree import Expr, joined, num, var
from .faults import FUNCTION_FORM, MAX_SIZE, NotationError, too_large, within_limits

NO_LIMITS = f"a sum or product without numeric limits, like _{{i=1}}^{{5}}, {FUNCTION_FORM}"


def series(kind: str, body: Expr, index: Expr, lower: Expr, upper: Expr) -> Expr:
    """A "sum" or "prod" that waits for ``write_out``, since its limits may mention an outer index."""
    return Expr(kind, body, index, lower, upper)


def write_out(expr: Expr, *, subscripts: bool = True) -> Expr:
    """The tree with each series replaced by its terms. An index may also stand in ``subscripts``."""
    budget = MAX_SIZE

    def visit(node: Expr, indices: dict[str, int]) -> Expr:
        nonlocal budget
        budget -= 1
        if budget < 0:
            raise too_large()
        if node.op == "var":
            if node.name in indices:
                return num(indices[node.name])
            return _indexed(node, indices) if subscripts else node
        if node.op not in ("sum", "prod"):
            return Expr(node.op, *[visit(arg, indices) for arg in node.args]) if node.args else node
        body, index, *limits = node.args
        lower, upper = (_limit(visit(limit, indices)) for limit in limits)
        if upper < lower - 1:  # authors take this to be empty, and SymPy to be a sum with a minus sign
            raise NotationError("the limits of a sum or product are the wrong way round")
        if upper - lower > budget:
            raise too_large()
        terms = [visit(body, indices | {index.name: i}) for i in range(lower, upper + 1)]
        return joined("add" if node.op == "sum" else "mul", terms or [num(int(node.op == "prod"))])

    return within_limits(visit(expr, {}))


def _limit(expr: Expr) -> int:
    value = rational_value(expr)
    if value is None:
        raise NotationError(NO_LIMITS)
    if value.denominator != 1 or abs(value) > 10**18:
        raise NotationError("the limits of a sum or product are whole numbers, of at most 18 digits")
    return value.numerator


def _indexed(variable: Expr, indices: dict[str, int]) -> Expr:
    """``x_i`` at ``i = 2`` is ``x_2``, and ``x_{i+1}`` is ``x_3``."""
    stem = variable.name.rstrip("'")
    base, *subscripts = stem.split("_")
    if not subscripts:
        return variable
    for k, subscript in enumerate(subscripts):
        shifted = re.fullmatch(r"\{?(\w+)([-+][0-9]{1,9})?\}?", subscript)
        if shifted and shifted[1] in indices:
            subscripts[k] = str(indices[shifted[1]] + int(shifted[2] or 0))
        elif not indices.keys().isdisjoint(re.findall("[A-Za-z]+", subscript)):
            raise NotationError(f"the subscript of {variable.name} is more than an index and a shift")
    return var("_".join([base, *subscripts]) + variable.name[len(stem) :])
