"""Holes, gaps, jumps, far tails and open ends, in seeded random problems whose answers are known."""

import itertools
import random
import re
from fractions import Fraction as F

import pytest
from lemmata.numerics.enclosure import (
    ToleranceError,
    Unbounded,
    Undefined,
    derivative,
    enclose,
    integral,
    maximum,
    precision,
    seminorm,
)
from lemmata.numerics.enclosure.algebra.folding import FoldingGraph
from lemmata.numerics.enclosure.algebra.identities import simplified
from lemmata.numerics.enclosure.evaluation import as_term
from lemmata.numerics.enclosure.extrema.maxima import on_region
from lemmata.numerics.enclosure.regularity.signs import Effort
from lemmata.numerics.enclosure.variable_boxes import read_side
from lemmata.theory.errors import InputError
from lemmata.theory.notation import Domain, call, num, var


def as_domain(side):
    return Domain(*[None if end is None else num(end) for end in side[:2]], *side[2:])


def holds(side, x):
    lo, hi, lo_open, hi_open = side
    return (lo is None or x > lo or (x == lo and not lo_open)) and (
        hi is None or x < hi or (x == hi and not hi_open)
    )


def samples(oracle, rng, sides):
    """Random points, and the simple ones at which formulas tend to change."""
    simple = [F(k, 2) for k in range(-6, 7)]
    columns = [
        [oracle.point(rng, side) for _ in range(4)] + [x for x in simple if holds(side, x)][:5]
        for side in sides.values()
    ]
    return [dict(zip(sides, point, strict=True)) for point in itertools.product(*columns)]


def touching(oracle, rng, sides):
    """An expression that is often 0 at an end or on the diagonal, with or without a change of sign."""
    f = oracle.expression(rng, list(sides), rng.randint(1, 3), total=rng.random() < 0.5)
    ends = [num(end) for end in sides["x"][:2] if end is not None]
    place = {"x": rng.choice([*ends, *ends, num(0), *map(var, list(sides)[1:])])}
    rest = f - f.substitute(place)
    if rng.random() < 0.4 and not any(part.op in ("gamma", "factorial", "binomial") for part in f.nodes()):
        rest -= derivative(f, "x").substitute(place) * (var("x") - place["x"])
    return rng.choice([f, rest, rest, rest, rest * f, rest + F(rng.choice([-1, 1]), 10**12)])


def random_sides(oracle, rng):
    sides = {name: oracle.side(rng, 0.15, 0.3) for name in rng.choice(["x", "x", "xy"])}
    return dict.fromkeys(sides, sides["x"]) if rng.random() < 0.5 else sides


def check_signs(oracle, rng):
    sides = random_sides(oracle, rng)
    expr, graph = touching(oracle, rng, sides), FoldingGraph(list(sides))
    with precision(192):
        region = tuple(read_side(graph, name, as_domain(side)) for name, side in sides.items())
        signs = Effort().cell(region).signs(graph.read(expr))
    for point in samples(oracle, rng, sides):
        value = oracle.value(expr, point)
        if value is not None and value is not NotImplemented:
            if abs(value) > 1e-70:
                assert oracle.mp.sign(value) in signs, (expr, sides, point)
            elif 0 not in signs:  # too small for the oracle, so it must not be exactly 0
                assert enclose(expr, point) != 0, (expr, sides, point)
    return len(signs) < 3


def check_identities(oracle, rng):
    expr, at = oracle.expression(rng, "xy", 3), {name: oracle.rational(rng, 1) for name in "xy"}
    if rng.random() < 0.3:
        outer = rng.choice(["sin", "cos", "tan", "sinh", "cosh", "tanh"])
        expr = call(outer, call("a" + outer, expr))
    truth, graph = oracle.value(expr, at), FoldingGraph(["x"])
    if truth is None or truth is NotImplemented:
        return False
    same = simplified(graph.read(expr, {"y": graph.number(at["y"])}))
    found = enclose(as_term(same), at)
    assert oracle.within(found.lo, truth, found.hi), (expr, at)
    return True


def check_definedness(oracle, rng):
    sides = random_sides(oracle, rng)
    inner = touching(oracle, rng, sides)
    expr = rng.choice([call("sqrt", inner), call("sqrt", -inner), call("log", inner), 1 / inner])
    if rng.random() < 0.25:
        test = call(rng.choice(["gt", "ge", "ne"]), rng.choice([inner, -inner, var("x")]), 0)
        expr = call("piecewise", test, expr, 0)
    try:
        on_region(expr, {name: as_domain(side) for name, side in sides.items()})
    except Undefined as error:
        if error.at:
            assert all(holds(sides[name], x) for name, x in error.at.items()), (expr, sides)
            assert oracle.value(expr, error.at) in (None, NotImplemented), (expr, sides)
        return True
    except ToleranceError:
        return False
    for point in samples(oracle, rng, sides):
        assert oracle.value(expr, point) is not None, (expr, sides, point)
    return True


RISING = ["x", "x^3 + x", "exp(x)", "log(x)", "sqrt(x)", "atan(x) + x", "-1/x"]


def at_place(text, c):
    return re.sub(r"\bx\b", f"({c})", text)


