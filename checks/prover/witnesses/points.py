"""The search for a point at which a goal fails, and for the simplest exact form of that point."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from flint import arb

from ....numerics.enclosure.algebra.rationals import simplest_between
from ....numerics.enclosure.arithmetic.balls import fraction, precision
from ....numerics.enclosure.number import ball
from ....theory.errors import InputError
from ....theory.terms.logic import gap, lift_piecewise, negation
from ....theory.terms.rationals import rational_value
from ....theory.terms.tree import COMPARISONS, PI, Expr, call, num, var
from ...kernel.normal_form.context import Context
from ...kernel.problem import Point, Problem
from ..sampling import BITS, Chart, Cloud, Coordinates

Scored = tuple[tuple[float, float], Coordinates]  # by how far it misses the facts, and then by its margin
_CHAINS, _BROOD = 4, 12
_DIGITS = (0, 1, 2, 3, 5, 8, 12, 20, 30, 45)


def corners(problem: Problem) -> Iterator[Point]:
    """Exact points with each variable at its lower end, and at its upper end, where it has one."""
    for turn in (1, -1):
        point: Point = {}
        for name, domain in problem.over.items():
            ends = [(domain.lo, domain.lo_open, 1), (domain.hi, domain.hi_open, -1)][::turn]
            end, is_open, inward = next((each for each in ends if each[0] is not None), (None, False, 0))
            value = problem.at(end or num(0), point) + inward * is_open
            point[name] = value if (number := rational_value(value)) is None else num(number)
        yield point


def _summands(term: Expr) -> list[Expr]:
    return (
        [part for arg in term.args for part in _summands(arg)] if term.op in ("add", "sub", "neg") else [term]
    )


def shortfall(cloud: Cloud, formula: Expr, *, relative: bool = True) -> list[float]:
    """How far each point is from making a formula true. It is negative where there is room to spare."""
    formula = lift_piecewise(formula) if formula.op == "not" else formula
    if formula.op not in COMPARISONS:
        columns = [shortfall(cloud, arg, relative=relative) for arg in formula.args]
        best = max if formula.op == "and" else min
        return [best(row) for row in zip(*columns, strict=True)] if columns else [0.0] * len(cloud)
    values = cloud.values(gap(formula))
    with precision(BITS):
        if relative and len(parts := _summands(gap(formula))) > 1:
            sizes = cloud.values(Expr("add", *map(abs, parts)))
            values = [
                value if size.is_zero() else value / size for value, size in zip(values, sizes, strict=True)
            ]
        turn: Callable[[float], float] = {"l": float, "g": float.__neg__, "e": abs, "n": lambda x: -abs(x)}[
            formula.op[0]
        ]
        return [turn(float(value.asinh())) if value.is_finite() else math.inf for value in values]


def descend(chart: Chart, claim: Expr, rng: random.Random, rounds: int, *, relative: bool = True) -> Cloud:
    """The ends of a few greedy walks towards the least margin, best first. They may miss the facts."""

    def scores(coordinates: list[Coordinates]) -> list[tuple[float, float]]:
        cloud = chart.cloud(coordinates)
        meets, margins = chart.feasible(cloud), shortfall(cloud, negation(claim), relative=relative)
        misses = [0.0] * len(cloud) if all(meets) else shortfall(cloud, Expr("and", *chart.facts))
        return [
            (0.0 if meet else 1e-300 + abs(miss), margin)
            for meet, miss, margin in zip(meets, misses, margins, strict=True)
        ]

    starts = chart.draw(rng, 6 * rounds, reach=(25, 300, 3000))
    ranked = sorted(zip(scores(starts), starts, strict=True))
    moderate = [entry for entry in ranked if all(abs(u) < 4 for u in entry[1])]  # far points flatter a ratio
    chains = [(score, place, 0.3) for score, place in [ranked[0], *_spread(moderate, _CHAINS - 1)]]
    for _ in range(rounds if chart.names else 0):
        if min(chains)[0] < (0.0, -1e-9):
            break
        steps = [step * 2 ** rng.uniform(-3.5, 2.5) for _, _, step in chains for _ in range(_BROOD)]
        brood = [_moved(chains[i // _BROOD][1], step, rng) for i, step in enumerate(steps)]
        results = list(zip(scores(brood), brood, steps, strict=True))
        for i, (score, place, step) in enumerate(chains):
            best = min(results[i * _BROOD : (i + 1) * _BROOD])
            chains[i] = best if best[0] < score else (score, place, step / 4)
    return chart.cloud([place for _, place, _ in sorted(chains)])


def _spread(ranked: list[Scored], count: int) -> list[Scored]:
    kept: list[Scored] = []
    for entry in ranked:
        if len(kept) < count and all(math.dist(entry[1], other[1]) > 0.4 for other in kept):
            kept.append(entry)
    return kept


def _moved(place: Coordinates, step: float, rng: random.Random) -> Coordinates:
    axis, together = rng.randrange(len(place)), rng.random() < 0.5
    moved = [u + rng.gauss(0, min(step, 1e4)) if together or i == axis else u for i, u in enumerate(place)]
    if rng.random() < 0.08:
        moved[axis] = rng.gauss(0, 3) if math.isinf(place[axis]) else math.copysign(math.inf, place[axis])
    return moved


def rounded(value: Fraction, digits: int, scale: Fraction | None = None) -> Fraction:
    """A short number that agrees with this one to about so many digits of the scale."""
    room = (abs(value) if scale is None else scale) * Fraction(6, 10 ** (digits + 1))
    if room and not Fraction(1, 10**4) < abs(value) < 10**4 and room < abs(value):
        unit = Fraction(10) ** math.floor(math.log10(room.numerator) - math.log10(room.denominator) + 0.3)
        return round(value / unit) * unit
    return simplest_between(value - room, value + room)


def closed_forms(value: Fraction) -> Iterator[Expr]:
    """Simple constants that a number may be, such as 1/3, pi/2, sqrt(2), e or log(2)."""
    if not 1e-9 < abs(value) < 1e9:
        yield from [num(0)] if abs(value) < 1 else []
        return
    x, sign = float(value), 1 if value > 0 else -1
    guesses: list[tuple[float, Callable[[Expr], Expr]]] = [
        (x, lambda r: r),
        (x / math.pi, lambda r: r * PI),
        (x * x, lambda r: sign * call("sqrt", r)),
        (math.log(abs(x)), lambda r: sign * call("exp", r)),
        (math.exp(min(x, 50)), lambda r: call("log", r)),
        (x / math.e, lambda r: r * call("exp", 1)),
        (x**3, lambda r: sign * abs(r) ** Fraction(1, 3)),
        (math.log1p(x) if x > -1 else 0, lambda r: call("exp", r) - 1),
        *(
            ((k * x - c) ** 2, lambda r, c=c, k=k: (c + call("sqrt", r) * (1 if k * x > c else -1)) / k)
            for k in (1, 2)
            for c in (1, -1, 2, 3)
        ),
    ]
    for index, (image, build) in enumerate(guesses):
        near = Fraction(image).limit_denominator(48 if index else 1000)
        if (
            near
            and abs(near) < 1000
            and abs(near - Fraction(image)) < min(1e-7 * abs(near), 1e-4 / near.denominator**2)
        ):
            yield Context().form(build(num(near))).expr


def exact_points(chart: Chart, cloud: Cloud, row: int) -> Iterator[Point]:
    """Exact points ever nearer to one of the cloud, simplest first. A variable at an end stays there."""
    with suppress(InputError):  # a value too large to write out
        with precision(BITS):
            near = {name: fraction(cloud.columns[var(name)][row].mid()) for name in chart.names}
            gaps = {
                name: [
                    (abs(near[name] - fraction(end.mid())), bound)
                    for bound in bounds
                    if (end := cloud.values(bound.args[1])[row]).is_finite()
                ]
                for name, bounds in chart.bounds.items()
            }
        seen: list[Point] = []
        for digits in (*_DIGITS[:5], None, *_DIGITS[5:]):
            point: Point = {}
            for name, value in near.items():
                distance, bound = min(gaps[name], key=lambda pair: pair[0], default=(abs(value), None))
                on_end = bound is not None and distance <= abs(value) / 10**40 and name not in chart.integers
                if bound is not None and (bound.op == "eq" or (on_end and bound.op[1] == "e")):
                    point[name] = _tidied(bound.args[1].substitute(point))
                elif digits is None:
                    point[name] = next(closed_forms(value), num(rounded(value, 3)))
                else:
                    short = rounded(
                        value, digits, min(distance, max(abs(value), Fraction(digits < 3))) or None
                    )
                    point[name] = num(round(short) if name in chart.integers else short)
            if point not in seen:
                seen.append(point)
                yield point


def _tidied(constant: Expr) -> Expr:
    try:
        return min(Context().form(constant).expr, constant, key=lambda tree: tree.size)
    except ArithmeticError:
        return constant


def simplest(point: Point, accepts: Callable[[Point], bool]) -> Point:
    """Make one value simpler at a time, for as long as the point is accepted."""
    for name in list(point)[:12]:
        with suppress(InputError), precision(BITS):
            current = point[name]
            value = current.number if current.op == "num" else fraction(arb(ball(current)).mid())
            options = [
                0,
                1,
                2,
                -1,
                Fraction(1, 2),
                3,
                Fraction(1, 3),
                *(rounded(value, digits) for digits in _DIGITS[:7]),
            ]
            for option in dict.fromkeys(map(num, options)):
                if option == current or accepts(point | {name: option}):
                    point = point | {name: option}
                    break
    return point
