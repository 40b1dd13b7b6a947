"""Paths to the ends of a domain, and how the ratio of two terms behaves along them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from ....numerics.enclosure.arithmetic.balls import arb
from ....theory.terms.binders import fresh, reduced
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ....theory.terms.sorts import NUMBER, sequence
from ....theory.terms.tree import Expr, call, num, var
from ...kernel.growth import large_on_a_path
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Point, Problem
from ..reduction.shapes import has_structure
from ..solving import bounds_from
from .estimates import Estimates, log_size

_MOST_PATHS, _MOST_CHOICES = 250, 4000
_SLACK = 1.5  # the logarithm of the factor by which a rate is set too low, to ease its proof
_LATE = 100  # a start that is past the irregular first terms of most sums
FAR = (10**6, 10**12, 10**24, 10**48)
NEAR = (1, 2, 3, 4, 10, 16, 100, 10**4)


@dataclass(frozen=True)
class Ratio:
    """The sides of one order of growth, with the definitions written out."""

    problem: Problem
    link: Expr
    estimates: Estimates
    left: Expr
    right: Expr
    hypotheses: Expr

    @staticmethod
    def of(problem: Problem, link: Expr, estimates: Estimates) -> Ratio:
        conditions = [
            each for x, d in problem.over.items() if isinstance(d, Domain) for each in d.conditions(x)
        ]
        parts = (*link.args, Expr("and", *conditions, *problem.given))
        return Ratio(problem, link, estimates, *(reduced(problem.at(part, {})) for part in parts))

    @property
    def t(self) -> Expr:
        names = {*self.problem.over, *self.problem.definitions}
        return fresh(next((name for name in "tsu" if name not in names), "t"), names)

    def at(self, point: dict[str, arb]) -> float | None:
        """log(left / right): -oo where any constant will do, oo where none will, None if it is not known."""
        if not self.estimates.holds(self.hypotheses, point):
            return None
        left, right = self.estimates.value(self.left, point), self.estimates.value(self.right, point)
        if left is None or right is None:
            return None
        return -math.inf if not left > 0 else log_size(left / right) if right > 0 else math.inf

    def point(self, path: Point, t: int) -> dict[str, arb]:
        values = {x: self.estimates.value(path[x], {self.t.name: arb(t)}) for x in path}
        return {name: value for name, value in values.items() if value is not None}

    def along(self, path: Point, t: int) -> float | None:
        return self.at(self.point(path, t))

    def is_unbounded(self, path: Point) -> bool:
        """Whether the ratio seems to grow, at least as fast as log log t."""
        logs: list[float] = []
        for t in FAR:
            value = self.along(path, t)
            if value is None or value == -math.inf or (logs and value < min(logs[-1] + 0.03, 1e299)):
                return False
            logs.append(value)
        return logs[-1] > 1e299 or logs[3] - logs[2] > 0.72 * (logs[2] - logs[1])


def paths(ratio: Ratio, *, free: bool = False) -> Iterator[Point]:
    """The plainest first. Unless they are ``free``, they keep still what the constant may depend on."""
    problem, t = ratio.problem, ratio.t
    domains = {name: _domain(where) for name, where in problem.over.items()}
    if None in domains.values():
        return
    large, fixed = large_on_a_path(problem, ratio.link), () if free else problem.constant_depends_on
    options = [
        [*_moves(domain, t, name in large, name in fixed), *_to_the_edge(ratio, name, domain)]
        for name, domain in domains.items()
        if domain is not None
    ]
    seen: set[tuple[Expr, ...]] = set()
    for choice in itertools.islice(_by_rank(options), _MOST_CHOICES):
        path = _resolved(dict(zip(problem.over, choice, strict=True)), t)
        if path is None or any(t.name in path[name].variables for name in fixed):
            continue
        far = ratio.point(path, FAR[0])
        fits = all(name in far and far[name] > 2 for name in large)
        if fits and (key := tuple(path.values())) not in seen:
            seen.add(key)
            yield path
            if len(seen) >= _MOST_PATHS:
                return


def _domain(where: Domain | Kind) -> Domain | None:
    """That of a number, or of the terms of a sequence."""
    if isinstance(where, Domain):
        return where
    return (where.values or Domain()) if where.sort == sequence(NUMBER) else None


Move = tuple[int, Expr]
"""How odd a value is, and the value, in t and in other variables."""


def _moves(domain: Domain, t: Expr, large: bool, fixed: bool) -> Iterator[Move]:
    lo, hi = domain.lo, domain.hi
    if domain.integer:
        lo = lo and (call("floor", lo) + 1 if domain.lo_open else call("ceil", lo))
        hi = hi and (call("ceil", hi) - 1 if domain.hi_open else call("floor", hi))
    if not large:
        if lo is not None and hi is not None:
            yield int(domain.integer), call("floor", (lo + hi) / 2) if domain.integer else (lo + hi) / 2
        else:
            yield 0, lo + 1 if lo is not None else hi - 1 if hi is not None else num(1)
            yield from [(2, lo + 3)] if lo is not None else []
        closed = ((lo, domain.lo_open), (hi, domain.hi_open))
        yield from (
            (1, end) for end, is_open in closed if end is not None and (domain.integer or not is_open)
        )
    if fixed:
        return
    for rank, step in ((0, t), (2, t**2), (3, 2 * t), (4, t**4), (4, 2**t)):
        rank += not large
        if hi is None or hi.variables:
            yield rank + (hi is not None), step
        if hi is None and lo is not None and lo.variables:
            yield rank + 1, lo + step
        if lo is None and not large:
            yield rank + 1, -step
        if not domain.integer and not large and step != 2 * t:
            yield from [(rank, lo + 1 / step)] if lo is not None else [(rank + 1, 1 / step)]
            yield from [(rank + 1, hi - 1 / step)] if hi is not None else []


def _to_the_edge(ratio: Ratio, name: str, domain: Domain) -> Iterator[Move]:
    """Values at which a hypothesis is tight, or nearly so."""
    plain = [each for each in ratio.hypotheses.args if not has_structure(each)]
    context = Context(ratio.problem.integers).assume(*plain)
    large = [x for x, where in ratio.problem.over.items() if isinstance(where, Domain) and where.hi is None]
    far = context.assume(*(call("ge", var(x), 3) for x in large))
    context = context if far.absurd else far
    for fact in plain:
        if name in fact.variables and fact not in domain.conditions(name):
            for bound in bounds_from(context, fact, name):
                edge, above = bound.args[1], bound.op[0] == "g"
                if bound.op not in ("lt", "gt"):
                    yield (
                        1 + domain.integer,
                        call("ceil" if above else "floor", edge) if domain.integer else edge,
                    )
                if not domain.integer:
                    yield 2, edge * 2 if above else edge / 2


def _by_rank(options: list[list[Move]]) -> Iterator[tuple[Expr, ...]]:
    def of_rank(rank: int, rest: list[list[Move]]) -> Iterator[tuple[Expr, ...]]:
        if not rest:
            yield from [()] * (not rank)
            return
        for own, move in rest[0]:
            if own <= rank:
                yield from ((move, *others) for others in of_rank(rank - own, rest[1:]))

    return itertools.chain.from_iterable(of_rank(rank, options) for rank in range(12))


def _resolved(moves: Point, t: Expr) -> Point | None:
    """The path in its parameter alone. None if its values refer to each other in a circle."""
    path: Point = {}
    for _ in moves:
        for name, move in moves.items():
            if name not in path and move.variables <= {t.name, *path}:
                path[name] = move.substitute(path)
    return {name: path[name] for name in moves} if len(path) == len(moves) else None


def tidied(value: Expr, t: Expr, integer: bool) -> Expr:
    """A value without needless floors and sums of numbers."""
    if not any(node.op in ("floor", "ceil", "add", "sub") for node in value.nodes()):
        return value
    try:
        context = Context(frozenset([t.name] * integer)).assume(call("ge", t, 1))
        return min(context.form(value).expr, value, key=lambda each: each.size)
    except GIVES_UP:
        return value


def rates(ratio: Ratio, path: Point) -> Iterator[tuple[Expr, int]]:
    """Rates that the ratio seems to exceed, each from some t on. All but the first start late."""
    t, log = ratio.t, call("log", ratio.t)
    logs = {x: ratio.along(path, x) for x in (*NEAR, *FAR)}
    slope = ((logs[FAR[3]] or 0) - (logs[FAR[2]] or 0)) / math.log(FAR[2])
    power = Fraction(slope + 0.01).limit_denominator(12) if slope < 1 else Fraction(1)
    shapes = [t] if power >= 1 else [call("sqrt", t) if power * 2 == 1 else t**power] if power > 0 else []
    found = False
    large = [var(name) for name in large_on_a_path(ratio.problem, ratio.link)]
    for shape in (*shapes, log, call("sqrt", log), call("log", log), call("sqrt", call("log", log))):
        room = {}
        for x, value in logs.items():
            size = ratio.estimates.value(shape, {t.name: arb(x)})
            if value is not None and size is not None and value > -math.inf:
                sizes = [log_size(ratio.point(path, x).get(name.name, arb(0))) for name in large]
                room[x] = min([value, *sizes]) - log_size(size) if size > 0 else math.inf
        if room.keys() >= set(FAR) and room[FAR[3]] > min(room[FAR[2]], 1e200) - 0.04:
            wanted = min(0, *(room[x] - 2 for x in FAR))
            starts = [x for x in logs if all(room.get(y, -math.inf) > wanted for y in logs if y >= x)]
            late = next(x for x in starts if x >= _LATE)
            for start in dict.fromkeys([late] if found else [starts[0], late]):
                if (least := min(room[x] for x in logs if x >= start)) > -200:
                    found = True
                    yield shape if least > _SLACK else shape / round_up(math.exp(_SLACK - least)), start


def round_up(value: float) -> int:
    """The least of 1, 2, 3, 4, 5, 10, 20, ... that is at least a value."""
    ladder = (digit * 10**power for power in itertools.count() for digit in (1, 2, 3, 4, 5))
    return next(each for each in ladder if each >= value)
