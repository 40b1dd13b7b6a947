from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics.distributions import FiniteMetaDistribution, two_stage_sample
from lemmata.numerics.measures import Measure
from lemmata.theory.errors import InputError
from scipy import stats

BIASED = Measure([0, "1/3", 1], ["1/5", 0, "4/5"])
RHO = FiniteMetaDistribution([(BIASED, 1), ([-1], "-1/2")], ["3/4", "1/4"])


def test_both_stages_follow_their_laws():
    sample = two_stage_sample(RHO, m=2000, n=20)
    assert np.mean(sample.y == 1) == pytest.approx(0.75, abs=0.03)
    points = np.concatenate([bag for bag, y in zip(sample.bags, sample.y, strict=True) if y == 1])
    assert set(points.ravel()) == {0, 1}
    assert points.mean() == pytest.approx(0.8, abs=0.01)


def test_the_empirical_measures_are_exact_and_match_the_bags():
    sample = two_stage_sample(RHO, m=6, n=[1, 2, 3, 4, 5, 7], seed=3)
    assert [len(bag) for bag in sample.bags] == [1, 2, 3, 4, 5, 7]
    for measure, bag in zip(sample.empirical(), sample.bags, strict=True):
        assert measure.mean[0] == Fraction(int(bag.sum()), len(bag))


def test_a_seed_fixes_the_sample():
    first, again, other = (np.concatenate(two_stage_sample(RHO, 9, 9, seed).bags) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("n", [1, 2, 50])
@pytest.mark.parametrize(
    "law",
    [lambda c: stats.multivariate_normal([c, c], 1e-8), lambda c: lambda rng, size: np.full((size, 2), c)],
)
def test_continuous_meta_distributions(law, n):
    def meta(rng):
        centre = rng.uniform()
        return law(centre), centre

    sample = two_stage_sample(meta, 4, n)
    assert np.array(sample.bags) == pytest.approx(
        np.broadcast_to(sample.y[:, None, None], (4, n, 2)), abs=1e-3
    )


def test_the_regression_function_sees_measures_and_not_their_spelling():
    rho = FiniteMetaDistribution([([0, 1], 1), ([1, 1, 0, 0], 0), ([1], 7)], ["1/2", "1/4", "1/4"])
    assert rho.regression([1.0, 0.0]) == Fraction(2, 3)
    with pytest.raises(InputError, match="never draws"):
        rho.regression([0])


@pytest.mark.parametrize(
    "call",
    [
        lambda: two_stage_sample(RHO, 0, 1),
        lambda: two_stage_sample(RHO, 2, [1]),
        lambda: two_stage_sample(RHO, 2, 10**30),
        lambda: two_stage_sample("rho", 2, 1),
        lambda: two_stage_sample(lambda rng: 1, 2, 1),
        lambda: two_stage_sample(lambda rng: ([0, 1], 1), 2, 1),
        lambda: two_stage_sample(lambda rng: (lambda rng, size: np.zeros(3), 1), 2, 2),
        lambda: FiniteMetaDistribution([]),
        lambda: FiniteMetaDistribution([([0], 1)], [2]),
        lambda: FiniteMetaDistribution([([0], 1), ([[0, 0]], 1)]),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(InputError):
        call()
