"""Each formula is read as the strict reader reads an unmistakable spelling of it."""

import pytest
from lemmata.checks.manuscript.symbols.names import is_probabilistic
from lemmata.checks.manuscript.symbols.printing import latex
from lemmata.checks.manuscript.symbols.table import Symbols
from lemmata.theory.notation import NotationError, Scope, read_formula, read_over
from lemmata.theory.terms.binders import OMEGA, over
from lemmata.theory.terms.tree import var

NUMBERS = dict.fromkeys(
    ["a", "b", "c", "p", "t", "x", "delta", "eta", "lambda", "sigma", "rho", "T", "M"], "reals"
)
OVER = NUMBERS | dict.fromkeys(["k", "n"], "integers") | {"f": "function", "h": "function"}
OVER |= {"q": "sequence", "X": "random variable", "Y": "random variable", "S": "set"}
OVER |= {"u": "vector", "v": "vector", "w": "sequence of vectors", "F": "function on vectors"}
OVER |= {"A": "square matrix", "B": "square matrix", "G": "event", "H": "event"}

SAME = [
    (r"a(b + c) \le a", "a*(b + c) <= a"),
    (r"h(a + b) \le h(a)", "h(a + b) <= h(a)"),
    (r"n(n + 1) \ge 2", "n*(n + 1) >= 2"),
    (r"\log T (1 + \log T) > 0", "log(T)*(1 + log(T)) > 0"),
    (r"\log 1/\delta \le \log 2n + \log n / n", "log(1/delta) <= log(2*n) + log(n)/n"),
    (r"t^{p-1} 2 e^{x} \ge t^2/2\sigma^2", "t^(p - 1)*2*exp(x) >= t^2/(2*sigma^2)"),
    (r"\prod_{i=1}^n (1 - q_i) a \le q_n", "prod(1 - q_i, i, 1, n)*a <= q_n"),
    (r"x \le a \wedge b", "x <= min(a, b)"),
    (r"a {+ b} = (x)_+ + n!", "a + b = max(x, 0) + n!"),
    (r"q_1 + \dots + q_n = 1 + 2 + \cdots + n", "sum(q_k, k, 1, n) = sum(k, k, 1, n)"),
    (r"\sum_i q_i \le \sum_{i=1}^n q_i^2", "sum(q_i, i, 1, n) <= sum(q_i^2, i, 1, n)"),
    (r"\max_{s \le n} q_s \le 1", "max(q_s, s in [n]) <= 1"),
    (r"\sup_x f(x) - h(x) \le 1", "sup(f(x) - h(x), x in reals) <= 1"),
    (
        r"\sum_{i=1}^n q_i - \min_{j \in [n]} \sum_{i=1}^j q_i > 0",
        "sum(q_i, i, 1, n) - min(sum(q_i, i, 1, j), j in [n]) > 0",
    ),
    (r"\sum_{i \in \mathbb{N}^*} q_i < 1", r"\sum_{i=1}^\infty q_i < 1"),
    (r"\int_0^1 \int_0^{y_1} y_1 y_2 \, dy_2 \, dy_1 > 0", "integral(integral(y*z, z, 0, y), y, 0, 1) > 0"),
    (r"\sum_{x \in S} f(x) \le |S|", "sum(f(x), x in S) <= card(S)"),
    (r"f'(x) \le f(x)", "f'(x) <= f(x)"),
    (r"\|w^{k+1} - u\|_2 \le \rho^k \|w^0\|_2", "norm(w_{k+1} - u) <= rho^k*norm(w_0)"),
    (r"\langle \nabla F(u), v - \eta u\rangle \le F(v)", "inner(grad(F)(u), v - eta*u) <= F(v)"),
    (r"u^T A v \le \mathrm{tr}(AB) + ||u||_1", "inner(u, A*v) <= trace(A*B) + norm(u, 1)"),
    (r"A^\top A + \lambda I \succeq 0", r"A^\top A + \lambda I \succeq 0"),
    (r"\sup_{\|u\| = 1} u^\top v \ge 0", r"\sup_{u : \|u\| = 1} u^\top v \ge 0"),
    (r"{\mathbb E} e^{\lambda X} \ge \mathbb{E}(X - Y)^2", "E[exp(lambda*X)] >= E[(X - Y)^2]"),
    (r"\mathbb{E}[X]^2 \le \mathbb{E}[X {\bf 1}_{\{Y > a\}} \mid Y]", "E[X]^2 <= E[X*indicator(Y > a) | Y]"),
    (r"\mathbb{P}(G \cup H^c) \le \Pr[X > 0, Y > 0]", "P(G or not H) <= P(X > 0 and Y > 0)"),
    ("a & \\le b \\\\ & \\quad + c .", "a <= b + c"),
    (r"q_i > 0, \quad i = 1, \dots, n", "for all i in [n]: q_i > 0"),
    (r"\sum_{i=1}^2 q_i + \sum_{i \in \{3, 5\}} q_i \le a.b", "(q_1 + q_2) + (q_3 + q_5) <= a*b"),
    (r"a \cdot b \le \nabla F(u) \cdot v", "a*b <= inner(grad(F)(u), v)"),
    (r"\sum_{i=1}^n q_i - i + \sum_{i=1}^k q_i - i > 0", "sum(q_i - i, i, 1, n) + sum(q_i - i, i, 1, k) > 0"),
    (r"|a|b|c| \le |a||b||c|", "abs(a)*b*abs(c) <= abs(a)*abs(b)*abs(c)"),
    (r"\int_0^a x \, dx = [x^2/2]_0^a", "integral(x, x, 0, a) = a^2/2 - 0^2/2"),
    (r"\mathbb{E}[X; Y > 0] \ge 0", "E[X*indicator(Y > 0)] >= 0"),
    (r"E(X + 1)^2 \ge EX^2 - E(X)^2", "E[(X + 1)^2] >= E[X^2] - E[X]^2"),
    (r"\Pr(\overline{G \cup H}) \le \Pr(\bar G) + \Pr(G)", "P(not (G or H)) <= P(not G) + P(G)"),
    (r"1/2 x^2 \ge 0", "1/2*x^2 >= 0"),
    (r"a = O(n)", r"|a| \lesssim n"),
]


