import operator
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from lemmata.checks import InputError, agree, all_of, any_of, assuming, at_most, equal, less_than
from lemmata.numerics.enclosure import Enclosure, enclose

WIDE = Enclosure(Fraction(1), Fraction(3))
NOISE = Enclosure(Fraction(-1, 10**30), Fraction(1, 10**30))
TRUE, FALSE, UNKNOWN = at_most(1, 2), at_most(2, 1), at_most(WIDE, 2)


@pytest.mark.parametrize(
    ("relation", "truth"),
    [
        (at_most(Fraction(1, 3), Fraction(1, 3)), True),
        (less_than(Fraction(1, 3), Fraction(1, 3)), False),
        (equal(Fraction(2, 6), Fraction(1, 3)), True),
        (at_most(1 + Fraction(1, 10**400), 1), False),
        (at_most(WIDE, 3), True),
        (less_than(WIDE, 3), None),
        (less_than(3, WIDE), False),
        (at_most(3, WIDE), None),
        (equal(WIDE, WIDE), None),
        (equal(WIDE, 4), False),
        (at_most(1.0, 2), None),
        (equal(Decimal(1) / 3 * 3, 1), None),
        (at_most(3.0, 2), None),
        (equal(sympy.log(6), sympy.log(2) + sympy.log(3)), True),
        (less_than(sympy.log(6), sympy.log(2) + sympy.log(3)), False),
        (agree(sympy.pi, Fraction(355, 113), digits=6), True),
        (agree(sympy.pi, Fraction(355, 113), digits=8), False),
        (agree(WIDE, 2), None),
        (agree(enclose("exp(-30)"), enclose("exp(-60)")), False),
        (agree(enclose("exp(-3000)"), enclose("exp(-1500)") ** 2), True),
        (agree(0, 0), True),
        (agree(0, Fraction(1, 10**99)), False),
        (agree(NOISE, 0), None),
        (agree(NOISE, NOISE), None),
        (agree(NOISE, 0, scale=1), True),
        (agree(NOISE, 0, scale=1.0), None),
        (agree(sympy.log(6) - sympy.log(2) - sympy.log(3), 0), True),
        (agree(sympy.pi, sympy.pi + sympy.exp(-200), digits=80), True),
        (agree(sympy.pi, sympy.pi + sympy.exp(-200), digits=90), False),
        (at_most(sympy.Float(1) * sympy.pi, 2), None),
        (all_of(TRUE, UNKNOWN), None),
        (all_of(UNKNOWN, FALSE), False),
        (any_of(UNKNOWN, TRUE), True),
        (any_of(UNKNOWN, FALSE), None),
        (assuming(TRUE, FALSE), False),
        (assuming(UNKNOWN, FALSE), None),
        (assuming(FALSE, FALSE), True),
    ],
)
def test_only_exact_or_ball_arithmetic_decides(relation, truth):
    assert relation.truth() is truth


@pytest.mark.parametrize("relation", [assuming(FALSE, TRUE), at_most(0, 2, trivial=1), all_of()])
def test_what_could_not_have_failed_is_no_evidence(relation):
    assert not relation.certifies()
    assert not list(relation.tests())


@pytest.mark.parametrize(
    "misuse", [lambda: TRUE and FALSE, lambda: all_of(True), lambda: at_most(True, 1), lambda: any_of()]
)
def test_a_bool_never_stands_for_a_relation(misuse):
    with pytest.raises(InputError):
        misuse()


def test_agreement_in_floats_is_relative_too():
    assert agree(1e-30, 1e-30 * (1 + 1e-15)).looks_true()
    assert not agree(1e-30, 2e-30).looks_true()
    assert not agree(float("inf"), 1.0).looks_true()


def test_agreement_at_zero_asks_for_a_scale():
    assert "scale" in next(agree(NOISE, 0).doubts())


@pytest.mark.parametrize("digits", [0, -3, 1.5, 10**9])
def test_agreement_needs_some_digits(digits):
    with pytest.raises(InputError, match="digits"):
        agree(1, 2, digits=digits)


@settings(max_examples=300, derandomize=True, database=None)
@given(st.lists(st.integers(-2, 2), min_size=6, max_size=6), st.sampled_from([-400, 0, 400]))
def test_a_comparison_of_enclosures_is_right_about_all_their_members(ends, exponent):
    left, right = ([k * Fraction(10) ** exponent for k in sorted(side)] for side in (ends[:3], ends[3:]))
    for relation, holds in (
        (at_most, operator.le),
        (less_than, operator.lt),
        (equal, operator.eq),
        (agree, operator.eq),
    ):
        truth = relation(Enclosure(left[0], left[2]), Enclosure(right[0], right[2])).truth()
        assert truth is None or {holds(x, y) for x in left for y in right} == {truth}
