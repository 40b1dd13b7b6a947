"""A learning problem, and what the minimisers of its two risks have in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ....theory.caching import cached_property
from ....theory.errors import InputError
from ...inputs import Floats, frozen, read_floats, read_positive, read_rows
from ..kernels.radial import Kernel
from ..model.boxes import Boxes, Regions, read_regions
from ..model.losses import ConvexLoss, LossSource, convex_loss
from .cubature import integrate


@dataclass(frozen=True, eq=False)
class Problem:
    """Labelled regions, with the kernel, lambda and loss of the risks (1) and (10)."""

    regions: Boxes
    y: Floats
    kernel: Kernel
    lam: float
    loss: ConvexLoss

    @property
    def label_scale(self) -> float:
        """The size of f at which the loss curves."""
        size = float(np.abs(self.y).max()) or 1.0
        return 1 / size if self.loss.formula.margin else size

    @property
    def smoothing_width(self) -> float:
        """One that rounds the loss's kinks, if it has any, over a quarter of the range of f that matters."""
        if self.loss.smooth:
            return 0.0
        slopes = self.loss.slope(self.y[:, None], np.array([-1, 1]) * self.label_scale)
        return self.label_scale / 4 / (float(np.abs(slopes).max()) or 1)


def read_problem(regions: Regions, y: ArrayLike, kernel: Kernel, lam: float, loss: LossSource) -> Problem:
    """A solver's arguments, checked."""
    regions = read_regions(regions)
    if not len(regions):
        raise InputError("there must be at least one labelled region or point")
    y = read_floats(y, "y")
    if y.size != len(regions) or y.squeeze().ndim > 1:
        raise InputError(f"mismatched dimensions: {len(regions)} regions, but y has the shape {y.shape}")
    if not isinstance(kernel, Kernel):
        raise InputError(f"the kernel must be a Gaussian(sigma) or a Sobolev(k, sigma), not {kernel!r}")
    kernel.peak(regions.dimension)
    problem = Problem(
        regions, frozen(y.ravel()), kernel, read_positive(lam, "lambda (lam)"), convex_loss(loss)
    )
    problem.loss.check(problem.y)
    return problem


@dataclass(frozen=True, eq=False)
class Solution:
    """A function f that a solver found. Both risks can be evaluated at it."""

    problem: Problem
    risk: float
    """The risk that the solver minimised, at f."""
    norm_squared: float
    """||Pf||^2."""
    _function: Callable[[Floats], Floats] = field(repr=False)
    _means: Floats = field(repr=False)

    def __call__(self, points: ArrayLike) -> Floats:
        """f at each row of an (n, d) array."""
        return self._function(read_rows(points, "points", self.problem.regions.dimension))

    def means(self, regions: Regions | None = None) -> Floats:
        """m(f) of equation (10) over each region: the problem's, unless others are given."""
        if regions is None:
            return self._means.copy()
        return self._means_over(read_regions(regions, self.problem.regions.dimension))

    def _means_over(self, regions: Boxes) -> Floats:
        return integrate(lambda _, x: self._function(x), regions, self.problem.regions)

    @cached_property
    def average_risk(self) -> float:
        """R_m(f) of equation (10)."""
        problem = self.problem
        return float(problem.loss.value(problem.y, self.means()).sum() + problem.lam / 2 * self.norm_squared)

    @cached_property
    def functional_risk(self) -> float:
        """R(f) of equation (1)."""
        loss, y, regions = self.problem.loss, self.problem.y, self.problem.regions
        losses = integrate(lambda owner, x: loss.value(y[owner], self._function(x)), regions, regions)
        return float(losses.sum() + self.problem.lam / 2 * self.norm_squared)
