"""The tactics that lose nothing. Each gives a proof, or None if the goal is not of its shape."""

from __future__ import annotations

from ....theory.terms.binders import EXTREMA, contains, is_finite_range, region, value_at
from ....theory.terms.logic import (
    INEQUALITIES,
    NEGATIVE,
    NOUGHT,
    POSITIVE,
    lift_piecewise,
)
from ....theory.terms.sorts import DIMENSION, NUMBER
from ....theory.terms.tree import COMPARISONS, CONNECTIVES, Expr, call, num
from ...kernel.goals import Goal, Step
from .declarations import ranges_of
from .derivation import Derivation, Proof
from .remainder import factors_of
from .shapes import (
    has_structure,
    is_unknown,
    margin,
    only_option,
    powers_of_zero,
    slope_signs,
    structured_nodes,
    written,
)


def quantifiers(derivation: Derivation) -> Proof | None:
    claim = derivation.goal.claim
    if claim.op == "forall":
        derivation.fix()
        if (fact := derivation.context.facts[-1:]) and only_option(derivation.context, *fact) != fact[0]:
            return derivation.branch(Step("either", fact))
    elif claim.op == "not" and lift_piecewise(claim) != claim:
        derivation.have(lift_piecewise(claim))
    else:
        return None
    return derivation.finish()


def connectives(derivation: Derivation) -> Proof | None:
    """Each part of an "and". Of an "or", the part that is not scalar, where the others fail."""
    claim = derivation.goal.claim
    if claim.op == "and":
        return derivation.branch(Step("split"))
    if claim.op != "or" or not claim.args:
        return None
    if not has_structure(claim.args[-1]) and sum(map(has_structure, claim.args)) == 1:
        scalar = next(part for part in claim.args if not has_structure(part))
        if derivation.context.truth(scalar) is None:
            return derivation.branch(Step("cases", (scalar,)))
        return derivation.have(next(filter(has_structure, claim.args))).finish()
    return derivation.branch(Step("split"))


def weakened(derivation: Derivation) -> Proof | None:
    """The latest fact says that the claim holds strictly, or else says more, as a lemma may."""
    claim, latest = derivation.goal.claim, [fact for fact in derivation.context.facts[-2:] if fact.op == "or"]
    if claim.op == "le" and latest and latest[-1].args[:1] == (call("lt", *claim.args),):
        return derivation.branch(Step("either", (latest[-1],)))
    return None


def sizes(derivation: Derivation) -> Proof | None:
    """A bound above abs or max, or below min, is two bounds."""
    claim = derivation.goal.claim
    if claim.op not in INEQUALITIES:
        return None
    small, large = claim.args if claim.op in ("le", "lt") else claim.args[::-1]
    op = "lt" if claim.op in ("lt", "gt") else "le"
    if small.op in ("abs", "max") and has_structure(small) and large.op != "abs":
        if 1 < len(factors_of(small)) == len(factors_of(large)) and derivation.depth:
            return None  # they are compared factor by factor
        parts = [
            call(op, x, large) for x in ((small.args[0], -small.args[0]) if small.op == "abs" else small.args)
        ]
    elif large.op == "min" and has_structure(large):
        parts = [call(op, small, x) for x in large.args]
    else:
        return None
    if all(map(derivation.knows, parts)):
        return None
    for part in parts:
        derivation.have(part)
    if small.op == "abs" and not derivation.goal.is_evident:
        return derivation.branch(Step("cases", (call("ge", small.args[0], 0),)))
    return derivation.finish(0)


def cancelled(derivation: Derivation) -> Proof | None:
    """A claim whose unknowns all cancel is a scalar one."""
    claim = derivation.goal.claim
    if claim.op not in COMPARISONS or claim.args[0].sort != NUMBER or lift_piecewise(claim) != claim:
        return None
    rest = margin(derivation.context, claim).expr
    if has_structure(rest):
        return None
    return derivation.have(call({"le": "ge", "lt": "gt"}.get(claim.op, claim.op), rest, 0)).finish(0)


def existing(derivation: Derivation) -> Proof | None:
    """Name a point that a fact says exists, and forget that fact."""
    if any(fact.op == "exists" for fact in derivation.context.facts):
        _named(derivation)
        return derivation.finish()
    return None


def _named(derivation: Derivation) -> Expr:
    fact = next(fact for fact in reversed(derivation.context.facts) if fact.op == "exists")
    point = derivation.choose(fact)
    derivation.apply(Step("keep", tuple(f for f in derivation.context.facts if f != fact)))
    return point


def parameters(derivation: Derivation) -> Proof | None:
    """Put its value for a variable that an equation, or its bounds, fix."""
    context = derivation.context
    for fact in reversed([fact for fact in context.facts if fact.op == "eq"]):
        others = [other for other in (derivation.goal.claim, *context.facts) if other != fact]
        for name, value in (fact.args, fact.args[::-1]):
            if name.op != "var" or name.name in value.variables or value.op in ("floor", "ceil"):
                continue
            stays_whole = name.name not in context.integers or context.is_whole(context.form(value))
            if stays_whole and any(name.name in other.variables for other in others):
                return derivation.apply(Step("rewrite", (name, value))).finish()
    for name in (
        x for node in structured_nodes(derivation.goal.claim) for x in node.nodes() if x.op == "var"
    ):
        if name.sort == NUMBER and (value := context.form(name)).constant is not None:
            return derivation.apply(Step("rewrite", (name, value.expr))).finish()
    return None