@pytest.mark.parametrize(("written", "meant"), SAME)
def test_a_formula_is_read_as_it_is_meant(written, meant, table, tokens):
    symbols = table(written)
    term = symbols.read(tokens(written), random=is_probabilistic(tokens(written))).term
    variables = [node for node in term.nodes(under_binders=True) if node.op == "var" and node != OMEGA]
    term = term.replace({each: var(symbols.stems[each.name], each.sort) for each in variables})
    closed = over("forall", OMEGA, None, term) if OMEGA.name in term.variables else term
    assert closed == read_formula(meant, Scope(read_over(OVER)))


def sorts(reading):
    return {node.name: str(node.sort) for node in reading.term.nodes(under_binders=True) if node.op == "var"}


def test_a_use_in_one_formula_settles_the_sort_in_another(read):
    update = r"x_{t+1} = x_t - \eta g_t"
    assert sorts(read(update))["g_sub"] == "number to number"
    found = sorts(read(update, r"\|x_t\| \le 1"))
    assert (found["g_sub"], found["eta"]) == ("number to vector", "number")


def test_the_region_around_decides_what_a_region_leaves_open(table, tokens):
    outer = table(r"A \in \mathbb{R}^{n \times n}", "c(x) = 1")
    step = tokens("A B = c(a + b) B A")
    found = sorts(Symbols([step], {}, outer).read(step, random=False))
    assert (found["A"], found["c_of"]) == ("matrix", "number to number")


def test_a_letter_with_two_meanings_gives_two_variables(table, tokens):
    uses = [r"\|x\| + \langle x, y\rangle + x^\top y \le 1", r"x^2 + 1 \ge x"]
    symbols = table(r"x \in \mathbb{R}^d", *uses)
    first, second = (symbols.read(tokens(each), random=False) for each in uses)
    assert sorts(first)["x"] == "vector"
    assert (sorts(second), second.is_ambiguous) == ({"x_v2": "number"}, True)


def test_a_subscript_is_an_index_a_parameter_or_a_label(read):
    found = read(r"x_n + N_\epsilon \le \lambda_{\max} + C_1 + b_{init}", r"\epsilon > 0").term
    kinds = {node.name: node.sort.name for node in found.nodes() if node.op == "var"}
    assert {name: kinds[name] for name in ("x_sub", "N_sub", "lambda_max", "C_1", "b_init")} == {
        "x_sub": "sequence",
        "N_sub": "function",
        **dict.fromkeys(("lambda_max", "C_1", "b_init"), "number"),
    }


