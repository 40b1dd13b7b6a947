"""Guesses of a constant, and of a threshold, with which an order of growth holds."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import replace

from ....numerics.enclosure.arithmetic.balls import arb
from ....theory.terms.domains import Domain
from ....theory.terms.tree import Expr, call, joined, num, var
from ...kernel.growth import large_variables
from ...kernel.normal_form.context import Context
from ..reduction.shapes import has_structure
from ..sampling import Chart
from .paths import FAR, NEAR, Ratio, paths, round_up

_THRESHOLDS = (2, 3, 4, 10, 16, 100, 10**4, 10**6, 10**12)
_SAMPLES = 48
_UNSEEN = (4, 10, 1000)  # for a claim about unknown functions or vectors, of which there are no estimates
Guess = tuple[Expr, int | None]


def guesses(ratio: Ratio, seed: int) -> Iterator[Guess]:
    """A constant near the least one, and then a generous one."""
    factor = _dependence(ratio)
    ratio = replace(ratio, right=factor * ratio.right)
    large = large_variables(ratio.problem, ratio.link)
    seen = [
        (min((float(point.get(name, 0)) for name in large), default=0), ratio.at(point))
        for point in _points(ratio, seed)
        if ratio.estimates.holds(ratio.hypotheses, point)
    ]

    def times(constant: int) -> Expr:
        return num(constant) if factor == num(1) else factor if constant == 1 else constant * factor

    def worst(threshold: float) -> float:
        """Where the large variables are small, no value is as bad as no constant."""
        logs = (
            math.inf if log is None and large and size < 100 else log
            for size, log in seen
            if size >= threshold
        )
        return max((log for log in logs if log is not None), default=math.inf)

    if all(log is None for _, log in seen):
        yield from ((times(constant), None) for constant in _UNSEEN)
        yield from [(times(_UNSEEN[-1]), 16)] * bool(large)
        return
    starts = [None, *(n for n in _THRESHOLDS if large)]
    bounds = {n: worst(-math.inf if n is None else n) for n in starts}
    usable = [n for n in starts if bounds[n] < min(max(min(bounds.values()), 0) + 6, 200)]
    if usable:
        first, size = usable[0], math.exp(bounds[usable[0]])
        yield times(round_up(size * 1.15)), first
        yield times(round_up(size * 8 + 4)), first
        later = next((n for n in usable[1:] if n is not None and n >= 10), None)
        yield from [(times(round_up(size * 8 + 4)), later)] if later else []


def _points(ratio: Ratio, seed: int) -> Iterator[dict[str, arb]]:
    if not all(isinstance(where, Domain) for where in ratio.problem.over.values()):
        return
    plain = [each for each in ratio.hypotheses.args if not has_structure(each)]
    chart = Chart(Context(ratio.problem.integers).assume(*plain), plain, ratio.problem.over)
    cloud = chart.sample(random.Random(seed), _SAMPLES)
    for row in range(len(cloud) if chart.names else 0):
        yield {name: cloud.columns[var(name)][row] for name in chart.names}
    for path in itertools.islice(paths(ratio, free=True), 40):
        yield from (ratio.point(path, t) for t in (*NEAR, *FAR[::3]))


def _dependence(ratio: Ratio) -> Expr:
    """A product, over the ends of the parameters' domains, of what outgrows the ratio at that end."""
    ends = [
        size
        for name in ratio.problem.constant_depends_on
        if isinstance(where := ratio.problem.over[name], Domain)
        for size in _nearness(var(name), where)
    ]
    ladders = [[num(1), u, u**2, u**3, u**4, 2**u, u**u, u ** (2 * u)] for u in ends]
    rungs = [0] * len(ends)

    def factor() -> Expr:
        return joined("mul", [ladder[i] for ladder, i in zip(ladders, rungs, strict=True) if i], num(1))

    for path in paths(ratio, free=True) if ends else ():
        far = ratio.point(path, FAR[0])
        reached = [i for i, u in enumerate(ends) if (ratio.estimates.value(u, far) or 0) > 1000]
        while reached and replace(ratio, right=factor() * ratio.right).is_unbounded(path):
            if rungs[i := min(reached, key=rungs.__getitem__)] + 1 == len(ladders[i]):
                break
            rungs[i] += 1
    return factor()


def _nearness(x: Expr, domain: Domain) -> Iterator[Expr]:
    """For each end, a term that is at least 1, and grows towards that end."""
    lo, hi = (None if end is None or end.variables else end for end in (domain.lo, domain.hi))
    if lo is None or hi is None:
        yield 1 + (x if lo is not None and lo.op == "num" and lo.number >= 0 else call("abs", x))
    if lo is not None and domain.lo_open and not domain.integer:
        yield 1 + 1 / (x if lo == num(0) else x - lo)
    if hi is not None and domain.hi_open and not domain.integer:
        yield 1 + 1 / (hi - x)
