"""Document nodes for facts, tables and claims. A user's text only ever becomes a text node."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from docutils import nodes
from sphinx.addnodes import pending_xref
from sphinx.transforms.post_transforms import SphinxPostTransform

from ...claims.claim import Claim
from ..typeset import Code, Facts, Line, Math, Mention, Span, visible


def badge(label: str) -> nodes.inline:
    """A status in its colour."""
    return nodes.inline("", label, classes=["lemmata-status", f"lemmata-{label}"])


def link(claim: Claim, text: str = "") -> pending_xref:
    """A claim's name, which leads to where it is shown if it is shown."""
    name = nodes.inline("", text) if text else nodes.literal("", visible(claim.name))
    return pending_xref("", name, refdomain="lemmata", reftype="claim", reftarget=claim.id, refexplicit=True)


def inline(line: Line) -> list[nodes.Node]:
    """The nodes of a line."""
    return [node for span in line for node in _span(span)]


def _span(span: Span) -> list[nodes.Node]:
    match span:
        case Math(atoms, display):
            latex = r"\displaystyle " * display + str(span)
            return [nodes.math("", latex, atoms=list(atoms), display=display)]
        case Code(text):
            return [nodes.literal("", text)]
        case Mention(claim, label):
            return [link(claim), *([nodes.Text(" "), badge(label)] if label else [])]
    return [nodes.Text(span)]


def paragraph(*children: nodes.Node) -> nodes.paragraph:
    """A paragraph in which Sphinx leaves quotes and dashes as they are."""
    return nodes.paragraph("", "", *children, support_smartquotes=False)


def listing(facts: Facts) -> nodes.Element:
    """Lines under their labels."""
    items = (
        nodes.definition_list_item(
            "", nodes.term("", label), nodes.definition("", *(paragraph(*inline(line)) for line in lines))
        )
        for label, lines in facts
    )
    return nodes.definition_list("", *items, classes=["lemmata-facts"])


def table(header: Sequence[str], rows: Iterable[Sequence[Sequence[nodes.Node]]]) -> nodes.table:
    """A table whose cells are lists of inline nodes."""

    def row(cells: Iterable[Sequence[nodes.Node]]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", paragraph(*cell)) for cell in cells))

    group = nodes.tgroup("", *(nodes.colspec(colwidth=1) for _ in header), cols=len(header))
    group += nodes.thead("", row([nodes.Text(title)] for title in header))
    group += nodes.tbody("", *map(row, rows))
    return nodes.table("", group, classes=["lemmata-table", "colwidths-auto"])


def card(
    heading: Iterable[nodes.Node], body: nodes.Element, label: str, folded: bool = False
) -> nodes.Element:
    """A framed claim or constant. In HTML a folded one opens on a click, or when a link leads into it."""
    title = paragraph(*heading)
    title["classes"].append("lemmata-heading")
    return nodes.container("", title, body, classes=["lemmata-card", f"lemmata-{label}"], folded=folded)


def raw(html: str) -> nodes.raw:
    """Markup that the extension wrote itself."""
    return nodes.raw("", html, format="html")


class Folding(SphinxPostTransform):
    """Turns folded cards into ``details`` elements, which need no script."""

    default_priority = 300
    formats = ("html",)

    def run(self, **_options: Any) -> None:
        for box in list(self.document.findall(nodes.container)):
            if box.get("folded"):
                title, body = box.children
                opening = raw('<details><summary class="lemmata-heading">')
                summary = nodes.inline("", "", *title.children)
                box[:] = [opening, summary, raw("</summary>"), body, raw("</details>")]
