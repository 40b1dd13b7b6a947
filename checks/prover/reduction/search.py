"""The search for a proof of a goal that is not scalar."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ....theory.terms.tree import Expr, call
from ...kernel.budget import Exhausted
from ...kernel.goals import Definedness, Goal, Step
from ...kernel.normal_form.polynomials import GIVES_UP
from ..attempt import EVIDENT, SearchState
from ..strategy import Search
from .derivation import Derivation, Proof
from .shapes import has_structure
from .strategy import LOSSLESS, tries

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
        earlier = len(self._divisors)

        def divisors() -> list[Expr]:
            found, self._divisors[earlier:] = [*dict.fromkeys(self._divisors[earlier:])], []
            return found

        for share, method, depth in tries(start, self._written[-1:], divisors):
            derivation = Derivation(self, start.goal, start.depth if depth is None else depth)
            if proof := self.within(self.state.share(share), partial(method, derivation)):
                return start.steps + proof
        return None
