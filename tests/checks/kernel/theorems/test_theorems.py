"""Each theorem on every choice of some concrete terms, as the oracle in conftest.py judges them.

The theorem must keep its promise on all of them. And each premise must be all that stands in the way of some
false or undefined conclusion, so that none can be dropped or weakened unnoticed.
"""

import itertools
from contextlib import suppress
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from lemmata.checks.kernel.goals import Rejected
from lemmata.checks.kernel.theorems import THEOREMS
from lemmata.theory.terms.binders import (
    OMEGA,
    bind,
    everything,
    expectation,
    indicator,
    over,
    summation,
    value_at,
)
from lemmata.theory.terms.sorts import NUMBER, OUTCOME, SIGMA_ALGEBRA, function, matrix, sequence, vector
from lemmata.theory.terms.tree import INFINITY as OO
from lemmata.theory.terms.tree import Expr, call, lift, num, var


def named(op):
    return lambda *args: call(op, *args)


lt, le, eq, ne, ge, gt, both, either = map(named, ("lt", "le", "eq", "ne", "ge", "gt", "and", "or"))
finite, exp = named("finite"), named("exp")
HALF = num(Fraction(1, 2))
FUNCTIONS = {
    "square": lambda x: x * x,
    "cap": lambda x: -x * x,
    "dome": lambda x: -x * x / 2,
    "bowl": lambda x: (x - 1) ** 2,
    "line": lambda x: x,
    "kink": abs,
    "bent": lambda x: max(x, 0) ** 2,
    "cube": lambda x: x**3,
    "ramp": lambda x: max(-1, min(x, 1)),
    "steps": lambda x: x if x < 0.25 else x - 5,
}
NAMES = FUNCTIONS | {
    "x": 2.0,
    "k": 2.0,
    "y": -1.0,
    "t": 3.0,
    "g": 5.0,
    "i": 2.0,
    "X": (0.0, 0.0, 1.0, 3.0).__getitem__,
}
NAMES |= {"u": np.array([1.0, 2.0]), "v": np.array([-3.0, 1.0]), "A": np.array([[1.0, 2.0], [0.0, -1.0]])}
x, y, t, k, g, i = map(var, "xytkgi")  # both free and bound, as a test for capture
u, v, A = var("u", vector()), var("v", vector()), var("A", matrix())
X = value_at(var("X", function(OUTCOME, NUMBER)), OMEGA)
square, cap, dome, bowl, line, kink, bent, cube, ramp, steps = (
    var(name, function(NUMBER, NUMBER)) for name in FUNCTIONS
)
REALS, UNIT, OPEN = everything(NUMBER), bind(x, both(ge(x, 0), le(x, 1))), bind(x, both(gt(x, 0), lt(x, 1)))
EMPTY, APART = bind(x, lt(x, x)), bind(x, either(eq(x, -1), eq(x, 1)))
FEW, POSITIVE = bind(x, both(ge(x, 1), le(x, 3))), bind(x, gt(x, 0))
HALVES, SIGNS = HALF**k, num(-1) ** k


def total(lo, hi, body):
    return summation(k, lo, hi, lift(body))


def product(lo, hi, body):
    return over("product", k, call("range", lo, hi), lift(body))


def integral(a, b, body):
    return over("integral", k, call("lebesgue", a, b), lift(body))


def on(op, where, body):
    return over(op, k, call("counting", where) if op == "integral" else where, lift(body))


def average(measure, body):
    return over("integral", k, measure, lift(body))


def counting(lo, hi):
    return call("counting", call("range", lo, hi))


def rows(*choices):
    """Every way to take one of each. A choice is a list, and anything else is the only one."""
    return [*itertools.product(*(each if isinstance(each, list) else [each] for each in choices))]


def adjectives(op, functions, sets, constants=None):
    return [call(op, *row) for row in rows(functions, sets, *([constants] if constants else []))]


