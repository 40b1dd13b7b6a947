"""False claims with unknowns that are not numbers, and what their verdicts say."""

import json
import math
import pickle
from fractions import Fraction

import pytest
from click.testing import CliRunner
from lemmata.checks import prove, replay
from lemmata.checks.frontends.cli import main
from lemmata.checks.frontends.describe import assignments, verdict_json
from lemmata.checks.kernel.checker import obligations
from lemmata.checks.prover.decide import decide
from lemmata.checks.prover.statements import read_problem
from lemmata.checks.prover.witnesses.refutation import Refutation
from lemmata.theory.errors import InputError
from lemmata.theory.notation import Scope, read_formula

KINDS = {
    **dict.fromkeys("xyzug", "vector"),
    **dict.fromkeys(("L", "mu", "eta", "sigma", "c"), "(0, oo)"),
    **dict.fromkeys("nT", "integers [1, oo)"),
    **dict.fromkeys("XYZ", "random variable"),
    **dict.fromkeys("AB", "positive semidefinite matrix"),
    "q": "(0, 1)",
    "a": "sequence in [0, oo)",
    "w": "sequence of vectors",
    "U": "sequence of events",
    "F": "filtration",
    "S": "finite nonempty set",
}


def kinds(names, **others):
    return {name: KINDS[name] for name in names.split()} | others


FALSE = [
    ("inner(x, y) <= norm(x, oo)*norm(y)", kinds("x y"), []),
    ("norm(x - y)^2 = 2 - inner(x, y)", kinds("x y"), ["norm(x) = 1", "norm(y) = 1"]),
    ("norm(x + y) < norm(x) + norm(y)", kinds("x y"), []),
    ("norm(z)^2 <= norm(x)^2 - 2*eta*inner(g, x)", kinds("x g z eta"), ["z = x - eta*g"]),
    ("for all y: inner(x, y) <= norm(y)^2", kinds("x"), []),
    ("inner(x, A*B*x) >= 0", kinds("A B x"), []),
    ("norm(A^(1/2)*x) <= norm(A)*norm(x)", kinds("A x"), []),
    ("trace(A*B) <= eigmin(A)*trace(B)", kinds("A B"), []),
    (
        "norm(grad(f)(x))^2 <= L*(f(x) - f(u))",
        kinds("L x u", f="L-smooth function on vectors"),
        ["f(u) <= f(y) for all y"],
    ),
    ("f(x) - f(y) <= L*norm(x - y, oo)", kinds("L x y", f="convex L-Lipschitz function on vectors"), []),
    (
        "norm(grad(f)(x) - grad(f)(y)) <= L*norm(x - y)/2",
        kinds("L x y", f="L-smooth L-Lipschitz function on vectors"),
        [],
    ),
    ("f(2) <= 2*f(1)", {"f": "increasing function on [0, oo)"}, ["f(0) = 0"]),
    ("a_n <= q^(n - 1)*a_1 + c", kinds("a n q c"), ["a_{k + 1} <= q*a_k + c for all k >= 1"]),
    ("a_{n + 1} <= q^(n + 1)*a_1", kinds("a n q"), ["a_{k + 1} <= q*a_k for all k"]),
    (
        "norm(w_{T + 1}) <= norm(w_1)",
        kinds("w T eta", v="sequence of vectors"),
        ["w_{t + 1} = w_t - eta*v_t for all t >= 1"],
    ),
    (
        "b_n <= 1",
        kinds("n", b="sequence", h="sequence in [0, 1]"),
        ["b_1 = 0", "b_{k + 1} = b_k + h_k^2*h_{k - 1} for all k >= 1"],
    ),
    ("integral(p(t)^2, t, 0, 1) <= 1", {"p": "continuous function"}, ["integral(p(t), t, 0, 1) = 1"]),
    (
        "inf(sup(f(s, t), s in [0, 1]), t in [0, 1]) <= sup(inf(f(s, t), t in [0, 1]), s in [0, 1])",
        {"f": "bounded function"},
        [],
    ),
    ("sum(a_k^2, k, 1, n) <= 1/n", kinds("a n"), ["sum(a_k, k, 1, n) = 1"]),
    ("sum(a_k^2, k, 1, oo) <= sum(a_k, k, 1, oo)", kinds("a"), []),
    ("sum(1/sqrt(t), t, 1, T) <= 1.9*sqrt(T)", kinds("T"), []),
    ("sum(f(x), x in S) <= max(f(x), x in S)", kinds("S", f="function"), []),
    ("Var(X - Y) = Var(X) - Var(Y)", kinds("X Y"), ["independent(X, Y)"]),
    ("E[X^4] <= 3*E[X^2]^2", kinds("X"), ["E[X] = 0"]),
    ("E[(E[Y | X])^2] >= E[Y^2]", kinds("X Y"), []),
    ("E[X^2] <= sigma^2/2", kinds("X sigma"), ["E[exp(s*X)] <= exp(s^2*sigma^2/2) for all s"]),
    ("P(exists t in [T]: U_t) <= q", kinds("U T q"), ["P(U_k) <= q/k^2 for all k >= 1"]),
    (
        "E[sum(M_t, t, 1, T)^2] <= E[M_T^2]",
        kinds("T F", M="sequence of random variables"),
        ["E[M_t | F_{t - 1}] = 0 for all t >= 1"],
    ),
    (
        "Var(sum(M_t, t, 1, n)) = sigma^2",
        kinds("n sigma", M="i.i.d. sequence of random variables"),
        ["Var(M_t) = sigma^2 for all t >= 1"],
    ),
    (
        "sup(f(x) + h(x), x in [0, 1]) = sup(f(x), x in [0, 1]) + sup(h(x), x in [0, 1])",
        {"f": "continuous function", "h": "continuous function"},
        [],
    ),
    (r"\sup_{\|u\|_\infty \le 1} \langle u, x\rangle \le \|x\|", kinds("x"), []),
    ("sup(x*f(x), x in (0, 1)) <= f(1)/2", {"f": "increasing function"}, ["f(0) >= 0"]),
    ("integral(f(t)^2, t, 0, c) >= integral(f(t), t, 0, c)^2", kinds("c", f="continuous function"), []),
]


