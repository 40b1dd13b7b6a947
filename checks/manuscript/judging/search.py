"""The search for premises from which a step follows. Floats say which choices are worth a proof."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....theory.terms.tree import Expr
from ...kernel.budget import Budget
from .cases import Case, Premise
from .conditions import leaves_room
from .frames import Frame
from .relevance import ranked, with_bounds, with_definitions, with_facts
from .trials import Settled, Trial

WIDTHS = (1, 3, 7)  # how many of the likeliest facts are tried together
_FAMILIES, _HUNT = 4, 14  # of models before a proof is tried, and the work on them
_FIRST_PROOF, _SECOND_PROOF = 80, 500


class Search:
    """All the trials of one step, which share a budget."""

    def __init__(self, case: Case, budget: Budget, seed: int) -> None:
        self.case, self.budget, self.seed = case, budget, seed
        self.trials: dict[Frame, Trial] = {}
        self.bare = with_bounds(case, Frame(case.claim, unfolds=False), widely=False)
        self.defined = with_definitions(case, Frame(case.claim))
        self.facts = ranked(case, self.defined)

    def about(self, claim: Expr) -> Search:
        """The search for another claim among the same facts."""
        return Search(replace(self.case, claim=claim), self.budget, self.seed)

    @property
    def room(self) -> float:
        return self.budget.limit - self.budget.work

    def trial(self, frame: Frame) -> Trial:
        if not frame.written.values:
            frame = replace(frame, unfolds=False) if frame.written.claim == frame.claim else frame
        for known, trial in self.trials.items():
            if known.unfolds == frame.unfolds and set(known.premises) == set(frame.premises):
                return trial
        return self.trials.setdefault(frame, Trial(frame, self.budget, self.seed))

    def widened(self, count: int) -> Frame:
        return with_facts(self.case, self.facts[:count])

    def fails(self, frame: Frame) -> bool:
        return self.trial(frame).fails(_FAMILIES, _HUNT)

    def settled(self) -> Settled | None:
        """From as few facts as will do."""
        if (first := self.trial(self.bare)).is_evident and (found := self._accepted(first, _FIRST_PROOF)):
            return found
        hopeful: list[Trial] = []
        for frame in self._frames():
            if self.room <= 0:
                return None
            if self.fails(frame):
                hopeful.clear()  # it fails with fewer facts too
            elif (trial := self.trial(frame)) not in hopeful:
                hopeful.append(trial)
                if found := self._accepted(trial, _FIRST_PROOF):
                    return found
        tested = [trial for trial in hopeful if trial.examples and not trial.fails(3 * _FAMILIES, 2 * _HUNT)]
        return self._accepted(tested[0], _SECOND_PROOF, depth=2) if tested else None

    def by(self, frame: Frame) -> Settled | None:
        """From these very premises."""
        is_hopeful = self.room > 0 and not self.fails(frame)
        return self._accepted(self.trial(frame), _FIRST_PROOF) if is_hopeful else None

    def _frames(self) -> Iterator[Frame]:
        yield from (self.bare, self.defined)
        if self.facts and not self.fails(self.widened(WIDTHS[-1])):
            yield from map(self.widened, WIDTHS)

    @property
    def last_failure(self) -> Trial | None:
        """Of the trials with a counterexample, that with the most facts, unless more facts seem to do."""
        informative = (trial for trial in self.trials.values() if trial.examples)
        last = max(informative, key=lambda each: (len(_stated(each.frame)), each.frame.unfolds), default=None)
        return last if last is not None and last.counterexamples else None

    def _accepted(self, trial: Trial, work: float, depth: int = 1) -> Settled | None:
        """A proof whose plain conditions leave room beside the facts. One with no conditions is better."""
        if self.room <= 0 or (found := trial.settled(min(work, max(self.room, 20)), depth)) is None:
            return None
        conditions = [each for each in found.frame.premises if not each.is_stated]
        if not _is_consistent(found, self.budget, self.seed):
            return None
        if not all(leaves_room(self.case, each) for each in conditions):
            return None
        return (self._unconditionally(found) if conditions else None) or found

    def _unconditionally(self, found: Settled) -> Settled | None:
        """The conditions may follow from definitions, as that L/mu is positive."""
        frame = with_definitions(self.case, Frame(found.frame.claim, _stated(found.frame)))
        if frame.written.values.keys() <= found.frame.written.values.keys():
            return None
        trial = Trial(Frame(frame.claim, _stated(frame)), self.budget, self.seed)
        better = None if trial.fails(1, _HUNT) else trial.settled(_FIRST_PROOF / 2)
        return better if better and _is_consistent(better, self.budget, self.seed) else None


def _stated(frame: Frame) -> tuple[Premise, ...]:
    return tuple(each for each in frame.premises if each.is_stated)


def _is_consistent(found: Settled, budget: Budget, seed: int) -> bool:
    """Whether the premises have a model, or at least cannot be seen to contradict each other."""
    if all(each.where is not None for each in found.frame.premises):
        return True
    trial = Trial(replace(found.frame, claim=Expr("or")), budget, seed)
    return trial.fails(2, _HUNT / 2) or not trial.is_absurd(_FIRST_PROOF / 3)
