"""Inputs that invite a wrong answer, each with the right one."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy
from lemmata.checks import InputError, best_constant, prove, replay, threshold
from lemmata.numerics.deadline import OutOfTime, deadline
from lemmata.numerics.enclosure import (
    ToleranceError,
    TooLarge,
    Undefined,
    enclose,
    integral,
    maximum,
    precision,
    seminorm,
)
from lemmata.numerics.enclosure.integrals import complex_balls
from lemmata.theory.notation import NotationError, read_formula

COUNTS = {"n": "integers [1, oo)"}


@pytest.mark.parametrize(
    "text",
    [
        r"0 \le a \wedge b \le a",
        "a + b ≥ a ∨ b ≥ a",
        r"0 \le a \wedge 1 \le 1",
        r"n = a \vee b \ge a",
        "a^1/2 <= b",
        "n^-1/2 <= 1",
        "a^1/n <= b",
        "3!=7",
        "n!=n*gamma(n)",
    ],
)
def test_a_text_with_two_readings_is_refused(text):
    with pytest.raises(NotationError, match="may"):
        read_formula(text, "abn")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a ≥ 0 ∧ b ≥ 0", "a >= 0 and b >= 0"),
        (r"a = b \vee a = n", "a == b or a == n"),
        (r"a \le b \land b \le n", "a <= b and b <= n"),
        (r"(a \le b) \wedge (b \le n)", "a <= b and b <= n"),
        ("a^2/2 <= n^(-1)/2", "(a^2)/2 <= (n^(-1))/2"),
        ("n!=0", "n != 0"),
    ],
)
def test_its_plain_neighbour_is_read(text, meaning):
    assert read_formula(text, "abn") == read_formula(meaning, "abn")


@pytest.mark.parametrize(
    ("name", "domain"),
    [("pi", [0, sympy.pi]), ("oo", r"[0, \infty)"), ("log", "[0, ln(20)]"), ("abs", "[0, |3|]")],
)
def test_a_variable_does_not_capture_a_name_in_a_domain(name, domain):
    verdict = prove("x < 2", {name: "[0, 1]", "x": domain})
    assert verdict.status == replay(verdict.certificate).status == "refuted"


def test_a_rounded_end_does_not_refute_a_claim():
    with pytest.raises(NotationError, match="rounded"):
        prove("x >= 1/3", {"x": [1 / 3, 1]})
    assert prove("x >= 1/10", {"x": [0.1, float("inf")]}).status == "proved"


def test_a_best_constant_does_not_rest_on_an_assumption_that_the_domain_denies():
    x, C = sympy.symbols("x C", positive=True)
    with pytest.raises(NotationError, match="assumes"):
        best_constant(abs(x), 1, {"x": "[-2, 1]"})  # SymPy has already dropped the bars
    assert best_constant(x**2 <= C * x, over={"x": "(0, 2]"}).hi == 2


def test_a_threshold_stays_within_an_open_domain():
    found = threshold("1/x > 0", over={"x": "(0, oo)"})
    assert (found.value, found.least, found.last_failure) == (0, True, None)


def test_a_threshold_is_not_called_least_when_the_start_is_in_doubt():
    found = threshold("n >= 1", over={"n": "integers [sqrt(2)*sqrt(8), oo)"})
    assert found.value >= 4
    assert found.least == (found.value == 4)


def test_hypotheses_that_exclude_all_large_values_give_no_threshold():
    with pytest.raises(InputError, match="large n"):
        threshold("n >= 20", over=COUNTS, given="n <= 10")


def test_a_threshold_passes_over_values_that_the_hypotheses_exclude():
    found = threshold("n >= 20", over=COUNTS, given="n <= 10 or n >= 50")
    assert (found.value, found.least) == (11, True)


def test_a_threshold_of_twenty_digits_is_the_least(oracle):
    found = threshold("10*log(n) <= n^(1/8)", over=COUNTS)
    holds = [10 * oracle.mp.log(n) <= oracle.mp.root(n, 8) for n in (found.value - 1, found.value)]
    assert (found.least, holds) == (True, [False, True])


@pytest.mark.parametrize("angle", ["x", "x^2"])
def test_a_jump_at_a_point_with_no_value_has_no_seminorm(angle):
    with pytest.raises((Undefined, ToleranceError)):
        seminorm(f"atan(cos({angle})/(1 - sin({angle})))", {"x": "[0, 2]"})


def test_a_point_with_no_value_at_an_open_end_is_no_jump():
    assert float(seminorm("x^2/(1 - cos(x))", {"x": "(0, 1]"}, tol=1e-6)) == pytest.approx(0.36876, abs=1e-4)


def test_equal_sides_of_a_condition_must_still_have_values():
    with pytest.raises(Undefined):
        integral("piecewise(sqrt(x) <= sqrt(x), 1, 0)", {"x": "[-1, 1]"})


def test_the_place_of_a_maximum_may_be_a_long_integer():
    place = 10**30 + 710_000
    found = maximum(f"-1 - (2*10^9*(n - {place}))^2", {"n": "integers"}, tol=1e-6)
    assert (found, found.at) == (-1, {"n": place})


@pytest.mark.parametrize(
    "integrand", ["(1 + x)^1000000", "exp(" * 90 + "x" + ")" * 90], ids=["power", "tower"]
)
def test_an_astronomical_integrand_is_refused(integrand):
    with pytest.raises(TooLarge):
        integral(integrand, {"x": "[0, 1]"})


@pytest.mark.parametrize("options", [{"bits": 10**8}, {"bits": "64"}, {"at": [1]}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        enclose("pi", **options)


def test_an_interrupt_inside_the_integrator_stays_an_interrupt(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(complex_balls, "_complex_rule", lambda _: interrupt)
    with pytest.raises(KeyboardInterrupt):
        integral("exp(sin(x))", {"x": "[0, 1]"})


def test_a_timeout_holds_while_another_thread_computes():
    def hurried():
        with deadline(0.01):
            return enclose("pi")

    with ThreadPoolExecutor(1) as pool, precision(64):
        assert isinstance(pool.submit(hurried).exception(timeout=10), OutOfTime)


def test_threads_do_not_disturb_each_other():
    jobs = [
        lambda: prove("log(1 + x) <= x", {"x": "(-1, oo)"}).certificate,
        lambda: prove("x^2 + y^2 + z^2 >= x*y + y*z + x*z", dict.fromkeys("xyz", "reals")).certificate,
        lambda: maximum("sin(x) + cos(3*x)", {"x": "[0, 7]"}, tol=Fraction(1, 10**60)),
        lambda: integral("exp(-x^2)", {"x": "[0, oo)"}),
        lambda: enclose("pi", bits=8),
    ]
    # Alone in a new thread, since this one's Arb may keep sharper quadrature nodes from earlier tests.
    with ThreadPoolExecutor(1) as single:
        alone = list(single.map(lambda job: job(), jobs))
    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(lambda job: job(), jobs * 2)) == alone * 2


def test_a_value_must_meet_the_assumptions_of_its_symbol():
    x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True)
    assert enclose(abs(x) + sympy.floor(n), {"x": "1/2", "n": -2}) == Fraction(-3, 2)
    for at in ({"x": -2, "n": 1}, {"x": 1, "n": "1/2"}):
        with pytest.raises(InputError):
            enclose(abs(x) + sympy.floor(n), at)


def test_a_slope_whose_sign_changes_in_no_one_factor():
    t = "(exp(-x^2) - exp(-1000000000000000000000000099999^2))"
    claim = f"1 + {t[1:-1]} < exp{t} + 1e-30"
    assert prove(claim, {"x": "[-1, oo)"}).status == "proved"