@pytest.mark.parametrize(("claim", "over", "given"), FALSE, ids=[row[0] for row in FALSE])
def test_a_false_claim_is_refuted_and_its_certificate_replays(claim, over, given):
    verdict = prove(claim, over, given)
    again = replay(json.loads(json.dumps(verdict.certificate)))
    assert verdict.status == again.status == "refuted"
    assert again.witness == verdict.witness
    assert over.keys() <= verdict.witness.keys()


def test_adams_lemma_first_fails_at_31_terms():
    verdict = prove(
        r"\sum_{t=1}^T \frac{|g_t|}{\sqrt{t}} \le 2\sqrt{\sum_{t=1}^T g_t^2}",
        {"T": "integers [1, oo)", "g": "sequence in [-1, 1]"},
    )
    harmonic = sum(1 / t for t in range(1, 32))
    assert assignments(verdict.witness) == ["T = 31", "g_k = 1/sqrt(k) for k >= 1"]
    assert float(verdict.values["left"]) == pytest.approx(harmonic)
    assert float(verdict.values["right"]) == pytest.approx(2 * math.sqrt(harmonic))


def test_a_witness_is_made_of_exact_numbers_that_break_the_claim():
    found = prove("inner(x, A*B*x) >= 0", kinds("A B x"))
    (a, b, x), places = (found.witness[name] for name in "ABx"), range(2)
    value = sum(x[i] * a[i][j] * b[j][k] * x[k] for i in places for j in places for k in places)
    assert isinstance(value, int | Fraction)
    assert float(found.values["left"]) == pytest.approx(value)
    assert value < 0


@pytest.mark.parametrize(
    ("claim", "over", "witness", "lines", "sides"),
    [
        ("norm(x, 1) <= norm(x)", kinds("x"), {"x": [3, "-4"]}, ["x = (3, -4)"], (7, 5)),
        ("det(A) >= trace(A)", kinds("A"), {"A": [[2, 1], [1, 1]]}, ["A = ((2, 1), (1, 1))"], (1, 3)),
        (
            "E[X^2] <= E[X]",
            kinds("X"),
            {"probabilities": [0.5, 0.5], "X": [0, 3]},
            ["X = 0 or 3 with probability 1/2 each"],
            (4.5, 1.5),
        ),
        (
            "E[X | Y] <= 2",
            kinds("X Y"),
            {"probabilities": ["1/4", "1/4", "1/2"], "X": [0, 1, 4], "Y": [0, 1, 1]},
            [
                "the outcomes have probabilities (1/4, 1/4, 1/2)",
                "X = (0, 1, 4) at the outcomes",
                "Y = (0, 1, 1) at the outcomes",
            ],
            (3, 2),
        ),
        ("f'(3) <= f(1)", {"f": "convex function"}, {"f": "x -> x^2/2"}, ["f(x) = x^2/2"], (3, 0.5)),
        (
            "a_2 <= a_9",
            kinds("a"),
            {"a": [1, 5, 2]},
            ["a_k = 1 for k <= 1; 5 for k = 2; 2 for k >= 3"],
            (5, 2),
        ),
        (
            "a_9 <= 100",
            kinds("a"),
            {"a": "k -> piecewise(k <= 1, 1, 2*a_{k-1})"},
            ["a_k = 2*a_{k - 1} for k > 1, from 1 at k = 1"],
            (256, 100),
        ),
        ("card(S) <= 1", kinds("S"), {"S": [2, 1, 2]}, ["S = {2, 1}"], (2, 1)),
        ("sum(a_k, k, 3, 1) >= prod(a_k, k, 3, 1)", kinds("a"), {"a": [7]}, ["a_k = 7"], (0, 1)),
    ],
)
def test_a_given_witness_is_shown_with_both_sides(claim, over, witness, lines, sides):
    verdict = prove(claim, over, witness=witness)
    assert assignments(verdict.witness) == lines
    assert (float(verdict.values["left"]), float(verdict.values["right"])) == sides
    assert assignments(pickle.loads(pickle.dumps(verdict)).witness) == lines
    assert assignments(prove(claim, over, witness=verdict.witness).witness) == lines


