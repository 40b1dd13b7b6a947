"""The truth of a claim in a concrete model. Nothing here uses lemmata.

A claim is a Python expression: ``sum(a[i]**2, i, 1, n)``, ``all(..., k, 0, oo)``, ``E(X, G)``, ``A @ x``.
Arithmetic is exact until a root, an exponential or a limit brings in floats, which decide no near tie.
"""

import ast
import math
import operator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise, product

import numpy as np

BINDERS = {"sum", "prod", "all", "highest", "lowest", "integral", "sup", "inf", "sum_over", "sup_over"}
MOMENTS = {"E", "P", "Var", "Cov", "independent"}
RANDOM = set("XYZUVCD")
UNKNOWN_FUNCTIONS = set("abgfhF") | RANDOM
RELATIONS = {"Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge", "Eq": "eq", "NotEq": "ne"}
WINDOW = 14  # the terms at which a statement about all integers is tested
ZERO, ONE = Fraction(0), Fraction(1)


class NoValue(ArithmeticError):
    pass


class Unsure(Exception):
    """The oracle cannot tell."""


class Tie(Unsure):
    """Two floats are too close to be compared."""


class _Closures(ast.NodeTransformer):
    """Binders take lambdas, a random variable takes the outcome, and numerals are exact."""

    def visit_Constant(self, node):
        return _python("Q({})", node)

    def visit_Name(self, node):
        return _python("{}(omega)", node) if node.id in RANDOM - {"Z"} else node

    def visit_Subscript(self, node):
        self.generic_visit(node)
        return _python("{}({})" + "(omega)" * (node.value.id == "Z"), node.value, node.slice)

    def visit_BinOp(self, node):
        self.generic_visit(node)
        return _python("power({}, {})", node.left, node.right) if isinstance(node.op, ast.Pow) else node

    def visit_Compare(self, node):
        self.generic_visit(node)
        relation = type(node.ops[0]).__name__
        return _python(f"compare('{relation}', {{}}, {{}})", node.left, node.comparators[0])

    def visit_Call(self, node):
        name, unknown = node.func.id, bool(names(node) & UNKNOWN_FUNCTIONS)
        self.generic_visit(node)
        if name in BINDERS:
            body, index, *limits = node.args
            extra = [ast.Constant(unknown)] * (name == "sum")
            node.args = [_python("lambda {}: {}", index, body), *limits, *extra]
        elif name in MOMENTS:
            node.args = [_python("lambda omega: {}", arg) for arg in node.args]
            node.args += [_python("omega")] * (name in ("E", "P") and len(node.args) == 2)
        elif name in ("derivative", "gradient"):
            node.args.insert(0, ast.Name("f" if name == "derivative" else "F", ast.Load()))
        return node


def _python(pattern, *nodes):
    return ast.parse(pattern.format(*map(ast.unparse, nodes)), mode="eval").body


def names(node):
    """The free names of a tree."""
    if isinstance(node, ast.Name):
        return {{"derivative": "f", "gradient": "F"}.get(node.id, node.id)}
    if isinstance(node, ast.Call) and node.func.id in BINDERS:
        return (names(node.args[0]) - {node.args[1].id}).union(*map(names, node.args[2:]))
    return set().union(*map(names, ast.iter_child_nodes(node)))


@lru_cache(2000)
def compiled(text):
    return compile(ast.unparse(_Closures().visit(ast.parse(text, mode="eval"))), "<claim>", "eval")


def power(base, exponent):
    if exponent == int(exponent):
        if abs(exponent) > 5000:
            raise Unsure
        return base ** int(exponent)
    if base < 0:
        raise Unsure if base > -1e-9 else NoValue
    root = float(base) ** float(exponent)
    if isinstance(base, Fraction) and 2 * exponent == 1:
        exact = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
        return exact if exact**2 == base else root
    return root


def log(x):
    if isinstance(x, float) and abs(x) < 1e-12:
        raise Unsure
    if x <= 0:
        raise NoValue
    return ZERO if x == 1 else math.log(x)


def norm(x, p=2):
    x = np.atleast_1d(x)  # an empty sum of vectors is the number 0
    if x.ndim == 2:
        return float(np.linalg.norm(x.astype(float), 2))
    return max(abs(x)) if p == math.inf else power(sum(power(abs(y), p) for y in x), ONE / p)


def det(A):
    minors = (det(np.delete(A[1:], j, axis=1)) * (-1) ** j for j in range(len(A)))
    return sum(map(operator.mul, A[0], minors)) if len(A) else ONE


def inverse(A):
    size = range(len(A))
    cofactors = [[det(np.delete(np.delete(A, j, 0), i, 1)) * (-1) ** (i + j) for j in size] for i in size]
    return np.array(cofactors, dtype=object) / det(A)


