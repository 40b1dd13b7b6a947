import math
import pickle
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import fmpq
from lemmata.numerics import Function, interpolant, sup_norm
from lemmata.numerics.curves import Curve
from lemmata.numerics.enclosure import precision
from lemmata.numerics.enclosure.arithmetic.balls import fraction
from lemmata.theory.errors import InputError


def test_any_variable_and_sympy_give_the_same_function():
    assert Function("t^2") == Function(sympy.Symbol("x") ** 2) == pickle.loads(pickle.dumps(Function("u^2")))


@pytest.mark.parametrize("N", [1, 5, 300])
def test_the_interpolation_error_of_a_parabola(N):
    g = Function("u^2")
    assert Fraction(1, 4 * N * N) in sup_norm(g - interpolant(g, N))
    assert sup_norm(g.rough - interpolant(g.rough, N)) == pytest.approx(1 / (4 * N * N))


def test_other_differences_take_the_general_route():
    g, h = Function("u^2"), Function("u^2 + 1")
    assert 1 in sup_norm(h - interpolant(g, 2))
    assert Fraction(1, 8) in sup_norm(2 * (g - interpolant(g, 2)))


def test_irrational_ends():
    g = Function("sin(u)", "[0, pi]")
    peak = math.acos(2 / math.pi)
    assert float(sup_norm(g - interpolant(g, 1))) == pytest.approx(math.sin(peak) - 2 * peak / math.pi)


def test_bad_functions_are_refused():
    for attempt in (
        lambda: Function("sqrt(abs(u))").seminorm,
        lambda: Function("u*v"),
        lambda: Function(math.sin),
        lambda: Function("u", "(0, 1)"),
        lambda: Function("u", beta=2),
        lambda: Function("u")(2),
        lambda: Function("u") - Function("u", "[0, 1]"),
    ):
        with pytest.raises(InputError):
            attempt()


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("sin(5*u)", lambda u: mpmath.sin(5 * u)),
        ("abs(u - 1/3)", lambda u: abs(u - mpmath.mpf(1) / 3)),
        ("abs(u - 1/3)^(1/4)", lambda u: abs(u - mpmath.mpf(1) / 3) ** 0.25),
        ("1/(u^2 - u + 1)", lambda u: 1 / (u * u - u + 1)),
    ],
)
@pytest.mark.parametrize("ends", [(-300, 300), (30, 35), (50, 51)])
def test_a_chord_holds_the_curve(text, oracle, ends):
    a, b = (fmpq(end, 100) for end in ends)
    with precision(100):
        chord = Curve.read(text).chord(a, b)
    for u in (a + (b - a) * k / 40 for k in range(41)):
        gap = oracle(mpmath.mpf(float(u))) - float(chord.line(u))
        assert -float(chord.below) - 1e-13 <= gap <= float(chord.above) + 1e-13
    assert ends != (50, 51) or fraction(chord.thickness) < Fraction(1, 3000)
