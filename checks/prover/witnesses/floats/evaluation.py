"""The values of terms.

An array has one axis for the models, and before it one for each binder that is open. A vector or a matrix has
two more axes at the end, and a sigma-algebra has two that say which outcomes share a block. A formula has a
margin from -1 to 1, which is positive where it is true. NaN is no value.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from .....theory.terms.binders import BINDERS
from .....theory.terms.functions import FUNCTIONS
from .....theory.terms.sorts import ADJECTIVES, NUMBER, Sort
from .....theory.terms.tree import COMPARISONS, Expr
from ....kernel.models.values import NUMBERING
from ....kernel.normal_form.polynomials import GIVES_UP
from . import adjectives, binders, matrices, probability
from .state import Floats

MISFITS = (*GIVES_UP, ValueError, TypeError, LookupError, AttributeError)
"""What a term may raise that does not fit into arrays. That must cost only a suggestion."""
_STEP = 2.0**-14  # of a difference quotient
_LONGEST_RECURSION = 450


def _each(function: Callable[..., float]) -> Callable[..., Any]:
    def careful(*args: float) -> float:
        try:
            return function(*args)
        except (ValueError, OverflowError):
            return math.nan

    return np.vectorize(careful, otypes=[float])


def _binomial(n: float, k: float) -> float:
    if k == round(k) and (k < 0 or (n == round(n) and n >= 0)):
        return float(math.comb(int(n), int(k))) if 0 <= k <= 2000 else 0.0
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)


def _lambertw(x: Any) -> Any:
    from scipy.special import lambertw

    return np.where(x >= -1 / math.e, lambertw(x).real, np.nan)


def _finite(x: Any) -> Any:
    return x + 0 * x  # an infinity becomes NaN


_SCALAR: dict[str, Callable[..., Any]] = {
    **{
        name: vars(np)[each.numpy or name]
        for name, each in FUNCTIONS.items()
        if (each.numpy or name) in vars(np)
    },
    "add": lambda *terms: reduce(operator.add, terms),
    "mul": lambda *factors: reduce(operator.mul, factors),
    "sub": operator.sub,
    "neg": operator.neg,
    "div": lambda x, y: _finite(x / y),
    "pow": lambda x, y: _finite(x**y),
    "log": lambda x: _finite(np.log(x)),
    "max": lambda *args: reduce(np.maximum, args),
    "min": lambda *args: reduce(np.minimum, args),
    "erf": _each(math.erf),
    "gamma": _each(math.gamma),
    "factorial": _each(lambda x: math.gamma(x + 1)),
    "binomial": _each(_binomial),
    "lambertw": _lambertw,
    "pi": lambda: np.float64(math.pi),
    "oo": lambda: np.float64(math.inf),
}


@lru_cache(maxsize=1 << 12)
def _number(term: Expr) -> Any:
    return np.float64(term.number if abs(term.number) < 1e300 else math.nan)


class Evaluator(Floats):
    def __post_init__(self) -> None:
        super().__post_init__()
        self._known: dict[Expr, Any] = {}
        self._recursions: dict[str, list[Any]] = {}

    def value(self, term: Expr, around: tuple[Any, ...] = ()) -> Any:
        if term.op == "bound":
            return around[term.loose - 1]
        if term.loose:
            return self._computed(term, around)
        if (value := self._known.get(term)) is None:
            depth, self.depth = self.depth, 0
            value = self._known[term] = self._computed(term, ())
            self.depth = depth
        return value

    def _computed(self, term: Expr, around: tuple[Any, ...]) -> Any:
        op = term.op
        self.work += 0.004
        match op:
            case "num":
                return _number(term)
            case "var":
                return self.values[term.name] if term.name in self.values else self._named(term.name)
            case "lambda":
                return lambda x: self.value(term.args[1], (x, *around))
            case "piecewise":
                return self._piecewise(term, around)
            case "apply":
                return self._applied(term, around)
            case "dimension":
                return _number(self.terms[term.name])
        if op in BINDERS:
            return binders.over(self, term, around)
        if op in ADJECTIVES:
            return adjectives.margin_of(self, term, around)
        args = [self.value(arg, around) for arg in term.args]
        if term.sort == NUMBER and op in _SCALAR:
            result = _SCALAR[op](*args)
            self.work += result.size * 3e-6 * (1 + 6 * (op == "pow"))
            return result
        if op in COMPARISONS:
            return self.margin(op, *(args if term.args[0].sort == NUMBER else matrices.apart(*args)))
        match op:
            case "and" | "or":
                sign = 1 if op == "and" else -1
                return sign * reduce(_both, (sign * arg for arg in args)) if args else np.float64(sign)
            case "not":
                return -args[0]
            case "finite" | "defined":
                return np.where(np.isnan(matrices.total(args[0], term.args[0].sort)), -1.0, 1.0)
            case "gradient":
                return lambda x: self._gradient(args[0], x, term.sort.parts[0])
            case "range":
                return lambda x: np.where((x == np.floor(x)) & (args[0] <= x) & (x <= args[1]), 1.0, -1.0)
        return (probability if op in probability.OPERATIONS else matrices).computed(self, term, args)

    def _piecewise(self, term: Expr, around: tuple[Any, ...]) -> Any:
        test = term.args[0]
        if test.op in COMPARISONS and test.args[1].op == "num" and _is_exact(test.args[0]):
            left = self.value(test.args[0], around)
            holds, lost = getattr(operator, test.op)(left, _number(test.args[1])), 0 * left
        else:
            holds, lost = (margin := self.value(test, around)) > 0, 0 * margin
            if test.op in COMPARISONS and test.args[0].op == test.args[1].op == "exp":  # both may underflow
                holds = self.margin(test.op, *(self.value(x.args[0], around) for x in test.args)) > 0
        if not holds.ndim and not lost:
            return self.value(term.args[1 if holds else 2], around)
        holds, lost = (each[..., None, None] if term.sort.shape else each for each in (holds, lost))
        result = np.where(holds, self.value(term.args[1], around), self.value(term.args[2], around)) + lost
        self.work += 0.005 + result.size * 4e-6
        return result

    def _applied(self, term: Expr, around: tuple[Any, ...]) -> Any:
        head, x = term.args[0], self.value(term.args[1], around)
        result = self.value(head, around)(x)
        if head.op == "var" and head.name in self.domains and term.sort == NUMBER:
            return np.where(self.value(self.domains[head.name])(x) > 0, result, np.nan)
        return result

    def _gradient(self, f: Callable[[Any], Any], x: Any, sort: Sort) -> Any:
        self.tolerance = max(self.tolerance, 1e-7)
        if sort == NUMBER:
            return (f(x + _STEP) - f(x - _STEP)) / (2 * _STEP)
        rows, columns = self.size(sort)
        steps = _STEP * np.eye(rows * columns).reshape(-1, rows, columns)
        slopes = np.stack([(f(x + step) - f(x - step)) / (2 * _STEP) for step in steps], -1)
        return slopes.reshape(*slopes.shape[:-1], rows, columns)

    def _named(self, name: str) -> Any:
        term = self.terms[name]
        if term.op != "lambda" or not is_recursive(name, self.terms):
            return self.value(term)
        return lambda k: self._term(name, k)

    def _term(self, name: str, k: Any) -> Any:
        """A term of a recursion, from a list that grows as it is needed."""
        test, first, following = self.terms[name].args[1].args
        start, found = int(test.args[1].number), self._recursions.setdefault(name, [])
        last = int(min(np.nanmax(np.append(k, start)) - start, _LONGEST_RECURSION))
        depth, self.depth = self.depth, 0
        while len(found) < last:
            found.append(self.value(following, (np.float64(start + len(found) + 1),)))
        self.depth = depth
        if not k.ndim:
            return found[last - 1] if last > 0 else self.value(first, (k,))
        if last < 1:
            return self.value(first, (k,))
        trailing = 2 * bool(following.sort.shape)
        shape = np.broadcast_shapes((1,) * (1 + trailing), *(each.shape for each in found[:last]))
        listed = np.stack([np.broadcast_to(each, shape) for each in found[:last]])
        places = np.nan_to_num(k - start - 1).clip(0, last - 1).astype(int)
        k = k[..., None, None] if trailing else k
        later = np.where(k - start > last, np.nan, listed[places, np.arange(shape[0])])
        self.work += 0.003 * last
        return np.where(k <= start, self.value(first, (k[..., 0, 0] if trailing else k,)), later)


def is_recursive(name: str, terms: Mapping[str, Expr]) -> bool:
    """Whether a name's term mentions that name, directly or not."""
    return name in mentioned(terms[name], terms)


def mentioned(term: Expr, terms: Mapping[str, Expr]) -> set[str]:
    """The names in a term, and in the terms that those stand for."""
    found, pending = set(), set(term.variables)
    while pending:
        found |= pending
        pending = {name for each in pending if each in terms for name in terms[each].variables} - found
    return found


def _is_exact(term: Expr) -> bool:
    """Whether it is an index or a throw of a die, which rounding cannot have moved."""
    return term.op == "bound" or term.variables == {NUMBERING.name}


def _both(first: Any, second: Any) -> Any:
    """The second need have no value where the first is false."""
    return np.where(first <= 0, np.fmin(first, second), np.minimum(first, second))
