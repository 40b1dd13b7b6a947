"""Expectations of products of independent factors, and of variables that have the same law."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.binders import (
    PROBABILITY,
    indicator,
    over,
    value_at,
)
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import CONNECTIVES, Expr, call, joined, num
from ....kernel.normal_form.polynomials import GIVES_UP, Monomial
from ...solving import collect
from ..derivation import Candidate, applying
from ..information import are_independent, generated, has_independence
from ..scene import Average, Scene
from ..shapes import as_poly, form_with_cases, is_indicator, outermost, written


def expectations(scene: Scene) -> Iterator[Average]:
    return (average for average in scene.averages() if average.measure == PROBABILITY)


def mean_of(average: Average, body: Expr) -> Expr:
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
    for average in expectations(scene) if has_independence(scene.context) else ():
        context, x = average.scene.context, average.x
        bodies = [average.body(each) for each in average.integrals if each.sort == NUMBER]
        bodies += [each.formula.args[1] for each in average.scene.comparisons if each.formula.op == "eq"]
        for row in [row for body in bodies for row in collect(form_with_cases(context, body), average.moves)]:
            for u, v in _halves(row) if scene.is_new("factors", row) else ():
                if x.name in u.variables & v.variables and are_independent(
                    scene.context, generated(x, u), generated(x, v)
                ):
                    found = applying("independent_factors", mean_of(average, u), mean_of(average, v))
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
        for average in expectations(scene) if fact.formula.args[0] != fact.formula.args[1] else ():
            for mean, own in itertools.product(list(average.integrals), fact.formula.args):
                body = average.body(mean)
                if value_at(own, average.x) in body.nodes() and scene.is_new("law", mean, fact.formula):
                    with suppress(*GIVES_UP):
                        yield (found := fact.then("same_law", fact.formula, mean, cost=1.5))
                        yield fact.then("same_law", fact.formula, found.formula.args[1], cost=1.5)
