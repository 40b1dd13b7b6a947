"""What both estimators do: minimise R_m over labelled points and the cells of labelled rules.

The kernel is ``amplitude * g / g(0) + 1 + steps * (the number of rules that hold at both inputs)``: the
paper's, a constant, and a step at the edge of each rule. A region's mean of each term has a closed form.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..boxes import Boxes
from ..inputs import Floats
from ..kernels import Gaussian, Kernel
from ..losses import ConvexLoss, convex_loss
from ..mixtures import blocks
from ..newton import DenseGram, minimise
from .lowrank import factorise, minimise_weights
from .rules import Rule
from .space import Space, coverage, cut_cells

LOGIT_VARIANCE = 6.0
"""The smooth term's amplitude under the logistic loss: log-odds with a standard deviation of about 2.5."""
MOST_EXACT = 600
"""Up to this many points the whole Gram matrix is used."""
MOST_JUDGED = 300
"""The evidence for a length scale is taken from at most this many points."""
DECISIVE = 3.0
"""The gain in log evidence, a Bayes factor of 20, that moves the length scale from its default."""


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled points and rules. Targets have a column for each function to be learnt."""

    space: Space
    x: Floats
    y: Floats
    weights: Floats
    rules: Sequence[Rule]
    rule_targets: Floats
    steps: float

    @cached_property
    def linear(self) -> Floats:
        return _linear_features(self.rules, self.steps, self.x)

    def sample(self, count: int) -> Examples:
        rows = np.random.default_rng(0).permutation(len(self.x))[:count]
        return replace(self, x=self.x[rows], y=self.y[rows], weights=self.weights[rows])

    def point_gram(self, kernel: Kernel, amplitude: float) -> Floats:
        smooth = kernel.gram(self.space.scale(self.x))
        return amplitude / kernel.peak(self.x.shape[1]) * smooth + self.linear @ self.linear.T


def _linear_features(rules: Sequence[Rule], steps: float, x: Floats) -> Floats:
    x = np.asfortranarray(x)
    return np.array([np.ones(len(x)), *(np.sqrt(steps) * rule.covers(x) for rule in rules)]).T


@dataclass(frozen=True, eq=False)
class Model:
    """Functions of the form (11), plus a constant and the steps."""

    space: Space
    kernel: Kernel
    regions: Boxes
    alpha: Floats
    rules: Sequence[Rule]
    steps: float
    linear: Floats

    def __call__(self, x: Floats) -> Floats:
        values = self.kernel.expand(self.regions, self.alpha, self.space.scale(x))
        for rows in blocks(len(x), 2**21 // len(self.linear)):
            values[rows] += _linear_features(self.rules, self.steps, x[rows]) @ self.linear
        return values


def learn(
    examples: Examples,
    kernel: Kernel,
    loss: ConvexLoss,
    *,
    lam: float,
    amplitude: float,
    rule_costs: Floats,
    tol: float,
    max_rank: int,
) -> Model:
    """``tol`` is the share of the kernel's variance that a low-rank Gram matrix may leave out."""
    space, rules, steps = examples.space, examples.rules, examples.steps
    cells = cut_cells(rules, space)
    regions = space.regions(examples.x, cells.boxes.lo, cells.boxes.hi)
    means = [np.ones(len(cells.rule)), *(np.sqrt(steps) * coverage(cells.boxes, rule) for rule in rules)]
    linear = np.vstack([examples.linear, np.transpose(means)])
    targets = np.vstack([examples.y, examples.rule_targets[cells.rule]])
    costs = np.r_[examples.weights, rule_costs[cells.rule] * cells.share]
    factor = amplitude / kernel.peak(regions.dimension)
    if len(examples.x) <= max(MOST_EXACT, max_rank // 2):
        gram = DenseGram(factor * kernel.gram(regions) + linear @ linear.T)
        alpha = np.transpose([minimise(gram, y, lam, loss, costs, tol=1e-10) for y in targets.T])
        return Model(space, kernel, regions, factor * alpha, rules, steps, linear.T @ alpha)
    low = factorise(linear.T, kernel, factor, regions, tol, max_rank)
    weights = np.transpose([minimise_weights(low.features, y, lam, loss, costs) for y in targets.T])
    on_linear, alpha = low.split(weights)
    return Model(space, kernel, regions[low.landmarks], factor * alpha, rules, steps, on_linear)


def choose_kernel(examples: Examples, *, classes: bool) -> Gaussian:
    """The Gaussian as wide as the inputs' spread, unless the points give decisive evidence for another."""
    sample = examples.sample(MOST_JUDGED)
    if len(sample.x) < 3:
        return Gaussian(1.0)

    def evidence(sigma: float) -> float:
        if classes:
            return _class_evidence(sample, Gaussian(sigma))
        return _regression_evidence(sample, Gaussian(sigma))[0]

    # Evidence grows with the points, so a sample needs only its share of the decisive gain.
    default = evidence(1.0)
    best, most = 1.0, default + DECISIVE * math.sqrt(len(sample.x) / len(examples.x))
    for sigmas in ((0.7, 0.5, 0.25, 0.125, 0.06, 0.03, 0.015), () if classes else (2.0, 4.0)):
        for sigma in sigmas:
            value = evidence(sigma)
            if value > most:
                best, most = sigma, value
            elif value < most - 3 * DECISIVE:  # a short wave is mere noise to longer kernels, which tie
                break
    return Gaussian(best)


def choose_noise(examples: Examples, kernel: Kernel) -> float:
    """The lambda with the most evidence, read as the ratio of the noise's variance to the kernel's."""
    return _regression_evidence(examples.sample(2 * MOST_JUDGED), kernel)[1]


def _class_evidence(sample: Examples, kernel: Kernel) -> float:
    """Laplace's approximation to the log probability of the labels."""
    gram, loss, total = sample.point_gram(kernel, LOGIT_VARIANCE), convex_loss("logistic"), 0.0
    for y in sample.y.T[:10]:
        alpha = minimise(DenseGram(gram), y, 1.0, loss, sample.weights, tol=1e-2)
        f = gram @ alpha
        root = np.sqrt(sample.weights * loss.curvature(y, f))
        volume = np.linalg.slogdet(np.eye(len(y)) + root[:, None] * gram * root)[1]
        total -= sample.weights @ loss.value(y, f) + (alpha @ f + volume) / 2
    return total


def _regression_evidence(sample: Examples, kernel: Kernel) -> tuple[float, float]:
    """The log density of the labels at the best lambda and overall scale, and that lambda."""
    likely = 0.1  # the centre of a vague prior, which settles what a few points cannot
    if len(sample.x) < 3 or not sample.y.any():
        return 0.0, likely
    root = np.sqrt(sample.weights)
    values, vectors = np.linalg.eigh(root[:, None] * sample.point_gram(kernel, 1.0) * root)
    lams = np.geomspace(1e-7, 1e2, 73) * sample.weights.mean()
    variances = np.maximum(values, 0) + lams[:, None]
    misfit = ((root * sample.y[:, 0]) @ vectors) ** 2 / variances
    logs = -(len(root) * np.log(misfit.sum(axis=1)) + np.log(variances).sum(axis=1)) / 2
    logs -= np.log(lams / (likely * sample.weights.mean())) ** 2 / 32
    return float(logs.max()), float(lams[logs.argmax()])
