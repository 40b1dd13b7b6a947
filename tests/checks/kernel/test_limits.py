"""Limits as t falls to 0, against mpmath at very small t. LEMMATA_FUZZ multiplies the number of cases."""

import operator
import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest
from lemmata.checks.kernel.limits import Limits
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.checks.kernel.normal_form.polynomials import GIVES_UP
from lemmata.theory.terms.domains import Domain
from lemmata.theory.terms.functions import FUNCTIONS
from lemmata.theory.terms.tree import call, var

mp = mpmath.mp.clone()
mp.prec = 1000
a, b, t = map(var, "abt")
HALF = Fraction(1, 2)
FACTS = call("gt", t, 0), call("gt", a, 0)  # of b nothing is known
NEAR, NEARER = ([Fraction(k, 10**digits) for k in (2, 3, 7)] for digits in (9, 36))
OPERATIONS = {"sub": operator.sub, "div": operator.truediv, "neg": operator.neg, "pow": operator.pow}
OPERATIONS |= {"add": lambda *terms: mp.fsum(terms), "mul": lambda *factors: mp.fprod(factors), "abs": abs}


class Unclear(Exception):
    """The term has no value, or mpmath cannot find it."""


def real(fraction):
    return mp.mpf(fraction.numerator) / fraction.denominator


def computed(term, point, noise):
    values = {}
    for node in term.nodes():
        args = [values[arg] for arg in node.args]
        if not args:
            values[node] = +mp.pi if node.op == "pi" else real(point.get(node.name, node.number))
            continue
        if node.op in ("exp", "pow", "sin", "cos", "tan", "sinh", "cosh", "tanh") and abs(args[-1]) > 1e120:
            raise Unclear
        try:
            value = (OPERATIONS.get(node.op) or getattr(mp, node.op))(*args)
        except (ZeroDivisionError, OverflowError):
            raise Unclear from None
        if value.imag or not mp.isfinite(value):
            raise Unclear
        values[node] = value.real + mp.ldexp(
            noise() * max([abs(value), *map(abs, args * (node.op == "sub"))]), -950
        )
    return values[term]


def errors(term, limit, point, steps):
    """The distances from the limit. Noise in each operation shows where cancellation leaves no digits."""
    noise = random.Random(0).random
    target = computed(limit, point, int)
    for step in steps:
        first, second = (computed(term, point | {"t": step}, noise) for _ in range(2))
        if abs(first - second) > 1e-12 * (1 + abs(first)):
            raise Unclear
        yield abs(first - target) / (1 + abs(target))


def converges(term, limit, point):
    """The slowest error that occurs here is 1/sqrt(log(1/t)), which halves."""
    far, near = (max(errors(term, limit, point, steps)) for steps in (NEAR, NEARER))
    return near < 1e-9 or near < 0.75 * far


def small(rng, depth):
    """A term that tends to 0, or may."""
    if not depth:
        return rng.choice(
            [t, t, t, t**2, t**HALF, a * t, b * t, -t, t**a, call("exp", -1 / t), 1 / call("log", t)]
        )
    u, v = small(rng, depth - 1), small(rng, rng.randrange(depth))
    name = rng.choice(["sin", "tan", "atan", "asin", "erf", "lambertw", "sinh", "tanh", "asinh"])
    shapes = [call(name, u), call(name, u) - u, call("log", 1 + u), call("exp", u) - 1, 1 - call("cos", u)]
    shapes += [(1 + u) ** rng.choice([HALF, -1, a]) - 1, u + v, u - v, u * v, u * call("log", t)]
    return rng.choice([*shapes, 1 / large(rng, depth - 1), u * call(rng.choice(["sin", "cos"]), 1 / t)])


def large(rng, depth):
    """A term that grows, or may."""
    if not depth:
        return rng.choice([1 / t, 1 / t, a / t, b / t, -1 / t, 2 / t**2, t**-HALF, t**-a, -call("log", t)])
    u, v = large(rng, depth - 1), large(rng, rng.randrange(depth))
    shapes = [u + v, u - v, u * v, u + b, call("sqrt", u**2 + v), call("exp", u), call("log", 1 + u)]
    return rng.choice([*shapes, call("cosh", u), call("lambertw", u), 1 / small(rng, depth - 1)])


