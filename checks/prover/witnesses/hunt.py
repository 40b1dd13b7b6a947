"""The search in floats for a model in which a claim fails: families at random, and a descent in each."""

from __future__ import annotations

import random
from typing import Any, NamedTuple

import numpy as np

from ...kernel.budget import tally
from ...kernel.problem import Problem
from .batches import Batch, Values
from .families.draw import Draw
from .families.equations import fit
from .families.features import Features

_GENERATIONS = (3, 12, 30, 50)  # at each level
_ELITE = 4


class Found(NamedTuple):
    """Some models of a family."""

    batch: Batch
    values: Values
    size: int

    def rows(self, kept: Any) -> Found:
        return Found(self.batch, {name: column[kept] for name, column in self.values.items()}, len(kept))

    @property
    def first(self) -> Values:
        return {name: column[0] for name, column in self.values.items()}


class Hunt:
    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem, self.features, self._drawn = problem, Features(problem), 0
        self._rng, self._normal = random.Random(seed), np.random.default_rng(abs(seed))
        self.examples: list[Found] = []
        """Of each family, the first models that seemed to meet the hypotheses."""
        self.undefined: list[Found] = []
        """Models in which something seemed to have no value."""

    def counterexample(self, level: int) -> Found | None:
        """A model of one more family in which the claim seems to fail."""
        tally(1)
        self._drawn += 1
        family = Draw(self.features, self._rng, level, plainest=self._drawn == 1).drawn()
        fit(self.problem, family, self._rng)
        return self._descend(
            Batch(self.problem, family, 3 if self.features.grids < 2 else 1), _GENERATIONS[level]
        )

    def _descend(self, batch: Batch, generations: int) -> Found | None:
        """An evolution strategy, which first meets the hypotheses and then lowers the claim's margin."""
        normal, size = self._normal, len(batch.family.parameters)
        count = (96, 48, 12)[min(max(self.features.grids, batch.family.longest > 20), 2)] if size else 1
        places = normal.normal(size=(count, size)) * normal.choice((0.6, 1, 1, 2), (count, 1))
        grains, best, stale = np.sort(normal.choice((0, 0, 0.5, 1), count))[::-1], np.inf, 0
        for _ in range(generations + 1):
            found = Found(batch, batch.values(places, grains), count)
            missed, claim = batch.margins(found.values, count)
            scores = np.where(missed == 0, np.fmin(claim, 2), 2 + missed)
            if best >= 2:
                self._note(found, missed == 0, np.isnan(claim), is_new=best == np.inf)
            order = np.argsort(scores, kind="stable")
            if (least := scores[order[0]]) < 0:
                clear = np.flatnonzero(scores < least / 4)
                return found.rows([min(clear, key=lambda i: (not grains[i], abs(places[i]).max(initial=0)))])
            stale = 0 if least < best - 0.02 * min(best, abs(best - 2)) else stale + 1
            best = min(best, least)
            if stale > 2 + generations // 8 or not size:
                break
            places, grains = self._offspring(places[order], grains[order])
        return None

    def _offspring(self, places: Any, grains: Any) -> tuple[Any, Any]:
        """The best few stay. The others move from them: at random, or as two good ones differ."""
        normal, (count, size) = self._normal, places.shape
        moves = normal.normal(size=(count, size)) * np.exp(normal.uniform(-4, 1, (count, 1)))
        moves *= normal.random((count, size)) < normal.choice((1, 0.5, 1.5 / size), (count, 1))
        better, worse = np.sort(normal.integers(count // 3, size=(2, count)), axis=0)
        along = (places[better] - places[worse]) * np.exp(normal.uniform(-1, 1.3, (count, 1)))
        moves = np.where(normal.random((count, 1)) < 0.35, along, moves)
        parents, stays = np.arange(count) % _ELITE, np.arange(count) < _ELITE
        moves[stays], reach = 0, 3.5 if self.features.grids else 6.5  # a grid sees no further
        return (places[parents] + moves).clip(-reach, reach), grains[parents] * (
            stays | (normal.random(count) < 0.3)
        )

    def _note(self, found: Found, met: Any, lost: Any, *, is_new: bool) -> None:
        if (met & ~lost).any():
            self.examples.append(found.rows(np.flatnonzero(met & ~lost)))
        if is_new and (met & lost).any():
            self.undefined.append(found.rows(np.flatnonzero(met & lost)))
