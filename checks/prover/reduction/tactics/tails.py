"""Bounding an expectation by the integral of a bound on its tail."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from .....theory.terms.binders import OMEGA, bind, contains, value_at
from .....theory.terms.logic import INEQUALITIES, oriented
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, num
from ....kernel.goals import Goal
from ....kernel.normal_form.context import Context
from ....kernel.normal_form.polynomials import GIVES_UP, total
from ...solving import collect, roots
from ..calculus.bounds import estimates_of
from ..calculus.estimates import chained, estimate_of
from ..calculus.integrand import Integrand
from ..derivation import Attempt, Candidate, Derivation, Proof, applying
from ..optima import ends
from ..scene import Scene
from ..shapes import as_poly, is_indicator, is_mean, structured_nodes


@dataclass(frozen=True)
class _Tail:
    """A hypothesis that, for all u in some set, the chance of an event is at most a bound."""

    fact: Expr
    u: Expr
    chance: Expr
    bound: Expr

    def admits(self, point: Expr) -> Expr:
        return contains(self.fact.args[0], point)


def tail_integrals(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """From a hypothesis P(Z > g(u)) <= h(u) for all u, for the mean of a function of Z."""
    means = [node for node in structured_nodes(claim) if is_mean(node) and not is_indicator(_body(node))]
    for tail in _tails(scene) if means else ():
        for mean in means:
            with suppress(*GIVES_UP):
                context = scene.context.assume(tail.admits(tail.u))
                level = _at_threshold(context, _body(mean), _body(tail.chance).args[0])
                starts = [
                    level.replace({tail.u: end}) for end in ends(scene.context, tail.u, tail.admits(tail.u))
                ]
                for start in starts or [num(0)]:
                    if not scene.context.assume(call("defined", start)).absurd:
                        yield from _from(scene, tail, mean, scene.context.form(start).expr, level)


def _tails(scene: Scene) -> Iterator[_Tail]:
    for fact in (fact for fact in scene.context.facts if fact.op == "forall"):
        u = scene.new_variable(fact.args[1])
        if u.sort == NUMBER and (statement := value_at(fact.args[1], u)).op in INEQUALITIES:
            chance, bound = statement.args if statement.op[0] == "l" else statement.args[::-1]
            if is_mean(chance) and is_indicator(_body(chance)) and _body(chance).args[0].op in INEQUALITIES:
                yield _Tail(fact, u, chance, bound)


def _body(mean: Expr) -> Expr:
    return value_at(mean.args[1], OMEGA)


def _at_threshold(context: Context, variable: Expr, event: Expr) -> Expr:
    """The value of a random variable where an event begins. An absolute value counts as its argument."""

    def bare(term: Expr) -> Expr:
        sizes = (node for node in term.nodes() if node.op == "abs" and OMEGA.name in node.variables)
        return term.replace({node: node.args[0] for node in sizes})

    margin = collect(context.form(bare(oriented(event)[0])), lambda atom: OMEGA.name in atom.expr.variables)
    for row in (row for row in margin if len(row) == 1):
        ((atom, exponent),), rest = row, total(as_poly(each) * c for each, c in margin.items() if each != row)
        value = context.power(-rest * context.power(margin[row], -1), 1 / Fraction(exponent)).expr
        level = context.form(bare(variable)).expr.replace({atom.expr: value}, under_binders=False)
        if OMEGA.name not in (plain := context.form(level).expr).variables:
            return plain if OMEGA.name in level.variables else level
    raise ArithmeticError("it is no function of what the event is about")


def _from(scene: Scene, tail: _Tail, mean: Expr, start: Expr, level: Expr) -> Iterator[Attempt]:
    """At the level t, use the hypothesis at the u whose level is t."""
    layers = applying("layer_cake", mean, start)
    f = Integrand(scene.state, scene.context.assume(call("eq", tail.u, tail.u)), estimate_of(layers).args[1])
    inside = f.inside.assume(tail.admits(tail.u))
    for root, _ in roots(inside, inside.form(level - f.x), tail.u.name):
        if f.inside.truth(tail.admits(root.expr)) is not False:
            bound = tail.bound.replace({tail.u: root.expr})
            for body in (bound, call("min", 1, bound)):
                for estimate in estimates_of(f.with_body(body), "le")[:1]:
                    yield partial(_integrated, tail, mean, layers, estimate, bind(f.x, root.expr))


def _integrated(
    tail: _Tail, mean: Expr, layers: Candidate, estimate: Candidate, point: Expr, derivation: Derivation
) -> Proof:
    raised, (start, chances) = layers.formula.args[0], estimate_of(layers).args
    larger, pointwise = _at_least(raised, mean), _at_least(estimate.formula.args[0], chances)
    links = (1, layers), (1, estimate), (-1, larger), (-1, pointwise)
    result = chained("le", mean, start + estimate_of(estimate), *links)
    derivation.proved(derivation.goal.given(result.formula), 0)  # or else the rest is not worth deriving

    def at_each_level(goal: Goal) -> Proof:
        each = Derivation(derivation.prover, goal, 1)
        there = value_at(point, t := each.fix())
        each.theorem("instance", tail.fact, there)
        return each.derive(
            _at_least(tail.chance.replace({tail.u: there}), value_at(chances.args[1], t))
        ).finish()

    derivation.derive(layers).derive(estimate).apply(pointwise.steps[0], by=at_each_level)
    return derivation.derive(result).finish(0)


def _at_least(large: Expr, small: Expr) -> Candidate:
    return applying("average", num(0), num(1), large, num(-1), small)
