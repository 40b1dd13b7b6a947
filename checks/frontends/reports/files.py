"""Writing a report in the format that its name asks for."""

from __future__ import annotations

from pathlib import Path

from ...claims.results import Verdicts
from ...verdict import Status
from .. import outputs
from . import latex, markdown
from .outline import outline

RENDERERS = {".md": markdown.render, ".markdown": markdown.render, ".tex": latex.render}


def write_report(
    verdicts: Verdicts,
    path: outputs.Place,
    *,
    seed: int = 0,
    require: Status | None = None,
    force: bool = False,
) -> None:
    """Write a report in Markdown (``.md``) or LaTeX (``.tex``). ``seed`` is that of the run.

    It replaces an earlier report that nobody has edited, and another file only with ``force``.

    >>> from lemmata.checks import Claim, check
    >>> write_report(check([Claim("square", "x^2 >= x", over={"x": "[0, 1]"})]), "report.md")
    >>> "## Faults" in Path("report.md").read_text()
    True
    """
    outputs.require_no_source(path, verdicts.claims)
    outputs.require_writable({"report": path}, force=force)
    render = RENDERERS[Path(path).suffix.lower()]
    outputs.write("report", path, render(outline(verdicts, seed, require)), force=force)