def semidefinite(A):
    if any(isinstance(x, float) for x in A.flat):
        raise Unsure
    parts = (kept for size in range(len(A)) for kept in combinations(range(len(A)), size + 1))
    return bool((A == A.T).all()) and all(det(A[np.ix_(kept, kept)]) >= 0 for kept in parts)


def slope(function, x, direction=ONE):
    step = Fraction(1, 10**6)
    return (function(x + step * direction) - function(x - step * direction)) / (2 * float(step))


def whole(lo, hi):
    if hi - lo > 3000:
        raise Unsure
    return [Fraction(k) for k in range(math.ceil(lo), math.floor(hi) + 1)]


def extreme(choose, values):
    if not values:
        raise NoValue
    return choose(values)


def sup_over(body, members):
    if not members:  # the set is an unknown, so the supremum is taken to exist
        raise Unsure
    return max(map(body, members))


ELEMENTARY = {
    "Q": Fraction,
    "oo": math.inf,
    "pi": math.pi,
    "power": power,
    "log": log,
    "floor": math.floor,
    "sqrt": lambda x: power(x, ONE / 2),
    "exp": lambda x: ONE if x == 0 else math.exp(x),
    "sin": lambda x: ZERO if x == 0 else math.sin(x),
    "cos": lambda x: ONE if x == 0 else math.cos(x),
    "indicator": lambda truth: Fraction(bool(truth)),
    "piecewise": lambda test, then, otherwise: then if test else otherwise,
    "inner": np.dot,
    "norm": norm,
    "frobenius": lambda A: power((A * A).sum(), ONE / 2),
    "outer": np.outer,
    "trace": np.trace,
    "transpose": np.transpose,
    "det": det,
    "inverse": inverse,
    "semidefinite": semidefinite,
    "eigmin": lambda A: _eigenvalues(A)[0],
    "eigmax": lambda A: _eigenvalues(A)[-1],
    "coordinate": lambda x, i: x[int(i) - 1] if 1 <= i <= len(x) else extreme(max, []),
    "card": lambda S: Fraction(len(S)),
    "prod": lambda body, lo, hi: math.prod(map(body, whole(lo, hi)), start=ONE),
    "highest": lambda body, lo, hi: extreme(max, [*map(body, whole(lo, hi))]),
    "lowest": lambda body, lo, hi: extreme(min, [*map(body, whole(lo, hi))]),
    "sum_over": lambda body, S: sum(map(body, S), ZERO),
    "sup_over": sup_over,
}


def _eigenvalues(A):
    if (A != A.T).any():
        raise Unsure
    return np.linalg.eigvalsh(A.astype(float)).tolist()


