from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics.distributions import (
    FiniteMetaDistribution,
    HypothesisSpace,
    TwoStageSample,
    error_decomposition,
    truncate,
    two_stage_sample,
)
from lemmata.numerics.enclosure import Enclosure
from lemmata.theory.errors import InputError

RHO = FiniteMetaDistribution([([0, 1], 1), ([0, 1], 0)])


def test_the_terms_of_a_problem_worked_by_hand():
    # One fair coin with the label 1, seen as a single 1. The estimator is 3 mean, cut to 1 at both.
    sample = TwoStageSample([RHO.measures[0]], [1], [np.ones((1, 1))], [np.array([1])])
    terms = error_decomposition(RHO, sample, lambda mu: 3 * mu.mean[0], lambda mu: mu.mean[0] / 2, M=1)
    assert terms == tuple(map(Fraction, ["1/4", "1/2", "1/4", "0", "-5/16", "1/16"]))
    assert terms.bound == Fraction(9, 8)


def test_the_terms_of_networks_are_exact():
    space = HypothesisSpace(1, 1, 1, 3)
    terms = error_decomposition(RHO, two_stage_sample(RHO, 5, 3), space.sample(1), space.sample(2), M=1)
    assert all(term.exact for term in terms)
    assert float(terms.R) == pytest.approx((space.sample(2)([[0, 1]])[0] - 0.5) ** 2)


def test_truncation_keeps_the_kind_of_its_input():
    assert truncate(Fraction(-7, 3), 2) == -2
    assert truncate(Enclosure(Fraction(1, 2), Fraction(3)), 1) == Enclosure(Fraction(1, 2), Fraction(1))
    assert truncate(lambda x: 10 * x, "1/2")(np.array([-1, 0.01])).tolist() == [-0.5, 0.1]


def test_labels_beyond_the_bound_are_refused():
    with pytest.raises(InputError, match="beyond M"):
        error_decomposition(RHO, two_stage_sample(RHO, 1, 1), RHO.regression, RHO.regression, M="1/2")
    with pytest.raises(InputError, match="positive"):
        truncate(1.0, 0)
