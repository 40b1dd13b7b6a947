"""Repeats are told from fine detail, and no estimator memorises them."""

import numpy as np
import pytest
from lemmata.numerics.distributions import DistributionRegressor
from lemmata.numerics.evidence import Repeats, find_repeats, ridge_path
from lemmata.numerics.regions import RegionClassifier, RegionRegressor
from sklearn.datasets import load_diabetes


def subjects(count, d, random):
    x = random.normal(size=(count, d))
    return x, x.sum(axis=1) / d**0.5 + 0.7 * random.normal(size=count)


def test_the_ridge_path_against_plain_solves():
    root, y = subjects(9, 4, np.random.default_rng(0))
    lams = np.array([0.01, 3])
    matrices = [root @ root.T + lam * np.eye(9) for lam in lams]
    expected = [[y @ np.linalg.solve(c, y) for c in matrices], [np.linalg.slogdet(c)[1] for c in matrices]]
    np.testing.assert_allclose(ridge_path(root @ root.T, y, lams), expected, rtol=1e-9)


def test_three_visits_count_as_one_subject():
    random = np.random.default_rng(0)
    x, y = (np.repeat(array, 3, axis=0) for array in subjects(60, 4, random))
    x = (x + 0.01 * random.normal(size=x.shape)) / 2
    assert find_repeats(x, y).shares(x, among=x) == pytest.approx(1 / 3, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_fine_detail_and_levels_are_no_repeats(seed):
    random = np.random.default_rng(seed)
    x, levels, noise = random.random((200, 1)), random.integers(0, 30, (200, 1)), random.normal(size=200)
    assert find_repeats(3.5 * x, np.sin(40 * x[:, 0]) + 0.7 * noise) == Repeats()
    assert find_repeats(levels / 9, random.normal(size=30)[levels[:, 0]] + noise / 5) == Repeats()


@pytest.mark.parametrize(("repeated", "places"), [(30, 4), (150, 3)])
def test_rounded_copies_do_not_collapse_the_regressor(repeated, places):
    x, y = load_diabetes(return_X_y=True)
    copies = np.vstack([x[:300], x[:repeated].round(places)]), np.r_[y[:300], y[:repeated]]
    once, again = (RegionRegressor().fit(*data) for data in ((x[:300], y[:300]), copies))
    assert again.score(x[300:], y[300:]) > once.score(x[300:], y[300:]) - 0.02 > 0.45


@pytest.mark.parametrize(
    ("estimator", "count", "d", "visits", "jitter", "noise"),
    [
        (RegionRegressor, 100, 5, 3, 0, 0.05),
        (RegionRegressor, 100, 2, 3, 0.01, 0),
        (RegionRegressor, 100, 10, 3, 0.3, 0.1),
        (RegionRegressor, 100, 5, 10, 0.1, 0),
        (RegionClassifier, 100, 5, 3, 0.05, 0),
    ],
)
def test_visits_do_as_well_as_one_of_each(estimator, count, d, visits, jitter, noise):
    random = np.random.default_rng(1)
    test, (x, y) = subjects(1000, d, random), subjects(count, d, random)
    x, y = np.repeat(x, visits, axis=0), np.repeat(y, visits)
    x, y = x + jitter * random.normal(size=x.shape), y + noise * random.normal(size=len(y))
    if estimator is RegionClassifier:
        test, y = (test[0], test[1] > 0), y > 0
    once, again = (estimator().fit(x[::step], y[::step]).score(*test) for step in (visits, 1))
    assert again > once - 0.04 > 0.45


def test_repeated_bags_do_not_collapse_the_networks():
    random = np.random.default_rng(0)
    centres, y = subjects(340, 3, random)
    bags = centres[:, None] + random.normal(size=(340, 30, 3))
    copies = np.repeat(bags[:40], 8, axis=0) + 0.05 * random.normal(size=(320, 30, 3)), np.repeat(y[:40], 8)
    once, again = (
        DistributionRegressor(ensemble=2).fit(*data).score(bags[40:], y[40:])
        for data in ((bags[:40], y[:40]), copies)
    )
    assert again > once - 0.05 > 0.45
