from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics import Measure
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
    with pytest.raises(InputError, match=r"\[bag\]"):
        read_bags([0.1, 0.2], 1)


def test_flat_atoms_and_their_weights_on_the_line():
    for given, means in [
        ([([0.1, 0.9], [0.25, 0.75]), (np.array([0.3]), np.array([1.0]))], [0.7, 0.3]),
        ([([0.3], [1.0])], [0.3]),
        ([((0.3,), (1.0,)), (0.1, 0.2)], [0.65, 0.15]),
    ]:
        bags = read_bags(given, 1)
        assert bags.integrate(bags.points)[:, 0] == pytest.approx(means)
    assert read_bags([([0.1, 0.9], [0.25, 0.75])], 2).points.shape == (2, 2)


def test_single_precision_keeps_its_rounding_beside_doubles():
    point = np.array([[0.6, 0.8]])
    assert read_bags([point, point.astype("f4")]).rounding == read_bags([point.astype("f4")]).rounding > 1e-7


def test_what_joining_would_lose_is_refused():
    with pytest.raises(InputError, match=r"bag 1: .*masked"):
        read_bags([np.zeros((1, 2)), np.ma.masked_equal([[0.0, 9.0]], 9)])
    table = pytest.importorskip("pandas").DataFrame({"a": [0.1], "b": [0.2]})
    assert read_bags([table, table]).points.tolist() == [[0.1, 0.2]] * 2
    with pytest.raises(InputError, match="bag 1 has the columns"):
        read_bags([table, table[["b", "a"]]])
