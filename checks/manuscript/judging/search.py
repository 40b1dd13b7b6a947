"""The search for premises from which a step follows. Floats say which choices are worth a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ....theory.terms.tree import FALSE, Expr
from ...kernel.budget import Budget
from .cases import Case, Premise
from .conditions import is_restated, leaves_room
from .frames import Frame
from .relevance import is_bound, ranked, with_bounds, with_facts
from .trials import Settled, Trial

_FAMILIES, _HUNT = 5, 16  # of models before a proof is tried, and the work on them
_FIRST_PROOF, _SECOND_PROOF = 120, 500
_AT_ONCE, _GLANCE = 5, 40  # facts that are tried whatever floats say, which can misjudge "for all"
_ANOTHER_CLAIM = 300
_CONVINCING = 4  # families of models without a counterexample
_DIRECT = 4  # facts, of which each may give the step at once
_MOST_FACTS, _MOST_NEEDED, _MOST_CHOICES = 12, 4, 3


class Search:
    """All the trials of one step, which share a budget."""

    def __init__(self, case: Case, budget: Budget, seed: int) -> None:
        self.case, self.budget, self.seed = case, budget, seed
        self._trials: dict[object, Trial] = {}
        self.bare = self.trial(with_bounds(case, Frame(case.claim, unfolds=False), widely=False))
        self._unfolds = True
        self.defined = self.under(())
        self.facts = ranked(case, self.defined.frame)[:_MOST_FACTS]
        self.widest: Trial | None = None
        """Of the trials with a counterexample, that with the most facts."""
        self.is_plausible = False
        """Whether the claim held in many models of some of the facts."""
        self.unmodelled: list[Premise] = []
        """The facts that it lacks, because no model was found with them."""

    def about(self, claim: Expr, trial: Trial) -> Settled | None:
        """A proof of another claim from the facts of one of its trials, within a budget of its own."""
        premises = (each for each in self.case.premises if each in trial.frame.premises or is_bound(each))
        case = replace(self.case, claim=claim, premises=tuple(premises))
        return Search(case, Budget(_ANOTHER_CLAIM), self.seed).settled()

    @property
    def room(self) -> float:
        return self.budget.limit - self.budget.work

    def trial(self, frame: Frame) -> Trial:
        key = frozenset(frame.premises), frame.written.claim
        if key not in self._trials:
            self._trials[key] = Trial(frame, self.budget, self.seed)
        return self._trials[key]

    def under(self, facts: Sequence[Premise]) -> Trial:
        return self.trial(with_facts(self.case, facts, unfolds=self._unfolds))

    def settled(self) -> Settled | None:
        """From as few facts as will do."""
        direct = (self.trial(with_facts(self.case, [each], unfolds=False)) for each in self.facts[:_DIRECT])
        for trial in chain([self.bare, self.defined], direct):
            if trial.is_evident and (found := self.accepted(trial)):
                return found
        if (
            self.facts
            and fails(self.defined)
            and (found := self.accepted(self.under(self.facts[:_AT_ONCE]), _GLANCE, 0))
        ):
            return found
        hopeful: list[Trial] = []
        for trial in self._hopeful():
            if trial not in hopeful and (
                found := self.accepted(trial, _FIRST_PROOF / (2 - bool(trial.examples)))
            ):
                return found
            hopeful.append(trial)
            if sum(not each.counterexamples for each in set(hopeful)) >= _MOST_CHOICES or self.room <= 0:
                break
        tested = (each for each in hopeful if each.examples and not each.fails(4 * _FAMILIES, 3 * _HUNT))
        best = next(tested, None)
        self.is_plausible = best is not None and len(best.examples) >= _CONVINCING
        if best is not None:
            return self.accepted(self._folded(best), _SECOND_PROOF, depth=2)
        blind = next((each for each in hopeful if not each.examples), None)  # floats found no model at all
        return blind and self.accepted(blind, _SECOND_PROOF / 2, depth=2)

    def _folded(self, trial: Trial) -> Trial:
        """Without the definitions that make no difference, which would only hide the step's shape."""
        for premise in [each for each in trial.frame.premises if each not in trial.frame.written.formulas]:
            rest = tuple(each for each in stated(trial.frame) if each != premise and not is_bound(each))
            shorter = self.trial(with_bounds(self.case, Frame(self.case.claim, rest)))
            if not shorter.fails(2 * _FAMILIES, 2 * _HUNT) and shorter.examples:
                trial = shorter
        return trial

    def _hopeful(self) -> Iterator[Trial]:
        """Trials with no counterexample. Facts are added one by one, until one makes the difference."""
        for trial in (self.bare, self.defined):
            if not fails(trial) or trial.may_mislead:
                yield trial
        if (
            not fails(self.defined)
            and not (self.defined.examples and fails(self.bare))
            and self.bare.examples
        ):
            self._unfolds = False  # the definitions have no models, or are not needed
            self.unmodelled += [each for each in stated(self.defined.frame) if not is_bound(each)]
        if not fails(self.under(())):
            yield from (self.under(self.facts[:count]) for count in (1, 3))
            return
        chosen: list[Premise] = []
        self.widest = self.under(())
        for fact in self.facts:
            if self.room <= 0:
                self.unmodelled.append(fact)
            elif fails(wider := self.under([*chosen, fact])):
                chosen.append(fact)
                self.widest = wider
            else:
                narrow = self._narrowed([fact], chosen) if wider.examples else self.under([fact])
                yield from [] if fails(narrow) else [narrow]
                if wider.examples and wider.fails(3 * _FAMILIES, 3 * _HUNT):
                    chosen.append(fact)
                    self.widest = wider
                else:
                    self.unmodelled.append(fact)

    def _narrowed(self, needed: list[Premise], others: list[Premise]) -> Trial:
        """The needed facts, with those of the others without which there is a counterexample."""
        while len(needed) < _MOST_NEEDED:
            sizes = range(len(others))
            size = next(
                (size for size in sizes if not fails(self.under([*needed, *others[:size]]))), len(others)
            )
            if not size:
                return self.under(needed)
            needed, others = [*needed, others[size - 1]], others[: size - 1]
        return self.under([*needed, *others])

    def accepted(self, trial: Trial, work: float = _FIRST_PROOF, depth: int = 1) -> Settled | None:
        """A proof whose plain conditions leave room beside the facts. One with no conditions is better."""
        if self.room <= 0 or (found := trial.settled(min(work, max(self.room, 20)), depth)) is None:
            return None
        conditions = [each for each in found.frame.premises if not each.is_stated]
        if any(is_restated(self.case.claim, each) for each in conditions):
            return None
        if not self._is_consistent(found) or not all(leaves_room(self.case, each) for each in conditions):
            return None
        doubted = frozenset().union(
            *(x.variables for x in (*found.open_needs, *(c.formula for c in conditions)))
        )
        return (self._unconditionally(found, doubted) if doubted else None) or found

    def _unconditionally(self, found: Settled, doubted: frozenset[str]) -> Settled | None:
        """What was assumed may follow from definitions or adjectives, as that a gradient exists."""
        adjectives = [each for each in self.case.premises if each.name in doubted]
        frame = with_facts(self.case, [*stated(found.frame), *adjectives])
        if not any(
            each.formula.variables & doubted for each in set(stated(frame)) - set(found.tried.premises)
        ):
            return None
        trial = Trial(Frame(frame.claim, stated(frame)), self.budget, self.seed)
        better = None if trial.fails(1, _HUNT) else trial.settled(_FIRST_PROOF / 2)
        is_better = better and len(better.open_needs) <= len(found.open_needs)
        return better if better and is_better and self._is_consistent(better) else None

    def _is_consistent(self, found: Settled) -> bool:
        """Whether the premises have a model, or at least cannot be seen to contradict each other."""
        if stated(found.frame) and self.trial(with_bounds(self.case, found.frame, widely=False)).is_absurd(0):
            return False
        if all(each.where is not None for each in found.frame.premises):
            return True
        trial = Trial(replace(found.frame, claim=FALSE), self.budget, self.seed)
        return trial.fails(2, _HUNT / 2) or not trial.is_absurd(_FIRST_PROOF / 3)


def fails(trial: Trial) -> bool:
    return trial.fails(_FAMILIES, _HUNT)


def stated(frame: Frame) -> tuple[Premise, ...]:
    return tuple(each for each in frame.premises if each.is_stated)
