"""Sums, integrals, extrema, quantifiers and adjectives in floats, on samples of their sets."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ....theory.terms.binders import BINDERS
from ....theory.terms.logic import INEQUALITIES
from ....theory.terms.sorts import NUMBER, OUTCOME, Sort
from ....theory.terms.tree import Expr
from .float_probability import outcomes, weights_of

if TYPE_CHECKING:
    from .floats import Floats

Around = tuple[Any, ...]
_MOST_ENTRIES, _MOST_TERMS = 1_500_000, 2500
_FAR = np.array([30.0, 101, 1000, 100_001])


class TooLarge(ArithmeticError):
    """The arrays would not be worth their time."""


def _axis(floats: Floats, points: Any, trailing: int = 0) -> Any:
    """Some points along the axis of a new binder."""
    return points.reshape(len(points), *[1] * (floats.depth + 1), *points.shape[points.ndim - trailing :])


def _at(floats: Floats, function: Callable[[Any], Any], points: Any, sort: Sort = NUMBER) -> Any:
    """A function's values along the axis of its points, which is the first."""
    floats.depth += 1
    try:
        value = function(points)
    finally:
        floats.depth -= 1
    trailing = 2 * bool(sort.shape or sort.name == "sigma-algebra")
    shape = np.broadcast_shapes((len(points), *[1] * (floats.depth + 1 + trailing)), value.shape)
    floats.work += 0.02 + np.prod(shape) * 4e-6
    floats.tally()
    return np.broadcast_to(value, shape)


@cache
def _conditions(where: Expr) -> tuple[list[Expr], list[Expr], bool]:
    """The lower and upper ends that the body of a set states, and whether it is of integers."""
    pending, lower, upper, is_whole = [where.args[1]], [], [], False
    while pending:
        if (test := pending.pop()).op == "and":
            pending += test.args
        elif test.op == "eq":
            is_whole |= test.args[0].op == "floor" and test.args[1].op == "bound"
        elif test.op in INEQUALITIES:
            small, large = test.args if test.op[0] == "l" else test.args[::-1]
            upper += [large] if small.op == "bound" and small.loose == 1 else []
            lower += [small] if large.op == "bound" and large.loose == 1 else []
    return lower, upper, is_whole


def _resolved(floats: Floats, term: Expr) -> Expr:
    return _resolved(floats, floats.terms[term.name]) if term.op == "var" else term


def _ends(floats: Floats, where: Expr, around: Around) -> tuple[Any, Any, bool]:
    """Bounds on a set of numbers, and whether it is of integers."""
    lo, hi = np.float64(-np.inf), np.float64(np.inf)
    if where.op != "lambda":
        return (
            (*(floats.value(end, around) for end in where.args), True)
            if where.op == "range"
            else (lo, hi, False)
        )
    lower, upper, is_whole = _conditions(where)
    for end in lower:
        lo = np.fmax(lo, floats.value(end, (np.float64(np.nan), *around)))
    for end in upper:
        hi = np.fmin(hi, floats.value(end, (np.float64(np.nan), *around)))
    return (np.ceil(lo), np.floor(hi), True) if is_whole else (lo, hi, False)


@cache
def has_ranges(term: Expr) -> bool:
    """Whether it may be costly at a large index."""
    return any(x.op in BINDERS and x.args[0].sort.parts[0] != OUTCOME for x in term.nodes(under_binders=True))


def _integers(floats: Floats, lo: Any, hi: Any, body: Expr, *, summed: bool) -> tuple[Any, Any]:
    """Integers from lo to hi, and weights, which are 0 outside and make up for the terms that are skipped."""
    is_far = not has_ranges(body) and not floats.is_costly
    if np.isinf(lo).all() or np.isinf(hi).all():
        start, way = (
            (lo, 1) if np.isfinite(lo).any() else (hi, -1) if np.isfinite(hi).any() else (np.float64(-2), 1)
        )
        offsets = np.arange(48.0 if summed else floats.reach + 2)
        weights = np.ones(len(offsets))
        if summed and is_far:  # the tail is as an integral, on a logarithmic scale
            far = 47.5 * np.exp(np.arange(0.125, 24, 0.25))
            offsets, weights = np.append(offsets, np.round(far)), np.append(weights, far / 4)
        elif is_far:
            offsets, weights = np.append(offsets, _FAR), np.append(weights, np.ones(len(_FAR)))
        floats.is_rough |= summed
        return start + way * _axis(floats, offsets), _axis(floats, weights)
    count = np.nanmax(np.append(hi - lo, 0)) + 1
    if count > _MOST_TERMS or count * max(np.size(hi - lo), floats.width) > _MOST_ENTRIES:
        raise TooLarge
    points = lo + _axis(floats, np.arange(count))
    return np.fmin(points, np.maximum(hi, lo)) if floats.is_costly else points, (points <= hi) * 1.0


