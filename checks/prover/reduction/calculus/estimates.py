"""Putting together what is known of several sums or integrals.

An estimate is a candidate that compares one of them with a term: its value, or a bound.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from .....theory.terms.binders import is_finite_range, region
from .....theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE
from .....theory.terms.tree import TRUE, Expr, Operand, call, joined, lift, num
from ....kernel.goals import Goal, Step
from ....kernel.normal_form.context import Context
from ....kernel.rules import premises
from ..derivation import Candidate, applying, theorem
from ..shapes import has_structure, is_plain
from .integrand import Integrand

Link = tuple[Operand, Candidate]
COST = 0.5


def estimate_of(estimate: Candidate) -> Expr:
    return estimate.formula.args[1]


def chained(op: str, node: Expr, value: Expr, *links: Link) -> Candidate:
    """An estimate whose left side less its right is a combination of the same of some links."""
    terms = [
        term
        for c, link in links
        for term in (lift(c) if (op == "le") == (link.formula.op == "le") else -lift(c), link.formula)
    ]
    steps = dict.fromkeys(step for _, link in links for step in link.steps)
    formula = call(op, node, value)
    return Candidate(formula, (*steps, theorem("combination", formula, *terms)), COST)


def after(steps: Sequence[Step], candidate: Candidate) -> Candidate:
    return Candidate(candidate.formula, (*steps, *candidate.steps), candidate.cost)


def by_rule(f: Integrand, step: Step) -> Candidate:
    """The fact that a rule of calculus adds."""
    context = Context(f.context.integers).assume(*filter(is_plain, f.context.facts))  # to which it is new
    return Candidate(premises(Goal(context, TRUE), step)[1][-1].context.facts[-1], (step,), COST)


def existence(node: Expr) -> Expr:
    return call("finite", node)


def by_linearity(f: Integrand, parts: Sequence[tuple[Expr, Candidate]], op: str = "eq") -> Candidate:
    """An estimate of a body that equals, or is bounded by, a combination of others against its measure."""
    node, sign = f.node, -1 if op == "le" else 1
    nodes = [node.with_args([node.args[0], part.formula.args[0].args[1]]) for _, part in parts]
    steps = [step for _, part in parts for step in part.steps]
    pairs = [(c, each) for (c, _), each in zip(parts, nodes, strict=True)]
    if op == "eq" and not is_finite_range(region(node)):
        steps.append(
            theorem("combination_exists", existence(node), num(0), *(t for pair in pairs for t in pair))
        )
    terms = [t for c, each in pairs for t in (c if sign < 0 else -c, each)]
    pointwise = applying("linearity" if op == "eq" else "average", num(0), num(sign), node, *terms)
    value = joined(
        "add", [estimate_of(part) if c == num(1) else c * estimate_of(part) for c, part in parts], num(0)
    )
    return chained(op, node, value, (sign, after(steps, pointwise)), *parts)


def seems_at_most(f: Integrand, a: Expr, b: Expr) -> bool:
    return bool(f.context.truth(call("le", a, b))) or not f.seen(a - b) & POSITIVE


def least_margin(f: Integrand, margin: Expr, estimates: Sequence[Candidate]) -> Expr | None:
    """A term with some estimates put in, if that leaves a formula that seems to be no larger."""
    at = {each.formula.args[0]: estimate_of(each) for each in estimates}
    if has_structure(worst := margin.replace(at)):
        return None
    for bound in (each.formula for each in estimates if each.formula.op != "eq"):
        node, value = bound.args
        looser = value + (abs(value) + Fraction(1, 100)) / (100 if bound.op == "le" else -100)
        if f.seen(margin.replace(at | {node: looser}) - worst) & ~NOUGHT != NEGATIVE:
            return None
    return worst
