"""Least squares by Levenberg-Marquardt steps, with the weight decay that the training bags' evidence favours.

The parameters fall into groups, each with a Gaussian prior of its own variance. Between steps, MacKay's
fixed point moves the groups' variances and the noise towards the greatest marginal likelihood of the
linearised model.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg

from ....theory.caching import cached_property
from ....theory.errors import InputError
from ...deadline import checkpoint
from ...inputs import Floats

MOST_ENTRIES = 2**29
"""In a Jacobian."""
LEAST_NOISE = 1e-9
"""Of the labels' variance. Below it the sweeps' single precision would show."""
FIRST_NOISE = 0.3
GUESS = 0.3
"""How many parameters' worth of evidence the first guess at a variance has. It keeps a group from dying."""
FASTEST = 10.0  # the largest factor by which a variance moves at once
SETTLED = 1e-3
NEGLIGIBLE = 0.3
"""A change in twice the log evidence that says nothing: a Bayes factor of 1.16."""

blas: Any = linalg.blas  # their routines are made at import, unseen by type checkers
lapack: Any = linalg.lapack

Linearised = tuple[Floats, Callable[[], Floats]]
"""The output on each bag, and a function that gives its Jacobian."""


class Block(NamedTuple):
    """An array of parameters, their prior mean, and a first guess at their prior variance."""

    start: Floats
    mean: Floats | float
    variance: float
    groups: NDArray[np.intp] | int = 0
    """Which of them share a variance: numbers from 0, broadcast over the array."""


class Model(Protocol):
    """A function of the bags, with its parameters in blocks."""

    @property
    def blocks(self) -> Sequence[Block]: ...
    def __call__(self, parameters: list[Floats], /) -> Linearised: ...


@dataclass(frozen=True, eq=False)
class Labels:
    """Labels of mean 0 and variance about 1, with positive weights whose sum counts the independent ones."""

    y: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class Fit:
    """The parameters found, and how well they do."""

    parameters: list[Floats]
    steps: int
    neg_log_evidence: float
    """Times two, per bag. It behaves like the log of the squared error on new bags."""


class _Ridge:
    """Systems in A'A + shift, solved on the smaller side of A."""

    def __init__(self, A: Floats) -> None:
        self.A, self.wide = A, A.shape[0] < A.shape[1]
        self.gram = blas.dsyrk(1.0, A, trans=not self.wide, lower=True)
        self.rounding = 1e-14 * self.gram.trace()

    def _factor(self, shift: float) -> Floats:
        shifted = self.gram.copy(order="F")
        shifted.ravel("F")[:: len(shifted) + 1] += shift + self.rounding
        return lapack.dpotrf(shifted, lower=True, clean=False, overwrite_a=True)[0]

    @cached_property
    def _undamped(self) -> Floats:
        return self._factor(1.0)

    def step(self, residual: Floats, z: Floats, damping: float = 0.0) -> Floats:
        """The s that minimises |residual - A s|^2 + |z + s|^2 + damping |s|^2."""
        factor = self._factor(1 + damping) if damping else self._undamped
        if not self.wide:
            return lapack.dpotrs(factor, residual @ self.A - z, lower=True)[0]
        shrunk = z / (1 + damping)
        return lapack.dpotrs(factor, residual + self.A @ shrunk, lower=True)[0] @ self.A - shrunk

    def determined(self) -> Floats:
        """The share of each parameter that the data settle, rather than the prior."""
        if self.wide:
            whitened = blas.dtrsm(1.0, self._undamped, self.A, lower=True)
            return np.einsum("ij,ij->j", whitened, whitened)
        inverse = lapack.dtrtri(self._undamped, lower=True)[0]
        return np.maximum(1 - np.einsum("ij,ij->j", inverse, inverse), 0)

    def log_determinant(self) -> float:
        return 2 * float(np.log(self._undamped.diagonal()).sum())


