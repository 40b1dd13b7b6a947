"""Theorem 3's finite problem: minimise sum of costs V(y, K alpha) + lam/2 alpha' K alpha.

Newton's method runs on Theorem 2's equation lam alpha + costs V'(y, K alpha) = 0, whose Jacobian is
invertible even where K is singular. A loss with kinks is replaced by its Moreau envelope, shifted by a
multiplier: the augmented Lagrangian method, which converges to the minimiser of the loss itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from ....theory.errors import InputError
from ...deadline import checkpoint
from ...inputs import Floats
from ..model.losses import ConvexLoss, Hinge
from .grams import EPSILON, DenseGram, Gram, rounding
from .hinge import near_minimiser
from .smoothing import Smoothed

PATIENCE = 20
"""How many whole steps may gain less than the rounding of the risk, and yet show no sign of converging."""


def minimise(
    gram: Gram, y: Floats, lam: float, loss: ConvexLoss, costs: Floats | float = 1.0, *, tol: float = 1e-13
) -> Floats:
    """The coefficients alpha, to a relative accuracy of about ``tol`` in K alpha, or to rounding."""
    problem, alpha = FiniteProblem(gram, y, lam, costs), np.zeros(len(y))
    if loss.smooth:
        return problem.newton(Smoothed(loss), alpha, tol)
    if isinstance(loss, Hinge) and isinstance(gram, DenseGram):
        alpha, exact = near_minimiser(gram, y, costs * y / lam)
        if exact:
            return alpha
    size = float(np.abs(y).max()) or 1.0
    steepest = float(np.abs([loss.slope(y, y * 0 + f) for f in (-size, size)]).max()) or 1.0
    steepest = min(steepest, 1e3 * float(np.abs(loss.slope(y, y * 0)).max()) or np.inf)
    width, floor = 0.3 * size / steepest, EPSILON * size  # an envelope resolves f no finer
    stages = problem.augmented_lagrangian(
        loss, alpha, width, problem.least_widths(width, 1e-9), lambda _: tol, floor
    )
    idle, moved, before = 0, np.inf, alpha
    for alpha, means, infeasibility in islice(stages, 200):
        if (np.abs(infeasibility) <= 4 * (_resolution(gram, alpha, means, tol) + floor)).all():
            return alpha
        last, moved = moved, abs((alpha - before) @ gram.times(alpha - before))
        idle, before = idle + (last / 2 < moved <= _norm_rounding(gram, alpha)), alpha
        if idle > PATIENCE:
            return alpha
    raise too_small(lam)


@dataclass(frozen=True, eq=False)
class FiniteProblem:
    """All of the problem but its loss, which the methods change as they go."""

    gram: Gram
    y: Floats
    lam: float
    costs: Floats | float

    def least_widths(self, width: float, share: float) -> Floats:
        """That share of a smoothing width, unless the curvature 1 / width would drown lam in rounding."""
        return np.maximum(1e-11 * self.costs * self.gram.diagonal / self.lam, share * width).clip(max=width)

    def augmented_lagrangian(
        self,
        loss: ConvexLoss,
        alpha: Floats,
        width: Floats | float,
        least: Floats,
        tol: Callable[[Floats], float],
        floor: float = 0.0,
    ) -> Iterator[tuple[Floats, Floats, Floats]]:
        """Kinks are rounded ever less, and each stage's slopes shift the next. ``tol`` is given the widths.

        A stage gives alpha, K alpha, and the step from that to where the loss has the slopes of alpha.
        """
        multiplier = np.divide(-self.lam * alpha, self.costs, out=0 * alpha, where=np.greater(self.costs, 0))
        while True:
            width = np.maximum(width, least)
            smoothed = Smoothed(loss, width, width * multiplier)
            alpha = self.newton(smoothed, alpha, tol(width), floor)
            means = self.gram.times(alpha)
            slope = smoothed.slope(self.y, means)
            yield alpha, means, width * (multiplier - slope)
            multiplier, width = slope, width / 8

    def newton(self, loss: Smoothed, alpha: Floats, tol: float = 1e-13, floor: float = 0.0) -> Floats:
        """From a start, until a step changes K alpha by less than the share ``tol``, plus ``floor``."""
        gram, y, lam, costs = self.gram, self.y, self.lam, self.costs

        def along(alpha: Floats, step: Floats, means: Floats, change: Floats, t: float) -> float:
            return float(change @ (lam * (alpha + t * step) + costs * loss.slope(y, means + t * change)))

        means, idle, last = gram.times(alpha), 0, np.inf
        for _ in range(500 + len(alpha)):
            checkpoint()
            slope, curvature = loss.derivatives(y, means)
            residual = lam * alpha + costs * slope
            step = -gram.solve(lam, costs * curvature, residual)
            change = gram.times(step)
            if (np.abs(change) <= _resolution(gram, np.abs(alpha) + np.abs(step), means, tol) + floor).all():
                return alpha + step
            start = float(change @ residual)
            if start >= 0 or idle > PATIENCE:  # only rounding keeps Newton's steps from descending
                return alpha
            length = line_search(partial(along, alpha, step, means, change), start)
            idle += length == 1 and last / 2 < -start <= lam * _norm_rounding(gram, alpha)
            alpha, last = alpha + length * step, -start
            means = gram.times(alpha)
        raise too_small(lam)


def _resolution(gram: Gram, alpha: Floats, means: Floats, tol: float) -> Floats:
    """The least change in each mean that matters, or that rounding lets one see."""
    return tol * np.abs(means).max() + rounding(gram, alpha)


def _norm_rounding(gram: Gram, alpha: Floats) -> float:
    """The rounding in alpha' K alpha. Widely spread costs can keep steps within it from ever settling."""
    return float(np.abs(alpha) @ rounding(gram, alpha))


def line_search(slope: Callable[[float], float], start: float) -> float:
    """A step near the minimum of a convex function. Its slope keeps the digits that its values would lose."""
    lo, hi, at_lo, at_hi = 0.0, 1.0, start, slope(1.0)
    if at_hi <= 1e-6 * -start:
        return 1.0
    for turn in range(200):
        share = at_lo / (at_lo - at_hi) if turn % 2 == 0 and np.isfinite(at_hi) else 0.5
        t = lo + (hi - lo) * share
        value = slope(t)
        if 0.1 * start <= value <= 1e-6 * -start or hi - lo <= EPSILON * hi:
            return t
        if value < 0:
            lo, at_lo = t, value
        else:
            hi, at_hi = t, value
    return lo


def too_small(lam: float) -> InputError:
    return InputError(
        f"lambda = {lam:g} is too small for these labels: the coefficients grow like 1 / lambda, "
        "and rounding in their sum hides the minimiser. Take a larger lambda"
    )