MEASURES = [counting(1, 3), counting(2, 0), counting(1, 0), counting(1, OO), call("counting", FEW)]
MEASURES += [call("lebesgue", *ends) for ends in ((0, 2), (2, 0), (1, 1), (0, OO), (OO, 0), (0, -OO))]
DECAY = exp(-k * k)
AVERAGES = [
    *(row for m in MEASURES for row in rows([0, 1, -1], [1, -1], [average(m, k), average(m, DECAY)])),
    *((0, 1, average(m, DECAY), -1, average(n, DECAY)) for m in MEASURES[:4] for n in MEASURES[:4]),
    *((c, 1, average(m, -c)) for m in MEASURES for c in (1, 0)),
    *rows([-1, 0, -2], [1, -1], expectation(X)),
    (-1, 1, expectation(num(1))),
    *rows([-5, -6], u, total(1, 1, k * u)),
    (0, 1, product(1, 2, k)),
    (0, 1, total(1, 3, k), -1, product(1, 3, k)),
    (-k, 1, total(1, 3, k)),
]
EXISTENCE = [
    *rows([finite(total(1, OO, each)) for each in (1, -1, HALVES, 2 * HALVES, HALVES + 1, SIGNS)], [0, 1],
        [1, 2],
          [total(1, OO, HALVES), total(1, 3, 1)]),
    (call("not", finite(total(1, OO, HALVES))), 0, 1, total(1, OO, HALVES)),
    (gt(total(1, OO, HALVES), 5), 0, 1, total(1, OO, HALVES)),
    (finite(total(1, OO, 1)), 0, 0, total(1, OO, HALVES), 1, total(1, 3, 1)),
    (finite(total(1, OO, u)), 0, 1, total(1, OO, HALVES)),
]  # fmt: skip
EXTREMA = [
    on(op, where, body)
    for op, where, body in rows(
        ["sup", "inf", "maximum", "minimum"], [UNIT, OPEN, EMPTY, POSITIVE, call("range", 1, 3)], [k]
    )
]
RANGES = [
    build(lo, hi, k + 2)
    for build in (total, product, integral)
    for lo, hi in ((1, 3), (1, 1), (1, 0), (3, 0))
]
RANGES += [total(1, OO, HALVES), total(-OO, 0, 2**k), integral(0, OO, DECAY), product(1, OO, 1 + HALVES)]
RANGES += [
    integral(OO, 0, DECAY),
    total(1, 3, 1 / k),
    integral(0, 2, k / k),
    on("sup", call("range", 1, 0), k),
]
RANGES += [product(0, OO, k), total(-OO, OO, DECAY), total(1, 3, 5)]
RANGES += [on("integral", FEW, k), total(1, 0, u), on("sup", call("range", 1, 3), k)]
SHIFT = indicator(eq(k, i)) - indicator(eq(k, i + 1))
SHAPES = [
    *adjectives("bounded", [ramp, line, cap], [REALS, UNIT]),
    *(each for op in ("increasing", "decreasing") for each in adjectives(op, [ramp, cap], [REALS, UNIT])),
    *adjectives("lipschitz", [ramp, square], [UNIT], [1, 2]),
    *adjectives("convex", [square, cap], [UNIT, APART, FEW], [0, 2, 3]),
    *adjectives("concave", [square, cap, line], [UNIT, APART]),
    call("differentiable", kink, REALS),
]
SMOOTH = [*adjectives("smooth", [square, cap], [REALS], [1, 2]), call("smooth", cube, UNIT, 6)]
SMOOTH += [call("smooth", steps, APART, 0), call("smooth", steps, bind(x, gt(abs(x), 1)), 0)]
SMOOTH += [call("lipschitz", kink, REALS, 1), call("smooth", bind(x, call("sqrt", x) ** 2), UNIT, 0)]
POINTS = [-1, 0, 1, x, 6 - 3 * t]

