"""Newton's linear systems by conjugate gradients, with the lowest degrees solved exactly."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
import scipy

from ....inputs import Floats
from ...legendre import along, at_nodes
from ...solvers.grams import EPSILON, pivoted_cholesky, positive_solver
from ..budget import Budget
from .cells import Cell, Shape, joined
from .galerkin import Galerkin, to_modes, to_nodes
from .truncation_bounds import TruncationBounds

MOST_COARSE = 1200
MOST_STEPS = 400
EXACT = 1e-6
"""The least share of a residual that a solve leaves."""
NEAR = 1000
"""A residual's total mass overstates its norm, but seldom by more than this."""


class NodalGram:
    """The Galerkin matrix between masses at the Gauss nodes, as Newton's method takes it."""

    def __init__(
        self,
        galerkin: Galerkin,
        lam: float,
        stiffness: list[float],
        enough: float,
        forcing: float,
        budget: Budget,
    ) -> None:
        """``stiffness`` is each cell's typical density times curvature. A residual r is as good as none once
        ||P(g * r)|| is below that of a point mass ``enough``. A solve may leave the share ``forcing`` of it.
        """
        self.forcing = forcing
        self.galerkin, self.layout, self.enough, self.budget = galerkin, galerkin.layout, enough, budget
        self.diagonal = np.full(self.layout.size, galerkin.peak)
        self._shapes = _coarse_shapes(galerkin, np.array(stiffness) / lam)
        self._root = pivoted_cholesky(galerkin.coarse(self._shapes))[0]
        """Its product with its transpose is the coarse matrix, which may be singular."""

    def times(self, alpha: Floats) -> Floats:
        self.budget.spend(self.galerkin.cost + 16 * self._root.size)
        return to_nodes(self.layout, self.galerkin.times(to_modes(self.layout, alpha)))

    def solve(self, lam: float, curvature: Floats, right: Floats) -> Floats:
        size = np.abs(right).sum()
        if size <= self.enough or (
            size <= NEAR * self.enough and right @ self.times(right) <= self.galerkin.peak * self.enough**2
        ):
            return np.zeros(len(right))
        curved = curvature * self.diagonal > EPSILON * lam
        x = np.where(curved, 0, right / lam)
        if not curved.any():
            return x
        root = np.sqrt(curvature * curved)
        precondition = self._preconditioner(lam, root)
        residual = np.divide(right, root, out=np.zeros(len(x)), where=curved)
        change = self.times(x) if x.any() else np.zeros(len(x))
        residual -= root * change
        direction, before = np.zeros(len(x)), 1.0
        for _ in range(MOST_STEPS):
            search = precondition(residual)
            now = search @ residual
            # The square bounds what Newton's model could still gain, so a step that is cut short descends.
            share = self.forcing if residual @ residual <= self.forcing * (right @ change) else EXACT
            if now <= 0 or root @ np.abs(residual) <= max(share * size, self.enough / 2):
                break
            direction, before = search + now / before * direction, now
            moved = self.times(root * direction)
            image = lam * direction + root * moved
            step = now / (direction @ image)
            x += step * root * direction
            residual, change = residual - step * image, change + step * moved
        return x

    def _preconditioner(self, lam: float, root: Floats) -> Callable[[Floats], Floats]:
        """Woodbury's formula for the system in which the coarse matrix stands for the whole."""
        *parts, rest = self.layout.split(root**2)
        curvature = scipy.linalg.block_diag(*map(_weighted_products, parts, self._shapes), np.diag(rest))
        solve = positive_solver(self._root.T @ curvature @ self._root, lam)
        self.budget.spend(3 * len(self._root) * self._root.size)
        ends = np.cumsum(list(map(math.prod, self._shapes)), dtype=np.intp)

        def precondition(residual: Floats) -> Floats:
            coarse = joined(to_modes(self.layout, root * residual, self._shapes))
            *parts, rest = np.split(self._root @ solve(coarse @ self._root), ends)
            return residual - root * to_nodes(self.layout, [*map(np.reshape, parts, self._shapes), rest])

        return precondition


def _weighted_products(weights: Floats, shape: Shape) -> Floats:
    """The sums over the nodes of ``weights`` times each product of two polynomials."""
    bases = map(at_nodes, weights.shape, shape)
    sums = along(((b[:, :, None] * b[:, None]).reshape(len(b), -1).T for b in bases), weights)
    sums = sums.reshape(np.repeat(shape, 2))
    return sums.transpose(*range(0, sums.ndim, 2), *range(1, sums.ndim, 2)).reshape(math.prod(shape), -1)


def _coarse_shapes(galerkin: Galerkin, stiffness: Floats) -> list[Shape]:
    """The degrees at which the kernel outweighs lambda, or as many of them as are affordable."""

    def tails(cell: Cell) -> tuple[Floats, Floats]:
        counts = np.unique(np.geomspace(1, max(cell.shape), 12).round().astype(int))
        of = [TruncationBounds.of(cell.width, (n,) * len(cell.shape), galerkin.lengths) for n in counts]
        return counts, np.array([tail.by_axis @ galerkin.weights for tail in of]).T

    cells, threshold = galerkin.layout.cells, 1.0
    ladders = list(map(tails, cells))
    while True:
        shapes = [
            tuple(
                int(min(counts[tail * stiff <= threshold].min(initial=count), count))
                for tail, count in zip(by_axis, cell.shape, strict=True)
            )
            for cell, stiff, (counts, by_axis) in zip(cells, stiffness, ladders, strict=True)
        ]
        if sum(map(math.prod, shapes)) <= max(MOST_COARSE, len(cells)):
            return shapes
        threshold *= 2
