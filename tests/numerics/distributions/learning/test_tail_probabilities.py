import itertools
import math
from fractions import Fraction

from lemmata.numerics.distributions.learning.tail_probabilities import FiniteClass


def finite(weights, *functions):
    return FiniteClass(tuple(map(Fraction, weights)), tuple(tuple(map(Fraction, row)) for row in functions))


def test_a_probability_is_the_sum_over_all_samples():
    space = finite(["1/2", "1/3", "1/6"], [0, 1, "-1/2"], [1, "1/3", 1])

    def event(means):
        return means[0] > Fraction(1, 5) or means[1] == 1

    expected = sum(
        math.prod(space.weights[k] for k in sample)
        for sample in itertools.product(range(3), repeat=4)
        if event([sum(row[k] for k in sample) / 4 for row in space.functions])
    )
    assert space.probability(4, event) == expected


def test_covering_numbers_take_their_centres_in_the_class():
    space = finite(["1/2", "1/2"], [0, 0], [0, 1], [0, 2])
    assert [space.covering_number(Fraction(k, 2)) for k in (1, 2)] == [3, 1]
    assert (space.moments(2), space.deviation) == ((0, Fraction(1, 2), 2), 1)
