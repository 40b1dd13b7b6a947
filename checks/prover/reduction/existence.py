"""Showing that a gradient, an integral or an extremum exists."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ....theory.terms.binders import BINDERS, EXTREMA, region, value_at
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr, call, num
from ...kernel.normal_form.polynomials import ONE, ZERO
from ..solving import collect
from .derivation import Candidate, applying
from .elimination import solve
from .scene import Scene
from .shapes import form_with_cases, key_of, structured_nodes, written
from .sources.extrema import points_for
from .sources.instances import instances_of, values_for


def known_terms(scene: Scene) -> list[Expr]:
    """The terms that the facts mention outside binders."""
    facts = (fact.args[0] if fact.op == "defined" else fact for fact in scene.context.facts)
    return list(dict.fromkeys(node for fact in facts for node in structured_nodes(fact)))


def mentioned(scene: Scene, term: Expr) -> Iterator[Candidate]:
    """The instances of facts, and the terms of sums, that mention terms like this one."""
    for fact in scene.facts("forall"):
        yield from (
            each
            for each in itertools.islice(instances_of(scene, fact), 12)
            if any(node.op == term.op for node in structured_nodes(each.formula))
        )
    for binder in (
        node for node in known_terms(scene) if node.op in BINDERS and node.op not in ("forall", "exists")
    ):
        x = scene.new_variable(binder.args[1])
        if any(node.op == term.op for node in structured_nodes(value_at(binder.args[1], x))):
            yield from (
                applying("term_exists", binder, point)
                for point in values_for(scene, x, value_at(binder.args[1], x), frozenset([x.name]))[:4]
            )


def reasons(scene: Scene, statement: Expr) -> Iterator[Candidate]:
    """Ways in which the term of a statement ``finite(term)`` may be shown to exist."""
    term, context = statement.args[0], scene.context
    if term.op == "apply":
        for fact in scene.facts("differentiable", "smooth"):
            if key_of(context, call("gradient", fact.formula.args[0])) == key_of(context, term.args[0]):
                yield fact.then("gradient_exists", fact.formula, term.args[1])
    sources = list(mentioned(scene, term))
    wanted = key_of(context, term)
    yield from (
        each
        for each in sources
        if any(
            node.op == term.op and node.sort == term.sort and key_of(context, node) == wanted
            for node in structured_nodes(each.formula)
        )
    )
    if term.op in BINDERS and region(term).op == "var":
        yield applying("finite_set", statement)
    if term.op == "integral":
        yield from _of_integral(scene, statement, sources)
    elif term.op in EXTREMA:
        yield from _of_extremum(scene, statement)


def _of_integral(scene: Scene, statement: Expr, sources: list[Candidate]) -> Iterator[Candidate]:
    """It is a combination of integrals that exist, or is dominated by one."""
    term, context = statement.args[0], scene.context
    x = scene.new_variable(term.args[1])
    others: dict[Expr, tuple] = dict.fromkeys(known_terms(scene), ())
    others |= {
        node: each.steps for each in sources for node in structured_nodes(each.formula) if node not in others
    }
    others = {
        node: steps
        for node, steps in others.items()
        if node.op == "integral"
        and node.args[0] == term.args[0]
        and node.sort == NUMBER
        and node != term
        and context.truth(call("finite", node)) is not (None if not steps else False)
    }

    def rows(body: Expr) -> dict:
        return collect(form_with_cases(context, body), lambda atom: x.name in atom.expr.variables)

    def using(name: str, constant: Expr, weights: dict[Expr, Expr]) -> Candidate:
        steps = tuple(step for node in weights for step in others[node])
        return Candidate(statement, steps).then(
            name, statement, constant, *(t for node, c in weights.items() for t in (c, node))
        )

    bodies = {node: value_at(node.args[1], x) for node in others}
    if term.sort == NUMBER and (
        weights := solve(context, rows(value_at(term.args[1], x)), [{(): ONE}, *map(rows, bodies.values())])
    ):
        yield using(
            "combination_exists",
            written(weights[0]),
            {node: written(c) for node, c in zip(bodies, weights[1:], strict=True) if c != ZERO},
        )
    is_probability = term.args[0].op in ("probability", "conditional")
    if is_probability:
        yield using("domination", num(1), {})
    large = [
        node
        for node, body in bodies.items()
        if body.variables - {x.name} <= term.variables | context.integers and _is_size(body)
    ]
    if large:
        yield using("domination", num(int(is_probability)), dict.fromkeys(large[:4], num(4)))


def _is_size(body: Expr) -> bool:
    return body.op in ("abs", "norm", "exp") or (
        body.op == "pow" and body.args[1].op == "num" and body.args[1].number % 2 == 0
    )


def _of_extremum(scene: Scene, statement: Expr) -> Iterator[Candidate]:
    """Some side of a fact bounds it."""
    term = statement.args[0]
    sides = [
        side
        for fact in scene.context.facts
        if fact.op in ("le", "ge", "lt", "gt", "defined")
        for side in (fact.args[0].args if fact.op == "defined" else fact.args)
    ]
    bounds = [side for side in dict.fromkeys(sides) if side.sort == NUMBER and term not in set(side.nodes())]
    points = points_for(scene, term, region(term))
    for point, bound in itertools.islice(itertools.product(points, bounds), 6):
        yield applying("extremum_exists", statement, point, bound)
