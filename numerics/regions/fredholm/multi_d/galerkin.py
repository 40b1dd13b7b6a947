"""The kernel's Galerkin matrix between the polynomials of all cells and the points, never formed whole."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from .....theory.caching import cached_property
from ....deadline import checkpoint
from ....inputs import Floats
from ...blocks import blocks
from ...kernels.radial import Kernel
from ...legendre import along, at_nodes
from ..budget import Uncertified
from .cells import Cell, Layout, Shape, joined
from .tables import pair_table, point_table
from .truncation_bounds import separation, side_bounds

NEGLIGIBLE = 1e-15
"""The share of g(0) that is lost in rounding."""
MOST_STORED = 1.2e8
"""Entries, in all the blocks."""
DENSE = 2**14
"""A block with this many entries is a matrix, as is a larger one that then takes little more memory."""


def corner(shape: Shape) -> tuple[slice, ...]:
    return tuple(map(slice, shape))


def gaussians(kernel: Kernel, lo: Floats, hi: Floats) -> tuple[Floats, Floats]:
    """The kernel's lengths and weights for all distances within these boxes."""
    return kernel.mixture(lo.shape[1], math.hypot(*(hi.max(axis=0) - lo.min(axis=0))))


def significant(sizes: Floats, negligible: float) -> int:
    """How many of the leading terms matter, given a bound on each one's part."""
    return int((np.cumsum(sizes[::-1]) > negligible).sum())


