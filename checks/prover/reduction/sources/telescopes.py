"""Sums of differences."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from .....theory.terms.binders import bind, is_finite_range, region
from .....theory.terms.sorts import NUMBER
from ....kernel.normal_form.polynomials import GIVES_UP, Poly
from ...solving import collect
from ..derivation import Candidate, applying
from ..scene import Average, Scene
from ..shapes import as_poly, form_with_cases, is_unknown, structured_nodes, written


def telescopes(scene: Scene) -> Iterator[Candidate]:
    """For each product of unknowns that a sum holds both at k and at k + 1, the sum of its increments."""
    for average in scene.averages():
        if not is_finite_range(where := region(average.integrals[0])):
            continue
        inner, k, (lo, hi) = average.scene, average.x, where.args
        formulas = [
            average.body(each)
            for each in average.integrals
            if each.sort == NUMBER and scene.terms.get(each, 0) < 2
        ]
        formulas += [
            each.formula.args[0] - each.formula.args[1] for each in inner.comparisons if each.cost < 2.3
        ]
        rows: dict[Poly, None] = {}
        for formula in formulas:
            with suppress(*GIVES_UP):
                parts = collect(form_with_cases(inner.context, formula), average.moves)
                rows |= dict.fromkeys(as_poly(row) for row in parts if row)
        for row in _with_weights(average, rows):
            if not scene.is_new("telescope", where, row):
                continue
            yield applying("telescoping", bind(k, inner.as_written(row)), lo, hi, cost=0.5)
            for node in (
                node for formula in formulas for node in structured_nodes(formula) if node.op == "norm"
            ):
                for end in (lo, hi):
                    scene.mention(node.substitute({k.name: end}))
        for integral in average.integrals:
            if integral.sort.shape and (body := average.body(integral)).op == "sub":
                yield applying("telescoping", bind(k, body.args[1]), lo, hi)
                yield applying("telescoping", bind(k, body.args[0]), lo, hi)


def _with_weights(average: Average, rows: dict[Poly, None]) -> Iterator[Poly]:
    """The rows whose unknowns at k + 1 are those of some row."""
    context, k = average.scene.context, average.x

    def unknowns(poly: Poly) -> set:
        return {key for key in collect(poly, is_unknown) if key}

    present = {key for row in rows for key in unknowns(row)}
    for row in rows:
        with suppress(*GIVES_UP):
            later = form_with_cases(context, written(row).substitute({k.name: k + 1}))
            if (
                unknowns(later) <= present
                if unknowns(later)
                else any(as_poly(m) in rows for m in later.terms if as_poly(m) != row)
            ):
                yield row
