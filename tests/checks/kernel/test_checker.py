"""Forged statuses, and the goals that a claim comes to. conftest.py says how to read a row."""

import pytest
from lemmata.checks.kernel.checker import STATUSES, Certificate, check
from lemmata.checks.kernel.goals import Rejected, Step
from lemmata.checks.prover.verdicts import grant

# fmt: off
FORGERIES = {
    "the claim is not a hypothesis": ("x >= 0", "x >= 1", ""),
    "a hypothesis is defined": ("log(x) >= 0", "x > 0", ""),
    "a later hypothesis is no guard": ("1/x > 0; x > 0", "x > 0", ""),
    "the claim is no guard": ("x >= 0", "1/x > 0", ""),
    "a definition is defined": ("a := sqrt(x)", "a >= 0", ""),
    "so is one that it uses": ("a := sqrt(x); b := a + 1", "b >= 1", ""),
    "and one in a hypothesis": ("a := sqrt(x); a >= 0; x >= 0", "x >= 0", ""),
    "a definition that is not used says nothing": ("a := sqrt(x)", "x >= 0", ""),
    "nor does it before it is used": ("a := sqrt(x); sqrt(x) >= 0", "a >= 0", ""),
    "a definition need not be whole": ("a := n/2", "floor(a) == a", ""),
}

# The hypotheses, the claim, a point, and the one status that the point shows.
POINTS = {
    "a counterexample": ("", "x > 0", {"x": "0"}, "refuted"),
    "no counterexample": ("x >= 0", "x < 2", {"x": "1"}, "proved"),
    "outside the first hypothesis": ("x > 0; x < 5", "x > 0", {"x": "0"}, None),
    "outside the last hypothesis": ("x > 0; x < 5", "x < 5", {"x": "5"}, None),
    "no integer": ("", "n^2 >= n", {"n": "1/2"}, None),
    "no second integer": ("", "n^2 + k^2 >= n", {"k": "0", "n": "1/2"}, None),
    "nearly an integer": ("", "floor(n) == n", {"n": "1 + exp(-300)"}, None),
    "an undefined claim": ("", "1/x < 0", {"x": "0"}, "undefined"),
    "an undefined hypothesis": ("log(x) > 0", "x > 1", {"x": "0"}, "undefined"),
    "a hypothesis guards the next": ("x > 0; log(x) > 0", "x > 1", {"x": "0"}, None),
    "and the claim": ("x > 0", "1/x > 0", {"x": "0"}, None),
    "definitions are written out": ("a := x + 1; b := 2*a", "b > 2*x + 1", {"x": "3"}, "proved"),
    "an undefined definition": ("a := 1/x", "0*a == 0", {"x": "0"}, "undefined"),
}
# fmt: on


@pytest.mark.parametrize("premise", FORGERIES)
def test_a_forgery_is_refused(kernel, premise):
    kernel.refuses(*FORGERIES[premise])


@pytest.mark.parametrize(
    ("hypotheses", "claim"),
    [("x >= 0", "x >= 0"), ("x >= 0; x <= 0", "x > 1"), ("sqrt(x) < 0", "x > 0")],
    ids=["a true claim", "a single point", "an undefined hypothesis"],
)
def test_vacuity_is_not_forged(kernel, hypotheses, claim):
    kernel.refuses(hypotheses, claim, "", status="vacuous")


def test_a_proof_of_vacuity_proves_no_claim(kernel):
    problem = kernel.problem("x > 0; 1/x < 0", "sqrt(x) > 1")
    assert check(kernel.completed(problem, "", "vacuous"))
    with pytest.raises(Rejected, match="contradict each other"):
        grant(kernel.completed(problem, ""))


def test_a_proof_has_one_step_for_each_goal(kernel):
    false = kernel.problem("x >= 0", "x >= 1")
    for proof in ([], ["have: x >= 0"], ["have: x >= 0", "evident"], ["cases: x >= 1", "evident"]):
        with pytest.raises(Rejected, match="ends too soon"):
            check(Certificate(false, "proved", tuple(map(kernel.step, proof))))
    with pytest.raises(Rejected, match="past its end"):
        check(Certificate(kernel.problem("x >= 1", "x >= 0"), "proved", (Step("evident"),) * 2))


@pytest.mark.parametrize("case", POINTS)
def test_a_point_shows_one_status_only(kernel, case):
    hypotheses, claim, values, shown = POINTS[case]
    problem, point = kernel.problem(hypotheses, claim), {name: kernel.read(x) for name, x in values.items()}
    for status in (status for status in STATUSES if status != shown):
        with pytest.raises(Rejected, match="at its point"):
            check(Certificate(problem, status, point=point))
    if shown == "proved":  # an example is no proof
        with pytest.raises(Rejected, match="ends too soon"):
            check(Certificate(problem, shown, point=point))
    elif shown:
        assert check(Certificate(problem, shown, point=point)) == []


@pytest.mark.parametrize(
    ("values", "refusal"),
    [
        (None, "a witness is a point"),
        ({}, "a value to each variable"),
        ({"x": "1", "y": "1"}, "and no other"),
        ({"x": "1/0"}, "not a real number"),
        ({"x": "sqrt(-1)"}, "not a real number"),
        ({"x": "y"}, "not a real number"),
        ({"x": "1 > 0"}, "not a real number"),
    ],
)
def test_a_witness_is_a_real_point(kernel, values, refusal):
    point = values and {name: kernel.read(x) for name, x in values.items()}
    for status in ("refuted", "undefined"):
        with pytest.raises(Rejected, match=refusal):
            check(Certificate(kernel.problem("", "x^2 >= 0"), status, point=point))


def test_a_witness_has_no_steps(kernel):
    with pytest.raises(Rejected, match="with no steps"):
        check(Certificate(kernel.problem("", "1 < 0"), "refuted", (Step("evident"),), {}))
