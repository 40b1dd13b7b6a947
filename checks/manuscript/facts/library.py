"""What the steps of one document share, and the view that one step has of it."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ....theory.caching import cached_property
from ....theory.terms.binders import OMEGA
from ....theory.terms.sorts import DIMENSION
from ....theory.terms.tree import Expr
from ..prose.assertions import Binding, Mood
from ..steps import Fact, Role
from ..symbols.table import Reading
from .citations import Citations
from .precedence import Precedence
from .premises import premises_of
from .readings import Meaning, Reader
from .redefinitions import Redefinitions
from .regions import Readers
from .statements import NAMING, Harvest, Place, Statement, Task
from .suppositions import Suppositions


class Library:
    def __init__(self, harvest: Harvest) -> None:
        self.harvest = harvest
        self.readers, self.precedence, self.citations = (
            Readers(harvest),
            Precedence(harvest),
            Citations(harvest),
        )
        self._redefinitions = Redefinitions(self.readers)
        self._suppositions: dict[object, Suppositions] = {}
        self._premises: dict[Statement, list[Statement]] = {}

    def suppositions(self, place: Place, cited: Iterable[Statement] = ()) -> Suppositions:
        """They are the same for all the claims between one supposition and the next."""
        names = frozenset(each for each in cited if each.mood in NAMING)
        key = (
            place.block,
            place.local,
            place.requests,
            bisect_left(self.harvest.supposed_at, place.position),
            names,
        )
        return self._suppositions.setdefault(key, Suppositions(self._redefinitions, place, names))

    def premises(self, claim: Statement) -> list[Statement]:
        if claim not in self._premises:
            self._premises[claim] = premises_of(claim, self.suppositions(claim.place))
        return self._premises[claim]

    def vantage(self, statement: Statement) -> Place:
        """A conclusion or a goal is seen from the end of its argument, under its own suppositions alone.

        The argument's names come with it, if they are new: to set a symbol of the claim would be to suppose.
        """
        place, harvest = statement.place, self.harvest
        block = harvest.proofs.get(place.results[0]) if statement.is_conclusion else None
        block = place.proof if statement.mood is Mood.GOAL else block
        if block is None:
            return place
        end = harvest.ends[block]
        witnesses = {stem for each in place.local if each.binding is Binding.SOME for stem in each.introduced}
        taken = statement.stems.union(*(each.stems for each in place.local)) - witnesses
        names = [
            each
            for each in end.local
            if each.mood is Mood.DEFINED and each.place.proof is block and each not in place.local
            if each.introduced and taken.isdisjoint(each.introduced)
            if not any(self._is_standing(each, stem) for stem in each.introduced)
        ]
        return replace(place, position=end.position, block=block, local=(*place.local, *names))

    def _is_standing(self, name: Statement, stem: str) -> bool:
        """Whether the running text speaks of the symbol that a proof defines."""
        earlier = self.harvest.standing.before(stem, name.position)
        return any(self.readers.introduced(name) & self.readers.keys(each) for each in earlier)


@dataclass(eq=False)
class View:
    """One step, with the suppositions that hold at it."""

    library: Library
    task: Task
    reader: Reader
    reading: Reading
    place: Place
    here: Suppositions
    cited: list[Statement] = field(default_factory=list)

    @cached_property
    def names(self) -> frozenset[str]:
        return self.reading.term.variables - {OMEGA.name, DIMENSION}

    def stems(self, names: frozenset[str]) -> list[str]:
        return sorted({self.reader.stem(name) for name in names})

    def fact(self, statement: Statement, role: Role, meaning: Meaning, formula: Expr | None) -> Fact:
        names = formula.variables if formula and statement.mood is Mood.CLAIMED else meaning.names
        return Fact(
            role,
            statement.quote,
            statement.token,
            names - {OMEGA.name},
            formula,
            name=_name_of(statement),
            guesses=self.library.harvest.unsettled(meaning.guesses),
            is_ambiguous=meaning.is_ambiguous,
        )

    def unmodelled(self, statement: Statement, role: Role, names: frozenset[str]) -> Fact:
        """A warning on those of the names that it may be about. One without symbols may be about any."""
        keys = self.library.readers.keys(statement)
        about = frozenset(name for name in names if self.reader.key(name) in keys or not statement.stems)
        if statement.stems & self.task.statement.stems:
            about |= self.reading.opaque
        return Fact(role, statement.sentence.quote, statement.token, about, name=_name_of(statement))


def _name_of(statement: Statement) -> str:
    row = statement.links[-1].row if statement.links else None
    if row and row.number:
        return f"({row.number})"
    block = next(block for block in statement.place.block.lineage() if block.kind != "item")
    return block.name if block.kind in ("result", "assumption", "definition", "algorithm") else ""
