"""Where the tied class starts: small models on fixed integrals, which need no sweep of the points.

Linear regression finds the ridges when f has a trend over the bags. When f is nearly even it finds noise,
and a fit from there stalls. So the single-index model f(w . integrals) is fitted too, from directions in
which the labels curve.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...inputs import Floats
from ..splines import Mesh
from .evidence import Block, Labels, Linearised, inverse_deviation, minimise, side_by_side

STEPS = 9
GUESSES = 24  # random directions w
REFINED = 4  # guesses that are fitted in full
APART = 0.8  # the most correlation between two of those
COARSE = Mesh(9)


class Pilot(NamedTuple):
    """The coefficients of some ridges, and the evidence for them."""

    ridges: Floats
    neg_log_evidence: float


@dataclass(frozen=True, eq=False)
class _Additive:
    """Linear regression on the integrals of some ridges' bases, of shape (m, directions, W)."""

    features: Floats

    @property
    def rows(self) -> Floats:
        return self.features.reshape(len(self.features), -1)

    def block(self, start: Floats) -> Block:
        variance = float(inverse_deviation(self.features.var(axis=0).sum())) ** 2 or 1.0
        shape = self.features.shape[1:]
        return Block(start.reshape(shape), 0, variance, np.minimum(np.arange(shape[1]), 2))

    @property
    def blocks(self) -> list[Block]:
        return [self.block(np.zeros(self.features.shape[1:]))]

    def __call__(self, parameters: list[Floats]) -> Linearised:
        return self.rows @ parameters[0].ravel(), lambda: side_by_side([self.rows])


class _SingleIndex:
    """A spline of an additive model, which starts as the best one of the direction w."""

    def __init__(self, inner: _Additive, w: Floats, labels: Labels) -> None:
        self.inner, u = inner, inner.rows @ w
        scale = inverse_deviation(u.var())
        self.w, self.index = w * scale, u * scale
        basis = COARSE.at(self.index, COARSE.identity)[0]
        weighted = basis.T * labels.weights
        self.f = np.linalg.solve(weighted @ basis + np.eye(len(weighted)), weighted @ labels.y).astype(float)
        self.error = float(labels.weights @ (basis @ self.f - labels.y) ** 2 + self.f @ self.f)

    @property
    def blocks(self) -> list[Block]:
        return [self.inner.block(self.w), Block(self.f, 0, 0.3, COARSE.kinds)]

    def __call__(self, parameters: list[Floats]) -> Linearised:
        rows, (w, f) = self.inner.rows, parameters
        basis, slope = COARSE.at(rows @ w.ravel(), f)
        return basis @ f, lambda: side_by_side([rows * slope[:, None], basis])


def spread_directions(d: int, count: int, rng: np.random.Generator) -> Floats:
    """The axes, then random directions that keep apart: close ones give a product only by cancellation."""
    directions = np.eye(count, d)
    for k in range(d, count):
        drawn = rng.standard_normal((8, d))
        drawn /= np.linalg.norm(drawn, axis=1, keepdims=True)
        directions[k] = drawn[np.abs(drawn @ directions[:k].T).max(axis=1).argmin()]
    return directions


def additive_pilot(features: Floats, labels: Labels) -> Pilot:
    """The ridges that fit best if f is linear."""
    return _fitted(_Additive(features), labels)


def single_index_pilot(choices: list[Floats], labels: Labels, rng: np.random.Generator) -> tuple[int, Pilot]:
    """Which of some arrays of features fits best under a spline f, and its ridges."""
    guesses = [
        (k, _SingleIndex(inner, w, labels))
        for k, inner in enumerate(map(_Additive, choices))
        for w in _directions(inner.rows, labels, rng, GUESSES // len(choices))
    ]
    kept: list[tuple[int, _SingleIndex]] = []
    for k, model in sorted(guesses, key=lambda guess: guess[1].error):
        if len(kept) < REFINED and all(abs(np.mean(model.index * old.index)) < APART for _, old in kept):
            kept.append((k, model))
    return min(((k, _fitted(model, labels)) for k, model in kept), key=lambda pair: pair[1].neg_log_evidence)


def _fitted(model: _Additive | _SingleIndex, labels: Labels) -> Pilot:
    fit = minimise(model, labels, STEPS)
    return Pilot(fit.parameters[0], fit.neg_log_evidence)


def _directions(rows: Floats, labels: Labels, rng: np.random.Generator, random: int) -> Floats:
    """That of the trend, Li's principal Hessian directions, the features' main axes, and random ones."""
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    whiten = axes * inverse_deviation(variances + 1e-3 * variances[-1]) * (variances > 1e-8 * variances[-1])
    z, shares = rows @ whiten, labels.weights / labels.weights.sum()
    trend = (shares * labels.y) @ z
    curvatures, curved = np.linalg.eigh((z.T * (shares * (labels.y - z @ trend))) @ z)
    most = np.argsort(-np.abs(curvatures))[:3]
    chance = rng.standard_normal((random, len(trend)))
    return np.vstack([trend, curved.T[most], np.eye(len(trend))[-2:], chance]) @ whiten.T
