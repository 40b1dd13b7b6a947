"""Containment against mpmath, and width, on seeded random expressions."""

import math
import random
from fractions import Fraction
from unittest import mock

import pytest
from lemmata.numerics.enclosure import (
    Evaluator,
    ToleranceError,
    TooLarge,
    Unbounded,
    Undefined,
    enclose,
    integral,
    on_arrays,
    on_floats,
    precision,
    seminorm,
)
from lemmata.numerics.enclosure.algebra.folding import FoldingGraph
from lemmata.numerics.enclosure.arithmetic import intervals as iv
from lemmata.numerics.enclosure.asymptotics.tails import Tail
from lemmata.numerics.enclosure.extrema.maxima import on_region
from lemmata.numerics.enclosure.extrema.supremum import supremum
from lemmata.numerics.enclosure.tolerance import Tolerance
from lemmata.theory.notation import Domain, num


def as_domain(side):
    return Domain(*[None if end is None else num(end) for end in side[:2]], *side[2:])


def check_value(oracle, rng):
    expr, at = oracle.expression(rng, "xy", 3), {name: oracle.rational(rng) for name in "xy"}
    truth, bits = oracle.value(expr, at), rng.choice([20, 53, 128])
    if truth is NotImplemented:
        return False
    if truth is None:
        with pytest.raises(Undefined):
            enclose(expr, at)
        return True
    found = enclose(expr, at, bits)
    assert oracle.within(found.lo, truth, found.hi), (expr, at)
    assert oracle.real(found.width) <= 2.0 ** (2 - bits) * abs(truth) + 2.0**-150, (expr, at)
    return True


def check_floats(oracle, rng):
    expr, point = oracle.expression(rng, "xy", 2), [rng.uniform(-3, 3), rng.uniform(-3, 3)]
    truth = oracle.value(expr, dict(zip("xy", map(Fraction, point), strict=True)))
    if truth is NotImplemented or (truth is not None and abs(truth) > 1e100):
        return False
    expected = pytest.approx(math.nan if truth is None else float(truth), rel=1e-7, abs=1e-7, nan_ok=True)
    assert on_floats(expr, "xy")(*point) == expected, (expr, point)
    assert list(on_arrays(expr, "xy")([point[0]] * 2, point[1])) == [expected] * 2, (expr, point)
    return True


def check_box(oracle, rng):
    expr = oracle.expression(rng, "xy", rng.randint(1, 4))
    sides = [oracle.side(rng, 0.15, 0.3) for _ in "xy"]
    points = [
        {name: oracle.point(rng, side) for name, side in zip("xy", sides, strict=True)} for _ in range(6)
    ]
    truths = [(p, truth) for p in points if (truth := oracle.value(expr, p)) is not NotImplemented]
    with precision(rng.choice([24, 64, 100])):
        evaluator, box = Evaluator(expr, "xy"), [iv.span(*side) for side in sides]
        whole, slopes = evaluator.range(box), evaluator.gradient(box)
        lo, hi = evaluator.lower_bound(box), evaluator.upper_bound(box)
        for point, truth in truths:
            assert whole[2] & iv.PARTIAL if truth is None else not whole[2] & iv.EMPTY, (expr, sides, point)
            if truth is not None:
                for low, high in (whole[:2], (lo, hi)):
                    assert oracle.within(oracle.end(low), truth, oracle.end(high)), (expr, sides, point)
                assert not (iv.is_positive(whole) and truth < 0) and not (iv.is_negative(whole) and truth > 0)
            if slopes:
                rise = iv.AT_ZERO
                for name, slope in zip("xy", slopes, strict=True):
                    rise = iv.add(rise, iv.mul(slope, iv.point(point[name] - truths[0][0][name])))
                assert oracle.within(oracle.end(rise[0]), truth - truths[0][1], oracle.end(rise[1])), (
                    expr,
                    sides,
                )
    return bool(truths)


def check_taylor(oracle, rng):
    expr, x = oracle.expression(rng, "x", 3), oracle.rational(rng) + Fraction(1, 97)
    with precision(128):
        series = Evaluator(expr, "x").taylor([iv.span(x, x + Fraction(1, 10**25))], "x", 4)
        step = Fraction(1, 10**26)
        samples = [oracle.value(expr, {"x": x + k * step}) for k in range(4)]
        if series is None or NotImplemented in samples:
            return False
        for k, coefficient in enumerate(series):  # a divided difference is a derivative somewhere between
            difference = sum((-1) ** (k - j) * math.comb(k, j) * samples[j] for j in range(k + 1))
            truth, slack = (
                difference / oracle.real(step) ** k / math.factorial(k),
                1e-30 * (1 + abs(samples[0])),
            )
            assert (
                oracle.end(coefficient.lower()) - slack <= truth <= oracle.end(coefficient.upper()) + slack
            ), expr
    return True


