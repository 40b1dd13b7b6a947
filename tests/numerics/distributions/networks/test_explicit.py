import pickle
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics import Ball, Measure
from lemmata.numerics.distributions import composite_network, radial_network, ridge_network
from lemmata.numerics.measures import read_bags
from lemmata.theory.errors import InputError

NETWORKS = {
    "irrational ridge": lambda: ridge_network([1, 1, -1], "exp(-u)", "sqrt(abs(u - 1))", 16, "1/2"),
    "shifted ball": lambda: ridge_network([3], "sin(u)", "u^2", 700, omega=Ball(1, "3/4", ["1/8"])),
    "cubic": lambda: composite_network("x1^3 - x1*x2 + x2/2 - 1/4", "abs(u)", "cos(u)", 7),
    "linear on a box": lambda: composite_network("x + y", "u^2", "u", 3, omega="[-1/2, 1/2]^4"),
    "constant": lambda: composite_network("2", "sin(u)", "u", 2),
    "radial": lambda: radial_network(3, "exp(-u/4)", "u", 5),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_every_forward_pass_agrees_with_the_dense_one(name):
    net, random = NETWORKS[name](), np.random.default_rng(0)
    arrays = [random.uniform(-0.5, 0.5, (n, net.dimension)) for n in (1, 511, 2, 700, 5)]
    mu = Measure(arrays[-1], [0.1, 0.2, 0.3, 0.4, 0])
    for bags in map(read_bags, (arrays, [*arrays, mu])):
        expected, tables = net.dense()(bags), net.tables
        passes = [
            tables.compiled_means(bags, net.target.omega),
            bags.integrate(tables.pointwise(bags.points)),
        ]
        for outputs in (net(bags), *map(tables.outside, passes)):
            np.testing.assert_allclose(outputs, expected, rtol=1e-10, atol=1e-10)
    assert float(net.enclose(mu)) == pytest.approx(expected[-1], rel=1e-10, abs=1e-10)
    assert sum(array.size for array in net.parameters().values()) == net.free_parameters
    assert net.dense().widths == net.widths
    assert pickle.loads(pickle.dumps(net))(mu) == net(mu)


def test_the_look_up_is_the_relu_sum_outside_the_interval_too():
    spline = NETWORKS["irrational ridge"]().inner
    u = np.linspace(-2.5, 2.5, 201)
    relus = np.maximum(u[:, None] - spline.knots(), 0) @ spline.weights()
    np.testing.assert_allclose(spline(u), relus, atol=1e-10)
    np.testing.assert_allclose([float(spline.enclose(t)) for t in u.tolist()], relus, atol=1e-10)


def test_a_huge_network_runs_in_little_memory_and_keeps_its_cusp():
    tracemalloc.start()
    net = composite_network("x1^2 + x2^2", "u", "abs(10*u - 3.6)^(1/4)", 10**5, "1/4")
    output = net.tables.outside(net.tables.pointwise(np.array([[0.6, 0.8]])))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert output == pytest.approx(6.4**0.25, abs=1e-7)
    assert net.outer.table[10**5 + 1000] < 1e-10
    with pytest.raises(InputError, match="dense layers"):
        net.layers()


def test_small_inputs_import_no_compiler():
    code = (
        "import sys; from lemmata.numerics.distributions import ridge_network;"
        "ridge_network([1], 'u', 'u', 2)([[0.5]]); sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_points_are_allowed_their_rounding():
    net = ridge_network([0.6, 0.8], "u", "u", 10**4)
    for point in ([[0.6, 0.8]], np.float32([[0.6, 0.8]]), np.array([[0.6, 0.8]]) * (1 + 4e-16)):
        assert net([point]) == pytest.approx(1, abs=1e-7)


@pytest.mark.parametrize("size", [2, 60_000])
@pytest.mark.parametrize(
    ("omega", "point", "cause"),
    [
        (None, [0.6, 0.8000001], "outside Omega"),
        ("[0, 1/2]^2", [0.1, -1e-9], "outside Omega"),
        ("{(0, 0), (1, 0)}", [0.5, 0], "outside Omega"),
        (None, [0, np.nan], "NaN"),
        ("[0, 1/2]^2", [np.inf, 0], "infinity"),
    ],
)
def test_a_bad_point_is_named(size, omega, point, cause):
    bag = np.zeros((size, 2))
    bag[-1] = point
    with pytest.raises(InputError, match=f"point {size - 1} of bag 1.*{cause}"):
        ridge_network([1, 2], "u", "u", 2, omega=omega)([bag[:1], bag])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"xi": [0, 0]}, "xi must not be 0"),
        ({"xi": [1, np.nan]}, "xi"),
        ({"omega": "{(0, 1), (0, 0)}"}, "B_xi = 0"),
        ({"omega": "[0, 1]"}, "dimension"),
        ({"g": "0"}, "B_G = 0"),
        ({"g": "log(u)"}, "g must be Lipschitz"),
        ({"f": "sqrt(abs(u))"}, "f must be Lipschitz"),
        ({"f": "u^2", "f_seminorm": 1}, "supplied"),
        ({"beta": 0}, "exponent"),
        ({"N": 0}, "positive integer"),
    ],
)
def test_what_the_theorem_excludes_is_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        ridge_network(**{"xi": [1, 0], "g": "u", "f": "u", "N": 2} | changes)


