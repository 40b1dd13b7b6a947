"""Functions, vectors, sums, expectations and matrices, in the spellings that authors use."""

import json

import pytest
import sympy
from lemmata.checks.prover.statements import read_problem
from lemmata.theory.notation import Expr, NotationError, call, num, to_latex, to_text, var
from lemmata.theory.terms.binders import OMEGA, PROBABILITY, bind, expectation, indicator, over, summation
from lemmata.theory.terms.binders import value_at as at
from lemmata.theory.terms.sorts import NUMBER, OUTCOME, TRUTH, function, matrix, sequence, vector
from lemmata.theory.terms.tree import INFINITY

OVER = {
    **dict.fromkeys(("n", "T"), "integers [1, oo)"),
    **dict.fromkeys(("c", "p", "eta", "lambda"), "(0, oo)"),
    **dict.fromkeys(("u", "v", "w_star"), "vector"),
    **dict.fromkeys(("X", "Y", "Z"), "random variable"),
    **dict.fromkeys(("A", "B"), "square matrix"),
    **dict.fromkeys(("U", "V"), "event"),
    **dict.fromkeys(("a", "b"), "sequence"),
    "f": "function on vectors",
    "g": "function on reals",
    "h": "function",
    "ell": "sequence of functions",
    "w": "sequence of vectors",
    "xi": "sequence of random variables",
    "W": "sequence of events",
    "G": "random vector",
    "F": "filtration",
    "S": "finite set",
    "K": "set of vectors",
    "mu": "probability measure",
}


def read(text, over=OVER, **more):
    return read_problem(text, over, **more).claim


def value(text):
    return read(f"({text}) = ({text})").args[0]


c, n, i, k, x = map(var, "cnikx")
u, v, y = (var(name, vector()) for name in "uvy")
A, a = var("A", matrix()), var("a", sequence(NUMBER))
f, g = var("f", function(vector(), NUMBER)), var("g", function(NUMBER, NUMBER))
RX, RY = (var(name, function(OUTCOME, NUMBER)) for name in "XY")
X, Y, U = at(RX, OMEGA), at(RY, OMEGA), at(var("U", function(OUTCOME, TRUTH)), OMEGA)
DIM = Expr("dimension", name="dim")
u_i = call("inner", u, Expr("basis", i, sort=vector()))
GIVEN_Y = call("conditional", call("generated", RY), OMEGA)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("grad(f)(u)", at(call("gradient", f), u)),
        ("g''(c)", at(call("gradient", call("gradient", g)), c)),
        ("a_{n + 1}", at(a, n + 1)),
        ("inner(u, A*v)", call("inner", u, A * v)),
        ("norm(u, 1)", summation(i, 1, DIM, abs(u_i))),
        ("norm(u, c)", summation(i, 1, DIM, abs(u_i) ** c) ** (1 / c)),
        ("norm(u, oo)", over("maximum", i, call("range", 1, DIM), abs(u_i))),
        ("norm(A, F)", call("sqrt", call("trace", call("transpose", A) * A))),
        ("sum(a_k, k, n, oo)", summation(k, n, INFINITY, at(a, k))),
        ("sum(k, k, 1, 10^9)", summation(k, 1, num(10) ** 9, k)),
        ("prod(a_k, k, 1, 3)", over("product", k, call("range", 1, 3), at(a, k))),
        ("integral(g(x), x, c, 0)", over("integral", x, call("lebesgue", c, 0), at(g, x))),
        ("inf(f(y), y in vectors)", over("inf", y, None, at(f, y))),
        (
            "sup(g(x), x in (0, c])",
            over("sup", x, bind(x, call("and", call("gt", x, 0), call("le", x, c))), at(g, x)),
        ),
        ("E[X*E[Y]]", expectation(X * expectation(Y))),
        ("P(X > c)", over("integral", OMEGA, PROBABILITY, indicator(call("gt", X, c)))),
        ("Var(X)", expectation((X - expectation(X)) ** 2)),
        ("E[E[X | Y]]", expectation(over("integral", OMEGA, GIVEN_Y, X))),
        ("E[X | U]", expectation(X * indicator(U)) / expectation(indicator(U))),
    ],
)
def test_the_terms_of_plain_text(text, term):
    assert value(text) == term


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("X <= E[Y]", over("forall", OMEGA, None, call("le", X, expectation(Y)))),
        ("for all k >= 1: a_k <= c", over("forall", k, call("range", 1, INFINITY), call("le", at(a, k), c))),
        ("for all y: f(u) <= f(y)", over("forall", y, None, call("le", at(f, u), at(f, y)))),
        ("independent(X, Y)", call("independent", call("generated", RX), call("generated", RY))),
        ("c <~ n", call("dominated", c, n)),
        ("c = O(n)", call("eventually_dominated", abs(c), n)),
        ("c <= 1 + O(n)", call("eventually_dominated", c - 1, n)),
        ("c >= 1 - O(n)", call("eventually_dominated", 1 - c, n)),
        ("c = Omega(n)", call("eventually_dominated", n, c)),
        ("u = 0", call("eq", u, Expr("zero", sort=vector()))),
        (r"A \preceq cI", call("semidefinite", c * Expr("identity", sort=matrix()) - A)),
    ],
)
def test_the_terms_of_statements(text, term):
    assert read(text) == term


