import pytest
from lemmata.numerics.distributions import plot_spline, plot_worst_case, ridge_network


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
