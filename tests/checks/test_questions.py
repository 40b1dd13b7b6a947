import math
from fractions import Fraction

import pytest
from lemmata.checks import InputError, best_constant, threshold

POSITIVE, COUNTS = {"x": "(0, oo)"}, {"m": "integers [1, oo)"}


@pytest.mark.parametrize(
    ("inequality", "over", "given", "truth"),
    [
        ("sin(x) <= C*x", POSITIVE, (), 1),
        ("1 - cos(x) <= C*x^2", {"x": "reals"}, (), 0.5),
        ("log(x) <= C*sqrt(x)", POSITIVE, (), 2 / math.e),
        (r"C \sqrt{m} \ge \log m", COUNTS, (), math.log(7) / math.sqrt(7)),
        ("(a + b)^2 <= a^2 + b^2", {"a": "reals", "b": "reals"}, (), 2),
        ("x + y <= C", {"x": "reals", "y": "reals"}, "x^2 + y^2 <= 1", math.sqrt(2)),
        ("-1 - x <= C*x", POSITIVE, (), -1),
    ],
)
def test_the_best_constant_is_enclosed(inequality, over, given, truth):
    found = best_constant(inequality, over=over, given=given)
    assert found.lo - 1e-15 <= truth <= found.hi + 1e-15
    assert found.hi - found.lo <= Fraction(1, 10**6)


@pytest.mark.parametrize(
    ("left", "right", "over"),
    [
        ("x", "x^2", POSITIVE),
        ("m*log(m)", "m", COUNTS),
        ("1", "abs(x)", {"x": "[-1, 1]"}),
        ("a^2 + b^2", "a*b", {"a": "(0, oo)", "b": "(0, oo)"}),
        ("-log(x)", "1", {"x": "(0, 1)"}),
    ],
)
def test_an_unbounded_ratio_is_shown_to_be(left, right, over):
    assert best_constant(left, right, over).unbounded


def test_a_ratio_that_grows_for_long_is_not_called_unbounded():
    found = best_constant("x", "1 + x/10^40", POSITIVE, tol=10**30)
    assert found.lo <= 10**40 <= found.hi < math.inf


@pytest.mark.parametrize(
    "inequality", ["x <= C*log(x)", "x <= C^2*x", "C*x <= x", "x == C", "log(x - 1) <= C*x"]
)
def test_best_constant_refuses_what_has_no_least_constant(inequality):
    with pytest.raises(InputError):
        best_constant(inequality, over=POSITIVE)


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("10*log(m) <= sqrt(m)", lambda m: 10 * math.log(m) <= math.sqrt(m)),
        ("m^3 < 2^m", lambda m: m**3 < 2**m),
        ("(m - 50)^2 > 0", lambda m: m != 50),
        ("log(log(m)) >= 0", lambda m: m >= 3),
        ("m >= 1", lambda m: m >= 1),
    ],
)
def test_the_least_threshold(claim, holds):
    found = threshold(claim, over=COUNTS)
    assert found.value == 1 + max((m for m in range(1, 10_001) if not holds(m)), default=0)
    assert found.least
    assert found.verdict.status == "proved"


def test_a_threshold_is_uniform_in_the_other_variables():
    assert threshold("a*m <= m^2 - 6", "m", COUNTS | {"a": "[0, 5]"}).value == 6


def test_a_real_threshold_is_sharp():
    found = threshold("x^2 >= 2", over=POSITIVE)
    assert 2 <= found.value**2 <= 2 + 1e-8


def test_a_claim_that_fails_for_ever_has_no_threshold():
    found = threshold("m^2 <= 100*m", over=COUNTS)
    assert (found.value, found.verdict.status) == (None, "refuted")
