"""The order in which a goal that is not scalar is attacked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from ....theory.terms.binders import EXTREMA
from ....theory.terms.logic import INEQUALITIES, lift_piecewise
from ....theory.terms.sorts import ADJECTIVES, NUMBER
from ....theory.terms.tree import COMPARISONS, Expr, call, num
from ...kernel.goals import Goal, Step
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from ..attempt import EVIDENT
from . import existence, information, logic, scalars
from .calculus.integrand import is_explicit
from .columns import rows_of
from .declarations import is_declaration
from .derivation import Attempt, Candidate, Derivation, Proof, applying
from .linear import by_combination
from .matrices import equations, positivity
from .matrices import tactics as matrices
from .scene import Scene, Source
from .shapes import (
    has_structure,
    is_expectation,
    is_indicator,
    is_structured,
    key_of,
    margin,
    outermost,
    structured_nodes,
)
from .sources import (
    adjectives,
    averages,
    calculus,
    conditioning,
    coordinates,
    elementary,
    events,
    extrema,
    hoelder,
    independence,
    instances,
    integrals,
    jensen,
    matching,
    maxima,
    minimisers,
    norms,
    orders,
    products,
    random_sums,
    sums,
    telescopes,
)
from .tactics import (
    accumulation,
    alike,
    concentration,
    congruence,
    convexity,
    diagonals,
    evaluation,
    exponentials,
    induction,
    means,
    pointwise,
    series,
    substitution,
    suprema,
    tails,
    tower,
    unions,
    vectors,
)

Where = TypeVar("Where", Scene, Context)
_DIRECT, _BRIEF = 40, 20  # the work on a try that takes no search, and on a long shot
SOURCES: tuple[Source, ...] = (
    matching.matches_beyond_indices,
    instances.instances,
    adjectives.adjectives,
    minimisers.minimisers,
    instances.congruences,
    extrema.upper_bounds,
    extrema.least_bounds,
    extrema.means,
    conditioning.conditional_means,
    conditioning.vector_means,
    conditioning.given_events,
    independence.indicators,
    independence.products,
    random_sums.moments,
    independence.laws,
    products.products,
    coordinates.expansions,
    sums.ranges,
    orders.swaps,
    orders.triangular_swaps,
    telescopes.telescopes,
    averages.signs,
    averages.averaged_facts,
    jensen.jensen,
    hoelder.cauchy_schwarz,
    hoelder.hoelder,
    coordinates.dual_norms,
    averages.triangles,
    events.events,
    maxima.soft_maxima,
    sums.single_terms,
    calculus.estimates,
    integrals.integrals,
    equations.determinants,
    equations.averages,
    equations.second_moments,
    equations.in_context,
    positivity.positive_matrices,
    positivity.quadratic_forms,
    positivity.weighted_norms,
    positivity.squares,
    positivity.stretches,
    positivity.traces,
    norms.products,
    norms.triangles,
    norms.squares,
    norms.squared_facts,
    norms.equations,
    elementary.elementary,
    elementary.two_values,
)


def _directly(derivation: Derivation) -> Proof | None:
    """The commonest step: a combination of the facts whose terms match the claim's."""
    claim, prover = derivation.goal.claim, derivation.prover

    def attempt() -> Proof | None:
        scene = Scene(
            derivation.context,
            [claim],
            prover.state,
            [matching.matches, extrema.upper_bounds, elementary.tangents],
            has_averages=False,
        )
        scene.grow()
        enough = (
            each for each in scene.others if each.steps and scene.context.assume(each.formula).truth(claim)
        )
        if (fact := next(enough, None)) is not None:
            return _from(fact, Derivation(prover, derivation.goal, 0))
        if not _is_linear(claim) or not scene.comparisons:
            return None
        has_products = any(len(row) > 1 for row in rows_of(margin(scene.context, claim)))
        return by_combination(derivation, scene, nonlinear=has_products)

    return None if claim.op in ("finite", "defined") else prover.within(_DIRECT, attempt)


LOSSLESS = (
    information.sigma_algebras,
    logic.quantifiers,
    logic.gradients,
    logic.connectives,
    logic.weakened,
    logic.existing,
    logic.parameters,
    logic.cancelled,
    logic.declared_ranges,
    _directly,
    congruence.triangle,
    logic.sizes,
    logic.short_ranges,
    logic.maximisers,
    substitution.single_values,
    matrices.matrices,
    conditioning.known_values,
    conditioning.iterated_means,
)
PLAIN_SOURCES: tuple[Source, ...] = (
    instances.instances,
    orders.swaps,
    telescopes.telescopes,
    averages.signs,
    norms.equations,
)
# Each may turn a true goal into a false one.
TACTICS: tuple[Callable[[Scene, Expr], Iterator[Attempt]], ...] = (
    vectors.coordinates,
    vectors.distribution,
    substitution.formulas,
    substitution.constant_factors,
    suprema.least_bounds,
    convexity.subgradients,
    tails.tail_integrals,
    concentration.moments,
    series.partial_sums,
    pointwise.exchanges,
    alike.isolated,
    vectors.roots_of_squares,
    pointwise.pointwise,
    tower.tower,
    concentration.tails,
    alike.denominators,
    means.radicands,
    means.means,
    means.deviations,
    alike.factors,
    vectors.squaring,
    induction.induction,
    alike.differences,
    alike.alternatives,
)


