"""Instances of quantified facts, and what equations say of the terms that contain their sides."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.binders import contains, parameter_of, value_at
from .....theory.terms.functions import FUNCTIONS
from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.sorts import NUMBER, OUTCOME
from .....theory.terms.tree import Expr, call, var
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP, ONE, Atom
from ....kernel.normal_form.structure import Linear, as_term
from ...solving import collect
from ..derivation import Candidate, applying
from ..optima import stationary_points
from ..scene import Scene
from ..shapes import distinct, head_of, is_holder, is_indicator, key_of, outermost

_MOST_VALUES = 6  # of one variable, in one round


def solved(context: Context, x: Expr, pattern: Expr, term: Expr) -> Expr | None:
    """The value of x at which a pattern that is linear in it equals a term."""
    if pattern == x:
        return term
    with suppress(ArithmeticError):
        if x.sort == pattern.sort == NUMBER:
            parts = collect(context.form(pattern - term), lambda atom: x.name in atom.expr.variables)
            slope, rest = parts.pop(((Atom.leaf(x), 1),), None), parts.pop((), ONE * 0)
            return None if parts or slope is None else (-rest * context.power(slope, -1)).expr
        if x.sort == pattern.sort and x.sort.shape:
            words = Linear(context).combination(pattern - term)
            if (slope := words.pop(((Atom.leaf(x), False),), None)) is not None:
                value = as_term({word: -c * context.power(slope, -1) for word, c in words.items()}, x.sort)
                return None if x.name in value.variables else value
    return None


def _arguments(term: Expr) -> Iterator[tuple[object, Expr]]:
    """What the functions in a term are applied to, under its binders too, each with its place in the call."""
    for node in term.nodes(under_binders=True):
        if node.op == "apply" and not node.args[1].loose:
            place = sum(inner.op == "apply" for inner in _spine(node))
            yield (head_of(node), place), node.args[1]


def _spine(term: Expr) -> Iterator[Expr]:
    while term.op in ("apply", "gradient"):
        yield term
        term = term.args[0]


def _aligned(pattern: Expr, term: Expr, x: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The parts of a pattern that mention x, each with the part of a like term that stands in its place."""
    if x.name in pattern.variables and not (pattern.op == "lambda") > (term.op == "lambda"):
        if not pattern.loose and not term.loose and pattern.sort == term.sort:
            yield pattern, term
        if pattern.op == term.op and len(pattern.args) == len(term.args):
            for pair in zip(pattern.args, term.args, strict=True):
                yield from _aligned(*pair, x)


def values_for(scene: Scene, x: Expr, body: Expr, hidden: frozenset[str] = frozenset()) -> list[Expr]:
    """Values of x at which a formula or a term may mention what the scene does."""
    context = scene.context
    if x.sort == OUTCOME:
        return [term for term in scene.terms if term.op == "var" and term.sort == OUTCOME]
    patterns = [(place, arg) for place, arg in _arguments(body) if x.name in arg.variables]
    present = dict.fromkeys(pair for term in scene.terms for pair in _arguments(term))
    pairs = [(pattern, arg) for where, arg in present for place, pattern in patterns if place == where]
    if not patterns or x.sort.shape:
        shapes = [
            node for node in body.nodes(under_binders=True) if node.op in ("integral", "inner", "norm", "sup")
        ]
        shapes += [node for node in body.nodes(under_binders=True) if node.op in FUNCTIONS and not patterns]
        pairs += [
            pair
            for shape in shapes
            for term in (
                *scene.terms,
                *(node for seed in scene.seeds for node in seed.nodes() if node.op in FUNCTIONS),
            )
            if term.op == shape.op
            for pair in _aligned(shape, term, x)
        ]
    values = [solved(context, x, *pair) for pair in dict.fromkeys(pairs) if pair[0].sort == pair[1].sort]
    if not patterns:
        values += _best_values(scene, x, body) if x.sort == NUMBER and body.op in INEQUALITIES else []
        names = frozenset().union(*(term.variables for term in scene.seeds))
        values += [var(name) for name in sorted(names) if x.sort == NUMBER and _is_number(scene, name)]
        values += [
            term
            for term, when in scene.terms.items()
            if term.sort == x.sort and term.op in ("var", "apply") and not (when and x.sort == NUMBER)
        ]
    return distinct(
        context, (value for value in values if value is not None and not value.variables & hidden)
    )


