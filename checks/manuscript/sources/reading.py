"""A manuscript's source, read into a ``Document``."""

import posixpath
from os import PathLike
from pathlib import Path

from ....theory.notation.tex.tokens import File, Token
from ..document import Document
from .annotations import SUFFIX, add_side_file, take_comments
from .blocks import Builder
from .files import Files, open_manuscript
from .inclusion import Inclusion
from .proofs import settle_proofs


def read_document(path: str | PathLike[str]) -> Document:
    """Reads a root file, a fragment, a folder or an archive. ``InputError`` says why one is refused."""
    path = Path(path)
    files, root = open_manuscript(path)
    document = _document(files, root)
    if files.folder is None:
        stem = path.name.removesuffix(".gz").removesuffix(".tgz").removesuffix(".tar").removesuffix(".zip")
        beside, side_file = Files(path.parent, paths=files.paths), stem.removesuffix(".tex") + SUFFIX
    else:
        document.folder = files.folder / posixpath.dirname(root)
        beside, side_file = files, posixpath.splitext(root)[0] + SUFFIX
    if beside.has(side_file) and not beside.escapes(side_file):
        add_side_file(document, posixpath.basename(side_file), beside.read(side_file))
    document.paths = list(dict.fromkeys(files.paths))
    return document


def document_of(text: str, name: str = "main.tex") -> Document:
    r"""Reads a source that is not in a file.

    >>> document = document_of(r"\def\half{\frac12} Then \[ \half \le 1 \]")
    >>> "".join(token.text for token in document.body.pieces[-1].rows[0].tokens)
    '\\frac{1}{2} \\le 1'
    """
    return _document(Files(members={name: text.encode(errors="replace")}), name)


def _document(files: Files, root: str) -> Document:
    inclusion = Inclusion(files, root)
    tokens = inclusion.tokens()
    builder = Builder(tokens, Token("", File("", inclusion.shown(root)), 0), inclusion.note)
    document = builder.build()
    settle_proofs(document, builder.restatements)
    take_comments(document)
    document.notices = list(dict.fromkeys(inclusion.notices))
    return document
