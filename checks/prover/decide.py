"""The verdict on a closed-form claim. The methods search, and only the checker grants a status."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from ...numerics.deadline import OutOfTime, deadline, seconds_left
from ...theory.notation import Source
from ...theory.terms.domains import Domain
from ...theory.terms.tree import Expr, num
from ..certificates.enclosures import by_enclosure
from ..kernel.budget import Exhausted
from ..kernel.checker import Certificate, obligations, status_at
from ..kernel.goals import Goal, Step
from ..kernel.growth import has_order
from ..kernel.normal_form.polynomials import GIVES_UP
from ..kernel.oracle import trusting
from ..kernel.problem import Point, Problem
from ..verdict import Status, Verdict
from .attempt import Attempt, Outline, SearchState, outline_of
from .diagnosis import slack, trouble
from .garbage import collecting_seldom
from .reduction.shapes import has_structure
from .sampling import Chart, Cloud
from .statements import conditions, read_point, read_problem, show
from .strategy import Search
from .verdicts import grant
from .witnesses.points import corners, descend, exact_points, simplest

# Each round: the effort of covers and z3, the second tries, and the work by which it must end.
_ROUNDS = ((0, 0, 500), (0, 1, 1300), (1, 2, 3200), (2, 4, 8000))
_TOO_LATE = ("the timeout passed",)
_MOST_WASTE = 2500  # nodes of the claim, at points where even the highest precision settled nothing
_FAILING = (Status.REFUTED, Status.UNDEFINED)


def prove(
    claim: Source,
    over: Mapping[Any, Any] | None = None,
    given: Iterable[Source] | Source = (),
    *,
    definitions: Mapping[str, Source] | None = None,
    constant_depends_on: Iterable[Any] = (),
    witness: Mapping[str, Any] | None = None,
    seed: int = 0,
    timeout: float | None = None,
) -> Verdict:
    """Decide a claim for all values of the variables in ``over`` that meet the hypotheses in ``given``.

    ``definitions`` are named constants, each in terms of the variables and of earlier ones. The constant
    of an ``O(.)`` may depend on the variables in ``constant_depends_on``. A ``witness`` is tried first. The
    budget counts work, so the verdict depends only on ``seed``, unless ``timeout`` seconds pass.

    >>> prove("log(1 + x) <= x", over={"x": "(-1, oo)"}).status
    <Status.PROVED: 'proved'>
    >>> prove("n^2 < 2^n", over={"n": "integers [1, oo)"}).witness
    {'n': 2}
    """
    with deadline(timeout):
        problem = read_problem(claim, over, given, definitions, constant_depends_on=constant_depends_on)
        declared = None if witness is None else _read_witness(problem, witness)
        verdict = replace(decide(problem, declared, seed), problem=problem)
        parts = problem.claim.args if problem.claim.op == "and" else ()
        if len(parts) < 2:
            return verdict
        return replace(
            verdict, links=tuple(_link(problem, index, verdict, seed) for index in range(len(parts)))
        )


def _read_witness(problem: Problem, witness: Mapping[str, Any]) -> Point:
    if not isinstance(witness, Mapping) or is_scalar(problem):
        return read_point(problem, witness)
    from .witnesses.text.reading import read_model  # the scalar claims do without its import

    return read_model(problem, witness)


def is_scalar(problem: Problem) -> bool:
    """Whether all of its variables and operations are on numbers."""
    terms = (problem.claim, *problem.hypotheses, *problem.definitions.values())
    return all(isinstance(where, Domain) for where in problem.over.values()) and not any(
        map(has_structure, terms)
    )


def _link(problem: Problem, index: int, whole: Verdict, seed: int) -> Verdict:
    """The verdict on one link alone. If it is undefined alone, the links before it may be its guards."""
    part = problem.claim.args[index]
    if seconds_left() < 0:
        return Verdict(Status.UNDECIDED, show(problem, part), whole.hypotheses, _TOO_LATE, "timeout")
    verdict = decide(
        replace(problem, claim=part), None, seed, share=0.3 if whole.status is Status.UNDECIDED else 1
    )
    if verdict.status is Status.UNDEFINED and whole.status not in _FAILING and index:
        return decide(
            replace(problem, claim=part, given=(*problem.given, *problem.claim.args[:index])), None, seed
        )
    return verdict


def decide(problem: Problem, declared: Point | None = None, seed: int = 0, share: float = 1) -> Verdict:
    """The verdict on a problem, within a share of the usual budget. ``declared`` is tried first."""
    with collecting_seldom():
        return _decide(problem, declared, seed, share)


def _decide(problem: Problem, declared: Point | None, seed: int, share: float) -> Verdict:
    if has_order(problem):
        from .growth.decide import decide_growth

        return decide_growth(problem, decide, seed, share)
    if not is_scalar(problem):
        from .reduction.decide import decide_structured  # the scalar claims do without its import

        with trusting(by_enclosure):
            return decide_structured(problem, declared, seed, share)
    run = _Run(problem, seed)
    try:
        for certificate in run.certificates(declared, share):
            with suppress(*GIVES_UP):  # the checker has the last word
                verdict = grant(certificate)
                measured = run.goal and verdict.status in (Status.PROVED, Status.REFUTED)
                at = None if certificate.point is None else problem.at(problem.claim, certificate.point)
                return replace(verdict, slack=slack(run.root, at)) if measured else verdict
        reason = "budget"
    except OutOfTime:
        reason = "timeout"
    evidence = trouble(run.root, run.open_goal, run.search.stuck) if reason == "budget" else _TOO_LATE
    return Verdict(
        Status.UNDECIDED,
        show(problem, problem.claim),
        conditions(problem),
        evidence,
        reason,
        slack=slack(run.root) if reason == "budget" else None,
    )


class _Run:
    """One search, which alternates between hunting for a witness and looking for a proof."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self.state = problem, SearchState(seed)
        self.search = Search(self.state)
        self.goal: Goal | None = None
        """The claim itself, once the search has begun."""
        self.open_goal: Goal | None = None
        self._tested: list[tuple[Goal, Point]] = []
        self._wasted = 0

    @property
    def root(self) -> Attempt:
        assert self.goal is not None
        return Attempt(self.goal, self.state)

    def certificates(self, declared: Point | None, share: float) -> Iterator[Certificate]:
        """Candidates for the checker."""
        problem, state = self.problem, self.state
        for point in [declared] if declared is not None else [] if problem.over else [{}]:
            if (status := self._status(point)) is not None and status in _FAILING:
                yield Certificate(problem, status, point=point)
        goals = obligations(problem)
        assert isinstance(goals[-1], Goal)
        self.goal, outline = goals[-1], outline_of(goals)
        for index, (effort, tries, limit) in enumerate(_ROUNDS):
            state.effort, steps = effort, []
            state.limit = limit * share + problem.claim.size * (index + 1) / 4
            for goal in outline:
                if isinstance(goal, Step):
                    steps.append(goal)
                    continue
                yield from self._witnesses(goal, index)
                if (proof := self._proof([goal], tries)) is None:
                    self.open_goal = goal
                    yield from self._witnesses(goal, index + 0.5)
                    if index and goal is not self.goal:
                        yield from self._witnesses(self.goal, 0)
                        yield from self._witnesses(self.goal, index + 0.5)
                    break
                steps += proof
            else:
                yield from self._holding(tuple(steps))
                return
        yield from self._vacuous()

    def _proof(self, outline: Outline, tries: int) -> list[Step] | None:
        try:
            with self.state.charged():
                return self.search.completed(outline, tries)
        except Exhausted:
            return None

    def _holding(self, steps: tuple[Step, ...]) -> Iterator[Certificate]:
        """A claim that is proved is vacuous unless some point meets its hypotheses."""
        example = self._example()
        if example is None:
            yield from self._vacuous()
        yield Certificate(self.problem, Status.PROVED, steps, example)
        yield from self._vacuous(anyway=True)  # the kernel found that the proof makes no use of the claim

    def _vacuous(self, *, anyway: bool = False) -> Iterator[Certificate]:
        if len(self._domain()[1]) and not anyway:
            return
        self.state.effort, self.state.limit = 1, self.state.work + 1000
        if proof := self._proof(outline_of(obligations(self.problem, vacuous=True)), 1):
            yield Certificate(self.problem, Status.VACUOUS, tuple(proof))

    def _domain(self, goal: Goal | None = None) -> tuple[Chart, Cloud]:
        """Samples of all the variables under all the facts."""
        goal = goal or self.root.goal
        return self.state.survey(goal, goal.context.facts, self.problem.over)

    def _example(self) -> Point | None:
        chart, cloud = self._domain()
        if not len(cloud) and not self.root.context.absurd:
            cloud = descend(chart, Expr("or"), self.state.rng, 30)
        rows = sorted(range(len(cloud)), key=lambda row: sum(min(abs(u), 3) for u in cloud.coordinates[row]))
        points = chain(
            (point for row in rows[:4] for point in self._exact(chart, cloud, row)), corners(self.problem)
        )
        return next((point for point in points if self._status(point) is Status.PROVED), None)

    def _exact(self, chart: Chart, cloud: Cloud, row: int) -> Iterator[Point]:
        """Exact points of the problem near a sample, which may lack some of its variables."""
        for point in exact_points(chart, cloud, row):
            if not self.problem.over.keys() <= point.keys():
                point = self._completed(point)
            yield {name: point[name] for name in self.problem.over}

    def _completed(self, point: Point) -> Point:
        chart, cloud = self._domain()
        usual = next(exact_points(chart, cloud, 0), {}) if len(cloud) else {}
        return dict.fromkeys(self.problem.over, num(1)) | usual | point

    def _status(self, point: Point) -> Status | None:
        self.state.work += 0.4 + self.problem.claim.size / 60
        try:
            status = status_at(self.problem, point)
            return None if status is None else Status(status)
        except GIVES_UP:
            self._wasted += 10 + self.problem.claim.size
            return None

    def _suspects(self, goal: Goal, level: float) -> Iterator[tuple[Chart, Cloud]]:
        """Clouds of points that may be counterexamples, found with more effort at each level."""
        rng, (chart, cloud) = self.state.rng, self._domain(goal)
        if level == 0:
            failing = cloud.where(truth is False for truth in cloud.truths(goal.claim))
            clear = failing.where(truth is False for truth in failing.truths(goal.claim, ties=False))
            yield chart, clear or failing
            if goal.claim.op == "ne" or goal is not self.goal:
                yield self._domain(Goal(goal.denial, Expr("or")))
        elif level % 1:
            leads, self.state.leads = self.state.leads, []
            yield from leads[:12]
            yield self._domain(Goal(goal.denial, Expr("or")))
            for relative in (True, False) * int(1 + level):
                self.state.work += 10 + min(goal.claim.size, 300) / 2
                yield chart, descend(chart, goal.claim, rng, int(24 + 12 * level), relative=relative)

    def _witnesses(self, goal: Goal, level: float) -> Iterator[Certificate]:
        """While definedness is open, only a point where the claim is undefined will do."""
        wanted = _FAILING if goal is self.goal else (Status.UNDEFINED,)
        for point in self._candidates(goal, level) if self._wasted < _MOST_WASTE else ():
            if (goal, point) not in self._tested:
                self._tested.append((goal, point))
                if (status := self._status(point)) is not None and status in wanted:
                    point = simplest(point, lambda other, status=status: self._status(other) is status)
                    yield Certificate(self.problem, status, point=point)

    def _candidates(self, goal: Goal, level: float) -> Iterator[Point]:
        yield from corners(self.problem) if level == 0.5 else ()
        for chart, cloud in self._suspects(goal, level):
            for row in cloud.moderate_first()[:4]:
                yield from self._exact(chart, cloud, row)
