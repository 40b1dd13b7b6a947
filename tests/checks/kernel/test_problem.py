"""Problems that would let a definition or a stray name assert something."""

import pytest
from lemmata.checks.kernel.checker import Certificate, check
from lemmata.checks.kernel.goals import Rejected, Step
from lemmata.checks.kernel.problem import Problem
from lemmata.theory.errors import InputError
from lemmata.theory.terms.domains import Domain
from lemmata.theory.terms.tree import Expr, call, num, var

a, b, x, y = map(var, "abxy")
OVER, CLAIM = {"x": Domain()}, call("gt", x, 0)
MALFORMED = {
    "a variable is defined": ((CLAIM, OVER, (), {"x": num(1)}), "declared twice"),
    "a definition is a formula": ((CLAIM, OVER, (), {"a": CLAIM}), "not a number"),
    "a definition uses itself": ((CLAIM, OVER, (), {"a": a + 1}), "before it is defined"),
    "a definition uses a later one": ((CLAIM, OVER, (), {"a": b + 1, "b": a}), "before it is defined"),
    "a claim is a number": ((x, OVER), "true or false"),
    "a hypothesis is a number": ((CLAIM, OVER, (x,)), "true or false"),
    "a claim has a stray name": ((call("gt", y, 0), OVER), "are declared"),
    "a hypothesis has one": ((CLAIM, OVER, (call("gt", y, 0),)), "are declared"),
    "an end has one": ((CLAIM, {"x": Domain(y)}), "are declared"),
    "a claim has a loose parameter": ((call("gt", Expr("bound"), 0), OVER), "are declared"),
}


@pytest.mark.parametrize("fault", MALFORMED)
def test_a_malformed_problem_is_refused(fault):
    fields, message = MALFORMED[fault]
    with pytest.raises(InputError, match=message):
        Problem(*fields)


@pytest.mark.parametrize(
    ("domain", "claim", "inside", "outside"),
    [
        (Domain(num(0), num(1), False, True), "x > 0", "0", "-1"),
        (Domain(num(0), num(1), True, False), "x < 1", "1", "2"),
        (Domain(num(0), lo_open=True), "x >= 1", "1/2", "0"),
        (Domain(hi=num(0), hi_open=True), "x <= -1", "-1/2", "0"),
        (Domain(num(0), integer=True), "x >= 1", "0", "1/2"),
    ],
)
def test_a_domain_holds_its_own_points_and_no_others(kernel, domain, claim, inside, outside):
    problem = Problem(kernel.read(claim), {"x": domain})
    assert check(Certificate(problem, "refuted", point={"x": kernel.read(inside)})) == []
    with pytest.raises(Rejected, match="not evident"):
        check(Certificate(problem, "proved", (Step("evident"),)))
    with pytest.raises(Rejected, match="at its point"):
        check(Certificate(problem, "refuted", point={"x": kernel.read(outside)}))
