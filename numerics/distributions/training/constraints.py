"""The norm constraints of (2.21), imposed on a fitted network."""

from __future__ import annotations

from collections import deque
from fractions import Fraction
from typing import TypeVar

import numpy as np

from ....theory.distributions.hypotheses import limits
from ...inputs import Floats
from ..learning.hypotheses import onto_l1_ball
from ..networks.dense import Network
from .layers import integrate
from .tied import TiedNetwork
from .tiles import Tiles

Net = TypeVar("Net", Network, TiedNetwork)

STEPS = 500


def rebalanced(net: Net, R: Fraction, N: int) -> Net:
    """The same function, with each neuron as large as the limits allow, and so with the least possible c."""
    row, bias, _ = (float(limit) for limit in limits(R, N))
    F, b, scales = [], [], np.ones(1)
    for matrix, biases in zip(net.F, net.b, strict=True):
        matrix = matrix / scales
        loads = np.abs(matrix).sum(axis=1) / row, np.abs(biases) / bias
        load = np.array([max(map(np.max, loads))]) if isinstance(net, TiedNetwork) else np.maximum(*loads)
        scales = 1 / np.maximum(load, 1e-9 * load.max() or 1.0)
        F.append(matrix * scales[:, None])
        b.append(biases * scales)
    return type(net)(F, b, net.c / scales, net.level)


class _Risk:
    """The empirical risk of the networks of one shape, as a function of their free parameters end to end."""

    def __init__(
        self, net: Network | TiedNetwork, tiles: Tiles, radius: float, y: Floats, weights: Floats
    ) -> None:
        self.like, self.tiles, self.radius = net, tiles, radius
        self.y, self.shares = y, weights / weights.sum()
        self.blocks = [*net.F, *net.b, net.c]
        self.start = _flat(self.blocks)
        F, b, c = self.network(np.arange(len(self.start), dtype=float)).layers()
        self.ties = _flat([*map(np.column_stack, zip(F, b, strict=True)), c]).astype(np.intp)

    def split(self, theta: Floats) -> list[Floats]:
        parts = np.split(theta, np.cumsum([block.size for block in self.blocks[:-1]]))
        return [part.reshape(block.shape) for part, block in zip(parts, self.blocks, strict=True)]

    def network(self, theta: Floats) -> Network | TiedNetwork:
        blocks, depth = self.split(theta), len(self.like.F)
        return type(self.like)(blocks[:depth], blocks[depth:-1], blocks[-1], self.like.level)

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        """The risk and its gradient."""
        F, b, c = self.network(theta).layers()
        F[0] = F[0] / self.radius  # the tiles are in standard units
        *inner, outer = (np.c_[matrix, -bias] for matrix, bias in zip(F, b, strict=True))
        u, pullback = integrate(self.tiles, inner)
        features = np.c_[u, np.ones(len(u))]
        h = np.maximum(features @ outer.T, 0)
        errors = h @ c - self.y
        by_output = 2 * self.shares * errors
        back = by_output[:, None] * (h > 0) * c
        slopes = [*(each.sum(axis=0) for each in pullback(back @ outer[:, :-1])), back.T @ features]
        slopes[0][:, :-1] /= self.radius
        for slope in slopes:
            slope[:, -1] *= -1
        return float(self.shares @ errors**2), np.bincount(self.ties, _flat([*slopes, by_output @ h])).astype(
            float
        )


def constrained(
    net: Network | TiedNetwork, R: Fraction, N: int, tiles: Tiles, radius: float, y: Floats, weights: Floats
) -> Network | TiedNetwork:
    """A network within the limits: the same function if rescaling its neurons is enough.

    If not, projected gradient steps of Barzilai and Borwein's length lower its risk, but not below that of
    the network given, whose weight decay they would otherwise undo.
    """
    risk = _Risk(rebalanced(net, R, N), tiles, radius, y, weights)  # pyright: ignore[reportArgumentType]
    row, bias, weight = limits(R, N)
    bounds = [row] * len(net.F) + [bias] * len(net.F) + [weight]

    def project(theta: Floats) -> Floats:
        pairs = zip(risk.split(theta), bounds, strict=True)
        return _flat([onto_l1_ball(block.reshape(len(block), -1), bound) for block, bound in pairs])

    *hidden, c = risk.blocks
    if (excess := np.abs(c).max() / float(weight)) <= 1:
        return risk.network(project(risk.start))
    # Clipping c would upset the cancellations among its terms, and shrinking it keeps them.
    theta = project(_flat([*hidden, c / excess]))
    # Each block moves in proportion to its size, which keeps the projection Euclidean.
    metric = _flat([np.full(block.size, np.mean(block**2) or 1.0) for block in risk.split(theta)])
    enough, (value, gradient) = risk(risk.start)[0], risk(theta)
    best, recent, length = (value, theta), deque([value], 10), 1e-3 / (value or 1.0)
    for _ in range(STEPS):
        move = project(theta - length * metric * gradient) - theta
        if best[0] <= enough or not move.any():
            break
        value, slope = risk(theta + move)
        if value > max(recent) + 1e-4 * (gradient @ move):
            length /= 4
            continue
        curvature = move @ (slope - gradient)
        length = move @ (move / metric) / curvature if curvature > 0 else 4 * length
        theta, gradient = theta + move, slope
        recent.append(value)
        best = min(best, (value, theta), key=lambda pair: pair[0])
    return risk.network(project(best[1]))


def _flat(blocks: list[Floats]) -> Floats:
    return np.concatenate([block.ravel() for block in blocks])
