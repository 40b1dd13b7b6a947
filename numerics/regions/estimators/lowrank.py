"""Gram matrices too large to hold: features from a randomly pivoted Cholesky factorisation."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg import solve_triangular

from ....theory.regions.losses import QUADRATIC
from ...deadline import checkpoint
from ...inputs import Floats, Indices
from ..blocks import blocks
from ..kernels.radial import Kernel
from ..model.boxes import Boxes
from ..model.losses import ConvexLoss
from ..solvers.grams import pivoted_cholesky, positive_solver
from ..solvers.newton import line_search, too_small
from ..solvers.smoothing import Smoothed

ROUNDED = 0.02
"""A loss with kinks is replaced by its Moreau envelope of this width."""
EASY_COST = 10.0
"""In units of lambda."""
STAGE = 10.0


@dataclass(frozen=True, eq=False)
class Factorisation:
    """Features whose inner products approximate a Gram matrix: a row for each, a column for each region."""

    features: np.ndarray
    """The given features, and then one for each landmark."""
    landmarks: Indices

    def split(self, weights: Floats) -> tuple[Floats, Floats]:
        """A function's weights on the given features, and its coefficients on the landmarks' kernels."""
        given = len(self.features) - len(self.landmarks)
        triangle = self.features[given:, self.landmarks].astype(np.float64)
        return weights[:given], solve_triangular(triangle, weights[given:])


def factorise(
    given: Floats, kernel: Kernel, factor: float, regions: Boxes, tol: float, most: int
) -> Factorisation:
    """Features for ``factor`` times the kernel, after the ``given`` ones.

    It pivots on the boxes, and then on points drawn in proportion to what is left of their diagonal, until
    the mean of that is a share ``tol`` of g(0), or ``most`` points are taken.
    """
    point, random = regions.is_point, np.random.default_rng(0)
    trial, x, peak = np.flatnonzero(~point), regions.lo[point], factor * kernel.peak(regions.dimension)
    of_boxes = np.empty((len(trial), len(regions)))
    of_boxes[:, point], of_boxes[:, ~point] = kernel.gram(regions[trial], x), kernel.gram(regions[trial])
    limit = min(len(regions), len(trial) + most)
    features = np.empty((len(given) + limit, len(regions)), np.float32 if tol >= 5e-4 else np.float64)
    features[: len(given)], rows = given, features[len(given) :]
    residual, landmarks, taken = peak * point, trial[:0], 0
    while True:
        checkpoint()
        if len(trial):
            rank, boxes = len(landmarks), not point[trial[0]]
            block = of_boxes[:, trial] if boxes else kernel.gram(regions.lo[trial])
            block = factor * block - rows[:rank, trial].T @ rows[:rank, trial]
            root, pivots = pivoted_cholesky(block, tol * peak / (100 if boxes else 10))
            pivots = pivots[: limit - rank]
            chosen, new = trial[pivots], rows[rank : rank + len(pivots)]
            if boxes:
                new[:] = of_boxes[pivots]
            else:
                new[:] = kernel.gram(regions.lo[chosen], np.where(point[:, None], regions.lo, 0))
                new[:, ~point] = of_boxes[:, chosen].T
                taken += max(len(chosen), 1)
            new *= factor
            new -= rows[:rank, chosen].T @ rows[:rank]
            new[:] = np.linalg.inv(root[pivots, : len(new)]).astype(new.dtype) @ new
            residual = np.maximum(residual - np.einsum("ij,ij->j", new, new), 0)
            landmarks = np.r_[landmarks, chosen]
        wanted = tol if len(landmarks) > 100 else tol / 10  # a few features cost next to nothing
        if residual.sum() <= wanted * peak * len(x) or taken >= most or len(landmarks) == limit:
            return Factorisation(features[: len(given) + len(landmarks)], landmarks)
        trial = np.unique(random.choice(len(regions), min(128, most - taken), p=residual / residual.sum()))


def minimise_weights(features: np.ndarray, y: Floats, lam: float, loss: ConvexLoss, costs: Floats) -> Floats:
    """The w that minimises sum of costs V(y, w features) + lam/2 |w|^2, by conjugate gradients.

    Where costs far outweigh lambda the steps would creep from kink to kink, so those costs rise in stages.
    """
    weights, cap = np.zeros(len(features)), EASY_COST * lam
    while loss.formula != QUADRATIC and STAGE * cap < costs.max():
        weights = _descend(features, y, lam, loss, np.minimum(costs, cap), weights, 1e-2)
        slope, curvature = Smoothed(loss, ROUNDED).derivatives(y, _values(features, weights))
        if (np.abs(slope) <= 1e-6 * curvature)[costs > cap].all():  # a higher cost could move none of them
            costs = np.minimum(costs, cap)
        cap *= STAGE
    return _descend(features, y, lam, loss, costs, weights, 1e-6)


def _values(features: np.ndarray, weights: Floats) -> Floats:
    return (weights.astype(features.dtype) @ features).astype(np.float64)


def _descend(
    features: np.ndarray, y: Floats, lam: float, loss: ConvexLoss, costs: Floats, weights: Floats, tol: float
) -> Floats:
    single, smoothed = features.dtype == np.float32, Smoothed(loss, ROUNDED)
    slope = partial(smoothed.slope, y)

    def along(weights: Floats, step: Floats, values: Floats, change: Floats, t: float) -> float:
        return float(lam * step @ (weights + t * step) + change @ (costs * slope(values + t * change)))

    values, last, solve = _values(features, weights), None, None
    for turn in range(2000):
        checkpoint()
        slopes = slope(values)
        gradient = lam * weights + features @ (costs * slopes).astype(features.dtype)
        if solve is None or turn % 10 == 0 or (turn in (2, 5) and loss.formula != QUADRATIC):
            rows = (2 + turn // 5) * len(features) if single else len(y)
            solve = _preconditioner(features, costs * smoothed.derivatives(y, values)[1], lam, rows)
        preconditioned = solve(gradient.astype(features.dtype)).astype(np.float64)
        decrement = gradient @ preconditioned
        if decrement <= tol * (lam * weights @ weights + costs @ slopes**2):
            return weights
        step = -preconditioned
        if last is not None:  # Polak and Ribiere's direction, if it descends
            conjugate = step + max(preconditioned @ (gradient - last[0]) / last[1], 0) * last[2]
            step = conjugate if conjugate @ gradient < -0.1 * decrement else step
        # The line search looks no farther than four steps.
        change = 4 * _values(features, step)
        start = float(4 * lam * step @ weights + change @ (costs * slopes))
        if start >= 0:  # only rounding is left
            return weights
        t = line_search(partial(along, weights, 4 * step, values, change), start)
        weights, values, last = weights + 4 * t * step, values + t * change, (gradient, decrement, step)
    raise too_small(lam)


def _preconditioner(
    features: np.ndarray, curvature: Floats, lam: float, count: int
) -> Callable[[Floats], Floats]:
    """Solves with the Hessian, as about ``count`` of the items estimate it."""
    chance = (
        np.minimum(count * curvature / (curvature.sum() or 1), 1) if count < len(curvature) else curvature > 0
    )
    items = np.flatnonzero(np.random.default_rng(0).random(len(chance)) < chance)
    hessian = np.zeros((len(features),) * 2, features.dtype)
    for block in blocks(len(items), 4096):
        some = items[block]
        part = features.take(some, axis=1) * np.sqrt(curvature[some] / chance[some]).astype(features.dtype)
        hessian += part @ part.T
    return positive_solver(hessian, lam)
