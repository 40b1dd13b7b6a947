"""Forged appeals to z3, and the constraints against mpmath. conftest.py says how to read a row."""

import operator
import random
import re
from fractions import Fraction
from functools import reduce

import pytest
from lemmata.checks.kernel.normal_form.context import Context
from lemmata.checks.kernel.normal_form.polynomials import GIVES_UP, Poly
from lemmata.checks.kernel.smt import THEORIES, Abstraction
from lemmata.theory.terms.tree import call, num

# fmt: off
FORGERIES = {
    "the claim is denied": ("x >= 1", "x < 0", "z3 linear: x >= 1"),
    "a closed lower bound": ("x >= 0", "x > 0", "z3 linear"),
    "a closed upper bound": ("x <= 0", "x < 0", "z3 linear"),
    "a long lower bound": ("x >= 1 - 3^-50", "x > 1", "z3 linear"),
    "a long upper bound": ("x <= 1 + 3^-50", "x < 1", "z3 linear"),
    "either option": ("x < -1 or x > 1", "x > 0", "z3 linear: x < -1 or x > 1"),
    "a real is not an integer": ("x > 0", "x >= 1", "z3 integer"),
    "nor is a product with one": ("x > 0; n > 0", "n*x >= 1", "z3 linear"),
    "floor may be equal": ("", "floor(x) < x", "z3 linear"),
    "floor may be far below": ("", "floor(x) > x - 9/10", "z3 linear"),
    "abs may be its argument": ("", "abs(x) > x", "z3 linear"),
    "abs may be the opposite": ("", "abs(x) <= x", "z3 linear"),
    "max may be the first": ("", "max(x, y) <= y", "z3 real"),
    "max may be the second": ("", "max(x, y) <= x", "z3 real"),
    "a root": ("x >= 0", "x^(1/3) <= x", "z3 real"),
    "a reciprocal": ("x != 0", "1/x <= x", "z3 real"),
    "sine and cosine": ("", "sin(x) + cos(x) <= 1", "z3 real"),
    "an even factor may vanish": ("y > 0", "(x - 1)^2*y > 0", "z3 real"),
    "a negative factor": ("y < 0; x > 0", "x*y > 0", "z3 real"),
    "the square of a negative factor": ("y < 0; x > 0", "x*y^2 < 0", "z3 real"),
    "a high power is not a root": ("x >= 0", "x^(67/2) < sqrt(x) + 1", "z3 real"),
    "a product is not its first factor": ("", "abs(x)*abs(y) >= min(abs(x), abs(y))", "z3 linear"),
    "a negative coefficient": ("", "-2*x*y^2 <= 0", "z3 real"),
}
# fmt: on


@pytest.mark.parametrize("premise", FORGERIES)
def test_a_forgery_is_refused(kernel, premise):
    kernel.refuses(*FORGERIES[premise], "z3 does not confirm it")


def test_it_uses_only_facts(kernel):
    kernel.refuses("", "x > 0", "z3 linear: x > 1", "it names what is not a fact")


@pytest.mark.parametrize(
    ("hypotheses", "claim", "facts"),
    [
        ("x < y or sqrt(x - y) < 1", "x >= y", "x < y or sqrt(x - y) < 1"),
        ("", "x >= y and x - y + 1 >= sqrt(x - y)", ""),
    ],
)
def test_a_guarded_part_is_defined(kernel, hypotheses, claim, facts):
    kernel.refuses(hypotheses, claim, f"z3 real: {facts}", "a guarded part may be undefined")


def test_giving_up_is_not_a_proof(kernel):
    formulas = [kernel.read(text) for text in ("x^3*y + y^5 == 7*a", "a^3 - x*y == 1", "x^2*a > y")]
    assert not Abstraction(Context(), formulas, "real").solve(1).impossible


ARITHMETIC = {"+": operator.add, "*": operator.mul, "/": operator.truediv}
SIGNS = {"<": "-", "<=": "-0", ">": "+", ">=": "+0", "=": "0", "distinct": "+-"}


def meaning(tokens, model, oracle):
    """The value of SMT-LIB. Rationals stay exact, and any comparison of inexact values holds at a tie."""
    if (token := next(tokens)) != "(":
        return None if token == ")" else model[token] if token in model else Fraction(token)
    head, args = next(tokens), []
    while (arg := meaning(tokens, model, oracle)) is not None:
        args.append(arg)
    if head in ("assert", "and", "or"):
        return any(args) if head == "or" else all(args)
    exact = all(isinstance(arg, Fraction) for arg in args)
    args = args if exact else [*map(oracle.real, args)]
    if head in SIGNS:
        gap = args[0] - args[1]
        return (not exact and abs(gap) < 1e-40) or "0+-"[(gap > 0) + 2 * (gap < 0)] in SIGNS[head]
    return -args[0] if head == "-" else reduce(ARITHMETIC.get(head), args)


def true_at(rng, point, oracle, kernel):
    """A comparison that holds at the point, often only just, if mpmath can tell."""
    term = oracle.expression(rng, "xyn", rng.randint(0, 2))
    term = rng.choice([term, term, call(rng.choice(["floor", "abs", "sqrt"]), term), term * term**2])
    other = rng.choice([term.substitute(point), oracle.expression(rng, "xyn", 1), num(0)])
    formula = call(rng.choice(["lt", "le", "gt", "ge", "eq", "ne"]), term, other)
    return [formula] if kernel.judged(formula, point) == 1 else []


def test_every_point_gives_a_model(kernel, oracle):
    checked, cases = 0, 200 * kernel.scale
    for rng in map(random.Random, range(cases)):
        point = {"x": oracle.rational(rng), "y": oracle.rational(rng), "n": Fraction(rng.randint(-2, 3))}
        facts = [fact for _ in range(5) for fact in true_at(rng, point, oracle, kernel)]
        try:
            context = Context(frozenset("n")).assume(*facts[: rng.randint(0, 3)])
            if any(context.unmet(fact) for fact in facts if "piecewise" in repr(fact)):
                continue
            abstraction = Abstraction(context, facts, rng.choice(THEORIES))
        except GIVES_UP:
            continue
        terms = [Poly([(monomial, 1)]).expr for monomial in abstraction.symbols]
        if any(oracle.value(term, point) is NotImplemented for term in terms):
            continue
        model = {f"v{index}": oracle.exact(term, point) for index, term in enumerate(terms)}
        for line in abstraction.lines:
            tokens = re.findall(r"[()]|[^\s()]+", line)
            if tokens[1] == "assert":
                assert meaning(iter(tokens), model | {"true": True, "false": False}, oracle), (
                    facts,
                    point,
                    line,
                )
            elif tokens[3] == "Int":
                assert model[tokens[2]] % 1 == 0, (facts, point, line)
        checked += bool(terms)
    assert checked > cases / 2
