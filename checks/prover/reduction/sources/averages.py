"""What ties integrals together beyond linearity: bounds, Cauchy-Schwarz, telescoping, and changing places."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.binders import bind, is_finite_range, region, value_at
from .....theory.terms.logic import NEGATIVE, POSITIVE
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, num
from ....kernel.normal_form.polynomials import GIVES_UP, ONE, ZERO, Poly, canonical
from ....kernel.theorems.forms import with_body
from ...solving import collect
from ..columns import margin
from ..derivation import Candidate, applying
from ..elimination import solve
from ..scene import Average, Scene
from ..shapes import as_poly, form_with_cases, has_structure, is_unknown, structured_nodes, written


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
            if _is_indicator(body) or informed.truth(call("le", body, 1)):
                yield applying("average", num(1), num(-1), integral, cost=2)
    for node in scene.nodes("product"):
        if is_finite_range(node.args[0]) and scene.is_new("sign", node):
            yield applying("smaller_factors", node, node, cost=2).giving(call("ge", node, 0))


def averaged_facts(scene: Scene) -> Iterator[Candidate]:
    """The linear relations between the integrals, and the facts at a point that bear on those alone.

    The linear program finds these by itself. They are for the scalar prover.
    """
    for average in scene.averages():
        context = average.scene.context
        bodies: dict[Expr, dict] = {}

        def averaged(poly: Poly, name: str, *first: Expr) -> Candidate | None:
            rows = collect(poly, average.moves)  # noqa: B023
            weights = (
                solve(context, rows, [{(): ONE}, *bodies.values()])
                if rows.keys() <= {(), *itertools.chain(*bodies.values())}
                else None
            )
            if weights is None or not (first or any(c != ZERO for c in weights[1:])):
                return None
            terms = [
                x
                for c, each in zip(weights[1:], bodies, strict=True)
                if c != ZERO
                for x in (written(c), each)
            ]
            return applying(name, written(weights[0]), *terms, *first, cost=1.4)

        for integral in [each for each in average.integrals if each.sort == NUMBER][:8]:
            body = form_with_cases(context, average.body(integral))
            if relation := averaged(body, "linearity", num(-1), integral):
                yield relation
            else:
                bodies[integral] = collect(body, average.moves)
        for each in average.scene.comparisons[:12]:
            if (
                each.cost < 1.3
                and each.formula.op != "ne"
                and scene.is_new("averaged", each.formula, len(bodies))
            ):
                if fact := averaged(
                    margin(context, each.formula), "linearity" if each.formula.op == "eq" else "average"
                ):
                    yield fact


def cauchy_schwarz(scene: Scene) -> Iterator[Candidate]:
    """For a body whose square is a multiple of the product of two others, one of which may be 1."""
    for average in scene.averages():
        context, name = average.informed, average.x.name
        integrals = [each for each in average.integrals if scene.terms.get(each, 0) < 2][:6]
        rooted = (body for each in integrals if (body := average.body(each)).op == "sqrt")
        radicands = [with_body(integrals[0], average.x, body.args[0]) for body in rooted]
        integrals += [each for each in radicands if each not in integrals]
        bodies = {
            each: form_with_cases(context, average.body(each)) for each in integrals if each.sort == NUMBER
        }
        squares = {each: body * body for each, body in bodies.items()}
        marks = [body for body in bodies.values() if body.atom and _is_indicator(written(body))]
        squares |= {
            each: context.form(call("norm", average.body(each)) ** 2)
            for each in integrals
            if each.sort.name == "vector"
        }
        unit = with_body(average.integrals[0], average.x, num(1))
        positive = {
            each: body
            for each, body in bodies.items()
            if not context.signs(body) & NEGATIVE
            or _is_square(average.body(each))
            or body in marks
            or each in radicands
        }
        for mixed, square in squares.items():
            for a, b in itertools.combinations([*positive, unit], 2):
                if mixed in (a, b) or not scene.is_new("Cauchy-Schwarz", mixed, a, b):
                    continue
                with suppress(*GIVES_UP):
                    scene.state.spend(0.2)
                    factor = canonical(square * context.power(positive[a] * positive.get(b, ONE), -1))
                    for mark in (mark for mark in marks if mark.atom in factor.atoms):
                        factor = canonical(factor * context.power(mark, -1))  # it is its own square
                    if name not in factor.expr.variables and factor != ZERO:
                        yield applying("cauchy_schwarz_for_averages", mixed, a, b, written(factor), cost=2)
                        yield (
                            applying("linearity", num(-1), num(1), unit)
                            if b == unit
                            else Candidate(call("ge", a, 0))
                        )


def triangles(scene: Scene) -> Iterator[Candidate]:
    """The norm of an average of vectors is at most the average of their norms."""
    for average in scene.averages():
        for integral in average.integrals:
            normed = any(node.op == "norm" and integral in node.nodes() for node in scene.terms)
            if integral.sort.shape and normed and scene.is_new("triangle", integral):
                sizes = with_body(integral, average.x, call("norm", average.body(integral)))
                yield applying("triangle_for_averages", integral, sizes, cost=2)


def _is_indicator(body: Expr) -> bool:
    return body.op == "piecewise" and body.args[1:] == (num(1), num(0))


def _is_square(body: Expr) -> bool:
    return body.op == "pow" and body.args[1] == num(2)


def telescopes(scene: Scene) -> Iterator[Candidate]:
    """For each product of unknowns that a sum holds both at k and at k + 1, the sum of its increments."""
    for average in scene.averages():
        if not is_finite_range(where := region(average.integrals[0])):
            continue
        inner, k, (lo, hi) = average.scene, average.x, where.args
        formulas = [
            average.body(each)
            for each in average.integrals
            if each.sort == NUMBER and scene.terms.get(each, 0) < 2
        ]
        formulas += [
            each.formula.args[0] - each.formula.args[1] for each in inner.comparisons if each.cost < 2.3
        ]
        rows: dict[Poly, None] = {}
        for formula in formulas:
            with suppress(*GIVES_UP):
                parts = collect(form_with_cases(inner.context, formula), average.moves)
                rows |= dict.fromkeys(as_poly(row) for row in parts if row)
        for row in _with_weights(average, rows):
            if not scene.is_new("telescope", where, row):
                continue
            yield applying("telescoping", bind(k, written(row)), lo, hi, cost=0.5)
            for node in (
                node for formula in formulas for node in structured_nodes(formula) if node.op == "norm"
            ):
                for end in (lo, hi):
                    scene.mention(node.substitute({k.name: end}))
        for integral in average.integrals:
            if integral.sort.shape and (body := average.body(integral)).op == "sub":
                yield applying("telescoping", bind(k, body.args[1]), lo, hi)
                yield applying("telescoping", bind(k, body.args[0]), lo, hi)


def _with_weights(average: Average, rows: dict[Poly, None]) -> Iterator[Poly]:
    """The rows whose unknowns at k + 1 are those of some row."""
    context, k = average.scene.context, average.x

    def unknowns(poly: Poly) -> set:
        return {key for key in collect(poly, is_unknown) if key}

    present = {key for row in rows for key in unknowns(row)}
    for row in rows:
        with suppress(*GIVES_UP):
            later = form_with_cases(context, written(row).substitute({k.name: k + 1}))
            if (
                unknowns(later) <= present
                if unknowns(later)
                else any(as_poly(m) in rows for m in later.terms if as_poly(m) != row)
            ):
                yield row


def swaps(scene: Scene) -> Iterator[Candidate]:
    """An average of an average, or of a multiple of one, in the other order."""
    for average in scene.averages():
        for integral in average.integrals:
            body, x = average.body(integral), average.x
            if scene.terms.get(integral, 0) > 1 or not scene.is_new("swap", integral):
                continue
            for inner in (node for node in structured_nodes(body) if node.op == "integral"):
                if (
                    x.name in inner.variables
                    and x.name not in inner.args[0].variables
                    and _is_wanted(scene, inner)
                ):
                    yield from _swapped(average, integral, inner)


def _is_wanted(scene: Scene, inner: Expr) -> bool:
    """Whether anything else in the scene has the inner measure outside."""
    measure = inner.args[0]
    outer = any(node.op == "integral" and node.args[0] == measure for node in scene.terms)
    return outer or any(fact.formula.op == "forall" and has_structure(fact.formula) for fact in scene.others)


def _swapped(average: Average, integral: Expr, inner: Expr) -> Iterator[Candidate]:
    context, x = average.scene.context, average.x
    if inner.sort != NUMBER or integral.sort != NUMBER:
        yield applying("swap", with_body(integral, x, inner), cost=1.5)
        return
    (atom,) = context.form(inner).atoms
    weight = collect(form_with_cases(context, average.body(integral)), atom.__eq__).get(((atom, 1),))
    if weight is None:
        return
    for row in collect(weight, lambda each: x.name in each.expr.variables):
        y = average.scene.new_variable(inner.args[1])
        moved = with_body(inner, y, written(as_poly(row)) * value_at(inner.args[1], y)) if row else inner
        yield applying("swap", with_body(integral, x, moved), cost=1.5)
