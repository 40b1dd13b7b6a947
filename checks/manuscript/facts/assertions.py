"""From what a sentence asserts to statements: its conditions, and the chains of its formulas in turn."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..chains.links import Chain, chains_of, joined
from ..document import Display, Inline, Tokens
from ..prose.assertions import Binding, Condition, Declaration, Mood, Unmodelled
from ..symbols.names import name_of, names_in
from .conditions import conditions_in
from .entries import Entry
from .linking import enter_captions, enter_chain, is_naming
from .statements import SUPPOSING, Statement

_ARROWS = ("implies", "iff")


def enter(entry: Entry) -> list[Statement]:
    """The statements that it has added to its scope."""
    assertion = entry.assertion
    conditions = _opened(entry, assertion.conditions)
    if isinstance(assertion.content, Inline | Display):
        _formula(entry, assertion.content, conditions)
    elif assertion.mood in (*SUPPOSING, Mood.CLAIMED):
        entry.add(assertion.mood, _said(assertion.content), conditions, symbols=assertion.symbols)
    return entry.added


def _said(content: Declaration | Unmodelled | None) -> Declaration | Unmodelled | Tokens:
    """A bare "fix x" says nothing."""
    return () if content is None or (isinstance(content, Unmodelled) and not content.words) else content


def _opened(entry: Entry, conditions: Iterable[Condition]) -> tuple[Statement, ...]:
    opened: list[Statement] = []
    for condition in conditions:
        mood = Mood.CHOSEN if condition.binding is Binding.SOME else Mood.SUPPOSED
        marks = {"binding": condition.binding, "is_negated": condition.is_negated}
        for content in _contents(entry, condition):
            statement = entry.statement(
                mood, content, _opened(entry, condition.inner), symbols=condition.symbols
            )
            opened.append(replace(statement, is_doubtful=condition.is_guessed, **marks))
    return tuple(opened)


def _contents(entry: Entry, condition: Condition) -> Iterable[Declaration | Unmodelled | Tokens]:
    if not isinstance(content := condition.content, Inline | Display):
        return [_said(content)]
    chains = chains_of(content)
    if all(task.link.formula is not content for task in entry.scope.harvest.tasks[-100:]):
        _list(entry, chains)
    about = tuple(chain.tokens for chain in chains)
    is_plain = all(chain.joint in ("", "and") and not chain.conditions for chain in chains)
    is_plain = is_plain and not (condition.is_negated and len(chains) > 1)
    return about if is_plain else [Unmodelled("", about, content.token)]


def _list(entry: Entry, chains: list[Chain]) -> None:
    """A displayed condition is listed, as a supposition is."""
    for link in (link for chain in chains for link in chain.links):
        entry.task(link, entry.statement(Mood.MENTIONED, joined((link,)), ()), "definition")


def _formula(entry: Entry, formula: Inline | Display, outer: tuple[Statement, ...]) -> None:
    """Its "where" clauses come first in the logic, though its steps keep their order."""
    scope, is_display = entry.scope, isinstance(formula, Display)
    chains = [chain for chain in chains_of(formula, scope.last_side if is_display else ()) if chain.tokens]
    tasks, start = scope.harvest.tasks, len(scope.harvest.tasks)
    for chain in chains:
        enter_captions(entry, chain)
    for place in sorted(range(len(chains)), key=lambda place: chains[place].joint != "where"):
        _chain(entry, chains, place, outer)
    order = {link: place for place, link in enumerate(link for chain in chains for link in chain.links)}
    tasks[start:] = sorted(tasks[start:], key=lambda task: order.get(task.link, -1))
    if is_display and (main := [chain for chain in chains if chain.links and chain.joint != "where"]):
        scope.last_side = main[-1].links[-1].right


def _chain(entry: Entry, chains: list[Chain], place: int, outer: tuple[Statement, ...]) -> None:
    chain, mood = chains[place], entry.assertion.mood
    following = chains[place + 1].joint if place + 1 < len(chains) else ""
    own = _opened(entry, conditions_in(chain.conditions, names_in(chain.tokens)))
    if not any(each.conditions for each in chains[:-1]) and chain is not chains[-1]:
        stems = names_in(chain.tokens)  # the last row's condition may be for all the rows
        last = conditions_in(chains[-1].conditions, names_in(chains[-1].tokens))
        if mood is Mood.CLAIMED and any(name_of(symbol) in stems for each in last for symbol in each.symbols):
            own += _opened(entry, (each._replace(is_guessed=True) for each in last))
    if chain.joint in _ARROWS and place:
        own += (entry.statement(Mood.SUPPOSED, chains[place - 1].tokens, (), binding=Binding.IF),)
    if (following in _ARROWS and chain.joint not in _ARROWS) or chain.joint == "constraint":
        _list(entry, [chain])
    elif "or" in (chain.joint, following) and mood in SUPPOSING:
        _list(entry, [chain])
        entry.add(Mood.SUPPOSED, Unmodelled("or", (chain.tokens,), chain.tokens[0]), (*outer, *own))
    elif "or" in (chain.joint, following):
        enter_chain(entry, chain, Mood.MENTIONED, (*outer, *own))
    elif chain.joint == "where" and mood is not Mood.MENTIONED:
        enter_chain(entry, chain, Mood.DEFINED if is_naming(chain) else Mood.SUPPOSED, own)
    else:
        enter_chain(entry, chain, mood, (*outer, *own))
