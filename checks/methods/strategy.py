"""The search for a proof: try each method's plans in turn, with ever more effort and more second tries."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...numerics.deadline import checkpoint
from ..certificates.rules import Goal, Step, premises
from . import algebra, cases, factors, integers, monotone, subdivision, substitution
from .attempt import Attempt, Plan, Plans, Workshop

Proof = list[Step]
Closer = Callable[[Attempt], Proof | None]
Method = Callable[[Attempt], Plans]

_DEEPEST = 40
# A closer finishes a goal or fails cheaply. A method proposes plans, and one that fails costs a second try.
ORDER: tuple[tuple[Closer, None] | tuple[None, Method], ...] = (
    (None, cases.connectives),
    (None, substitution.equations),
    (subdivision.glance, None),
    (algebra.plain, None),
    (None, cases.options),
    (None, factors.separately),
    (None, substitution.abstractions),
    (None, cases.kinks),
    (None, cases.sides),
    (None, factors.logarithms),
    (None, integers.factorials),
    (subdivision.cover, None),
    (None, monotone.throughout),
    (algebra.with_lemmas, None),
    (None, substitution.changes),
    (None, factors.combinations),
    (None, monotone.in_pieces),
    (None, integers.small_values),
    (None, integers.induction),
    (None, cases.contrapositives),
    (subdivision.persist, None),
)


class Search:
    """Limited discrepancy search. ``tries`` is how many failed plans a path from the root may pass over."""

    def __init__(self, shop: Workshop) -> None:
        self.shop = shop
        self.stuck: Attempt | None = None
        """The first goal that looked true and on which every method failed."""
        self._proofs: dict[object, Proof] = {}
        self._failures: dict[object, tuple[int, int]] = {}
        self._closed: set[object] = set()
        self._path: list[object] = []

    def prove(self, goal: Goal, tries: int) -> Proof | None:
        if goal.is_evident:
            return []
        key = goal.context.facts, goal.context.integers, goal.claim
        if key in self._proofs:
            return self._proofs[key]
        attempt = Attempt(goal, self.shop)
        tried = self._failures.get(key, (-1, -1))
        if tried >= (self.shop.effort, tries) or len(self._path) > _DEEPEST or attempt.looks_false:
            return None
        try:
            essence = attempt.facts, attempt.claim.op, attempt.margin
        except (ArithmeticError, ValueError):
            essence = key
        if essence in self._path:
            return None
        self._path.append(essence)
        try:
            proof = self._by_any_method(attempt, key, tries)
        finally:
            self._path.pop()
        if proof is None:
            self._failures[key] = self.shop.effort, tries
            self.stuck = self.stuck or attempt
        else:
            self._proofs[key] = proof
        return proof

    def _by_any_method(self, attempt: Attempt, key: object, tries: int) -> Proof | None:
        self.shop.spend(2 + min(attempt.claim.size, 2000) / 15)
        for closer, method in ORDER:
            checkpoint()
            try:
                if closer is not None and (mark := (key, closer, self.shop.effort)) not in self._closed:
                    if (proof := closer(attempt)) is not None:
                        return proof
                    self._closed.add(mark)
                for plan in method(attempt) if method is not None and tries >= 0 else ():
                    if (outline := self._promising(attempt.goal, plan)) is None:
                        continue
                    if (proof := self._completed(outline, tries)) is not None:
                        return proof
                    if (tries := tries - 1) < 0:
                        break
            except ArithmeticError:  # the method met a form that is too large, or that it cannot handle
                continue
            if tries < 0 and method in _FINAL:
                break
        return None

    def _promising(self, goal: Goal, plan: Plan | None) -> list[Step | Goal] | None:
        """A plan's steps and open goals, unless a step does not apply or a goal looks false."""
        try:
            outline = list(self._unfolded(goal, plan))
        except ArithmeticError:
            return None
        goals = [Attempt(item, self.shop) for item in outline if isinstance(item, Goal)]
        return None if plan is None or any(each.looks_false for each in goals) else outline

    def _unfolded(self, goal: Goal, plan: Plan | None) -> Iterator[Step | Goal]:
        self.shop.spend(0.6 + len(goal.context.facts) / 12 + min(goal.claim.size, 2000) / 40)
        if goal.is_evident:
            return
        if plan is None:
            yield goal
            return
        side, main = premises(goal, plan.step)
        yield plan.step
        for each in side:
            yield from self._unfolded(each, None)
        for index, each in enumerate(main):
            yield from self._unfolded(each, plan.then[index] if index < len(plan.then) else None)

    def _completed(self, outline: list[Step | Goal], tries: int) -> Proof | None:
        proof: Proof = []
        for item in outline:
            part = [item] if isinstance(item, Step) else self.prove(item, tries)
            if part is None:
                return None
            proof += part
        return proof


# Once one of these has failed, the closers would only repeat its work.
_FINAL = (cases.connectives, substitution.equations, cases.options, factors.separately, cases.sides)
