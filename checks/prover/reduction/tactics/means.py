"""Bounding a curved integrand by a straight one, whose average is known: a tangent, or a chord."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from .....theory.terms.binders import fresh, parameter_of
from .....theory.terms.logic import INEQUALITIES, NEGATIVE, POSITIVE
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, joined, num
from ....kernel.derivatives import derivative
from ....kernel.goals import Step
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP, Poly, canonical
from ....kernel.theorems.forms import mass, with_body
from ...solving import roots
from ..derivation import Attempt, Derivation, Proof, by_step, conclusion_of, theorem
from ..scalars import as_it_stands
from ..scene import Average, Scene
from ..shapes import (
    as_variables,
    form_with_cases,
    has_structure,
    is_structured,
    margin,
    outermost,
    slope_signs,
    unknowns_in,
)
from .pointwise import slopes_of


def means(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """The usual proofs of Jensen's inequality for a given function, and of Hoeffding's lemma."""
    if claim.op not in INEQUALITIES:
        return
    for average in scene.averages():
        if scene.context.signs(average.mass) != POSITIVE:
            continue
        slopes = {
            each: slope.expr
            for slope, c, each in slopes_of(scene, average, margin(scene.context, claim))
            if c == num(1)
        }
        curved = {each: slope for each, slope in slopes.items() if not _is_plain(average, each)}
        groups = [curved, *({each: slope} for each, slope in curved.items() if len(curved) > 1)]
        for group in filter(None, groups):
            for line in (_tangent, _chord, _inner_tangent):
                with suppress(*GIVES_UP):
                    if step := line(scene, average, group):
                        yield partial(by_step, step)


def cauchy_schwarz(context: Context, claim: Expr) -> Iterator[Attempt]:
    """Where the square of an integral is to be at most a multiple of the product of two others, or of one."""
    if claim.op not in ("le", "ge"):
        return
    small, large = claim.args[:: 1 if claim.op == "le" else -1]
    mixed, others = ([*dict.fromkeys(outermost(side, _is_unknown))] for side in (small, large))
    kinds = {node.op == "integral" and node.sort == NUMBER and node.args[0] for node in (*mixed, *others)}
    if len(mixed) != 1 or len(others) not in (1, 2) or len(kinds) > 1 or False in kinds:
        return
    unit = with_body(mixed[0], parameter_of(mixed[0].args[1]), num(1))
    first, second, *_ = *others, unit
    size = second if second != unit else mass(unit)[1]
    for power in (1, 2):
        ratio = context.form(
            (large / small.replace({abs(mixed[0]): mixed[0]})) ** power * mixed[0] ** 2 / (first * size)
        )
        if not unknowns_in(factor := canonical(ratio)):
            steps = [theorem("cauchy_schwarz_for_averages", mixed[0], first, second, factor.expr)]
            steps += [theorem("linearity", num(-1), num(1), unit)] * (second != size)
            yield partial(_from_theorems, steps)


def _is_unknown(node: Expr) -> bool:
    return is_structured(node) and node.op != "dimension"


def _from_theorems(steps: list[Step], derivation: Derivation) -> Proof | None:
    for step in steps:
        derivation.apply(step)
    return as_it_stands(derivation, 60, [*map(conclusion_of, steps)])


def radicands(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """To bound the average of a root, bound the average of what is under it."""
    context = scene.context
    for average in scene.averages() if claim.op in ("le", "ge") else ():
        for node in (each for each in average.integrals if each in set(claim.nodes())):
            if (body := average.body(node)).op == "sqrt" and context.signs(average.mass) == POSITIVE:
                poly, (name,) = as_variables(
                    context, scene.taken, margin(context, claim), context.form(node).atoms
                )
                for root, sense in itertools.islice(roots(context, poly, name.name), 1):
                    formula = call(
                        "le", with_body(node, average.x, body.args[0]), root.expr**2 / average.mass.expr
                    )
                    if sense < 0:
                        yield lambda derivation, formula=formula: derivation.have(formula).finish(0)


def deviations(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """In the place of a root mean square that bounds something, put the mean size, which is less."""
    context = scene.context
    radicals = [node for node in claim.nodes() if node.op == "sqrt" and has_structure(node)]
    for average, root in itertools.product(scene.averages() if claim.op in INEQUALITIES else (), radicals):
        for square in (each for each in average.integrals if each in root.nodes() and each.sort == NUMBER):
            body = average.body(square)
            scale = canonical(context.form(root.args[0] / square) * context.power(average.mass, -1)).expr
            if body.op != "pow" or body.args[1] != num(2) or has_structure(scale):
                continue
            size = with_body(square, average.x, abs(body.args[0]))
            if size not in claim.nodes() and not slope_signs(context, claim, root) & NEGATIVE:
                smaller = context.form(call("sqrt", scale)).expr * size
                yield partial(_through, call("le", smaller, root), claim.replace({root: smaller}))


def _through(smaller: Expr, stronger: Expr, derivation: Derivation) -> Proof:
    return derivation.have_restated(stronger).have(smaller).finish(0)


def _is_plain(average: Average, integral: Expr) -> bool:
    """Whether its body is one unknown, with no function around it."""
    atom = form_with_cases(average.scene.context, average.body(integral)).atom
    return atom is not None and atom.op == "term"


def _integrand(average: Average, group: dict[Expr, Expr]) -> Expr:
    return joined("add", [slope * average.body(each) for each, slope in group.items()])


def _unknowns(average: Average, integrand: Expr) -> dict[Expr, Expr]:
    """Each unknown that the integrand depends on, with its integral. Empty unless all those are written."""
    context = average.scene.context
    bodies = {
        context.form(average.body(each)): each
        for each in average.integrals
        if each.sort == NUMBER and not any(n.op == "piecewise" for n in average.body(each).nodes())
    }
    moving = [atom for atom in unknowns_in(context.form(integrand)) if average.moves(atom)]
    found = {atom.expr: bodies.get(Poly.power(atom)) for atom in moving}
    return {y: each for y, each in found.items() if each is not None} if all(found.values()) else {}


def _mean(scene: Scene, average: Average, integral: Expr) -> Expr:
    """The value that a fact gives or allows it, or else the integral itself, over the mass."""
    wanted = scene.context.form(integral)
    for each in scene.comparisons:
        for side, other in (each.formula.args, each.formula.args[::-1]):
            if (
                each.cost < 1.5
                and side.op == "integral"
                and scene.context.form(side) == wanted
                and not unknowns_in(scene.context.form(other))
                and (each.formula.op == "eq" or other != num(0))
            ):
                return other / average.mass.expr
    return integral / average.mass.expr


def _above(group: dict[Expr, Expr], height: Expr, lines: list[tuple[Expr, Expr, Expr]]) -> Step:
    """The average of: the integrand is at least a height, plus slope * (y - point) for each y's integral."""
    constant = joined("add", [-height, *(slope * point for slope, point, _ in lines)])
    terms = [term for each, slope in group.items() for term in (slope, each)]
    return theorem(
        "average", constant, *terms, *(term for slope, _, each in lines for term in (-slope, each))
    )


