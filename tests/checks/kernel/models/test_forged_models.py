"""Each claim here is true, and fails in a model that breaks one condition. The kernel must see which."""

from contextlib import suppress
from dataclasses import replace

import pytest
from lemmata.checks.certificates.enclosures import by_enclosure
from lemmata.checks.certificates.format_2 import from_data
from lemmata.checks.kernel.checker import NOWHERE, Certificate, check
from lemmata.checks.kernel.goals import Rejected, Step
from lemmata.checks.kernel.models.conditions import replayed
from lemmata.checks.kernel.models.values import COPIES, NUMBERING, OUTCOMES
from lemmata.checks.kernel.oracle import trusting
from lemmata.checks.prover.decide import decide
from lemmata.checks.prover.statements import read_problem
from lemmata.checks.prover.witnesses.refutation import Refutation
from lemmata.checks.prover.witnesses.text.reading import read_model
from lemmata.theory.notation import read_expression
from lemmata.theory.terms import sorts
from lemmata.theory.terms.binders import OMEGA, PROBABILITY, bind, over, summation, value_at
from lemmata.theory.terms.domains import Domain
from lemmata.theory.terms.functions import is_whole
from lemmata.theory.terms.rationals import rational_value
from lemmata.theory.terms.tree import FALSE, INFINITY, call, num, var

FAILS, UNPROVED = "the model fails a condition", "the goal is not evident"
HALVES, QUARTERS = ["1/2"] * 2, ["1/4"] * 4
N = "integers [1, oo)"
XY = {"X": "random variable", "Y": "random variable"}


def forged(problem, point, *choices, status="refuted"):
    """Check a certificate that calls each goal evident."""
    steps = [Step("extremum", terms) for terms in choices]
    goals = replayed(problem, point, steps, refuting=True)[0]
    check(Certificate(problem, status, point=point, support=(*steps, *[Step("evident")] * len(goals))))


def refused(problem, point, refusal):
    with pytest.raises(Rejected, match=refusal):
        forged(problem, point)
    assert not list(Refutation(problem, 0).declared(point))


@pytest.mark.parametrize(
    ("kind", "claim", "formula", "refusal"),
    [
        ("convex function", "2*f(0) <= f(1) + f(-1)", "-x^2", FAILS),
        ("convex function", "2*f(0) <= f(1) + f(-1)", "-abs(x)", UNPROVED),
        ("convex function", "2*f(5) <= f(4) + f(6)", "min(x^2, 25)", UNPROVED),
        ("convex function", "2*f(0) <= f(1) + f(-1)", "piecewise(x = 0, 1, 0)", "may not be continuous"),
        ("concave function on [0, oo)", "2*f(1) >= f(0) + f(2)", "x^3", UNPROVED),
        ("2-strongly convex function", "2*f(0) + 2 <= f(1) + f(-1)", "0.9*x^2", FAILS),
        ("2-strongly convex function", "2*f(0) + 2 <= f(1) + f(-1)", "0.9*x^2 + abs(x - 5)", UNPROVED),
        ("increasing function", "f(3) <= f(4)", "sin(x)", UNPROVED),
        ("decreasing function", "f(3) >= f(4)", "piecewise(x > 3, 1, 0)", UNPROVED),
        ("1-Lipschitz function", "f(9) - f(8) <= 1", "x^2/10", UNPROVED),
        ("1-Lipschitz function", "f(9) - f(8) <= 1", "max(2*x, 0)", UNPROVED),
        ("1-smooth function", "f(1) + f(-1) - 2*f(0) <= 1", "abs(x)", UNPROVED),
        ("1-smooth function", "f(1) + f(-1) - 2*f(0) <= 1", "2*max(x, 0)^2", UNPROVED),
        ("1-smooth function", "f(1) + f(-1) - 2*f(0) >= -1", "-x^2", FAILS),
        ("function to [0, 1]", "f(7) <= 1", "x^2/10", UNPROVED),
        ("function", "f(1)^2 >= 0 and 1/(1 + f(0)^2) > 0", "1/x", UNPROVED),
    ],
)
def test_a_function_must_be_of_its_kind(kind, claim, formula, refusal):
    problem = read_problem(claim, {"f": kind})
    refused(problem, read_model(problem, {"f": f"x -> {formula}"}), refusal)


