"""Concrete values for each kind: drawn at random, or read from a printed witness."""

import math
import random
import re
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import numpy as np

from .oracle import ELEMENTARY, ONE, ZERO, Evaluation, Unsure, compiled

_WHOLE = ["integers [1, oo)"] * 3 + ["integers [0, oo)", "integers"]
_REAL = ["reals", "(0, oo)", "[0, oo)", "[0, 1]", "(0, 1)", "[1, oo)", "[-1, 1]"]
_VALUES = ["", "", " in [0, oo)", " in [0, 1]", " in [-1, 1]", " in (0, oo)"]
_SHAPES = ["", "", "convex ", "concave ", "increasing ", "decreasing ", "1-Lipschitz ", "1-smooth "]
_MATRICES = ["", "symmetric ", "positive semidefinite ", "positive definite "]
KINDS = {
    name: kinds
    for group, kinds in {
        "nmijkl": _WHOLE,
        "cqstr": _REAL,
        "ab": [f"{order}sequence{values}" for values in _VALUES for order in ("", "", "", "decreasing ")],
        "xyz": ["vector"],
        "g": ["sequence of vectors"],
        "AB": [f"{adjective}matrix" for adjective in _MATRICES],
        "fh": [f"continuous {shape}function" for shape in _SHAPES],
        "F": [f"differentiable {shape}function on vectors" for shape in _SHAPES if "creasing" not in shape],
        "XY": [f"random variable{values}" for values in _VALUES],
        "Z": [f"{law}sequence of random variables{v}" for law in ("", "independent ") for v in _VALUES],
        "UV": ["random vector"],
        "CD": ["event"],
        "GH": ["sigma-algebra"],
        "S": ["finite set", "nonempty finite set"],
    }.items()
    for name in group
}
NUMBERS = [
    Fraction(x)
    for x in [
        "0",
        "0",
        "1",
        "1",
        "-1",
        "2",
        "-2",
        "3",
        "1/2",
        "-1/2",
        "1/3",
        "3/4",
        "1/10",
        "9/10",
        "5",
        "-4",
    ]
]
COINS = list(product((0, 1), repeat=3))  # the outcomes
BIASES = [(ONE / 2,) * 3, (ONE / 10, ONE / 2, ONE / 3)]
GRID = [Fraction(k, 2) for k in range(-8, 9)]
INDICES = [Fraction(k) for k in range(-4, 16)]


def draw(rng, over):
    """A model of the declarations."""
    dimension, bias = rng.choice((1, 2, 2, 3)), rng.choice(BIASES)
    values = {name: rng.choice(_pool(name, kind, dimension, bias)) for name, kind in over.items()}
    return _space(dimension, bias) | values


@cache
def _space(dimension, bias):
    weights = [math.prod(p if up else 1 - p for p, up in zip(bias, w, strict=True)) for w in COINS]
    return {"dim": Fraction(dimension), "probabilities": weights}


def _pool(name, kind, dimension, bias):
    """Values that are drawn once, for all the models with the same dimension or the same probabilities."""
    return _members(
        next(other for other in KINDS if KINDS[other] is KINDS[name]),
        kind,
        dimension if name in "xyzgABFUV" else 1,
        bias if name == "Z" else BIASES[0],
    )


@cache
def _members(name, kind, dimension, bias):
    rng, found = random.Random(kind), []
    while len(found) < (12 if name in "FZ" else 40):
        if meets(name, kind, value := _value(rng, name, kind, dimension), _space(dimension, bias)):
            found.append(value)
    return found


