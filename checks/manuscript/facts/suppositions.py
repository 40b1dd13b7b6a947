"""Which suppositions hold at a place, and how surely.

To introduce a symbol again ends what was supposed of it. So the new symbol shares nothing with the old one
but its name, and whatever followed from the old suppositions keeps them as guards.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import IntEnum

from ....theory.caching import cached_property
from ....theory.terms.kinds import Kind
from ..chains.groups import spelled
from ..document import Block, Word
from ..prose.assertions import Cue, Declaration, Mood, Unmodelled
from .quantifiers import spine
from .regions import Readers
from .statements import NAMING, Place, Statement, plain

_SETTING = re.compile(
    r"sett?ing|set-?up|prelim|notation|assumption|problem|model|background|convention|framework|protocol"
)


class Force(IntEnum):
    ENDED = 0
    DOUBTFUL = 1
    """A proof that uses it is conditional."""
    HOLDS = 2


@dataclass(eq=False)
class Suppositions:
    readers: Readers
    place: Place
    cited: frozenset[Statement] = frozenset()
    _forces: dict[Statement, Force] = field(default_factory=dict)

    def force(self, supposition: Statement) -> Force:
        if supposition not in self._forces:
            force = self._reach(supposition)
            for later in self._introductions_after(supposition) if force else ():
                if later.mood is Mood.DEFINED or not supposition.is_given:
                    force = min(force, self._after(supposition, later))
            self._forces[supposition] = force
        return self._forces[supposition]

    def about(self, stem: str) -> list[Statement]:
        """Those that hold and mention a stem, the nearest first."""
        harvest, position = self.readers.harvest, self.place.position
        local = [each for each in reversed(self.place.local) if stem in each.stems]
        earlier = [
            *harvest.definitions.before(stem, position)[:1],
            *harvest.standing.before(stem, position),
        ]
        return [each for each in dict.fromkeys((*local, *earlier)) if self.force(each)]

    @cached_property
    def _order(self) -> dict[Statement, int]:
        return {each: place for place, each in enumerate(self.place.local)}

    @cached_property
    def _statement(self) -> list[Statement]:
        """That of the result which is being stated or proved."""
        return self.readers.harvest.by_target[self.place.results[0]] if self.place.results else []

    @cached_property
    def _stated_stems(self) -> frozenset[str]:
        return frozenset().union(*(each.stems for each in self._statement))

    def _reach(self, supposition: Statement) -> Force:
        """Whether it reaches this place, if none of its symbols is introduced again."""
        if supposition in self._order:
            return Force.HOLDS
        if supposition.position >= self.place.position:
            return Force.ENDED
        if not supposition.is_standing:
            return Force.DOUBTFUL if self._is_recalled(supposition) else Force.ENDED
        if self._is_after_statement(supposition) and supposition.introduced & self._stated_stems:
            return Force.ENDED
        if _is_assumption(supposition):
            if any(map(_is_assumption, self.place.local)):
                return Force.ENDED
            is_sure = not self.readers.harvest.selects_assumptions
        else:
            section, cues = supposition.place.region, supposition.sentence.cues
            is_inside = any(section in block.lineage() for block in (self.place.block, *self.place.results))
            if Cue.THIS_SECTION in cues and not is_inside:
                return Force.ENDED
            top = [block for block in section.lineage() if block.kind == "section"][-1:]
            is_near = is_inside or any(block in self.place.block.lineage() for block in top)
            is_sure = is_near or supposition.mood is Mood.DEFINED or _is_for_the_paper(supposition)
        is_late = self._is_after_statement(supposition) and supposition.mood is not Mood.DEFINED
        return Force.HOLDS if is_sure and not is_late else Force.DOUBTFUL

    def _is_after_statement(self, supposition: Statement) -> bool:
        """Whether it stands between a result and its deferred proof."""
        return bool(self._statement) and supposition.position > self._statement[-1].position

    def _is_recalled(self, name: Statement) -> bool:
        """Whether a name from a finished block is meant, since it has had no other meaning since."""
        harvest, position = self.readers.harvest, self.place.position
        if name.mood not in NAMING or not name.introduced or name.place.is_in_case or name.binding:
            return False
        for stem in name.introduced:
            rivals = [each for each in self.place.local if stem in each.stems and each.mood is Mood.SUPPOSED]
            latest = harvest.definitions.before(stem, position)
            if rivals or not latest or latest[0].sentence is not name.sentence:
                return False
        has_parameters = any(term.op == "apply" for term in self.readers.of(name).symbols(name))
        if name in self.cited or has_parameters:
            return True
        return (
            name.mood is Mood.DEFINED
            and not name.place.proof
            and name.introduced.isdisjoint(self._stated_stems)
        )

    def _introductions_after(self, supposition: Statement) -> list[Statement]:
        if supposition in self._order:
            later = [] if supposition.is_standing else self.place.local[self._order[supposition] + 1 :]
        else:
            harvest, position = self.readers.harvest, self.place.position
            standing = (
                each for stem in supposition.stems for each in harvest.standing.before(stem, position)
            )
            later = [
                each
                for each in (*standing, *self.place.local)
                if each.position > supposition.position and self._reach(each)
            ]
        return [
            each
            for each in later
            if each.introduced & supposition.stems and each.sentence is not supposition.sentence
        ]

    def _after(self, old: Statement, new: Statement) -> Force:
        """What is left of a supposition once one of its stems is introduced again."""
        reader, theirs = self.readers.of(old), self.readers.of(new)
        names = _affected(self.readers, old, new)
        if not names:
            return Force.HOLDS
        is_nested = old.is_standing and not new.is_standing
        owned = reader.introduced(old)
        if owned and owned.isdisjoint(names):  # it gives a name to something that depends on them
            is_update = isinstance(new.content, Unmodelled) and new.mood is Mood.DEFINED
            if is_update or self._had_value(old, new):
                return Force.DOUBTFUL if is_nested and not is_update else Force.ENDED
            if old.is_standing:
                return Force.HOLDS if is_nested else Force.DOUBTFUL
            return Force.HOLDS if new.mood in NAMING and old.mood in NAMING else Force.ENDED
        if new.mood is Mood.DEFINED or not old.is_standing:
            return Force.ENDED
        # "Let f be smooth" adds to what a paper says of its f. "Let x be real" begins afresh.
        is_object = any(isinstance(theirs.table.kinds.get(name), Kind) for name in theirs.introduced(new))
        if is_object:
            is_same = is_nested and (old.mood is Mood.DEFINED or _is_for_the_paper(old))
            return Force.HOLDS if is_same and old in self.cited else Force.DOUBTFUL
        is_kept = (
            _is_for_the_paper(old) and old.mood is Mood.SUPPOSED and not isinstance(new.content, Declaration)
        )
        return Force.DOUBTFUL if is_kept and is_nested else Force.ENDED

    def _had_value(self, old: Statement, new: Statement) -> bool:
        """Whether one of the new symbols was itself defined or chosen where the old supposition was made."""
        standing = (
            each
            for stem in new.introduced
            for each in self.readers.harvest.standing.before(stem, old.position)
        )
        return any(
            each.mood in NAMING
            and each.introduced & new.introduced
            and self.readers.of(each).introduced(each) & _affected(self.readers, each, new)
            for each in (*old.place.local, *standing)
        )


def _affected(readers: Readers, old: Statement, new: Statement) -> frozenset[str]:
    """The variables of one statement that another introduces. ``x``, ``x_0`` and ``x_{k+1}`` are three things."""
    ours, theirs = readers.of(old), readers.of(new)
    keys = set(map(theirs.key, theirs.introduced(new)))
    names = frozenset(name for name in ours.names(old) if ours.key(name) in keys)
    singles = _single_terms(readers, new)
    if singles and len(singles) == len(new.symbols):
        is_touched = any(each in old.text for each in singles) and (
            new.mood is Mood.DEFINED or _single_terms(readers, old)
        )
        return names if is_touched else frozenset()
    is_recurrence = new.mood is Mood.DEFINED and any(
        spine(term)[1] and spine(term)[1][0].op != "var" for term in theirs.symbols(new)
    )
    is_start = is_recurrence and not any(
        f"{stem}_{letter}" in old.text for stem in new.introduced for letter in "ijkmnst"
    )
    return frozenset() if is_start else names


def _single_terms(readers: Readers, statement: Statement) -> list[str]:
    """Its symbols that have a numeral for an index, as they are written."""
    texts = (plain(spelled(symbol)) for symbol in statement.symbols)
    return [text for text in texts if re.search(r"(_|\^\()\d+\)?$", text)]


def _is_assumption(statement: Statement) -> bool:
    return any(block.kind == "assumption" for block in statement.place.block.lineage())


def _is_for_the_paper(statement: Statement) -> bool:
    sections = [block for block in statement.place.block.lineage() if block.kind == "section"]
    return (
        statement.is_given
        or Cue.WHOLE_PAPER in statement.sentence.cues
        or _is_assumption(statement)
        or any(map(_is_setting, sections))
    )


def _is_setting(section: Block) -> bool:
    return any(isinstance(word, Word) and _SETTING.match(word.text.lower()) for word in section.title)
