"""Minimisers of the discrete problems on the line, each started from the last."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from .....theory.errors import InputError
from .....theory.regions.losses import LINEAR, QUADRATIC
from ....inputs import Floats
from ...legendre import basis, from_nodes
from ...model.factors import legendre_rule
from ...solvers.grams import EPSILON
from ...solvers.newton import minimise
from ..smoothing import Smoothed, first_zone, label_scale
from .system import COUNT, System


@dataclass(frozen=True, eq=False)
class Iterate:
    system: System
    alpha: Floats
    """The mass at each sample."""
    values: Floats
    """Where the loss has the slopes that the masses imply: f at the samples, unless a kink is rounded."""

    def correction(self, residuals: Floats) -> Floats:
        """Newton's step in the densities, for residuals that are more accurate than floats could find."""
        system, problem = self.system, self.system.problem
        pairs = zip(residuals, system.single, strict=True)
        right = np.concatenate([r[:1] if one else r @ from_nodes(COUNT, COUNT) for r, one in pairs])
        curvature = system.gram.gather(system.cost * problem.loss.curvature(system.y, self.values))
        return system.densities(-system.gram.inner.solve(problem.lam, curvature, right))

    def on(self, finer: System, parents: list[int]) -> Floats:
        """The masses that give the same f on a finer mesh."""
        system, alpha = self.system, np.zeros(len(finer.y))
        nodes, weights = legendre_rule(COUNT)
        for i, parent in enumerate(parents):
            for new, old in zip(finer.samples[i], system.samples[parent], strict=True):
                if finer.single[i]:
                    alpha[new] = self.alpha[old] * finer.cost[new] / (system.cost[old].item() or 1)
                else:
                    share = finer.width[i] / system.width[parent]
                    t = (finer.lo[i] - system.lo[parent]) / system.width[parent] + share * nodes
                    alpha[new] = (
                        share * weights * (basis(t, COUNT) @ (self.alpha[old] @ system.shapes[parent]))
                    )
        return alpha


def solve(system: System, start: Floats | None, sharpness: float) -> Iterate:
    """``sharpness`` is the relative width to which a kink of the loss may stay rounded."""
    problem, gram, y, cost = system.problem, system.gram, system.y, system.cost
    lam, loss = problem.lam, problem.loss
    zone = 0.0 if loss.smooth else first_zone(problem)
    alpha = _approach(system, Smoothed(loss, zone)) if start is None else start
    if loss.smooth:
        # What rounding hides from floats, the balls' residual corrects later.
        hidden = 4 * EPSILON * gram.diagonal.max() * cost.sum() / lam
        alpha = minimise(gram, y, lam, loss, cost, start=alpha, tol=min(max(hidden, 1e-11), 1e-3))
        return Iterate(system, alpha, gram.times(alpha))
    # Kinks are rounded ever less, and each stage's slopes shift the next: the augmented Lagrangian method.
    # The curvature 1 / delta must not drown lambda in rounding.
    least = np.maximum(1e-11 * cost * gram.diagonal / lam, max(sharpness, 1e-10) * zone).clip(max=zone)
    delta = np.full(len(y), zone if start is None else min(zone, max(sharpness, 1e-10) ** 0.5 * zone)).clip(
        min=least
    )
    slope = np.divide(-lam * alpha, cost, out=np.zeros(len(y)), where=cost > 0)
    iterate = None
    for _ in range(3 + math.ceil(math.log((delta / least).max(), 8))):
        smoothed = Smoothed(loss, delta, delta * slope)
        try:
            alpha = minimise(gram, y, lam, smoothed, cost, start=alpha, tol=1e-4 * delta.min() / zone)
        except InputError:  # rounding has stalled Newton's method
            if iterate is None:
                raise
            break
        values = gram.times(alpha)
        slope = smoothed.slope(y, values)
        iterate, delta = Iterate(system, alpha, smoothed.touch(values, slope)), np.maximum(delta / 8, least)
    assert iterate is not None
    return iterate


def _approach(system: System, loss: Smoothed) -> Floats:
    """A start for a small lambda, from larger ones. From 0, Newton's method would creep."""
    problem, alpha = system.problem, np.zeros(len(system.y))
    if problem.loss.formula in (QUADRATIC, LINEAR):
        return alpha
    pull = system.cost @ np.abs(loss.slope(system.y, alpha))
    gain = pull * system.gram.diagonal.max() / (problem.lam * label_scale(problem))
    for power in range(int(math.log10(max(gain, 1))) - 2, 0, -1):
        alpha = minimise(
            system.gram, system.y, problem.lam * 10**power, loss, system.cost, start=alpha, tol=1e-3
        )
    return alpha
