from fractions import Fraction

import mpmath
import pytest
import sympy
from lemmata.numerics.enclosure import enclose, on_floats
from lemmata.theory import regions
from lemmata.theory.errors import InputError

sigma, r, x = sympy.symbols("sigma r x")


def test_the_adjoint_moves_an_operator_across_the_integral():
    (D,), bell = regions.partials(1), sympy.exp(-(x**2))
    operator, f, h = 2 + 3 * D + D**2 - D**3, x * bell, (1 + x) * bell
    sides = (
        regions.apply_operator(operator, f, [x]) * h,
        f * regions.apply_operator(regions.adjoint(operator, 1), h, [x]),
    )
    left, right = (mpmath.quad(sympy.lambdify(x, side, "mpmath"), [-7, 0, 7]) for side in sides)
    assert left == pytest.approx(right) and abs(left) > 1


@pytest.mark.parametrize("d, k", [(1, 1), (2, 3), (5, 3)])
def test_the_symbol_of_P_star_P(d, k):
    xi = sympy.symbols(f"xi:{d}")
    L = regions.regulariser(regions.sobolev_P(d, k), d)
    assert regions.fourier_symbol(L, xi) == sympy.expand((sigma**2 + sum(each**2 for each in xi)) ** k)


@pytest.mark.parametrize("d, k", [(1, 3), (2, 2), (3, 2), (4, 4), (2, Fraction(7, 4))])
def test_the_forms_of_the_green_function_agree(d, k):
    g = regions.sobolev_green(d, k).subs(sigma, 2)
    value, known = float(g.subs(r, 1)), {"d": d, "k": k, "sigma": 2}
    density = on_floats(regions.SOBOLEV_MIXTURE.substitute(known), ["t"])
    mixed = mpmath.quad(lambda t: density(float(t)) * mpmath.exp(-1 / t), [1e-3, 1, 10, 60])
    assert value == pytest.approx(float(enclose(regions.SOBOLEV_PEAK, known)) * mixed, rel=1e-10)
    if d % 2:
        assert value == pytest.approx(
            float(enclose(regions.elementary_green(d, int(k)), {"sigma": 2, "r": 1}))
        )


def test_L_annihilates_the_green_function_of_the_plane_off_the_origin():
    g = regions.sobolev_green(2, 2)
    for _ in range(2):
        g = sigma**2 * g - g.diff(r, 2) - g.diff(r) / r
    assert abs(sympy.lambdify([sigma, r], g, "mpmath")(2, 1)) < 1e-14


def test_too_low_an_order():
    with pytest.raises(InputError, match="k > d/2"):
        regions.sobolev_P(4, 2)


def test_the_bounds_as_printed_and_repaired():
    known = {"d": 1, "k": 2, "sigma": 1, "R0": 2, "lambda": 16, "diam": 3, "slope": 5}
    assert regions.K_TERM("printed", **known) == sympy.Rational(15, 8)
    assert regions.K_TERM("repaired", **known) == sympy.Rational(15, 4)
