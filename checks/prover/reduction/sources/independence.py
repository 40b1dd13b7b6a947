"""Expectations of products of independent factors, and of squares of sums of uncorrelated terms."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.binders import (
    PROBABILITY,
    bind,
    indicator,
    is_finite_range,
    over,
    parameter_of,
    region,
    value_at,
)
from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import CONNECTIVES, Expr, call, joined, num
from ....kernel.normal_form.polynomials import GIVES_UP, Atom, Monomial
from ....kernel.normal_form.structure import Linear, as_term
from ...solving import collect
from ..derivation import Candidate, applying
from ..information import are_independent, generated, has_independence
from ..scene import Average, Scene
from ..shapes import as_poly, form_with_cases, is_indicator, outermost, structured_nodes, written
from .conditioning import is_conditional


def _expectations(scene: Scene) -> Iterator[Average]:
    return (average for average in scene.averages() if average.measure == PROBABILITY)


def _mean(average: Average, body: Expr) -> Expr:
    return over("integral", average.x, PROBABILITY, body)


def indicators(scene: Scene) -> Iterator[Candidate]:
    """At an outcome, the indicator of a union or an intersection as a polynomial in those of its parts."""

    def polynomial(event: Expr) -> Expr:
        if event.op == "and":
            return joined("mul", [*map(polynomial, event.args)], num(1))
        if event.op == "or":
            return 1 - joined("mul", [1 - polynomial(part) for part in event.args], num(1))
        return 1 - polynomial(event.args[0]) if event.op == "not" else indicator(event)

    for seed in scene.seeds if scene.outer and has_independence(scene.context) else ():
        for mark in outermost(seed, is_indicator):
            if mark.args[0].op in CONNECTIVES and mark.size < 40:
                yield Candidate(call("eq", mark, polynomial(mark.args[0])))


def products(scene: Scene) -> Iterator[Candidate]:
    """For each product in a body that falls into two independent parts."""
    for average in _expectations(scene) if has_independence(scene.context) else ():
        context, x = average.scene.context, average.x
        bodies = [average.body(each) for each in average.integrals if each.sort == NUMBER]
        bodies += [each.formula.args[1] for each in average.scene.comparisons if each.formula.op == "eq"]
        for row in [row for body in bodies for row in collect(form_with_cases(context, body), average.moves)]:
            for u, v in _halves(row) if scene.is_new("factors", row) else ():
                if x.name in u.variables & v.variables and are_independent(
                    scene.context, generated(x, u), generated(x, v)
                ):
                    found = applying("independent_factors", _mean(average, u), _mean(average, v))
                    scene.mention(found.formula)
                    yield found
                    break


def _halves(row: Monomial) -> Iterator[tuple[Expr, Expr]]:
    for size in range(1, len(row) // 2 + 1):
        for part in itertools.islice(itertools.combinations(row, size), 10):
            yield written(as_poly(part)), written(as_poly(tuple(pair for pair in row if pair not in part)))
    if len(row) == 1 and row[0][1] == 1 and (term := row[0][0].expr).op == "inner":
        yield term.args[0], term.args[1]


def laws(scene: Scene) -> Iterator[Candidate]:
    """Each term of an identically distributed sequence has the means of the first."""
    for fact in scene.facts("same_law"):
        for average in _expectations(scene) if fact.formula.args[0] != fact.formula.args[1] else ():
            for mean, own in itertools.product(list(average.integrals), fact.formula.args):
                body = average.body(mean)
                if value_at(own, average.x) in body.nodes() and scene.is_new("law", mean, fact.formula):
                    with suppress(*GIVES_UP):
                        yield fact.then("same_law", fact.formula, mean, cost=1.5)


def _random_sum(average: Average, term: Expr) -> tuple[Expr, Expr, Expr] | None:
    """A term as a fixed multiple of one finite sum, plus a fixed rest: the multiple, the sum and the rest."""
    context, name = average.scene.context, average.x.name
    sums = [node for node in structured_nodes(term) if node.op == "integral" and name in node.variables]
    if len(sums) != 1 or not is_finite_range(region(sums[0])) or name in region(sums[0]).variables:
        return None
    atom, linear = Atom.leaf(Linear(context).atom(sums[0])), Linear(context)
    if term.sort == NUMBER:
        parts = collect(context.form(term), average.moves)
        scale, rest = parts.pop(((atom, 1),), None), written(parts.pop((), context.form(num(0))))
    else:
        parts, words = {}, linear.combination(term)
        scale, rest = words.pop(((atom, False),), None), as_term(words, term.sort)
    if scale is None or parts or name in scale.expr.variables | rest.variables:
        return None
    return written(scale), sums[0], rest


def sums(scene: Scene) -> Iterator[Candidate]:
    """The second moment of a sum, and the mean of a product or of the exponential of a sum."""
    conditions = [
        node
        for fact in scene.context.facts
        for node in fact.nodes(under_binders=True)
        if is_conditional(node)
    ]
    independent = has_independence(scene.context)
    for average in _expectations(scene):
        for mean in [each for each in average.integrals if scene.is_new("random sum", each)]:
            body = average.body(mean)
            if body.op == "pow" and body.args[1] == num(2):
                yield from _second_moment(average, mean)
            elif (independent or conditions) and (deviation := _deviation(body)) is not None:
                for found in _second_moment(average, _mean(average, deviation**2)):
                    scene.mention(found.formula)
                    yield found
            elif (independent or conditions) and (found := _factors(average, body)):
                if independent:
                    yield applying("independent_product", mean, *found, cost=0.6)
                yield from _supermartingales(scene, mean, *found)


def _deviation(body: Expr) -> Expr | None:
    """A size that is the body, or that the body's event bounds from below."""
    if is_indicator(body) and body.args[0].op in INEQUALITIES:
        body = body.args[0].args[body.args[0].op[0] == "l"]
    return body if body.op in ("abs", "norm") else None


