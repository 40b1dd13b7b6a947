"""Machine-checking claims one by one, here or through joblib, so that no failure stops the others."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..numerics.deadline import OutOfTime, deadline
from ..theory.errors import InputError
from .claim import Claim
from .function_form import decide_body
from .prover import prove
from .registry import SHIPPED, shipped_paper
from .scope import scope_of
from .verdict import Status, Verdict


@dataclass(frozen=True)
class Failure:
    """A claim raised, or its worker died. This is never a verdict."""

    message: str
    bad_input: bool = False
    details: str = field(default="", compare=False)


Outcome = Verdict | Failure


def decide(claim: Claim, seed: int, timeout: float | None) -> Verdict:
    """The verdict on a claim's own statement or body, whatever it uses."""
    scope = scope_of(claim)
    if scope.statement is not None:
        witness = claim.fault.witness if claim.fault else None
        return prove(
            scope.statement,
            scope.domains,
            scope.given,
            definitions=scope.definitions,
            witness=witness,
            seed=seed,
            timeout=timeout,
        )
    try:
        with deadline(timeout):
            return decide_body(claim, scope, seed)
    except OutOfTime:
        stopped = Verdict(Status.UNDECIDED, claim.text, scope.hypotheses, reason="timeout")
        return replace(stopped, evidence=(f"stopped after {timeout:g} s",))


def decide_all(
    claims: Sequence[Claim], seed: int, timeout: float | None, jobs: int
) -> Iterator[tuple[Claim, Outcome]]:
    """Each claim with its outcome, in the order in which they finish."""
    if jobs == 1 or not claims:
        yield from ((claim, _attempt(0, claim, seed, timeout)[1]) for claim in claims)
        return

    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed, effective_n_jobs

    singly: dict[str, Any] = {"batch_size": 1, "initializer": _keep_stdout_clean}

    def dispatch(indices: list[int]) -> Iterator[tuple[Claim, Outcome]]:
        pool = Parallel(jobs, return_as="generator_unordered", **singly)
        for result in pool(delayed(_attempt)(i, _portable(claims[i]), seed, timeout) for i in indices):
            assert result is not None
            del pending[result[0]]
            yield claims[result[0]], result[1]

    pending = dict.fromkeys(range(len(claims)))
    while pending:
        try:
            yield from dispatch(list(pending))
        except BrokenExecutor:
            # The culprit is among those that were under way: each of them runs again alone.
            for index in list(pending)[: 2 * effective_n_jobs(jobs)]:
                try:
                    yield from dispatch([index])
                except BrokenExecutor:
                    del pending[index]
                    yield claims[index], Failure("its worker died")


def _portable(claim: Claim) -> Claim | str:
    """A shipped claim travels as its id, and any other by value."""
    key = claim.paper.key if claim.paper is not None else ""
    package = sys.modules.get(f"{__package__}.papers.{key}")
    shipped = key in SHIPPED and package is not None and package.paper is claim.paper
    return claim.id if shipped and package and claim.name in package.paper else claim


def _attempt(index: int, claim: Claim | str, seed: int, timeout: float | None) -> tuple[int, Outcome]:
    try:
        if isinstance(claim, str):
            claim = shipped_paper(claim.partition("/")[0])[claim]
        return index, decide(claim, seed, timeout)
    except InputError as error:
        return index, Failure(str(error), bad_input=True)
    except (Exception, SystemExit) as error:
        return index, Failure(f"{type(error).__name__}: {error}", details=traceback.format_exc())


def _keep_stdout_clean() -> None:
    """What a body prints in a worker must not mix with the caller's results."""
    sys.stdout = sys.stderr
