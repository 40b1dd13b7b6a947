"""The verdict on a claim that is not scalar."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ....numerics.deadline import OutOfTime
from ...kernel.budget import Exhausted
from ...kernel.checker import PROVED, Certificate, obligations
from ...kernel.goals import Definedness, Goal
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Point, Problem
from ...verdict import Status, Verdict
from ..attempt import SearchState
from ..statements import conditions, show
from ..verdicts import grant
from .derivation import Proof
from .search import Reduction

# Each round: how many tactics may be nested, the effort, and the work by which it must end.
ROUNDS = ((1, 0, 700), (2, 0, 2000), (3, 1, 4500))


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


def decide_structured(problem: Problem, declared: Point | None, seed: int, share: float) -> Verdict:
    try:
        for certificate in certificates(problem, seed, share):
            with suppress(*GIVES_UP):  # the kernel has the last word
                return grant(certificate)
        reason, evidence = "budget", ()
    except OutOfTime:
        reason, evidence = "timeout", ("the timeout passed",)
    return Verdict(Status.UNDECIDED, show(problem, problem.claim), conditions(problem), evidence, reason)