def maximisers(derivation: Derivation) -> Proof | None:
    """Name the point at which a maximum in the claim is attained, if the claim bounds it from above."""
    if derivation.goal.claim.op not in INEQUALITIES:
        return None
    for node in structured_nodes(derivation.goal.claim):
        is_attained = node.op in ("maximum", "minimum") or (
            node.op in EXTREMA and is_finite_range(node.args[0])
        )
        if not is_attained or any(
            fact.op == "eq" and fact.args[1] == node for fact in derivation.context.facts
        ):
            continue
        against = NEGATIVE if node.op in ("sup", "maximum") else POSITIVE
        signs, claim = slope_signs(derivation.context, derivation.goal.claim, node), derivation.goal.claim
        if signs & against:
            value = value_at(node.args[1], _named(derivation.theorem("attained", node)))
            if signs & ~NOUGHT == against:  # so that only its value matters
                derivation.have(claim.replace({node: value})).apply(Step("rewrite", (node, value)))
            return derivation.finish()
    return None


def short_ranges(derivation: Derivation) -> Proof | None:
    """Write out each sum or product of a few terms."""
    context = derivation.context
    for node in reversed(structured_nodes(derivation.goal.claim)):
        if node.op in ("integral", "product") and is_finite_range(where := region(node)):
            length = context.form(where.args[1] - where.args[0] + 1).constant
            if length is not None and length < 5:
                return derivation.rewrite("last_term" if length > 0 else "empty", node).finish()
    return None


def gradients(derivation: Derivation) -> Proof | None:
    """The gradient of a function that is declared to have one exists."""
    claim = derivation.goal.claim
    if claim.op == "finite" and (term := claim.args[0]).op == "apply" and term.args[0].op == "gradient":
        for fact in derivation.context.facts:
            is_ours = fact.op in ("differentiable", "smooth") and fact.args[0] == term.args[0].args[0]
            if is_ours and derivation.context.truth(contains(fact.args[1], term.args[1])):
                return derivation.theorem("gradient_exists", fact, term.args[1]).finish(0)
    return None


def declared_ranges(derivation: Derivation) -> Proof | None:
    """Take up what the declarations say of the unknown values in the claim, such as their signs."""
    claim, count = derivation.goal.claim, len(derivation.context.facts)
    if claim.op in COMPARISONS:
        for candidate in ranges_of(derivation.context, claim):
            derivation.derive(candidate)
    return derivation.finish() if len(derivation.context.facts) > count else None


def vanishing(goal: Goal, divisor: Expr) -> Step | None:
    """Cases on whether a term is 0, if that is open and the term speaks of this goal."""
    while divisor.op == "sqrt" or (divisor.op == "pow" and divisor.args[1].op == "num"):
        divisor = divisor.args[0]
    case = call("eq", *divisor.args) if divisor.op == "sub" else call("eq", divisor, 0)
    is_open = divisor.variables <= goal.variables | {DIMENSION} and goal.context.truth(case) is None
    return Step("cases", (case,)) if is_open else None


def zero_bases(derivation: Derivation) -> Proof | None:
    """For an identity of powers, cases on whether a base is 0."""
    claim = derivation.goal.claim
    if claim.op != "eq" or not (powers := powers_of_zero(derivation.context, claim)):
        return None
    base = powers[0].args[0]

    def at_zero(goal: Goal) -> Proof:
        return Derivation(derivation.prover, goal, 0).apply(Step("rewrite", (base, num(0)))).finish()

    return derivation.apply(Step("cases", (call("eq", base, 0),)), by=at_zero).finish()


def indicators(derivation: Derivation) -> Proof | None:
    """Cases on the condition of a piecewise in the claim, and then its branch in its place."""
    claim, context = derivation.goal.claim, derivation.context
    node = next((node for node in claim.nodes() if node.op == "piecewise"), None)
    if claim.op not in COMPARISONS or node is None:
        return None
    test = node.args[0]
    while (taken := context.truth(test)) is None and test.op in CONNECTIVES:
        test = next((part for part in test.args if context.truth(part) is None), test.args[0])
    if taken is None:
        return derivation.branch(Step("cases", (test,)))
    return (
        derivation.apply(Step("rewrite", (node, node.args[1 if taken else 2]))).finish()
        if test == node.args[0]
        else None
    )


def contradiction(derivation: Derivation) -> Proof | None:
    """A claim that is false can only hold in a case that does not arise: disprove the latest of its tests."""
    facts = reversed(derivation.context.facts[-3:])
    test = next((fact for fact in facts if fact.op in COMPARISONS and has_structure(fact)), None)
    return test and derivation.branch(Step("contrapose", (test,)))


def kinks(derivation: Derivation) -> Proof | None:
    """Cases on the sign inside an abs or a max of unknowns that the claim bounds from above."""
    context, claim = derivation.context, derivation.goal.claim
    if claim.op not in (*INEQUALITIES, "eq") or claim.args[0].sort != NUMBER:
        return None
    for monomial, c in margin(context, claim).ordered:
        for atom, _ in monomial:
            if atom.op in ("abs", "max") and is_unknown(atom) and (c < 0 or claim.op == "eq"):
                inner = atom.args[0] - (atom.args[1] if atom.op == "max" else 0)
                return derivation.branch(Step("cases", (call("ge", written(inner), 0),)))
    return None
