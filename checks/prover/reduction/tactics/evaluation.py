"""Putting their closed forms in the place of the explicit sums and integrals of a claim."""

from __future__ import annotations

from .....theory.terms.logic import NEGATIVE, negation
from .....theory.terms.tree import Expr, call
from ....kernel.goals import Step
from ..calculus.estimates import estimate_of
from ..calculus.integrand import Integrand, is_explicit
from ..calculus.values import value_of
from ..derivation import Candidate, Derivation, Proof, applying
from ..shapes import has_structure, structured_nodes


def evaluate(derivation: Derivation) -> Proof | None:
    """Where a range may be empty, or a closed form may divide by 0, take cases first."""
    claim, count = derivation.goal.claim, len(derivation.steps)
    for node in reversed([node for node in structured_nodes(claim) if is_explicit(node)]):
        f = Integrand(derivation.prover.state, derivation.context, node)
        if node not in structured_nodes(derivation.goal.claim) or (value := _value(f)) is None:
            continue
        if doubt := _doubt(f, value):
            return derivation.branch(Step("cases", (doubt,)))
        derivation.derive(value).apply(Step("rewrite", value.formula.args))
    return derivation.finish() if len(derivation.steps) > count else None


def _value(f: Integrand) -> Candidate | None:
    for fact in f.context.facts:
        if fact.op == "eq" and fact.args[0] == f.node and not has_structure(fact.args[1]):
            return Candidate(fact)
    if f.is_bounded and f.context.truth(call("gt" if f.is_sum else "eq", f.lo, f.hi)):
        return applying("empty", f.node)
    return value_of(f)


def _doubt(f: Integrand, value: Candidate) -> Expr | None:
    """A condition that the closed form needs, and that may fail."""
    if len(value.steps) < 2 and all(step.rule == "theorem" for step in value.steps):
        return None
    needs = [
        needed
        for guards, _, needed in f.context.unmet(estimate_of(value))
        if not guards and needed.op == "ne"
    ]
    if f.is_bounded and f.is_sum and not f.context.truth(call("le", f.lo, f.hi + 1)):
        needs += [call("le", f.lo, f.hi)] * bool(f.seen(f.hi + 1 - f.lo) & NEGATIVE)
    elif f.is_bounded and any(step.rule == "antiderivative" and step.text != "[]" for step in value.steps):
        needs.append(call("ne", f.lo, f.hi))
    return next(
        (each for each in needs if not f.context.assume(negation(each)).absurd and not f.context.truth(each)),
        None,
    )