class _Prior:
    """A model's blocks, end to end."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        def flat(values: Iterable[ArrayLike]) -> NDArray[Any]:
            pairs = zip(values, self.shapes, strict=True)
            return np.concatenate([np.full(shape, value).ravel() for value, shape in pairs])

        self.shapes = [block.start.shape for block in blocks]
        self.ends = list(pairwise(accumulate((block.start.size for block in blocks), initial=0)))
        counts = [int(np.max(block.groups)) + 1 for block in blocks]
        self.start, self.means = flat(block.start for block in blocks), flat(block.mean for block in blocks)
        self.groups = flat(map(np.add, accumulate(counts, initial=0), (block.groups for block in blocks)))
        self.guesses = np.repeat([block.variance for block in blocks], counts)

    def split(self, theta: Floats) -> list[Floats]:
        return [theta[a:b].reshape(shape) for (a, b), shape in zip(self.ends, self.shapes, strict=True)]

    def revised(self, variances: Floats, theta: Floats, determined: Floats) -> Floats:
        """MacKay's update: a group's sum of squares, over how many of its parameters the data settle."""
        squares = np.bincount(self.groups, (theta - self.means) ** 2, len(variances))
        counts = np.bincount(self.groups, determined, len(variances))
        wanted = (squares + GUESS * self.guesses) / (counts + GUESS)
        return np.clip(wanted, variances / FASTEST, variances * FASTEST)


def minimise(model: Model, labels: Labels, steps: int, tick: Callable[[], object] = lambda: None) -> Fit:
    """Fit in at most so many steps, with a call of ``tick`` for each."""
    prior, y, m = _Prior(model.blocks), labels.y, float(labels.weights.sum())
    if len(y) * len(prior.start) > MOST_ENTRIES:
        raise InputError(
            f"{len(y):,} bags times {len(prior.start):,} parameters is beyond the limit of {MOST_ENTRIES:,}: "
            "choose a smaller network"
        )
    theta, variances, noise, damping = prior.start, prior.guesses, FIRST_NOISE, 1.0
    output, jacobian = model(prior.split(theta))
    history: list[float] = []
    step, settled = 0, max(SETTLED, NEGLIGIBLE / m)
    for step in range(steps):
        checkpoint()
        tick()
        # In these units the prior and the noise are both standard normal.
        deviation, precision = np.sqrt(variances)[prior.groups], np.sqrt(labels.weights / noise)
        A = jacobian()
        A *= deviation
        A *= precision[:, None]
        ridge, residual, z = _Ridge(A), (y - output) * precision, (theta - prior.means) / deviation
        cost = _squares(residual, z)
        for _ in range(8):
            s = ridge.step(residual, z, damping)
            trial = model(prior.split(theta + s * deviation))
            if (gain := cost - _squares((y - trial[0]) * precision, z + s)) > 0:
                promised = cost - _squares(residual - A @ s, z + s)
                damping *= 0.25 if gain > 0.6 * promised else 1 if gain > 0.25 * promised else 2
                theta, (output, jacobian), cost = theta + s * deviation, trial, cost - gain
                break
            damping = min(4 * damping + 1, 1e12)
        if step % 2 == 0 or step == steps - 1:
            history.append(float(np.log(noise) + (cost + ridge.log_determinant()) / m))
            if step == steps - 1 or (len(history) > 3 and np.ptp(history[-3:]) < settled):
                break
            determined = ridge.determined()
            variances = prior.revised(variances, theta, determined)
            unexplained = labels.weights @ (y - output) ** 2 / max(m - determined.sum(), 1e-3)
            noise = max(unexplained, noise / FASTEST, LEAST_NOISE)
    return Fit(prior.split(theta), step + 1, history[-1])


def side_by_side(blocks: Sequence[Floats]) -> Floats:
    """A Jacobian, in the order that LAPACK wants, from blocks whose first index is the bag."""
    rows = [block.reshape(len(block), -1).T for block in blocks]
    return np.concatenate(rows, out=np.empty((sum(map(len, rows)), len(blocks[0])))).T


def inverse_deviation(variance: ArrayLike) -> Floats:
    """One over the square root of a variance, or 0 where that is mere rounding."""
    return np.greater(variance, 1e-11) / np.sqrt(np.maximum(variance, 1e-11))


def _squares(*vectors: Floats) -> float:
    return float(sum(vector @ vector for vector in vectors))
