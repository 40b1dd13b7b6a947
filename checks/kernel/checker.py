"""The checker: the only code that grants ``proved``, ``refuted``, ``undefined`` or ``vacuous``."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from ...numerics.deadline import checkpoint
from ...theory.terms.functions import is_whole
from ...theory.terms.logic import negation
from ...theory.terms.sorts import NUMBER
from ...theory.terms.tree import COMPARISONS, FALSE, call, var
from .conventions import requirement_as_written
from .goals import Definedness, Goal, Rejected, Step, definedness, require
from .growth import has_order, plain_claim
from .normal_form.context import Context
from .points import is_true, undefined_part
from .problem import Point, Problem
from .rules import premises
from .well_formed import check_terms

STATUSES = PROVED, REFUTED, UNDEFINED, VACUOUS = "proved", "refuted", "undefined", "vacuous"
NOWHERE = Step("nowhere")
"""What follows shows that the claim has no value wherever the hypotheses hold, as they do at the point."""
Line = tuple[int, Goal | Definedness, Step]
"""A step of a proof, after its depth in the tree and its goal."""
Trace = list[Line]


@dataclass(frozen=True)
class Certificate:
    """A status and what shows it: the steps of a proof, or a point."""

    problem: Problem
    status: str
    steps: tuple[Step, ...] = ()
    """For an undefined claim: none, a proof that it holds where it is defined, or NOWHERE and a proof."""
    point: Point | None = None
    """The witness. For a proof, a point that meets the hypotheses, if one is known."""
    support: tuple[Step, ...] | None = None
    """If the point is a model of unknowns that are not numbers, the steps that show what it is said to be."""


def obligations(problem: Problem, *, vacuous: bool = False) -> list[Goal | Definedness]:
    """The goals that make a claim proved: each part is defined where it is reached, and last, the claim."""
    context, goals, named, waiting = Context(problem.integers), [], set(), []
    as_written = partial(requirement_as_written, problem)
    for written in (*problem.hypotheses, FALSE if vacuous else problem.claim):
        formula = problem.unfolded(written)
        # Bounds between names and numbers are always defined, and it is quicker to assume many at once.
        plain = all(not side.args and side.name not in problem.definitions for side in formula.args)
        if not plain or formula.op not in COMPARISONS:
            context, waiting = context.assume(*waiting), []
        for name in problem.needs(formula):
            if name not in named and problem.definitions[name].sort == NUMBER:
                named.add(name)
                value = problem.unfolded(problem.definitions[name])
                goals += definedness(context, value, rule=as_written)
                context = context.naming(var(name), value)
        goals += definedness(context, formula, rule=as_written)
        waiting.append(formula)
    return [*goals, Goal(context.assume(*waiting[:-1]), waiting[-1])]


def nowhere_defined(problem: Problem) -> Goal:
    """The goal that the claim has no value wherever the hypotheses hold."""
    context = obligations(problem)[-1].context
    return Goal(context.assume(call("defined", problem.unfolded(problem.claim))), FALSE)


def walk(goals: Sequence[Goal | Definedness], steps: Sequence[Step]) -> Iterator[Line]:
    """Check a proof of some goals."""
    pending = [(0, goal) for goal in reversed(goals)]
    for step in steps:
        checkpoint()
        require(pending, "the proof goes on past its end")
        depth, goal = pending.pop()
        try:
            side, main = premises(goal, step)
        except Rejected as error:
            error.at = goal, step
            raise
        yield depth, goal, step
        pending += [(depth + 1, each) for each in reversed([*side, *main])]
    require(not pending, "the proof ends too soon")


def status_at(problem: Problem, point: Point) -> str | None:
    """Refuted, undefined or proved at this one point, or None if the point does not meet the hypotheses."""
    require(point.keys() == problem.over.keys(), "the point must give a value to each variable, and no other")
    for name, value in point.items():
        real = not value.variables and value.sort == NUMBER and undefined_part(value) is None
        require(real, f"the value of {name} is not a real number")
    if not all(is_true(is_whole(point[name])) for name in sorted(problem.integers)):
        return None
    for index, formula in enumerate((*problem.hypotheses, negation(problem.claim))):
        constant = problem.at(formula, point)
        if undefined_part(constant) is not None:
            return UNDEFINED
        if not is_true(constant):
            return PROVED if index == len(problem.hypotheses) else None
    return REFUTED


def _status_in(problem: Problem, point: Point, support: Sequence[Step], *, refuting: bool) -> str:
    """The same for a model, by the steps that support it."""
    from .models.conditions import replayed  # the scalar claims do without its import

    goals, proof, undefined = replayed(problem, point, support, refuting=refuting)
    list(walk(goals, proof))
    return UNDEFINED if undefined is not None else REFUTED if refuting else PROVED


def check(certificate: Certificate) -> Trace:
    """Accept a certificate and give the trace of its proof, or raise ArithmeticError."""
    problem, point, support = certificate.problem, certificate.point, certificate.support
    status, steps = certificate.status, certificate.steps
    written = [problem.claim, *problem.hypotheses, *problem.definitions.values(), *(point or {}).values()]
    check_terms([*written, *(term for step in (*steps, *(support or ())) for term in step.terms)])
    if has_order(problem):
        problem, status, steps = plain_claim(problem, status, steps)
    is_nowhere = status == UNDEFINED and NOWHERE in steps[:1]
    if point is not None:
        wanted = PROVED if is_nowhere else status
        if support is None:
            found = status_at(problem, point)
        else:
            found = _status_in(problem, point, support, refuting=wanted != PROVED)
        require(found == wanted, f"the claim is not {status} at its point")
    if status in (PROVED, VACUOUS):
        return list(walk(obligations(problem, vacuous=status == VACUOUS), steps))
    require(point is not None, "a witness is a point")
    require(status == UNDEFINED or not steps, "a witness is a point, with no steps")
    if is_nowhere:
        return list(walk([nowhere_defined(problem)], steps[1:]))
    return list(walk(obligations(problem)[-1:], steps)) if steps else []
