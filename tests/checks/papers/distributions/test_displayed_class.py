"""The construction against Theorems 4 and 5, built as a member of the library's own hypothesis space."""

import itertools
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmata.checks.papers.distributions.lemma_5.tables import RADIUS
from lemmata.checks.papers.distributions.theorem_4.counterexample import FLOOR
from lemmata.numerics import Measure
from lemmata.numerics.distributions import HypothesisSpace, Network
from lemmata.theory.distributions import L_N, mesh

HALF = Fraction(1, 2)


def fitting(table):
    N = len(table) // 2
    W = 2 * N + 3
    F2, F3, b3, c = (np.full(shape, Fraction(0)) for shape in ((W, 2 * W), (W, W), W, W))
    for r, row in enumerate(table):
        selector = [HALF if j == r else -HALF for j in range(2 * N + 1)]
        F2[r] = [2 * N * weight for weight in L_N(selector) + L_N([value / 2 for value in row])]
    F3[0, : 2 * N + 1], b3[1], c[:2] = 1, -1, (2, -1)
    F1, b1 = [[1, 0]] * W + [[0, 1]] * W, [t / 2 for t in mesh(N)] * 2
    return Network([F1, F2, F3], [b1, [0] * W, b3], c, level=2)


@pytest.mark.parametrize("N", [1, 2, 3])
@settings(max_examples=3, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 2**32))
def test_a_member_fits_any_table(N, seed):
    table = np.random.default_rng(seed).choice([Fraction(k, 2) for k in range(-2, 3)], (2 * N + 1,) * 2)
    net, grid = fitting(table), [t / 2 for t in mesh(N)[1:-1]]
    assert net in HypothesisSpace(2, 1, N, RADIUS)
    assert net not in HypothesisSpace(2, 1, N, RADIUS, tied=True)
    for (j, x), (k, y) in itertools.product(enumerate(grid), repeat=2):
        assert net.enclose(Measure([[x, y]], [1])) == table[j, k]


@pytest.mark.parametrize(("K", "m"), [(9, 9), (9, 200), (25, 25), (49, 300)])
def test_the_exact_risk_of_the_sample_means_is_above_the_floor(K, m):
    p = Fraction(1, K)
    reciprocal = sum(comb(m, n) * p**n * (1 - p) ** (m - n) / n for n in range(1, m + 1))
    assert Fraction(FLOOR) * K / m <= Fraction(3, 4) * reciprocal <= Fraction(K, m)
