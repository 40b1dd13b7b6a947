"""A table of symbols for each region: a result with its proof, or a section's running text."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from ....theory.caching import cached_property
from ....theory.terms.domains import Domain
from ....theory.terms.kinds import Kind
from ..document import Block, Tokens
from ..prose.assertions import Declaration, Mood
from ..symbols.names import is_probabilistic, name_of
from ..symbols.table import Symbols
from .chance import RANDOM, by_definition, is_fixing, is_random_time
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
            table = self._table(region)
            home = partial(self._home, region)
            self._made |= {(region, each): Reader(self.harvest, table, each, home) for each in (False, True)}
        return self._made[region, random]

    def _home(self, region: Block, statement: Statement) -> Reader | None:
        return None if statement.place.region is region else self.own(statement)

    def own(self, statement: Statement) -> Reader:
        """One that tells its symbols. That of the whole document serves for all the running text."""
        return self._general if statement.is_standing else self.of(statement)

    def keys(self, statement: Statement) -> frozenset[Key]:
        """Its free symbols, or all that it could be about."""
        if statement not in self._keys:
            reader = self.own(statement)
            self._keys[statement] = frozenset(
                reader.key(name)
                for name in reader.names(statement)
                if reader.stem(name) in statement.stems or not name.startswith("opaque")
            )
        return self._keys[statement]

    def introduced(self, statement: Statement) -> frozenset[Key]:
        if statement not in self._introduced:
            reader = self.own(statement)
            names = reader.introduced(statement) if statement.symbols else ()
            self._introduced[statement] = frozenset(map(reader.key, names))
        return self._introduced[statement]

    @cached_property
    def _general(self) -> Reader:
        return Reader(self.harvest, self._whole, random=False)

    @cached_property
    def _whole(self) -> Symbols:
        said = [each for statements in self.harvest.by_region.values() for each in statements]
        return Symbols(
            _formulas(said),
            _ranges([each for each in said if each.is_standing]),
            log_base=self.harvest.log_base,
        )

    def _table(self, region: Block) -> Symbols:
        said = self.harvest.by_region[region]
        has_other_norm = not self.harvest.general_norms.isdisjoint(region.lineage())
        symbols = partial(Symbols, _formulas(said), outer=self._whole, has_other_norm=has_other_norm)
        stems, start = {stem for each in said for stem in each.stems}, said[0].position if said else 0
        earlier = {each for stem in stems for each in self.harvest.standing.before(stem, start)}
        standing = sorted(earlier, key=lambda each: each.position)
        own = [each for claim in said for each in (*claim.place.conditions, *claim.conditions, claim)]
        given = [each for each in (*standing, *own) if each.is_given]
        declared = _ranges(standing) | _ranges(own[::-1]) | _ranges(given)
        latest = {stem: each for each in (*standing, *own) for stem in each.introduced}
        fixed = {stem for stem, each in latest.items() if is_fixing(each, stem)}
        fixed -= {stem for each in own for stem in each.introduced if not is_fixing(each, stem)}
        declared |= {
            stem: RANDOM for stem, each in latest.items() if stem not in declared and is_random_time(each)
        }
        table = symbols(declared, fixed=fixed)
        if not any(map(is_probabilistic, _formulas(said))):
            return table
        definitions = [each for each in (*standing, *own) if each.mood is Mood.DEFINED]
        constants, variables = by_definition(table, definitions)
        if constants or variables:
            table = symbols(declared | variables, fixed=(fixed | constants) - variables.keys())
        return table


def _formulas(said: list[Statement]) -> list[Tokens]:
    conditions = {each: None for claim in said for each in claim.place.conditions}
    return [tokens for each in (*said, *conditions) for tokens in each.formulas]


def _ranges(said: list[Statement]) -> dict[str, Domain | Kind]:
    """The last declaration of a stem counts."""
    declarations = (each.content for each in said if isinstance(each.content, Declaration))
    found = ((name_of(each.symbol), range_of(each.kind)) for each in declarations)
    return {stem: where for stem, where in found if stem and where is not None}