@pytest.mark.parametrize(
    ("claim", "over", "given", "witness", "refusal"),
    [
        ("n^2 >= n + 0*a_1", {"n": "integers [0, oo)", "a": "sequence"}, [], {"n": "1/2", "a": [0]}, FAILS),
        ("a_500 <= 1", {"a": "sequence in [0, 1]"}, [], {"a": "k -> k^2/10^5"}, UNPROVED),
        ("a_9 <= a_10", {"a": "increasing sequence"}, [], {"a": "k -> -(k - 9)^2"}, UNPROVED),
        ("a_50 <= 1", {"a": "sequence"}, ["a_k <= 1 for all k >= 1"], {"a": "k -> k/40"}, UNPROVED),
        ("a_2 <= 1", {"a": "sequence"}, ["a_k <= 1 for all k >= 1"], {"a": [0, 2, 0]}, FAILS),
        (
            "inner(x, A*x) >= 0",
            {"A": "positive semidefinite matrix", "x": "vector"},
            [],
            {"A": [[0, 0], [0, -1]], "x": [0, 1]},
            FAILS,
        ),
        (
            "inner(x, A*x) >= 0",
            {"A": "positive semidefinite matrix", "x": "vector"},
            [],
            {"A": [[1, -3], [0, 1]], "x": [1, 1]},
            FAILS,
        ),
        ("det(A) > 0", {"A": "positive definite matrix"}, [], {"A": [[1, 1], [1, 1]]}, FAILS),
        (
            "f(u) <= f(x)",
            {"f": "function on vectors", "u": "vector", "x": "vector"},
            ["f(u) <= f(y) for all y"],
            {"f": "y -> y_1^2 + y_2", "u": [0, 0], "x": [0, -1]},
            UNPROVED,
        ),
        ("E[X] <= 1", {"X": "random variable in [0, 1]"}, [], {"probabilities": [1, 1], "X": [1, 1]}, FAILS),
        ("E[X] <= 1", {"X": "random variable in [0, 1]"}, [], {"probabilities": [2, -1], "X": [1, 0]}, FAILS),
        ("X = 0", {"X": "random variable"}, ["E[X^2] = 0"], {"probabilities": [1, 0], "X": [0, 1]}, FAILS),
        ("E[X] >= 1", {"X": "random variable in [1, 2]"}, [], {"probabilities": ["1/2"], "X": [1]}, FAILS),
        (
            "E[X*Y] = E[X]*E[Y]",
            XY,
            ["independent(X, Y)"],
            {"probabilities": HALVES, "X": [0, 1], "Y": [0, 1]},
            FAILS,
        ),
        (
            "E[X_1*X_2*X_3] = E[X_1]*E[X_2]*E[X_3]",
            {"X": "sequence of independent random variables"},
            [],
            {"probabilities": QUARTERS, "X": [[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1], [0] * 4]},
            "infinitely many",
        ),
        (
            "E[X_2*X_3*X_4] = E[X_2]*E[X_3]*E[X_4]",
            {"X": "sequence of independent random variables"},
            [],
            {
                "probabilities": QUARTERS,
                "X": [[0] * 4, [1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1], [0] * 4],
            },
            FAILS,
        ),
        (
            "E[E[X | F_1] | F_2] = E[X | F_1]",
            {"X": "random variable", "F": "filtration"},
            [],
            {"probabilities": HALVES, "X": [0, 1], "F": [[1, 2], [1, 1]]},
            FAILS,
        ),
        ("sum(a_k, k, 1, oo) >= 0", {"a": "sequence"}, ["sum(a_k, k, 1, oo) > 1"], {"a": [-1]}, UNPROVED),
        (
            "sum(f(x), x in S) <= card(S)",
            {"S": "finite set", "f": "function to [0, 1]"},
            [],
            {"S": [1, "2/2"], "f": "x -> 1"},
            FAILS,
        ),
    ],
)
def test_the_hypotheses_hold_in_full(claim, over, given, witness, refusal):
    problem = read_problem(claim, over, given)
    refused(problem, read_model(problem, witness), refusal)