def _tangent_at(
    scene: Scene, average: Average, group: dict[Expr, Expr], points: dict[Expr, tuple[Expr, Expr]]
) -> Step | None:
    """``points`` has the place and the integral of each part that the integrand is a function of."""
    context = average.scene.context
    names = [fresh(f"u{i}", average.scene.taken) for i in range(len(points))]
    poly = context.form(_integrand(average, group).replace(dict(zip(points, names, strict=True))))
    if average.x.name in poly.expr.variables:
        return None
    at = {name: point for name, (point, _) in zip(names, points.values(), strict=True)}
    lines = [
        (derivative(context, poly, name.name).expr.replace(at), point, integral)
        for name, (point, integral) in zip(names, points.values(), strict=True)
    ]
    return _above(group, poly.expr.replace(at), lines)


def _tangent(scene: Scene, average: Average, group: dict[Expr, Expr]) -> Step | None:
    """At the means of the unknowns."""
    unknowns = _unknowns(average, _integrand(average, group))
    points = {y: (_mean(scene, average, each), each) for y, each in unknowns.items()}
    return _tangent_at(scene, average, group, points) if points else None


def _inner_tangent(scene: Scene, average: Average, group: dict[Expr, Expr]) -> Step | None:
    """At the mean of the argument of exp or log, whose integral need not be written."""
    inner = {
        node.args[0]
        for node in _integrand(average, group).nodes()
        if node.op in ("exp", "log") and average.x.name in node.variables
    }
    if len(inner) != 1 or len(group) > 1 or _unknowns(average, _integrand(average, group)):
        return None
    integral = with_body(average.integrals[0], average.x, u := inner.pop())
    return _tangent_at(scene, average, group, {u: (integral / average.mass.expr, integral)})


def _two_values(average: Average, y: Expr) -> list[Expr]:
    """Those that an unknown takes, if a fact lists them."""
    options = (each.formula.args for each in average.scene.facts("or"))
    listed = (pair for pair in options if all(each.op == "eq" and each.args[0] == y for each in pair))
    return [each.args[1] for each in next(listed, ())]


def _chord(scene: Scene, average: Average, group: dict[Expr, Expr]) -> Step | None:
    """Across the interval in which its one unknown lies."""
    context, integrand = average.scene.context, _integrand(average, group)
    if len(unknowns := _unknowns(average, integrand)) != 1:
        return None
    ((y, integral),) = unknowns.items()
    limits: dict[int, Expr] = {}
    for each in average.scene.comparisons:
        if each.cost < 1.5 and each.formula.op in INEQUALITIES:
            known = margin(context, each.formula)
            for sign in (1, -1):
                if average.x.name not in (limit := context.form(y) - known * sign).expr.variables:
                    limits.setdefault(sign, limit.expr)
    limits = limits if len(limits) > 1 else dict(zip((1, -1), _two_values(average, y), strict=False))
    if len(limits) < 2:
        return None
    a, b = limits[1], limits[-1]
    at_a, at_b = (context.form(integrand).expr.replace({y: end}) for end in (a, b))
    if average.x.name in at_a.variables:
        return None
    return _above(group, at_a, [((at_b - at_a) / (b - a), a, integral)])
