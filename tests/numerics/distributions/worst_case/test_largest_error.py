from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics import Ball, Function
from lemmata.numerics.distributions import composite_network, laplace_network, radial_network, ridge_network
from lemmata.numerics.distributions.worst_case.float_search import sampled_worst_error
from lemmata.numerics.enclosure import enclose
from lemmata.theory.errors import InputError

# Through (-5, 0), (0, 1), (1/6, -1), (1/3, 1) and (5, 0)
SPIKE = "1 + min(u, 0)/5 - 12*max(u, 0) + 24*max(u - 1/6, 0) - (12 + 3/14)*max(u - 1/3, 0)"


def checked(net, tol=Fraction(1, 10**9)):
    worst = net.worst_case(tol)
    assert worst.error.width <= tol
    assert worst.error.lo <= net.error(worst.measure).lo
    assert len(worst.measure.weights) <= 3
    return worst


def test_an_optimum_inside_the_hull_needs_three_atoms():
    net = ridge_network([1], "min(max(u, 2*u), 1)", SPIKE, 1, omega="{-1, 1/2, 1}")
    worst = checked(net)
    assert 2 in worst.error
    assert sorted(worst.measure.weights.astype(float)) == pytest.approx([1 / 4, 1 / 3, 5 / 12])


@pytest.mark.parametrize(
    ("xi", "B", "N"), [([1, 1, 1], "sqrt(3)", 3), ([1] * 50, "sqrt(50)", 2), ([1], "1", 200)]
)
def test_the_laplace_transform_has_a_closed_form(xi, B, N):
    s = enclose(f"(1 - exp(-{B}/{N}))/({B}/{N})")
    assert enclose(f"exp({B})*(1 - s + s*log(s))", {"s": s}) in checked(laplace_network(xi, N)).error


@pytest.mark.parametrize("omega", ["ball", "[-1/2, 1/2]^2"])
def test_thousands_of_ties(omega):
    assert Fraction(2, 4 * 64**2) in checked(radial_network(2, "u", "u", 64, omega=omega)).error


@pytest.mark.parametrize(
    "build",
    [
        lambda: ridge_network([1, 2, 3], "sin(u)", "abs(u - 1/3)^(1/4)", 5, "1/4"),
        lambda: ridge_network([1], "u^2", "sqrt(abs(u))", 16, "1/2"),
        lambda: ridge_network([1, 1], "abs(u^2 - 1/2)", "cos(9*u)", 32, omega="[0, 1/2] x [-3/4, 3/4]"),
        lambda: composite_network("x^3 - x", "exp(u)", "log(1 + u^2)", 32),
        lambda: composite_network("x1*x2", "sin(u)", "cos(u)", 8, omega=Ball(2, "1/2", ["1/4", "1/4"])),
        lambda: composite_network(
            "x1^2 - x1*x2", "cos(u)", "abs(u - 9/10)", 4, omega="[-1/2, 3/5] x [0, 4/5]"
        ),
        lambda: composite_network("x1^2 + x2 + x3", "abs(u - 1/2)", "u", 4, omega="[0, 1/2]^3"),
        lambda: composite_network("x1^2 + x2 - x3", "u", "u^2", 4),
        lambda: composite_network("3", "u", "u^2", 2),
    ],
)
def test_no_sampled_measure_does_worse(build):
    net = build()
    assert sampled_worst_error(net) <= float(checked(net).error.hi) + 1e-12


def test_random_measures_on_a_finite_set_come_close_and_never_exceed_it():
    random = np.random.default_rng(0)
    points = random.uniform(-0.5, 0.5, (3, 4)).round(2)
    omega = "{" + ", ".join(map(str, map(tuple, points.tolist()))) + "}"
    net = composite_network("x1^2 - x2^2 + x3^2 + x4", "sin(9*u)", "cos(7*u)", 40, omega=omega)
    weights = random.dirichlet([0.4] * 3, 10**5)
    S, T = weights @ net.tables.pointwise(points), weights @ net.target.G(points)
    seen = np.abs(net.outer(S) - net.target.f(T)).max()
    assert 0.999 * float(error := checked(net).error) <= seen <= error.hi + 1e-12


def test_a_tighter_tolerance_is_met():
    net = ridge_network([1], "sin(3*u)", Function("u^2"), 4)
    assert Fraction("0.773792169400480204985933491888") in checked(net, Fraction(1, 10**20)).error
    with pytest.raises(InputError, match="tolerance"):
        net.worst_case(0)


def test_beyond_a_plane_the_enclosure_is_valid_and_useful():
    assert Fraction(3, 64) in radial_network(3, "u", "u", 4).worst_case().error
    net = composite_network("x1*x2*x3", "sin(u)", "u^2", 8)
    worst = net.worst_case()
    assert worst.error.lo == net.error(worst.measure).lo
    assert sampled_worst_error(net) <= worst.error.hi < 1.5 * worst.error.lo
