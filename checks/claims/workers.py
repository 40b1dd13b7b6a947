"""Machine-checking claims one by one, here or through joblib, so that no failure stops the others."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from ...numerics.deadline import OutOfTime, deadline
from ...theory.errors import InputError
from ...theory.terms.tree import Expr
from ..prover.decide import prove
from ..verdict import Status, Verdict
from .claim import Claim
from .function_form import decide_body
from .lemmas import Standing, decide_by_lemmas
from .registry import SHIPPED, shipped_paper
from .scope import Scope, scope_of


@dataclass(frozen=True)
class Failure:
    """A claim raised, or its worker died. This is never a verdict."""

    message: str
    bad_input: bool = False
    details: str = field(default="", compare=False)


Outcome = Verdict | Failure


def decide(claim: Claim, seed: int, timeout: float | None, standing: Standing | None = None) -> Verdict:
    """The verdict on a claim's own statement or body. Of what it uses, only standing lemmas are assumed."""
    scope = scope_of(claim)
    if (statement := scope.statement) is not None:

        def given(lemmas: Sequence[Expr], goal: Expr = statement, scope: Scope = scope) -> Verdict:
            return prove(
                goal,
                scope.domains | scope.kinds,
                (*scope.given, *lemmas),
                definitions=scope.definitions,
                constant_depends_on=claim.constant_depends_on if goal is statement else (),
                witness=claim.fault.witness if claim.fault and not lemmas and goal is statement else None,
                seed=seed,
            )

        with deadline(timeout):
            return decide_by_lemmas(claim, scope, standing, given) if standing else given(())
    try:
        with deadline(timeout):
            return decide_body(claim, scope, seed)
    except OutOfTime:
        stopped = Verdict(Status.UNDECIDED, claim.text, scope.hypotheses, reason="timeout")
        return replace(stopped, evidence=(f"stopped after {timeout:g} s",))


def decide_all(
    claims: Mapping[Claim, Standing], seed: int, timeout: float | None, jobs: int
) -> Generator[tuple[Claim, Outcome], None, None]:
    """Each claim with its outcome, in the order in which they finish."""
    if jobs == 1 or not claims:
        yield from ((claim, _attempt(claim, seed, timeout, claims[claim])) for claim in claims)
        return

    from ...numerics.parallel import run_all  # joblib is slow to import

    tasks = [partial(_attempt, _portable(claim), seed, timeout, claims[claim]) for claim in claims]
    order = list(claims)
    with closing(run_all(tasks, jobs)) as finished:
        for index, outcome in finished:
            yield order[index], Failure("its worker died") if outcome is None else outcome


def _portable(claim: Claim) -> Claim | str:
    """A shipped claim travels as its id, and any other by value."""
    key = claim.paper.key if claim.paper is not None else ""
    package = sys.modules.get(f"lemmata.checks.papers.{key}")
    shipped = key in SHIPPED and package is not None and package.paper is claim.paper
    return claim.id if shipped and package and claim.name in package.paper else claim


def _attempt(claim: Claim | str, seed: int, timeout: float | None, standing: Standing) -> Outcome:
    try:
        if isinstance(claim, str):
            claim = shipped_paper(claim.partition("/")[0])[claim]
        return decide(claim, seed, timeout, standing)
    except InputError as error:
        return Failure(str(error), bad_input=True)
    except (Exception, SystemExit) as error:
        return Failure(f"{type(error).__name__}: {error}", details=traceback.format_exc())
