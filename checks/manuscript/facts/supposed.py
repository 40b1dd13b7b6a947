"""The suppositions that bear on a step, as facts."""

from __future__ import annotations

from dataclasses import replace

from ....theory.terms.tree import TRUE, Expr
from ..prose.assertions import Mood
from ..steps import Fact, Role
from .closure import is_about_an_event
from .library import View
from .quantifiers import at_every_outcome
from .readings import Meaning
from .statements import SUPPOSING, Statement
from .suppositions import Force

MOST_SUPPOSITIONS = 26
_ROUNDS = 4  # how many suppositions deep a step's symbols are followed


def bearing_on(view: View, names: frozenset[str] = frozenset()) -> list[Statement]:
    """Those that are connected to the step's own variables, and then to further names."""
    here, reader = view.here, view.reader
    always = [each for each in view.cited if each.mood in SUPPOSING]
    always += [each for each in here.place.local if not each.stems]
    found = dict.fromkeys(filter(here.force, always))
    wanted, seen, stems = view.names, frozenset[str](), sorted(view.task.statement.stems)
    for _ in range(_ROUNDS):
        near = dict.fromkeys(each for stem in stems for each in here.about(stem) if each not in found)
        ranks = {
            each: (each.is_standing, wanted.isdisjoint(reader.introduced(each)), -each.position)
            for each in near
            if _bears_on(view, each, wanted)
        }
        found |= dict.fromkeys(sorted(ranks, key=ranks.__getitem__))
        if len(found) >= MOST_SUPPOSITIONS:
            break
        seen |= wanted
        wanted = names.union(*(reader.names(each) for each in found if reader.meaning(each))) - seen
        stems = view.stems(wanted)
    return [each for each in found if each.content][:MOST_SUPPOSITIONS]


def _bears_on(view: View, supposition: Statement, names: frozenset[str]) -> bool:
    """The definition of another name bears on nothing, until that name is used."""
    own = view.reader.introduced(supposition) if supposition.mood is Mood.DEFINED else None
    is_in_words = view.reader.meaning(supposition) is None and not own
    return is_in_words or not names.isdisjoint(own or view.reader.names(supposition))


def facts_of(view: View, supposition: Statement, names: frozenset[str]) -> list[Fact]:
    role = supposition.role if view.here.force(supposition) is Force.HOLDS else Role.STATEMENT
    if (meaning := _meaning(view, supposition)) is None:
        return [view.unmodelled(supposition, role, names)]
    formula = None if meaning.formula == TRUE else at_every_outcome(meaning.formula)
    fact = replace(view.fact(supposition, role, meaning, formula), declares=meaning.declares)
    return [fact] if formula or meaning.declares else []


def known_at(view: View) -> dict[Expr, Force]:
    """Each formula that is supposed at the step, and how surely."""
    known: dict[Expr, Force] = {}
    for each in (*view.here.place.local, *bearing_on(view)):
        if (force := view.here.force(each)) and (meaning := _meaning(view, each)):
            force = Force.DOUBTFUL if each.is_doubtful or meaning.is_widened else force
            for part in map(at_every_outcome, meaning.parts):
                known[part] = max(force, known.get(part, force))
    return known


def _meaning(view: View, supposition: Statement) -> Meaning | None:
    meaning = view.reader.meaning(supposition)
    return None if view.reader.random and is_about_an_event(supposition, meaning) else meaning