VALUES = {
    "E[max(X - c, 0)]": [r"\mathbb{E}(X - c)_+", r"\mathbb{E}(X - c)^+"],
    "sum(sum(a_i*b_j, j, 1, oo), i, 1, oo) + sum(a_i, i, 1, n)": [
        r"\sum_{i,j \ge 1} a_i b_j + \sum_{i=1}^n a_i"
    ],
    "f(u)": [
        r"f\left(u\right)",
        r"f(\mathbf{u})",
        r"f\big({\bm u}\big)",
        r"{f}(\vec u)",
        r"f{\left(u \right)}",
    ],
    "h(u, c)": ["h(u; c)"],
    "ell_n(w_n)": [r"\ell_n(w_n)", r"\ell_{n}(w^{(n)})", r"\ell_n(w^n)", "ell(n, w(n))", "ell_n(w[n])"],
    "c*grad(ell_n)(u)": [r"c\nabla\ell_n(u)", "c ∇ℓ_n(u)", "c*grad ell_n(u)", r"c\nabla_u \ell_n(u)"],
    "grad(x in vectors -> h(x, c))(u)": [r"\nabla h(u; c)", r"\nabla_u h(u, c)"],
    "g'(c)^2": [r"g^\prime(c)^2", r"(g'(c))^{2}", "grad(g)(c)^2"],
    "a_{n + 1}^2": ["a^2_{n+1}", "a_(n+1)^2", "aₙ₊₁²", "(a^{(n+1)})^2"],
    "eta*a_n*w_n": [r"\eta a_nw_n", r"\eta\,a_{n}\mathbf{w}_{n}"],
    "a_n*(c + 1)": ["a_n(c+1)"],
    "a_{n, T}": ["a_n_T", "a(n, T)"],
    "norm(u - w_star)^2": [
        r"\|u-w^*\|^2",
        r"\lVert u - w^{\star}\rVert_2^2",
        r"\left\| u - w^\ast \right\|^2_{2}",
        "||u - w^*||^2",
        "‖u − w_star‖²",
        r"\big\Vert u-w^*\big\Vert^2",
        r"\left|\left|u-w^*\right|\right|^2",
        r"\norm{u-w^*}_2^2",
    ],
    "norm(u)*norm(v)": [r"\|u\|\|v\|", r"\|u\|_2\|v\|_2", "||u|| ||v||"],
    "norm(u)*c*norm(v)": [r"\|u\|c\|v\|"],
    "abs(norm(u) - norm(v))": [r"|\|u\|-\|v\||", r"\big|\|u\| - \|v\|\big|"],
    "norm(u/norm(u))": [r"\|u/\|u\|\|", r"\left\|\frac{u}{\|u\|}\right\|"],
    "norm(u, 1)": [r"\|u\|_1", r"\|u\|_{\ell_1}", r"\sum_i |u_i|", r"\sum_{i=1}^{\dim} |u_i|"],
    "norm(u, oo)": [r"\|u\|_\infty", r"\max_i |u_i|", "||u||_oo", "‖u‖_∞"],
    "norm(u, p)^p": [r"\|u\|_p^p", r"\|u\|^p_p"],
    "sqrt(inner(u, A^(-1)*u))": [r"\|u\|_{A^{-1}}"],
    "inner(u, v)": [
        r"\langle u,v\rangle",
        r"u^\top v",
        "u^T v",
        r"u^{\mathsf T}v",
        r"u\cdot v",
        "dot(u, v)",
        "⟨u, v⟩",
        "<u, v>",
        r"\left<u,v\right>",
        "$u^Tv$",
    ],
    "2*inner(u - v, A*B*v)": [r"2(u-v)^\top ABv"],
    "inner(grad(f)(u), v - u)": [r"\nabla f(u)^\top(v-u)", r"\nabla f(u)\cdot(v-u)"],
    "inner(w_n, u)": [r"w_n^\top u", r"w^\top_n u", r"{w_n}^{T}u"],
    "inner(u, v)*u": [r"(u^\top v)u", r"u^\top vu"],
    "outer(u, v)*A": [r"uv^\top A"],
    "w_{n, 2}": ["w^{(n)}_2", "(w_n)_2", "inner(w_n, basis(2))", r"\langle w_n, e_2\rangle"],
    "A_{1, 2}": ["A_{12}", "(A*basis(2))_1"],
    "trace(transpose(A)*B)": [
        r"\operatorname{tr}(A^\top B)",
        r"\mathrm{Tr}\left[A^\top B\right]",
        r"\langle A, B\rangle",
    ],
    "log(det(I + A))": [r"\log\det(I+A)", r"\ln\det(\mathbf{I}_d + \mathbf{A})"],
    "eigmin(A)": [r"\lambda_{\min}(A)", r"\lambda_\mathrm{min}(A)"],
    "norm(A)": [r"\|A\|_{\mathrm{op}}", r"\|A\|_2"],
    "norm(A, F)": [r"\|A\|_F", r"\|A\|_{\mathrm F}"],
    "transpose(A^(-1))": [r"A^{-\top}"],
    "(I - eta*A)*u": [r"(I-\eta A)u"],
    "sum(a_i*b_i, i, 1, n)": [
        r"\sum_{i=1}^n a_ib_i",
        r"\sum\limits_{1\le i\le n}a_i b_i",
        r"\sum_{j\in[n]}a_jb_j",
        r"\sum_{i\in\{1,\dots,n\}}a_ib_i",
        r"\sum_{i=1,2,\ldots,n}a_ib_i",
        r"\sum_{0<i\le n}a_ib_i",
        r"\sum_{n=1}^{n} a_nb_n",
        "sum(a_i*b_i, i = 1..n)",
        "∑_{i=1}^n a_i b_i",
    ],
    "sum(a_k, k, 1, oo)": [r"\sum_{k\ge1}a_k", r"\sum_{k=1}^{+\infty}a_k", r"\sum_{k>0}a_k"],
    "sum(sum(a_i*a_j, j, i + 1, n), i, 1, n - 1)": [r"\sum_{1\le i<j\le n}a_ia_j"],
    "sum(sum(a_{i, j}, j, 1, n), i, 1, n)": [
        r"\sum_{i,j=1}^n a_{ij}",
        r"\sum_{1\le i,j\le n}a_{i,j}",
        r"\sum_{i,j\in[n]}a_{ij}",
    ],
    "sum(a_i, i, 1, n) + sum(sum(a_i*a_j, j, i + 1, n), i, 1, n)": [r"\sum_{i=1}^n a_i + \sum_{i<j}a_ia_j"],
    "sum(sum(a_j, j in [n] : j != i), i, 1, n)": [
        r"\sum_{i=1}^n\sum_{j\ne i}a_j",
        r"\sum_{i=1}^n\sum_{j : j\ne i}a_j",
        r"\sum_{i=1}^n\sum_{\substack{j=1\\ j\ne i}}^n a_j",
    ],
    "sum(sum(a_s, s, 1, t - 1), t, 1, T)": [r"\sum_{t=1}^T\sum_{s<t}a_s"],
    "sum(ell_t(w_t) - ell_t(u), t, 1, T)/T": [r"\frac{\sum_{t=1}^T \ell_t(w_t)-\ell_t(u)}{T}"],
    "sum(-a_i*log(a_i), i, 1, n)": [r"\sum_{i=1}^n -a_i\log a_i"],
    "sum(g(x), x in S)/card(S)": [r"\frac{\sum_{s\in\mathcal{S}}g(s)}{|\mathcal S|}"],
    "max(a_i, i in [n])*sum(b_j, j, 1, n)": [r"\max_{1\le i\le n}a_i\sum_{j=1}^n b_j"],
    "max(a_i, i in [n])": [
        r"\max\{a_i : 1\le i\le n\}",
        r"\max_{i=1,\dots,n}a_i",
        r"\underset{i\in[n]}{\max}\,a_i",
    ],
    "sup(inner(y, u) - f(y), y in vectors)": [
        r"\sup_y \langle y,u\rangle - f(y)",
        r"\sup_{y\in\mathbb{R}^d}\{y^\top u-f(y)\}",
        r"\sup_v\left(v\cdot u-f(v)\right)",
    ],
    "sup(f(y), y : norm(y) <= 1)": [
        r"\sup_{\|y\|\le1}f(y)",
        r"\sup_{\|v\|_2\le 1}f(v)",
        r"\sup\{f(y)\mid\|y\|\le1\}",
    ],
    "min(f(y), y in K)": [r"\min_{w\in\mathcal K}f(w)"],
    "inf(g(x), x in (0, oo))": [
        r"\inf_{s>0}g(s)",
        r"\inf_\lambda g(\lambda)",
        r"\inf_{x\in\mathbb{R}_{>0}}g(x)",
    ],
    "integral(g(t) + t, t, 0, 1)": [
        r"\int_0^1 g(t)+t\,dt",
        r"\int_0^1(g(s)+s)\,\mathrm{d}s",
        r"\int_{[0,1]}g(t)+tdt",
        r"\int\limits_0^1 \left(g(\tau)+\tau\right) {\rm d}\tau",
    ],
    "integral(1/x, x, 1, c) + 1": [r"\int_1^c\frac{dx}{x}+1"],
    "integral(integral(s*t, s, 0, t), t, -oo, oo)": [r"\int_{\mathbb R}\int_0^t st\,dsdt"],
    "integral(g(x)^2, x ~ mu)": [
        r"\int g^2\,d\mu",
        r"\int g(x)^2\,\mu(dx)",
        r"\int g(z)^2\,\mathrm d\mu(z)",
        r"\mathbb{E}_{x\sim\mu}[g(x)^2]",
        r"\mathop{\mathbb E}_{x\sim\mu} g(x)^2",
    ],
    "E[X^2]": [
        r"\mathbb{E}X^2",
        r"\mathbf{E}\left[X^2\right]",
        r"\mathrm{E}(X^2)",
        r"{\mathbb E}\{X^2\}",
        "𝔼[X²]",
        r"\E X^2",
    ],
    "(E[X])^2": ["E[X]^2", r"(\mathbb{E}X)^2"],
    "E[X]*E[Y]": [r"\mathbb{E}X\,\mathbb{E}Y", "E[X]E[Y]"],
    "E[X*Y]": [r"\mathbb{E}XY"],
    "E[norm(G)^2]": [r"\mathbb{E}\|G\|^2"],
    "E[G]": [r"\mathbb{E}\,G"],
    "log(E[exp(lambda*X)])": [r"\log\mathbb{E}e^{\lambda X}", r"\log\mathbb{E}\exp(\lambda X)"],
    "Var(X)": [r"\mathrm{Var}[X]", r"\operatorname{Var}(X)", r"\mathbb{E}(X-\mathbb{E}X)^2"],
    "Cov(X, Y)": ["E[(X - E[X])(Y - E[Y])]"],
    "P(X > c and U)": [r"\Pr[X>c, U]", r"\mathbb{P}(\{X>c\}\cap U)", r"\mathbb P\{X>c\text{ and }U\}"],
    "P(not U)": ["P(U^c)", r"P(\bar U)", r"P(\overline{U})", r"P(\neg U)"],
    "P(U and not V)": [r"P(U\setminus V)"],
    "P(there exists t in [T]: W_t)": [r"\Pr\left(\bigcup_{t=1}^T W_t\right)", r"P(\exists t\in[T], W_t)"],
    "P(for all t in [T]: xi_t < c)": [
        r"P(\bigcap_{t=1}^T\{\xi_t<c\})",
        r"P(\xi_t<c,\ t=1,\dots,T)",
        r"P(\xi_t<c\ \forall 1\le t\le T)",
    ],
    "E[X*indicator(X > c)]": [
        r"E[X\mathbf{1}_{\{X>c\}}]",
        r"E[X\mathbb{1}\{X>c\}]",
        r"E[X\,\mathbb{I}[X>c]]",
        r"E[X{\bf 1}_{X>c}]",
        r"E[X\mathds{1}(X>c)]",
        r"E[X\,1_{X>c}]",
    ],
    "E[E[abs(X) | F_n]]": [
        r"E[\mathbb{E}[|X|\mid\mathcal{F}_n]]",
        r"E[E[|X| | F_n]]",
        r"E[\mathbb{E}\left[|X|\,\middle|\,F_n\right]]",
        r"E[\mathbb{E}\left[\left. |X| \right| F_n\right]]",
        r"E[\mathbb{E}_n|X|]",
    ],
    "E[E[X | xi_1, ..., xi_n]]": [
        r"E[E[X\mid\xi_1,\xi_2,\ldots,\xi_n]]",
        r"E[E[X\mid\xi_{1:n}]]",
        r"E[E[X|\sigma(\xi_1,\dots,\xi_n)]]",
    ],
    "P(abs(X) > c | Y > 0)": ["P(|X| > c | Y > 0)", r"\Pr(|X|>c\mid Y>0)"],
}
STATEMENTS = {
    "for all k in integers [1, oo): a_{k + 1} <= a_k": [
        r"a_{k+1}\le a_k\quad\forall k\ge1",
        r"a_{k+1}\le a_k,\quad\text{for all } k\geq 1.",
        r"a_{t+1}\le a_t \text{ for every $t>0$}",
        r"$a_{k+1}\le a_k$ for all $k\ge1$",
        r"\forall k\ge1,\ a_{k+1}\le a_k",
        r"a_{k+1}\le a_k,\qquad k=1,2,\dots",
        r"a_{k+1}\le a_k\quad(k\ge1)",
        r"a_{n+1}\le a_n\quad\forall n\ge1",
        "a_{k+1} <= a_k for k >= 1",
        "a_{k+1} <= a_k for all integers k >= 1",
    ],
    "for all i in integers [1, n]: a_i <= c": [r"a_i\le c\ \forall i\in[n]", r"a_i\le c,\quad 1\le i\le n"],
    "for all x in vectors: for all y in vectors: f(x) - f(y) <= norm(x - y)": [
        r"f(x)-f(y)\le\|x-y\|\text{ for all }x,y",
        r"\forall x\,\forall y:\ f(x)-f(y)\le\|x-y\|",
        r"f(u)-f(v)\le\|u-v\|\quad\forall u,v\in\mathbb{R}^d",
        r"\forall x, y,\quad f(x)-f(y)\le\|x-y\|",
    ],
    "for all x in K: for all y in K: f(x) <= f(y)": [
        r"f(x)\le f(y)\ \forall x,y\in K",
        r"f(x)\le f(y)\ \forall x\in K\text{ and }y\in K",
    ],
    "for all x in vectors: f(w_n) <= f(x)": [r"f(w_n)\le f(w)\ \forall w"],
    "for all x in (0, oo): g(x) > 0": [r"g(c)>0\ \forall c", r"g(x)>0\ \forall x>0"],
    "for all x in reals: for all y in [x, oo): g(x) <= g(y)": [r"g(x)\le g(y)\quad\forall x\le y"],
    "for all x in vectors such that norm(x) <= 1: f(x) > 0": [
        r"f(x)>0\ \forall\|x\|\le1",
        r"f(x)>0\ \forall x\text{ with }\|x\|\le1",
    ],
    "for all i in integers [1, dim]: u_i >= 0": [r"u_i\ge0\ \forall i"],
    "for all x in reals: there exists y in reals: g(y) > x": [
        r"\forall x\,\exists y\text{ such that }g(y)>x",
        "for all x: g(y) > x for some y",
    ],
    "c > 1 => (for all k in integers: a_k > 0)": [r"c>1\implies\forall k: a_k>0"],
    "independent(X, Y)": [
        r"X\perp Y",
        r"X\perp\!\!\!\perp Y",
        "X and Y are independent",
        r"$X$ is independent of $Y$",
        r"X,Y\text{ are independent}",
    ],
    "independent(X, Y) and independent((X, Y), Z)": ["independent(X, Y, Z)", "X, Y, and Z are independent"],
    "for all j in integers [2, n]: independent((xi_1, ..., xi_{j - 1}), xi_j)": [
        r"\xi_1,\dots,\xi_n\text{ are independent}"
    ],
    "for all t in integers: xi_t is F_t-measurable": [
        r"\xi_t\text{ is $\mathcal{F}_t$-measurable for all }t",
        r"$\xi_t$ is $F_t$-measurable for all $t$",
    ],
    "abs(X) <= c": [r"|X|\le c\text{ a.s.}", "|X| <= c almost surely"],
    "U => V": [r"U\subseteq V"],
    "c <~ n and n <~ c": [r"c\asymp n"],
    "c <~ n": [r"n\gtrsim c"],
    "c - 1 == O(1/n)": [r"c=1+\mathcal{O}\left(1/n\right)"],
    "c == O(n) and n <= O(c)": [r"c=\Theta(n)"],
    "semidefinite(A - c*I) and definite(B - A)": [r"cI\preceq A\prec B"],
    "grad(f)(u) == 0": [r"\nabla f(u)=\mathbf{0}"],
    "for all i in integers [1, dim]: u_i in [0, 1]": [r"u\in[0,1]^d"],
}


