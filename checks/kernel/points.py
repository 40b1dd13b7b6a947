"""Formulas at an exact point: balls at rising precision, and the normal form for ties."""

from __future__ import annotations

from ...numerics.deadline import checkpoint
from ...numerics.enclosure.arithmetic import intervals as iv
from ...numerics.enclosure.arithmetic.balls import precision
from ...numerics.enclosure.arithmetic.graph import Graph
from ...numerics.enclosure.arithmetic.program import constant_range
from ...theory.terms.definedness import requirements
from ...theory.terms.logic import ANY, NEGATIVE, NOUGHT, POSITIVE, SIGNS, gap, lift_piecewise
from ...theory.terms.tree import COMPARISONS, Expr
from .normal_form.context import Context
from .normal_form.polynomials import factored


class Unsettled(ArithmeticError):
    """A tie that neither balls nor the normal form can settle."""


def undefined_part(tree: Expr) -> Expr | None:
    """The first node of a constant tree that is reached and has no value."""
    for guards, node, needed in requirements(tree):
        if all(map(is_true, guards)) and not is_true(needed):
            return node
    return None


def is_true(formula: Expr) -> bool:
    """The truth of a constant formula that is defined."""
    formula = lift_piecewise(formula)
    if formula.op in ("and", "or"):
        return (all if formula.op == "and" else any)(map(is_true, formula.args))
    if formula.op not in COMPARISONS:
        raise Unsettled(f"{formula.op} cannot be computed")
    term, wanted, signs = gap(formula), SIGNS[formula.op], ANY
    for bits in (64, 256, 1024, 8192):
        signs &= _signs(term, bits)
        if bits == 256 and signs & wanted and signs & ~wanted:
            try:
                form = Context().form(term)
                term, signs = form.expr, signs if factored(form)[0] else NOUGHT
            except ArithmeticError:
                pass
        if not signs & wanted or not signs & ~wanted:
            return bool(signs & wanted)
    raise Unsettled("the sides of a comparison are too close to tell apart")


def _signs(term: Expr, bits: int) -> int:
    checkpoint()
    node = Graph(()).read(term)
    if node.number is not None:
        return POSITIVE if node.number > 0 else NEGATIVE if node.number else NOUGHT
    with precision(bits):
        value = constant_range(node)
        if value[2] & iv.EMPTY:
            return ANY
        zero = not iv.is_positive(value) and not iv.is_negative(value)
        return NEGATIVE * (not value[0] >= 0) | NOUGHT * zero | POSITIVE * (not value[1] <= 0)