def _value(rng, name, kind, dimension):
    numbers = [x for x in NUMBERS if _inside(kind, x)]

    def array(*shape):
        return np.array(rng.choices(numbers, k=math.prod(shape)), dtype=object).reshape(shape)

    def variable(make, coins=None):
        coins = rng.sample(range(3), rng.choice((1, 1, 2, 3))) if coins is None else coins
        values = {key: make() for key in product((0, 1), repeat=len(coins))}
        return [values[tuple(w[i] for i in coins)] for w in COINS].__getitem__

    def sequence(terms):
        return lambda k: terms[min(max(int(k) + 2, 0), len(terms) - 1)]

    def number():
        return rng.choice(numbers)

    u, v, w = number(), number(), number()
    match name:
        case "n":
            return Fraction(rng.choice((-2, -1, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 12)))
        case "c":
            return u
        case "a":
            terms = rng.choices(numbers, k=9) + [ZERO] * rng.randrange(2)
            ratio = rng.choice((ONE / 2, ONE / 3, -ONE / 2, ONE, 2 * ONE))
            listed = sequence(sorted(terms, reverse=True) if "decreasing" in kind else terms)
            return rng.choice([listed, listed, lambda k: u * ratio ** max(int(k), 0)])
        case "x":
            return array(dimension)
        case "g":
            return sequence([array(dimension) for _ in range(9)])
        case "A":
            M = array(dimension, dimension)
            return rng.choice([M, M + M.T, M @ M.T, np.outer(M[0], M[0])])
        case "f":
            smooth = [
                lambda t: u * t + v,
                lambda t: u * (t - v) ** 2 / 2 + w,
                lambda t: u * math.sin(t) + v,
                lambda t: u * math.sqrt(1 + t * t) + v * t,
                lambda t: u * t**3,
            ]
            kinked = [lambda t: u * abs(t - v) + w, lambda t: u * max(t, v)]
            return rng.choice(smooth + kinked * ("differentiable" not in kind and "smooth" not in kind))
        case "F":
            p, q = array(dimension), array(dimension)
            return rng.choice([lambda x: u * (x - p) @ (x - p) / 2 + v, lambda x: u * (x @ p) ** 2 + x @ q])
        case "X":
            return variable(number)
        case "Z":
            coins = [[], [], [], [0], [1], [2], []] if rng.random() < 0.5 else [None] * 7
            return sequence([variable(number, each) for each in coins])
        case "U":
            return variable(lambda: array(dimension))
        case "C":
            return variable(lambda: rng.random() < 0.5)
        case "G":
            label = variable(lambda: rng.randrange(3))
            return [{i for i in range(8) if label(i) == block} for block in range(3)]
    return set(rng.choices(NUMBERS, k=rng.randrange(4)))


def _inside(kind, x):
    if not (ends := re.search(r"([\[(])(\S+), (\S+)([\])])", kind)):
        return True
    lo, hi = (float(end.replace("oo", "inf")) for end in ends.group(2, 3))
    return (lo < x or (lo == x and ends[1] == "[")) and (x < hi or (x == hi and ends[4] == "]"))


def meets(name, kind, value, model):
    """Whether a value is of a kind, as far as a grid shows."""
    outcomes = range(len(model.get("probabilities", ())))
    if name in "nmijklcqstr":
        return _inside(kind, value) and ("integers" not in kind or value == int(value))
    if name in "ab":
        terms = [*map(value, INDICES)]
        falling = all(x >= y for x, y in pairwise(terms))
        return all(_inside(kind, x) for x in terms) and (falling or "decreasing" not in kind)
    if name in "AB":
        least = {"semidefinite": -1e-12, "definite": 1e-12}.get(kind.split()[-2:][0], -math.inf)
        return kind == "matrix" or ((value == value.T).all() and ELEMENTARY["eigmin"](value) >= least)
    if name in "fh":
        return _has_shape(kind, value)
    if name == "F":
        return all(_has_shape(kind, lambda t, v=v: value(t * v)) for v in _axes(value, int(model["dim"])))
    if name in "XY":
        return all(_inside(kind, value(omega)) for omega in outcomes)
    if name == "Z":
        terms = [*map(value, INDICES[2:11])]
        inside = all(_inside(kind, term(omega)) for term in terms for omega in outcomes)
        return inside and ("independent" not in kind or Evaluation(model).independent(*terms))
    return "nonempty" not in kind or bool(value)