class Try(NamedTuple):
    """A way to prove a goal, with its share of the work that is left, and the depth if that is less."""

    share: float
    method: Callable[[Derivation], Proof | None]
    depth: int | None = None


def tries(start: Derivation, written: Sequence[Expr], divisors: Callable[[], list[Expr]]) -> Iterator[Try]:
    """The cheapest and likeliest first. Each is only prepared once those before it have failed.

    ``written`` are the terms whose definedness is being shown. ``divisors`` gives the terms that stopped
    an earlier try because they may be 0.
    """
    goal, claim, state = start.goal, start.goal.claim, start.prover.state
    has_cases = lift_piecewise(claim) != claim
    is_linear = _is_linear(claim)

    def degenerate() -> list[Try]:
        cases = [case for x in divisors() if (case := logic.vanishing(goal, x))]
        return [Try(0.6, partial(Derivation.branch, step=case)) for case in cases[:2]]

    if claim.op == "defined":
        yield Try(1, partial(Derivation.branch, step=Step("parts")))
        return
    if claim.op == "finite" and is_expectation(mean := claim.args[0]) and is_indicator(mean.args[1].args[-1]):
        yield Try(1, partial(_from, applying("domination", claim, num(1))))
    if not claim.variables and goal.context.truth(claim) is False:
        yield Try(0.6, logic.contradiction)
    if not has_structure(claim):
        yield Try(1, logic.weakened)
        if {"pow", "exp"} <= {node.op for node in claim.nodes()}:
            yield from (Try(0.3, each) for each in _methods([congruence.congruence], goal.context, claim))
        yield from (Try(0.6, partial(scalars.as_it_stands, work=300)), Try(1, logic.parameters))
    elif claim.op in COMPARISONS:
        yield from _by_shape(start)
        if claim.op == "eq" and any(node.op in EXTREMA for node in structured_nodes(claim)):
            yield Try(1, partial(Derivation.branch, step=Step("split")))
            return
    if claim.op in ("eq", "ne") and claim.args[0].sort.shape:
        yield Try(1, _vectors)
        return
    if is_linear and _is_crowded(goal):
        yield Try(0.4, _from_hypotheses)

    scene = Scene(goal.context, [claim], state, SOURCES)
    if not has_structure(claim):
        _mention_neighbours(scene, claim)
    _grow(start, scene)
    if claim.op == "finite":
        yield from (Try(0.5, partial(_from, reason)) for reason in existence.reasons(scene, claim, written))
    elif is_linear:
        for turn in range(2 + (state.effort > 0)):
            if turn and not _grow(start, scene) and turn > 1:
                break
            yield Try(0.6, partial(by_combination, scene=scene, nonlinear=turn > 0))
            yield from (
                Try(0.3, method)
                for method in (() if turn else _methods([congruence.termwise], goal.context, claim))
            )
    else:
        _grow(start, scene)
    yield from degenerate()
    if claim.op not in COMPARISONS:
        enough = (each for each in scene.others if scene.context.assume(each.formula).truth(claim))
        yield from (Try(0.5, partial(_from, fact)) for fact in enough)

    yield from (Try(0.5, method, 0) for method in substitution.recurrences(scene, claim))
    yield from (Try(0.5, method, 0) for method in vectors.lengths(scene, claim))
    if is_linear and claim.op != "eq":
        yield Try(0.6, partial(scalars.eliminated, scene=scene), 0)
    if claim.op != "finite":
        is_early = start.depth and not state.effort and any(node.op == "lambda" for node in claim.nodes())
        yield Try(
            0.3 if is_early else 0.6,
            partial(scalars.with_candidates, scene=scene, work=200),
            max(start.depth - 1, 0),
        )
    yield Try(1, logic.indicators) if has_cases else Try(0.6, logic.kinks)

    methods = _methods(TACTICS, scene, claim) if start.depth and not has_cases else []
    yield from (Try(0.65, method, nested) for nested in range(start.depth) for method in methods)
    yield from degenerate()
    if claim.op == "eq" and claim.args[0].sort == NUMBER:
        yield Try(1, partial(Derivation.branch, step=Step("split")))


