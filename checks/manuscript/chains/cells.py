"""The stretches of a formula between its gaps, columns, rows, punctuation and joining words."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from ..document import Tokens
from .groups import spelled, trimmed
from .items import LAYOUT, Item

JOINTS = frozenset({"and", "or", "where", "implies", "iff", "hence", "constraint"})
_IN_A_LIST = frozenset({"operand", "operator", "text", "comma", "space"})
_DOTS = re.compile(r"\\[lc]?dots|\.\.")
_LETTER = r"(?:[A-Za-z]|\\[A-Za-z]+)'?(?:_\w)?"
_NAMES = re.compile(rf"{_LETTER}(?: ?, ?{_LETTER})*")


@dataclass
class Cell:
    """Its items, and the kinds of the layout and of the joining words before them."""

    before: list[str]
    column: int
    items: list[Item] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.items[0].kind

    @property
    def tokens(self) -> Tokens:
        return trimmed(tokens_of(self.items))

    @property
    def relations(self) -> list[str]:
        return [item.relation for item in self.items if item.kind == "relation"]

    @property
    def joint(self) -> str:
        return next((kind for kind in reversed(self.before) if kind in JOINTS), "")

    @property
    def is_punctuated(self) -> bool:
        return "comma" in self.before or "stop" in self.before

    @property
    def is_remark(self) -> bool:
        """Whether it begins with words, or is in brackets as a whole."""
        filled = [item for item in self.items if item.kind != "space"]
        opening = spelled(filled[0].tokens[:2]).removeprefix(r"\left")[:1]
        return self.kind == "text" or (len(filled) == 1 and opening in ("(", "["))

    def ranging(self) -> list[str]:
        r"""The letters whose range this could be, as in ``0 \le s, t < 1`` or ``i = 1, \dots, n``."""
        runs = groupby(self.items, lambda item: item.kind == "relation")
        texts = [spelled(trimmed(tokens_of(run))) for is_sign, run in runs if not is_sign]
        is_listed = self.relations == ["="] and len(texts) == 2 and "," in texts[-1] and "(" not in texts[-1]
        is_member = self.relations in ([r"\in"], [r"\to"])
        is_bounded = 1 < len(texts) < 5 and max(map(len, texts)) < 12
        if is_listed or is_member:
            texts = texts[:1]
        elif not is_bounded or {"=", ":=", "=:"} & set(self.relations):
            return []
        return [name.strip() for text in texts if _NAMES.fullmatch(text) for name in text.split(",")]


def tokens_of(items: Iterable[Item]) -> Tokens:
    return tuple(token for item in items for token in item.tokens)


def cells_of(items: list[Item]) -> list[Cell]:
    """A comma in a list, as in ``x, y > 0``, stays in its cell."""
    cells: list[Cell] = []
    before: list[str] = []
    column, is_stated = 0, False
    for place, item in enumerate(items):
        if item.kind == "comma" and not before and cells and _is_in_list(items, place, is_stated):
            item = item._replace(kind="operand")
        if item.kind in LAYOUT | JOINTS:
            before.append(item.kind)
            column = 0 if item.kind == "row" else column + (item.kind == "column")
            is_stated = is_stated and item.kind == "column"
        elif item.kind != "space" or (cells and not before):
            if before or not cells or item.kind in ("condition", "reason"):
                cells.append(Cell(before, column))
                before = []
            cells[-1].items.append(item)
            is_stated = is_stated or item.kind == "relation"
    return cells


def _is_in_list(items: list[Item], comma: int, is_stated: bool) -> bool:
    r"""After a relation, a comma parts two statements if another relation follows, as in ``a = 1, b = 2``."""
    rest = items[comma + 1 : comma + 200]
    count = next((i for i, item in enumerate(rest) if item.kind not in _IN_A_LIST), len(rest))
    entries = [item for item in rest[:count] if item.kind != "space"]
    if not (entries and is_stated):
        return bool(entries)
    if count == len(rest) or rest[count].kind != "relation":
        return entries[0].kind != "text"
    near = spelled(tokens_of(items[max(comma - 3, 0) : comma + count]))
    return bool(_DOTS.search(near)) and any(item.kind == "comma" for item in entries)
