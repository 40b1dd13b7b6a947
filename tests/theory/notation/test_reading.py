"""Each way of writing a thing gives the tree of its plainest form, and each ambiguity an error."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from lemmata.theory.notation import (
    Expr,
    NotationError,
    call,
    canonical_name,
    num,
    read_expression,
    read_formula,
    read_number,
    var,
)

NAMES = "a b c x y n m k delta epsilon beta x_1 x_2 x_3 a_n g_k R_hat R_hat_n x' x_star C_max B_G".split()  # noqa: SIM905
a, b, c, x, y, n = map(var, "abcxyn")


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("-x^2", -(x**2)),
        ("a/b/c", (a / b) / c),
        ("a/b*c", (a / b) * c),
        ("a*b/c", (a * b) / c),
        ("2^3^2", num(2) ** (num(3) ** 2)),
        ("-2^2", -(num(2) ** 2)),
        ("x**-y**2", x ** -(y**2)),
        ("x^-1*y", x ** num(-1) * y),
        ("x^3/2", x**3 / 2),
        ("x^23", x**23),
        ("a - b - c", Expr("add", a, -b, -c)),
        ("a - (b - c)", a - (b - c)),
        ("a/-b*c", (a / -b) * c),
        ("x/x", x / x),
        ("0.1", num(Fraction(1, 10))),
        ("1e-9", num(Fraction(1, 10**9))),
        ("2.5E+3", num(2500)),
        ("1/0", call("div", 1, 0)),
        ("-n!", -call("factorial", n)),
        ("n!^2", call("factorial", n) ** 2),
        ("sin(x)^2", call("sin", x) ** 2),
        ("e", call("exp", 1)),
        ("log(x, 3)", call("log", x) / call("log", 3)),
        ("cot(x)", call("cos", x) / call("sin", x)),
        ("9^9^9^9", 9 ** (9 ** (num(9) ** 9))),
    ],
)
def test_plain_text(text, tree):
    assert read_expression(text, NAMES) == tree


SAME = {
    "2*x": ["2x", "2 x", r"2\,x", r"2\cdot x", "2·x", "2×x", r"2 \times x", "2𝑥", "２x", "$2x$.", "2\u2062x"],
    "1/2*x": [r"\frac12x", r"\frac 1 2 x", r"\tfrac{1}{2} x", r"\dfrac1{2}x", r"{1 \over 2}x", "½x"],
    "a/b": [r"\frac ab", r"\frac{a}b", r"\nicefrac{a}{b}", "a÷b", r"\left. a \middle/ b \right."],
    "pi/2": [r"\frac\pi2", "π/2"],
    "1/(2*x)": [r"1/{2x}", r"\frac1{2x}"],
    "x^2*y": ["x^2y", "x²y", r"$x^2y$", "x**2 y"],
    "x^a*b": [r"$x^ab$"],
    "x^(-1)": ["x⁻¹", "x^{-1}", "x^-1", "$x^-1$"],
    "2^(n + 1)": ["2ⁿ⁺¹", "2^{n+1}", r"$2^(n+1)$"],
    "x^(1/2)": [r"x^\frac12", "x^{1/2}"],
    "exp(x)": [
        "e^x",
        "e^{x}",
        r"\mathrm{e}^x",
        r"\mathrm e^x",
        r"{\rm e}^{x}",
        r"\exp\{x\}",
        r"\exp\left[x\right]",
        "eˣ",
    ],
    "x*exp(-x)": ["xe^{-x}", "xe^-x", r"x\exp{-x}", "x exp(-x)"],
    "sqrt(x)": [r"\sqrt x", r"\sqrt{x}", "√x", "√(x)", r"\sqrt[2]{x}", r"\sqrt(x)", "sqrt x"],
    "sqrt(2)*x": [r"\sqrt2x"],
    "x^(1/4)": [r"\sqrt[4]{x}", r"\sqrt[4]x", "root(x, 4)"],
    "piecewise(x >= 0, x^(1/3), -(-x)^(1/3))": [r"\sqrt[3]{x}", "cbrt(x)", "∛x"],
    "binomial(n, k)": [r"\binom{n}{k}", r"\binom nk", r"{n \choose k}"],
    "log(x)": [r"\ln x", r"\log{x}", r"\log\!\left( x \right)", "ln(x)", "Log(x)", r"\log_e x", "logx"],
    "x*log(x)": [r"x\log x", "xlog(x)", "x ln x"],
    "log(n)/log(2)": [
        r"\log_2 n",
        r"\log_2n",
        r"\log_{2}(n)",
        "log2(n)",
        "log_2(n)",
        "log₂ n",
        r"\log n/\log 2",
    ],
    "log(n)^2": [r"\log^2 n", r"\log^2n", r"\log^{2}(n)", r"\log(n)^2", r"\log{\left(n \right)}^{2}", "ln²n"],
    "log(1 + x)^2": ["ln(1 + x)²"],
    "log(n^2)": [r"\log n^2"],
    "log(abs(x)^2)": [r"\log|x|^2"],
    "log(log(n))": [r"\log\log n", "log log n"],
    "log(2*n)": [r"\log 2n"],
    "log(n)/n": [r"\log n / n"],
    "log(1/delta)": [r"\log\frac1\delta", r"\log(1/\delta)", "log(1/δ)"],
    "max(log(x), 0)": [r"\log^+ x", r"\log_{+}(x)", "log⁺(x)"],
    "sin(x)*cos(x)": [r"\sin x\cos x", r"\sin x \cdot \cos x"],
    "sin(x)^2 + 1": [r"\sin^2 x + 1", "sin^2(x) + 1", "sin²x + 1"],
    "asin(x)": [r"\arcsin x", "arcsin(x)"],
    "erf(x)": [r"\operatorname{erf}(x)", r"\mathrm{erf}(x)", r"\text{erf}\,(x)"],
    "gamma(x)": [r"\Gamma(x)", "Γ(x)", "Gamma(x)"],
    "max(a, b)": [r"\max\{a,b\}", r"\max\bigl\{a, b\bigr\}", "Max(a,b)", r"\max{\{a,b\}}", "max{a, b}"],
    "max(1, 5)": ["max(1,5)", r"\max\{1,5\}"],
    "max(x - 1, 0)": ["(x-1)_+", "[x-1]_{+}", "(x-1)^+", "(x−1)₊", "relu(x - 1)"],
    "max(x, 0)^2": ["x_+^2"],
    "abs(x)": ["|x|", r"\lvert x\rvert", r"\left|x\right|", r"\big|x\big|", r"\vert x \vert", "Abs(x)"],
    "abs(abs(x) - abs(y))": ["||x|-|y||", r"\bigl| |x| - |y| \bigr|", "| |x| - |y| |"],
    "abs(x)*abs(y)": ["|x||y|", "|x| |y|"],
    "abs(2*abs(x) - 1)": ["|2|x|-1|"],
    "abs(x) - 2*abs(y)": ["|x|-2|y|"],
    "abs(x)*log(n) + 2*abs(y)": [r"|x|\log n+2|y|"],
    "ceil(x) + floor(y)": [r"\lceil x\rceil+\left\lfloor y\right\rfloor", "⌈x⌉ + ⌊y⌋"],
    "x*(x - 1)": ["x(x-1)", r"x\left(x{-}1\right)", "x[x-1]"],
    "a*b*c": ["abc", "a b c"],
    "n*2^n": ["n2^{n}", "$n2^n$"],
    "exp(1)*m/k": [r"\frac{em}{k}"],
    "x_1^2": ["x_{1}^{2}", "x^2_1", "x^{2}_{1}", "x₁²", "x1^2", "{x}_1^2"],
    "a_n*x^n": ["a_nx^n", "$a_nx^n$"],
    "x_1*x_2": ["x_1x_2", "$x_1x_2$", "x₁x₂", "x1x2"],
    "a*g_k": ["a {g}_{k}", "ag_k"],
    "R_hat": [r"\hat{R}", r"\hat R", r"\widehat{R}", "R̂", r"\mathit{R\_hat}"],
    "R_hat_n": [r"\hat{R}_n", r"\hat{R_n}"],
    "x'^2": [r"x^{\prime}^2", "x′²", r"{x'}^2"],
    "x_star": ["x^*", r"x^{\star}"],
    "C_max": [r"C_{\max}", r"C_\mathrm{max}", r"C_{\text{max}}", r"C_{\rm max}", r"C_\max"],
    "epsilon": [r"\epsilon", r"\varepsilon", "ε", "ϵ", r"\eps", "eps"],
    "1^2 + 2^2 + 3^2": [
        r"\sum_{i=1}^3 i^2",
        r"\sum\limits^{3}_{i=1}i^2",
        "sum(i^2, i, 1, 3)",
        "Sum(k**2, (k, 1, 3))",
    ],
    "x_1 + x_2 + x_3": [r"\sum_{i=1}^{3} x_i", r"\sum_{i=0}^2 x_{i+1}"],
    "(1*x + 2*x) + 1": [r"\sum_{i=1}^2 ix + 1"],
    "(x + 1)^2 + (x + 2)^2": [r"\sum_{i=1}^2 (x+i)^2"],
    "(1 + 2) + k": [r"\sum_{k=1}^2 k + k"],
    "1 + (1 + 2)": [r"\sum_{i=1}^2\sum_{j=1}^i j"],
    "(x - 1)*(x - 2)": [r"\prod_{i=1}^2 (x-i)"],
    "piecewise(x > 0, x, -x)": [
        r"\begin{cases} x & \text{if } x > 0, \\ -x & \text{otherwise.} \end{cases}",
        r"\begin{cases} x, & x > 0 \\[2pt] -x, & \text{else} \\ \end{cases}",
        "Piecewise((x, x > 0), (-x, True))",
    ],
    "piecewise(abs(x) < 1, 0, 0/0)": [r"\begin{cases} 0 & |x| < 1 \end{cases}"],
}
SAME_FORMULAS = {
    "x <= y": [
        r"$x \leq y$",
        r"$$x\leqslant y.$$",
        r"\[ x \le y \,, \]",
        r"\(x ≤ y\);",
        "\ufeffx\u00a0<=\u200b y\r\n",
        "x <=\r\n  y",
        "\\begin{equation}\\label{eq:a_1}\r\n x \\le y % by convexity\r\n \\tag{3}\\end{equation}",
        r"x \overset{(a)}{\le} y",
        r"x \quad\le\quad y",
        r"\boxed{x \le y}",
    ],
    "x == y": ["x = y", "Eq(x, y)"],
    "x != 0": ["x!=0", "x ≠ 0", r"x \neq 0", r"x \not= 0"],
    "n! == 6": ["n! = 6"],
    "a <= b and b < c": [
        "a <= b < c",
        "a <= b && b < c",
        "(a <= b) & (b < c)",
        r"a \le b \quad\text{ and }\quad b < c",
        r"$a \le b$ and $b < c$",
        r"a \le b \land b < c",
        r"\begin{align*} a &\le b \nonumber \\ &< c. \end{align*}",
        r"\begin{eqnarray} a &\le& b, \\ b &<& c \end{eqnarray}",
        r"b \in [a, c)",
    ],
    "a <= b - c": [r"\begin{aligned} a &\le b \\ &\quad - c \end{aligned}", r"a \le b - \\ c"],
    "a <= b and -c <= x": [r"a &\le b \\ -c &\le x"],
    "a < b or (b < c and (not x < y))": ["a < b or b < c and not x < y"],
    "not a < b or x < y": [r"a < b \implies x < y", "a < b => x < y"],
    "0 < x": ["x in (0, oo)"],
    "x == 0 or x == 1": [r"x \in \{0,1\}"],
}


@pytest.mark.parametrize(("plain", "text"), [(p, t) for p, texts in SAME.items() for t in texts])
def test_expressions_as_people_write_them(plain, text):
    assert read_expression(text, NAMES) == read_expression(plain, NAMES)


@pytest.mark.parametrize(("plain", "text"), [(p, t) for p, texts in SAME_FORMULAS.items() for t in texts])
def test_formulas_as_people_write_them(plain, text):
    assert read_formula(text, NAMES) == read_formula(plain, NAMES)


@pytest.mark.parametrize(
    ("text", "place", "readings"),
    [
        ("y + 1/2x", "2x", ["1/(2*x)", "1/2*x"]),
        ("a/bc", "bc", ["a/(b*c)", "a/b*c"]),
        (r"\sin x y", r"\sin x y", ["sin(x*y)", "sin(x)*y"]),
        (r"\log 1/\delta", r"\log 1/\delta", ["log(1/delta)", "log(1)/delta"]),
        (r"\sin^{-1} x", r"\sin^{-1}", ["asin(x)", "1/sin(x)"]),
        (r"\log(1+x)^2", r"\log(1+x)^2", ["log(1 + x)^2", "log((1 + x)^2)"]),
        (r"2\frac12", r"2\frac12", ["2 + 1/2", "2*(1/2)"]),
        ("e^2x", "e^2x", ["exp(2*x)", "exp(2)*x"]),
        ("√2x", "√2x", ["sqrt(2*x)", "sqrt(2)*x"]),
        ("$x^2^3$", "x^2^3", ["x^(2^3)", "(x^2)^3"]),
        ("2^n!", "2^n!", ["2^(n!)", "(2^n)!"]),
        ("$x^23$", "23", ["x^23", "x^2*3"]),
        ("x + 0,5", ",", ["0.5"]),
        ("x + 0{,}5", ",", ["0.5"]),
        ("max(0,5, x)", ",", ["0.5"]),
        ("1,000*x", ",", ["1", "1000"]),
        ("x + betta", "betta", ["beta"]),
    ],
)
def test_ambiguity_points_at_the_place_and_offers_the_readings(text, place, readings):
    with pytest.raises(NotationError) as caught:
        read_expression(text, NAMES)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.text[error.start : error.end] == place
    offered = [read_expression(reading, NAMES) for reading in error.readings]
    assert offered == [read_expression(reading, NAMES) for reading in readings]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "x <=",
            r"(3-9)(5-15 \le 0",
            "x <= 1)",
            "(x] <= 1",
            r"\lceil x \rfloor < 1",
            "x + 1",
            "x < y < z",
        ),
        *("|a|b|c| < 1", "|x < 1", "n!! > 1", "x < 1 000", r"x < 1\,000", "x < y, y < 1", "x <= y   (3)"),
        *(r"x \le y \quad (x > 0)", r"x \le 1 \quad y \le 2", "x <= 1\ny <= 2", "x <= 1\n-y <= 2", "x <= oo"),
        *(
            r"x \le 1 \text{ for } x > 0",
            r"x \le y \text{ almost surely}",
            r"a \le b \\ -c \le x",
            "x < 1 for y",
        ),
        *(r"a &= b & c &= x", r"2{a+b} \le c", r"{a+b}^2 \le c", r"\sin{x}^2 \le 1", r"\frac{1}{2e-1} < 1"),
        *(r"\epsilon \le \varepsilon", r"$n!=n(n-1)!$", "x !== y", r"\log n/m \le 1", r"x^{(2)} \le 1"),
        *(
            r"x \le 5% y",
            "n % 2 == 0",
            "n//2 < n",
            r"\lg n < n",
            "x \\approx y",
            "x < y.z",
            "(x < y) + 1 > 0",
        ),
        *("\frac{1}{2} < x", "2\times x < 1", "x < 1 and y", r"\sqrt 23 < 5", r"\frac123 < 1", "x7 < 1"),
        *(
            r"&a \le b \\ &-c \le x",
            r"a &\le b && x > 0",
            "(x+1)2 < 1",
            "x 2 < 1",
            "c(0) < 1",
            "${ab}^2 < 1$",
            "$a{-b} < 1$",
            "${{a+b}}c < 1$",
            r"a \vee b < 1",
            "$e^-2x < 1$",
            "x <= y (3)",
        ),
        *(
            r"\prod_{i=1}^2 i x < 1",
            r"\sum_{i=1}^2 i + i < 9",
            r"\sum_{i=1}^4 x_i < 1",
            r"\sum_{i=5}^1 i < 1",
        ),
        *("__import__('os') < 1", "f(x) < 1", "x < 1. y < 2", r"\begin{align} x < 1", "x < 1e999999999"),
    ],
)
def test_nothing_is_read_in_part_or_by_a_guess(text):
    with pytest.raises(NotationError):
        read_formula(text, NAMES)


@pytest.mark.parametrize(
    "text",
    [
        *(
            r"\mathbb{E}[x]",
            "E[x]",
            r"\Pr(x > 1)",
            "P(x > 1)",
            r"\|x\|_2",
            "||x||",
            "O(n)",
            r"\mathcal{O}(n)",
        ),
        *(
            r"\int_0^1 x dx",
            r"\sum_{i=1}^n i",
            r"\sum_{i=1}^\infty 2^{-i}",
            r"\sum_i x",
            r"\sup_x x",
            r"\max_{x} x",
        ),
    ],
)
def test_plain_names_admit_only_closed_forms(text):
    with pytest.raises(NotationError, match="not a closed form"):
        read_expression(text, NAMES)


@pytest.mark.parametrize("name", ["E", "e", "pi", "gamma", "lambda", "O", "sin", "oo", "in", "N", "I", "max"])
def test_a_declared_variable_wins(name):
    assert read_expression(f"{name}(x + 1)", [name, "x"]) == var(name) * (x + 1)
    assert read_expression(f"{name}^x", [name, "x"]) == var(name) ** x


def test_two_epsilons_can_be_declared():
    names = [canonical_name(r"\epsilon"), canonical_name(r"\varepsilon")]
    assert read_expression(r"\epsilon - \varepsilon", names) == var("epsilon") - var("varepsilon")
    with pytest.raises(NotationError):
        read_expression("eps", names)


def test_with_nothing_declared_a_word_is_one_name_except_in_latex():
    assert read_expression("bmi + xy") == var("bmi") + var("xy")
    assert read_expression(r"\frac{xy}{a_nb}") == (x * y) / (var("a_n") * b)
    assert read_expression(r"\gamma(x+1)") == var("gamma") * (x + 1)
    for text in ("f(x)", "sinc(x)", "O(n)"):
        with pytest.raises(NotationError):
            read_expression(text)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 10_000 + "x" + ")" * 10_000,
        "|" * 10_000 + "x" + "|" * 10_000,
        "x+" * 5_000_000 + "x",
        "-" * 5000 + "x",
        "x^" * 5000 + "x",
        "x/" * 5000 + "x",
        "sin " * 5000 + "x",
        "9" * 5000,
        "sign(" * 40 + "x" + ")" * 40,
        r"\sum_{i=1}^{10^9} i",
        r"\sum_{i=1}^{9^{9^9}} i",
    ],
    ids=lambda text: text[:12],
)
def test_limits(text):
    with pytest.raises(NotationError, match=r"limit|bars"):
        read_expression(text, ["x"])


def test_length_is_not_depth():
    assert read_expression(" - ".join(["x"] * 3000), ["x"]).depth == 3


@pytest.mark.parametrize(
    ("value", "number"),
    [
        *(("3/5", "3/5"), ("−1e-9", "-1e-9"), ("2^-10", "1/1024"), (r"\frac34", "3/4"), (0.1, "1/10")),
        *((-2.5e-7, "-25e-8"), (np.float32(0.1), "1/10"), (np.int64(7), "7"), (Decimal("0.30"), "3/10")),
    ],
)
def test_numbers_are_exact(value, number):
    result = read_number(value)
    assert result == Fraction(number)
    assert type(result.numerator) is int


@pytest.mark.parametrize(
    "value", [float("nan"), float("inf"), "nan", True, np.True_, None, "pi", "1/0", "9^9^9", 1j]
)
def test_what_is_no_rational(value):
    with pytest.raises(NotationError):
        read_number(value)


def test_threads_do_not_disturb_one_another():
    with ThreadPoolExecutor(4) as pool:
        trees = list(pool.map(lambda i: read_expression(rf"\frac{{|x|}}{{y + {i}}}", NAMES), range(400)))
    assert trees == [abs(x) / (y + i) for i in range(400)]
