"""Forged certificates for orders of growth. Each would show something false."""

from dataclasses import replace

import pytest
from lemmata.checks.certificates.format_2 import from_data
from lemmata.checks.kernel.checker import Certificate, check, status_at
from lemmata.checks.kernel.goals import Rejected, Step
from lemmata.checks.kernel.growth import large_on_a_path, large_variables, plain_claim, tends_to_infinity
from lemmata.checks.prover.decide import decide
from lemmata.checks.prover.statements import read_problem
from lemmata.theory.notation import read_expression, var
from lemmata.theory.terms.tree import call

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


FALSE_CONSTANTS = {
    "a negative constant": ("x <~ -x", ["-1"]),
    "one that is above -1": ("x <~ -2*x", ["-1/2"]),
    "one that is not rational": ("x <~ -x", ["-pi"]),
    "the constant 0": ("x - x <~ -x", ["0"]),
    "only one sign of an absolute value": ("abs(1 - n) <~ 1", ["1"]),
    "a threshold from above": ("n = O(1)", ["5", "5"]),
    "a threshold on the whole domain": ("1 <~ log(n)", ["2", "3"]),
    "the threshold of a later link": ("1 <~ log(n) and 1 = O(n)", ["2", "1", "3"]),
    "the threshold of an earlier link": ("1 = O(n) and 1 <~ log(n)", ["1", "2", "3"]),
}


@pytest.mark.parametrize(
    ("claim", "constants"),
    FALSE_CONSTANTS.values(),
    ids=FALSE_CONSTANTS,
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
        ("n <~ n", [], ("t", "t", "t")),
    ],
    ids=[
        "not large",
        "outside the domain",
        "no integer",
        "against a hypothesis",
        "both sides are 0",
        "a bounded ratio",
    ],
)
def test_paths_that_leave_something_false(claim, given, values):
    problem = read_problem(claim, OVER, given)
    assert not shown(problem, "refuted", path(problem, *values))


def test_paths_that_are_refused():
    true = read_problem("n*x <~ n", OVER, constant_depends_on="x")
    other = read_problem("n <~ 1", OVER).claim
    chain = replace(true, claim=call("and", call("ge", var("n"), 1), true.claim))
    for problem, status, step, refusal in [
        (true, "refuted", path(true, "t", "1", "t"), "depends on what it may not"),
        (true, "refuted", path(true, "1", "t", "2"), "may be bounded"),
        (true, "refuted", path(true, "t", "t", "1", other), "names no order"),
        (replace(true, claim=other), "proved", path(true, "t", "t", "1", other), "can only refute"),
        (chain, "refuted", path(chain, "t", "t", "1", chain.claim.args[0]), "names no order"),
        (true, "refuted", Step("path", (true.claim, *[term("1")] * 5)), "has a parameter"),
    ]:
        with pytest.raises(Rejected, match=refusal):
            shown(problem, status, step)


@pytest.mark.parametrize(
    ("given", "large", "on_a_path"),
    [
        ([], "nx", "nx"),
        (["x <= 5"], "n", "n"),
        (["5 > x"], "n", "n"),
        (["x >= 5", "x != 7", "7 != n", "x <= n", "x^2 >= 1"], "nx", "nx"),
        (["x = 5"], "n", "n"),
        (["x = 1/n"], "n", "n"),
        (["x^2 = x*n + 1", "x = sin(x) + n"], "nx", "nx"),
        (["n = 5", "x = n + 1"], "", "x"),
        (["n <= 5", "x <= 5"], "", ""),
    ],
)
def test_which_variables_are_large(given, large, on_a_path):
    """One too many would prove a false order, and one too few would refute a true one."""
    over = OVER | {"p": "[0, 1]", "c": "[1, oo)", "a": "sequence"}
    problem = read_problem("x + c*p*a_n = O(n)", over, given, constant_depends_on="c")
    found = (each(problem, problem.claim) for each in (large_variables, large_on_a_path))
    assert [*map("".join, found)] == [large, on_a_path]


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("x <~ x/2", "proved"),
        ("0*x <~ 0*x", "proved"),
        ("-x <~ -x", "proved"),
        ("1 = O(log(n))", "proved"),
        ("x <~ log(n)", "refuted"),
        ("x <~ 1 and x <~ 0*n", "refuted"),
        ("1/log(n) <~ 1", "undefined"),
    ],
)
def test_one_point_refutes_only_what_no_constant_mends(claim, status):
    plain = plain_claim(read_problem(claim, OVER), "refuted", [])[0]
    assert status_at(plain, {"n": term("1"), "x": term("1/4")}) == status


def test_what_tends_to_infinity():
    rising = ["t", "log(log(t))/7", "3*t^(1/5)", "2^t", "floor(sqrt(t))"]
    others = [
        "1/t",
        "t^0",
        "t^(-1)",
        "(1/2)^t",
        "1^t",
        "0*t",
        "t/(-2)",
        "x",
        "atan(t)",
        "x*2",
        "2^x",
        "min(t, 2)",
    ]
    assert [each for each in rising + others if tends_to_infinity(term(each), var("t"))] == rising
