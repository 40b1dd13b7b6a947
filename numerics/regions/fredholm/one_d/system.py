"""The discrete problem on a mesh, in floats. Nothing here is trusted: the certificate judges its result."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from scipy.special import gammaln, xlogy

from .....theory.regions.green import sobolev_polynomial
from ....deadline import checkpoint
from ....inputs import Floats, Indices
from ...blocks import blocks
from ...kernels.radial import Gaussian, Sobolev
from ...legendre import at_nodes, correlation, from_nodes, legendre_rule, moments
from ...model.weights import GaussianMixture
from ...solvers.grams import DenseGram
from ...solvers.solution import Problem
from ..budget import Budget
from .mesh import Cell

COUNT = 16
"""The polynomials, and the Gauss nodes, of a cell."""


@dataclass(frozen=True, eq=False)
class SparseGram:
    matrix: Any

    @property
    def diagonal(self) -> Floats:
        return self.matrix.diagonal()

    def times(self, alpha: Floats) -> Floats:
        return self.matrix @ alpha

    def solve(self, lam: float, curvature: Floats, right: Floats) -> Floats:
        system = scipy.sparse.diags_array(curvature) @ self.matrix + lam * scipy.sparse.eye_array(len(right))
        return np.asarray(scipy.sparse.linalg.spsolve(system.tocsc(), right, permc_spec="NATURAL"))


@dataclass(frozen=True, eq=False)
class SharedGram:
    """The matrix of samples that share rows of a smaller one, as labels on the same cell do."""

    inner: DenseGram | SparseGram
    row: Indices
    budget: Budget

    @property
    def diagonal(self) -> Floats:
        return self.inner.diagonal[self.row]

    def gather(self, values: Floats) -> Floats:
        return np.bincount(self.row, values).astype(np.float64, copy=False)

    def times(self, alpha: Floats) -> Floats:
        return self.inner.times(self.gather(alpha))[self.row]

    def solve(self, lam: float, curvature: Floats, right: Floats) -> Floats:
        total_curvature, total_right = self.gather(curvature), self.gather(right)
        size = len(total_curvature)
        dense = np.count_nonzero(total_curvature) ** 3 / 6 + 80 * size**2
        self.budget.spend(5e6 + (dense if isinstance(self.inner, DenseGram) else 2e6 * size))
        share = np.divide(curvature, total_curvature[self.row], out=np.zeros(len(right)), where=curvature > 0)
        return (right - share * total_right[self.row]) / lam + share * self.inner.solve(
            lam, total_curvature, total_right
        )[self.row]


class System:
    """R with each integral replaced by samples: a cell's Gauss nodes or, if ``lumped``, its one mean."""

    def __init__(self, problem: Problem, cells: list[Cell], lumped: bool, budget: Budget) -> None:
        self.problem, self.cells = problem, cells
        self.lo, hi = np.array([[cell.lo, cell.hi] for cell in cells]).T
        self.width = hi - self.lo
        self.single = (self.width == 0) | lumped
        self.starts = np.concatenate([[0], np.cumsum(np.where(self.single, 1, COUNT))])
        self.rows = list(map(slice, self.starts[:-1].tolist(), self.starts[1:].tolist()))
        nodes, weights = legendre_rule(COUNT)
        logs = _log_weight(problem, self.lo, self.width[:, None] * nodes)
        top = logs.max(axis=1)
        self.masses = np.exp(logs - top[:, None]) * weights
        """Of w at each cell's nodes, in the unit exp(``log_unit``)."""
        self.log_unit = top + np.log(np.where(self.width > 0, self.width, 1))
        flat = (self.width == 0) | (np.ptp(logs, axis=1) == 0)
        lumps = np.where(flat[:, None], np.eye(1, COUNT), self.masses @ at_nodes(COUNT, COUNT))
        lumps /= lumps[:, :1]
        self.shapes = [
            lump[None] if one else at_nodes(COUNT, COUNT)
            for lump, one in zip(lumps, self.single, strict=True)
        ]
        """For each cell, the Legendre coefficients of the density of a unit mass in each of its rows."""
        samples = [
            (i, y, factor) for i, cell in enumerate(cells) for y, factor in cell.measures.by_label.items()
        ]
        costs = [self.costs(i, factor) for i, _, factor in samples]
        self.cost, sizes = np.concatenate(costs), list(map(len, costs))
        self.y = np.repeat([y for _, y, _ in samples], sizes)
        runs = iter(map(slice, np.cumsum([0, *sizes]).tolist(), np.cumsum(sizes).tolist()))
        self.samples = [[next(runs) for _ in cell.measures.by_label] for cell in cells]
        """Those of each cell's each label."""
        row = np.concatenate([np.arange(self.starts[i], self.starts[i + 1]) for i, _, _ in samples])
        kernel: Any = problem.kernel
        gram = _sobolev(self, kernel) if isinstance(kernel, Sobolev) else _gaussian(self, kernel)
        self.gram = SharedGram(gram, row, budget)

    def costs(self, i: int, factor: Any) -> Floats:
        """The mass in each of a cell's rows of the measure ``factor`` w(x) dx."""
        masses = self.masses[i] * math.exp(float(factor.log()) + self.log_unit[i])
        return masses.sum(keepdims=True) if self.single[i] else masses

    def densities(self, masses: Floats) -> Floats:
        """The Legendre coefficients on each cell, given the masses of the rows."""
        return np.array([masses[rows] @ shape for rows, shape in zip(self.rows, self.shapes, strict=True)])


