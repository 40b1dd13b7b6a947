"""An oracle for terms with binders, in floats, that shares no code with the kernel.

The reals are a grid with two far points, the outcomes are four, and vectors have two coordinates. A series
or an integral exists if cutting it off later changes nothing. That is exact enough for the tables.
"""

import itertools
import math
import operator
from collections import Counter
from functools import reduce

import numpy as np
import pytest
import scipy.linalg

CLOSE, NEAR, FAR = 1e-6, 1e-4, 1000.0
REALS = [-FAR, -3.0, -2.0, -1.0, -0.5, 0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, FAR]
WITNESSES = [i / 2 for i in range(-12, 13)]
CHANCES = dict.fromkeys(range(4), 0.25)
GAUSS = [(x / 4 + 0.25, w / 4) for x, w in zip(*map(list, np.polynomial.legendre.leggauss(4)), strict=True)]


class NoValue(ArithmeticError):
    pass


def need(condition):
    if not condition:
        raise NoValue


def size(x):
    return abs(x) if isinstance(x, float | int) else float(np.linalg.norm(x, 2))


def at_most(x, y):
    return x <= y + CLOSE * (1 + min(abs(x), abs(y)) / 100)


def equal(x, y):
    return size(x - y) <= CLOSE * (1 + min(size(x), size(y)) / 100)


def has_value(compute):
    try:
        compute()
    except (ArithmeticError, ValueError):
        return False
    return True


class Range:
    def __init__(self, lo, hi):
        need(all(math.isinf(end) or end % 1 == 0 for end in (lo, hi)))
        self.lo, self.hi = lo, hi

    def __call__(self, x):
        return x % 1 == 0 and self.lo <= x <= self.hi


def members(where, sort, reach=24, points=REALS):
    if isinstance(where, Range):
        return [*map(float, range(int(max(where.lo, -reach)), int(min(where.hi, reach)) + 1))]
    plane = map(np.array, itertools.product((-1.0, 0.0, 1.0, 2.0), repeat=2))
    return [x for x in {"outcome": CHANCES, "vector": plane}.get(sort.name, points) if where(x)]


def lebesgue(a, b):
    def weights(reach):
        lo, hi = (max(-reach, min(end, reach)) for end in sorted((a, b)))
        cells = [lo + i / 2 for i in range(round(2 * (hi - lo)))]
        inside = [(x, 0.0) for x in cells[1:]]  # the body must have values there too
        return [(float(x + at), float(w if a < b else -w)) for x in cells for at, w in GAUSS] + inside

    return weights


def settled(compute, depth):
    """An inner series goes on for longer than the one around it."""
    first, second = (compute(reach * (1 + depth)) for reach in (24, 31))
    need(equal(first, second))
    return second


def extremum(op, where, f, sort):
    pick, points = max if op in ("sup", "maximum") else min, members(where, sort)
    if isinstance(where, Range) and where.hi - where.lo < 20:
        return pick(map(f, points))
    if sort.name == "number" and not isinstance(where, Range):
        points = [*points, *members(where, sort, points=[x + d for x in REALS for d in (-NEAR, NEAR)])]
    best = round(pick(map(f, points)), 2)
    need(abs(best) < 20)
    need(op in ("sup", "inf") or any(equal(f(x), best) for x in members(where, sort)))
    return best


def derivative(f):
    def slope(x, h=1 / 1024):
        left, right = ((4 * f(x + d) - 3 * f(x) - f(x + 2 * d)) / (2 * d) for d in (-h, h))
        need(abs(left - right) < 1e-3)
        return round(left, 4)

    return slope


def adjective(op, f, where, constant, sort):
    points = members(where, sort)
    values, pairs = [*map(f, points)], [*itertools.combinations(points, 2)]
    if op == "bounded":
        return all(size(value) <= 6 for value in values)
    if op in ("differentiable", "smooth"):
        smooth = has_value(lambda: [*map(derivative(f), points)])
        return smooth and (op != "smooth" or adjective("lipschitz", derivative(f), where, constant, sort))
    if op == "lipschitz":
        return all(at_most(size(f(x) - f(y)), constant * size(x - y)) for x, y in pairs)
    sign = -1 if op in ("decreasing", "concave") else 1
    if op in ("increasing", "decreasing"):
        return all(at_most(sign * f(x), sign * f(y)) for x, y in pairs)
    return all(
        where(middle := (x + y) / 2)
        and at_most(sign * f(middle) + constant * size(x - y) ** 2 / 8, sign * (f(x) + f(y)) / 2)
        for x, y in pairs
    )


def power(x, y):
    if np.ndim(x):
        need(y % 1 == 0 or at_most(0, spectrum(x)[0]))
        need(y >= 0 or not equal(float(np.linalg.det(x)), 0))
        return np.linalg.matrix_power(x, int(y)) if y % 1 == 0 else scipy.linalg.fractional_matrix_power(x, y)
    need(x >= 0 or y % 1 == 0)
    return x**y


def is_symmetric(a):
    return equal(a, a.T)


def spectrum(a):
    need(is_symmetric(a))
    return [*map(float, np.linalg.eigvalsh(a))]


def generated(*variables):
    """A sigma-algebra is a label for each outcome, which tells its atoms apart."""
    return [repr([np.round(x(outcome), 6).tolist() for x in variables]) for outcome in CHANCES]


def are_independent(*labels):
    margins, joint = [*map(Counter, labels)], Counter(zip(*labels, strict=True))
    return all(
        equal(joint[each] / 4, math.prod(margin[x] / 4 for margin, x in zip(margins, each, strict=True)))
        for each in itertools.product(*margins)
    )


