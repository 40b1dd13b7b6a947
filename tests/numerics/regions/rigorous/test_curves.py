from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics.regions import rigorous as rg
from lemmata.theory.regions import LOSSES
from scipy.integrate import quad

REGIONS = [rg.box(-1, 0), rg.box("1/2", 2) | rg.box(3, 4), rg.point(1), rg.point(-2)]
IN_FLOATS = {
    "quadratic": lambda t: (1 - t) ** 2 / 2,
    "hinge": lambda t: max(0, 1 - t),
    "squared_hinge": lambda t: max(0, 1 - t) ** 2,
    "logistic": lambda t: np.logaddexp(0, -t),
    "linear": lambda t: -t,
}


def problem(loss="quadratic", k=2, lam="1/10", regions=REGIONS):
    return rg.Problem(regions, [1, -1, 1, -1], rg.Sobolev(k, "3/2"), lam, loss)


def test_one_point_by_hand():
    f = rg.minimise_risk(rg.Problem([rg.point(0)], [1], rg.Sobolev(1), 1))  # exp(-|x|) / 3
    third = Fraction(1, 3)
    assert all(third in each for each in (f(0), f.sup_norm, f.sup_slope, f.l2_norm, f.risk, -f.slope(0)))
    assert third in f.slope(0, from_left=True)
    assert 2 * third**2 in f.norm * f.norm


@pytest.mark.parametrize("k", [1, 3])
def test_ranges_contain_a_fine_sample_and_are_narrow(k):
    f = rg.minimise_risk(problem(k=k)) - rg.average_curve(problem(k=k))
    values = {x: float(f(x)) for x in (Fraction(n, 100) for n in range(-400, 600))}
    assert max(map(abs, values.values())) <= f.sup_norm.hi <= 1.001 * max(map(abs, values.values()))
    assert f.sup_norm.width < f.sup_norm.lo / 10**6
    least, greatest = f.extremes(REGIONS[1])[0]
    inside = [value for x, value in values.items() if 0.5 <= x <= 2]
    assert least.lo <= min(inside) < least.hi + 1e-4
    assert greatest.lo - 1e-4 < max(inside) <= greatest.hi
    assert float(f.l2_norm) ** 2 == pytest.approx(sum(v * v for v in values.values()) / 100, rel=0.02)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_integral_of_a_loss(loss):
    f = rg.expansion(problem(loss), [(30, rg.box(-1, 0)), (-9, rg.point(2))])
    found = f.loss(rg.box(-1, 3), Fraction(1))
    value = quad(lambda x: IN_FLOATS[loss](float(f(x))), -1, 3, points=[0, 2], epsabs=1e-8)[0] / 4
    assert found.lo - 1e-7 <= value <= found.hi + 1e-7
    assert found.width < 5e-3


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge", "logistic"])
def test_the_radius_holds_a_finer_solution_and_shrinks(loss):
    coarse, fine = (rg.minimise_risk(problem(loss, lam="1/30"), cells) for cells in (1, 8))
    assert (coarse - fine).norm.lo == 0
    assert coarse.risk.overlaps(fine.risk)
    assert fine.radius < coarse.radius / 3 or fine.radius < 1e-15


def test_the_squared_hinge_inside_its_margin_is_the_quadratic_loss():
    near, exact = rg.minimise_risk(problem("squared_hinge", lam=2), 8), rg.minimise_risk(problem(lam=1))
    assert (near - exact).norm.lo == 0
    assert all(exact(x) in near(x) and near(x).width < 1e-2 for x in (-1, 1, 3))


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("lam", ["1e-6", 1, "1e6"])
def test_a_singular_gram_matrix(loss, lam):
    twice = problem(loss, lam=lam, regions=[rg.box(0, 1), rg.box(0, 1), rg.box(0, 1), rg.point(3)])
    found = rg.minimise_average_risk(twice)
    assert found.radius < found.norm.lo / 10**12
    assert found.risk.overlaps(rg.average_curve(twice).average_risk)
    assert found(2).overlaps(rg.average_curve(twice)(2))


@pytest.mark.parametrize("length, lam", [("1e-9", 1), (5000, "1e-8"), (1, "1e12")])
def test_the_ode_at_extreme_scales(length, lam):
    given = rg.Problem([rg.box(0, length), rg.point(0)], [1, -1], rg.Sobolev(3), lam)
    f = rg.minimise_risk(given)
    stationary = sum(y * (y - f.mean(X)) / 2 for X, y in given.items)
    assert f.risk.overlaps(stationary)
    assert f.risk.width < 1e-25
