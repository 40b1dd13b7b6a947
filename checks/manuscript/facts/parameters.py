"""The letters for all of whose values a supposition is meant, where the text does not say."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from ....theory.terms.functions import is_whole
from ....theory.terms.tree import Expr, num
from ...prover.reduction.shapes import spine
from ..prose.assertions import Binding, Declaration, Mood
from .quantifiers import bound_on, has_start, is_partial_in, shifted, subscripts
from .statements import NAMING, Harvest, Statement


class Vocabulary(Protocol):
    """What a region's reader knows of its variables."""

    def stem(self, name: str) -> str: ...
    def parts(self, statement: Statement) -> list[Expr]: ...
    def names(self, statement: Statement) -> frozenset[str]: ...
    def introduced(self, statement: Statement) -> frozenset[str]: ...
    def symbols(self, statement: Statement) -> list[Expr]: ...
    def stands_alone(self, name: str, formula: Expr) -> bool: ...


def from_the_start(index: Expr, formula: Expr, harvest: Harvest, reader: Vocabulary) -> Expr:
    """That an index with no stated range reaches no term before the first, nor a pole at 0.

    The first is 1 if the manuscript has that term of one of the sequences, and the zeroth of none.
    """
    terms = list(subscripts(formula))
    starts = (harvest.first_terms.get(reader.stem(sequence.name)) for sequence, _, _ in terms)
    first = min((start for start in starts if start is not None), default=0)
    lowest = min((shift for _, x, shift in terms if x == index), default=0)
    return Expr("ge", index, num(max(first - min(lowest, 0), int(is_partial_in(index, formula)))))


@dataclass
class Parameters:
    harvest: Harvest
    reader: Vocabulary
    statement: Statement

    def of(self, formula: Expr) -> tuple[list[Expr], bool]:
        """Those on the left of a definition, or as a guess the indices of a hypothesis outside a proof."""
        statement, place = self.statement, self.statement.place
        head, arguments = spine(formula.args[0]) if formula.op == "eq" else (formula, [])
        new = [term for term in self.reader.symbols(statement) if term.op == "apply" and not place.proof]
        if arguments and (statement.mood is Mood.DEFINED or (_is_recurrence(formula) and not place.proof)):
            letters = [found[0] for found in map(shifted, arguments) if found]
            return [
                x for x in self._free(letters, formula) if self._is_argument(x, head, formula.args[1])
            ], False
        if new:  # it says what a new function or sequence is like
            letters = [x for term in new for x in spine(term)[1] if x.op == "var"]
            free = [x for x in self._free(letters, formula) if not self._earlier(x) and self._is_running(x)]
            return free * ("dots" not in statement.text), not statement.is_standing
        is_equation_for_a_name = formula.op == "eq" and not arguments
        if place.proof or place.is_in_case or is_equation_for_a_name or "dots" in statement.text:
            return [], False
        letters = [index for _, index, _ in subscripts(formula) if index.name.islower()]
        return [x for x in self._free(letters, formula) if self._is_running(x)], True

    def ranges(self, letters: list[Expr], formula: Expr) -> list[Expr]:
        """An explicit definition of a sequence is for every integer. All else is from the first term on."""
        arguments = spine(formula.args[0])[1] if formula.op == "eq" else []
        is_explicit = self.statement.mood is Mood.DEFINED and not _is_recurrence(formula)
        indices = [x for x in letters if any(x == index for _, index, _ in subscripts(formula))]
        limited = [] if is_explicit and all(x in arguments for x in letters) else indices
        stated = (part for x in letters for each in self._earlier(x) for part in self.reader.parts(each))
        bounds = [part for part in stated if any(bound_on(x, part) for x in letters)]
        starts = (
            from_the_start(x, formula, self.harvest, self.reader) for x in limited if not has_start(x, bounds)
        )
        return [*map(is_whole, indices), *bounds, *starts]

    def _free(self, letters: list[Expr], formula: Expr) -> list[Expr]:
        """Those that are plain letters, with no value that was defined or chosen."""
        return [
            x
            for x in dict.fromkeys(letters)
            if x.name in formula.variables and x.name.isalpha() and not x.sort.is_function
            if self.reader.stands_alone(x.name, formula)
            if not any(each.mood in NAMING and x.name in each.introduced for each in self._earlier(x))
        ]

    def _earlier(self, x: Expr) -> list[Statement]:
        """The suppositions of the same argument, or of the same running text, that are about a letter."""
        place = self.statement.place
        standing = self.harvest.introductions.before(x.name, place.position)[:1]
        nearby = (*place.local, *(each for each in standing if each.place.region is place.region))
        return [each for each in nearby if x.name in each.stems and x.name in self.reader.names(each)]

    def _is_argument(self, x: Expr, head: Expr, value: Expr) -> bool:
        """Whether a letter on the left of a definition stands for any value, and not for a fixed one."""
        statement, earlier = self.statement, self._earlier(x)
        if x.name[0].isupper() and head.name in value.variables:
            return False
        if any(each.mood in NAMING and self.reader.introduced(each) & value.variables for each in earlier):
            return False
        if any(each.place.is_in_case for each in earlier):
            return False
        is_given = head.sort.name != "sequence" and any(
            each.mood is Mood.SUPPOSED and self.reader.stem(head.name) in each.stems
            for each in statement.place.local
            if each.sentence is not statement.sentence
        )
        is_fixed = bool(earlier) or x.name in statement.introduced
        return not is_fixed or (x.name in value.variables and not is_given)

    def _is_running(self, x: Expr) -> bool:
        """Whether an index is neither introduced nor shared with the conclusion."""
        results = self.statement.place.results
        if any(x.name in each.introduced for each in (self.statement, *self._earlier(x))):
            return False
        standing = self.harvest.standing.before(x.name, self.statement.position)
        if x.name not in self.harvest.indices and any(
            isinstance(each.content, Declaration) and each.stems == {x.name} for each in standing
        ):
            return False
        claims = (
            each for result in results[:1] for each in self.harvest.by_target[result] if each.is_conclusion
        )
        return not any(x.name in self.reader.names(claim) and not _binds(claim, x.name) for claim in claims)


def _is_recurrence(formula: Expr) -> bool:
    head = spine(formula.args[0])[0] if formula.op == "eq" else formula
    return head.op == "var" and head.sort.name == "sequence" and head.name in formula.args[1].variables


def _binds(claim: Statement, stem: str) -> bool:
    return any(each.binding is Binding.ALL and stem in each.introduced for each in claim.place.local)
