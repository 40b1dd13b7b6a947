"""The tied class as a model to fit: f(integral of g(sum of s_k(xi_k . x))), with splines s_k, g and f.

Each spline is a table on one uniform mesh, continued linearly, so a point costs one look-up for each
direction whatever N is. Type (1, 2) has one direction, and no g. Decay acts on the splines' second
differences, which are the network's weights.
"""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...inputs import Floats
from ..networks.compiled import compiled
from ..splines import REACH, Mesh, relu_sum
from .evidence import Block, Labels, Linearised, inverse_deviation, side_by_side
from .scaling import Scaling
from .starts import additive_pilot, single_index_pilot, spread_directions
from .tied import TiedNetwork
from .tiles import Singles, Tiles

TRIED = 8  # random directions among which type (1, 2) chooses its start, besides the axes
ALIKE = 0.95  # the correlation over the bags beyond which two starts count as one


@compiled
def _sweep(
    columns: Singles,
    owners: NDArray[np.intp],
    directions: Floats,
    tables: Floats,
    g: Floats,
    by_direction: Floats,
    by_table: Floats,
    by_g: Floats,
) -> None:
    """Add up the slopes of each bag's integral in the directions, in the ridges' tables and in that of g."""
    count, d = directions.shape
    middle, last = (len(g) - 1) / 2, len(g) - 2.0
    scale = middle / REACH
    cells, shares = np.empty(count, np.uintp), np.empty(count)
    one = np.uintp(1)
    for tile in range(len(columns)):
        x, bag = columns[tile], owners[tile]
        for i in range(x.shape[1]):
            weight = np.float64(x[d, i])
            if weight == 0:
                continue
            total, stretch = 0.0, scale / weight
            for k in range(count):
                place = 0.0
                for j in range(d):
                    place += directions[k, j] * x[j, i]
                place = middle + place * stretch
                cells[k] = cell = np.uintp(min(max(place, 0.0), last))
                shares[k] = share = place - cell
                total += tables[k, cell] + share * (tables[k, cell + one] - tables[k, cell])
            place = middle + total * scale
            cell = np.uintp(min(max(place, 0.0), last))
            by_g[bag, cell] += weight * (1 - (place - cell))
            by_g[bag, cell + one] += weight * (place - cell)
            slope = scale * (g[cell + one] - g[cell])
            for k in range(count):
                cell = cells[k]
                by_table[bag, k, cell] += weight * slope * (1 - shares[k])
                by_table[bag, k, cell + one] += weight * slope * shares[k]
                chained = slope * scale * (tables[k, cell + one] - tables[k, cell])
                for j in range(d):
                    by_direction[bag, k, j] += chained * x[j, i]


def spline_models(
    tiles: Tiles,
    widths: tuple[int, ...],
    rng: np.random.Generator,
    labels: Labels,
    box: Scaling,
    *,
    quadratic: bool,
    near: bool,
) -> list[SplineModel]:
    """The start that suits an f with a trend and, unless it is much the same, the one that suits any f.

    A ``quadratic`` start has parabolas for ridges, which leaves the labels' curvature to g and f.
    ``near`` keeps the network's parameters small: its f fades to 0 well below the training bags' range.
    """
    mesh, deep = Mesh(widths[-1]), len(widths) == 3
    d, points = tiles.dimension, tiles.sample(rng, 512)[:, :-1]
    count, W = widths[0] // widths[-1] if deep else d + TRIED * (d > 1), widths[-1]
    directions = spread_directions(d, count, rng)
    directions *= inverse_deviation((points @ directions.T).var(axis=0))[:, None]
    quadratics = np.linalg.solve(mesh.basis, np.vander(mesh.knots, 3, increasing=True))
    span = quadratics if quadratic else np.eye(W)
    features = _slopes(tiles, mesh, directions, np.zeros((count, W)), mesh.identity)[1]
    choices = [slice(None)] if deep else [slice(k, k + 1) for k in range(count)]
    pilots = [additive_pilot(features[:, some] @ span, labels) for some in choices]
    # A little chance in the choice lets the members of an ensemble start apart.
    best = np.argmin([pilot.neg_log_evidence for pilot in pilots] + 0.05 * rng.standard_normal(len(pilots)))
    k, indexed = single_index_pilot([features[:, some] @ quadratics for some in choices], labels, rng)
    starts = [(choices[best], pilots[best].ridges @ span.T), (choices[k], indexed.ridges @ quadratics.T)]
    first, second = (
        SplineModel(tiles, mesh, directions[some], ridges, points, labels, box, deep, quadratic, near)
        for some, ridges in starts
    )
    return [first] if abs(np.mean(first.index * second.index)) > ALIKE else [first, second]


