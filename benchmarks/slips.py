"""Slips to plant in a manuscript: those of a list, and seeded ones of five kinds."""

import json
import random
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lemmata.checks.manuscript.document import Document
from lemmata.checks.manuscript.sources.reading import read_document
from lemmata.checks.manuscript.steps import Link
from lemmata.theory.notation.tex.tokens import File, Token

_REVERSED = {"\\le": "\\ge ", "<": ">", "\\ge": "\\le ", ">": "<"}
_SCRIPT = re.compile(r"([_^])(?:\{([^{}]*)\}|([A-Za-z0-9]))")
_OPEN_INDEX = re.compile(r"_\{[^{}]*$")
_SHIFTED = re.compile(r"([ijkmnst])(\s*[-+]\s*1)?")


class Slip(NamedTuple):
    """A replacement of the text at one place of one file."""

    kind: str
    file: File
    offset: int
    old: str
    new: str

    @property
    def line(self) -> int:
        return Token(self.old, self.file, self.offset).line


def listed_slips(document: Document, path: Path) -> list[Slip]:
    """Those of a JSON list, each with its ``file``, ``line``, ``old`` and ``new`` text, and ``kind``."""
    slips = []
    for entry in json.loads(path.read_text(encoding="utf-8")):
        text = (_folder(document) / entry["file"]).read_bytes().decode("utf-8-sig", errors="replace")
        file = File(text, entry["file"])
        offset = text.index(entry["old"], *file.line_starts[entry["line"] - 1 :][:2])
        slips.append(Slip(entry["kind"], file, offset, entry["old"], entry["new"]))
    return slips


def random_slip(link: Link, generator: random.Random) -> Slip | None:
    """A change to its relation or its right side. One to an inequality may leave it true."""
    candidates = list(_candidates(link))
    if not candidates:
        return None
    kind = generator.choice(sorted({slip.kind for slip in candidates}))
    return generator.choice([slip for slip in candidates if slip.kind == kind])


def _is_written(token: Token) -> bool:
    """Whether the file has it at its place, and no macro yields it."""
    return token.file.text[token.offset : token.end] == token.text


def _is_in_an_index(token: Token) -> bool:
    return bool(_OPEN_INDEX.search(token.file.text, max(token.offset - 40, 0), token.offset))


def _candidates(link: Link) -> Iterator[Slip]:
    is_upper, is_lower = link.relation in ("\\le", "<"), link.relation in ("\\ge", ">")
    if link.relation != "=" and not is_upper and not is_lower:
        return
    if link.relation != "=" and len(link.sign) == 1 and _is_written(link.token):
        yield Slip("relation", link.token.file, link.token.offset, link.token.text, _REVERSED[link.relation])
    right = [token for token in link.right if token.text not in (" ", "&")]
    yield from _factors(right, link.token, "\\frac{1}{2} " if is_upper else "2 ")
    for index, token in enumerate(right):
        if not _is_written(token):
            continue
        if (
            token.text in ("+" * (not is_lower), "-" * (not is_upper))
            and index
            and not _is_in_an_index(token)
        ):
            yield Slip("sign", token.file, token.offset, token.text, "-" if token.text == "+" else "+")
        elif script := _SCRIPT.match(token.file.text, token.offset):
            yield from _scripts(token, script)


def _factors(right: Sequence[Token], sign: Token, factor: str) -> Iterator[Slip]:
    first = right[0] if right else sign
    if first.file is not sign.file or first.offset <= sign.offset or first.text in ("-", "+", "0"):
        return
    product = factor + "\\cdot " * first.file.text.startswith((*"0123456789", "\\frac"), first.offset)
    yield Slip("factor", first.file, first.offset, "", product)


def _scripts(token: Token, script: re.Match[str]) -> Iterator[Slip]:
    inside = (script[2] or script[3] or "").strip()
    if token.text == "^" and inside.isdecimal():
        yield Slip("exponent", token.file, token.offset, script[0], f"^{{{int(inside) + 1}}}")
    elif token.text == "_" and (index := _SHIFTED.fullmatch(inside)):
        yield Slip("index", token.file, token.offset, script[0], f"_{{{index[1]}{'' if index[2] else '+1'}}}")


def planted(document: Document, slip: Slip) -> Document:
    """The document that is read from a temporary copy with the slip."""
    folder = _folder(document).resolve()
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary, *folder.parts[1:])
        for path in document.paths:
            target = Path(temporary, *path.resolve().parts[1:])
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
        text = slip.file.text
        changed = text[: slip.offset] + slip.new + text[slip.offset + len(slip.old) :]
        (copy / slip.file.name).write_bytes(changed.encode())
        return read_document(copy / document.name)


def _folder(document: Document) -> Path:
    if document.folder is None:
        raise ValueError("unpack the archive to plant slips in it")
    return document.folder
