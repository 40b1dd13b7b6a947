"""Why one sigma-algebra is part of another, or independent of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ....theory.terms.binders import bind, contains, parameter_of, value_at
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr, call
from ...kernel.goals import Step
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.theorems import THEOREMS
from .derivation import Derivation, Proof, conclusion_of, theorem
from .shapes import key_of
from .sources.instances import solved

RELATIONS = ("coarser", "independent")
_LONGEST = 2  # facts in a chain


def sigma_algebras(derivation: Derivation) -> Proof | None:
    """A proof of a claim that relates two sigma-algebras."""
    claim = derivation.goal.claim
    if claim.op not in RELATIONS:
        return None
    for step in _reason(derivation.context, claim, _LONGEST) or ():
        derivation.apply(step)
    if not derivation.goal.is_evident:
        raise ArithmeticError("nothing else can show it")
    return derivation.finish()


def generated(x: Expr, term: Expr) -> Expr:
    return call("generated", bind(x, term))


def is_known(context: Context, x: Expr, term: Expr, known: Expr) -> bool:
    """Whether a term in the outcome x is measurable."""
    return _holds(context, call("coarser", generated(x, term), known), _LONGEST)


def are_independent(context: Context, first: Expr, second: Expr) -> bool:
    return _holds(context, call("independent", first, second), _LONGEST)


def has_independence(context: Context) -> bool:
    return any(_core(fact).op in ("independent", "mutually_independent") for fact in context.facts)


def _core(fact: Expr) -> Expr:
    return _core(fact.args[1].args[1]) if fact.op == "forall" and fact.args[1].op == "lambda" else fact


def _holds(context: Context, formula: Expr, depth: int) -> bool:
    if formula.op == "defined" or context.truth(formula):
        return True
    if formula.op == "and":
        return all(_holds(context, part, depth) for part in formula.args)
    if formula.op == "forall":
        k = parameter_of(formula.args[1], context.variables | formula.variables)
        return _holds(context.assume(contains(formula.args[0], k)), value_at(formula.args[1], k), depth)
    return formula.op in RELATIONS and _reason(context, formula, depth) is not None


def _reason(context: Context, claim: Expr, depth: int) -> list[Step] | None:
    """Steps whose premises all hold, and after which the claim is evident."""
    for steps, left in _options(context, claim, depth):
        with suppress(*GIVES_UP):
            shown = [conclusion_of(step) for step in steps[:-1]]
            premises = [each for step in steps for each in THEOREMS[step.text](*step.terms)[:-1]]
            if all(each in shown or _holds(context, each, left) for each in premises):
                return steps
    return None


def _options(context: Context, claim: Expr, depth: int) -> Iterator[tuple[list[Step], int]]:
    """Steps that may show a claim, each with the depth that is left for their premises."""
    first, second = claim.args
    if claim.op == "independent":
        yield from _by_independence(context, claim, depth) if depth else ()
        return
    is_plain = first.op == "generated" and len(first.args) == 1 and first.args[0].op != "lambda"
    is_member = is_plain and second.op == "generated" and first.args[0] in second.args
    if first == second or is_member or (first.op in ("generated", "join") and not is_plain):
        yield [theorem("measurable", claim)], depth
    if second.op == "join":
        k = parameter_of(second.args[1], context.variables | claim.variables)
        for point in _matches(context, k, value_at(second.args[1], k), first):
            yield [theorem("family", claim, point)], depth
    if first.op == second.op == "apply":
        yield [theorem("filtration", claim)], 0
    for steps, fact in _facts(context, "coarser", first) if depth else ():
        if key_of(context, fact.args[0]) == key_of(context, first) or (
            is_plain and fact.args[0].op == "generated" and first.args[0] in fact.args[0].args
        ):
            inner = theorem("intermediate", call("coarser", first, fact.args[1]), fact.args[0])
            yield [*steps, inner, theorem("intermediate", claim, fact.args[1])], depth - 1


def _by_independence(context: Context, claim: Expr, depth: int) -> Iterator[tuple[list[Step], int]]:
    sequences = [fact.args[0] for fact in context.facts if fact.op == "mutually_independent"]
    turned = call("independent", *claim.args[::-1])
    for each, last in ((claim, []), (turned, [theorem("independence_is_symmetric", claim)])):
        for node in each.args[0].nodes(under_binders=True):
            if node.op == "apply" and node.args[0] in sequences and not node.loose:
                yield [theorem("mutual_independence", each, node), *last], depth
        for steps, fact in _facts(context, "independent", claim):
            yield [*steps, theorem("independent_parts", each, *fact.args), *last], depth


def _facts(context: Context, op: str, near: Expr) -> Iterator[tuple[list[Step], Expr]]:
    """The facts of one relation, with the indices of a term for their quantified variables."""

    def instances(steps: list[Step], fact: Expr) -> Iterator[tuple[list[Step], Expr]]:
        if fact.op != "forall":
            yield steps, fact
            return
        k = parameter_of(fact.args[1], context.variables | near.variables)
        for point in _matches(context, k, value_at(fact.args[1], k), near):
            yield from instances([*steps, theorem("instance", fact, point)], value_at(fact.args[1], point))

    for fact in context.facts:
        if _core(fact).op == op:
            yield from instances([], fact)


def _matches(context: Context, k: Expr, pattern: Expr, term: Expr) -> list[Expr]:
    """Values of k at which a pattern has a term of a sequence in common with another."""

    def indexed(tree: Expr) -> list[Expr]:
        nodes = tree.nodes(under_binders=True)
        return [n for n in nodes if n.op == "apply" and n.args[1].sort == NUMBER and not n.loose]

    values = (
        solved(context, k, ours.args[1], theirs.args[1])
        for ours in indexed(pattern)
        for theirs in indexed(term)
        if ours.args[0] == theirs.args[0] and k.name in ours.args[1].variables and k.sort == NUMBER
    )
    return [*dict.fromkeys(value for value in values if value is not None)]
