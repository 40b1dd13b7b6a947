import pickle
import threading
from fractions import Fraction as F

import flint
import pytest
from lemmata.numerics.enclosure import (
    Enclosure,
    Evaluator,
    Overlap,
    ToleranceError,
    TooLarge,
    Undefined,
    ball,
    derivative,
    enclose,
    ends,
    maximum,
    precision,
)
from lemmata.numerics.enclosure.algebra.rationals import simplest_between
from lemmata.numerics.enclosure.arithmetic import intervals as iv
from lemmata.numerics.enclosure.intervals import span
from lemmata.theory.errors import InputError
from lemmata.theory.notation import read_expression, read_formula


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sqrt(9/4)", F(3, 2)),
        ("8^(-2/3)", F(1, 4)),
        ("log(1) + 0^0", 1),
        ("floor(-7/2) + ceil(exp(1))", -1),
        ("factorial(5) + binomial(1/2, 2)", 120 - F(1, 8)),
        ("ceil(log(8)/log(2))", 3),
        ("sin(7*pi/6) + cos(pi) + tan(3*pi/4)", F(-5, 2)),
        ("sqrt(2)^2 + exp(log(3))", 5),
        ("(-1)^(10^30 + 1)", -1),
        ("0.1 + 0.2", F(3, 10)),
    ],
)
def test_plainly_rational_values_are_exact(text, value):
    assert enclose(text) == value


@pytest.mark.parametrize(
    "text", ["1/0", "0*log(0)", "(-8)^(1/3)", "0^(-1)", "gamma(-2)", "tan(pi/2)", "asin(pi)"]
)
def test_no_real_value(text):
    with pytest.raises(Undefined):
        enclose(text)


def test_doubt_is_not_taken_for_no_value():
    with pytest.raises(ToleranceError):
        enclose("1/(sqrt(2)*sqrt(3) - sqrt(6))")


@pytest.mark.parametrize("text", ["9^9^9^9", "exp(exp(exp(10)))", "factorial(10^9)", "-2^(10^100)"])
def test_astronomical_values_are_refused(text):
    with pytest.raises(TooLarge):
        enclose(text)


def test_astronomical_parts_and_cancellation():
    assert enclose("exp(-10^15)").lo == 0 < enclose("exp(-10^15)").hi < F(1, 10**1000)
    assert enclose("log(9^9^9)").overlaps(9**9 * enclose("log(9)"))
    assert abs(enclose("(exp(x) - 1 - x)/x^2", {"x": "1e-150"}) - F(1, 2)) < F(1, 10**35)


def test_arithmetic_of_enclosures():
    root = Enclosure.of(2).sqrt()
    assert 2 in root * root and 2 in root**2 and 1 in root.log().exp() / root
    assert (1 - root).hi < 0 < (root * root).width < F(1, 10**36)
    assert (Enclosure.of(F(1, 3)) + 1) * 3 == 4
    assert abs(Enclosure(F(-3), F(2))) == Enclosure(F(0), F(3))
    assert Enclosure.max(1, root) == root and Enclosure.min(1, root) == 1
    assert root * 0.5 == pytest.approx(2**-0.5)
    assert pickle.loads(pickle.dumps(root)) == root
    assert root.decimals(4) == ("1.414", "1.415")
    with pytest.raises(Overlap):
        assert root * root <= 2
    with pytest.raises(InputError):
        Enclosure.of(float("nan"))


@pytest.mark.parametrize(
    ("lo", "hi", "digits", "text"),
    [
        ("3.14159", "3.14161", 3, "3.14"),
        ("3.14159", "3.14161", 10, "3.1416"),
        ("-1234.4", "-1233.9", 10, "-1234"),
        ("0.99996", "1.00003", 10, "1.000"),
        ("2e-23", "1.3e-17", 10, "[2e-23, 1.3e-17]"),
        ("-1e-40", "1e-40", 5, "[-1e-40, 1e-40]"),
        ("2/3", "2/3", 30, "0." + "6" * 29 + "7"),
    ],
)
def test_only_known_digits_are_printed(lo, hi, digits, text):
    assert Enclosure(F(lo), F(hi)).decimal(digits) == text


