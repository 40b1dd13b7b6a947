"""Showing that a series or an integral of unknowns diverges, so that it is not taken to exist."""

from __future__ import annotations

from collections.abc import Sequence

from .....theory.terms.binders import parameter_of, value_at
from .....theory.terms.definedness import evaluated
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import INFINITY, Expr, call, num
from ....kernel.goals import Goal
from ....kernel.normal_form.context import Context
from ....kernel.theorems.forms import limits
from ..derivation import Derivation, Proof, Prover, theorem
from .integrand import has_limits, is_explicit

_LARGE = num(10**6)  # a scale and a start that serve for any ordinary numbers


def endless(formulas: Sequence[Expr]) -> list[Expr]:
    """The series and integrals of unknowns, up to infinity, that have a value wherever the formulas do."""
    nodes = (node for formula in formulas for node in evaluated(formula) if has_limits(node))
    return [node for node in dict.fromkeys(nodes) if limits(node)[1] == INFINITY and not is_explicit(node)]


def by_divergence(prover: Prover, goal: Goal, nodes: Sequence[Expr], work: float) -> Proof | None:
    """A contradiction from the fact that one of these has a value. Each attempt may spend so much."""
    for node in nodes:
        scales = [scale for size in _sizes(goal.context, node) for scale in (size, -size)]
        for step in (theorem("divergence", node, scale, _LARGE) for scale in scales):
            if proof := prover.within(
                work, lambda step=step: Derivation(prover, goal, 1).apply(step).finish(0)
            ):
                return proof
    return None


def _sizes(context: Context, node: Expr) -> list[Expr]:
    """Scales that may bring the body above 1. They make up for parameters that may be small."""
    body = value_at(node.args[1], x := parameter_of(node.args[1], context.variables))
    bounds = (fact for fact in context.facts if fact.op == "forall" and fact.variables & body.variables)
    numbers = {
        part for tree in (body, *bounds) for part in tree.nodes(under_binders=True) if part.op == "var"
    }
    size = _LARGE
    for each in sorted(numbers - {x}, key=lambda each: each.name):
        if each.sort == NUMBER and context.truth(call("gt", each, 0)):
            size = size * (each + 1 / each) ** 2
    return [*dict.fromkeys([_LARGE, size])]
