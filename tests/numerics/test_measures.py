from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics import Measure, wasserstein
from lemmata.numerics.measures import read_bags
from lemmata.theory.errors import InputError


@pytest.mark.parametrize("weights", [[0.1] * 10, np.full(10, 0.1, np.float32), np.full(10**4, 1e-4)])
def test_float_weights_are_allowed_their_rounding(weights):
    mu = Measure(np.zeros(len(weights)), weights)
    assert mu.weights.sum() == pytest.approx(1, abs=1e-12)
    assert Measure([0, 1, 2], [1 / 3] * 3).exact().weights.tolist() == [Fraction(1, 3)] * 3


@pytest.mark.parametrize(
    ("atoms", "weights", "cause"),
    [
        ([], None, "empty"),
        ([[0.0, np.nan]], None, "NaN"),
        ([0, 1], [np.nan, 1.0], "NaN"),
        ([0, 1], [1.5, -0.5], "negative"),
        ([0, 1], [0.5, 0.5000001], "sum to 1"),
        ([0, 1], ["1/2", "0.49999999999999999999"], "sum to 1"),
        ([0, 1], [1], "2 weights"),
        ([[0, 1], [0]], None, "differ in length"),
        ([1j], None, "real"),
    ],
)
def test_what_is_no_probability_measure_is_refused(atoms, weights, cause):
    with pytest.raises(InputError, match=cause):
        Measure(atoms, weights)


def test_bags_mean_the_same_however_they_are_given():
    array = np.random.default_rng(0).normal(size=(1200, 3, 2))
    forms = [
        array,
        list(array),
        array.tolist(),
        (bag for bag in array),
        [np.asfortranarray(bag) for bag in array],
        [bag.astype(">f8") for bag in array],
        [Measure(array[0]), (array[1], np.full(3, 1 / 3)), *array[2:]],
    ]
    for form in forms:
        bags = read_bags(form, 2)
        np.testing.assert_allclose(bags.integrate(bags.points), array.mean(axis=1), atol=1e-15)


@pytest.mark.parametrize("others", [1, 1500])
@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ([np.empty((0, 2))], "empty"),
        ([np.zeros((2, 1)), np.zeros((2, 3))], "dimension 1"),
        ([np.array([[0, 0], [0, np.inf]])], "point 1 of bag"),
    ],
)
def test_a_bad_bag_is_named(others, last, cause):
    with pytest.raises(InputError, match=cause) as error:
        read_bags([np.zeros((2, 2))] * others + last, 2)
    assert f"bag {others}" in str(error.value)


def test_one_bag_is_not_mistaken_for_many():
    with pytest.raises(InputError, match=r"\[bag\]"):
        read_bags(np.zeros((5, 1)), 1)


@pytest.mark.parametrize("p", [1, 2, 3.5])
@pytest.mark.parametrize("d", [1, 3])
def test_a_translation_costs_its_length(p, d):
    x = np.random.default_rng(1).normal(size=(20, d))
    assert wasserstein(x, x[::-1] + 2, p) == pytest.approx(2 * d**0.5)


def test_the_exact_distance_on_the_line():
    mu, nu = Measure([0, 1], ["1/3", "2/3"]), Measure(["1/4", 3], ["5/6", "1/6"])
    assert wasserstein(mu, nu) == Fraction(1, 12) + Fraction(3, 8) + Fraction(1, 3)
    assert wasserstein(mu.rough(), nu) == pytest.approx(19 / 24)
