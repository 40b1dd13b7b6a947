import pytest
import sympy
from lemmata.theory import Constant
from lemmata.theory.errors import InputError

a, b = sympy.symbols("a b")
S = Constant.define("S", "S", "(1)", "a sum", a - b, repaired=a + b)
T = Constant.define("T", "T", "(2)", "a multiple", 2 * S.symbol, dense=3 * S.symbol, built_from=[S])
U = Constant.define("U", "U", "(3)", "a product", S.symbol * T.symbol, built_from=[T, S])


def test_each_form_expands_through_the_same_form_of_its_parts():
    assert [U(form, a=3, b=1) for form in ("printed", "repaired", "dense")] == [8, 32, 48]


def test_a_constant_that_is_given_is_not_expanded():
    assert U(S=5) == 50
    assert U.expand(keep=["T"]) == (a + b) * T.symbol


def test_ancestors_come_before_their_users():
    assert U.ancestors() == (S, T)


def test_bad_names_are_refused():
    with pytest.raises(InputError, match="form"):
        U.expand("fixed")
    with pytest.raises(InputError, match="identifier"):
        Constant.define("R-hat", "", "", "", 1)


def test_values_are_exact_however_they_are_written():
    assert S(a=0.1, b="2/5") == sympy.Rational(1, 2)
    assert S(a="2*b") == 3 * b


def test_a_maximum_is_settled_once_its_terms_are_numbers():
    top = Constant.define("top", "", "", "", sympy.Max(S.symbol, 3, evaluate=False), built_from=[S])
    assert top(a=1, b=1) == 3
    assert top(a=1).subs(b, 4) == top.expand().subs({a: 1, b: 4}) == 5
