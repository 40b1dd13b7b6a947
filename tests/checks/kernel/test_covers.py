"""Forged covers. conftest.py says how to read a row."""

import pytest

UNIT, SQUARE = "0 <= x <= 1", "0 <= x <= 1; 0 <= y <= 1"

# fmt: off
FORGERIES = {
    "the left box is settled": (UNIT, "x > 1/4", "cover a.."),
    "the right box is settled": (UNIT, "x < 3/4", "cover a.."),
    "no box is left over": (UNIT, "x < 3/4", "cover a."),
    "nor is the only one": (UNIT, "x < 3/4", "cover"),
    "a cut settles nothing": (UNIT, "x < 3/4", "cover a"),
    "no mark is left over": (UNIT, "x < 3/4", "cover a..."),
    "a cut is along an axis": (UNIT, "x < 3/4", "cover b.."),
    "a mark is a cut or a box": (UNIT, "x < 3/4", "cover ?"),
    "a cut keeps the other axes": (SQUARE, "y < x + 3/4", "cover ab..b.."),
    "a tie at the lower end": (UNIT, "x > 0", "cover a.."),
    "a tie at the upper end": (UNIT, "x < 1", "cover a.."),
    "a tie at a cut": (UNIT, "abs(x - 1/2) > 0", "cover a.."),
    "a tie at a cut of an open range": ("0 < x < 1", "abs(x - 1/2) > 0", "cover a.."),
    "a tie at the closed lower end": ("0 <= x < 1", "x > 0", "cover a.."),
    "a tie at the closed upper end": ("0 < x <= 1", "x < 1", "cover a.."),
    "a tie of high order": ("-1 <= x <= 1", "x^4 > 0", "cover ."),
    "a tie everywhere": (UNIT, "x*(1 + x) > x + x^2", "cover ."),
    "a tie at a rational that is no ball": ("0 <= x <= 1/3", "x < 1/3", "cover a.."),
    "a box may be a point": ("x == 1", "x > 1", "cover ."),
    "the far right": ("x >= 0", "x < 50", "cover a.a.a.."),
    "the far left": ("x <= 0", "x > -3", "cover aa..."),
    "reals lie between the integers": ("0 <= x <= 1", "abs(x - 1/2) > 1/4", "cover a.."),
    "the integer below a cut": ("0 <= n <= 3", "abs(n - 1) > 1/2", "cover aa..a.."),
    "the integer above a cut": ("0 <= n <= 3", "abs(n - 2) > 1/2", "cover aa..a.."),
    "the integer at a cut": ("0 <= n <= 2", "abs(n - 1) > 1/2", "cover a.."),
    "only its own axis is whole": ("0 <= n <= 1; 0 <= x <= 1", "abs(x - 1/2) + n > 1/4", "cover b.."),
    "a fact fails on the whole box": (f"{SQUARE}; x + y <= 1", "x < y", "cover .: x + y <= 1"),
    "a fact may hold with a tie": (f"{SQUARE}; x*y >= 1", "x < y", "cover .: x*y >= 1"),
    "Taylor's remainder": ("-1 <= x <= 1", "x^10 < 1/2", "cover ."),
    "Taylor's theorem needs smoothness": ("-1 <= x <= 2", "abs(x) > x - 1 + 2*max(0, -x)^2 - x", "cover ."),
    "Taylor's theorem is in one variable": ("-1 <= x <= 1; -1 <= y <= 1", "x*y < 1/2", "cover ."),
    "a pole": ("-1 <= x <= 1; x != 0", "1/x < 2", "cover ."),
    "a jump": (UNIT, "x - floor(x) < 1/2", "cover ."),
}
# fmt: on


@pytest.mark.parametrize("premise", FORGERIES)
def test_a_forgery_is_refused(kernel, premise):
    kernel.refuses(*FORGERIES[premise], "the boxes are not a cover")


def test_a_box_is_ruled_out_only_by_a_fact(kernel):
    kernel.refuses(UNIT, "x > 1/2", "cover .: x > 2", "it names what is not a fact")
