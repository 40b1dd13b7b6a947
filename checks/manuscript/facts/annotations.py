"""Where each of the user's annotations applies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..document import Annotation, Block, Display, Document, Notice, Row
from ..prose.annotations import instruction
from ..prose.assertions import Instruction, Sentence


@dataclass
class Annotations:
    labelled: dict[Block | Row, list[tuple[Annotation, Instruction]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    waiting: dict[Block, list[tuple[Annotation, Instruction]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """Those for their own place, until the reading of their block comes to it."""

    def reached(self, block: Block, part: Sentence | Block) -> list[tuple[Annotation, Instruction]]:
        """Those before the end of a sentence or the start of a block, or in a file of their own."""
        tokens = [part.token, *(row.tokens[-1] for row in _rows(part) if row.tokens)]
        last = max(token.line for token in tokens)
        waiting = self.waiting.get(block, [])
        found = [each for each in waiting if each[0].file != part.token.file.name or each[0].line <= last]
        waiting[:] = [each for each in waiting if each not in found]
        return found

    def for_rows(self, sentence: Sentence) -> list[tuple[Annotation, Instruction]]:
        return [each for row in _rows(sentence) for each in self.labelled.get(row, ())]


def annotations_of(document: Document) -> Annotations:
    """One that cannot be read, or whose label is unknown, becomes one of the document's notices."""
    found = Annotations()
    for annotation in document.annotations:
        asked = instruction(annotation)
        if isinstance(asked, Instruction) and not asked.label:
            found.waiting[annotation.block].append((annotation, asked))
        elif isinstance(asked, Instruction) and (target := _target(asked.label, document)):
            found.labelled[target].append((annotation, asked))
        else:
            if isinstance(asked, Instruction):
                asked = Notice(annotation.file, annotation.line, f"nothing is labelled {asked.label}")
            document.notices += [asked] * (asked not in document.notices)
    return found


def _target(label: str, document: Document) -> Block | Row | None:
    if label in document.labels:
        return document.labels[label]
    for _, piece in document.body.walk():
        if isinstance(piece, Block) and piece.name.lower() == label.lower():
            return piece
        for row in piece.rows if isinstance(piece, Display) else ():
            if row.number == label.strip("()"):
                return row
    return None


def _rows(part: Sentence | Block) -> Iterator[Row]:
    for assertion in part.assertions if isinstance(part, Sentence) else ():
        yield from assertion.content.rows if isinstance(assertion.content, Display) else ()
