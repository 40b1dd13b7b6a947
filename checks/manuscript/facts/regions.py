"""A table of symbols for each region of a manuscript: a result with its proof, or a section's running text."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field

from ....theory.caching import cached_property
from ....theory.terms.binders import OMEGA
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ..document import Block, Tokens
from ..prose.assertions import Declaration, Mood, Unmodelled
from ..symbols.names import is_probabilistic, name_of
from ..symbols.table import Symbols
from .readings import UNREADABLE, Key, Reader, range_of
from .statements import Harvest, Statement

_CHANCE = re.compile(
    r"random|stochastic|sampl|draw|noise|estimat|distribut|independen|almost sure|a\. ?s\.|\\sim"
)


@dataclass(eq=False)
class Readers:
    """One for each region, with and without outcomes, made when it is first needed."""

    harvest: Harvest
    _made: dict[tuple[Block, bool], Reader] = field(default_factory=dict)
    _keys: dict[Statement, frozenset[Key]] = field(default_factory=dict)
    _introduced: dict[Statement, frozenset[Key]] = field(default_factory=dict)

    def of(self, statement: Statement, *, random: bool = False) -> Reader:
        region = statement.place.region
        if (region, random) not in self._made:
            table = self._table(self.harvest.by_region[region])
            self._made |= {(region, each): Reader(self.harvest, table, each) for each in (False, True)}
        return self._made[region, random]

    def keys(self, statement: Statement) -> frozenset[Key]:
        """Its free symbols, or all that it could be about, as its own region reads it."""
        if statement not in self._keys:
            reader = self.of(statement)
            self._keys[statement] = frozenset(
                reader.key(name) for name in reader.names(statement) if reader.stem(name) in statement.stems
            )
        return self._keys[statement]

    def introduced(self, statement: Statement) -> frozenset[Key]:
        if statement not in self._introduced:
            reader = self.of(statement)
            names = reader.introduced(statement) if statement.symbols else ()
            self._introduced[statement] = frozenset(map(reader.key, names))
        return self._introduced[statement]

    @cached_property
    def _whole(self) -> Symbols:
        said = [each for statements in self.harvest.by_region.values() for each in statements]
        return Symbols(
            _formulas(said),
            _ranges([each for each in said if each.is_standing]),
            log_base=self.harvest.log_base,
        )

    def _table(self, said: list[Statement]) -> Symbols:
        stems, start = {stem for each in said for stem in each.stems}, said[0].position if said else 0
        earlier = {each for stem in stems for each in self.harvest.standing.before(stem, start)}
        standing = sorted(earlier, key=lambda each: each.position)
        own = [each for claim in said for each in (*claim.place.conditions, *claim.conditions, claim)]
        given = [each for each in (*standing, *own) if each.is_given]
        declared = _ranges(standing) | _ranges(own[::-1]) | _ranges(given)
        latest = {stem: each for each in (*standing, *own) for stem in each.introduced}
        fixed = {stem for stem, each in latest.items() if _is_fixing(each, stem)}
        fixed -= {stem for each in own for stem in each.introduced if not _is_fixing(each, stem)}
        table = Symbols(_formulas(said), declared, self._whole, fixed)
        if not any(map(is_probabilistic, _formulas(said))):
            return table
        names = [each for each in latest.values() if each.mood is Mood.DEFINED]
        names = [
            each
            for each in dict.fromkeys(names)
            if sum(bool(x.introduced & each.introduced) for x in own) < 2
        ]
        if constants := _constants(table, names):
            table = Symbols(_formulas(said), declared, self._whole, fixed | constants)
        return table


def _is_fixing(statement: Statement, stem: str) -> bool:
    """By custom, "let x be", "fix x" and "for all x" give a small letter a value that is not random."""
    is_plain = stem[0].islower() and all(
        token.text not in "_^(" for each in statement.symbols for token in each
    )
    is_arbitrary = statement.mood is Mood.SUPPOSED and not isinstance(statement.content, Unmodelled)
    return is_plain and is_arbitrary and "_" not in stem and not _CHANCE.search(statement.sentence.quote)


def _constants(table: Symbols, definitions: list[Statement]) -> frozenset[str]:
    """The names, such as that of a variance, whose values do not depend on the outcome."""
    found = frozenset[str]()
    for each in sorted(definitions, key=lambda each: each.position):
        is_plain = len(each.symbols) == 1 and all(token.text not in "_(" for token in each.symbols[0])
        if is_plain and isinstance(each.content, tuple) and any(map(table.is_random, each.introduced)):
            with suppress(*UNREADABLE):
                term = table.read(each.content, bound=found | each.introduced).term
                found |= each.introduced if OMEGA.name not in term.variables else set()
    return found


def _formulas(said: list[Statement]) -> list[Tokens]:
    conditions = {each: None for claim in said for each in claim.place.conditions}
    return [tokens for each in (*said, *conditions) for tokens in each.formulas]


def _ranges(said: list[Statement]) -> dict[str, Domain | Kind]:
    """The last declaration of a stem counts."""
    declarations = (each.content for each in said if isinstance(each.content, Declaration))
    found = ((name_of(each.symbol), range_of(each.kind)) for each in declarations)
    return {stem: where for stem, where in found if stem and where is not None}
