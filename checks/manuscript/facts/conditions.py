"""The quantifiers and conditions that a formula carries in its own margin."""

from __future__ import annotations

from ..chains.groups import spelled
from ..chains.links import chains_of
from ..chains.text import pieces_of
from ..document import Inline, Tokens, Word
from ..prose.assertions import Binding, Condition, Unmodelled
from ..symbols.names import name_of
from .lists import entries_of, sides_of

_BINDINGS = {
    Binding.ALL: "for all every each any",
    Binding.SOME: "some exists exist",
    Binding.IF: "if when whenever provided assuming given long",
    Binding.EVENT: "probability prob p event",
}
_BINDING = {word: binding for binding, words in _BINDINGS.items() for word in words.split()}
_IDLE = frozenset("and such that s t a e almost surely everywhere there with real uniformly".split())  # noqa: SIM905


def conditions_in(tokens: Tokens, stems: frozenset[str]) -> list[Condition]:
    """A range without words is for all values. A word that is not known makes a condition unmodelled."""
    binding, found, is_known = Binding.ALL, [], True
    pieces = pieces_of(tokens)
    for piece in pieces:
        if isinstance(piece, Inline):
            for chain in chains_of(piece):
                is_known = is_known and chain.joint != "or" and piece.tokens[0].text != r"\lor"
                found += _conditions(binding, chain.tokens, stems)
                found += conditions_in(chain.conditions, stems)
        elif isinstance(piece, Word) and (word := piece.text.lower()).isalpha():
            binding = _BINDING.get(word, binding)
            is_known = is_known and binding is not Binding.EVENT and (word in _BINDING or word in _IDLE)
    if is_known:
        return found
    about = tuple(piece.tokens for piece in pieces if isinstance(piece, Inline))
    binding = Binding.EVENT if binding is Binding.EVENT else Binding.IF
    return [Condition(binding, Unmodelled(f"${spelled(tokens)}$", about, tokens[0]))]


def _conditions(binding: Binding, tokens: Tokens, stems: frozenset[str]) -> list[Condition]:
    """The range of a letter that the statement does not show is a plain condition."""
    sides, signs = sides_of(tokens)
    named = [] if binding is Binding.IF else sides[1:-1] or sides[:1]
    symbols = tuple(entry for side in named for entry in entries_of(side) if _is_letter(entry))
    if len(signs) == 1 and signs[0].relation == "=" and len(entries_of(sides[-1] if sides else ())) < 2:
        symbols = ()
    if signs and binding is Binding.ALL and stems.isdisjoint(map(name_of, symbols)):
        symbols = ()
    if not signs:
        return [Condition(binding, None if symbols else Unmodelled("", (tokens,), tokens[0]), symbols)]
    return [Condition(binding if symbols else Binding.IF, Inline(tokens, tokens[0]), symbols)]


def _is_letter(tokens: Tokens) -> bool:
    return bool(name_of(tokens)) and not any(token.text in "_(" for token in tokens)
