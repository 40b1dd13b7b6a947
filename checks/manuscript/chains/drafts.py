"""Whether each cell goes on with a chain, begins another, or is a condition or a reason."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from ..document import Piece, Tokens
from .cells import Cell, cells_of
from .items import Item, items_of
from .text import pieces_of


@dataclass
class Draft:
    """A chain while it is gathered."""

    joint: str
    conditions: Tokens
    items: list[Item] = field(default_factory=list)
    signs: list[int] = field(default_factory=list)
    reasons: dict[int, tuple[Piece, ...]] = field(default_factory=dict)
    """By the number of signs before each."""

    @property
    def is_open(self) -> bool:
        """Whether it ends with a sign that wants something after it."""
        last = next(item for item in reversed(self.items) if item.kind != "space")
        return last.kind in ("operator", "relation")

    @property
    def is_stated(self) -> bool:
        return bool(self.signs) and not self.is_open


def drafts_of(cells: list[Cell]) -> list[Draft]:
    sorter = _Sorter()
    for place, cell in enumerate(cells):
        ahead = cells[place + 1 : place + 5]
        sorter.sort(cell, list(takewhile(lambda each: "row" not in each.before, ahead)), not ahead)
    return sorter.drafts


@dataclass
class _Sorter:
    drafts: list[Draft] = field(default_factory=list)
    by_column: dict[int, Draft] = field(default_factory=dict)
    in_row: list[Draft] = field(default_factory=list)
    leading: Tokens = ()
    """The conditions that stand before the chains to come."""
    state: str = ""
    """What the last cell of this row was, if no part of a chain: leading, condition or reason."""

    def sort(self, cell: Cell, ahead: list[Cell], is_last: bool) -> None:
        if "row" in cell.before:
            self.state = self.state if self.state == "leading" else ""
            self.in_row = self.in_row if cell.kind == "condition" else []
        draft = self.in_row[-1] if self.in_row else self.drafts[-1] if self.drafts else None
        is_related = bool(cell.relations or (ahead and ahead[0].kind == "relation"))
        if self._leads(cell, ahead, is_last):
            self._lead(cell, is_last)
        elif draft is None or self.state == "leading":
            self._begin(cell, "")
        elif margin := self._margin(cell, draft, is_related):
            self._annotate(cell, draft, margin)
        elif cell.joint or not _continues(cell, draft, is_related, is_last):
            joint = "hence" if cell.joint == "implies" and "row" in cell.before else cell.joint
            is_inherited = draft.joint in ("where", "constraint") and joint in ("", "and")
            self._begin(cell, draft.joint if is_inherited else joint)
        else:
            is_in_grid = cell.kind == "relation" and len(self.by_column) > 1 and "column" in cell.before
            self._extend(self.by_column.get(cell.column // 2, draft) if is_in_grid else draft, cell)

    def _begin(self, cell: Cell, joint: str) -> None:
        self.drafts.append(Draft(joint, self.leading))
        self.by_column[cell.column // 2] = self.drafts[-1]
        self._extend(self.drafts[-1], cell)

    def _extend(self, draft: Draft, cell: Cell) -> None:
        draft.signs += [len(draft.items) + i for i, item in enumerate(cell.items) if item.kind == "relation"]
        draft.items += cell.items
        self.state = ""
        if not self.in_row or self.in_row[-1] is not draft:
            self.in_row.append(draft)

    def _leads(self, cell: Cell, ahead: list[Cell], is_last: bool) -> bool:
        """Whether it is a condition that stands before its statement."""
        if cell.kind == "condition":
            begins_row = "row" in cell.before and any(each.relations and not each.ranging() for each in ahead)
            return not self.drafts or self.state == "leading" or begins_row
        is_unfinished = not cell.before or cell.ranging() or not (cell.relations or "column" in cell.before)
        is_followed = bool(ahead) and ahead[0].kind != "relation"
        return self.state == "leading" and bool(is_unfinished) and is_followed and not is_last

    def _lead(self, cell: Cell, is_last: bool) -> None:
        ends = [i for i, item in enumerate(cell.items) if item.tokens[0].text in (":", r"\colon")]
        if is_last and not ends:  # a comma or a thin space may be all that parts it from its statement
            breaks = (
                i for i, item in enumerate(cell.items) if item.tokens[0].text in (",", r"\;", "\\ ", "~")
            )
            ends = [i for i in breaks if Cell([], 0, cell.items[i:]).relations][-1:]
        end = ends[0] if ends else len(cell.items)
        head = Cell([], 0, cell.items[:end]).tokens
        self.leading = _both(self.leading if self.state == "leading" else (), head)
        self.state = "leading"
        if any(item.kind != "space" for item in cell.items[end + 1 :]):
            self._begin(Cell([], cell.column, cell.items[end + 1 :]), "")

    def _margin(self, cell: Cell, draft: Draft, is_related: bool) -> str:
        """Whether it is a reason, a condition or neither."""
        if self.state == "reason" or cell.kind == "reason":
            return "reason"
        if cell.kind == "condition":
            return "condition"
        if not draft.is_stated or cell.kind in ("relation", "operator"):
            return ""
        if self.state == "condition":
            is_more = cell.joint in ("or", "constraint") or cell.ranging() or not (cell.joint or is_related)
            return "condition" if is_more or (not cell.joint and not cell.is_punctuated) else ""
        if "row" in cell.before or cell.joint:
            is_alone = cell.kind == "text" and not is_related and (cell.column > 1 or cell.joint)
            return "reason" if is_alone else ""
        inner = _inside(cell)
        if inner.kind == "condition" or _is_range_for(inner, Cell([], 0, draft.items), inner is not cell):
            return "condition"
        is_words = any(item.kind in ("text", "reason") for item in inner.items)
        if (
            inner is not cell
            and inner.relations
            and len(draft.signs) == 1
            and not is_words
            and not is_related
            and inner.ranging()
        ):
            return "condition"
        if cell.is_remark and (not is_related or len(pieces_of(cell.items[0].tokens)) > 1):
            kinds = {item.kind for item in inner.items} - {"space"}
            is_factor = set(cell.before) == {"gap"} and kinds == {"operand", "operator"}
            return "" if is_factor else "reason"
        return "reason" if not is_related and ("column" in cell.before or cell.is_punctuated) else ""

    def _annotate(self, cell: Cell, draft: Draft, margin: str) -> None:
        self.state = margin
        if margin == "reason":
            count = max(len(draft.signs), 1)
            draft.reasons[count] = draft.reasons.get(count, ()) + pieces_of(cell.tokens)
            return
        tokens = cell.tokens[1:-1] if cell.is_remark and cell.tokens[0].text == "(" else cell.tokens
        if cell.joint == "or":
            tokens = (tokens[0]._replace(text=r"\lor"), *tokens)
        for each in [each for each in self.in_row if each.conditions == draft.conditions] or [draft]:
            each.conditions = _both(each.conditions, tokens)


def _continues(cell: Cell, draft: Draft, is_related: bool, is_last: bool) -> bool:
    if cell.kind == "relation" or draft.is_open:
        return True
    if cell.is_punctuated or not draft.signs:
        return not cell.is_punctuated
    if cell.kind == "operator":
        begins_row = "row" in cell.before and cell.column == 0 and not cell.relations and is_related
        return not (begins_row and cell.tokens[0].text == "-")
    return not is_related and ("row" not in cell.before or "gap" in cell.before or is_last)


def _is_range_for(cell: Cell, statement: Cell, is_bracketed: bool) -> bool:
    r"""Whether it is the range of a letter of the statement, unlike the second of ``a > 0, \quad a < b``."""
    texts = [token.text for token in statement.tokens if token.text != "{"]
    indices = {text for before, text in pairwise(texts) if before == "_"}
    letters = indices if statement.ranging() and not is_bracketed else set(texts)
    return not letters.isdisjoint(cell.ranging())


def _inside(cell: Cell) -> Cell:
    """What a cell in round brackets begins with, or else the cell."""
    tokens = cell.tokens[1:-1] if cell.is_remark and cell.tokens[0].text == "(" else ()
    return next(iter(cells_of(items_of(tokens, [None] * len(tokens)))), cell)


def _both(first: Tokens, second: Tokens) -> Tokens:
    """Conditions are parted by a gap."""
    return (*first, second[0]._replace(text=r"\quad"), *second) if first and second else first or second
