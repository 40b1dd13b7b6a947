"""Each proved result has a refuted twin, and its statement is about the network that the library builds."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lemmata.checks import Measures, check, shipped_paper
from lemmata.checks.claims.scope import scope_of
from lemmata.checks.papers.distributions.approximation_spaces import (
    COMPOSITE,
    HOELDER,
    LAPLACE,
    RADIAL,
    RIDGE,
)
from lemmata.checks.papers.distributions.learning_spaces import INSTANCES, ON_THE_LINE, members
from lemmata.numerics import Enclosure, Function, Measure, interpolant, sup_norm
from lemmata.numerics.distributions import composite_network, laplace_network, radial_network, ridge_network
from lemmata.numerics.distributions.learning.decomposition import error_decomposition, risks
from lemmata.numerics.distributions.learning.sampling import FiniteMetaDistribution, two_stage_sample
from lemmata.numerics.distributions.networks.constructions import composite_functional
from lemmata.numerics.transport import wasserstein
from lemmata.theory.distributions import sharp_spline_bound, sharper
from lemmata.theory.distributions.hypotheses import R, limits, member_bound, member_lipschitz
from lemmata.theory.notation import Expr

CLAIMS = {claim.name: claim for claim in shipped_paper("distributions")}
QUICK = settings(
    max_examples=10, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def refutation(name, factor, witness):
    """The verdict on the first link of a result, with its right side scaled."""
    statement = scope_of(CLAIMS[name]).statement
    left, right = (statement.args[0] if statement.op == "and" else statement).args
    twin = CLAIMS[name].variant(statement=Expr("le", left, right * Fraction(factor)), by=())
    twin.erratum("false", witness=witness)
    verdict = check(twin)
    assert verdict.status == "refuted"
    assert "declared witness is not" not in " ".join(verdict.evidence)
    return verdict


@pytest.mark.parametrize(("name", "factor"), [("lemma-2/sharp", "99/100"), ("lemma-2", "99/400")])
def test_no_constant_below_the_sharp_one_serves_the_spline(name, factor):
    witness = {"N": 1, "B": 1, "alpha": 1, "g_seminorm": 1, "g": "u -> abs(u - 1/2)", "u": "1/2"}
    assert Fraction(refutation(name, factor, witness).values["left"]) == Fraction(1, 2)


MU = [["1/2"], ["-1/4"]]
LAW = {"probabilities": ["1/2", "1/2"], "X": MU, "d": 1, "N": 1}
OUTER = {"f": "u -> abs(u - 1)", "beta": 1, "f_seminorm": 1, "f_sup": 40}
INNER = {"g": "u -> abs(u - 1/4)", "g_lipschitz": 1}
FUNCTIONS = {"g": "abs(u - 1/4)", "f": "abs(u - 1)", "N": 1}
SQUARE = {"q": 2, "n_q": 1, "xi": [[1]], "gamma": "k, l -> l - 1", "gamma_l1": 1, "Q_0": 0}
NETWORKS = {
    "theorem-1": (
        {"xi": [1], "B_xi": 1, "B_g": "5/4"} | INNER | OUTER,
        lambda: ridge_network(xi=(1,), **FUNCTIONS),
    ),
    "corollary-1": ({"xi": [1], "B_xi": 1}, lambda: laplace_network(xi=(1,), N=1)),
    "theorem-2": (
        {"B_hat_Q": 1, "B_g": "21/4"} | SQUARE | INNER | OUTER,
        lambda: composite_network(Q="x^2", **FUNCTIONS),
    ),
    "corollary-2": ({"B_hat_Q": 1, "B_g": "21/4"} | INNER | OUTER, lambda: radial_network(d=1, **FUNCTIONS)),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_a_smaller_bound_is_refuted_by_the_error_of_the_built_network(name):
    witness, build = NETWORKS[name]
    values = refutation(name, "1/200", LAW | witness).values
    assert float(values["left"]) == pytest.approx(float(build().error(MU).mid), rel=1e-9)


def test_the_decomposition_needs_a_minimiser():
    claim = CLAIMS["proposition-1"]
    assert check(claim.variant(given=(), by=())).status == "refuted"


@pytest.mark.parametrize(
    ("name", "further", "left"),
    [
        ("theorem-3/equiboundedness", {}, 20),
        ("theorem-3/equicontinuity", {"Y": [[0]]}, 5),
        ("theorem-4/second-layer", {"Y": [[0]], "size": 1}, 5),
    ],
)
def test_the_largest_member_attains_the_bounds_on_the_class(name, further, left):
    weights = {"F1": "j, k -> 1", "F2": "j, k -> 1/5", "F3": "j, k -> 1/5", "c": "j -> 1"}
    biases = dict.fromkeys(["b1", "b2", "b3"], "j -> -1")
    witness = (
        {"d": 1, "N": 1, "n_q": 1, "R": 1, "probabilities": [1], "X": [[1]]} | weights | biases | further
    )
    assert float(refutation(name, "99/100", witness).values["left"]) == left


@QUICK
@given(f=members(1).strategy(), mu=ON_THE_LINE.strategy(), nu=ON_THE_LINE.strategy())
def test_the_bounds_on_the_class_on_random_members(f, mu, nu):
    at_mu, at_nu = f.network.enclose(mu), f.network.enclose(nu)
    assert abs(at_mu) <= f.bound(member_bound)
    assert abs(at_mu - at_nu) <= f.bound(member_lipschitz) * wasserstein(mu, nu)


def test_a_smaller_radius_is_refuted():
    witness = NETWORKS["theorem-2"][0] | {"d": 1, "N": 1, "x": [0], "i": 5, "k": 1}
    del witness["beta"], witness["f_seminorm"]
    assert float(refutation("lemma-4", "1/3", witness).values["left"]) == 2 * (21 / 4 + 15)  # the third bias


@QUICK
@given(
    problem=st.fixed_dictionaries({name: space.strategy() for name, space in INSTANCES.items()}),
    N=st.integers(1, 4),
)
def test_the_built_network_lies_in_the_hypothesis_space(problem, N):
    functional = composite_functional(**problem)
    radius = R.enclose(functional.constants)
    F, b, c = functional.network(N).layers(exact=True)
    for blocks, limit in zip((F, b, [c]), limits(radius, N), strict=True):
        rows = [row for block in blocks for row in np.abs(block).reshape(len(block), -1)]
        assert all(Enclosure.of(sum(row)).lo <= limit.hi for row in rows)


@QUICK
@given(f=members(1).strategy(), h=members(1).strategy(), m=st.integers(1, 4), n=st.integers(1, 6))
def test_the_decomposition_on_random_members(f, h, m, n):
    noisy, clean = Measure([-1, "1/2", 1]), Measure([0, "3/4"])
    rho = FiniteMetaDistribution([(noisy, 1), (noisy, "-1/2"), (clean, "1/4")])
    sample = two_stage_sample(rho, m, n)
    better, worse = sorted((f.network, h.network), key=lambda net: risks(net, rho, sample).second_stage.lo)
    terms = error_decomposition(rho, sample, better, worse, M=1)
    assert terms.excess_risk <= terms.bound


@pytest.mark.parametrize(("l", "N"), [(2, 4), (3, 1), (4, 3), (12, 20)])
def test_the_sharper_bound_on_the_spline_of_a_power(l, N):
    power = Function(f"u^{l}")
    assert (
        sup_norm(power - interpolant(power, N)).lo <= sharper.sharper_power_bound.enclose({"l": l, "N": N}).hi
    )


def test_the_sharper_bound_on_the_radial_polynomial_is_attained():
    net, x = RADIAL.read(RADIAL.examples[1]), (Fraction(1, 8), Fraction(3, 8))
    assert net.value(sharper.sharper_radial_polynomial_bound) == net.polynomial(x) - net.target.Q(x)


def test_the_sharper_bounds_are_attained():
    for family in (RIDGE, COMPOSITE):
        net = family.read(family.extremal)
        assert net.error(family.extremal["mu"]) == net.sharper_error_bound


@QUICK
@given(g=HOELDER.strategy(), N=st.integers(1, 30))
def test_the_spline_bound_on_random_functions(g, N):
    bound = sharp_spline_bound.enclose({"B": 1, "alpha": g.beta, "g_seminorm": g.seminorm, "N": N})
    assert sup_norm(g - interpolant(g, N)).lo <= bound.hi


@pytest.mark.parametrize("family", [RIDGE, COMPOSITE, LAPLACE, RADIAL], ids=lambda family: family.description)
@QUICK
@given(data=st.data())
def test_the_bounds_on_random_networks_and_measures(family, data):
    net = data.draw(family.strategy())
    mu = data.draw(Measures(net.target.omega, atoms=3).strategy())
    assert net.error(mu).lo <= net.sharper_error_bound.hi
    assert (2 ** (1 + net.constants["beta"]) * net.sharper_error_bound).lo <= net.error_bound.hi


@pytest.mark.parametrize("family", [RIDGE, COMPOSITE], ids=lambda family: family.description)
def test_the_dense_matrices_give_the_layers_that_the_proof_states(family):
    net = family.read(family.examples[0])
    mu, dense = net.target.read(family.examples[0]["mu"]), net.dense(exact=True)
    integrated, last = dense.hidden(mu)
    S, features = net.enclose_inner(mu), [(net.polynomial(x), w) for x, w in mu]
    first = [sum(w * Enclosure.max(p - knot, 0) for p, w in features) for knot in net.inner.knots(exact=True)]
    second = [Enclosure.max(S - knot, 0) for knot in net.outer.knots(exact=True)]
    for found, stated in zip(
        [*integrated, *last, dense.c @ last], [*first, *second, net.enclose(mu)], strict=True
    ):
        assert abs(Enclosure.of(found) - stated).hi < 1e-20
