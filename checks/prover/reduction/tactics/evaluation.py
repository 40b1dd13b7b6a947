"""Putting closed forms, or bounds, in the place of the explicit sums and integrals of a claim."""

from __future__ import annotations

import itertools
from contextlib import suppress
from functools import partial

from .....theory.terms.logic import INEQUALITIES, NEGATIVE, POSITIVE, negation, oriented
from .....theory.terms.tree import Expr, call, num
from ....kernel.goals import Step
from ....kernel.normal_form.polynomials import GIVES_UP
from ...solving import collect
from ..calculus.bounds import bounds_of, further_bounds_of
from ..calculus.estimates import by_linearity, estimate_of, least_margin
from ..calculus.integrand import Integrand, is_explicit
from ..calculus.primitives import slope
from ..calculus.values import by_antiderivative, doubtful_cut, value_of
from ..derivation import Candidate, Derivation, Proof, applying
from ..scalars import as_it_stands
from ..shapes import has_structure, is_structured, outermost, structured_nodes

_MOST_NODES, _MOST_TRIES = 3, 2


def evaluate(derivation: Derivation) -> Proof | None:
    """Where a range may be empty, a kink may lie outside, or a divisor may be 0, take cases first."""
    claim, count = derivation.goal.claim, len(derivation.steps)
    for node in reversed([node for node in structured_nodes(claim) if is_explicit(node)]):
        if node not in structured_nodes(derivation.goal.claim):
            continue
        value = _value(f := Integrand(derivation.prover.state, derivation.context, node))
        if doubt := _doubt(f, value) if value else doubtful_cut(f):
            return derivation.branch(Step("cases", (doubt,)))
        if value:
            derivation.derive(value).apply(Step("rewrite", value.formula.args))
    return derivation.finish() if len(derivation.steps) > count else None


def bound(derivation: Derivation) -> Proof | None:
    """If nothing else is unknown, find bounds that seem to be enough."""
    claim, context, state = derivation.goal.claim, derivation.context, derivation.prover.state
    nodes = list(dict.fromkeys(outermost(claim, is_structured)))
    if claim.op not in INEQUALITIES or len(nodes) > _MOST_NODES or not all(map(is_explicit, nodes)):
        return None
    margin, integrands = oriented(claim)[0], [Integrand(state, context, node) for node in nodes]
    for f in integrands:
        if f.is_sum and f.is_bounded and f.seen(f.hi - f.lo) & NEGATIVE:
            return derivation.branch(Step("cases", (call("le", f.lo, f.hi),)))
    for rough in (False, True):
        options = [
            [*bounds_of(f), *(_from_claim(f, margin) + further_bounds_of(f) if rough else ())]
            for f in integrands
        ]
        choices = (each for each in itertools.product(*options) if _suffice(integrands[0], margin, each))
        for bounds in itertools.islice(choices, _MOST_TRIES):
            if proof := derivation.prover.within(
                max(state.limit - state.work, 100) * 0.7, partial(_bounded, derivation, bounds)
            ):
                return proof
    return None


def _suffice(f: Integrand, margin: Expr, bounds: tuple[Candidate, ...]) -> bool:
    worst = least_margin(f, margin, bounds)
    return worst is not None and not f.seen(worst) & NEGATIVE


def _bounded(start: Derivation, bounds: tuple[Candidate, ...]) -> Proof:
    derivation, claim = Derivation(start.prover, start.goal, start.depth), start.goal.claim
    enough = claim.replace({each.formula.args[0]: estimate_of(each) for each in bounds})
    for each in bounds:
        derivation.derive(each)
    derivation.have(enough)
    facts = [enough, *(each.formula for each in bounds)]
    return start.steps + (as_it_stands(derivation, 100, facts) or derivation.finish(0))


def _from_claim(f: Integrand, margin: Expr) -> list[Candidate]:
    """The bound that the claim asks for is a primitive of a simpler body, if it moves with one end alone."""
    (atom,) = f.context.form(f.node).atoms
    parts = collect(f.context.form(margin), atom.__eq__)
    if f.is_sum or parts.keys() != {(), ((atom, 1),)}:
        return []
    weight = parts[(atom, 1),]
    asked, op = (
        (-parts[()] * f.context.power(weight, -1)).expr,
        "le" if f.seen(weight.expr) == NEGATIVE else "ge",
    )
    found = []
    for end, other, sign in ((f.hi, f.lo, 1), (f.lo, f.hi, -1)):
        if (
            end.op == "var"
            and end.name not in f.body.variables | other.variables
            and not has_structure(asked)
        ):
            with suppress(*GIVES_UP):
                primitive = f.algebra.form(sign * asked.replace({end: f.x}))
                simpler = f.with_body(slope(f, primitive).expr)
                if not f.seen(simpler.body - f.body) & (NEGATIVE if op == "le" else POSITIVE):
                    found.append(by_linearity(f, [(num(1), by_antiderivative(simpler, primitive.expr))], op))
    return found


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
