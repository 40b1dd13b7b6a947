"""What is left of a supposition once one of its symbols is introduced again.

The new symbol shares nothing with the old one but its name. So what was supposed of the old one ends, and
whatever followed from that keeps it as a guard.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from enum import IntEnum

from ....theory.terms.kinds import Kind
from ...prover.reduction.shapes import spine
from ..chains.groups import spelled
from ..prose.assertions import Binding, Declaration, Mood, Unmodelled
from .readings import Key
from .regions import Readers
from .statements import NAMING, Statement, plain

_MOST_SURVIVED = 24  # introductions of one of its stems, after which a standing supposition is taken to end
_AS_BEFORE = re.compile(r"generated|iterates|defined|produced|given by|as in|as above")
_OPPOSITES = (("convex", "concave"), ("increasing", "decreasing"))
_SINGLE_TERM = re.compile(r"(_|\^\()\d+\)?$")


class Force(IntEnum):
    ENDED = 0
    DOUBTFUL = 1
    """A proof that uses it is conditional."""
    HOLDS = 2


@dataclass(eq=False)
class Redefinitions:
    readers: Readers
    _after: dict[tuple[Statement, Statement], Force] = field(default_factory=dict)

    def until(self, old: Statement, position: int) -> Force:
        """Its force after the standing introductions up to a position."""
        force = Force.HOLDS
        for stem in old.stems:
            introductions = self.readers.harvest.introductions.get(stem, [])
            start = bisect_right(introductions, old.position, key=lambda each: each.position)
            for count, new in enumerate(introductions[start : start + _MOST_SURVIVED + 1]):
                if new.position >= position:
                    break
                force = min(force, self.after(old, new)) if count < _MOST_SURVIVED else Force.ENDED
                if not force:
                    return force
        return force

    def after(self, old: Statement, new: Statement) -> Force:
        if (old, new) not in self._after:
            is_spared = new.sentence is old.sentence or (old.is_given and new.mood is not Mood.DEFINED)
            is_carried = (
                new.is_doubtful and new.token.file is old.token.file and new.token.offset <= old.token.offset
            )
            affected = frozenset() if is_spared or is_carried else self._affected(old, new)
            self._after[old, new] = self._left(old, new, affected) if affected else Force.HOLDS
        return self._after[old, new]

    def _left(self, old: Statement, new: Statement, affected: frozenset[Key]) -> Force:
        is_nested, own = old.is_standing and not new.is_standing, self.readers.introduced(old)
        is_in_words = isinstance(old.content, Unmodelled) and own.isdisjoint(affected)
        if is_in_words and new.binding is Binding.ALL and self.readers.keys(old) - affected:
            return Force.DOUBTFUL  # the words may bind that letter themselves
        if own and own.isdisjoint(affected):  # it gives a name to something that depends on them
            is_update = isinstance(new.content, Unmodelled) and new.mood is Mood.DEFINED
            if is_update or self._had_value(old, new):
                return Force.DOUBTFUL if is_nested and not is_update else Force.ENDED
            if old.is_standing:
                return Force.HOLDS if is_nested else Force.DOUBTFUL
            return Force.HOLDS if new.mood in NAMING and old.mood in NAMING else Force.ENDED
        if new.mood is Mood.DEFINED or not old.is_standing:
            return Force.ENDED
        # "Let f be smooth" adds to what a paper says of its f. "Let x be real" begins afresh.
        reader = self.readers.own(new)
        if any(isinstance(reader.table.kinds.get(name), Kind) for name in reader.introduced(new)):
            return Force.DOUBTFUL if _is_same_object(old, new) else Force.ENDED
        return Force.ENDED

    def _had_value(self, old: Statement, new: Statement) -> bool:
        """Whether one of the new symbols was itself defined or chosen where the old supposition was made."""
        introductions = self.readers.harvest.introductions
        standing = (each for stem in new.introduced for each in introductions.before(stem, old.position)[:2])
        return any(
            self.readers.introduced(each) & self._affected(each, new)
            for each in (*old.place.local, *standing)
            if each.mood in NAMING and each.introduced & new.introduced
        )

    def _affected(self, old: Statement, new: Statement) -> frozenset[Key]:
        """The symbols of one that the other introduces. ``x``, ``x_0`` and ``x_{k+1}`` are three things."""
        keys = self.readers.keys(old) & self.readers.introduced(new)
        singles = _single_terms(new)
        if singles and len(singles) == len(new.symbols):
            is_rival = new.mood is Mood.DEFINED or bool(_single_terms(old))
            return keys if is_rival and any(each in old.text for each in singles) else frozenset()
        indices = (spine(term)[1] for term in self.readers.own(new).symbols(new))
        is_recurrence = new.mood is Mood.DEFINED and any(each and each[0].op != "var" for each in indices)
        is_start = not any(re.search(rf"{re.escape(stem)}(_|\^\()\D", old.text) for stem in new.introduced)
        is_start = is_start and any(
            re.search(rf"{re.escape(stem)}(_|\^\()\d", old.text) for stem in new.introduced
        )
        return frozenset() if is_recurrence and is_start else keys


def _is_same_object(old: Statement, new: Statement) -> bool:
    """Whether a function or the like that is introduced again may be that of the running text."""
    if not isinstance(new.content, Declaration) or _AS_BEFORE.search(new.sentence.quote):
        return True
    kinds = new.content.kind + (old.content.kind if isinstance(old.content, Declaration) else "")
    if (
        old.mood is Mood.DEFINED
        or new.is_standing
        or any(one in kinds and two in kinds for one, two in _OPPOSITES)
    ):
        return False
    is_near = (
        old.is_for_the_paper or old.place.chapter is new.place.chapter or old.place.chapter.parent is None
    )
    return is_near and not re.search(r"\b(arbitrary|any|general)\b", new.sentence.quote)


def _single_terms(statement: Statement) -> list[str]:
    """Its symbols that have a numeral for an index, as they are written."""
    return [text for symbol in statement.symbols if _SINGLE_TERM.search(text := plain(spelled(symbol)))]