def _spread(lo: Any, hi: Any, t: Any) -> Any:
    """The points of an interval, which may be infinite, as t goes from 0 to 1."""
    if np.isfinite(lo).any() and np.isfinite(hi).any():
        return lo + (hi - lo) * t
    if np.isinf(lo).all() and np.isinf(hi).all():
        return np.sinh(12 * (t - 0.5)) / 2
    return lo + np.sinh(7 * t) / 4 if np.isfinite(lo).any() else hi - np.sinh(7 * (1 - t)) / 4


def _quadrature(floats: Floats, a: Any, b: Any) -> tuple[Any, Any]:
    """The double exponential rule."""
    floats.is_rough = True
    t, step = np.linspace(-3.1, 3.1, 48 * floats.fineness + 1, retstep=True)
    s, rate = _axis(floats, np.pi / 2 * np.sinh(t)), _axis(floats, np.pi / 2 * np.cosh(t) * step)
    if np.isfinite(a).any() and np.isfinite(b).any():
        return a + (b - a) / (1 + np.exp(-2 * s)), (b - a) * rate / (2 * np.cosh(s) ** 2)
    way = np.sign(np.nanmean(b - a))
    if np.isinf(a).all() and np.isinf(b).all():
        return np.sinh(s), way * rate * np.cosh(s)
    return (a + way * np.exp(s) if np.isfinite(a).any() else b - way * np.exp(s)), way * rate * np.exp(s)


def _listed(
    floats: Floats, where: Expr, sort: Sort, body: Expr, around: Around, *, summed: bool
) -> tuple[Any, Any] | None:
    """The points of a discrete set, with weights."""
    if sort == OUTCOME:
        points = _axis(floats, outcomes(floats))
    elif (
        where.op == "lambda"
        and where.args[1].op == "or"
        and all(x.op == "eq" and x.args[0].op == "bound" for x in where.args[1].args)
    ):
        members = np.broadcast_arrays(*(floats.value(x.args[1], (None, *around)) for x in where.args[1].args))
        padding = floats.depth + 1 + 2 * bool(sort.shape) - members[0].ndim
        return np.stack([x[(None,) * padding] for x in members]), _axis(floats, np.ones(len(members)))
    elif sort == NUMBER and (ends := _ends(floats, where, around))[2]:
        points, weights = _integers(floats, *ends[:2], body, summed=summed)
        if where.op == "range":
            return points, weights
        return points, weights * (_at(floats, floats.value(where, around), points) > 0)
    else:
        return None
    return points, 1.0 * (_at(floats, floats.value(where, around), points) > 0)


def over(floats: Floats, term: Expr, around: Around) -> Any:
    """The value of a binder."""
    where, function, op = _resolved(floats, term.args[0]), term.args[1], term.op
    body, (sort, result) = floats.value(function, around), function.sort.parts
    if where.op in ("probability", "conditional"):
        weights = weights_of(floats, where, around)
        weights = np.moveaxis(weights[(None,) * (floats.depth + 2 - weights.ndim)], -1, 0)
        found = _axis(floats, outcomes(floats)), weights
    elif where.op == "lebesgue":
        found = _quadrature(floats, *(floats.value(end, around) for end in where.args))
    else:
        where = _resolved(floats, where.args[0]) if where.op == "counting" else where
        found = _listed(floats, where, sort, function, around, summed=op in ("integral", "product"))
    sign = 1 if op in ("sup", "maximum", "exists") else -1
    if found is None and op not in ("integral", "product", "join"):
        floats.is_rough |= result == NUMBER
        value = largest(floats, where, sort, lambda x: sign * body(x), around)[0]
        return sign * np.where(value == -np.inf, np.nan if result == NUMBER else -1, value)
    if found is None:
        raise ArithmeticError("this set is not summed over in floats")
    points, weights = found
    width, floats.width = floats.width, floats.width * len(points)
    if floats.width > _MOST_ENTRIES:
        raise TooLarge
    values, floats.width = _at(floats, body, points, result), width
    weights = weights[..., None, None] if result.shape or op == "join" else weights
    if op == "join":
        return (values | (weights == 0)).all(0)
    if op == "product":
        return np.where(weights != 0, values**weights, 1).prod(0)
    if op == "integral":
        terms = np.where(weights != 0, values * weights, 0)
        if where.op == "lebesgue":  # it may diverge at either end
            return (_converged(terms) + _converged(terms[::-1])) / 2
        return _converged(terms) if _is_series(where) else terms.sum(0)
    value = np.where(weights != 0, sign * values, -np.inf).max(0)
    return sign * np.where(value == -np.inf, np.nan if result == NUMBER else -1, value)


def _is_series(where: Expr) -> bool:
    return where.op == "range" and where.args[1].op == "oo"


