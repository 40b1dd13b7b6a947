"""A report as one page, which has no script and asks the network for nothing."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from html import escape
from pathlib import Path

from math_core import LatexError

from ..mathml import atoms_to_html
from ..typeset import Code, Facts, Line, Math, Mention, Span, visible
from .outline import Block, Heading, Listing, Numbered

_STYLE = Path(__file__).with_name("page.css")
_FONT = Path(__file__).parents[1] / "sphinx" / "static" / "stix-two-math.woff2"
_PRIME = re.compile(r"(?<=<mo)(?=[^<>]*>[′″‴]</mo></ms)")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:"
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Report on {title}</title>
<style>
{style}
/* STIX Two Math, copyright The STIX Fonts Project Authors, under the SIL Open Font License 1.1 */
@font-face {{ font-family: "Lemmata Math"; src: url("data:font/woff2;base64,{font}"); }}
</style>
</head>
<body>
{body}
</body>
</html>
"""


def document(title: str, articles: Iterable[str]) -> str:
    """The whole file, around articles that are HTML already."""
    return _PAGE.format(
        title=text(title),
        policy=_POLICY,
        style=_STYLE.read_text("utf-8"),
        font=b64encode(_FONT.read_bytes()).decode(),
        body="\n".join(f"<article>\n{article}\n</article>" for article in articles if article),
    )


def render(blocks: Iterable[Block]) -> str:
    """Blocks, one after another."""
    return "\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Listing):
        return listing(block.facts)
    if isinstance(block, Numbered):
        return f"<ol>{''.join(f'<li>{paragraphs(lines)}</li>' for lines in block.items)}</ol>"
    tag = f"h{block.level}" if isinstance(block, Heading) else "p"
    return f"<{tag}>{line(block.line)}</{tag}>"


def listing(facts: Facts) -> str:
    """Lines under their labels."""
    return (
        f"<dl>{''.join(f'<dt>{text(label)}</dt><dd>{paragraphs(lines)}</dd>' for label, lines in facts)}</dl>"
    )


def paragraphs(lines: Iterable[Line]) -> str:
    """A paragraph for each line."""
    return "".join(f"<p>{line(each)}</p>" for each in lines)


def line(spans: Line) -> str:
    """Words, formulas and code."""
    return "".join(map(span, spans))


def span(part: Span) -> str:
    """A formula that will not typeset is shown as its LaTeX."""
    match part:
        case Math(atoms, display):
            with suppress(LatexError):
                return _PRIME.sub(' class="prime"', atoms_to_html(atoms, display))
            return span(Code(str(part)))
        case Code(code):
            return f"<code>{escape(code)}</code>"
        case Mention(claim, label):
            return f"<code>{text(claim.id)}</code>" + (f" {badge(label)}" if label else "")
    return escape(part)


def badge(label: str) -> str:
    """A status, with its mark and its colour."""
    return f'<span class="badge {label}">{label}</span>'


def text(words: str) -> str:
    """Anyone's words, for an element or an attribute."""
    return escape(visible(words))
