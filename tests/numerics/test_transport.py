import math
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


def exact_cost(costs, a, b):
    """The least cost in Fractions, by augmenting along shortest paths."""
    plan, a, b = np.zeros(costs.shape, dtype=object), list(a), list(b)
    while any(a):
        paths = {(0, i): (0, [i]) for i, mass in enumerate(a) if mass}
        for _, i, j in np.ndindex(len(a) + 1, *costs.shape):
            for start, end, sign in [((0, i), (1, j), 1), ((1, j), (0, i), -1)][: 1 + bool(plan[i, j])]:
                if start in paths:
                    length = paths[start][0] + sign * costs[i, j]
                    if end not in paths or length < paths[end][0]:
                        paths[end] = length, [*paths[start][1], end[1]]
        path = min(paths[1, j] for j, mass in enumerate(b) if mass)[1]
        forward, back = (path[::2], path[1::2]), (path[2::2], path[1:-1:2])
        mass = min(a[path[0]], b[path[-1]], *plan[back])
        plan[forward] += mass
        plan[back] -= mass
        a[path[0]], b[path[-1]] = a[path[0]] - mass, b[path[-1]] - mass
    return (plan * costs).sum()


def test_a_tiny_mass_takes_the_best_route():
    x = np.c_[[3, 8, 12, 26, 33, 34.0], np.zeros(6)]
    weights = 1 / 6 + np.array([0, 3, -3, 1, -1, 0]) * 1e-9
    assert wasserstein(Measure(x), Measure(x, weights), 32) == pytest.approx(
        (3e-9 * 4**32 + 1e-9 * 7**32) ** (1 / 32)
    )


@pytest.mark.parametrize("p", [2, 8, 32, 200])
@pytest.mark.parametrize("bits", [10, 30, 42])
def test_tiny_differences_of_weight_against_exact_arithmetic(p, bits):
    random = np.random.default_rng([p, bits])
    for move in (0, 0, 1, 64, 4096):
        x = random.integers(0, 2**16, (8, 2))
        y = x + random.integers(-move, move + 1, x.shape)
        a = [Fraction(1, 8)] * 8
        b = [
            Fraction(1, 8) + Fraction(int(k), 2**bits)
            for k in random.permutation([-7, -2, -1, 0, 0, 1, 4, 5])
        ]
        least = exact_cost(((x[:, None] - y) ** 2).sum(axis=2).astype(object) ** (p // 2), a, b)
        expected = math.exp((math.log(least.numerator) - math.log(least.denominator)) / p)
        assert wasserstein(Measure(x, a), Measure(y, b), p) == pytest.approx(expected, rel=1e-9)


def test_a_long_sum_of_weights_moves_no_mass():
    x = np.arange(30_000.0)
    doubled = Measure(np.r_[x, 0], np.r_[0.5, np.ones(len(x) - 1), 0.5] / len(x))
    assert wasserstein(x, doubled, 32) == 0
