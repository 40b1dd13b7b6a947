"""Forged proofs that a term is defined. conftest.py says how to read a row."""

import pytest
from lemmata.checks.kernel.checker import Certificate, check
from lemmata.checks.kernel.goals import Rejected, Step

# Each term lacks a value somewhere, for one reason only.
PARTIAL = {
    "1/x": "x >= 0",
    "x/(1 - 1)": "",
    "x/(0^2)": "",
    "x + 0^(-1)": "",
    "x^(-1)": "x >= 0",
    "x^(1 - 3)": "x >= 0",
    "x^(1/2)": "",
    "x^(4^(-1))": "",
    "x^(2*(1/4))": "",
    "x^(4^(-1/2))": "x != 0",
    "x^(-1/2)": "x >= 0",
    "x^(-(1/3))": "x != 0",
    "x^y": "x >= 0",
    "x^(y + 0)": "x != 0",
    "x^n": "",
    "x^(n/2)": "n >= 0",
    "sqrt(x)": "",
    "log(x)": "x >= 0",
    "asin(x)": "x >= -1",
    "acos(x)": "x <= 1",
    "atanh(x)": "0 <= x <= 1",
    "gamma(x)": "x >= 0",
    "factorial(n)": "n >= -1",
    "binomial(x, 1/2)": "-1 <= x <= -3/4",
    "binomial(1/2, y)": "y >= 0",
    "exp(-max(1, abs(1/x)))": "",
    "piecewise(1/x > 0, 1, 1)": "",
    "piecewise(x == 0, 1/x, 1)": "",
    "piecewise(x != 0, 1, 1/x)": "",
    "piecewise(x != 0, 1/x, 1) + 1/x": "",
}

# fmt: off
FORGERIES = {
    **{f"{term} has a value": (given, f"{term} == {term}", "") for term, given in PARTIAL.items()},
    "no part is skipped": ("x >= 0", "1/x >= 0", "defined", "a part may be undefined"),
    "not even the second": ("x >= 0", "1/x + 1/(x^2 - x + 1) == 1/x + 1/(x^2 - x + 1)",
                            "defined: 1/(x^2 - x + 1) | z3 real", "a part may be undefined"),
    "an option guards by being false": ("", "x != 0 or 1/x == 1/x", ""),
    "a part guards by being true": ("", "not (x == 0 and 1/x != 1/x)", ""),
    "a guard comes first": ("", "1/x == 1/x or x == 0", ""),
    "a guard ends": ("", "(x == 0 or 1/x == 1/x) and 1/x == 1/x", ""),
    "one option of a fact need not be defined": ("x <= 0 or 1/x > 0", "1/x == 1/x", ""),
    "nor one branch": ("piecewise(x > 0, 1/x, 1) > 0", "1/x == 1/x", ""),
    "a guarded part of the claim need not be defined": ("", "x >= 0 and sqrt(x) >= 0", "have: sqrt(x) >= 0"),
    "nor a branch of the claim": ("", "piecewise(x >= 0, sqrt(x), -1) >= 0", "have: sqrt(x) >= 0"),
    "the claim vouches only for its own parts": ("x > 0", "sqrt(x) >= 1", "have: sqrt(sqrt(x) - 1) >= 0"),
}
# fmt: on


@pytest.mark.parametrize("premise", FORGERIES)
def test_a_forgery_is_refused(kernel, premise):
    kernel.refuses(*FORGERIES[premise])


def test_no_other_rule_shows_that_a_term_is_defined(kernel):
    with pytest.raises(Rejected, match="must first be shown to be defined"):
        check(Certificate(kernel.problem("", "1/x == 1/x"), "proved", (Step("evident"),) * 2))
