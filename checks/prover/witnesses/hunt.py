"""The search for a model in which a claim fails: families at random, descent in floats, and rounding."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from ....theory.terms.binders import as_set
from ....theory.terms.kinds import Kind
from ...kernel.budget import tally
from ...kernel.checker import PROVED, REFUTED, UNDEFINED
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Problem
from .equations import fit
from .families import Draw
from .features import Features
from .float_binders import has_ranges
from .floats import Floats
from .parameters import Family, placed
from .points import rounded

Values = dict[str, Any]
"""An array for each parameter, with an entry for each of several models."""
_ELITE, _REACH = 4, 6.5
_SIMPLE = (0, 1, -1, 2, 0.5, -2, -0.5, 3, 4, 1 / 3, 0.25, 2 / 3, 0.75, -3, 1.5, 5, 0.1, 0.9, 10)


class Models:
    """The models of one family, in floats."""

    def __init__(self, problem: Problem, family: Family) -> None:
        self.problem, self.family = problem, family
        self.terms = {**problem.definitions, **family.point, **family.solved}
        self._has_recursion = bool(family.recurrences) or any(
            map(has_ranges, (*family.point.values(), *problem.definitions.values()))
        )
        self._hypotheses = [each for each in problem.hypotheses if each not in family.met]
        self._domains = {
            name: as_set(kind.on) for name, kind in problem.over.items() if isinstance(kind, Kind) and kind.on
        }

    def floats(self, values: Values, fineness: int = 1) -> Floats:
        floats = Floats(self.terms, values, fineness)
        floats.reach, floats.has_recursion, floats.domains = (
            min(self.family.longest, 50) + 4,
            self._has_recursion,
            self._domains,
        )
        return floats

    def values(self, places: Any, grains: Any) -> Values:
        """The parameters at some coordinates. Where a model has a grain, they are multiples of it if they may be."""
        floats = self.floats({})
        for u, (name, domain) in zip(places.T, self.family.parameters.items(), strict=True):
            lo, hi = (None if end is None else floats.value(end) for end in (domain.lo, domain.hi))
            floats.values[name] = placed(u, grains, domain, lo, hi, self.family.longest)
        tally(floats.work + 0.03 * len(self.family.parameters))
        return {name: floats.values[name] for name in self.family.parameters}

    def margins(self, values: Values, count: int, fineness: int = 1) -> tuple[Any, Any]:
        """Those of the hypotheses together, and of the claim."""
        floats, met = self.floats(values, fineness), np.ones(count)
        try:
            for formula in (*self.family.limits, *self._hypotheses):
                margin = floats.value(formula)
                met = np.where(margin > 0, met, np.minimum(met, 0) + np.nan_to_num(margin, nan=-1) - 1e-12)
            floats.is_rough = False
            claim = floats.value(self.problem.claim) + (4e-3 / fineness**2 if floats.is_rough else 0)
        finally:
            tally(floats.work + 0.03 * len(self.problem.hypotheses))
        return met, np.broadcast_to(claim, met.shape)

    def have(self, status: str, values: Values, count: int, fineness: int = 1) -> Any:
        """Which models seem to meet the hypotheses, with the claim false or undefined if that is the status."""
        met, claim = self.margins(values, count, fineness)
        inside, floats = met > 0, self.floats(values)
        for name, domain in self.family.parameters.items():
            for bound in domain.conditions(name):
                inside &= floats.value(bound) > 0
        return inside & (
            claim < 0 if status == REFUTED else np.isnan(claim) if status == UNDEFINED else ~np.isnan(claim)
        )


class Hunt:
    """Yields models that seem to have a status. The caller's budget ends it."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self.features = problem, Features(problem)
        self._rng, self._normal = random.Random(seed), np.random.default_rng(abs(seed))
        self.suspects: dict[str, list[tuple[Models, Values]]] = {PROVED: [], UNDEFINED: []}
        """Models that met the hypotheses, and those of them in which the claim had no value."""

        self.has_met, self._count = False, itertools.count()

    def counterexamples(self, level: int) -> Iterator[tuple[Family, dict[str, Fraction]]]:
        """What one more family gives."""
        tally(1)
        with suppress(*GIVES_UP), np.errstate(all="ignore"):
            family = Draw(self.features, self._rng, level, plainest=not next(self._count)).drawn()
            fit(self.problem, family, self._rng)
            models = Models(self.problem, family)
            found = self._descend(models, (3, 10, 25, 40)[level])
            exact = found is not None and simplified(models, found, REFUTED)
            if exact is not False and exact is not None:
                yield family, exact

    def _descend(self, models: Models, rounds: int) -> Values | None:
        """An evolution strategy, which first meets the hypotheses and then lowers the claim's margin."""
        normal, size = self._normal, len(models.family.parameters)
        count = 1 if not size else 96 if models.family.longest < 20 else 32
        places = normal.normal(size=(count, size)) * normal.choice((0.6, 1, 1, 2), (count, 1))
        grains = normal.choice((0, 0, 0.5, 1), count)
        best, stale = np.inf, 0
        for turn in range(rounds + 1):
            values = models.values(places, grains)
            met, claim = models.margins(values, count)
            if not turn:
                self._note(
                    models,
                    values,
                    np.flatnonzero((met > 0) & (grains > 0))
                    if (met > 0)[grains > 0].any()
                    else np.flatnonzero(met > 0),
                    claim,
                )
            scores = np.where(met > 0, np.nan_to_num(claim, nan=1.5), 2 - met)
            order = np.argsort(scores, kind="stable")
            if scores[order[0]] < 0:
                row = min(
                    order[scores[order] < scores[order[0]] / 20],
                    key=lambda i: (not grains[i], abs(places[i]).max(initial=0)),
                )
                return _row(values, row)
            if best >= 2 > scores[order[0]] and turn:
                self._note(models, values, order[:1], claim)
            stale = 0 if scores[order[0]] < best - 0.02 * min(best, abs(best - 2)) else stale + 1
            best = min(best, scores[order[0]])
            if stale > 2 + rounds // 8 or not size:
                break
            parents = order[np.arange(count) % _ELITE]
            moves = normal.normal(size=(count, size)) * np.exp(normal.uniform(-4, 1, (count, 1)))
            moves *= normal.random((count, size)) < normal.choice((1, 0.5, 1.5 / size), (count, 1))
            moves[:_ELITE] = 0
            places, grains = (
                (places[parents] + moves).clip(-_REACH, _REACH),
                grains[parents] * (normal.random(count) < np.where(np.arange(count) < _ELITE, 1, 0.3)),
            )
        return None

    def _note(self, models: Models, values: Values, rows: Any, claim: Any) -> None:
        for status, kept in (
            (UNDEFINED, rows[np.isnan(claim[rows])]),
            (PROVED, rows[~np.isnan(claim[rows])]),
        ):
            if len(kept):
                self.has_met = True
                self.suspects[status].append((models, _row(values, kept[0])))


