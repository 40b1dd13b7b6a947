"""No reading lets in a law that the notation does not have."""

import pytest
from lemmata.checks import prove
from lemmata.checks.manuscript.symbols.names import is_probabilistic, name_of, names_in
from lemmata.theory.notation import NotationError
from lemmata.theory.terms.binders import OMEGA, over
from lemmata.theory.terms.kinds import Kind


def status(reading):
    term = reading.term
    term = over("forall", OMEGA, None, term) if OMEGA.name in term.variables else term
    variables = {node for node in term.nodes(under_binders=True) if node.op == "var"}
    kinds = {each.name: "reals" if each.sort.name == "number" else Kind(each.sort) for each in variables}
    kinds |= {"n": "integers [1, oo)"} if "n" in kinds else {}
    return prove(term, kinds, given=[formula for _, formula in reading.presumed]).status.value


@pytest.mark.parametrize(
    "written",
    [
        r"2\foo{x} + 1 = \foo{x} + 1 + \foo{ x }",
        r"\sum_{i=1}^n 2\foo{i} = 2\sum_{j=1}^n \foo{j}",
        r"\|x\|_* + \|x\|_{*} \ge \|x\|_*",
        r"\mathbb{E}_\sigma[2 \sigma X] = 2\mathbb{E}_\sigma[\sigma X]",
        r"\arg\min_x f(x) - 1 = -1 + \arg\min_y f(y)",
        r"\nabla_x f(x, y) + \nabla_z f(z, y) = \nabla_z f(z, y) + \nabla_{x} f(x, y)",
        r"\sum_{i=1}^n (\partial_i u)(2v) = 2v \sum_{j=1}^n \partial_j u",
        r"\|x - z\|_* \le \|x - y\|_* + \|z - y\|_*",
        r"\|a x + y\|_{L^p} \le |a| \|x\|_{L^p} + \|y\|_{L^p}",
        r"\mathbb{P}_t(X > 0) = \mathbb{E}_t[\mathbf{1}\{X > 0\}]",
        r"\int 2 f \, d\mu = 2 \int f \, d\mu",
    ],
)
def test_the_algebra_around_an_opaque_part_is_checked(written, read):
    assert status(read(written)) == "proved"


@pytest.mark.parametrize(
    "written",
    [
        r"\sum_{i=1}^n \foo = n \foo",
        r"\sum_{i=1}^n 2\foo{i} = 2n \foo{i}",
        r"\sum_{a, b, c} T_{abc} + 1 = 1 + T_{abc} \sum_{a, b, c} 1",
        r"\sup_x \sum_{i=1}^n x_i = \sum_{i=1}^n x_i",
        r"\mathbb{E}[XY] = X \mathbb{E}[Y]",
        r"\mathbb{E}[X \cdot \foo] = \mathbb{E}[X] \cdot \foo",
        r"\mathbb{E}_{x \sim P}[f(x)] = \mathbb{E}_{x \sim Q}[f(x)]",
        r"O(n) - O(n) = 0",
        r"(a + \dots) - (a + \dots) = 0",
        r"1 + 3 + \dots + n = \sum_{k=1}^n k",
        r"H(X \mid Y) = H(X, Y)",
        r"D(p || q) + |a| = D(q || p) + |a|",
        r"\Pi_C(x + y) - \Pi_C(x - y) = \Pi_C(2y)",
        r"\mathrm{rank}\,A + \mathrm{rank}\,B = \mathrm{rank}(A + B)",
        r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}",
        r"M \begin{matrix} a & b \\ c & d \end{matrix} = \begin{matrix} a & b \\ c & d \end{matrix} M",
        r"\|x^{k+1}\| = |x| \|x^k\|",
        r"\|f\|_\infty \le \|f\|_1",
        r"\langle Tx, y\rangle = \langle x, Ty\rangle",
        r"\|x - z\|_* \le \|x - y\|_* + \|z + y\|_*",
        r"\|x + y\|_U \le \|x\|_E + \|y\|_E",
        r"\operatorname{tr}(I_m) + 0 = \operatorname{tr}(I_n) + 0",
        r"|\mathcal{S} - \mathcal{T}| + 0 = |\mathcal{T} - \mathcal{S}| + 0",
        r"[x] = x",
        r"|a + ib|^2 = (a + ib)^2",
        r"x \approx x + 0",
    ],
)
def test_a_false_step_is_not_proved(written, read):
    try:
        reading = read(written)
    except NotationError:
        return
    assert status(reading) != "proved"


