"""What the outline of a formula tells before it is read: its sides, and the symbols that it is about."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from ....theory.notation.tex.symbols import ACCENTS, GREEK, UPRIGHT
from ....theory.notation.tex.tokens import Token, tokenise
from ..chains.groups import SPACES, spelled, trimmed
from ..chains.items import items_of
from ..document import Display, Inline, Tokens

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_LETTER = rf"(?:[^\W\d_]|\\(?:{'|'.join(sorted(GREEK))}|varphi|ell)(?![A-Za-z]))"
_DRESS = rf"\\(?:{'|'.join(ACCENTS)})(?![A-Za-z])"
_NAME = rf"\\(?:{'|'.join(UPRIGHT)}|mathsf|textsc) ?\{{[A-Za-z -]+\}}"
_SCRIPT = (
    rf"_ ?(?:{_GROUP}|\\[A-Za-z]+(?:{_GROUP})?|\w)|'"
    r"|\^ ?\{?(?:[*+]|\\(?:star|ast|prime)|\([^()]*\)|\\(?:mathrm|text|rm) ?\{?[a-zA-Z]+\}?)\}?"
)
_SYMBOL = re.compile(rf"(?:{_DRESS}|[{{ ])*(?:{_NAME}|{_LETTER})(?:{_SCRIPT}|[}} ])*")
_APPLIED = re.compile(
    rf"{_SYMBOL.pattern}(?:\^\{{?\w\}}?)?(?:(?:\\left)?[(\[](?P<arguments>.*?)(?:\\right)?[)\]])?"
)
_MEAN = re.compile(r"\{?\\math(?:bb|bf|rm|sf) ?\{?(?:E|P|Pr|V|Var)\b|E\[|\\operatorname\{(?:E|P|Pr|Var)\}")
DOTS = re.compile(r"\\[lc]?dots[bc]?|\.\.\.?|…")


class Outline(NamedTuple):
    """The first statement of a formula: the relations, and between them the sides, each a list of terms."""

    sides: tuple[tuple[Tokens, ...], ...]
    relations: tuple[str, ...]


@lru_cache(maxsize=256)
def outline(formula: Inline | Display) -> Outline:
    sides: list[list[list[Token]]] = [[[]]]
    relations: list[str] = []
    tokens = tokens_of(formula)
    for item in items_of(tokens, [None] * len(tokens)):
        if item.kind == "relation" or (item.tokens[0].text in (":", r"\colon", r"\perp") and not relations):
            relations.append(item.relation or item.tokens[0].text.replace(r"\colon", ":"))
            sides.append([[]])
        elif item.kind == "comma":
            sides[-1].append([])
        elif item.kind in ("operand", "operator", "space", "text"):
            sides[-1][-1] += item.tokens
        elif relations and item.kind not in ("column", "row") and trimmed(tuple(sides[-1][0])):
            break
    terms = ((trimmed(tuple(term)) for term in side) for side in sides)
    return Outline(tuple(tuple(filter(None, side)) for side in terms), tuple(relations))


def tokens_of(formula: Inline | Display) -> Tokens:
    if isinstance(formula, Inline):
        return formula.tokens
    row_end = formula.token._replace(text="\\\\")
    return tuple(token for row in formula.rows for token in (*row.tokens, row_end))[:-1]


def latex(tokens: Tokens) -> str:
    """On one line, without spacing commands."""
    return spelled(token for token in tokens if token.text not in SPACES and token.text != r"\!")


def written(text: str, place: Token) -> Tokens:
    """Tokens that are reported at the given place."""
    return tuple(place._replace(text=token.text) for token in tokenise(text))


def is_symbol(tokens: Tokens) -> bool:
    r"""Whether it is a letter with its accents and indices, such as ``\hat x_{t+1}^*``."""
    return len(tokens) < 60 and _SYMBOL.fullmatch(latex(tokens)) is not None


def is_nameable(tokens: Tokens) -> bool:
    """Whether it is a symbol, or a symbol applied to symbols."""
    found = _APPLIED.fullmatch(latex(tokens)) if len(tokens) < 80 else None
    if not found or not found["arguments"] or _MEAN.match(found[0]):
        return is_symbol(tokens)
    arguments = re.split(r"[,;|]|\\\||\\mid|\\Vert", found["arguments"])
    return all(_SYMBOL.fullmatch(each) for each in arguments if each.strip())


def defined_by(formula: Inline | Display) -> Tokens:
    """The left side, if the formula has the form of a definition."""
    sides, relations = outline(formula)
    if relations[:1] == ("=:",) or relations[-1:] == ("=:",):
        return sides[-1][0] if sides[-1] else ()
    if not relations or len(sides[0]) != 1:
        return ()
    left = sides[0][0]
    return left if relations[0] == ":=" or (relations[0] in ("=", r"\equiv") and is_nameable(left)) else ()


def subjects_of(formula: Inline | Display) -> tuple[Tokens, ...]:
    r"""The symbols that it gives a range or a value: ``x`` of ``x \in S``, ``i`` of ``1 \le i \le n``."""
    sides, relations = outline(formula)
    if len(sides) > 2 and relations[0] in ("<", r"\le", ">", r"\ge"):
        sides = sides[1:-1] + sides[-1:] * (not any(map(is_symbol, sides[1])))
    elif len(sides) > 1:
        is_reversed = len(sides[0]) == 1 and re.fullmatch(r"[-\d.]+", latex(sides[0][0]))
        sides = sides[1:2] if is_reversed else sides[:1]
    terms = [term for side in sides for term in side if not DOTS.fullmatch(latex(term))]
    return tuple(terms) if all(map(is_symbol, terms)) else ()


class Family(NamedTuple):
    r"""The terms of a sequence, as ``X_1, \dots, X_n`` or ``(a_k)_{k \ge 0}`` names them."""

    letter: str
    variable: str
    first: str = ""
    last: str = ""

    @property
    def term(self) -> str:
        return f"{self.letter}_{{{self.variable}}}"

    @property
    def range(self) -> str:
        if self.last:
            return rf"{self.variable} \in \{{{self.first}, \dots, {self.last}\}}"
        return rf"{self.variable} \ge {self.first}" if self.first else self.variable


_INDEXED = re.compile(r"(?P<letter>[^_]+)_ ?(?:\{(?P<long>[^,]+)\}|(?P<short>\w|\\[A-Za-z]+))")
_BRACKETED = re.compile(
    r"(?:\\left|\\big)?(?:\(|\\\{) ?(?P<letter>[^_,]+)_\{?(?P<index>[a-z]|\\ell)\}?"
    r" ?(?:\\right|\\big)?(?:\)|\\\})"
    r"(?:_\{?(?P=index) ?(?:(?:=|\\geq?(?:slant)?) ?(?P<first>\w+))?[^^]*(?:\^\{?(?P<last>[^{}]+)\}?)?)?"
)


def family_of(terms: tuple[Tokens, ...], *, is_plural: bool = False) -> Family | None:
    """With ``is_plural``, as in "the $X_i$ are", a term with a letter for its index names them all."""
    texts = [latex(term) for term in terms]
    if len(texts) == 1 and (found := _BRACKETED.fullmatch(texts[0])):
        last = "" if found["last"] == r"\infty" else found["last"]
        return Family(found["letter"], found["index"], found["first"] or "", last or "")
    listed = [_INDEXED.fullmatch(text) for text in texts if not DOTS.fullmatch(text)]
    matches = [each for each in listed if each]
    if len(matches) < len(listed) or len({each["letter"] for each in matches}) != 1:
        return None
    letter, indices = matches[0]["letter"], [each["long"] or each["short"] for each in matches]
    if len(texts) == 1:
        return Family(letter, indices[0]) if is_plural and re.fullmatch("[a-z]", indices[0]) else None
    if len(listed) == len(texts):
        return None
    index = next(each for each in "ijklmr" if each not in "".join(indices))
    return Family(letter, index, indices[0], "" if DOTS.fullmatch(texts[-1]) else indices[-1])
