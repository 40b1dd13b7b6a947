"""The quantifiers and conditions that a formula carries in its own margin."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from ....theory.notation.tex.tokens import tokenise
from ..chains.cells import tokens_of
from ..chains.groups import spelled, trimmed
from ..chains.items import Item, items_of
from ..chains.links import chains_of
from ..chains.text import pieces_of
from ..document import Inline, Tokens, Word
from ..prose.assertions import Binding, Condition, Unmodelled
from ..symbols.names import name_of

_TERM = re.compile(r"([A-Za-z]|\\[A-Za-z]+)_(\w|\{[^{}]*\})")
_BINDINGS = {
    Binding.ALL: "for all every each any",
    Binding.SOME: "some exists exist",
    Binding.IF: "if when whenever provided assuming given long",
    Binding.EVENT: "probability prob p event",
}
_BINDING = {word: binding for binding, words in _BINDINGS.items() for word in words.split()}
_IDLE = frozenset("and such that s t a e almost surely everywhere there with real uniformly".split())  # noqa: SIM905


def conditions_in(tokens: Tokens) -> list[Condition]:
    """A range without words is one for all values. Any word that is not known makes a condition unmodelled."""
    binding, found, is_known = Binding.ALL, [], True
    pieces = pieces_of(tokens)
    for piece in pieces:
        if isinstance(piece, Inline):
            for chain in chains_of(piece):
                is_known = is_known and chain.joint != "or" and piece.tokens[0].text != r"\lor"
                found += _conditions(binding, chain.tokens)
                found += conditions_in(chain.conditions)
        elif isinstance(piece, Word) and (word := piece.text.lower()).isalpha():
            binding = _BINDING.get(word, binding)
            is_known = is_known and binding is not Binding.EVENT and (word in _BINDING or word in _IDLE)
    if is_known:
        return found
    about = tuple(piece.tokens for piece in pieces if isinstance(piece, Inline))
    binding = Binding.EVENT if binding is Binding.EVENT else Binding.IF
    return [Condition(binding, Unmodelled(f"${spelled(tokens)}$", about, tokens[0]))]


def _conditions(binding: Binding, tokens: Tokens) -> list[Condition]:
    sides, signs = _sides(tokens)
    named = [] if binding is Binding.IF else sides[1:-1] or sides[:1]
    symbols = tuple(entry for side in named for entry in _entries(side) if _is_letter(entry))
    if len(signs) == 1 and signs[0].relation == "=" and len(_entries(sides[-1] if sides else ())) < 2:
        symbols = ()
    if not signs:
        return [Condition(binding, None if symbols else Unmodelled("", (tokens,), tokens[0]), symbols)]
    return [Condition(binding if symbols else Binding.IF, Inline(tokens, tokens[0]), symbols)]


def _is_letter(tokens: Tokens) -> bool:
    return bool(name_of(tokens)) and not any(token.text in "_(" for token in tokens)


def _sides(tokens: Tokens) -> tuple[list[Tokens], list[Item]]:
    items = items_of(tokens, [None] * len(tokens))
    runs = groupby(items, lambda item: item.kind == "relation")
    sides = [trimmed(tokens_of(run)) for is_sign, run in runs if not is_sign]
    return sides, [item for item in items if item.kind == "relation"]


def _entries(side: Tokens) -> list[Tokens]:
    runs = groupby(items_of(side, [None] * len(side)), lambda item: item.kind == "comma")
    return [entry for is_comma, run in runs if not is_comma and (entry := trimmed(tokens_of(run)))]


def unlisted(tokens: Tokens) -> Iterator[Tokens]:
    r"""One formula for each entry of a list, as in ``0 < a, b < 1``, and ``i = 1, \dots, n`` as a membership."""
    sides, signs = _sides(tokens)
    if len(sides) == len(signs) + 1 and (ordered := _ordered(sides, signs)):
        yield from ordered
        return
    lists = [(place, entries) for place, side in enumerate(sides) if len(entries := _entries(side)) > 1]
    if not lists or not signs or len(sides) != len(signs) + 1:
        yield tokens
        return

    if len(signs) == 1 and signs[0].relation == "=" and lists[-1][0] == 1:
        yield from unlisted((*sides[0], *_written(r" \in \{", tokens), *sides[1], *_written(r"\}", tokens)))
        return
    place, entries = lists[0]
    if len(lists) > 1 or any("dots" in spelled(entry) for entry in entries):
        yield tokens
        return
    ends = [*((*_written(" ", tokens), *sign.tokens, *_written(" ", tokens)) for sign in signs), ()]
    for entry in entries:
        parts = [*sides[:place], entry, *sides[place + 1 :]]
        yield tuple(token for part, end in zip(parts, ends, strict=True) for token in (*part, *end))


def _ordered(sides: list[Tokens], signs: list[Item]) -> list[Tokens]:
    r"""A chain with dots, such as ``a_1 > a_2 \ge \dots \ge a_n \ge 0``, as formulas about all its terms."""
    texts, relations = [spelled(side) for side in sides], [sign.relation for sign in signs]
    dots = [place for place, text in enumerate(texts) if re.fullmatch(r"\\[lc]?dots\w?|\.\.\.", text)]
    way = next((pair[0] for pair in ((r"\le", "<"), (r"\ge", ">")) if set(relations) <= set(pair)), None)
    terms = {place: found for place, text in enumerate(texts) if (found := _TERM.fullmatch(text))}
    if len(dots) != 1 or not way or not {dots[0] - 1, dots[0] + 1} <= terms.keys():
        return []
    letter, last = terms[dots[0] + 1].groups()
    run = [place for place, found in terms.items() if found[1] == letter]
    first = terms[run[0]][2]
    if (
        dots[0] - 1 not in run
        or first.strip("{}") not in ("0", "1")
        or re.search(r"\b[ij]\b", " ".join(texts))
    ):
        return []
    each, final = rf"\forall i \in \{{{first}, \dots, {last}\}}:", texts[dots[0] + 1]
    formulas = [
        f"{texts[i]} {sign} {texts[i + 1]}" for i, sign in enumerate(relations) if dots[0] not in (i, i + 1)
    ]
    formulas += [rf"\forall {first} \le i \le j \le {last}: {letter}_i {way} {letter}_j"]
    formulas += [
        f"{each} {texts[0]} {way} {letter}_i",
        f"{each} {letter}_i {way} {texts[-1] if run[-1] + 1 < len(texts) else final}",
    ]
    return [_written(formula, sides[0]) for formula in formulas]


def _written(text: str, place: Tokens) -> Tokens:
    return tuple(place[0]._replace(text=token.text) for token in tokenise(text))
