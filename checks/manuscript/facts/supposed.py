"""The suppositions that bear on a step, as facts."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ....theory.terms.tree import TRUE, Expr
from ..prose.assertions import Mood
from ..steps import Fact, Role
from ..symbols.printing import latex
from .library import View
from .premises import is_about_an_event
from .quantifiers import at_every_outcome, parts_of, subscripts, usual_range
from .readings import Key, Meaning
from .redefinitions import Force
from .regions import Readers
from .statements import SUPPOSING, Statement

MOST_SUPPOSITIONS = 26
_ROUNDS = 4  # how many suppositions deep a step's symbols are followed


def bearing_on(view: View, names: frozenset[str] = frozenset()) -> list[Statement]:
    """Those that are connected to the step's own variables, and then to further names."""
    here, readers = view.here, view.library.readers
    always = [each for each in view.cited if each.mood in SUPPOSING]
    always += [each for each in view.place.local if not each.stems]
    found = dict.fromkeys(filter(here.force, always))
    wanted, further = set(map(view.reader.key, view.names)), set(map(view.reader.key, names))
    wanted |= {(stem, False) for stem in view.task.statement.stems} if view.reading.opaque else set()
    seen = set(wanted)
    for _ in range(_ROUNDS):
        near = dict.fromkeys(
            each for stem, _ in sorted(wanted) for each in here.about(stem) if each not in found
        )
        ranks = {
            each: (each.is_standing, wanted.isdisjoint(readers.introduced(each)), -each.position)
            for each in near
            if not wanted.isdisjoint(_subjects(readers, each))
        }
        found |= dict.fromkeys(sorted(ranks, key=ranks.__getitem__))
        if len(found) >= MOST_SUPPOSITIONS:
            break
        wanted = (
            further.union(*(readers.keys(each) for each in found if readers.own(each).meaning(each))) - seen
        )
        seen |= wanted
    return [each for each in found if each.content][:MOST_SUPPOSITIONS]


def _subjects(readers: Readers, supposition: Statement) -> frozenset[Key]:
    """A definition bears on nothing until its name is used, nor the running text through an index."""
    own = readers.introduced(supposition) if supposition.mood is Mood.DEFINED else None
    keys = own or readers.keys(supposition)
    if not supposition.is_standing:
        return keys
    return frozenset(key for key in keys if key[0] not in readers.harvest.indices or key[1]) or keys


def facts_of(view: View, supposition: Statement, names: frozenset[str]) -> list[Fact]:
    role = supposition.role if view.here.force(supposition) is Force.HOLDS else Role.STATEMENT
    if (meaning := _meaning(view, supposition)) is None:
        return [view.unmodelled(supposition, role, names)]
    formula = None if meaning.formula == TRUE else at_every_outcome(meaning.formula)
    fact = replace(view.fact(supposition, role, meaning, formula), declares=meaning.declares)
    return [fact] if formula or meaning.declares else []


def usual_ranges(view: View, facts: list[Fact]) -> Iterator[Fact]:
    """An index that nothing bounds is guessed to lie where hypotheses on its sequences have it."""
    supposed = [part for fact in facts if fact.formula and not fact.links for part in parts_of(fact.formula)]
    claim = view.reading.term
    for index in dict.fromkeys(index for _, index, _ in subscripts(claim)):
        is_free = all(index.name not in part.variables for part in known_at(view))
        if is_free and (ends := usual_range(index, claim, supposed)):
            formula = Expr("and", *ends)
            quote = f"${latex(formula, view.reader.table.spellings)}$"
            yield Fact(Role.STATEMENT, quote, view.task.link.token, formula.variables, formula)


def known_at(view: View) -> dict[Expr, Force]:
    """Each formula that is supposed at the step, and how surely."""
    known: dict[Expr, Force] = {}
    for each in (*view.place.local, *bearing_on(view)):
        if (force := view.here.force(each)) and (meaning := _meaning(view, each)):
            force = Force.DOUBTFUL if each.is_doubtful or meaning.is_widened else force
            for part in map(at_every_outcome, meaning.parts):
                known[part] = max(force, known.get(part, force))
    return known


def _meaning(view: View, supposition: Statement) -> Meaning | None:
    meaning = view.reader.meaning(supposition)
    return None if view.reader.random and is_about_an_event(supposition, meaning) else meaning
