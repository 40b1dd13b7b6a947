"""The part of TeX's mathematics that is safe to pass on: known symbols, well formed, and nothing that runs.

A formula is parsed and written out afresh, so what reaches a page or a report is never the user's own string.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ...theory.notation.tex.symbols import SIZES
from ...theory.notation.tex.tokens import tokenise
from .tex_commands import (
    ACCENTS,
    ARGUMENTS,
    COLUMNS,
    COMPOUNDS,
    FENCES,
    FONTS,
    INFIXES,
    LAYOUT,
    SYMBOLS,
    SYNONYMS,
    TABLES,
    WORDS,
)

LONGEST = 10_000  # characters
UNBROKEN = 120  # characters between a pair of brackets
DEEPEST = 60  # groups; TeX itself stops at 255
_PLAIN = re.compile(r"[A-Za-z0-9À-ÖØ-öø-ÿ .,;:!?'()\[\]/+=*-]|\\[%&#_]")
_LENGTH = r" ?-?[0-9.]{1,9} ?(?:pt|em|ex|mu|mm|cm|in)"
_SKIP = re.compile(rf"\\(?:m?kern|[hm]skip){_LENGTH}|(?<=\\\\)\[{_LENGTH}\]")
_DOUBLE_BARS = {r"\|", r"\Vert", r"\lVert", r"\rVert"}
_TALL = re.compile(r"\\(d?frac|binom|sum|prod|int|sqrt|begin|middle|[bB]ig|over|under)")
_SPACES = {"\\ ", r"\,", r"\;", r"\:", r"\quad", r"\qquad"}


def atoms(source: str) -> tuple[str, ...] | None:
    r"""A formula's outermost parts, between which a line may break, or None if it is not plain mathematics.

    >>> atoms(r"x^2 ≤ \frac12"), atoms(r"\input{notes}")
    (('x^{2}', '\\le', '\\frac{1}{2}'), None)
    """
    if len(source) > LONGEST:
        return None
    try:
        return tuple(_Reader(source).row({""}, 0, outermost=True)) or None
    except _Refused:
        return None


def _group(inside: str) -> str:
    """TeX drops the braces around a lone accent, whose scripts would then clash with the group's."""
    accented = inside.partition("{")[0] in ACCENTS and any(mark in inside for mark in "^_'")
    return f"{{{'{}' * accented}{inside}}}"


def _usual(source: str) -> Iterator[str]:
    """The tokens in their usual spellings, without those that change only the look."""
    texts = (token.text for token in tokenise(_SKIP.sub(" ", source)))
    for text in texts:
        if text in COMPOUNDS:
            yield from _usual(COMPOUNDS[text])
        elif text not in LAYOUT:
            yield SYNONYMS.get(text, text)
        elif LAYOUT[text]:
            _drop_group(texts)


def _drop_group(texts: Iterable[str]) -> None:
    depth = 0
    for text in texts:
        depth += (text == "{") - (text == "}")
        if text == "}" and depth <= 0:
            return


class _Refused(Exception):
    """The formula is malformed, or has something that is not on the lists."""


