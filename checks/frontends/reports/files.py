"""Writing a report in the format that its name asks for."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ...claims.results import Verdicts
from ...manuscript.paper import StepClaim, manuscripts_of
from ...verdict import Status
from .. import outputs
from ..manuscripts.review import review
from . import latex, markdown
from .outline import Block, outline

RENDERERS = {".md": markdown.render, ".markdown": markdown.render, ".tex": latex.render}


def write_report(
    verdicts: Verdicts,
    path: outputs.Place,
    *,
    seed: int = 0,
    require: Status | None = None,
    force: bool = False,
) -> None:
    """Write a page (``.html``), or a report in Markdown (``.md``) or LaTeX (``.tex``).

    ``seed`` is that of the run. It replaces an earlier report that nobody has edited, another file only with
    ``force``, and never a file of a manuscript that was checked.

    >>> from lemmata.checks import Claim, check
    >>> write_report(check([Claim("square", "x^2 >= x", over={"x": "[0, 1]"})]), "report.md")
    >>> "## Faults" in Path("report.md").read_text()
    True
    """
    outputs.require_no_source(path, verdicts.claims)
    outputs.require_writable({"report": path}, force=force)
    papers, declared = manuscripts_of(verdicts.claims), _declared(verdicts, seed, require)
    if render := RENDERERS.get(Path(path).suffix.lower()):
        content = render([*(block for paper in papers for block in review(paper, verdicts, seed)), *declared])
    else:
        from ..manuscripts.page import page  # only a page needs MathML
        from . import html

        title = ", ".join(paper.document.name for paper in papers) or "the claims"
        content = html.document(
            title, [*(page(paper, verdicts, seed) for paper in papers), html.render(declared)]
        )
    outputs.write("report", path, content, force=force)


def _declared(verdicts: Verdicts, seed: int, require: Status | None) -> Iterator[Block]:
    """The report on the claims that were declared in Python."""
    claims = tuple(claim for claim in verdicts.claims if not isinstance(claim, StepClaim))
    if claims or not verdicts.claims:
        yield from outline(Verdicts(claims, verdicts.outcomes), seed, require)