def test_formats_print_known_digits():
    wide = Enclosure(F("3.14159"), F("3.14161"))
    assert [f"{wide:6.2f}", f"{wide:.10f}", f"{wide:.8e}"] == ["  3.14", "3.1416", "3.1416"]
    assert f"{Enclosure.of(F(1, 3)):.25f}".strip("3") == "0."


def test_a_tiny_maximum_needs_a_relative_tolerance():
    problem = "x^20*exp(-100*x)", {"x": "[0, oo)"}
    assert maximum(*problem).decimal(10).startswith("[")
    assert maximum(*problem, rtol=1e-9).decimal(4) == "2.161e-23"


def test_long_products_stay_short_and_true():
    root, total = Enclosure.of(3).sqrt(), Enclosure.of(1)
    for _ in range(200):
        total *= root
    assert 3**100 in total and total.lo.denominator.bit_length() < 2000


def test_simplest_fraction():
    assert simplest_between(F(314, 100), F(315, 100)) == F(22, 7)
    assert simplest_between(F(-1, 3), F(-1, 3)) == F(-1, 3)


def test_threads_keep_their_own_precision_and_the_callers():
    before, widths = (flint.ctx.prec, flint.ctx.cap), {}

    def work(bits):
        for _ in range(30):
            maximum("x*exp(-x^2)", {"x": "[0, 2]"}, F(1, 2**bits))
            with precision(bits):
                lo, hi = ends(ball(F(1, 3)).exp())
            widths.setdefault(bits, set()).add(hi - lo)

    threads = [threading.Thread(target=work, args=(bits,)) for bits in (30, 300)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (flint.ctx.prec, flint.ctx.cap) == before
    assert all(
        len(found) == 1 and 2.0**-bits < min(found) < 2.0 ** (5 - bits) for bits, found in widths.items()
    )


@pytest.mark.parametrize(
    ("text", "side", "lo", "hi", "flags"),
    [
        ("x^2", (-1, 1), 0, 1, 0),
        ("x*x", (1, 3), 1, 9, 0),
        ("max(0, x)", (-1.25, 0.75), 0, 0.75, iv.KINK),
        ("sqrt(x)", (0, 4), 0, 2, iv.KINK),
        ("sqrt(x)", (-1, 4), 0, 2, iv.KINK | iv.PARTIAL),
        ("1/(1 - x)", (0, 1, False, True), 1, float("inf"), 0),
        ("1/(1 - x)", (0, 1), 1, float("inf"), iv.PARTIAL),
        ("log(exp(x) + exp(2*x))", (None, None), -float("inf"), float("inf"), 0),
        ("floor(x)", (0, 1, False, True), 0, 0, 0),
        ("floor(x)", (0, 1), 0, 1, iv.KINK | iv.JUMP),
        ("log(x)", (-1, 0), -float("inf"), float("inf"), iv.ROUGH),
    ],
)
def test_ranges_are_tight_and_know_their_domain(text, side, lo, hi, flags):
    with precision(64):
        found = Evaluator(text, ["x"]).range([span(*side)])
        assert (float(found[0]), float(found[1]), found[2] & iv.ROUGH) == (lo, hi, flags)


def test_a_formula_guards_what_follows():
    formula = read_formula("x <= 0 or log(x) < 1", ["x"])
    assert [enclose(formula, {"x": x}) for x in (-1, 1, 3)] == [1, 1, 0]


def test_no_series_at_a_kink_or_a_hidden_pole():
    with precision(64):
        for text in ("abs(x)", "x/x", "sqrt(x)", "0*x/(x - x)"):
            assert Evaluator(text, ["x"]).taylor([iv.point(0)], "x", 3) is None
        assert Evaluator("abs(x)", ["x"]).taylor([span(-1, 0)], "x", 3)[1] == -1


def test_derivative():
    slope = derivative(read_expression("abs(x)^3*y + max(x, 2*x)", ["x", "y"]), "x")
    assert [enclose(slope, {"x": x, "y": 5}) for x in (-2, 2)] == [-59, 62]
