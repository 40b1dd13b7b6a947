import math
from fractions import Fraction

import pytest
from lemmata.numerics import Ball, Box, read_polynomial
from lemmata.numerics.distributions import decompose
from lemmata.numerics.distributions.worst_case.polynomial_maxima import largest_size
from lemmata.theory.errors import InputError


@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("x1^2 + x2^2", 2),
        ("7", 0),
        ("x^40 - 3x", 4),
        ("3*x1 + 4*x2", 5),
        ("x1 + x2 + x3", 3**0.5),
        ("x1*x2", 1),
        ("x1^2 + 4*x1*x2 - 2*x2^2 + x3^2", 6),  # the sum of |eigenvalues|
        ("(2*x1 - x2 + 2*x3)^5", 3**5),
        ("x1*x2*x3", 3**0.5 / 2),
        ("(x1^2 + x2^2)^2", 8 / 3),
        ("x1^9*x2^7 + x1*x2^3 - x2", None),
        ("(x1 + x2 + x3 + 1)^3", None),
    ],
)
def test_the_sum_is_exact_and_near_the_least_norm(text, least):
    Q, ridges = read_polynomial(text), decompose(text)
    for k in range(4):
        x = [Fraction(3 * k + 1, 7 + i * i) for i in range(Q.dimension)]
        assert ridges(x) == Q(x)
    assert all(sum(t * t for t in xi) == 1 for xi in ridges.directions)
    q = max(Q.degree, 1)
    assert len(ridges.directions) <= math.comb(Q.dimension - 1 + q, q)
    assert least is None or least - 1e-12 <= ridges.l1 <= 1.002 * least


def test_the_users_directions_are_kept_and_the_cheapest_used():
    ridges = decompose("3*x1 + 4*x2", [[1, 0], [0, 1], [0.6, 0.8], [1, 0]])
    assert ridges.gamma == ((0,), (0,), (5,), (0,))


def test_rounded_directions_are_made_exactly_unit():
    r = 0.5**0.5
    assert float(decompose("x1*x2", [[r, r], [r, -r]]).l1) == pytest.approx(1, abs=1e-14)


@pytest.mark.parametrize(
    ("directions", "cause"),
    [
        ([[1, 0], [0, 1]], "do not span"),
        ([[1, 1]], "length 1"),
        ([[0, 0]], "length 1"),
        ([[1]], "dimension"),
        ([[1, 0], [1]], "differ in length"),
    ],
)
def test_bad_directions_are_refused(directions, cause):
    with pytest.raises(InputError, match=cause):
        decompose("x1*x2", directions)


@pytest.mark.parametrize(
    ("text", "omega", "square"),
    [
        ("x1*x2", Ball(2), Fraction(1, 4)),
        ("x1 + x2 + x3", Ball(3), 3),
        ("x1^2 + x1*x2", Ball(2), None),
        ("x2^2 + x1", Ball(2), Fraction(25, 16)),  # the multiplier is an eigenvalue
        ("4 - x1^2 - x2^2 + x1", Ball(2), Fraction(17, 4) ** 2),  # inside
        ("x1*x2*x3", Ball(3), Fraction(1, 27)),
        ("(x1^2 + x2^2)*x3", Ball(3), Fraction(4, 27)),  # on a circle
        ("x1^3 - 3*x1*x2^2", Ball(2), 1),
        ("x1^4 + x2^3 + x3^4 + x4^5 + x5^6", Ball(5), 1),
        ("x1^4 - x1^2 + x2^4 - x2^2", Ball(2), Fraction(1, 4)),  # stationary on the sphere
        ("x^3 - x", Ball(1), Fraction(4, 27)),
        ("x^3 - x", Ball(1, "1/2", ["1/2"]), Fraction(4, 27)),  # odd, on an Omega that is not symmetric
        ("x^3 - x - 1/10", Box(["-1/2"], ["1/2"]), Fraction(19, 40) ** 2),
        ("x1*x2^3 - x1*x2", Box([0, "-1/2"], ["1/2", "1/2"]), Fraction(3, 16) ** 2),
        ("x1*x2^3 - x1*x2", Box([0, 0], ["1/2", "1/2"]), Fraction(3, 16) ** 2),
        ("x1 + x2^2", Ball(2, "1/4", ["1/2", 0]), Fraction(9, 16)),
        ("x1*x2 - x3^2", Box([0, "-1/2", 0], ["1/2"] * 3), Fraction(1, 4)),
    ],
)
def test_the_size_of_a_polynomial_on_omega(text, omega, square):
    size = largest_size(read_polynomial(text), omega)
    assert size.width < Fraction(1, 10**30)
    assert square in size * size if square else 2 in (2 * size - 1) * (2 * size - 1)
