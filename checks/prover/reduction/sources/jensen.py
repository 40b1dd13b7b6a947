"""Jensen's inequality for a function that is declared convex or concave."""

from __future__ import annotations

from collections.abc import Iterator

from .....theory.terms.binders import bind, value_at
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call
from ....kernel.goals import Step
from ....kernel.normal_form.polynomials import ONE, Poly, canonical
from ....kernel.theorems.forms import with_body
from ..derivation import Candidate
from ..elimination import represented
from ..scene import Average, Scene
from ..shapes import structured_nodes, written
from .adjectives import points_of


def jensen(scene: Scene) -> Iterator[Candidate]:
    """Where the function is applied to a multiple of an integral, and also at the points that it averages."""
    for fact in scene.facts("convex", "concave"):
        f = fact.formula.args[0]
        for average in scene.averages():
            points = [u for u in points_of(average.scene, f) if average.x.name in u.variables]
            for mean in points_of(scene, f):
                for weighted in (node for node in structured_nodes(mean) if node in average.integrals):
                    for u in (u for u in points if scene.is_new("Jensen", fact.formula, mean, u)):
                        if (weight := _weight(average, average.body(weighted), u)) is not None:
                            yield from _at(fact, average, mean, weighted, weight, u)


def _weight(average: Average, body: Expr, u: Expr) -> Poly | None:
    """The number by which a point is multiplied in a body."""
    context = average.scene.context
    if body.sort != u.sort:
        return None
    if u.sort != NUMBER:
        return (represented(context, body, [u]) or [None])[0]
    weight = canonical(context.form(body) * context.power(context.form(u), -1))
    return (
        weight if all(e > 0 or a not in context.form(u).atoms for m in weight.terms for a, e in m) else None
    )


def _at(
    fact: Candidate, average: Average, mean: Expr, weighted: Expr, weight: Poly, u: Expr
) -> Iterator[Candidate]:
    f, x = fact.formula.args[0], average.x
    weights = with_body(weighted, x, written(weight))
    values = with_body(weighted, x, value_at(f, u) if weight == ONE else written(weight) * value_at(f, u))
    found = fact.then("jensen", fact.formula, weights, weighted, values, bind(x, u), cost=1)
    (op, (centre, _)) = found.formula.args[1].op, found.formula.args[1].args
    found = found.then("congruence", centre, centre.args[1], mean)
    # The total weight is what makes the point that is written a mean.
    context = average.outer.context
    scale = (
        canonical(context.form(mean / weighted))
        if mean.sort == NUMBER
        else (represented(context, mean, [weighted]) or [None])[0]
    )
    if scale is not None:
        found = found.then("congruence", values / weights, weights, total := 1 / written(scale), cost=0)
        steps = (Step("have", (call("eq", weights, total),)), *found.steps)
        yield Candidate(call(op, value_at(f, mean), written(scale) * values), steps, found.cost)
