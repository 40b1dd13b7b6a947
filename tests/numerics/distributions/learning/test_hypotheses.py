from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmata.numerics.distributions import HypothesisSpace, Network, composite_network, learning_constants
from lemmata.theory.distributions.covering import NETWORK_COUNTS
from lemmata.theory.errors import InputError
from lemmata.theory.notation import to_sympy

spaces = st.builds(
    HypothesisSpace,
    st.integers(1, 3),
    st.integers(1, 2),
    st.integers(1, 3),
    st.fractions("1/7", 9, max_denominator=7),
    st.booleans(),
)
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)


def entries(network):
    return np.concatenate([block.ravel() for block in (*network.F, *network.b, network.c)]).astype(float)


@pytest.mark.parametrize(("tied", "form"), [(True, "repaired"), (False, "dense")])
def test_the_size_is_the_count_in_the_covering_bound(tied, form):
    counted = to_sympy(NETWORK_COUNTS[form].total).subs({"d": 3, "n_q": 6, "N": 2})
    assert HypothesisSpace(3, 2, 2, 1, tied).size == counted


@quick
@given(spaces, st.integers(0, 99))
def test_samples_are_members_and_project_to_themselves(space, seed):
    member = space.sample(seed)
    assert member in space
    assert member in HypothesisSpace(space.d, space.q, space.N, space.R)
    assert np.array_equal(entries(space.project(member)), entries(member))
    assert np.array_equal(space.parameters(member)[space.ties], entries(member))


@quick
@given(spaces, st.integers(0, 99), st.sampled_from([1, 30, 1e200]))
def test_the_projection_is_the_nearest_member(space, seed, scale):
    rng = np.random.default_rng(seed)
    dense = HypothesisSpace(space.d, space.q, space.N, space.R)
    outside = dense.network(scale * rng.normal(size=dense.size))
    nearest = space.project(outside)
    assert nearest in space
    away = (entries(outside) - entries(nearest)) / scale
    for other in (space.sample(rng), space.project(dense.network(100 * rng.normal(size=dense.size)))):
        assert away @ (entries(other) - entries(nearest)) <= 1e-8


def test_a_row_is_soft_thresholded():
    space = HypothesisSpace(d=3, q=1, N=1, R=2, tied=True)
    parameters = np.zeros(space.size)
    parameters[:3], parameters[-1] = [3, -2, 0.5], -7
    projected = space.project_parameters(parameters)
    assert projected[[0, 1, 2, -1]] == pytest.approx([1.5, -0.5, 0, -2], abs=1e-13)


@pytest.mark.parametrize("R", ["1/1000", "1/20", "1/5"])
def test_long_rows_lose_one_amount_from_every_entry_that_survives(R):
    space = HypothesisSpace(d=2, q=2, N=30, R=R)
    outside = space.network(np.random.default_rng(0).normal(size=space.size) * 2)
    before, after = np.abs(outside.F[1]), np.abs(space.project(outside).F[1])
    assert after.sum(axis=1) == pytest.approx(float(space.R) * 900)
    assert after == pytest.approx(np.maximum(before - (before - after).max(axis=1, keepdims=True), 0))


def test_samples_fill_the_l1_ball_uniformly():
    space = HypothesisSpace(d=2, q=3, N=100, R=Fraction(1, 100**2))
    norms = np.abs(space.sample(0).F[0]).sum(axis=1)
    assert np.mean(norms < 0.5) == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize(("position", "limit"), [(0, 12), (-15, 3), (-1, 6)])
def test_each_limit_is_exact(position, limit):
    space = HypothesisSpace(1, 1, 2, 3)
    for value, member in [
        (Fraction(limit), True),
        (limit + Fraction(1, 10**40), False),
        (float(limit), True),
    ]:
        parameters = [0 * value] * space.size
        parameters[position] = -value
        assert (space.network(parameters) in space) is member


def test_untied_or_misshapen_networks_are_no_members():
    assert HypothesisSpace(1, 1, 1, 1).sample() not in HypothesisSpace(1, 1, 1, 1, tied=True)
    assert HypothesisSpace(1, 1, 1, 1).sample() not in HypothesisSpace(1, 1, 2, 1)
    assert Network([[[0]]], [[0]], [0], level=1) not in HypothesisSpace(1, 1, 1, 1)


@pytest.mark.parametrize(("Q", "d", "q"), [("x1", 1, 1), ("x1^2 + x2^2", 2, 2)])
def test_the_tied_class_holds_the_network_of_theorem_2(Q, d, q):
    network, radius = composite_network(Q, "u", "u^2", N=2), learning_constants(Q, "u", "u^2").repaired["R"]
    assert network in HypothesisSpace(d, q, 2, radius, tied=True)
    assert network not in HypothesisSpace(d, q, 2, 1, tied=True)


@pytest.mark.parametrize(
    "fields", [(0, 1, 1, 1), (1, 1, 1.5, 1), (1, 1, 1, 0), (50, 50, 1, 1), (1, 1, 10**9, 1)]
)
def test_bad_spaces_are_refused(fields):
    with pytest.raises(InputError):
        HypothesisSpace(*fields)


def test_bad_parameters_are_refused():
    space = HypothesisSpace(1, 1, 1, 1)
    with pytest.raises(InputError, match="75 free parameters"):
        space.network([1, 2])
    with pytest.raises(InputError, match="NaN"):
        space.project_parameters(np.full(75, np.nan))
    with pytest.raises(InputError, match="widths"):
        space.project(HypothesisSpace(1, 1, 2, 1).sample())
