import numpy as np
import pytest
from lemmata.numerics.enclosure import on_arrays
from lemmata.numerics.regions.model.losses import convex_loss
from lemmata.theory.regions.losses import LOSSES
from numpy.testing import assert_allclose

Y, F = np.random.default_rng(0).normal(size=(2, 200)) * 2


@pytest.mark.parametrize("name", LOSSES)
def test_floats_follow_the_formulas_and_fenchels_equality(name):
    loss = convex_loss(name)
    for part in ("value", "slope", "curvature"):
        assert_allclose(
            getattr(loss, part)(Y, F), on_arrays(getattr(LOSSES[name], part), ["y", "f"])(Y, F), atol=1e-14
        )
    slope = loss.slope(Y, F)
    assert_allclose(
        loss.value(Y, F) + on_arrays(LOSSES[name].conjugate, ["y", "s"])(Y, slope), slope * F, atol=1e-12
    )


def test_the_conjugate_is_infinite_outside_the_slopes():
    assert on_arrays(LOSSES["hinge"].feasible, ["y", "s"])(1, [0.5, -0.5, -2]).tolist() == [0, 1, 0]


def test_a_wide_margin_does_not_overflow():
    loss = convex_loss("logistic")
    assert [part(1, -1e4) for part in (loss.value, loss.slope, loss.curvature)] == [1e4, -1, 0]


@pytest.mark.parametrize("rho", [1.0, 1e-3])
def test_the_general_envelope_is_the_hinges_closed_form(rho):
    f = 1 / Y + rho * F
    assert_allclose(
        convex_loss("max(0, 1 - y*f)").envelope(Y, f, rho),
        convex_loss("hinge").envelope(Y, f, rho),
        atol=1e-8,
    )


def test_convexity_is_proved_from_the_form_of_a_loss():
    convex = "abs(y - f)^1.5; max(0, 1 - y*f)^2 / 2; 3*exp(-y*f) - f/y; log(cosh(y - f)); log(1 + exp(y*f))"
    others = "y*f^2; f^3; -abs(f); abs(f^2 - 1); 1/exp(f); max(-1, f)^2; log(1 + f^2); f*f*f; y/f; f^2 - f^4"
    assert all(convex_loss(text).proved_convex for text in convex.split(";"))
    assert not any(convex_loss(text).proved_convex for text in others.split(";"))
