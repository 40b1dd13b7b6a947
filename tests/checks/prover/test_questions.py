import math
import operator
import random
from fractions import Fraction

import pytest
from lemmata.checks import InputError, best_constant, replay, threshold
from lemmata.numerics import Undefined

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


TRIANGLE = {"n": "integers [1, oo)", "k": "integers [1, n]"}


@pytest.mark.parametrize(
    ("inequality", "over"),
    [
        ("sqrt(4 - log(log(n))) <= C*log(n)", {"n": "integers [3, oo)"}),
        ("sqrt(1 - x/10^20) <= C", POSITIVE),
        ("sqrt(x - 1) <= C*(x - 2)^2", {"x": "[0, 3]"}),
        ("x/x <= C", {"x": "[0, 1]"}),
    ],
)
def test_no_constant_is_given_for_what_has_no_value(inequality, over):
    with pytest.raises(Undefined):
        best_constant(inequality, over=over)


@pytest.mark.parametrize("inequality", ["x < C*x", "C*x^2 > 1 - cos(x)"])
def test_a_strict_inequality_has_no_constant_where_both_sides_vanish(inequality):
    found = best_constant(inequality, over={"x": "[0, 1]"})
    assert (found.unbounded, found.at) == (True, {"x": 0})


@pytest.mark.parametrize("given", [(), "x > 1"])
def test_a_strict_inequality_is_proved_above_its_infimum(given):
    found = best_constant("x < C*x", over=POSITIVE, given=given)
    assert found.lo == 1 < found.hi <= 1 + Fraction(1, 10**6)
    assert " < " in replay(found.verdict.certificate).statement


def test_an_integer_may_end_at_another():
    assert best_constant("k <= C*n", over=TRIANGLE).hi == 1
    assert best_constant("k^2 <= C*n", over=TRIANGLE).unbounded


@pytest.mark.parametrize(
    ("over", "given", "cause"),
    [
        (POSITIVE | {"C": "(0, oo)"}, (), "do not declare"),
        (POSITIVE, "x < 0", "no point"),
        ({"x": "[0, 1]", "y": "[2, x]"}, (), "no point"),
        ({"x": "[-1e-30, 1]"}, (), "negative"),
        ({"x": [0, 1 / 3]}, (), "rounded"),
    ],
)
def test_best_constant_says_why_the_question_has_no_answer(over, given, cause):
    with pytest.raises(InputError, match=cause):
        best_constant("x <= C*x", over=over, given=given)


@pytest.mark.parametrize("seed", range(16))
def test_the_best_constant_on_a_few_integers_is_that_of_trying_them_all(seed):
    rng = random.Random(seed)
    a, b, pole = rng.randint(-2, 3), rng.randint(0, 7), rng.choice([2, 9, 9, 9])
    sign, holds = rng.choice([("<", operator.lt), ("<=", operator.le)])
    top, skipped = rng.choice("])"), rng.choice([0, 2, b])
    over = {"n": "integers [1, 4]", "k": f"integers [1, n{top}"}
    points = [(n, k) for n in range(1, 5) for k in range(1, n + (top == "]")) if n != skipped]
    question = (f"({a}*k - n)/({pole} - n) {sign} C*(n - {b})^2", None, over, f"n != {skipped}")
    if any(n == pole for n, _ in points):
        with pytest.raises(Undefined):
            best_constant(*question)
        return
    sides = [(Fraction(a * k - n, pole - n), (n - b) ** 2) for n, k in points]
    found = best_constant(*question)
    assert found.unbounded == any(right == 0 and not holds(left, 0) for left, right in sides)
    if not found.unbounded:
        assert found.lo <= max(left / right for left, right in sides if right) <= found.hi
        assert all(holds(left, found.hi * right) for left, right in sides)


@pytest.mark.parametrize("seed", range(10))
def test_a_real_threshold_is_least_to_nine_digits_at_any_scale(seed):
    rng = random.Random(seed)
    edge = rng.choice([1, -1]) * rng.randint(1, 9) * Fraction(10) ** rng.choice([-60, -20, -3, 0, 30])
    sign, holds = rng.choice([(">", operator.gt), (">=", operator.ge)])
    domain = rng.choice(["reals", "(0, oo)", "[0, oo)"]) if edge > 0 else "reals"
    found = threshold(f"m {sign} {edge}", over={"m": domain})
    assert holds(found.value, edge)
    assert found.least
    assert found.value - edge <= abs(found.value) / 10**9


@pytest.mark.parametrize(
    ("claim", "domain", "least"),
    [
        ("m >= 0", "reals", True),
        ("m > 0", "[0, oo)", False),
        ("m >= -1e-500", "reals", False),
    ],
)
def test_a_threshold_near_zero_is_least_only_if_that_is_proved(claim, domain, least):
    found = threshold(claim, over={"m": domain})
    assert (found.least, found.verdict.status) == (least, "proved")
    assert 0 <= found.value <= Fraction(1, 10**100)


def test_a_tiny_threshold():
    found = threshold("m >= 1e-20", over={"m": "(0, oo)"})
    assert found.least
    assert 1 <= found.value * 10**20 <= 1 + Fraction(2, 10**9)


@pytest.mark.parametrize("hole", [5, 10**30])
def test_a_threshold_lies_past_every_point_without_a_value(hole):
    found = threshold(f"1/(m - {hole})^2 > 0", over=COUNTS)
    assert (found.value, found.least) == (hole + 1, True)


def test_a_threshold_beyond_the_search_is_not_denied():
    found = threshold("m >= 10^3900", over=COUNTS)
    assert (found.value, found.least, found.verdict.status) == (None, False, "undecided")
