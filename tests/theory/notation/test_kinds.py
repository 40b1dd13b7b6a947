"""Declarations of what is not a number."""

import pytest
from lemmata.checks import Paper
from lemmata.checks.claims.scope import scope_of
from lemmata.checks.prover.statements import as_text, read_problem
from lemmata.theory.notation import (
    Kind,
    NotationError,
    read_declaration,
    read_domain,
    read_domains,
    read_over,
    var,
)
from lemmata.theory.terms.sorts import (
    NUMBER,
    OUTCOME,
    SIGMA_ALGEBRA,
    TRUTH,
    function,
    matrix,
    measure_on,
    sequence,
    set_of,
    vector,
)

UNIT, RANDOM, REAL = read_domain("[0, 1]"), function(OUTCOME, NUMBER), function(NUMBER, NUMBER)
IID = (("independent", None), ("identically distributed", None))


def words(*adjectives):
    return tuple((word, None) for word in adjectives)


KINDS = [
    (Kind(vector()), ["vector", "a real vector", "Vectors"]),
    (Kind(vector("d")), ["vector in R^d", r"$\mathbb{R}^{d}$", "ℝ^d"]),
    (Kind(vector("d"), values=UNIT), ["vector in [0, 1]^d", "[0,1]^d"]),
    (Kind(vector(), values=read_domain("[0, oo)")), ["nonnegative vector"]),
    (Kind(matrix()), ["matrix", "square matrix"]),
    (
        Kind(matrix("m", "n")),
        ["m x n matrix", r"$m \times n$ matrix", "m-by-n matrix", r"\mathbb{R}^{m \times n}"],
    ),
    (Kind(matrix(), words("positive semidefinite")), ["positive semi-definite matrix", "PSD matrix"]),
    (Kind(matrix(), words("symmetric", "positive definite")), ["symmetric positive definite matrix"]),
    (Kind(REAL), ["function", "real-valued function"]),
    (Kind(REAL, values=UNIT), ["function in [0, 1]", "function with values in [0, 1]"]),
    (Kind(REAL, words("decreasing"), UNIT, UNIT), ["non-increasing function from [0, 1] to [0, 1]"]),
    (
        Kind(function(vector(), NUMBER), (("convex", None), ("smooth", var("L")))),
        ["convex L-smooth function on vectors", "convex, $L$-smooth function on vectors"],
    ),
    (
        Kind(REAL, (("strongly convex", 2 * var("mu")),)),
        [r"(2\mu)-strongly convex function", "2mu-strongly-convex function"],
    ),
    (Kind(function(NUMBER, REAL)), ["function of two variables"]),
    (
        Kind(function(vector(), vector()), (("Lipschitz", var("L")),)),
        ["L-Lipschitz function from vectors to vectors"],
    ),
    (Kind(function(vector(), RANDOM)), ["random function on vectors"]),
    (Kind(sequence(NUMBER)), ["sequence", "sequence in (-oo, oo)", "sequence of real numbers"]),
    (
        Kind(sequence(NUMBER), words("increasing"), read_domain("(0, oo)")),
        ["positive increasing sequence", "nondecreasing sequence of positive numbers"],
    ),
    (Kind(sequence(vector("d"))), ["sequence of vectors in R^d", "sequence in R^d"]),
    (Kind(sequence(REAL), words("convex")), ["sequence of convex functions"]),
    (Kind(sequence(matrix()), words("symmetric")), ["sequence of symmetric matrices"]),
    (
        Kind(sequence(RANDOM), IID, UNIT),
        [
            "sequence of i.i.d. random variables in [0, 1]",
            "iid sequence of random variables in [0, 1]",
            "sequence of independent and identically distributed random variables in [0, 1]",
        ],
    ),
    (Kind(sequence(function(OUTCOME, vector()))), ["sequence of random vectors"]),
    (Kind(sequence(set_of(OUTCOME)), words("independent")), ["sequence of independent events"]),
    (Kind(RANDOM, words("bounded")), ["bounded random variable"]),
    (Kind(function(OUTCOME, TRUTH)), ["event"]),
    (Kind(set_of(vector()), words("nonempty", "finite")), ["non-empty finite set of vectors"]),
    (Kind(set_of(NUMBER), values=UNIT), ["subset of [0, 1]"]),
    (Kind(set_of(REAL)), ["set of functions"]),
    (
        Kind(measure_on(NUMBER), words("probability"), on=UNIT),
        ["probability measure on [0, 1]", "distribution on [0, 1]"],
    ),
    (Kind(measure_on(vector())), ["measure on vectors"]),
    (Kind(SIGMA_ALGEBRA), ["sigma-algebra", r"$\sigma$-algebra", "σ-field"]),
    (Kind(sequence(SIGMA_ALGEBRA), words("filtration")), ["filtration"]),
]


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, texts in KINDS for text in (*texts, str(kind))]
)
def test_kinds_are_read_and_printed(kind, text):
    assert read_over({"L": "(0, oo)", "mu": "(0, oo)", "x": text})["x"] == kind
    assert all(condition.is_formula for condition in kind.conditions("x"))