def indeterminate(rng):
    """A form such as 0/0, oo - oo or 1^oo."""
    u, v, big, other = (kind(rng, rng.choice([0, 1, 1, 2])) for kind in (small, small, large, large))
    name = rng.choice(["atan", "erf", "tanh", "sin", "cos", "exp", "lambertw"])
    shapes = [u, big, u / v, u * big, big / other, big - other, (1 + u) ** big, u**v, big**u]
    shapes += [call(name, big), call(name, b + u), call(name, b + u) - call(name, b), call("log", a + u)]
    shapes += [1 - call("erf", big), call("atan", big) - call("atan", 2 * big), call("log", big + other)]
    return rng.choice([*shapes, call("log", u) - call("log", v), call("sqrt", big**2 + other) - big])


def over_scale(term, scale):
    for level, exponent in scale.items():
        term /= (
            -call("log", t) if level < 0 else call("exp", t**-level) if level else 1 / t
        ) ** exponent.expr
    return term


def checked(term, point):
    """A wrong leading term seldom shows in the limit. So it is checked too, and then so is the next one."""
    context = Context().assume(*FACTS)
    for _ in range(2):
        limits, form = Limits(context, t), context.form(term)
        germ = limits._germ(form)
        try:
            limit = limits.limit(form).expr
        except ArithmeticError:
            pass
        else:
            assert converges(term, limit, point), (term, limit, point)
            yield "limit"
        if -1 in germ.scale and (germ.scale[-1] * 2).constant % 1:
            return  # the order that stands for "bounded" grows too slowly to be seen
        term, coefficient = over_scale(term, germ.scale), germ.coefficient.expr
        assert converges(term, coefficient, point), (term, coefficient, point)
        yield "leading term"
        if germ.coefficient.constant == 0:
            return
        term -= coefficient


@pytest.mark.parametrize("batch", range(4))
def test_random_limits(kernel, batch):
    outcomes, cases = Counter(), 30 * kernel.scale
    for seed in range(cases):
        rng = random.Random(f"{batch} {seed}")
        point = {"a": rng.choice([1, 2, 3, 5]) * HALF, "b": rng.choice([-3, -1, 0, 0, 1, 4]) * HALF}
        with suppress(Unclear, *GIVES_UP):
            for outcome in checked(indeterminate(rng), point):
                outcomes[outcome] += 1
    assert min(outcomes["limit"], outcomes["leading term"]) > cases / 2


@pytest.mark.parametrize(
    "name", [name for name, record in FUNCTIONS.items() if record.derivative is not None]
)
def test_each_function_at_the_ends_of_its_domain(name):
    domain = FUNCTIONS[name].domain if isinstance(FUNCTIONS[name].domain, Domain) else Domain()
    for near in (
        -1 / t if domain.lo is None else domain.lo + t,
        1 / t if domain.hi is None else domain.hi - t,
    ):
        for term in (call(name, near), t * call(name, near)):
            with suppress(Unclear, *GIVES_UP):
                list(checked(term, {}))


def test_lhopitals_rule_is_for_a_quotient_that_vanishes(kernel):
    """Over t, this tends to 1. Its derivative, which tends to 0, says nothing of that."""
    term = kernel.read("t*(t^(a + 2) + t^(a^2 + 2) + 1)")
    assert "leading term" in list(checked(term, {"a": HALF}))


@pytest.mark.parametrize(
    ("term", "limit"),
    [
        ("t*log(t)", "0"),
        ("(1 + a*t)^(1/t)", "exp(a)"),
        ("(sin(t) - t)/t^3", "-1/6"),
        ("log(1 + exp(1/t)) - 1/t", "0"),
        ("(1 - erf(1/t))*exp(1/t^2)/t", "1/sqrt(pi)"),
        ("t^a + atan(a/t)", "pi/2"),
        ("sqrt(1/t^2 + a/t) - 1/t", "a/2"),
        ("t*sin(1/t)", "0"),
        ("log(sin(t))^2/log(t)^2", "1"),
        ("t^(-1/t)", None),
        ("exp(sqrt(t))", "1"),
        ("atan(1 + t)", "pi/4"),
        ("log(-log(t))", None),
        ("exp(log(t)^2)", None),
        ("exp(-sqrt(log(t)^2 + 1))/t^2", None),
        ("floor(-t)", None),
        ("sin(1/t)", None),
        ("log(t)", None),
        ("t^(a - 1)", None),
        ("exp(1/t)*t^100", None),
    ],
)
def test_known_limits(kernel, term, limit):
    context = Context().assume(*FACTS)
    limits, form = Limits(context, t), context.form(kernel.read(term))
    if limit is None:
        with pytest.raises(ArithmeticError):
            limits.limit(form)
    else:
        assert limits.limit(form) == context.form(kernel.read(limit))
