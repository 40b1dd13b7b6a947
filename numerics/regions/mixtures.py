"""The Gram matrix of a mixture of Gaussians between product measures.

A Gaussian is the convolution of two narrower ones. The trapezoid rule on that convolution turns each axis
into one matrix product of positive features. Their number grows as the length shrinks, so the shortest
lengths are taken pair by pair, and a pair drops out as soon as what remains cannot change it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ..deadline import checkpoint
from .factors import UNDERFLOW, Factors, mean_at, pair_mean
from .inputs import Floats, Indices

CHUNK = 1 << 14
"""Elements in a temporary array, so that a formula's temporaries stay in the cache together."""
HEADROOM = 2.0**480
"""Features are multiplied by this, so that no product of two is subnormal, which is slow."""


def blocks(count: int, size: int) -> Iterator[slice]:
    """Nearly equal slices of ``range(count)``, none longer than ``size`` or than 1, whichever is more."""
    parts = -(-count // max(size, 1))
    return (slice(count * i // parts, count * (i + 1) // parts) for i in range(parts))


def fill_mixture(out: Floats, a: Factors, b: Factors, lengths: Floats, weights: Floats) -> None:
    """Set ``out[i, j]`` to the mean over ``a[i]`` and ``b[j]`` of the sum of weights exp(-(r / lengths)^2).

    The lengths descend. If ``a is b``, only the upper triangle is sure to be set.
    """
    done, live = 0, 1.0
    part = out if len(lengths) == 1 else np.empty(out.shape)
    ends = np.array([[side.lo.min(axis=0), side.hi.max(axis=0)] for side in (a, b)])
    while done < len(lengths) and (grids := _grids(a, b, ends, lengths[done], live)):
        _by_features(part, a, b, lengths[done], grids, weights[done])
        if part is not out:
            out[:] = out + part if done else part
            live = float(np.mean(_unsettled(part[::7, ::7] / weights[done], out[::7, ::7], weights[done:])))
        done += 1
    if not done:
        out[:] = 0
    if done < len(lengths):
        for rows in blocks(len(out), 4 * CHUNK // out.shape[1]):
            i, j = _within_reach(a, b, rows, lengths[done])
            out[i, j] = _by_pairs(out[i, j], a, b, i, j, lengths[done:], weights[done:])


def _unsettled(last: Floats, total: Floats, weights: Floats) -> np.ndarray:
    """A mean falls with the length, so the last one times the remaining weights bounds all that remains."""
    return last * weights.sum() > 1e-15 * total


def _grids(a: Factors, b: Factors, ends: Floats, length: float, live: float) -> list[Floats] | None:
    """The trapezoid nodes in each axis, or None where going pair by pair costs less."""
    (n, d), m = a.lo.shape, len(b.lo)
    mantissa, exponent = math.frexp(0.265 * length)
    step = math.ldexp(math.floor(32 * mantissa), exponent - 5)  # few bits, so that the nodes are exact
    # A pair's integrand peaks between the two, and within reach of both unless it underflows.
    lo = np.maximum(ends[:, 0].min(axis=0) - 3 * length, ends[:, 0].max(axis=0) - 17 * length)
    hi = np.minimum(ends[:, 1].max(axis=0) + 3 * length, ends[:, 1].min(axis=0) + 17 * length)
    for points, other in ((a, b), (b, a)):
        if points.flat:  # then it peaks between the point and the nearest mode, and is no wider than a bell
            hull = np.array([points.lo.min(axis=0), points.lo.max(axis=0)])
            modes = np.clip(np.where(other.rate > 0, other.centre, hull[:, None]), other.lo, other.hi)
            lo = np.maximum(lo, np.minimum(hull[0], modes.min(axis=(0, 1))) - 4.5 * length)
            hi = np.minimum(hi, np.maximum(hull[1], modes.max(axis=(0, 1))) + 4.5 * length)
    first, last = np.ceil(lo / step), np.floor(hi / step)
    counts = np.maximum(last - first + 1, 0)
    # Nanoseconds, roughly: for a feature, a term of a matrix product, a call, and a pair in one axis.
    feature_a, feature_b = (6 if side.flat else 80 if side.rate.any() else 45 for side in (a, b))
    pair = (1500 if a.rate.any() and b.rate.any() else 0) * 8 + 200
    if a.flat or b.flat:
        pair = max(feature_a, feature_b) + 30
    by_features = counts.sum() * (n * feature_a + m * feature_b * (a is not b) + 0.05 * n * m) + 2e5 * d
    by_pairs = live * pair * d * n * m / (2 if a is b else 1)
    exact = max(np.abs(first).max(), np.abs(last).max()) < 2.0**47
    if by_features > by_pairs or counts.max() > 4096 or counts.min() < 2 or not exact:
        return None
    return [step * np.arange(start, stop + 1) for start, stop in zip(first, last, strict=True)]


def _features(side: Factors, nodes: Floats, length: float) -> Floats:
    features = np.empty((len(side.lo), len(nodes)))
    for rows in blocks(len(features), CHUNK // len(nodes)):
        means = mean_at(side[rows, None], nodes, length / math.sqrt(2))
        means[means < 1e-295] = 0
        np.multiply(means, HEADROOM, out=features[rows])
    return features


def _by_features(
    out: Floats, a: Factors, b: Factors, length: float, grids: list[Floats], weight: float
) -> None:
    n, m = out.shape
    allowed = max(n * m // 3, 16 * CHUNK) // (n + m)  # features of each row and column, held at once
    factor = 2 * (grids[0][1] - grids[0][0]) / (length * math.sqrt(math.pi)) / HEADROOM**2
    out[:] = weight
    for axes in blocks(len(grids), allowed // max(map(len, grids))):
        checkpoint()
        sides = []
        for axis in range(axes.start, axes.stop):
            left = _features(a[:, axis], grids[axis], length)
            sides.append((left, left if a is b else _features(b[:, axis], grids[axis], length)))
        for rows in blocks(n, max(4 * CHUNK // m, 128)):
            for columns in blocks(m, 4 * CHUNK // (rows.stop - rows.start)):
                if a is b and columns.stop <= rows.start:
                    continue
                tile = out[rows, columns].copy()
                for left, right in sides:
                    product = left[rows] @ right[columns].T
                    product *= factor
                    tile *= product
                out[rows, columns] = tile


def _within_reach(a: Factors, b: Factors, rows: slice, length: float) -> tuple[Indices, Indices]:
    """The pairs whose mean does not underflow."""
    squares = np.zeros((rows.stop - rows.start, len(b.lo)))
    for axis in range(a.lo.shape[1]):
        gap = np.maximum(a.lo[rows, axis, None] - b.hi[:, axis], b.lo[:, axis] - a.hi[rows, axis, None])
        squares += np.maximum(gap, 0, out=gap) ** 2
    near = squares < (UNDERFLOW * length) ** 2
    i, j = np.nonzero(np.triu(near, rows.start) if a is b else near)
    return i + rows.start, j


def _by_pairs(
    total: Floats, a: Factors, b: Factors, i: Indices, j: Indices, lengths: Floats, weights: Floats
) -> Floats:
    d = a.lo.shape[1]
    for pairs in blocks(len(i), CHUNK // (d * min(len(lengths), 8))):
        live, done = np.arange(pairs.start, pairs.stop), 0
        while len(live) and done < len(lengths):
            checkpoint()
            now = slice(done, done + max(CHUNK // (d * len(live)), 1))
            means = pair_mean(a[i[live]].map(_by_axis), b[j[live]].map(_by_axis), lengths[now])
            means = means.reshape(-1, d, len(live)).prod(axis=1)
            total[live] += weights[now] @ means
            done = now.stop
            live = live[_unsettled(means[-1], total[live], weights[done:])]
    return total


def _by_axis(array: Floats) -> Floats:
    return array.T.ravel()