class _Reader:
    def __init__(self, source: str) -> None:
        self.ahead = list(_usual(source))[::-1]

    def peek(self) -> str:
        while self.ahead and self.ahead[-1].isspace():
            self.ahead.pop()
        return self.ahead[-1] if self.ahead else ""

    def take(self, allowed: frozenset[str] | set[str] | None = None) -> str:
        if not self.peek() or (allowed is not None and self.peek() not in allowed):
            raise _Refused
        return self.ahead.pop()

    def row(self, ends: set[str], depth: int, outermost: bool = False) -> list[str]:
        if depth > DEEPEST:
            raise _Refused
        parts: list[str] = []
        while self.peek() not in ends:
            if self.peek() in FONTS:
                font, rest = FONTS[self.take()], self.row(ends, depth + 1)
                return [*parts, f"{font}{{{' '.join(rest)}}}"]
            if self.peek() in INFIXES:
                form, below = INFIXES[self.take()], self.row(ends, depth + 1)
                return [form % (" ".join(parts), " ".join(below))]
            if self.peek() == r"\left":
                parts += self.fenced(depth + 1, outermost)
            elif self.peek().isdigit():
                parts.append(self.numeral())
            else:
                parts.append("{}" if self.peek() in ("^", "_", "'") else self.atom(depth))
            part, taken, nesting = parts.pop(), set(), depth
            while self.peek() in ("^", "_", "'"):
                mark = self.take()
                side = "_" if mark == "_" else "^"
                # TeX refuses a second script on one side, unless it follows a prime.
                if side in taken and not (side == "^" and part.endswith("'")):
                    part, taken, nesting = _group(part), set(), nesting + 1
                taken.add(side)
                part += mark if mark == "'" else mark + self.argument(depth)
            if nesting > DEEPEST:
                raise _Refused
            parts.append(part)
        return parts

    def numeral(self) -> str:
        digits = re.match(r"[0-9]+(?:\.[0-9]+)?", "".join(token[0] for token in self.ahead[:-100:-1]))
        if digits is None:
            raise _Refused
        del self.ahead[-digits.end() :]
        return digits[0]

    def fenced(self, depth: int, outermost: bool) -> list[str]:
        """No line breaks inside brackets that stretch, so long ones are given a fixed size."""
        self.take()
        opening, parts = self.fence(), self.row({r"\middle", r"\right"}, depth, outermost)
        while self.take() == r"\middle":
            parts += [rf"\middle{self.fence()}", *self.row({r"\middle", r"\right"}, depth, outermost)]
        closing, inside = self.fence(), " ".join(parts)
        if opening in _DOUBLE_BARS and closing in _DOUBLE_BARS and not _TALL.search(inside):
            return [rf"{{\lVert {inside} \rVert}}"]  # a browser stretches these far more than TeX does
        if outermost and len(inside) > UNBROKEN and opening + closing in ("()", "[]"):
            parts = [part.replace(r"\middle", r"\biggm", part.startswith(r"\middle")) for part in parts]
            return [rf"\biggl{opening}", *parts, rf"\biggr{closing}"]
        return [rf"\left{opening} {inside} \right{closing}"]

    def fence(self) -> str:
        fence = self.take(FENCES | {"<", ">"})
        return {"<": r"\langle", ">": r"\rangle"}.get(fence, fence)

    def until(self, end: str, depth: int) -> str:
        inside = " ".join(self.row({end}, depth + 1))
        self.take()
        return inside

    def argument(self, depth: int) -> str:
        braced, part = self.peek() == "{", self.atom(depth + 1)
        return part if braced else f"{{{part}}}"

    def word(self) -> str:
        self.take({"{"})
        word = ""
        while self.ahead and self.ahead[-1] != "}":
            word += self.ahead.pop()
        self.take()
        return word

    def text(self, command: str, depth: int) -> list[str]:
        """Words, and the formulas and groups among them, side by side."""
        if depth > DEEPEST:
            raise _Refused
        self.take({"{"})
        parts, words = [], ""
        while (token := self.ahead.pop() if self.ahead else "") != "}":
            if token.isspace() or token in _SPACES:
                words += r"\," if command == r"\operatorname" else " "
            elif _PLAIN.fullmatch(token):
                words += token
            elif token not in FONTS:
                parts += [
                    *[f"{command}{{{words}}}"] * bool(words),
                    *self.among_words(token, command, depth + 1),
                ]
                words = ""
        return [*parts, *[f"{command}{{{words}}}"] * bool(words)]

    def among_words(self, token: str, command: str, depth: int) -> list[str]:
        if token in ("$", r"\("):
            return [_group(self.until("$" if token == "$" else r"\)", depth))]
        if token in WORDS or token in FONTS.values():
            return self.text(command, depth)
        self.ahead.append(token)
        if token == "{":
            return self.text(command, depth)
        if not token.startswith("\\"):
            raise _Refused
        return [self.atom(depth)]

    def atom(self, depth: int) -> str:
        if depth > DEEPEST:
            raise _Refused
        token = self.take()
        if token in SYMBOLS or (token.isascii() and token[0].isalnum()):
            return token
        if token == "{":
            return _group(self.until("}", depth))
        if token == r"\sqrt" and self.peek() == "[":
            self.take()
            return rf"\sqrt[{{{self.until(']', depth)}}}]{self.argument(depth)}"
        if token == r"\not":
            return rf"\not{self.take(SYMBOLS)}"
        if token in ARGUMENTS:
            return token + "".join(self.argument(depth) for _ in range(ARGUMENTS[token]))
        if token in WORDS:
            has_limits = token == r"\operatorname" and self.peek() == "*" and self.take()
            parts = self.text(token, depth)
            if len(parts) != 1:
                return _group(" ".join(parts))
            return parts[0].replace(token, f"{token}*", 1) if has_limits else parts[0]
        if token in SIZES:
            return token + self.fence()
        if token == r"\substack":
            self.take({"{"})
            return self.table("subarray", "}", depth + 4)
        if token == r"\begin":
            return self.environment(depth + 4)
        raise _Refused

    def environment(self, depth: int) -> str:
        name = self.word()
        if name.endswith("array"):
            _drop_group(iter(self.take, None))  # its columns
        table = self.table(TABLES.get(name, name), r"\end", depth)
        if self.word() != name:
            raise _Refused
        return table

    def table(self, name: str, end: str, depth: int) -> str:
        text, column, separator = rf"\begin{{{name}}}" + "{c}" * (name == "subarray"), 1, ""
        while separator != end:
            if column > COLUMNS.get(name, 0):
                raise _Refused
            cell = " ".join(self.row({"&", "\\\\", end}, depth))
            separator = self.take()
            text += f" {{{cell}}} {separator}"
            column = column + 1 if separator == "&" else 1
        return rf"{text.removesuffix(end)}\end{{{name}}}"
