"""What is tried before a whole scene is grown: a fact that matches, and what the claim's shape calls for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ....theory.terms.binders import EXTREMA
from ....theory.terms.tree import COMPARISONS, Expr, num
from ...kernel.goals import Goal
from ...kernel.normal_form.context import Context
from . import logic, scalars
from .calculus.integrand import is_explicit
from .columns import rows_of
from .derivation import Attempt, Derivation, Proof, Try, applying, attempts, by_candidate
from .linear import by_combination, is_combinable
from .matrices.positivity import stretches
from .matrices.words import has_matrix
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
from .sources import elementary, extrema, matching
from .tactics import (
    accumulation,
    congruence,
    diagonals,
    evaluation,
    exponentials,
    induction,
    means,
    unions,
    vectors,
)

Tactic = Callable[[Context, Expr], Iterator[Attempt]]
SOURCES: tuple[Source, ...] = (matching.matches, extrema.upper_bounds, elementary.tangents, stretches)
# Of these, only the first that fits is tried.
ALIKE: tuple[Tactic, ...] = (
    unions.union_bound,
    congruence.congruence,
    congruence.extrema,
    exponentials.shares,
)
_DIRECT, _BRIEF = 40, 20  # the work on a try that takes no search, and on a long shot
_MOST_INDICATORS = 4


def directly(derivation: Derivation) -> Proof | None:
    """The commonest step: a combination of the facts whose terms match the claim's."""
    if derivation.goal.claim.op in ("finite", "defined"):
        return None
    return derivation.prover.within(_DIRECT, partial(_by_matches, derivation))


def _by_matches(derivation: Derivation) -> Proof | None:
    claim, context = derivation.goal.claim, derivation.context
    scene = Scene(context, [claim], derivation.prover.state, SOURCES, has_averages=False)
    if scene.grow() and has_matrix(claim):
        scene.grow()  # for the norm of a product of three
    for fact in scene.others:
        if fact.steps and context.assume(fact.formula).truth(claim):
            return by_candidate(fact, Derivation(derivation.prover, derivation.goal, 0))
    if not is_combinable(claim) or not scene.comparisons:
        return None
    has_products = any(len(row) > 1 for row in rows_of(margin(context, claim)))
    return by_combination(derivation, scene, nonlinear=has_products)


def by_shape(start: Derivation) -> Iterator[Try]:
    claim = start.goal.claim
    if claim.op == "finite":
        if is_expectation(mean := claim.args[0]) and is_indicator(mean.args[1].args[-1]):
            yield Try(1, partial(by_candidate, applying("domination", claim, num(1))))
    elif not claim.variables and start.context.truth(claim) is False:
        yield Try(0.6, logic.contradiction)
    elif not has_structure(claim):
        yield from (Try(1, logic.weakened), Try(0.3, logic.zero_bases))
        if {"pow", "exp"} <= {node.op for node in claim.nodes()}:
            yield from _offered(start, 0.3, congruence.congruence)
    elif claim.op in COMPARISONS:
        yield from _of_comparison(start)


def _of_comparison(start: Derivation) -> Iterator[Try]:
    claim, is_alone = start.goal.claim, not _is_spoken_of(start.goal)
    is_formula = all(map(is_explicit, outermost(claim, is_structured)))
    if 0 < sum(map(is_indicator, claim.nodes())) <= _MOST_INDICATORS:
        yield Try(0.6, logic.indicators)
    if is_formula:
        yield Try(0.6, evaluation.evaluate)
    yield from _offered(start, 0.75, *ALIKE)[:1]
    if is_alone and not has_matrix(claim):
        yield Try(0.2, scalars.of_unknowns)
    yield from _offered(start, 0.6, diagonals.single_terms, diagonals.expansions)
    if start.depth:
        yield from _offered(start, 0.8, induction.unrolling)
    if not is_formula:
        yield Try(0.6, evaluation.evaluate)
    yield Try(0.8, evaluation.bound)
    if start.depth:
        yield from _under_binders(start)
    yield from _offered(start, 0.3, means.cauchy_schwarz)
    if is_alone:
        for attempt in attempts([congruence.against_a_constant], start.context, claim):
            yield Try(1, partial(_briefly, attempt), 0)


def _offered(start: Derivation, share: float, *tactics: Tactic) -> list[Try]:
    return [Try(share, attempt) for attempt in attempts(tactics, start.context, start.goal.claim)]


def _under_binders(start: Derivation) -> Iterator[Try]:
    """For a running total, and for a sum over coordinates."""
    claim = start.goal.claim
    moving = {node.op for node in claim.nodes(under_binders=True) if node.loose}
    if any(node.op in EXTREMA for node in claim.nodes()):
        moving.discard("basis")  # a dual norm has sources of its own
    for op, share, tactic in (
        ("range", 0.8, accumulation.running_totals),
        ("basis", 0.5, vectors.coordinates),
    ):
        if op in moving:
            scene = Scene(start.context, [claim], start.prover.state, ())
            yield from (Try(share, attempt) for attempt in attempts([tactic], scene, claim))


def _briefly(attempt: Attempt, derivation: Derivation) -> Proof | None:
    return derivation.prover.within(_BRIEF, partial(attempt, derivation))


def _is_spoken_of(goal: Goal) -> bool:
    """Whether a fact says more of the claim's own integrals than their signs, as in an induction."""

    def integrals(formula: Expr) -> set[object]:
        return {key_of(goal.context, node) for node in structured_nodes(formula) if node.op == "integral"}

    own = integrals(goal.claim)
    facts = (fact for fact in goal.context.facts if fact.op in COMPARISONS and num(0) not in fact.args)
    return bool(own) and any(set() < integrals(fact) <= own for fact in facts)