@pytest.mark.parametrize(
    ("written", "guess"),
    [
        (r"\|x\| \ge 0", "an unmarked norm is Euclidean"),
        (r"\mathbf{A}^2 \ge 0", r"$\boldsymbol{A}$ is a number"),
        (r"(A + B)(A - B) = 0", "$A$ and $B$ commute"),
        (r"AB = BA", "$A$ and $B$ commute"),
        (r"\mathbb{E}[cX] = c\mathbb{E}[X]", "$c$ is not random"),
        (r"\mathbb{E}\sum_{i=1}^N X_i \ge 0", "$N$ is not random"),
        (r"\sum_{s < t} a_s \ge 0", "$s$ starts from $1$"),
    ],
)
def test_a_guess_is_listed(written, guess, read):
    assert read(written).guesses == (guess,)


@pytest.mark.parametrize("written", [r"\mathbb{E}_{S \sim D}[\hat L] > 0", r"\int f \, d\mu > 0"])
def test_a_symbol_may_depend_unseen_on_what_is_averaged_over(written, read):
    integral = read(written).term.args[0]
    assert integral.args[1].args[1].loose == 1


def test_what_the_manuscript_rules_out_is_not_read_in(read, table, tokens):
    with pytest.raises(NotationError):
        read(r"u \times v = v \times u", u="vector", v="vector")
    step = tokens(r"\|x\| \le B_t")
    symbols = type(table())([step], has_other_norm=True)
    assert (len(symbols.read(step).opaque), "t" in symbols.kinds) == (1, False)
    assert read(r"\|y\|_1 \ge 0", r"x \in \mathbb{R}^d").guesses == ("the vectors have $d$ coordinates",)


def test_what_is_declared_is_no_guess(read):
    assert read(r"\mathbb{E}[cX] = c\mathbb{E}[X]", c="reals").guesses == ()
    assert "c_random" in read(r"\mathbb{E}[cX] = c\mathbb{E}[X]", c="random variable").term.variables


@pytest.mark.parametrize(
    ("written", "is_ambiguous"),
    [
        (r"a/bc \le 1", True),
        (r"\log(1 + x)^2 \le 1", True),
        (r"\sum_{t=1}^T f(x_t) - f(u) \le 1", True),
        (r"\mathbb{E}[X - Y]^2 \le 1", True),
        (r"a + O(n) \le 1", True),
        (r"\frac{a}{bc} + \log^2(1 + x) + \sum_{t=1}^T f(x_t) - c \le \mathbb{E}[X]^2", False),
    ],
)
def test_a_second_likely_reading_is_marked(written, is_ambiguous, read):
    assert read(written).is_ambiguous is is_ambiguous


def test_stems(tokens):
    written = [
        "x",
        "x_t",
        "x^{(k)}",
        "x(t)",
        r"(x_t)_{t \ge 1}",
        r"\hat{R}_n",
        r"\lambda_{\max}",
        "x^*",
        "x + 1",
    ]
    assert [name_of(tokens(each)) for each in written] == [*"xxxxx", "R_hat", "lambda_max", "x_star", None]
    assert names_in(tokens(r"\mathbb{E}[f(x_{t+1})] \in \mathbb{R}")) == {"f", "x", "t"}
    assert [is_probabilistic(tokens(each)) for each in (r"\Pr(A)", "P(X > 0)", "P(x)", "E x")] == [
        True,
        True,
        False,
        False,
    ]
