"""Checking claims together: each one's own verdict, and what follows from those that it uses."""

from __future__ import annotations

import graphlib
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from itertools import count
from typing import overload

from ...numerics.deadline import deadline
from ...theory.errors import InputError
from ..manuscript.paper import Manuscript, StepClaim, manuscripts_of
from ..verdict import Status, Verdict
from .claim import Claim, Paper
from .lemmas import Standing
from .results import Verdicts
from .workers import Failure, Outcome, decide, decide_all

Progress = Callable[[int, int], None]


@overload
def check(target: Claim, *, seed: int = 0, timeout: float | None = None, jobs: int = 1) -> Verdict: ...
@overload
def check(
    target: Paper | Iterable[Claim],
    *,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Verdicts: ...
def check(
    target: Claim | Paper | Iterable[Claim],
    *,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Verdict | Verdicts:
    """The verdict on a claim, or the verdicts on a paper's claims by id.

    ``timeout`` is in seconds for each claim. ``jobs`` is the number of joblib workers, -1 for all cores, and
    changes no verdict. ``progress`` is called with the number of claims done and their total.
    """
    if isinstance(target, str):
        raise InputError(
            f"check takes a Claim or a Paper, not the text {target!r}: see prove and shipped_paper"
        )
    if jobs == 0:
        raise InputError("jobs must be a positive number of workers, or -1 for all cores")
    with deadline(timeout):  # refuses a bad timeout once, rather than for each claim
        pass
    if not isinstance(target, Claim):
        return check_claims(target, {}, seed=seed, timeout=timeout, jobs=jobs, progress=progress)
    # Decided here, so that an error in its body reaches the caller with its traceback.
    alone = target.machine_checked and not target.by and not isinstance(target, StepClaim)
    decided: dict[Claim, Outcome] = {target: decide(target, seed, timeout)} if alone else {}
    return check_claims([target], decided, seed=seed, timeout=timeout, jobs=jobs, repairs=False)[target]


def check_claims(
    claims: Iterable[Claim],
    decided: dict[Claim, Outcome],
    *,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
    repairs: bool = True,
) -> Verdicts:
    """Check the claims, all that they use, and their repairs. ``decided`` keeps the work between calls."""
    asked = list(claims)
    order = in_order_of_use(asked, repairs)
    work = [claim for claim in order if claim.machine_checked and claim not in decided]
    counter = count(1)

    def advance() -> None:
        if progress is not None:
            progress(next(counter), len(work))

    for paper in manuscripts_of(claim for claim in work if isinstance(claim, StepClaim)):
        decided |= _judged(paper, set(work), seed, timeout, jobs, advance)
    while waiting := [claim for claim in work if claim not in decided]:
        ready = {
            claim: _standing(claim, decided) for claim in waiting if set(claim.lemmas).isdisjoint(waiting)
        }
        workers = (
            1 if manuscripts_of(ready) else jobs
        )  # a step's repair would take its whole manuscript along
        with closing(
            decide_all(ready, seed, timeout, workers)
        ) as finished:  # so that an interrupt stops them
            for claim, outcome in finished:
                decided[claim] = outcome
                advance()
    outcomes: dict[Claim, Outcome] = {}
    for claim in order:
        outcomes[claim] = _in_context(claim, decided.get(claim), outcomes)
    return Verdicts(tuple(asked), outcomes)


def _judged(
    paper: Manuscript,
    work: set[Claim],
    seed: int,
    timeout: float | None,
    jobs: int,
    advance: Callable[[], None],
) -> dict[Claim, Outcome]:
    """A manuscript's steps are decided in one call, since each may rest on the verdicts on others."""
    from ..manuscript.judging.run import judge

    wanted = dict.fromkeys(step for step, claim in paper.steps.items() if claim in work)
    verdicts = judge(
        list(paper.steps),
        wanted,
        seed=seed,
        timeout=timeout,
        jobs=jobs,
        progress=lambda step, _verdict: advance() if step in wanted else None,
    )
    return {paper.steps[step]: verdict for step, verdict in verdicts.items()}


def _standing(claim: Claim, decided: dict[Claim, Outcome]) -> Standing:
    """The lemmas that may be assumed: those that have not failed, and are not declared to."""
    standing = {}
    for lemma in claim.lemmas:
        outcome = decided.get(lemma, Verdict(Status.UNDECIDED))
        if isinstance(outcome, Failure) or lemma.fault:
            continue
        if outcome.status in (Status.PROVED, Status.CONDITIONAL):
            standing[lemma.id] = outcome.assumes
        elif outcome.holds or outcome.status is Status.UNDECIDED:
            standing[lemma.id] = (lemma.id,)
    return standing


def in_order_of_use(asked: list[Claim], repairs: bool = True) -> list[Claim]:
    """The claims and all that they need, each after what it uses or reports."""
    graph: dict[Claim, list[Claim]] = {}
    pending = asked[::-1]
    while pending:
        if (claim := pending.pop()) not in graph:
            graph[claim] = [*claim.used, *([claim.reading] if claim.reading else [])]
            pending += [*graph[claim], *([claim.repair] if repairs and claim.repair else [])]
    try:
        return list(graphlib.TopologicalSorter(graph).static_order())
    except graphlib.CycleError as error:
        cycle = " uses ".join(claim.id for claim in reversed(error.args[1]))
        raise InputError(f"the claims form a cycle: {cycle}") from None


def _in_context(claim: Claim, own: Outcome | None, outcomes: dict[Claim, Outcome]) -> Outcome:
    """The claim's outcome, given the final ones of all that it uses."""
    failing, unsupported = [], []
    for used in claim.used:
        outcome = outcomes[used]
        if isinstance(outcome, Failure):
            failing.append(f"{used.id}, which could not be checked")
        elif not outcome.holds:
            failing.append(f"{used.id}, which is {outcome.status}")
        unsupported += [] if isinstance(outcome, Verdict) and outcome.holds else [used.id]
        unsupported += outcome.unsupported if isinstance(outcome, Verdict) else []

    if claim.reading is not None:
        own = outcomes[claim.reading]
        if isinstance(own, Verdict):
            own = replace(own, evidence=(*own.evidence, f"on the reading {claim.reading.id}"))
    elif own is None and (failing or not claim.argued):
        gaps = [f"its proof uses {each}" for each in failing] or ["it has no statement, body or argument"]
        own = Verdict(
            Status.UNDECIDED, claim.text, evidence=(*gaps, "no counterexample is known"), reason="gap"
        )
    elif own is None:
        own = Verdict(Status.ARGUED, claim.text, evidence=(claim.argued,), rests_on=(claim.argued,))
    if isinstance(own, Failure):
        return own
    if own.status is Status.UNDECIDED and claim.statement is not None and claim.argued and not failing:
        own = Verdict(Status.ARGUED, own.statement, own.hypotheses, (claim.argued,), rests_on=(claim.argued,))
    return replace(
        own,
        id=claim.id,
        repair=claim.repair and claim.repair.id,
        rests_on=(*own.rests_on, *claim.rests_on),
        unsupported=tuple(dict.fromkeys([*own.unsupported, *unsupported])),
    )
