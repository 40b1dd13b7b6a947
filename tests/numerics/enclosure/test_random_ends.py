"""Singular and infinite ends, integers, periods and knots, in seeded random problems."""

import random
from fractions import Fraction as F
from itertools import pairwise

import pytest
from lemmata.numerics.enclosure import (
    ToleranceError,
    TooLarge,
    Unbounded,
    Undefined,
    derivative,
    enclose,
    integral,
    interpolation_error,
    maximum,
    seminorm,
)
from lemmata.theory.errors import InputError
from lemmata.theory.notation import read_expression, var

X = var("x")
LARGE = ["x", "x^2", "sqrt(x)", "log(x)", "x*log(x)", "x + sin(x)/2", "x^(3/2) - x"]
VANISHING = ["1/T", "exp(-T)", "sin(T)/T", "cos(2*T + 1)/T^2", "pi/2 - atan(T)", "1 - tanh(T)", "1 - erf(T)"]
VANISHING += [
    "log(T)/T",
    "T^-(1/3)",
    "log(1 + 1/T)",
    "sqrt(T + 1) - sqrt(T)",
    "(1 + 1/T)^T - exp(1)",
    "1/gamma(T)",
]


def towards_an_end(rng, expr):
    """A function of a large x moved to any kind of end, its domain, and 1 if that is the upper end."""
    end = rng.choice([F(0), F(1, 3), F(-2)])
    return rng.choice(
        [
            (expr, "[4, oo)", 1),
            (expr.substitute({"x": -X}), "(-oo, -4]", -1),
            (expr.substitute({"x": 1 / (X - end)}), f"({end}, {end + F(1, 4)}]", -1),
            (expr.substitute({"x": 1 / (end - X)}), f"[{end - F(1, 4)}, {end})", 1),
        ]
    )


def check_improper_integral(oracle, rng):
    """The integral of a slope is the change of the function, which tends to 0 or else to infinity."""
    text = " + ".join(
        f"{rng.randint(-3, 3)}*({rng.choice(VANISHING[:-1])})".replace("T", f"({rng.choice(LARGE[:-2])})")
        for _ in range(rng.randint(1, 2))
    )
    grows = rng.random() < 0.2
    primitive = read_expression(text + f" + log({rng.choice(LARGE)})/1000" * grows, ["x"])
    moved, domain, sign = towards_an_end(rng, primitive)
    try:
        found = integral(derivative(moved, "x"), {"x": domain}, 1e-3)
    except Unbounded:
        assert grows, (moved, domain)
    except ToleranceError:
        return False
    else:
        truth = enclose(primitive, {"x": 4}) * -sign
        assert not grows and found.overlaps(truth), (moved, domain)
    return True


def check_approached_supremum(oracle, rng):
    """c - v^2 comes as near to c as one likes, for any v that vanishes at an end."""
    large = rng.choice(LARGE)
    v = read_expression(rng.choice(VANISHING).replace("T", f"({large})"), ["x"])
    c = oracle.rational(rng)
    moved, domain, _ = towards_an_end(rng, c - v**2)
    try:
        assert c in maximum(moved, {"x": domain}, 1e-3), (moved, domain)
    except ToleranceError:
        return False
    return True


def check_integers(oracle, rng):
    expr, lo = oracle.expression(rng, "x", rng.randint(2, 4)), rng.randint(-5, 5)
    values = [oracle.value(expr, {"x": F(n)}) for n in range(lo, lo + rng.choice([2, 9, 90]))]
    try:
        found = maximum(expr, {"x": f"integers [{lo}, {lo + len(values) - 1}]"}, rtol=1e-6, tol=1e-6)
    except Undefined:
        assert None in values or NotImplemented in values, (expr, lo)
    except (ToleranceError, TooLarge):
        return False
    else:
        assert None not in values, (expr, lo)
        assert NotImplemented in values or oracle.within(found.lo, max(values), found.hi), (expr, lo)
    return True


