"""The laws of the normal form, and what is learnt from facts, against mpmath on a grid full of ties."""

import itertools
from fractions import Fraction
from functools import cache

import pytest
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE
from lemmata.theory.terms.tree import call, joined, var

REALS = [*map(Fraction, ["-2", "-1", "-1/2", "0", "1/3", "1", "2", "7/2"])]
GRID = {"x": REALS, "y": REALS[1:-1], "n": [*map(Fraction, range(-2, 4))]}
GRID["k"] = GRID["n"][1:]
TIE = 1e-60
ROOT = Context(frozenset("kn"))

# Each is tried under each sign of its variables, since a law holds only under some.
TERMS = """
sqrt(x^2); sqrt(x^3); sqrt(-x^3); sqrt(x*y); sqrt(-x*y); sqrt(x^2*y); sqrt(x^3/y); sqrt(x/y^2); (x^2*y)^(-1/2)
sqrt((2*x - 1)^2); sqrt(-12*x); (x^2)^(3/2); (x^(1/3))^6; sqrt(x)^3; sqrt(x - x); sqrt(x*(x - 1)*(x + 1))
log(x^2); log(x*y); log(-x*y); log(x^3/y^2); log(-6*x); log(x*(1 - x)); log(exp(x)*2); log(sqrt(x)*y)
exp(log(x)*3/2); exp(2*log(x + 1) - x); exp(x/(x + 1)); exp(x)*exp(-y/2); exp(x*log(x))
x^y; x^n; (-1)^(n + 1); (-2)^(3*n + 2*k); (x - x)^y; (x^2)^y; x^(y - y); x^((y^2 - 1)/(y - 1) - y)
1/(1 - x); (1 - x)^(-2); 1/(-2*x - 2)^3; (x + 1)^70; (x^2 - y^2)/(x - y); 1/(1/x + 1/y); x^2/(2*x + 3)
1/(sqrt(x) - 1); (x - 1)/sqrt(1 - x); sqrt(1 - x)*(x - 1) + (x - 1)^2; 1/(1 - x) + 1/(x - 1)^2; sqrt(2)^(-3)*x
abs(x*y); abs(x)^3; abs(x)^(-2); abs(-2*x*(x - 1)^2); abs(x - 1) - x; abs(x) + x; abs(sqrt(x)*(x - 1))
max(x, 0); min(x, 0, y); max(x, y) - x; max(x, x + 1, y); max(x, 1/3) - max(1/3, x); min(x, x^2)
floor(x); floor(x) - x; floor(x + 3/2); floor(n/2); floor(3*n/2 + x); floor(n - 1/2); ceil(x); floor(1/n)
floor(sqrt(n)); floor(abs(x)); floor(abs(n)); floor(max(n, 1/2)); floor(n*x); floor(x/(x + 1)); floor(2^n)
floor((x^2 + 1)/(2*x - 1)); exp(x*y/(x*y + y + 3)); exp(x/(x^2 + 1)); exp(x/sqrt(x + 3)); exp(x/(1/x + 3))
sin(x); cos(x); sin(-2*x); cos(3*x - y); sin(x + 1); sin(x/2); cos(13*x); sin(7*x + 6*y); tan(x)
sin(pi*n); cos(2*pi*n); cos(pi*n); sin(2*pi*x); sin(pi*x); cos(pi*x/2); sin(x + pi/2); cos(x - 7*pi/6)
sin(x + 7*pi/4); cos(x + 4*pi/3); sin(x + 2*pi/5); cos(x + pi/12); sin(x + 5*pi/8); sin(x + pi)
sin(asin(x)); cos(asin(x)); sin(atan(x)); cos(atan(x)); sin(asin(x)/2); cos(erf(x)); sin(2*atan(x))
1 - sin(x)^2; sin(x)^3 + sin(x)*cos(x)^2; sqrt(1 - cos(x)^2); 1/sin(x)^2 - 1; sin(x)^4 - cos(x)^4
asin(-x); atan(1 - x); erf(-x); lambertw(-x); acos(x); sinh(x); cosh(x); tanh(x); asinh(x); acosh(x); atanh(x)
asin(1/2) + asin(-1) + asin(1/3); asin(sqrt(3)/2); atan(1) + atan(sqrt(3)); atan(1/2); atan(pi); asin(0)
atan(sqrt(2) - sqrt(8)); atan(1 - sqrt(2)); lambertw(0); lambertw(1); atan(abs(x)/x)
gamma(x + 1); gamma(x + 2); gamma(x - 1); gamma(x - 3/2); gamma(5/2); gamma(-3/2); gamma(4); gamma(1/3)
factorial(n); gamma(2 - x); binomial(x, 3); binomial(x, 0); binomial(x, -1); binomial(n, k); binomial(x, k)
binomial(n, y); binomial(x, 1/2); binomial(n, n + 1); binomial(x, x + 1); binomial(n, n + 1/2)
log(x) - log(y); log(x) + log(2); 2*log(x) - log(x + 2); atan(x) - atan(y); atan(x) - erf(y); log(x)*y - 1
exp(x) - 1; exp(x) - exp(y); y*exp(x) - 1; sqrt(x) - y; 2*atan(x) - atan(y); exp(x) - x - 1; sin(x) - sin(y)
sqrt(x*(x - 1)/2); sqrt(3*x*(x + 1)); 1/(-x - 1)^3; (-1)^(2*x); binomial(1/2, n); x^(1/3) + 1/x
atan(1/sqrt(3)); sin(x + 5*pi/2); cos(x + 9*pi/4); exp(x/log(x + 3) + 1/(x + 3)); floor(n*x + n*k)
abs(x)^2 + abs(x)^5; 1/(x - 1)^3; 1/(x - 1)^4; (-x)^(-3); sqrt(2*x + 2); 1/(2*x - 2*y)
x*y - x; x^2 - 2*x + 1; x^3 - x; x^2 + y^2; -3*x^2*y; x^2/y; x - 2*sqrt(x) + 1; (x - y)^2*(1 - x)/2; 4*x^2 - 1
"""

