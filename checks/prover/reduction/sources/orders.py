"""Changing the order of two averages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .....theory.terms.binders import is_finite_range, region, summation, value_at
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr
from ....kernel.normal_form.polynomials import ONE, canonical
from ....kernel.theorems.forms import with_body
from ...solving import collect
from ..derivation import Candidate, applying
from ..scene import Average, Scene
from ..shapes import as_poly, form_with_cases, has_structure, structured_nodes, written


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
                    yield from _mentioned(scene, _swapped(average, integral, inner))


def _mentioned(scene: Scene, equations: Iterable[Candidate]) -> Iterator[Candidate]:
    """The left sides are parts of what is written, and join the scene."""
    for equation in equations:
        scene.mention(equation.formula.args[0])
        yield equation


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


def triangular_swaps(scene: Scene) -> Iterator[Candidate]:
    """A double sum in which one limit of the inner index is the outer index, give or take a constant."""
    for average in scene.averages():
        t, context = average.x, average.scene.context
        for outer in (
            each for each in average.integrals if is_finite_range(region(each)) and each.sort == NUMBER
        ):
            body = average.body(outer)
            inners = [
                node
                for node in structured_nodes(body)
                if node.op == "integral"
                and is_finite_range(region(node))
                and t.name in node.args[0].variables
            ]
            if (
                len(inners) != 1
                or scene.terms.get(outer, 0) > 1
                or not scene.is_new("triangle of indices", outer)
            ):
                continue
            (inner,) = inners
            weight = canonical(context.form(body) * context.power(context.form(inner), -1))
            s = average.scene.new_variable(inner.args[1])
            (lo, hi), (start, end) = region(outer).args, region(inner).args
            if set(weight.atoms) & set(context.form(inner).atoms):
                continue
            term = (
                value_at(inner.args[1], s) if weight == ONE else written(weight) * value_at(inner.args[1], s)
            )
            if (shift := context.form(end - t)).constant is not None and t.name not in start.variables:
                swapped = summation(
                    s,
                    start,
                    (context.form(hi) + shift).expr,
                    summation(t, (context.form(s) - shift).expr, hi, term),
                )
            elif (shift := context.form(start - t)).constant is not None and t.name not in end.variables:
                swapped = summation(
                    s,
                    (context.form(lo) + shift).expr,
                    end,
                    summation(t, lo, (context.form(s) - shift).expr, term),
                )
            else:
                continue
            yield from _mentioned(
                scene,
                [applying("reorder", with_body(outer, t, with_body(inner, s, term)), swapped, cost=1.5)],
            )
