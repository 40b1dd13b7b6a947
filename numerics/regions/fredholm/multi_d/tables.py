"""Means of Legendre polynomials against exp(-((x - y) / length)^2), in one axis, for many lengths at once.

The quadrature follows each Gaussian however narrow it is, so the kink of their sum costs no accuracy.
"""

from __future__ import annotations

import math

import numpy as np

from ....inputs import Floats
from ...legendre import correlation, from_nodes, legendre_rule, moments

REACH = 6.1
"""exp(-z^2) is below the rounding of 1 beyond this z."""


def point_table(offsets: Floats, width: float, count: int, lengths: Floats) -> Floats:
    """For x at these offsets from the start of an interval, and y in it: (lengths, offsets, count)."""
    x, length = np.broadcast_arrays(offsets, lengths[:, None])
    if width == 0:
        return np.exp(-((x / length) ** 2))[..., None]
    start, end = (np.clip((x + side * REACH * length) / width, 0, 1) for side in (-1, 1))
    nodes = 36 + count // 2
    table = np.zeros((*x.shape, count))
    whole = end - start == 1
    partial = (end > start) & ~whole

    def gaussian(t: Floats, where: np.ndarray) -> Floats:
        return np.exp(-(((width * t - x[where][:, None]) / length[where][:, None]) ** 2))

    table[whole] = gaussian(legendre_rule(nodes)[0], whole) @ from_nodes(nodes, count).T
    if partial.any():
        table[partial] = moments(lambda t: gaussian(t, partial), start[partial], end[partial], count, nodes)
    return table


def pair_table(a: tuple[float, float], p: int, b: tuple[float, float], q: int, lengths: Floats) -> Floats:
    """For x in the interval a and y in b: (lengths, p, q).

    Given x - y, the mean of two polynomials is a polynomial on each of three pieces, so that only one
    integral involves the Gaussians.
    """
    narrow, wide = a[1] - a[0], b[1] - b[0]
    if narrow > wide:
        return pair_table(b, q, a, p, lengths).transpose(0, 2, 1)
    if narrow == 0:
        return point_table(np.array([a[0] - b[0]]), wide, q, lengths)
    counts = [
        max(count, count // 2 + 10 + math.ceil(2.5 * width / lengths[-1]))
        for count, width in ((p, narrow), (q, wide))
    ]
    if max(counts) <= 64:  # a plain rule resolves every Gaussian
        m, n = counts
        z = (a[0] - b[0]) + narrow * legendre_rule(m)[0][:, None] - wide * legendre_rule(n)[0]
        gaussians = np.exp(-np.minimum((z / lengths[:, None, None]) ** 2, 100))
        return from_nodes(m, p) @ gaussians @ from_nodes(n, q).T
    table = np.zeros((len(lengths), p * q))
    pieces = ((a[0] - b[1], narrow), (a[1] - b[1], wide - narrow), (a[0] - b[0], narrow))
    for piece, (start, width) in enumerate(pieces):
        felt = int((REACH * lengths > max(start, -start - width)).sum())
        if width > 0 and felt:
            means = point_table(np.array([-start]), width, p + q, lengths[:felt])[:, 0]
            table[:felt] += means @ correlation(piece, narrow / wide, p, q)
    return table.reshape(-1, p, q)
