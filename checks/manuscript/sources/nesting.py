"""The environments, sections and items that are open, and the blocks that take their pieces."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ....theory.notation.tex.expansion import refusal
from ....theory.notation.tex.lexing import Report
from ....theory.notation.tex.tokens import Token
from ..document import Block, Piece, Word
from .counters import HEADINGS
from .words import END_OF_PROOF, PARAGRAPH, words_of

MOST_NESTED = 60


@dataclass
class Open:
    """An environment, a section or an item that has not ended. Several may share one block."""

    token: Token
    block: Block
    environment: str = ""
    level: int | None = None
    """Of a section."""
    items: int = 0
    item_format: str = ""


class Nesting:
    """Footnotes and floats wait for the end of their paragraph, so that they break no sentence."""

    def __init__(self, body: Block, report: Report) -> None:
        self.open = [Open(body.token, body, level=-1)]
        self._report = report
        self._postponed: dict[Block, list[Block]] = defaultdict(list)
        self._interrupted: list[Open] = []
        r"""Environments that were closed before their ``\end``, which may yet come."""

    @property
    def block(self) -> Block:
        return self.open[-1].block

    def add(self, pieces: Sequence[Piece]) -> None:
        own = self.block.pieces
        for piece in pieces:
            if not (isinstance(piece, Word) and piece.text in (PARAGRAPH, END_OF_PROOF)):
                own.append(piece)
            elif piece.text == END_OF_PROOF:
                own.append(piece)
                self.end_headed_proof(if_bare=False)
            elif own and not isinstance(own[-1], Block) and words_of(own[-1:]) != [PARAGRAPH]:
                own.append(piece)
                self._release()

    def postpone(self, block: Block) -> None:
        self._postponed[self.block].append(block)

    def _release(self) -> None:
        self.block.pieces += self._postponed.pop(self.block, ())

    def start(self, entry: Open, *, is_placed: bool = True) -> None:
        if len(self.open) > MOST_NESTED:
            raise refusal(entry.token, f"environments are nested more than {MOST_NESTED} deep")
        if entry.block is not self.block:
            entry.block.parent = self.block
            if is_placed:
                self._release()
                self.block.pieces.append(entry.block)
        self.open.append(entry)

    def close(self, depth: int) -> None:
        """Ends all that is open beyond a depth."""
        while len(self.open) > depth:
            if self.open[-2].block is not self.block:
                self._release()
            if (entry := self.open.pop()).environment:
                self._interrupted.append(entry)

    def end(self, environment: str) -> Open | None:
        """The innermost environment of this name, which ends with all that is within it."""
        names = [entry.environment for entry in self.open]
        if environment in names:
            self.close(len(names) - 1 - names[::-1].index(environment))
        for index in range(-1, -min(len(self._interrupted), MOST_NESTED) - 1, -1):
            if self._interrupted[index].environment == environment:
                return self._interrupted.pop(index)
        return None

    def end_sections(self, level: int) -> None:
        """Makes way for a heading. An environment without a block, such as a change of font, may go on."""
        depth = max(i for i, entry in enumerate(self.open) if entry.level is not None and entry.level < level)
        while depth + 1 < len(self.open) and self.open[depth + 1].block is self.open[depth].block:
            depth += 1
        self.close(depth + 1)

    def end_headed_proof(self, *, if_bare: bool) -> None:
        r"""Ends a ``\paragraph`` that is headed "Proof", perhaps only if its heading says no more."""
        for depth in reversed(range(len(self.open))):
            level, words = self.open[depth].level, words_of(self.open[depth].block.title)
            if level is None or level < HEADINGS.index("paragraph"):
                return
            if words[:1] == ["proof"] and (not if_bare or words[1:] in ([], ["."], [":"])):
                self.close(depth)
                return

    def finish(self) -> None:
        self.close(1)
        self._release()
        for entry in self._interrupted:
            self._report(entry.token, f"\\begin{{{entry.environment}}} is never ended")
