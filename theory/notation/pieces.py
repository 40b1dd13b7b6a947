"""A stretch of the text and what it has been read as."""

from collections.abc import Sequence
from typing import Any

from ..terms.tree import COMPARISONS, CONNECTIVES, Expr
from .faults import NotationError

_NOT_NUMBERS = COMPARISONS | CONNECTIVES | {"oo", "list"}


class Piece:
    """A token, whose ``type`` is a terminal of the grammar, or a phrase, whose ``type`` is its shape."""

    __slots__ = ("end", "fences", "parts", "start", "type", "value")
    fences: tuple[str, str]  # of a list: the kinds of its opening and closing brackets

    def __init__(self, type: str, value: Any, start: int, end: int, parts: Sequence["Piece"] = ()) -> None:
        self.type = type
        self.value = value
        self.start = start
        self.end = end
        self.parts = parts

    def number(self) -> Expr:
        """The tree of a phrase that must stand for a real number."""
        op = self.value.op
        if op not in _NOT_NUMBERS:
            return self.value
        if op == "oo":
            raise self.error("infinity is not a real number; it can only be the end of an interval")
        if op == "list":
            raise misplaced_comma(self.parts[0], self.parts[1])
        raise self.error("a number is needed here, and this is a statement")

    def formula(self) -> Expr:
        """The tree of a phrase that must be true or false."""
        if not self.value.is_formula:
            self.number()
            raise self.error("a comparison such as a <= b is needed here, and this is a number")
        return self.value

    def error(self, reason: str, *readings: object) -> NotationError:
        """An error that points at this stretch."""
        return NotationError(reason, self.start, self.end, [str(reading) for reading in readings])


def across(first: Piece, last: Piece) -> Piece:
    """The stretch from one piece to another, for an error to point at."""
    return Piece("", None, first.start, last.end)


def misplaced_comma(before: Piece, after: Piece) -> NotationError:
    """The error for a comma that separates neither arguments nor the ends of an interval."""
    return NotationError(
        "a comma is not read here; join statements with 'and', and give a condition as a hypothesis",
        before.end,
        after.start,
    )


# The tokens with which an operand can end, and those with which it can begin.
ENDS = frozenset({"NUMBER", "NAME", "CLOSE", "RIGHT", "BANG", "PART", "END"})
BEGINS = frozenset({"NUMBER", "NAME", "OPEN", "LEFT", "FUNCTION", "OPERATOR", "STACK", "ROOT", "CASES"})
