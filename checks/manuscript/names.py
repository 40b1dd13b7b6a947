"""What a reader calls the parts of a manuscript and their steps, and the ids that follow from it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from .document import Block, Display, Row
from .steps import Link, Step


def part_of(block: Block) -> Block:
    """The result, or else the proof, section or document, under which a block's steps are counted."""
    for outer in block.lineage():
        if outer.kind in ("result", "proof", "section") or outer.parent is None:
            return outer.proves or outer
    return block


def name_of(part: Block) -> str:
    """Such as "Lemma 2". A part with no number and no label is known by its place."""
    if part.kind == "document":
        return "Outside any section"
    name = part.name or part.kind.capitalize()
    return name if " " in name or part.labels else f"{name} at {part.token.file.name}:{part.token.line}"


def title_of(part: Block) -> str:
    """Such as "Lemma 2 (lem:descent)"."""
    return f"{name_of(part)} ({part.labels[0]})" if part.labels else name_of(part)


def named_row(link: Link) -> Row | None:
    """The link's row if that has a number or a label, and else the next one of its display that has."""
    return _named_rows(link.formula).get(link.row) if isinstance(link.formula, Display) else None


@lru_cache(maxsize=1)  # the links of a display come one after another
def _named_rows(display: Display) -> dict[Row | None, Row | None]:
    named, following = {}, None
    for row in reversed(display.rows):
        named[row] = following = row if row.number or row.labels else following
    return named


def citation_of(step: Step) -> str:
    """Such as "(3), eq:decrease, in the proof of Lemma 2"."""
    row, part = named_row(step.link), part_of(step.block)
    names = [f"({row.number})" if row.number else "", *row.labels[:1]] if row else []
    if row is not None and row is not step.link.row:
        names = [f"on the way to {', '.join(filter(None, names))}"]
    if part.name and part.kind != "proof":
        stated = part.kind == "result" and part in step.block.lineage()
        in_proof = step.purpose != "conclusion" and any(b.proves is part for b in step.block.lineage())
        within = "the proof of " if in_proof else "the statement of " if stated else ""
        names.append(f"in {within}{part.name}")
    return ", ".join(filter(None, names))


def ids_of(steps: Sequence[Step]) -> Iterator[str]:
    """``PART/FORMULA``, and ``.2`` for the second link of several. Labels go before numbers, and no id
    holds a line, so an edit changes few of them."""
    parts: dict[Block, str] = {}
    unnumbered: dict[object, str] = {}
    taken: Counter[object] = Counter()
    stems = []
    for step in steps:
        part, row, formula = part_of(step.block), named_row(step.link), step.link.formula
        if part not in parts:
            name = slug(part.labels[0] if part.labels else (part.name or part.kind).lower())
            taken[name] += 1
            parts[part] = name if taken[name] == 1 else f"{name}~{taken[name]}"
        if row is not None:
            name = slug(row.labels[0] if row.labels else f"eq-{row.number}")
        elif step.purpose == "conclusion":
            name = "statement"
        elif (name := unnumbered.get(formula)) is None:
            kind = "display" if isinstance(formula, Display) else "inline"
            taken[part, kind] += 1
            name = unnumbered[formula] = f"{kind}-{taken[part, kind]}"
        stems.append(f"{parts[part]}/{name}")
    links, ids = Counter(stems), set()
    for stem in stems:
        taken[stem] += 1
        name = stem if links[stem] == 1 else f"{stem}.{taken[stem]}"
        while name in ids:  # the first link of (2) and the only link of (2.1)
            name += "~"
        ids.add(name)
        yield name


def slug(text: str) -> str:
    """One word that a shell, a terminal and an id all take as it is."""
    return re.sub(r"[^\w:.+-]+", "-", text).strip("-") or "_"