def test_a_projection_of_a_vector_is_a_vector(read):
    assert sorts(read(r"\|\Pi(z - g) - \Pi(w)\| \le \|w\|"))["Pi_of"] == "vector to vector"


def test_sides_from_two_formulas_are_refused_with_a_place(table, tokens):
    symbols = table(A="square matrix")
    with pytest.raises(NotationError, match="matrix"):
        symbols.link(tokens("A"), "<", tokens("A + A + A"))


def test_coordinates_are_of_the_named_dimension(read):
    term = read(r"\sum_{i=1}^n a_i^2 = \|a\|_2^2").term
    assert {node.sort.shape for node in term.nodes(under_binders=True) if node.op == "basis"} == {("n",)}


def test_an_index_without_limits_runs_over_the_coordinates(read):
    left, right = read(r"\|x\|_1 = \sum_i |x_i|", r"x \in \mathbb{R}^n").term.args
    assert left == right


def test_a_prime_between_declared_vectors_is_a_transpose(read):
    primed, marked = (
        read(text, u="vector", v="vector") for text in ("(u + v)'v = u'v", r"(u + v)^\top v = u^\top v")
    )
    assert primed.term == marked.term


def test_a_term_of_a_sequence_does_not_prolong_a_body_that_binds_its_letter(read):
    assert read(r"\min_w f(w) + f(w_n) \ge 0").term.args[0].op == "add"


def test_a_declaration_is_fitted_to_the_sort_in_use(table, tokens):
    symbols, kinds = table(r"f_t(x) \le \|x\|", "a_t > 0"), read_over({"f": "convex function", "a": "(0, 1)"})
    (name, kind), *_ = symbols.declare(tokens("f_t"), kinds["f"], random=False).items()
    assert (name, str(kind.sort), kind.adjectives) == (
        "f_sub_of",
        "number to vector to number",
        (("convex", None),),
    )
    assert symbols.declare(tokens("a_t"), kinds["a"], random=False)["a_sub"].values == kinds["a"]
    assert symbols.declare(tokens("a_1"), kinds["a"], random=False) == {}


def test_an_iterate_is_presumed_known_at_its_time(read):
    step = r"\mathbb{E}_t \|w_t - g_t\|^2 \le 1"
    assert read(step).presumed == ()
    (words, formula), *others = read(step, "w_{t+1} = w_t - g_t").presumed
    assert (formula.op, others) == ("coarser", [])
    assert "w_{t}" in words
    assert "g_sub_random" not in formula.variables


@pytest.mark.parametrize(
    ("written", "place"),
    [
        ("a = (b + c", "("),
        (r"a \le \foo{b}", r"\foo{b}"),
        (r"a = 1\,000", "000"),
        (r"a + b \bmod n = c", r"\bmod"),
    ],
)
def test_what_is_unread_is_named_with_its_place(written, place, read):
    with pytest.raises(NotationError) as refusal:
        read(written)
    assert written[refusal.value.start : refusal.value.end] == place


def test_a_logarithm_takes_the_base_that_the_manuscript_states(tokens):
    step = tokens(r"\log x = \ln x")
    inner = Symbols([step], {}, Symbols([], log_base=2))
    assert inner.read(step, random=False).term == read_formula("log2(x) = log(x)", ["x"])


def test_deep_nesting_is_refused(read):
    with pytest.raises(NotationError, match="nesting"):
        read("x = " + r"\frac{1}{1 + " * 90 + "x" + "}" * 90)


@pytest.mark.parametrize(
    "written",
    [
        r"\hat{L}_{n}(h) \le \lambda_{\max} \lVert x^{(k + 1)} - x^{*} \rVert^{2}",
        r"\langle \nabla f_{t}(x), y \rangle \le \mathrm{KL}(p\|q) + \|y\|_{*}",
        r"\mathbb{E}_{t}[X_{t + 1}] \le \sum_{s = 1}^{t} X_{s}",
    ],
)
def test_a_term_is_printed_in_its_own_spellings(written, table, tokens):
    symbols = table(written)
    assert latex(symbols.read(tokens(written)).term, symbols.spellings) == written
