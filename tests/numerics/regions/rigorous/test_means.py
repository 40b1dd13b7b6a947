import math
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmata.numerics.regions import Boxes, GaussianMixture, Sobolev
from lemmata.numerics.regions import rigorous as rg
from lemmata.theory.errors import InputError

BUMP = GaussianMixture([[0.3]], 0.7, 2)


def w(x):
    return 2 * mpmath.exp(-((x - mpmath.mpf("0.3")) ** 2) / (2 * mpmath.mpf("0.49")))


def close(enclosure, value, rel=1e-12):
    assert enclosure.width <= abs(enclosure.mid) / 2**63
    assert float(enclosure) == pytest.approx(float(value), rel=rel, abs=0)


@pytest.mark.parametrize(
    "lo, hi, cuts", [(1, None, [1, 2, 9]), (None, 0, [-9, 0]), (None, None, [-9, 0, 2, 9])]
)
def test_an_infinite_side_is_integrated_not_averaged(lo, hi, cuts):
    region = rg.box(lo, hi, BUMP)
    close(rg.mass(region), mpmath.quad(w, cuts))
    close(
        rg.beta(rg.Sobolev(1), region, 2),
        mpmath.quad(lambda x: w(x) * mpmath.exp(-abs(x - 2)) / 2, cuts),
    )


def test_two_whole_lines_under_gaussians():
    line, other = rg.box(None, None, BUMP), rg.box(None, None, GaussianMixture([[5]], 0.1))
    variance = 0.49 + 0.01 + 0.25
    expected = 2 * 2 * math.pi * 0.7 * 0.1 * 0.5 / math.sqrt(variance) * math.exp(-(4.7**2) / (2 * variance))
    close(rg.kernel_mean(rg.Gaussian("0.5"), line, other), expected)


@pytest.mark.parametrize("kernel", [rg.Gaussian(1), rg.Sobolev(2)], ids=str)
@pytest.mark.parametrize("x", [0, 7, -20])
def test_a_thin_weighted_box_is_nearly_a_point(kernel, x):
    thin, other = rg.box(x, x + Fraction(1, 10**15), BUMP), rg.box(-1, 2)
    close(rg.kernel_mean(kernel, thin, other), rg.kernel_mean(kernel, rg.point(x, BUMP), other))
    close(rg.kernel_mean(kernel, other, thin), rg.kernel_mean(kernel, other, rg.point(x, BUMP)))


def test_weighted_unions_in_the_plane_agree_with_the_float_kernel():
    weight = GaussianMixture([[0.5, 0.0]], [[1.0, 0.5]], 3.0)
    boxes = Boxes([[0, 1], [0.5, 1]], [[1, 1], [math.inf, 1]], weight).union() + Boxes(
        [[2, 0]], [[2, 1]], weight
    )
    exact = rg.kernel_mean(
        rg.Sobolev(2),
        rg.box([0, 1], [1, 1], weight) | rg.box([1, 1], [None, 1], weight),
        rg.box([2, 0], [2, 1], weight),
        bits=40,
    )
    assert float(exact) == pytest.approx(Sobolev(2, 1.0).gram(boxes)[0, 1], rel=1e-11)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(st.fractions(-3, 3, max_denominator=9), min_size=3, max_size=3, unique=True).map(sorted),
    st.sampled_from([1, 2, 3]),
    st.sampled_from([8, 30, 90]),
    st.sampled_from([0, 1, 300]),
)
def test_a_box_and_the_union_of_its_halves_overlap_at_any_accuracy(ends, d, bits, away):
    def slab(lo, hi):
        return rg.box([lo] + [0] * (d - 1), [hi] + [1] * (d - 1))

    (a, b, c), kernel, other = (
        ends,
        rg.Sobolev(2, "3/2"),
        rg.box([away] * d, [away + 1] + [away] * (d - 1)),
    )
    rough, fine = (
        rg.kernel_mean(kernel, slab(a, c), other, bits=bits),
        rg.kernel_mean(kernel, slab(a, b) | slab(b, c), other),
    )
    assert rough.overlaps(fine)
    assert 0 < rough.width <= rough.lo / 2**bits


