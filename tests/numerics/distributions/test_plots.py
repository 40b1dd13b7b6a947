import math

import pytest
from lemmata.numerics.distributions import (
    laplace_network,
    learning_constants,
    plot_risk_bounds,
    plot_spline,
    plot_worst_case,
    ridge_network,
)
from lemmata.theory.distributions import sharper_laplace_bound


def test_the_spline_of_a_square():
    figure = plot_spline("u^2", N=2)
    error, printed, sharp = (max(line.get_ydata()) for line in figure.axes[1].lines)
    assert (error, printed, sharp) == pytest.approx((1 / 16, 2, 1 / 2))
    assert figure.canvas.manager is None


def test_the_worst_case_lies_under_both_bounds():
    figure = plot_worst_case(ridge_network(["1"], "u^2", "u", N=1), N=[4, 1, 2])
    printed, sharper, true = (line.get_ydata() for line in figure.axes[0].lines)
    assert true == pytest.approx([1 / 4, 1 / 16, 1 / 64], rel=1e-3)
    assert (true < sharper).all() and (sharper < printed).all()


def test_a_further_bound_is_evaluated_at_each_size():
    figure = plot_worst_case(laplace_network([1], 1), N=[1, 2], bounds={"own": sharper_laplace_bound})
    assert figure.axes[0].lines[2].get_ydata() == pytest.approx([math.e / 8, math.e / 32])


def test_the_risk_bounds_run_from_the_least_m_to_below_the_trivial_bound():
    constants = learning_constants(Q="x1", g="u", f="u", beta=1, M=1)
    *curves, trivial = plot_risk_bounds(constants).axes[0].lines
    assert list(trivial.get_ydata()) == [4, 4]
    for curve, form in zip(curves, (constants.repaired, constants.dense), strict=True):
        m, bound = curve.get_data()
        assert (m[0], bound[0]) == (form.least_m, float(form.at(form.least_m).bound))
        assert bound[-1] < 4
