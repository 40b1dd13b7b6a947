"""g * (polynomial densities on cells, and point masses), at any number of points."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from ....deadline import checkpoint
from ...boxes import Boxes
from ...inputs import Floats, Indices
from ...kernels import Kernel
from ...mixtures import blocks
from .cells import Cell, Layout
from .galerkin import gaussians, significant
from .tables import point_table
from .tails import masses

NODES = 18
"""Of each panel. No panel is wider than its distance from a face, so the error is near 5.8^-NODES."""
_UNIT = chebpts1(NODES)
_FROM_VALUES = np.linalg.inv(chebvander(_UNIT, NODES - 1))


@dataclass(frozen=True, eq=False)
class Potential:
    kernel: Kernel
    layout: Layout
    parts: list[Floats]

    def __call__(self, points: Floats) -> Floats:
        *densities, alpha = self.parts
        values = np.zeros(len(points))
        if alpha.any():
            values += self.kernel.expand(Boxes.points(self.layout.points), alpha, points)
        for some in blocks(len(points), 2**20):
            for cell, density in zip(self.layout.cells, densities, strict=True):
                values[some] += _of_cell(self.kernel, cell, density, points[some])
        return values


class _Axis:
    """One coordinate of the points, sorted into panels on which the potential is smooth."""

    def __init__(self, x: Floats, lo: float, hi: float, count: int, lengths: Floats) -> None:
        self.offsets, self.width, self.count, self.lengths = x - lo, hi - lo, count, lengths
        near = np.minimum(np.abs(self.offsets), np.abs(x - hi))
        octave = np.frexp(np.maximum(near, lengths[-1]))[1]
        inside = (self.offsets / (self.width or np.inf)).clip(0, 1)
        # Equal steps in the angle follow the zeros of the polynomials.
        zone = np.ceil(np.arccos(1 - 2 * inside) / math.pi * 2 * (count // 4 + 1)).astype(np.intp)
        self.panel = (zone * 4096 + octave + 2048) * 3 + (x > lo) + (x > hi)
        self._nodes: dict[int, tuple[Floats, Floats]] = {}

    def nodes(self, panel: int) -> tuple[Floats, Floats]:
        """A panel's nodes, which are the points' own coordinates if those are few, and their table."""
        if panel not in self._nodes:
            x = np.unique(self.offsets[self.panel == panel])
            if len(x) > NODES:
                x = x[0] + (x[-1] - x[0]) * (1 + _UNIT) / 2
                table = _FROM_VALUES @ point_table(x, self.width, self.count, self.lengths)
                x = np.append(x, np.nan)
            else:
                table = point_table(x, self.width, self.count, self.lengths)
            self._nodes[panel] = x, table
        return self._nodes[panel]

    def weights(self, panel: int, which: Indices) -> Floats:
        """The combination of the rows of the panel's table that gives each point's own row."""
        x, offsets = self.nodes(panel)[0], self.offsets[which]
        if len(x) <= NODES:
            return (offsets[:, None] == x).astype(np.float64)
        return chebvander((2 * offsets - x[0] - x[-2]) / (x[-2] - x[0]) * _UNIT[-1], NODES - 1)


def _of_cell(kernel: Kernel, cell: Cell, density: Floats, points: Floats) -> Floats:
    corners = np.array([cell.lo, cell.hi, points.min(axis=0), points.max(axis=0)])
    lengths, weights = gaussians(kernel, corners, corners)
    count = significant(weights * masses(cell.width, lengths).prod(axis=0), weights.sum())
    values = np.zeros(len(points))
    if not count:
        return values
    axes = [
        _Axis(*side, lengths[:count]) for side in zip(points.T, cell.lo, cell.hi, cell.shape, strict=True)
    ]

    def descend(tensor: Floats, which: Indices, panels: tuple[int, ...]) -> None:
        """Contract one more axis, once for all the points that share a panel in it."""
        axis = axes[len(panels)]
        which = which[np.argsort(axis.panel[which], kind="stable")]
        for group in np.split(which, np.flatnonzero(np.diff(axis.panel[which])) + 1):
            checkpoint()
            chosen = (*panels, int(axis.panel[group[0]]))
            table = axis.nodes(chosen[-1])[1].transpose(0, 2, 1)
            if len(chosen) < len(axes):
                descend(tensor.reshape(count, axis.count, -1).transpose(0, 2, 1) @ table, group, chosen)
                continue
            local = tensor.reshape(count * axis.count, -1).T @ table.reshape(count * axis.count, -1)
            for some in blocks(len(group), 4096):
                first, *rest = (a.weights(p, group[some]) for a, p in zip(axes, chosen, strict=True))
                partial = first @ local.reshape(first.shape[1], -1)
                for row in rest:
                    partial = row[:, None] @ partial.reshape(*row.shape, -1)
                values[group[some]] = partial.ravel()

    descend(np.multiply.outer(weights[:count], density), np.arange(len(points)), ())
    return values