@dataclass(frozen=True, eq=False)
class Block:
    """The sum over s of the Kronecker products of ``tables[axis][s]``. Higher degrees do not interact."""

    tables: list[Floats]
    matrix: Floats | None = None

    @cached_property
    def rows(self) -> Shape:
        return tuple(table.shape[1] for table in self.tables)

    @cached_property
    def columns(self) -> Shape:
        return tuple(table.shape[2] for table in self.tables)

    @property
    def cost(self) -> int:
        """Roughly the time of a product, in multiplications."""
        if self.matrix is not None:
            return 8 * self.matrix.size + 200_000
        return len(self.tables[0]) * math.prod(self.rows) * (sum(self.columns) + 60) + 500_000

    @property
    def stored(self) -> int:
        return sum(table.size for table in self.tables) + (0 if self.matrix is None else self.matrix.size)

    def transposed(self) -> Block:
        tables = [table.transpose(0, 2, 1) for table in self.tables]
        return Block(tables, None if self.matrix is None else self.matrix.T)

    def dense(self, rows: Shape, columns: Shape) -> Floats:
        """The entries of the lowest degrees, with an axis for each of the rows' and then the columns'."""
        if self.matrix is not None:
            return self.matrix.reshape(self.rows + self.columns)[corner(rows + columns)]
        tables = [table[:, :p, :q] for table, p, q in zip(self.tables, rows, columns, strict=True)]
        *first, last = (table.reshape(len(table), -1) for table in tables)
        product = np.ones((len(last), 1))
        for table in first:
            product = (product[:, :, None] * table[:, None]).reshape(len(last), -1)
        entries = (product.T @ last).reshape([n for table in tables for n in table.shape[1:]])
        return entries.transpose(*range(0, entries.ndim, 2), *range(1, entries.ndim, 2))

    def times(self, coefficients: Floats) -> Floats:
        x = np.ascontiguousarray(coefficients[corner(self.columns)])
        if self.matrix is not None:
            return (self.matrix @ x.ravel()).reshape(self.rows)
        total = 0
        for some in blocks(len(self.tables[0]), 2**16 // max(x.size, math.prod(self.rows))):
            *first, last = (table[some].transpose(0, 2, 1) for table in self.tables)
            y = x[None]
            for table in first:  # each product takes the leading axis, and puts its result last
                y = y.reshape(len(y), table.shape[1], -1).transpose(0, 2, 1) @ table
            last = last.reshape(-1, last.shape[2])
            total += y.reshape(len(last), -1).T @ last
        return np.reshape(total, self.rows)


Tabulate = Callable[[tuple[float, float], int, tuple[float, float], int, int], Floats]


def _block(
    a: Cell, b: Cell, lengths: Floats, weights: Floats, tabulate: Tabulate, negligible: float
) -> Block | None:
    """Short Gaussians, and high degrees on either side in each axis, are left out: each a negligible norm."""
    sizes = np.sqrt(side_bounds(a.width, lengths).prod(axis=0) * side_bounds(b.width, lengths).prod(axis=0))
    sizes = np.minimum(sizes, separation(a, b.lo[None], b.hi[None], lengths)[0])
    count = significant(weights * sizes, negligible)
    if not count:
        return None
    sides = zip(a.lo, a.hi, a.shape, b.lo, b.hi, b.shape, strict=True)
    tables = [tabulate((a0, a1), p, (b0, b1), q, count) for a0, a1, p, b0, b1, q in sides]
    norms = [np.linalg.norm(table, axis=(1, 2)).clip(max=1) for table in tables]
    for axis, table in enumerate(tables):
        others = weights[:count] * np.prod(np.delete(norms, axis, axis=0), axis=0)
        p, q = (max(significant(others @ np.linalg.norm(table, axis=side), negligible), 1) for side in (2, 1))
        tables[axis] = np.ascontiguousarray(table[:, :p, :q])
    tables[0] = tables[0] * weights[:count, None, None]
    block = Block(tables)
    if math.prod(block.rows + block.columns) > min(max(2 * block.stored, DENSE), 16 * DENSE):
        return block
    matrix = block.dense(block.rows, block.columns).reshape(math.prod(block.rows), -1)
    return Block([np.empty((0, *table.shape[1:])) for table in tables], matrix)


def _at_points(cell: Cell, points: Floats, lengths: Floats, weights: Floats) -> Floats:
    """g * (each polynomial of the cell) at each point: (points, polynomials)."""
    count = significant(weights * side_bounds(cell.width, lengths).prod(axis=0), NEGLIGIBLE * weights.sum())
    values = np.zeros((len(points), cell.size))
    for some in blocks(len(points) if count else 0, 16):
        checkpoint()
        axes = zip((points[some] - cell.lo).T, cell.width, cell.shape, strict=True)
        *first, last = (point_table(*axis, lengths[:count]).transpose(1, 0, 2) for axis in axes)
        product = weights[:count, None]
        for table in first:
            product = (product[..., None] * table[:, :, None]).reshape(len(last), count, -1)
        values[some] = (np.swapaxes(product, -1, -2) @ last).reshape(len(last), -1)
    return values


class Galerkin:
    """Takes the coefficients of densities to those of the projections of g * (their sum)."""

    def __init__(self, layout: Layout, kernel: Kernel, accuracy: float) -> None:
        """Each block may be off by 7 ``accuracy`` g(0) in norm."""
        self.accuracy = accuracy
        self.layout = layout
        self.lengths, self.weights = lengths, weights = gaussians(kernel, layout.lo, layout.hi)
        self.peak = kernel.peak(layout.points.shape[1])
        self.blocks: dict[tuple[int, int], Block] = {}
        stored = 0
        tabulate = lru_cache(maxsize=64)(lambda a, p, b, q, count: pair_table(a, p, b, q, lengths[:count]))
        for (i, a), (j, b) in combinations_with_replacement(enumerate(layout.cells), 2):
            checkpoint()
            if block := _block(a, b, lengths, weights, tabulate, accuracy * self.peak):
                self.blocks[j, i], self.blocks[i, j] = block.transposed(), block
                stored += block.stored
                if stored > MOST_STORED:
                    raise Uncertified("the matrix between the boxes would pass the limit on memory")
        self.at_points = [_at_points(cell, layout.points, lengths, weights) for cell in layout.cells]
        self.between_points = kernel.gram(layout.points)
        entries = self.between_points.size + 2 * sum(matrix.size for matrix in self.at_points)
        self.cost = sum(block.cost for block in self.blocks.values()) + 8 * entries + 2000 * layout.size
        """Roughly the time of a product, in multiplications."""

    def times(self, parts: list[Floats]) -> list[Floats]:
        checkpoint()
        *densities, alpha = parts
        values = [(alpha @ m).reshape(c.shape) for m, c in zip(self.at_points, densities, strict=True)]
        for (i, j), block in self.blocks.items():
            values[i][corner(block.rows)] += block.times(densities[j])
        at_points = sum(m @ c.ravel() for m, c in zip(self.at_points, densities, strict=True))
        return [*values, self.between_points @ alpha + at_points]

    def norm(self, parts: list[Floats]) -> float:
        """A bound on ||P(g * density)||."""
        left_out = 7 * self.accuracy * self.peak * sum(map(np.linalg.norm, parts[:-1])) ** 2
        return math.sqrt(max(joined(parts) @ joined(self.times(parts)) + left_out, 0))

    def coarse(self, shapes: list[Shape]) -> Floats:
        """The matrix between the polynomials of the lowest degrees, and the points."""
        ends = np.cumsum([0, *map(math.prod, shapes), len(self.between_points)])
        matrix = np.zeros((ends[-1], ends[-1]))
        for (i, j), block in self.blocks.items():
            entries = block.dense(shapes[i], shapes[j])
            padded = np.zeros(shapes[i] + shapes[j])
            padded[corner(entries.shape)] = entries
            matrix[ends[i] : ends[i + 1], ends[j] : ends[j + 1]] = padded.reshape(ends[i + 1] - ends[i], -1)
        for i, (cell, values) in enumerate(zip(self.layout.cells, self.at_points, strict=True)):
            values = values.reshape(len(values), *cell.shape)[:, *corner(shapes[i])]
            values = values.reshape(len(values), ends[i + 1] - ends[i])
            matrix[ends[-2] :, ends[i] : ends[i + 1]] = values
            matrix[ends[i] : ends[i + 1], ends[-2] :] = values.T
        matrix[ends[-2] :, ends[-2] :] = self.between_points
        return matrix


def to_modes(layout: Layout, alpha: Floats, shapes: list[Shape] | None = None) -> list[Floats]:
    """The coefficients of the densities that have these masses at the nodes."""
    *parts, rest = layout.split(alpha)
    pairs = zip(parts, shapes or [part.shape for part in parts], strict=True)
    return [*(along((m.T for m in map(at_nodes, part.shape, shape)), part) for part, shape in pairs), rest]


def to_nodes(layout: Layout, parts: list[Floats]) -> Floats:
    """The values at the nodes of the polynomials with these coefficients."""
    pairs = zip(layout.cells, parts, strict=False)
    return joined([*(along(map(at_nodes, cell.shape, part.shape), part) for cell, part in pairs), parts[-1]])
