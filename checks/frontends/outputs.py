"""Every file that lemmata writes: whole or not at all, and over no file but one of its own."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...theory.errors import InputError

if TYPE_CHECKING:
    from ..claims.claim import Claim
    from ..verdict import Verdict

Place = str | os.PathLike[str]
CREATOR = "lemmata experiment"  # in a plot's metadata


@dataclass(frozen=True)
class Format:
    """How to know a file of lemmata's."""

    comment: bytes = b""
    """The form of a comment. If there is one, the second line holds a checksum, so that an edit shows."""
    pattern: bytes = b"(?!)"
    """What the start of a file with no checksum matches."""

    def sealed(self, content: bytes) -> bytes:
        """The content with its checksum."""
        if not self.comment:
            return content
        first, _, rest = content.partition(b"\n")
        checksum = hashlib.sha256(content).hexdigest()[:16].encode()
        return b"\n".join([first, self.comment % (b"Written by lemmata, checksum " + checksum), rest])

    def is_ours(self, content: bytes) -> bool:
        """Whether lemmata wrote this. Git may have changed the ends of its lines."""
        lines = content.replace(b"\r\n", b"\n").split(b"\n", 2)
        text, unsealed = b"\n".join(lines), b"\n".join(lines[::2])
        intact = self.comment and self.sealed(unsealed) == text
        return bool(intact or re.match(self.pattern, text, re.DOTALL))


# Version 0.1.0 wrote no checksum and no creator. Its reports are known by their first and last sections,
# and its plots by their size or their footnote.
_MARKDOWN = Format(
    b"[//]: # (%s)",
    rb"# Report on [^\n]*\n\n(?>.*?Checked by lemmata 0\.1\.0, seed ).*\n## What the verdicts mean\n\n"
    rb"(- \*\*\w+:\*\* [^\n]*\n)*\n?\Z",
)
_LATEX = Format(
    b"%% %s",
    rb"\\documentclass\[10pt,a4paper\]\{article\}\n\\use(?>.*?\n\\begin\{document\}\n)\{\\LARGE Report on"
    rb"(?>.*?Checked\sby\slemmata\s0\.1\.0,).*\\section\*\{What the verdicts mean\}"
    rb"(?>.*?\\end\{facts\})\n\n\\end\{document\}\n\Z",
)
_PNG = rb"\x89PNG.{,200}tEXtCreator\0%s|\x89PNG.{,12}IHDR\0\0\x07\x9e\0\0\x02\xb2.{,20}Software\0Matplotlib"
_PDF = rb"%%PDF-1\.4\n%%\xac\xdc \xab\xba\n.*/(Creator \(%s\)|MediaBox \[ 0 0 936 331\.2 \])"
_SVG = rb'<\?xml[^>]*>\n<!DOCTYPE svg.{,300}width="936pt".*<!-- An illustration, not a test of Theorem 5'

KINDS: dict[str, dict[str, Format]] = {
    "report": {".html": Format(b"<!-- %s -->"), ".md": _MARKDOWN, ".markdown": _MARKDOWN, ".tex": _LATEX},
    "certificate": {"": Format(pattern=rb'\{\s*"format":\s*"lemmata-certificate"')},
    "plot": {
        ".png": Format(pattern=_PNG % CREATOR.encode()),
        ".pdf": Format(pattern=_PDF % CREATOR.encode()),
        ".svg": Format(b"<!-- %s -->", _SVG),
    },
}
"""The formats of each kind of output, by the ending of its name. The empty ending stands for any."""


def require_writable(outputs: Mapping[str, Place | None], *, force: bool = False) -> None:
    """Refuse what :func:`write` would, and two outputs at one place, so that no run is wasted."""
    kinds: dict[Path, str] = {}
    for kind, path in outputs.items():
        if path is not None:
            with _draft(kind, path, force) as (draft, target):
                if draft != target:
                    draft.touch()
            if (other := kinds.setdefault(target, kind)) != kind:
                raise InputError(f"the {other} and the {kind} cannot both go to {path}")


def require_no_source(path: Place, claims: Iterable[Claim]) -> None:
    """Refuse to write over a file of the claims' manuscripts, under any of its names and even by force."""
    from ..manuscript.paper import manuscripts_of

    for source in (source for paper in manuscripts_of(claims) for source in paper.document.paths):
        with suppress(OSError):
            if source.samefile(Path(path).expanduser()):
                raise InputError(f"cannot write {path}: it is a file of the manuscript")


def write(kind: str, path: Place, content: str | bytes, *, force: bool = False) -> None:
    """Put an output in its place. ``force`` lets it replace a file that lemmata did not write."""
    data = _format(kind, path).sealed(content.encode() if isinstance(content, str) else content)
    with _draft(kind, path, force) as (draft, target):
        with draft.open("wb") as file:
            file.write(data)
            if draft == target:
                return
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)


def save_certificate(verdict: Verdict, path: Place, *, force: bool = False) -> None:
    """Write a verdict's certificate to a file, for :func:`replay`.

    It replaces an earlier certificate, and another file only with ``force``.
    """
    if verdict.certificate is None:
        raise InputError(f"a verdict of '{verdict.status}' has no certificate")
    lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in verdict.certificate.items()]
    write("certificate", path, "{\n" + ",\n".join(lines) + "\n}\n", force=force)


def _format(kind: str, path: Place) -> Format:
    formats = KINDS[kind]
    if found := formats.get(Path(path).suffix.lower()) or formats.get(""):
        return found
    raise InputError(f"a {kind}'s name ends in {' or '.join(formats)}, and {os.fspath(path)!r} does not")


@contextmanager
def _draft(kind: str, path: Place, force: bool) -> Iterator[tuple[Path, Path]]:
    """A passing place beside the output, and the file that it is to be. A pipe or a device is both."""
    form = _format(kind, path)
    try:
        named, found = Path(path).expanduser(), None
        with suppress(FileNotFoundError):
            found = named.stat()
        if found and (stat.S_ISFIFO(found.st_mode) or stat.S_ISCHR(found.st_mode)):
            yield named, named
            return
        if found and not stat.S_ISREG(found.st_mode):
            raise InputError(f"cannot write {path}: it is not a file")
        if found and not (found.st_mode & 0o222 and os.access(named, os.W_OK)):
            raise InputError(f"cannot write {path}: it is read-only")
        if found and found.st_size and not force:
            with named.open("rb") as file:
                if not form.is_ours(file.read(1 << 26)):  # far more than any output holds
                    raise InputError(
                        f"{path} exists, and is not a {kind} as lemmata wrote it: "
                        "choose another name, or replace it with --force (force=True in Python)"
                    )
        target = Path(os.path.realpath(named))
        with tempfile.TemporaryDirectory(prefix=".lemmata-", dir=target.parent) as folder:
            yield Path(folder, target.name), target
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:  # the last two: a null byte, and ~nobody
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