@pytest.mark.parametrize(
    ("over", "witness", "message"),
    [
        (kinds("x y"), {"x": [1, 2], "y": [1]}, "needs 2 entries for y"),
        (kinds("x y"), {"x": [1, 2]}, "no value for y"),
        (kinds("x"), {"x": 1}, "give a list"),
        (kinds("X"), {"X": [0, 1]}, "probabilities"),
        (kinds("w"), {"w": "k -> 1/k"}, "give a list"),
        ({"f": "function"}, {"f": "x^2"}, "give a formula"),
        ({"f": "function on vectors"}, {"f": "x -> norm(x)"}, "does not show a dimension"),
        ({"d": "integers [1, oo)", "x": "vector in R^d"}, {"d": 3, "x": [1]}, "d = 3"),
    ],
)
def test_a_bad_witness_is_an_input_error(over, witness, message):
    with pytest.raises(InputError, match=message):
        prove("1 < 0", over, witness=witness)


def test_a_witness_that_misses_the_hypotheses_refutes_nothing():
    verdict = prove("2*f(0) <= f(1) + f(-1)", {"f": "convex function"}, witness={"f": "x -> -x^2"})
    assert verdict.status == "proved"


def test_an_undefined_claim_says_that_it_holds_elsewhere():
    verdict = prove("inner(g, x)/norm(g) <= norm(x)", kinds("g x"))
    assert verdict.status == "undefined"
    assert not any(verdict.witness["g"])
    assert "wherever its terms have values, the claim holds:" in verdict.evidence
    assert replay(verdict.certificate).evidence == verdict.evidence


def test_a_proved_claim_has_an_example_and_names_what_is_taken_to_exist():
    verdict = prove("E[X^2] >= 1", kinds("X"), ["E[X] >= 1"])
    assert (
        sum(p * x for p, x in zip(verdict.example["probabilities"], verdict.example["X"], strict=True)) >= 1
    )
    assert verdict.evidence[-1] == "taken to exist and be finite: E[X], E[X^2]"
    assert replay(verdict.certificate).example == verdict.example


@pytest.mark.parametrize("given", ["norm(x)^2 < 0", "inner(x, y) > norm(x)*norm(y)"])
def test_contradictory_hypotheses_are_vacuous(given):
    assert prove("norm(x + y) <= norm(x) + norm(y)", kinds("x y"), [given]).status == "vacuous"


def test_an_undecided_claim_says_what_is_left():
    problem = read_problem("norm(y) + norm(x, 1) <= 100*norm(x) + norm(y)", kinds("x y"))
    verdict = decide(problem, share=0.02)
    assert verdict.status == "undecided"
    assert verdict.evidence[-1].endswith("it is left to prove norm(x, 1) <= 100*norm(x)")


def test_samples_tell_a_false_goal_from_a_true_one():
    problem = read_problem("norm(x + y) <= 2", kinds("x y"), ["norm(x) <= 1", "norm(y) <= 1"])
    models, goal = Refutation(problem, 0), obligations(problem)[-1]
    assert not list(models.counterexamples(0, 20))
    samples, scope = models.samples(), Scope(problem.over)
    assert samples.looks_false(goal.towards(read_formula("norm(x + y) <= 1", scope)))
    assert not samples.looks_false(goal.towards(read_formula("inner(x, y) <= 1", scope)))
    assert not samples.looks_false(
        goal.towards(read_formula("for all k >= 1: exp(-900*k - norm(x)) > 0", scope))
    )
    narrower = goal.given(read_formula("inner(x, y) <= -1/2", scope))
    assert not samples.looks_false(narrower.towards(read_formula("norm(x + y) <= 1", scope)))


def test_the_command_line_shows_a_witness():
    arguments = ["prove", "E[X^2] <= E[X]^2", "--for", "X: random variable"]
    verdict = prove(arguments[1], kinds("X"))
    shown, data = (CliRunner().invoke(main, arguments + more) for more in ([], ["--json"]))
    assert shown.exit_code == data.exit_code == 1
    assert assignments(verdict.witness)[0] in shown.output
    assert json.loads(data.output)["witness"] == verdict_json(verdict)["witness"]