class Evaluation:
    """The operations that need a model's probabilities, or that are approximate and so widen a tie."""

    def __init__(self, model):
        self.weights, self.tolerance = model.get("probabilities", [ONE]), 1e-9
        own = (*MOMENTS, "sum", "all", "integral", "sup", "inf", "compare", "derivative", "gradient")
        self.space = ELEMENTARY | {name: getattr(self, name) for name in own} | model
        self.space["I"] = np.eye(int(model.get("dim", 1)), dtype=object) * ONE

    def truth(self, text):
        """Whether a formula holds at every outcome. It may raise NoValue or Unsure."""
        random = names(ast.parse(text)) & RANDOM
        outcomes = [i for i, weight in enumerate(self.weights) if weight] if random else [0]
        return self._each(lambda omega: self._at(text, omega), outcomes)

    def _at(self, text, omega):
        self.space["omega"] = omega
        try:
            return eval(compiled(text), self.space)
        except ZeroDivisionError:
            raise NoValue from None
        except OverflowError:
            raise Unsure from None

    def _each(self, body, points):
        truths = []
        for point in points:
            try:
                truths.append(bool(body(point)))
            except Tie:
                truths.append(None)
        if False not in truths and None in truths:
            raise Tie
        return False not in truths

    def compare(self, relation, left, right):
        if isinstance(left - right, np.ndarray):
            assert relation == "Eq"
            return self._each(lambda x: self.compare("Eq", x, ZERO), (left - right).flat)
        close = abs(left - right) <= self.tolerance * (1 + abs(left) + abs(right))
        if isinstance(left - right, float) and (close or not math.isfinite(left - right)):
            raise Tie
        return bool(getattr(operator, RELATIONS[relation])(left, right))

    def all(self, body, lo, hi):
        return self._each(body, whole(lo, lo + WINDOW if hi == math.inf else hi))

    def sum(self, body, lo, hi, unknown):
        if hi != math.inf:
            return sum(map(body, whole(lo, hi)), ZERO)
        try:
            return self._series(body, math.ceil(lo))
        except NoValue:
            if unknown:  # it is taken to exist
                raise Unsure from None
            raise

    def _series(self, body, lo):
        """Blocks of doubling length, as in Cauchy's condensation, and Aitken's extrapolation."""
        self._approximate(1e-4)
        terms, sums = [], []
        for length in (16, 32, 64, 128, 256, 512):
            terms += [float(body(Fraction(k))) for k in range(lo + len(terms), lo + length)]
            sums.append(math.fsum(terms))
            if length > 16 and sum(map(abs, terms[length // 2 :])) < 1e-13:
                return sums[-1]
            if length > 32 and abs(terms[-1]) >= abs(terms[-17]) > 1e6:
                raise NoValue
        before, last = (y - x for x, y in pairwise(sums[-3:]))
        if abs(terms[-1]) >= abs(terms[-257]) > 0 or (abs(last) >= 0.995 * abs(before) > 1e-6):
            middle, far = (abs(body(Fraction(lo + k))) for k in (2047, 4095))
            is_power = far * abs(terms[255]) > 0.99 * middle * abs(terms[511])  # and not slowly geometric
            raise NoValue if is_power and 8 * far > 0.9 * abs(terms[-1]) else Unsure
        for _ in range(2):
            sums = [_aitken(*sums[i : i + 3]) for i in range(len(sums) - 2)]
        if abs(sums[1] - sums[0]) > 1e-4:
            raise Unsure
        return sums[-1]

    def _approximate(self, tolerance):
        self.tolerance = max(self.tolerance, tolerance)

    def integral(self, body, lo, hi):
        """Gauss's rule on two meshes, which must agree."""
        self._approximate(2e-3)
        if lo == hi:
            return ZERO
        if hi == math.inf:
            return self.integral(lambda t: body(lo + t / (1 - t)) / (1 - t) ** 2, 0, 1)
        coarse, fine = (self._gauss(body, float(lo), float(hi), cells) for cells in (5, 12))
        if abs(coarse - fine) > 2e-4 * (1 + abs(fine)):
            raise Unsure
        return fine

    def _gauss(self, body, lo, hi, cells):
        half = (hi - lo) / cells / 2
        return half * sum(w * body(lo + half * (2 * i + 1 + t)) for i in range(cells) for t, w in GAUSS)

    def sup(self, body, lo, hi):
        """The best point of a grid, which is then refined."""
        self._approximate(2e-3)
        if lo > hi:
            raise NoValue
        best, reach, count = (lo + hi) / 2, (hi - lo) / 2, 12
        for _ in range(6):
            near = {min(hi, max(lo, best + reach * i / count)) for i in range(-count, count + 1)}
            best, reach, count = max(near, key=body), reach / count, 4
        return float(body(best))

    def inf(self, body, lo, hi):
        return -self.sup(lambda t: -body(t), lo, hi)

    def derivative(self, function, x):
        self._approximate(1e-5)
        return slope(function, x)

    def gradient(self, function, x):
        self._approximate(1e-5)
        return np.array([slope(function, x, unit) for unit in self.space["I"]], dtype=object)

    def E(self, body, given=None, omega=None):
        """Given an event, or the block of a partition at an outcome, or the value of a variable there."""
        outcomes = [i for i, weight in enumerate(self.weights) if weight]
        if given is not None:
            outcomes = [i for i in outcomes if _alike(given, omega, i)]
        return sum(self.weights[i] * body(i) for i in outcomes) / sum(
            (self.weights[i] for i in outcomes), ZERO
        )

    def P(self, event, *condition):
        return self.E(lambda omega: Fraction(bool(event(omega))), *condition)

    def Cov(self, one, other):
        return self.E(lambda omega: one(omega) * other(omega)) - self.E(one) * self.E(other)

    def Var(self, body):
        return self.Cov(body, body)

    def independent(self, *variables):
        joint, laws = {}, [{} for _ in variables]
        for omega, weight in enumerate(self.weights):
            values = tuple(tuple(np.ravel(variable(omega))) for variable in variables)
            for law, key in zip((joint, *laws), (values, *values), strict=True):
                law[key] = law.get(key, 0) + weight
        return all(
            joint.get(values, 0) == math.prod(map(dict.get, laws, values)) for values in product(*laws)
        )


GAUSS = np.transpose(np.polynomial.legendre.leggauss(4)).tolist()


def _alike(given, omega, other):
    here = given(omega)
    if isinstance(here, bool):
        return given(other)
    if isinstance(here, list):
        return any(omega in block and other in block for block in here)
    return here == given(other)


def _aitken(x, y, z):
    return z if abs(z - 2 * y + x) < 1e-14 else z - (z - y) ** 2 / (z - 2 * y + x)


def status(claim, given, model):
    """'holds', 'fails', 'undefined', 'excluded' by a hypothesis, or 'unsure'."""
    try:
        if not all(Evaluation(model).truth(hypothesis) for hypothesis in given):
            return "excluded"
        return "holds" if Evaluation(model).truth(claim) else "fails"
    except NoValue:
        return "undefined"
    except Unsure:
        return "unsure"
