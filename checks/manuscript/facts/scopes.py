"""The suppositions that are open while one block is read, and the cases that bound them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..document import Block, Tokens
from ..prose.assertions import Cue, Declaration, Mood, Sentence, Unmodelled
from .statements import SUPPOSING, Harvest, Place, Statement

MOST_OPEN = 100
_OUTSIDE = frozenset({"document", "section", "assumption", "definition", "algorithm", "item"})


class Branch(NamedTuple):
    """A case, a part of an induction, or an argument by contradiction."""

    cue: Cue
    start: int
    """How many suppositions were open before it."""


@dataclass
class Scope:
    harvest: Harvest
    block: Block
    outer: Place
    local: list[Statement]
    inherited: int
    """How many of them come from outside the block."""
    branches: list[Branch] = field(default_factory=list)
    indices: list[str] = field(default_factory=list)
    """On which an induction has been announced."""
    last_sentence: Sentence | None = None
    last_side: Tokens = ()
    """With which the last display ended."""

    def place(self, *conditions: Statement) -> Place:
        cues = {branch.cue for branch in self.branches}
        is_in_case = self.outer.is_in_case or bool(cues - {Cue.PART})
        is_absurd = self.outer.is_for_contradiction or Cue.CONTRADICTION in cues
        local = (*self.local, *conditions)
        return Place(self.harvest.count, self.block, local, is_in_case, is_absurd, self.outer.requests)

    def add(self, statement: Statement) -> None:
        if statement.mood in SUPPOSING:
            is_outside = all(block.kind in _OUTSIDE for block in self.block.lineage())
            is_lasting = statement.mood is Mood.DEFINED and Cue.WHOLE_PAPER in statement.sentence.cues
            statement.is_standing = (is_outside or is_lasting) and not statement.place.is_in_case
            self.local += [statement] * (not statement.is_standing)
        self.harvest.add(statement)
        if len(self.local) > MOST_OPEN:
            self._forget(MOST_OPEN // 4)

    def _forget(self, count: int) -> None:
        """The oldest suppositions become one that is not modelled, so that time stays linear."""
        oldest = self.local[0]
        words = Unmodelled(oldest.sentence.quote, (), oldest.token)
        self.local[:count] = [Statement(Mood.SUPPOSED, words, oldest.token, self.place(), oldest.sentence)]
        self.branches = [Branch(cue, max(start - count + 1, 1)) for cue, start in self.branches]
        self.inherited = max(self.inherited - count + 1, 1)

    def begin(self, cue: Cue) -> None:
        self.branches.append(Branch(cue, len(self.local)))

    def end(self, cues: Collection[Cue]) -> list[Statement]:
        """End the last branch of one of these kinds. The result is what was supposed in it."""
        places = [place for place, branch in enumerate(self.branches) if branch.cue in cues]
        if not places:
            return []
        start = self.branches[places[-1]].start
        ended = self.local[start:]
        del self.branches[places[-1] :], self.local[start:]
        return ended

    def next_part(self) -> None:
        """Names outlast a part of a proof, unless they were given in a case. Other suppositions do not."""
        first_case = next((branch.cue for branch in self.branches if branch.cue is not Cue.PART), None)
        while first_case and self.end([first_case]):
            pass
        start = (
            self.branches[0].start if self.branches and self.branches[0].cue is Cue.PART else self.inherited
        )
        self.local[start:] = [
            each
            for each in self.local[start:]
            if each.mood is Mood.DEFINED or isinstance(each.content, Declaration)
        ]
        self.branches = [Branch(Cue.PART, len(self.local))]


def doubted(statement: Statement) -> Statement:
    return replace(statement, is_doubtful=True)
