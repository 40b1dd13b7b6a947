"""Sums, integrals, extrema and quantifiers in floats."""

from __future__ import annotations

from typing import Any

import numpy as np

from .....theory.terms.sorts import NUMBER, OUTCOME, Sort
from .....theory.terms.tree import Expr
from .grids import (
    MOST_ENTRIES,
    NEAR_TERMS,
    Around,
    TooLarge,
    along,
    ends,
    integers,
    largest,
    quadrature,
    values_at,
)
from .probability import outcomes, weights_of
from .state import Floats

_FOLDS = ("integral", "product", "join")


def _resolved(floats: Floats, term: Expr) -> Expr:
    return _resolved(floats, floats.terms[term.name]) if term.op == "var" else term


def _listed(
    floats: Floats, where: Expr, sort: Sort, body: Expr, around: Around, *, summed: bool
) -> tuple[Any, Any] | None:
    """The points of a discrete set, with weights."""
    if sort == OUTCOME:
        points = along(floats, outcomes(floats))
    elif _is_listed(where):
        members = np.broadcast_arrays(*(floats.value(x.args[1], (None, *around)) for x in where.args[1].args))
        padding = floats.depth + 1 + 2 * bool(sort.shape) - members[0].ndim
        return np.stack([x[(None,) * padding] for x in members]), along(floats, np.ones(len(members)))
    elif sort == NUMBER and (bounds := ends(floats, where, around))[2]:
        points, weights = integers(floats, *bounds[:2], body, summed=summed)
        if where.op == "range":
            return points, weights
        return points, weights * (values_at(floats, floats.value(where, around), points) > 0)
    else:
        return None
    return points, 1.0 * (values_at(floats, floats.value(where, around), points) > 0)


def _is_listed(where: Expr) -> bool:
    options = where.args[1].args if where.op == "lambda" and where.args[1].op == "or" else ()
    return bool(options) and all(each.op == "eq" and each.args[0].op == "bound" for each in options)


def over(floats: Floats, term: Expr, around: Around) -> Any:
    """The value of a binder."""
    where, function, op = _resolved(floats, term.args[0]), term.args[1], term.op
    where = _resolved(floats, where.args[0]) if where.op == "counting" else where
    body, (sort, result) = floats.value(function, around), function.sort.parts
    sign = 1 if op in ("sup", "maximum", "exists") else -1
    if (found := _weighted(floats, where, term, around)) is not None:
        points, weights = found
        width, floats.width = floats.width, floats.width * len(points)
        if floats.width > MOST_ENTRIES:
            raise TooLarge
        values, floats.width = values_at(floats, body, points, result), width
        weights = weights[..., None, None] if result.shape or op == "join" else weights
        if op in _FOLDS:
            return _folded(op, where, values, weights)
        best = np.where(weights != 0, sign * values, -np.inf).max(0)
    elif op in _FOLDS:
        raise ArithmeticError("this set is not summed over in floats")
    else:
        floats.is_rough |= result == NUMBER
        best = largest(floats, where, sort, lambda x: sign * body(x), around)[0]
    return sign * np.where(best == -np.inf, np.nan if result == NUMBER else -1, best)


def _weighted(floats: Floats, where: Expr, term: Expr, around: Around) -> tuple[Any, Any] | None:
    """Points and their weights, unless the set is a continuous one."""
    if where.op in ("probability", "conditional"):
        weights = weights_of(floats, where, around)
        weights = np.moveaxis(weights[(None,) * (floats.depth + 2 - weights.ndim)], -1, 0)
        return along(floats, outcomes(floats)), weights
    if where.op == "lebesgue":
        return quadrature(floats, *(floats.value(end, around) for end in where.args))
    function = term.args[1]
    return _listed(floats, where, function.sort.parts[0], function, around, summed=term.op in _FOLDS[:2])


def _folded(op: str, where: Expr, values: Any, weights: Any) -> Any:
    if op == "join":
        return (values | (weights == 0)).all(0)
    if op == "product":
        return np.where(weights != 0, values**weights, 1).prod(0)
    terms = np.where(weights != 0, values * weights, 0)
    if where.op == "lebesgue":  # it may diverge at either end
        return (_converged(terms) + _converged(terms[::-1])) / 2
    return np.where(_has_smooth_tail(terms), _converged(terms), np.nan) if _is_series(where) else terms.sum(0)


def _is_series(where: Expr) -> bool:
    return where.op == "range" and where.args[1].op == "oo"


def _has_smooth_tail(terms: Any) -> Any:
    """Whether the terms that are not added one by one are negligible, or fall as steadily as a power."""
    near = terms[:NEAR_TERMS]
    first, second, last = (abs(near[k - 2 : k]).sum(0) for k in range(NEAR_TERMS - 4, NEAR_TERMS + 1, 2))
    return ~(last > 1e-5 * abs(near.sum(0))) | ((last <= second) & (first * last > 0.99 * second**2))


def _converged(terms: Any) -> Any:
    """The sum, if its last terms are small. One that overflows far out counts as 0."""
    far = np.isnan(terms) & (np.cumsum(~np.isnan(terms), 0) > len(terms) // 3)
    terms = np.where(far, 0, terms)
    return np.where(abs(terms[-2:]).sum(0) <= 3e-3 * abs(terms).sum(0), terms.sum(0), np.nan)
