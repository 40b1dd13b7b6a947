"""A manuscript's source, read into a ``Document``."""

import posixpath
import re
from os import PathLike
from pathlib import Path

from ....theory.notation.tex.tokens import File, Token
from ...prover.garbage import collecting_seldom
from ..document import Document
from .annotations import SUFFIX, add_side_file, take_comments
from .blocks import Builder
from .files import Files, open_manuscript
from .inclusion import Inclusion
from .proofs import settle_proofs

_ENDING = re.compile(r"(\.tex|\.tar)?\.(zip|tar|t?gz)$", re.IGNORECASE)


def read_document(path: str | PathLike[str]) -> Document:
    """Reads a root file, a fragment, a folder or an archive. ``InputError`` says why one is refused."""
    path = Path(path)
    files, root = open_manuscript(path)
    if files.folder is None:
        beside, name = Files(path.parent, paths=files.paths), _ENDING.sub("", path.name) + SUFFIX
    else:
        beside, name = files, posixpath.splitext(root)[0] + SUFFIX
    is_annotated = beside.has(name) and not beside.escapes(name)
    side_file = File(beside.read(name) if is_annotated else "", posixpath.basename(name))
    document = _document(files, root, side_file)
    document.folder = files.folder and files.folder / posixpath.dirname(root)
    document.paths = list(dict.fromkeys(files.paths))
    return document


def document_of(text: str, name: str = "main.tex") -> Document:
    r"""Reads a source that is not in a file.

    >>> document = document_of(r"\def\half{\frac12} Then \[ \half \le 1 \]")
    >>> "".join(token.text for token in document.body.pieces[-1].rows[0].tokens)
    '\\frac{1}{2} \\le 1'
    """
    return _document(Files(members={name: text.encode(errors="replace")}), name, File(""))


def _document(files: Files, root: str, side_file: File) -> Document:
    inclusion = Inclusion(files, root)
    with collecting_seldom():
        builder = Builder(inclusion.tokens(), Token("", File("", inclusion.shown(root)), 0), inclusion.note)
        document = builder.build()
    settle_proofs(document, builder.restatements)
    take_comments(document)
    document.notices = sorted(set(inclusion.notices))
    add_side_file(document, side_file.name, side_file.text)
    texts = inclusion.expanded([each.text for each in document.annotations])
    document.annotations = [
        each._replace(text=text) for each, text in zip(document.annotations, texts, strict=True)
    ]
    return document