@pytest.mark.parametrize("kernel", [rg.Gaussian(1), rg.Sobolev(2)], ids=str)
def test_a_value_too_small_to_write_out(kernel):
    found = rg.beta(kernel, rg.box([0, 0], [1, 1]), [10**15, 0])
    assert found.lo <= found.hi / 2 and 0 < found.hi < Fraction(1, 10**30000)


def test_the_normalised_gaussian():
    close(rg.green(rg.Gaussian(2, normalise=True), 1, 3), (8 * math.pi) ** -1.5 * math.exp(-1 / 8))


@pytest.mark.parametrize(
    "d, h, epsilon", [(1, 8, 0.018551), (1, 4, 0.022436), (2, "1/100", 1.1052e-3), (3, "1/10", 4.14e-3)]
)
def test_epsilon_of_a_cube(d, h, epsilon):
    found = rg.least_epsilon(rg.Sobolev(d // 2 + 1), [rg.box([0] * d, [h] * d)])
    assert float(found) == pytest.approx(epsilon, rel=2e-3 if d == 3 else 1e-4)


def test_the_integrals_of_overlapping_regions_match_a_grid():
    import numpy as np

    step = 1 / 100
    x, z = np.arange(-12, 15, step)[:, None] + step / 2, np.arange(0, 4, step) + step / 2
    g, densities = np.exp(-abs(x - z)) / 2, [(z < 2) / 2, (z > 1) / 3]
    k, k_m = g * sum(densities), sum(np.outer(g @ each * step, each) for each in densities)
    given = rg.Sobolev(1), [rg.box(0, 2), rg.box(1, 4)]
    assert float(rg.least_epsilon(*given)) == pytest.approx(((k - k_m) ** 2).sum() * step**2, rel=1e-3)
    assert float(rg.averaged_kernel_norm(*given)) == pytest.approx(np.linalg.norm(k_m) * step, rel=1e-3)


@pytest.mark.parametrize(
    "build, cause",
    [
        (lambda: rg.box(1, 0), "lo > hi"),
        (lambda: rg.box(math.nan, 0), "(?i)nan|number"),
        (lambda: rg.box([0, 0], [1]), "mismatched"),
        (lambda: rg.box(0, math.inf), "integrable weight"),
        (lambda: rg.box([0, 0], [1, 1], BUMP), "mismatched"),
        (lambda: rg.box(0, 2) | rg.box(1, 3), "overlap"),
        (lambda: rg.box(0, 2) | rg.point(3), "flat"),
        (lambda: rg.box(0, 1, weight=0), "positive"),
        (lambda: rg.green(rg.Sobolev(1), 1, 2), "k > d/2"),
        (lambda: rg.beta(rg.Gaussian(), rg.box(0, 1), [0, 0]), "mismatched"),
        (lambda: rg.least_epsilon(rg.Sobolev(1), [rg.point(0)]), "positive volume"),
        (lambda: rg.Problem([rg.point(0)], [1], rg.Sobolev(1), 0), "lambda"),
        (lambda: rg.Problem([rg.point(0)], [0], rg.Sobolev(1), 1, "hinge"), "labels"),
        (lambda: rg.Problem([rg.point(0)], [1], rg.Sobolev(1), 1, "(y - f)^4"), "conjugate"),
        (lambda: rg.minimise_risk(rg.Problem([rg.point([0, 0])], [1], rg.Sobolev(2), 1)), "line"),
        (lambda: rg.minimise_risk(rg.Problem([rg.point(0)], [1], rg.Gaussian(), 1)), "Sobolev"),
    ],
)
def test_bad_input(build, cause):
    with pytest.raises(InputError, match=cause):
        build()
