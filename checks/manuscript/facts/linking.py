"""What each link of a chain does: it names, supposes or claims."""

from __future__ import annotations

import re
from dataclasses import replace

from ..chains.groups import spelled, text_at
from ..chains.links import NO_COMPARISONS, Chain, joined
from ..document import Display, Inline, Tokens
from ..prose.assertions import Binding, Cue, Mood, Paraphrase, Unmodelled
from ..steps import Link
from ..symbols.names import name_of, names_in
from .entries import Entry
from .statements import SUPPOSING, Statement, plain

_NAMING_SIGNS = (":=", "=:")
_EQUALITIES = ("=", r"\equiv", r"\gets", *_NAMING_SIGNS)
_ORDERS = ((r"\le", "<"), (r"\ge", ">"), (r"\preceq", r"\prec"), (r"\succeq", r"\succ"))
_NAMING_CAPTION = re.compile(r"=:|:=|\\triangleq|\\eqqcolon|\\coloneqq")
_SHORT_CHAIN = 5
Conditions = tuple[Statement, ...]


def is_naming(chain: Chain) -> bool:
    return bool(chain.links) and chain.links[0].relation in _EQUALITIES and _is_name(chain.links[0].left)


def enter_chain(entry: Entry, chain: Chain, mood: Mood, conditions: Conditions) -> None:
    symbols = tuple(each for each in entry.assertion.symbols if name_of(each) in names_in(chain.tokens))
    links = chain.links
    if not links:
        if mood in (*SUPPOSING, Mood.CLAIMED):
            entry.add(mood, chain.tokens, conditions, symbols=symbols)
        return
    is_named = mood in SUPPOSING and (
        links[0].relation in (_EQUALITIES if mood is Mood.DEFINED else _NAMING_SIGNS)
        or (
            is_naming(chain)
            and name_of(links[0].left) in map(name_of, symbols)
            and not _is_update(links[0].left, links[0].right)
        )
    )
    if mood not in SUPPOSING or (is_named and mood is not Mood.SUPPOSED and entry.kind != "result"):
        _claims(entry, chain, Mood.CLAIMED if is_named else mood, conditions, is_named)
        return
    if is_named:
        _define(entry, links[0], conditions)
        links, symbols = links[1:], ()
        links = (
            (replace(links[0], left=chain.links[0].left), *links[1:]) if links and _is_plain(chain) else links
        )
    if links:
        mood = Mood.CHOSEN if mood is Mood.CHOSEN else Mood.SUPPOSED
        statement = entry.add(mood, joined(links), conditions, symbols=symbols, links=chain.links[is_named:])
        for link in statement.links:
            entry.task(link, statement, "definition")


def _is_plain(chain: Chain) -> bool:
    return _is_name(chain.links[0].left) and not _has_index(chain.links[0].left)


def enter_captions(entry: Entry, chain: Chain) -> None:
    """A brace may give its term a name that is new. Without a sign that says so, that is a guess."""
    for term, caption in chain.captions:
        start = next((i for i in range(1, 4) if _NAMING_CAPTION.fullmatch(spelled(caption[:i]))), 0)
        name = caption[start:]
        if term and name and _is_name(name) and name_of(name) not in names_in(chain.tokens):
            link = Link(name, name[:1], "=", term, Inline(name, name[0]))
            entry.add(Mood.DEFINED, joined((link,)), (), symbols=(name,), is_doubtful=not start)


def _claims(entry: Entry, chain: Chain, mood: Mood, conditions: Conditions, is_named: bool) -> None:
    first = chain.links[0]
    if entry.kind == "algorithm" and mood is Mood.CLAIMED and not is_named:  # a test, which asserts nothing
        mood = Mood.MENTIONED
    is_guess = mood is Mood.CLAIMED and not is_named and (_is_new(entry, first) or _is_rule(entry, chain))
    naming = [
        link
        for link in chain.links
        if link.relation in _NAMING_SIGNS or (link is first and (is_named or is_guess))
    ]
    for link in naming:
        if mood is Mood.MENTIONED:
            entry.task(link, entry.statement(mood, joined((link,)), conditions), "definition")
        else:
            _define(entry, link, conditions, is_guess=is_guess and link is first)
    if mood is Mood.CLAIMED:
        conditions = _with_witnesses(entry, chain, conditions)
    equivalent = conditions[-1] if chain.joint == "iff" and conditions else None
    conditions = conditions[:-1] if equivalent else conditions
    claims = {
        link: _claim(entry, link, before, mood, conditions, equivalent)
        for before, link in zip((None, *chain.links), chain.links, strict=False)
        if link not in naming
    }
    if mood is Mood.CLAIMED and not equivalent:
        _consequences(entry, chain.links, claims, conditions)


