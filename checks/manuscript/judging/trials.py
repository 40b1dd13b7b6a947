"""One claim under one choice of premises: a hunt in floats, and then perhaps a proof."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from ....theory.caching import cached_property
from ....theory.terms.definedness import requirements
from ....theory.terms.tree import Expr, call
from ...kernel.budget import Budget, Exhausted
from ...kernel.checker import PROVED, Certificate, obligations, walk
from ...kernel.conventions import requirement_as_written
from ...kernel.goals import Definedness, Goal
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Problem
from ...prover.attempt import SearchState
from ...prover.reduction.decide import proof_of
from ...prover.reduction.derivation import Proof
from ...prover.reduction.search import Reduction
from ...prover.verdicts import NO_EXAMPLE, grant
from ...prover.witnesses.floats.evaluation import MISFITS
from ...prover.witnesses.hunt import Found
from ...prover.witnesses.refutation import Refutation
from ...prover.witnesses.samples import is_inexact
from ...verdict import Verdict
from ..steps import Role
from .conditions import strictly
from .frames import Frame

_DEFINEDNESS = 30  # the work on showing that the claim's terms have values
_DISPENSABILITY = {None: 0, Role.STATEMENT: 1, Role.STEP: 2, Role.DEFINITION: 3, Role.HYPOTHESIS: 4}


@dataclass(frozen=True)
class Settled:
    """A claim that the kernel has derived from a frame's premises."""

    frame: Frame
    verdict: Verdict
    open_needs: tuple[Expr, ...]
    """What its terms need in order to have values, where that was not shown."""
    tried: Frame
    """With the premises that it did without."""


class Trial:
    """Its work is charged to the budget of the whole step."""

    def __init__(self, frame: Frame, budget: Budget, seed: int) -> None:
        self.frame, self.budget, self.seed = frame, budget, seed
        self.counterexamples: list[Found] = []
        self._reduction = Reduction(SearchState(seed))
        self.families = 0

    @cached_property
    def models(self) -> Refutation:
        return Refutation(self.frame.problem, self.seed)

    @property
    def examples(self) -> list[Found]:
        return self.models.hunt.examples

    @property
    def may_mislead(self) -> bool:
        """Whether it rests on a series or an integral of a formula, which floats can misjudge."""
        nodes = self.frame.problem.claim.nodes(under_binders=True)
        return self.models.hunt.features.is_explicit and any(map(is_inexact, nodes))

    @property
    def is_evident(self) -> bool:
        with suppress(*GIVES_UP):
            self.budget.work += 1
            goal = obligations(self.frame.problem)[-1]
            return isinstance(goal, Goal) and bool(goal.context.truth(goal.claim))
        return False

    def fails(self, families: int, work: float) -> bool:
        """Whether floats find a counterexample, in so many families of models and so much work in all."""
        while not self.counterexamples and self.families < families and self.models.work < work:
            self.draw(work)
        return bool(self.counterexamples)

    def draw(self, work: float) -> None:
        """Hunt in one more family."""
        before, self.families = self.models.work, self.families + 1
        self.counterexamples += filter(None, [self.models.suggestion(int(self.families > 3), work)])
        self.budget.work += self.models.work - before

    def witness(self, work: float) -> Verdict | None:
        """An exact counterexample, checked by the kernel."""
        before = self.models.work
        near = (each for found in self.counterexamples[:3] for each in self.models.exact(found, work))
        try:
            for certificates in (near, self.models.counterexamples(0, work / 2)):
                for certificate in certificates:
                    with suppress(*MISFITS):
                        return grant(certificate)
            return None
        finally:
            self.budget.work += self.models.work - before

    def settled(self, work: float, depth: int = 1) -> Settled | None:
        """A proof, from no more premises than it needs."""
        self._reduction.looks_false = self.models.samples().looks_false
        self._reduction.forget_failures()
        with suppress(Exhausted, *GIVES_UP):
            *definedness, goal = _goals(self.frame.problem)
            of_terms = self._search(definedness, _DEFINEDNESS, 0)
            if (is_assumed := of_terms is None) and not _has_room(self.frame.problem):
                return None
            if is_assumed:
                (goal,) = _goals(self.frame.problem, is_assumed=True)
            if (proof := self._search([goal], work, depth)) is not None:
                return self._granted([*(of_terms or ()), *proof], is_assumed=is_assumed)
        return None

    def is_absurd(self, work: float) -> bool:
        """Whether its premises provably contradict each other."""
        with suppress(Exhausted, *GIVES_UP):
            return self._search(obligations(self.frame.problem, vacuous=True)[-1:], work, 0) is not None
        return False

    def _search(self, goals: list[Goal | Definedness], work: float, depth: int) -> Proof | None:
        state = self._reduction.state
        before, state.limit = state.work, state.work + work
        try:
            return proof_of(self._reduction, goals, depth)
        finally:
            self.budget.work += state.work - before

    def _granted(self, proof: Proof, *, is_assumed: bool) -> Settled | None:
        frame = _pruned(self.frame, proof, is_assumed=is_assumed)
        problem = _stated(frame.problem, is_assumed=is_assumed)
        goals = obligations(problem)
        of_hypotheses = [each for each in goals[:-1] if not _is_of_claim(each, problem)]
        if (start := self._search(of_hypotheses, _DEFINEDNESS, 0)) is None:
            return None
        if is_assumed:
            start += self._search(goals[len(of_hypotheses) : -1], _DEFINEDNESS, 0) or []
        verdict = grant(Certificate(problem, PROVED, (*start, *proof)))
        verdict = replace(verdict, evidence=tuple(line for line in verdict.evidence if line != NO_EXAMPLE))
        needs = tuple(need for _, need in _open_needs(frame.problem)) if is_assumed else ()
        return Settled(frame, verdict, tuple(dict.fromkeys(needs)), self.frame)


