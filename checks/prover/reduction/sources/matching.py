"""Instances of quantified facts, at the values with which their terms match those of a goal."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from .....theory.terms.binders import contains, parameter_of, value_at
from .....theory.terms.logic import INEQUALITIES, negation, oriented
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import ARITHMETIC, COMPARISONS, Expr
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ..declarations import is_declaration
from ..derivation import Candidate
from ..scene import Scene
from ..shapes import head_of, is_same, outermost
from .instances import solved

Values = dict[Expr, Expr]
_MOST_MATCHES, _MOST_INSTANCES = 12, 4


def matches(scene: Scene) -> Iterator[Candidate]:
    return _matches(scene, scene.facts("forall", "or"))


def matches_beyond_indices(scene: Scene) -> Iterator[Candidate]:
    """Without the facts about indices alone, whose instances are better chosen by the terms of sequences."""

    def is_indexed(fact: Expr) -> bool:
        return (
            fact.args[0].op == "range" and is_indexed(fact.args[1].args[1])
            if fact.op == "forall"
            else fact.op != "or"
        )

    return _matches(scene, [each for each in scene.facts("forall", "or") if not is_indexed(each.formula)])


def _matches(scene: Scene, facts: Sequence[Candidate]) -> Iterator[Candidate]:
    """Of each fact, the instances that bring in the fewest terms that the seeds lack."""
    context = scene.context
    terms = [*dict.fromkeys(part for seed in scene.seeds for part in _parts(seed))]
    members = [each.formula for each in scene.facts("apply")]
    for fact in facts:
        if fact.steps or is_declaration(fact.formula) or not scene.is_new("match", fact.formula, len(terms)):
            continue
        variables, guards, conclusion = _opened(fact.formula, scene.taken)
        patterns = sorted(dict.fromkeys(_parts(conclusion)), key=lambda part: -part.size)
        found = _Matcher(context, variables).all([*patterns, *guards], [*terms, *members], {})
        choices = dict.fromkeys(
            tuple(each[x] for x in variables) for each in itertools.islice(found, _MOST_MATCHES)
        )
        instances = [each for values in choices if (each := _instance(scene, fact, values))]
        present = {atom for seed in scene.seeds for atom in scene.atoms_of(seed)}
        novelty = {each: len(set(scene.atoms_of(each.formula)) - present) for each in instances}
        yield from [each for each in instances if novelty[each] == min(novelty.values())][:_MOST_INSTANCES]


def _opened(fact: Expr, taken: frozenset[str]) -> tuple[list[Expr], list[Expr], Expr]:
    """The variables of a fact, that they are in their abstract sets, and what it concludes."""
    variables: list[Expr] = []
    guards: list[Expr] = []
    while fact.op in ("forall", "or") and fact.args:
        if fact.op == "forall":
            variables.append(parameter_of(fact.args[1], taken.union(x.name for x in variables)))
            guards += [each for each in [contains(fact.args[0], variables[-1])] if each.op == "apply"]
        fact = value_at(fact.args[1], variables[-1]) if fact.op == "forall" else fact.args[-1]
    return variables, guards, fact


def _instance(scene: Scene, fact: Candidate, values: Sequence[Expr]) -> Candidate | None:
    """With each guard as one more thing to prove."""
    pending = list(values)
    while (statement := fact.formula).op in ("forall", "or") and statement.args:
        if statement.op == "forall":
            needs = [contains(statement.args[0], pending[0])]
            fact = fact.then("instance", statement, pending.pop(0), cost=0.1)
        else:
            needs = [*map(negation, statement.args[:-1])]
            steps = (*fact.steps, *(Step("have", (need,)) for need in needs))
            fact = Candidate(statement.args[-1], steps, fact.cost)
        if not all(map(scene.is_possible, needs)):
            return None
        fact = fact.giving(fact.formula, 0 if all(map(scene.context.truth, needs)) else 0.5)
    return fact


def _parts(term: Expr) -> Iterator[Expr]:
    """Those outside its binders that apply a function or an operator."""
    return (node for node in term.nodes() if _is_rigid(node) and not node.sort.is_function)


def _is_rigid(term: Expr) -> bool:
    """Whether only a term with the same operation can match it."""
    if term.is_formula:
        return term.op == "apply"
    return bool(term.args) and (term.op not in ARITHMETIC or term.op == "pow") and term.op != "range"


class _Matcher:
    """Matching up to arithmetic. It may err either way, since every instance of a fact is true."""

    def __init__(self, context: Context, variables: Sequence[Expr]) -> None:
        self.context, self.variables = context, variables
        self._bound: set[str] = set()  # the variables at which binders were opened

    def free(self, pattern: Expr, values: Values) -> list[Expr]:
        return [x for x in self.variables if x not in values and x.name in pattern.variables]

    def all(self, patterns: Sequence[Expr], terms: Sequence[Expr], values: Values) -> Iterator[Values]:
        """Values for every variable, each from some pattern that matches some term."""
        if len(values) == len(self.variables):
            yield values
        for index, pattern in enumerate(patterns):
            for term in terms if self.free(pattern, values) else ():
                for more in self.match(pattern, term, values):
                    yield from self.all(patterns[index + 1 :], terms, more)

    def match(self, pattern: Expr, term: Expr, values: Values) -> Iterator[Values]:
        if pattern.sort != term.sort:
            return
        if not self.free(pattern, values):
            known = pattern.replace(values)
            if is_same(self.context, known, term):
                yield values
        elif pattern.op == "var":
            if self._bound.isdisjoint(term.variables) and (term.op == "var" or not term.sort.parts):
                yield values | {pattern: term}
        elif pattern.op in INEQUALITIES and term.op in INEQUALITIES:
            yield from self.match(oriented(pattern)[0], oriented(term)[0], values)
        elif pattern.op == term.op == "lambda":
            x = parameter_of(term, self.context.variables.union(pattern.variables, self._bound))
            self._bound.add(x.name)
            yield from self.match(value_at(pattern, x), value_at(term, x), values)
        elif pattern.op in ARITHMETIC and not _is_rigid(pattern):
            yield from self._arithmetic(pattern, term, values)
        else:
            yield from self._arguments(pattern, term, values)

    def _arguments(self, pattern: Expr, term: Expr, values: Values) -> Iterator[Values]:
        if pattern.op != term.op or len(pattern.args) != len(term.args):
            return
        if pattern.op == "apply" and head_of(pattern) not in (head_of(term), *self.variables):
            return
        is_symmetric = pattern.op in ("inner", "max", "min") or (pattern.op in COMPARISONS)
        for args in (term.args, term.args[::-1])[: 1 + is_symmetric]:
            found = [values]
            for pair in zip(pattern.args, args, strict=True):
                found = [more for each in found[:_MOST_INSTANCES] for more in self.match(*pair, each)]
            yield from found

    def _arithmetic(self, pattern: Expr, term: Expr, values: Values) -> Iterator[Values]:
        """First the functions within it. A last variable is solved for, and several must stand alike."""
        free = self.free(pattern, values)
        rigid = next((part for part in outermost(pattern, _is_rigid) if self.free(part, values)), None)
        if rigid is not None:
            for part in outermost(term, _is_rigid):
                for more in self.match(rigid, part, values):
                    yield from self.match(pattern, term, more)
        elif len(free) == 1:
            if (value := solved(self.context, free[0], pattern.replace(values), term)) is not None:
                yield from self.match(free[0], value, values)
        elif pattern.op == term.op and len(pattern.args) == 2 < len(term.args) and term.sort == NUMBER:
            grouped = Expr(term.op, Expr(term.op, *term.args[:-1]), term.args[-1])
            yield from self._arguments(pattern, grouped, values)
        else:
            yield from self._arguments(pattern, term, values)
