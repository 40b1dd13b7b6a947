"""Forged certificates, written as rows of text, and mpmath's judgement of goals.

A forgery is ``(hypotheses, claim, proof)`` or ``(hypotheses, claim, proof, refusal)``.

* The hypotheses are parted by ``;``, and ``a := 1/x`` is a definition. ``n`` and ``k`` are integers.
* The steps are parted by ``|``, and each is ``rule text: term; term``. They go in order to the goals that are
  not evident. Every other goal is said to be evident.
* The refusal is the start of the message of the one ``require`` that stands in the way. By default it is that
  a goal is not evident, and mpmath must then find that goal false.
"""

import itertools
import os
import sys
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, partial
from types import SimpleNamespace

import pytest
from lemmata.checks.kernel import goals
from lemmata.checks.kernel.checker import Certificate, check, obligations
from lemmata.checks.kernel.goals import Definedness, Step
from lemmata.checks.kernel.problem import Problem
from lemmata.checks.kernel.rules import premises
from lemmata.theory.errors import InputError
from lemmata.theory.notation import read_expression, read_formula
from lemmata.theory.terms.domains import Domain
from lemmata.theory.terms.tree import Expr

NAMES, INTEGERS = "abknstxy", frozenset("kn")
GRID = [*map(Fraction, "0 1 -1 1/2 -1/2 2 -2 3/2 -3/2 1/3 3 -3 4 5 9/10 1/10 100".split())]  # noqa: SIM905
NOT_EVIDENT = "the goal is not evident"


@cache
def read(text):
    try:
        return read_expression(text, NAMES)
    except InputError:
        return read_formula(text, NAMES)


def parts(text, mark):
    return [part.strip() for part in text.split(mark) if part.strip()]


def problem_of(hypotheses, claim):
    rows = [parts(each, ":=") for each in parts(hypotheses, ";")]
    given = tuple(read(row[0]) for row in rows if len(row) == 1)
    definitions = {row[0]: read(row[1]) for row in rows if len(row) == 2}
    names = read(claim).variables.union(*(each.variables for each in (*given, *definitions.values())))
    over = {name: Domain(integer=name in INTEGERS) for name in sorted(names - definitions.keys())}
    return Problem(read(claim), over, given, definitions)


def step_of(text):
    head, _, terms = text.partition(":")
    rule, _, words = head.partition(" ")
    return Step(rule, tuple(map(read, parts(terms, ";"))), words)


def completed(problem, proof, status="proved"):
    """The steps are fitted to the goals that the kernel gives, so that a premise it forgets is not missed."""
    written, steps = [*(map(step_of, parts(proof, "|")) if isinstance(proof, str) else proof)], []
    pending = obligations(problem, vacuous=status == "vacuous")
    while pending:
        goal = pending.pop(0)
        if isinstance(goal, Definedness):
            skips = goal.unmet and written and written[0].rule == "defined"
            steps.append(written.pop(0) if skips else Step("defined", goal.unmet))
        else:
            steps.append(written.pop(0) if written and not goal.is_evident else Step("evident"))
        pending[:0] = itertools.chain(*premises(goal, steps[-1]))
    assert not written, "some steps were not needed"
    return Certificate(problem, status, tuple(steps))


@contextmanager
def waiving(refusal, times):
    """The kernel overlooks the first failures of the requirement with this message."""
    strict, waived = goals.require, []

    def lenient(condition, otherwise):
        if condition or len(waived) == times or not otherwise.startswith(refusal):
            return strict(condition, otherwise)
        return waived.append(otherwise)

    with pytest.MonkeyPatch.context() as patch:
        for name, module in list(sys.modules.items()):
            if name.startswith(goals.__package__) and getattr(module, "require", None) is strict:
                patch.setattr(module, "require", lenient)
        yield


def grid(names, integers):
    names = sorted(names)
    axes = [[x for x in GRID if x.denominator == 1 or name not in integers] for name in names]
    return (dict(zip(names, values, strict=True)) for values in itertools.product(*axes))


def judged(oracle, tree, point):
    """The oracle's value. With the point written in, it can see a tie between sides that are the same."""
    if (value := oracle.value(tree, point)) is not NotImplemented:
        return value
    return oracle.value(tree.substitute({k: x for k, x in point.items() if isinstance(x, Fraction)}), point)


def fails_at(oracle, goal, point):
    """Whether a point is a counterexample to a goal, or NotImplemented where mpmath cannot tell."""
    if any(1e-40 < point[name] % 1 < 1 - 1e-15 for name in goal.context.integers & point.keys()):
        return False
    wanted = [(fact, 1) for fact in goal.context.facts]
    if isinstance(goal, Definedness):
        wanted += [(goal.tree, None), *([(Expr("or", goal.known, Expr("and")), 1)] if goal.known else [])]
    else:
        wanted.append((goal.claim, 0))
    verdict = True
    for tree, value in reversed(wanted):
        if (found := judged(oracle, tree, point)) is NotImplemented:
            verdict = NotImplemented
        elif found != value:
            return False
    return verdict


def is_false(oracle, problem, status):
    """Whether some point of the grid shows that a problem is not proved, or is not vacuous."""
    claim = Expr("or") if status == "vacuous" else problem.claim
    whole = problem.at(Expr("or", Expr("not", Expr("and", *problem.hypotheses)), claim), {})
    return any(oracle.value(whole, point) in (0, None) for point in grid(problem.over, problem.integers))


def refuses(oracle, hypotheses, claim, proof, refusal=NOT_EVIDENT, *, status="proved", times=1):
    """The claim is false, the kernel refuses its proof, and one premise alone is the reason."""
    problem = problem_of(hypotheses, claim)
    assert is_false(oracle, problem, status)
    with waiving(refusal, times):
        certificate = completed(problem, proof, status)
    with pytest.raises(goals.Rejected, match=refusal):
        check(certificate)
    with waiving(refusal, times):
        trace = check(certificate)
    for goal in (goal for _, goal, step in trace if step.rule == "evident" and not goal.is_evident):
        names = goal.claim.variables.union(*(fact.variables for fact in goal.context.facts))
        assert any(fails_at(oracle, goal, point) is True for point in grid(names, goal.context.integers))


@pytest.fixture(scope="session")
def kernel(oracle):
    return SimpleNamespace(
        read=read,
        problem=problem_of,
        step=step_of,
        completed=completed,
        waiving=waiving,
        refuses=partial(refuses, oracle),
        judged=partial(judged, oracle),
        fails_at=partial(fails_at, oracle),
        scale=int(os.environ.get("LEMMATA_FUZZ", "1")),
    )
