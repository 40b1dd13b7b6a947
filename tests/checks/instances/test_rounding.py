"""No rounded float decides a verdict, whichever way it comes in."""

import functools
import math
from decimal import Decimal
from fractions import Fraction
from math import sqrt as float_sqrt

import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmata.checks import (
    Claim,
    Hoelder,
    InputError,
    Lipschitz,
    Measures,
    Space,
    at_most,
    check,
    equal,
    exp,
    less_than,
    log,
    prove,
    sqrt,
)
from lemmata.numerics import (
    Box,
    Enclosure,
    Function,
    Measure,
    Polynomial,
    enclose,
    integral,
    maximum,
    read_polynomial,
    seminorm,
)
from lemmata.numerics.enclosure import ball, interpolation_error, precision
from lemmata.numerics.regions.rigorous import box
from lemmata.theory import Constant
from lemmata.theory.notation import read_number

ROOT_2 = math.sqrt(2)
TENTH = 0.1
SAME = Constant.define("S", "S", "", "", sympy.Symbol("a"))


def verdict_at(body, n=2, search=0):
    return check(Claim("c", over={"n": "integers [1, 999]"}, body=body, examples=[{"n": n}], search=search))


def through_ball(x):
    with precision(128):
        return Enclosure.of(ball(x))


# Each gives back the number that it is handed, as an exact value or an enclosure.
DOORS = {
    "of": Enclosure.of,
    "ends": lambda x: Enclosure(x, x),
    "max": lambda x: Enclosure.of(0).max(x),
    "at": lambda x: enclose("t", at={"t": x}),
    "source": enclose,
    "integral": lambda x: integral("1", {"t": [0, x]}),
    "maximum": lambda x: maximum("t", {"t": [0, x]}),
    "seminorm": lambda x: seminorm("t^2/2", {"t": [0, x]}),
    "knots": lambda x: 2 * sqrt(interpolation_error("t^2", "t", [0, x])),
    "read_number": read_number,
    "beta": lambda x: Function("u", beta=x).beta,
    "interval": lambda x: Function("u", [0, x]).ends[1],
    "assumed seminorm": lambda x: Function("u", seminorm=x).seminorm,
    "polynomial": lambda x: Polynomial.of(1, {(0,): x}).constant,
    "row": lambda x: Box([0], [x]).hi[0],
    "constant": lambda x: SAME(a=x),
    "region": lambda x: box(0, x).volume,
    "ball": through_ball,
}
THIRDS = [1 / 3, np.float32(1 / 3), np.float64(1 / 3), Decimal(1) / 3, mpmath.mpf(1) / 3]


@pytest.mark.parametrize(
    "door", [*DOORS.values(), lambda x: Measure([x]).exact().mean[0]], ids=[*DOORS, "mu"]
)
def test_no_door_lets_a_rounded_float_decide(door):
    for third in THIRDS:
        for bound in (0, 1):  # one would be refuted, and one certified
            verdict = verdict_at(lambda n, third=third, bound=bound: at_most(door(third), bound))
            assert verdict.status == "undecided"
            assert any("rounded float" in line and "sqrt" in line for line in verdict.evidence)


@pytest.mark.parametrize("door", DOORS.values(), ids=DOORS)
def test_every_door_reads_a_short_decimal_as_typed(door):
    margin = Fraction(1, 10**30)
    assert verdict_at(lambda n: less_than(door(0.1), Fraction(1, 10) + margin)).status == "certified"
    assert verdict_at(lambda n: at_most(door(TENTH), Fraction(1, 10) - margin)).status == "refuted"


@functools.cache
def cached_root(n):
    return Fraction(math.sqrt(n))


@pytest.mark.parametrize(
    ("body", "n"),
    [
        (lambda n: at_most(Enclosure.of(math.sqrt(n)) ** 2, n), 2),
        (lambda n: at_most(enclose("t^2", at={"t": n**0.5}), n), 2),
        (lambda n: at_most(enclose("t^2", at={"t": n ** Fraction(1, 2)}), n), 2),
        (lambda n: at_most(integral("2*x", {"x": [0, math.sqrt(n)]}), n), 2),
        (lambda n: at_most(int(enclose("sqrt(2)") < ROOT_2), 0), 2),
        (lambda n: at_most(1, int(ROOT_2 in enclose("sqrt(2)"))), 2),
        (lambda n: at_most(2, read_polynomial("sqrt(2)*x")([1]) ** 2), 2),
        # Floats that round to a short value
        (lambda n: less_than(0, Enclosure.of(math.exp(-n))), 800),
        (lambda n: less_than(0, Enclosure.of(float(exp(-n)))), 800),
        (lambda n: less_than(1, Enclosure.of(1.0 + 1e-20 * n)), 2),
        # Ways past lemmata
        (lambda n: at_most(Fraction(math.sqrt(n)) ** 2, n), 2),
        (lambda n: at_most(Fraction(float_sqrt(n)) ** 2, n), 2),
        (lambda n: at_most(Fraction(np.sqrt(n)) ** 2, n), 2),
        (lambda n: at_most(Fraction(n**0.5) ** 2, n), 2),
        (lambda n: at_most(Fraction(ROOT_2) ** 2, n), 2),
        (lambda n: at_most(cached_root(n) ** 2, n), 2),
        (lambda n: at_most(sum(Fraction(math.sqrt(k)) ** 2 for k in [n]), n), 2),
        (lambda n: at_most(enclose(f"{math.sqrt(n)}^2"), n), 2),
        (lambda n: at_most(enclose("pi"), Fraction(2 * math.pi) / 2), 2),
        (lambda n: at_most(10 * Fraction(0.1), 1), 2),
        (lambda n: less_than(5 ** (math.ceil(math.log(n, 5)) - 1), n), 125),
        (lambda n: at_most(sympy.sqrt(sympy.Float(n)) ** 2, n), 2),
        (lambda n: at_most(sympy.ceiling(SAME(a=sympy.Float(n) - 1e-30)), n), 2),
    ],
)
def test_a_true_claim_is_not_decided_by_rounding(body, n):
    verdict = verdict_at(body, n)
    assert verdict.status == "undecided"
    assert any("from lemmata" in line for line in verdict.evidence)


