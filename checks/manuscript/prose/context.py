"""What the prose has said so far, as far as the reading of the next sentence depends on it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..document import Tokens
from ..symbols.names import name_of, names_in
from .assertions import Assertion, Condition, Content, Declaration, Unmodelled
from .shapes import tokens_of


class Property(NamedTuple):
    """An adjective that the author defines."""

    subject: Tokens
    parameters: tuple[Tokens, ...]
    noun: str
    meaning: tuple[Assertion, ...]
    """Empty if the definition was not understood."""


@dataclass
class Context:
    """Symbols are kept by their stems."""

    place: str = "section"
    """The kind of the nearest block that is not an item."""
    seen: set[str] = field(default_factory=set)
    nouns: dict[str, str] = field(default_factory=dict)
    domains: dict[str, str] = field(default_factory=dict)
    """Of functions, in LaTeX."""
    convex_set: str = ""
    """The last that was named, in LaTeX."""
    properties: dict[str, Property] = field(default_factory=dict)
    """By their words. They are shared by the whole document."""

    def within(self, place: str) -> Context:
        """A copy for a block whose symbols are its own."""
        return replace(self, place=place, seen={*self.seen}, nouns={**self.nouns}, domains={**self.domains})

    def are_new(self, symbols: Iterable[Tokens]) -> bool:
        """Whether there are some, and no earlier sentence has any of them."""
        stems = stems_of(symbols)
        return bool(stems) and stems.isdisjoint(self.seen)


def stems_in(content: Content | None) -> set[str]:
    match content:
        case Declaration():
            return stems_of([content.symbol])
        case Unmodelled():
            return stems_of(content.about)
    return set(names_in(tokens_of(content))) if content else set()


def bound_by(conditions: Iterable[Condition]) -> set[str]:
    return stems_of(symbol for each in conditions for symbol in each.symbols)


def stems_of(symbols: Iterable[Tokens]) -> set[str]:
    named = [(name_of(symbol), symbol) for symbol in symbols]
    return {stem for name, symbol in named for stem in ([name] if name else names_in(symbol))}
