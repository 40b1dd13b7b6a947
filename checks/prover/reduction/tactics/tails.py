"""Bounding an expectation by the integral of a bound on its tail."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from .....theory.terms.binders import OMEGA, PROBABILITY, contains, value_at
from .....theory.terms.logic import INEQUALITIES, oriented
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, num
from ....kernel.goals import Goal
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP, ZERO
from ...solving import collect, roots
from ..calculus.bounds import estimates_of
from ..calculus.estimates import chained, estimate_of
from ..calculus.integrand import Integrand
from ..derivation import Attempt, Candidate, Derivation, Proof, Stuck, applying
from ..optima import ends
from ..scene import Scene
from ..shapes import as_poly, is_indicator, structured_nodes


def tail_integrals(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """From a hypothesis P(Z > g(u)) <= h(u) for all u, for the mean of a function of Z."""
    means = [node for node in structured_nodes(claim) if _is_mean(node) and not is_indicator(_body(node))]
    for fact in (fact for fact in scene.context.facts if means and fact.op == "forall"):
        u = scene.new_variable(fact.args[1])
        statement = value_at(fact.args[1], u)
        if u.sort != NUMBER or statement.op not in INEQUALITIES:
            continue
        chance, bound = statement.args if statement.op[0] == "l" else statement.args[::-1]
        if (
            _is_mean(chance)
            and is_indicator(_body(chance))
            and (event := _body(chance).args[0]).op in INEQUALITIES
        ):
            context = scene.context.assume(contains(fact.args[0], u))
            for mean in means:
                with suppress(*GIVES_UP):
                    level = _at_threshold(context, _body(mean), event)
                    starts = ends(scene.context, u, contains(fact.args[0], u))
                    for start in [level.replace({u: end}) for end in starts] or [num(0)]:
                        yield from _from(scene, mean, start, fact, u, level, bound)


def _is_mean(node: Expr) -> bool:
    return node.op == "integral" and node.args[0] == PROBABILITY and node.sort == NUMBER


def _body(mean: Expr) -> Expr:
    return value_at(mean.args[1], OMEGA)


def _at_threshold(context: Context, variable: Expr, event: Expr) -> Expr:
    """The value of a random variable where an event begins. An absolute value counts as its argument."""

    def bare(term: Expr) -> Expr:
        return term.replace(
            {x: x.args[0] for x in term.nodes() if x.op == "abs" and OMEGA.name in x.variables}
        )

    margin = collect(context.form(bare(oriented(event)[0])), lambda atom: OMEGA.name in atom.expr.variables)
    row = next(row for row in margin if len(row) == 1)
    ((atom, exponent),), scale = row, margin.pop(row)
    rest = sum((as_poly(each) * c for each, c in margin.items()), ZERO)
    value = context.power(-rest * context.power(scale, -1), 1 / Fraction(exponent))
    level = context.form(
        context.form(bare(variable)).expr.replace({atom.expr: value.expr}, under_binders=False)
    ).expr
    if OMEGA.name in level.variables:
        raise ArithmeticError("it is no function of what the event is about")
    return level


def _from(
    scene: Scene, mean: Expr, start: Expr, fact: Expr, u: Expr, level: Expr, bound: Expr
) -> Iterator[Attempt]:
    if scene.context.assume(call("defined", start)).absurd:
        return
    layers = applying("layer_cake", mean, scene.context.form(start).expr)
    tails = Integrand(scene.state, scene.context.assume(call("eq", u, u)), estimate_of(layers).args[1])
    inside = tails.inside.assume(contains(fact.args[0], u))
    for root, _ in roots(inside, inside.form(level - tails.x), u.name):
        point, above = root.expr, bound.replace({u: root.expr})
        if tails.inside.truth(contains(fact.args[0], point)) is False:
            continue
        for body in (above, call("min", 1, above)):
            for estimate in estimates_of(tails.with_body(body), "le")[:1]:
                yield partial(_integrated, layers, mean, estimate, fact, tails.x, point)


def _integrated(
    layers: Candidate,
    mean: Expr,
    estimate: Candidate,
    fact: Expr,
    t: Expr,
    point: Expr,
    derivation: Derivation,
) -> Proof:
    raised, (start, tails) = layers.formula.args[0], estimate_of(layers).args
    larger = applying("average", num(0), num(1), raised, num(-1), mean)
    pointwise = applying("average", num(0), num(1), estimate.formula.args[0], num(-1), tails)
    links = (1, layers), (1, estimate), (-1, larger), (-1, pointwise)
    result = chained("le", mean, start + estimate_of(estimate), *links)
    if derivation.prover.prove(derivation.goal.given(result.formula), 0) is None:
        raise Stuck

    def at_each_level(goal: Goal) -> Proof:
        each = Derivation(derivation.prover, goal, 1)
        level = each.fix()
        each.theorem("instance", fact, there := point.replace({t: level}))
        chance = next(node for node in structured_nodes(value_at(fact.args[1], there)) if _is_mean(node))
        return each.theorem(
            "average", num(0), num(1), chance, num(-1), value_at(tails.args[1], level)
        ).finish()

    derivation.derive(layers).derive(estimate).apply(pointwise.steps[0], by=at_each_level)
    return derivation.derive(result).finish(0)
