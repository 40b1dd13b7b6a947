"""Points that meet a goal's facts, in ball arithmetic. They steer the search, and decide nothing."""

from __future__ import annotations

import math
import operator
import random
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

from flint import arb

from ...numerics.deadline import checkpoint
from ...numerics.enclosure.arithmetic.balls import precision
from ...numerics.enclosure.number import ball
from ...theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE, SIGNS, gap
from ...theory.terms.tree import COMPARISONS, Expr, num, var
from ..kernel.normal_form.context import Context
from .solving import bounds_from

BITS = 160
TIE, NO_VALUE = 8, 16
"""Besides the three signs: a ball around 0, and nan."""
Coordinates = list[float]
_NAN, _ZERO, _HALF, _ONE = arb.nan(), arb(0), arb(0.5), arb(1)


def _power(base: arb, exponent: arb) -> arb:
    if not base.contains(_ZERO):
        return base**exponent
    if exponent.is_zero() or not base.is_finite():
        return _ONE if base.is_finite() else _NAN
    return arb(0, abs(base).upper() ** exponent if not base.is_zero() else 0) if exponent > 0 else _NAN


def _binomial(n: arb, k: arb) -> arb:
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


ON_BALLS: dict[str, Callable[..., Any]] = {
    **{"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv},
    **{"neg": operator.neg, "abs": abs, "pow": _power, "binomial": _binomial},
    "factorial": lambda x: (x + 1).gamma(),
    "sqrt": lambda x: _power(x, _HALF) if x.contains(_ZERO) else x.sqrt(),
}


def _sign(value: arb) -> int:
    if value > _ZERO:
        return POSITIVE
    return (
        NEGATIVE if value < _ZERO else NOUGHT if value.is_zero() else TIE if value.is_finite() else NO_VALUE
    )


class Cloud:
    """Some points, as a column of balls for each variable and for each term that was asked about."""

    def __init__(self, columns: dict[Expr, list[arb]], coordinates: Sequence[Coordinates]) -> None:
        self.columns, self.coordinates = columns, coordinates

    def __len__(self) -> int:
        return len(self.coordinates)

    def values(self, term: Expr) -> list[arb]:
        checkpoint()
        with precision(BITS):
            return self._values(term)

    def _values(self, term: Expr) -> list[arb]:
        if (column := self.columns.get(term)) is not None:
            return column
        if not term.args:
            column = [arb.pi() if term.op == "pi" else ball(term.number)] * len(self)
        elif term.op == "piecewise":
            options = zip(self.truths(term.args[0]), *map(self._values, term.args[1:]), strict=True)
            column = [
                _NAN if test is None else then if test else otherwise for test, then, otherwise in options
            ]
        else:
            rule, args = ON_BALLS.get(term.op) or getattr(arb, term.op), list(map(self._values, term.args))
            column = (
                list(map(rule, *args)) if len(args) <= 2 else reduce(lambda a, b: list(map(rule, a, b)), args)
            )
        self.columns[term] = column
        return column

    def signs(self, term: Expr) -> list[int]:
        return list(map(_sign, self.values(term)))

    def sign(self, term: Expr) -> int:
        """The set of signs that were clearly seen."""
        return reduce(operator.or_, self.signs(term), 0) & ~(TIE | NO_VALUE)

    def truths(self, formula: Expr, *, ties: bool = True) -> list[bool | None]:
        """None where it is undefined, and at a tie unless ties are taken to be exact."""
        if formula.op in COMPARISONS:
            wanted = SIGNS[formula.op]
            table = {sign: bool(sign & wanted) for sign in (NEGATIVE, NOUGHT, POSITIVE)}
            table |= {TIE: table[NOUGHT]} if ties else {}
            return list(map(table.get, self.signs(gap(formula))))
        if formula.op == "not":
            return [None if truth is None else not truth for truth in self.truths(formula.args[0], ties=ties)]
        going = formula.op == "and"
        result: list[bool | None] = [going] * len(self)
        for arg in formula.args:
            result = [
                new if old is going else old
                for old, new in zip(result, self.truths(arg, ties=ties), strict=True)
            ]
        return result

    def moderate_first(self) -> list[int]:
        """The rows in their order, but those with a huge or a tiny value last."""
        with precision(BITS):
            columns = [
                [abs(float(x)) for x in column] for term, column in self.columns.items() if term.op == "var"
            ]
        return sorted(
            range(len(self)), key=lambda row: any(x[row] > 1e4 or 0 < x[row] < 1e-4 for x in columns)
        )

    def where(self, kept: Iterable[object]) -> Cloud:
        rows = [index for index, keep in enumerate(kept) if keep]
        columns = {
            term: [column[i] for i in rows] for term, column in self.columns.items() if term.op == "var"
        }
        return Cloud(columns, [self.coordinates[i] for i in rows])


class Chart:
    """A map from unconstrained coordinates onto a domain: each variable between bounds set by earlier ones.

    An infinite coordinate is a closed end. Facts that bound no variable are met only by luck.
    """

    def __init__(self, context: Context, facts: Sequence[Expr], names: Iterable[str]) -> None:
        self.facts, self.integers = facts, context.integers
        self.bounds: dict[str, list[Expr]] = {}
        left, names = list(facts), sorted(names)
        solved = {(fact, name): bounds_from(context, fact, name) for fact in facts for name in fact.variables}

        def merit(name: str) -> tuple[int, ...]:
            """How well it serves as the last variable to be drawn."""
            own = [fact for fact in left if name in fact.variables]
            missed = [fact for fact in own if not solved[fact, name] and len(fact.variables) > 1]
            equations = sum(fact.op == "eq" for fact in own)
            cost = sum(bound.size for fact in own for bound in solved[fact, name])
            return (
                -sum(fact.op == "eq" for fact in missed) - max(equations - 1, 0),
                -len(missed),
                name not in self.integers,
                -cost,
            )

        while names:
            names.remove(last := max(reversed(names), key=merit))
            self.bounds = {
                last: [b for f in left if last in f.variables for b in solved[f, last]],
                **self.bounds,
            }
            left = [fact for fact in left if last not in fact.variables]
        self.names = list(self.bounds)
        # What later variables imply, such as x <= 1 from x <= y <= 1.
        for name, bounds in self.bounds.items():
            lo, hi, lo_open, hi_open = context.range(context.form(var(name)))
            for end, op in ((lo, "gt" if lo_open else "ge"), (hi, "lt" if hi_open else "le")):
                if not isinstance(end, float) and not any(b.op[0] in (op[0], "e") for b in bounds):
                    bounds.append(Expr(op, var(name), num(end)))

    def draw(self, rng: random.Random, count: int, reach: Sequence[float] = (25,)) -> list[Coordinates]:
        """Mostly moderate points, with some at the ends and some far out."""

        def coordinate(wild: float) -> float:
            roll = rng.random()
            if roll < 0.16:
                return math.inf if roll < 0.05 else -math.inf if roll < 0.14 else 0.0
            return rng.gauss(
                0, 1.4 if roll > wild else 4 if roll > 0.16 + (wild - 0.16) / 3 else rng.choice(reach)
            )

        wilds = (rng.choice((0.16, 0.4, 0.4, 1.0)) for _ in range(count - 3))
        corners = [[u] * len(self.names) for u in (0.0, -math.inf, math.inf)]
        return [*corners, *([coordinate(wild) for _ in self.names] for wild in wilds)]

    def cloud(self, coordinates: Sequence[Coordinates]) -> Cloud:
        """The points with these coordinates, whether or not they meet the facts."""
        cloud = Cloud({}, coordinates)
        with precision(BITS):
            for axis, (name, bounds) in enumerate(self.bounds.items()):
                if equations := [bound for bound in bounds if bound.op == "eq"]:
                    cloud.columns[var(name)] = cloud.values(equations[0].args[1])
                    continue
                whole = name in self.integers
                lows, highs = (self._ends(cloud, bounds, sense, whole) for sense in "gl")
                column = [_place(u[axis], *ends) for u, *ends in zip(coordinates, lows, highs, strict=True)]
                cloud.columns[var(name)] = [(x + 0.5).mid().floor() for x in column] if whole else column
        return cloud

    @staticmethod
    def _ends(cloud: Cloud, bounds: list[Expr], sense: str, whole: bool) -> list[tuple[arb, bool] | None]:
        """The tightest bound on one side at each point, and whether it is closed."""
        best: list[tuple[arb, bool] | None] = [None] * len(cloud)
        for bound in (bound for bound in bounds if bound.op[0] == sense):
            closed, s = bound.op[1] == "e", _ONE if sense == "g" else -_ONE
            for i, value in enumerate(cloud.values(bound.args[1])):
                if whole:
                    value = s * ((s * value).lower().ceil() if closed else (s * value).upper().floor() + 1)
                if value.is_finite() and ((old := best[i]) is None or s * value > s * old[0]):
                    best[i] = value, closed or whole
        return best

    def feasible(self, cloud: Cloud) -> list[bool | None]:
        meets = cloud.truths(Expr("and", *self.facts))
        for name in self.integers.intersection(self.names):
            with precision(BITS):
                meets = [
                    m and x.rad() < 1e-9 and x.contains_integer()
                    for m, x in zip(meets, cloud.columns[var(name)], strict=True)
                ]
        return meets

    def sample(self, rng: random.Random, count: int) -> Cloud:
        """About this many points that meet the facts, or fewer if they are hard to find."""
        kept: list[Coordinates] = []
        for attempt in range(5):
            fresh = self.draw(rng, count)
            if kept and attempt > 1:  # stay near what worked
                mixed = zip(fresh, rng.choices(kept, k=len(fresh)), strict=True)
                fresh = [
                    [a if rng.random() < 0.3 else b + rng.gauss(0, 0.5) for a, b in zip(*pair, strict=True)]
                    for pair in mixed
                ]
            cloud = self.cloud(fresh)
            meets = self.feasible(cloud)
            if not attempt and sum(map(bool, meets)) > 0.6 * count:
                return cloud.where(meets)
            kept += [u for u, meet in zip(fresh, meets, strict=True) if meet]
            if len(kept) > 0.6 * count:
                break
        return self.cloud(kept)


def _place(u: float, low: tuple[arb, bool] | None, high: tuple[arb, bool] | None) -> arb:
    if math.isinf(u):
        end = (high if u > 0 else low) or high or low
        if end is not None and end[1]:
            return end[0]
        u = math.copysign(12, u)
    if low is None or high is None:
        if (end := low or high) is None:
            return (2 * arb(u).sinh()).mid()
        step = arb(u).exp() if low else -1 / arb(u).exp()
        return (step if end[0].is_zero() else step * (_ONE + abs(end[0]) / 8) + end[0]).mid()
    width = high[0] - low[0]
    odds = arb(u).exp() if not width > 32 else (u * (1 + width.log() / 8)).exp() / width.sqrt()
    return (low[0] + width * odds / (1 + odds)).mid() if width > 0 else low[0]
