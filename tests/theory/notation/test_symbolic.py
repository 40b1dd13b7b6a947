import subprocess
import sys

import pytest
import sympy
from lemmata.theory.notation import NotationError, read_expression, read_formula, to_sympy
from sympy import Rational

x, y, k = sympy.symbols("x y k")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (x - y, "x - y"),
        (-2 * x / (3 * y**2), "-(2*x/(3*y^2))"),
        (1 / sympy.sqrt(x), "1/sqrt(x)"),
        (x ** Rational(1, 3), "x^(1/3)"),
        (sympy.Pow(1 / x, -1, evaluate=False), "1/(1/x)"),
        (sympy.E * sympy.pi, "e*pi"),
        (abs(sympy.exp(x)), "exp(x)"),
        (sympy.Piecewise((x, x > 0), (sympy.nan, True)), "piecewise(x > 0, x, 0/0)"),
        (sympy.erfc(x), "1 - erf(x)"),
        (sympy.ceiling(sympy.Abs(x)), "ceil(abs(x))"),
        (sympy.Sum(x**k, (k, 1, 2)), "x^1 + x^2"),
        (sympy.Piecewise((x, x > 0), (y, True)), "piecewise(x > 0, x, y)"),
        (sympy.Symbol(r"\epsilon", positive=True), "eps"),
    ],
)
def test_sympy_is_read_as_received(source, text):
    names = ["x", "y", "eps"]
    assert read_expression(source, names) == read_expression(text, names)


def test_formulas_both_ways():
    formula = sympy.Or(sympy.Eq(x, 1), sympy.And(x < y, y <= 2))
    assert to_sympy(read_formula(formula, ["x", "y"])) == formula


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        (x == y, "Eq"),
        (x <= 0.5, "Rational"),
        (0.5, "Rational"),
        (x < sympy.Symbol("z"), "not a declared"),
        (sympy.re(sympy.asin(x)) < 1, "complex"),
        (x + 1, "comparison"),
        (sympy.Eq(x, sympy.I), "not a real"),
        (sympy.Lt(x, sympy.oo), "not a real"),
        (sympy.Function("sin")(x) < 1, "closed form"),
        (sympy.Integral(x, (x, 0, y)) < 1, "closed form"),
        (sympy.Sum(k, (k, 1, x)) < 1, "closed form"),
    ],
)
def test_what_is_refused(source, advice):
    with pytest.raises(NotationError, match=advice):
        read_formula(source, ["x", "y"])


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9",
        "(2*x)^(10^12)",
        "floor(exp(exp(exp(9))))",
        "(10^9)!",
        "max(9^9^9^9, 1)",
        "exp(10^12*log(3))",
    ],
)
def test_towers_stay_unevaluated(text):
    assert all(abs(number) <= 10**12 for number in to_sympy(read_expression(text)).atoms(sympy.Integer))


def test_text_needs_neither_sympy_nor_numpy():
    program = """
import sys
from lemmata.theory.notation import check_assumptions, read_formula, read_over, to_latex
over = read_over({"x": "(0, 2*pi]"})
check_assumptions("x > 0", over)
to_latex(read_formula("x > 0", over))
sys.exit("sympy" in sys.modules or "numpy" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
