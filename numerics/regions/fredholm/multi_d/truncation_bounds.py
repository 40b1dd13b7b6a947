"""How much of a function in the kernel's space the polynomials of a cell can miss.

Norms on a cell are those of L2 for its uniform probability. For a Gaussian kernel of one length, the
bounds below are on a squared norm, over all h of norm 1 in its space. They add over a sum of Gaussians.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import gammaln

from ....deadline import checkpoint
from ....inputs import Floats
from ...legendre import along, basis, legendre_rule
from .cells import Cell, Layout, Shape

ORDERS = np.arange(1.0, 97)
THINNEST = 1e-4
"""Beside the longest side, a cell that is thinner counts as flat: its L2 norm would swamp the others'."""


def side_bounds(width: Floats, lengths: Floats) -> Floats:
    """For each axis and length, a bound on ||h||^2 along a side: the lesser of g(0) and the symbol's peak."""
    spread = math.sqrt(math.pi) * lengths
    return spread / np.maximum(width[..., None], spread)


@dataclass(frozen=True, eq=False)
class TruncationBounds:
    """Bounds on ||h - its projection||^2, for each length."""

    by_axis: Floats
    """When one axis alone is projected: (d, lengths)."""
    total: Floats

    @staticmethod
    def of(width: Floats, shape: Shape, lengths: Floats) -> TruncationBounds:
        """From Legendre's equation: on [-1, 1], the part of h of degree p or more has a squared norm of at
        most (p - m)! / (p + m)! times the mean of (1 - s^2)^m times the square of its derivative of order m.
        """
        mass, by_axis = side_bounds(width, lengths), np.zeros((len(width), len(lengths)))
        axes = np.flatnonzero(width)
        m = ORDERS[: max(shape)]
        # Logarithms of the m-th derivative's square at unit length: in L2 of the line, and at any one point.
        symbol = m * np.log(4 * m / math.e)
        pointwise = m * math.log(4) + gammaln(m + 1) - np.log(2 * m + 1)
        spreads = np.log(math.sqrt(math.pi) * lengths / width[axes, None])[..., None]
        factors = []
        for axis, spread in zip(axes, spreads, strict=True):
            p = shape[axis]
            ratio = np.where(m <= p, gammaln(np.maximum(p - m, 0) + 1) - gammaln(p + m + 1), np.inf)
            factors.append(ratio + 2 * m * np.log(width[axis] / (2 * lengths[:, None])))
            least = (factors[-1] + np.minimum(spread + symbol, pointwise)).min(axis=1)
            others = np.delete(mass, axis, axis=0).prod(axis=0)
            by_axis[axis] = np.minimum(np.exp(least.clip(max=0)), mass[axis]) * others
        # The axes share one budget, since the sum of the powers xi_i^2m is at most |xi|^2m.
        shared = (np.max(factors, axis=0) + symbol + spreads.sum(axis=0)).min(axis=1)
        return TruncationBounds(
            by_axis, np.min([by_axis.sum(axis=0), mass.prod(axis=0), np.exp(shared.clip(max=0))], axis=0)
        )


def separation(cell: Cell, lo: Floats, hi: Floats, lengths: Floats) -> Floats:
    """The largest value of each Gaussian between a cell and each box."""
    gaps = np.maximum(np.maximum(lo - cell.hi, cell.lo - hi), 0)
    return np.exp(-(gaps**2).sum(axis=1)[:, None] / lengths**2)


def coupling(cells: list[Cell], missed: Floats, lengths: Floats, weights: Floats) -> Floats:
    """Bounds on the kernel's operator between the densities that are orthogonal to each cell's polynomials.

    Each block is at most the geometric mean of two diagonal ones, and the kernel's largest value. ``missed``
    has the root of each cell's ``TruncationBounds.total``.
    """
    lo, hi = np.array([cell.lo for cell in cells]), np.array([cell.hi for cell in cells])
    rows = [
        np.minimum(own * missed, separation(cell, lo, hi, lengths)) @ weights
        for cell, own in zip(cells, missed, strict=True)
    ]
    return np.array(rows, dtype=np.float64).reshape(len(cells), len(cells))


def truncation_errors(
    layout: Layout, parts: list[Floats], missed: Floats, lengths: Floats, weights: Floats
) -> Floats:
    """For each cell, a bound on ||f - its projection||, where f = g * (the densities ``parts``).

    One Gaussian's share is at most ``missed`` times its norm in that Gaussian's space. That is at most the
    sum of the densities' own norms. For those with a volume it is also at most the root of the symbol's peak
    times the L2 norm of their sum, in which opposite labels cancel and distant cells add as squares.
    """
    cells, lo, hi, sizes = layout.cells, layout.lo, layout.hi, density_norms(parts)
    whole = np.sqrt(side_bounds(hi - lo, lengths).prod(axis=1))
    solid = np.flatnonzero((hi - lo > THINNEST * (hi - lo).max()).all(axis=1))
    products = _products([cells[i] for i in solid], [parts[i] for i in solid])
    symbol = (math.sqrt(math.pi) * lengths) ** (lo.shape[1] / 2)
    norms = np.empty(len(cells))
    for i, cell in enumerate(cells):
        each = np.minimum(missed[i] * whole, separation(cell, lo, hi, lengths)) * sizes[:, None]
        least = each.sum(axis=0)
        touching = ((lo[solid] <= cell.hi) & (cell.lo <= hi[solid])).all(axis=1)
        for group in (touching, np.ones_like(touching)):
            rounding = 1e-11 * (group @ np.sqrt(products.diagonal())) ** 2
            together = missed[i] * symbol * math.sqrt(max(group @ products @ group, 0) + rounding)
            least = np.fmin(least, together + np.delete(each, solid[group], axis=0).sum(axis=0))
        norms[i] = least @ weights
    return norms


def density_norms(parts: list[Floats]) -> Floats:
    """The norm of each cell's density, and then each point's absolute mass."""
    return np.array([*map(np.linalg.norm, parts[:-1]), *np.abs(parts[-1])], dtype=np.float64)


def _products(cells: list[Cell], parts: list[Floats]) -> Floats:
    """The integrals over all space of the products of two densities, by a Gauss rule that is exact."""
    products = np.zeros((len(cells), len(cells)))
    for (i, a), (j, b) in combinations_with_replacement(enumerate(cells), 2):
        start = np.maximum(a.lo, b.lo)
        width = np.minimum(a.hi, b.hi) - start
        if (width > 0).all():
            checkpoint()
            matrices = []
            for axis, (p, q) in enumerate(zip(a.shape, b.shape, strict=True)):
                nodes, weights = legendre_rule((p + q) // 2)
                left, right = (
                    basis((start[axis] - c.lo[axis] + width[axis] * nodes) / c.width[axis], n) / c.width[axis]
                    for c, n in ((a, p), (b, q))
                )
                matrices.append(width[axis] * weights * left.T @ right)
            products[i, j] = products[j, i] = np.vdot(parts[i], along(matrices, parts[j]))
    return products
