"""Forged witnesses: constant formulas that are near a tie, or whose parts are guarded."""

import operator

import pytest
from lemmata.checks.kernel.checker import STATUSES, Certificate, check
from lemmata.checks.kernel.goals import Rejected, Step
from lemmata.checks.kernel.points import Unsettled

RELATIONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
# The sign of each, exactly.
SIGNS = {
    "1/3 - 1/3": 0,
    "10^-3000": 1,
    "sqrt(2)*sqrt(3) - sqrt(6)": 0,
    "log(6) - log(2) - log(3)": 0,
    "sin(1)^2 + cos(1)^2 - 1": 0,
    "floor(pi) - 3": 0,
    "max(0, 3 - pi)": 0,
    "pi - 3": 1,
    "pi - 3.14159265358979323846264338327950288419716": 1,
    "exp(exp(-300)) - 1": 1,
    "sqrt(2)*sqrt(3) - sqrt(6) + exp(-10000)": 1,
    "max(0, exp(exp(-300)) - 1)": 1,
    "floor(3 - exp(-300)) - 3": -1,
    "sin(exp(-1000)) - exp(-1000)": -1,
}
STATUS = {
    "1 < 2 and 2 < 1": "refuted",
    "2 < 1 or 1 < 2": "proved",
    "not 1 < 2": "refuted",
    "2 < 1 and 1/0 > 0": "refuted",
    "1 < 2 and 1/0 > 0": "undefined",
    "1 < 2 or 1/0 > 0": "proved",
    "2 < 1 or 1/0 > 0": "undefined",
    "1/0 > 0 or 1 < 2": "undefined",
    "1 < 2 and 2 < 1 and 1/0 > 0": "refuted",
    "piecewise(1 < 2, 1, 1/0) > 0": "proved",
    "piecewise(2 < 1, 1/0, -1) > 0": "refuted",
    "piecewise(2 < 1, 1, 1/0) > 0": "undefined",
    "0^0 == 1": "proved",
    "0^(pi - pi) == 1": "proved",
    "0^(-pi) > 1": "undefined",
    "0^(1/2) > 1": "refuted",
    "0^pi > 1": "refuted",
    "(-1)^floor(pi) > 0": "refuted",
    "(-8)^(1/3) < 0": "undefined",
    "(-8)^(2 + 1) < 0": "proved",
    "(-1)^pi > 1": "undefined",
    "1/(log(6) - log(2) - log(3)) > 0": "undefined",
    "sqrt(log(6) - log(2) - log(3)) > 0": "refuted",
    "tan(pi/2) > 0": "undefined",
    "lambertw(-1/2) > 0": "undefined",
}


def accepted(problem):
    """The statuses that the kernel grants to a claim with no variables."""
    found = []
    for status in STATUSES:
        try:
            check(Certificate(problem, status, point={}))
            found.append(status)
        except Rejected as error:
            found += [status] * ("ends too soon" in str(error))  # the point is an example
    return found


@pytest.mark.parametrize("term", SIGNS)
def test_a_comparison_has_its_exact_truth(kernel, term):
    for side, sign in ((term, SIGNS[term]), (f"-({term})", -SIGNS[term])):
        for symbol, name in RELATIONS.items():
            status = "proved" if getattr(operator, name)(sign, 0) else "refuted"
            assert accepted(kernel.problem("", f"{side} {symbol} 0")) == [status], (side, symbol)


@pytest.mark.parametrize("claim", STATUS)
def test_a_part_counts_only_where_it_is_reached(kernel, claim):
    assert accepted(kernel.problem("", claim)) == [STATUS[claim]]


@pytest.mark.parametrize("symbol", ["<", ">=", "==", "!="])
def test_a_gap_too_small_to_see_is_neither_a_tie_nor_a_sign(kernel, symbol):
    problem = kernel.problem("", f"sin(exp(-10000)) {symbol} exp(-10000)")
    for forged in (
        Certificate(problem, "refuted", point={}),
        Certificate(problem, "proved", (Step("compute"),)),
    ):
        with pytest.raises(Unsettled):
            check(forged)
