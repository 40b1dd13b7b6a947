"""What ball arithmetic can say of a convex loss with one label. Use it inside ``precision``."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from flint import arb

from ....theory.regions.losses import LOGISTIC, Loss
from ...enclosure.arithmetic.balls import precision
from ...enclosure.evaluator import Evaluator
from ...enclosure.values import enclose
from .budget import Uncertified


@lru_cache(maxsize=32)
def _evaluator(formula: Loss) -> Evaluator:
    return Evaluator(formula.value, ["y", "f"])


@dataclass(frozen=True)
class Tangent:
    """A line that the loss never falls below."""

    at: arb
    value: arb
    slope: arb

    def __call__(self, f: arb) -> arb:
        return self.value + self.slope * (f - self.at)


@dataclass(frozen=True)
class BallLoss:
    formula: Loss
    y: float

    def taylor(self, lo: arb, hi: arb, count: int) -> list[arb] | None:
        """V, V', V''/2, ... at every point between two exact numbers. None unless V is smooth there."""
        y = arb(self.y)
        return _evaluator(self.formula).taylor([(y, y, 0), (lo, hi, 0)], "f", count)

    def coefficient_bound(self, lo: arb, hi: arb, order: int) -> arb | None:
        """A bound on the Taylor coefficient of one order, at least 1, on an interval."""
        terms = self.taylor(lo, hi, order + 1)
        bound = None if terms is None else terms[-1].abs_upper()
        if self.formula is LOGISTIC:
            # Cauchy's estimate: |V'| <= |y| / sin(3) on the strip |Im(y f)| <= 3.
            cauchy = (21.3 * (abs(arb(self.y)) / 3) ** order / order).upper()
            return cauchy if bound is None else cauchy.min(bound)
        return bound

    def tangent(self, at: arb, side: int) -> Tangent:
        """At an exact number or, if that is a kink, just to one side of it."""
        for step in (0, 1e-30, 1e-20, 1e-10):
            point = (at + side * step * (1 + abs(at))).mid() if step else at
            if terms := self.taylor(point, point, 2):
                return Tangent(point, *terms)
        raise Uncertified(f"the loss {self.formula} cannot be enclosed at y = {self.y:g}, f = {float(at):g}")

    def slopes(self, lo: arb, hi: arb) -> arb:
        """A ball that holds every subgradient on an interval, since they increase."""
        return self.tangent(lo, -1).slope.union(self.tangent(hi, 1).slope)

    def support(self, near: float, slope: float) -> Tangent:
        """A line below the loss with nearly this slope: a mixture of the tangents around a point."""
        middle = arb(near)
        for step in (1e-10, 1e-8, 1e-6, 1e-4, 1e-2):
            left, right = (self.tangent(arb(near + s * step * (1 + abs(near))), s) for s in (-1, 1))
            a, b = float(left.slope), float(right.slope)
            if a - 1e-9 * abs(a) - 1e-12 <= slope <= b + 1e-9 * abs(b) + 1e-12:
                break
        share = arb(min(max((slope - a) / (b - a), 0.0), 1.0) if b > a else 0.5)
        value = left(middle) + share * (right(middle) - left(middle))
        return Tangent(middle, value, left.slope + share * (right.slope - left.slope))


def derivative_bounds(formula: Loss, y: float, limit: float) -> tuple[float, float]:
    """Lipschitz constants of V' and of V'' for |f| <= limit. Each is infinite if none is known."""
    if formula.slope is not None:
        return _known_bounds(formula, y)
    loss, second, third = BallLoss(formula, y), 0.0, 0.0
    reach = math.asinh(limit)
    with precision(64):
        for lo, hi in pairwise((1.001 * np.sinh(np.linspace(-reach, reach, 64))).tolist()):
            # The intervals overlap, so that no kink can hide at an end.
            terms = loss.taylor(arb(lo - (hi - lo) / 64), arb(hi), 4)
            if terms is None:
                return math.inf, math.inf
            second = max(second, 2 * float(terms[2].abs_upper()))
            third = max(third, 6 * float(terms[3].abs_upper()))
    return second, third


@lru_cache(maxsize=1024)
def _known_bounds(formula: Loss, y: float) -> tuple[float, float]:
    second, third = (
        math.inf if bound is None else float(enclose(bound, at={"y": y}).hi)
        for bound in (formula.max_curvature, formula.max_third)
    )
    return second, third
