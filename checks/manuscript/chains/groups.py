"""Brackets and arguments among tokens, and the decorations that do not change what a formula says."""

from __future__ import annotations

from collections.abc import Iterable

from ....theory.notation.syntax.vocabulary import DROPPED, SIDES
from ....theory.notation.tex.tokens import Token
from ..document import Tokens
from ..writing import latex_of

OPENING = frozenset(r"( [ { \{ \langle \lbrace \lbrack \lvert \lVert \lfloor \lceil \begin".split())  # noqa: SIM905
CLOSING = frozenset(r") ] } \} \rangle \rbrace \rbrack \rvert \rVert \rfloor \rceil \end".split())  # noqa: SIM905
SPACES = frozenset({"~", r"\,", r"\;", r"\:", r"\>", "\\ ", "\\\n", r"\enspace", r"\thinspace"})
GAPS = frozenset({r"\quad", r"\qquad", r"\hfill"})
_BRACES = frozenset({r"\underbrace", r"\overbrace", r"\underbracket", r"\overbracket"})
_BOXES = frozenset({r"\boxed", r"\lefteqn", r"\ensuremath", r"\shoveleft", r"\shoveright", r"\mathrlap"})
_SILENT = frozenset({r"\displaystyle", r"\textstyle", r"\MoveEqLeft", r"\!", r"\nonumber", r"\notag"})


def spelled(tokens: Iterable[Token]) -> str:
    return latex_of(tokens).strip()


def is_blank(text: str) -> bool:
    return text.isspace() or text in SPACES


def trimmed(tokens: Tokens) -> Tokens:
    filled = [i for i, token in enumerate(tokens) if not is_blank(token.text)]
    return tokens[filled[0] : filled[-1] + 1] if filled else ()


def following(tokens: Tokens, start: int) -> int:
    """The place of the next token that is not white space."""
    while start < len(tokens) and tokens[start].text.isspace():
        start += 1
    return start


def text_at(tokens: Tokens, place: int) -> str:
    return tokens[place].text if 0 <= place < len(tokens) else ""


def argument(tokens: Tokens, start: int) -> tuple[Tokens, int]:
    """The group or the single token that comes next, without its braces, and the place after it."""
    start = following(tokens, start)
    if text_at(tokens, start) != "{":
        return tokens[start : start + 1], min(start + 1, len(tokens))
    depth = 0
    for end in range(start, len(tokens)):
        depth += (tokens[end].text == "{") - (tokens[end].text == "}")
        if not depth:
            return tokens[start + 1 : end], end + 1
    return tokens[start + 1 :], len(tokens)


def undecorated(tokens: Tokens, captions: list[tuple[Tokens, Tokens]]) -> Tokens:
    """Without boxes, colours and horizontal braces. Each braced term and its caption join ``captions``."""
    kept, skipped, place = [], set[int](), 0
    while place < len(tokens):
        text = tokens[place].text
        if text in DROPPED:
            if text in (r"\hspace", r"\hphantom", r"\phantom"):
                kept.append(tokens[place]._replace(text=r"\quad" if text == r"\hspace" else " "))
            place = argument(tokens, place + 1 + (text_at(tokens, place + 1) == "*"))[1]
            continue
        opening = following(tokens, place + 1)
        if text in _BRACES | _BOXES and text_at(tokens, opening) == "{":
            term, end = argument(tokens, opening)
            skipped |= {opening, end - 1}
            if text in _BRACES and text_at(tokens, script := following(tokens, end)) in ("_", "^"):
                caption, after = argument(tokens, script + 1)
                captions.append((term, caption))
                skipped.update(range(end, after))
        elif place not in skipped and text not in _SILENT:
            kept.append(tokens[place])
        place += 1
    return tuple(kept)


def partners(tokens: Tokens) -> dict[int, int]:
    r"""For the first token of each closed bracket, its last. Any two brackets match, as in ``[0, 1)``.

    A ``\right.`` that a ``\left.`` takes up again, after a break, closes nothing.
    """
    found: dict[int, int] = {}
    unclosed: list[int] = []
    suspended: int | None = None  # the bracket that the last "\right." closed
    place = 0
    while place < len(tokens):
        text, last = tokens[place].text, place
        side = "open" if text in OPENING else "close" if text in CLOSING else ""
        if text in SIDES:
            last = following(tokens, place + 1)
            shown = text_at(tokens, last)
            side = SIDES[text]
            if side == "bar":
                side = "open" if shown in OPENING else "close" if shown in CLOSING else ""
        elif text == r"\end":
            last = argument(tokens, place + 1)[1] - 1
        is_null = last > place and text_at(tokens, last) == "."
        if side == "open":
            resumes = is_null and suspended is not None
            unclosed.append(suspended if resumes and suspended is not None else place)
            suspended = None if resumes else suspended
        elif side == "close":
            if text == "}":  # what is still open in a group stays unmatched
                while unclosed and tokens[unclosed[-1]].text != "{":
                    unclosed.pop()
            if unclosed and (text == "}" or tokens[unclosed[-1]].text != "{"):
                found[opening := unclosed.pop()] = last
                suspended = opening if is_null else suspended
        place = last + 1
    return found


def unbroken(tokens: Tokens) -> Tokens:
    r"""Without the rows and columns that break a bracket, and the ``\right. \left.`` around them."""
    kept: list[Token] = []
    depth, place, suspended = 0, 0, -1
    while place < len(tokens):
        token, after = tokens[place], following(tokens, place + 1)
        depth += (token.text in ("{", r"\begin")) - (token.text in ("}", r"\end"))
        is_null = not depth and text_at(tokens, after) == "."
        if is_null and token.text == r"\left" and suspended >= 0:
            del kept[suspended : suspended + 2]
            suspended, place = -1, after
        elif is_null and token.text == r"\right":
            suspended, place = len(kept), after
            kept += [token, tokens[after]]
        elif depth or token.text not in ("&", "\\\\", *GAPS):
            kept.append(token)
        place += 1
    return trimmed(tuple(kept))
