"""What follows where a hypothesis bounds a function from below everywhere."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .....theory.terms.binders import bind, everything, parameter_of, value_at
from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call
from ....kernel.normal_form.polynomials import ZERO, Poly
from ...solving import collect
from ..derivation import Candidate, applying
from ..scene import Scene
from ..shapes import distinct, margin, written
from .adjectives import points_of


def minimisers(scene: Scene) -> Iterator[Candidate]:
    for bound in (each for each in scene.facts("forall") if not each.steps):
        convexities = []
        for fact in scene.facts("smooth", "differentiable", "convex"):
            f = fact.formula.args[0]
            if (
                bound.formula.args[1].args[0].sort == f.sort.parts[0]
                and f.variables <= bound.formula.variables
            ):
                convexities += [fact.formula] * (fact.formula.op == "convex")
                yield from _of_one_function(scene, bound, fact)
        if convexities:
            yield from _of_combination(scene, bound.formula, convexities)
    for node, fact in itertools.product(scene.nodes("inf", "minimum"), scene.facts("smooth")):
        if fact.formula.args[0].variables <= node.variables and node.args[0] == fact.formula.args[1]:
            for step, descent in _gradient_steps(scene, fact):
                yield from (descent, applying("upper_bound", node, step))


def _gradient_steps(scene: Scene, smooth: Candidate) -> Iterator[tuple[Expr, Candidate]]:
    """A lower bound is best tested one gradient step away. That point, and the descent lemma there."""
    f, _, constant = smooth.formula.args
    for x in points_of(scene, f, gradients=True)[:2] if scene.round == 2 else ():
        step = x - value_at(call("gradient", f), x) / constant
        yield step, smooth.then("descent_lemma", smooth.formula, x, step, cost=1)


def _named(bound: Expr, f: Expr) -> list[Expr]:
    """The points, other than its own variable, at which a statement applies a function."""
    nodes = bound.nodes(under_binders=True)
    return [node.args[1] for node in nodes if node.op == "apply" and node.args[0] == f and not node.loose]


def _of_one_function(scene: Scene, bound: Candidate, fact: Candidate) -> Iterator[Candidate]:
    statement, f = fact.formula, fact.formula.args[0]
    alone = bound.formula.args[1].args[1].op in INEQUALITIES and all(
        side.op == "apply" for side in bound.formula.args[1].args[1].args
    )
    for u in _named(bound.formula, f):
        scene.mention(value_at(f, u))
        if alone and statement.op == "convex":
            yield from (fact.then("growth", statement, u, y, cost=1) for y in points_of(scene, f) if y != u)
        elif alone and statement.args[1] == everything(u.sort):
            yield fact.then("stationary", statement, u)
    for step, descent in _gradient_steps(scene, fact) if statement.op == "smooth" else ():
        yield from (descent, bound.then("instance", bound.formula, step))


def _of_combination(scene: Scene, bound: Expr, convexities: list[Expr]) -> Iterator[Candidate]:
    """The growth of a sum of convex functions and squares, such as a proximal step minimises."""
    y = parameter_of(bound.args[1], scene.taken | bound.variables)
    if (inequality := value_at(bound.args[1], y)).op not in ("le", "ge"):
        return
    context, objective = scene.context, inequality.args[inequality.op == "le"]
    if objective.op == "apply" or y.name not in objective.variables:
        return
    parts = collect(context.form(objective), lambda atom: y.name in atom.expr.variables)

    def coefficient(term: Expr) -> Poly:
        return parts.get(next(iter(context.form(term).terms)), ZERO)

    modulus = coefficient(y**2 if y.sort == NUMBER else call("inner", y, y)) * 2
    for statement in convexities:
        modulus += coefficient(value_at(statement.args[0], y)) * context.form(statement.args[2])
    convex = call("convex", bind(y, objective), bound.args[0], written(modulus))
    points = distinct(context, (x for statement in convexities for x in points_of(scene, statement.args[0])))
    for u in _named(bound, convexities[0].args[0]):
        if modulus != ZERO and margin(context, value_at(bound.args[1], u)) == ZERO:
            shown = Candidate(convex).then("by_definition", convex)
            yield from (shown.then("growth", convex, u, x, cost=0.5) for x in points if x != u)
