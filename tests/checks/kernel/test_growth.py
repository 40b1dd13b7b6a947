"""Forged certificates for orders of growth. Each would show something false."""

from dataclasses import replace

import pytest
from lemmata.checks.certificates.format_2 import from_data
from lemmata.checks.kernel.checker import Certificate, check
from lemmata.checks.kernel.goals import Rejected, Step
from lemmata.checks.kernel.growth import plain_claim, tends_to_infinity
from lemmata.checks.prover.decide import decide
from lemmata.checks.prover.statements import read_problem
from lemmata.theory.notation import read_expression, var

OVER = {"n": "integers [1, oo)", "x": "(0, oo)"}


def term(text):
    return read_expression(text, "nxt")


def path(problem, growth, n, x, link=None):
    return Step("path", (link or problem.claim, var("t"), term("2"), *map(term, (growth, n, x))))


def shown(problem, status, step):
    """The certificate with the best proof that can be found of what the step leaves, if there is one."""
    verdict = decide(plain_claim(problem, status, [step])[0])
    if verdict.status != "proved":
        return None
    rest = from_data(verdict.certificate)
    check(certificate := Certificate(problem, status, (step, *rest.steps), rest.point))
    return certificate


def test_an_honest_constant_and_an_honest_path():
    assert shown(read_problem("n + 1 <~ n", OVER), "proved", Step("constants", (term("2"),)))
    false = read_problem("n*x = O(n)", OVER)
    assert shown(false, "refuted", path(false, "t", "t", "t"))


@pytest.mark.parametrize(
    ("claim", "constants"),
    [("x <~ -x", ["-1"]), ("1 <~ log(n)", ["2", "3"]), ("1 <~ log(n) and 1 = O(n)", ["2", "1", "3"])],
    ids=["a negative constant", "a threshold on the whole domain", "the threshold of another link"],
)
def test_constants_that_leave_something_false(claim, constants):
    assert not shown(read_problem(claim, OVER), "proved", Step("constants", tuple(map(term, constants))))


@pytest.mark.parametrize(
    ("status", "constants", "refusal"),
    [
        ("proved", ["n"], "depends on a variable"),
        ("proved", ["1", "n + 1"], "depends on a variable"),
        ("proved", [], "takes one constant"),
        ("refuted", ["1"], "can only prove"),
    ],
)
def test_constants_that_are_refused(status, constants, refusal):
    with pytest.raises(Rejected, match=refusal):
        shown(read_problem("n = O(1)", OVER), status, Step("constants", tuple(map(term, constants))))


def test_a_proof_needs_a_constant():
    with pytest.raises(Rejected, match="must name its constant"):
        check(Certificate(read_problem("n = O(1)", OVER), "proved", (Step("evident"),)))


@pytest.mark.parametrize(
    ("claim", "given", "values"),
    [
        ("1/x = O(1)", [], ("t", "t", "1/t")),
        ("1/n <~ 1", [], ("t", "1/t", "1")),
        ("abs(sin(pi*n))*x <~ 1", [], ("t", "1/2 + 1", "t")),
        ("x <~ n", ["x <= n"], ("t", "1", "t")),
        ("0 <~ 0", [], ("t", "t", "t")),
    ],
    ids=["not large", "outside the domain", "no integer", "against a hypothesis", "both sides are 0"],
)
def test_paths_that_leave_something_false(claim, given, values):
    problem = read_problem(claim, OVER, given)
    assert not shown(problem, "refuted", path(problem, *values))


def test_paths_that_are_refused():
    true = read_problem("n*x <~ n", OVER, constant_depends_on="x")
    other = read_problem("n <~ 1", OVER).claim
    for problem, status, step, refusal in [
        (true, "refuted", path(true, "t", "1", "t"), "depends on what it may not"),
        (true, "refuted", path(true, "1", "t", "2"), "may be bounded"),
        (true, "refuted", path(true, "t", "t", "1", other), "names no order"),
        (replace(true, claim=other), "proved", path(true, "t", "t", "1", other), "can only refute"),
    ]:
        with pytest.raises(Rejected, match=refusal):
            shown(problem, status, step)


def test_what_tends_to_infinity():
    rising = ["t", "log(log(t))/7", "3*t^(1/5)", "2^t", "floor(sqrt(t))"]
    others = ["1/t", "t^0", "t^(-1)", "(1/2)^t", "1^t", "0*t", "t/(-2)", "x", "atan(t)"]
    assert [each for each in rising + others if tends_to_infinity(term(each), var("t"))] == rising