@pytest.mark.parametrize(
    "text",
    [
        *("smooth function", "strictly convex function", "K-Lipschitz function", "convex set", "unit vector"),
        *("positive matrix", "increasing sequence of functions", "independent random variable", "variable"),
        *(
            "vector of functions",
            "positive function in [0, 1]",
            "convex function to vectors",
            "sequence in [0, x]",
        ),
        *(
            "twice differentiable function",
            "Gaussian random variable",
            "sequence on [0, 1]",
            "convex function on integers [0, 5]",
            "event in [0, 1]",
        ),
    ],
)
def test_no_word_is_passed_over(text):
    with pytest.raises(NotationError):
        read_over({"x": text})


def test_dimensions():
    over = read_over({"x": "vector in R^d", "y": "vector"})
    assert over == {"d": read_domain("integers [1, oo)"), "x": Kind(vector("d")), "y": Kind(vector("d"))}
    assert read_over({"x": "R^3"})["dim3"] == read_domain("integers [3, 3]")
    shapes = {"A": "m x n matrix", "x": "R^n", "y": "R^m"}
    assert read_problem(r"y^\top A x = x^\top A^\top y", shapes).claim.is_formula
    with pytest.raises(NotationError, match=r"R\^n"):
        read_problem(r"\|A y\| \ge 0", shapes)


def test_only_numbers_where_only_numbers_will_do():
    with pytest.raises(NotationError, match="not a number"):
        read_domains({"x": "vector"})


@pytest.mark.parametrize(
    ("line", "over"),
    [
        ("x, y: vectors", {"x": "vector", "y": "vector"}),
        ("x in R^d, t > 0", {"x": "vector in R^d", "t": "(0, oo)"}),
        ("x vector in R^d", {"x": "vector in R^d"}),
        ("X is a random variable in [0, 1]", {"X": "random variable in [0, 1]"}),
        (
            "L > 0, f: convex, L-smooth and bounded function, x: vector",
            {"L": "(0, oo)", "f": "convex L-smooth bounded function", "x": "vector"},
        ),
    ],
)
def test_the_command_line(line, over):
    assert read_over(read_declaration(line)) == read_over(over)


def test_a_problem_is_printed_so_that_it_reads_back():
    over = {"T": "integers [1, oo)", "f": "convex function", "x": "sequence in R^3", "X": "random variable"}
    definitions = {r"\eta_t": r"1/\sqrt{t}", "g(y)": "f(y) + X", r"\bar x": r"\sum_{t=1}^T \eta_t x_t"}
    problem = read_problem(r"E[g(\bar x)] \ge 0", over, [r"f(y) \ge 0 \ \forall y"], definitions)
    text = as_text(problem, None)["claim"]
    assert read_problem(text["statement"], text["over"], text["given"], text["definitions"]) == problem


def test_a_paper_reads_as_prove_does():
    over = {"T": "integers [1, oo)", "L": "(0, oo)", "f": "L-smooth function", "x": "sequence in R^d"}
    paper = Paper("mine", over=over | {"unused": "vector", "broken": "[1, 0]"})
    paper.constant(r"\eta_t", "1/(Lt)")
    statement = r"\sum_{t=1}^T \eta_t \|\nabla f(x_t)\|^2 \ge 0"
    scope = scope_of(paper.claim("sum", statement))
    problem = read_problem(statement, over, definitions={r"\eta_t": "1/(Lt)"})
    assert (
        read_problem(scope.statement, scope.domains | scope.kinds, scope.given, scope.definitions) == problem
    )


def test_the_x_of_convex_is_no_times_sign():
    assert read_over({"f": "convex increasing function"}) == read_over({"f": "convex, increasing function"})
