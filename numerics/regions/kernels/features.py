"""Features on one axis whose inner products are the means of exp(-((x - y) / length)^2)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...inputs import Floats
from ..model.factors import Factors
from .axis_means import mean_at

TERMS = 27
"""Chebyshev polynomials that resolve the Gaussian on a short range."""
HEADROOM = 2.0**480
"""Features that may be tiny are multiplied by this, since subnormal products are slow."""


@dataclass(frozen=True)
class Trapezoid:
    """A Gaussian is the convolution of two narrower ones. The trapezoid rule on it has positive terms."""

    first: int
    count: int
    step: float
    length: float
    headroom: float

    def cost(self, side: Factors) -> float:
        """Nanoseconds for each measure, roughly."""
        return self.count * (3 if side.flat else 60 if side.rate.any() else 30)

    def __call__(self, side: Factors) -> Floats:
        nodes = self.step * np.arange(self.first, self.first + self.count, dtype=np.float64)
        means = mean_at(side[:, None], nodes, self.length / math.sqrt(2))
        means[means < 1e-295] = 0
        return means * (self.headroom * math.sqrt(2 * self.step / (self.length * math.sqrt(math.pi))))


@dataclass(frozen=True)
class Spectral:
    """The Gaussian's leading eigenfunctions on a short range, in Chebyshev polynomials."""

    centre: float
    half: float
    basis: Floats
    headroom = 1.0

    @property
    def count(self) -> int:
        return self.basis.shape[1]

    def cost(self, side: Factors) -> float:
        return 150

    def __call__(self, side: Factors) -> Floats:
        # The mean of a polynomial is a divided difference of its antiderivative, and T_k's divided
        # differences obey a recurrence in which nothing is divided by the width.
        a, b = (2 * (end - self.centre) / self.half for end in (side.lo, side.hi))
        table = np.zeros((TERMS + 1, 2, len(a)))  # 2 T_k(lo), and the divided difference of T_k
        table[0, 0], table[1, 0], table[1, 1], ends = 2, a, 1, np.array([a, b])
        for k in range(1, TERMS):
            np.subtract(ends * table[k], table[k - 1], out=table[k + 1])
            table[k + 1, 1] += table[k, 0]
        return table[:, 1].T @ self.basis


@cache
def _eigenfunctions(half: float) -> np.ndarray:
    """The Chebyshev coefficients of their antiderivatives, for a range of twice ``half`` lengths."""
    chebyshev = np.polynomial.chebyshev
    nodes = chebyshev.chebpts1(TERMS)
    # The series of exp(2 x y) gives a square root of the kernel, whose small singular values are accurate.
    x = half * nodes[:, None]
    root = np.cumprod(np.hstack([np.exp(-x * x), x * np.sqrt(2 / np.arange(1, 40))]), axis=1)
    _, values, vectors = np.linalg.svd(root, full_matrices=False)
    samples = root @ vectors[values > 3e-8 * math.exp(-2 * half**2)].T
    return chebyshev.chebint(np.linalg.solve(chebyshev.chebvander(nodes, TERMS - 1), samples))


Features = Trapezoid | Spectral


def axis_features(a: Factors, b: Factors, length: float, d: int) -> Features | None:
    """The cheapest features that serve every pair from ``a`` and ``b``, or None if there are none."""
    starts, stops = (a.lo.min(), b.lo.min()), (a.hi.max(), b.hi.max())
    lo, hi = min(starts), max(stops)
    centre = (lo + hi) / 2
    half = math.ceil(16 * min(max(hi - centre, centre - lo) / length, 1e3) + 1e-9) / 16
    # Spectral features err by about 1e-15 of the peak, which must be small beside the least value, d times.
    short = 4 * half**2 <= math.log(500 / max(d, 3))
    if short and all(side.flat or not side.rate.any() for side in (a, b)):
        return Spectral(centre, half * length, _eigenfunctions(half))
    # A pair's integrand peaks between the two, and within reach of both unless it underflows.
    lo, hi = (
        max(lo - 2.9 * length, max(starts) - 17 * length),
        min(hi + 2.9 * length, min(stops) + 17 * length),
    )
    for points, other in ((a, b), (b, a)):
        if points.flat:  # then it peaks between the point and the nearest mode, and is no wider than a bell
            hull = np.array([points.lo.min(), points.lo.max()])
            modes = np.clip(np.where(other.rate > 0, other.centre, hull[:, None]), other.lo, other.hi)
            lo = max(lo, min(hull[0], modes.min()) - 4.5 * length)
            hi = min(hi, max(hull[1], modes.max()) + 4.5 * length)
    mantissa, exponent = math.frexp(0.268 * length)
    step = math.ldexp(math.floor(128 * mantissa), exponent - 7)  # few bits, so that the nodes are exact
    first, last = math.ceil(lo / step), math.floor(hi / step)
    if not 0 < last - first < 4096 or max(-first, last) > 2**45:
        return None
    return Trapezoid(first, last - first + 1, step, length, 1.0 if half < 4.5 else HEADROOM)
