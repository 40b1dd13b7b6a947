"""The checker: the only code that grants ``proved``, ``refuted``, ``undefined`` or ``vacuous``."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...numerics.deadline import checkpoint
from ...theory.notation.tree import FALSE, Expr, call, var
from ..problem import Point, Problem
from ..verdict import Status
from .context import Context
from .formulas import negation
from .points import is_true, undefined_part
from .rules import Goal, Rejected, Step, definedness, premises


@dataclass(frozen=True)
class Certificate:
    """A status and what shows it: the steps of a proof, or a point."""

    problem: Problem
    status: Status
    steps: tuple[Step, ...] = ()
    point: Point | None = field(default=None)
    """The witness. For a proof, a point that meets the hypotheses, if one is known."""


def obligations(problem: Problem, *, vacuous: bool = False) -> list[Goal]:
    """The goals that make a claim proved: each part is defined where it is reached, and last, the claim."""
    context, goals, named, waiting = Context(problem.integers), [], set(), []
    for formula in (*problem.hypotheses, FALSE if vacuous else problem.claim):
        plain = all(not side.args and side.name not in problem.definitions for side in formula.args)
        if not plain or formula.op in ("and", "or"):
            context, waiting = context.assume(*waiting), []
        for name in problem.needs(formula):
            if name not in named:
                named.add(name)
                goals += definedness(context, problem.definitions[name])
                context = context.naming(var(name), problem.definitions[name])
        goals += definedness(context, formula)
        waiting.append(formula)
    return [*goals, Goal(context.assume(*waiting[:-1]), waiting[-1])]


def walk(goals: Sequence[Goal], steps: Sequence[Step]) -> Iterator[tuple[int, Goal, Step]]:
    """Check a proof of some goals, giving each step with its goal and its depth in the tree."""
    pending = [(0, goal) for goal in reversed(goals)]
    remaining = iter(steps)
    while pending:
        checkpoint()
        depth, goal = pending.pop()
        if goal.is_evident:
            continue
        if (step := next(remaining, None)) is None:
            raise Rejected("the proof ends too soon")
        side, main = premises(goal, step)
        yield depth, goal, step
        pending += [(depth + 1, each) for each in reversed(side + main)]
    if next(remaining, None) is not None:
        raise Rejected("the proof goes on past its end")


def status_at(problem: Problem, point: Point) -> Status | None:
    """Refuted, undefined or proved at this one point, or None if the point does not meet the hypotheses."""
    if point.keys() != problem.over.keys():
        raise Rejected("the point must give a value to each variable, and to nothing else")
    for name, value in point.items():
        if value.variables or value.is_formula or undefined_part(value) is not None:
            raise Rejected(f"the value of {name} is not a real number")
    if not all(
        is_true(call("eq", call("floor", point[name]), point[name])) for name in sorted(problem.integers)
    ):
        return None
    for index, formula in enumerate((*problem.hypotheses, negation(problem.claim))):
        constant: Expr = problem.at(formula, point)
        if undefined_part(constant) is not None:
            return Status.UNDEFINED
        if not is_true(constant):
            return Status.PROVED if index == len(problem.hypotheses) else None
    return Status.REFUTED


def check(certificate: Certificate) -> list[tuple[int, Goal, Step]]:
    """Accept a certificate and give the trace of its proof, or raise ArithmeticError."""
    problem, status = certificate.problem, certificate.status
    if certificate.point is not None and status_at(problem, certificate.point) is not status:
        raise Rejected(f"the claim is not {status} at its point")
    if status in (Status.PROVED, Status.VACUOUS):
        return list(walk(obligations(problem, vacuous=status is Status.VACUOUS), certificate.steps))
    if certificate.point is None or certificate.steps:
        raise Rejected("a witness is a point, with no steps")
    return []
