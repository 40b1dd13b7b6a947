"""Theorem 3's finite problem: minimise sum of costs V(y, K alpha) + lam/2 alpha' K alpha.

Newton's method runs on Theorem 2's equation lam alpha + costs V'(y, K alpha) = 0, whose Jacobian is
invertible even where K is singular. A loss with kinks is replaced by its Moreau envelope, shifted by a
multiplier: the augmented Lagrangian method, which converges to the minimiser of the loss itself.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from ...theory.errors import InputError
from ..deadline import checkpoint
from .inputs import Floats

EPSILON = float(np.finfo(float).eps)

Derivatives = Callable[[Floats], tuple[Floats, Floats]]
"""The slope and curvature of each item's loss, given the means."""


class Differentiated(Protocol):
    """What the method needs of a loss. Only one that is not ``smooth`` is asked for its envelope."""

    @property
    def smooth(self) -> bool: ...

    def slope(self, y: Floats, f: Floats) -> Floats: ...

    def curvature(self, y: Floats, f: Floats) -> Floats: ...

    def envelope(self, y: Floats, f: Floats, rho: Floats) -> tuple[Floats, Floats]: ...


class Gram(Protocol):
    """What the method needs of a positive semidefinite matrix K."""

    @property
    def diagonal(self) -> Floats: ...

    def times(self, alpha: Floats) -> Floats: ...

    def solve(self, lam: float, curvature: Floats, right: Floats) -> Floats:
        """The x with (lam I + diag(curvature) K) x = right."""
        ...


@dataclass(frozen=True)
class DenseGram:
    matrix: Floats

    @property
    def diagonal(self) -> Floats:
        return self.matrix.diagonal()

    def times(self, alpha: Floats) -> Floats:
        return self.matrix @ alpha

    def solve(self, lam: float, curvature: Floats, right: Floats) -> Floats:
        curved = curvature * self.diagonal > EPSILON * lam
        x = np.where(curved, 0, right / lam)
        if curved.any():
            root = np.sqrt(curvature[curved])
            rest = 0 if curved.all() else self.times(x)[curved]
            system = self.matrix * root if curved.all() else self.matrix[np.ix_(curved, curved)] * root
            system *= root[:, None]
            x[curved] = root * positive_solver(system, lam)(right[curved] / root - root * rest)
        return x


def positive_solver(matrix: Floats, shift: float) -> Callable[[Floats], Floats]:
    """Solves with matrix + shift I, overwriting it. The shift is raised above the matrix's own rounding."""
    diagonal = np.einsum("ii->i", matrix)
    diagonal += np.maximum(shift, 16 * len(matrix) * np.finfo(matrix.dtype).eps * diagonal)
    if len(matrix) < 64:  # spares small inputs a slow import
        return lambda right: np.linalg.solve(matrix, right).astype(np.float64)
    from scipy.linalg import cho_factor, cho_solve

    factor = cho_factor(matrix.T, overwrite_a=True, check_finite=False)
    return lambda right: cho_solve(factor, right, check_finite=False)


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
    multiplier = np.zeros(len(y))
    for _ in range(200):

        def envelope(m: Floats, rho: Floats = rho, shift: Floats = rho * multiplier) -> tuple[Floats, Floats]:
            return loss.envelope(y, m + shift, rho)

        alpha = _newton(gram, lam, costs, envelope, alpha, tol)
        means = gram.times(alpha)
        slope = envelope(means)[0]
        if (rho * np.abs(slope - multiplier) <= 4 * _resolution(gram, alpha, means, tol)).all():
            return alpha
        multiplier, rho = slope, np.maximum(rho / 8, least)
    raise too_small(lam)


def _resolution(gram: Gram, alpha: Floats, means: Floats, tol: float) -> Floats:
    """The least change in each mean that matters, or that rounding lets one see."""
    root = np.sqrt(gram.diagonal)
    return tol * np.abs(means).max() + 2 * EPSILON * root * (root @ np.abs(alpha))


def _newton(
    gram: Gram, lam: float, costs: Floats | float, derivatives: Derivatives, alpha: Floats, tol: float
) -> Floats:
    def along(alpha: Floats, step: Floats, means: Floats, change: Floats, t: float) -> float:
        return float(change @ (lam * (alpha + t * step) + costs * derivatives(means + t * change)[0]))

    means = gram.times(alpha)
    for _ in range(500 + len(alpha)):
        checkpoint()
        slope, curvature = derivatives(means)
        residual = lam * alpha + costs * slope
        step = -gram.solve(lam, costs * curvature, residual)
        change = gram.times(step)
        if (np.abs(change) <= _resolution(gram, np.abs(alpha) + np.abs(step), means, tol)).all():
            return alpha + step
        start = float(change @ residual)
        if start >= 0:  # only rounding keeps a Newton step from descending
            return alpha
        alpha = alpha + line_search(partial(along, alpha, step, means, change), start) * step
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