def _by_shape(start: Derivation) -> Iterator[Try]:
    """What the shape of a comparison calls for, before any scene is grown."""
    goal, claim = start.goal, start.goal.claim

    def shaped(share: float, *tactics: Callable[[Context, Expr], Iterator[Attempt]]) -> list[Try]:
        return [Try(share, method) for method in _methods(tactics, goal.context, claim)]

    def staged(share: float, tactic: Callable[[Scene, Expr], Iterator[Attempt]]) -> list[Try]:
        scene = Scene(goal.context, [claim], start.prover.state, ())
        return [Try(share, method) for method in _methods([tactic], scene, claim)]

    unknowns = [*outermost(claim, is_structured)]
    yield from [Try(0.6, logic.indicators)] * (0 < sum(map(is_indicator, claim.nodes())) < 5)
    yield from [Try(0.6, evaluation.evaluate)] * (is_formula := all(map(is_explicit, unknowns)))
    yield from shaped(
        0.75, unions.union_bound, congruence.congruence, congruence.extrema, exponentials.shares
    )[:1]
    yield from [Try(0.2, scalars.of_unknowns)] * (is_alone := not _is_spoken_of(goal))
    yield from shaped(0.6, diagonals.single_terms, diagonals.expansions)
    yield from shaped(0.8, induction.unrolling) if start.depth else ()
    yield from [Try(0.6, evaluation.evaluate)] * (not is_formula)
    yield Try(0.8, evaluation.bound)
    moving = {node.op for node in claim.nodes(under_binders=True) if node.loose and start.depth}
    yield from staged(0.8, accumulation.running_totals) if "range" in moving else ()
    yield from staged(0.5, vectors.coordinates) if "basis" in moving else ()
    yield from shaped(0.3, means.cauchy_schwarz)
    for each in shaped(1, congruence.against_a_constant) if is_alone else ():
        yield Try(1, partial(_briefly, each.method))


def _is_linear(claim: Expr) -> bool:
    """Whether a linear program can take it: it compares numbers, and has no cases."""
    return (
        claim.op in (*INEQUALITIES, "eq") and claim.args[0].sort == NUMBER and lift_piecewise(claim) == claim
    )


def _grow(start: Derivation, scene: Scene) -> bool:
    """One round, within a share of the work: a scene that is cut short still serves."""
    return bool(start.prover.within(scene.state.share(0.4), lambda: [EVIDENT] * scene.grow()))


def _briefly(attempt: Attempt, derivation: Derivation) -> Proof | None:
    derivation.depth = 0
    return derivation.prover.within(_BRIEF, partial(attempt, derivation))


def _from(candidate: Candidate, derivation: Derivation) -> Proof:
    return derivation.derive(candidate).finish(0)


def _methods(
    tactics: Sequence[Callable[[Where, Expr], Iterator[Attempt]]], where: Where, claim: Expr
) -> list[Attempt]:
    found: list[Attempt] = []
    for tactic in tactics:
        with suppress(*GIVES_UP):
            found.extend(tactic(where, claim))
    return found


def _is_spoken_of(goal: Goal) -> bool:
    """Whether a fact says more of an integral in the claim than its sign, as in an induction."""
    integrals = {key_of(goal.context, node) for node in structured_nodes(goal.claim) if node.op == "integral"}
    facts = (
        fact
        for fact in goal.context.facts
        if integrals and fact.op in COMPARISONS and num(0) not in fact.args
    )
    nodes = (node for fact in facts for node in structured_nodes(fact) if node.op == "integral")
    return any(key_of(goal.context, node) in integrals for node in nodes)


def _is_crowded(goal: Goal) -> bool:
    """Whether so many facts are quantified that a first try should leave out the other sources."""
    facts = [
        fact
        for fact in goal.context.facts
        if fact.op in ADJECTIVES or (fact.op == "forall" and not is_declaration(fact))
    ]
    return has_structure(goal.claim) and len(facts) > 2


def _from_hypotheses(derivation: Derivation) -> Proof | None:
    scene = Scene(derivation.context, [derivation.goal.claim], derivation.prover.state, PLAIN_SOURCES)
    for _ in range(2):
        scene.grow()
        if proof := by_combination(derivation, scene, nonlinear=False):
            return proof
    return None


def _mention_neighbours(scene: Scene, claim: Expr) -> None:
    """A scalar claim can only be helped by facts that share a variable with it."""
    for fact in scene.context.facts:
        if fact.op in COMPARISONS and fact.variables & claim.variables:
            scene.mention(fact)


def _vectors(derivation: Derivation) -> Proof:
    """Vectors are equal if their distance is 0."""
    claim = derivation.goal.claim
    square = call("norm", claim.args[0] - claim.args[1]) ** 2
    return derivation.have(call("le" if claim.op == "eq" else "gt", square, 0)).finish(0)