def _is_new(entry: Entry, link: Link) -> bool:
    """Whether an equation is for a name that has no meaning yet, in its region or in the running text."""
    harvest, stem, used = entry.scope.harvest, name_of(link.left), names_in(link.right)
    if link.relation != "=" or stem is None or not _is_name(link.left) or entry.kind == "result":
        return False
    if (last := entry.scope.last_sentence) and f"${spelled(link.left)}$" in last.quote:
        return False
    is_known = stem in used | harvest.seen[entry.scope.place().region] or any(
        stem not in each.parameters for each in harvest.standing.before(stem, harvest.count)
    )
    return not is_known and any(
        each in harvest.claims or each in harvest.standing or each in harvest.seen[entry.scope.place().region]
        for each in used
    )


def _is_rule(entry: Entry, chain: Chain) -> bool:
    """Whether the running text gives the next term of a sequence, inline, which may begin another method."""
    [link, *more] = chain.links
    is_running = isinstance(link.formula, Inline) and entry.kind in ("section", "document") and not more
    return is_running and link.relation == "=" and _is_name(link.left) and "+1" in plain(spelled(link.left))


def _define(entry: Entry, link: Link, conditions: Conditions, *, is_guess: bool = False) -> None:
    is_reversed = _is_name(link.right) and (link.relation == "=:" or not _is_name(link.left))
    name, value = (
        (link.right, link.left) if is_reversed and link.relation != r"\gets" else (link.left, link.right)
    )
    equation = joined((replace(link, left=name, relation="=", right=value),))
    is_update = _is_update(name, value)
    statement = entry.add(
        Mood.DEFINED,
        Unmodelled("", (equation,), link.token) if is_update else equation,
        tuple(each for each in conditions if each.binding in (Binding.ALL, Binding.IF)),
        symbols=(name,) * _is_name(name),
        links=(link,),
        is_doubtful=is_guess or entry.kind == "algorithm",  # which may make it in one branch only
    )
    entry.task(link, statement, "definition")


def _with_witnesses(entry: Entry, chain: Chain, conditions: Conditions) -> Conditions:
    """What is said to exist depends on all that is open. It lasts if no other condition comes before it."""
    kept: list[Statement] = []
    for condition in conditions:
        if condition.binding is not Binding.SOME:
            kept.append(condition)
            continue
        witness = [
            replace(condition, content=Unmodelled("exists", (chain.tokens,), condition.token)),
            condition,
        ]
        if kept or entry.kind == "result":
            kept += witness
        elif condition not in entry.scope.local:
            for each in witness:
                entry.scope.add(each)
    return tuple(kept)


def _claim(
    entry: Entry,
    link: Link,
    before: Link | None,
    mood: Mood,
    conditions: Conditions,
    equivalent: Statement | None,
) -> Statement:
    is_argued = mood is Mood.CLAIMED and (entry.kind == "result" or entry.scope.place().proof is not None)
    is_step = isinstance(link.formula, Display) or (is_argued and not isinstance(link.formula, Paraphrase))
    is_step = is_step and link.relation not in NO_COMPARISONS
    statement = entry.add(mood, joined((link,)), conditions, links=(link,) * is_step, equivalent=equivalent)
    is_property = mood is Mood.MENTIONED and (
        Cue.PROPERTY in entry.sentence.cues or entry.kind in ("definition", "algorithm")
    )
    if is_step:
        purpose = "definition" if is_property else "conclusion" if statement.is_conclusion else "calculation"
        entry.task(link, statement, purpose, before)
    return statement


def _consequences(
    entry: Entry, links: tuple[Link, ...], claims: dict[Link, Statement], conditions: Conditions
) -> None:
    """From the first side to the last, to each that has a label, and in a short chain to every side."""
    for count, link in enumerate(links[1:], 2):
        is_labelled = link.row and link.row.labels and (link is links[-1] or links[count].row is not link.row)
        is_end = bool(is_labelled) or link is links[-1]
        if (is_end or len(links) <= _SHORT_CHAIN) and (relation := _composed(links[:count])):
            inner = [claims[each] for each in links[:count] if each in claims]
            for each in inner:
                each.is_inner = True
            whole = joined((replace(link, left=links[0].left, relation=relation),))
            is_checked = bool(inner) and all(each.links for each in inner)
            entry.add(Mood.CLAIMED, whole, conditions, links=links[:count] * is_checked, is_inner=not is_end)


def _composed(links: tuple[Link, ...]) -> str | None:
    """The relation between the ends of a chain, if it runs one way."""
    relations = {link.relation for link in links} - {"=", *_NAMING_SIGNS}
    for weak, strict in _ORDERS:
        if relations and relations <= {weak, strict}:
            return strict if strict in relations else weak
    return None if relations else "="


def _is_name(tokens: Tokens) -> bool:
    """Unlike ``P(A)``, whose letter is no symbol of the author's."""
    return name_of(tokens) in names_in(tokens)


def _is_update(name: Tokens, value: Tokens) -> bool:
    """Whether a plain name stands on both sides, as in ``x := x + 1``."""
    is_bare = any(
        token.text == name[0].text and text_at(value, place + 1) != "_" for place, token in enumerate(value)
    )
    return _is_name(name) and not _has_index(name) and name_of(name) in names_in(value) and is_bare


def _has_index(name: Tokens) -> bool:
    return any(token.text in ("_", "^", "(") for token in name)
