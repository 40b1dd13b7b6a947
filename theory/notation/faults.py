"""The error that points at a place, and the limits past which input is refused."""

from collections.abc import Sequence

from ..errors import InputError
from ..terms.tree import Expr

MAX_LENGTH = 100_000  # characters
MAX_DEPTH = 100  # of brackets and of the tree: a recursive consumer may spend several frames on a level
MAX_SIZE = 100_000  # nodes, once sums are written out
MAX_DIGITS = 4000  # of a numeral, its exponent included

FUNCTION_FORM = (
    "is beyond what a closed-form claim can say; state the claim in its function form, "
    "a function under @paper.claim(...) that computes both sides"
)
_CONTEXT = 36  # characters shown on each side of the place


class NotationError(InputError):
    """Notation that cannot be read, or that can be read in more than one way.

    ``text[start:end]`` is the place, and ``readings`` are the ways to say what may have been meant.
    """

    def __init__(self, reason: str, start: int = 0, end: int = 0, readings: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.start = start
        self.end = end
        self.readings = tuple(readings)
        self.text = ""  # the reader fills this in on the way out

    def __str__(self) -> str:
        message = self.reason
        if self.readings:
            message += ": write " + " or ".join(map(shorten, self.readings))
        if not self.text:
            return message
        first = max(self.start - _CONTEXT, 0)
        width = max(min(self.end - self.start, 2 * _CONTEXT), 1)
        last = self.start + width + _CONTEXT
        lead = "..." * (first > 0)
        shown = "".join(c if c.isprintable() else " " for c in self.text[first:last])
        marker = " " * (len(lead) + self.start - first) + "^" * width
        return f"{message}\n    {lead}{shown}{'...' * (last < len(self.text))}\n    {marker}"


def shorten(text: str) -> str:
    """As much of a user's text as a message has room for."""
    return text if len(text) <= 100 else f"{text[:60]} ... {text[-30:]}"


def within_limits(expr: Expr, start: int = 0, end: int = 0) -> Expr:
    """The tree, unless it is too deep or too large."""
    if expr.depth > MAX_DEPTH:
        raise too_deep(start, end)
    if expr.size > MAX_SIZE:
        raise too_large(start, end)
    return expr


def too_deep(start: int = 0, end: int = 0) -> NotationError:
    """The refusal of deep nesting."""
    return NotationError(f"the nesting is past the limit of {MAX_DEPTH} levels", start, end)


def too_large(start: int = 0, end: int = 0) -> NotationError:
    """The refusal of a large tree."""
    return NotationError(f"written out, this is past the limit of {MAX_SIZE:,} nodes", start, end)