@pytest.mark.parametrize(("plain", "text"), [(p, t) for p, texts in VALUES.items() for t in texts])
def test_values_as_authors_write_them(plain, text):
    assert value(text) == value(plain)


@pytest.mark.parametrize(("plain", "text"), [(p, t) for p, texts in STATEMENTS.items() for t in texts])
def test_statements_as_authors_write_them(plain, text):
    assert read(text) == read(plain)


@pytest.mark.parametrize("printer", [to_text, to_latex])
@pytest.mark.parametrize("text", [*(f"{each} = {each}" for each in VALUES), *STATEMENTS])
def test_they_are_printed_so_that_they_read_back(printer, text):
    assert read(printer(read(text), OVER)) == read(text)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (r"\sum_{t=1}^T f(w_t) - f(u) < 1", r"\sum_{t=1}^T f(w_t) - f(u)"),
        (r"\sup_u f(u) - \|u\| < 1", r"\sup_u f(u) - \|u\|"),
        (r"\sum_{t=1}^T a_t - b_t + c < 1", r"\sum_{t=1}^T a_t - b_t"),
        (r"\max_{i\in[n]} a_i \cdot c < 1", "c"),
        (r"\prod_{i=1}^n a_i c < 1", "c"),
        (r"\sum_i a_i < 1", "i"),
        (r"\sum_{i\le n} a_i < 1", "i"),
        (r"\sum_{i=1}^n\sum_{j>i} a_j < 1", "j"),
        (r"\sum_{i=1}^n u_i < 1", "i"),
        (r"\max_{1\le t\le T} g(t) < 1", "t"),
        (r"\sum_{i\in\{1,3,\dots,n\}} a_i < 1", "1"),
        (r"\int_0^1 g(t) < 1", r"\int_0^1"),
        (r"\int g(t)\,dt < 1", r"\int"),
        (r"\int_0^1 g\,d\mu < 1", r"\int_0^1"),
        (r"\mathbb{E}[X-Y]^2 < 1", r"\mathbb{E}[X-Y]^2"),
        (r"\mathbb{E}(XY)^2 < 1", r"\mathbb{E}(XY)^2"),
        (r"\mathbb{E}(X^2) < \mathbb{E}(X+Y)^2", "(X+Y)^2"),
        (r"\mathbb{E}(X-1)(Y-1) < 1", "(Y-1)"),
        (r"\mathbb{E}X\cdot Y < 1", "Y"),
        (r"\mathbb{E}_X[XY] < 1", r"\mathbb{E}_X"),
        (r"X \le Y \implies \mathbb{E}X \le \mathbb{E}Y", r"\implies"),
        ("X <= Y => E[X | Z] <= E[Y | Z]", "=>"),
        ("E[X^2] = 0 <=> X = 0", "<=>"),
        ("X <= x for some x", "X <= x for some x"),
        (r"X \perp Y \perp Z", r"X \perp Y \perp Z"),
        (r"\max_{n \in [n]} a_n < 1", "n"),
        ("sup(g(c), c in [0, 2*c]) < 1", "c"),
        (r"\mathbb{E}[X-c]_+ < 1", r"\mathbb{E}[X-c]_+"),
        (r"a_t < 1, \quad t = T, \dots, 1", "T"),
        (r"\sum_{i \in \{5, \dots, 1\}} a_i < 1", "5"),
        (r"\|X\| < 1", "X"),
        ("|u| < 1", "|u|"),
        ("u v < 1", "v"),
        ("u + c = v", "c"),
        ("u <= v", "<="),
        (r"u^\top = v", r"u^\top"),
        ("u^2 < 1", "u"),
        ("A^T = B", "A^T"),
        ("f(c) < 1", "(c)"),
        ("f < 1", "f"),
        ("g^2(c) < 1", "g^2"),
        ("g^{-1}(c) < 1", "g^{-1}"),
        (r"\nabla h(u, v) = 0", r"\nabla h(u, v)"),
        (r"\nabla^2 f(u) = A", r"\nabla^2 f"),
        ("a_c < 1", "c"),
        ("a_{nT} < 1", "{nT}"),
        ("a_n(c) < 1", "a_n(c)"),
        ("u_0 < 1", "0"),
        (r"w_n^{(1)} < \|w_n\|", "w_n"),
        (r"a_k < 1\ \forall k, b_k > 0", "b_k > 0"),
        (r"a_k < c\ \forall k \text{ and } c < 1", "c < 1"),
        (r"a_k < 1\ \forall k\in\mathbb{N}", r"\mathbb{N}"),
        (r"f(u) < f(v)\ \forall u \ne v", r"u \ne v"),
        (r"g(x) < y\ \forall x\ \exists y", r"g(x) < y\ \forall x\ \exists y"),
        (r"c \le 1 \lesssim n", r"c \le 1 \lesssim n"),
        (r"X \lesssim n", r"X \lesssim n"),
        ("c = n*O(1)", "O(1)"),
        ("c = O(1) + O(n)", "c = O(1) + O(n)"),
        ("c >= O(n)", "c >= O(n)"),
        (r"c < \lim_{k\to\infty} a_k", r"\lim_{k\to\infty} a_k"),
        (r"c < a_1 + \dots + a_n", r"\dots"),
    ],
)
def test_a_refusal_points_at_the_place(text, place):
    with pytest.raises(NotationError) as caught:
        read(text)
    assert caught.value.text[caught.value.start : caught.value.end] == place


