"""The algebra of events, as guesses about their indicators. The scalar prover proves those that are used."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .....theory.terms.binders import contains, fresh, indicator, is_finite_range, over, value_at
from .....theory.terms.logic import INEQUALITIES, gap, negation, oriented
from .....theory.terms.tree import COMPARISONS, CONNECTIVES, Expr, call, joined, num
from ....kernel.normal_form.context import Context
from ....kernel.theorems.forms import with_body
from ...solving import roots
from ..derivation import Candidate, applying
from ..scene import Scene
from ..shapes import is_indicator, key_of, outermost
from ..tactics.substitution import with_formulas
from ..tactics.unions import as_union
from .instances import instances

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
            if mark.args[0].op in INEQUALITIES:
                excess = oriented(mark.args[0])[0]
                yield from (
                    Candidate(call(op, side * excess, 0), cost=1.2)
                    for op, side in (("ge", mark), ("le", 1 - mark))
                )
            if len(marks) > 1 and set(_leaves(mark.args[0])) <= set(leaves):
                inside = [part for cell, part in cells.items() if _holds(mark.args[0], cell)]
                yield Candidate(call("eq", mark, joined("add", inside, num(0))), cost=1.5)
        if len(marks) > 1 and cells:
            yield Candidate(call("eq", joined("add", [*cells.values()]), 1), cost=1.5)
            yield from (Candidate(call("ge", part, 0), cost=1.5) for part in cells.values())
    yield from _maxima(scene)
    yield from _union_bounds(scene)
    yield from _truncations(scene)
    yield from _markov(scene)


def _markov(scene: Scene) -> Iterator[Candidate]:
    """The chance of passing a level, times a function's value there, is at most the function's mean."""
    for average in scene.averages():
        context, stated = average.scene.context, [each for each in average.integrals if not scene.terms[each]]
        for chance, mean in itertools.permutations(stated, 2):
            mark, body = average.body(chance), average.body(mean)
            if (
                not is_indicator(mark)
                or mark.args[0].op not in (*INEQUALITIES, "eq")
                or body.op not in ("pow", "exp", "abs")
            ):
                continue
            moving = [atom.expr for atom in average.scene.atoms_of(body) if average.moves(atom)]
            if len(moving) != 1 or not scene.is_new("Markov", chance, mean):
                continue
            y = fresh("y", average.scene.taken)
            edge = context.form(gap(mark.args[0]).replace({moving[0]: y}))
            for level, _ in itertools.islice(roots(context, edge, y.name), 1):
                if average.x.name not in (height := body.replace({moving[0]: level.expr})).variables:
                    yield applying("average", num(0), num(1), mean, -height, chance, cost=1.9)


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
                short = [
                    with_body(part, average.x, body) for body in ((1 - mark) * excess, excess**2, 1 - mark)
                ]
                scene.terms |= dict.fromkeys(short, 2)
                scene.atoms.update(scene.atoms_of(short[0]))
                yield applying("cauchy_schwarz_for_averages", *short, num(1), cost=2)


def _maxima(scene: Scene) -> Iterator[Candidate]:
    """A maximum passes a level only if one of its terms does."""
    for average in scene.averages():
        for chance in [each for each in average.integrals if is_indicator(average.body(each))]:
            some = as_union(event := average.body(chance).args[0], average.scene.taken)
            if some and some != event and scene.is_new("maximum", chance):
                average.include(union := with_body(chance, average.x, indicator(some)))
                yield applying("average", num(0), num(1), union, num(-1), chance)


def _union_bounds(scene: Scene) -> Iterator[Candidate]:
    for average in scene.averages():
        for integral in average.integrals:
            body = average.body(integral)
            if not is_indicator(body):
                continue
            event = body.args[0]
            union = event if event.op == "exists" else negation(event)
            if union.op != "exists" or not scene.is_new("union", integral):
                continue
            k, where = average.scene.new_variable(union.args[1]), union.args[0]
            each = with_body(integral, average.x, indicator(value_at(union.args[1], k)))
            chance = with_body(integral, average.x, indicator(union))
            for term in (
                [each] if is_finite_range(where) else [each, *_bounds_on(scene, each, contains(where, k))]
            ):
                total = over("integral", k, call("counting", where), term)
                if (
                    term == each
                    and not is_finite_range(where)
                    and where.op != "var"
                    and total not in scene.terms
                ):
                    continue
                bound = applying("union_bound", chance, total, cost=1)
                if union != event:
                    bound = bound.then("linearity", num(-1), num(1), integral, num(1), chance)
                    bound = bound.giving(call("ge", integral, average.mass.expr - total))
                yield bound


def _bounds_on(scene: Scene, term: Expr, member: Expr) -> Iterator[Expr]:
    """What quantified facts say that a term at one index is at most."""
    local = Scene(scene.context.assume(member), [term], scene.state, [instances], scene)
    local.grow()
    local.grow()
    for each in local.comparisons:
        if each.formula.op in ("le", "lt") and key_of(local.context, each.formula.args[0]) == key_of(
            local.context, term
        ):
            yield with_formulas(local, each.formula.args[1])