# Each is compared with 0 in every way, and that is taken as a fact.
FACTS = """
x; 2*x + 1; 2*n - 1; n - 1; 1 - n - k; n - x; x - y; 2*x - y - 1; x^2 - 1; x^2; x*y; x^2*y; -x^3*(x - 1)
(x - 1)/y; 1/x - 1; x^2 + y^2 - 1; sqrt(x); sqrt(x) - y; log(x); log(x) - log(y); exp(x) - 1
atan(x) - atan(y); abs(x) - 1; max(x, y) - 1; min(x, y); floor(x); x^y - 1; asin(x); gamma(x) - 1; abs(x) + y
n*x - 1
"""
FORMULAS = """
abs(x) <= y; abs(x) < 1; 1 > abs(x); abs(x) >= 1; max(x, y) < 1; max(x, y) >= 1; 0 < min(x, y); min(x, y) <= 0
y >= abs(x - 1); abs(x) == 1; x == y^2; x == -sqrt(y); x != y^2; x^2 == y; y > 0 and x == 1/y
x == 1 and x*y > 0; x > 0 or x < -1; x > 0 and (x < 0 or y > 0); x >= 0 and (x <= 0 or y > 0)
x > 0 or sqrt(-x) > 1; not x > 0; not (x > 0 and y > 0); piecewise(x > 0, 1/x, y) >= 1
x >= 0 and y >= 0 and x + y <= 1; x <= 1 and 2*x - y >= 1; x > y and y > 0; x - y >= 1 and x + y <= 1
x >= 1 and x <= 1; x > 0 and x < 1; x >= 0 and x <= 2; x > -2 and x < 0
"""
PROBES = "x; y; n; x - y; x + y; x*y; x^2; 2*x - 2*y - 1; x - 1; sin(x); cos(x); sin(pi*x); floor(x); 1/y"


def rows(table):
    return [row.strip() for line in table.splitlines() for row in line.split(";") if row.strip()]


def checker(oracle, names):
    """A test of a context and some terms, at the points of the grid that meet its facts."""
    points = [dict(zip(names, values, strict=True)) for values in itertools.product(*map(GRID.get, names))]

    @cache
    def value(tree, index):
        return oracle.value(tree, points[index])

    def check(facts, terms):
        inside = [index for index in range(len(points)) if all(value(fact, index) == 1 for fact in facts)]
        context, checked = ROOT.assume(*facts), 0
        assert not (inside and context.absurd), facts
        for term in terms:
            truths = {index: value(term, index) for index in inside}
            assert None not in truths.values() or context.unmet(term), (facts, term)
            truths = {index: x for index, x in truths.items() if x not in (None, NotImplemented)}
            if not truths:
                continue
            form = context.form(term)
            signs, (lo, hi, lo_open, hi_open) = context.signs(form), context.range(form)
            lo, hi = oracle.real(lo), oracle.real(hi)
            for index, truth in truths.items():
                case, again, tie = (
                    (facts, term, points[index]),
                    value(form.expr, index),
                    TIE * (1 + abs(truth)),
                )
                assert again is NotImplemented or (again is not None and abs(again - truth) < tie), case
                assert signs & (NOUGHT if abs(truth) < TIE else POSITIVE if truth > 0 else NEGATIVE), case
                assert truth - lo > (tie if lo_open else -tie) and hi - truth > (tie if hi_open else -tie), (
                    case
                )
                assert not context.is_whole(form) or abs(truth - oracle.mp.nint(truth)) < tie, case
            checked += len(truths)
        return checked

    return check


@pytest.mark.parametrize("text", rows(TERMS))
def test_a_law_holds_under_each_sign(kernel, oracle, text):
    term = kernel.read(text)
    names = sorted(term.variables)
    options = [[(), *((call(op, var(name), 0),) for op in ("gt", "ge", "lt", "le"))] for name in names]
    if len(names) == 1:
        x = var(names[0])
        options[0] += [(call("gt", x, 1),), (call("ge", x, 0), call("le", x, 1)), (call("eq", x, 0),)]
    check = checker(oracle, names)
    assert sum(check(sum(facts, ()), [term]) for facts in itertools.product(*options))


@pytest.mark.parametrize("text", [*rows(FACTS), *rows(FORMULAS)])
def test_what_is_learnt_from_a_fact_holds(kernel, oracle, text):
    tree = kernel.read(text)
    facts = [tree] if tree.is_formula else [call(op, tree, 0) for op in ("lt", "le", "eq", "ne", "ge", "gt")]
    parts = [
        part for part in tree.nodes() if not part.is_formula and part.variables and part.op != "piecewise"
    ]
    probes = [probe for probe in map(kernel.read, rows(PROBES)) if probe.variables <= tree.variables]
    check = checker(oracle, sorted(tree.variables))
    assert sum(check([fact], dict.fromkeys([*parts, *probes])) for fact in facts)


def test_what_is_too_large_to_factor_is_kept_whole():
    number, many = 2**5000 + 1, joined("add", [var(f"x{i}") for i in range(50)])
    assert ROOT.form(call("exp", call("log", number))).constant == number
    assert ROOT.form(1 / (1 / many)) == ROOT.form(many)