def test_an_expectation_of_numbers_alone_is_refused():
    with pytest.raises(NotationError, match="random variable"):
        read("E[X^2] <= E[X]^2", {"X": "reals"})


def test_a_name_with_a_bound_subscript_is_no_constant():
    with pytest.raises(NotationError, match="sequence"):
        read(r"\sum_{t=1}^T x_t = T x_t", {"T": "integers [1, oo)", "x_t": "reals"})


def test_a_use_in_one_text_settles_a_sort_in_all():
    problem = read_problem("h(u) >= 0", OVER, [r"h(x) \ge 0 \quad \forall x"])
    assert problem.over["h"].sort == f.sort
    assert problem.given == (over("forall", y, None, call("ge", at(var("h", f.sort), y), 0)),)


def test_a_set_of_indices_holds_integers():
    assert read_problem(r"\sum_{i \in S} a_i \ge 0", OVER).over["S"].values.integer


def test_all_undeclared_names_are_listed_with_a_declaration_that_works():
    claim = r"\mathbb{E}[Z] + P(B) + f(x) + \|x - y\| \le \sum_{t=1}^T \eta_t \|g_t\|^2 + \det(M)"
    with pytest.raises(NotationError) as caught:
        read_problem(claim, {"T": "integers [1, oo)"}, ["c > 0"])
    declared = json.loads("{" + str(caught.value).partition("by use, declare ")[2].splitlines()[0] + "}")
    assert declared == {
        "c": "reals",
        "Z": "random variable",
        "B": "event",
        "f": "function on vectors",
        "x": "vector",
        "y": "vector",
        "eta": "sequence",
        "g": "sequence of vectors",
        "M": "square matrix",
    }
    read_problem(claim, {"T": "integers [1, oo)"} | declared, ["c > 0"])


