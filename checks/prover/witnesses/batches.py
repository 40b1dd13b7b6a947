"""Many models of one family at once, in floats, and the simplest exact one near a given one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile
from typing import Any

import numpy as np

from ....theory.terms.binders import as_set
from ....theory.terms.kinds import Kind
from ...kernel.checker import REFUTED, UNDEFINED
from ...kernel.problem import Problem
from .families.parameters import Family, placed
from .floats.evaluation import Evaluator
from .floats.grids import has_ranges
from .points import rounded

Values = dict[str, Any]
"""For each parameter a number, or an array with an entry for each of several models."""
_SIMPLE = (0, 1, -1, 2, 0.5, -2, -0.5, 3, 4, 1 / 3, 0.25, 2 / 3, 0.75, -3, 1.5, 5, 0.1, 0.9, 10)
_ROUGH = 4e-3  # by how much a claim must fail if it rests on a quadrature or a grid


class Batch:
    def __init__(self, problem: Problem, family: Family, finest: int) -> None:
        self.problem, self.family, self._finest = problem, family, finest
        self._terms = {**problem.definitions, **family.point, **family.solved}
        self._hypotheses = [each for each in problem.hypotheses if each not in family.met]
        self._is_costly = bool(family.recurrences) or any(map(has_ranges, self._terms.values()))
        kinds = {name: kind for name, kind in problem.over.items() if isinstance(kind, Kind)}
        self._domains = {name: as_set(kind.on) for name, kind in kinds.items() if kind.on}

    def floats(self, values: Values, fineness: int = 1) -> Evaluator:
        reach = min(self.family.longest, 50) + 4
        return Evaluator(self._terms, values, self._domains, fineness, reach, self._is_costly)

    def values(self, places: Any, grains: Any) -> Values:
        """The parameters at some coordinates, with a row of those and a grain for each model."""
        floats = self.floats({})
        for u, (name, domain) in zip(places.T, self.family.parameters.items(), strict=True):
            lo, hi = (None if end is None else floats.value(end) for end in (domain.lo, domain.hi))
            floats.values[name] = placed(u, grains, domain, lo, hi, self.family.longest)
        floats.work += 0.03 * len(self.family.parameters)
        floats.tally()
        return {name: floats.values[name] for name in self.family.parameters}

    def margins(self, values: Values, count: int, fineness: int = 1) -> tuple[Any, Any]:
        """By how much the hypotheses are missed, and the claim's margin: NaN if either has no value."""
        floats, missed, lost = self.floats(values, fineness), np.zeros(count), np.zeros(count, bool)
        try:
            for formula in self.family.limits:
                missed = missed + _shortfall(floats.value(formula))
            for formula in self._hypotheses:
                margin = floats.value(formula)
                lost |= np.isnan(margin) & (missed == 0)
                missed = np.where(lost, 0, missed + _shortfall(margin))
            floats.is_rough = False
            claim = floats.value(self.problem.claim) + floats.is_rough * _ROUGH / fineness**2
        finally:
            floats.work += 0.03 * len(self._hypotheses)
            floats.tally()
        return missed, np.where(lost, np.nan, claim)

    def _first(self, status: str, room: float, options: list[Values]) -> Values | None:
        """The first of some models that seems to have a status. A counterexample must have some room."""
        values = {name: np.array([each[name] for each in options], float) for name in options[0]}
        missed, claim = self.margins(values, len(options), fineness=self._finest)
        good = (missed == 0) & (
            claim < -room if status == REFUTED else np.isnan(claim) == (status == UNDEFINED)
        )
        floats = self.floats(values)
        for name, domain in self.family.parameters.items():
            for bound in domain.conditions(name):
                good &= floats.value(bound) > 0
        return options[good.argmax()] if good.any() else None

    def simplified(self, found: Values, status: str) -> dict[str, Fraction] | None:
        """Simple rationals near some parameters, at which the model still seems to have its status."""
        if not np.isfinite([*found.values()]).all():
            return None
        floats = self.floats({name: np.array([x]) for name, x in found.items()}, self._finest)
        margin = float(np.ravel(floats.value(self.problem.claim))[0])
        room = min(-margin / 2, 0.08) if floats.is_rough and margin < 0 else 0
        whole = {name for name, domain in self.family.parameters.items() if domain.integer}
        coarse = [
            {k: x if k in whole else _rounded(x, digits) for k, x in found.items()} for digits in range(4)
        ]
        if (current := self._first(status, room, [*coarse, found])) is None:
            return None
        for _ in range(3 if len(found) < 25 else 1):
            before = current
            for name in sorted(found, key=lambda name: name not in whole):
                options = [current | {name: x} for x in _simpler(current[name], is_whole=name in whole)]
                current = (self._first(status, room, options) if options else None) or current
            if current == before:
                break
        return {name: _exact(x) for name, x in current.items()}


def _shortfall(margin: Any) -> Any:
    return np.where(margin > 0, 0, 1e-12 - np.fmax(margin, -1))


def _exact(value: float) -> Fraction:
    return Fraction(value).limit_denominator(10**7)


def _rounded(value: float, digits: int) -> float:
    return float(rounded(_exact(value), digits))


def _simpler(value: float, *, is_whole: bool) -> Iterator[float]:
    """Values that are simpler than this one, the simplest first."""
    if is_whole:
        near = {*range(min(int(value), 40)), *np.linspace(0, value, 24).round(), value - np.sign(value)}
        options = sorted(near, key=abs)
    else:
        options = [*_SIMPLE, *(_rounded(value, digits) for digits in range(5))]
    return takewhile(lambda option: option != value, options)