def _log_weight(problem: Problem, lo: Floats, offsets: Floats) -> Floats:
    weight = problem.regions.weight
    if not isinstance(weight, GaussianMixture):
        return np.full(offsets.shape, math.log(weight))
    z = ((lo[:, None, None] - weight.centres[:, 0]) + offsets[..., None]) / weight.widths[:, 0]
    return np.logaddexp.reduce(np.log(weight.heights) - z * z / 2, axis=-1)


def _sobolev(system: System, kernel: Sobolev) -> DenseGram:
    """In the functions m_i(z) = exp(-z) z^i / i!, the kernel between two cells has rank k.

    For m_n(a + b) is the sum of m_i(a) m_(n-i)(b). Within a cell, the integral is split at the kink.
    """
    k, width = kernel.k, kernel.sigma * system.width
    order = np.arange(k)
    gamma = kernel.peak(1) * np.array(
        [float(c * math.factorial(n)) for n, c in enumerate(sobolev_polynomial(1, k))]
    )

    def m(z: Floats) -> Floats:
        return np.exp(xlogy(order[:, None], z[:, None]) - z[:, None] - gammaln(order + 1)[:, None])

    reach = 42 + k + 9 * math.sqrt(k - 1)
    end = (reach / np.maximum(width, reach))[:, None]
    table = moments(lambda t: m(t[:, 0] * width[:, None]), 0 * end, end, 2 * COUNT, 56 + k)
    within = (gamma @ table @ correlation(2, 1.0, COUNT, COUNT)).reshape(-1, COUNT, COUNT)
    lag = order - order[:, None]
    joint = np.pad(gamma, (0, k))[order + order[:, None]]
    hi = np.array([cell.hi for cell in system.cells])
    gaps, crossings = (
        m(z[:, None])[:, lag, 0] * (lag >= 0)
        for z in (kernel.sigma * np.append(0, system.lo[1:] - hi[:-1]), width)
    )
    matrix, carried = np.empty((system.starts[-1],) * 2), np.empty((system.starts[-1], k))
    parity = (-1.0) ** np.arange(COUNT)
    for i, (rows, shape) in enumerate(zip(system.rows, system.shapes, strict=True)):
        before, from_start = slice(rows.start), table[i, :, :COUNT]
        arrived = carried[before] @ gaps[i]
        matrix[rows, before] = block = shape @ (joint @ from_start).T @ arrived.T
        matrix[before, rows] = block.T
        matrix[rows, rows] = shape @ (within[i] + within[i].T) @ shape.T
        carried[before], carried[rows] = arrived @ crossings[i], (shape * parity) @ from_start.T
    return DenseGram(matrix)


def _gaussian(system: System, kernel: Gaussian) -> DenseGram | SparseGram:
    """The kernel has no kink and the cells are narrow, so plain quadrature serves."""
    offsets, shares = [], []
    for width, shape, single in zip(system.width, system.shapes, system.single, strict=True):
        count = COUNT
        if single and not shape[0, 1:].any():
            count = math.ceil(18 / math.log(max(8 * kernel.sigma / width, 4))) if width else 1
        offsets.append(width * legendre_rule(count)[0])
        shares.append(shape[0] @ from_nodes(count, COUNT) if single else np.ones(count))
    counts = list(map(len, offsets))
    lo, offset, share = np.repeat(system.lo, counts), np.concatenate(offsets), np.concatenate(shares)
    firsts = np.cumsum([0, *counts])
    begins = np.concatenate(
        [[a] if one else range(a, a + COUNT) for a, one in zip(firsts, system.single, strict=False)]
        + [[len(lo)]]
    )
    size, strips = len(begins) - 1, []
    position = lo[begins[:-1]]
    for rows in blocks(size, 128):
        checkpoint()
        ends = position[rows.start] - 12 * kernel.sigma, position[rows.stop - 1] + 12 * kernel.sigma
        near = slice(np.searchsorted(position, ends[0]), np.searchsorted(position, ends[1], side="right"))
        a, b = (slice(begins[some.start], begins[some.stop]) for some in (rows, near))
        strip = (
            kernel.green((lo[a, None] - lo[b]) + (offset[a, None] - offset[b]), 1) * share[a, None] * share[b]
        )
        strip = np.add.reduceat(
            np.add.reduceat(strip, begins[rows] - a.start), begins[near] - b.start, axis=1
        )
        strips.append(((near.start, size - near.stop), strip))
    padded = (np.pad(strip, ((0, 0), sides)) for sides, strip in strips)
    if sum(strip.size for _, strip in strips) > size * size / 6:
        return DenseGram(np.vstack(list(padded)))
    return SparseGram(scipy.sparse.vstack([*map(scipy.sparse.csr_array, padded)], format="csr"))
