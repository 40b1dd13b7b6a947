"""Proving a claim about averages point by point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from .....theory.terms.binders import value_at
from .....theory.terms.logic import INEQUALITIES, NEGATIVE, POSITIVE
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, num
from ....kernel.derivatives import derivative
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP, ONE, ZERO, Poly, canonical, total
from ....kernel.theorems.forms import pairing, with_body
from ..columns import rows_of
from ..derivation import Attempt, Candidate, Derivation, Proof, conclusion_of, theorem
from ..scene import Average, Scene
from ..shapes import (
    as_variables,
    has_structure,
    margin,
    structured_nodes,
    unknowns_in,
    written,
)


def pointwise(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Average the claim's tangent at the integrals' own values, perhaps after taking a fact from it.

    For a claim that is linear in its integrals that is the claim itself, term by term. For one that is
    concave in them it is the usual proof of Jensen's inequality.
    """
    return (partial(averaging, *pair) for pair in averaged_tangents(scene, claim, scene.averages()))


def averaged_tangents(
    scene: Scene, claim: Expr, averages: list[Average]
) -> Iterator[tuple[list[tuple[Poly, Candidate]], Step]]:
    """The facts that are taken from the claim, and a step that averages the tangent of what is left."""
    if claim.op not in (*INEQUALITIES, "eq") or claim.args[0].sort != NUMBER:
        return
    target = margin(scene.context, claim)
    for used, rest in _reductions(scene, target) if claim.op != "eq" else [([], target)]:
        for average in averages:
            for more, step in _weighted_tangents(scene, average, rest) if claim.op in ("le", "ge") else ():
                yield used + more, step
            yield from ((used, step) for step in _tangents(scene, average, rest, claim.op))


def averaging(used: list[tuple[Poly, Candidate]], step: Step, derivation: Derivation) -> Proof:
    derivation.apply(step)
    for _, candidate in used:
        derivation.derive(candidate)
    terms = [term for weight, each in used for term in (written(weight), each.formula)]
    return derivation.theorem(
        "combination", derivation.goal.claim, num(1), conclusion_of(step), *terms
    ).finish(0)


def _reductions(scene: Scene, target: Poly) -> Iterator[tuple[list[tuple[Poly, Candidate]], Poly]]:
    """The margin; and the margin less each multiple of a fact about integrals that cancels a part of it."""
    context = scene.context
    yield [], target
    for candidate in sorted(scene.comparisons, key=lambda each: each.cost)[:12]:
        formula = candidate.formula
        given = not candidate.steps or candidate.steps[-1].text in (
            "instance",
            "swap",
            "telescoping",
            "last_term",
            "substitution",
        )
        if (
            formula.op == "ne"
            or not given
            or all(node.op != "integral" for node in structured_nodes(formula))
        ):
            continue
        known = margin(context, formula)
        ours, theirs = rows_of(target), rows_of(known)
        shared = [row for row in theirs if row in ours]
        weights = [canonical(ours[row] * context.power(theirs[row], -1)) for row in shared]
        for weight in dict.fromkeys([*weights, *_shadow_prices(context, target, known)]):
            if formula.op == "eq" or context.signs(weight) & POSITIVE:
                yield [(weight, candidate)], canonical(target - weight * known)


def _weighted_tangents(
    scene: Scene, average: Average, target: Poly
) -> Iterator[tuple[list[tuple[Poly, Candidate]], Step]]:
    """Where some weights have a known total, share the tangent's constant out by them, and not evenly."""
    context = scene.context
    for fact in (each for each in scene.comparisons if each.formula.op == "eq" and not each.steps):
        weights, size = fact.formula.args
        if weights in average.integrals and not has_structure(size) and context.truth(call("ne", size, 0)):
            slopes = slopes_of(scene, average, target)
            rest = canonical(
                target - total(slope * context.form(pairing(c, each)) for slope, c, each in slopes)
            )
            if unknowns_in(rest):
                share = canonical(rest * context.power(context.form(size), -1))
                terms = [term for slope, c, each in slopes for term in (scene.as_written(slope) * c, each)]
                yield [(-share, fact)], theorem("average", num(0), scene.as_written(share), weights, *terms)


