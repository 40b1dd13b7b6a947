"""A loss with its kinks rounded off, so that Newton's method applies."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...inputs import Floats
from ..model.losses import ConvexLoss


@dataclass(frozen=True, eq=False)
class Smoothed:
    """Moreau's envelope at f + shift, which rounds a kink over ``width`` times its jump in slope.

    A smooth loss is left as it is.
    """

    loss: ConvexLoss
    width: Floats | float = 0.0
    shift: Floats | float = 0.0

    def derivatives(self, y: Floats, f: Floats) -> tuple[Floats, Floats]:
        """The slope and the curvature."""
        if self.loss.smooth or not f.size:
            return self.loss.slope(y, f), self.loss.curvature(y, f)
        slope, curvature = self.loss.envelope(y.ravel(), np.ravel(f + self.shift), self.width)
        return slope.reshape(f.shape), curvature.reshape(f.shape)

    def slope(self, y: Floats, f: Floats) -> Floats:
        return self.loss.slope(y, f) if self.loss.smooth else self.derivatives(y, f)[0]

    def gap(self, y: Floats, f: Floats, slope: Floats) -> Floats:
        """How far the loss at f lies above its supporting line of this slope."""
        if self.loss.smooth:
            return np.zeros(f.shape)
        touch = f + self.shift - self.width * slope  # where the loss itself has that slope
        return np.maximum(self.loss.value(y, f) - self.loss.value(y, touch) - slope * (f - touch), 0)