def test_an_exact_atom_is_allowed_no_rounding():
    with pytest.raises(InputError, match="outside Omega"):
        ridge_network([1], "u", "u", 2).enclose([1 + Fraction(1, 10**30)])


def test_a_supplied_seminorm_is_used_and_recorded():
    net = ridge_network([1], "u", "u", 2, g_seminorm=2)
    assert (net.constants["B_G"], len(net.target.assumptions)) == (5, 1)


def test_a_large_B_G_costs_the_fast_pass_no_digits():
    net, bag = radial_network(3, "exp(-u)", "u", 5), [[0.1, 0.2, 0.3]]
    assert net([bag]) == pytest.approx(float(net.enclose(bag)), rel=1e-13)


def test_a_size_out_of_reach_gives_way_to_an_upper_bound(monkeypatch):
    monkeypatch.setattr("lemmata.numerics.distributions.worst_case.polynomial_maxima.BUDGET", 10)
    net = composite_network("x1*x2*x3 + x3*x4^2 - x5", "u", "u", 2)
    constants = net.constants
    assert len(net.target.notes) == 1
    assert constants["B_Q"].exact
    assert constants["B_Q"] >= constants["B_hat_Q"].hi + 6 * constants["gamma_l1"]
    assert net.error([["1/3"] * 5]) < net.sharper_error_bound


def test_arguments_as_people_write_them():
    assert ridge_network([1], "u", "abs(u)^(5/7)", "2", beta=5 / 7).constants["beta"].lo == Fraction(5, 7)
    assert (
        composite_network("x1^2", "u", "u", 1, d="3").dimension == radial_network(3.0, "u", "u", 1).dimension
    )
    one = composite_network("(3*x1 + 4*x2)^2", "u", "u", 1, directions=[0.6, 0.8])
    assert (one.widths[0], one.constants["gamma_l1"].lo) == (5, 25)


@pytest.mark.parametrize("d", [1, 2, 3, 4])
@pytest.mark.parametrize("stray", [0.41, -0.31, np.nan])
def test_the_compiled_sweep_sees_a_stray_point(d, stray):
    net, points = ridge_network([1] * d, "u", "u", 2, omega=f"[-3/10, 2/5]^{d}"), np.zeros((700, d))
    points[600, -1] = stray
    with pytest.raises(InputError, match="point 600 of bag 0"):
        net.tables.compiled_means(read_bags([points], finite=False), net.target.omega)
