"""One step as a formula, among its facts."""

from __future__ import annotations

import re

from ....theory.notation.faults import NotationError
from ....theory.terms.logic import negation
from ....theory.terms.tree import Expr
from ..chains.links import joined
from ..document import Block, Reference
from ..prose.assertions import Binding, Mood
from ..steps import Fact, Role, Setting
from ..symbols.names import is_probabilistic
from ..symbols.table import Reading
from .claimed import Claimed
from .library import Library, View
from .readings import Reader
from .statements import Harvest, Statement, Task
from .supposed import bearing_on, facts_of, usual_ranges

_INFERRING = re.compile(
    r"\b(hence|thus|therefore|so|consequently|this|above|follows|(rearrang|summ|iterat|combin|divid|tak)ing)\b",
    re.IGNORECASE,
)


def setting_of(library: Library, task: Task) -> Setting:
    statement, harvest = task.statement, library.harvest
    if "skip" in statement.place.requests:
        raise NotationError("an annotation asks to skip it")
    reader = library.readers.of(statement, random=is_probabilistic(joined((task.link,))))
    reading, cited, table = _reading(reader, task), library.citations.statements(task), reader.table
    place = library.vantage(statement)
    view = View(library, task, reader, reading, place, library.suppositions(place, cited), cited)

    found = _facts(view)
    facts = [fact for each in found.values() for fact in each]
    facts += [
        Fact(Role.STATEMENT, words, task.link.token, each.variables, each) for words, each in reading.presumed
    ]
    facts += [*usual_ranges(view, facts)]
    names = view.names.union(*(fact.names for fact in facts if fact.formula))
    if kinds := {name: table.kinds[name] for name in sorted(names) if name in table.kinds}:
        facts.append(Fact(Role.HYPOTHESIS, "the notation", task.link.token, frozenset(kinds), declares=kinds))
    is_hedged = any(each.binding in (Binding.SOME, Binding.EVENT) for each in statement.place.conditions)
    is_unsure = statement.is_ambiguous or is_hedged or not statement.stems.isdisjoint(harvest.changing)
    is_unsure |= statement.is_conclusion and _is_quoted(statement.place.results[0], harvest)
    return Setting(
        reading.term,
        facts,
        cited=frozenset(fact for each in _invoked(view, found) for fact in found.get(each, ())),
        guesses=harvest.unsettled((*reading.guesses, *statement.guesses)),
        opaque=reading.opaque.union(name for name in names - table.stems.keys() if name in table.spellings),
        spellings=table.spellings,
        is_complete="complete" in statement.place.requests,
        is_ambiguous=reading.is_ambiguous or is_unsure,
        is_noncommittal=is_unsure or statement.place.is_for_contradiction,
    )


def _invoked(view: View, found: dict[Statement, list[Fact]]) -> list[Statement]:
    """What a step cites, and the last claim if it says "hence" or the like, or ends that claim's proof."""
    statement = view.task.statement
    claims = (each for each in found if each.links and each.mood is Mood.CLAIMED and not each.is_inner)
    beside = [each for each in claims if each.place.region is view.place.region]
    last = [max(beside, key=lambda each: each.position)] if beside else []
    if statement.is_conclusion:
        return last or view.cited
    is_inferred = view.task.before is None and _INFERRING.search(statement.sentence.quote.partition("$")[0])
    return [*view.cited, *last] if is_inferred else view.cited


def _is_quoted(result: Block, harvest: Harvest) -> bool:
    """A result from the literature is often given without all its hypotheses."""
    return result not in harvest.proofs and any(
        isinstance(each, Reference) and each.external for each in result.title
    )


def _reading(reader: Reader, task: Task) -> Reading:
    link, other = task.link, task.statement.equivalent
    reading = reader.table.link(link.left, link.relation, link.right, random=reader.random)
    if name := reader.hidden_dependence(task.statement, reading.term):
        spelling = reader.table.spellings.get(name, name)
        raise NotationError(f"${spelling}$ may or may not vary with the letter that is bound around it")
    if other is None or not isinstance(other.content, tuple):
        return reading
    one, two = reader.table.read(other.content, random=reader.random).term, reading.term
    return reading._replace(term=Expr("and", Expr("or", negation(one), two), Expr("or", negation(two), one)))


def _facts(view: View) -> dict[Statement, list[Fact]]:
    """The cited ones first, then the nearest, and no formula twice."""
    found = dict(Claimed(view).facts())
    names = view.names.union(*(fact.names for facts in found.values() for fact in facts if fact.formula))
    found |= {each: facts_of(view, each, names) for each in bearing_on(view, names)}
    kept: dict[Statement, list[Fact]] = {}
    seen: set[object] = set()
    for each in sorted(found, key=lambda each: (each not in view.cited, each.is_standing, -each.position)):
        for fact in found[each]:
            key = (fact.formula or fact.quote, fact.role, fact.names, *fact.declares.items())
            if key not in seen and (fact.names or fact.formula):
                kept.setdefault(each, []).append(fact)
                seen.add(key)
    return kept
