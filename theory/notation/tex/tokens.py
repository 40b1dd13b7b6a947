"""The one tokeniser. As in TeX, a token is a command or a single character, and a space is a character."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import NamedTuple

from ...caching import cached_property

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_TOKEN_OR_COMMENT = re.compile(rf"%[^\r\n]*|{_TOKEN.pattern}", re.DOTALL)


@dataclass(frozen=True, eq=False)
class File:
    """A text, and the name under which its places are reported."""

    text: str
    name: str = ""

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]


class Token(NamedTuple):
    """A token and its place. One that a macro yields may be given the place of the macro's use."""

    text: str
    file: File
    offset: int

    @property
    def line(self) -> int:
        """Counted from 1, as is the column."""
        return bisect_right(self.file.line_starts, self.offset)

    @property
    def column(self) -> int:
        return self.offset - self.file.line_starts[self.line - 1] + 1

    @property
    def end(self) -> int:
        """The offset after what the file has at this place."""
        written = _TOKEN.match(self.file.text, self.offset)
        return written.end() if written else self.offset

    def spelling(self, *texts: str) -> list["Token"]:
        """Tokens of these texts, all at this place."""
        _, file, offset = self
        return [tuple.__new__(Token, (text, file, offset)) for text in texts]


def tokenise(text: str, name: str = "", *, comments: bool = False) -> list[Token]:
    r"""Tokens that spell the whole text. With ``comments``, a ``%`` and the rest of its line are one token.

    >>> [(token.text, token.line, token.column) for token in tokenise("x\n\\le1")]
    [('x', 1, 1), ('\n', 1, 2), ('\\le', 2, 1), ('1', 2, 4)]
    """
    texts = (_TOKEN_OR_COMMENT if comments else _TOKEN).findall(text)
    fields = zip(texts, repeat(File(text, name)), accumulate(map(len, texts), initial=0), strict=False)
    return list(map(tuple.__new__, repeat(Token), fields))  # three times as quick as calling Token