@pytest.mark.parametrize(
    ("kind", "formula", "refusal"),
    [
        ("sequence", "piecewise(k <= 1, 0, a_k + 1)", FAILS),
        ("sequence", "piecewise(k <= 1, 0, a_{k + 1} + 1)", FAILS),
        ("sequence", "piecewise(k <= 1, a_{k - 1}, 1)", "has no first terms"),
        ("sequence", "piecewise(k >= 1, -1, a_{k - 1} + 1)", "has no first terms"),
        ("sequence", "piecewise(-k <= 1, -1, a_{k - 1} + 1)", "has no first terms"),
        ("sequence", "piecewise(k <= 1/k, -1, a_{k - 1} + 1)", "has no first terms"),
        ("sequence", "a_{k - 1} + 1", "is not a recursion"),
        ("sequence", "piecewise(k <= 1, 50, 1/(a_{k - 1} - 1))", UNPROVED),
        ("sequence in [0, 100]", "piecewise(k <= 1, 50, a_{k - 1} + 1)", UNPROVED),
        ("sequence in [0, 100]", "piecewise(k <= 1, 500, a_{k - 1}/10)", FAILS),
    ],
)
def test_a_recursion_defines_each_term_and_keeps_it_in_range(kind, formula, refusal):
    problem = read_problem("a_1 < 0", {"a": kind})
    refused(problem, read_model(problem, {"a": f"k -> {formula}"}), refusal)


def test_two_recursions_do_not_wait_for_each_other():
    problem = read_problem("a_1 < 0", {"a": "sequence", "b": "sequence"})
    each = {"a": "k -> piecewise(k <= 1, 0, b_{k - 1} + 1)", "b": "k -> piecewise(k <= 1, 0, a_{k + 1})"}
    refused(problem, read_model(problem, each), FAILS)


@pytest.mark.parametrize("claim", ["f(0) = 5", "f'(0) = 5", "g_2(0) = 5"])
def test_a_function_has_no_value_outside_its_interval(claim):
    problem = read_problem(claim, {"f": "function on [1, 3]", "g": "sequence of functions on [1, 3]"})
    point = read_model(problem, {"f": "x -> x", "g": "k, x -> x"})
    forged(problem, point, status="undefined")
    with pytest.raises(Rejected, match="is not refuted"):
        forged(problem, point)


def test_a_sum_with_a_divergent_term_is_not_refuted_for_being_infinite():
    harmonic = read_problem("sum(1/k, k, 1, oo) > 0", {})
    claim = call("finite", summation(var("j"), 1, 2, harmonic.claim.args[0]))
    with trusting(by_enclosure), pytest.raises(Rejected, match="a part that diverges"):
        forged(replace(harmonic, claim=claim), {})


def test_a_measure_is_not_negative():
    problem = read_problem("0 = 1", {"mu": "measure"})
    forged(problem, {"mu": call("lebesgue", 0, 1)})
    with pytest.raises(Rejected, match=FAILS):
        forged(problem, {"mu": call("lebesgue", 1, 0)})


@pytest.mark.parametrize("name", [OUTCOMES, COPIES, NUMBERING.name])
def test_no_variable_shares_a_name_with_the_model(name):
    problem = read_problem("E[X] = 0", {"X": "random variable"})
    point = read_model(problem, {"probabilities": [1], "X": [1]})
    with pytest.raises(Rejected, match="reserved"):
        forged(replace(problem, over=problem.over | {name: Domain()}), point | {name: num(1)})


@pytest.mark.parametrize(
    ("claim", "over", "status"),
    [
        ("sum(1/k, k, 1, oo) < oo", {}, "refuted"),
        ("sum(1/k, k, 1, oo) > 0", {}, "undefined"),
        ("for all x in reals: exp(x) > x or sum(1/k, k, 1, oo) > 0", {}, None),
        ("sum(a_k, k, 1, oo) > 0", {"a": "sequence"}, None),
    ],
)
def test_a_divergent_series_counts_only_where_it_is_written_and_reached(claim, over, status):
    problem, granted = read_problem(claim, over), None
    for each in ("refuted", "undefined"):
        with trusting(by_enclosure), suppress(Rejected):
            forged(problem, read_model(problem, dict.fromkeys(over, "k -> 1/max(k, 1)")), status=each)
            granted = each
    assert granted == status


@pytest.mark.parametrize(
    ("claim", "formula"), [("f(1) <= 0", "x -> x"), ("f(1, 1) <= 0", "x, y -> sin(x)*y")]
)
def test_a_bounded_function_is_bounded_in_each_argument(claim, formula):
    problem = read_problem(claim, {"f": "bounded function"})
    refused(problem, read_model(problem, {"f": formula}), UNPROVED)


def test_a_gradient_must_exist():
    problem = read_problem("f'(0) = 7", {"f": "function"})
    refused(problem, read_model(problem, {"f": "x -> abs(x)"}), FAILS)


