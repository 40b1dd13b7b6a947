"""The migration of certificates of format 1. Like any search, it only proposes a certificate to the kernel.

Format 1 holds its claim as text, and has no step for a goal that is evident or for a term that must be
defined.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..kernel.checker import PROVED, VACUOUS, Certificate, obligations
from ..kernel.goals import Definedness, Goal, Rejected, Step
from ..kernel.rules import premises
from ..prover.statements import read_point, read_problem
from .format_2 import MAX_NAMES, read_status, read_steps, read_terms, typed

_CLOSING = ("compute", "cover", "z3")  # these leave no goals, so only the kernel need run them


def read_format_1(data: Mapping[str, Any]) -> Certificate:
    """The certificate as it stands, with its claim read as release 0.1 read it."""

    def texts(value: Any, what: str) -> dict[str, str]:
        return {
            typed(k, str, what): typed(v, str, what)
            for k, v in typed(value, Mapping, what, MAX_NAMES).items()
        }

    status, claim = read_status(data), typed(data.get("claim"), Mapping, "the claim")
    given = typed(claim.get("given"), list, "the hypotheses", MAX_NAMES)
    problem = read_problem(
        typed(claim.get("statement"), str, "the statement"),
        texts(claim.get("over"), "the domains"),
        [typed(each, str, "a hypothesis") for each in given],
        texts(claim.get("definitions"), "the definitions"),
        as_format_1=True,
    )
    point = None if data.get("point") is None else read_point(problem, texts(data["point"], "the point"))
    return Certificate(problem, status, read_steps(data, read_terms(data)), point)


def completed(old: Certificate) -> Certificate:
    """The certificate with the steps that format 1 left out. Raises ArithmeticError if its own do not fit."""
    if old.status not in (PROVED, VACUOUS):
        return old
    return replace(
        old, steps=tuple(_steps(obligations(old.problem, vacuous=old.status == VACUOUS), old.steps))
    )


def _steps(goals: Sequence[Goal | Definedness], recorded: Sequence[Step]) -> Iterator[Step]:
    pending, remaining = [*reversed(goals)], iter(recorded)
    while pending:
        goal = pending.pop()
        if isinstance(goal, Definedness):
            step = Step("defined", goal.unmet)
        elif (step := Step("evident") if goal.is_evident else next(remaining, None)) is None:
            raise Rejected("the proof ends too soon")
        yield step
        if step.rule not in _CLOSING:
            side, main = premises(goal, step)
            pending += reversed([*side, *main])
    yield from remaining  # for the kernel to refuse
