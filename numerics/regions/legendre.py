"""Legendre polynomials on [0, 1], orthonormal for the uniform probability, and their tensor products."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, reduce

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander

from ..inputs import Floats


@cache
def legendre_rule(count: int) -> tuple[Floats, Floats]:
    """Gauss-Legendre nodes and weights on [0, 1]."""
    nodes, weights = leggauss(count)
    return (nodes + 1) / 2, weights / 2


def heights(count: int) -> Floats:
    """The maximum of each polynomial."""
    return np.sqrt(2.0 * np.arange(count) + 1)


def basis(t: Floats, count: int) -> Floats:
    """The first ``count`` polynomials at t, along a new last axis."""
    return legvander(2 * t - 1, count - 1) * heights(count)


@lru_cache(maxsize=512)
def at_nodes(nodes: int, count: int) -> Floats:
    """The matrix that takes coefficients to values at the Gauss nodes."""
    return np.ascontiguousarray(basis(legendre_rule(nodes)[0], count))


@lru_cache(maxsize=512)
def from_nodes(nodes: int, count: int) -> Floats:
    """The matrix that takes values at the Gauss nodes to coefficients."""
    return at_nodes(nodes, count).T * legendre_rule(nodes)[1]


def moments(
    function: Callable[[Floats], Floats], start: Floats, end: Floats, count: int, nodes: int
) -> Floats:
    """The integral of each polynomial times ``function`` over each window [start, end]."""
    unit, weights = legendre_rule(nodes)
    width = (end - start)[..., None]
    t = start[..., None] + width * unit
    weighted = function(t) * (width * weights)
    return np.einsum("...i,...in->...n", weighted, legvander(2 * t - 1, count - 1)) * heights(count)


def along(matrices: Iterable[Floats], tensor: Floats) -> Floats:
    """Apply one matrix along each axis."""
    for matrix in matrices:
        tensor = (tensor.reshape(len(tensor), -1).T @ matrix.T).reshape(*tensor.shape[1:], -1)
    return tensor


def outer(vectors: Iterable[Floats]) -> Floats:
    return reduce(np.multiply.outer, vectors)


def supremum(coefficients: Floats) -> float:
    """A bound on a polynomial's absolute value."""
    return float((np.abs(coefficients) * outer(map(heights, coefficients.shape))).sum())


@lru_cache(maxsize=6)
def correlation(piece: int, ratio: float, p: int, q: int) -> Floats:
    """The Legendre coefficients, in x - y, of the overlap of two polynomials: (p + q, p q).

    The narrower interval slides into the wider (piece 0), along it (1), and out of it (2).
    """
    t = legendre_rule(p + q)[0][:, None]
    nodes, weights = legendre_rule((p + q + 1) // 2)
    if piece == 0:
        u, v, share = t * nodes, 1 - t * (1 - nodes) * ratio, ratio * t
    elif piece == 1:
        u, v, share = nodes + 0 * t, (1 - t) * (1 - ratio) + nodes * ratio, 1 - ratio + 0 * t
    else:
        u, v, share = t + (1 - t) * nodes, (1 - t) * nodes * ratio, ratio * (1 - t)
    values = (basis(u, p) * (share * weights)[..., None]).transpose(0, 2, 1) @ basis(v, q)
    return from_nodes(p + q, p + q) @ values.reshape(p + q, -1)
