"""A few models of a problem's hypotheses, in floats, with which a proof search can drop false goals."""

from __future__ import annotations

import zlib
from contextlib import suppress
from typing import Any

import numpy as np

from ....theory.terms.sorts import NUMBER, OUTCOME
from ....theory.terms.tree import Expr
from ...kernel.budget import tally
from ...kernel.goals import Goal
from ...kernel.normal_form.polynomials import GIVES_UP
from .floats import Floats
from .hunt import Found

_CLEARLY, _ROUGHLY = 1e-3, 0.1  # the margins by which a claim must fail


class Samples:
    def __init__(self, found: list[Found]) -> None:
        self._batches = [(batch.floats(values), count) for batch, values, count in found]

    def looks_false(self, goal: Goal) -> bool:
        """Whether the claim fails in two models that seem to meet the goal's facts."""
        if any(node.op in ("finite", "defined") for node in goal.claim.nodes(under_binders=True)):
            return False  # floats cannot tell slow convergence from none
        with np.errstate(all="ignore"):
            for floats, count in self._batches:
                before = floats.work
                with suppress(*GIVES_UP):
                    if _failures(floats, count, goal) > 1:
                        return True
                tally(floats.work - before)
        return False


def _failures(floats: Floats, count: int, goal: Goal) -> int:
    def margin(formula: Expr) -> Any:
        for x in formula.nodes(under_binders=True) if not formula.variables <= floats.terms.keys() else ():
            if x.op == "var" and x.name not in floats.terms:
                floats.values[x.name] = _drawn(floats, x, count)
        floats.depth, floats.width = 0, count
        return floats.value(formula)

    failing = np.broadcast_to(margin(goal.claim) < -(_ROUGHLY if floats.is_rough else _CLEARLY), count)
    for name in sorted(goal.context.integers & goal.claim.variables - floats.terms.keys()):
        failing = failing & (floats.values[name] % 1 == 0)
    for fact in reversed(goal.context.facts):
        if failing.sum() < 2:
            return 0
        failing = failing & (margin(fact) > 0)
    return int(failing.sum())


def _drawn(floats: Floats, x: Expr, count: int) -> Any:
    """Values for a variable that the proof has brought in. They depend only on its name."""
    rng = np.random.default_rng(zlib.crc32(x.name.encode()))
    if x.sort == OUTCOME:
        return rng.integers(floats.weights.shape[-1], size=count) + 1.0
    if x.sort == NUMBER:
        return np.where(
            np.arange(count) % 3 < 2, rng.choice((1, 1, 2, 2, 3, 0), count), rng.normal(0.5, 0.7, count)
        )
    if not x.sort.shape:
        raise ArithmeticError(f"no {x.sort} is drawn")
    return rng.normal(size=(count, *floats.size(x.sort)))
