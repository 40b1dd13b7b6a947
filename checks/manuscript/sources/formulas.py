"""Where a formula ends, and its tokens once the traces of expansion are gone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....theory.notation.tex.environments import ARGUMENTS, DISPLAYS
from ....theory.notation.tex.lexing import Report, balanced
from ....theory.notation.tex.stream import DEPTH, Stream, stripped, text_of
from ....theory.notation.tex.tokens import File, Token
from ..document import Tokens

_MARKER = re.compile(r"\\(begin|end|enter|leave|restatable|restated)\{(.+)\}", re.DOTALL)
_OPENERS = frozenset({"\\[", *(f"\\begin{{{name}{star}}}" for name in DISPLAYS for star in ("", "*"))})
_BARRIERS = _OPENERS | {"\\section", "\\subsection", "\\chapter", "\\item", "\\begin{proof}"}
"""No formula holds one of these."""
_AWAITED = ARGUMENTS | {"^": 1, "_": 1, "\\mbox": 1}
_TEXT = frozenset({"\\text", "\\mbox", "\\textrm", "\\textnormal"})
_PROSE = re.compile(r"(?<![\\A-Za-z])(?:[a-z]{2,}[,.]? [A-Za-z]{2,}|and|the|for|is|then|where|with)\b")


def marker(text: str) -> tuple[str, str]:
    r"""("begin", "proof") for the token ``\begin{proof}``, and empty texts for one that is no marker."""
    found = _MARKER.fullmatch(text) if text[-1] == "}" else None
    return (found[1], found[2]) if found else ("", "")


def _reach(stream: Stream, *, long: bool = False) -> Iterator[tuple[Token, int]]:
    """The tokens that a formula starting here could hold, and one more, each with its depth in braces."""
    depth = environments = 0
    for token in reversed(stream.waiting):
        text = token.text
        yield token, depth
        depth += DEPTH.get(text, 0)
        if text[0] == "\\":
            environments += {"begin": 1, "end": -1}.get(marker(text)[0], 0)
            is_new = text in _BARRIERS or (text == "\\(" and not depth and not long)
            if is_new or environments < 0 or (text == "\\par" and not long):
                return
    yield Token("", File(""), 0), depth


def extent(stream: Stream, closing: str, *, long: bool = False) -> tuple[int, bool]:
    """How many tokens come before ``closing``, and whether that is what stops them."""
    count = 0
    for count, (token, depth) in enumerate(_reach(stream, long=long)):
        if token.text == closing and (closing not in ("$", "\\)") or depth <= 0):
            return count, True
    return count, False


def displayed(stream: Stream, opening: Token, closing: str, report: Report) -> list[Token] | None:
    """The contents of a display. One that is never closed loses the rest of its paragraph."""
    count, is_closed = extent(stream, closing, long=closing != "$")
    if not is_closed:
        report(opening, f"{opening.text * (1 + (closing == '$'))} is never closed")
        stream.take(extent(stream, closing)[0])
        return None
    tokens = stream.take(count + 1)[:-1]
    if closing == "$" and stream.peek() == "$":
        stream.pop()
    elif closing == "$":
        report(opening, "this $$ is closed by a single $")
    return tokens


def stray_dollar(stream: Stream, opening: Token) -> tuple[Token | None, int]:
    """The dollar sign that has no partner in this paragraph, and how many tokens the answer holds for.

    If their number is odd, it is the first that would open a formula made of words.
    """
    tokens, dollars, outer = [opening], [0], 0
    for token, depth in _reach(stream):
        is_open = len(dollars) % 2
        if token.text == "$" and is_open and dollars[-1] == len(tokens) - 1:  # it is $$
            tokens.pop()
            dollars.pop()
            break
        if token.text == "$" and (not is_open or depth <= outer):
            dollars.append(len(tokens))
            outer = depth
        tokens.append(token)
    if len(dollars) % 2 == 0:
        return None, len(tokens)
    pairs = zip(dollars[::2], dollars[1::2], strict=False)
    stray = next((start for start, end in pairs if _is_prose(tokens[start + 1 : end])), dollars[-1])
    return tokens[stray], stray + 1


def _is_prose(tokens: Sequence[Token]) -> bool:
    depth, outside = 0, []
    for token in tokens:
        depth += DEPTH.get(token.text, 0)
        outside.append("\\" if depth or token.text[0] == "\\" else token.text)
    return bool(_PROSE.search("".join(outside).replace("\\", "#")))


def skip_position(stream: Stream) -> None:
    r"""The option of ``\begin{aligned}[t]``."""
    if text_of(stream.ahead(4)).startswith(("[t]", "[b]", "[c]")):
        stream.optional()


class _Group(NamedTuple):
    """An open brace of a formula."""

    closing: tuple[str, ...]
    """What its closing brace becomes."""
    is_text: bool
    awaited: int
    """How many more arguments the command before it takes."""


def cleaned(tokens: Sequence[Token], report: Report) -> Tokens:
    r"""With ``\begin`` and ``\end`` spelled out again, and without colours, footnotes and ``\ensuremath``.

    The braces that only bound one of these go too, since ``a {\color{red} + b}`` is a sum.
    """
    stream, found, groups = Stream(tokens), list[Token](), list[_Group]()
    awaited, is_text = 0, False
    while stream:
        token = stream.pop()
        text = token.text
        if text == "{" or (text == "\\ensuremath" and stream.accept("{")):
            is_idle = text != "{" or stream.sees("\\color")
            marks = "$$" if is_text and text != "{" else "" if is_idle and not awaited else "{}"
            groups.append(_Group(tuple(marks[1:]), is_text, max(awaited - 1, 0)))
            is_text = text == "{" and (is_text or (bool(found) and found[-1].text in _TEXT))
            found += token.spelling(*marks[:1])
            awaited = 0
        elif text == "}" and groups:
            closing, is_text, awaited = groups.pop()
            found += token.spelling(*closing)
        elif text in ("\\color", "\\footnote", "\\label"):
            stream.optional()
            stream.argument()
        elif text in (" ", "\\par"):
            found += token.spelling(" ") * (not found or found[-1].text != " ")
        elif text[-1] == "}" and (mark := marker(text))[0]:
            found += token.spelling(f"\\{mark[0]}", "{", *mark[1], "}") * (mark[0] in ("begin", "end"))
            if mark[0] == "begin" and mark[1].startswith(("aligned", "array", "gathered")):
                skip_position(stream)
        elif text != "\\ensuremath" and text[0] != "%":
            found.append(token)
            awaited, is_text = _AWAITED.get(text, 0), is_text != (text == "$")
    return tuple(stripped(balanced(found, report)))
