"""The verdict on a claim that is not scalar."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ....numerics.deadline import OutOfTime
from ....theory.terms.tree import COMPARISONS, FALSE, Expr
from ...kernel.budget import Budget, Exhausted
from ...kernel.checker import NOWHERE, PROVED, UNDEFINED, VACUOUS, Certificate, nowhere_defined, obligations
from ...kernel.goals import Definedness, Goal, Step
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Point, Problem
from ...kernel.rules import premises
from ...verdict import Status, Verdict
from ..attempt import SearchState
from ..statements import conditions, show
from ..verdicts import grant
from ..witnesses.estimates import estimated_counterexamples
from ..witnesses.refutation import Refutation
from .calculus.divergence import by_divergence, endless
from .derivation import Proof
from .remainder import remainder
from .search import Reduction
from .shapes import has_structure

# Each round: how many tactics may be nested, the effort, and the work by which it must end.
ROUNDS = ((1, 0, 700), (2, 0, 2000), (3, 1, 4500))
HUNTS = (40, 300, 600, 1000)  # the work on models before each round, and after the last
_DIVERGENCE = 60  # the work on each test of divergence
_ELSEWHERE = "where its terms have values, no counterexample was found, and no proof"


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


class _Run:
    """One search, which alternates between hunting for a counterexample and looking for a proof."""

    def __init__(self, problem: Problem, seed: int, share: float) -> None:
        self.problem, self.seed, self.share = problem, seed, share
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
            self.reduction.looks_false = self.models.samples().looks_false
            if not level and (divergent := self._divergent()) is not None:
                yield from divergent
                return
            yield from self._undefined() if level else ()
            if proof := self._proof(self.goals, depth, effort, limit * self.share):
                yield from self._holding(tuple(proof))
        yield from self.models.counterexamples(len(ROUNDS), HUNTS[-1] * self.share)
        yield from self._undefined()
        yield from self._vacuous(500) if not self.models.meets_hypotheses else ()

    def _undefined(self) -> Iterator[Certificate]:
        """With a proof that the claim holds wherever it is defined, if one is found."""
        for certificate in self.models.undefined():
            for depth, effort, work in ROUNDS[:2]:
                if proof := self._proof(self.goals[-1:], depth, effort, self.reduction.state.work + work):
                    yield replace(certificate, steps=tuple(proof))
            yield from self.models.counterexamples(2, HUNTS[2] * self.share)  # which would say more
            yield certificate

    def _divergent(self) -> Iterable[Certificate] | None:
        """None unless a series or an integral of unknowns diverges, and so cannot be taken to exist."""
        problem, reduction = self.problem, Reduction(SearchState(self.seed))
        reduction.looks_false = self.reduction.looks_false

        def contradiction(goal: Goal, formulas: Sequence[Expr]) -> Proof | None:
            nodes = endless([problem.unfolded(formula) for formula in formulas])
            with suppress(Exhausted, *GIVES_UP), reduction.state.charged():
                reduction.state.limit = reduction.state.work + 4 * _DIVERGENCE
                return by_divergence(reduction, goal, nodes, _DIVERGENCE)
            return None

        if not endless(
            [*map(problem.unfolded, (*problem.given, problem.claim, *problem.definitions.values()))]
        ):
            return None
        *defined, absurd = obligations(problem, vacuous=True)
        if proof := contradiction(Goal(absurd.context, FALSE), absurd.context.facts):
            start = self._proof(defined, 1, 0, self.reduction.state.work + 500)
            return [] if start is None else [Certificate(problem, VACUOUS, (*start, *proof))]
        goal = nowhere_defined(problem)
        if proof := contradiction(goal, [problem.claim, *goal.context.facts]):
            return (
                replace(each, status=UNDEFINED, steps=(NOWHERE, *proof))
                for each in self.models.of_hypotheses()
            )
        return None

    def trouble(self) -> tuple[str, ...]:
        """A few lines on an undecided claim."""
        lines, claim = ["no counterexample was found, and no proof"], self.goals[-1]
        lines += ["no model that meets the hypotheses was found"] * (not self.models.meets_hypotheses)
        with suppress(Exhausted, *GIVES_UP), Budget(300).charged():
            if (need := next(self._open_requirements(), None)) is not None:
                lines.append(f"it could not be shown to be defined: that needs {show(self.problem, need)}")
            if isinstance(claim, Goal) and (rest := remainder(claim.context, claim.claim)) != claim.claim:
                left = show(self.problem, rest)
                lines.append(f"once what its sides share is cancelled, it is left to prove {left}")
        return tuple(lines)

    def _open_requirements(self) -> Iterator[Expr]:
        for goal in (goal for goal in self.goals if isinstance(goal, Definedness)):
            yield from (each.claim for each in goal.goals(goal.unmet) if not self.reduction.has_proved(each))

    def _proof(self, goals: list[Goal | Definedness], depth: int, effort: int, limit: float) -> Proof | None:
        self.reduction.state.effort, self.reduction.state.limit = effort, limit
        self.reduction.forget_failures()
        return proof_of(self.reduction, goals, depth)

    def _holding(self, steps: tuple[Step, ...]) -> Iterator[Certificate]:
        """A claim that is proved may be vacuous, unless some model meets its hypotheses."""
        for example in self.models.examples():
            yield replace(example, steps=steps)
        if not self.models.meets_hypotheses:
            yield from self._vacuous(120)
        yield Certificate(self.problem, PROVED, steps)
        yield from self._vacuous(1000)  # the kernel found that the proof makes no use of the claim

    def _vacuous(self, work: float) -> Iterator[Certificate]:
        """The hypotheses contradict each other, or the others disprove one of the last."""
        state, (*defined, absurd) = self.reduction.state, obligations(self.problem, vacuous=True)
        if (start := self._proof(defined, 1, state.effort, state.work + work)) is None:
            return
        facts = [fact for fact in absurd.context.facts if fact.op in COMPARISONS and has_structure(fact)]
        for steps in ([], *([Step("contrapose", (fact,))] for fact in reversed(facts[-3:]))):
            goals = premises(absurd, steps[0])[1] if steps else [absurd]
            if proof := self._proof([*goals], 1, state.effort, state.work + work / 2):
                yield Certificate(self.problem, VACUOUS, (*start, *steps, *proof))


def decide_structured(problem: Problem, declared: Point | None, seed: int, share: float) -> Verdict:
    try:
        run = _Run(problem, seed, share)
        for certificate in run.certificates(declared):
            with suppress(*GIVES_UP):  # the kernel has the last word
                verdict = grant(certificate)
                is_open = certificate.status == UNDEFINED and not certificate.steps
                return replace(verdict, evidence=(*verdict.evidence, *[_ELSEWHERE] * is_open))
        reason, evidence = "budget", run.trouble()
    except OutOfTime:
        reason, evidence = "timeout", ("the timeout passed",)
    return Verdict(Status.UNDECIDED, show(problem, problem.claim), conditions(problem), evidence, reason)
