"""Linear splines on a uniform mesh, continued linearly beyond it."""

from __future__ import annotations

import numpy as np

from ...inputs import Floats

REACH = 3.0
"""A mesh covers so many deviations of its argument on each side."""


class Mesh:
    """Splines on W knots, by their coefficients: a constant, a slope, and a bend at each inner knot."""

    def __init__(self, W: int) -> None:
        self.knots = np.linspace(-REACH, REACH, W)
        self.step = self.knots[1] - self.knots[0]
        inner = self.knots[1:-1]
        # With the square root, independent bends make the same prior on curves for every W.
        bends = (np.abs(self.knots[:, None] - inner) - np.hypot(inner, 0.8)) * np.sqrt(self.step) / 2
        self.basis = np.c_[np.ones(W), self.knots, bends]
        self.kinds = np.minimum(np.arange(W), 2)
        self.identity = np.eye(W)[1]

    def at(self, u: Floats, coefficients: Floats) -> tuple[Floats, Floats]:
        """The basis at each u, and a spline's slope there."""
        place = (u + REACH) / self.step
        cell = np.clip(place, 0, len(self.knots) - 2).astype(np.intp)
        rise = self.basis[cell + 1] - self.basis[cell]
        return self.basis[cell] + (place - cell)[:, None] * rise, rise @ coefficients / self.step

    def relus(self, coefficients: Floats, far: float) -> tuple[Floats, Floats]:
        """The knots and weights of W ReLUs that give each spline exactly from ``-far`` on."""
        tables = coefficients @ self.basis.T
        slopes = np.diff(tables) / self.step
        first = (tables[:, 0] - slopes[:, 0] * (far - REACH)) / far
        return np.r_[-2 * far, -far, self.knots[1:-1]], np.c_[first, slopes[:, 0] - first, np.diff(slopes)]