def _slopes(
    tiles: Tiles, mesh: Mesh, directions: Floats, ridges: Floats, g: Floats, centred: bool = True
) -> list[Floats]:
    """Those of each bag's integral, in the directions, in the ridges' coefficients and in those of g."""
    basis = mesh.basis
    totals = [np.zeros((len(tiles), *array.shape)) for array in (directions, ridges, g)]
    _sweep(tiles.columns, tiles.owners, directions, ridges @ basis.T, basis @ g, *totals)
    slopes = [totals[0], *((t.reshape(-1, len(basis)) @ basis).reshape(t.shape) for t in totals[1:])]
    return [slope - slope.mean(axis=0) for slope in slopes] if centred else slopes


class SplineModel:
    """One start, from some ridges, which it scales so that their sum on a sample of points fills the mesh."""

    def __init__(
        self,
        tiles: Tiles,
        mesh: Mesh,
        directions: Floats,
        ridges: Floats,
        points: Floats,
        labels: Labels,
        box: Scaling,
        deep: bool,
        quadratic: bool,
        near: bool,
    ) -> None:
        self.mesh, self.box, self.deep, self.near = mesh, box, deep, near
        self._slopes = partial(_slopes, tiles, mesh)
        sums = sum(mesh.at(points @ xi, s)[0] @ s for xi, s in zip(directions, ridges, strict=True))
        ridges[:, 0] -= np.mean(sums) / len(ridges)
        ridges *= inverse_deviation(np.var(sums))
        u = self._slopes(directions, ridges, mesh.identity)[2] @ mesh.identity
        self.factor = inverse_deviation(u.var())
        self.index = u * self.factor
        # A quadratic start holds its inner splines back, so that f is the first to curve.
        freedom = 1e-4 if quadratic else 0.1
        self.blocks = [
            Block(directions, directions, 0.1 / tiles.dimension),
            # Decay towards 0 would shrink the ridges and stretch f without end, and so escape the prior.
            Block(ridges, ridges, freedom / len(ridges), mesh.kinds),
            *[Block(mesh.identity, mesh.identity, freedom, mesh.kinds)] * self.deep,
            Block(mesh.identity * np.mean(labels.y * self.index), 0, 0.3, mesh.kinds),
        ]

    def __call__(self, parameters: list[Floats]) -> Linearised:
        directions, ridges, *inner, f = parameters
        g = inner[0] if self.deep else self.mesh.identity
        slopes = self._slopes(directions, ridges, g)
        basis, outer = self.mesh.at(slopes[2] @ g * self.factor, f)

        def jacobian() -> Floats:
            chain = self.factor * outer[:, None]
            return side_by_side([*(s.reshape(len(s), -1) * chain for s in slopes[: 2 + self.deep]), basis])

        return basis @ f, jacobian

    def network(self, parameters: list[Floats], shift: float, spread: float) -> TiedNetwork:
        """The network that computes ``shift + spread * output`` on all measures on the scaling's box."""
        directions, ridges, *inner, f = parameters
        g = inner[0] if self.deep else self.mesh.identity
        integrals = self._slopes(directions, ridges, g, centred=False)[2] @ g
        corners = directions * self.box.standard(np.array([self.box.lo, self.box.hi]))[:, None]
        ends = np.c_[corners.min(axis=0).sum(axis=1), corners.max(axis=0).sum(axis=1)]
        constant = np.eye(len(f))[0]
        stages = [ridges, *(spline[None] for spline in inner)]
        stages[-1] = (stages[-1] - integrals.mean() * constant) * self.factor
        F, b = [directions], []
        for splines in stages:
            knots, weights = self.mesh.relus(splines, max(REACH, -ends.min()))
            values = [
                relu_sum(np.r_[span, knots.clip(*span)], knots, row)
                for span, row in zip(ends, weights, strict=True)
            ]
            ends = np.array([[np.min(values, axis=1).sum(), np.max(values, axis=1).sum()]])
            F.append(weights.reshape(1, -1))
            b.append(knots)
        lowest = 1.5 * (integrals.min() - integrals.mean()) * self.factor if self.near else ends.min()
        knots, (c,) = self.mesh.relus((shift * constant + spread * f)[None], max(REACH, -float(lowest)))
        return TiedNetwork(F, [*b, knots], c, len(stages))
