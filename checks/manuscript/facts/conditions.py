"""The quantifiers and conditions that a formula carries in its own margin."""

from __future__ import annotations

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
    if len(signs) == 1 and signs[0].relation == "=" and len(_entries(sides[1])) == 1:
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
    lists = [(place, entries) for place, side in enumerate(sides) if len(entries := _entries(side)) > 1]
    if not lists or len(sides) != len(signs) + 1:
        yield tokens
        return

    def written(text: str) -> Tokens:
        return tuple(tokens[0]._replace(text=token.text) for token in tokenise(text))

    if len(signs) == 1 and signs[0].relation == "=" and lists[-1][0] == 1:
        yield from unlisted((*sides[0], *written(r" \in \{"), *sides[1], *written(r"\}")))
        return
    place, entries = lists[0]
    if len(lists) > 1 or any("dots" in spelled(entry) for entry in entries):
        yield tokens
        return
    ends = [*((*written(" "), *sign.tokens, *written(" ")) for sign in signs), ()]
    for entry in entries:
        parts = [*sides[:place], entry, *sides[place + 1 :]]
        yield tuple(token for part, end in zip(parts, ends, strict=True) for token in (*part, *end))
