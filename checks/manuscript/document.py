"""A manuscript once its macros are expanded: blocks of prose, formulas and displays, with their places."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...theory.notation.tex.tokens import Token

Tokens = tuple[Token, ...]


class Word(NamedTuple):
    """A word or a punctuation mark of the prose. A paragraph ends with the word "¶"."""

    text: str
    token: Token
    emphasised: bool = False


class Reference(NamedTuple):
    r"""A ``\ref`` or one of its kin, or with ``external`` a ``\cite``."""

    label: str
    token: Token
    external: bool = False


@dataclass(frozen=True, eq=False)
class Inline:
    """A formula in the prose, without its dollar signs."""

    tokens: Tokens
    token: Token


@dataclass(frozen=True, eq=False)
class Row:
    r"""It keeps each ``&``, but no ``\label``, ``\tag``, ``\nonumber`` or ``\qedhere``."""

    tokens: Tokens
    labels: tuple[str, ...] = ()
    number: str = ""
    """As it is printed, without its brackets."""
    aside: tuple[Piece, ...] = ()
    r"""The prose of a ``\tag`` that gives a reason, or of an ``\intertext`` before the row."""


@dataclass(frozen=True, eq=False)
class Display:
    """A displayed formula. The rows of a ``split`` or an ``aligned`` that fills it are its own."""

    environment: str
    rows: tuple[Row, ...]
    token: Token


@dataclass(eq=False)
class Block:
    """A part of the document that limits what a supposition reaches."""

    kind: str
    """document, section, result, assumption, definition, remark, proof, algorithm, item or other."""
    token: Token
    name: str = ""
    """As it is printed, such as "Lemma 3.2"."""
    title: tuple[Piece, ...] = ()
    labels: tuple[str, ...] = ()
    pieces: list[Piece] = field(default_factory=list, repr=False)
    parent: Block | None = field(default=None, repr=False)
    proves: Block | None = field(default=None, repr=False)
    """Of a proof, its result, if that is known."""
    restates: Block | None = field(default=None, repr=False)
    """Of a result, another of which it is a copy or a fuller version. Neither may prove the other."""

    def walk(self) -> Iterator[tuple[Block, Piece]]:
        """Each piece at any depth, in order, after the block that holds it."""
        for piece in self.pieces:
            yield self, piece
            yield from piece.walk() if isinstance(piece, Block) else ()

    def lineage(self) -> Iterator[Block]:
        """This block, and then those around it."""
        block: Block | None = self
        while block is not None:
            yield block
            block = block.parent


Piece = Word | Reference | Inline | Display | Block


class Notice(NamedTuple):
    """A fault of the source, which cost only what it touches."""

    file: str
    line: int
    message: str


class Annotation(NamedTuple):
    """The text of a ``% lemmata:`` comment, or of a line in the file beside the manuscript."""

    text: str
    file: str
    line: int
    block: Block
    """The innermost block at that place."""


@dataclass(eq=False)
class Document:
    """The names of its files are relative to the root file's folder."""

    name: str
    body: Block
    title: tuple[Piece, ...] = ()
    labels: dict[str, Block | Row] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    folder: Path | None = None
    """The root file's folder, as the user would name it. An archive has none."""
    paths: list[Path] = field(default_factory=list)
    """The files on disk that it was read from."""
