from fractions import Fraction

import numpy as np
import pytest
import sympy
from lemmata.numerics.distributions import HypothesisSpace, Network, class_rank, jacobian_rank
from lemmata.numerics.measures import Measure
from lemmata.theory.errors import InputError


def build(values, level):
    values = np.array(values, dtype=object)
    F = [values[:4].reshape(2, 2), values[4:10].reshape(3, 2), values[10:16].reshape(2, 3)]
    return Network(F, [values[16:18], values[18:21], values[21:23]], values[23:], level=level)


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("level", [0, 1, 2, 3])
def test_the_rank_is_that_of_exact_difference_quotients(level, tied):
    """Away from the kinks the output is affine in each entry, so a tiny step gives the exact derivative."""
    rng = np.random.default_rng(level)
    values = [Fraction(int(k), 101) for k in rng.integers(1, 100, 25)]
    values[1], values[16:23] = -values[1], [value / 29 for value in values[16:23]]
    atoms = rng.integers(-99, 99, (20, 2, 2)).astype(object) * Fraction(1, 103)
    measures = [Measure(pair, [Fraction(k + 1, 23), Fraction(22 - k, 23)]) for k, pair in enumerate(atoms)]
    step, network = Fraction(1, 10**12), build(values, level)
    outputs = [network.enclose(mu).lo for mu in measures]
    ties = np.arange(25) % (11 if tied else 25)
    jacobian = np.zeros((ties.max() + 1, len(measures)), dtype=object)
    for k in range(25):
        moved = build([value + step * (j == k) for j, value in enumerate(values)], level)
        jacobian[ties[k]] += [
            (moved.enclose(mu).lo - y) / step for mu, y in zip(measures, outputs, strict=True)
        ]
    expected = sympy.Matrix(jacobian).to_DM().rank()
    assert 2 < expected < len(measures)
    assert jacobian_rank(network, measures, ties if tied else None) == expected


def test_the_ranks_that_refute_lemmas_5_and_9():
    assert 32 < class_rank(HypothesisSpace(1, 1, 1, 1)) <= 75 - 15  # each neuron may be rescaled for free
    assert class_rank(HypothesisSpace(1, 1, 1, 1, tied=True)) == 31 - 3
    assert class_rank(HypothesisSpace(3, 1, 1, 1), neuron=True) == 76 - 15


def test_a_small_radius_leaves_the_rank():
    assert class_rank(HypothesisSpace(1, 1, 1, "1/100", tied=True)) == 28


def test_kinks_and_huge_classes_are_refused():
    with pytest.raises(InputError, match="kink"):
        jacobian_rank(Network([[[2]]], [[1]], [3], level=1), [["1/2"]])
    with pytest.raises(InputError, match="entries"):
        class_rank(HypothesisSpace(3, 3, 100, 1))
