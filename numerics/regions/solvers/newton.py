"""Theorem 3's finite problem: minimise sum of costs V(y, K alpha) + lam/2 alpha' K alpha.

Newton's method runs on Theorem 2's equation lam alpha + costs V'(y, K alpha) = 0, whose Jacobian is
invertible even where K is singular. A loss with kinks is replaced by its Moreau envelope, shifted by a
multiplier: the augmented Lagrangian method, which converges to the minimiser of the loss itself.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

from ....theory.errors import InputError
from ...deadline import checkpoint
from ...inputs import Floats
from ..model.losses import Hinge
from .grams import EPSILON, DenseGram, Gram, rounding

Derivatives = Callable[[Floats], tuple[Floats, Floats]]
"""The slope and curvature of each item's loss, given the means."""

PATIENCE = 20
"""How many whole steps may gain less than the rounding of the risk, and yet show no sign of converging."""


class Differentiated(Protocol):
    """What the method needs of a loss. Only one that is not ``smooth`` is asked for its envelope."""

    @property
    def smooth(self) -> bool: ...

    def slope(self, y: Floats, f: Floats) -> Floats: ...

    def curvature(self, y: Floats, f: Floats) -> Floats: ...

    def envelope(self, y: Floats, f: Floats, rho: Floats) -> tuple[Floats, Floats]: ...


def minimise(
    gram: Gram,
    y: Floats,
    lam: float,
    loss: Differentiated,
    costs: Floats | float = 1.0,
    *,
    tol: float = 1e-13,
    start: Floats | None = None,
) -> Floats:
    """The coefficients alpha, to a relative accuracy of about ``tol`` in K alpha, or to rounding."""
    alpha = np.zeros(len(y)) if start is None else start
    if loss.smooth:
        return _newton(gram, lam, costs, lambda m: (loss.slope(y, m), loss.curvature(y, m)), alpha, tol)
    size = float(np.abs(y).max()) or 1.0
    steepest = float(np.abs([loss.slope(y, y * 0 + f) for f in (-size, size)]).max()) or 1.0
    steepest = min(steepest, 1e3 * float(np.abs(loss.slope(y, y * 0)).max()) or np.inf)
    rho = np.full(len(y), 0.3 * size / steepest)
    # The envelope's curvature 1 / rho must neither drown lam in rounding, nor its zone the means' rounding.
    least = np.maximum(1e-11 * costs * gram.diagonal / lam, 1e-9 * rho).clip(max=rho)
    multiplier, floor = np.zeros(len(y)), EPSILON * size  # an envelope resolves f no finer
    if start is None and isinstance(loss, Hinge) and isinstance(gram, DenseGram):
        from .hinge import near_minimiser  # which imports scipy.linalg

        alpha, exact = near_minimiser(gram, y, costs * y / lam)
        if exact:
            return alpha
        multiplier = -lam * alpha / costs
    idle, moved = 0, np.inf
    for _ in range(200):

        def envelope(m: Floats, rho: Floats = rho, shift: Floats = rho * multiplier) -> tuple[Floats, Floats]:
            return loss.envelope(y, m + shift, rho)

        before, alpha = alpha, _newton(gram, lam, costs, envelope, alpha, tol, floor)
        means = gram.times(alpha)
        slope = envelope(means)[0]
        if (rho * np.abs(slope - multiplier) <= 4 * (_resolution(gram, alpha, means, tol) + floor)).all():
            return alpha
        last, moved = moved, abs((alpha - before) @ gram.times(alpha - before))
        idle += last / 2 < moved <= _blur(gram, alpha)
        if idle > PATIENCE:
            return alpha
        multiplier, rho = slope, np.maximum(rho / 8, least)
    raise too_small(lam)


def _resolution(gram: Gram, alpha: Floats, means: Floats, tol: float) -> Floats:
    """The least change in each mean that matters, or that rounding lets one see."""
    return tol * np.abs(means).max() + rounding(gram, alpha)


def _blur(gram: Gram, alpha: Floats) -> float:
    """The rounding in alpha' K alpha. Widely spread costs can keep steps within it from ever settling."""
    return float(np.abs(alpha) @ rounding(gram, alpha))


def _newton(
    gram: Gram,
    lam: float,
    costs: Floats | float,
    derivatives: Derivatives,
    alpha: Floats,
    tol: float,
    floor: float = 0.0,
) -> Floats:
    def along(alpha: Floats, step: Floats, means: Floats, change: Floats, t: float) -> float:
        return float(change @ (lam * (alpha + t * step) + costs * derivatives(means + t * change)[0]))

    means, idle, last = gram.times(alpha), 0, np.inf
    for _ in range(500 + len(alpha)):
        checkpoint()
        slope, curvature = derivatives(means)
        residual = lam * alpha + costs * slope
        step = -gram.solve(lam, costs * curvature, residual)
        change = gram.times(step)
        if (np.abs(change) <= _resolution(gram, np.abs(alpha) + np.abs(step), means, tol) + floor).all():
            return alpha + step
        start = float(change @ residual)
        if start >= 0 or idle > PATIENCE:  # only rounding keeps Newton's steps from descending
            return alpha
        length = line_search(partial(along, alpha, step, means, change), start)
        idle += length == 1 and last / 2 < -start <= lam * _blur(gram, alpha)
        alpha, last = alpha + length * step, -start
        means = gram.times(alpha)
    raise too_small(lam)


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
