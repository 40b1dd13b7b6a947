"""A forged proof for each premise of the rules of calculus. conftest.py says how to read a row."""

from fractions import Fraction

import pytest
from lemmata.checks.kernel.derivatives import is_continuous, smoothness
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.theory.terms.sorts import NUMBER, function
from lemmata.theory.terms.tree import call, var

JUMPS = "the claim may be discontinuous"
UNIT = "x; x >= 0; x <= 1"

# fmt: off
FORGERIES = {
    "it names a variable": ("", "-y^2 >= 0", "monotone rises: y^2; y^2 >= 0", "it names no variable"),
    "a bound is on that variable": ("y >= 0", "x >= 0", "monotone rises: x; y >= 0", "a bound is malformed"),
    "a bound is fixed": ("", "x >= -1", "monotone rises: x; x > x - 1", "a bound mentions"),
    "the near bound holds": ("x >= 0", "x >= 1", "monotone rises: x; x >= 1"),
    "the far bound holds": ("x >= 0", "x - x^2 >= 0", "monotone rises: x; x >= 0; x <= 1/2"),
    "a bound is defined": ("x >= y", "x >= 0", "monotone rises: x; x >= sqrt(y)^2"),
    "an end has one bound": ("x >= 1", "(x - 1)^2 >= 1/2", "monotone rises: x; x >= 0; x >= 1", "the end is"),
    "closed ends may meet": ("y <= x <= 0", "y < 0", "monotone rises: x; x >= y; x <= 0"),
    "ends come in order": ("y < x < 0", "y > 0", "monotone rises: x; x > y; x < 0"),

    "floor jumps": ("0 <= x <= 1", "floor(x) <= 1/2", f"monotone rises: {UNIT}", JUMPS),
    "ceil jumps": ("0 <= x <= 1", "ceil(x) <= 1/2", f"monotone rises: {UNIT}", JUMPS),
    "a power jumps": ("x >= 0", "0^x >= 1", "monotone rises: x; x >= 0", JUMPS),
    "the margin is defined inside": ("x >= -1; x != 0", "-1/x >= 0", "monotone rises: x; x >= -1"),
    "the margin is smooth inside": (
        "-1 <= x <= 1", "sqrt(1 - cos(x)) >= 1/2", "concave: x; x >= -1; x <= 1 | evident"),
    "facts about x do not hold inside": ("x >= 1", "(x - 1)^2 >= 1/2", "monotone rises: x; x >= 0"),
    "an integer is real inside": ("0 <= n <= 1", "n <= 1/2", "monotone rises: n; n >= 0; n <= 1"),
    "the margin is defined at a closed end": ("x > 0", "log(x) >= 0", "monotone rises: x; x >= 0"),

    "the limit is from above": ("x > 0", "atan(1/x) <= 0", "monotone rises: x; x > 0"),
    "the limit is from below": ("x < 0", "atan(1/x) >= 0", "monotone falls: x; x < 0"),
    "the limit is at the end": ("x > -1", "x >= 0", "monotone rises: x; x > -1"),
    "the limit is from nearby": ("0 < x < 1/2", "abs(x - 1) <= 1/2", "monotone rises: x; x > 0; x < 1/2"),
    "the limit is at minus infinity": ("", "atan(x) >= 0", "monotone rises: x"),
    "the limit is at infinity": ("", "atan(x) <= 0", "monotone falls: x"),

    "rises: the slope": ("x >= 0", "x <= 1", "monotone rises: x; x >= 0"),
    "falls: the slope": ("x <= 0", "x >= -1", "monotone falls: x; x <= 0"),
    "rises: the lower end": ("0 <= x <= 1", "x >= 1/2", f"monotone rises: {UNIT}"),
    "falls: the upper end": ("0 <= x <= 1", "x <= 1/2", f"monotone falls: {UNIT}"),
    "rises: a tie at the end": ("x >= 0", "x > 0", "monotone rises: x; x >= 0"),
    "rises strictly: a tie at a closed end": ("x >= 0", "x^3 > 0", "monotone rises strictly: x; x >= 0"),
    "falls strictly: a tie at a closed end": ("x <= 0", "x^3 < 0", "monotone falls strictly: x; x <= 0"),
    "rises: a tie at an open end": ("x > 0; y >= 0", "x*y > 0", "monotone rises: x; x > 0"),
    "rises strictly: the slope": ("x > 0; y >= 0", "x*y > 0", "monotone rises strictly: x; x > 0"),
    "rises strictly: the limit": ("x > 0", "x > 1", "monotone rises strictly: x; x > 0"),

    "concave: the curvature": ("0 <= x <= 1", "x^2 - x >= 0", f"concave: {UNIT}"),
    "concave: not the slope": ("0 <= x <= 1", "(2*x - 1)^2 - 1 >= 0", f"concave: {UNIT}"),
    "concave: the lower end": ("0 <= x <= 1", "x >= 1/2", f"concave: {UNIT}"),
    "concave: the upper end": ("0 <= x <= 1", "x <= 1/2", f"concave: {UNIT}"),
    "concave: an end is defined": ("0 < x <= 1", "log(x) >= 0", f"concave: {UNIT}"),
    "concave: the bounds hold": ("x >= 0", "x - x^2 >= 0", f"concave: {UNIT}"),
    "concave: a tie at a closed end": ("0 <= x <= 1", "2*x - x^2 > 0", f"concave strictly: {UNIT}"),
    "concave strictly: the curvature": ("0 < x < 1; y >= 0", "y*(x - x^2) > 0",
                                        "concave strictly: x; x > 0; x < 1"),
}
# fmt: on


@pytest.mark.parametrize("premise", FORGERIES)
def test_a_forgery_is_refused(kernel, premise):
    kernel.refuses(*FORGERIES[premise])


def test_a_margin_that_is_not_strictly_concave_may_be_nought_between_open_ends(kernel):
    kernel.refuses("0 < x < 1; y >= 0", "x*y > 0", "concave: x; x > 0; x < 1", times=2)


@pytest.mark.parametrize("term", ["asin(1 - x^2)", "asin(cos(x))", "atan(sqrt(1 - cos(x)))"])
def test_a_kink_at_the_end_of_a_domain_is_not_smooth(kernel, term):
    needs = smoothness(Context().form(kernel.read(term)), "x")
    assert 0 in [kernel.judged(need, {"x": Fraction(0)}) for need in needs]
    assert all(kernel.judged(need, {"x": Fraction(1, 2)}) == 1 for need in needs)


def test_an_unknown_function_is_continuous_only_if_it_is_said_to_be():
    f, g = (var(name, function(NUMBER, NUMBER)) for name in "fg")
    assert [is_continuous(call("apply", each, var("x")), "x", [f]) for each in (f, g)] == [True, False]
