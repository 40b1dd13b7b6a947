"""Minimisers of the discrete problems on the line, each started from the last."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from .....theory.errors import InputError
from .....theory.regions.losses import LINEAR, QUADRATIC
from ....inputs import Floats
from ...legendre import basis, from_nodes, legendre_rule
from ...solvers.grams import EPSILON
from ...solvers.newton import FiniteProblem
from ...solvers.smoothing import Smoothed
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
    problem, loss = system.problem, system.problem.loss
    finite = FiniteProblem(system.gram, system.y, problem.lam, system.cost)
    first = problem.smoothing_width
    alpha = _continuation(system, finite, Smoothed(loss, first)) if start is None else start
    if loss.smooth:
        # What rounding hides from floats, the balls' residual corrects later.
        hidden = 4 * EPSILON * system.gram.diagonal.max() * system.cost.sum() / problem.lam
        alpha = finite.newton(Smoothed(loss), alpha, min(max(hidden, 1e-11), 1e-3))
        return Iterate(system, alpha, system.gram.times(alpha))
    share = max(sharpness, 1e-10)
    width, least = first if start is None else first * min(share**0.5, 1), finite.least_widths(first, share)
    stages = finite.augmented_lagrangian(
        loss, alpha, width, least, lambda widths: 1e-4 * widths.min() / first
    )
    alpha, means, step = next(stages)
    with suppress(InputError):  # once rounding stalls Newton's method, the last stage serves
        for _ in range(2 + math.ceil(math.log(max(width / least.min(), 1), 8))):
            alpha, means, step = next(stages)
    return Iterate(system, alpha, means + step)


def _continuation(system: System, finite: FiniteProblem, loss: Smoothed) -> Floats:
    """A start for a small lambda, from larger ones. From 0, Newton's method would creep."""
    problem, alpha = system.problem, np.zeros(len(system.y))
    if problem.loss.formula in (QUADRATIC, LINEAR):
        return alpha
    steepness = system.cost @ np.abs(loss.slope(system.y, alpha))
    gain = steepness * system.gram.diagonal.max() / (problem.lam * problem.label_scale)
    for power in range(int(math.log10(max(gain, 1))) - 2, 0, -1):
        alpha = replace(finite, lam=problem.lam * 10**power).newton(loss, alpha, 1e-3)
    return alpha
