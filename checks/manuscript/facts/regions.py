"""A table of symbols for each region of a manuscript: a result with its proof, or a section's running text."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....theory.caching import cached_property
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ..document import Block, Tokens
from ..prose.assertions import Declaration
from ..symbols.names import name_of
from ..symbols.table import Symbols
from .readings import Key, Reader, range_of
from .statements import Harvest, Statement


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
            said = self.harvest.by_region[region]
            table = Symbols(_formulas(said), self._declared(said), self._whole)
            self._made |= {(region, each): Reader(self.harvest, table, each) for each in (False, True)}
        return self._made[region, random]

    def keys(self, statement: Statement) -> frozenset[Key]:
        """Its free symbols, or all that it could be about, as its own region reads it."""
        if statement not in self._keys:
            reader = self.of(statement)
            self._keys[statement] = frozenset(map(reader.key, reader.names(statement)))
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
        return Symbols(_formulas(said), _ranges([each for each in said if each.is_standing]))

    def _declared(self, said: list[Statement]) -> dict[str, Domain | Kind]:
        stems = {stem for each in said for stem in each.stems}
        end = said[0].position if said else 0
        standing = [each for stem in sorted(stems) for each in self.harvest.standing.before(stem, end)[::-1]]
        own = [each for claim in said for each in (*claim.place.conditions, *claim.conditions, claim)]
        return (
            _ranges(sorted(standing, key=lambda each: each.position))
            | _ranges(own[::-1])
            | _ranges([each for each in (*standing, *own) if each.is_given])
        )


def _formulas(said: list[Statement]) -> list[Tokens]:
    conditions = {each: None for claim in said for each in claim.place.conditions}
    return [tokens for each in (*said, *conditions) for tokens in each.formulas]


def _ranges(said: list[Statement]) -> dict[str, Domain | Kind]:
    """The last declaration of a stem counts."""
    declarations = (each.content for each in said if isinstance(each.content, Declaration))
    found = ((name_of(each.symbol), range_of(each.kind)) for each in declarations)
    return {stem: where for stem, where in found if stem and where is not None}
