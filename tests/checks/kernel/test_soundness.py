"""The trusted code against mpmath, on random terms. LEMMATA_FUZZ multiplies the number of cases."""

import itertools
import operator
import os
import random
from fractions import Fraction

import mpmath
import pytest
from lemmata.checks.kernel.derivatives import derivative, smoothness
from lemmata.checks.kernel.lemmas import LEMMAS
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.checks.kernel.points import Unsettled, is_true, undefined_part
from lemmata.theory.terms.functions import FUNCTIONS
from lemmata.theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE
from lemmata.theory.terms.tree import PI, Expr, num, var

UNARY = sorted(name for name, record in FUNCTIONS.items() if record.arity == 1)
CASES = 100 * int(os.environ.get("LEMMATA_FUZZ", "1"))
mp = mpmath.mp.clone()
mp.dps = 60
LEAVES = [*map(var, "xxyyn"), *map(num, (1, 2, 3, -1, Fraction(1, 2), Fraction(-3, 2))), PI]
EXPONENTS = [*map(num, (0, 2, 3, -1, -2, *map(Fraction, ("1/2", "3/2", "1/3", "-1/2"))))]
ORACLE = {
    **{
        "add": lambda *terms: mp.fsum(terms),
        "mul": lambda *factors: mp.fprod(factors),
        "max": max,
        "min": min,
    },
    **{"sub": operator.sub, "div": operator.truediv, "neg": operator.neg, "pow": operator.pow, "abs": abs},
    "tan": lambda x: mp.sin(x) / snapped(mp.cos(x)),
}


class NoValue(Exception):
    pass


class Extreme(Exception):
    """Too large or too small for the oracle to tell from a tie."""


def snapped(value):
    return mp.nint(value) if abs(value - mp.nint(value)) < 1e-45 else value


def real(value):
    return mp.mpf(value) if isinstance(value, float) else mp.mpf(value.numerator) / value.denominator


def value_of(term, point):
    if not term.args:
        return +mp.pi if term.op == "pi" else real(point.get(term.name, term.number))
    args = [value_of(arg, point) for arg in term.args]
    if term.op in ("exp", "pow", "erf", "tanh", "gamma", "factorial") and abs(args[-1]) > 8:
        raise Extreme
    try:
        value = (ORACLE.get(term.op) or getattr(mp, term.op))(*args)
    except (ZeroDivisionError, ValueError):
        raise NoValue from None
    if value.imag or not mp.isfinite(value):
        raise NoValue
    if abs(value) > 1e10 or 1e-45 < abs(value) < 1e-10:
        raise Extreme
    return snapped(value.real)


def random_term(rng, depth):
    if not depth or rng.random() < 0.12:
        return rng.choice(LEAVES)
    first = random_term(rng, depth - 1)
    if rng.random() < 0.45:
        return Expr(rng.choice([*UNARY, *["sqrt", "log", "exp"] * 4]), first)
    op = rng.choice(["add", "sub", "mul", "div", "pow"] * 2 + ["max", "min"])
    return Expr(
        op,
        first,
        rng.choice(EXPONENTS) if op == "pow" and rng.random() < 0.6 else random_term(rng, depth - 1),
    )


def random_point(rng):
    values = [0, 1, -1, Fraction(1, 2), Fraction(rng.randint(-30, 30), 7), Fraction(rng.randint(1, 30), 11)]
    return {"x": rng.choice(values), "y": rng.choice(values), "n": rng.randint(-2, 4)}


def facts_at(rng, point):
    """Some comparisons that are true at the point."""
    for _ in range(rng.randint(0, 5)):
        sides = random_term(rng, rng.choice((0, 0, 2))), random_term(rng, rng.choice((0, 0, 1)))
        try:
            sign = mp.sign(value_of(sides[0] - sides[1], point))
        except (NoValue, Extreme):
            continue
        yield Expr(
            rng.choice([["le", "ge", "eq"], ["gt", "ge", "ne"], ["lt", "le", "ne"]][int(sign)]), *sides
        )


def test_forms_signs_and_ranges_hold_at_a_point_of_the_context():
    rng, checked = random.Random(1), 0
    for _ in range(4 * CASES):
        point = random_point(rng)
        context = Context(frozenset("n")).assume(*facts_at(rng, point))
        assert not context.absurd
        for term in (random_term(rng, depth) for depth in (2, 3, 4)):
            try:
                value = value_of(term, point)
            except NoValue:
                assert context.unmet(term)
                continue
            except Extreme:
                continue
            try:
                form = context.form(term)
                assert mp.almosteq(value_of(form.expr, point), value, 1e-18, 1e-18), (term, context.facts)
                signs, (lo, hi, _, _) = context.signs(form), context.range(form)
            except (ArithmeticError, Extreme):
                continue
            assert signs & [NOUGHT, POSITIVE, NEGATIVE][int(mp.sign(value))], (term, context.facts)
            assert real(lo) - 1e-30 <= value <= real(hi) + 1e-30
            checked += 1
    assert checked > 4 * CASES


def test_derivatives():
    rng, checked, step = random.Random(2), 0, Fraction(1, 10**15)
    for _ in range(2 * CASES):
        context, point = Context(), random_point(rng)
        try:
            form = context.form(random_term(rng, 3))
            slope = value_of(derivative(context, form, "x").expr, point)
            if all(is_true(need.substitute(point)) for need in smoothness(form, "x")):
                left, _, right = (
                    value_of(form.expr, point | {"x": point["x"] + k * step}) for k in (-1, 0, 1)
                )
                assert mp.almosteq((right - left) / real(2 * step), slope, 1e-12, 1e-12), (form, point)
                checked += 1
        except (ArithmeticError, NoValue, Extreme):
            continue
    assert checked > CASES / 2


@pytest.mark.parametrize("name", LEMMAS)
def test_lemmas_hold_wherever_they_are_defined(name):
    (arity, instance), checked = LEMMAS[name], 0
    values = [*map(Fraction, (-3, "-1/2", 0, "1/100", "2/3", 1, "11/10", 2, 5, 17))]
    near_ties = [*map(Fraction, (-1, 0, 1, 2, "11/5"))]  # x^2 + 2 x + 1 touches 0
    for args in itertools.product(values if arity < 3 else near_ties, repeat=arity):
        if undefined_part(formula := instance(*map(num, args))) is None:
            try:
                assert is_true(formula), args
            except Unsettled:  # the sides agree to 8,192 bits, which is all that an identity can show
                if formula.op != "eq":
                    continue
            checked += 1
    assert checked >= 4
