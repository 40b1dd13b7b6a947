"""Rough values of terms at points that may be astronomically far out. They decide nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, reduce

from ....numerics.deadline import checkpoint
from ....numerics.enclosure.arithmetic.balls import arb, precision
from ....numerics.enclosure.number import ball
from ....theory.terms.binders import is_infinite
from ....theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE, SIGNS
from ....theory.terms.tree import COMPARISONS, Expr
from ..sampling import ON_BALLS

BITS = 400
_EXACTLY = 12  # terms at each end of a long sum
_FAR = arb(2) ** 330  # stands for an infinite end
_HALVINGS = 7
Function = Callable[[arb], arb]


class Estimates:
    """Values in ball arithmetic, but for long sums and integrals, which are off by a few percent."""

    def __init__(self, work: int) -> None:
        self.work = work
        """How many more nodes may be evaluated."""

    def value(self, term: Expr, point: Mapping[str, arb]) -> arb | None:
        """None if it has none, if rounding has swamped it, or if it is beyond these estimates."""
        checkpoint()
        with precision(BITS), suppress(ArithmeticError, ValueError):
            value = self._value(term, point, ())
            if value.is_finite() and (value.is_zero() or value.rel_accuracy_bits() > 8):
                return value
        return None

    def holds(self, formula: Expr, point: Mapping[str, arb]) -> bool:
        with precision(BITS), suppress(ArithmeticError, ValueError):
            return self._holds(formula, point, ())
        return False

    def _holds(self, formula: Expr, point: Mapping[str, arb], bound: tuple[arb, ...]) -> bool:
        if formula.op in COMPARISONS:
            left, right = (self._value(side, point, bound) for side in formula.args)
            if not (left - right).is_finite():
                raise ArithmeticError
            return bool(
                SIGNS[formula.op] & (POSITIVE if left > right else NEGATIVE if left < right else NOUGHT)
            )
        if formula.op == "forall":  # at a few indices, if it is over integers
            ends = formula.args[0].args if formula.args[0].op == "range" else ()
            start = self._value(ends[0], point, bound) if ends and not is_infinite(ends[0]) else arb(1)
            steps = () if not ends else (0, 1, 100) if is_infinite(ends[1]) else (0,)
            return all(self._holds(formula.args[1].args[1], point, (start + i, *bound)) for i in steps)
        parts = (self._holds(part, point, bound) for part in formula.args)
        if formula.op not in ("and", "or", "not"):
            raise ArithmeticError
        return all(parts) if formula.op == "and" else any(parts) == (formula.op == "or")

    def _value(self, term: Expr, point: Mapping[str, arb], bound: tuple[arb, ...]) -> arb:
        self.work -= 1
        op, args = term.op, term.args
        if self.work < 0 or term.sort.name != "number":
            raise ArithmeticError
        if op == "num":
            return _number(term)
        if op == "bound":
            return bound[int(term.number)]
        if op == "var" and term.name in point:
            return point[term.name]
        if op == "apply" and args[0].name in point:  # a constant sequence
            return point[args[0].name]
        if op == "pi":
            return arb.pi()
        if op == "piecewise":
            return self._value(args[1 if self._holds(args[0], point, bound) else 2], point, bound)
        if args and args[-1].op == "lambda":
            where = args[0].args[0] if args[0].op == "counting" else args[0]
            if where.op not in ("range", "lebesgue"):
                raise ArithmeticError
            lo, hi = (
                (_FAR if end.op == "oo" else -_FAR) if is_infinite(end) else self._value(end, point, bound)
                for end in where.args
            )
            return _bound(op, where.op, lambda x: self._value(args[1].args[1], point, (x, *bound)), lo, hi)
        if (rule := ON_BALLS.get(op) or getattr(arb, op, None)) is None or not args:
            raise ArithmeticError
        values = [self._value(arg, point, bound) for arg in args]
        return rule(*values) if len(values) <= 2 else reduce(rule, values)


@cache
def _number(term: Expr) -> arb:
    return ball(term.number)


def _bound(op: str, where: str, f: Function, lo: arb, hi: arb) -> arb:
    if not (hi - lo).rad() < 1:
        raise ArithmeticError
    if where == "lebesgue":
        a, b = sorted((lo, hi))
        margin = min(each for each in (b - a, abs(a), abs(b), arb(1)) if not each.is_zero()) / 10**12
        return _integral(f, a, b, margin) * (hi - lo).sgn() if a < b else arb(0)
    if op == "integral":
        return _sum(f, lo, hi)
    if op == "product":
        return _sum(lambda k: f(k).log(), lo, hi).exp()
    steps = [((hi - lo + 1) ** (i / 16)).mid().floor() - 1 for i in range(17)]
    values = [f(k) for step in steps for k in (lo + step, hi - step)]
    return (max if op in ("sup", "maximum") else min)(values)


def _sum(f: Function, lo: arb, hi: arb) -> arb:
    if hi - lo < 3 * _EXACTLY:
        return sum((f(lo + i) for i in range(round(float((hi - lo + 1).max(arb(0)))))), arb(0))
    ends = sum((f(lo + i) + f(hi - i) for i in range(_EXACTLY)), arb(0))
    return ends + _integral(f, lo, hi, arb(_EXACTLY - 0.5))


def _integral(f: Function, lo: arb, hi: arb, margin: arb) -> arb:
    """Without a margin at each end. Each half is taken in the logarithm of the distance from its end."""
    a, b = float(margin.log()), float(((hi - lo) / 2).log())
    if lo == -_FAR and hi == _FAR:
        return _integral(f, lo, arb(0), margin) + _integral(f, arb(0), hi, margin)

    def g(u: float) -> arb:
        step = arb(u).exp()
        return (f(lo + step) + f(hi - step)) * step

    knots = [a + (b - a) * share for share in (0, 0.05, 0.3, 0.7, 1)]
    values = [*map(g, knots)]
    negligible = max(map(abs, values)) / 1000
    pieces = zip(knots, knots[1:], values, values[1:], strict=False)
    return sum((_refined(g, *piece, negligible, _HALVINGS) for piece in pieces), arb(0))


def _refined(g: Callable[[float], arb], a: float, b: float, ga: arb, gb: arb, small: arb, depth: int) -> arb:
    middle = (a + b) / 2
    gm = g(middle)
    halves = _exponential(middle - a, ga, gm) + _exponential(b - middle, gm, gb)
    if not depth or not abs(halves - _exponential(b - a, ga, gb)) > abs(halves) / 50 + small:
        return halves
    return _refined(g, a, middle, ga, gm, small, depth - 1) + _refined(g, middle, b, gm, gb, small, depth - 1)


def _exponential(width: float, left: arb, right: arb) -> arb:
    """The integral of the exponential through two values, or else of the line."""
    if left * right > 0 and abs(rise := (right / left).log()) > 1e-3:
        return width * (right - left) / rise
    return width * (left + right) / 2


def log_size(value: arb) -> float:
    """The logarithm of a positive value, within the range of floats."""
    with precision(64):
        return max(min(float(value.log()), 1e300), -1e300) if value > 0 else -math.inf
