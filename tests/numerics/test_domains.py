from fractions import Fraction

import numpy as np
import pytest
from lemmata.numerics import Ball, Box, Finite, read_polynomial
from lemmata.numerics.domains import read_omega
from lemmata.theory.errors import InputError


@pytest.mark.parametrize(
    ("text", "omega"),
    [
        ("ball", Ball(2)),
        (" Ball(0.5) ", Ball(2, "1/2")),
        ("[0, 1/2] × [-0.5, 1/2]**2", Box([0, -0.5, -0.5], [0.5] * 3)),
        ("{-1, 1}", Finite([-1, 1])),
        ("{(1, 0)}", Finite([[1, 0]])),
        ("{(1, 0), (0.6, 4/5)}", Finite(np.array([[1, 0], [0.6, 0.8]]))),
    ],
)
def test_text(text, omega):
    assert read_omega(text, 2) == omega


@pytest.mark.parametrize(
    "omega", ["[-1, 1]^2", "ball(2)", "{(1, 1)}", "[1, 0]", "(0, 1)", "{}", [[0, 1]], ""]
)
def test_what_is_unclear_or_outside_the_unit_ball_is_refused(omega):
    with pytest.raises(InputError):
        read_omega(omega, 2)


def test_a_rounded_corner_is_drawn_into_the_unit_ball():
    for side in (0.5**0.5, "1/sqrt(2)"):
        assert 1 - 1e-15 < sum(x * x for x in Box([0, 0], [side, side]).hi) <= 1


def test_polynomials_as_people_write_them():
    assert read_polynomial("x*y + 0.5x") == read_polynomial("x_1 (x_2 + 1/2)")
    assert read_polynomial("x", 3)([Fraction(1, 2), 5, 7]) == Fraction(1, 2)


@pytest.mark.parametrize(
    "text",
    ["sin(x)", "1/x", "x^(1/2)", "2^x", "x + x1", "x0", "u", "x^1000", "x5000", "(x1+x2+x3+x4+x5)^200"],
)
def test_what_is_no_polynomial_of_a_fair_size_is_refused(text):
    with pytest.raises(InputError):
        read_polynomial(text)