def place_and_domain(rng):
    """A rising function h, the gap h(x) - h(c) or one a hair off it, and a domain with c inside."""
    h = rng.choice(RISING)
    c = rng.choice(["7/3", "sqrt(5)", "pi", "exp(1)"] + ["10^25/7", "1/10^30"] * (h != "exp(x)"))
    gap = f"({h} - ({at_place(h, c)}))"
    return gap, c, rng.choice(["(0, oo)", f"[({c})/3, oo)", f"(0, 2*{c}]", f"[({c})/2, 5*{c})"])


def check_hole(oracle, rng):
    """One point with no value rules out a maximum and a seminorm, wherever it is."""
    gap, _, domain = place_and_domain(rng)
    hole = rng.choice(["atan(1/G)", "exp(-1/G^2)", "atan(log(abs(G)))", "G/G", "min(1, 1/abs(G))"])
    with pytest.raises((Undefined, ToleranceError)) as caught:
        rng.choice([maximum, seminorm])(hole.replace("G", gap), {"x": domain})
    return caught.type is Undefined


def check_gap(oracle, rng):
    """A stretch with no value rules out an integral too, however short it is."""
    gap, _, domain = place_and_domain(rng)
    inner = rng.choice(["G^2 - E", "abs(G) - E", "max(G, -G - E)"]).replace("G", gap)
    text = f"atan(sqrt({inner.replace('E', rng.choice(['1e-3', '1e-12', '1e-30']))}))*exp(-x)"
    with pytest.raises((Undefined, ToleranceError)) as caught:
        rng.choice([maximum, integral])(text, {"x": domain})
    return caught.type is Undefined


def check_edge(oracle, rng):
    """The root of h(x) - h(c) has a maximum from c on, and none from just before c."""
    gap, c, _ = place_and_domain(rng)
    text, end = f"-sqrt({gap})", rng.choice([f"2*{c}]", "oo)"])
    with pytest.raises((Undefined, ToleranceError)):
        maximum(text, {"x": f"[({c})*(1 - 1e-70), {end}"}, 1e-3)
    try:
        assert 0 in maximum(text, {"x": f"[{c}, {end}"}, 1e-3), (text, c)
    except ToleranceError:
        return False
    return True


def check_jump(oracle, rng):
    """A step of a rising function at a cut is a jump just if the value there is from the other side."""
    c, h = (
        rng.choice([F(1), F(1, 3), F(5, 2)]),
        rng.choice(["x^2", "x^3 + x", "exp(x)", "log(x)", "sin(x/2)"]),
    )
    gap = f"(({h} - ({at_place(h, c)}))/100)"
    step, below, at, above = rng.choice(
        [
            ("floor(G)", -1, 0, 0),
            ("ceil(G)", 0, 0, 1),
            ("sign(G)", -1, 0, 1),
            ("piecewise(G >= 0, 1, 0)", 0, 1, 1),
            ("piecewise(G == 0, 1, 0)", 0, 1, 0),
        ]
    )
    step, side, level = step.replace("G", gap), rng.choice("<>"), rng.choice([below, at, above])
    limit, lo, hi = below if side == "<" else above, c - F(1, 4), c + F(1, 4)
    text, domain, continuous = rng.choice(
        [
            (step, f"[{lo}, {c}]" if side == "<" else f"[{c}, {hi}]", limit == at),
            (step, f"[{lo}, {c})" if side == "<" else f"({c}, {hi}]", True),
            (f"piecewise(x {side} {c}, {step}, {level})", f"[{lo}, {hi}]", limit == level),
            (f"piecewise(x {side}= {c}, {step}, {level})", f"[{lo}, {hi}]", limit == level == at),
        ]
    )
    beta = rng.choice([1, 1, F(1, 2)])
    try:
        found = seminorm(f"2*x + {text}", {"x": domain}, beta, 1e-3)
    except Unbounded:
        assert not continuous, (text, domain)
    except (InputError, ToleranceError):
        return False
    else:
        length = F(1, 2) if domain == f"[{lo}, {hi}]" else F(1, 4)
        assert continuous and found.overlaps(2 * enclose(length) ** (1 - beta)), (text, domain, beta)
    return True


def check_dependent_domain(oracle, rng):
    """The ends of y may have no value at an open end of x, which is no point of the domain."""
    height, top = rng.choice(
        [("sin(x)/x", "1"), ("x^x", "1"), ("-x*log(x)", "exp(-1)"), ("exp(1 - 1/x)", "1")]
    )
    sign, scale = rng.choice(["", "-"]), rng.randint(1, 5)
    domain = f"[-{scale}*({height}), 0]" if sign else f"[0, {scale}*({height})]"
    found = maximum(f"{sign}y", {"x": "(0, 1]", "y": domain}, 1e-6)
    assert found.overlaps(scale * enclose(top)) and abs(abs(found.at["y"]) - found.mid) < 1e-5
    return True


CHECKS = {
    check_signs: 120,
    check_identities: 100,
    check_definedness: 60,
    check_hole: 30,
    check_gap: 5,
    check_edge: 20,
    check_jump: 100,
    check_dependent_domain: 8,
}


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_against_known_answers(oracle, check):
    decided = sum(check(oracle, random.Random(seed)) for seed in range(CHECKS[check]))
    assert decided > CHECKS[check] / 3
