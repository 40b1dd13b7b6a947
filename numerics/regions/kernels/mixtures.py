"""The Gram matrix of a mixture of Gaussians between product measures.

Each axis is one matrix product of features. Their number grows as the length shrinks, so the shortest
lengths are taken pair by pair, and a pair drops out as soon as what remains cannot change it.
"""

from __future__ import annotations

import numpy as np

from ...deadline import checkpoint
from ...inputs import Floats, Indices
from ..blocks import CHUNK, blocks
from ..model.factors import UNDERFLOW, Factors
from .axis_means import pair_mean
from .features import Features, Trapezoid, axis_features


def fill_mixture(out: Floats, a: Factors, b: Factors, lengths: Floats, weights: Floats) -> None:
    """Set ``out[i, j]`` to the mean over ``a[i]`` and ``b[j]`` of the sum of weights exp(-(r / lengths)^2).

    ``out`` starts as zeros, and the lengths descend. If ``a is b``, only the upper triangle is reliable.
    """
    done, live = 0, 1.0
    part = out if len(lengths) == 1 else np.zeros(out.shape)
    while done < len(lengths) and (plan := _plan(a, b, lengths[done], live)):
        _by_features(part, a, b, plan, weights[done])
        if part is not out:
            out += part
            live = float(np.mean(_unsettled(part[::7, ::7] / weights[done], out[::7, ::7], weights[done:])))
        done += 1
    if done < len(lengths):
        for rows in blocks(len(out), 4 * CHUNK // out.shape[1]):
            i, j = _within_reach(a, b, rows, lengths[done])
            out[i, j] = _by_pairs(out[i, j], a, b, i, j, lengths[done:], weights[done:])


def _unsettled(last: Floats, total: Floats, weights: Floats) -> np.ndarray:
    """A mean falls with the length, so the last one times the remaining weights bounds all that remains."""
    return last * weights.sum() > 1e-15 * total


def _plan(a: Factors, b: Factors, length: float, live: float) -> list[Features] | None:
    """Each axis's features, or None where it costs less to take the share ``live`` of the pairs singly."""
    (n, d), m = a.lo.shape, len(b.lo)
    weighted = a.rate.any() or b.rate.any()
    each = (100 if weighted else 50) if a.flat or b.flat else (8000 if weighted else 130)  # nanoseconds
    saving = live * each * d * n * m / (2 if a is b else 1) - 2e5 * d
    plan = []
    for axis in range(d):
        features = axis_features(a[:, axis], b[:, axis], length, d) if saving > 0 else None
        if features is None or features.count * (n + m) > max(0.7 * n * m, 2**20):
            return None
        saving -= n * features.cost(a[:, axis]) + m * features.cost(b[:, axis]) * (a is not b)
        saving -= 0.04 * n * m * features.count
        plan.append(features)
    return plan if saving > 0 else None


def _table(features: Features, side: Factors) -> Floats:
    which: Indices | slice = slice(None)
    if not side.flat and side.rate.any():  # such boxes are often alike in the axes that they leave open
        keys = np.column_stack(list(vars(side).values())).view("V32").ravel()
        _, distinct, which = np.unique(keys, return_index=True, return_inverse=True)
        side = side[distinct]
    table = np.empty((len(side.lo), features.count))
    for rows in blocks(len(table), CHUNK // features.count * (1 if isinstance(features, Trapezoid) else 4)):
        table[rows] = features(side[rows])
    return table[which]


def _by_features(out: Floats, a: Factors, b: Factors, plan: list[Features], weight: float) -> None:
    n, m = out.shape
    allowed = max(n * m // 3, 16 * CHUNK) // (n + m)  # features of each row and column, held at once
    for axes in blocks(len(plan), allowed // max(features.count for features in plan)):
        checkpoint()
        tables = []
        for axis in range(axes.start, axes.stop):
            left = _table(plan[axis], a[:, axis])
            tables.append((left, left if a is b else _table(plan[axis], b[:, axis]), plan[axis].headroom))
        for rows in blocks(n, max(3 * CHUNK // m, 128)):
            for columns in blocks(m, 3 * CHUNK // (rows.stop - rows.start)):
                if a is b and columns.stop <= rows.start:
                    continue
                tile = out[rows, columns] if axes.start else None if weight == 1 else weight
                for left, right, headroom in tables:
                    product = left[rows] @ right[columns].T
                    if headroom != 1:
                        product *= headroom**-2
                    tile = product if tile is None else np.multiply(product, tile, out=product)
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
