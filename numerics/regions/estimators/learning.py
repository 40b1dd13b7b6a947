"""What both estimators do: minimise R_m over labelled points and the cells of labelled rules.

The kernel is ``amplitude * g / g(0) + 1 + steps * (the number of rules that hold at both inputs)``: the
paper's, a constant, and a step at the edge of each rule. A region's mean of each term has a closed form.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....theory.caching import cached_property
from ...evidence import Repeats, find_repeats
from ...inputs import Floats, Indices
from ..blocks import blocks
from ..kernels.radial import Kernel
from ..model.boxes import Boxes
from ..model.losses import ConvexLoss
from ..solvers.grams import DenseGram
from ..solvers.newton import minimise
from .input_space import InputSpace, coverage, cut_cells
from .lowrank import factorise, minimise_weights
from .rules import Rule

LOGIT_VARIANCE = 6.0
"""The smooth term's amplitude under the logistic loss: log-odds with a standard deviation of about 2.5."""
MOST_EXACT = 600
"""Up to this many points the whole Gram matrix is used."""


@dataclass(frozen=True, eq=False)
class Examples:
    """Labelled points and rules. Targets have a column for each function to be learnt."""

    space: InputSpace
    x: Floats
    y: Floats
    weights: Floats
    rules: Sequence[Rule]
    rule_targets: Floats
    steps: float

    @cached_property
    def linear(self) -> Floats:
        return _linear_features(self.rules, self.steps, self.x)

    @cached_property
    def scaled(self) -> Floats:
        """The points in the kernel's coordinates."""
        return self.space.scale(self.x)

    @cached_property
    def repeats(self) -> Repeats:
        return find_repeats(self.scaled, max(self.y.T, key=np.var)) if len(self.y) else Repeats()

    @property
    def unit(self) -> float:
        """The mean weight of a point, beside which lambda is large or small."""
        return float(self.weights.mean()) if len(self.weights) else 1.0

    def select(self, rows: Indices) -> Examples:
        return replace(self, x=self.x[rows], y=self.y[rows], weights=self.weights[rows])


def _linear_features(rules: Sequence[Rule], steps: float, x: Floats) -> Floats:
    x = np.asfortranarray(x)
    return np.array([np.ones(len(x)), *(np.sqrt(steps) * rule.covers(x) for rule in rules)]).T


@dataclass(frozen=True, eq=False)
class Model:
    """Functions of the form (11), plus a constant and the steps."""

    space: InputSpace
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
    means = [np.ones(len(cells.rule)), *np.sqrt(steps) * coverage(cells.boxes, rules)]
    linear = np.vstack([examples.linear, np.transpose(means)])
    targets = np.vstack([examples.y, examples.rule_targets[cells.rule]])
    costs = np.r_[examples.weights, rule_costs[cells.rule] * cells.share]
    factor = amplitude / kernel.peak(regions.dimension)
    small = len(examples.x) <= max(MOST_EXACT, max_rank // 2)
    low = None if small else factorise(linear.T, kernel, factor, regions, tol, max_rank)
    # Features save nothing once most points are landmarks, and the whole matrix needs no kink rounded.
    if low is None or (not loss.smooth and len(low.landmarks) > 0.8 * len(regions)):
        gram = DenseGram(factor * kernel.gram(regions) + linear @ linear.T)
        alpha = np.transpose([minimise(gram, y, lam, loss, costs, tol=1e-10) for y in targets.T])
        return Model(space, kernel, regions, factor * alpha, rules, steps, linear.T @ alpha)
    weights = np.transpose([minimise_weights(low.features, y, lam, loss, costs) for y in targets.T])
    on_linear, alpha = low.split(weights)
    return Model(space, kernel, regions[low.landmarks], factor * alpha, rules, steps, on_linear)
