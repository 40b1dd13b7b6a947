"""A manuscript's formulas and prose written out again, free of the author's macros."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...theory.notation.tex.tokens import Token
from .document import Block, Document, Inline, Piece, Reference, Word
from .steps import Link

_COMMAND = re.compile(r"\\[A-Za-z]+")
_REFERENCE = re.compile(r"(\\(?:eq|c|C|auto|labelc)?ref|\\cite[pt]?) ?\{([^{}]*)\}")
_NO_SPACE_BEFORE = frozenset(".,;:!?)]'’”-–—/")
_NO_SPACE_AFTER = frozenset("([`‘“-–—/")
_NUMBER_ONLY = (r"\ref", r"\eqref", r"\labelcref")


def latex_of(tokens: Iterable[Token]) -> str:
    """The tokens on one line."""
    texts, after_command = [], False
    for token in tokens:
        texts.append(" " * (after_command and token.text[:1].isalpha()) + token.text)
        after_command = _COMMAND.fullmatch(token.text) is not None
    return re.sub(r"\s+", " ", "".join(texts))


def link_latex(link: Link, document: Document) -> str:
    """One link alone: its two sides and its sign."""
    sides = (latex_of(side).strip() for side in (link.left, link.sign, link.right))
    return with_references(" ".join(side + " " * side.endswith("\\") for side in sides), document)


def reference_text(reference: Reference, document: Document) -> str:
    """What a reference prints, or else its label."""
    if reference.external:
        return f"[{reference.label}]"
    return _printed(reference.token.text, reference.label, document)


def with_references(latex: str, document: Document) -> str:
    """A formula with each reference in it as it prints."""
    return _REFERENCE.sub(lambda found: rf"\text{{{_printed(found[1], found[2], document)}}}", latex)


def _printed(command: str, label: str, document: Document) -> str:
    target = document.labels.get(label)
    if isinstance(target, Block) and target.name:
        return target.name.split()[-1] if command in _NUMBER_ONLY else target.name
    if target is None or isinstance(target, Block) or not target.number:
        return f"[{label}]"
    return target.number if command == r"\ref" else f"({target.number})"


def spaced(pieces: Iterable[Piece]) -> Iterator[tuple[str, Piece]]:
    """Each piece after the space, if any, that parts it from the one before."""
    for before, piece in pairwise([None, *pieces]):
        if piece is not None:
            yield "" if before is None or _touch(before, piece) else " ", piece


def _touch(first: Piece, second: Piece) -> bool:
    """The source says so where it has them side by side. Where a command parts them, the punctuation does."""
    left, right = (piece.text if isinstance(piece, Word) else "$" for piece in (first, second))
    source, offset = second.token.file.text, second.token.offset
    if source.startswith(right, offset) and source.endswith((left, " ", "\n", "~"), 0, offset):
        return source.endswith(left, 0, offset)
    return right[:1] in _NO_SPACE_BEFORE or left[-1:] in _NO_SPACE_AFTER


def text_of(pieces: Iterable[Piece], document: Document) -> str:
    """Prose, with its mathematics between dollar signs."""

    def text(piece: Piece) -> str:
        match piece:
            case Word() if piece.text != "¶":
                return piece.text
            case Reference():
                return reference_text(piece, document)
            case Inline():
                return f"${latex_of(piece.tokens)}$"
        return ""

    return "".join(space + text(piece) for space, piece in spaced(pieces)).strip()
