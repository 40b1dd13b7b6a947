"""The error that points at a place, and the limits past which input is refused."""

from collections.abc import Sequence

from ..errors import InputError
from ..terms.tree import Expr

MAX_LENGTH = 100_000  # characters
MAX_DEPTH = 100  # of brackets and of the tree: a recursive consumer may spend several frames on a level
MAX_SIZE = 100_000  # nodes, once sums are written out
MAX_DIGITS = 4000  # of a numeral, its exponent included

TOO_DEEP = f"the nesting is past the limit of {MAX_DEPTH} levels"
TOO_LARGE = f"written out, this is past the limit of {MAX_SIZE:,} nodes"
FUNCTION_FORM = (
    "is beyond what the notation can say; state the claim in its function form, "
    "a function under @paper.claim(...) that computes both sides"
)
NO_CLOSED_FORM = "is not a closed form, which is needed here; prove and a Paper's claims can read it"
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
        self.declarations: dict[str, str] = {}  # for the names that lack one, as their use suggests
        self.text = ""
        self.file = ""  # its name, if the text is a file's

    def __str__(self) -> str:
        message = self.reason
        if self.declarations:
            message += "; by use, declare " + ", ".join(f'"{k}": "{v}"' for k, v in self.declarations.items())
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


def within_limits(expr: Expr) -> Expr:
    """The tree, unless it is too deep or too large."""
    if expr.depth > MAX_DEPTH or expr.size > MAX_SIZE:
        raise NotationError(TOO_DEEP if expr.depth > MAX_DEPTH else TOO_LARGE)
    return expr


def inexact(value: object) -> NotationError:
    """The error for a float inside a claim."""
    text = shorten(str(value))
    text = text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
    return NotationError(
        f'the float {text} is not exact; give it as text, "{text}", or as sympy.Rational("{text}")'
    )
