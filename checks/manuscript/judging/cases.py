"""A step reduced to terms, which is all that a worker needs to judge it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from ....theory.terms.binders import OMEGA, over
from ....theory.terms.domains import Domain
from ....theory.terms.functions import is_whole
from ....theory.terms.kinds import Kind
from ....theory.terms.logic import INEQUALITIES
from ....theory.terms.rationals import rational_value
from ....theory.terms.sorts import NUMBER, Sort, SortError
from ....theory.terms.tree import Expr, var
from ..steps import Fact, Role, Setting


@dataclass(frozen=True)
class Premise:
    """One part of a fact, or a plain condition that the manuscript does not state."""

    formula: Expr
    source: int | None = None
    """The place of its fact in the setting."""
    role: Role | None = None
    name: str = ""
    where: Domain | Kind | None = None
    """If it declares where one name ranges. The formula then says the same."""
    is_cited: bool = False
    is_ambiguous: bool = False
    is_intermediate: bool = False
    """Whether it is one link of a chain whose ends another fact compares."""

    @property
    def is_stated(self) -> bool:
        return self.source is not None


def declaration(name: str, where: Domain | Kind) -> Premise:
    whole = [is_whole(var(name))] if isinstance(where, Domain) and where.integer else []
    return Premise(Expr("and", *whole, *where.conditions(name)), name=name, where=where)


@dataclass(frozen=True)
class Case:
    """The parts of a :class:`Setting`, without the places in the source."""

    claim: Expr
    premises: tuple[Premise, ...]
    unmodelled: Mapping[int, frozenset[str]]
    """The names in each fact that has no formula."""
    setting: Setting
    """With no facts."""
    is_continued: bool = False
    """Whether it continues a chain, and so is no equation to be solved."""


def case_of(setting: Setting, banned: frozenset[int] = frozenset(), *, is_continued: bool = False) -> Case:
    """``banned`` are the places of facts that may not be used."""
    claim, premises, unmodelled = _at_every_outcome(setting.claim), [], {}
    sorts = dict(sorts_in(claim))
    chained = {link for fact in setting.facts if len(fact.links) > 1 for link in fact.links}
    for index, fact in enumerate(setting.facts):
        if index in banned:
            continue
        marks = {"source": index, "role": fact.role, "is_ambiguous": fact.is_ambiguous}
        marks["is_intermediate"] = len(fact.links) == 1 and fact.links[0] in chained
        parts = [replace(part, is_cited=fact in setting.cited, **marks) for part in _parts(fact)]
        fitting = [part for part in parts if _agrees(part, sorts)]
        premises += fitting
        if len(fitting) < len(parts) or not (parts or fact.declares):
            unmodelled[index] = fact.names
    bare = replace(setting, facts=(), cited=frozenset(), spellings=_spellings(setting, sorts))
    return Case(claim, tuple(premises), unmodelled, bare, is_continued)


@lru_cache(maxsize=1 << 12)
def sorts_in(term: Expr) -> Mapping[str, Sort]:
    """The sort of each free variable."""
    return {node.name: node.sort for node in term.nodes(under_binders=True) if node.op == "var"}


def _spellings(setting: Setting, names: Mapping[str, Sort]) -> dict[str, str]:
    """Those of the names in use, and of the indices that they bind, rather than of a whole document."""
    terms = [setting.claim, *(fact.formula for fact in setting.facts if fact.formula)]
    bound = {node.name for term in terms for node in term.nodes(under_binders=True) if node.op == "parameter"}
    return {name: setting.spellings[name] for name in (*names, *bound) if name in setting.spellings}


def _agrees(premise: Premise, sorts: dict[str, Sort]) -> bool:
    """Whether its names have the sorts that they have elsewhere. If so, the new ones are noted."""
    own = dict(sorts_in(premise.formula))
    if premise.where is not None:
        own[premise.name] = premise.where.sort if isinstance(premise.where, Kind) else NUMBER
    if any(sorts.get(name, sort) != sort for name, sort in own.items()):
        return False
    sorts |= own
    return True


def _at_every_outcome(formula: Expr) -> Expr:
    return over("forall", OMEGA, None, formula) if OMEGA.name in formula.variables else formula


def _parts(fact: Fact) -> Iterator[Premise]:
    for name, where in fact.declares.items():
        try:
            yield from [declaration(name, each) for each in _separately(where)]
        except (SortError, KeyError):  # an adjective that does not fit the sort which the formulas gave
            continue
    pending = [] if fact.formula is None else [fact.formula]
    while pending:
        if (formula := pending.pop()).op == "and":
            pending += reversed(formula.args)
        else:
            yield _as_range(formula) or Premise(_at_every_outcome(formula))


def _separately(where: Domain | Kind) -> list[Domain | Kind]:
    """A kind for each adjective, since a step seldom needs them all."""
    if isinstance(where, Domain) or not where.adjectives:
        return [where]
    ranges = [replace(where, adjectives=())] * (where.values is not None)
    return [*ranges, *(replace(where, adjectives=(each,), values=None) for each in where.adjectives)]


def _as_range(formula: Expr) -> Premise | None:
    """A bound between a symbol and a number is a domain, from which models are drawn without rejection."""
    if formula.op in INEQUALITIES:
        small, large = formula.args if formula.op[0] == "l" else formula.args[::-1]
        is_strict = formula.op[1] == "t"
        if large.op == "var" and rational_value(small) is not None:
            return declaration(large.name, Domain(small, None, is_strict))
        if small.op == "var" and rational_value(large) is not None:
            return declaration(small.name, Domain(None, large, hi_open=is_strict))
    return None
