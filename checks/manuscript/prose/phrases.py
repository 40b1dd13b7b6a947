"""Prose as plain words, in which patterns can be looked for.

A pattern sees words in lower case, parted by single spaces, and a capital for each other piece: T for a
term or a list of terms, F for an inline formula with a relation, D for a display and R for a reference.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ....theory.caching import cached_property
from ....theory.notation.tex.tokens import Token
from ..chains.groups import spelled
from ..document import Display, Inline, Piece, Reference, Tokens, Word
from ..writing import spaced
from .shapes import tokens_of

MARK = r"\( (?:[a-h]|[ivx]+|\*|\\star|\\ast) \)"
"""Such as "(a)", on a sign or before an item."""


def either(lines: str) -> str:
    """A pattern whose alternatives are the lines of a text."""
    return "|".join(line.strip() for line in lines.strip().splitlines())


class Unit(NamedTuple):
    """What a pattern sees, and the pieces that it stands for."""

    text: str
    pieces: tuple[Piece, ...]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


@dataclass(frozen=True)
class Phrase:
    """Consecutive units. A pattern matches whole ones."""

    units: tuple[Unit, ...] = ()

    def __len__(self) -> int:
        return len(self.units)

    def __getitem__(self, span: slice) -> Phrase:
        return Phrase(self.units[span])

    def __add__(self, other: Phrase) -> Phrase:
        return Phrase(self.units + other.units)

    @cached_property
    def text(self) -> str:
        return " ".join(unit.text for unit in self.units)

    @cached_property
    def starts(self) -> list[int]:
        return list(accumulate((len(unit.text) + 1 for unit in self.units), initial=0))

    def match(self, pattern: str, place: int = 0) -> Found | None:
        return self._found(_compiled(pattern).match(self.text, self.starts[place]))

    def fullmatch(self, pattern: str) -> Found | None:
        return self._found(_compiled(pattern).fullmatch(self.text))

    def search(self, pattern: str) -> Found | None:
        return self._found(_compiled(pattern).search(self.text))

    def finditer(self, pattern: str) -> Iterator[Found]:
        return (Found(self, match) for match in _compiled(pattern).finditer(self.text))

    def _found(self, match: re.Match[str] | None) -> Found | None:
        return match and Found(self, match)

    def replaced(self, pattern: str, new: Callable[[Found], Phrase]) -> Phrase:
        units, place = [], 0
        for found in self.finditer(pattern):
            units += [*self.units[place : found.start], *new(found).units]
            place = found.end
        return Phrase((*units, *self.units[place:])) if place else self

    def without(self, pattern: str) -> Phrase:
        return self.replaced(pattern, lambda _: Phrase())

    @property
    def pieces(self) -> list[Piece]:
        return [piece for unit in self.units for piece in unit.pieces]

    @property
    def formulas(self) -> list[Inline | Display]:
        """Terms too."""
        return [piece for piece in self.pieces if isinstance(piece, Inline | Display)]

    @property
    def terms(self) -> tuple[Tokens, ...]:
        """The tokens of each of its formulas."""
        return tuple(map(tokens_of, self.formulas))

    @property
    def references(self) -> tuple[Reference, ...]:
        return tuple(piece for piece in self.pieces if isinstance(piece, Reference))

    @property
    def token(self) -> Token:
        return self.pieces[0].token

    @property
    def quote(self) -> str:
        """As the manuscript has it, with mathematics between dollar signs."""
        return "".join(space + _quoted(piece) for space, piece in spaced(self.pieces)).strip()


def unit(text: str, *pieces: Piece) -> Phrase:
    return Phrase((Unit(text, pieces),))


class Found(NamedTuple):
    """A match, in units."""

    phrase: Phrase
    match: re.Match[str]

    def group(self, name: str | int = 0) -> Phrase:
        """Empty if the group took no part."""
        start, end = (bisect_left(self.phrase.starts, place) for place in self.match.span(name))
        return self.phrase[start:end]

    @property
    def start(self) -> int:
        return bisect_left(self.phrase.starts, self.match.start())

    @property
    def end(self) -> int:
        return bisect_left(self.phrase.starts, self.match.end())

    @property
    def before(self) -> Phrase:
        return self.phrase[: self.start]

    @property
    def after(self) -> Phrase:
        return self.phrase[self.end :]


def _quoted(piece: Piece) -> str:
    match piece:
        case Word():
            return piece.text.replace("¶", "")
        case Reference():
            return f"[{piece.label}]"
        case Inline() | Display():
            text = spelled(token for token in tokens_of(piece) if token.text != "&")
            return "$" + re.sub(r"(?<!\\)\$(.*?)\$", r"\\(\1\\)", text) + "$"
    return ""
