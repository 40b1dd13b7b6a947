"""What ties integrals together beyond linearity: signs, bounds, and the triangle inequality."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .....theory.terms.binders import is_finite_range
from .....theory.terms.logic import NEGATIVE, POSITIVE
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, num
from ....kernel.normal_form.polynomials import ONE, ZERO, Monomial, Poly
from ....kernel.theorems.forms import with_body
from ...solving import collect
from ..derivation import Candidate, applying
from ..elimination import solve
from ..scene import Average, Scene
from ..shapes import (
    form_with_cases,
    is_indicator,
    margin,
    written,
)


def signs(scene: Scene) -> Iterator[Candidate]:
    """An integral of what is evidently positive, not negative, or at most 1. A product of such factors."""
    for average in scene.averages():
        informed = average.informed
        for integral in average.integrals:
            if integral.sort != NUMBER or not scene.is_new("sign", integral):
                continue
            body = average.body(integral)
            known = average.signs(integral)
            if known == POSITIVE and scene.context.signs(average.mass) == POSITIVE:
                yield applying("strict_average", num(0), num(1), integral, cost=2).giving(
                    call("gt", integral, 0)
                )
            elif not known & NEGATIVE:
                yield applying("average", num(0), num(1), integral, cost=2).giving(call("ge", integral, 0))
            if is_indicator(body) or informed.truth(call("le", body, 1)):
                yield applying("average", num(1), num(-1), integral, cost=2)
    for node in scene.nodes("product"):
        if is_finite_range(node.args[0]) and scene.is_new("sign", node):
            yield applying("smaller_factors", node, node, cost=2).giving(call("ge", node, 0))


def averaged_facts(scene: Scene) -> Iterator[Candidate]:
    """The linear relations between the integrals, and the facts at a point that bear on those alone.

    The linear program finds these by itself. They are for the scalar prover.
    """
    for average in scene.averages():
        average.mention_weights()
    for average in scene.averages():
        context, bodies = average.scene.context, {}
        for integral in [each for each in average.integrals if each.sort == NUMBER][:8]:
            body = form_with_cases(context, average.body(integral))
            if terms := _combined(average, body, bodies):
                yield applying("linearity", *terms, num(-1), integral, cost=1.4)
            else:
                bodies[integral] = collect(body, average.moves)
        for each in average.scene.comparisons[:12]:
            formula = each.formula
            wanted = each.cost < 1.3 and formula.op != "ne" and scene.is_new("averaged", formula, len(bodies))
            if wanted and len(terms := _combined(average, margin(context, formula), bodies)) > 1:
                yield applying("linearity" if formula.op == "eq" else "average", *terms, cost=1.4)


def _combined(average: Average, poly: Poly, bodies: dict[Expr, dict[Monomial, Poly]]) -> list[Expr]:
    """A form as a constant and multiples of some bodies, each multiple before its integral. Or nothing."""
    rows = collect(poly, average.moves)
    if not rows.keys() <= {(), *itertools.chain(*bodies.values())}:
        return []
    if (found := solve(average.scene.context, rows, [{(): ONE}, *bodies.values()])) is None:
        return []
    pairs = zip(found[1:], bodies, strict=True)
    return [written(found[0]), *(term for c, each in pairs if c != ZERO for term in (written(c), each))]


def triangles(scene: Scene) -> Iterator[Candidate]:
    """The norm of an average of vectors is at most the average of their norms."""
    for average in scene.averages():
        for integral in average.integrals:
            normed = any(node.op == "norm" and integral in node.nodes() for node in scene.terms)
            if integral.sort.shape and normed and scene.is_new("triangle", integral):
                sizes = with_body(integral, average.x, call("norm", average.body(integral)))
                yield applying("triangle_for_averages", integral, sizes, cost=2)
