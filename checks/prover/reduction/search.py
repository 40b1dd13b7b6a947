"""The order in which a goal that is not scalar is attacked."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from ....theory.terms.logic import INEQUALITIES, lift_piecewise
from ....theory.terms.sorts import ADJECTIVES, NUMBER
from ....theory.terms.tree import COMPARISONS, Expr, call
from ...kernel.budget import Exhausted
from ...kernel.goals import Definedness, Goal, Step
from ...kernel.normal_form.polynomials import GIVES_UP
from ..attempt import EVIDENT, SearchState
from ..strategy import Search
from . import existence, information, logic, scalars
from .declarations import is_declaration
from .derivation import Attempt, Derivation, Proof
from .linear import by_combination
from .matrices import equations, positivity
from .matrices import tactics as matrices
from .scene import Scene, Source
from .shapes import has_structure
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
    convexity,
    evaluation,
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
    instances.instances,
    adjectives.adjectives,
    minimisers.minimisers,
    instances.congruences,
    extrema.upper_bounds,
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
    averages.weights,
    averages.averaged_facts,
    jensen.jensen,
    hoelder.cauchy_schwarz,
    hoelder.hoelder,
    coordinates.dual_norms,
    averages.triangles,
    events.events,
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
)
LOSSLESS = (
    information.sigma_algebras,
    *logic.LOSSLESS,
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
    substitution.formulas,
    accumulation.running_totals,
    suprema.least_bounds,
    convexity.subgradients,
    tails.tail_integrals,
    concentration.moments,
    series.partial_sums,
    pointwise.exchanges,
    alike.isolated,
    pointwise.pointwise,
    tower.tower,
    concentration.tails,
    alike.denominators,
    means.radicands,
    means.means,
    alike.factors,
    induction.induction,
    vectors.squaring,
    alike.differences,
    alike.alternatives,
)
_DEEPEST = 24  # goals within goals


class Reduction:
    """A search that deepens by rounds, and remembers what it has proved and what has failed."""

    def __init__(self, state: SearchState) -> None:
        self.state, self.search = state, Search(state)
        self.looks_false: Callable[[Goal], bool] = lambda _: False
        """Whether a goal is not worth attacking."""
        self._proofs: dict[object, Proof] = {}
        self._failures: dict[object, tuple[int, int]] = {}
        self._cut_short: set[object] = set()  # the failures in which some attempt ran out of work
        self._cuts = 0
        self._path: list[object] = []
        self._written: list[Expr] = []  # the terms whose definedness is being shown
        self._divisors: list[Expr] = []  # those that a step needed, and that may be 0

    def prove(self, goal: Goal | Definedness, depth: int) -> Proof | None:
        if isinstance(goal, Definedness):
            self._written.append(goal.tree)
            try:
                return self._defined(goal, depth)
            finally:
                self._written.pop()
        if goal.context.absurd or goal.context.truth(goal.claim):
            return [EVIDENT]
        key, strength = (goal.context.facts, goal.context.integers, goal.claim), (self.state.effort, depth)
        if key in self._proofs:
            return self._proofs[key]
        failed = self._failures.get(key, (-1, -1))
        if (
            (failed[0] >= strength[0] and failed[1] >= depth)
            or key in self._path
            or len(self._path) > _DEEPEST
        ):
            self._cuts += key in self._cut_short
            return None
        self._path.append(key)
        cuts = self._cuts
        try:
            proof = self._attack(goal, depth)
        finally:
            self._path.pop()
        if proof is None:
            self._failures[key] = strength
            self._cut_short |= {key} if self._cuts > cuts else set()
        else:
            self._proofs[key] = proof
        return proof

    def _defined(self, goal: Definedness, depth: int) -> Proof | None:
        proofs = [Step("defined", goal.unmet)]
        for each in goal.goals(goal.unmet):
            is_divisor = each.claim.op == "ne" and bool(self._path)
            if (proof := self.prove(each, 0 if is_divisor else depth)) is None:
                self._divisors += each.claim.args[:is_divisor]
                return None
            proofs += proof
        return proofs

    def has_proved(self, goal: Goal) -> bool:
        return goal.is_evident or (goal.context.facts, goal.context.integers, goal.claim) in self._proofs

    def forget_failures(self) -> None:
        """Those that may only have run out of work."""
        while self._cut_short:
            self._failures.pop(self._cut_short.pop())

    def prove_scalar(self, goal: Goal, work: float) -> Proof | None:
        return self.within(
            work * 3**self.state.effort, partial(self.search.prove, goal, 1 + self.state.effort)
        )

    def within(self, work: float, attempt: Callable[[], Proof | None]) -> Proof | None:
        """An attempt that may spend so much, and that fails if it meets a form that it cannot handle."""
        state, limit = self.state, self.state.limit
        state.limit = min(limit, state.work + work)
        try:
            return attempt()
        except GIVES_UP:
            return None
        except Exhausted:
            if state.work > limit:
                raise
            self._cuts += 1
            return None
        finally:
            state.limit = limit

    def _attack(self, goal: Goal, depth: int) -> Proof | None:
        self.state.spend(0.5)
        if goal.is_evident:
            return [EVIDENT]
        if len(self._path) > 1 and self.looks_false(goal):
            return None
        with suppress(*GIVES_UP):
            start = self._start(goal, depth)
            for tactic in LOSSLESS if has_structure(goal.claim) else ():
                if proof := tactic(Derivation(self, start.goal, depth)):
                    return start.steps + proof
            return self._by_any_means(start)
        return None

    def _start(self, goal: Goal, depth: int) -> Derivation:
        """A derivation in which the terms of the claim are known to have values."""
        derivation = Derivation(self, goal, depth)
        unknown = goal.claim.op not in ("finite", "defined", "forall", "and", "or") and has_structure(
            goal.claim
        )
        if unknown and not goal.context.truth(call("defined", goal.claim)):
            derivation.apply(Step("note"))
        return derivation

    def _by_any_means(self, start: Derivation) -> Proof | None:
        goal, claim, depth = start.goal, start.goal.claim, start.depth

        def attempt(
            share: float, method: Callable[[Derivation], Proof | None], depth: int = depth
        ) -> Proof | None:
            room = (self.state.limit - self.state.work) * share
            proof = self.within(max(room, 60), lambda: method(Derivation(self, goal, depth)))
            return proof and start.steps + proof

        divisors = len(self._divisors)

        def degenerate() -> Proof | None:
            """Take apart the case in which a step that was tried divides by 0."""
            wanted, self._divisors[divisors:] = dict.fromkeys(self._divisors[divisors:]), []
            cases = [case for x in wanted if (case := logic.vanishing(goal, x))]
            proofs = (
                attempt(0.6, lambda derivation, case=case: derivation.branch(case)) for case in cases[:2]
            )
            return next(filter(None, proofs), None)

        if claim.op == "defined":
            return start.branch(Step("parts"))
        if not has_structure(claim):
            if proof := attempt(0.6, partial(scalars.as_it_stands, work=300)):
                return proof
            if proof := attempt(1, logic.parameters):
                return proof
        elif claim.op in COMPARISONS and (
            proof := attempt(0.6, evaluation.evaluate) or attempt(0.8, evaluation.bound)
        ):
            return proof
        lower, has_cases = max(depth - 1, 0), lift_piecewise(claim) != claim
        is_linear = claim.op in (*INEQUALITIES, "eq") and claim.args[0].sort == NUMBER and not has_cases
        if is_linear and _is_crowded(goal) and (proof := attempt(0.4, _from_hypotheses)):
            return proof
        scene = Scene(goal.context, [claim], self.state, SOURCES)
        if not has_structure(claim):
            _mention_neighbours(scene, claim)

        def grow() -> bool:
            """A scene that is cut short still serves."""
            room = max((self.state.limit - self.state.work) * 0.4, 60)
            return bool(self.within(room, lambda: [EVIDENT] * scene.grow()))

        grow()
        if claim.op == "finite":
            for reason in existence.reasons(scene, claim, self._written[-1:]):
                if proof := attempt(
                    0.5, lambda derivation, reason=reason: derivation.derive(reason).finish(0)
                ):
                    return proof
            if proof := degenerate():
                return proof
        if claim.op in ("eq", "ne") and claim.args[0].sort.shape:
            return attempt(1, _vectors)
        if is_linear:
            for turn in range(2 + (self.state.effort > 0)):
                if turn and not grow() and turn > 1:
                    break
                if proof := attempt(0.6, partial(by_combination, scene=scene, nonlinear=turn > 0)):
                    return proof
        elif claim.op != "finite":
            grow()
        if claim.op not in COMPARISONS:
            for fact in (each for each in scene.others if scene.context.assume(each.formula).truth(claim)):
                if proof := attempt(0.5, lambda derivation, fact=fact: derivation.derive(fact).finish(0)):
                    return proof
        if proof := degenerate():
            return proof
        for method in vectors.lengths(scene, claim):
            if proof := attempt(0.5, method, 0):
                return proof
        if (
            is_linear
            and claim.op != "eq"
            and (proof := attempt(0.6, partial(scalars.eliminated, scene=scene), 0))
        ):
            return proof
        by_scalars = partial(scalars.with_candidates, scene=scene, work=200)
        if claim.op != "finite" and (proof := attempt(0.6, by_scalars, lower)):
            return proof
        if proof := attempt(1 if has_cases else 0.6, logic.indicators if has_cases else logic.kinks):
            return proof
        methods = [] if has_cases or not depth else _methods(scene, claim)
        for nested, method in itertools.product(range(depth), methods):
            if proof := attempt(0.65, method, nested):
                return proof
        if proof := degenerate():
            return proof
        if claim.op == "eq" and claim.args[0].sort == NUMBER:
            return attempt(1, lambda derivation: derivation.branch(Step("split")))
        return None


def _methods(scene: Scene, claim: Expr) -> list[Attempt]:
    found: list[Attempt] = []
    for tactic in TACTICS:
        with suppress(*GIVES_UP):
            found.extend(tactic(scene, claim))
    return found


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
