"""Fitting several networks from different starts, and joining them into one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.linalg import block_diag

from ...evidence import find_repeats
from ...inputs import Floats
from ...measures import Bags
from ..networks.dense import Network
from .constraints import constrained
from .evidence import Labels, inverse_deviation, minimise
from .layers import DenseModel
from .scaling import Scaling, moments
from .tied import TiedNetwork
from .tiles import Tiles

TEMPER = 3.0
"""A member's weight falls as this power of the error that its evidence predicts."""
BRIEF = 5
"""In so few steps the noise cannot fall far enough for a network to memorise repeated bags."""


@dataclass(frozen=True)
class Shape:
    """A class of networks. With a radius R, N sets the limits of (2.21)."""

    widths: tuple[int, ...]
    tied: bool
    N: int
    R: Fraction | None


@dataclass(frozen=True, eq=False)
class Member:
    """A network on the unit ball, in the labels' units, and its evidence."""

    network: Network | TiedNetwork
    neg_log_evidence: float


class Trainer:
    """The training bags under one scaling."""

    def __init__(
        self, bags: Bags, y: Floats, weights: Floats, scaling: Scaling, shape: Shape, steps: int
    ) -> None:
        self.tiles, self.y, self.scaling, self.shape = Tiles.of(bags, scaling), y, scaling, shape
        self.shift, self.spread = moments(y, weights / weights.sum())
        y, weights = (y - self.shift) / (self.spread or 1.0), weights / weights.mean()
        if steps > BRIEF:
            summaries = _summaries(self.tiles)
            weights = weights * find_repeats(summaries, y).shares(summaries, among=summaries)
        self.labels = Labels(y, weights)
        self.steps = steps

    def member(self, seed: int, index: int, advance: Callable[[float], None]) -> Member:
        """Fit one network. It advances the progress by the number of steps allowed."""
        rng, shape, radius = np.random.default_rng([seed, index]), self.shape, self.scaling.radius
        even = index % 2 == 0
        if shape.tied:
            from .splines import spline_models  # only the tied class pays for numba's import

            models = spline_models(
                self.tiles, shape.widths, rng, self.labels, self.scaling, quadratic=even, near=bool(shape.R)
            )
        else:
            models = [DenseModel(self.tiles, shape.widths, rng, anchored=even)]
        steps, share = self.steps if self.spread else 1, 1 / len(models)
        fits = [minimise(model, self.labels, steps, lambda: advance(share)) for model in models]
        model, fit = min(zip(models, fits, strict=True), key=lambda pair: pair[1].neg_log_evidence)
        net = model.network(fit.parameters, self.shift, self.spread)
        net = type(net)([net.F[0] * radius, *net.F[1:]], net.b, net.c, net.level)
        if shape.R:
            net = constrained(net, shape.R, shape.N, self.tiles, radius, self.y, self.labels.weights)
        advance(self.steps - share * sum(each.steps for each in fits))
        return Member(net, fit.neg_log_evidence)


def _summaries(tiles: Tiles) -> Floats:
    """Each bag's means and mean absolute values, scaled so that their variances sum to about 1."""
    summaries = np.hstack([tiles.means, tiles.total(np.abs(tiles.columns[:, :-1]))])
    return summaries * inverse_deviation(summaries.var(axis=0) * summaries.shape[1])


def shares(members: Sequence[Member]) -> Floats:
    """The members' weights. The evidence itself would give nearly all to one, which averages nothing."""
    scores = np.array([member.neg_log_evidence for member in members])
    weights = np.exp(-TEMPER * (scores - scores.min()))
    return weights / weights.sum()


def joined(networks: Sequence[Network | TiedNetwork], weights: Floats, scaling: Scaling) -> Network:
    """Their weighted sum as one wide network, on points in the user's units."""
    matrices, biases, outputs = zip(*(net.layers() for net in networks), strict=True)
    first, *later = zip(*matrices, strict=True)
    F = [np.vstack(first) / scaling.radius / scaling.deviation, *(block_diag(*blocks) for blocks in later)]
    b = [np.concatenate(layer) for layer in zip(*biases, strict=True)]
    b[0] += F[0] @ scaling.centre
    return Network(F, b, np.concatenate(outputs * weights[:, None]), networks[0].level)
