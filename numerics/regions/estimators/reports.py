"""How well a fitted function honours each rule."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import qmc

from ...inputs import Floats
from ..model.boxes import Boxes
from .input_space import InputSpace
from .rules import Rule

FAR = 4.0
"""A rule more than this many standard deviations from the data is reported."""


class RuleWarning(UserWarning):
    """A rule lies far outside the data, as it does after a scaler, or has a class that the data lacks."""


@dataclass(frozen=True)
class RuleReport:
    """One rule. A misfit is the share with another class, or in regression a root mean square difference."""

    rule: str
    label: Any
    misfit: float
    """Between the label and the predictions throughout the rule's region, under the inputs' density."""
    points: float
    """The number of training points that the rule covers, counted by their weights."""
    data_misfit: float
    """Between the label and those points' own labels. NaN if there are none."""
    far: bool
    """Whether the rule lies far outside the data."""


def draw(rule: Rule, space: InputSpace) -> Floats:
    """Evenly spread inputs that meet the rule, with the inputs' density."""
    lo, hi = space.alternatives(rule)
    flat = (lo == hi).sum(axis=1)
    lo, hi = lo[flat == flat.min()], hi[flat == flat.min()]  # a flatter box has no share of the density
    atoms = Boxes(lo, hi, space.density, normalise=True).union().atoms
    levels = qmc.Halton(lo.shape[1] + 1, rng=0).random(512)
    chosen = np.searchsorted(np.cumsum(atoms.mass)[:-1], levels[:, 0])
    return atoms.factors[chosen].quantiles(levels[:, 1:])
