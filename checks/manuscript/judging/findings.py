"""What is found out about one step by itself, before the verdicts on its facts are known."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ....numerics.deadline import OutOfTime, deadline
from ....theory.terms.tree import Expr
from ...certificates.enclosures import by_enclosure
from ...kernel.budget import Budget
from ...kernel.growth import has_order
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.oracle import trusting
from ...prover.decide import decide
from ...prover.garbage import collecting_seldom
from ...verdict import Status, Verdict
from .cases import Case, Premise
from .conditions import bounds_of_1, signs
from .relevance import crux
from .samples import Samples
from .search import Search, fails
from .suspicion import Suspicion, suspicion
from .trials import Settled, Trial
from .wording import Wording

_SEARCH, _WITNESS, _CONDITIONS = 800, 400, 100  # the work on each stage
_SHARE = 0.08  # of the prover's usual budget, for a claim that goes to it whole
_MOST_CONDITIONS = 8
_LARGEST = 600  # nodes


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    """``proved`` here means that it follows from the facts used, and from what it assumes."""
    used: tuple[int, ...] = ()
    """The places of those facts in the setting."""
    unmodelled: tuple[int, ...] = ()
    """Of those that its counterexample may not meet."""


def examine(case: Case, seed: int, timeout: float | None) -> Finding:
    """No failure of one step stops the others."""
    try:
        with deadline(timeout), trusting(by_enclosure), collecting_seldom():
            return _examined(case, seed)
    except OutOfTime:
        return _undecided(case, "the timeout passed", "timeout")
    except Exception as error:
        return _undecided(case, f"the search stopped on {type(error).__name__}: {error}", "gap")


def _examined(case: Case, seed: int) -> Finding:
    if case.claim.size > _LARGEST:
        return _undecided(case, f"it has more than {_LARGEST} parts")
    search = Search(case, Budget(_SEARCH), seed)
    if not case.claim.variables or has_order(search.bare.frame.problem):
        return _as_a_whole(search)
    if found := search.settled():
        return _settled(case, found)
    trial = search.widest
    if found := _by_conditions(search):
        return _settled(case, found)
    if not case.setting.is_noncommittal and (doubt := suspicion(search)):
        return _suspect(case, doubt)
    if trial is None or search.is_plausible:
        return _undecided(case, "no counterexample was found, and no proof")
    if case.setting.is_complete and _meets_all(case, trial) and (witness := trial.witness(_WITNESS)):
        return Finding(witness, _sources(trial.frame.premises))
    return _undecided(case, "it does not seem to follow from the facts that were read", "gap")


def _meets_all(case: Case, trial: Trial) -> bool:
    """Whether a trial has every fact about the symbols that it mentions, and all of those were modelled."""
    names = trial.frame.names
    is_missed = (
        each not in trial.frame.premises and each.formula.variables & names for each in case.premises
    )
    is_plain = not (
        case.setting.is_noncommittal
        or case.setting.guesses
        or case.setting.opaque & names
        or case.setting.is_ambiguous
    )
    return is_plain and not any(is_missed) and not any(names & each for each in case.unmodelled.values())


def _as_a_whole(search: Search) -> Finding:
    """A claim about constants, or about an order of growth, for which there are no facts to choose."""
    case, frame = search.case, search.defined.frame
    verdict = decide(frame.problem, None, search.seed, _SHARE)
    if verdict.status is Status.PROVED:
        return _settled(case, Settled(frame, verdict, (), frame))
    is_rounded = case.claim.op == "eq" and any(node.number % 1 for node in case.claim.nodes())
    is_doubtful = is_rounded or case.setting.is_ambiguous or case.setting.is_noncommittal
    if verdict.status in (Status.REFUTED, Status.UNDEFINED) and not case.claim.variables and not is_doubtful:
        is_guessed = verdict.status is Status.REFUTED and case.setting.guesses
        return Finding(replace(verdict, status=Status.SUSPECT, certificate=None) if is_guessed else verdict)
    return _undecided(case, "no proof was found")


def _by_conditions(search: Search) -> Settled | None:
    """With the signs of whole terms, or with the bounds of 1 that the text suggests."""
    case = search.case
    search.budget.limit = search.budget.work + _CONDITIONS
    for trial in dict.fromkeys(filter(None, (search.bare, search.defined, search.widest))):
        frame = trial.frame
        of_terms = [each for each in signs(case, frame, of_terms=True) if each.name in case.claim.variables]
        options = [each for each in (*bounds_of_1(frame), *of_terms) if each not in frame.premises]
        for conditions in _helpful(trial, options) if trial.counterexamples and options else ():
            narrower = search.trial(frame.adding(conditions))
            is_hopeful = search.room > 0 and not fails(narrower)
            if is_hopeful and narrower.examples and (found := search.accepted(narrower)):
                return found
    return None


def _helpful(trial: Trial, options: list[Premise]) -> list[tuple[Premise, ...]]:
    """A few sets of conditions that no sample meets in which the claim fails."""
    samples = Samples(trial)
    failing = samples.margins(trial.frame.claim) < 0
    met = {each: ~(samples.margins(each.formula) < 0) for each in options[:_MOST_CONDITIONS]}
    sets = (each for size in dict.fromkeys((1, 2, len(met))) for each in combinations(met, size))
    masks = {each: np.logical_and.reduce([met[condition] for condition in each]) for each in sets}
    return [each for each, mask in masks.items() if mask.any() and not (mask & failing).any()][:2]


def _sources(premises: Iterable[Premise]) -> tuple[int, ...]:
    return tuple(sorted({each.source for each in premises if each.source is not None}))


def _settled(case: Case, found: Settled) -> Finding:
    wording = Wording(case.setting.spellings)
    assumes = [wording.condition(each) for each in found.frame.premises if not each.is_stated]
    assumes += [*map(wording.need, found.open_needs), *case.setting.guesses]
    return Finding(replace(found.verdict, assumes=tuple(assumes)), _sources(found.frame.premises))


def _suspect(case: Case, doubt: Suspicion) -> Finding:
    wording = Wording(case.setting.spellings)
    change = doubt.change and wording.change(case.claim, doubt.change.claim)
    why = "a small change makes it provable" if doubt.mended else "it looks like pure algebra"
    hint = [f"with {change}, it held in every sample"] if change and not doubt.mended else []
    verdict = replace(
        doubt.witness,
        status=Status.SUSPECT,
        evidence=(f"it fails at a point that meets its facts, and {why}", *hint, *doubt.witness.evidence),
        fix=change if doubt.mended else None,
    )
    unread = (place for place, names in case.unmodelled.items() if names & case.claim.variables)
    used = _sources((*doubt.met, *(doubt.mended.frame.premises if doubt.mended else ())))
    return Finding(verdict, used, tuple(sorted({*unread, *_sources(doubt.unmodelled)})))


def _undecided(case: Case, why: str, reason: str = "budget") -> Finding:
    needs: Expr = case.claim
    with suppress(*GIVES_UP):
        needs = crux(case.claim) if case.claim.size <= _LARGEST else case.claim
    text = Wording(case.setting.spellings).formula(needs)
    return Finding(Verdict(Status.UNDECIDED, evidence=(why,), reason=reason, needs=text))
