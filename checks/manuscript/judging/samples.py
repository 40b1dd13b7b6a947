"""Trying formulas out in the models that a trial has met. This only suggests."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ....theory.terms.tree import Expr
from ...kernel.budget import Exhausted
from ...prover.witnesses.floats.evaluation import MISFITS, Evaluator
from .trials import Trial

_ROUNDING, _QUADRATURE = 1e-6, 4e-3
TIE = 2 * _ROUNDING


class Samples:
    def __init__(self, trial: Trial) -> None:
        self._budget = trial.budget
        self._batches: list[tuple[Evaluator, int]] = []
        for batch, values, count in (*trial.counterexamples[:1], *trial.examples):
            floats = batch.floats(values)
            floats.terms = {**floats.terms, **trial.frame.written.values}
            self._batches.append((floats, count))

    def margins(self, formula: Expr) -> np.ndarray:
        """The relative room by which it holds in each model, from -1 to 1, or NaN where it has no value."""
        return np.concatenate([*self._margins(formula)])

    def holds(self, formula: Expr) -> bool:
        seen = []
        for margins in self._margins(formula):
            if (margins < 0).any():
                return False
            seen.append(margins)
        return bool(np.isfinite(np.concatenate(seen)).mean() > 0.5)

    def _margins(self, formula: Expr) -> Iterator[np.ndarray]:
        for floats, count in self._batches:
            before, margin = floats.work, np.nan
            floats.depth, floats.grids, floats.width = 0, 0, count
            with suppress(Exhausted, *MISFITS), np.errstate(all="ignore"):
                margin = floats.value(formula) + (_QUADRATURE if floats.is_rough else _ROUNDING)
            self._budget.work += floats.work - before + 0.02
            yield np.broadcast_to(margin, count)
