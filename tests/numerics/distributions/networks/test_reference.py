import json
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from lemmata.numerics import Enclosure, Measure
from lemmata.numerics.distributions import composite_network, ridge_network
from lemmata.theory.distributions import mesh, sharper

CASES = json.loads((Path(__file__).parents[3] / "reference" / "networks.json").read_text())["instances"]
pytestmark = pytest.mark.parametrize("name", CASES)


@cache
def built(name):
    arguments = CASES[name]["arguments"]
    return (ridge_network if "xi" in arguments else composite_network)(**arguments)


def assert_digits(value, text):
    value, stated = Enclosure.of(value), Fraction(text)
    assert max(value.hi - stated, stated - value.lo) <= max(abs(stated), Fraction(1, 10)) / 10**29


def test_constants(name):
    net = built(name)
    inner = sharper.sharper_ridge_inner_bound if net.type == (1, 2) else sharper.sharper_composite_inner_bound
    found = net.constants | {
        "free_parameters": net.free_parameters,
        "c_bound": net.c_bound,
        "printed_error_bound": net.error_bound,
        "sharper_error_bound": net.sharper_error_bound,
        "sharper_inner_error_bound": net.value(inner),
    }
    if net.type == (2, 3):
        found["sharper_bound_on_Q_error"] = net.value(sharper.sharper_polynomial_bound)
    for key, text in CASES[name]["constants"].items():
        assert_digits(found[key], text)


def test_coefficients(name):
    net = built(name)
    rows = [
        {"mesh_t": mesh(net.N), "g_row": F[-1][-1], "c": c, "F2_row": F[1][0], "b2": b[1]}
        for F, b, c in (net.layers(exact=True), net.layers())
    ]
    for key, texts in CASES[name]["spline"].items():
        for value, text in zip(rows[0][key], texts, strict=True):
            assert_digits(value, text)
        np.testing.assert_allclose(np.array(rows[1][key], float), np.array(texts, float), atol=1e-13)


def test_outputs(name):
    net, case = built(name), CASES[name]["measure"]
    mu = Measure(case["atoms"], case["weights"])
    assert_digits(net.enclose_inner(mu), case["S_tilde"])
    assert_digits(net.target.enclose_inner(mu), case["L_G"])
    assert_digits(net.enclose(mu), case["network_output"])
    assert_digits(net.target.enclose(mu), case["target"])
    assert abs(net.dense(exact=True).enclose(mu) - Fraction(case["network_output"])).hi < Fraction(1, 10**25)
    assert [net(mu), net.dense()(mu)] == pytest.approx([float(case["network_output"])] * 2, abs=1e-11)
    assert net.target(mu) == pytest.approx(float(case["target"]), abs=1e-14)


def test_supremum(name):
    worst, stated = built(name).worst_case(), Fraction(CASES[name]["supremum"])
    assert worst.error.lo - Fraction(1, 10**28) <= stated <= worst.error.hi + Fraction(1, 10**28)
    assert worst.error.width <= Fraction(1, 10**9)
    assert built(name).error(worst.measure).lo >= worst.error.lo
    assert len(worst.measure.weights) <= 3