def _row(values: Values, row: int) -> Values:
    return {name: column[row] for name, column in values.items()}


def _exact(value: float) -> Fraction:
    return Fraction(value).limit_denominator(10**7)


def simplified(models: Models, found: Values, status: str) -> dict[str, Fraction] | None:
    """Simple rationals near some parameters, at which the model still seems to have its status."""
    with suppress(*GIVES_UP), np.errstate(all="ignore"):
        if not np.isfinite([*found.values()]).all():
            return None

        def first(options: list[Values]) -> Values | None:
            columns = {name: np.array([each[name] for each in options], float) for name in found}
            good = np.flatnonzero(models.have(status, columns, len(options), fineness=3))
            return options[good[0]] if len(good) else None

        whole = {name for name, domain in models.family.parameters.items() if domain.integer}
        coarse = [
            {name: x if name in whole else float(rounded(_exact(x), digits)) for name, x in found.items()}
            for digits in (0, 1, 2, 3)
        ]
        if (current := first([*coarse, found])) is None:
            return None
        for _ in range(3):
            before = current
            for name in sorted(found, key=lambda name: name not in whole):
                if current[name] != 0:
                    current = (
                        first([current | {name: x} for x in _simpler(current[name], name in whole)])
                        or current
                    )
            if current == before or len(found) > 24:
                break
        return {name: _exact(x) for name, x in current.items()}
    return None


def _simpler(value: float, is_whole: bool) -> list[float]:
    if is_whole:
        return sorted(
            {*range(min(int(value), 0), min(int(value), 40)), *np.linspace(0, value, 16).round(), value},
            key=abs,
        )
    options = [*_SIMPLE, *(float(rounded(_exact(value), digits)) for digits in (0, 1, 2, 3, 4))]
    return options[: options.index(value) + 1] if value in options else options
