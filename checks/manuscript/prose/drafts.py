"""Assertions while their sentence is read, and what is settled only at its end."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..document import Inline, Tokens
from ..symbols.names import names_in
from .assertions import (
    Assertion,
    Binding,
    Condition,
    Content,
    Declaration,
    Mood,
    Paraphrase,
    Statement,
    Unmodelled,
)
from .context import bound_by, stems_in, stems_of
from .lexing import phrase_of
from .markers import INTRODUCING
from .moods import Stance
from .paraphrases import for_all
from .shapes import Family, latex, outline

_BINDER = re.compile(r"\\(?:sum|prod|max|min|sup|inf|big|forall|exists|text|quad)")


@dataclass(eq=False)
class Draft:
    """A statement with its mood and its conditions so far."""

    statement: Statement
    stance: Stance
    leading: list[Condition]
    kind: str
    """That of its group, or "display" for a displayed reason."""
    trailing: list[Condition] = field(default_factory=list)
    is_ambiguous: bool = False

    @property
    def stems(self) -> set[str]:
        """Those that are free in it."""
        contents = (self.statement.content, *(each.content for each in self.trailing))
        return set().union(*map(stems_in, contents)) - bound_by([*self.statement.conditions, *self.trailing])


def content_of(statement: Statement) -> Content | None:
    """None for a bare symbol."""
    content = statement.content
    return None if isinstance(content, Unmodelled) and not content.words else content


def condition_of(binding: Binding, statement: Statement, symbols: tuple[Tokens, ...] = ()) -> Condition:
    return Condition(binding, content_of(statement), symbols, inner=statement.conditions)


def in_order_of_use(drafts: list[Draft]) -> list[Draft]:
    """Each gloss after those that explain its symbols."""
    ordered: list[Draft] = []
    for draft in drafts:
        names = stems_of(draft.stance.symbols) if draft.statement.name else set()
        users = (i for i, each in enumerate(ordered) if names & (each.stems - stems_of(each.stance.symbols)))
        ordered.insert(next(users, len(ordered)), draft)
    return ordered


def finished(drafts: list[Draft], values: list[Statement]) -> list[Assertion]:
    """``values`` are those at which a result is applied."""
    assertions, introduced = [], set[str]()
    families = [content for draft in drafts if isinstance(content := draft.statement.content, Declaration)]
    for draft in drafts:
        (mood, symbols), statement = draft.stance, draft.statement
        content, conditions = statement.content, _conditions(draft, values, families)
        if mood is not Mood.DEFINED:
            symbols = tuple(each for each in symbols if introduced.isdisjoint(stems_of([each])))
        introduced |= stems_of(symbols)
        if symbols and statement.conditions:  # a minimiser does not depend on the points that it beats
            assertions.append(Assertion(mood, Unmodelled("", symbols, content.token), conditions, symbols))
            symbols = ()
        if symbols or content_of(statement):
            is_ambiguous = mood is Mood.CLAIMED and (draft.is_ambiguous or isinstance(content, Paraphrase))
            said = Assertion(
                mood, content, (*conditions, *statement.conditions), symbols, guesses=statement.guesses
            )
            assertions.append(replace(said, is_reason=draft.kind == "reason", is_ambiguous=is_ambiguous))
    return list(_with_witnesses(assertions))


def _conditions(draft: Draft, values: list[Statement], families: list[Declaration]) -> tuple[Condition, ...]:
    mood, content, conditions = draft.stance.mood, draft.statement.content, draft.leading
    if draft.kind == "where" and mood in INTRODUCING:
        conditions = [c for c in conditions if c.binding is Binding.ALL and draft.stems & bound_by([c])]
    conditions = [*conditions, *draft.trailing]
    if mood is Mood.CLAIMED and draft.kind != "reason":
        conditions += _values_for(draft, values)
    elif mood is Mood.DEFINED:  # a rule that is followed with some probability defines nothing
        conditions = [c._replace(binding=Binding.IF) if c.binding is Binding.EVENT else c for c in conditions]
    elif mood is Mood.SUPPOSED and type(content) is Inline:
        conditions += [*_indices_of(content, families, bound_by(conditions))][:1]
    return tuple(conditions)


def _values_for(draft: Draft, values: list[Statement]) -> list[Condition]:
    """A claim is under the values of the symbols that it has, unless one value has another's symbol."""
    formulas = [each.content for each in values if isinstance(each.content, Inline)]
    used = {stem for each in formulas for term in outline(each).sides[1] for stem in names_in(term)}
    if not used.isdisjoint(stems_of(each.name for each in values)):
        return []
    return [condition_of(Binding.IF, each) for each in values if stems_of([each.name]) <= draft.stems]


def _indices_of(formula: Inline, families: list[Declaration], bound: set[str]) -> Iterator[Condition]:
    r"""After "$X_1, \dots, X_n$ with", a formula about $X_i$ is about each of them."""
    text = latex(formula.tokens)
    for family in families * (not _BINDER.search(text)):
        found = re.search(rf"{re.escape(latex(family.symbol))}_\{{?([ijkt])\b", text)
        first, last = map(latex, family.span or ((), ()))
        if last and found and found[1] not in bound and found[1] not in first + last:
            yield for_all(Family("", found[1], first, last).range, phrase_of([formula]))


def _with_witnesses(assertions: Iterable[Assertion]) -> Iterator[Assertion]:
    """To suppose that there is some ``c`` is to suppose something of a new symbol."""
    done: list[Condition] = []
    for assertion in assertions:
        conditions = assertion.conditions
        while assertion.mood in INTRODUCING and conditions and conditions[0].binding is Binding.SOME:
            first, conditions = conditions[0], conditions[1:]
            if first not in done:
                done.append(first)
                content = first.content or Unmodelled("", first.symbols, assertion.content.token)
                yield Assertion(
                    Mood.SUPPOSED if first.content else Mood.CHOSEN, content, first.inner, first.symbols
                )
        yield replace(assertion, conditions=conditions)
