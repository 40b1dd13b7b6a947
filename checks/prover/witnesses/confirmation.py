"""From a model that floats suggest to a certificate: its exact values, and proofs of what the kernel asks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from typing import Any

from ....theory.terms.binders import parameter_of, value_at
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import ARITHMETIC, Expr, num, var
from ...kernel.checker import PROVED, UNDEFINED, Certificate
from ...kernel.goals import Goal, Rejected, Step, require
from ...kernel.models import arithmetic
from ...kernel.models.conditions import examine
from ...kernel.models.matrices import entrywise
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.laws import is_scalar
from ...kernel.problem import Point, Problem
from ..attempt import EVIDENT, SearchState
from ..reduction.calculus.integrand import Integrand, is_explicit
from ..reduction.calculus.values import value_of
from ..reduction.derivation import Derivation, Proof, Prover, Stuck
from ..reduction.shapes import has_structure
from .extrema import places, solutions
from .families.definitions import offset
from .families.parameters import Family
from .generic import generic
from .terms import array


def exact_model(
    problem: Problem, family: Family, values: Mapping[str, Fraction], state: SearchState
) -> Point:
    """The model at some values of the parameters. Only a recursion still mentions other entries."""
    parameters = {name: num(value) for name, value in values.items()} | family.solved
    unfolding = generic(problem, family.point, parameters, places)

    @cache
    def written(term: Expr) -> Expr:
        if term.op == "var" and term.sort.is_function and term.name in family.point:
            return written(family.point[term.name])
        if (
            term.loose
            or term.op in ("basis", "oo", "parameter")
            or not (term.sort == NUMBER or term.sort.shape)
        ):
            return _tidied(term.with_args([written(arg) for arg in term.args]))
        value = entrywise(partial(_closed_form, state), unfolding.value(term))
        return value if term.sort == NUMBER else array(value, term.sort)

    def recurrence(term: Expr) -> Expr:
        test, first, following = term.args[1].args
        return term.with_args([term.args[0], Expr("piecewise", test, written(first), following)])

    point = {name: written(term) for name, term in family.point.items() if name not in family.recurrences}
    return point | {name: recurrence(family.point[name]) for name in _in_order(family)}


def _closed_form(state: SearchState, constant: Expr) -> Expr:
    """A constant with its integrals and series worked out, as far as they can be."""
    integrals = (Integrand(state, Context(), node) for node in constant.nodes() if is_explicit(node))
    values = {f.node: value.formula.args[1] for f in integrals if (value := value_of(f))}
    return Context().form(constant.replace(values)).expr if values else constant


def _in_order(family: Family) -> list[str]:
    """The recurrences, each after those whose term of the same index it uses."""

    def uses(name: str) -> set[str]:
        k = var("#")
        nodes = value_at(family.point[name], k).nodes()
        terms = (x for x in nodes if x.op == "apply" and x.args[0].name in family.recurrences)
        return {x.args[0].name for x in terms if offset(x.args[1], k) == 0}

    try:
        return [*TopologicalSorter({name: sorted(uses(name)) for name in family.recurrences}).static_order()]
    except CycleError:
        raise Rejected("the recurrences are circular") from None


def _tidied(term: Expr) -> Expr:
    """Without the zeros and ones that the values of the parameters leave."""
    op, args = term.op, term.args
    if op == "piecewise" and args[1] == args[2]:
        return args[1]
    if op == "sub" and term.sort == NUMBER and args[1].op == "num":
        return args[0] if not args[1].number else term if args[1].number > 0 else args[0] + -args[1].number
    if is_scalar(term) and op in ARITHMETIC and op != "sub" and all(arg.sort == NUMBER for arg in args):
        parts = [part for arg in args for part in (arg.args if arg.op == op in ("add", "mul") else [arg])]
        return arithmetic.scalar(op, *parts)
    return term


def confirmed(problem: Problem, point: Point, status: str, prover: Prover) -> Certificate:
    """A certificate for a model, without the proof of the claim if that is its status."""
    steps: Proof = []

    def choose(*args: Any) -> Sequence[Expr]:
        steps.append(Step("extremum", tuple(places(*args))))
        return steps[-1].terms

    goals, undefined = examine(problem, point, choose, refuting=status != PROVED)
    require((undefined is not None) == (status == UNDEFINED), "the model has another status")
    steps += [step for goal in goals for step in _proof(goal, prover)]
    return Certificate(problem, status, point=point, support=tuple(steps))


def _proof(goal: Goal, prover: Prover) -> Proof:
    if goal.is_evident:
        return [EVIDENT]
    if goal.claim.op == "exists":
        return _by_example(goal, prover)
    if any(map(has_structure, (goal.claim, *goal.context.facts))):
        return Derivation(prover, goal, 2).finish()
    if (proof := prover.prove_scalar(goal, 400)) is None:
        raise Stuck
    return proof


def _by_example(goal: Goal, prover: Prover) -> Proof:
    """Some numbers exist, since these will do."""
    variables, formula = [], goal.claim
    while formula.op == "exists":
        variables.append(parameter_of(formula.args[1], goal.variables.union(x.name for x in variables)))
        formula = value_at(formula.args[1], variables[-1])
    require(formula.variables <= {x.name for x in variables}, "an example depends on other variables")
    for point in solutions(variables, formula):
        statements = [*accumulate(point, lambda each, x: value_at(each.args[1], x), initial=goal.claim)]
        with suppress(Stuck):
            derivation = Derivation(prover, goal, 1)
            for statement, x in reversed([*zip(statements, point, strict=False)]):
                derivation.theorem("example", statement, x)
            return derivation.finish()
    raise Stuck
