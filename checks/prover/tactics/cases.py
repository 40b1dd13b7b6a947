"""Taking formulas apart, and cases on kinks."""

from __future__ import annotations

from ....theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE
from ....theory.terms.tree import COMPARISONS, Expr, call
from ..attempt import Attempt, Plans, by, having
from ..solving import atoms_in

_MOST_STEPS = 24  # of a floor, taken one by one


def connectives(attempt: Attempt) -> Plans:
    """Prove each part of an "and"; of an "or", one part everywhere, or the longest where the others fail."""
    claim = attempt.claim
    if claim.op in COMPARISONS or not claim.args:
        return
    if claim.op == "or":
        options = sorted(claim.args, key=lambda option: option.size)
        yield from (by("have", option) for option in options)
        if options[-1] != claim.args[-1] and not any(map(attempt.context.unmet, options)):
            plan = by("have", options[-1])
            for option in options[:-1]:
                plan = by("cases", option, then=(None, plan))
            yield plan
    yield by("split")


def options(attempt: Attempt) -> Plans:
    """Cases on a fact that is an "or"."""
    for fact in attempt.facts:
        if fact.op == "or":
            yield by("either", fact)
            return


def sides(attempt: Attempt) -> Plans:
    """An equation is two inequalities, and its negation is one of two."""
    if attempt.claim.op == "eq":
        yield by("split")
    elif attempt.claim.op == "ne":
        yield from (by("have", Expr(op, *attempt.claim.args)) for op in ("gt", "lt"))


def branches(attempt: Attempt) -> Plans:
    """Where the claim holds on each branch of a kink everywhere, as in abs(a) <= b, prove it so."""
    for node in reversed(list(attempt.claim.nodes())) if attempt.is_inequality else ():
        if node.op in ("abs", "max", "min") and _is_kinked(attempt, node):
            choices = (node.args[0], -node.args[0]) if node.op == "abs" else node.args
            claims = [attempt.claim.replace({node: choice}) for choice in choices]
            if len(claims) == 2 and all(all(attempt.cloud.truths(claim)) for claim in claims):
                yield attempt.showing(*claims, then=by("cases", call("ge", *choices)))
                return
            small, large = attempt.claim.args if attempt.claim.op[0] == "l" else attempt.claim.args[::-1]
            if len(claims) == 2 and (node, node.op) in ((large, "max"), (small, "min")):
                first, second = sorted(claims, key=lambda claim: claim.size)
                yield by("cases", first, then=(None, having(second)))


def _is_kinked(attempt: Attempt, node: Expr) -> bool:
    other = node.args[0] * 0 if node.op == "abs" else node.args[-1]
    return attempt.cloud.sign(node.args[0] - other) & (NEGATIVE | POSITIVE) == NEGATIVE | POSITIVE


def kinks(attempt: Attempt) -> Plans:
    """Cases on the innermost atom that is not smooth, after which the normal form resolves it."""
    context = attempt.context
    for atom in (*atoms_in(attempt.core), *attempt.atoms):
        first, last = (atom.args[0], atom.args[-1]) if atom.args else (attempt.core, attempt.core)
        if atom.op == "abs":
            yield attempt.settling(first)
        elif atom.op == "max":
            yield attempt.settling(first - last)
        elif atom.op == "pow" and first.constant != -1:
            unsigned = last if context.signs(first) == NOUGHT else first
            if attempt.cloud.sign(unsigned.expr) == POSITIVE:
                yield by("have", call("gt", unsigned.expr, 0))
            yield by("cases", call("gt" if context.signs(unsigned) & POSITIVE else "lt", unsigned.expr, 0))
        elif atom.op == "binomial":
            unsigned = [x for x in (last, first - last, first) if context.signs(x) & NEGATIVE]
            yield from (attempt.settling(x) for x in unsigned[:1])
        elif atom.op == "floor":
            lo, hi, _, _ = context.range(context.form(atom.expr))
            if hi - lo > _MOST_STEPS:
                continue
            yield by("cases", call("lt", first.expr, int(lo + hi + 1) // 2))
        else:
            continue
        return


def contrapositives(attempt: Attempt) -> Plans:
    """Disprove a hypothesis that is harder to use than the claim's negation is."""
    for fact, form in attempt.forms.items():
        if fact.op == "ne":
            yield by("cases", Expr("gt", *fact.args))
        elif fact.op != "eq" and any(atom.args for atom in form.atoms):
            yield by("contrapose", fact)