def _shadow_prices(context: Context, target: Poly, known: Poly) -> Iterator[Poly]:
    """The rate at which the margin grows with a parameter that is a fact's bound: its Lagrange multiplier."""
    room = rows_of(known).get((), ZERO)
    for name in sorted(room.expr.variables - context.integers)[:1]:
        if not any(name in atom.expr.variables for atom in unknowns_in(target, known)):
            slope = derivative(context, target, name)
            if slope != ZERO:
                yield canonical(slope * context.power(derivative(context, room, name), -1))


def slopes_of(scene: Scene, average: Average, target: Poly) -> list[tuple[Poly, Expr, Expr]]:
    """The derivative of a form in each product of a coefficient and an integral, with those two."""
    context = scene.context
    pairs = list(average.functionals(map(Poly.power, unknowns_in(target))))
    atoms = [context.form(pairing(*pair)).atoms[0] for pair in pairs]
    moving = list(dict.fromkeys(atoms))
    poly, names = as_variables(context, scene.taken, target, moving)
    back = {name: atom.expr for name, atom in zip(names, moving, strict=True)}
    partials = {}
    for x in names:
        with suppress(*GIVES_UP):  # one that is inside abs or max is held fixed
            partials[back[x]] = context.form(derivative(context, poly, x.name).expr.replace(back))
    return [
        (partials[atom.expr], *pair) for atom, pair in zip(atoms, pairs, strict=True) if atom.expr in partials
    ]


def _tangents(scene: Scene, average: Average, target: Poly, relation: str) -> Iterator[Step]:
    slopes = slopes_of(scene, average, target)
    # A mean that the other bodies mention may be held fixed.
    inside = {node for _, _, each in slopes for node in average.body(each).nodes()}
    for chosen in dict.fromkeys((tuple(slopes), tuple(each for each in slopes if each[2] not in inside))):
        yield from _tangent(scene, average, target, relation, chosen) if chosen else ()


def _tangent(
    scene: Scene, average: Average, target: Poly, relation: str, slopes: Sequence[tuple[Poly, Expr, Expr]]
) -> Iterator[Step]:
    context = scene.context
    rest = canonical(target - total(slope * context.form(pairing(c, each)) for slope, c, each in slopes))
    terms = [term for slope, c, each in slopes for term in (scene.as_written(slope) * c, each)]
    name = "linearity" if relation == "eq" else "strict_average" if relation in ("lt", "gt") else "average"
    if rest == ZERO or (relation != "eq" and not context.signs(rest) & NEGATIVE and average.mass != ONE):
        yield theorem(name, num(0), *terms)
    if (
        rest != ZERO
        and context.signs(average.mass) & POSITIVE
        and (
            average.mass.atom is None
            or average.mass.atom.expr.op != "integral"
            or average.measure.op == "counting"
        )
    ):
        yield theorem(name, scene.as_written(canonical(rest * context.power(average.mass, -1))), *terms)


def exchanges(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Move a finite sum inside an expectation or an integral, if the claim or a fact has one."""
    integrals = [node for node in structured_nodes(claim) if node.op == "integral"]
    given = [
        node
        for fact in scene.context.facts
        if fact.op in INEQUALITIES
        for node in structured_nodes(fact)
        if node.op == "integral"
    ]
    for whole in (node for node in integrals if node.args[0].op == "counting"):
        body = value_at(whole.args[1], k := scene.new_variable(whole.args[1]))
        if (
            body.op == "integral"
            and (mean := body.args[1].args[-1]).op == "integral"
            and any(other.args[0] == mean.args[0] != body.args[0] for other in integrals)
        ):
            yield partial(_exchanged_within, whole, k)
        if body.op == "integral" and any(
            other.args[0] == body.args[0] != whole.args[0] for other in (*integrals, *given)
        ):
            yield partial(_exchanged, whole)


def _exchanged_within(whole: Expr, k: Expr, derivation: Derivation) -> Proof:
    """First the inner of two sums."""
    swapped = conclusion_of(theorem("swap", value_at(whole.args[1], k))).args[1]
    derivation.apply(Step("rewrite", (whole, inside := with_body(whole, k, swapped))))
    return _exchanged(inside, derivation)


def _exchanged(whole: Expr, derivation: Derivation) -> Proof:
    return derivation.rewrite("swap", whole).finish(derivation.depth + 1)
