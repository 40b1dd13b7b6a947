"""The Sobolev kernel between intervals of the line, in closed form and from positive terms.

There g is a positive sum of Poisson's probabilities P_j(z) = z^j exp(-z) / j!. The distance between points
of two separate intervals is a sum of three lengths, and P of a sum is the convolution of the terms' P.
"""

from __future__ import annotations

from math import factorial

import numpy as np
import scipy

from ....theory.regions.green import sobolev_polynomial
from ...inputs import Floats
from ..model.factors import Factors

HIGHEST_ORDER = 12
"""Beyond this k the mixture of Gaussians is as quick."""


def line_means(a: Factors, b: Factors, k: int, sigma: float) -> Floats:
    """The mean of g / g(0) over each pair of uniform measures, where ``a`` is a column and ``b`` a row."""
    terms = np.array([float(c * factorial(j)) for j, c in enumerate(sobolev_polynomial(1, k))])
    overlap = sigma * (np.minimum(a.hi, b.hi) - np.maximum(a.lo, b.lo))
    sizes = sigma * (a.hi - a.lo), sigma * (b.hi - b.lo)
    means = _apart(terms, np.abs(overlap), *(_averages(size, k) for size in sizes))
    meet = (a.hi > b.lo) & (b.hi > a.lo)
    # Intervals that meet are a common part, and a spur on each side that belongs to one of them.
    common, size_a, size_b, left, right = (
        np.broadcast_to(array, meet.shape)[meet]
        for array in (overlap, *sizes, sigma * (b.lo - a.lo), sigma * (a.hi - b.hi))
    )
    narrow, wide = np.minimum(size_a, size_b), np.maximum(size_a, size_b)
    share = np.divide(common, narrow, out=np.ones(len(common)), where=narrow > 0)
    middle, spurs = _averages(common, k + 1), [_averages(np.abs(spur), k) for spur in (left, right)]
    total = share * common * 2 * (terms @ _weighted_averages(common, middle))
    for spur, averages in zip((left, right), spurs, strict=True):
        total += share * np.abs(spur) * _apart(terms, None, middle, averages)
    across = np.divide(np.abs(left), narrow, out=np.zeros(len(common)), where=np.sign(left) * right < 0)
    means[meet] = (total + across * np.abs(right) * _apart(terms, common, *spurs)) / wide
    return means


def _averages(size: Floats, count: int) -> Floats:
    """The mean of each P_j over [0, size]."""
    size = np.maximum(size, 1e-20)
    return (
        np.array([-np.expm1(-size), *(scipy.special.gammainc(j + 1, size) for j in range(1, count))]) / size
    )


def _weighted_averages(size: Floats, averages: Floats) -> Floats:
    """The mean of (1 - z / size) P_j(z) over [0, size], since z P_j = (j + 1) P_(j + 1)."""
    return averages[:-1] - np.arange(1, len(averages))[:, None] * averages[1:] / np.maximum(size, 1e-20)


def _apart(terms: Floats, gap: Floats | None, first: Floats, second: Floats) -> Floats:
    """The mean over two intervals, given the gap between them if any, and their averages."""
    k = len(terms)
    both = [sum(first[i] * second[j - i] for i in range(j + 1)) for j in range(k)]
    total = np.zeros(np.broadcast_shapes(first.shape[1:], second.shape[1:]))
    if gap is None:
        return sum((term * mean for term, mean in zip(terms, both, strict=True)), total)
    gap = np.minimum(gap, 2000)
    for i in reversed(range(k)):
        total = total * gap / (i + 1) + sum(terms[i + j] * both[j] for j in range(k - i))
    half = np.exp(-gap / 2)
    return total * half * half
