"""The order in which a goal that is not scalar is attacked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ....theory.terms.binders import EXTREMA
from ....theory.terms.logic import lift_piecewise
from ....theory.terms.sorts import ADJECTIVES, NUMBER
from ....theory.terms.tree import COMPARISONS, Expr, call
from ...kernel.goals import Goal, Step
from ..attempt import EVIDENT
from . import existence, information, logic, scalars, shortcuts
from .declarations import is_declaration
from .derivation import Attempt, Derivation, Proof, Try, attempts, by_candidate
from .linear import by_combination, is_combinable
from .matrices import equations, positivity
from .matrices import tactics as matrices
from .scene import Scene, Source
from .shapes import (
    has_structure,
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
    alike,
    concentration,
    congruence,
    convexity,
    induction,
    means,
    pointwise,
    series,
    substitution,
    suprema,
    tails,
    tower,
    vectors,
)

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
    shortcuts.directly,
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


def tries(start: Derivation, written: Sequence[Expr], divisors: Callable[[], list[Expr]]) -> Iterator[Try]:
    """The cheapest and likeliest first. Each is only prepared once those before it have failed.

    ``written`` are the terms whose definedness is being shown. ``divisors`` gives the terms that stopped
    an earlier try because they may be 0.
    """
    goal, claim, state = start.goal, start.goal.claim, start.prover.state
    has_cases = lift_piecewise(claim) != claim
    is_linear = is_combinable(claim)

    def degenerate() -> list[Try]:
        cases = [case for x in divisors() if (case := logic.vanishing(goal, x))]
        return [Try(0.6, partial(Derivation.branch, step=case)) for case in cases[:2]]

    if claim.op == "defined":
        yield Try(1, partial(Derivation.branch, step=Step("parts")))
        return
    yield from shortcuts.by_shape(start)
    if not has_structure(claim):
        yield from (Try(0.6, partial(scalars.as_it_stands, work=300)), Try(1, logic.parameters))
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
        yield from (
            Try(0.5, partial(by_candidate, reason)) for reason in existence.reasons(scene, claim, written)
        )
    elif is_linear:
        for turn in range(2 + (state.effort > 0)):
            if turn and not _grow(start, scene) and turn > 1:
                break
            yield Try(0.6, partial(by_combination, scene=scene, nonlinear=turn > 0))
            if not turn:
                yield from (Try(0.3, each) for each in attempts([congruence.termwise], goal.context, claim))
    else:
        _grow(start, scene)
    yield from degenerate()
    if claim.op not in COMPARISONS:
        enough = (each for each in scene.others if scene.context.assume(each.formula).truth(claim))
        yield from (Try(0.5, partial(by_candidate, fact)) for fact in enough)

    yield from (Try(0.5, method, 0) for method in substitution.recurrences(scene, claim))
    yield from (Try(0.5, method, 0) for method in vectors.lengths(scene, claim))
    if is_linear and claim.op != "eq":
        yield Try(0.6, partial(scalars.eliminated, scene=scene), 0)
    if claim.op != "finite":
        has_tactics = start.depth and not state.effort and any(node.op == "lambda" for node in claim.nodes())
        by_scalars = partial(scalars.with_candidates, scene=scene, work=200)
        yield Try(0.3 if has_tactics else 0.6, by_scalars, max(start.depth - 1, 0))
    yield Try(1, logic.indicators) if has_cases else Try(0.6, logic.kinks)

    methods = attempts(TACTICS, scene, claim) if start.depth and not has_cases else []
    yield from (Try(0.65, method, nested) for nested in range(start.depth) for method in methods)
    yield from degenerate()
    if claim.op == "eq" and claim.args[0].sort == NUMBER:
        yield Try(1, partial(Derivation.branch, step=Step("split")))


def _grow(start: Derivation, scene: Scene) -> bool:
    """One round, within a share of the work: a scene that is cut short still serves."""
    return bool(start.prover.within(scene.state.share(0.4), lambda: [EVIDENT] * scene.grow()))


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