def _converged(terms: Any) -> Any:
    """The sum, if its last terms are small. One that overflows far out counts as 0."""
    far = np.isnan(terms) & (np.cumsum(~np.isnan(terms), 0) > len(terms) // 3)
    terms = np.where(far, 0, terms)
    return np.where(abs(terms[-2:]).sum(0) <= 3e-3 * abs(terms).sum(0), terms.sum(0), np.nan)


@cache
def _stencil(size: int, count: int) -> Any:
    """Points of the cube from -1 to 1, with its centre first."""
    if size < 3:
        grid = itertools.product(np.linspace(-1, 1, count if size == 1 else count // 3 | 1), repeat=size)
    else:
        grid = np.random.default_rng(0).uniform(-1, 1, (3 * count, size)).round(1)
    return np.array([[0.0] * size, *grid])


def largest(
    floats: Floats, where: Expr, sort: Sort, body: Callable[[Any], Any], around: Around
) -> tuple[Any, Any]:
    """The largest value on a continuous set, and its place: from a grid, and finer ones around the best point."""
    if sort != NUMBER and not sort.shape:
        raise ArithmeticError(f"floats do not range over every {sort}")
    member, shape = floats.value(where, around), floats.size(sort) if sort.shape else ()
    lo, hi, _ = _ends(floats, where, around) if sort == NUMBER else (None, None, None)
    stencil = _stencil(int(np.prod(shape)), 20 * (1 if floats.grids else floats.fineness) + 1)
    stencil = _axis(floats, stencil.reshape(-1, *shape), len(shape))
    if (width := floats.width) * len(stencil) > _MOST_ENTRIES:
        raise TooLarge
    floats.width *= len(stencil)
    centre, radius, lost = np.float64(0), 1.0, 0.0
    is_nested = floats.grids > 0
    floats.grids += 1
    for _ in range(1 + (floats.fineness > 1) if is_nested else 2 + (not floats.depth) + floats.fineness - 1):
        places = (centre + radius * stencil).clip(-1, 1)
        points = _spread(lo, hi, (places + 1) / 2) if sort == NUMBER else np.sinh(5 * places) / 2
        values = np.where(_at(floats, member, points) > 0, _at(floats, body, points), -np.inf)
        lost, best = lost + 0 * values.max(0).clip(-1, 1), np.nan_to_num(values, nan=-np.inf).argmax(0)[None]
        best = best[..., None, None] if shape else best
        centre, point = (
            np.take_along_axis(np.broadcast_to(each, values.shape + shape), best, 0)[0]
            for each in (places, points)
        )
        radius /= 8 if sort == NUMBER or shape == (1, 1) else 3
    floats.width, floats.grids = width, floats.grids - 1
    return values.max(0) + lost, point


def adjective(floats: Floats, term: Expr, around: Around) -> Any:
    """The margin of an adjective, from differences along some lines."""
    op, (sort, result) = term.op, term.args[0].sort.parts
    if op in ("continuous", "differentiable") or sort == OUTCOME:
        return np.float64(1)
    f, _, *constants = (floats.value(arg, around) for arg in term.args)
    lo, hi, is_whole = _ends(floats, term.args[1], around)
    if is_whole:
        t = _axis(floats, np.append(np.arange(-1.0, floats.reach + 2), [] if floats.is_costly else _FAR[2:]))
    else:
        t = _spread(lo, hi, _axis(floats, np.linspace(0.001, 0.999, 40 * floats.fineness)))
    size = floats.size(sort)[0] if sort.shape else 0
    directions = [*np.eye(size), *[np.ones(size) / np.sqrt(size)] * (size > 1)] if size else [None]
    margin = np.float64(1)
    for direction in directions:
        values = _at(floats, f, t if direction is None else t[..., None, None] * direction[:, None], result)
        if op == "bounded":
            far = abs(values).max((-2, -1)) if result.shape else abs(values)
            is_level = np.isfinite(hi - lo) | (far[[0, -1]].max(0) <= 1.5 * far[1:-1].max(0) + 1e-9)
            margin = np.minimum(margin, np.where(is_level & (far.max(0) < 1e5), 1.0, -0.5))
            continue
        changes = np.diff(values, axis=0)
        slopes = (np.sqrt((changes**2).sum((-2, -1))) if result.shape else changes) / np.diff(t, axis=0)
        bends = np.diff(slopes, axis=0) * 2 / (t[2:] - t[:-2])
        c = constants[0] if constants else 0
        room = {
            "increasing": slopes, "decreasing": -slopes, "lipschitz": c - abs(slopes),
            "convex": bends - c, "concave": -bends, "smooth": c - abs(bends),
        }[op].min(0) + 1e-7 * (1 + abs(c))  # fmt: skip
        margin = np.minimum(margin, room / (1 + abs(room)))
    return margin
