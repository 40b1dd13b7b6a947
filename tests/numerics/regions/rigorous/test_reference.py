"""Every reference value lies in its ball, to the digits that are confirmed, and the ball is narrow."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from lemmata.numerics.regions import rigorous as rg
from lemmata.theory.regions import C1, C2

REFERENCE = json.loads((Path(__file__).parents[3] / "reference" / "regions.json").read_text())


def cases(*groups):
    found = [case for group in groups for case in REFERENCE[group]]
    names = [" ".join(str(case.get(key, "")) for key in ("case", "loss", "d", "k", "r")) for case in found]
    return pytest.mark.parametrize("case", found, ids=names)


def kernel_of(case):
    return rg.Sobolev(case["k"], case["sigma"]) if "k" in case else rg.Gaussian(case["sigma"])


def problem_of(case, bits):
    regions = [rg.box(**region) for region in case["regions"]]
    return rg.Problem(regions, case["y"], kernel_of(case), case["lam"], case["loss"], bits=bits)


def assert_encloses(enclosure, text, digits):
    value = Fraction(text)
    rounding = abs(value) / 10**24
    assert enclosure.lo - rounding <= value <= enclosure.hi + rounding
    assert enclosure.width <= abs(value) / 10**digits


@cases("green")
def test_green(case):
    assert_encloses(rg.green(kernel_of(case), case["r"], case["d"], bits=80), case["value"], 24)
    for constant in (C1, C2):
        if case.get(constant.name):
            exact = constant(d=case["d"], k=case["k"], sigma=Fraction(case["sigma"]))
            assert float(exact) == pytest.approx(float(case[constant.name]), rel=1e-14)


@cases("gaussian_box", "sobolev_box", "weighted_box")
def test_kernel_mean(case):
    terms = [(each["centre"], each["width"], each["eta"]) for each in case.get("w", [])]
    weight = rg.GaussianMixture(*zip(*terms, strict=True)) if terms else 1
    a, b = (rg.box(**case[name], weight=weight) for name in "AB")
    assert_encloses(rg.kernel_mean(kernel_of(case), a, b), case["value"], 19)


@cases("average_risk")
def test_average_risk(case):
    found = rg.minimise_average_risk(problem_of(case, 128))
    assert_encloses(found.risk, case["R_m"], 16)
    assert list(map(float, found.alpha)) == pytest.approx(list(map(float, case["alpha"])), rel=1e-14)


@cases("fredholm_1d")
def test_fredholm(case):
    f = rg.minimise_risk(problem_of(case, 256))
    for x, value in zip(case["x"], case["f"], strict=True):
        assert_encloses(f(x), value, 50)
    assert_encloses(f.risk, case["R"], 50)
    assert_encloses(f.norm * f.norm, case["norm_Pf_squared"], 50)