@pytest.mark.parametrize(
    ("key", "body", "use", "term"),
    [
        ("H(x)", "x^2", "H(c) > 0", bind(x, x**2)),
        ("H(c)", "c^2", "H(1) > 0", bind(x, x**2)),
        ("H(y)", "2y", r"\|H(u)\| > 0", bind(y, 2 * y)),
        ("H(y, x)", r"x\|y\|", "H(u, 1) > 0", bind(y, bind(x, x * call("norm", y)))),
        ("H_k", "1/k", r"\sum_{t=1}^T H_t > 0", bind(k, 1 / k)),
        ("H_k(x)", "a_k x", "H_1(c) > 0", bind(k, bind(x, at(a, k) * x))),
        ("H_n", "1/n", "H_n > 0", 1 / n),
        ("H_k", r"\sum_{k=1}^n k", "H_k > 0", summation(k, 1, n, k)),
        ("H", "X - Y", "E[H] > 0", bind(OMEGA, X - Y)),
        ("H(x)", "X > x", "P(H(c)) > 0", bind(x, bind(OMEGA, call("gt", X, x)))),
        ("H", r"uu^\top", r"\det H > 0", call("outer", u, u)),
    ],
)
def test_definitions(key, body, use, term):
    problem = read_problem(use, OVER, definitions={key: body})
    ((name, found),) = problem.definitions.items()
    assert found == term
    assert var(name, term.sort) in problem.claim.nodes(under_binders=True)


def test_a_definition_does_not_follow_a_bound_name():
    with pytest.raises(NotationError, match=r"define H\(c\)"):
        read(r"\sup_{c \in [0, 1]} H < 1", definitions={"H": "c^2"})


def test_an_order_of_growth_is_no_hypothesis():
    with pytest.raises(ValueError, match="whole claim"):
        read("c < n", given=["c = O(n)"])


def test_sympy():
    s, j, last = sympy.symbols("s j n")
    total = sympy.Sum(sympy.IndexedBase("a")[j], (j, 1, last))
    claim = total <= sympy.Integral(sympy.Function("g")(s), (s, 0, sympy.oo))
    assert read(claim) == read(r"\sum_{j=1}^n a_j \le \int_0^\infty g(s)\,ds")
    with pytest.raises(NotationError, match="vector"):
        read(sympy.Symbol("u") > 0)