def _second_moment(average: Average, mean: Expr) -> Iterator[Candidate]:
    base = average.body(mean).args[0]
    if (found := _random_sum(average, base.args[0] if base.op in ("norm", "abs") else base)) is None:
        return
    scale, total, rest = found
    k, (lo, hi) = average.scene.new_variable(total.args[1]), region(total).args
    term = value_at(total.args[1], k)
    if any(node.op == "integral" for node in rest.nodes()):
        term -= _mean(average, term)
    elif rest != num(0) and rest.op != "zero":
        term += rest / (scale * (hi - lo + 1))
    yield applying(
        "orthogonal_sum", call("finite", mean), scale, bind(k, bind(average.x, term)), region(total), cost=0.6
    )


def _factors(average: Average, body: Expr) -> tuple[Expr, Expr] | None:
    """The factors of a product, of an intersection, or of an exponential, and their range."""
    shape, whole = (lambda term: term), body
    if body.op == "piecewise" and body == indicator(body.args[0]) and body.args[0].op == "forall":
        shape, whole = indicator, body.args[0]
    elif body.op == "exp" and (found := _random_sum(average, body.args[0])):
        scale, whole, rest = found
        count = region(whole).args[1] - region(whole).args[0] + 1

        def shape(term: Expr) -> Expr:
            return call("exp", scale * term if rest == num(0) else scale * term + rest / count)
    elif body.op != "product":
        return None
    k = average.scene.new_variable(whole.args[1])
    factors = bind(k, bind(average.x, shape(value_at(whole.args[1], k))))
    return (factors, region(whole)) if is_finite_range(region(whole)) else None


def _supermartingales(scene: Scene, mean: Expr, factors: Expr, where: Expr) -> Iterator[Candidate]:
    """From each fact that bounds a conditional expectation, for all k and all outcomes."""
    for fact in scene.facts("forall"):
        statement, names = fact.formula, []
        while statement.op == "forall":
            names.append(parameter_of(statement.args[1], scene.taken.union(x.name for x in names)))
            statement = value_at(statement.args[1], names[-1])
        indices = [x for x in names if x.sort == NUMBER]
        if statement.op in ("le", "eq") and is_conditional(statement.args[0]) and len(indices) == 1:
            past, bound = statement.args[0].args[0].args[0], statement.args[1]
            if bound.variables.isdisjoint(x.name for x in names if x not in indices):
                functions = (bind(indices[0], each) for each in (past, bound))
                yield applying("supermartingale", mean, factors, where, *functions)
