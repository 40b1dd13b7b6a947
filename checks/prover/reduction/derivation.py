"""A proof under construction, and the facts that it may take up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from ....theory.terms.binders import parameter_of
from ....theory.terms.logic import conjuncts
from ....theory.terms.tree import TRUE, Expr
from ...kernel.goals import Definedness, Goal, Step
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.rules import premises
from ...kernel.theorems import THEOREMS
from ..attempt import EVIDENT, SearchState

Proof = list[Step]
Where = TypeVar("Where")


class Stuck(ArithmeticError):
    """A goal that a step left could not be proved."""


class Prover(Protocol):
    state: SearchState

    def prove(self, goal: Goal | Definedness, depth: int) -> Proof | None:
        """``depth`` is how many more tactics that may lose something can be nested."""

    def prove_scalar(self, goal: Goal, work: float) -> Proof | None: ...

    def within(self, work: float, attempt: Callable[[], Proof | None]) -> Proof | None: ...


def theorem(name: str, *terms: Expr) -> Step:
    return Step("theorem", terms, name)


def conclusion_of(step: Step) -> Expr:
    """What a theorem, or a step that proves a formula, adds to the facts."""
    return THEOREMS[step.text](*step.terms)[-1] if step.rule == "theorem" else step.terms[0]


@dataclass(frozen=True)
class Candidate:
    """A formula that is likely to follow once some theorems are applied. With none, a fact or a guess."""

    formula: Expr
    steps: tuple[Step, ...] = ()
    cost: float = 1
    """How unwilling a proof should be to use it."""

    def then(self, name: str, *terms: Expr, cost: float = 0.2) -> Candidate:
        """The conclusion of one more theorem."""
        step = theorem(name, *terms)
        return Candidate(conclusion_of(step), (*self.steps, step), self.cost + cost)

    def giving(self, formula: Expr, cost: float = 0.1) -> Candidate:
        return Candidate(formula, self.steps, self.cost + cost)


def applying(name: str, *terms: Expr, cost: float = 1) -> Candidate:
    return Candidate(TRUE, cost=0).then(name, *terms, cost=cost)


class Derivation:
    """Steps that lead from a goal to one open goal. A step that fails raises Stuck, and changes nothing."""

    def __init__(self, prover: Prover, goal: Goal, depth: int) -> None:
        self.prover, self.goal, self.depth = prover, goal, depth
        self.steps: Proof = []

    @property
    def context(self) -> Context:
        return self.goal.context

    def proved(self, goal: Goal | Definedness, depth: int | None = None) -> Proof:
        if (proof := self.prover.prove(goal, self.depth if depth is None else depth)) is None:
            raise Stuck
        return proof

    def apply(self, step: Step, by: Callable[[Goal], Proof] | None = None) -> Derivation:
        """Take a step, prove all of its goals but the last, and go on with that one.

        ``by`` proves the last of those that are proved.
        """
        self.prover.state.spend(0.3)
        side, (*needs, rest) = premises(self.goal, step)
        hard = by(needs.pop()) if by else self.proved(needs.pop()) if needs else []  # the likeliest to fail
        proofs = [self.proved(goal) for goal in (*side, *needs)]
        self.steps += [step, *(each for proof in proofs for each in proof), *hard]
        self.goal = rest
        return self

    def theorem(self, name: str, *terms: Expr) -> Derivation:
        return self.apply(theorem(name, *terms))

    def rewrite(self, name: str, *terms: Expr) -> Derivation:
        """Put the right side of a theorem's equation for its left."""
        step = theorem(name, *terms)
        return self.apply(step).apply(Step("rewrite", conclusion_of(step).args))

    def have(self, formula: Expr) -> Derivation:
        return self if self.knows(formula) else self.apply(Step("have", (formula,)))

    def have_restated(self, formula: Expr) -> Derivation:
        """Prove another form of the claim. That takes none of the depth."""
        return self.apply(Step("have", (formula,)), by=partial(self.proved, depth=self.depth + 1))

    def knows(self, formula: Expr) -> bool:
        return all(part in self.context.facts for part in conjuncts(formula))

    def derive(self, candidate: Candidate) -> Derivation:
        for step in candidate.steps:
            is_done = step.rule == "theorem" and self.knows(conclusion_of(step))
            if not is_done and not self.knows(candidate.formula):
                self.apply(step)
        return self.have(candidate.formula)

    def try_to_derive(self, candidate: Candidate) -> bool:
        """Derive a candidate if that is quick. What was shown on the way is kept."""
        state = self.prover.state
        room = max((state.limit - state.work) / 2, 100)
        return self.prover.within(room, lambda: self.derive(candidate).steps or [EVIDENT]) is not None

    def fix(self) -> Expr:
        """Prove a claim about all points at a new variable."""
        x = parameter_of(self.goal.claim.args[1], self.goal.variables)
        self.apply(Step("fix", (x,)))
        return x

    def choose(self, fact: Expr) -> Expr:
        """Name a point that a fact says exists."""
        x = parameter_of(fact.args[1], self.goal.variables)
        self.apply(Step("choose", (fact, x)))
        return x

    def branch(self, step: Step) -> Proof:
        """Finish with a step, and a proof of each of its goals."""
        side, main = premises(self.goal, step)
        return [*self.steps, step, *(each for goal in (*side, *main) for each in self.proved(goal))]

    def finish(self, depth: int | None = None) -> Proof:
        return self.steps + self.proved(self.goal, depth)


Attempt = Callable[[Derivation], Proof | None]
"""A way to finish a derivation, which may raise Stuck."""


class Try(NamedTuple):
    """A way to prove a goal, with its share of the work that is left, and the depth if that is less."""

    share: float
    method: Attempt
    depth: int | None = None


def attempts(
    tactics: Iterable[Callable[[Where, Expr], Iterator[Attempt]]], where: Where, claim: Expr
) -> list[Attempt]:
    """What some tactics offer for a claim, in a scene or a context. One that gives up offers no more."""
    found: list[Attempt] = []
    for tactic in tactics:
        with suppress(*GIVES_UP):
            found.extend(tactic(where, claim))
    return found


def by_candidate(candidate: Candidate, derivation: Derivation) -> Proof:
    """Derive a candidate, from which the claim follows at once."""
    return derivation.derive(candidate).finish(0)


def by_step(step: Step, derivation: Derivation) -> Proof:
    """Take a step, from whose conclusion the claim follows at once."""
    return derivation.apply(step).finish(0)


def by_way_of(formula: Expr, attempt: Attempt, derivation: Derivation) -> Proof:
    """Prove a formula by an attempt. The claim follows from it at once."""

    def by(goal: Goal) -> Proof:
        if (proof := attempt(Derivation(derivation.prover, goal, derivation.depth))) is None:
            raise Stuck
        return proof

    return derivation.apply(Step("have", (formula,)), by=by).finish(0)
