"""What is supposed where a claim stands, and which of its variables that leaves arbitrary."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass

from ....theory.caching import cached_property
from ....theory.terms.binders import OMEGA
from ....theory.terms.functions import is_whole
from ....theory.terms.sorts import NUMBER, dimensions
from ....theory.terms.tree import Expr, joined, var
from ..prose.assertions import Binding, Declaration, Mood
from .quantifiers import bound_on, subscripts, variables_in
from .readings import Key, Meaning, Reader
from .statements import NAMING, Statement
from .suppositions import Suppositions

_REACH = 2  # how many standing definitions deep a claim's symbols are followed


def premises_of(claim: Statement, there: Suppositions) -> list[Statement]:
    """What is supposed where a claim stands, the oldest first."""
    local = [each for each in claim.place.local if claim.is_conclusion or there.force(each)]
    stems = set(claim.stems.union(*(each.stems for each in local)))
    found: dict[Statement, None] = {}
    pending = set(stems)
    for _ in range(_REACH):
        new = [
            each for stem in sorted(pending) for each in there.about(stem) if each not in claim.place.local
        ]
        found |= dict.fromkeys(new)
        pending = {stem for each in new if each.introduced & stems for stem in each.stems} - stems
        stems |= pending
    return [*sorted(found, key=lambda each: each.position), *local]


def is_about_an_event(supposition: Statement, meaning: Meaning | None) -> bool:
    """Inside a proof, "suppose that X > 0" picks out some outcomes. A hypothesis is about them all."""
    is_inner = (
        bool(supposition.place.proof or supposition.place.is_in_case) or supposition.binding is Binding.IF
    )
    is_random = meaning is not None and OMEGA.name in meaning.formula.variables
    introduced = (
        each.introduced
        for each in (*supposition.place.local, supposition)
        if each.sentence is supposition.sentence
    )
    is_new = supposition.binding is Binding.ALL or (
        any(each & supposition.stems for each in introduced) and not supposition.conditions
    )
    is_plain = supposition.mood is Mood.SUPPOSED and not is_new
    return supposition.binding is Binding.EVENT or (is_inner and is_random and is_plain)


@dataclass
class Premised:
    """One claim with its premises, seen from one step."""

    claim: Statement
    meaning: Meaning
    premises: list[Statement]
    there: Suppositions
    here: Suppositions
    reader: Reader
    is_cited: bool

    @cached_property
    def body(self) -> Expr:
        return joined("and", self.meaning.parts)

    @cached_property
    def indices(self) -> frozenset[str]:
        return frozenset(index.name for _, index, _ in subscripts(self.body) if index.name.islower())

    @cached_property
    def arbitrary(self) -> frozenset[str]:
        """Its numbers and vectors that stand for any value."""
        reader, local = self.reader, [each for each in self.premises if not each.is_standing]
        found = self._candidates()
        for each in self.premises:
            found -= self._pinned(each, found)
        explained = found | {stem for each in self.premises for stem, _ in self._keys(each)}
        plain = [x.name for x in variables_in(self.body).values() if not x.sort.parts]
        if not self.is_cited and any(reader.stem(name) not in explained for name in plain):
            found &= self.indices  # an unexplained symbol may depend on the others without showing it
        shown = (each for each in local if is_incidental(each) or reader.names(each) & self.body.variables)
        variables = variables_in(self.body, *(part for each in shown for part in reader.parts(each)))
        labels = {label for x in variables.values() for label in dimensions(x.sort)}
        kept = (name for name in found - labels if name in variables and not variables[name].sort.parts)
        return frozenset(name for name in kept if reader.stands_alone(name, self.body))

    def _candidates(self) -> set[str]:
        """Its indices, what its argument introduces, and the small letters of its own hypotheses."""
        reader = self.reader
        local = [each for each in self.premises if not each.is_standing]
        standing = [each for each in self.premises if each.is_standing]
        loose = {name for each in local if each.mood is Mood.SUPPOSED for name in reader.names(each)}
        loose |= self.body.variables if self.claim.is_conclusion and not standing else set()
        loose -= {stem for each in standing for stem, is_indexed in self._keys(each) if not is_indexed}
        letters = {name for name in loose if name.isalpha() and name.islower()}
        return letters.union(self.indices, *map(reader.introduced, local))

    def _pinned(self, premise: Statement, names: set[str]) -> Set[str]:
        """Those that it gives a value, or of which it supposes at the step too more than a range."""
        reader = self.reader
        if premise.is_standing:
            about = {name for name in names if reader.key(name) in self._keys(premise)} - self._running(
                premise
            )
        elif premise.mood in NAMING:
            about = reader.introduced(premise)
        else:
            about = reader.names(premise) - self._bounded_indices(premise)
        is_shared = about and self.here.force(premise) and not self._is_range(premise)
        return about if premise.mood in NAMING or is_shared else set()

    def _running(self, standing: Statement) -> frozenset[str]:
        """Words such as "in round t the learner plays" are about every index."""
        is_in_words = self.here.redefinitions.readers.own(standing).meaning(standing) is None
        return self.indices - standing.introduced if is_in_words else frozenset()

    def _keys(self, statement: Statement) -> frozenset[Key]:
        return self.here.redefinitions.readers.keys(statement)

    def _introduced(self, statement: Statement) -> frozenset[Key]:
        return self.here.redefinitions.readers.introduced(statement)

    def _bounded_indices(self, supposition: Statement) -> set[str]:
        meaning = self.reader.meaning(supposition)
        return {x for x in self.indices if meaning and all(bound_on(var(x), part) for part in meaning.parts)}

    def _is_range(self, supposition: Statement) -> bool:
        """Whether it only says where the symbols that it introduces lie."""
        meaning, own = self.reader.meaning(supposition), self.reader.introduced(supposition)
        own = own or (meaning.names if meaning and len(meaning.names) == 1 else own)
        if meaning is None or not own:
            return False
        variables = [x for x in variables_in(*meaning.parts).values() if x.name in own]
        return isinstance(supposition.content, Declaration) or all(
            any(part == is_whole(x) or bound_on(x, part) for x in variables if x.sort == NUMBER)
            for part in meaning.parts
        )


def is_incidental(supposition: Statement) -> bool:
    """A proof may bring in a symbol that a claim has no need of. A stated condition is there for a reason."""
    return supposition.place.proof is not None and not (supposition.binding or supposition.place.is_in_case)
