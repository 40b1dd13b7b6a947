"""A loss with its kinks rounded off, so that Newton's method applies. The certificates pay for the change."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...inputs import Floats
from ..model.losses import ConvexLoss
from ..solvers.solution import Problem


@dataclass(frozen=True, eq=False)
class Smoothed:
    """Moreau's envelope at f + shift, which rounds a kink over ``delta`` times its jump in slope.

    A smooth loss is left as it is.
    """

    loss: ConvexLoss
    delta: Floats | float
    shift: Floats | float = 0.0
    smooth: bool = True

    def envelope(self, y: Floats, f: Floats, rho: Floats | float = 0.0) -> tuple[Floats, Floats]:
        if self.loss.smooth or not f.size:
            return self.loss.slope(y, f), self.loss.curvature(y, f)
        slope, curvature = self.loss.envelope(y.ravel(), np.ravel(f + self.shift), self.delta + rho)
        return slope.reshape(f.shape), curvature.reshape(f.shape)

    def slope(self, y: Floats, f: Floats) -> Floats:
        return self.loss.slope(y, f) if self.loss.smooth else self.envelope(y, f)[0]

    def curvature(self, y: Floats, f: Floats) -> Floats:
        return self.loss.curvature(y, f) if self.loss.smooth else self.envelope(y, f)[1]

    def gap(self, y: Floats, f: Floats, slope: Floats) -> Floats:
        """How far the loss at f lies above its supporting line of this slope."""
        if self.loss.smooth:
            return np.zeros(f.shape)
        touch = self.touch(f, slope)
        return np.maximum(self.loss.value(y, f) - self.loss.value(y, touch) - slope * (f - touch), 0)

    def touch(self, f: Floats, slope: Floats) -> Floats:
        """Where the loss itself has the slope that this one has at f."""
        return f + self.shift - self.delta * slope


def label_scale(problem: Problem) -> float:
    """The size of f at which the loss bends."""
    size = float(np.abs(problem.y).max()) or 1.0
    return 1 / size if problem.loss.formula.margin else size


def first_zone(problem: Problem) -> float:
    """A delta at which the loss is rounded over about a quarter of the range of f that matters."""
    y = problem.y
    size = label_scale(problem)
    return size / 4 / (float(np.abs(problem.loss.slope(y[:, None], np.array([-size, size]))).max()) or 1)
