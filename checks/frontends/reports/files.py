"""Choosing a report's format, and putting it in place whole or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ....theory.errors import InputError
from ...results import Verdicts
from ...verdict import Status
from . import latex, markdown
from .outline import outline

FORMATS = {".md": markdown.render, ".markdown": markdown.render, ".tex": latex.render}


def require_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a file to which no report could be written, so that no run is wasted."""
    with _draft(path) as (draft, _):
        draft.touch()


def write_report(
    verdicts: Verdicts, path: str | os.PathLike[str], *, seed: int = 0, require: Status | None = None
) -> None:
    """Write a report in Markdown (``.md``) or LaTeX (``.tex``). ``seed`` is that of the run.

    >>> from lemmata.checks import Claim, check
    >>> write_report(check([Claim("square", "x^2 >= x", over={"x": "[0, 1]"})]), "report.md")
    >>> "## Faults" in Path("report.md").read_text()
    True
    """
    with _draft(path) as (draft, target):
        render = FORMATS[Path(path).suffix.lower()]
        with draft.open("w", encoding="utf-8") as file:
            file.write(render(outline(verdicts, seed, require)))
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def _draft(path: str | os.PathLike[str]) -> Iterator[tuple[Path, Path]]:
    """A passing place beside the report, and the file that the report is to be."""
    if Path(path).suffix.lower() not in FORMATS:
        raise InputError(f"a report's name ends in .md or .tex, and {os.fspath(path)!r} does not")
    try:
        target = Path(os.path.realpath(Path(path).expanduser()))
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(
                f"cannot write {path}: it is {'read-only' if target.is_file() else 'not a file'}"
            )
        with tempfile.TemporaryDirectory(prefix=".lemmata-", dir=target.parent) as folder:
            yield Path(folder, target.name), target
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
