"""What a verdict says about a model: what fails there, and the values of its sides."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from .....numerics.enclosure.values import enclose
from .....theory.errors import InputError
from .....theory.terms.binders import OMEGA, parameter_of, value_at
from .....theory.terms.logic import negation
from .....theory.terms.sorts import NUMBER, OUTCOME
from .....theory.terms.tree import COMPARISONS, FALSE, Expr, var
from ....kernel.checker import REFUTED, UNDEFINED, Certificate
from ....kernel.models.conditions import replayed
from ....kernel.models.matrices import Matrix, entrywise
from ....kernel.models.unfolding import Environment, Unfolding
from ....kernel.problem import Problem
from ...outline import short
from ..floats.evaluation import MISFITS
from .writing import Entries, Writer


def in_words(certificate: Certificate) -> tuple[dict[str, Any], str, dict[str, str]]:
    """The values in a model that the kernel has accepted, what fails there, and the values of its sides."""
    problem, point, steps = certificate.problem, certificate.point or {}, certificate.support or ()
    writer = Writer(problem, point)
    entries, unfolding = writer.entries(), writer.unfolding
    if certificate.status == UNDEFINED:
        *_, node = replayed(problem, point, steps, refuting=True)
        return entries, f"{_named(problem, node)} has no real value", {}
    if certificate.status != REFUTED:
        return entries, "", {}
    links = problem.claim.args if problem.claim.op == "and" else ()
    false = next((link for link in links if _value(unfolding, link) == FALSE), problem.claim)
    used = problem.needs(Expr("and", *problem.given, problem.claim))
    constants = {
        name: _value(unfolding, var(name)) for name in used if problem.definitions[name].sort == NUMBER
    }
    values = {}
    for label, value in (_sides(unfolding, false) | constants).items():
        with suppress(InputError, ArithmeticError):  # it has no value, or none that can be written out
            values |= {} if value is None else {label: _in_decimals(unfolding, value)}
    proved = ", and what is not constant there is proved" * any(step.rule != "extremum" for step in steps)
    return entries, f"{short(false)} is false at the witness, in exact or ball arithmetic{proved}", values


def _named(problem: Problem, node: Expr | None) -> str:
    """A part of a problem, with the names of the indices that are bound around it."""

    def search(term: Expr, named: Expr) -> Expr | None:
        if term == node:
            return named
        if term.op == "lambda":
            x = OMEGA if term.sort.parts[0] == OUTCOME else parameter_of(named, frozenset(problem.over))
            return search(term.args[1], value_at(named, x))
        return next(filter(None, map(search, term.args, named.args)), None)

    formulas = map(problem.unfolded, (*problem.hypotheses, problem.claim, negation(problem.claim)))
    found = next(
        filter(None, (search(term, term) for term in (*formulas, *problem.definitions.values()))), node
    )
    return "a term" if found is None or found.loose else short(found)


def _value(unfolding: Unfolding, term: Expr, around: Environment = ()) -> Any:
    with suppress(*MISFITS):
        return unfolding.value(term, around)
    return None


def _sides(unfolding: Unfolding, formula: Expr, around: Environment = ()) -> dict[str, Any]:
    """Those of a comparison. If it speaks of every outcome, they are at the first where it fails."""
    if formula.op in COMPARISONS:
        return {
            "left": _value(unfolding, formula.args[0], around),
            "right": _value(unfolding, formula.args[1], around),
        }
    if formula.op == "forall" and (test := formula.args[1]).op == "lambda" and test.sort.parts[0] == OUTCOME:
        for outcome in range(len(unfolding.scope.weights)):
            if _value(unfolding, test.args[1], (outcome, *around)) == FALSE:
                return _sides(unfolding, test.args[1], (outcome, *around))
    return {}


def _in_decimals(unfolding: Unfolding, value: Expr | Matrix) -> str:
    """A supremum that is not attained is only known to lie near the best value that was tried."""

    def decimal(x: Expr) -> str:
        tried = {fact.args[1]: fact.args[0] for fact in unfolding.scope.facts if fact.args[1].op == "var"}
        return f"about {enclose(x.replace(tried)).decimal(3)}" if x.variables else enclose(x).decimal(15)

    if isinstance(value, Expr):
        return decimal(value)
    return str(Entries(Entries(row) if len(row) > 1 else row[0] for row in entrywise(decimal, value)))
