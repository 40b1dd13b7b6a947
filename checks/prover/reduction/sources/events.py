"""The algebra of events, as guesses about their indicators. The scalar prover proves those that are used."""

from __future__ import annotations

from collections.abc import Iterator

from .....theory.terms.binders import indicator, is_finite_range, over, value_at
from .....theory.terms.logic import INEQUALITIES, negation, oriented
from .....theory.terms.tree import COMPARISONS, CONNECTIVES, Expr, call, joined, num
from ....kernel.normal_form.context import Context
from ....kernel.theorems.forms import with_body
from ..derivation import Candidate, applying
from ..scene import Scene
from ..shapes import is_indicator, outermost

_MOST_EVENTS = 5


def _leaves(event: Expr) -> list[Expr]:
    if event.op in CONNECTIVES:
        return [leaf for part in event.args for leaf in _leaves(part)]
    return [min(event, negation(event), key=lambda each: each.op)] if event.op in COMPARISONS else [event]


def _cells(context: Context, leaves: list[Expr]) -> Iterator[tuple[Expr, ...]]:
    """Each choice of an event or its opposite that is not evidently impossible."""
    if not leaves:
        yield ()
        return
    for choice in (leaves[0], negation(leaves[0])):
        if not context.assume(choice).absurd and context.truth(choice) is not False:
            yield from ((choice, *rest) for rest in _cells(context.assume(choice), leaves[1:]))


def _holds(event: Expr, cell: tuple[Expr, ...]) -> bool:
    if event.op in ("and", "or"):
        return (all if event.op == "and" else any)(_holds(part, cell) for part in event.args)
    return not _holds(event.args[0], cell) if event.op == "not" else event in cell


def events(scene: Scene) -> Iterator[Candidate]:
    """At an outcome, each event is a union of the cells that the events cut out. Outside, the union bound."""
    marks = (
        dict.fromkeys(node for seed in scene.seeds for node in outermost(seed, is_indicator))
        if scene.outer
        else {}
    )
    leaves = list(dict.fromkeys(leaf for mark in marks for leaf in _leaves(mark.args[0])))[:_MOST_EVENTS]
    if marks and scene.is_new("events", *marks):
        cells = {cell: indicator(joined("and", cell)) for cell in _cells(scene.context, leaves)}
        for mark in marks:
            yield from (Candidate(call("ge", mark, 0), cost=1), Candidate(call("le", mark, 1), cost=1))
            if len(marks) > 1 and set(_leaves(mark.args[0])) <= set(leaves):
                inside = [part for cell, part in cells.items() if _holds(mark.args[0], cell)]
                yield Candidate(call("eq", mark, joined("add", inside, num(0))), cost=1.5)
        if len(marks) > 1 and cells:
            yield Candidate(call("eq", joined("add", [*cells.values()]), 1), cost=1.5)
            yield from (Candidate(call("ge", part, 0), cost=1.5) for part in cells.values())
    yield from _union_bounds(scene)
    yield from _truncations(scene)


def _truncations(scene: Scene) -> Iterator[Candidate]:
    """Where a variable passes a level and its second moment is written, its parts on the two sides."""
    for average in scene.averages():
        bodies = [average.body(each) for each in average.integrals if not scene.terms[each]]
        for mark in (body for body in bodies if is_indicator(body) and body.args[0].op in INEQUALITIES):
            moving = [side for side in mark.args[0].args if average.x.name in side.variables]
            if len(moving) == 1 and moving[0] ** 2 in bodies and scene.is_new("truncation", mark):
                part = with_body(average.integrals[0], average.x, moving[0] * mark)
                scene.terms[part] = 1
                average.include(part)
                excess = oriented(mark.args[0])[0]
                average.scene.add(Candidate(call("ge", mark * excess, 0)))
                average.scene.add(Candidate(call("le", (1 - mark) * excess, 0)))
                short = [
                    with_body(part, average.x, body) for body in ((1 - mark) * excess, excess**2, 1 - mark)
                ]
                scene.terms |= dict.fromkeys(short, 2)
                scene.atoms.update(scene.atoms_of(short[0]))
                yield applying("cauchy_schwarz_for_averages", *short, num(1), cost=2)


def _union_bounds(scene: Scene) -> Iterator[Candidate]:
    for average in scene.averages():
        for integral in average.integrals:
            body = average.body(integral)
            if not is_indicator(body):
                continue
            event = body.args[0]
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
