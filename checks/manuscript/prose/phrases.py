"""Prose as sentences of plain words, in which patterns can be looked for.

A pattern sees words in lower case, parted by single spaces, and a capital for each other piece: T for a
term or a list of terms, F for an inline formula with a relation, D for a display and R for a reference.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ....theory.caching import cached_property
from ....theory.notation.tex.tokens import Token
from ..chains.groups import GAPS, is_blank, spelled, trimmed
from ..document import Block, Display, Inline, Piece, Reference, Tokens, Word
from ..writing import spaced
from .shapes import DOTS, is_symbol, latex, outline, tokens_of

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

    def without(self, pattern: str) -> Phrase:
        dropped = {place for found in self.finditer(pattern) for place in range(found.start, found.end)}
        return Phrase(tuple(u for i, u in enumerate(self.units) if i not in dropped)) if dropped else self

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
            return f"${spelled(token for token in tokens_of(piece) if token.text != '&')}$"
    return ""


_ATOM = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)?|\S")
_SPELLINGS = {
    r"i \. i \. d(?: \.)?": "iid",
    r"w \. l \. o \. g(?: \.)?|without (?:any )?loss of generality": "wlog",
    r"w \. r \. t(?: \.)?|with respect to": "wrt",
    r"w \. h \. p(?: \.)?": "whp",
    r"w \. p(?: \.)?": "wp",
    r"a \. [se] \.|almost (?:surely|everywhere)": "surely",
    r"r \. v(?: \.)?(?: s)?": "rv",
    r"i \. e(?: \.)?": "ie",
    r"e \. g(?: \.)?|for (?:example|instance)": "eg",
    r"s \. t(?: \.)?|such that": "st",
    r"if(?: ,)? and only if(?: ,)?": "iff",
    r"(?:eqn?s?|ineq) \.": "equation",
    r"(?:thm|lem|prop|cor|def|sec|fig|alg|app|ch|pp?) \.": "result",
    r"(?:cf|viz) \.": "see",
    r"resp \.|respectively": "resp",
    r"(?:et al|vs) \.": "etc",
    r"\( R(?: (?:, )?R)* \)": "R",
    r"non negative": "nonnegative",
    r"non positive": "nonpositive",
    r"non decreasing": "nondecreasing",
    r"non increasing": "nonincreasing",
    r"non zero": "nonzero",
    r"non empty": "nonempty",
    r"non singular": "nonsingular",
    r"semi definite": "semidefinite",
    r"sub gaussian": "subgaussian",
    r"step size": "stepsize",
    r"step sizes": "stepsizes",
    r"on the (?:one|other) hand": "now",
}
_SPELLING = "|".join(f"({pattern})" for pattern in _SPELLINGS)
_SIGNS = {
    r"\forall": "for all",
    r"\exists": "there exists",
    **dict.fromkeys((r"\implies", r"\Rightarrow", r"\Longrightarrow"), "implies"),
    **dict.fromkeys((r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow"), "iff"),
    **dict.fromkeys((r"\impliedby", r"\Leftarrow", r"\Longleftarrow"), "impliedby"),
    r"\square": "¶",
    r"\blacksquare": "¶",
    r"\Box": "¶",
}
_MARK = re.compile(r"\((?:\\(?:text|mathrm|rm) ?)?\{?([a-h]|[ivx]+|\d+|[*]|\\star|\\ast)\}?\)")


def _units(piece: Piece) -> Iterator[Unit]:
    match piece:
        case Word():
            for count, atom in enumerate(_ATOM.findall(piece.text)):
                yield Unit(atom.lower().replace("’", "'"), () if count else (piece,))
        case Reference():
            yield Unit("R", (piece,))
        case Display():
            yield Unit("D", (piece,))
            yield from _closing_mark(tokens_of(piece))
        case Inline() if tokens := trimmed(piece.tokens):
            yield from _inline(piece, tokens)
            yield from _closing_mark(tokens)


def _inline(piece: Inline, tokens: Tokens) -> Iterator[Unit]:
    if mark := len(tokens) < 12 and _MARK.fullmatch(latex(tokens)):
        yield from (Unit("(", ()), Unit(mark[1], (piece,)), Unit(")", ()))
        return
    if words := _SIGNS.get(tokens[0].text):
        rest = Inline(trimmed(tokens[1:]), piece.token)
        sides = outline(rest).sides
        if not any(token.text in (":", *_SIGNS, *GAPS) for token in rest.tokens) and (
            len(sides) == 1
            or all(len(side) == 1 or any(DOTS.match(latex(t)) for t in side) for side in sides[1:])
        ):
            yield from (Unit(word, (Word(word, piece.token),)) for word in words.split())
            yield from _inline(rest, rest.tokens) if rest.tokens else ()
            return
    sides, relations = outline(piece)
    yield Unit("F" if relations and sides[0] else "T", (piece,))


def _closing_mark(tokens: Tokens) -> Iterator[Unit]:
    """The full stop or the comma that ends a formula belongs to the sentence."""
    texts = [token.text for token in tokens[-24:] if not is_blank(token.text) and token.text not in "&}\\\\"]
    if texts[-1:] in (["."], [","], [";"], ["?"]) and texts[-2:-1] not in ([r"\right"], ["."]):
        yield Unit(texts[-1], ())


def phrase_of(pieces: Iterable[Piece]) -> Phrase:
    """Hyphens are dropped, except after a constant, and an abbreviation is one word."""
    units: list[Unit] = []
    for unit in (unit for piece in pieces for unit in _units(piece)):
        last = units[-1].text if units else ""
        is_dash = unit.text in "-–—"
        if unit.text in "`'\"“”‘~" or (is_dash and last not in ("T", "R") and not last[:1].isdigit()):
            units[-1:] = [Unit(each.text, each.pieces + unit.pieces) for each in units[-1:]]
        else:
            units.append(Unit("-", unit.pieces) if is_dash else unit)
    phrase, spellings = Phrase(tuple(units)), list(_SPELLINGS.values())
    joined, place = [], 0
    for found in phrase.finditer(_SPELLING):
        word = spellings[(found.match.lastindex or 1) - 1]
        joined += [*units[place : found.start], Unit(word, tuple(found.group().pieces))]
        place = found.end
        if (
            word in ("surely", "iid", "whp")
            and found.match[0].endswith(".")
            and _is_capital(units[place : place + 1])
        ):
            joined.append(Unit(".", ()))
    return Phrase((*joined, *units[place:]))


def _is_capital(units: Sequence[Unit]) -> bool:
    """Whether they begin with a word that has a capital only because it opens a sentence."""
    piece = next((piece for unit in units[:1] for piece in unit.pieces), None)
    is_name = bool(units) and units[0].text in ("gaussian", "bernoulli", "rademacher", "poisson")
    return isinstance(piece, Word) and piece.text[0].isupper() and not is_name


def split_sentences(phrase: Phrase) -> Iterator[Phrase]:
    """Each ends with its full stop, if it has one, and with "¶" if it ends a paragraph."""
    units, start = phrase.units, 0
    for place, unit in enumerate(units, 1):
        ahead = [each for each in units[place : place + 3] if each.text != "¶"]
        if not ahead or units[place].text in ("¶", ".", ")"):
            continue
        last = next(
            (each.text for each in reversed(units[max(start, place - 3) : place]) if each.text != "¶"), ""
        )
        if last in (".", "?", "!") or unit.text == ")" and place > 1 and units[place - 2].text == ".":
            ends = ahead[0].text != "where" or _is_capital(ahead) and units[place - 2].text != "D"
        elif last == "D" or (last == "," and units[place - 2].text == "D"):
            ends = _is_capital(ahead) and ahead[0].text != "where"
        else:
            ends = unit.text == "¶" and ahead[0].text != "D"
        if ends:
            yield phrase[start:place]
            start = place
    if start < len(units):
        yield phrase[start:]


def runs_of(pieces: Iterable[Piece]) -> Iterator[Phrase | Block]:
    """The sentences, and the blocks among them."""
    run: list[Piece] = []
    for piece in (*pieces, None):
        if piece is None or isinstance(piece, Block):
            yield from (each for each in split_sentences(phrase_of(run)) if each.pieces)
            yield from [piece] if piece else []
            run = []
        else:
            run.append(piece)


def with_lists(phrase: Phrase) -> Phrase:
    """A list of symbols, such as "$a$, $b$ and $c$", as one unit."""
    units, place = [], 0
    for found in phrase.finditer(r"T(?: , T)*(?:(?: ,)? and T)?(?! -)"):
        is_object = found.before[-1:].match(
            "mean|variance|in|on|over|by|than|most|least|to|of|from|be|is|radius"
        )
        terms = [term for formula in found.group().formulas for term in outline(formula).sides[0]]
        if not is_object and all(
            is_symbol(term) or DOTS.fullmatch(latex(term)) or len(term) < 24 for term in terms
        ):
            units += [*phrase.units[place : found.start], Unit("T", tuple(found.group().pieces))]
            place = found.end
    return Phrase((*units, *phrase.units[place:]))
