import pytest
import sympy
from lemmata.theory.constant import FORMS
from lemmata.theory.distributions import A1, A2, A4, A5, A6, A7, C1, T1, T2, R, R_hat, rate

INPUTS = {"d", "q", "beta", "M", "B_hat_Q", "gamma_l1", "B_g", "g_lipschitz", "f_sup", "f_seminorm"}
MEAN = dict.fromkeys(INPUTS, 1) | {"B_g": 3, "f_sup": 12}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("constant", [R, R_hat, T1, T2, C1, A1, A2, A4, A5, A6, A7], ids=lambda c: c.name)
def test_a_constant_names_exactly_what_it_is_built_from(constant, form):
    names = {symbol.name for symbol in constant.form(form).free_symbols}
    assert names - INPUTS <= {part.name for part in constant.built_from}


def test_the_expansion_reaches_the_inputs_and_the_negative_value():
    assert {symbol.name for symbol in A7.expand("printed").free_symbols} == INPUTS
    assert float(A7("printed", **MEAN)) == pytest.approx(-9925394.743724257, rel=1e-14)
    assert float(A7("repaired", **MEAN)) == pytest.approx(6838524.273224184, rel=1e-14)


def test_the_rates():
    assert [rate(form, beta=1) for form in FORMS] == [sympy.Rational(2, 3)] * 2 + [sympy.Rational(1, 2)]