@pytest.mark.parametrize(
    ("claim", "choice", "refusal"),
    [
        ("sup(f(x), x in [0, 1]) >= f(1)", "0; 0", UNPROVED),  # it is not the best point
        ("sup(f(x), x in [0, 1]) <= f(1)", "0; 2", FAILS),  # nor in the set
        ("sup(f(x), x in [0, 1]) >= f(1)", "-1; 1", "not negative"),
        ("sup(f(x), x in [0, 1]) >= f(1)", "1/2; 1/2", UNPROVED),  # the slack counts against the witness
        ("sup(f(x), x in [0, 1]) >= f(1)", "0; 1/0", UNPROVED),
        ("sup(f(x), x in [0, 1]) >= f(1)", "0", "whole points"),
        ("max(f(x), x in (0, 1)) <= 0", "1/2; 1/2", "must be attained"),
        ("for all z in reals: sup(f(x) + z, x in (0, 1)) <= 0", "1/2; 1/2", "must be attained"),
        ("for all z in [0, 1]: sup(f(x) + z, x in (0, 1)) <= 0", "1/2; 1/2", "must be attained"),
        ("sup(f(x), x in [0, 1]) >= f(1)", "0; piecewise(1 > 0, 1, 0)", "not a closed form"),
    ],
)
def test_an_extremum_is_bounded_from_both_sides(claim, choice, refusal):
    problem = read_problem(claim, {"f": "increasing function"})
    terms = [read_expression(text) for text in choice.split(";")]
    terms[0] = num(rational_value(terms[0]))
    with pytest.raises(Rejected, match=refusal):
        forged(problem, read_model(problem, {"f": "x -> x"}), tuple(terms))


def test_no_definition_shares_a_name_with_a_dimension():
    problem = read_problem("norm(x) <= 1", {"x": "vector"})
    with pytest.raises(Rejected, match="a name is taken"):
        forged(replace(problem, definitions={"dim": num(5)}), read_model(problem, {"x": [3, 4]}))


def test_a_slack_is_a_numeral():
    problem = read_problem("sup(f(x), x in [0, 1]) >= f(1)", {"f": "function"})
    with pytest.raises(Rejected, match="a slack is a rational"):
        forged(problem, read_model(problem, {"f": "x -> x"}), (num(1) / 0, num(0)))


def test_the_point_of_an_extremum_cannot_be_its_own_variable():
    problem = read_problem("sup(f(x), x in reals) < 0", {"f": "function"})
    point = read_model(problem, {"f": "x -> x^2"})
    for count in range(1, 6):
        with pytest.raises(Rejected, match="not a closed form"):
            forged(problem, point, (num(0), var(f"z{count}")))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E[X_1*X_3] = E[X_1]*E[X_3]", []),
        ("E[X_3*X_4] = E[X_3]*E[X_4]", []),
        ("E[X_1^2] = 0", ["X_{k + 1} = X_k for all k >= 3"]),
        ("E[X_1^2] = 0", ["E[X_k*X_1] = E[X_1^2] for all k >= 3", "E[X_1] = 0"]),
    ],
)
def test_a_copy_cannot_be_mistaken_for_the_first_term(claim, given):
    problem = read_problem(claim, {"X": "i.i.d. sequence of random variables"}, given)
    first, second = [1, 1, -1, -1], [1, -1, 1, -1]
    point = read_model(problem, {"probabilities": QUARTERS, "X": [first, second, first]}) | {COPIES: num(2)}
    refused(problem, point, "copy")
    [honest] = Refutation(
        replace(problem, claim=read_problem("E[X_2^2] = 0", {"X": problem.over["X"]}).claim, given=()), 0
    ).declared(point)
    check(honest)


X, K = var("X", sorts.sequence(sorts.function(sorts.OUTCOME, sorts.NUMBER))), var("k")
Z, LATE = var("Z", X.sort), call("range", 3, INFINITY)


def term(index):
    return value_at(X, index, OMEGA)


def mean(body):
    return over("integral", OMEGA, PROBABILITY, body)


def later(op, *sides):
    return over("forall", K, LATE, call(op, *sides))


