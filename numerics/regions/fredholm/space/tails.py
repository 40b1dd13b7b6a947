"""How much of a function in the kernel's space the polynomials of a cell can miss.

Norms on a cell are those of L2 for its uniform probability. For a Gaussian kernel of one length, the
bounds below are on a squared norm, over all h of norm 1 in its space. They add over a sum of Gaussians.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from ....inputs import Floats
from .cells import Cell, Layout, Shape

ORDERS = np.arange(1.0, 97)


def masses(width: Floats, lengths: Floats) -> Floats:
    """For each axis and length, a bound on ||h||^2 along a side: the lesser of g(0) and the symbol's peak."""
    spread = math.sqrt(math.pi) * lengths
    return spread / np.maximum(width[..., None], spread)


@dataclass(frozen=True, eq=False)
class Tails:
    """Bounds on ||h - its projection||^2, for each length."""

    by_axis: Floats
    """When one axis alone is projected: (d, lengths)."""
    total: Floats

    @staticmethod
    def of(width: Floats, shape: Shape, lengths: Floats) -> Tails:
        """From Legendre's equation: on [-1, 1], the part of h of degree p or more has a squared norm of at
        most (p - m)! / (p + m)! times the mean of (1 - s^2)^m times the square of its derivative of order m.
        """
        mass, by_axis = masses(width, lengths), np.zeros((len(width), len(lengths)))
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
        return Tails(
            by_axis, np.min([by_axis.sum(axis=0), mass.prod(axis=0), np.exp(shared.clip(max=0))], axis=0)
        )


def separation(cell: Cell, lo: Floats, hi: Floats, lengths: Floats) -> Floats:
    """The largest value of each Gaussian between a cell and each box."""
    gaps = np.maximum(np.maximum(lo - cell.hi, cell.lo - hi), 0)
    return np.exp(-(gaps**2).sum(axis=1)[:, None] / lengths**2)


@dataclass(frozen=True, eq=False)
class Reach:
    """Bounds on the blocks of the kernel's operator that the Galerkin matrix leaves out."""

    from_all: Floats
    """From any density on a cell or point (columns) to what a cell's polynomials miss (rows)."""
    from_missed: Floats
    """From what one cell's polynomials miss to what another's do."""
    by_axis: Floats
    """The diagonal of the latter, when one axis alone is projected: (cells, d)."""

    @staticmethod
    def of(layout: Layout, lengths: Floats, weights: Floats) -> Reach:
        """Each block is at most the geometric mean of two diagonal ones, and the kernel's largest value."""
        cells, lo, hi = layout.cells, layout.lo, layout.hi
        tails = [Tails.of(cell.width, cell.shape, lengths) for cell in cells]
        missed = np.sqrt([tail.total for tail in tails])
        whole = np.sqrt(masses(hi - lo, lengths).prod(axis=1))
        from_all, from_missed = np.zeros((len(cells), len(lo))), np.zeros((len(cells), len(cells)))
        for i, cell in enumerate(cells):
            apart = separation(cell, lo, hi, lengths)
            from_all[i] = np.minimum(missed[i] * whole, apart) @ weights
            from_missed[i] = np.minimum(missed[i] * missed, apart[: len(cells)]) @ weights
        return Reach(from_all, from_missed, np.array([tail.by_axis @ weights for tail in tails]))
