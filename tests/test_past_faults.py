"""Inputs that once gave a wrong answer under default settings, one or two of each kind."""

import math
from fractions import Fraction

import pytest
import sympy
from lemmata.checks import (
    Claim,
    Lipschitz,
    Status,
    agree,
    at_most,
    best_constant,
    check,
    prove,
    replay,
    threshold,
)
from lemmata.numerics import enclose, integral, interpolant, maximum, minimum, seminorm, sup_norm
from lemmata.numerics.enclosure import Enclosure, ToleranceError
from lemmata.theory.errors import InputError

UNIT, COUNT = {"x": "[0, 1]"}, {"n": "integers [1, 9]"}
ANGLES = {"n": "integers [0, 2]", "x": "[0, pi]"}


@pytest.mark.parametrize(
    "call",
    [
        lambda: seminorm("floor(x^2)", UNIT),
        lambda: seminorm("sign(sin(x))", UNIT, beta="1/2"),
        lambda: seminorm("piecewise(x < 0, 0, ceil(x^2))", {"x": "[-1, 1]"}),
        lambda: prove("h(p) <= 1/2", {"p": "(0, 1)"}, definitions={"h": "-p*log(p) - (1 - p)*log(1 - p)"}),
        lambda: prove(r"\sin(n+1)x \le 1", ANGLES),
        lambda: prove(r"\sin(n+1)x \ge 0", ANGLES),
        lambda: best_constant("sqrt(4 - log(log(n))) <= C*log(n)", over={"n": "integers [3, oo)"}),
        lambda: maximum("sqrt(1 - x/10^20)", {"x": "[0, oo)"}),
        lambda: minimum("1/(1 + cos(x))", {"x": "[0, 4]"}),
        lambda: maximum(
            "sqrt(x^2 - 2*x*y + y^2) + sqrt((x - 0.37)^2 + (y - 0.71)^2 - 1/2500)", UNIT | {"y": "[0, 1]"}
        ),
        lambda: integral("sqrt((x^2 - 2)^2 - 1e-40)", {"x": "[0, 2]"}),
        lambda: integral("sqrt((log(x) - 50)^2 - 4)/x^2", {"x": "[1, oo)"}),
    ],
)
def test_what_has_no_answer_is_refused(call):
    with pytest.raises((InputError, ToleranceError)):
        call()


def status_of(body, over, *examples):
    try:
        return check(Claim("claim", over=over, examples=examples, search=0)(body)).status
    except (InputError, ToleranceError):
        return None


@pytest.mark.parametrize(
    "body",
    [
        lambda n: at_most(Enclosure.of(math.sqrt(n)) ** 2, n),
        lambda n: at_most(enclose("t^2", at={"t": n**0.5}), n),
        lambda n: at_most(integral("2*x", {"x": [0, math.sqrt(n)]}), n),
    ],
)
def test_a_rounded_float_refutes_nothing(body):
    assert status_of(body, COUNT, {"n": 2}) is not Status.REFUTED


def test_a_jump_does_not_refute_a_lemma_on_lipschitz_functions():
    def body(g, N):
        return at_most(sup_norm(g - interpolant(g, N)), g.seminorm / (2 * N))

    over = {"g": Lipschitz("[-1, 1]"), "N": "integers [1, 20]"}
    assert status_of(body, over, {"g": "floor(u^2)", "N": 2}) is None


def test_nothing_false_or_undefined_is_certified():
    assert status_of(lambda: agree(enclose("exp(-30)"), enclose("exp(-60)")), {}) is Status.REFUTED
    assert status_of(lambda: at_most(maximum("sqrt(50 - log(x))", {"x": "[1, oo)"}), 8), {}) in (
        None,
        Status.UNDEFINED,
    )


def test_no_jump_and_no_hole_is_invented():
    assert 0 in seminorm("piecewise(x > 0, ceil(x^2), 1)", {"x": "[-1, 1/2]"})
    assert 1 in maximum("y", {"x": "(0, 1]", "y": "[0, sin(x)/x]"})
    assert 0 in minimum("x", {"x": "(0, 1]", "y": "[0, 1/x]"})


def test_a_name_has_one_meaning():
    assert prove("x <= e", {"x": "[0, e]"}, definitions={"e": "1/2"}).status is Status.PROVED
    over = dict.fromkeys(["pi", "Pi", "PI"], "(0, 1)")
    assert prove(sympy.pi * sympy.Symbol("pi") <= 2, over).status is Status.REFUTED
    assert prove(r"G_\infty \le G_\infty^2", {r"G_\infty": "[1, oo)"}).status is Status.PROVED


def test_the_questions_are_answered_as_written():
    assert best_constant("x < C*x", over=UNIT).unbounded
    assert not best_constant("k <= C*n", over={"n": "integers [1, oo)", "k": "integers [1, n]"}).unbounded
    found = threshold("m >= 1e-20", over={"m": "(0, oo)"})
    assert found.least
    assert 1 <= found.value * 10**20 <= 1 + Fraction(1, 10**8)


def test_printed_digits_are_known():
    text = maximum("x^20*exp(-100*x)", {"x": "[0, oo)"}, rtol=1e-6).decimal(10)
    assert float(text) == pytest.approx(2.1613e-23, rel=1e-3)


def test_a_vacuous_claim_cannot_be_relabelled():
    certificate = prove("x > 1", UNIT, given="x > 2").certificate
    with pytest.raises(InputError):
        replay(certificate | {"status": "proved"})


def test_a_witness_of_any_length_prints():
    assert len(repr(prove("log(log(n)) <= 10", {"n": "integers [3, oo)"}))) > 9000
