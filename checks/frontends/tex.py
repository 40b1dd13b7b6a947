"""The part of TeX's mathematics that is safe to pass on: known symbols, well formed, and nothing that runs.

A formula is parsed and written out afresh, so what reaches a page or a report is never the user's own string.
"""

from __future__ import annotations

import re

from ...theory.notation.tex.symbols import SIZES, SPELLINGS
from ...theory.notation.tex.tokens import tokenise

LONGEST = 10_000  # characters
UNBROKEN = 120  # characters between a pair of brackets
DEEPEST = 60  # groups; TeX itself stops at 255


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_FENCES = _commands("{ } | langle rangle lfloor rfloor lceil rceil vert Vert lvert rvert lVert rVert").union(
    "()[]|./"
)
_SYMBOLS = _commands(
    "leq geq neq leqslant geqslant simeq cong asymp prec succ preceq succeq ni mid parallel setminus neg "
    "wedge vee top bot ast star bullet odot dagger prime rightarrow longrightarrow uparrow downarrow implies "
    "iff varnothing aleph hbar Re Im iint oint bigcup bigcap ldots vdots ddots colon quad qquad bmod sin cos "
    "tan cot sec csc sinh cosh tanh coth arcsin arccos arctan exp log ln lg max min sup inf lim liminf "
    "limsup arg det dim ker deg gcd Pr displaystyle textstyle , ; : ! % # & _"
).union(_FENCES, SPELLINGS.values(), "+-*=<>,;:!?", ["\\ "])
_ACCENTS = _commands("hat widehat tilde widetilde bar dot ddot vec check")
_ARGUMENTS = {
    **dict.fromkeys(_commands("mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak boldsymbol"), 1),
    **dict.fromkeys(_ACCENTS, 1),
    **dict.fromkeys(_commands("overline underline sqrt pmod underbrace overbrace"), 1),
    **dict.fromkeys(_commands("frac dfrac tfrac binom overset underset"), 2),
}
_WORDS = _commands("text textrm textit textbf mbox operatorname")
_COLUMNS = {"cases": 2, "matrix": 10, "pmatrix": 10, "bmatrix": 10}
_SYNONYMS = SPELLINGS | {r"\lt": "<", r"\gt": ">", "~": "\\ ", r"\limits": " ", r"\nolimits": " "}
_PLAIN = re.compile(r"[A-Za-z0-9 .,;:'()/+=-]*")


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
    accented = inside.partition("{")[0] in _ACCENTS and any(mark in inside for mark in "^_'")
    return f"{{{'{}' * accented}{inside}}}"


class _Refused(Exception):
    """The formula is malformed, or has something that is not on the lists."""


class _Reader:
    def __init__(self, source: str) -> None:
        self.ahead = [_SYNONYMS.get(token.text, token.text) for token in reversed(tokenise(source))]

    def peek(self) -> str:
        while self.ahead and self.ahead[-1].isspace():
            self.ahead.pop()
        return self.ahead[-1] if self.ahead else ""

    def take(self, allowed: frozenset[str] | set[str] | None = None) -> str:
        if not self.peek() or (allowed is not None and self.peek() not in allowed):
            raise _Refused
        return self.ahead.pop()

    def row(self, ends: set[str], depth: int, outermost: bool = False) -> list[str]:
        parts = []
        while self.peek() not in ends:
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
        if depth > DEEPEST:
            raise _Refused
        self.take()
        opening, parts = self.take(_FENCES), self.row({r"\right"}, depth, outermost)
        self.take()
        closing, inside = self.take(_FENCES), " ".join(parts)
        if outermost and len(inside) > UNBROKEN and opening + closing in ("()", "[]"):
            return [rf"\biggl{opening}", *parts, rf"\biggr{closing}"]
        return [rf"\left{opening} {inside} \right{closing}"]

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
        if not _PLAIN.fullmatch(word):
            raise _Refused
        return word

    def atom(self, depth: int) -> str:
        if depth > DEEPEST:
            raise _Refused
        token = self.take()
        if token in _SYMBOLS or (token.isascii() and token[0].isalnum()):
            return token
        if token == "{":
            return _group(self.until("}", depth))
        if token == r"\sqrt" and self.peek() == "[":
            self.take()
            return rf"\sqrt[{{{self.until(']', depth)}}}]{self.argument(depth)}"
        if token in _ARGUMENTS:
            return token + "".join(self.argument(depth) for _ in range(_ARGUMENTS[token]))
        if token in _WORDS:
            name = r"\text" if token == r"\mbox" else token
            return f"{name}{{{self.word()}}}"
        if token in SIZES:
            return token + self.take(_FENCES)
        if token == r"\begin":
            return self.table(self.word(), depth + 4)
        raise _Refused

    def table(self, name: str, depth: int) -> str:
        text, column, separator = rf"\begin{{{name}}}", 1, ""
        while separator != r"\end":
            if column > _COLUMNS.get(name, 0):
                raise _Refused
            cell = " ".join(self.row({"&", "\\\\", r"\end"}, depth))
            separator = self.take()
            text += f" {{{cell}}} {separator}"
            column = column + 1 if separator == "&" else 1
        if self.word() != name:
            raise _Refused
        return f"{text}{{{name}}}"
