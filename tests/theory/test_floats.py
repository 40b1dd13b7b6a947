import math
import random
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from lemmata.theory.floats import is_short, listening, refusing_rounded
from lemmata.theory.notation import NotationError, num, read_domain, read_number

read_exactly = refusing_rounded(read_number)
SHORT = [0.1, np.float64(0.1), np.float32(0.1), Decimal("0.100"), mpmath.mpf("0.1"), np.longdouble("0.1")]
ROUNDED = [
    *(1 / 3, math.pi, 0.1 + 0.2, 2.0**70, 5e-324, np.sqrt(2), np.float64(np.float32(0.1))),
    *(np.float32(2) ** 0.5, np.float32(1e-45), np.float16(0.1), np.longdouble(1) / 3),
    *(Decimal(0.1), Decimal(2).sqrt(), mpmath.sqrt(2), mpmath.mpf(0.1) * 3),  # noqa: RUF032
]


@pytest.mark.parametrize("value", SHORT, ids=repr)
def test_a_short_decimal_is_what_was_typed(value):
    assert read_exactly(value) == Fraction(1, 10)
    assert read_domain([0, value], exact=True).hi == num(Fraction(1, 10))


@pytest.mark.parametrize("value", ROUNDED, ids=repr)
def test_a_rounded_float_is_refused_in_a_claim_and_read_elsewhere(value):
    with pytest.raises(NotationError, match="looks rounded"):
        read_domain([0, value], exact=True)
    with pytest.raises(NotationError, match="looks rounded"):
        read_exactly(value)
    assert read_exactly(value, approximate=True) == Fraction(str(value))
    assert read_domain([0, value]).hi == num(Fraction(str(value)))


def test_every_decimal_of_twelve_digits_is_short():
    rng = random.Random(0)
    texts = [f"{rng.randrange(-(10**12) + 1, 10**12)}e{rng.randrange(-290, 290)}" for _ in range(500)]
    assert all(is_short(float(text)) and read_number(float(text)) == Fraction(text) for text in texts)


def test_each_listener_hears_during_its_call_only():
    outer, inner = [], []

    def job():
        return listening(inner.append, read_number)(0.5), read_number(0.25), read_number("1/3")

    listening(outer.append, job)()
    read_number(0.75)
    assert (outer, inner) == ([0.5, 0.25], [0.5])
