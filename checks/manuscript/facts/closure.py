"""A claim as a fact elsewhere: under the suppositions that have ended, and for all of its own variables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from ....theory.terms.binders import OMEGA
from ....theory.terms.functions import is_whole
from ....theory.terms.tree import Expr
from ..prose.assertions import Binding, Mood
from .parameters import from_the_start
from .premises import Premised, is_about_an_event, is_incidental
from .quantifiers import at_every_outcome, for_all, has_start, usual_range, variables_in
from .readings import Meaning
from .redefinitions import Force
from .statements import NAMING, Statement


class Closed(NamedTuple):
    formula: Expr
    tests: tuple[Expr, ...]
    """Those of its guards that are left to discharge."""
    is_doubtful: bool


@dataclass
class Closing(Premised):
    known: dict[Expr, Force]
    """What is supposed at the step."""
    contested: frozenset[str]
    """The letters that two of the step's citations use, each for a constant of its own."""
    is_on_an_event: bool
    """Whether the step is itself about the outcomes in some event."""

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
            keys |= set() if each.is_standing else set(map(self.reader.key, self.reader.names(each)))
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
            return meaning is not None or is_incidental(supposition)
        is_simple = self._is_range(supposition) and (len(meaning.parts) < 2 or meaning.names <= own)
        is_for_the_conclusion = (
            bool(supposition.place.results and not supposition.place.proof) and self.claim.place.proof
        )
        return is_simple and (is_incidental(supposition) or bool(is_for_the_conclusion))

    def _index_ranges(self, variables: list[Expr], tests: list[Expr], body: Expr) -> list[Expr]:
        ranges = []
        for x in variables:
            if x.name in self.indices or self.reader.is_integer(x.name):
                ranges.append(is_whole(x))
                if not has_start(x, tests):
                    shared = (
                        each
                        for each in self.premises
                        if not self._keys(each).isdisjoint(self._keys(self.claim))
                    )
                    usual = usual_range(
                        x, body, [part for each in shared for part in self.reader.parts(each)]
                    )
                    ranges += usual or [from_the_start(x, body, self.reader.harvest, self.reader)]
        return ranges


def _value(definition: Expr, own: frozenset[str]) -> dict[Expr, Expr]:
    if definition.op != "eq":
        return {}
    name, value = definition.args
    return {name: value} if name.op == "var" and name.name in own - value.variables else {}
