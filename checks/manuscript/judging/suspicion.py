"""When a step that fails at some point is to be called suspect.

A manuscript never states everything, so a counterexample alone accuses no one.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr
from ...kernel.budget import Exhausted
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from ...prover.reduction.shapes import key_of
from ...prover.witnesses.floats.evaluation import MISFITS, Evaluator
from ...verdict import Verdict
from .cases import Premise, sorts_in
from .changes import Change, changes, is_equation, sides_of, vanishing
from .conditions import scaling
from .frames import indices_in
from .relevance import crux
from .search import Search
from .trials import Settled, Trial

_FAMILIES, _HUNT, _WITNESS = 3, 15, 150
_SCREENING, _MOST_CHANGES = 60, 3  # the work on trying changes in floats, and how many go to the prover
_SHARP = 0.08  # the relative room that is left between two sides
_ROUNDING, _QUADRATURE = 1e-6, 4e-3


@dataclass(frozen=True)
class Suspicion:
    witness: Verdict
    met: tuple[Premise, ...]
    """The premises that hold at the witness."""
    unmodelled: tuple[Premise, ...]
    change: Change | None
    mended: Settled | None


class Samples:
    """The models that a trial has met, in which formulas are tried out."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.batches: list[tuple[Evaluator, int]] = []
        for batch, values, count in (*trial.counterexamples[:1], *trial.examples):
            floats = batch.floats(values)
            floats.terms = {**floats.terms, **trial.frame.written.values}
            self.batches.append((floats, count))

    def margins(self, formula: Expr) -> Iterator[np.ndarray]:
        """For each batch in turn, numbers that are negative where the formula fails, or NaN."""
        for floats, count in self.batches:
            before, floats.is_rough, margin = floats.work, False, np.nan
            floats.depth, floats.grids, floats.width = 0, 0, count
            with suppress(Exhausted, *MISFITS), np.errstate(all="ignore"):
                margin = floats.value(formula) + (_QUADRATURE if floats.is_rough else _ROUNDING)
            self.trial.budget.work += floats.work - before + 0.02
            yield np.broadcast_to(margin, count)

    def holds(self, formula: Expr) -> bool:
        seen = []
        for margins in self.margins(formula):
            if (margins < 0).any():
                return False
            seen.append(margins)
        return bool(np.isfinite(np.concatenate(seen)).mean() > 0.5)


def suspicion(search: Search) -> Suspicion | None:
    """A counterexample that the facts do not explain away, with the change that mends the step if any."""
    trials = [
        each for each in dict.fromkeys((search.widest, search.under(()))) if each and each.counterexamples
    ]
    repairs = (repair for trial in reversed(trials) for repair in _repairs(search, trial))
    change, mended = next(repairs, (None, None))
    if not trials or (change is None and not _looks_like_algebra(search)):
        return None
    for trial in trials:
        if (witness := trial.witness(_WITNESS)) is not None:
            unmet = [each for each in (*search.facts, *search.unmodelled) if each not in trial.frame.premises]
            return Suspicion(witness, trial.frame.premises, tuple(unmet), change, mended)
    return None


def _repairs(search: Search, trial: Trial) -> Iterator[tuple[Change, Settled]]:
    """An equation that one change turns into an identity is no accident, whatever facts were missed."""
    if search.is_plausible and not is_equation(search.case.claim):
        return
    for change in _screened(search, trial)[:_MOST_CHANGES]:
        is_identity = is_equation(change.claim)
        if is_identity or not (search.is_plausible or _fixes_a_symbol(trial.frame.written.claim)):
            mended = search.about(change.claim).settled()
            if mended is not None and (is_identity or _is_innocent(mended)):
                yield change, mended


def _fixes_a_symbol(claim: Expr) -> bool:
    """Whether it is an equation with a number on one side only, whose value may have been chosen so."""
    left, right = next(sides_of(claim)).args
    alone = left.variables ^ right.variables
    return is_equation(claim) and any(
        sorts_in(claim).get(name) == NUMBER for name in alone - {*indices_in(claim)}
    )


def _screened(search: Search, trial: Trial) -> list[Change]:
    """The changes that make the step hold in all the samples. An inequality must also become sharp."""
    claim, end, samples = search.case.claim, search.budget.work + _SCREENING, Samples(trial)
    if samples.holds(claim):
        return []
    hopeful = [each for each in changes(claim) if search.budget.work < end and samples.holds(each.claim)]
    if not (hopeful := [each for each in hopeful if not _is_trivial(each)]):
        return []
    for _ in range(_FAMILIES):
        trial.draw(_HUNT)
    samples = Samples(trial)
    slack = {change: _slack(samples, change.claim) for change in hopeful if samples.holds(change.claim)}
    sharp = [x for x in slack if x.kind == "relation" or is_equation(x.claim) or slack[x][0] < _SHARP]
    return sorted(
        sharp, key=lambda change: 0.015 if change.kind == "relation" else round(slack[change][1], 2)
    )


def _slack(samples: Samples, formula: Expr) -> tuple[float, float]:
    """The least and the usual room between its sides, from 0 to 1. A rare tie is left out, and 0 = 0."""
    margins, zero = (np.concatenate([*samples.margins(each)]) for each in (formula, vanishing(formula)))
    if not (margins := margins[np.isfinite(margins) & ~(zero > 0)]).size:
        return 1, 1
    usual, strict = float(np.median(margins)), margins[margins > 2 * _ROUNDING]
    return min(usual, float(strict.min(initial=1))), usual


def _is_trivial(change: Change) -> bool:
    """Whether it only makes both sides say the same. The step then rather uses a fact that was missed."""
    for comparison in sides_of(change.claim):
        left, right = comparison.args
        if left == right:
            return True
        with suppress(*GIVES_UP):
            if comparison.op != "eq" and change.kind != "factor":
                return key_of(Context(), left) == key_of(Context(), right)
    return False


def _is_innocent(mended: Settled) -> bool:
    """Whether its proof guesses no sign of a mere summand, which might as well be negative."""
    factors = scaling([mended.frame.claim, *(each.formula for each in mended.frame.premises)])
    return all(
        each.name in factors | mended.frame.integers if not each.is_stated else not each.is_ambiguous
        for each in mended.frame.premises
    )


def _looks_like_algebra(search: Search) -> bool:
    """An equation with the same unknowns on both sides, of which the text says nothing that was missed."""
    case, core = search.case, crux(search.case.claim)
    if (
        core.op != "eq"
        or search.unmodelled
        or any(names & core.variables for names in case.unmodelled.values())
    ):
        return False
    left, right = map(_unknowns, core.args)
    return left == right and bool(left) and not case.setting.opaque & core.variables and case.is_continued


def _unknowns(term: Expr) -> set[Expr]:
    """Its symbols, and the values of its functions and binders."""
    return {node for node in term.nodes() if node.op in ("var", "apply", "lambda")}