def conditional(labels, present):
    atom = [outcome for outcome in CHANCES if labels[outcome] == labels[present]]
    return lambda _: [(outcome, (outcome in atom) / len(atom)) for outcome in CHANCES]


def times(x, y):
    return x @ y if np.ndim(x) and np.ndim(y) else x * y


ADJECTIVES = "bounded differentiable smooth lipschitz increasing decreasing convex concave"
BINDERS = ("integral", "product", "sup", "inf", "maximum", "minimum")
OPERATIONS = {
    **{op: getattr(operator, op) for op in ("sub", "neg", "abs")},
    **{op: getattr(math, op) for op in ("exp", "log", "sin", "cos", "asin")},
    "max": max,
    "min": min,
    "sqrt": lambda x: math.sqrt(0 if equal(x, 0) else x),
    "floor": lambda x: float(math.floor(x)),
    "add": lambda *args: reduce(operator.add, args),
    "mul": lambda *args: reduce(times, args),
    "div": lambda x, y: x * (1 / y),
    "pow": power,
    "le": at_most,
    "ge": lambda x, y: at_most(y, x),
    "lt": lambda x, y: not at_most(y, x),
    "gt": lambda x, y: not at_most(x, y),
    "eq": equal,
    "ne": lambda x, y: not equal(x, y),
    "not": operator.not_,
    "oo": lambda: math.inf,
    "dimension": lambda: 2.0,
    "identity": lambda: np.eye(2),
    "det": lambda a: float(np.linalg.det(a)),
    "basis": lambda i: np.eye(2)[int(i) - 1],
    "inner": lambda u, v: float(u @ v),
    "norm": size,
    "outer": np.outer,
    "transpose": np.transpose,
    "trace": lambda a: float(np.trace(a)),
    "eigmin": lambda a: spectrum(a)[0],
    "eigmax": lambda a: spectrum(a)[-1],
    "semidefinite": lambda a: is_symmetric(a) and at_most(0, spectrum(a)[0]),
    "definite": lambda a: is_symmetric(a) and not at_most(spectrum(a)[0], 0),
    "generated": generated,
    "coarser": lambda part, whole: len({*zip(part, whole, strict=True)}) == len({*whole}),
    "independent": are_independent,
    "mutually_independent": lambda terms: are_independent(*(generated(terms(k)) for k in range(5))),
    "same_law": lambda x, y: Counter(generated(x)) == Counter(generated(y)),
    "conditional": conditional,
    "apply": lambda f, x: f(x),
    "gradient": derivative,
    "range": Range,
    "lebesgue": lebesgue,
    "probability": lambda: lambda _: CHANCES.items(),
}


def own_step(term, args, depth):
    op = term.op
    if op in OPERATIONS:
        need(
            op in ("range", "lebesgue", "neg")
            or not any(isinstance(x, float) and math.isinf(x) for x in args)
        )
        return OPERATIONS[op](*args)
    if op == "zero":
        return np.zeros([2] * len(term.sort.shape))
    where, sort = args[0], term.args[0].sort.parts[0]
    if op == "counting":
        whole = lambda reach: members(Range(-reach, reach), sort, reach)  # noqa: E731
        return lambda reach: [(x, 1.0) for x in members(where, sort, reach, whole(reach))]
    if op in ADJECTIVES.split():
        return adjective(op, *args[:2], (*args, 0.0)[2], sort)
    f, nothing = args[1], np.zeros([2] * len(term.sort.shape)) if term.sort.shape else 0.0
    if op == "integral":
        return settled(lambda reach: sum((w * f(x) for x, w in where(reach)), nothing), depth)
    if op == "join":
        return [repr([f(x)[outcome] for x in members(where, sort)]) for outcome in CHANCES]
    if op == "product":
        return settled(lambda reach: math.prod(map(f, members(where, sort, reach))), depth)
    if op in ("forall", "exists"):  # every value is needed, so neither may stop early
        truths = [*map(f, members(where, sort, points=REALS if op == "forall" else WITNESSES))]
        return all(truths) if op == "forall" else any(truths)
    return extremum(op, where, f, sort)


def value(term, names, bound=()):
    op, args = term.op, term.args
    match op:
        case "num":
            return float(term.number)
        case "bound":
            return bound[-1 - int(term.number)]
        case "var":
            return names[term.name]
        case "lambda":
            return lambda x: value(args[1], names, (*bound, x))
        case "and" | "or":
            return (all if op == "and" else any)(value(arg, names, bound) for arg in args)
        case "piecewise":
            return value(args[1 if value(args[0], names, bound) else 2], names, bound)
        case "defined":
            return has_value(lambda: value(args[0], names, bound))
        case "finite":
            parts = [value(arg, names, bound) for arg in args[0].args]
            if args[0].op in BINDERS:  # the body is a part, wherever the binder reaches
                (where, f), sort = parts, args[0].args[0].sort.parts[0]
                for x in dict(where(24)) if args[0].op == "integral" else members(where, sort):
                    f(x)
            return has_value(lambda: value(args[0], names, bound))
    return own_step(term, [value(arg, names, bound) for arg in args], len(bound))


@pytest.fixture(scope="session")
def judge():
    """The value of a term, given those of its variables. None if it has none."""

    def judged(term, names):
        try:
            return value(term, names)
        except (ArithmeticError, ValueError):
            return None

    return judged
