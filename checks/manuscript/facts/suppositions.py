"""Which suppositions hold at a place, and how surely."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....theory.caching import cached_property
from ..document import Block
from ..prose.assertions import Cue, Mood
from ..symbols.names import names_in
from .redefinitions import Force, Redefinitions
from .statements import NAMING, Place, Statement

_MOST_IN_DOUBT = 3  # of the standing suppositions about one stem


@dataclass(eq=False)
class Suppositions:
    redefinitions: Redefinitions
    place: Place
    cited: frozenset[Statement] = frozenset()
    _forces: dict[Statement, Force] = field(default_factory=dict)
    _about: dict[str, list[Statement]] = field(default_factory=dict)

    def force(self, supposition: Statement) -> Force:
        if supposition not in self._forces:
            self._forces[supposition] = self._force(supposition)
        return self._forces[supposition]

    def about(self, stem: str) -> list[Statement]:
        """Those that hold and mention a stem, the nearest first."""
        if stem not in self._about:
            harvest, position = self.redefinitions.readers.harvest, self.place.position
            local = [each for each in reversed(self.place.local) if stem in each.stems]
            earlier = [
                *harvest.definitions.before(stem, position)[:1],
                *harvest.standing.before(stem, position),
            ]
            earlier += harvest.introductions.before(stem, position)[:2]
            vague = [
                each for each in earlier if self.force(each) is Force.DOUBTFUL and stem not in each.introduced
            ]
            found = (each for each in dict.fromkeys((*local, *earlier)) if self.force(each))
            self._about[stem] = [
                each for each in found if each in local or each not in vague[_MOST_IN_DOUBT:]
            ]
        return self._about[stem]

    def _force(self, supposition: Statement) -> Force:
        if (place := self._order.get(supposition)) is not None:
            force, later = Force.HOLDS, () if supposition.is_standing else self.place.local[place + 1 :]
        else:
            if not (force := self._reach(supposition)):
                return force
            is_stated = supposition.position < self._start and supposition.stems & self._stated_stems
            force = min(
                force,
                self.redefinitions.until(supposition, self._start if is_stated else self.place.position),
            )
            later = (each for each in self.place.local if each.position > supposition.position)
        for new in later if force else ():
            if not new.introduced.isdisjoint(supposition.stems):
                force = min(force, self.redefinitions.after(supposition, new))
        return force

    @cached_property
    def _order(self) -> dict[Statement, int]:
        return {each: place for place, each in enumerate(self.place.local)}

    @cached_property
    def _statement(self) -> list[Statement]:
        """That of the result which is being stated or proved."""
        return (
            self.redefinitions.readers.harvest.by_target[self.place.results[0]] if self.place.results else []
        )

    @cached_property
    def _start(self) -> int:
        """What stands between a result and its deferred proof does not change what the result means."""
        return (
            min(self._statement[-1].position + 1, self.place.position)
            if self._statement
            else self.place.position
        )

    @cached_property
    def _stated_stems(self) -> frozenset[str]:
        return frozenset().union(*(each.stems for each in self._statement))

    @cached_property
    def _around(self) -> frozenset[Block]:
        return frozenset(
            each for block in (self.place.block, *self.place.results) for each in block.lineage()
        )

    def _reach(self, supposition: Statement) -> Force:
        """Whether one from outside reaches this place, if none of its symbols is introduced again."""
        if supposition.position >= self.place.position:
            return Force.ENDED
        if not supposition.is_standing:
            return Force.DOUBTFUL if self._is_recalled(supposition) else Force.ENDED
        is_late = supposition.position >= self._start
        if is_late and supposition.introduced & self._stated_stems:
            return Force.ENDED
        if supposition.is_assumption:
            if "no assumptions" in self.place.requests or any(
                each.is_assumption for each in self.place.local
            ):
                return Force.ENDED
            is_sure = not self.redefinitions.readers.harvest.selects_assumptions
        else:
            if Cue.THIS_SECTION in supposition.sentence.cues and supposition.place.region not in self._around:
                return Force.ENDED
            is_sure = supposition.place.region in self._around or supposition.is_for_the_paper
        return (
            Force.HOLDS if supposition.mood is Mood.DEFINED or (is_sure and not is_late) else Force.DOUBTFUL
        )

    def _is_recalled(self, name: Statement) -> bool:
        """Whether a name from a finished block is meant, since it has had no other meaning since."""
        readers = self.redefinitions.readers
        if name.mood not in NAMING or not name.introduced or name.place.is_in_case or name.binding:
            return False
        for stem in name.introduced:
            is_supposed = any(stem in each.stems and each.mood is Mood.SUPPOSED for each in self.place.local)
            latest = readers.harvest.definitions.before(stem, self.place.position)
            if is_supposed or not latest or latest[0].sentence is not name.sentence:
                return False
        if name in self.cited or any(names_in(symbol) - name.introduced for symbol in name.symbols):
            return True
        is_shown = name.mood is Mood.DEFINED and not name.place.proof and name.stems > name.introduced
        return (
            is_shown and name.introduced.isdisjoint(self._stated_stems) and name.place.chapter in self._around
        )
