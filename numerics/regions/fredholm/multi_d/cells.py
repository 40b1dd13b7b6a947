"""The measures of a problem, as points and as boxes that each carry a polynomial density."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from ....inputs import Floats, Indices
from ...legendre import along, basis, legendre_rule, outer
from ...solvers.solution import Problem

Shape = tuple[int, ...]

FIRST_COUNT = 5
LARGEST_COUNT = 96
"""A cell that would need more polynomials than this in an axis is halved instead."""


@dataclass(frozen=True, eq=False)
class Bell:
    """peak exp(-|rate (x - centre)|^2 + |rate gap|^2): ``gap`` is the mode less the centre."""

    peak: float
    centre: Floats
    rate: Floats
    gap: Floats

    def __call__(self, lo: Floats, offsets: list[Floats]) -> Floats:
        """On the grid of these offsets from the corner ``lo``."""
        axes = zip(lo - self.centre, offsets, self.rate, self.gap, strict=True)
        return self.peak * outer(np.exp(-(r * r) * (a - gap + x) * (a + gap + x)) for a, x, r, gap in axes)


@dataclass(frozen=True, eq=False)
class Cell:
    """A box in the region ``owner``, whose measure is the sum of ``bells`` times the uniform probability."""

    lo: Floats
    hi: Floats
    shape: Shape
    """The number of polynomials in each axis."""
    owner: int
    bells: tuple[Bell, ...]

    @property
    def width(self) -> Floats:
        return self.hi - self.lo

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def peak(self) -> float:
        """A bound on the density."""
        nearest = [np.clip(bell.centre - self.lo, 0, self.width) for bell in self.bells]
        return sum(
            bell(self.lo, list(x[:, None])).item() for bell, x in zip(self.bells, nearest, strict=True)
        )

    def density(self, grid: Shape) -> Floats:
        """At the nodes of a Gauss rule."""
        offsets = [width * legendre_rule(n)[0] for width, n in zip(self.width, grid, strict=True)]
        return np.sum([bell(self.lo, offsets) for bell in self.bells], axis=0)

    def resized(self, shape: Shape) -> list[Cell]:
        """This cell with another shape, or its parts."""
        axis = int(np.argmax(shape))
        if shape[axis] <= LARGEST_COUNT:
            return [replace(self, shape=shape)]
        here = np.arange(len(shape)) == axis
        middle = (self.lo + self.hi) / 2
        halved = tuple(n // 2 + 1 if i == axis else n for i, n in enumerate(shape))
        bells = tuple(replace(bell, peak=bell.peak / 2) for bell in self.bells)
        halves = (
            replace(self, hi=np.where(here, middle, self.hi), bells=bells),
            replace(self, lo=np.where(here, middle, self.lo), bells=bells),
        )
        return [part for half in halves for part in half.resized(halved)]

    def inherited(self, parent: Cell, coefficients: Floats) -> Floats:
        """The masses at this cell's nodes of a density on a cell that contains it."""
        scale = np.where(parent.width > 0, parent.width, 1)
        start, share = (self.lo - parent.lo) / scale, np.where(parent.width > 0, self.width / scale, 1)
        matrices = []
        for a, part, n, count in zip(start, share, self.shape, parent.shape, strict=True):
            nodes, weights = legendre_rule(n)
            matrices.append(basis(a + part * nodes, count) * (part * weights)[:, None])
        return along(matrices, coefficients)


def rule_weights(grid: Shape) -> Floats:
    return outer(legendre_rule(n)[1] for n in grid)


@dataclass(frozen=True, eq=False)
class Layout:
    """A problem's measures, but for a mass of ``lost`` in each region, far out in the weight's tails."""

    cells: list[Cell]
    points: Floats
    masses: Floats
    owners: Indices
    """The region of each point."""
    lost: Floats

    @property
    def lo(self) -> Floats:
        """The lower corners of the cells, and then the points."""
        return np.vstack([*(cell.lo for cell in self.cells), self.points])

    @property
    def hi(self) -> Floats:
        return np.vstack([*(cell.hi for cell in self.cells), self.points])

    @property
    def size(self) -> int:
        return sum(cell.size for cell in self.cells) + len(self.points)

    def split(self, vector: Floats) -> list[Floats]:
        """A vector of unknowns as a view for each cell, and one for the points."""
        *parts, rest = np.split(vector, np.cumsum([cell.size for cell in self.cells], dtype=np.intp))
        return [*(part.reshape(cell.shape) for part, cell in zip(parts, self.cells, strict=True)), rest]

    def spread(self, of_cells: list[float], of_points: Floats) -> Floats:
        """A number for each unknown."""
        return np.concatenate([np.repeat(of_cells, [cell.size for cell in self.cells]), of_points])


def joined(parts: list[Floats]) -> Floats:
    return np.concatenate([part.ravel() for part in parts])


def first_layout(problem: Problem, negligible: float) -> Layout:
    """A cell for each box and each component of the weight, cut off where a ``negligible`` mass remains."""
    atoms = problem.regions.atoms
    is_point = (atoms.factors.lo == atoms.factors.hi).all(axis=1)
    lost = np.zeros(len(problem.y))
    groups: dict[tuple[int, Shape, Shape], list[Bell]] = defaultdict(list)
    for i in np.flatnonzero(~is_point):
        factor, mass, owner = atoms.factors[i], float(atoms.mass[i]), int(atoms.owner[i])
        lo, hi, peak = factor.lo, factor.hi, mass
        if factor.rate.any():
            # Past a fall of exp(-depth), a log-concave density has at most 2 exp(-depth) of its mass.
            depth = max(math.log(max(mass, negligible)) - math.log(negligible), 4.0)
            kept = factor.truncated(depth)
            lo, hi = kept.lo, kept.hi
            cut = (lo > factor.lo) | (hi < factor.hi)
            lost[owner] += 2 * mass * math.exp(-depth) * cut.sum()
            peak *= np.prod((hi - lo)[cut] / (factor.hi - factor.lo)[cut]) / np.prod(factor.fill)
        groups[owner, tuple(lo), tuple(hi)].append(Bell(float(peak), factor.centre, factor.rate, factor.gap))
    cells: list[Cell] = []
    for (owner, lo, hi), bells in groups.items():
        width = np.subtract(hi, lo)
        bumps = np.max([bell.rate * width for bell in bells], axis=0)
        shape = tuple(int(n) for n in np.where(width > 0, FIRST_COUNT + 1.2 * bumps, 1))
        cells += Cell(np.array(lo), np.array(hi), shape, owner, tuple(bells)).resized(shape)
    # The components of the weight at one point are one mass.
    keys = np.column_stack([atoms.owner, atoms.factors.lo])[is_point]
    keys, index = np.unique(keys, axis=0, return_inverse=True)
    masses = np.bincount(index.ravel(), atoms.mass[is_point], len(keys)).astype(np.float64)
    return Layout(cells, keys[:, 1:].astype(np.float64), masses, keys[:, 0].astype(np.intp), lost)