def check_periodic(oracle, rng):
    """A long or unbounded domain gives what two periods do."""
    rate = rng.choice([1, 3, F(1, 2)])
    expr = oracle.expression(rng, "st", 2, total=rng.random() < 0.6)
    expr = expr.substitute(
        {"s": read_expression(f"sin({rate}*x + 1)", ["x"]), "t": read_expression(f"cos(2*{rate}*x)", ["x"])}
    )
    domain = rng.choice(["(-oo, oo)", "(1000, oo)", "(-oo, 1/3)", "(0, 10^6)"])
    values = [oracle.value(expr, {"x": F(k, 30) / rate}) for k in range(189)]
    try:
        found = maximum(expr, {"x": domain}, 1e-4)
    except (Undefined, ToleranceError):
        return False
    assert None not in values, (expr, domain)
    assert all(y is NotImplemented or y <= oracle.real(found.hi) + 1e-40 for y in values), (expr, domain)
    return True


def check_quotients(oracle, rng):
    """No pair beats a seminorm, however close the points are, and whatever the ends."""
    expr, side = oracle.expression(rng, "x", rng.randint(1, 3)), oracle.side(rng, 0.1, 0.4)
    lo, hi, lo_open, hi_open = side
    domain = f"{'[('[lo_open]}{'-oo' if lo is None else lo}, {'oo' if hi is None else hi}{'])'[hi_open]}"
    beta = rng.choice([1, 1, F(1, 2)])
    try:
        found = seminorm(expr, {"x": domain}, beta, 1e-2, rtol=1e-2)
    except (InputError, ToleranceError):
        return False
    points = {oracle.point(rng, side) for _ in range(20)}
    simple = [F(k, 6) + step for k in range(-18, 49) for step in (F(-1, 10**12), 0, F(1, 10**12))]
    points |= {x for x in simple if (lo is None or x > lo) and (hi is None or x < hi)}
    known = [(x, y) for x in sorted(points) if (y := oracle.value(expr, {"x": x})) is not NotImplemented]
    assert None not in [y for _, y in known], (expr, domain)
    for lag in (1, 7):
        for (a, u), (b, v) in zip(known, known[lag:], strict=False):
            assert abs(v - u) <= oracle.real(found.hi) * oracle.real(b - a) ** oracle.real(beta) + 1e-40, (
                expr,
                domain,
                beta,
            )
    return True


def check_interpolation(oracle, rng):
    expr = oracle.expression(rng, "x", 3, total=rng.random() < 0.6)
    knots = sorted({oracle.rational(rng) for _ in range(6)} | {F(1, 7), F(5, 7)})
    try:
        found = interpolation_error(expr, "x", knots, 1e-6, rtol=1e-6)
    except (Undefined, ToleranceError, TooLarge):
        return False
    errors = []
    for a, b in pairwise(knots):
        near = [found.at["x"] + F(k, 10**20) for k in (-1, 0, 1)]
        for x in [a + (b - a) * F(k, 8) for k in range(9)] + [x for x in near if a <= x <= b]:
            u, v, y = values = [oracle.value(expr, {"x": t}) for t in (a, b, x)]
            assert None not in values, (expr, knots)
            if NotImplemented in values:
                return False
            errors.append(abs(y - u - (v - u) * oracle.real((x - a) / (b - a))))
    assert oracle.within(found.lo - F(1, 10**5) * (1 + found.lo), max(errors), found.hi), (expr, knots)
    return True


CHECKS = {
    check_improper_integral: 12,
    check_approached_supremum: 20,
    check_integers: 60,
    check_periodic: 15,
    check_quotients: 60,
    check_interpolation: 20,
}


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_against_the_oracle(oracle, check):
    decided = sum(check(oracle, random.Random(seed)) for seed in range(CHECKS[check]))
    assert decided > CHECKS[check] / 3
