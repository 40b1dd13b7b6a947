import math

import pytest
import sympy
from lemmata.theory.notation import (
    Domain,
    NotationError,
    check_assumptions,
    num,
    read_declaration,
    read_domain,
    read_formula,
    read_over,
    var,
)

SAME = {
    Domain(num(0), None, lo_open=True): [
        *("(0, oo)", r"$\left(0,+\infty\right)$", "]0, ∞[", "(0, inf]", "positive reals", "positive"),
        *(r"\mathbb{R}_{>0}", r"\mathbb R_{++}", "reals > 0", sympy.Interval.open(0, sympy.oo)),
    ],
    Domain(num(0)): [r"[0, \infty)", r"\mathbb{R}_{\geq 0}", "non-negative reals", [0, math.inf]],
    Domain(num(0), num(1), lo_open=True): [
        "(0, 1]",
        "]0,1]",
        "(0; 1]",
        "\ufeff(0,\u00a01]\r\n",
        r"\big(0,1\big].",
    ],
    Domain(): ["reals", "R", "ℝ", r"\mathbb{R}", "(-oo, oo)", "(−∞, ∞)", "real numbers", sympy.S.Reals],
    Domain(integer=True): ["integers", "ℤ", "Z", r"\mathbb{Z}", "int", sympy.S.Integers],
    Domain(num(1), integer=True): [
        *("integers [1, oo)", "integers in [1, oo)", "{1, 2, ...}", r"\mathbb{Z}_{\ge 1}", "integers >= 1"),
        *("[1, oo) ∩ ℤ", r"\mathbb{N} \cap [1, \infty)", sympy.S.Naturals),
    ],
    Domain(num(0), lo_open=True, integer=True): ["positive integers", r"\mathbb{N}^*", r"\mathbb{N}_+"],
    Domain(num(0), integer=True): [r"\mathbb{N}_0", "ℕ₀"],
    Domain(num(1), num(10), integer=True): ["{1,...,10}", r"\{1, 2, \dots, 10\}", "{1..10}", range(1, 11)],
    Domain(num(0), num(1), integer=True): ["{0, 1}"],
    Domain(num(1), var("M"), integer=True): [r"\{1,\ldots,M\}"],
    Domain(num(3), num(3)): ["[3, 3]", "{3}"],
}


@pytest.mark.parametrize(("domain", "source"), [(d, s) for d, sources in SAME.items() for s in sources])
def test_domains_as_people_write_them(domain, source):
    assert read_domain(source, ["M"]) == domain
    assert read_domain(str(domain), ["M"]) == domain


@pytest.mark.parametrize(
    "source",
    [
        *("[1, 0]", "(1, 1)", "[2*pi, 6]", "(pi, pi]", "integers (0, 1)", "integers [0.2, 0.8]", "[oo, 0]"),
        *("[0, -oo)", "ℕ", "naturals", "R_+", "Z^+", "R^2", "R^*", "[0,5, 1]", "[0, M]", "{1, 3, ..., 9}"),
        *("{1, 4}", "{}", "{...}", "", "[0, 1", "[0, 1] or [2, 3]", "[0, 1] ∪ [2, 3]", (0, 1), 3, None),
    ],
)
def test_bad_domains(source):
    with pytest.raises(NotationError):
        read_domain(source)


def test_close_irrational_ends_are_not_called_reversed():
    assert read_domain("[pi, 3.14159265358979323846265]").lo.op == "pi"
    assert read_domain("[(1e20 + pi) - 1e20, 3.2]").lo is not None


def test_an_end_mentions_only_earlier_variables():
    over = read_over({r"\delta": "(0, 1)", "x": "[0, 1/δ)"})
    assert over["x"].conditions("x") == (read_formula("x >= 0"), read_formula("x < 1/delta"))
    for bad in (
        {"x": "[0, M]", "M": "R"},
        {"x": "[0, e]", "e": "R"},
        {"ε": "R", "epsilon": "R"},
        {"2x": "R"},
    ):
        with pytest.raises(NotationError):
            read_over(bad)


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("x, y in (-1, oo)", {"x": "(-1, oo)", "y": "(-1, oo)"}),
        ("x > 0", {"x": "(0, oo)"}),
        ("0 <= x", {"x": "[0, oo)"}),
        ("x ≤ 2", {"x": "(-oo, 2]"}),
        ("2 > x", {"x": "(-oo, 2)"}),
        ("0 < x <= 1", {"x": "(0, 1]"}),
        (r"1 \geq \delta > 0", {"delta": "(0, 1]"}),
        ("0 < p, q < 1", {"p": "(0, 1)", "q": "(0, 1)"}),
        ("x > 0, y < 1", {"x": "(0, oo)", "y": "(-oo, 1)"}),
        ("0 < x, 0 < y", {"x": "(0, oo)", "y": "(0, oo)"}),
        ("n in integers [1, oo)", {"n": "integers [1, oo)"}),
        ("n in integers >= 1", {"n": "integers [1, oo)"}),
        ("integer n >= 1", {"n": "integers [1, oo)"}),
        (r"$\epsilon\in]0,1]$", {"epsilon": "(0, 1]"}),
        ("x in [0, 1[, y in ]0, 2]", {"x": "[0, 1)", "y": "(0, 2]"}),
        ("M > 0 and x ∈ [0, M]", {"M": "(0, oo)", "x": "[0, M]"}),
        ("x = 3", {"x": "[3, 3]"}),
        ("x=[0,1]", {"x": "[0, 1]"}),
    ],
)
def test_declarations(text, over):
    assert read_over(read_declaration(text)) == read_over(over)


@pytest.mark.parametrize(
    "text", ["x", "", "0 < x > 1", "x + y > 0", "x > 0, x < 1", "x > 0,5", "x != 0", "x in"]
)
def test_bad_declarations(text):
    with pytest.raises(NotationError):
        read_over(read_declaration(text))


@pytest.mark.parametrize(
    ("assumptions", "follows", "fails"),
    [
        ({"positive": True}, "(0, 1]", "[0, 1]"),
        ({"positive": True}, "integers (1/2, 3]", "integers (-1, 3]"),
        ({"positive": True}, "[M, 2*M]", "[M - 1, M]"),
        ({"nonnegative": True}, "integers (-1, 3]", "(-1, 3]"),
        ({"negative": True}, "(-oo, -pi]", "(-oo, 0]"),
        ({"nonzero": True}, "[-2, -1]", "[-1, 1]"),
        ({"integer": True}, "integers", "reals"),
    ],
)
def test_assumptions_must_follow_from_the_domain(assumptions, follows, fails):
    claim = sympy.Symbol("x", **assumptions) ** 3 > 1 + sympy.Symbol("M", real=True)
    check_assumptions(claim, read_over({"M": "(0, oo)", "x": follows}))
    with pytest.raises(NotationError, match="does not follow"):
        check_assumptions(claim, read_over({"M": "(0, oo)", "x": fails}))
