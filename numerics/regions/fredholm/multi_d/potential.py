"""g * (polynomial densities on cells, and point masses), at any number of points."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from ....deadline import checkpoint
from ....inputs import Floats, Indices
from ...blocks import blocks
from ...kernels.radial import Kernel
from ...model.boxes import Boxes
from .cells import Cell, Layout, Shape
from .galerkin import NEGLIGIBLE, corner, gaussians, significant
from .tables import point_table
from .truncation_bounds import side_bounds

NODES = 20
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
        for some in blocks(len(points), 2**19):
            for cell, density in zip(self.layout.cells, densities, strict=True):
                values[some] += _of_cell(self.kernel, cell, density, points[some])
        return values


def _of_cell(kernel: Kernel, cell: Cell, density: Floats, points: Floats) -> Floats:
    """Points are grouped by their distance, since the farther need fewer Gaussians and panels."""
    corners = np.array([cell.lo, cell.hi, points.min(axis=0), points.max(axis=0)])
    lengths, weights = gaussians(kernel, corners, corners)
    sizes = weights * side_bounds(cell.width, lengths).prod(axis=0)
    away = np.linalg.norm(np.maximum(np.maximum(cell.lo - points, points - cell.hi), 0), axis=1)
    values = np.zeros(len(points))
    shell = np.floor(np.log2(np.maximum(away / cell.width.max(), 2.0**-4)))
    for level, which in _groups(shell.astype(np.intp), np.arange(len(points))):
        gap = 0.0 if level == -4 else 2.0**level * cell.width.max()
        if count := significant(
            np.minimum(sizes, weights * np.exp(-((gap / lengths) ** 2))), NEGLIGIBLE * weights.sum()
        ):
            sides = zip(points[which].T, cell.lo, cell.hi, cell.shape, strict=True)
            axes = [_Axis(*side, lengths[:count], gap) for side in sides]
            tensor = np.multiply.outer(weights[:count], density[corner(tuple(axis.count for axis in axes))])
            leaves = np.unique(np.ravel_multi_index([a.panel for a in axes], [len(a.tables) for a in axes]))
            values[which] = (_by_panels if len(which) > 10 * len(leaves) else _by_points)(axes, tensor)
    return values


def _groups(keys: Indices, which: Indices) -> Iterator[tuple[int, Indices]]:
    """The members of ``which`` by their key."""
    which = which[np.argsort(keys[which], kind="stable")]
    for group in np.split(which, np.flatnonzero(np.diff(keys[which])) + 1):
        checkpoint()
        yield int(keys[group[0]]), group


class _Axis:
    """One coordinate of the points, sorted into panels on which the potential is smooth.

    A panel's table holds Chebyshev coefficients or, if it has few distinct coordinates, their own values.
    Its shape is (lengths, count, nodes).
    """

    def __init__(self, x: Floats, lo: float, hi: float, count: int, lengths: Floats, gap: float) -> None:
        offsets, width = x - lo, hi - lo
        octave = np.frexp(np.maximum(np.minimum(np.abs(offsets), np.abs(x - hi)), lengths[-1]))[1]
        # Equal steps in the angle follow the zeros of the polynomials.
        zone = np.ceil(
            np.arccos(1 - 2 * (offsets / (width or np.inf)).clip(0, 1)) / math.pi * 2 * (count // 4 + 1)
        )
        keys = (zone * 4096 + octave + 2048) * 3 + (x > lo) + (x > hi)
        if gap:  # no singularity is nearer than the gap
            keys = np.floor(offsets / (0.6 * gap))
        self.panel = np.unique(keys, return_inverse=True)[1]
        self.place = np.empty(len(x))
        """In [-1, 1], or the index of the point's own coordinate."""
        self.tables, self.count = [], 1
        for _, group in _groups(self.panel, np.arange(len(x))):
            own, self.place[group] = np.unique(offsets[group], return_inverse=True)
            if len(own) < NODES:
                table = point_table(own, width, count, lengths)
            else:
                span = own[-1] - own[0]
                self.place[group] = (2 * (offsets[group] - own[0]) / span - 1).clip(-1, 1)
                table = _FROM_VALUES @ point_table(own[0] + span * (1 + _UNIT) / 2, width, count, lengths)
            felt = np.flatnonzero(np.abs(table).max(axis=(0, 1)) > 1e-15)
            self.count = max(self.count, 1 + int(felt.max(initial=0)))
            self.tables.append(table)
        for panel, table in enumerate(self.tables):
            self.tables[panel] = np.ascontiguousarray(table[..., : self.count].transpose(0, 2, 1))

    def weights(self, panel: int, which: Indices) -> Floats:
        """The combination of a panel's nodes that gives each point's own values."""
        nodes, place = self.tables[panel].shape[2], self.place[which, None]
        if nodes < NODES:
            return (place == np.arange(nodes)).astype(np.float64)
        return np.cos(np.arccos(place) * np.arange(NODES))

    def rows(self, which: Indices) -> Floats:
        """(lengths, points, count)."""
        rows = np.empty((len(self.tables[0]), len(which), self.count))
        for panel, group in _groups(self.panel[which], np.arange(len(which))):
            table = self.tables[panel]
            flat = self.weights(panel, which[group]) @ table.reshape(-1, table.shape[2]).T
            rows[:, group] = flat.reshape(len(group), len(table), -1).transpose(1, 0, 2)
        return rows


def _by_points(axes: list[_Axis], tensor: Floats) -> Floats:
    values, order = np.empty(len(axes[0].panel)), np.lexsort([axis.panel for axis in axes])
    for some in blocks(len(order), 128):
        first, *rest = (axis.rows(order[some]) for axis in axes)
        total = 0
        for scales in blocks(len(tensor), 2**17 // (len(order[some]) * tensor[0, 0].size)):
            partial = first[scales] @ tensor[scales].reshape(*tensor[scales].shape[:2], -1)
            for rows in rest:
                partial = rows[scales, :, None] @ partial.reshape(*rows[scales].shape, -1)
            total += partial.sum(axis=0).ravel()
        values[order[some]] = total
    return values


def _by_panels(axes: list[_Axis], tensor: Floats) -> Floats:
    values = np.empty(len(axes[0].panel))
    for group, panels, local in _leaves(axes, tensor, np.arange(len(values)), ()):
        for some in blocks(len(group), 1024):
            first, *rest = (a.weights(p, group[some]) for a, p in zip(axes, panels, strict=True))
            partial = first @ local.reshape(first.shape[1], -1)
            for row in rest:
                partial = row[:, None] @ partial.reshape(*row.shape, -1)
            values[group[some]] = partial.ravel()
    return values


def _leaves(
    axes: list[_Axis], tensor: Floats, which: Indices, panels: Shape
) -> Iterator[tuple[Indices, Shape, Floats]]:
    """The points that share their panels, and the potential's coefficients there. An axis is contracted once
    for all the points that share its panel.
    """
    axis = axes[len(panels)]
    for panel, group in _groups(axis.panel, which):
        table, chosen = axis.tables[panel], (*panels, panel)
        if len(chosen) < len(axes):
            yield from _leaves(
                axes, tensor.reshape(*table.shape[:2], -1).transpose(0, 2, 1) @ table, group, chosen
            )
        else:
            table = table.reshape(-1, table.shape[2])
            yield group, chosen, tensor.reshape(len(table), -1).T @ table