def _is_of_claim(goal: Goal | Definedness, problem: Problem) -> bool:
    return isinstance(goal, Goal) or goal.tree is problem.claim


def _stated(problem: Problem, *, is_assumed: bool) -> Problem:
    """A fact also says that its terms have values. With ``is_assumed``, those of the claim have too."""

    def with_values(formula: Expr) -> Iterator[Expr]:
        yield from [call("defined", formula)] if next(requirements(formula), None) else []
        yield formula

    given = [each for formula in problem.given for each in with_values(formula)]
    return replace(problem, given=(*given, *[call("defined", problem.claim)] * is_assumed))


def _goals(problem: Problem, *, is_assumed: bool = False) -> list[Goal | Definedness]:
    """That the claim's terms have values, unless that is assumed; and the claim."""
    goals = obligations(_stated(problem, is_assumed=is_assumed))
    return goals[-1:] if is_assumed else [each for each in goals if _is_of_claim(each, problem)]


def _open_needs(problem: Problem) -> list[tuple[tuple[Expr, ...], Expr]]:
    context = _goals(problem)[-1].context
    unmet = context.unmet(problem.claim, None, partial(requirement_as_written, problem))
    return [(guards, need) for guards, _, need in unmet]


def _has_room(problem: Problem) -> bool:
    """Whether the claim's terms may have values, and not only at the edge of what the premises allow."""
    context = _goals(problem)[-1].context
    return all(
        need.variables
        and not _is_divisibility(need)
        and context.assume(*guards).truth(strictly(need)) is not False
        for guards, need in _open_needs(problem)
    )


def _is_divisibility(need: Expr) -> bool:
    """That a quotient is an integer, as for an index i/n, is an equation and no plain condition."""
    return need.op == "eq" and need.args[0].op == "floor" and any(x.op == "div" for x in need.nodes())


def _pruned(frame: Frame, proof: Proof, *, is_assumed: bool) -> Frame:
    """Without the premises that the proof does without, the least trusted first."""
    needs = len(_open_needs(frame.problem)) if is_assumed else 0

    def suffices(smaller: Frame) -> bool:
        with suppress(*GIVES_UP):
            list(walk(_goals(smaller.problem, is_assumed=is_assumed), proof))
            return not is_assumed or len(_open_needs(smaller.problem)) <= needs
        return False

    pending = [sorted(frame.premises, key=lambda each: _DISPENSABILITY[each.role])]
    while pending:
        if (group := pending.pop()) and suffices(smaller := frame.without(*group)):
            frame = smaller
        elif len(group) > 1:
            size = 1 if len(group) < 7 else len(group) // 3
            pending += reversed([group[start : start + size] for start in range(0, len(group), size)])
    return frame
