"""Closed forms and bounds of the explicit parts of sums and integrals, and a sum against its integral."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from .....theory.terms.binders import PROBABILITY, is_infinite
from .....theory.terms.logic import NOUGHT, POSITIVE
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import INFINITY, Expr, call, num
from ....kernel.normal_form.polynomials import GIVES_UP, ONE, ZERO, Atom, Poly, total
from ....kernel.normal_form.structure import Linear, as_term
from ....kernel.theorems.forms import pairing, with_body
from ...solving import collect
from ..calculus.bounds import bounds_of, estimates_of, further_bounds_of
from ..calculus.estimates import by_linearity, estimate_of
from ..calculus.integrand import Integrand, has_limits, is_explicit, is_formula_in
from ..calculus.values import value_of
from ..derivation import Candidate, applying
from ..scene import Average, Scene
from ..shapes import as_poly, form_with_cases, has_structure, is_holder, is_unknown, outermost, written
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
            for node in (
                node for node in average.integrals if has_limits(node) and not scene.terms.get(node)
            ):
                yield from _through_bounds(scene, average, node)


def _through_bounds(scene: Scene, average: Average, node: Expr) -> Iterator[Candidate]:
    """A body that is a function of one unknown, which a formula bounds, such as sqrt(H(x)) for H(x) <= 1/x."""
    body, x = average.body(node), average.x
    unknowns = {each for each in outermost(body, is_holder) if x.name in each.variables}
    if len(unknowns) != 1 or is_explicit(node):
        return
    (unknown,) = unknowns
    for fact in (
        each.formula for each in average.scene.comparisons if each.cost < 2 and each.formula.op != "ne"
    ):
        for side, bound, way in ((*fact.args, -1), (*fact.args[::-1], 1)):
            if side != unknown or has_structure(bound) or x.name not in bound.variables:
                continue
            if not scene.is_new("through", node, bound) or _is_linear(average, body, unknown):
                continue
            f = Integrand(scene.state, scene.context, node)
            known = f.of(with_body(node, x, body.replace({unknown: bound})))
            nearby = f.of(with_body(node, x, body.replace({unknown: bound * (1 + Fraction(1, 100))})))
            rises = (
                known.seen((nearby.at(known.x) - known.body) * bound.replace({x: known.x})) & ~NOUGHT
                == POSITIVE
            )
            below = (fact.op[0] == "l") == (way < 0)
            for op in ("le", "ge") if fact.op == "eq" else ["le" if rises == below else "ge"]:
                further = (
                    [each for each in further_bounds_of(known) if each.formula.op == op]
                    if scene.state.effort
                    else []
                )
                for each in estimates_of(known, op) + further:
                    yield replace(by_linearity(f, [(num(1), each)], op), cost=2)


def _is_linear(average: Average, body: Expr, unknown: Expr) -> bool:
    context = average.scene.context
    rows = collect(form_with_cases(context, body), is_unknown).keys()
    return rows <= {(), *context.form(unknown).terms}


def layers(scene: Scene) -> Iterator[Candidate]:
    """The mean of each random variable, if the scene has an integral of probabilities."""
    nodes = [node for node in scene.nodes("integral") if not scene.terms[node] and node.sort == NUMBER]
    for node in (node for node in nodes if node.args[0].op == "lebesgue"):
        lo, hi = node.args[0].args
        if hi == INFINITY and not is_infinite(lo) and PROBABILITY in node.nodes(under_binders=True):
            means = (
                mean for mean in nodes if mean.args[0] == PROBABILITY and scene.is_new("layers", mean, lo)
            )
            yield from (applying("layer_cake", mean, lo) for mean in means)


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
        rough = further_bounds_of(f) if is_own and scene.round > 1 else []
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
    return [written(part) for part in (*found, *_weighted(average, list(found)))]


def _weighted(average: Average, parts: list[Poly]) -> Iterator[Poly]:
    """The weight of an unknown, times a bound on it; and its square, if the unknown's is averaged too."""
    context, x = average.scene.context, average.x
    bodies = [
        average.body(each) for each in average.integrals if each.sort == NUMBER and not is_explicit(each)
    ]
    rows = [row for body in bodies[:4] for row in collect(form_with_cases(context, body), average.moves)]
    for row in rows:
        weight = as_poly(tuple(pair for pair in row if is_formula_in(x, pair[0].expr)))
        rest = as_poly(tuple(pair for pair in row if not is_formula_in(x, pair[0].expr)))
        if ONE not in (weight, rest):
            yield from [weight * weight] * (rest * rest in map(as_poly, rows))
            yield from (weight * part for part in parts[:2])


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


def integrals_of_derivatives(scene: Scene) -> Iterator[Candidate]:
    """The fundamental theorem, for each gradient that an integrand takes along a line."""
    for node in (
        node for node in scene.nodes("integral") if node.args[0].op == "lebesgue" and node.sort == NUMBER
    ):
        f = Integrand(scene.state, scene.context, node)
        gradients = [
            each for each in f.moving_nodes() if each.op == "apply" and each.args[0].op == "gradient"
        ]
        for gradient, fact in itertools.product(gradients, scene.facts("differentiable", "smooth")):
            function, point = gradient.args[0].args[0], gradient.args[1]
            if (
                fact.formula.args[0] == function
                and f.is_bounded
                and scene.is_new("derivative", node.args[0], gradient)
            ):
                start = _tidy(scene, f.at(num(0), point))
                step = _tidy(scene, f.at(num(1), point) - start)
                along = f.with_body(pairing(gradient, step)).node
                scene.mention(along)
                yield fact.then("fundamental_theorem", along, fact.formula, start, step)


def _tidy(scene: Scene, term: Expr) -> Expr:
    return (
        scene.context.form(term).expr
        if term.sort == NUMBER
        else as_term(Linear(scene.context).combination(term), term.sort)
    )


def substitutions(scene: Scene) -> Iterator[Candidate]:
    """Where two integrals apply a function at points that differ by a linear change of variable."""
    nodes = [
        node for node in scene.nodes("integral") if node.args[0].op == "lebesgue" and not scene.terms[node]
    ]
    for first, second in itertools.permutations(nodes, 2):
        if first.sort != NUMBER or second.sort != NUMBER or not scene.is_new("substitution", first, second):
            continue
        f, g = (Integrand(scene.state, scene.context, node) for node in (first, second))
        if (
            scene.context.truth(call("and", *(call("eq", *pair) for pair in ((f.lo, g.hi), (f.hi, g.lo)))))
            if f.is_bounded and g.is_bounded
            else False
        ):
            yield applying("orientation", first)
        plain = [each.args[0] for each in f.moving_nodes() if each.op == "apply" and each.args[1] == f.x]
        for point in (
            each.args[1] for each in g.moving_nodes() if each.op == "apply" and each.args[0] in plain
        ):
            parts = collect(scene.context.form(point), g.moves)
            scale, offset = parts.pop(((Atom.leaf(g.x), 1),), ZERO), parts.pop((), ZERO)
            if not parts and scale != ZERO and (scale, offset) != (ONE, ZERO):
                yield applying("substitution", first, num(-1) if scale == -ONE else scale.expr, offset.expr)
