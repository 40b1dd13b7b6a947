"""Each operation on ranges holds the value at every sample of its arguments, their closed ends included."""

import itertools
import math
import operator
from fractions import Fraction

import pytest
from lemmata.checks.kernel.normal_form.ranges import Range, image
from lemmata.theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE

HALF = Fraction(1, 2)
ENDS = [-math.inf, -2, -HALF, 0, HALF, 2, math.inf]
POINTS = [
    *map(
        Fraction,
        ["-100", "-2", "-199/100", "-1", "-1/2", "-1/100", "0", "1/100", "1/2", "1", "199/100", "2", "100"],
    )
]


def holds(span, x):
    return (span.lo < x or (span.lo == x and not span.lo_open)) and (
        x < span.hi or (x == span.hi and not span.hi_open)
    )


SAMPLES = {
    span: points
    for lo, hi in itertools.combinations_with_replacement(ENDS, 2)
    for lo_open, hi_open in itertools.product({True, math.isinf(lo)}, {True, math.isinf(hi)})
    if (points := [x for x in POINTS if holds(span := Range(lo, hi, lo_open, hi_open), x)])
}
# The rule on ranges, and on numbers. None is no value.
UNARY = {
    "scaled up": (lambda r: r.scaled(3), lambda x: 3 * x),
    "scaled back": (lambda r: r.scaled(-HALF), lambda x: -x / 2),
    "inverse": (Range.inverse, lambda x: 1 / x if x else None),
    **{f"power {k}": (lambda r, k=k: r.power(k), lambda x, k=k: x**k if x else None if k < 0 else 0)
       for k in (1, 2, 3, -1, -2, 401, 402)},
    "root": (lambda r: r.power(2).power(HALF), abs),
    "irrational root": (lambda r: r.power(HALF).power(2), lambda x: x if x >= 0 else None),
    "whole": (Range.whole, lambda x: x if x.denominator == 1 else None),
    "shortened": (lambda r: r.scaled(Fraction(3, 5) ** 200).shortened(), lambda x: x * Fraction(3, 5) ** 200),
    "huge": (lambda r: r.scaled(3**700).shortened(), lambda x: x * 3**700),
    "tiny": (lambda r: r.scaled(Fraction(1, 3**700)).shortened(), lambda x: x / 3**700),
    "abs": (lambda r: image("abs", r), abs),
    "floor": (lambda r: image("floor", r), math.floor),
    "log of exp": (lambda r: image("log", image("exp", r)), lambda x: x),
    "signs": (lambda r: Range.of_signs(r.signs), lambda x: x),
}  # fmt: skip
BINARY = {
    "plus": (Range.plus, operator.add),
    "times": (Range.times, operator.mul),
    "meet": (Range.meet, lambda x, y: x if x == y else None),
    "max": (lambda r, s: image("max", r, s), max),
}


def test_signs_and_emptiness():
    for span, points in SAMPLES.items():
        assert not span.empty
        assert span.signs == sum({POSITIVE if x > 0 else NEGATIVE if x else NOUGHT for x in points})


@pytest.mark.parametrize("name", UNARY)
def test_one_argument(name):
    rule, function = UNARY[name]
    for span, points in SAMPLES.items():
        found = rule(span)
        assert all(value is None or holds(found, value) for value in map(function, points)), span


@pytest.mark.parametrize("name", BINARY)
def test_two_arguments(name):
    rule, function = BINARY[name]
    for left, right in itertools.product(SAMPLES, repeat=2):
        found, pairs = (
            rule(left, right),
            itertools.product(*(SAMPLES[r][:: len(SAMPLES[r]) - 1 or 1] for r in (left, right))),
        )
        assert all((value := function(*pair)) is None or holds(found, value) for pair in pairs), (left, right)
