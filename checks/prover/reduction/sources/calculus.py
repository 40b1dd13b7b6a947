"""Closed forms and bounds of explicit sums and integrals, and of the explicit parts of others."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from .....theory.terms.logic import NOUGHT, POSITIVE
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, num
from ....kernel.normal_form.polynomials import GIVES_UP, ONE, Monomial, Poly, total
from ....kernel.theorems.forms import with_body
from ...solving import collect
from ..calculus.bounds import bounds_of, further_bounds_of
from ..calculus.estimates import by_linearity
from ..calculus.integrand import Integrand, has_limits, is_explicit, is_formula_in
from ..calculus.values import value_of
from ..derivation import Candidate
from ..scene import Average, Scene
from ..shapes import as_poly, form_with_cases, has_structure, is_holder, is_unknown, outermost, written

_MOST_PARTS = 6  # of one average, in one round


def estimates(scene: Scene) -> Iterator[Candidate]:
    for node in [node for node in scene.terms if is_explicit(node)]:
        yield from _of(scene, node)
    for average in scene.averages():
        first, x = average.integrals[0], average.x
        if not has_limits(with_body(first, x, num(1))):
            continue
        stated = [node for node in average.integrals if node.sort == NUMBER and not is_explicit(node)]
        parts = (with_body(first, x, written(part)) for part in _explicit_parts(average, stated))
        for node in itertools.islice((node for node in parts if node not in scene.terms), _MOST_PARTS):
            yield from _of(scene, node)
        for node in stated:
            yield from () if scene.terms.get(node) else _through_bounds(scene, average, node)


def _of(scene: Scene, node: Expr) -> Iterator[Candidate]:
    further = (scene.terms.get(node) == 0 or scene.state.effort > 0) and scene.round > 1
    f = Integrand(scene.state, scene.context, node)
    if (
        f.x.name in f.body.variables
        and scene.is_new("estimate", node, further)
        and (found := _all(f, further))
    ):
        scene.mention(node)
        yield from found


def _all(f: Integrand, further: bool) -> list[Candidate]:
    if value := value_of(f):
        return [value]
    more = further_bounds_of(f) if further else []
    return [replace(each, cost=1) for each in bounds_of(f)] + [replace(each, cost=2) for each in more]


def _rows(average: Average, term: Expr) -> dict[Monomial, Poly]:
    with suppress(*GIVES_UP):
        return collect(form_with_cases(average.scene.context, term), average.moves)
    return {}


def _explicit_parts(average: Average, stated: list[Expr]) -> list[Poly]:
    """In the bodies and in the facts at a point: each product of atoms that is a formula, and their sum."""
    facts = (each.formula.args for each in average.scene.comparisons if each.cost < 2.3)
    found: dict[Poly, None] = {}
    for term in (*map(average.body, stated), *(left - right for left, right in facts)):
        rows = {as_poly(row): c for row, c in _rows(average, term).items() if row}
        explicit = {row: c for row, c in rows.items() if is_formula_in(average.x, written(row))}
        found |= dict.fromkeys(explicit)
        if len(explicit) > 1:
            found[total(row * c for row, c in explicit.items()).primitive[1]] = None
    return [*found, *_weighted(average, stated, list(found))]


def _weighted(average: Average, stated: list[Expr], parts: list[Poly]) -> Iterator[Poly]:
    """The weight of an unknown, times a bound on it; and its square, if the unknown's is averaged too."""
    rows = [row for node in stated[:4] for row in _rows(average, average.body(node))]
    for row in rows:
        weight = tuple(pair for pair in row if is_formula_in(average.x, pair[0].expr))
        w, rest = as_poly(weight), as_poly(tuple(pair for pair in row if pair not in weight))
        if ONE not in (w, rest):
            yield from [w * w] * (rest * rest in map(as_poly, rows))
            yield from (w * part for part in parts[:2])


def _through_bounds(scene: Scene, average: Average, node: Expr) -> Iterator[Candidate]:
    """A body that bends one unknown, which a formula bounds: sqrt(H(x)), say, where H(x) <= 1/x."""
    body, x = average.body(node), average.x
    unknowns = {each for each in outermost(body, is_holder) if x.name in each.variables}
    powers = {pair for row in _rows(average, body) for pair in row if is_unknown(pair[0])}
    if len(unknowns) != 1 or all(e == 1 and not atom.args for atom, e in powers):
        return
    (unknown,), f = unknowns, Integrand(scene.state, scene.context, node)
    for bound, side in _bounds_on(average, unknown):
        if scene.is_new("through", node, bound, side):
            known, larger = (
                f.of(with_body(node, x, body.replace({unknown: each})))
                for each in (bound, bound + abs(bound) / 100)
            )
            rises = known.seen(larger.at(known.x) - known.body) & ~NOUGHT == POSITIVE
            op = "le" if rises == (side > 0) else "ge"
            usable = (each for each in _all(known, scene.state.effort > 0) if each.formula.op in (op, "eq"))
            yield from (replace(by_linearity(f, [(num(1), each)], op), cost=2) for each in usable)


def _bounds_on(average: Average, unknown: Expr) -> Iterator[tuple[Expr, int]]:
    """Formulas in the variable that lie above a term, with 1, or below it, with -1."""
    for fact in (each.formula for each in average.scene.comparisons if each.cost < 2):
        for side in {"le": [1], "lt": [1], "ge": [-1], "gt": [-1], "eq": [1, -1]}.get(fact.op, []):
            for (own, bound), way in ((fact.args, side), (fact.args[::-1], -side)):
                if own == unknown and not has_structure(bound) and average.x.name in bound.variables:
                    yield bound, way
