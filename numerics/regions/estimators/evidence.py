"""The kernel's width and the regressor's lambda, by the evidence that the points give for them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ....theory.caching import cached_property
from ...evidence import DECISIVE, MOST_JUDGED, NARROWER, NOISES, Repeats, ridge_path
from ...inputs import Floats
from ..kernels.radial import Gaussian, Kernel
from ..model.losses import convex_loss
from ..solvers.grams import DenseGram
from ..solvers.newton import minimise
from .learning import LOGIT_VARIANCE, Examples, Model

MOST_TRIED = 6000
"""A wide kernel is tried against narrower ones on at most this many points."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of the points, in the kernel's coordinates."""

    x: Floats
    y: Floats
    weights: Floats
    linear: Floats
    share: float
    """Of all the points."""
    count: float
    """How many independent labels they stand for."""
    scatter: float
    """In regression, the weighted squares of labels about their mean at the same input."""

    @cached_property
    def _linear_gram(self) -> Floats:
        return self.linear @ self.linear.T

    def gram(self, kernel: Kernel, amplitude: float) -> Floats:
        return amplitude / kernel.peak(self.x.shape[1]) * kernel.gram(self.x) + self._linear_gram


def _draw(examples: Examples, count: int, repeats: Repeats, *, pooled: bool) -> Sample:
    """If ``pooled``, the labels at one input become their mean, and their scatter tells of the noise."""
    x, y, weights = examples.scaled, examples.y, examples.weights
    first = np.ones(len(x), dtype=bool)
    first[1:] = (examples.x[1:] != examples.x[:-1]).any(axis=1) | (not pooled)  # the examples are sorted
    starts, group = np.flatnonzero(first), np.cumsum(first) - 1
    chosen = np.random.default_rng(0).permutation(len(starts))[:count]
    rows, scatters, labels = starts[chosen], np.zeros(len(starts)), np.ones(len(starts))
    if not first.all():
        whole = (weights == weights.round()).all() and weights.max() < 2**53
        copies = weights / np.gcd.reduce(weights.astype(np.int64)) if whole else np.ones(len(x))
        totals = np.add.reduceat(weights, starts)
        means = np.add.reduceat(weights[:, None] * y, starts) / totals[:, None]
        scatters = np.add.reduceat(weights * (y - means[group])[:, 0] ** 2, starts)
        labels = np.where(np.bincount(group) > 1, np.add.reduceat(copies, starts), 1)
        y, weights = means[group], totals[group]
    shares = repeats.shares(x[rows], among=x[np.isin(group, chosen)])
    return Sample(
        x[rows],
        y[rows],
        weights[rows] * shares,
        examples.linear[rows],
        share=len(rows) / max(len(starts), 1),
        count=float(labels[chosen] @ shares),
        scatter=float(scatters[chosen] @ shares),
    )


def choose_kernel(examples: Examples, *, classes: bool) -> Gaussian:
    """The Gaussian as wide as the inputs' spread, unless the points give decisive evidence for another."""
    if classes:  # repeats can only make the kernel narrower, so they are sought only then
        kernel = _likeliest(_draw(examples, MOST_JUDGED, Repeats(), pooled=False), classes)
        if kernel.sigma == 1 or examples.repeats == Repeats():
            return kernel
    return _likeliest(_draw(examples, MOST_JUDGED, examples.repeats, pooled=not classes), classes)


def _likeliest(sample: Sample, classes: bool) -> Gaussian:
    if len(sample.x) < 3:
        return Gaussian(1.0)

    def evidence(sigma: float) -> float:
        if classes:
            return _class_evidence(sample, Gaussian(sigma))
        return _regression_evidence(sample, Gaussian(sigma))[0]

    # Evidence grows with the points, so a sample needs only its share of the decisive gain.
    best, most = 1.0, evidence(1.0) + DECISIVE * math.sqrt(sample.share)
    for sigmas in (NARROWER, () if classes else (2.0, 4.0)):
        for sigma in sigmas:
            value = evidence(sigma)
            if value > most:
                best, most = sigma, value
            elif value < most - 3 * DECISIVE:  # fine detail is mere noise to longer kernels, which tie
                break
    return Gaussian(best)


def narrowed(examples: Examples, kernel: Gaussian, fit: Callable[[Examples, Kernel], Model]) -> Gaussian:
    """In regression, a width between the kernel's and the default, by the error on points that are held out.

    A sample cannot show the detail that all of the points can, and so favours too wide a kernel. But
    repeats would lie on both sides of the split, and favour a narrow one.
    """
    if kernel.sigma <= 1 or len(examples.x) <= 3 * MOST_JUDGED or examples.repeats != Repeats():
        return kernel
    order = np.random.default_rng(0).permutation(len(examples.x))[:MOST_TRIED]
    held, kept = (examples.select(np.sort(rows)) for rows in np.split(order, [len(order) // 4]))
    errors: dict[float, float] = {}
    for sigma in (sigma for sigma in (4.0, 2.0, 1.0) if sigma <= kernel.sigma):
        errors[sigma] = float(held.weights @ (fit(kept, Gaussian(sigma))(held.x) - held.y)[:, 0] ** 2)
        if errors[sigma] > 1.02 * min(errors.values()):
            break
    return Gaussian(min(errors, key=errors.__getitem__))


def choose_noise(examples: Examples, kernel: Kernel) -> float:
    """The lambda with the most evidence, read as the ratio of the noise's variance to the kernel's."""
    sample = _draw(examples, 2 * MOST_JUDGED, examples.repeats, pooled=True)
    # The fit counts every repeat in full, so lambda rises by their design effect.
    shares = examples.repeats.shares(sample.x, among=examples.scaled)
    return _regression_evidence(sample, kernel)[1] / (float(shares.mean()) if len(shares) else 1)


def _class_evidence(sample: Sample, kernel: Kernel) -> float:
    """Laplace's approximation to the log probability of the labels."""
    gram, loss, total = sample.gram(kernel, LOGIT_VARIANCE), convex_loss("logistic"), 0.0
    for y in sample.y.T[:10]:
        alpha = minimise(DenseGram(gram), y, 1.0, loss, sample.weights, tol=1e-2)
        f = gram @ alpha
        root = np.sqrt(sample.weights * loss.curvature(y, f))
        volume = np.linalg.slogdet(np.eye(len(y)) + root[:, None] * gram * root)[1]
        total -= sample.weights @ loss.value(y, f) + (alpha @ f + volume) / 2
    return total


def _regression_evidence(sample: Sample, kernel: Kernel) -> tuple[float, float]:
    """The log density of the labels at the best lambda and overall scale, and that lambda."""
    likely = 0.1  # the centre of a vague prior, which settles what a few points cannot
    n = len(sample.x)
    if sample.count < 3 or n < 2 or not sample.y.any():
        return 0.0, likely
    root, unit = np.sqrt(sample.weights), sample.weights.sum() / sample.count
    lams = NOISES * unit
    misfit, volume = ridge_path(root[:, None] * sample.gram(kernel, 1.0) * root, root * sample.y[:, 0], lams)
    misfit, volume = misfit + sample.scatter / lams, volume + (sample.count - n) * np.log(lams)
    logs = -(sample.count * np.log(misfit) + volume) / 2 - np.log(lams / (likely * unit)) ** 2 / 32
    return float(logs.max()), float(lams[logs.argmax()])
