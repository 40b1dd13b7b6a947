"""One assertion, while its statements are entered in a scope."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from ..chains.links import NO_COMPARISONS
from ..document import Display, Tokens
from ..prose.assertions import Assertion, Binding, Declaration, Mood, Sentence, Unmodelled
from ..steps import Link
from ..symbols.names import name_of, names_in
from .scopes import Scope
from .statements import SUPPOSING, Statement, Task

_ANY = re.compile(r"\b(is|be|are) (any|an arbitrary|arbitrary)\b")
Content = Tokens | Declaration | Unmodelled


@dataclass
class Entry:
    scope: Scope
    sentence: Sentence
    assertion: Assertion
    is_given: bool = False
    added: list[Statement] = field(default_factory=list)

    @property
    def kind(self) -> str:
        """That of the block which it stands in, lists apart."""
        return next(block.kind for block in self.scope.block.lineage() if block.kind != "item")

    def statement(
        self, mood: Mood, content: Content, conditions: tuple[Statement, ...], **marks: Any
    ) -> Statement:
        """A supposition holds its conditions. Those of a claim are open where it stands."""
        own, opened = (conditions, ()) if mood in SUPPOSING else ((), conditions)
        if isinstance(content, Declaration) and mood is Mood.SUPPOSED and _ANY.search(self.sentence.quote):
            marks["symbols"] = marks.get("symbols") or (content.symbol,)
        said, links = self.assertion, marks.get("links")
        first = content[0] if isinstance(content, tuple) and content else said.content.token
        return Statement(
            mood,
            content,
            links[-1].token if links else first,
            self.scope.place(*opened),
            self.sentence,
            conditions=own,
            reasons=said.reasons,
            guesses=said.guesses,
            is_given=self.is_given,
            is_ambiguous=said.is_ambiguous or mood in (Mood.GOAL, Mood.MENTIONED),
            is_conclusion=mood is Mood.CLAIMED and self.kind == "result",
            **marks,
        )

    def add(self, mood: Mood, content: Content, conditions: tuple[Statement, ...], **marks: Any) -> Statement:
        if (
            mood is Mood.SUPPOSED
            and self.kind == "result"
            and isinstance(content, tuple)
            and not marks.get("symbols")
        ):
            marks["symbols"] = self._revalued(names_in(content))
        if mood in SUPPOSING and marks.get("symbols"):
            conditions = self._without_parameters(mood, marks["symbols"], conditions)
        statement = self.statement(mood, content, conditions, **marks)
        self.scope.add(statement)
        self.added.append(statement)
        return statement

    def _revalued(self, stems: frozenset[str]) -> tuple[Tokens, ...]:
        """A hypothesis on just one letter does not mean the numeral that the letter last stood for."""
        harvest = self.scope.harvest
        latest = [each for stem in stems for each in harvest.introductions.before(stem, harvest.count)[:1]]
        is_numeral = (
            len(stems) == 1 and latest and latest[0].mood is Mood.DEFINED and latest[0].stems == stems
        )
        return latest[0].symbols if is_numeral and "_" not in latest[0].text else ()

    def _without_parameters(
        self, mood: Mood, symbols: tuple[Tokens, ...], conditions: tuple[Statement, ...]
    ) -> tuple[Statement, ...]:
        """In "for each x > 0, let y be ...", y depends on x without showing it. So x stays fixed."""
        shown = frozenset().union(*(names_in(each) - {name_of(each)} for each in symbols))
        hidden = [
            place
            for place, each in enumerate(conditions)
            if each.binding is Binding.ALL and each.introduced - shown
            if mood is Mood.DEFINED or all(_precedes(each, symbol) for symbol in symbols)
        ]
        fixed = conditions[: hidden[-1] + 1] if hidden else ()
        fixed += tuple(
            takewhile(
                lambda each: fixed and not each.symbols and each.binding is Binding.ALL,
                conditions[len(fixed) :],
            )
        )
        for each in fixed:
            is_named_again = any(name_of(symbol) in each.stems for symbol in symbols)
            if not is_named_again and not (each.introduced and each.introduced <= shown):
                self.scope.add(replace(each, binding=None, place=self.scope.place()))
        return (
            *(each for each in fixed if each.introduced and each.introduced <= shown),
            *conditions[len(fixed) :],
        )

    def task(self, link: Link, statement: Statement, purpose: str, before: Link | None = None) -> None:
        """Inline definitions are not listed."""
        is_listed = isinstance(link.formula, Display) or purpose != "definition"
        if is_listed and link.relation not in NO_COMPARISONS:
            self.scope.harvest.tasks.append(Task(link, statement, purpose, before))


def _precedes(condition: Statement, symbol: Tokens) -> bool:
    return condition.token.file is symbol[0].file and condition.token.offset < symbol[0].offset
