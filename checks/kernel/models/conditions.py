"""What must be proved for a model to refute a claim, to leave it undefined, or to meet its hypotheses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ....theory.terms.binders import as_set, contains, parameter_of, reduced, value_at
from ....theory.terms.kinds import Kind
from ....theory.terms.logic import negation
from ....theory.terms.sorts import NUMBER, Sort, dimensions, is_random
from ....theory.terms.tree import INFINITY, TRUE, Expr, var
from ..goals import Goal, Rejected, Step, require
from ..normal_form.context import Context
from ..problem import Point, Problem
from .arithmetic import ONE, ZERO, add, scalar
from .binders import Integers, parts
from .copies import value_with_copies
from .recursion import Recursion
from .scope import Choice, Scope, Undefined
from .unfolding import Unfolding
from .values import COPIES, NUMBERING, OUTCOMES, WEIGHTS, entries, written_sort

MOST_DIMENSIONS, MOST_OUTCOMES = 64, 256


def interpret(problem: Problem, point: Point, scope: Scope, more: Mapping[str, Expr]) -> Unfolding:
    """The model, ready to give values. Its dimensions are whole numbers, but nothing else is checked."""
    unfolding = Unfolding(scope, {**problem.definitions, **point, **more})
    wanted = entries(problem)
    sizes = {label for sort in wanted.values() for label in dimensions(sort)}
    for name in sorted(sizes | (point.keys() - problem.over.keys() - {WEIGHTS})):
        size, most = point[name], MOST_OUTCOMES if name == OUTCOMES else MOST_DIMENSIONS
        require(size.op == "num" and size.number in range(1, most + 1), f"{name} must be from 1 to {most}")
        scope.dimensions[name] = int(size.number)
    if WEIGHTS in point:
        scope.weights = [*map(unfolding.value(point[WEIGHTS]), range(scope.dimensions[OUTCOMES]))]
    places = [mark for name, sort in wanted.items() if sort.name == "sequence" for mark in marks(point[name])]
    places += [1, scope.dimensions[COPIES]] if COPIES in point else []
    scope.window = (min(places), max(places)) if places else None
    for name, kind in problem.over.items():
        if isinstance(kind, Kind) and kind.on is not None:
            unfolding.domains[name] = unfolding.value(as_set(kind.on))
    return unfolding


def marks(value: Expr) -> set[int]:
    """The numbers with which a sequence compares its indices."""
    tests = (node for node in value.nodes(under_binders=True) if node.is_formula)
    return {int(x.args[1].number) for x in tests if [arg.op for arg in x.args] == ["bound", "num"]}


def recursions(point: Point) -> list[str]:
    """The entries that mention entries."""
    return [name for name, value in point.items() if value.variables - {NUMBERING.name}]


def _well_formed(problem: Problem, point: Point) -> dict[str, Sort]:
    """The sorts of the entries, if the model has just those that it should, and they are constant."""
    wanted = entries(problem) | ({COPIES: NUMBER} if COPIES in point else {})
    sorts = {name: written_sort(sort) for name, sort in wanted.items()}
    require({name: x.sort for name, x in point.items()} == sorts, "each unknown needs a value of its sort")
    reserved = {NUMBERING.name, OUTCOMES, WEIGHTS, COPIES}
    require(reserved.isdisjoint((*problem.over, *problem.definitions)), "a name is reserved")
    require(NUMBERING.name not in wanted and problem.definitions.keys().isdisjoint(wanted), "a name is taken")
    for name, value in point.items():
        allowed = {NUMBERING.name, *(wanted if wanted[name].name == "sequence" else ())}
        require(value.variables <= allowed and not value.loose, f"the value of {name} is not constant")
    if COPIES in point:  # what is unfolded apart from the formulas must not reach the copies
        terms = [as_set(kind.on) for kind in problem.over.values() if isinstance(kind, Kind) and kind.on]
        used = {name for term in (*terms, *(point[x] for x in recursions(point))) for name in term.variables}
        require(all(name in wanted and not is_random(wanted[name]) for name in used), "a value uses copies")
    return wanted


def admitted(problem: Problem, point: Point, choose: Choice) -> Unfolding:
    """The model, with the needs under which its values are what they should be."""
    wanted, recursive = _well_formed(problem, point), recursions(point)
    scope = Scope({*wanted, *problem.definitions}, choose)
    scope.is_explicit = not any(sort.parts for sort in wanted.values())
    try:
        unfolding = interpret(problem, point, scope, {})
        Recursion(unfolding, {name: problem.over[name].values for name in recursive}).justify()
        for name in (name for name in wanted if name not in recursive):
            _total(unfolding, unfolding.value(point[name]), wanted[name], unfolding.domains.get(name))
    except Undefined:
        raise Rejected("a value of the model is undefined") from None
    for weight in scope.weights:
        scope.need(scope.compare("gt", weight, ZERO))
    scope.need(scope.compare("eq", add(scope.weights or [ONE]), ONE))
    for name in sorted(problem.integers):
        scope.need(scope.compare("eq", scalar("floor", value := unfolding.value(var(name))), value))
    return unfolding


def _total(unfolding: Unfolding, value: Any, sort: Sort, domain: Any) -> None:
    """Unfold a function throughout its domain, which leaves the needs for it to have values."""
    scope = unfolding.scope
    if sort.name == "measure" and value[0] == "lebesgue":
        scope.need(scope.compare("le", *value[1:]))
    if not sort.is_function:
        return
    argument, result = sort.parts
    where = domain if domain is not None and argument == NUMBER else lambda _: TRUE
    where = Integers(scope, -INFINITY, INFINITY) if sort.name == "sequence" else where
    list(parts(scope, where, argument, lambda x: _total(unfolding, value(x), result, domain)))


def examine(
    problem: Problem, point: Point, choose: Choice, *, refuting: bool
) -> tuple[list[Goal], Expr | None]:
    """Some goals, and a node that has no value if one is reached.

    If the goals are true, the model meets the hypotheses before that node. If there is none, it meets them
    all, and with ``refuting`` the claim is false in it.
    """
    unfolding, undefined = admitted(problem, point, choose), None
    scope = unfolding.scope
    try:
        for formula in (*problem.hypotheses, *[negation(problem.claim)] * refuting):
            if COPIES in point:
                scope.need(value_with_copies(unfolding, reduced(problem.at(problem.unfolded(formula), {}))))
            else:
                scope.need(unfolding.value(problem.unfolded(formula)))
    except Undefined as error:
        undefined = error.node
    return _goals(scope), undefined


def replayed(
    problem: Problem, point: Point, steps: Sequence[Step], *, refuting: bool
) -> tuple[list[Goal], Sequence[Step], Expr | None]:
    """The same by a certificate's steps, and with those of them that are to prove the goals.

    The others come first, one for each extremum in turn.
    """
    used = 0

    def choose(*_: Any) -> Sequence[Expr]:
        nonlocal used
        used += 1
        require(
            used <= len(steps) and steps[used - 1].rule == "extremum" and steps[used - 1].terms,
            "an extremum is not given",
        )
        return steps[used - 1].terms

    goals, undefined = examine(problem, point, choose, refuting=refuting)
    return goals, steps[used:], undefined


def _goals(scope: Scope) -> list[Goal]:
    """The needs of a scope. Each may use only the facts about terms that it mentions."""
    goals = []
    for guards, formula in scope.needs:
        mentioned = {node for node in Expr("and", *guards, formula).nodes() if node.variables}
        facts = [fact for fact in scope.facts if not mentioned.isdisjoint(fact.args)]
        goals += _opened(Goal(Context().assume(*guards, *facts), formula))
    return goals


def _opened(goal: Goal) -> Iterator[Goal]:
    claim = goal.claim
    if claim.op == "and":
        for part in claim.args:
            yield from _opened(goal.towards(part))
    elif claim.op == "forall":
        x = parameter_of(claim.args[1], goal.variables)
        yield from _opened(goal.given(contains(claim.args[0], x)).towards(value_at(claim.args[1], x)))
    elif claim.op == "or" and claim.args:
        yield from _opened(goal.given(*map(negation, claim.args[:-1])).towards(claim.args[-1]))
    else:
        yield goal
