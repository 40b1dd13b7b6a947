"""Dense networks of type (1, 2) and (2, 3) as models to fit.

Besides its free neurons, a layer may spend pairs relu(z) - relu(-z) on passing a linear function through.
So the model holds linear regression on the bags' means, and on the integrated neurons, each under a weight
decay of its own, and the evidence can fall back on them when the bags are few.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ...inputs import Floats
from ..networks.dense import Network
from .evidence import Block, Linearised, inverse_deviation, side_by_side
from .tiles import Run, Singles, Tiles

RESERVED = 3
"""Neurons of the last layer that carry the linear term and the constant."""

Pullback = Callable[[Floats], list[Floats]]


class DenseModel:
    """One random start. A matrix has its layer's negated bias as a last column.

    An ``anchored`` model starts with its first neurons along the axes, and decays to its start, as a
    kernel method would: that suits few or noisy bags. Any other starts in random directions and decays to
    0, which drops the neurons that it does not need: that suits a sharp signal.
    """

    def __init__(self, tiles: Tiles, widths: Sequence[int], rng: np.random.Generator, anchored: bool) -> None:
        d, m = tiles.dimension, len(tiles)
        self.tiles = tiles
        self.passed = d if len(widths) == 2 and widths[0] > 3 * d else 0
        free = [*widths[:-2], widths[-2] - 2 * self.passed]
        inner = _inner_start(tiles.sample(rng, 256), free, rng, aligned=anchored)
        means = tiles.means[:, : self.passed]
        self.mean_centre, self.means = means.mean(axis=0), means - means.mean(axis=0)
        self.mean_factor = inverse_deviation(means.var(axis=0) * self.passed)
        self.fixed = np.column_stack([self.means * self.mean_factor, np.ones(m)])
        self._swept: tuple[bytes, Floats] | None = None
        self.centre = np.zeros(free[-1])
        u = self._integrate(inner)[0]
        self.centre = u.mean(axis=0)
        self.factor = inverse_deviation(u.var(axis=0).sum())

        kinks = widths[-1] - RESERVED
        rows = rng.standard_normal((kinks, free[-1]))
        biases = ((u - self.centre)[rng.integers(m, size=kinks)] * rows).sum(axis=1) * self.factor
        outer = np.column_stack([rows, np.zeros((kinks, self.passed)), -biases])
        kinds = np.repeat([0, 1, 2], [free[-1], self.passed, 1])
        spread = 0.1 if anchored else 1.0
        self.blocks = [
            # A variance to each column lets the evidence ignore those that do not matter.
            Block(inner[0], anchored * inner[0], spread / d, np.arange(d + 1)),
            *(Block(matrix, anchored * matrix, spread / matrix.shape[1]) for matrix in inner[1:]),
            Block(outer, anchored * outer, 0.3, kinds),
            Block(np.zeros(kinks), 0, 0.3 / kinks),
            Block(np.zeros(len(kinds)), 0, 0.3, kinds),
        ]

    def _integrate(self, inner: list[Floats]) -> tuple[Floats, Floats, Pullback]:
        """The integrated neurons less a centre, that centre, and the way back from them to the matrices."""
        if len(inner) == 2:
            u, back = integrate(self.tiles, inner)
            return u - self.centre, self.centre, back
        (matrix,) = inner
        # A fit asks twice for its start, and twice for its end.
        if self._swept is None or self._swept[0] != matrix.tobytes():
            self._swept = matrix.tobytes(), active_moments(self.tiles, matrix)
        moments = self._swept[1]
        u = np.einsum("jki,jk->ij", moments, matrix)
        centre = u.sum(axis=0) / len(u)
        # relu(z) - z/2 = |z|/2 tells of a bag's shape, and leaves its place to the means.
        u -= centre + self.means @ (matrix[:, : self.passed].T / 2)

        def pullback(slopes: Floats) -> list[Floats]:
            centred = moments - moments.sum(axis=2, keepdims=True) / len(u)
            centred[:, : self.passed] -= self.means.T / 2
            centred *= np.ascontiguousarray(slopes.T)[:, None]
            return [centred.transpose(2, 0, 1)]

        return u, centre, pullback

    def __call__(self, parameters: list[Floats]) -> Linearised:
        *inner, outer, c, linear = parameters
        u, _, pullback = self._integrate(inner)
        # With a column to each bag, NumPy's innermost loops are the long ones.
        features = np.concatenate([u.T * self.factor, self.fixed.T])
        h = np.maximum(outer @ features, 0)

        def jacobian() -> Floats:
            slopes = (h > 0) * c[:, None]
            first = pullback((slopes.T @ outer + linear)[:, : u.shape[1]] * self.factor)
            return side_by_side([*first, (slopes[:, None] * features).transpose(2, 0, 1), h.T, features.T])

        return c @ h + linear @ features, jacobian

    def network(self, parameters: list[Floats], shift: float, spread: float) -> Network:
        """The network of Definition 1 that computes ``shift + spread * output``."""
        *inner, outer, c, linear = parameters
        count, centre = len(inner[-1]), self._integrate(inner)[1]
        rows = np.vstack([outer, linear, -linear])
        on_neurons = rows[:, :count] * self.factor
        on_means = rows[:, count:-1] * self.mean_factor - on_neurons @ inner[-1][:, : self.passed] / 2
        constants = rows[:, -1] - on_neurons @ centre - on_means @ self.mean_centre
        last = np.column_stack([on_neurons, on_means, -on_means, constants])
        axes, one = np.eye(self.passed, inner[-1].shape[1]), np.eye(last.shape[1])[-1]
        matrices = [*inner[:-1], np.vstack([inner[-1], axes, -axes]), np.vstack([last, one])]
        F, b = [matrix[:, :-1] for matrix in matrices], [-matrix[:, -1] for matrix in matrices]
        return Network(F, b, np.append(spread * c, [spread, -spread, shift]), level=len(inner))


def active_moments(tiles: Tiles, matrix: Floats) -> Floats:
    """The integral of (x, 1) over where a neuron is active, which gives both its value and its gradient.

    It is indexed by the neuron, the coordinate and the bag.
    """
    single = np.ascontiguousarray(matrix.T, np.float32)
    moments = np.zeros((len(tiles), *single.shape), np.float32)
    for run in tiles.runs(len(matrix)):
        active = run.columns.swapaxes(1, 2) @ single
        run.add(moments, run.columns @ np.greater(active, 0, out=active))
    return np.ascontiguousarray(moments.T, float)


def integrate(tiles: Tiles, matrices: list[Floats]) -> tuple[Floats, Pullback]:
    """Each bag's integral of some layers, and the map from slopes in those to its slopes in each matrix."""
    singles, width = [matrix.astype(np.float32) for matrix in matrices], max(map(len, matrices))

    def through(run: Run) -> list[Singles]:
        states = [run.columns]
        for matrix in singles:
            states.append(np.concatenate([np.maximum(matrix @ states[-1], 0), states[0][:, -1:]], axis=1))
        return states

    def pullback(slopes: Floats) -> list[Floats]:
        totals = [np.zeros((len(tiles), *matrix.shape)) for matrix in matrices]
        for run in tiles.runs(width):
            states, back = through(run), slopes[run.owners, :, None].astype(np.float32)
            for j in reversed(range(len(singles))):
                back = back * (states[j + 1][:, :-1] > 0)
                run.add(totals[j], back @ states[j].swapaxes(1, 2))
                back = singles[j][:, :-1].T @ back if j else back
        return totals

    u = np.zeros((len(tiles), len(matrices[-1])))
    for run in tiles.runs(width):
        run.add(u, through(run)[-1][:, :-1].sum(axis=2))
    return u, pullback


def _inner_start(
    points: Floats, widths: Sequence[int], rng: np.random.Generator, aligned: bool
) -> list[Floats]:
    """Neurons that each have their kink among the points, which are rows (x, 1)."""
    matrices = []
    for width in widths:
        count = points.shape[1] - 1
        rows = rng.standard_normal((width, count))
        if aligned and not matrices:
            rows *= np.resize(rng.permutation(count), width)[:, None] == np.arange(count)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        z = points[:, :-1] @ rows.T
        # Shrinking towards the mean keeps a kink off the values of a discrete column.
        kinks = 0.9 * z[rng.integers(len(z), size=width), np.arange(width)] + 0.1 * z.mean(axis=0)
        matrices.append(np.column_stack([rows, -kinks]))
        points = np.column_stack([np.maximum(z - kinks, 0), points[:, -1]])
    return matrices
