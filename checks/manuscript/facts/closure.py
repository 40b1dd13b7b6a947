"""A claim as a fact elsewhere: under the suppositions that have ended, and for all of its own variables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from ....theory.caching import cached_property
from ....theory.terms.binders import OMEGA
from ....theory.terms.functions import is_whole
from ....theory.terms.sorts import NUMBER, dimensions
from ....theory.terms.tree import Expr, joined, var
from ..prose.assertions import Binding, Declaration, Mood
from .parameters import from_the_start
from .quantifiers import at_every_outcome, bound_on, for_all, has_start, subscripts, variables_in
from .readings import Key, Meaning, Reader
from .redefinitions import Force
from .statements import NAMING, Statement
from .suppositions import Suppositions

_REACH = 2  # how many standing definitions deep a claim's symbols are followed


class Closed(NamedTuple):
    formula: Expr
    tests: tuple[Expr, ...]
    """Those of its guards that are left to discharge."""
    is_doubtful: bool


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
class Closing:
    """One claim, seen from one step."""

    claim: Statement
    meaning: Meaning
    premises: list[Statement]
    there: Suppositions
    here: Suppositions
    reader: Reader
    known: dict[Expr, Force]
    """What is supposed at the step."""
    contested: frozenset[str] = frozenset()
    """The letters that two of the step's citations use, each for a constant of its own."""
    is_cited: bool = False
    is_on_an_event: bool = False
    """Whether the step is itself about the outcomes in some event."""

    @cached_property
    def body(self) -> Expr:
        return joined("and", self.meaning.parts)

    @cached_property
    def indices(self) -> frozenset[str]:
        return frozenset(index.name for _, index, _ in subscripts(self.body) if index.name.islower())

    @cached_property
    def arbitrary(self) -> frozenset[str]:
        """Its variables that stand for any value, less those on which a shared supposition bears."""
        reader = self.reader
        local = [each for each in self.premises if not each.is_standing]
        standing = [each for each in self.premises if each.is_standing]
        loose = {name for each in local if each.mood is Mood.SUPPOSED for name in reader.names(each)}
        loose |= self.body.variables if self.claim.is_conclusion and not standing else set()
        found = {name for name in loose if name.isalpha() and name.islower()}
        found -= {stem for each in standing for stem, is_indexed in self._keys(each) if not is_indexed}
        found = found.union(self.indices, *map(reader.introduced, local))
        for each in local:
            if each.mood in NAMING:
                found -= reader.introduced(each)
            elif self.here.force(each) and not self._is_range(each):
                found -= reader.names(each) - self._bounded_indices(each)
        for each in standing:
            about = {name for name in found if reader.key(name) in self._keys(each)} - self._running(each)
            if about and (each.mood in NAMING or (self.here.force(each) and not self._is_range(each))):
                found -= about
        explained = found | {stem for each in self.premises for stem, _ in self._keys(each)}
        unexplained = (
            x
            for x in variables_in(self.body).values()
            if not x.sort.parts and reader.stem(x.name) not in explained
        )
        if not self.is_cited and any(unexplained):  # such a symbol may depend on them without showing it
            found &= self.indices
        shown = (each for each in local if _is_incidental(each) or reader.names(each) & self.body.variables)
        tests = (part for each in shown if (said := reader.meaning(each)) for part in said.parts)
        variables = variables_in(self.body, *tests)
        labels = {label for x in variables.values() for label in dimensions(x.sort)}
        plain = (name for name in found - labels if name in variables and not variables[name].sort.parts)
        return frozenset(name for name in plain if reader.stands_alone(name, self.body))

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

    def closed(
        self, general: frozenset[str], values: Mapping[Expr, Expr] = MappingProxyType({})
    ) -> Closed | None:
        """For all values of the ``general`` variables, or for the ``values`` of some of them.

        None if it rests on what no formula can discharge.
        """
        guards, is_doubtful = self._guards(general)
        body, tests = self.body, list[Expr]()
        others = dict.fromkeys(self.premises)
        for guard in reversed(guards):
            del others[guard]
            meaning, own = self.reader.meaning(guard), self.reader.introduced(guard)
            is_private = bool(own) and all(
                self._introduced(guard).isdisjoint(self._keys(each)) for each in others
            )
            is_unused = is_private and all(own.isdisjoint(each.variables) for each in (body, *tests))
            if is_unused and (guard.mood in NAMING or self._is_satisfiable(guard)):
                is_doubtful |= guard.mood is Mood.CHOSEN or (meaning is None and guard.mood is Mood.SUPPOSED)
            elif meaning is None or (guard.binding is Binding.SOME and self._is_excused(guard, general)):
                if not self._is_excused(guard, general):
                    return None
                is_doubtful = True
            elif is_private and guard.mood is Mood.DEFINED and (value := _value(meaning.formula, own)):
                body, *tests = (each.replace(value) for each in (body, *tests))
            else:
                is_pointwise = is_about_an_event(guard, meaning) and OMEGA.name in body.variables
                tests[:0] = meaning.parts if is_pointwise else map(at_every_outcome, meaning.parts)
        if values:
            tests += self._index_ranges([*values], tests, body)
            general -= {x.name for x in values}
            if any(general & value.variables for value in values.values()):
                return None
            body, *tests = (each.replace(values) for each in (body, *tests))
        met = [each for each in tests if each in self.known and general.isdisjoint(each.variables)]
        is_doubtful |= any(self.known[each] < Force.HOLDS for each in met)
        tests = [each for each in tests if each not in met]
        variables = [x for name, x in variables_in(*tests, body).items() if name in general]
        formula = for_all(variables, [*tests, *self._index_ranges(variables, tests, body)], body)
        return Closed(at_every_outcome(formula), tuple(tests), is_doubtful)

    def _is_excused(self, guard: Statement, general: frozenset[str]) -> bool:
        """Whether a guard that no formula discharges only puts the claim in doubt."""
        if guard.binding is Binding.EVENT:
            return self.is_on_an_event
        if guard.binding is Binding.SOME:  # a cited constant keeps its name, and depends on all before it
            before = self.premises[: self.premises.index(guard)]
            others = (each for stem in guard.introduced for each in self.here.about(stem))
            is_free = guard.introduced.isdisjoint(self.contested) and all(
                each.is_standing and each.mood not in NAMING for each in others
            )
            is_first = not any(each.binding is Binding.ALL for each in before)
            return self.is_cited and is_free and is_first and general <= self._bound_after(guard)
        is_setting = self.is_cited and not (guard.stems or guard.place.proof or guard.place.is_in_case)
        return is_setting or (
            guard.is_standing and (general - self._running(guard)).isdisjoint(self.reader.names(guard))
        )

    def _bound_after(self, witness: Statement) -> frozenset[str]:
        later = self.premises[self.premises.index(witness) :]
        return frozenset().union(
            *(self.reader.introduced(each) for each in later if each.binding is Binding.ALL)
        )

    def _guards(self, general: frozenset[str]) -> tuple[list[Statement], bool]:
        """The premises that do not hold at the step as they did at the claim, and whether one is in doubt."""
        guards, changed, is_doubtful = [], set(map(self.reader.key, general)), False
        definitions = (each for each in self.premises if each.mood is Mood.DEFINED and not each.is_standing)
        relevant = self._keys(self.claim).union(*map(self._keys, definitions))
        for each in self.premises:
            force, keys = self.here.force(each), self._keys(each)
            is_event = not each.is_standing and is_about_an_event(each, self.reader.meaning(each))
            if is_event and self.reader.random:
                force = Force.ENDED
            elif not (force or is_event or each.is_standing):
                force = self._as_restated(each, self.reader.meaning(each))
            if not force and each.is_standing and keys.isdisjoint(relevant):
                is_doubtful = True
            elif force and changed.isdisjoint(keys):
                is_doubtful |= force < self.there.force(each) and not keys.isdisjoint(self._keys(self.claim))
                is_doubtful |= force < Force.HOLDS and each in self.claim.place.local
            else:
                guards.append(each)
                changed |= self._introduced(each) if each.mood in NAMING else set()
        return guards, is_doubtful

    def _as_restated(self, supposition: Statement, meaning: Meaning | None) -> Force:
        """How surely the step supposes the same thing again."""
        if meaning is not None:
            forces = (self.known.get(at_every_outcome(part), Force.ENDED) for part in meaning.parts)
            return min(forces, default=Force.ENDED)
        if supposition.mood is not Mood.SUPPOSED or not supposition.stems:
            return Force.ENDED
        alike = (each for each in self.here.place.local if each.text == supposition.text)
        return max(map(self.here.force, alike), default=Force.ENDED)

    def _is_satisfiable(self, supposition: Statement) -> bool:
        """Whether a proof's own symbols can be found: they have a kind, one bound, or numerals for bounds."""
        meaning, own = self.reader.meaning(supposition), self.reader.introduced(supposition)
        if meaning is None or not meaning.parts:
            return meaning is not None or _is_incidental(supposition)
        is_simple = self._is_range(supposition) and (len(meaning.parts) < 2 or meaning.names <= own)
        is_for_the_conclusion = (
            bool(supposition.place.results and not supposition.place.proof) and self.claim.place.proof
        )
        return is_simple and (_is_incidental(supposition) or bool(is_for_the_conclusion))

    def _index_ranges(self, variables: list[Expr], tests: list[Expr], body: Expr) -> list[Expr]:
        ranges = []
        for x in variables:
            if x.name in self.indices or self.reader.is_integer(x.name):
                ranges.append(is_whole(x))
                if not has_start(x, tests):
                    ranges.append(from_the_start(x, body, self.reader.harvest, self.reader))
        return ranges


def _is_incidental(supposition: Statement) -> bool:
    """A proof may bring in a symbol that a claim has no need of. A stated condition is there for a reason."""
    return supposition.place.proof is not None and not (supposition.binding or supposition.place.is_in_case)


def _value(definition: Expr, own: frozenset[str]) -> dict[Expr, Expr]:
    if definition.op != "eq":
        return {}
    name, value = definition.args
    return {name: value} if name.op == "var" and name.name in own - value.variables else {}
