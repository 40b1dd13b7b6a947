"""Statements about lists, such as ``a, b > 0``, as formulas that the reader takes."""

from __future__ import annotations

import re
from itertools import groupby
from typing import NamedTuple

from ....theory.notation.tex.tokens import tokenise
from ..chains.cells import tokens_of
from ..chains.groups import spelled, trimmed
from ..chains.items import Item, items_of
from ..document import Tokens

_TERM = re.compile(r"([A-Za-z]|\\[A-Za-z]+)_(\w|\{[^{}]*\})")
_STARTS = ("0", "01", "012", "1", "12", "123")
_DOTS = re.compile(r"\\[lc]?dots\w?|\.\.\.")


def sides_of(tokens: Tokens) -> tuple[list[Tokens], list[Item]]:
    items = items_of(tokens, [None] * len(tokens))
    runs = groupby(items, lambda item: item.kind == "relation")
    sides = [trimmed(tokens_of(run)) for is_sign, run in runs if not is_sign]
    return sides, [item for item in items if item.kind == "relation"]


def entries_of(side: Tokens) -> list[Tokens]:
    runs = groupby(items_of(side, [None] * len(side)), lambda item: item.kind == "comma")
    return [entry for is_comma, run in runs if not is_comma and (entry := trimmed(tokens_of(run)))]


def unlisted(tokens: Tokens) -> list[Tokens]:
    r"""One formula for each entry of a list, and ``i = 1, \dots, n`` as a membership."""
    sides, signs = sides_of(tokens)
    if not signs or len(sides) != len(signs) + 1:
        return [tokens]
    lists = [(place, entries) for place, side in enumerate(sides) if len(entries := entries_of(side)) > 1]
    if lists and lists[-1][0] == len(signs) == 1 and signs[0].relation == "=":
        return unlisted((*sides[0], *_written(r" \in \{", tokens), *sides[1], *_written(r"\}", tokens)))
    if len(lists) != 1:
        return _ordered(sides, signs) or [tokens]
    [(place, entries)] = lists
    ends = [*((*_written(" ", tokens), *sign.tokens, *_written(" ", tokens)) for sign in signs), ()]

    def of(entry: Tokens) -> Tokens:
        parts = [*sides[:place], entry, *sides[place + 1 :]]
        return tuple(token for part, end in zip(parts, ends, strict=True) for token in (*part, *end))

    texts = [spelled(entry) for entry in entries]
    if not any(map(_DOTS.fullmatch, texts)):
        return [*map(of, entries)]
    if (run := _run(texts, spelled(tokens))) is None:
        return [tokens]
    each = (*_written(run.quantifier, tokens), *of(_written(f"{run.letter}_i", tokens)))
    return [each, *(of(entry) for place, entry in enumerate(entries) if place not in run.places)]


class _Run(NamedTuple):
    """The terms of one sequence on both sides of some dots."""

    letter: str
    first: str
    last: str
    places: range

    @property
    def quantifier(self) -> str:
        return rf"\forall i \in \{{{self.first}, \dots, {self.last}\}}:"


def _run(texts: list[str], whole: str) -> _Run | None:
    dots = [place for place, text in enumerate(texts) if _DOTS.fullmatch(text)]
    terms = {place: found for place, text in enumerate(texts) if (found := _TERM.fullmatch(text))}
    if len(dots) != 1 or dots[0] + 1 not in terms or re.search(r"\b[ij]\b", whole.replace("_", " ")):
        return None
    letter, last = terms[dots[0] + 1].groups()
    before = [place for place, found in terms.items() if found[1] == letter and place < dots[0]]
    indices = [terms[place][2].strip("{}") for place in before]
    if before != [*range(dots[0] - len(before), dots[0])] or "".join(indices) not in _STARTS:
        return None
    return _Run(letter, indices[0], last, range(before[0], dots[0] + 2))


def _ordered(sides: list[Tokens], signs: list[Item]) -> list[Tokens]:
    r"""A chain with dots, such as ``a_1 > a_2 \ge \dots \ge a_n \ge 0``, as formulas about all its terms."""
    texts, relations = [spelled(side) for side in sides], [sign.relation for sign in signs]
    way = next((pair[0] for pair in ((r"\le", "<"), (r"\ge", ">")) if set(relations) <= set(pair)), None)
    if not way or (run := _run(texts, " ".join(texts))) is None:
        return []
    term, last = f"{run.letter}_i", run.places[-1]
    formulas = [
        f"{texts[i]} {sign} {texts[i + 1]}" for i, sign in enumerate(relations) if last - 1 not in (i, i + 1)
    ]
    formulas.append(rf"\forall {run.first} \le i \le j \le {run.last}: {term} {way} {run.letter}_j")
    if run.places[0]:
        formulas.append(f"{run.quantifier} {texts[run.places[0] - 1]} {relations[run.places[0] - 1]} {term}")
    if last < len(relations):
        formulas.append(f"{run.quantifier} {term} {relations[last]} {texts[last + 1]}")
    return [_written(formula, sides[0]) for formula in formulas]


def _written(text: str, place: Tokens) -> Tokens:
    return tuple(place[0]._replace(text=token.text) for token in tokenise(text))
