"""When a step that fails at some point is to be called suspect.

A manuscript never states everything, so a counterexample alone accuses no one.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ....theory.terms.binders import BINDERS
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr, var
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP
from ...prover.reduction.shapes import head_of, key_of, outermost
from ...verdict import Verdict
from ..steps import Role
from .cases import Case, Premise, sorts_in
from .changes import Change, changes, comparison_in, is_equation
from .conditions import scaling
from .frames import Frame, indices_in
from .relevance import crux, is_bound
from .samples import TIE, Samples
from .search import Search
from .trials import Settled, Trial

_FAMILIES, _HUNT, _WITNESS = 4, 15, 150
_SCREENING, _MOST_CHANGES = 60, 2  # the work on trying changes in floats, and how many go to the prover
_MOST_CONSTANTS = 3
_SHARP, _NEARLY_ALL = 0.15, 0.97


@dataclass(frozen=True)
class Suspicion:
    witness: Verdict
    met: tuple[Premise, ...]
    """The premises that hold at the witness."""
    unmodelled: tuple[Premise, ...]
    change: Change | None
    mended: Settled | None
    """The proof of the changed step. Without one, the change only holds in every sample."""


def suspicion(search: Search) -> Suspicion | None:
    """A counterexample that the facts do not explain away, with the change that mends the step if any."""
    is_unanswered = any(each in search.unmodelled and is_equation(each.formula) for each in search.facts[:2])
    if is_unanswered or _may_be_a_definition(search.case):
        return None
    trials = [
        each for each in dict.fromkeys((search.widest, search.under(()))) if each and each.counterexamples
    ]
    change, mended = _repair(search, trials[::-1])
    if not trials or (change is None and not _looks_like_algebra(search)):
        return None
    if search.case.setting.is_ambiguous and not (change and mended and change.kind in ("sign", "factor")):
        return None  # a misreading could explain any other change
    for trial in trials:
        if (witness := trial.witness(_WITNESS)) is not None:
            unmet = [each for each in (*search.facts, *search.unmodelled) if each not in trial.frame.premises]
            return Suspicion(witness, trial.frame.premises, tuple(unmet), change, mended)
    return None


def _may_be_a_definition(case: Case) -> bool:
    """An equation that opens a chain with a lone name may give that name a new value."""
    comparison = comparison_in(case.claim)
    return comparison.op == "eq" and not case.is_continued and head_of(comparison.args[0]).op == "var"


def _repair(search: Search, trials: list[Trial]) -> tuple[Change | None, Settled | None]:
    """An equation that one change turns into an identity is no accident, whatever facts were missed."""
    if search.is_plausible and not is_equation(search.case.claim):
        return None, None
    screened: dict[Change, Trial] = {}
    for trial in trials:
        screened |= {each: trial for each in _screened(search, trial)[:_MOST_CHANGES] if each not in screened}
    if identities := [change for change in screened if is_equation(change.claim)]:
        proofs = ((change, search.about(change.claim, screened[change])) for change in identities)
        unproved = next((change for change in identities if len(screened[change].examples) > _FAMILIES), None)
        return next((pair for pair in proofs if pair[1]), (unproved, None))
    for change, trial in screened.items() if not search.is_plausible else ():
        if _fixes_a_symbol(trial.frame.written.claim) or _has_hidden_cases(trial.frame):
            continue
        if (mended := search.about(change.claim, trial)) is None:
            continue
        # The step may be an event, of which the text shows that it cannot happen.
        may_be_an_event = change.kind == "relation" and not search.case.is_continued and _cites(mended)
        if _is_innocent(mended) and _is_linked(change, mended) and not may_be_an_event:
            return change, mended
    return None, None


def _screened(search: Search, trial: Trial) -> list[Change]:
    """The changes that make the step hold in all the samples, the closest fit first."""
    claim, end, samples = search.case.claim, search.budget.work + _SCREENING, Samples(trial)
    if samples.holds(claim):
        return []
    hopeful = [
        each
        for each in changes(claim, _constants(trial.frame))
        if search.budget.work < end and samples.holds(each.claim)
    ]
    if not (
        hopeful := [each for each in hopeful if not _is_trivial(each) and _may_be_linked(each, trial.frame)]
    ):
        return []
    for _ in range(_FAMILIES):
        trial.draw(_HUNT)
    samples = Samples(trial)
    before = samples.margins(claim)
    is_wrong_throughout = (before < 0).sum() >= _NEARLY_ALL * ((before < 0) | (before > TIE)).sum()
    excess = {
        each: _excess(before, samples.margins(each.claim)) for each in hopeful if samples.holds(each.claim)
    }
    fitting = [
        each for each in excess if is_wrong_throughout or each.kind == "relation" or excess[each][0] < _SHARP
    ]
    return sorted(fitting, key=lambda each: 0.01 if each.kind == "relation" else round(excess[each][1], 1))


def _constants(frame: Frame) -> list[Expr]:
    """The numbers in its facts, of which a step may have lost one."""
    formulas = [each.formula for each in frame.premises if not is_bound(each)]
    names = {name for each in formulas for name, sort in sorts_in(each).items() if sort == NUMBER}
    return [*map(var, sorted(names - frame.integers))][:_MOST_CONSTANTS]


def _excess(before: np.ndarray, after: np.ndarray) -> tuple[float, float]:
    """The least and the usual share of a change that goes beyond mending the step where it failed.

    Any inequality can be made true by a gross change. The one that its author meant is sharp somewhere.
    """
    failed = (before < -100 * TIE) & np.isfinite(after)
    shares = after[failed] / (after[failed] - before[failed])
    return (float(shares.min()), float(np.median(shares))) if shares.size else (1, 1)


def _is_trivial(change: Change) -> bool:
    """Whether it only makes both sides say the same. The step then rather uses a fact that was missed."""
    comparison = comparison_in(change.claim)
    left, right = comparison.args
    with suppress(*GIVES_UP):
        if comparison.op != "eq" and change.kind != "factor":
            return key_of(Context(), left) == key_of(Context(), right)
    return left == right


def _fixes_a_symbol(claim: Expr) -> bool:
    """Whether it is an equation with a number on one side only, whose value may have been chosen so."""
    left, right = comparison_in(claim).args
    alone = (left.variables ^ right.variables) - {*indices_in(claim)}
    return is_equation(claim) and any(sorts_in(claim).get(name) == NUMBER for name in alone)


def _cites(mended: Settled) -> bool:
    return any(each.role in (Role.STEP, Role.STATEMENT) for each in mended.frame.premises)


def _has_hidden_cases(frame: Frame) -> bool:
    """Whether its definitions bring in cases, of which the text may have chosen one."""
    before, after = (
        {node.op for node in x.nodes(under_binders=True)} for x in (frame.claim, frame.written.claim)
    )
    return not (after - before).isdisjoint(("abs", "max", "min", "piecewise"))


def _is_linked(change: Change, mended: Settled) -> bool:
    """A changed index that needs no fact would as well explain any step from one term to the next."""
    is_from_signs = all(map(is_bound, mended.frame.premises)) and len(mended.verdict.evidence) < 2
    return _may_be_linked(change, mended.frame) and not (change.kind == "index" and is_from_signs)


def _may_be_linked(change: Change, frame: Frame) -> bool:
    """Whether the other side, or a fact, mentions all the unknowns of the changed part of an inequality.

    To square a term, or to give it a minus sign, makes many an inequality true and explains nothing.
    """
    if change.kind == "relation" or is_equation(change.claim):
        return True
    other = comparison_in(change.claim).args[1 - change.side]
    facts = [each.formula for each in frame.premises if each.is_stated and each.where is None]
    names, nodes = frozenset().union(*(each.variables for each in facts)), {*other.nodes(under_binders=True)}
    names |= {name for node in nodes if node.op in BINDERS for name in node.variables}
    return (
        all(
            x in nodes or head_of(x).name in names or not x.variables <= change.claim.variables
            for x in outermost(change.part, lambda node: node.op in ("var", "apply"))
        )
        and change.part.variables & change.claim.variables <= names | other.variables
    )


def _is_innocent(mended: Settled) -> bool:
    """Whether its proof guesses no sign of a mere summand, which might as well be negative."""
    factors = scaling([mended.frame.claim, *(each.formula for each in mended.frame.premises)])
    return all(
        not each.is_ambiguous if each.is_stated else each.name in factors | mended.frame.integers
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