# Three fair signs, of which any two are independent and give the third.
SIGN_VALUES = {"U": (1.0, 1.0, -1.0, -1.0), "V": (1.0, -1.0, 1.0, -1.0), "W": (1.0, -1.0, -1.0, 1.0)}
NAMES |= {name: values.__getitem__ for name, values in SIGN_VALUES.items()} | {"ω": 3, "one": lambda _: 1.0}
NAMES["two"] = lambda k: NAMES[{1: "U", 2: "V"}.get(k, "one")]
NAMES["three"] = lambda k: NAMES[{1: "U", 2: "V", 3: "W"}.get(k, "one")]
NAMES["growing"] = lambda k: [(w // 2 * (k >= 1), w % 2 * (k >= 2)) for w in range(4)]
NAMES["exchange"] = (0, 2, 1, 3).__getitem__  # of outcomes, which takes U to V
NAMES["shrinking"] = lambda k: NAMES["growing"](3 - k)
NAMES["changing"] = lambda k: SIGN_VALUES["UV"[int(k) % 2]]
RANDOM = function(OUTCOME, NUMBER)
U, V, W = (value_at(var(name, RANDOM), OMEGA) for name in SIGN_VALUES)
two, three = (var(name, sequence(RANDOM)) for name in ("two", "three"))
growing, changing, shrinking = (
    var(name, sequence(SIGMA_ALGEBRA)) for name in ("growing", "changing", "shrinking")
)
coarser, independent = named("coarser"), named("independent")


def sigma(*terms):
    return call("generated", *(bind(OMEGA, lift(term)) for term in terms))


def given(known, body):
    return Expr("integral", call("conditional", known, OMEGA), bind(OMEGA, body))


def at(terms, index):
    return value_at(terms, index, OMEGA)


def family(body):
    return bind(k, bind(OMEGA, lift(body)))


ALGEBRAS = [sigma(1), sigma(U), sigma(V), sigma(U, V)]
PAIR, TRIPLE = call("range", 1, 2), call("range", 1, 3)
TOWERS = [
    *rows(ALGEBRAS, [0, 1, -1], [1, -1], [expectation(X), expectation(U), given(sigma(U), X)]),
    *rows(ALGEBRAS, 0, 1, given(sigma(U), U)),
]
FACTORS = [
    1 + at(three, k),
    exp(at(three, k)),
    indicator(gt(at(three, k), 0)),
    at(three, k),
    1 + U,
    1 / (1 + U),
    1 / (k - 1),
    num(-1),
    call("piecewise", gt(at(three, k), 0), 2, 0),
]
PRODUCTS = [
    (finite(expectation(body)), family(factor), where)
    for factor, where in rows(FACTORS, [PAIR, TRIPLE])
    for body in (on("product", where, factor), exp(on("integral", where, at(three, k))), num(5), num(-5),
                 *(indicator(on(op, where, gt(at(three, k), 0))) for op in ("forall", "exists")))
]  # fmt: skip

NAMES |= {
    "P": np.array([[2.0, 1.0], [1.0, 3.0]]),
    "D": np.diag([3.0, -1.0]),
    "N": np.array([[1.0, 3.0], [-3.0, 1.0]]),
}
P, D, N = (var(name, matrix()) for name in "PDN")
ID, FLAT = Expr("identity", sort=A.sort), call("outer", u, u)
MATRICES = [P, P / 8, 0 * P, FLAT, ID, D, -P, A, N]
POSITIVITY = [call(op, m) for op in ("semidefinite", "definite") for m in MATRICES] + [call("defined", D)]
VECTORS = [u, v, Expr("basis", num(2), sort=u.sort), 0 * u]

# fmt: off
TERMS = {
    "instance": rows([on("forall", UNIT, le(k, 1)), on("forall", REALS, le(k, 1)),
        on("exists", UNIT, lt(k, 1)),
                      on("forall", call("range", 1, 2), eq((k - 1) * (k - 2), 0))], [0, 1, 3 * HALF, 3]),
    "example": rows([on("exists", UNIT, gt(k, 1)), on("exists", UNIT, ge(k, 1)),
        on("forall", UNIT, gt(k, 0))],
                    [1, 2]),
    "term_exists": rows([total(1, 3, 1 / k), integral(0, 2, k / k), integral(2, 0, (k - 2) / (k - 2)),
                         call("increasing", ramp, REALS)], [0, 1, 2]),
    "congruence": rows([x + 1, total(1, 2, k * x)], x, [2, 3]),
    "combination": [
        *rows([op(x, c) for op in (gt, ge, eq, le) for c in (1, 2, 3)], [1, 0, -1, HALF],
              [ge(x, 1), ge(x, 2), gt(x, 1), eq(x, 2), gt(x, 3), eq(x, 3), le(x, 3), gt(x, 2)]),
        *rows(gt(x, 2), [0, 1], [ge(x, 2), gt(3, 2)], [0, 1], [ge(x, 2), gt(3, 2)]),
        (eq(x, 1),),
        (ge(x, 3), 1, ge(x, 2), -1, gt(3, 2)),
        *rows([eq(call("inner", u, u), 5), gt(call("inner", u, v), 0)], u, [eq(u, u), eq(v, u), gt(x, 0)]),
        (ge(call("trace", A), 0), A, eq(A, A)),
    ],

    "average": AVERAGES,
    "strict_average": AVERAGES,
    "linearity": AVERAGES,
    "combination_exists": EXISTENCE,
    "domination": EXISTENCE,
    "finite_set": rows([
        *(finite(on(op, where, k)) for op in ("integral", "product", "sup", "minimum")
          for where in (FEW, EMPTY, call("range", 1, OO), call("range", 1, 1))),
        finite(integral(0, OO, 1)), gt(total(1, 2, k), 5)]),
    "one_term": rows([total(1, 3, k), total(-3, 1, k), total(-1, 1, k), integral(0, HALF, 1),
        product(1, 0, 2)],
                     [1, 7, HALF / 2]),
    "swap": rows([
        summation(i, 1, 2, total(1, OO, i * HALVES)), summation(i, 1, 2, total(1, i, k)),
        summation(i, 1, 0, total(1, HALF, k)), summation(i, 1, OO, total(1, 2, SIGNS)),
        summation(i, 1, OO, total(1, 2, k * HALF**i)), summation(i, 1, OO, total(1, OO, SHIFT)),
        summation(i, 1, OO, total(1, OO, indicator(both(eq(i, 1), lt(k, 3))))),
        over("integral", i, call("lebesgue", 0, 0), integral(0, OO, 1)),
        over("integral", i, call("lebesgue", 0, 0), integral(0, 1 / num(0), 1)),
        over("integral", i, call("counting", POSITIVE), total(1, OO, SHIFT)),
        over("integral", i, call("lebesgue", 0, 1), on("integral", FEW, i * k)),
        over("integral", i, call("lebesgue", 0, 1), product(1, 2, i * k))]),
    "cauchy_schwarz_for_averages": [
        *((average(m, c), average(m, a), average(m, b), factor)
          for m in (counting(1, 2), call("lebesgue", 2, 0), call("lebesgue", 0, 2))
          for c, a, b in ((k, k, k), (k, 1, k * k), (0, -1, -1), (0, 0, -1), (0, -1, 0), (k * u, 5, k * k),
                          (1, 1, 1), (0, k - 1, 2 - k), (1, 3 - 2 * k, 3 - 2 * k))
          for factor in (1, -1, HALF)),
        (total(1, 3, 1), total(1, 1, 1), total(1, 3, 1), 1),
        (total(1, 3, 1), total(1, 3, 1), total(1, 1, 1), 1),
    ],
    "hoelder": [
        *((average(m, c), average(m, a), average(m, b), share)
          for m in (counting(1, 2), call("lebesgue", 2, 0), call("lebesgue", 0, 2))
          for c, a, b in ((k, k, k), (-k, 1, 1), (k * k, k, 1), (1 / k, k, 1), (0, -1, 1), (0, 1, -1),
              (k**-HALF, 1, k))
          for share in (HALF, HALF / 2, 3 * HALF, -1)),
        (total(1, 2, k * k), total(1, 2, 1), total(1, 2, k), -1),
        (total(1, 2, k**3), total(1, 2, k * k), total(1, 2, 1), 3 * HALF),
        (total(1, 2, 1), total(1, 2, 1), total(1, 1, 1), HALF),
        (total(1, 2, 1), total(1, 1, 1), total(1, 2, 1), HALF),
    ],
    "reorder": [
        *rows([summation(i, 1, 3, total(1, i, i * k)), summation(i, 1, 3, total(1, 3, i * k))],
              [total(1, 3, summation(i, lo, 3, body)) for lo in (k, 1) for body in (i * k, i)]
              + [product(1, 3, summation(i, 1, 3, i * k)),
                 total(1, 3, over("product", i, call("range", 1, 3), i * k))]),
        (summation(i, 1, OO, total(1, OO, SHIFT)), total(1, OO, summation(i, 1, OO, SHIFT))),
        (summation(i, 1, OO, total(i, i + 1, SHIFT)),
         total(1, OO, summation(i, call("max", 1, k - 1), k, SHIFT))),
    ],
    "triangle_for_averages": rows([total(1, 2, k * u), integral(2, 0, u), integral(0, 2, u), total(1, 2, A)],
                                  [total(1, 2, 3 * k), total(1, 2, 1), integral(2, 0, 3), integral(0, 2, 1),
                                   total(1, 1, 3 * k), total(1, 2, k * call("norm", u))]),
    "jensen": [
        *((shape, average(m, w), average(m, w * k), average(m, w * value_at(shape.args[0], k)), bind(k, k))
          for shape in (call("convex", square, REALS, 0), call("convex", cap, REALS, 0),
                        call("convex", dome, REALS, -1), call("concave", cap, REALS),
                        call("convex", square, UNIT, 0),
                        call("increasing", cube, REALS), call("convex", line, REALS, 0),
                        call("concave", line, REALS))
          for m, w in ((counting(0, 2), 1), (counting(0, 1), 0), (counting(0, 1), 3 * k - 1),
                       (counting(0, 3), HALF / 4),
                       (call("lebesgue", 2, 0), 1),
                       (call("lebesgue", 0, 2), 3 * k - 2))),
        *rows(call("convex", square, REALS, 0), total(0, 1, 1),
            [total(0, 1, k), total(0, 1, 4), total(0, 1, -4),
               total(0, 5, k)],
              [total(0, 1, k * k), total(0, 1, 0), total(0, 0, k * k)], [bind(k, k), bind(k, k * k / k)]),
    ],

    "empty": rows(RANGES),
    "last_term": rows(RANGES),
    "first_term": rows(RANGES),
    "adjoining": rows([*map(finite, RANGES), finite(total(1, OO, 1)), gt(total(1, 3, k), 9)],
        [-1, 1, 3 * HALF, 5]),
    "split_range": rows(RANGES, [-1, 0, 1, 3 * HALF, 4, 5]),
    "substitution": rows(RANGES, [1, -1, 2, 0, -2], [k, HALF]),
    "orientation": rows(RANGES),
    "sum_against_integral": [
        *rows([total(1, 2, k), total(1, 0, k), total(3, 0, k), total(1, OO, HALVES), total(-OO, 0, 2**k)],
              [integral(1, 3, k), integral(0, 2, k), integral(1, 2, k), integral(3, 1, k), total(1, 3, k),
               integral(1, OO, 0), integral(1, OO, 2 * HALVES), integral(-OO, 1, 2**k)], [1, -1]),
        *rows([total(1, 2, 3), total(1, 2, 1), integral(1, 2, -1), total(1, 1, 1)],
              [integral(1, 3, 1), integral(HALF, 3 * HALF, 1), integral(1, 3, -1),
               integral(0, 1, call("sqrt", 1 - k) + 1), integral(1, 2, 4 * k - 6),
               integral(1, 3, 3 * k - 6)], 1),
    ],
    "integral_test": rows([finite(total(1, OO, each)) for each in (HALVES, SIGNS, -1)]
                          + [finite(total(-OO, OO, indicator(lt(k, 0)))), gt(total(1, OO, HALVES), 5)],
                          [integral(1, OO, HALVES), integral(1, 3, 1)]),
    "ratio_test": rows([finite(total(lo, hi, body)) for lo, hi in ((1, OO), (1, 2), (1, 1), (0, -1))
                        for body in (HALVES, SIGNS, 1 / k, (-HALF) ** k, -k * k, 4**k)]
                       + [finite(integral(1, 2, k - 1)), finite(total(-OO, 0, 0 * k))],
                       [HALF, 1, 2, -1, HALF / 2]),
    "telescoping": rows([bind(k, k * k), bind(k, 1 / k), bind(i, i * k)], [1, 0, -1, HALF, 5, k],
        [-1, 3, 3 * HALF]),
    "partial_sums": rows([total(1, OO, 2 * HALVES), total(1, OO, HALVES / 2), total(1, 3, -1),
                          total(1, OO, HALVES), integral(0, OO, DECAY)], [1, -1],
                         [1, HALF, -HALF, HALVES, -5], [1, HALF, 5]),
    "bounded_series": rows([finite(total(1, OO, each)) for each in (HALVES, SIGNS, -1)]
                           + [finite(total(-OO, OO, 1)), gt(total(1, OO, HALVES), 5)], [1, k]),
    "smaller_factors": rows([product(1, 2, k), product(1, 2, -1), product(1, 2, k - 2), product(1, 2, 2)],
                            [product(1, 2, k), product(1, 2, 0), product(1, 1, k), on("sup", PAIR, 2)]),
    "fundamental_theorem": rows(
        [integral(1, 2, body) for body in (0, -9, 2, -2, 4 + 8 * k)],
        [*adjectives("differentiable", [square, steps], [REALS, FEW]),
         call("differentiable", steps, bind(x, gt(x, 1))), call("increasing", line, REALS)],
        [1, -3, 3], [2, -2]),
    "equal_bodies": rows([product(1, 2, k), total(1, 2, k)],
                         [product(1, 2, abs(k)), product(1, 2, 1), product(1, 3, k), total(1, 2, abs(k))]),
    "product_as_sum": rows([product(1, 3, k), product(0, 2, k), product(1, 2, -k), total(1, 3, k),
        product(1, OO, HALF)]),
    "constant_product": rows([*RANGES, *(product(lo, 1, c) for lo in (0, 2, 3) for c in (2, 1 / num(0)))]),

    "upper_bound": rows([*EXTREMA, on("product", call("range", 1, 2), -k)], [-1, HALF, 2, 4]),
    "least_bound": rows([*EXTREMA, product(1, 3, k)], [0, HALF, 1, k, 3]),
    "attained": rows([*EXTREMA, product(1, 3, k)]),
    "extremum_exists": rows([*map(finite, EXTREMA), gt(EXTREMA[0], 5)], [0, HALF, 1], [0, 1]),
    "extreme_value": rows([*map(finite, EXTREMA), gt(EXTREMA[0], 5),
                           finite(on("maximum", UNIT, k - call("floor", k)))], [0, 1], [0, 1]),

    "meaning": rows(SHAPES),
    "by_definition": rows(SHAPES),
    "less_convex": rows([*adjectives("convex", [square], [UNIT], [2, 4]), call("smooth", cap, UNIT, 2)],
        [1, 3]),
    "gradient_exists": rows([*adjectives("differentiable", [kink, square], [REALS, POSITIVE]),
                             call("increasing", ramp, REALS)], [0, 1]),
    "tangent": rows([*adjectives("convex", [square], [REALS], [2, 3]), call("convex", kink, REALS, 0),
                     call("convex", cube, UNIT, 0), call("concave", cap, REALS),
                     call("concave", square, REALS),
                     call("increasing", cube, REALS)], [-1, 0, 1], [-3, 0, 1]),
    "subgradient": rows([*adjectives("convex", [square, kink], [REALS], [0, 2]),
        call("convex", cube, UNIT, 0),
                         call("smooth", cap, REALS, 2)], [0, y, g - 4]),
    "growth": rows([*adjectives("convex", [square], [REALS, FEW], [2, 3]), call("convex", line, UNIT, 0),
                    call("convex", square, bind(x, eq(x, 3)), 50), call("smooth", square, REALS, 3)],
                   [0, 1], [y, 1, 3]),
    "stationary": rows([*adjectives("differentiable", [bowl, kink, line], [REALS, UNIT]),
                        call("bounded", ramp, REALS)], [0, 1, y]),
    "lipschitz_gradient": rows(SMOOTH, POINTS, POINTS),
    "descent_lemma": rows(SMOOTH, POINTS, POINTS),
    "interpolation": [
        *((call("smooth", f, REALS, L), call("convex", f, REALS, mu), 1, -1)
          for f, L, mu in rows([square, bent, cap], [1, 2, 3], [-2, 0, 1, 2, 4])),
        (call("smooth", bent, REALS, 2), call("convex", square, REALS, 2), 1, -1),
        (call("smooth", cube, UNIT, 6), call("convex", cube, UNIT, 0), 1, -3),
        (call("lipschitz", kink, REALS, 1), call("convex", kink, REALS, 0), 1, 0),
        (call("smooth", cap, REALS, 2), call("smooth", cap, REALS, 2), 1, -1),
    ],
    "bounded_gradient": rows([*adjectives("lipschitz", [kink], [REALS], [1, HALF]),
                              call("lipschitz", square, UNIT, 2), call("smooth", square, REALS, 2)], [0, x]),

    "gram": rows([u, 0 * u, A]),
    "cauchy_schwarz": rows([u, -u / 8, v], [u / 8, u, v]),
    "triangle": [*rows([u, -u, v], [u, v]), (A, A), (A, -A)],
    "parseval": rows([u, i * u], [u, v]),

    "union_bound": [
        *rows([expectation(call("piecewise", on("exists", PAIR, eq(U, 2 * k - 3)), c, 0))
               for c in (1, 5)],
              [total(1, hi, bound) for hi in (1, 2) for bound in (HALF, HALF / 2, k)]),
        (expectation(indicator(on("forall", call("range", 1, 0), eq(U, k)))), total(1, 0, k)),
        (over("integral", x, call("lebesgue", 1, 0), indicator(on("exists", PAIR, lt(x, k)))),
         total(1, 2, -1)),
    ],
    "absolute": rows([expectation(U), total(1, OO, SIGNS * indicator(lt(k, 24)) + 0 * k)]),
    "tower": TOWERS,
    "tower_equality": TOWERS,
    "total_expectation": rows([expectation(U * V), given(sigma(U), V)], ALGEBRAS),
    "take_out": rows([given(known, body) for known in ALGEBRAS for body in (U * V, X * U,
        1 / (U * V + 2 - U))]
                     + [expectation(U)], [bind(OMEGA, U), bind(OMEGA, V), bind(OMEGA, 1 / (U + 1))]),
    "drop_condition": rows([*(given(known, U + 1) for known in ALGEBRAS), expectation(U)]),
    "independent_factors": rows([expectation(U + 1), expectation(U * u), given(sigma(U), U)],
                                [expectation(V + 2), expectation(U), expectation(V * v + u),
                                    given(sigma(V), V)]),
    "same_law": [
        *rows([call("same_law", bind(OMEGA, U), bind(OMEGA, other)) for other in (V, X, U + 1)],
              [expectation(body) for body in (exp(U), exp(V), U * V, U * U, 1 / (U - 3))]),
        (over("forall", OMEGA, bind(OMEGA, gt(U, 0)), ge(X, 0)), expectation(indicator(gt(U, 0)))),
    ],
    "orthogonal_sum": [
        (finite(expectation(shape(c * total(1, 2, term)))), scale, family(term), PAIR)
        for shape in (lambda z: z**2, lambda z: abs(z) ** 2, lambda z: z**4, lambda z: z + 2,
                      lambda z: (z - 9) ** 2)
        for term, c, scale in rows([at(two, k), U, SIGNS * U, k * at(two, k), 1 / (k - 1) * U], [2], [2, 1])
    ] + rows(finite(expectation(U**2)), 1, family(U / (k - 1)), PAIR),
    "independent_product": PRODUCTS,
    "supermartingale": [(*row, pasts, bind(k, lift(bound))) for row in PRODUCTS for bound in (1, 2, 0)
                        for pasts in (bind(k, value_at(growing, k - 1)), bind(k, sigma(1)))],
    "measurable": rows([coarser(part, known) for known in (*ALGEBRAS, value_at(growing, 1)) for part in (
        sigma(at(two, 1 + indicator(gt(V, 0)))),
        sigma(value_at(U.args[0], value_at(var("exchange", function(OUTCOME, OUTCOME)), OMEGA))),
        sigma(U), sigma(U * V), sigma(X), sigma(given(sigma(V), X)), sigma(total(1, 2, at(two, k))),
        sigma(expectation(X)), on("join", PAIR, sigma(at(two, k))), value_at(growing, 2))]
        + [independent(sigma(U), sigma(U))]),
    "family": rows([coarser(part, on("join", call("range", 1, 1), sigma(at(two, k)))) for part in ALGEBRAS],
        [1, 2]),
    "intermediate": rows([coarser(*pair) for pair in rows(ALGEBRAS, ALGEBRAS)], ALGEBRAS),
    "filtration": rows([coarser(value_at(first, m), value_at(second, n))
                        for first, second in rows(*[[growing, changing, shrinking]] * 2)
                        for m, n in rows([1, 2], [1, 2])]),
    "independent_parts": rows([independent(*pair) for pair in rows(ALGEBRAS, ALGEBRAS)], ALGEBRAS, ALGEBRAS),
    "independence_is_symmetric": rows([op(*pair) for op in (independent, coarser)
                                       for pair in rows(ALGEBRAS, ALGEBRAS)]),
    "mutual_independence": rows([independent(*pair) for pair in rows([sigma(U), sigma(V)],
        [*ALGEBRAS, sigma(V, W)])],
                                [value_at(two, 1), value_at(three, 1)]),

    "quadratic_form": rows(POSITIVITY, VECTORS),
    "by_quadratic_forms": rows([*(each for each in POSITIVITY if each.args[0] != FLAT),
                                call("definite", call("outer", VECTORS[2], VECTORS[2]))]),
    "by_bilinear_forms": rows([eq(A, A), eq(N, ID), eq(u, u), eq(u, v), ne(u, u)]),
    "larger_is_definite": rows(POSITIVITY, [1, 0, -9], [ID, P / 8, FLAT, -P]),
    **dict.fromkeys(["positive_spectrum", "trace_bounds", "determinant_against_trace"], rows(POSITIVITY)),
    "positive_power": rows(POSITIVITY, [1, 2, HALF, -1, -HALF]),
    "trace_of_product": rows(POSITIVITY, POSITIVITY),
    "weighted_cauchy_schwarz": rows(POSITIVITY, VECTORS, VECTORS),
    "frobenius_cauchy_schwarz": rows(MATRICES, MATRICES),
    "rayleigh": rows([call(op, m) for op in ("eigmin", "eigmax", "norm", "trace") for m in MATRICES]),
    "norm_of_product": [*rows([*MATRICES, -2], [*MATRICES, u]), (A, N, v)],
    "norm_of_power": rows([A**2, D**0, D**-1, D**-HALF, P**HALF, A * 2]),
    "singular_values": rows([call(op, m) for op in ("norm", "trace") for m in MATRICES]),
    "extreme_vector": rows([call(op, m) for op in ("eigmin", "eigmax", "norm", "det") for m in (D, -D)]),
    "matrix_powers": rows([P**HALF, P**-1, A**2, P**x], [P**HALF, A**-1, P**2, P * 2]),
    "sherman_morrison": rows([*MATRICES, -5 * ID], VECTORS, VECTORS),
    "determinant": rows([call("det", m) for m in (2 * A * P, P / 3, -P, P**HALF, A**-1, call("transpose", A),
        ID, A + P)]),
    "semidefinite_average": rows([call(op, average(m, body)) for op in ("semidefinite", "definite")
                                  for m in (counting(1, 2), counting(1, 0), call("lebesgue", 1, 0))
                                  for body in (k * P, D)]),
    "linear_map": rows([call("inner", w := total(1, 2, k * u), v), call("inner", w, w), call("norm", w),
                        call("inner", w + u, v), call("trace", call("outer", k * w, A * v)),
                        call("inner", call("mul", 2, 3, w, 5, 7), v)], w),
}
# fmt: on

# The places of the premises that no choice above needs.
SPARE = {
    "combination_exists": {1},  # the same premise is tested at place 0
    "domination": {1},
    "adjoining": {0, 3},  # parts that have values imply the first, and finite sums always have them
    "take_out": {0, 2},  # these ask for values that the rest imply, where no outcome is null
    "total_expectation": {0},  # likewise
    "same_law": {1},
    "descent_lemma": {1, 2},  # the ends are on the segment
    "interpolation": {2, 3},  # the inequality holds for mu < 0 too, and no function has mu > L
}


def judged_instances(judge, name):
    for row in TERMS[name]:
        terms = [*map(lift, row)]
        try:
            formulas = THEOREMS[name](*terms)
        except (ArithmeticError, TypeError, ValueError, IndexError):
            continue
        if all(term.op == "lambda" or judge(term) is not None for term in terms):
            yield terms, [*map(judge, formulas)]


@pytest.mark.parametrize("name", TERMS)
def test_a_theorem_holds_and_needs_each_premise(judge, name):
    places, needed, applied = set(), set(), False
    for terms, truths in judged_instances(cache(lambda term: judge(term, NAMES)), name):
        *premises, conclusion = truths
        failing = [place for place, truth in enumerate(premises) if not truth]
        if failing:
            assert premises[failing[0]] is not None, terms
        else:
            assert conclusion, terms
            applied = True
        places |= set(range(len(premises)))
        if failing and not conclusion and all(premises[place] is None for place in failing[1:]):
            needed.add(failing[0])
    assert applied
    assert places - needed == SPARE.get(name, set())


SERIES = finite(expectation(total(1, OO, at(two, k) * HALVES) ** 2))
IN_TIME = var("F", function(NUMBER, SIGMA_ALGEBRA))
# No grid shows these to be false.
REFUSED = {
    "a series may converge, and not absolutely": ("absolute", total(1, OO, SIGNS / k)),
    "infinitely many moments may have no sum": (
        "orthogonal_sum", SERIES, num(1), family(at(two, k) * HALVES), call("range", 1, OO)),
    "the operator norm has no inner product": (
        "orthogonal_sum", finite(expectation(call("norm", total(1, 2, at(two, k) * A)) ** 2)), num(1),
        family(at(two, k) * A), PAIR),
    "only a family has members": ("family", coarser(sigma(U), value_at(growing, 1)), num(1)),
    "the mean of an infinite product is not the product of means": (
        "independent_product", finite(expectation(product(1, OO, 1 + at(two, k)))), family(1 + at(two, k)),
        call("range", 1, OO)),
    "a random set may reach unknown terms": (
        "measurable", coarser(sigma(total(1, U + 1, at(two, k))), sigma(U))),
    "growth at the integers says nothing between them": (
        "filtration", coarser(value_at(IN_TIME, 0), value_at(IN_TIME, HALF))),
    "a bounded function may come near 0": (
        "continuous_bound", finite(integral(0, 1, 1 / value_at(ramp, k))), bind(k, 1 / value_at(ramp, k)),
        call("bounded", ramp, REALS)),
    "a continuous function may have no integral up to infinity": (
        "continuous_bound", finite(integral(0, OO, 1)), bind(k, num(1))),
}  # fmt: skip


@pytest.mark.parametrize("reason", REFUSED)
def test_a_theorem_does_not_apply_where_it_would_be_false(reason):
    name, *terms = REFUSED[reason]
    with pytest.raises(Rejected):
        THEOREMS[name](*terms)


def test_a_union_over_an_interval_must_be_shown_to_be_finite():
    """Each P(U = k) may be 0, though U is somewhere in the interval."""
    chance = expectation(indicator(on("exists", UNIT, eq(U, k))))
    assert finite(on("integral", UNIT, 1)) in THEOREMS["union_bound"](chance, on("integral", UNIT, 0))


@pytest.mark.parametrize("measure", [call("lebesgue", 0, 1), call("probability")], ids=repr)
def test_a_finite_measure_is_no_finite_sum(judge, measure):
    """Fubini's theorem can fail for it, though on no grid: so a signed series must not move outside."""
    outer = over("integral", var("i", measure.sort.parts[0]), measure, total(1, OO, SIGNS * HALVES))
    assert not all(judge(premise, NAMES) for premise in THEOREMS["swap"](outer)[:-1])


def test_only_what_runs_to_infinity_and_stays_large_diverges(judge):
    """No term that has a value may meet the premise, since the conclusion is false."""
    endless = [total(1, OO, HALVES), integral(0, OO, DECAY), total(1, OO, indicator(lt(k, 3)))]
    for node, scale in rows(
        [*endless, total(1, 3, 1), integral(OO, OO, 1), product(1, OO, 1)], [1, -1, 1 / DECAY]
    ):
        with suppress(Rejected):
            assert not judge(THEOREMS["divergence"](node, lift(scale), num(1))[0], NAMES), node
    assert judge(THEOREMS["divergence"](total(1, OO, 1 / k), num(1), num(1))[0], NAMES)
