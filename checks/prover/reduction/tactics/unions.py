"""The union bound."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import indicator, is_finite_range, over, parameter_of, value_at
from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.tree import Expr, call, num
from ....kernel.normal_form.context import Context
from ....kernel.theorems.forms import with_body
from ..derivation import Attempt, Derivation, Proof
from ..shapes import is_indicator, is_mean


def as_union(event: Expr, taken: frozenset[str]) -> Expr | None:
    """A maximum passes a level only if one of its terms does."""
    if event.op not in INEQUALITIES:
        return event if event.op == "exists" else None
    for side, op in ((event.op[0] == "l", "maximum"), (event.op[0] == "g", "minimum")):
        if (peak := event.args[side]).op == op:
            k = parameter_of(peak.args[1], taken | event.variables)
            return over("exists", k, peak.args[0], event.replace({peak: value_at(peak.args[1], k)}))
    return None


def union_bound(context: Context, claim: Expr) -> Iterator[Attempt]:
    """To bound the probability of a union, bound the sum of those of its parts."""
    small, large = claim.args[:: -1 if claim.op == "ge" else 1]
    if claim.op not in ("le", "ge") or not is_mean(small):
        return
    outcome = parameter_of(small.args[1], taken := context.variables | claim.variables)
    mark = value_at(small.args[1], outcome)
    some = as_union(mark.args[0], taken) if is_indicator(mark) else None
    if some is not None and (is_finite_range(some.args[0]) or some.args[0].op == "var"):
        k = parameter_of(some.args[1], taken | some.variables)
        each = with_body(small, outcome, indicator(value_at(some.args[1], k)))
        total = over("integral", k, call("counting", some.args[0]), each)
        yield partial(_bounding, small, with_body(small, outcome, indicator(some)), total, large)


def _bounding(small: Expr, union: Expr, total: Expr, large: Expr, derivation: Derivation) -> Proof:
    derivation.have(call("le", total, large)).theorem("union_bound", union, total)
    return (
        derivation if small == union else derivation.theorem("average", num(0), num(1), union, num(-1), small)
    ).finish(0)