def _axes(function, size):
    """The unit vectors along which a function bends most and least, if it is quadratic."""
    units = np.eye(size)
    bends = [[function(u + v) - function(u) - function(v) + function(0 * u) for u in units] for v in units]
    return [*units, *np.linalg.eigh(np.array(bends, dtype=float))[1].T]


def _has_shape(kind, function):
    grid = [-ONE * 1000, *GRID, ONE * 1000] if "Lipschitz" in kind else GRID
    slopes = [(function(y) - function(x)) / (y - x) for x, y in pairwise(grid)]
    bends = [2 * (y - x) for x, y in pairwise(slopes)]
    excess = {
        "increasing": -min(slopes),
        "decreasing": max(slopes),
        "1-Lipschitz": max(map(abs, slopes)) - 1,
        "convex": -min(bends),
        "concave": max(bends),
        "1-smooth": max(map(abs, bends)) - 1,
    }
    return all(excess.get(word, 0) <= 1e-9 for word in kind.split())


def read(witness):
    """The model that a witness prints. It raises Unsure at a form that it does not know."""
    numbers = {name: value for name, value in witness.items() if isinstance(value, int | Fraction)}
    model = {name: _read(name, str(value), numbers) for name, value in witness.items()}
    sizes = [len(value) for value in model.values() if isinstance(value, np.ndarray)]
    return {"dim": Fraction(sizes[0] if sizes else 1)} | model


def _read(name, text, numbers):
    if name in "abgZ":
        return _sequence(name, text, numbers)
    if name in "fhF":
        parameter, body = text.split(" -> ")
        return lambda x: _formula(body, {parameter: x} | _coordinates(parameter, x))
    if name in "CDGH":
        blocks = [{int(i) - 1 for i in re.findall(r"\d+", block)} for block in re.findall("{.*?}", text)]
        return blocks if name in "GH" else blocks[0].__contains__
    if name == "S":
        return set(_formula(f"[{text[1:-1]}]", {}))
    return _entries(name, text, {})


def _coordinates(parameter, x):
    return {f"{parameter}_{i}": y for i, y in enumerate(x, 1)} if isinstance(x, np.ndarray) else {}


def _entries(name, text, scope):
    """A number, or nested tuples of numbers, in which ``(1)`` has one entry."""
    depth = 2 if name in "ABUV" else 1 if name in (*"xyzgXYZ", "probabilities") else 0
    if depth == 2:
        text = f"[[{text[2:-2].replace('), (', '], [')}]]"
    value = _formula(f"[{text[1:-1]}]" if depth == 1 else text, scope)
    if name in "XYZUV":
        return [np.array(x, dtype=object) if depth == 2 else x for x in value].__getitem__
    return np.array(value, dtype=object) if depth and name != "probabilities" else value


def _sequence(name, text, numbers):
    def own(k):
        return lambda j: term(j) if j < k else math.nan

    @cache
    def term(k):
        if recurrence := re.fullmatch(r"(.*) for k > (-?\d+), from (.*) at k = \2", text):
            step = re.sub(rf"\b{name}_{{(.*?)}}", r"earlier(\1)", recurrence[1])
            body = step if k > int(recurrence[2]) else recurrence[3]
            return _entries(name, body, numbers | {"k": k, "earlier": own(k)})
        for body, _, span in (piece.partition(" for ") for piece in text.split("; ")):
            if "independent copy" in body:  # a constant stands in for it, since the claim may not use it
                return lambda _: term(ONE)(0)
            if ";" not in text and span:
                return _entries(name, body, {"k": max(k, Fraction(span.removeprefix("k >= ")))})
            if not span or eval(span.replace(" = ", " == "), {"k": k}):
                return _entries(name, body, {"k": k})
        raise Unsure

    return term


def _formula(text, scope):
    try:
        code = compiled(text.replace("^", "**"))
        return eval(code, ELEMENTARY | {"compare": _compare, "E": math.e, "e": math.e} | scope)
    except (NameError, SyntaxError, TypeError):
        raise Unsure from None


_compare = Evaluation({}).compare
