"""The verdict on a claim that is not scalar."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ....numerics.deadline import OutOfTime
from ...kernel.budget import Exhausted
from ...kernel.checker import PROVED, UNDEFINED, VACUOUS, Certificate, obligations
from ...kernel.goals import Definedness, Goal, Step
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Point, Problem
from ...verdict import Status, Verdict
from ..attempt import SearchState
from ..statements import conditions, show
from ..verdicts import grant
from ..witnesses.estimates import estimated_counterexamples
from ..witnesses.refutation import Refutation
from .derivation import Proof
from .search import Reduction

# Each round: how many tactics may be nested, the effort, and the work by which it must end.
ROUNDS = ((1, 0, 700), (2, 0, 2000), (3, 1, 4500))
HUNTS = (40, 350, 800, 1500)  # the work on models before each round, and after the last


def proof_of(reduction: Reduction, goals: list[Goal | Definedness], depth: int) -> Proof | None:
    """A proof of all the goals within the search's present limit."""
    steps: Proof = []
    with suppress(Exhausted, *GIVES_UP), reduction.state.charged():
        for goal in goals:
            if (proof := reduction.prove(goal, depth)) is None:
                return None
            steps += proof
        return steps
    return None


def certificates(problem: Problem, seed: int, share: float = 1) -> Iterator[Certificate]:
    """Candidates for the kernel."""
    reduction, goals = Reduction(state := SearchState(seed)), obligations(problem)
    for depth, state.effort, limit in ROUNDS:
        state.limit = limit * share
        reduction.forget_failures()
        if proof := proof_of(reduction, goals, depth):
            yield Certificate(problem, PROVED, tuple(proof))


class _Run:
    """One search, which alternates between hunting for a counterexample and looking for a proof."""

    def __init__(self, problem: Problem, seed: int, share: float) -> None:
        self.problem, self.share = problem, share
        self.models, self.reduction = Refutation(problem, seed), Reduction(SearchState(seed))
        self.goals = obligations(problem)

    def certificates(self, declared: Point | None) -> Iterator[Certificate]:
        """Candidates for the kernel."""
        if declared is not None:
            yield from self.models.declared(declared)
        for level, (depth, effort, limit) in enumerate(ROUNDS):
            for point in estimated_counterexamples(self.problem, self.goals[-1]) if level == 1 else ():
                yield from self.models.declared(point)
            yield from self.models.counterexamples(level, HUNTS[level] * self.share)
            if level:
                yield from self.models.noticed(UNDEFINED, 3, 400)
            if proof := self._proof(self.goals, depth, effort, limit * self.share):
                yield from self._holding(tuple(proof))
        yield from self.models.counterexamples(len(ROUNDS), HUNTS[-1] * self.share)
        yield from self.models.noticed(UNDEFINED, 3, 400)

    def _proof(self, goals: list[Goal | Definedness], depth: int, effort: int, limit: float) -> Proof | None:
        self.reduction.state.effort, self.reduction.state.limit = effort, limit
        self.reduction.forget_failures()
        return proof_of(self.reduction, goals, depth)

    def _holding(self, steps: tuple[Step, ...]) -> Iterator[Certificate]:
        """A claim that is proved may be vacuous, unless some model meets its hypotheses."""
        for example in self.models.noticed(PROVED, 2, 120):
            yield replace(example, steps=steps)
        if not self.models.meets_hypotheses:
            yield from self._vacuous(250)
        yield Certificate(self.problem, PROVED, steps)
        yield from self._vacuous(2000)  # the kernel found that the proof makes no use of the claim

    def _vacuous(self, work: float) -> Iterator[Certificate]:
        state = self.reduction.state
        if proof := self._proof(obligations(self.problem, vacuous=True), 1, state.effort, state.work + work):
            yield Certificate(self.problem, VACUOUS, tuple(proof))


def decide_structured(problem: Problem, declared: Point | None, seed: int, share: float) -> Verdict:
    try:
        for certificate in _Run(problem, seed, share).certificates(declared):
            with suppress(*GIVES_UP):  # the kernel has the last word
                return grant(certificate)
        reason, evidence = "budget", ()
    except OutOfTime:
        reason, evidence = "timeout", ("the timeout passed",)
    return Verdict(Status.UNDECIDED, show(problem, problem.claim), conditions(problem), evidence, reason)
