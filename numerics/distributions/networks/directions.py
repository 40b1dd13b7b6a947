"""Lemma 1 made constructive: exactly unit directions, and exact coefficients with a small l1 norm.

Floats choose the directions, by a linear program over a pool that grows toward the optimum. Exact
elimination then finds the coefficients, so the identity (2.10) never depends on a float.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from ....theory.distributions.ridges import RidgeSum
from ....theory.errors import InputError
from ....theory.vectors import Vector, axis_vector, dot
from ...domains import read_exact_rows
from ...polynomials import Polynomial, read_polynomial, support
from .forms import Forms, Weights, unit_near

ROUNDS = 5
SMALL = 130  # up to this many monomials, every one in a part's variables is used and the pool is grown


def direction_count(d: int, q: int) -> int:
    """The paper's n_q."""
    return math.comb(d - 1 + q, q)


@lru_cache(64)
def spanning_directions(d: int, q: int) -> tuple[Vector, ...]:
    """n_q unit directions that serve every polynomial of degree at most q in d variables."""
    forms = Forms.on([tuple(range(d))], q, d)
    return tuple(forms.completed([], [axis_vector(axis, d) for axis in range(d)]))


def decompose(Q: Any, directions: Any = None) -> RidgeSum:
    """Q as a sum of powers of at most n_q unit directions, or of the directions given.

    >>> decompose("x1^2 + x2^2").l1, decompose("x1*x2", [[1, 0], [0, 1], ["3/5", "4/5"]]).l1
    (Fraction(2, 1), Fraction(25, 12))
    """
    if directions is None:
        return _chosen(read_polynomial(Q))
    units = read_directions(directions)
    return _over(read_polynomial(Q, len(units[0])), units)


def read_directions(directions: Any) -> tuple[Vector, ...]:
    """Unit vectors. One that misses length 1 by its rounding moves to a rational unit vector as near."""
    rows, rounding = read_exact_rows(directions, "the directions")
    if len(rows[0]) == 1 and any(abs(x) != 1 for (x,) in rows):  # a flat list that is one vector
        rows = (tuple(x for (x,) in rows),)
    for row in rows:
        if abs(dot(row, row) - 1) > rounding:
            shown = ", ".join(f"{float(x):.10g}" for x in row)
            near = ", ".join(map(str, unit_near([float(x) for x in row]))) if any(row) else ""
            raise InputError(f"the direction ({shown}) must have length 1" + (near and f", as ({near}) has"))
    return tuple(row if dot(row, row) == 1 else unit_near([float(x) for x in row], 2**54) for row in rows)


@lru_cache(256)
def _chosen(Q: Polynomial) -> RidgeSum:
    d, q = Q.dimension, max(Q.degree, 1)
    by_degree = [
        {xi: c for part in Q.form(l).parts() for xi, c in _cheapest(part).items()} for l in range(1, q + 1)
    ]
    # A linear form is cheaper as a whole, along its gradient, than by coordinates, if there is room.
    whole = [_cheapest(Q.form(1))] if 1 < len(by_degree[0]) <= SMALL else []
    for linear in [*whole, by_degree[0]]:
        parts = [linear, *by_degree[1:]]
        used = sorted({xi for weights in parts for xi in weights}, key=_simplicity) or [axis_vector(0, d)]
        if len(used) <= direction_count(d, q):
            return _assembled(Q, used, parts)
    # Too many. Directions that span the forms of degree q - 1 span all lower ones too, and those that are
    # independent there are independent in degree q: so the top degree's can be completed within n_q.
    completed = Forms.on([tuple(range(d))], q - 1, d).completed(list(by_degree[-1]), [*chain(*by_degree)])
    sums = [_over(Q, spanning_directions(d, q))]
    with suppress(InputError):
        sums += [_over(Q, completed)] if len(completed) <= direction_count(d, q) else []
    best = min(sums, key=lambda ridges: ridges.l1)
    rows = [(xi, row) for xi, row in zip(best.directions, best.gamma, strict=True) if any(row)]
    return RidgeSum(Q.constant, *map(tuple, zip(*rows, strict=True)))


def _simplicity(xi: Vector) -> tuple[int, Vector]:
    return max(x.denominator for x in xi), tuple(-x for x in xi)


def _assembled(Q: Polynomial, directions: Sequence[Vector], by_degree: list[Weights]) -> RidgeSum:
    unspent = [dict(weights) for weights in by_degree]  # a repeated direction takes its weight once
    gamma = tuple(tuple(weights.pop(xi, Fraction(0)) for weights in unspent) for xi in directions)
    return RidgeSum(Q.constant, tuple(directions), gamma)


def _over(Q: Polynomial, directions: Sequence[Vector]) -> RidgeSum:
    """The coefficients of least l1 norm for fixed directions."""
    pool, by_degree = list(dict.fromkeys(directions)), []
    for l in range(1, max(Q.degree, 1) + 1):
        form = Q.form(l)
        weights: Weights | None = {}
        if form.terms:
            blocks = [*map(support, pool), *(support(power) for power, _ in form.terms)]
            forms = Forms.on(blocks, l, Q.dimension)
            if np.linalg.matrix_rank(forms.columns(pool)) < len(pool):
                pool = forms.least_l1(form, pool)[0] + pool
                pool = list(dict.fromkeys(pool))
            weights = forms.solve(form, pool)
        if weights is None:
            raise InputError(
                f"the powers {l} of these {len(pool)} directions do not span Q's part {form!r}: any Q needs "
                f"{direction_count(Q.dimension, l)} in general position, or leave them to be chosen"
            )
        by_degree.append(weights)
    return _assembled(Q, directions, by_degree)


def _cheapest(form: Polynomial) -> Weights:
    """Directions and their weights for a form whose variables are all linked."""
    axes, l, d = form.axes, form.degree, form.dimension
    if len(axes) == 1:
        return {axis_vector(axes[0], d): form.terms[0][1]}
    whole = math.comb(len(axes) - 1 + l, l) <= max(SMALL, 2 * len(form.terms))
    forms = Forms.on([tuple(axes)] if whole else [support(power) for power, _ in form.terms], l, d)
    pool = list(dict.fromkeys([*forms.guesses(form), *forms.scattered()]))
    active, dual = forms.least_l1(form, pool)
    for _ in range(ROUNDS if len(forms.powers) <= SMALL else 0):
        if dual is None or not (fresh := [xi for xi in forms.peaks(dual, active) if xi not in pool]):
            break
        pool += fresh
        active, dual = forms.least_l1(form, pool)
    for attempt in (lambda: active, lambda: forms.completed(active, pool), lambda: active + pool):
        if (weights := forms.solve(form, attempt())) is not None:
            return weights
    raise InputError(f"no directions were found for {form!r}: give them with directions=")
