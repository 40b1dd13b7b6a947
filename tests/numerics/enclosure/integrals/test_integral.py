from fractions import Fraction as F

import pytest
from lemmata.numerics.enclosure import ToleranceError, Unbounded, Undefined, enclose, integral
from lemmata.theory.errors import InputError


@pytest.mark.parametrize(
    ("text", "domain", "truth"),
    [
        ("x^(-0.99)", "(0, 1]", "100"),
        ("x^(-sqrt(2))", "[1, oo)", "1 + sqrt(2)"),
        ("log(x)*log(1 - x)", "[0, 1]", "2 - pi^2/6"),
        ("1/sqrt(1 - x^2)", "(-1, 1)", "pi"),
        ("1/(x*log(x)^2)", "[2, oo)", "1/log(2)"),
        ("1/sqrt(abs(x - 1/3))", "[0, 1]", "2*sqrt(1/3) + 2*sqrt(2/3)"),
        ("log(abs(cos(x)))", "[0, pi]", "-pi*log(2)"),
        ("sqrt(tan(x))", "[0, pi/2)", "pi/sqrt(2)"),
        ("log(gamma(x))", "(0, 1]", "log(2*pi)/2"),
        ("x^3/(exp(x) - 1)", "(0, oo)", "pi^4/15"),
        ("exp(-10^6*(x - 1000)^2)", "(-oo, oo)", "sqrt(pi)/1000"),
        ("1 - erf(x)", "[0, oo)", "1/sqrt(pi)"),
        ("1/cosh(x)", "(-oo, oo)", "pi"),
        ("exp(x)", "[0, 500]", "exp(500) - 1"),
        ("atan(x)", "[0, 1]", "pi/4 - log(2)/2"),
        ("floor(exp(x))", "[0, 2]", "14 - log(5040)"),
        ("floor(x)*exp(-x)", "[0, oo)", "1/(exp(1) - 1)"),
        ("min(x, tanh(x))", "[-1, 2]", "log(cosh(2)) - 1/2"),
        ("sin(1000*x)", "[0, 10]", "(1 - cos(10000))/1000"),
        ("sin(x)/x", "[0, oo)", "pi/2"),
        ("sin(x)^2/x^2", "(-oo, oo)", "pi"),
        ("cos(x)/(1 + x^2)", "(-oo, oo)", "pi/exp(1)"),
        ("sin(x^2)", "[0, oo)", "sqrt(pi/8)"),
        ("sin(1/x)/x", "(0, oo)", "pi/2"),
    ],
)
def test_known_integrals(text, domain, truth):
    found = integral(text, {"x": domain})
    assert found.overlaps(enclose(truth, bits=900)) and found.width <= F(1, 10**12)


def test_piecewise_polynomials_are_exact():
    assert integral("floor(x)*x + abs(3*x - 1)", {"x": "[0, 2.5]"}) == F(15, 4) + F(173, 24)
    assert integral("exp(x)", {"x": "[1, 1]"}) == 0


def test_relative_tolerance():
    found = integral("exp(-x^2)", {"x": "[30, oo)"}, rtol=1e-20)
    assert found.overlaps(enclose("sqrt(pi)*(1 - erf(30))/2")) and found.width <= found.lo / 10**20


@pytest.mark.parametrize(
    ("error", "text", "domain"),
    [
        (Unbounded, "1/x", "[-1, 1]"),
        (Unbounded, "1/(x*log(x))", "[2, oo)"),
        (Unbounded, "tan(x)", "[0, 2]"),
        (Unbounded, "x", "(-oo, oo)"),
        (Undefined, "sqrt(x)", "[-1, 1]"),
        (ToleranceError, "sin(x)", "[0, oo)"),
        (InputError, "x", "integers [0, 3]"),
    ],
)
def test_no_integral(error, text, domain):
    with pytest.raises(error):
        integral(text, {"x": domain})
