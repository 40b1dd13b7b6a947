"""The inequalities of Cauchy-Schwarz and Hoelder, for sums, integrals and expectations."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.logic import NEGATIVE
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, joined, num
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP, HALF, ONE, ZERO, Poly, canonical
from ....kernel.theorems.forms import with_body
from ...solving import collect
from ..derivation import Candidate, applying
from ..scene import Average, Scene
from ..shapes import (
    as_poly,
    form_with_cases,
    is_indicator,
    written,
)


def cauchy_schwarz(scene: Scene) -> Iterator[Candidate]:
    """For a body whose square is a multiple of the product of two others, one of which may be 1."""
    for average in scene.averages():
        context = average.informed
        stated = [each for each in average.integrals if scene.terms.get(each, 0) < 2][:6]
        if not stated or not scene.is_new("Cauchy-Schwarz", average.measure, *stated):
            continue
        radicands = [
            with_body(each, average.x, body.args[0])
            for each in stated
            if (body := average.body(each)).op == "sqrt"
        ]
        bodies = {
            each: form_with_cases(context, average.body(each))
            for each in stated + radicands
            if each.sort == NUMBER
        }
        positive = {
            each: body
            for each, body in bodies.items()
            if each in radicands or _is_size(context, body, average.body(each))
        }
        squares = {each: body * body for each, body in bodies.items()}
        squares |= {
            each: context.form(call("norm", average.body(each)) ** 2)
            for each in stated
            if each.sort.name == "vector"
        }
        for row in _cross_terms(average, bodies):
            squares[with_body(stated[0], average.x, written(row))] = row * row
        unit = with_body(stated[0], average.x, num(1))
        for (mixed, square), (a, b) in itertools.product(
            squares.items(), itertools.combinations([*positive, unit], 2)
        ):
            if mixed not in (a, b) and (mixed in stated or b != unit):
                with suppress(*GIVES_UP):
                    scene.state.spend(0.2)
                    factor = _ratio(context, square, positive[a] * positive.get(b, ONE))
                    if average.x.name not in factor.expr.variables and factor != ZERO:
                        yield applying("cauchy_schwarz_for_averages", mixed, a, b, written(factor), cost=2)
                        yield from [applying("linearity", num(-1), num(1), unit)] * (b == unit)


def _is_size(context: Context, form: Poly, body: Expr) -> bool:
    return (
        not context.signs(form) & NEGATIVE
        or is_indicator(body)
        or (body.op == "pow" and body.args[1] == num(2))
    )


def _cross_terms(average: Average, bodies: dict[Expr, Poly]) -> list[Poly]:
    """The products of two unknowns in a body that is a square, such as X Y in (X + Y)^2."""
    squares = (body for each, body in bodies.items() if average.body(each).op == "pow")
    rows = (as_poly(row) for body in squares for row in collect(body, average.moves) if len(row) == 2)
    return [row for row in dict.fromkeys(rows) if row not in bodies.values()][:3]


def _ratio(context: Context, top: Poly, bottom: Poly) -> Poly:
    """An indicator that is left over is dropped, since it is its own square."""
    ratio = canonical(top * context.power(bottom, -1))
    for atom in ratio.atoms:
        if is_indicator(written(mark := Poly.power(atom))) and atom in bottom.atoms:
            ratio = canonical(ratio * context.power(mark, -1))
    return ratio


def hoelder(scene: Scene) -> Iterator[Candidate]:
    """For a body with a factor that another body has to a higher power, other than the square."""
    for average in scene.averages():
        context = average.scene.context
        stated = [each for each in average.integrals if scene.terms.get(each, 0) < 2 and each.sort == NUMBER][
            :5
        ]
        powers = {each: _powers(average.body(each)) for each in stated}
        plain = {
            each: found
            for each, found in powers.items()
            if len(found) == 1 and average.x.name not in joined("add", [*found.values()]).variables
        }
        for mixed, first in itertools.product(stated, plain):
            ((base, p),) = plain[first].items()
            rest = {u: e for u, e in powers[mixed].items() if u != base}
            if mixed == first or base not in powers[mixed] or len(rest) > 1:
                continue
            share = context.form(powers[mixed][base] / p)
            if share.constant == HALF or not scene.is_possible(
                call("and", call("gt", share.expr, 0), call("lt", share.expr, 1))
            ):
                continue
            unit = with_body(mixed, average.x, num(1))
            for second in [each for each in plain if plain[each].keys() == rest.keys()] if rest else [unit]:
                if scene.is_new("Hoelder", mixed, frozenset((first, second))):
                    yield applying("hoelder", mixed, first, second, share.expr, cost=1.9)
                    yield from [applying("linearity", num(-1), num(1), unit)] * (second == unit)


def _powers(body: Expr) -> dict[Expr, Expr]:
    """The exponent of each factor in the size of a product."""
    if body.op in ("abs", "mul"):
        return {base: e for arg in body.args for base, e in _powers(arg).items()}
    if body.op == "pow":
        return {base: e * body.args[1] for base, e in _powers(body.args[0]).items()}
    return {body: num(1)}
