"""A function's value is never read as a product, and no two terms are printed alike."""

import pytest
import sympy
from lemmata.checks import prove
from lemmata.checks.prover.statements import read_problem
from lemmata.theory.notation import (
    NotationError,
    call,
    canonical_name,
    read_expression,
    to_latex,
    to_text,
    var,
)
from lemmata.theory.terms.tree import PI

NAMES = ["h", "E", "g", "c", "f", "X", "p", "x", "y", "n"]
NOW_REFUSED = {
    "h(p)": "h*p",
    "E[X^2]": "E*X^2",
    "c(2x)": "c*(2*x)",
    "h(p)^2": "h*p^2",
    "h^2(p)": "h^2*p",
    "h(p/2)": "h*(p/2)",
    "h(log(x))": "h*log(x)",
    r"h\left(\frac{x}{y}\right)": "h*(x/y)",
    r"f{\left(x \right)}": "f*x",
    "pi(x)": "pi*x",
    r"\sin(n+1)x": "sin(n + 1)*x",
    r"\cos^2(n-1)\pi": "cos(n - 1)^2*pi",
    r"\sin(n+1)\frac{x}{2}": "sin(n + 1)*(x/2)",
    r"\sin(n+1)(x-y)": "sin(n + 1)*(x - y)",
}


@pytest.mark.parametrize(("text", "product"), NOW_REFUSED.items())
def test_a_product_is_offered_and_old_certificates_keep_it(text, product):
    expected = read_expression(product, NAMES)
    with pytest.raises(NotationError) as caught:
        read_expression(text, NAMES)
    assert to_text(expected) in caught.value.readings
    old = read_problem(f"{text} > 0", dict.fromkeys(NAMES, "reals"), as_format_1=True)
    assert old.claim.args[0] == expected


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("n(n + 1)", "n*(n + 1)"),
        ("c(-x)", "c*(-x)"),
        ("c(2x)^n", "c*(2*x)^n"),
        (r"n(\log n)^2", "n*log(n)^2"),
        ("n(2n)!", "n*(2*n)!"),
        (r"\log(n)\sqrt{n}", "log(n)*sqrt(n)"),
        (r"\exp(x)(1+x)", "exp(x)*(1 + x)"),
        (r"\log(n+1)n", "log(n + 1)*n"),
        (r"\sin(x)y", "sin(x)*y"),
        (r"\sin(x+y)\cos(x-y)", "sin(x + y)*cos(x - y)"),
        (r"\sin(x+y)e^{x}", "sin(x + y)*exp(x)"),
    ],
)
def test_what_authors_mean_as_a_product_is_one(text, plain):
    assert read_expression(text, NAMES) == read_expression(plain, NAMES)


@pytest.mark.parametrize(
    ("claim", "definitions"),
    [
        ("h(p) <= 1/2", {"h": "-p*log(p)-(1-p)*log(1-p)"}),
        ("f(x+y) = f(x)+f(y)", {}),
        ("f(x, y) > 0", {}),
        (r"\sin(n+1)x \le 1", {}),
    ],
)
def test_no_verdict_is_given(claim, definitions):
    with pytest.raises(NotationError):
        prove(claim, dict.fromkeys("pfxyn", "(0, 1)"), definitions=definitions)


@pytest.mark.parametrize("printer", [to_text, to_latex])
def test_built_in_names_are_printed_apart_from_variables(printer):
    names = ["pi", "Pi", "PI", "sin", "Sin", "SIN"]
    term = PI * var("pi") + call("sin", var("sin") + 1)
    assert read_expression(printer(term, names), names) == term
    assert read_expression(printer(PI * var("varpi")), ["varpi"]) == PI * var("varpi")


def test_pi_is_not_captured():
    over = dict.fromkeys(["pi", "Pi", "PI"], "(0,1)")
    assert prove(sympy.pi * sympy.Symbol("pi") <= 2, over).status == "refuted"


def test_infinity_as_a_subscript():
    assert canonical_name(r"G_\infty") == canonical_name(r"G_{\infty}") == "G_infty"
    assert read_expression(to_latex(var("G_infty")), [r"G_\infty"]) == var("G_infty")
