"""The search for a proof: try each method's plans in turn, with ever more effort and more second tries."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from ...numerics.deadline import checkpoint
from ..kernel.budget import Exhausted
from ..kernel.goals import Goal, Step
from ..kernel.normal_form.polynomials import GIVES_UP
from ..kernel.rules import premises
from .attempt import EVIDENT, Attempt, Outline, Plan, Plans, SearchState, outline_of
from .tactics import (
    algebra,
    cases,
    factors,
    integers,
    logarithms,
    monotone,
    pieces,
    subdivision,
    substitution,
)

Proof = list[Step]
Closer = Callable[[Attempt], Proof | None]
Method = Callable[[Attempt], Plans]

# A closer finishes a goal or fails. A method proposes plans, and each one that fails costs a second try.
CLOSERS: tuple[Closer, ...] = (
    *(subdivision.constant, subdivision.small_cover, subdivision.cover, subdivision.large_cover),
    *(algebra.plain, algebra.with_roots, algebra.with_lemmas),
)
# These lose nothing, so they may spend all that is left.
FORCED: tuple[Method, ...] = (cases.connectives, substitution.equations, cases.options, cases.sides)
ORDER: tuple[Any, ...] = (
    # What is quick, or only tidies the goal.
    *(
        subdivision.constant,
        cases.connectives,
        substitution.equations,
        subdivision.small_cover,
        algebra.plain,
    ),
    *(cases.options, factors.separately, substitution.abstractions, subdivision.cover),
    # What makes it bounded or smooth.
    *(
        substitution.inverses,
        substitution.periods,
        integers.few_values,
        cases.branches,
        cases.kinks,
        cases.sides,
        integers.binomials,
    ),
    # What its shape calls for.
    *(logarithms.take_logs_of_facts, factors.cancellations, logarithms.exponentiate, logarithms.take_logs),
    *(logarithms.of_gaussians, integers.factorials, factors.outer_squares),
    # Calculus.
    *(pieces.by_taylor, algebra.with_roots, monotone.throughout, pieces.beyond_oscillation),
    *(factors.discriminants, factors.squares),
    # The rest.
    *(factors.discards, substitution.changes, pieces.in_pieces, algebra.with_lemmas, factors.combinations),
    *(
        substitution.other_abstractions,
        logarithms.take_logs_speculatively,
        integers.induction,
        integers.small_values,
    ),
    *(cases.contrapositives, subdivision.large_cover),
)


class Search:
    """Limited discrepancy search. ``tries`` is how many failed plans a path from the root may pass over."""

    def __init__(self, state: SearchState) -> None:
        self.state = state
        self.stuck: Attempt | None = None
        """The first goal that looked true and on which every method failed."""
        self._proofs: dict[object, Proof] = {}
        self._failures: dict[object, tuple[int, int]] = {}
        self._closed: set[object] = set()
        self._path: list[object] = []

    def prove(self, goal: Goal, tries: int) -> Proof | None:
        if goal.is_evident:
            return [EVIDENT]
        key = goal.context.facts, goal.context.integers, goal.claim
        if key in self._proofs:
            return self._proofs[key]
        attempt = Attempt(goal, self.state)
        tried = self._failures.get(key, (-1, -1))
        if (
            tried >= (self.state.effort, tries)
            or len(self._path) > 16 + 10 * self.state.effort
            or attempt.looks_false
        ):
            return None
        try:
            essence = attempt.facts, attempt.claim.op, attempt.margin
        except ArithmeticError:
            essence = key
        if essence in self._path:
            return None
        self._path.append(essence)
        try:
            proof = self._by_any_method(attempt, key, tries)
        finally:
            self._path.pop()
        if proof is None:
            self._failures[key] = self.state.effort, tries
            self.stuck = self.stuck or attempt
        else:
            self._proofs[key] = proof
        return proof

    def _by_any_method(self, attempt: Attempt, key: object, tries: int) -> Proof | None:
        self.state.spend(1 + min(attempt.claim.size, 2000) / 40)
        for method in ORDER:
            checkpoint()
            try:
                if method in CLOSERS:
                    if (key, method, self.state.effort) not in self._closed and (proof := method(attempt)):
                        return proof
                    self._closed.add((key, method, self.state.effort))
                    continue
                for plan in method(attempt):
                    if (outline := self._promising(attempt.goal, plan)) is None:
                        continue
                    rationed = tries > 0 and method not in FORCED
                    if proof := (self._rationed if rationed else self.completed)(outline, tries):
                        return proof
                    if (tries := tries - 1) < 0:
                        return None
            except GIVES_UP:  # the method met a form that is too large, or that it cannot handle
                continue
        return None

    def _rationed(self, outline: Outline, tries: int) -> Proof | None:
        """Keep back some of the budget for the plans that come later."""
        state, limit = self.state, self.state.limit
        share = 0.55 if len(self._path) < 3 else 0.8
        state.limit = min(limit, state.work + max(share * (limit - state.work), 250))
        try:
            return self.completed(outline, tries)
        except Exhausted:
            return None
        finally:
            state.limit = limit

    def _promising(self, goal: Goal, plan: Plan | None) -> Outline | None:
        """A plan's steps and open goals, unless a step does not apply or a goal looks false."""
        try:
            outline = list(self._unfolded(goal, plan))
        except ArithmeticError:
            return None
        goals = [Attempt(item, self.state) for item in outline if isinstance(item, Goal)]
        return None if plan is None or any(each.looks_false for each in goals) else outline

    def _unfolded(self, goal: Goal, plan: Plan | None) -> Iterator[Step | Goal]:
        self.state.spend(0.15)
        if plan is None or goal.is_evident:
            yield from outline_of([goal])
            return
        side, main = premises(goal, plan.step)
        yield plan.step
        yield from outline_of(side)
        for index, each in enumerate(main):
            yield from self._unfolded(each, plan.then[index] if index < len(plan.then) else None)

    def completed(self, outline: Outline, tries: int) -> Proof | None:
        proof: Proof = []
        for item in outline:
            part = [item] if isinstance(item, Step) else self.prove(item, tries)
            if part is None:
                return None
            proof += part
        return proof
