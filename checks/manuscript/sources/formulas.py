"""Where a formula ends, and its tokens once the traces of expansion are gone."""

import re
from collections.abc import Sequence

from ....theory.notation.tex.environments import DISPLAYS
from ....theory.notation.tex.lexing import Report, balanced
from ....theory.notation.tex.stream import DEPTH, Stream, stripped, text_of
from ....theory.notation.tex.tokens import Token
from ..document import Tokens

_MARKER = re.compile(r"\\(begin|end|enter|leave)\{(.*)\}", re.DOTALL)
_OPENERS = frozenset({"\\[", *(f"\\begin{{{name}{star}}}" for name in DISPLAYS for star in ("", "*"))})
_BARRIERS = _OPENERS | {"\\section", "\\subsection", "\\chapter", "\\item", "\\begin{proof}"}
"""No formula holds one of these."""
_PROSE = re.compile(r"(?<![\\A-Za-z])(?:[a-z]{2,}[,.]? [A-Za-z]{2,}|and|the|for|is|then|where|with)\b")


def marker(text: str) -> tuple[str, str]:
    r"""("begin", "proof") for the token ``\begin{proof}``, and empty texts for one that marks no environment."""
    found = _MARKER.fullmatch(text) if text[-1] == "}" else None
    return (found[1], found[2]) if found else ("", "")


def extent(stream: Stream, closing: str, *, long: bool = False) -> tuple[int, bool]:
    """How many tokens come before ``closing``, and whether that is what stops them."""
    depth = environments = 0
    waiting = stream.waiting
    for count in range(len(waiting)):
        text = waiting[-1 - count].text
        if text == closing and (closing != "$" or depth <= 0):
            return count, True
        if text[0] != "\\":
            depth += DEPTH.get(text, 0)
            continue
        environments += {"begin": 1, "end": -1}.get(marker(text)[0], 0)
        if text in _BARRIERS or environments < 0 or (text == "\\par" and not long):
            return count, False
    return len(waiting), False


def taken(stream: Stream, count: int) -> list[Token]:
    return [stream.pop() for _ in range(count)]


def displayed(stream: Stream, opening: Token, closing: str, report: Report) -> list[Token] | None:
    """The contents of a display. One that is never closed loses the rest of its paragraph."""
    count, is_closed = extent(stream, closing, long=closing != "$")
    if not is_closed:
        report(opening, f"{opening.text * (1 + (closing == '$'))} is never closed")
        taken(stream, extent(stream, closing)[0])
        return None
    tokens = taken(stream, count + 1)[:-1]
    if closing == "$" and stream.peek() == "$":
        stream.pop()
    elif closing == "$":
        report(opening, "this $$ is closed by a single $")
    return tokens


def stray_dollar(stream: Stream, opening: Token) -> tuple[Token | None, int]:
    """The dollar sign that has no partner in this paragraph, and how many tokens the answer holds for.

    If their number is odd, it is the first that would open a formula made of words.
    """
    count, _ = extent(stream, "")
    tokens = [opening, *reversed(stream.waiting[len(stream.waiting) - count :])]
    dollars, depth = [], 0
    for index, token in enumerate(tokens):
        depth += DEPTH.get(token.text, 0)
        if token.text != "$" or (depth > 0 and len(dollars) % 2):
            continue
        if len(dollars) % 2 == 0 and text_of(tokens[index + 1 : index + 2]) == "$":
            count = index
            break
        depth = 0
        dollars.append(index)
    if len(dollars) % 2 == 0:
        return None, count
    pairs = zip(dollars[::2], dollars[1::2], strict=False)
    stray = next((start for start, end in pairs if _is_prose(tokens[start + 1 : end])), dollars[-1])
    return tokens[stray], stray + 1


def _is_prose(tokens: Sequence[Token]) -> bool:
    depth, outside = 0, []
    for token in tokens:
        depth += DEPTH.get(token.text, 0)
        outside.append("\\" if depth or token.text[0] == "\\" else token.text)
    return bool(_PROSE.search("".join(outside).replace("\\", "#")))


def cleaned(tokens: Sequence[Token], report: Report) -> Tokens:
    r"""With ``\begin`` and ``\end`` spelled out again, and without ``\ensuremath`` and paragraph ends."""
    found: list[Token] = []
    is_shown: list[bool] = []  # for each open brace
    follows_ensuremath = False
    for token in tokens:
        text = token.text
        if text == "{":
            is_script = bool(found) and found[-1].text in ("^", "_")
            is_shown.append(is_script or not follows_ensuremath)
            found += [token] * is_shown[-1]
        elif text == "}":
            found += [token] * (not is_shown or is_shown.pop())
        elif text in (" ", "\\par"):
            found += token.spelling(" ") * (not follows_ensuremath and (not found or found[-1].text != " "))
            continue
        elif text[-1] == "}" and (mark := marker(text))[0]:
            found += token.spelling(f"\\{mark[0]}", "{", *mark[1], "}") * (mark[0] in ("begin", "end"))
        elif text != "\\ensuremath" and text[0] != "%":
            found.append(token)
        follows_ensuremath = text == "\\ensuremath"
    return tuple(stripped(balanced(found, report)))
