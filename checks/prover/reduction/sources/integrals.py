"""What ties an integral on the line to a sum, to a function's values, to a mean, or to another integral."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.binders import bind, is_infinite, value_at
from .....theory.terms.logic import NEGATIVE
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import INFINITY, Expr, call, num
from ....kernel.goals import Step
from ....kernel.normal_form.polynomials import GIVES_UP, ONE, ZERO, Atom, Poly, canonical
from ....kernel.normal_form.structure import Linear, as_term
from ....kernel.theorems.forms import pairing, with_body
from ...solving import collect, roots
from ..calculus.estimates import estimate_of, existence
from ..calculus.integrand import Integrand, has_limits
from ..calculus.primitives import slope
from ..derivation import Candidate, applying, theorem
from ..scene import Scene
from ..shapes import difference, has_structure, is_mean

_MOST_GUESSES = 8  # at a change of variable


def integrals(scene: Scene) -> Iterator[Candidate]:
    nodes = [node for node, when in scene.terms.items() if when < 2 and has_limits(node)]
    on_the_line = [node for node in nodes if node.args[0].op == "lebesgue"]
    for node in on_the_line:
        f = Integrand(scene.state, scene.context, node)
        yield from _of_derivatives(scene, f)
        yield from _of_tails(scene, f)
        for other in (other for other in nodes if other != node and scene.is_new("pair", node, other)):
            with suppress(*GIVES_UP):
                if other not in on_the_line:
                    yield from _against(scene, f.of(other), f)
                elif not scene.terms[node] and not scene.terms[other]:
                    yield from _substitutions(scene, f, f.of(other))


def _against(scene: Scene, f: Integrand, g: Integrand) -> Iterator[Candidate]:
    """A sum whose limits nearly agree with those of an integral. It may first lose a term at either end."""
    if is_infinite(f.lo) or is_infinite(g.lo) or is_infinite(f.hi) != is_infinite(g.hi):
        return
    offset = scene.context.form(g.lo - f.lo).constant
    spare = 0 if is_infinite(f.hi) else difference(scene.context, f.hi + 1 - f.lo, g.hi - g.lo)
    if offset is None or spare not in (0, 1):
        return
    sums = [f.node] * (spare == 0)
    if offset >= 0 and (spare or is_infinite(f.hi)):
        yield (first := applying("first_term", f.node))
        sums.append(estimate_of(first).args[1])
    if offset <= 0 and spare:
        yield (last := applying("last_term", f.node))
        sums.append(estimate_of(last).args[0])
    for terms in (with_body(each, g.x, g.body) for each in sums):
        scene.mention(terms)
        yield from (applying("sum_against_integral", terms, g.node, num(sign)) for sign in (1, -1))


def _of_derivatives(scene: Scene, f: Integrand) -> Iterator[Candidate]:
    """The fundamental theorem, for each gradient that the body takes along a line."""

    def tidied(term: Expr) -> Expr:
        if term.sort == NUMBER:
            return scene.context.form(term).expr
        return as_term(Linear(scene.context).combination(term), term.sort)

    gradients = [node for node in f.moving_nodes() if node.op == "apply" and node.args[0].op == "gradient"]
    for gradient, fact in itertools.product(
        gradients * f.is_bounded, scene.facts("differentiable", "smooth")
    ):
        function, point = gradient.args[0].args[0], gradient.args[1]
        if fact.formula.args[0] == function and scene.is_new("derivative", f.node.args[0], gradient):
            start = tidied(f.at(num(0), point))
            step = tidied(f.at(num(1), point) - start)
            scene.mention(along := f.with_body(pairing(gradient, step)).node)
            yield fact.then("fundamental_theorem", along, fact.formula, start, step)


def _of_tails(scene: Scene, f: Integrand) -> Iterator[Candidate]:
    """An integral of probabilities is a mean: by the layer-cake formula, or with a weight by Tonelli."""
    chances = [node for node in f.moving_nodes() if is_mean(node)]
    if len(chances) != 1 or f.hi != INFINITY or is_infinite(f.lo) or scene.terms[f.node]:
        return
    weight = f.algebra.form(f.body / (chance := chances[0])).expr
    if f.x.name not in weight.variables:
        means = (node for node in scene.nodes("integral") if is_mean(node) and not scene.terms[node])
        yield from (
            applying("layer_cake", mean, f.lo) for mean in means if scene.is_new("layers", mean, f.lo)
        )
    elif not has_structure(weight) and scene.is_new("layers", f.node):
        outcome = scene.new_variable(chance.args[1])
        inside = f.with_body(with_body(chance, outcome, weight * value_at(chance.args[1], outcome))).node
        exists = theorem("combination_exists", existence(inside), num(0), num(1), f.node)
        same = Candidate(inside, (exists,)).then("linearity", num(0), num(1), f.node, num(-1), inside)
        yield from (same, same.then("swap", inside))


def _substitutions(scene: Scene, f: Integrand, g: Integrand) -> Iterator[Candidate]:
    """A change of variable that takes one integral to a multiple of another, or over other limits."""
    context = scene.context
    if difference(context, f.lo, g.hi) == difference(context, f.hi, g.lo) == 0:
        yield applying("orientation", f.node)
    g = Integrand(scene.state, context.assume(call("eq", f.x, f.x)), g.node)  # for a variable of its own
    for inner in itertools.islice(dict.fromkeys(_guesses(f, g)), _MOST_GUESSES):
        parts = collect(inner, g.moves)
        scale, offset = parts.pop(((Atom.leaf(g.x), 1),), ZERO), parts.pop((), ZERO)
        if not parts and (scale, offset) == (ONE, ZERO):
            continue
        rate = slope(g, inner).expr
        falls = g.seen(rate) == NEGATIVE
        body = f.at(inner.expr) * (-rate if falls else rate)
        is_alike = not any(map(g.moves, canonical(g.algebra.form(body / g.body)).atoms))
        if not parts and (is_alike or has_structure(f.body)) and (not falls or scale == -ONE):
            yield applying("substitution", f.node, num(-1) if falls else scale.expr, offset.expr)
        elif is_alike:
            node = g.with_body(body).node
            step = Step(
                "change_of_variable", (existence(node), bind(g.x, inner.expr), f.node), "falls" * falls
            )
            yield Candidate(call("eq", node, f.node), (step,))


def _guesses(f: Integrand, g: Integrand) -> Iterator[Poly]:
    """The values of one variable at which the arguments of like operations agree."""
    both = g.inside.assume(*(fact for fact in f.inside.facts if f.x.name in fact.variables))
    for ours, theirs in itertools.product(f.moving_nodes(), list(g.moving_nodes())):
        if ours.op == theirs.op and ours.op in ("apply", "exp", "log", "add", "sqrt"):
            a, b = (node if node.op == "add" else node.args[-1] for node in (ours, theirs))
            if a.sort == b.sort == NUMBER and not has_structure(a - b):
                found = (root for root, _ in roots(both, both.form(a - b), f.x.name))
                yield from (root for root in found if g.x.name in root.expr.variables)