# None of these could be judged by taking a copy to be a constant, or the first term itself.
MISTAKES = {
    "another variable": later("eq", mean(term(K) * value_at(var("Y", X.sort.parts[1]), OMEGA)), 1),
    "a range that tells": over("forall", K, call("range", 3, 2 + mean(term(3) * term(4))), FALSE),
    "a law of two terms": later("same_law", bind(OMEGA, term(K) * term(1)), bind(OMEGA, term(1) ** 2)),
    "one such law": later("same_law", value_at(X, K), bind(OMEGA, term(K) * term(1) + term(K + 1) - 1)),
    "one that tells of other terms": over(
        "forall", K, call("range", 3, 2 + mean(term(3) * term(4))), call("eq", mean(value_at(Z, K, OMEGA)), 5)
    ),
    "a bound on all terms": call("bounded", X, LATE),
    "a term that may be one": over(
        "forall", K, None, call("or", call("not", is_whole(K)), call("eq", mean(term(K) * term(K + 2)), 1))
    ),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_only_the_law_of_a_copy_is_known(name):
    problem = read_problem(
        "0 = 1", dict.fromkeys("XZ", "sequence of random variables") | {"Y": "random variable"}
    )
    point = read_model(problem, {"probabilities": HALVES, "X": [[1, -1]], "Z": [[1, -1]], "Y": [1, -1]})
    point |= {COPIES: num(2)}
    with pytest.raises(Rejected, match="copy"):
        forged(replace(problem, given=(MISTAKES[name],)), point)


def test_the_terms_before_the_copies_are_no_copies():
    problem = read_problem("E[X_1*X_2] = E[X_1]*E[X_2]", {"X": "sequence of independent random variables"})
    refused(problem, read_model(problem, {"probabilities": HALVES, "X": [[1, -1]]}) | {COPIES: num(2)}, FAILS)


def test_nothing_but_formulas_may_reach_the_copies():
    over = {"X": "sequence of random variables", "a": "sequence", "F": "sequence of sigma-algebras"}
    problem = read_problem("E[X_1 | F_3] = 0", over)
    point = read_model(problem, {"probabilities": HALVES, "X": [[1, -1]], "a": [0], "F": [[1, 2]]}) | {
        COPIES: num(2)
    }
    with pytest.raises(Rejected, match="only random variables"):
        forged(problem, point)
    with pytest.raises(Rejected, match="a value uses copies"):
        forged(
            problem, point | {"a": bind(K, call("piecewise", call("le", K, 0), 0, mean(term(3) * term(4))))}
        )


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"x": num(1)}, "a value of its sort"),
        ({"y": num(1)}, "a value of its sort"),
        ({"c": var("c")}, "is not constant"),
        ({"c": num(1) / 0}, "is undefined"),
        ({"c": -INFINITY}, "oo"),
        ({"dim": num(0)}, "must be from 1"),
        ({"dim": num(1)}, "is undefined"),
        ({OUTCOMES: num(2)}, "a value of its sort"),
    ],
)
def test_each_entry_is_a_value_of_its_sort(change, refusal):
    problem = read_problem("norm(x) <= c", {"x": "vector", "c": "reals"})
    point = read_model(problem, {"x": [3, 4], "c": 1})
    forged(problem, point)
    with pytest.raises(ArithmeticError, match=refusal):
        forged(problem, point | change)


def test_the_status_is_the_one_that_the_model_has():
    problem = read_problem("1/norm(x) <= 1", {"x": "vector"})
    for x, status, other in (([0], "undefined", "refuted"), (["1/2"], "refuted", "undefined")):
        forged(problem, read_model(problem, {"x": x}), status=status)
        with pytest.raises(Rejected, match=f"is not {other}"):
            forged(problem, read_model(problem, {"x": x}), status=other)


def test_that_an_undefined_claim_holds_elsewhere_needs_a_proof():
    problem = read_problem("1/norm(x) <= 1", {"x": "vector"})
    with pytest.raises(Rejected, match=UNPROVED):
        check(Certificate(problem, "undefined", (Step("evident"),), read_model(problem, {"x": [0]}), ()))


def test_that_a_claim_has_a_value_nowhere_needs_a_proof_and_a_model_of_the_hypotheses():
    problem = read_problem("sum(a_k, k, 1, oo) >= 0", {"a": "sequence in [1, 2]"})
    honest = from_data(decide(problem).certificate)
    check(honest)
    for forgery in (
        replace(honest, steps=(NOWHERE, Step("evident"))),
        replace(honest, steps=()),
        replace(honest, point=None),
        replace(honest, point=read_model(problem, {"a": "k -> 0"})),
        replace(honest, status="refuted"),
    ):
        with pytest.raises(Rejected):
            check(forgery)
