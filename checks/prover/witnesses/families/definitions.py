"""Hypotheses that can be taken as the definition of an unknown: y = x - g, a formula, or a recurrence."""

from __future__ import annotations

from contextlib import suppress

from .....theory.terms.binders import bind, parameter_of, value_at
from .....theory.terms.rationals import rational_value
from .....theory.terms.sorts import OUTCOME
from .....theory.terms.tree import INFINITY, Expr, call
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP
from ..floats.evaluation import mentioned
from .parameters import Family


def define(family: Family, formula: Expr, free: set[str], *, tight: bool) -> bool:
    """Define one of the free entries by a hypothesis, if it has such a form.

    With ``tight``, a bound on each term of a sequence is met with equality.
    """
    where, k = None, None
    if formula.op == "forall" and formula.args[1].sort.parts[0] != OUTCOME:
        where, k = formula.args[0], parameter_of(formula.args[1], frozenset(family.point))
        formula = value_at(formula.args[1], k)
    is_tightened = tight and formula.op in ("le", "ge") and where is not None and where.op == "range"
    for side, value in (formula.args, formula.args[::-1]) if formula.op == "eq" or is_tightened else ():
        head = side.args[0] if k is not None and side.op == "apply" else side
        if head.op != "var" or head.name not in free:
            continue
        is_circular = head.name in mentioned(value, family.point)
        if k is None or where is None:
            term = None if is_circular else value
        elif head.sort.name == "sequence" and where.op == "range":
            term = _recurrence(family, side, k, where, value, is_circular=is_circular)
        else:
            fits = head.sort.name == "function" and side.args[1:] == (k,) and not is_circular
            term = bind(k, value) if fits else None
        if term is not None:
            family.point[head.name] = term
            free.remove(head.name)
            return True
    return False


def offset(index: Expr, k: Expr) -> int | None:
    """By how much an index is ahead of k, if that is fixed."""
    with suppress(*GIVES_UP):
        if (shift := Context().form(index - k).constant) is not None and shift.denominator == 1:
            return int(shift)
    return None


def _recurrence(
    family: Family, term: Expr, k: Expr, where: Expr, value: Expr, *, is_circular: bool
) -> Expr | None:
    """The sequence of which a term has a value, for k in a range."""
    (head, index), lo = term.args, rational_value(where.args[0])
    if (shift := offset(index, k)) is None:
        return None
    uses = [offset(node.args[1], k) for node in value.nodes() if node.op == "apply" and node.args[0] == head]
    if any(each is not None and each >= shift for each in uses):
        return None
    following = value.substitute({k.name: k - shift if shift > 0 else k + -shift}) if shift else value
    if lo is None:
        return bind(k, following) if where.args[0] == -INFINITY and not is_circular else None
    family.recurrences.append(head.name)
    start = lo + shift - 1
    return bind(
        k, call("piecewise", call("le", k, start), value_at(family.point[head.name], start), following)
    )
