"""The algebra of events, as guesses about their indicators. The scalar prover proves those that are used."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .....theory.terms.binders import indicator, is_finite_range, over, value_at
from .....theory.terms.logic import negation
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import Expr, call, joined, num
from ....kernel.theorems.forms import with_body
from ..derivation import Candidate, applying
from ..scene import Scene


def _events(scene: Scene) -> list[Expr]:
    nodes = (
        node
        for seed in scene.seeds
        for node in seed.nodes()
        if node.op == "piecewise" and node.sort == NUMBER
    )
    return list(dict.fromkeys(node.args[0] for node in nodes if node == indicator(node.args[0])))[:8]


def events(scene: Scene) -> Iterator[Candidate]:
    """At an outcome: unions, intersections, complements and inclusions. Outside, the union bound."""
    found = _events(scene) if scene.outer else []
    for event in (event for event in found if scene.is_new("event", event)):
        mark = indicator(event)
        yield from (Candidate(call("ge", mark, 0), cost=1), Candidate(call("le", mark, 1), cost=1))
        parts = (
            joined("add", [*map(indicator, event.args)]) if event.op in ("and", "or") and event.args else None
        )
        if parts is not None:
            yield Candidate(
                call("le", mark, parts)
                if event.op == "or"
                else call("ge", mark, parts - (len(event.args) - 1)),
                cost=2,
            )
    for a, b in itertools.permutations(found, 2):
        if not scene.is_new("events", a, b):
            continue
        if scene.context.assume(a).truth(b):
            yield Candidate(call("le", indicator(a), indicator(b)), cost=2)
        if scene.context.assume(a).truth(b) is False and scene.context.assume(negation(a)).truth(b):
            yield Candidate(call("eq", indicator(a) + indicator(b), 1), cost=2)
    yield from _union_bounds(scene)


def _union_bounds(scene: Scene) -> Iterator[Candidate]:
    for average in scene.averages():
        for integral in average.integrals:
            body = average.body(integral)
            if body.op != "piecewise" or body.sort != NUMBER or body != indicator(event := body.args[0]):
                continue
            union = event if event.op == "exists" else negation(event)
            if union.op != "exists" or not (is_finite_range(where := union.args[0]) or where.op == "var"):
                continue
            k = average.scene.new_variable(union.args[1])
            each = with_body(integral, average.x, indicator(value_at(union.args[1], k)))
            swapped = applying("swap", total := over("integral", k, call("counting", where), each), cost=1)
            constant, sign = (0, -1) if union == event else (-1, 1)
            bound = swapped.then(
                "average", num(constant), num(1), swapped.formula.args[1], num(sign), integral
            )
            yield bound.giving(call("ge", constant * average.mass.expr + total + sign * integral, 0))
