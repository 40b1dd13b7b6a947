from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmata.numerics.enclosure import enclose
from lemmata.theory.errors import InputError
from lemmata.theory.regions import HINGE, LOSSES, L_kappa, read_loss

values = st.fractions(-5, 5, max_denominator=7)
each_loss = pytest.mark.parametrize("loss", LOSSES.values(), ids=str)
seeded = settings(max_examples=20, derandomize=True, deadline=None)
STEP = Fraction(1, 10**9)


def at(formula, **values):
    return enclose(formula, values)


@each_loss
@seeded
@given(st.sampled_from([1, -1]), values, values)
def test_the_slope_supports_the_loss_and_meets_fenchel_with_equality(loss, y, f, other):
    value, slope = at(loss.value, y=y, f=f), at(loss.slope, y=y, f=f)
    assert (value + slope * (other - f)).lo <= at(loss.value, y=y, f=other).hi
    assert at(loss.feasible, y=y, s=slope) == 1
    assert (value + at(loss.conjugate, y=y, s=slope)).overlaps(slope * f)


@each_loss
@seeded
@given(st.sampled_from([1, -1]), values)
def test_the_curvature_and_its_bounds(loss, y, f):
    f += Fraction(1, 11)  # off the kinks

    def rate(formula):
        return float((at(formula, y=y, f=f + STEP) - at(formula, y=y, f=f)) / STEP)

    assert rate(loss.slope) == pytest.approx(float(at(loss.curvature, y=y, f=f)), abs=1e-8)
    for formula, bound in ((loss.slope, loss.max_curvature), (loss.curvature, loss.max_third)):
        assert bound is None or abs(rate(formula)) <= float(at(bound, y=y))


def test_a_conjugate_is_infinite_past_the_slopes():
    assert [at(HINGE.feasible, y=-1, s=s) for s in (-1, 0, 1, 2)] == [0, 1, 1, 0]
    assert at(LOSSES["logistic"].conjugate, y=1, s=-1) == 0


def test_L_kappa():
    assert at(L_kappa("quadratic"), y=-1, rho=3) == 4
    assert at(L_kappa("squared hinge"), y=1, rho=2) == 6


def test_a_users_loss():
    assert at(read_loss("(y - f)^4").value, y=1, f=3) == 16


@pytest.mark.parametrize("source", ["hinj", "y^2", "(x - f)^2"])
def test_what_is_no_loss(source):
    with pytest.raises(InputError, match="quadratic, hinge"):
        read_loss(source)
