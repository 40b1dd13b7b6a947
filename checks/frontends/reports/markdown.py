"""A report in CommonMark, with mathematics between dollar signs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

from ..typeset import Code, Line, Math, Mention, Span, visible
from .outline import Block, Heading, Listing, Numbered

# Markup, and what viewers turn into links or emoji.
_ACTIVE = re.compile(r"[\\`*_\[\]<>&#$|~^{}@]|:(?=//|[\w+-]{1,60}:)|(?<=www)\.", re.IGNORECASE)
_BLOCK_MARKER = re.compile(r"^([0-9]+(?=[.)])|(?=[-+=:%]))")
# A viewer without mathematics reads a formula as Markdown, where it must not be a tag.
_IN_MATH = {"<": r"\lt ", ">": r"\gt ", "*": r"\ast "}


def render(blocks: Iterable[Block]) -> str:
    """The whole file."""
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Listing):
        return "\n".join(
            f"- **{label}:** " + "  \n  ".join(map(_line, lines)) for label, lines in block.facts
        )
    if isinstance(block, Numbered):
        return "\n\n".join(
            f"{number}. " + f"  \n{' ' * len(f'{number}. ')}".join(map(_line, lines))
            for number, lines in enumerate(block.items, start=1)
        )
    return ("#" * block.level + " " if isinstance(block, Heading) else "") + _line(block.line)


def _line(line: Line) -> str:
    # Neighbouring words are escaped together, and neighbouring formulas are kept apart.
    runs = groupby(line, key=lambda span: isinstance(span, str))
    text = "".join(
        _span("".join(map(str, spans))) if words else " ".join(map(_span, spans)) for words, spans in runs
    )
    return _BLOCK_MARKER.sub(r"\1\\", text.strip())


def _span(span: Span) -> str:
    match span:
        case Math():
            latex = re.sub("|".join(map(re.escape, _IN_MATH)), lambda m: _IN_MATH[m[0]], str(span))
            return f"${latex}{{}}$" if latex.endswith(" ") else f"${latex}$"
        case Code(text):
            fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
            padding = " " * ("`" in text or not text)
            return fence + padding + text + padding + fence
        case Mention(claim, label):
            return _span(Code(visible(claim.id))) + (f" ({label})" if label else "")
    return _ACTIVE.sub(r"\\\g<0>", span)
