"""An expression in one variable, compiled for its values, its kinks and its chords."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from inspect import isroutine
from typing import Any, NamedTuple, cast

import numpy as np
from flint import arb, fmpq

from ..theory.caching import cached_property
from ..theory.errors import InputError
from ..theory.notation import Expr, read_expression, var
from ..theory.terms.tree import COMPARISONS
from .enclosure import Enclosure, Evaluator, ToleranceError, ball, enclose, on_arrays, precision
from .enclosure.algebra.rationals import simplest_between
from .enclosure.arithmetic import intervals as iv
from .enclosure.arithmetic.balls import current_bits

U = var("u")
SAMPLES = 2049


class Chord(NamedTuple):
    """On its interval the curve is between ``line(u) - below`` and ``line(u) + above``."""

    intercept: fmpq
    slope: fmpq
    below: fmpq
    above: fmpq

    def line(self, u: fmpq) -> fmpq:
        return self.intercept + self.slope * u

    @property
    def thickness(self) -> fmpq:
        return self.below + self.above


@dataclass(frozen=True)
class Curve:
    """An expression in u."""

    expr: Expr

    @staticmethod
    def read(source: Any) -> Curve:
        """Text or a SymPy expression in one variable, whatever its name."""
        if isroutine(source) or isinstance(source, np.ufunc):
            raise InputError("a Python function cannot be enclosed: give text such as 'exp(-u)', or SymPy")
        expr = read_expression(cast(Any, source), None)
        if len(expr.variables) > 1:
            names = ", ".join(sorted(expr.variables))
            raise InputError(f"{expr!r} must be a function of one variable, and it has {names}")
        return Curve(expr.substitute(dict.fromkeys(expr.variables, U)))

    def __getstate__(self) -> dict[str, Any]:
        return {"expr": self.expr}  # what is compiled does not pickle

    @cached_property
    def floats(self) -> Callable[[Any], Any]:
        """The values on an array, in floats."""
        return on_arrays(self.expr, ["u"])

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self.expr, ["u"])

    def enclose(self, u: Any, bits: int = 160) -> Enclosure:
        """The value at a number or over an enclosure: exact where it is plainly rational."""
        return enclose(self.expr, {"u": u}, bits)

    def ball(self, u: arb) -> arb:
        """The value on a narrow ball, quickly. Call it inside ``precision``."""
        value = self._evaluator.at([u])
        return iv.as_ball(self._range(u.lower(), u.upper())) if value is None else value

    def near(self, u: fmpq) -> fmpq:
        """The value to the current precision, with no guarantee."""
        return _exact(self.ball(arb(u)).mid())

    def _range(self, a: arb, b: arb, depth: int = 24) -> iv.Interval:
        """Finite bounds on the values where there are any."""
        whole = self._evaluator.range([(a, b, 0)])
        if iv.is_bounded(whole):
            return whole
        if depth == 0:
            raise ToleranceError(f"cannot bound {self.expr!r} near u = {float(a)}")
        middle = ((a + b) / 2).mid()
        left, right = self._range(a, middle, depth - 1), self._range(middle, b, depth - 1)
        return min(left[0], right[0]), max(left[1], right[1]), 0

    def chord(self, a: fmpq, b: fmpq) -> Chord:
        """A thin band around the curve on [a, b]. Call it inside ``precision``.

        Its thickness is of second order in b - a where the curve is smooth, and of first order at a kink.
        """
        left, right, width = arb(a), arb(b), arb(b - a)
        box = [(left.lower(), right.upper(), 0)]
        chords: list[Chord] = []
        if a < b and (sag := self._sag(box, width)) is not None:
            start, end = self.ball(left), self.ball(right)
            first, last = _exact(start.mid()), _exact(end.mid())
            noise = _exact(max(abs(start - first).upper(), abs(end - last).upper()))
            slope = (last - first) / (b - a)
            chords.append(Chord(first - slope * a, slope, sag[0] + noise, sag[1] + noise))
            if 8 * chords[0].thickness <= abs(slope) * (b - a):
                return chords[0]
        lo, hi = map(_exact, self._range(*box[0][:2])[:2], (-1, 1))
        chords.append(Chord((lo + hi) / 2, fmpq(0), (hi - lo) / 2, (hi - lo) / 2))
        return min(chords, key=lambda chord: chord.thickness)

    def _sag(self, box: list[iv.Interval], width: arb) -> tuple[fmpq, fmpq] | None:
        """How far the curve can be below and above its chord."""
        bend = self._evaluator.curvature(box, "u")
        if bend is not None and iv.is_bounded(bend):
            below, above = (_exact((k * width * width / 8).upper()) for k in (bend[1], -bend[0]))
            return max(below, fmpq(0)), max(above, fmpq(0))
        slopes = self._evaluator.gradient(box)
        if slopes is None or not iv.is_bounded(slopes[0]):
            return None
        either = _exact(((slopes[0][1] - slopes[0][0]) * width / 4).upper())
        return either, either

    def kinks(self, lo: Fraction, hi: Fraction, bits: int = 128) -> list[Fraction]:
        """Places where an ``abs``, ``max``, ``min`` or case seems to switch. They suggest where to cut."""
        found: set[Fraction] = set()
        for guard in map(Curve, dict.fromkeys(self._guards())):
            grid = np.linspace(float(lo), float(hi), SAMPLES)
            signs = np.sign(guard.floats(grid))
            for i in np.flatnonzero(np.abs(np.diff(signs)) > 0).tolist():
                found.add(
                    guard._root(float(grid[i]), float(grid[i + 1]), bool(signs[i] < signs[i + 1]), bits)
                )
        return sorted(u for u in found if lo < u < hi)

    def _guards(self) -> Iterator[Expr]:
        for node in self.expr.nodes():
            if node.variables and node.op == "abs":
                yield node.args[0]
            elif node.variables and node.op in {"max", "min", *COMPARISONS}:
                for k in range(1, len(node.args)):
                    yield node.args[k] - (node.args[0] if k == 1 else Expr(node.op, *node.args[:k]))

    def _root(self, left: float, right: float, rising: bool, bits: int) -> Fraction:
        """Where the sign changes between two floats: the simplest fraction that bisection leaves."""
        slack = Fraction(right - left) / 2**20
        a, b = Fraction(left) - slack, Fraction(right) + slack
        with precision(bits + 32):
            for step in range(bits):
                if step in (0, 16, 48) and self.ball(ball(guess := simplest_between(a, b))).contains(0):
                    return guess
                middle = (a + b) / 2
                a, b = (a, middle) if (self.ball(ball(middle)) > 0) == rising else (middle, b)
        return simplest_between(a, b)


def _exact(value: arb, outward: int = 1) -> fmpq:
    """A ball of radius 0 as a rational. One far below the precision is rounded up, or down for -1."""
    tiny = arb(2) ** (-8 * current_bits())
    if abs(value) < tiny and not value.is_zero():
        return (outward * tiny).fmpq() if (value > 0) == (outward > 0) else fmpq(0)
    return value.fmpq()
