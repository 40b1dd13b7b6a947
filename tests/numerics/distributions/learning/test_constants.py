import json
import math
from fractions import Fraction
from functools import cache
from pathlib import Path

import mpmath
import pytest
from lemmata.numerics.distributions import learning_constants
from lemmata.theory.distributions import oracle_bound, rates
from lemmata.theory.errors import InputError
from lemmata.theory.notation import to_sympy

REFERENCE = json.loads((Path(__file__).parents[3] / "reference" / "learning.json").read_text())["instances"]


@cache
def computed(name):
    return learning_constants(**REFERENCE[name]["inputs"])


def agrees(value, expected):
    expected = Fraction(expected)
    return max(abs(value.lo - expected), abs(value.hi - expected)) <= abs(expected) / 10**25


@pytest.mark.parametrize("form", ["printed", "repaired"])
@pytest.mark.parametrize("name", REFERENCE)
def test_the_reference_values(name, form):
    constants, expected = getattr(computed(name), form), REFERENCE[name]["common"] | REFERENCE[name][form]
    assert [key for key, value in constants.items() if not agrees(value, expected[key])] == []
    assert constants.value(rates.restriction, 1).lo > 0
    for cells in (1, 3):
        m = expected[f"least_m_with_N_ge_{cells}"]
        assert cells <= constants.at(m).N
        assert m == cells or cells - 1 == constants.at(m - 1).N
    assert constants.at(m).admissible
    assert agrees(constants.at(m).n, expected["n_before_ceiling_there"])
    assert agrees(constants.at(m).bound, expected["risk_bound_there"])


@pytest.mark.parametrize("name", REFERENCE)
def test_the_two_thresholds(name):
    constants, expected = computed(name).repaired, REFERENCE[name]["repaired"]
    assert constants.least_m == expected["least_m_with_N_ge_3"]
    assert not constants.at(constants.least_m - 1).admissible
    crossing = expected["real_m_where_bound_equals_4M2"]
    assert constants.useful_m == math.ceil(Fraction(crossing))
    assert agrees(constants.value(rates.bag_size, Fraction(crossing)), expected["n_before_ceiling_at_that_m"])


def test_the_dense_constants_against_their_definitions():
    dense = computed("poly_mean").dense
    with mpmath.workdps(50):
        A2 = 75 * (mpmath.log(mpmath.mpf(40) * 20275200000 * 80**2 / 33**2) + 6) + 675
        A4 = mpmath.root(3 * 33**2 / (4096 * A2), 4)
        A7 = 18 * 33**2 * 4 / A4**2 / 4 + 2304 * 37**2
        assert agrees(dense["A7"], str(A7))
        assert agrees(dense.at(10**12).bound, str(A7 * mpmath.log(10**12) / 10**6))
        assert dense.least_m == int(mpmath.ceil((3 / A4) ** 4))


def test_a_restriction_that_fails_for_small_m():
    printed = learning_constants("x1", "u", "u", M=10**6).printed
    assert not printed.at(1).admissible
    assert [printed.at(printed.least_m + k).admissible for k in (-1, 0)] == [False, True]


def test_constants_that_are_not_real():
    steep = learning_constants("x1", "u", "sin(10^10*u)")
    assert steep.printed["A1"].decimal(5) == "-70.655"
    assert [steep.printed[f"A{k}"] for k in (4, 5, 6, 7)] == [None] * 4
    assert (steep.printed.at(5), steep.printed.least_m, steep.printed.useful_m) == (None, None, None)
    assert steep.repaired["A7"] > 0
    constant = learning_constants("x1", "u", "1").repaired
    assert (constant["C1"], constant["A1"], constant["A7"]) == (0, None, None)


def test_sizes_beyond_the_floats():
    constants = learning_constants("x1", "u", "u", beta="1/100").repaired
    choice = constants.at(constants.useful_m)
    assert choice.m > 10**400 and choice.n > 10**6000
    assert choice.admissible and 4 - Fraction(1, 10**20) < choice.bound < 4


@pytest.mark.parametrize("form", ["repaired", "dense"])
@pytest.mark.parametrize("name", REFERENCE)
def test_the_oracle_inequality_is_within_the_tail_bound(name, form):
    """The two ends of the chain of Theorem 5, with nothing between them."""
    constants = getattr(computed(name), form)
    choice = constants.at(1000 * constants.least_m)
    with mpmath.workdps(40):
        at = {key: mpmath.mpf(value.decimal(30)) for key, value in constants.items()}
        at |= {"M": 1, "m": choice.m, "N": int(choice.N.lo), "n": int(choice.n.hi)}
        at["beta"] = Fraction(REFERENCE[name]["inputs"]["beta"])
        at["epsilon"] = to_sympy(rates.LEAST_EPSILON).evalf(30, subs=at)
        at |= {"h_sup": at["C1"] + 1, "h_risk": to_sympy(rates.APPROXIMATION_ERROR**2).evalf(30, subs=at)}
        tail = to_sympy(rates.tail_bound(form, "t")).subs(at | {"t": 9 * at["epsilon"]})
        assert oracle_bound.form(form).subs(at).evalf() <= tail


@pytest.mark.parametrize(
    "change", [{"M": 0}, {"beta": 2}, {"Q": "sin(x1)"}, {"g": "sqrt(abs(u))"}, {"f": "1/u"}]
)
def test_bad_instances_are_refused(change):
    with pytest.raises(InputError):
        learning_constants(**{"Q": "x1", "g": "u", "f": "u", **change})
