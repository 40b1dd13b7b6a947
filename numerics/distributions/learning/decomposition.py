"""The truncation pi_M, and the terms of Proposition 1 on a finite problem, where they are exact."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from ....theory.distributions.oracle import Decomposition, Risks
from ....theory.errors import InputError
from ....theory.notation import read_number
from ....theory.scalars import read_positive_rational
from ...enclosure import Enclosure
from ...measures import Measure
from ..networks.dense import MeasureNetwork
from .sampling import FiniteMetaDistribution, TwoStageSample

Functional = MeasureNetwork | Callable[[Measure], Any]


def read_label_bound(M: Any) -> Fraction:
    """The paper's M."""
    return read_positive_rational(M, "M, which bounds the labels,")


def truncate(values: Any, M: Any) -> Any:
    """The projection pi_M onto [-M, M], of a number, an enclosure, an array, or a functional.

    >>> truncate([-3.0, 0.5, 2.0], M=1).tolist(), truncate(Fraction(7, 2), M="3/2")
    ([-1.0, 0.5, 1.0], Fraction(3, 2))
    """
    bound = read_label_bound(M)
    if callable(values):
        return lambda *inputs: truncate(values(*inputs), bound)
    if isinstance(values, Enclosure):
        return values.min(bound).max(-bound)
    if isinstance(values, int | Fraction):
        return max(-bound, min(bound, Fraction(values)))
    return np.clip(np.asarray(values, dtype=float), -float(bound), float(bound))


def risks(functional: Functional, meta: FiniteMetaDistribution, sample: TwoStageSample) -> Risks:
    """Enclosures of a functional's mean squared error under the law, on D, and on D-hat."""
    value = _rigorous(functional)
    return Risks(*(_mean_loss(value, stage) for stage in _stages(meta, sample)))


def error_decomposition(
    meta: FiniteMetaDistribution, sample: TwoStageSample, estimator: Functional, h: Functional, M: Any
) -> Decomposition:
    """The excess risk of the truncated estimator, and I1 to I4 and R(H), as enclosures.

    They are exact where the two functionals are rational. ``.bound`` is the sum in Proposition 1.

    >>> from lemmata.numerics.distributions import two_stage_sample
    >>> rho = FiniteMetaDistribution([([0, 1], 1), ([0, 1], 0)])
    >>> terms = error_decomposition(rho, two_stage_sample(rho, 4, 3), lambda mu: 5, lambda mu: 0, M=1)
    >>> print(terms.excess_risk, terms.R)
    1/4 1/4
    """
    bound = read_label_bound(M)
    if (largest := max(map(abs, meta.labels))) > bound:
        raise InputError(f"a label has the size {largest}, which is beyond M = {bound}")
    stages = _stages(meta, sample)
    fitted, other = (
        Risks(*(_mean_loss(value, stage) for stage in stages))
        for value in (truncate(_rigorous(estimator), bound), _rigorous(h))
    )
    regression = _rigorous(meta.regression)  # it has no value on an empirical measure, and needs none
    best = Risks(_mean_loss(regression, stages[0]), _mean_loss(regression, stages[1]), None)
    return Decomposition.of(fitted, other, best)


_Stage = list[tuple[Measure, Fraction, Fraction]]


def _stages(meta: FiniteMetaDistribution, sample: TwoStageSample) -> tuple[_Stage, _Stage, _Stage]:
    """The law, D and D-hat, each as measures with their labels and weights."""
    if any(picks is None for picks in sample.picks):
        raise InputError("the terms are exact only for a sample from a FiniteMetaDistribution")
    share = Fraction(1, len(sample.labels))

    def observed(measures: Iterable[Measure]) -> _Stage:
        return [(mu, read_number(y), share) for mu, y in zip(measures, sample.labels, strict=True)]

    law = [case for case in zip(meta.measures, meta.labels, meta.probabilities, strict=True) if case[2]]
    return law, observed(sample.distributions), observed(sample.empirical())


def _rigorous(functional: Functional) -> Callable[[Measure], Enclosure]:
    value = functional.enclose if isinstance(functional, MeasureNetwork) else functional
    return cache(lambda measure: Enclosure.of(value(measure)))


def _mean_loss(value: Callable[[Measure], Enclosure], stage: _Stage) -> Enclosure:
    errors = ((abs(value(measure) - label), weight) for measure, label, weight in stage)
    return sum((weight * error * error for error, weight in errors), Enclosure.of(0))