def _best_values(scene: Scene, x: Expr, inequality: Expr) -> list[Expr]:
    """Where a bound is tightest: by itself, or as Chernoff's bound on the chance of passing a level."""
    context, (small, large) = scene.context, inequality.args[:: 1 if inequality.op[0] == "l" else -1]
    if x.name not in small.variables or x.name not in large.variables:
        objectives = [large - small]
    else:
        nodes = (node for seed in scene.seeds for node in seed.nodes(under_binders=True))
        sides = (
            side
            for node in nodes
            if is_indicator(node) and node.args[0].op in INEQUALITIES
            for side in node.args[0].args
        )
        rate = call("log", large) if small.op == "integral" else large
        objectives = [rate + sign * x * level for level in sides if not level.loose for sign in (-1, 1)]
    with suppress(*GIVES_UP):
        return [point for each in objectives for point in stationary_points(context, x, context.form(each))]
    return []


def _is_number(scene: Scene, name: str) -> bool:
    return any(var(name) in seed.nodes(under_binders=True) for seed in scene.seeds)


def instances_of(scene: Scene, fact: Candidate) -> Iterator[Candidate]:
    """A fact with values for all of its leading quantifiers."""
    statement = fact.formula
    if statement.op != "forall":
        yield fact
        return
    x = parameter_of(statement.args[1], scene.taken | statement.variables)
    values = values_for(scene, x, value_at(statement.args[1], x), frozenset([x.name]))
    inside = [value for value in values if scene.is_possible(contains(statement.args[0], value))]
    for value in inside[: _MOST_VALUES + 2 * scene.state.effort]:
        doubt = 0 if scene.context.truth(contains(statement.args[0], value)) else 2
        yield from instances_of(scene, fact.then("instance", statement, value, cost=0.3 + doubt))


def instances(scene: Scene) -> Iterator[Candidate]:
    """Of each fact, those that bring in the fewest new points, until the search tries harder."""
    for fact in scene.facts("forall"):
        found = list(itertools.islice(instances_of(scene, fact), 40))
        if found and not (scene.state.effort and scene.round > 1 and scene.outer is None):
            present = {key for term in scene.terms for key in _points(scene.context, term)}
            indices = {key for _, key in present}
            new = [_points(scene.context, each.formula) - present for each in found]
            novelty = [(len({key for _, key in points} - indices), len(points)) for points in new]
            is_near = scene.state.effort or not min(novelty)[0] or min(novelty)[1] < 2
            found = [
                each for each, count in zip(found, novelty, strict=True) if is_near and count == min(novelty)
            ]
        yield from found


def _points(context: Context, term: Expr) -> set[tuple[object, object]]:
    return {(place, key_of(context, arg)) for place, arg in _arguments(term) if arg.sort != OUTCOME}


def congruences(scene: Scene) -> Iterator[Candidate]:
    """A term equals itself with one side of an equation in the place of the other."""
    context = scene.context
    equations = [
        *scene.facts("eq"),
        *(each for each in scene.comparisons if each.formula.op == "eq" and each.cost < 1.5),
    ]
    holders = [
        node
        for formula in (
            *scene.seeds,
            *(each.formula for each in scene.comparisons if not _is_congruence(each, scene)),
        )
        for node in outermost(formula, is_holder)
    ]
    for equation in equations:
        sides = equation.formula.args
        for old, new in (sides, sides[::-1]):
            if old.op not in ("var", "apply") or old in set(new.nodes()):
                continue
            wanted = key_of(context, old)
            for holder in dict.fromkeys(holders):
                inner = (
                    node
                    for node in holder.nodes()
                    if node != holder and node.op == old.op and node.sort == old.sort
                )
                for node in inner:
                    if head_of(node) == head_of(old) and key_of(context, node) == wanted:
                        step = applying("congruence", holder, node, new)
                        yield Candidate(step.formula, equation.steps + step.steps, equation.cost + 1.5)
            break


def _is_congruence(candidate: Candidate, scene: Scene) -> bool:
    """One that has come from as many substitutions as the effort allows."""
    return candidate.cost > 3 + 2 * scene.state.effort and any(
        step.text == "congruence" for step in candidate.steps
    )
