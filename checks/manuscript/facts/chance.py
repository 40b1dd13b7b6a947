"""Which symbols the prose and the definitions show to be random, and which fixed."""

from __future__ import annotations

import re
from collections import Counter

from ....theory.terms.binders import OMEGA
from ....theory.terms.kinds import Kind
from ....theory.terms.sorts import NUMBER, OUTCOME, Sort, function
from ...prover.reduction.shapes import spine
from ..prose.assertions import Mood, Unmodelled
from ..symbols.names import is_probabilistic
from ..symbols.table import Symbols
from .readings import UNREADABLE, bound_in
from .statements import Statement

RANDOM = Kind(function(OUTCOME, NUMBER))
_CHANCE = re.compile(
    r"random|stochastic|sampl|draw|noise|estimat|distribut|independen|mean\b|varian|moment|integrable"
    r"|almost sure|a\. ?s\.|\\sim"
)


def is_fixing(statement: Statement, stem: str) -> bool:
    """By custom, "let x be", "fix x" and "for all x" give a small letter a value that is not random."""
    is_bare = all(token.text not in "_^(" for each in statement.symbols for token in each)
    is_arbitrary = statement.mood is Mood.SUPPOSED and not isinstance(statement.content, Unmodelled)
    is_plain = is_bare and stem[0].islower() and "_" not in stem
    return is_plain and is_arbitrary and not _CHANCE.search(statement.sentence.quote)


def is_random_time(statement: Statement) -> bool:
    words = statement.content.words if isinstance(statement.content, Unmodelled) else ""
    is_bare = [len(symbol) for symbol in statement.symbols] == [1]
    return is_bare and bool(re.search(r"(stopping|hitting|random) time", words))


def by_definition(table: Symbols, definitions: list[Statement]) -> tuple[frozenset[str], dict[str, Kind]]:
    """The names that only look random, as a variance may, and those that only look fixed, as a rate may."""
    constants, variables = frozenset[str](), dict[str, Kind]()
    counts = Counter(stem for each in definitions for stem in each.introduced)
    for each in sorted(dict.fromkeys(definitions), key=lambda each: each.position):
        if len(each.symbols) != 1 or not each.introduced or not isinstance(each.content, tuple):
            continue
        [stem], bound = each.introduced, constants | bound_in(each)
        others = each.stems - {stem} - bound
        try:
            head = spine(table.read(each.symbols[0], formula=False, bound=bound).term)[0]
        except UNREADABLE:
            continue
        try:
            value = table.read(each.content, bound=bound).term.args[-1]
            is_random = OMEGA.name in value.variables or any(
                table.stems.get(x) in variables for x in value.variables
            )
        except UNREADABLE:
            if is_probabilistic(each.content) or not any(map(table.is_random, others)):
                continue
            is_random = True
        if is_random and not table.is_random(stem):
            variables[stem] = Kind(_with_outcome(head.sort))
        elif (
            not is_random
            and table.is_random(stem)
            and counts[stem] == 1
            and head.sort.parts[:1] == (OUTCOME,)
        ):
            constants |= {stem}
    return constants, variables


def _with_outcome(sort: Sort) -> Sort:
    if sort.is_function:
        return sort._replace(parts=(sort.parts[0], _with_outcome(sort.parts[1])))
    return function(OUTCOME, sort)
