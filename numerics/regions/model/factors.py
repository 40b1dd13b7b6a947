"""Probability measures on a line, uniform or Gaussian. A weighted box is a product of them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from ...inputs import Floats
from ..legendre import legendre_rule

ROOT_PI = np.sqrt(np.pi)
UNDERFLOW = 27.3
"""exp(-z^2) is 0 in floats beyond this z."""


@dataclass(frozen=True)
class Factors:
    """Probability measures on [lo, hi] with densities proportional to exp(-(rate (x - centre))^2).

    The arrays are finite and of one shape. A rate of 0 is the uniform measure, and lo == hi a Dirac mass.
    """

    lo: Floats
    hi: Floats
    centre: Floats
    rate: Floats

    def map(self, change: Callable[[Floats], Floats]) -> Factors:
        return Factors(change(self.lo), change(self.hi), change(self.centre), change(self.rate))

    def __getitem__(self, index: Any) -> Factors:
        return self.map(lambda array: array[index])

    @property
    def flat(self) -> bool:
        """Whether all are Dirac masses."""
        return np.array_equal(self.lo, self.hi)

    @property
    def gap(self) -> Floats:
        """The mode less the centre."""
        return np.clip(0, self.lo - self.centre, self.hi - self.centre)

    @property
    def fill(self) -> Floats:
        """The mean of the density over [lo, hi], as a share of its peak."""
        lo, hi, centre, rate = self.lo, self.hi, self.centre, self.rate
        return bell_fill(rate * (lo - centre), rate * (hi - centre), rate * (hi - lo))

    def truncated(self, depth: float) -> Factors:
        """The same measures, cut off where their densities have fallen by exp(-depth)."""
        with np.errstate(divide="ignore"):
            reach = np.sqrt(self.gap**2 + depth / self.rate**2)
        lo, hi = (np.clip(self.centre + side * reach, self.lo, self.hi) for side in (-1, 1))
        return Factors(lo, hi, self.centre, self.rate)

    def quantiles(self, levels: Floats) -> Floats:
        """The points below which these shares of the mass lie. The measures broadcast over the levels."""
        x = self.lo + (self.hi - self.lo) * levels
        curved = np.broadcast_to(self.rate * (self.hi - self.lo) > 1e-7, x.shape)
        side = self.map(lambda array: np.broadcast_to(array, x.shape)[curved])
        scale = np.sqrt(0.5) / side.rate
        ends = (side.lo - side.centre) / scale, (side.hi - side.centre) / scale
        x[curved] = scipy.stats.truncnorm.ppf(levels[curved], *ends, loc=side.centre, scale=scale)
        return x.clip(self.lo, self.hi)


def bell_fill(lo: Floats, hi: Floats, width: Floats) -> Floats:
    """The mean of exp(-z^2) over [lo, hi], divided by its largest value there."""
    near, far = np.maximum(lo, -hi), np.maximum(hi, -lo)  # reflected, so that |near| <= far
    inside = near < 0
    fall = np.where(inside, far * far, width * (near + far))
    thin = fall + width < 0.05
    if thin.all():
        return _thin_fill(near, width)
    fill = scipy.special.erfcx(np.abs(near))
    across = near[inside]
    fill[inside] = 2 - _decay(across * across) * fill[inside]
    fill -= _decay(fall) * scipy.special.erfcx(far)
    fill *= ROOT_PI / 2 / np.maximum(width, 1e-300)
    if thin.any():
        fill[thin] = _thin_fill(near[thin], np.broadcast_to(width, thin.shape)[thin])
    return fill


def _decay(fall: Floats) -> Floats:
    """exp(-fall) for a term beside 1. The cap keeps clear of subnormal numbers, which are slow."""
    return np.exp(-np.minimum(fall, 100))


def _thin_fill(near: Floats, width: Floats) -> Floats:
    twice, base = 2 * near, np.minimum(near, 0) ** 2
    total = np.zeros(near.shape)
    for node, weight in zip(*legendre_rule(4), strict=True):
        step = node * width
        total += weight * np.exp(-step * (twice + step) - base)
    return total
