"""What the steps of one document share, and the view that one step has of it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from ....theory.caching import cached_property
from ....theory.terms.binders import OMEGA
from ....theory.terms.sorts import DIMENSION
from ....theory.terms.tree import Expr
from ..prose.assertions import Binding, Mood
from ..steps import Fact, Role
from ..symbols.table import Reading
from .citations import Citations
from .closure import premises_of
from .precedence import Precedence
from .readings import Meaning, Reader
from .regions import Readers
from .statements import Harvest, Place, Statement, Task
from .suppositions import Suppositions


class Library:
    def __init__(self, harvest: Harvest) -> None:
        self.harvest = harvest
        self.readers, self.precedence, self.citations = (
            Readers(harvest),
            Precedence(harvest),
            Citations(harvest),
        )
        self._premises: dict[Statement, tuple[list[Statement], Suppositions]] = {}

    def premises(self, claim: Statement) -> tuple[list[Statement], Suppositions]:
        if claim not in self._premises:
            there = Suppositions(self.readers, claim.place)
            self._premises[claim] = premises_of(claim, there), there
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
        reader = self.readers.of(name)
        keys = set(map(reader.key, reader.introduced(name)))
        earlier = (
            (each, self.readers.of(each)) for each in self.harvest.standing.before(stem, name.position)
        )
        return any(not keys.isdisjoint(map(theirs.key, theirs.names(each))) for each, theirs in earlier)


@dataclass(eq=False)
class View:
    """One step, with the suppositions that hold at it."""

    library: Library
    task: Task
    reader: Reader
    reading: Reading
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
        about = names & self.reader.names(statement) if statement.stems else names
        if statement.stems & self.task.statement.stems:
            about |= self.reading.opaque
        return Fact(role, statement.sentence.quote, statement.token, about, name=_name_of(statement))


def _name_of(statement: Statement) -> str:
    row = statement.links[-1].row if statement.links else None
    if row and row.number:
        return f"({row.number})"
    block = next(block for block in statement.place.block.lineage() if block.kind != "item")
    return block.name if block.kind in ("result", "assumption", "definition", "algorithm") else ""
