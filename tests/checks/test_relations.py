from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from lemmata.checks import InputError, agree, all_of, any_of, assuming, at_most, equal, less_than
from lemmata.numerics.enclosure import Enclosure

WIDE = Enclosure(Fraction(1), Fraction(3))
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
