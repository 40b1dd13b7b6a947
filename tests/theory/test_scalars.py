from fractions import Fraction

import numpy as np
import pytest
import sympy
from lemmata.theory.errors import InputError
from lemmata.theory.scalars import read_count, read_positive_rational


@pytest.mark.parametrize("value", [2000, 2e3, "2e3", " 2,000", np.int32(2000), sympy.Integer(2000), "4000/2"])
def test_a_count_however_it_is_written(value):
    count = read_count(value, "m")
    assert (count, type(count)) == (2000, int)


@pytest.mark.parametrize("value", [0, -1, 2.5, "2,5", True, None, "many", np.nan, np.inf, [3]])
def test_what_is_no_count_is_refused_by_name(value):
    with pytest.raises(InputError, match="m must be a positive integer"):
        read_count(value, "m")


def test_the_limits_of_a_count():
    assert read_count(0, "the degree", 4, least=0) == 0
    with pytest.raises(InputError, match="at most 4"):
        read_count(5, "the degree", 4)


def test_a_positive_number():
    assert read_positive_rational(0.1, "M") == Fraction(1, 10)
    for value in (0, "-1/2", np.nan, "x"):
        with pytest.raises(InputError, match="M must be a positive"):
            read_positive_rational(value, "M")