def check_tail(oracle, rng):
    expr, upper = oracle.expression(rng, "x", rng.randint(2, 4)), rng.random() < 0.5
    end, start = (
        rng.choice([None, None, Fraction(0), Fraction(1), oracle.rational(rng)]),
        rng.choice([3, 10, 100]),
    )
    graph, sign = FoldingGraph("x"), 1 if upper else -1
    with precision(80):
        place = None if end is None else graph.number(end)
        tail = Tail(graph.variables[0], place, upper, [iv.WHOLE], iv.point(start)[0], rng.randint(1, 5))
        lo, hi, flags = tail.values(graph.read(expr))
    for t in (start * Fraction(k) for k in (1, "11/10", 2, 7, 50, 10**4)):
        truth = oracle.value(expr, {"x": sign * t if end is None else end - sign / t})
        if truth is None:
            assert flags & iv.PARTIAL, (expr, end, upper, t)
        elif truth is not NotImplemented:
            assert not flags & iv.EMPTY, (expr, end, upper, t)
            assert oracle.within(oracle.end(lo), truth, oracle.end(hi)), (expr, end, upper, t)
    return True


def check_supremum(oracle, rng, names=None, infinite=0.08):
    """No sample beats the upper end, and the place reaches the lower one."""
    names = names or rng.choice(["x", "x", "xy", "xyz"])
    expr = oracle.expression(rng, names, rng.randint(2, 4), total=rng.random() < 0.8)
    sides = {name: oracle.side(rng, infinite, 0.1) for name in names}
    try:
        problem = on_region(expr, {name: as_domain(side) for name, side in sides.items()})
        found = supremum([problem], Tolerance(Fraction(1, 10**9)), budget=500)
    except Undefined as error:
        assert error.at is None or oracle.value(expr, error.at) in (None, NotImplemented), (expr, sides)
        return False
    except (Unbounded, ToleranceError, TooLarge):
        return False
    points = [{name: oracle.point(rng, side) for name, side in sides.items()} for _ in range(25)]
    if finite := all(isinstance(x, Fraction) for x in found.at.values()):
        for shift in (Fraction(k, 10**e) for k in (-1, 0, 1) for e in (4, 40)):
            for steps in ([1] * 3, [rng.choice([-1, 0, 1]) for _ in range(3)]):
                points.append(
                    {name: found.at[name] + shift * k for name, k in zip(names, steps, strict=False)}
                )

    def inside(x, lo, hi, lo_open, hi_open):
        return (lo is None or x > lo or (x == lo and not lo_open)) and (
            hi is None or x < hi or (x == hi and not hi_open)
        )

    values = [oracle.value(expr, p) for p in points if all(inside(p[name], *sides[name]) for name in names)]
    seen = max((v for v in values if v is not None and v is not NotImplemented), default=-oracle.mp.inf)
    assert oracle.within(-math.inf, seen, found.hi) or seen == -math.inf, (expr, sides)
    if finite and NotImplemented not in values and not any(side[2] or side[3] for side in sides.values()):
        assert seen >= oracle.real(found.lo) - 1e-9 * (1 + abs(seen)) or "piecewise" in str(expr), (
            expr,
            sides,
        )
    return found.width <= Fraction(1, 10**9)


def check_structure(oracle, rng):
    """The same, with the methods for hard problems tried at once."""
    with mock.patch("lemmata.numerics.enclosure.extrema.supremum._FIRST_BUDGET", 2):
        return check_supremum(oracle, rng, "xy", rng.choice([0, 0, 0.5]))


def check_integral(oracle, rng):
    """Integrals add up over a cut, and agree with a midpoint sum."""
    expr, (lo, hi, *_) = oracle.expression(rng, "x", 3, total=True), oracle.side(rng)
    cut = lo + (hi - lo) * Fraction(3, 7)
    try:
        whole, left, right = (
            integral(expr, {"x": [a, b]}, 1e-10) for a, b in ((lo, hi), (lo, cut), (cut, hi))
        )
    except ToleranceError:
        return False
    assert whole.overlaps(left + right), (expr, lo, hi)
    heights = on_arrays(expr, "x")([float(lo) + float(hi - lo) * (k + 0.5) / 4000 for k in range(4000)])
    assert abs(heights.mean() - float(whole / (hi - lo))) <= 2e-3 * (1e-3 + abs(heights).max()), (
        expr,
        lo,
        hi,
    )
    return True


def check_seminorm(oracle, rng):
    """No pair on a grid beats the upper end, and the best pair comes near the lower one."""
    expr, (lo, hi, *_) = oracle.expression(rng, "x", 2, total=True), oracle.side(rng)
    beta = rng.choice([1, 0.5, 0.25])
    try:
        found = seminorm(expr, {"x": [lo, hi]}, beta, 1e-6)
    except (ValueError, ToleranceError):
        return False
    xs = on_arrays("x", "x")([float(lo + (hi - lo) * Fraction(k, 300)) for k in range(301)])
    ys = on_arrays(expr, "x")(xs)
    seen = max(abs(ys[k:] - ys[:-k]).max() / (xs[k] - xs[0]) ** beta for k in range(1, 301))
    assert 0.7 * found.lo - 1e-6 <= seen <= float(found.hi) * (1 + 1e-6) + 1e-5, (expr, lo, hi, beta)
    return True


CHECKS = {
    check_value: 600,
    check_floats: 150,
    check_box: 600,
    check_taylor: 200,
    check_tail: 300,
    check_supremum: 150,
    check_structure: 60,
    check_integral: 30,
    check_seminorm: 30,
}


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_against_the_oracle(oracle, check):
    decided = sum(check(oracle, random.Random(seed)) for seed in range(CHECKS[check]))
    assert decided > CHECKS[check] / 2
