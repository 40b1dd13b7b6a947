from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics import Measure, wasserstein
from lemmata.theory.errors import InputError
from scipy.optimize import linear_sum_assignment, linprog
from scipy.spatial.distance import cdist


@pytest.mark.parametrize("p", [1, 2, 3.5])
@pytest.mark.parametrize("d", [1, 3])
def test_a_translation_costs_its_length(p, d):
    x = np.random.default_rng(1).normal(size=(20, d))
    assert wasserstein(x, x[::-1] + 2, p) == pytest.approx(2 * d**0.5)


def test_the_exact_distance_on_the_line():
    mu, nu = Measure([0, 1], ["1/3", "2/3"]), Measure(["1/4", 3], ["5/6", "1/6"])
    assert wasserstein(mu, nu) == Fraction(1, 12) + Fraction(3, 8) + Fraction(1, 3)
    assert wasserstein(mu.rough(), nu) == pytest.approx(19 / 24)


@pytest.mark.parametrize("p", [1, 2.5])
@pytest.mark.parametrize("d", [1, 2])
def test_unequal_weights_against_the_linear_program(p, d):
    random = np.random.default_rng(2)
    x, y = random.normal(size=(5, d)), random.normal(size=(7, d))
    a, b = random.dirichlet([1] * 5), np.append(0, random.dirichlet([1] * 6))
    margins = np.vstack([np.kron(np.eye(5), np.ones(7)), np.kron(np.ones(5), np.eye(7))])
    least = linprog(cdist(x, y).ravel() ** p, A_eq=margins, b_eq=np.append(a, b)).fun
    assert wasserstein(Measure(x, a), Measure(y, b), p) == pytest.approx(least ** (1 / p), rel=1e-9)


@pytest.mark.parametrize("spread", [0, 1e-9, 1])
def test_large_equal_bags_against_the_plain_assignment(spread):
    random = np.random.default_rng(3)
    x, y = random.integers(0, 3, (2, 200, 2)) + spread * random.standard_cauchy((2, 200, 2))
    costs = cdist(x, y)
    assert wasserstein(x, y) == pytest.approx(costs[linear_sum_assignment(costs)].mean(), rel=1e-12)


@pytest.mark.parametrize("p", [2, 8, 200])
@pytest.mark.parametrize("d", [1, 2])
@pytest.mark.parametrize("copies", [1, 2])
def test_a_small_move_beside_a_far_atom_is_not_lost(p, d, copies):
    x = np.outer([0, 1e-5, 3e-5, 7e-5, 1], np.eye(d)[0])
    y = np.tile((x + np.outer([1e-6, 0, 0, 0, 0], np.eye(d)[0]))[::-1], (copies, 1))
    assert wasserstein(x, y, p) == pytest.approx(1e-6 / 5 ** (1 / p), rel=1e-9)


def test_extreme_scales_and_orders():
    assert wasserstein([1e308], [-5e307]) == 1.5e308
    assert wasserstein([[0, 3e-300]], [[4e-300, 0]], 3) == pytest.approx(5e-300, rel=1e-12, abs=0)
    assert wasserstein([[0.0, 0.0]], [[0.0, 0.0]]) == 0
    for p in ("1/2", 1000):
        with pytest.raises(InputError, match="order"):
            wasserstein([0], [1], p)
