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
from ..derivation import Candidate, applying
from ..scene import Average, Scene
from ..shapes import (
    form_with_cases,
    is_indicator,
    unknowns_in,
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
        for row in _cross_terms(scene, average, stated):
            squares[mixed := with_body(stated[0], average.x, row[0])] = context.form(row[1])
            scene.atoms.update(scene.atoms_of(mixed))
        for weight in _weights(average, squares, positive):
            positive[with_body(stated[0], average.x, weight.expr)] = weight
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


def _weights(average: Average, squares: dict[Expr, Poly], positive: dict[Expr, Poly]) -> list[Poly]:
    """The explicit formulas by which a body's square is a multiple of another body."""
    context = average.scene.context
    pairs = ((a, b) for a in squares.values() for b in positive.values() if len(a.terms) == len(b.terms) == 1)
    ratios = (canonical(a * context.power(b, -1)) for a, b in pairs if unknowns_in(b))
    found = (
        w
        for w in ratios
        if average.x.name in w.expr.variables and not unknowns_in(w) and w not in positive.values()
    )
    return list(dict.fromkeys(found))[:1]


def _is_size(context: Context, form: Poly, body: Expr) -> bool:
    return (
        not context.signs(form) & NEGATIVE
        or is_indicator(body)
        or (body.op == "pow" and body.args[1] == num(2))
    )


def _cross_terms(scene: Scene, average: Average, stated: list[Expr]) -> list[tuple[Expr, Expr]]:
    """Where roots of mean squares are taken: the product of two terms that are squared, and its square."""
    if not any(
        node.op in ("sqrt", "pow") and node.args[0] in stated for seed in scene.seeds for node in seed.nodes()
    ):
        return []
    squares = [body for body in map(average.body, stated) if body.op == "pow" and body.args[1] == num(2)]
    if len(squares) < 3:
        return []
    pairs = [(a.args[0], b.args[0]) for a, b in itertools.combinations(squares[:3], 2)]
    pairs = [
        pair
        for pair in pairs
        if len({x for part in pair for x in average.scene.atoms_of(part) if average.moves(x)}) > 1
    ]
    return [
        (call("inner", a.args[0], b.args[0]) if a.op == b.op == "norm" else a * b, a**2 * b**2)
        for a, b in sorted(
            pairs,
            key=lambda pair: sum(len([*filter(average.moves, average.scene.atoms_of(x))]) for x in pair),
        )[:1]
    ]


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
            for second in (
                each for each in plain if not rest and plain[each].keys() == powers[mixed].keys() == {base}
            ):
                between = (
                    context.form((powers[mixed][base] - (q := plain[second][base])) / (p - q)).constant
                    if len({mixed, first, second}) == 3 and context.truth(call("gt", p, plain[second][base]))
                    else None
                )
                if between is not None and 0 < between < 1:
                    yield applying("hoelder", mixed, first, second, num(between), cost=1.9)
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
