"""Closed forms and bounds of the explicit parts of sums and integrals, and a sum against its integral."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from .....theory.terms.binders import is_infinite
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, num
from ....kernel.normal_form.polynomials import GIVES_UP, Poly, total
from ....kernel.theorems.forms import with_body
from ...solving import collect
from ..calculus.bounds import bounds_of, rough_bounds_of
from ..calculus.estimates import estimate_of
from ..calculus.integrand import Integrand, has_limits, is_explicit, is_formula_in
from ..calculus.values import value_of
from ..derivation import Candidate, applying
from ..scene import Average, Scene
from ..shapes import as_poly, form_with_cases, written
from .sums import difference

_MOST_PARTS = 6  # of one average, in one round


def estimates(scene: Scene) -> Iterator[Candidate]:
    """Of each explicit sum or integral, and of the explicit terms of other bodies and of their bounds."""
    for node in [node for node in scene.terms if is_explicit(node)]:
        yield from _of(scene, node)
    for average in scene.averages():
        if has_limits(with_body(average.integrals[0], average.x, num(1))):
            parts = (with_body(average.integrals[0], average.x, part) for part in _explicit_parts(average))
            for node in itertools.islice((node for node in parts if node not in scene.terms), _MOST_PARTS):
                yield from _of(scene, node)


def _of(scene: Scene, node: Expr) -> Iterator[Candidate]:
    is_own = scene.terms.get(node) == 0 or scene.state.effort > 0
    if not scene.is_new("estimate", node, is_own and scene.round > 1):
        return
    f = Integrand(scene.state, scene.context, node)
    if f.x.name not in f.body.variables:
        return
    if value := value_of(f):
        found = [value]
    else:
        rough = rough_bounds_of(f) if is_own and scene.round > 1 else []
        found = [replace(bound, cost=1) for bound in bounds_of(f)] + [replace(each, cost=2) for each in rough]
    if found:
        scene.mention(node)
    yield from found


def _explicit_parts(average: Average) -> list[Expr]:
    """Each product of atoms that is a formula in the variable, and the sum of those in one form."""
    context, x = average.scene.context, average.x
    formulas = [
        average.body(each) for each in average.integrals if each.sort == NUMBER and not is_explicit(each)
    ]
    formulas += [
        each.formula.args[0] - each.formula.args[1] for each in average.scene.comparisons if each.cost < 2.3
    ]
    found: dict[Poly, None] = {}
    for formula in formulas:
        with suppress(*GIVES_UP):
            rows = collect(form_with_cases(context, formula), average.moves)
            explicit = {
                as_poly(row): c for row, c in rows.items() if row and is_formula_in(x, written(as_poly(row)))
            }
            found |= dict.fromkeys(explicit)
            if len(explicit) > 1:
                found[total(row * c for row, c in explicit.items()).primitive[1]] = None
    return [written(part) for part in found]


def sums_against_integrals(scene: Scene) -> Iterator[Candidate]:
    """Where the limits of a sum and an integral nearly agree. The sum may first lose a term at either end."""
    nodes = [node for node, when in scene.terms.items() if when < 2 and has_limits(node)]
    for pair in itertools.permutations(nodes, 2):
        if [node.args[0].op for node in pair] != ["counting", "lebesgue"] or not scene.is_new(
            "against", *pair
        ):
            continue
        f, g = (Integrand(scene.state, scene.context, node) for node in pair)
        if is_infinite(f.lo) or is_infinite(g.lo) or is_infinite(f.hi) != is_infinite(g.hi):
            continue
        offset = scene.context.form(g.lo - f.lo).constant
        spare = 0 if is_infinite(f.hi) else difference(scene.context, f.hi + 1 - f.lo, g.hi - g.lo)
        if offset is None or spare not in (0, 1):
            continue
        sums = [f.node] * (spare == 0)
        if offset >= 0 and (spare or is_infinite(f.hi)):
            yield (first := applying("first_term", f.node))
            sums.append(estimate_of(first).args[1])
        if offset <= 0 and spare:
            yield (last := applying("last_term", f.node))
            sums.append(estimate_of(last).args[0])
        for each in sums:
            yield from _either_way(scene, f.of(each), g)


def _either_way(scene: Scene, f: Integrand, g: Integrand) -> Iterator[Candidate]:
    terms = f.with_body(g.at(f.x)).node
    scene.mention(terms)
    yield from (applying("sum_against_integral", terms, g.node, num(sign)) for sign in (1, -1))
