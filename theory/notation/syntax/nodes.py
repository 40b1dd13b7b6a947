r"""The syntax tree. A node has a kind, a text, parts, and the stretch of tokens that it was read from.

Leaves:

* ``number``; ``word``, a run of letters that may be several names; ``name``, a Greek letter or an upright
  word; ``function``, with its built-in name; ``constant``: oo, pi, true or false; ``dots``.
* ``unknown``, a command with the braces that follow it; ``prose``; and ``unread``, for whatever is malformed.

Factors:

* ``group(content)``, whose text is its brackets, as in ``[)``, ``||`` or the invisible ``{}``.
* ``fraction(top, bottom)``, ``root(radicand[, degree])``, ``accent(content)``, and ``cases``, whose parts are
  values and conditions by turns. In a document, ``array`` has a matrix's cells and the breaks between them.
* ``scripted(base, mark, ...)``. A mark is ``^(script)``, ``_(script)``, ``'``, ``!``, ``part`` for a raised
  or lowered +, or ``decoration`` for a star or a combining accent.
* ``operator(head, body)`` for ``\sum``, ``\sup`` and their kin, and ``integral(head, body, differential)``.

Phrases, from the tightest, whose parts include the signs between their operands:

* ``product``, of factors side by side or with ``times`` between them. Only the second pass can tell which of
  them are functions. ``signed(sign, operand)``, ``sum``, and ``sets`` for unions and intersections.
* ``chain``, of sides and ``relation`` signs; ``not(sign, operand)``; ``logic``; ``list``, with each
  ``comma``; ``given``, around a bar or a colon; ``maps``, around an arrow.
* ``predicate(subject)``, as in "... are independent", and ``quantified(binding, body)``.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..faults import NotationError
from ..tex.tokens import Token


class Line(NamedTuple):
    """The tokens of one formula."""

    tokens: Sequence[Token]
    characters: str
    """One for each token, a command being a backslash, so that patterns can be matched."""
    latex: bool
    document: bool = False
    """Whether it is read as TeX prints it, with no thought of what else its author may have meant."""


class Node:
    """It was read from ``line.tokens[start:end]``."""

    __slots__ = ("base", "end", "kind", "line", "marks", "parts", "start", "text")

    def __init__(self, kind: str, text: str, parts: Sequence[Node], line: Line, start: int, end: int) -> None:
        self.kind = kind
        self.text = text
        self.parts = parts
        self.line = line
        self.start = start
        self.end = end
        self.base: Node = parts[0] if kind == "scripted" else self  # the factor without its marks
        self.marks: Sequence[Node] = parts[1:] if kind == "scripted" else ()

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join([repr(self.text)] * bool(self.text) + [*map(repr, self.parts)])})"

    @property
    def tokens(self) -> Sequence[Token]:
        return self.line.tokens[self.start : self.end]

    @property
    def spelling(self) -> str:
        return "".join(token.text for token in self.tokens)

    @property
    def unbraced(self) -> Node:
        """What invisible braces hold."""
        return self.parts[0].unbraced if self.text == "{}" and self.kind == "group" else self

    @property
    def items(self) -> Sequence[Node]:
        """The items of a list, or else the node alone."""
        return self.parts[::2] if self.kind == "list" else (self,)

    def script(self, kind: str) -> Node | None:
        """The superscript or the subscript."""
        return next((mark.parts[0] for mark in self.marks if mark.kind == kind), None)

    def walk(self) -> Iterator[Node]:
        """The node and all below it, in the order of the text."""
        pending: list[Node] = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.parts)

    def turned(self, kind: str, text: str = "", parts: Sequence[Node] = ()) -> Node:
        """Another node at the same place."""
        return Node(kind, text, parts, self.line, self.start, self.end)

    def error(self, reason: str, *readings: object) -> NotationError:
        """An error that points here."""
        tokens = self.line.tokens
        first = tokens[min(self.start, len(tokens) - 1)]
        last = tokens[self.end - 1] if self.end > self.start else first
        start = first.offset if self.start < len(tokens) else first.end
        end = max(last.end, start) if last.file is first.file else first.end
        error = NotationError(reason, start, end, [str(reading) for reading in readings])
        error.text, error.file = first.file.text, first.file.name
        return error


class Unread(Node):
    """A malformed stretch. The second pass raises its refusal, so it costs only what it is part of."""

    __slots__ = ("refusal",)

    def __init__(self, place: Node, refusal: NotationError) -> None:
        super().__init__("unread", "", (), place.line, place.start, place.end)
        self.refusal = refusal


def unread(place: Node, reason: str, *readings: object) -> Node:
    return Unread(place, place.error(reason, *readings))


def spanning(kind: str, parts: Sequence[Node], text: str = "") -> Node:
    """A node that runs from its first part to its last."""
    return Node(kind, text, parts, parts[0].line, parts[0].start, parts[-1].end)


def across(*nodes: Node) -> Node:
    """The stretch from one node to another, for an error to point at."""
    return spanning("", nodes)


def scripted(base: Node, marks: Sequence[Node]) -> Node:
    return spanning("scripted", (base, *marks)) if marks else base


def product_of(factors: Sequence[Node]) -> Node:
    return factors[0] if len(factors) == 1 else spanning("product", factors)


MARKS = frozenset({"^", "_", "'", "!", "part", "decoration"})
ATOMS = frozenset({"number", "word", "name", "function", "constant", "dots", "unknown", "prose", "unread"})
ATOMS |= {"group", "fraction", "root", "accent", "cases", "array"}
ENDS = (ATOMS | MARKS) - {"function", "^", "_"}
"""The kinds with which an operand can end. It begins with one of ``ATOMS``."""
