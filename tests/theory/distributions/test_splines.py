import pytest
import sympy
from lemmata.theory.distributions import L_N, L_t, free_parameters, mesh
from lemmata.theory.errors import InputError


def test_the_operator_follows_the_five_cases_of_4_2():
    z2, z3, z4, z5, z6 = zeta = sympy.symbols("z2:7")
    middle = [z2 - 2 * z3 + z4, z3 - 2 * z4 + z5, z4 - 2 * z5 + z6]
    assert L_N(zeta) == [z2, z3 - 2 * z2, *middle, z5 - 2 * z6, z6]


def test_the_spline_meets_any_function_at_the_knots_and_vanishes_beyond():
    g, B = sympy.Function("g"), sympy.Rational(3, 2)
    spline, knots = L_t(g, 3, B), [B * t for t in mesh(3)]
    assert [spline.subs("u", t) for t in knots] == [0, *map(g, knots[1:-1]), 0]
    assert spline.subs("u", 7) == 0


def test_the_count_fills_in_the_number_of_directions():
    assert free_parameters(N=4, d=2, q=2) == 89


@pytest.mark.parametrize("N", [0, -1, 2.5, True, "four", None, float("nan")])
def test_a_bad_resolution_is_refused(N):
    with pytest.raises(InputError, match="positive integer"):
        mesh(N)
