import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmata.numerics import Enclosure, Undefined, exp, log, norm, sqrt
from lemmata.numerics.enclosure import Overlap
from lemmata.theory.errors import InputError

SEEDED = settings(max_examples=40, derandomize=True, database=None, deadline=None)
SIZES = st.builds(
    lambda a, b, k: Fraction(a, b) * Fraction(10) ** k, *[st.integers(1, 99)] * 2, st.integers(-40, 1)
)


def assert_tightly_encloses(value, oracle, *numbers):
    with mpmath.workdps(200):
        truth = Fraction(str(oracle(*(mpmath.mpf(x.numerator) / x.denominator for x in numbers))))
    found, noise = Enclosure.of(value), abs(truth) / 10**150
    assert found.lo - noise <= truth <= found.hi + noise
    assert found.width <= abs(truth) / 10**30


@SEEDED
@given(SIZES)
def test_exact_numbers_are_enclosed_and_floats_give_floats(x):
    for function, oracle in ((sqrt, mpmath.sqrt), (exp, mpmath.exp), (log, mpmath.log)):
        y = -x if function is exp else x
        assert_tightly_encloses(function(y), oracle, y)
        assert function(float(y)) == getattr(math, function.__name__)(y)


@SEEDED
@given(
    st.lists(SIZES | SIZES.map(lambda x: -x), min_size=1, max_size=4),
    st.sampled_from([1, 2, 3, 1.5, math.inf]),
)
def test_norms(vector, p):
    def oracle(*v):
        return max(map(abs, v)) if p == math.inf else sum(abs(x) ** p for x in v) ** (1 / mpmath.mpf(p))

    assert_tightly_encloses(norm(vector, p), oracle, *vector)
    assert norm(np.array(vector, dtype=float), p) == pytest.approx(float(norm(vector, p)), rel=1e-12, abs=0)


def test_a_rational_value_is_a_fraction():
    values = [
        sqrt(4),
        sqrt("4/9"),
        sqrt(Enclosure.of(0)),
        exp(0),
        log(1),
        log(8, 4),
        norm([]),
        norm([np.int64(-2)]),
    ]
    assert values == [2, Fraction(2, 3), 0, 1, 0, Fraction(3, 2), 0, 2]
    assert {type(value) for value in values} == {Fraction}


def test_enclosures_go_in():
    assert 2 in exp(log(2))
    assert 2 in norm([sqrt(2), -sqrt(2)])
    assert norm([Enclosure(-3, 1), 4]).decimals(3) == ("4", "5")


def test_a_float_norm_neither_overflows_nor_underflows():
    assert [norm([3e200, 4e200]), norm([3e-200, 4e-200])] == pytest.approx([5e200, 5e-200], rel=1e-15, abs=0)


@pytest.mark.parametrize("kind", [float, Fraction])
@pytest.mark.parametrize(("function", "numbers"), [(sqrt, [-1]), (log, [0]), (log, [2, 1]), (log, [2, -2])])
def test_no_real_value(kind, function, numbers):
    with pytest.raises(Undefined):
        function(*map(kind, numbers))


@pytest.mark.parametrize("arguments", [([1], "1/2"), ([[1, 2]],), (3,), ("12",)])
def test_what_has_no_norm(arguments):
    with pytest.raises(InputError):
        norm(*arguments)


def test_floor_and_ceiling_do_not_pass_through_floats():
    assert math.floor(sqrt(10**34 - 1)) == 10**17 - 1
    assert math.ceil(sqrt(10**34 + 1)) == 10**17 + 1
    with pytest.raises(Overlap):
        math.floor(sqrt(2) ** 2)
