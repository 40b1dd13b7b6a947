"""A learning problem, and what the minimisers of its two risks have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ....theory.caching import cached_property
from ....theory.errors import InputError
from ...inputs import Floats, frozen, read_floats, read_positive
from ..kernels.radial import Kernel
from ..model.boxes import Boxes, Regions, read_regions
from ..model.losses import ConvexLoss, LossSource, convex_loss


@dataclass(frozen=True, eq=False)
class Problem:
    """Labelled regions, with the kernel, lambda and loss of the risks (1) and (10)."""

    regions: Boxes
    y: Floats
    kernel: Kernel
    lam: float
    loss: ConvexLoss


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
class Solution(ABC):
    """A function f that a solver found. Both risks can be evaluated at it."""

    problem: Problem

    @abstractmethod
    def __call__(self, points: ArrayLike) -> Floats:
        """f at each row of an (n, d) array."""

    @abstractmethod
    def means(self, regions: Regions | None = None) -> Floats:
        """m(f) of equation (10) over each region: the problem's, unless others are given."""

    @property
    @abstractmethod
    def norm_squared(self) -> float:
        """||Pf||^2."""

    @property
    @abstractmethod
    def risk(self) -> float:
        """The risk that the solver minimised."""

    @cached_property
    def average_risk(self) -> float:
        """R_m(f) of equation (10)."""
        problem = self.problem
        return float(problem.loss.value(problem.y, self.means()).sum() + problem.lam / 2 * self.norm_squared)

    @cached_property
    def functional_risk(self) -> float:
        """R(f) of equation (1)."""
        from .cubature import functional_risk

        return functional_risk(self)
