"""Sums and products whose ranges differ, and single terms of sums."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from .....theory.terms.binders import is_finite_range, is_infinite, region
from .....theory.terms.logic import NEGATIVE
from .....theory.terms.tree import Expr, call, num
from ....kernel.normal_form.context import Context
from ..derivation import Candidate, applying
from ..scene import Scene
from ..shapes import difference
from .extrema import points_for


def limits_of(node: Expr) -> tuple[Expr, ...] | None:
    """The limits of a sum, a product or an integral on the line."""
    if node.args[0].op == "lebesgue":
        return node.args[0].args
    return region(node).args if region(node).op == "range" else None


def _is_at_most(context: Context, a: Expr, b: Expr) -> bool:
    if is_infinite(a) or is_infinite(b):
        return (a.op == "neg" and is_infinite(a)) or b.op == "oo"
    return bool(context.truth(call("le", a, b)))


def ranges(scene: Scene) -> Iterator[Candidate]:
    """Write out a short range. Shift or split a range so that it meets another."""
    context = scene.context
    nodes = [(node, ends) for node in scene.nodes("integral", "product") if (ends := limits_of(node))]
    for node, (lo, hi) in nodes:
        if node.args[0].op == "lebesgue":
            if difference(context, hi, lo) == 0 and not is_infinite(lo):
                yield applying("empty", node, cost=0.3)
        elif is_finite_range(region(node)):
            if context.truth(call("gt", lo, hi)):
                yield applying("empty", node, cost=0.3)
            elif (length := difference(context, hi, lo)) is not None and length < 4:
                yield from _written_out(applying("last_term", node, cost=0.3), length)
    for (node, (lo, hi)), (other, (start, end)) in itertools.permutations(nodes, 2):
        discrete = node.args[0].op != "lebesgue"
        if discrete != (other.args[0].op != "lebesgue") or scene.terms[node] > 2 or scene.terms[other] > 1:
            continue
        before, after = difference(context, lo, start), difference(context, hi, end)
        if before == after == 0:
            continue
        if before is not None and before > 0 and (after == before or is_infinite(hi)) and discrete:
            yield applying("substitution", node, num(1), num(before))
        if discrete and after == 1 and is_finite_range(region(node)):
            yield applying("last_term", node, cost=0.5)
            continue
        for cut in (start, end + 1 if discrete and not is_infinite(end) else end):
            if (
                is_infinite(cut)
                or difference(context, cut, lo) == 0
                or difference(context, cut, hi) == discrete
            ):
                continue
            if _is_at_most(context, lo, cut) and _is_at_most(
                context, cut, hi + 1 if discrete and not is_infinite(hi) else hi
            ):
                yield applying("split_range", node, cut)


def _written_out(peeled: Candidate, length: int) -> Iterator[Candidate]:
    yield peeled
    rest = peeled.formula.args[1].args[0]
    if length > 0:
        yield from _written_out(applying("last_term", rest, cost=0.3), length - 1)
    else:
        yield applying("empty", rest, cost=0.3)


def single_terms(scene: Scene) -> Iterator[Candidate]:
    """A sum of terms that are not negative is at least each of them."""
    for average in scene.averages():
        for node in average.integrals:
            if average.measure.op != "counting" or node.sort.shape or scene.terms.get(node, 0) > 1:
                continue
            points = [
                point for point in points_for(scene, node, region(node)) if scene.is_new("term", node, point)
            ]
            if not average.signs(node) & NEGATIVE:
                if len(average.integrals) > 1:
                    average.scene.add(applying("one_term", node, average.x, cost=2.1))
                yield from (applying("one_term", node, point, cost=2.1) for point in points)
