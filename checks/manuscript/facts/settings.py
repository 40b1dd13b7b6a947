"""The facts at one step: those that it cites, and then those that share its symbols, the nearest first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ....theory.caching import cached_property
from ....theory.notation.faults import NotationError
from ....theory.terms.binders import OMEGA
from ....theory.terms.logic import negation
from ....theory.terms.sorts import DIMENSION, SortError
from ....theory.terms.tree import COMPARISONS, TRUE, Expr
from ..chains.links import joined
from ..prose.assertions import Binding, Mood
from ..steps import Fact, Link, Role, Setting
from ..symbols.names import is_probabilistic
from ..symbols.table import Reading
from .citations import Citations
from .closure import Closed, Closing, is_about_an_event, premises_of
from .precedence import Precedence
from .quantifiers import at_every_outcome
from .readings import Meaning, Reader, Readers
from .statements import NAMING, SUPPOSING, Harvest, Place, Statement, Task
from .suppositions import Force, Suppositions

MOST_SUPPOSITIONS, MOST_CLAIMS = 26, 18
_ROUNDS = 3  # how many facts deep a step's symbols are followed


@dataclass(eq=False)
class Library:
    """All that the steps of one document share."""

    harvest: Harvest
    _premises: dict[Statement, tuple[list[Statement], Suppositions]] = field(default_factory=dict)

    @cached_property
    def readers(self) -> Readers:
        return Readers(self.harvest)

    @cached_property
    def precedence(self) -> Precedence:
        return Precedence(self.harvest)

    @cached_property
    def citations(self) -> Citations:
        return Citations(self.harvest)

    def premises(self, claim: Statement) -> tuple[list[Statement], Suppositions]:
        if claim not in self._premises:
            there = Suppositions(self.readers, claim.place)
            self._premises[claim] = premises_of(claim, there), there
        return self._premises[claim]

    def setting(self, task: Task) -> Setting:
        link, statement = task.link, task.statement
        if "skip" in statement.place.requests:
            raise NotationError("an annotation asks to skip it")
        random = is_probabilistic(joined((link,)))
        reader = self.readers.of(statement, random=random)
        reading = reader.table.link(link.left, link.relation, link.right, random=random)
        if (other := statement.equivalent) and isinstance(other.content, tuple):
            one, two = reader.table.read(other.content, random=random).term, reading.term
            both = Expr("and", Expr("or", negation(one), two), Expr("or", negation(two), one))
            reading = Reading(both, reading.guesses, reading.opaque, reading.is_ambiguous)
        cited = self.citations.statements(task)
        here = Suppositions(self.readers, self._vantage(statement), frozenset(cited))
        return _Gathering(self, task, reader, reading, here, cited).setting()

    def _vantage(self, statement: Statement) -> Place:
        """A conclusion or a goal is seen from the end of its argument, but under its own suppositions alone."""
        place, harvest = statement.place, self.harvest
        block = harvest.proofs.get(place.results[0]) if statement.is_conclusion else None
        block = place.proof if statement.mood is Mood.GOAL else block
        if block is None:
            return place
        end = harvest.ends[block]
        witnesses = {stem for each in place.local if each.binding is Binding.SOME for stem in each.introduced}
        taken = set(statement.stems.union(*(each.stems for each in place.local))) - witnesses
        names = []
        for each in (each for each in end.local if each.place.proof is block and each not in place.local):
            is_new = each.introduced and taken.isdisjoint(each.introduced)
            standing = (
                other for stem in each.introduced for other in harvest.latest(stem, each.position, "standing")
            )
            if each.mood is Mood.DEFINED and is_new and not any(standing):
                names.append(each)
        return replace(place, position=end.position, block=block, local=(*place.local, *names))


@dataclass(eq=False)
class _Gathering:
    library: Library
    task: Task
    reader: Reader
    reading: Reading
    here: Suppositions
    cited: list[Statement]

    def setting(self) -> Setting:
        statement, table = self.task.statement, self.reader.table
        claims = {each: facts for each, facts in self._claims()}
        names = self._names.union(
            *(fact.names for facts in claims.values() for fact in facts if fact.formula)
        )
        found = claims | {each: self._supposed(each, names) for each in self._suppositions(names)}
        order = sorted(found, key=lambda each: (each not in self.cited, each.is_standing, -each.position))
        distinct: dict[object, Fact] = {}
        for fact in (fact for each in order for fact in found[each]):
            distinct.setdefault(
                (fact.formula, fact.role) if fact.formula and not fact.declares else fact, fact
            )
        facts = [fact for fact in distinct.values() if fact.names or fact.formula]
        variables = self._names.union(*(fact.names for fact in facts if fact.formula))
        kinds = {name: table.kinds[name] for name in sorted(variables) if name in table.kinds}
        token = self.task.link.token
        facts += [
            Fact(Role.HYPOTHESIS, "what the notation implies", token, frozenset(kinds), declares=kinds)
        ] * bool(kinds)
        is_unsure = statement.is_ambiguous or not statement.stems.isdisjoint(self.library.harvest.changing)
        is_unsure |= any(each.binding in (Binding.SOME, Binding.EVENT) for each in statement.place.conditions)
        return Setting(
            self.reading.term,
            facts,
            frozenset(fact for each in self.cited for fact in found.get(each, ())).intersection(facts),
            (*self.reading.guesses, *statement.guesses),
            frozenset(self.reading.opaque).union(
                name for name in variables if name not in table.stems and name in table.spellings
            ),
            table.spellings,
            is_complete="complete" in statement.place.requests,
            is_ambiguous=self.reading.is_ambiguous or is_unsure,
            is_for_contradiction=statement.place.is_for_contradiction,
        )

    @cached_property
    def _names(self) -> frozenset[str]:
        return self.reading.term.variables - {OMEGA.name, DIMENSION}

    def _stems(self, names: frozenset[str]) -> list[str]:
        return sorted({self.reader.stem(name) for name in names})

    @cached_property
    def _known(self) -> frozenset[Expr]:
        nearby = (*self.here.place.local, *self._suppositions(self._names))
        sure = [each for each in nearby if self.here.force(each) is Force.HOLDS and not each.is_doubtful]
        meanings = (meaning for each in sure if (meaning := self._meaning(each)) and not meaning.guesses)
        return frozenset(at_every_outcome(part) for meaning in meanings for part in meaning.parts)

    def _meaning(self, supposition: Statement) -> Meaning | None:
        meaning = self.reader.meaning(supposition)
        return None if self.reader.random and is_about_an_event(supposition, meaning) else meaning

    def _suppositions(self, names: frozenset[str]) -> list[Statement]:
        """Those that bear on some names: on the step's own before any others."""
        here, reader = self.here, self.reader
        found = {each: None for each in self.cited if each.mood in SUPPOSING and here.force(each)}
        found |= {
            each: None for each in here.place.local if not each.stems and each.content and here.force(each)
        }
        wanted, seen = self._names, frozenset[str]()
        stems = sorted(self.task.statement.stems)
        for _ in range(_ROUNDS + 1):
            near = {each for stem in stems for each in here.about(stem)}
            new = [each for each in near if each not in found and self._bears_on(each, wanted)]
            new.sort(
                key=lambda each: (
                    each.is_standing,
                    wanted.isdisjoint(reader.introduced(each)),
                    -each.position,
                    each.text,
                )
            )
            found |= dict.fromkeys(new)
            seen |= wanted
            wanted = names.union(*(reader.names(each) for each in found if reader.meaning(each))) - seen
            stems = self._stems(wanted)
            if len(found) >= MOST_SUPPOSITIONS:
                break
        return [each for each in found if each.content][:MOST_SUPPOSITIONS]

    def _bears_on(self, supposition: Statement, names: frozenset[str]) -> bool:
        """The definition of another name bears on nothing, until that name is used."""
        reader = self.reader
        if reader.meaning(supposition) is None:
            return (
                not supposition.is_standing
                or supposition.mood is not Mood.DEFINED
                or bool(names & reader.introduced(supposition))
            )
        own = reader.introduced(supposition) if supposition.mood is Mood.DEFINED else None
        return not names.isdisjoint(own or reader.names(supposition))

    def _supposed(self, supposition: Statement, names: frozenset[str]) -> list[Fact]:
        role = supposition.role if self.here.force(supposition) is Force.HOLDS else Role.STATEMENT
        if (meaning := self._meaning(supposition)) is None:
            return [self._unmodelled(supposition, role, names)]
        formula = None if meaning.formula == TRUE else at_every_outcome(meaning.formula)
        fact = replace(self._fact(supposition, role, meaning, formula), declares=meaning.declares, links=())
        return [fact] if formula or meaning.declares else []

    def _unmodelled(self, statement: Statement, role: Role, names: frozenset[str]) -> Fact:
        about = set(names & self.reader.names(statement) if statement.stems else names)
        about |= self.reading.opaque if statement.stems & self.task.statement.stems else set()
        return Fact(
            role, statement.sentence.quote, statement.token, frozenset(about), name=_name_of(statement)
        )

    def _fact(self, statement: Statement, role: Role, meaning: Meaning, formula: Expr | None) -> Fact:
        names = (formula.variables if formula and statement.mood is Mood.CLAIMED else meaning.names) - {
            OMEGA.name
        }
        marks = {
            "guesses": meaning.guesses,
            "is_ambiguous": meaning.is_ambiguous,
            "name": _name_of(statement),
        }
        return Fact(role, statement.quote, statement.token, names, formula, links=statement.links, **marks)

    def _claims(self) -> Iterator[tuple[Statement, list[Fact]]]:
        library, place, count = self.library, self.here.place, 0
        names = self._names.union(
            *(
                self.reader.names(each)
                for each in self._suppositions(self._names)
                if each.mood is Mood.DEFINED
            )
        )
        stems = self.task.statement.stems.union(self._stems(names))
        near = {each for stem in stems for each in library.harvest.latest(stem, place.position, "claims")}
        ranked = sorted(near - set(self.cited), key=lambda each: self._distance(each, stems))
        for claim in (*self.cited, *ranked):
            is_cited = claim in self.cited
            if claim is self.task.statement or any(link in self._own_chain for link in claim.links):
                continue
            if library.precedence.may_use(claim, place, is_cited=is_cited):
                facts = self._claimed(
                    claim, names, is_cited or claim.sentence is self.task.statement.sentence
                )
            else:
                facts = (
                    [self._unmodelled(claim, Role.STATEMENT, names)]
                    if is_cited and claim.mood not in NAMING and not self.here.force(claim)
                    else []
                )
            count += len(facts)
            yield from [(claim, facts)] * bool(facts)
            if count >= MOST_CLAIMS:
                return

    @cached_property
    def _own_chain(self) -> set[Link]:
        """A slip in a side falsifies the links on both sides of it, so neither may vouch for the other."""
        chain = {self.task.link}
        for task in reversed(self.library.citations.by_formula[self.task.link.formula]):
            chain |= {task.before} if task.link in chain and task.before else set()
        return chain

    def _distance(self, claim: Statement, stems: frozenset[str]) -> tuple[float, int]:
        """Those of the same proof come first, and among them those with the most symbols in common."""
        place = self.here.place
        is_beside = claim.place.region is place.region
        overlap = len(claim.stems & stems) / len(claim.stems | self.task.statement.stems)
        age = min((place.position - claim.position) / 40, 1)
        return age - overlap - is_beside - 0.3 * (len(claim.links) > 1), -claim.position

    def _claimed(self, claim: Statement, names: frozenset[str], is_cited: bool) -> list[Fact]:
        meaning, place = self.reader.meaning(claim), self.here.place
        is_near = is_cited or claim.place.region is place.region
        warning = [self._unmodelled(claim, Role.STATEMENT, names)] if is_near else []
        if meaning is None:
            return warning
        if (
            not is_cited
            and names.isdisjoint(meaning.names)
            and not claim.is_conclusion
            and not claim.place.local
        ):
            return []
        premises, there = self.library.premises(claim)
        closing = Closing(
            claim, meaning, premises, there, self.here, self.reader, self._known, self._is_on_an_event
        )
        try:
            versions = [
                closing.closed(general) for general in self._generalisations(closing, names, is_cited)
            ]
        except SortError:
            return warning
        usable = [each for each in versions if each and self._is_usable(claim, each, names, is_cited)]
        facts = []
        for formula, tests, is_doubtful in usable:
            fact = self._fact(claim, Role.STATEMENT if is_doubtful else claim.role, meaning, formula)
            if meaning.declares and not tests and formula == at_every_outcome(closing.body):
                fact = replace(
                    fact,
                    formula=None if meaning.formula == TRUE else meaning.formula,
                    declares=meaning.declares,
                )
            facts.append(fact)
        return facts or warning * (not any(versions) and (is_cited or not claim.place.is_in_case))

    @cached_property
    def _is_on_an_event(self) -> bool:
        place = self.here.place
        stated = (each for result in place.results for each in self.library.harvest.by_target[result])
        around = (*place.local, *(each for claim in stated for each in claim.place.local))
        return not self.reader.random and any(each.binding is Binding.EVENT for each in around)

    def _generalisations(
        self, closing: Closing, names: frozenset[str], is_cited: bool
    ) -> list[frozenset[str]]:
        """A claim is given at the step's own variables, and perhaps for all values of them too."""
        claim = closing.claim
        if claim.links and claim.links[0].formula is self.task.link.formula:
            return [frozenset()]
        fresh = (
            each for each in self.here.place.local if each not in closing.premises and self.here.force(each)
        )
        in_play = names.union(*map(self.reader.names, fresh))
        bound = (self.reader.introduced(each) for each in claim.place.local if each.binding is Binding.ALL)
        narrow = closing.arbitrary - in_play
        wide = (
            closing.arbitrary
            if is_cited or claim.is_conclusion
            else closing.arbitrary & closing.indices.union(narrow, *bound)
        )
        return list(dict.fromkeys((narrow, wide)))

    def _is_usable(self, claim: Statement, closed: Closed, names: frozenset[str], is_cited: bool) -> bool:
        """A step is not its own premise. A guard about other things is not worth the search, unless it is cited."""
        is_same = closed.formula == at_every_outcome(self.reading.term)
        if is_same and (not claim.links or closed.is_doubtful or not (claim.place.proof or is_cited)):
            return False
        free = closed.formula.variables - {DIMENSION}
        if is_cited or (self.task.statement.is_conclusion and claim.place.proof):
            return True
        are_plain = all(test.op in COMPARISONS for test in closed.tests)
        return are_plain and (
            not names.isdisjoint(free) or (not free and claim.place.region is self.here.place.region)
        )


def _name_of(statement: Statement) -> str:
    row = statement.links[-1].row if statement.links else None
    if row and row.number:
        return f"({row.number})"
    named = (block for block in statement.place.block.lineage() if block.kind != "item")
    block = next(named)
    return block.name if block.kind in ("result", "assumption", "definition", "algorithm") else ""