def test_a_constant_that_was_rounded_beforehand_is_not_exact():
    square = Enclosure.of(ROOT_2) ** 2
    assert verdict_at(lambda n: at_most(square, n)).status == "undecided"


def test_the_search_cannot_confirm_a_rounded_witness_and_says_why():
    verdict = verdict_at(lambda n: at_most(Fraction(math.sqrt(n)) ** 2, n), 1, search=30)
    assert verdict.status == "undecided"
    assert "math.sqrt" in verdict.evidence[0]


def test_a_declared_witness_that_looks_false_keeps_a_claim_from_being_certified():
    def body(n):
        return at_most(Enclosure.of(n / 3.0) if n > 1 else 0, 1)

    claim = Claim("c", over={"n": "integers [1, 9]"}, body=body, examples=[{"n": 1}], search=0)
    claim.erratum("false", repair=Claim("r", "1 <= 2"), witness={"n": 7})
    assert check(claim).status == "undecided"


def either_root(x):
    return math.sqrt(x) if isinstance(x, float) else Enclosure.of(x).sqrt()


@pytest.mark.parametrize(
    "body",
    [
        lambda n: less_than(5 ** (math.ceil(log(n, 5)) - 1), n),
        lambda n: less_than(0, exp(-8 * n)),
        lambda n: at_most(math.floor(sqrt(n)) ** 2, n),
        lambda n: at_most(either_root(n), n),
        lambda n: at_most(maximum("x*exp(-x)", {"x": [0, math.inf]}, tol=1e-9 / 3), n),
        lambda n: equal(Enclosure.of(Decimal("0.1")) * Fraction(0.5) * (n % 7) / (n % 7), Fraction(1, 20)),
    ],
)
def test_what_is_exact_is_still_certified(body):
    assert verdict_at(body, 125).status == "certified"


def test_the_search_may_hand_its_floats_to_anything():
    def body(x):
        return at_most(integral("2*t", {"t": [0, x]}) + enclose("t", {"t": x}) + sympy.sqrt(x), 3)

    assert check(Claim("c", over={"x": "(0, 1]"}, body=body, search=10)).status == "tested"
    assert check(Claim("c", over={"x": "(0, 2]"}, body=body, search=10)).status == "refuted"
    assert (
        check(Claim("c", over={"x": "[0, 2]"}, body=lambda x: at_most(sympy.sqrt(x), 1))).status == "refuted"
    )


@pytest.mark.parametrize(
    "declare",
    [
        lambda x: prove("t >= 0", {"t": [x, 1]}),
        lambda x: prove("t >= 0", {"t": "[0, 1]"}, witness={"t": x}),
        lambda x: check(Claim("c", over={"t": "[0, 1]"}, body=lambda t: at_most(0, t), examples=[{"t": x}])),
        lambda x: check(
            Claim("c", over={"m": Measures()}, body=lambda m: at_most(0, 1), examples=[{"m": [x]}])
        ),
        lambda x: Lipschitz([x, 1]),
        lambda x: Hoelder(beta=x),
    ],
)
@pytest.mark.parametrize("third", THIRDS[:4], ids=repr)
def test_a_claim_refuses_a_rounded_float_and_takes_a_short_one(declare, third):
    declare(type(third)("0.25"))
    with pytest.raises(InputError, match="looks rounded"):
        declare(third)


@pytest.mark.parametrize("omega", [Box([1 / 3], [1]), "[1/sqrt(2), 1]"])
def test_measures_refuse_a_set_whose_edge_was_rounded(omega):
    with pytest.raises(InputError, match="looks rounded"):
        Measures(omega)


@pytest.mark.parametrize(
    ("example", "mean"),
    [([0.1, 0.2, 0.6], "3/10"), (["1/3", 0.5], "5/12"), (([0, 0.5, 1], [0.01, 0.29, 0.7]), "169/200")],
)
def test_a_measure_in_short_decimals_is_an_exact_example(example, mean):
    def body(mu):
        return equal(mu.mean[0], Fraction(mean))

    claim = Claim("c", over={"mu": Measures()}, body=body, examples=[{"mu": example}], search=0)
    assert check(claim).status == "certified"


def test_floats_that_a_space_draws_decide_nothing():
    space = Space("floats", lambda: st.floats(1, 2))
    claim = Claim("c", over={"x": space}, body=lambda x: at_most(Enclosure.of(x), 0), search=5)
    assert check(claim).status == "undecided"


def test_numerical_work_takes_its_floats_as_they_come():
    assert 1 in maximum("sin(x)", {"x": [0, math.pi]})
    assert enclose("2^-30") == 2**-30
    assert enclose("1/10") == 0.1
    assert 0.1 in enclose("1/10")


@settings(max_examples=200, derandomize=True, database=None)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_the_enclosure_of_a_float_holds_what_it_prints_as(x):
    found = Enclosure.of(x)
    assert Fraction(repr(x)) in found
    assert x in found
    assert found.width <= 2 * Fraction(math.ulp(x))
