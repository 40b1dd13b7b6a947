"""A few models of a problem's hypotheses, in floats, with which a proof search can drop false goals."""

from __future__ import annotations

import zlib
from contextlib import suppress
from typing import Any

import numpy as np

from ....theory.terms.binders import BINDERS, is_finite_range
from ....theory.terms.sorts import NUMBER, OUTCOME
from ....theory.terms.tree import TRUE, Expr
from ...kernel.goals import Goal
from ...kernel.problem import Problem
from .floats.evaluation import MISFITS, Evaluator
from .hunt import Found

_ROWS, _CLEARLY = 32, 1e-3
_ALLOWANCE, _REWARD = 40, 15  # the work that may be spent at first, and more for each goal that is dropped


class Samples:
    """They stop answering once they have cost more than they seem to save."""

    def __init__(self, problem: Problem, found: list[Found]) -> None:
        nodes = [node for each in problem.given for node in problem.unfolded(each).nodes(under_binders=True)]
        if any(is_inexact(node) or _is_on_a_grid(node) for node in nodes):
            found = []  # a model that nearly meets a hypothesis may clearly fail what follows from it
        kept = [each.rows(np.arange(each.size)[-_ROWS:]) for each in found]
        self._batches = [(batch.floats(values), count) for batch, values, count in kept]
        self._allowance = _ALLOWANCE

    def looks_false(self, goal: Goal) -> bool:
        """Whether the claim fails in two models that seem to meet the goal's facts."""
        if self._allowance < 0 or any(map(is_inexact, goal.claim.nodes(under_binders=True))):
            return False
        for floats, count in self._batches:
            failures, before, floats.tolerance = 0, floats.work, 1e-7
            with suppress(*MISFITS), np.errstate(all="ignore"):
                failures = _failures(floats, count, goal)
            self._allowance += _REWARD * (failures > 1) - (floats.work - before)
            floats.tally()
            if failures > 1:
                return True
        return False


def is_inexact(node: Expr) -> bool:
    """Whether floats may be wrong about it by more than rounding, as about a limit or a search."""
    if node.op not in BINDERS or node.op == "forall" or node.args[1].sort.parts[0] == OUTCOME:
        return node.op in ("finite", "defined")
    where = node.args[0].args[0] if node.args[0].op == "counting" else node.args[0]
    return not is_finite_range(where)


def _is_on_a_grid(node: Expr) -> bool:
    return node.op == "forall" and node.args[0].op != "range" and node.args[1].sort.parts[0] != OUTCOME


def _closure(claim: Expr) -> Expr:
    """A weaker claim, which holds at ties. Floats cannot tell a tie from a small margin."""
    if claim.op in ("and", "or"):
        return claim.with_args([*map(_closure, claim.args)])
    if claim.op in ("forall", "lambda"):
        return claim.with_args([claim.args[0], _closure(claim.args[1])])
    if claim.op in ("lt", "gt"):
        return Expr(claim.op[0] + "e", *claim.args)
    return TRUE if claim.op in ("ne", "not", "definite") else claim


def _failures(floats: Evaluator, count: int, goal: Goal) -> int:
    def margin(formula: Expr) -> Any:
        for x in formula.nodes(under_binders=True) if not formula.variables <= floats.terms.keys() else ():
            if x.op == "var" and x.name not in floats.terms:
                floats.values[x.name] = _drawn(floats, x, count)
        floats.depth, floats.grids, floats.width = 0, 0, count
        return floats.value(formula)

    failing = np.broadcast_to(margin(_closure(goal.claim)) < -_CLEARLY, count)
    for name in sorted(goal.context.integers & goal.claim.variables - floats.terms.keys()):
        failing = failing & (floats.values[name] % 1 == 0)
    for fact in reversed(goal.context.facts):
        if failing.sum() < 2:
            return 0
        failing = failing & (margin(fact) > 0)
    return int(failing.sum())


def _drawn(floats: Evaluator, x: Expr, count: int) -> Any:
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
