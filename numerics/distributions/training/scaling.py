"""From the units of the user's columns to standard units, and to the unit ball."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...inputs import ROUNDING, Floats
from ...measures import Bags, read_bags

TAIL = 0.02
"""The share of a column's points at each end that its bulk leaves out."""
SAMPLED = 2**15


@dataclass(frozen=True, eq=False)
class Scaling:
    """Clip each column to [lo, hi], subtract its centre, and divide by its deviation and by the radius.

    That takes every training point into the unit ball. A constant column goes to 0.
    """

    lo: Floats
    hi: Floats
    centre: Floats
    deviation: Floats
    radius: float

    @classmethod
    def of(cls, bags: Bags, fences: Floats | None = None) -> Scaling:
        """From the training bags, each of the same weight. ``fences`` has a pair of ends for each column.

        Without them, a column is clipped at one length of its range beyond either end of it.
        """
        shares, columns = bags.masses / len(bags), []
        squares, held = np.zeros(len(shares)), slice(None) if bags.weights is None else shares > 0
        for axis, column in enumerate(bags.points.T):
            values = column.copy()
            least, most = values[held].min(), values[held].max()
            lo, hi = (least - (most - least), most + (most - least)) if fences is None else fences[axis]
            centre, deviation = moments(values.clip(lo, hi, out=values), shares)
            columns.append((lo, hi, centre, deviation or np.inf))
            squares += ((values - centre) / (deviation or np.inf)) ** 2
        lo, hi, centre, deviation = np.transpose(columns)
        return cls(lo, hi, centre, deviation, float(np.sqrt(squares.max())) * (1 + ROUNDING) or 1.0)

    def standard(self, values: Floats, axis: int | slice = slice(None)) -> Floats:
        """Points, or one column of them, with mean 0 and variance 1 on the training bags."""
        scaled = values.clip(self.lo[axis], self.hi[axis])
        scaled -= self.centre[axis]
        scaled /= self.deviation[axis]
        return scaled

    def __call__(self, bags: Any) -> Bags:
        """The bags as the fitted networks take them."""
        read = read_bags(bags, len(self.centre))
        points = self.standard(read.points)
        points /= self.radius
        return replace(read, points=points)

    def clip(self, bags: Any) -> Bags:
        """The bags clipped, in their own units."""
        read = read_bags(bags, len(self.centre))
        return replace(read, points=np.clip(read.points, self.lo, self.hi))


def moments(values: Floats, shares: Floats) -> tuple[float, float]:
    """The mean and the deviation, with no overflow. Differences that are mere rounding count for nothing."""
    least, most = float(values.min()), float(values.max())
    span = most - least
    if span <= 4 * math.ulp(max(abs(least), abs(most))):
        return least, 0.0
    unit = (values - least) / span
    mean = float(shares @ unit)
    return least + span * mean, span * float(np.sqrt(shares @ (unit - mean) ** 2))


def candidate_scalings(bags: Bags) -> list[Scaling]:
    """The plain scaling, and one that fences off the tails if they hold much of a column's variance."""
    plain, points, shares = Scaling.of(bags), bags.points, bags.masses
    if len(shares) > SAMPLED:
        rows = np.random.default_rng(0).choice(len(shares), SAMPLED, replace=False)
        points, shares = points[rows], shares[rows]
    shares = shares + ROUNDING / len(shares)
    shares /= shares.sum()
    fences, fenced = np.column_stack([plain.lo, plain.hi]), False
    for axis, values in enumerate(np.ascontiguousarray(points.T)):
        low, high = _bulk(values, shares)
        if low == high and (others := values != low).any():  # a rare event: its own bulk counts too
            low, high = np.sort([low, *_bulk(values[others], shares[others])])[[0, -1]]
        lo, hi = low - (high - low) / 2, high + (high - low) / 2
        if 0 < moments(values.clip(lo, hi), shares)[1] < 0.85 * plain.deviation[axis] < np.inf:
            fences[axis], fenced = (lo, hi), True
    return [plain, Scaling.of(bags, fences)] if fenced else [plain]


def _bulk(values: Floats, shares: Floats) -> Floats:
    order = values.argsort()
    cumulative = shares[order].cumsum()
    return values[order[cumulative.searchsorted([TAIL * cumulative[-1], (1 - TAIL) * cumulative[-1]])]]
