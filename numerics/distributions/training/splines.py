"""The tied class as a model to fit: f(integral of g(sum of s_k(xi_k . x))), with splines s_k, g and f.

Each spline is a table on one uniform mesh, continued linearly, so a point costs one look-up for each
direction whatever N is. Type (1, 2) has one direction, and no g. Decay acts on the splines' second
differences, which are the network's weights.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...inputs import Floats
from ..compiled import compiled
from .evidence import Block, Labels, Linearised, inverse_deviation, minimise
from .scaling import Scaling
from .tied import TiedNetwork, relu_sum
from .tiles import Singles, Tiles

REACH = 3.0
"""A mesh covers so many deviations of its argument on each side."""
TRIED = 8  # random directions among which type (1, 2) chooses its start, besides the axes
PILOT_STEPS = 9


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


class _Mesh:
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


@dataclass(frozen=True, eq=False)
class _Additive:
    """The pilot: linear regression on the integrals of some ridges' bases, of shape (m, directions, W)."""

    features: Floats
    kinds: NDArray[np.intp]

    @property
    def blocks(self) -> list[Block]:
        variance = float(inverse_deviation(self.features.var(axis=0).sum())) ** 2 or 1.0
        return [Block(np.zeros(self.features.shape[1:]), 0, variance, self.kinds)]

    def __call__(self, parameters: list[Floats]) -> Linearised:
        rows = self.features.reshape(len(self.features), -1)
        return rows @ parameters[0].ravel(), rows.copy


class SplineModel:
    """One start, from the additive model that fits best along some directions, the axes among them.

    A ``plain`` start has quadratic ridges, which leaves the bends of the labels for g and f to explain.
    ``near`` keeps the network's parameters small: its f fades to 0 well below the training bags' range.
    """

    def __init__(
        self,
        tiles: Tiles,
        widths: tuple[int, ...],
        rng: np.random.Generator,
        labels: Labels,
        box: Scaling,
        *,
        plain: bool,
        near: bool,
    ) -> None:
        self.tiles, self.box, self.near = tiles, box, near
        self.mesh, self.deep = _Mesh(widths[-1]), len(widths) == 3
        mesh, d, points = self.mesh, tiles.dimension, tiles.sample(rng, 512)[:, :-1]
        count, W = widths[0] // widths[-1] if self.deep else d + TRIED * (d > 1), widths[-1]
        directions = np.r_[np.eye(d), rng.standard_normal((count - d, d))]
        directions *= inverse_deviation((points @ directions.T).var(axis=0))[:, None]
        span = np.linalg.solve(mesh.basis, np.vander(mesh.knots, 3, increasing=True)) if plain else np.eye(W)
        features = self._slopes(directions, np.zeros((count, W)), mesh.identity)[1] @ span
        choices = [slice(None)] if self.deep else [slice(k, k + 1) for k in range(count)]
        kinds = mesh.kinds[: span.shape[1]]
        pilots = [minimise(_Additive(features[:, some], kinds), labels, PILOT_STEPS) for some in choices]
        # A little chance in the choice lets the members of an ensemble start apart.
        best = np.argmin([pilot.surprise for pilot in pilots] + 0.05 * rng.standard_normal(len(pilots)))
        directions, ridges = directions[choices[best]], pilots[best].parameters[0] @ span.T

        sums = sum(mesh.at(points @ xi, s)[0] @ s for xi, s in zip(directions, ridges, strict=True))
        ridges[:, 0] -= np.mean(sums) / len(ridges)
        ridges *= inverse_deviation(np.var(sums))
        u = self._slopes(directions, ridges, mesh.identity)[2] @ mesh.identity
        self.factor = inverse_deviation(u.var())
        # A plain start holds its inner splines back, so that f is the first to bend.
        freedom = 1e-4 if plain else 0.1
        self.blocks = [
            Block(directions, directions, 0.1 / d),
            # Decay towards 0 would shrink the ridges and stretch f without end, and so escape the prior.
            Block(ridges, ridges, freedom / len(ridges), mesh.kinds),
            *[Block(mesh.identity, mesh.identity, freedom, mesh.kinds)] * self.deep,
            Block(mesh.identity * np.mean(labels.y * u) * self.factor, 0, 0.3, mesh.kinds),
        ]

    def _slopes(self, directions: Floats, ridges: Floats, g: Floats, centred: bool = True) -> list[Floats]:
        """Those of each bag's integral, in the directions, in the ridges' coefficients and in those of g."""
        basis = self.mesh.basis
        totals = [np.zeros((len(self.tiles), *array.shape)) for array in (directions, ridges, g)]
        _sweep(self.tiles.columns, self.tiles.owners, directions, ridges @ basis.T, basis @ g, *totals)
        slopes = [totals[0], *((t.reshape(-1, len(basis)) @ basis).reshape(t.shape) for t in totals[1:])]
        return [slope - slope.mean(axis=0) for slope in slopes] if centred else slopes

    def __call__(self, parameters: list[Floats]) -> Linearised:
        directions, ridges, *inner, f = parameters
        g = inner[0] if self.deep else self.mesh.identity
        slopes = self._slopes(directions, ridges, g)
        basis, outer = self.mesh.at(slopes[2] @ g * self.factor, f)

        def jacobian() -> Floats:
            chain = self.factor * outer[:, None]
            return np.hstack([*(s.reshape(len(s), -1) * chain for s in slopes[: 2 + self.deep]), basis])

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
