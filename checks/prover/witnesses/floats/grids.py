"""The points at which floats sample a set, and the search for the largest value on one."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from .....theory.terms.binders import BINDERS
from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.sorts import NUMBER, OUTCOME, Sort
from .....theory.terms.tree import Expr
from .state import Floats

Around = tuple[Any, ...]
MOST_ENTRIES, _MOST_TERMS = 1_500_000, 2500
NEAR_TERMS = 48  # of a series, which are added one by one
FAR = np.array([30.0, 101, 1000, 100_001])


class TooLarge(ArithmeticError):
    """The arrays would not be worth their time."""


def along(floats: Floats, points: Any, trailing: int = 0) -> Any:
    """Some points along the axis of a new binder."""
    return points.reshape(len(points), *[1] * (floats.depth + 1), *points.shape[points.ndim - trailing :])


def values_at(floats: Floats, function: Callable[[Any], Any], points: Any, sort: Sort = NUMBER) -> Any:
    """A function's values along the axis of its points, which is the first."""
    floats.depth += 1
    try:
        value = function(points)
    finally:
        floats.depth -= 1
    trailing = 2 * bool(sort.shape or sort.name == "sigma-algebra")
    shape = np.broadcast_shapes((len(points), *[1] * (floats.depth + 1 + trailing)), value.shape)
    floats.work += 0.02 + math.prod(shape) * 4e-6
    floats.tally()
    return np.broadcast_to(value, shape)


@lru_cache(maxsize=1 << 10)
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


def ends(floats: Floats, where: Expr, around: Around) -> tuple[Any, Any, bool]:
    """Bounds on a set of numbers, and whether it is of integers."""
    lo, hi = np.float64(-np.inf), np.float64(np.inf)
    if where.op == "range":
        return floats.value(where.args[0], around), floats.value(where.args[1], around), True
    if where.op != "lambda":
        return lo, hi, False
    lower, upper, is_whole = _conditions(where)
    for end in lower:
        lo = np.fmax(lo, floats.value(end, (np.float64(np.nan), *around)))
    for end in upper:
        hi = np.fmin(hi, floats.value(end, (np.float64(np.nan), *around)))
    return (np.ceil(lo), np.floor(hi), True) if is_whole else (lo, hi, False)


@lru_cache(maxsize=1 << 10)
def has_ranges(term: Expr) -> bool:
    """Whether it may be costly at a large index."""
    return any(x.op in BINDERS and x.args[0].sort.parts[0] != OUTCOME for x in term.nodes(under_binders=True))


def integers(floats: Floats, lo: Any, hi: Any, body: Expr, *, summed: bool) -> tuple[Any, Any]:
    """Integers from lo to hi, and weights, which are 0 outside and make up for the terms that are skipped."""
    is_far = not has_ranges(body) and not floats.is_costly
    if np.isinf(lo).all() or np.isinf(hi).all():
        start, way = (
            (lo, 1) if np.isfinite(lo).any() else (hi, -1) if np.isfinite(hi).any() else (np.float64(-2), 1)
        )
        offsets = np.arange(NEAR_TERMS if summed else floats.reach + 2, dtype=float)
        weights = np.ones(len(offsets))
        if summed and is_far:  # the tail is as an integral, on a logarithmic scale
            far = (NEAR_TERMS - 0.5) * np.exp(np.arange(0.125, 24, 0.25))
            offsets, weights = np.append(offsets, np.round(far)), np.append(weights, far / 4)
        elif is_far:
            offsets, weights = np.append(offsets, FAR), np.append(weights, np.ones(len(FAR)))
        floats.is_rough |= summed
        return start + way * along(floats, offsets), along(floats, weights)
    count = np.nanmax(np.append(hi - lo, 0)) + 1
    if count > _MOST_TERMS or count * max(np.size(hi - lo), floats.width) > MOST_ENTRIES:
        raise TooLarge
    points = lo + along(floats, np.arange(count))
    return np.fmin(points, np.maximum(hi, lo)) if floats.is_costly else points, (points <= hi) * 1.0


def spread(lo: Any, hi: Any, t: Any) -> Any:
    """The points of an interval, which may be infinite, as t goes from 0 to 1."""
    if np.isfinite(lo).any() and np.isfinite(hi).any():
        return lo + (hi - lo) * t
    if np.isinf(lo).all() and np.isinf(hi).all():
        return np.sinh(12 * (t - 0.5)) / 2
    return lo + np.sinh(7 * t) / 4 if np.isfinite(lo).any() else hi - np.sinh(7 * (1 - t)) / 4


def quadrature(floats: Floats, a: Any, b: Any) -> tuple[Any, Any]:
    """The double exponential rule."""
    floats.is_rough = True
    t, step = np.linspace(-3.1, 3.1, 48 * floats.fineness + 1, retstep=True)
    s, rate = along(floats, np.pi / 2 * np.sinh(t)), along(floats, np.pi / 2 * np.cosh(t) * step)
    if np.isfinite(a).any() and np.isfinite(b).any():
        return a + (b - a) / (1 + np.exp(-2 * s)), (b - a) * rate / (2 * np.cosh(s) ** 2)
    way = np.sign(np.nansum(b - a))
    if np.isinf(a).all() and np.isinf(b).all():
        return np.sinh(s), way * rate * np.cosh(s)
    return (a + way * np.exp(s) if np.isfinite(a).any() else b - way * np.exp(s)), way * rate * np.exp(s)


@lru_cache(maxsize=1 << 10)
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
    """The largest value on a continuous set, and its place, from ever finer grids around the best point."""
    if sort != NUMBER and not sort.shape:
        raise ArithmeticError(f"floats do not range over every {sort}")
    member, shape = floats.value(where, around), floats.size(sort) if sort.shape else ()
    lo, hi, _ = ends(floats, where, around) if sort == NUMBER else (None, None, None)
    stencil = _stencil(math.prod(shape), 20 * (1 if floats.grids else floats.fineness) + 1)
    stencil = along(floats, stencil.reshape(-1, *shape), len(shape))
    if (width := floats.width) * len(stencil) > MOST_ENTRIES:
        raise TooLarge
    floats.width *= len(stencil)
    centre = point = values = np.zeros(())
    radius, lost = 1.0, 0.0
    zooms = 1 + (floats.fineness > 1) if floats.grids else 1 + floats.fineness + (not floats.depth)
    floats.grids += 1
    for _ in range(zooms):
        places = (centre + radius * stencil).clip(-1, 1)
        points = spread(lo, hi, (places + 1) / 2) if sort == NUMBER else np.sinh(5 * places) / 2
        values = np.where(values_at(floats, member, points) > 0, values_at(floats, body, points), -np.inf)
        lost, best = lost + 0 * values.max(0).clip(-1, 1), np.fmax(values, -np.inf).argmax(0)[None]
        best = best[..., None, None] if shape else best
        centre, point = (
            np.take_along_axis(np.broadcast_to(each, values.shape + shape), best, 0)[0]
            for each in (places, points)
        )
        radius /= 8 if sort == NUMBER or shape == (1, 1) else 3
    floats.width, floats.grids = width, floats.grids - 1
    return values.max(0) + lost, point
