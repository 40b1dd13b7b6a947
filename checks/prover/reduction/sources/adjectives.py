"""What convexity, smoothness, monotonicity and Lipschitz bounds say at the points in a scene."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .....theory.terms.binders import contains, everything, value_at
from .....theory.terms.sorts import ADJECTIVES, NUMBER
from .....theory.terms.tree import Expr, call, num
from ....kernel.normal_form.polynomials import Poly, canonical
from ..derivation import Candidate
from ..elimination import represented
from ..scene import Scene
from ..shapes import distinct, key_of

_MOST_POINTS = 5


def points_of(scene: Scene, f: Expr, *, gradients: bool = False) -> list[Expr]:
    """Where a function or its gradient is applied, or only the gradient."""
    context, wanted = scene.context, key_of(scene.context, f)
    found = []
    for node in scene.terms:
        if node.op == "apply" and (node.args[0].op == "gradient" or not gradients):
            head = node.args[0].args[0] if node.args[0].op == "gradient" else node.args[0]
            if head.sort == f.sort and key_of(context, head) == wanted:
                found.append(node.args[1])
    return distinct(context, found)[: _MOST_POINTS + scene.state.effort]


def others_of(scene: Scene, f: Expr, *ops: str) -> list[Candidate]:
    return [each for each in scene.facts(*ops) if each.formula.args[0] == f]


def meaning_at(fact: Candidate, *points: Expr) -> Candidate:
    fact = fact.then("meaning", fact.formula)
    for point in points:
        fact = fact.then("instance", fact.formula, point)
    return fact


def adjectives(scene: Scene) -> Iterator[Candidate]:
    for fact in scene.facts(*ADJECTIVES):
        f, where = fact.formula.args[:2]
        points = [x for x in points_of(scene, f) if scene.is_possible(contains(where, x))]
        if fact.formula.op == "lipschitz":
            yield from (
                fact.then("bounded_gradient", fact.formula, x) for x in points_of(scene, f, gradients=True)
            )
        for x, y in itertools.permutations(points, 2):
            if scene.is_new(fact.formula, x, y):
                yield from _of_pair(scene, fact, x, y, first=points.index(x) < points.index(y))
        if fact.formula.op in ("convex", "concave"):
            yield from _chords(scene, fact, points)


def _of_pair(scene: Scene, fact: Candidate, x: Expr, y: Expr, *, first: bool) -> Iterator[Candidate]:
    statement, f = fact.formula, fact.formula.args[0]
    match statement.op:
        case "lipschitz" if first:
            yield meaning_at(fact, x, y)
        case "increasing" | "decreasing" if scene.is_possible(call("le", x, y)):
            yield meaning_at(fact, x, y)
        case "convex" | "concave" if others_of(scene, f, "smooth", "differentiable") or x in points_of(
            scene, f, gradients=True
        ):
            yield (tangent := fact.then("tangent", statement, x, y))
            if statement.op == "convex" and scene.context.truth(call("gt", mu := statement.args[2], 0)):
                slope = value_at(call("gradient", f), x)  # the Polyak-Lojasiewicz inequality
                square = (call("norm", slope) if x.sort.shape else slope) ** 2
                tangent = tangent.then("gram", slope + mu * (y - x)) if x.sort.shape else tangent
                yield tangent.giving(call("le", value_at(f, x) - value_at(f, y), square / (2 * mu)), 1)
        case "smooth":
            yield fact.then("descent_lemma", statement, x, y)
            if first:
                yield fact.then("lipschitz_gradient", statement, x, y)
            for convex in others_of(scene, f, "convex"):
                if statement.args[1] == everything(x.sort):
                    both = Candidate(statement, fact.steps + convex.steps)
                    yield both.then("interpolation", statement, convex.formula, x, y, cost=1)
                    if convex.formula.args[2] != num(0):
                        plain = both.then("less_convex", convex.formula, num(0))
                        yield plain.then("interpolation", statement, plain.formula, x, y, cost=1)


def _chords(scene: Scene, fact: Candidate, points: list[Expr]) -> Iterator[Candidate]:
    """A point that lies between two others."""
    context = scene.context
    for x, y in itertools.combinations(points, 2):
        for between in (
            point for point in points if point not in (x, y) and (point.args or x.sort == NUMBER)
        ):
            if not scene.is_new("chord", fact.formula, x, y, between):
                continue
            if x.sort == NUMBER:
                weights: list[Poly] | None = [canonical(context.form((between - x) / (y - x)))]
            else:
                weights = represented(context, between - x, [y - x])
            if weights and scene.is_possible(
                call("and", call("ge", t := weights[0].expr, 0), call("le", t, 1))
            ):
                yield meaning_at(fact, x, y, t)
