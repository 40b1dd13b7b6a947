"""R at any solution."""

import numpy as np
import pytest
from lemmata.numerics.regions import (
    Boxes,
    Gaussian,
    GaussianMixture,
    Sobolev,
    Solution,
    solve_average_risk,
    solve_risk,
)
from lemmata.numerics.regions.solvers.cubature import integrate
from scipy.integrate import quad


@pytest.mark.parametrize("loss", ["quadratic", "hinge"])
def test_against_quadrature_on_the_line(loss):
    s = solve_average_risk(Boxes([0, 0.5, 1], [2, 3, 1]), [1, -1, 1], Sobolev(1), 0.05, loss)
    value = s.problem.loss.value

    def mean(y, lo, hi):
        return quad(lambda x: value(y, s([x])[0]), lo, hi, points=[0.5, 1, 2], epsabs=1e-11, limit=200)[0] / (
            hi - lo
        )

    expected = mean(1, 0, 2) + mean(-1, 0.5, 3) + value(1, s([1])[0]) + 0.025 * s.norm_squared
    assert s.functional_risk == pytest.approx(expected, abs=1e-8)
    assert s.functional_risk > solve_risk(s.problem.regions, [1, -1, 1], Sobolev(1), 0.05, loss).minimum.hi


@pytest.mark.parametrize(("d", "accuracy"), [(1, 1e-11), (2, 1e-10), (3, 1e-7), (6, 1e-4)])
def test_means_under_a_weight(d, accuracy):
    weight = GaussianMixture([[0] * d, [1] * d], [1.0, 2.0])
    flat = np.arange(d) > 0
    boxes = Boxes([[0] * d, flat * -1.0, [1] * d], [[np.inf] + [1] * (d - 1), flat * 1.0, [1] * d], weight)
    s = solve_average_risk(boxes, [1, -1, 1], Gaussian(1.5), 0.1)
    assert integrate(lambda _, x: s(x), boxes, boxes) == pytest.approx(s.means(), abs=accuracy)


@pytest.mark.parametrize("d", [1, 2])
def test_it_agrees_with_the_solver_of_the_functional_risk(d):
    boxes = Boxes([[0] * d, [0.5] * d], [[1] * d, [2] * d])
    s = solve_risk(boxes, [1, -1], Sobolev(3), 0.001, "logistic", tol=1e-7)
    assert Solution.functional_risk.func(s) == pytest.approx(s.functional_risk, abs=1e-9)
    assert s.means(boxes[1:]) == pytest.approx(s.means()[1:], abs=1e-9)
