"""The claims that a step may use, as facts: those that it cites, and then the nearest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from ....theory.caching import cached_property
from ....theory.terms.binders import OMEGA
from ....theory.terms.sorts import DIMENSION, SortError
from ....theory.terms.tree import COMPARISONS, TRUE, Expr
from ..chains.links import links_of
from ..document import Inline
from ..prose.assertions import Binding, Mood
from ..steps import Fact, Link, Role
from .closure import Closed, Closing
from .library import View
from .quantifiers import at_every_outcome
from .readings import UNREADABLE
from .redefinitions import Force
from .statements import NAMING, Statement
from .supposed import bearing_on, known_at

MOST_CLAIMS = 16
_MOST_INNER = 4
_MOST_BESIDE, _MOST_FROM_AFAR = 18, 4  # claims that are tried, from the step's own region and from others


@dataclass(eq=False)
class Claimed:
    view: View

    def facts(self) -> Iterator[tuple[Statement, list[Fact]]]:
        view, count = self.view, 0
        for claim in (*view.cited, *self._nearest()):
            is_cited = claim in view.cited
            if view.library.precedence.may_use(claim, view.place, is_cited=is_cited):
                facts = self._versions(claim) if self._is_other(claim) else []
            else:
                is_out_of_reach = is_cited and claim.mood not in NAMING and not view.here.force(claim)
                facts = [view.unmodelled(claim, Role.STATEMENT, self._names)] * is_out_of_reach
            if facts:
                yield claim, facts
            if (count := count + len(facts)) >= MOST_CLAIMS:
                return

    @cached_property
    def _names(self) -> frozenset[str]:
        """The step's variables, those of their definitions, and names just given to terms nearby."""
        reader = self.view.reader
        definitions = (each for each in bearing_on(self.view) if each.mood is Mood.DEFINED)
        names = self.view.names.union(*map(reader.names, definitions))
        last = (
            each
            for stem in self.view.stems(names)
            for each in self.view.library.harvest.claims.before(stem, self.view.place.position)[:1]
        )
        around = names.union(
            *(reader.names(each) for each in last if each.place.region is self.view.place.region)
        )
        recent = (each for each in self.view.place.local[-8:] if each.mood is Mood.DEFINED)
        return names.union(
            *(own for each in recent if reader.names(each) - (own := reader.introduced(each)) <= around)
        )

    def _nearest(self) -> list[Statement]:
        """Those of the same proof come first, and among them whole chains with the most symbols in common."""
        view, place = self.view, self.view.place
        own = view.task.statement.stems
        stems = own.union(view.stems(self._names))
        near = {each for stem in stems for each in view.library.harvest.claims.before(stem, place.position)}

        def distance(claim: Statement) -> tuple[float, int]:
            overlap = len(claim.stems & stems) / len(claim.stems | own)
            age = min((place.position - claim.position) / 40, 1)
            return age - overlap - (
                claim.place.region is place.region
            ) + 0.6 * claim.is_inner, -claim.position

        ranked = sorted(near.difference(view.cited), key=distance)
        beside = [claim for claim in ranked if claim.place.region is place.region and self._is_other(claim)]
        spare = [claim for claim in beside if claim.is_inner][_MOST_INNER:]
        beside = [claim for claim in beside if claim not in spare]
        others = (
            claim for claim in ranked if claim.place.region is not place.region and self._is_promising(claim)
        )
        return sorted((*beside[:_MOST_BESIDE], *islice(others, _MOST_FROM_AFAR)), key=distance)

    def _is_promising(self, claim: Statement) -> bool:
        """Of a claim from another region, that nobody has cited."""
        view = self.view
        is_alike = 2 * len(claim.stems & view.task.statement.stems) >= len(claim.stems)
        is_near = claim.is_conclusion or claim.place.chapter is view.place.chapter
        return is_alike and is_near and view.library.precedence.may_use(claim, view.place, is_cited=False)

    @cached_property
    def _own_chain(self) -> set[Link]:
        chain = {self.view.task.link}
        for task in reversed(self.view.library.citations.by_formula[self.view.task.link.formula]):
            chain |= {task.before} if task.link in chain and task.before else set()
        return chain

    def _is_other(self, claim: Statement) -> bool:
        """A slip in a side falsifies the links on both sides of it, so neither may vouch for the other."""
        return claim is not self.view.task.statement and self._own_chain.isdisjoint(claim.links)

    @cached_property
    def _values(self) -> dict[Expr, Expr]:
        """Those at which the step's sentence applies what it cites, as in "with a = 2x"."""
        reader, values = self.view.reader, {}
        mentioned = (
            each.content
            for each in self.view.task.statement.sentence.assertions
            if each.mood is Mood.MENTIONED
        )
        for link in (link for each in mentioned if isinstance(each, Inline) for link in links_of(each)):
            with suppress(*UNREADABLE):
                equation = reader.table.link(link.left, link.relation, link.right, reader.random).term
                if (
                    equation.op == "eq"
                    and equation.args[0].op == "var"
                    and OMEGA.name not in equation.variables
                ):
                    values[equation.args[0]] = equation.args[1]
        return values

    @cached_property
    def _contested(self) -> frozenset[str]:
        witnesses = (
            each for claim in self.view.cited for each in claim.place.local if each.binding is Binding.SOME
        )
        uses = {(stem, each.sentence) for each in witnesses for stem in each.introduced}
        return frozenset(stem for stem, count in Counter(stem for stem, _ in uses).items() if count > 1)

    @cached_property
    def _known(self) -> dict[Expr, Force]:
        return known_at(self.view)

    @cached_property
    def _is_on_an_event(self) -> bool:
        place, harvest = self.view.place, self.view.library.harvest
        stated = (each for result in place.results for each in harvest.by_target[result])
        around = (*place.local, *(each for claim in stated for each in claim.place.local))
        return not self.view.reader.random and any(each.binding is Binding.EVENT for each in around)

    def _versions(self, claim: Statement) -> list[Fact]:
        """A claim at the step's own variables, and perhaps for all values of them too."""
        view = self.view
        is_cited = claim in view.cited or claim.sentence is view.task.statement.sentence
        is_beside = claim.place.region is view.place.region
        warning = [view.unmodelled(claim, Role.STATEMENT, self._names)] * (is_cited or is_beside)
        if (meaning := view.reader.meaning(claim)) is None:
            return warning
        premises, there = view.library.premises(claim), view.library.suppositions(claim.place)
        step = view.here, view.reader, claim in view.cited, self._known, self._contested, self._is_on_an_event
        closing = Closing(claim, meaning, premises, there, *step)
        try:
            versions = [closing.closed(general) for general in self._generalisations(closing, is_cited)]
            if is_cited and (
                values := {x: term for x, term in self._values.items() if x.name in closing.arbitrary}
            ):
                versions.insert(0, closing.closed(frozenset(x.name for x in values), values))
        except SortError:
            return warning
        if not any(versions):
            return warning * (is_cited or not claim.place.is_in_case)
        facts = []
        for closed in (each for each in versions if each and self._is_usable(claim, each, is_cited)):
            role = Role.STATEMENT if closed.is_doubtful else claim.role
            fact = replace(view.fact(claim, role, meaning, closed.formula), links=claim.links)
            if meaning.declares and closed.formula == at_every_outcome(closing.body):
                formula = None if meaning.formula == TRUE else meaning.formula
                fact = replace(fact, formula=formula, declares=meaning.declares)
            facts.append(fact)
        return facts

    def _generalisations(self, closing: Closing, is_cited: bool) -> list[frozenset[str]]:
        claim, here, reader = closing.claim, self.view.here, self.view.reader
        fresh = (each for each in self.view.place.local if each not in claim.place.local and here.force(each))
        narrow = closing.arbitrary - self._names.union(*map(reader.names, fresh))
        if claim.is_inner:
            return [narrow]
        bound = (reader.introduced(each) for each in claim.place.conditions if each.binding is Binding.ALL)
        running = closing.indices.union(narrow, *bound)
        wide = closing.arbitrary if is_cited or claim.is_conclusion else closing.arbitrary & running
        return list(dict.fromkeys((narrow, wide)))

    def _is_usable(self, claim: Statement, closed: Closed, is_cited: bool) -> bool:
        """A step is not its own premise, and an uncited fact with hard guards is not worth the search."""
        view = self.view
        if self._known.get(closed.formula) is Force.HOLDS or closed.formula == TRUE:
            return False
        if any(test.op == "eq" and not test.variables <= closed.formula.variables for test in closed.tests):
            return False  # it is for all values of a letter that an equation pins
        is_checked = claim.links and not closed.is_doubtful and (claim.place.proof or is_cited)
        if closed.formula == at_every_outcome(view.reading.term) and not is_checked:
            return False
        if is_cited or (view.task.statement.is_conclusion and claim.place.proof):
            return True
        free = closed.formula.variables - {DIMENSION}
        is_related = not self._names.isdisjoint(free) if free else claim.place.region is view.place.region
        return is_related and all(test.op in COMPARISONS for test in closed.tests)
