"""The tree of blocks that sections, environments and items make of the expanded tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ....theory.notation.tex.environments import DISPLAYS
from ....theory.notation.tex.expansion import refusal
from ....theory.notation.tex.lexing import DAMAGED, Report
from ....theory.notation.tex.stream import Stream, text_of
from ....theory.notation.tex.tokens import Token
from ..document import Block, Display, Document, Piece, Word
from .counters import COMMANDS, HEADINGS, Counters, styled
from .displays import display_of
from .formulas import displayed, marker
from .inclusion import END_OF_STYLE, STYLE
from .theorems import DECLARATIONS, Theorem, declared, undeclared
from .words import PARAGRAPH, Prose, pieces_of, words_of

MOST_NESTED_BLOCKS = 60
_LISTS = ("itemize", "enumerate", "description", "list", "enum", "item")
"""How the names of lists end."""
_FLOATS = frozenset({"figure", "table", "wrapfigure", "wraptable", "sidewaystable", "tabular", "longtable"})
_ARGUMENTS = {"minipage": 1, "multicols": 1, "list": 2, "adjustwidth": 2, "spacing": 1, "subfigure": 1}


@dataclass
class _Open:
    """An environment, a section or an item that has not ended."""

    environment: str
    """Empty for what has no ``\\end`` of its own."""
    token: Token
    block: Block
    """The one that takes its pieces."""
    level: int | None = None
    """Of a section."""
    items: int = 0
    is_authors: bool = False


class Builder:
    """Reads the tokens once. It leaves hand-made headings and the ties of proofs to their results."""

    def __init__(self, tokens: Sequence[Token], place: Token, report: Report) -> None:
        self.document = Document(place.file.name, Block("document", place))
        self.restatements: dict[Token, Block] = {}
        """The results that are stated again, by the paragraph mark that stands for each."""
        self.report, self.stream = report, Stream(tokens)
        self.prose, self.counters = Prose(self.stream, report), Counters()
        self.theorems: dict[str, Theorem] = {}
        self._open = [_Open("document", place, self.document.body)]
        self._is_silent = int(any(token.text == "\\begin{document}" for token in tokens))
        self._restatable: dict[str, Block] = {}
        self._subequations: list[list[str]] = []
        self._postponed: list[Block] = []
        """The footnotes and floats that wait for the end of their paragraph."""
        self._commands: dict[str, Callable[[Token], object]] = {
            **{f"\\{name}": self._heading for name in HEADINGS},
            **{"\\item": self._item, "\\label": self._label, "\\caption": self._caption},
            **{"\\footnote": self._footnote, "\\footnotetext": self._footnote},
            "\\[": lambda token: self._display("displaymath", token, "\\]"),
        }

    @property
    def block(self) -> Block:
        return self._open[-1].block

    def build(self) -> Document:
        stream = self.stream
        while stream:
            token = stream.pop()
            text = token.text
            if text[0] == "\\" and self._declaration(token):
                continue
            if self._is_silent and text[0] != "%":
                continue
            if text in self._commands:
                self._commands[text](token)
            elif text == "$" and stream.peek() == "$":
                stream.pop()
                self._display("displaymath", token, "$")
            else:
                self._add(self.prose.pieces(token))
                if text[-1] == "}":
                    self._environment(token)
        self._close(1, is_expected=False)
        self._release()
        return self.document

    def _declaration(self, token: Token) -> bool:
        """Obeys a command that counts in the preamble too."""
        text, stream = token.text, self.stream
        if text in COMMANDS:
            self.counters.obey(text, stream)
        elif text in DECLARATIONS:
            self.theorems.update([declared(text, stream, self.counters)])
        elif text in ("\\title", "\\icmltitle"):
            stream.optional()
            self.document.title = pieces_of(stream.argument()) or self.document.title
        elif text == "\\documentclass":
            stream.argument()
        elif text in (STYLE, END_OF_STYLE, "\\begin{document}"):
            self._is_silent = max(self._is_silent + (1 if text == STYLE else -1), 0)
        else:
            return False
        return True

    def _add(self, pieces: Sequence[Piece]) -> None:
        own = self.block.pieces
        for piece in pieces:
            if not (isinstance(piece, Word) and piece.text == PARAGRAPH):
                own.append(piece)
            elif own and not isinstance(own[-1], Block) and words_of(own[-1:]) != [PARAGRAPH]:
                own.append(piece)
                self._release()

    def _release(self) -> None:
        """Sets the footnotes and floats of the current block down."""
        self.block.pieces += [each for each in self._postponed if each.parent is self.block]
        self._postponed = [each for each in self._postponed if each.parent is not self.block]

    def _start(self, entry: _Open, *, is_postponed: bool = False) -> None:
        if len(self._open) > MOST_NESTED_BLOCKS:
            raise refusal(entry.token, f"environments are nested more than {MOST_NESTED_BLOCKS} deep")
        if entry.block is not self.block:
            entry.block.parent = self.block
            if not is_postponed:
                self._release()
            (self._postponed if is_postponed else self.block.pieces).append(entry.block)
        self._open.append(entry)

    def _close(self, depth: int, *, is_expected: bool = True) -> None:
        """Ends all that is open beyond a depth."""
        while len(self._open) > depth:
            if self._open[-2].block is not self.block:
                self._release()
            entry = self._open.pop()
            if entry.environment and not (is_expected and len(self._open) == depth):
                self.report(entry.token, f"\\begin{{{entry.environment}}} is never ended")
            if entry.environment.rstrip("*") in _FLOATS and not _has_display(entry.block):
                self._postponed = [each for each in self._postponed if each is not entry.block]

    def _environment(self, token: Token) -> None:
        action, name = marker(token.text)
        if action in ("begin", "enter"):
            self._begin(name, token, is_authors=action == "enter")
        elif action in ("end", "leave"):
            self._end(name, token, is_authors=action == "leave")
        elif token.text.startswith("\\restatable{"):
            self._restatable[token.text.partition("{")[2]] = self.block
        elif result := self._restatable.get(token.text.partition("\\restated{")[2]):
            self.block.pieces.append(Word(PARAGRAPH, token))
            self.restatements[token] = result

    def _begin(self, name: str, token: Token, *, is_authors: bool) -> None:
        stream = self.stream
        if name.rstrip("*") in DISPLAYS:
            self.prose.pieces(token._replace(text="}"))
            self._display(name, token, f"\\end{{{name}}}")
        elif name == "math":
            return
        elif theorem := self.theorems.get(name) or undeclared(name):
            self._theorem(theorem, name, token, is_authors=is_authors)
        elif name.rstrip("*") in _FLOATS or name == "footnote":
            block = Block("other", token, name.rstrip("*").capitalize())
            self._start(_Open(name, token, block), is_postponed=True)
        else:
            block = Block("other", token, "Abstract") if name == "abstract" else self.block
            self._start(_Open(name, token, block, is_authors=is_authors))
            if name == "subequations":
                self.counters.begin_subequations()
                self._subequations.append([])
            elif name in ("appendix", "appendices"):
                self.counters.obey("\\appendix", stream)
            elif not is_authors:
                stream.optional()
                for _ in range(_ARGUMENTS.get(name, 0)):
                    stream.argument()

    def _theorem(self, theorem: Theorem, name: str, token: Token, *, is_authors: bool) -> None:
        """The author's own environment often wraps a standard one, and the two are one block."""
        block = self.block
        is_wrapped = self._open[-1].is_authors and block.kind == theorem.kind and not block.pieces
        if not is_wrapped:
            block = Block(theorem.kind, token)
        is_counted = theorem.counter and not is_authors
        block.name = f"{theorem.head} {self.counters.step(theorem.counter)}" if is_counted else theorem.head
        self._start(_Open(name, token, block, is_authors=is_authors))
        if not is_authors:
            self._title(block)

    def _title(self, block: Block) -> None:
        if self.stream.accept("\\label"):
            self._label(block.token)
        title = self.stream.optional()
        if title and block.kind != "algorithm":
            block.title = pieces_of(title, self.report)

    def _end(self, name: str, token: Token, *, is_authors: bool) -> None:
        names = [entry.environment for entry in self._open]
        if name in names[1:]:
            self._close(len(names) - 1 - names[::-1].index(name))
        elif name != "document" and not is_authors:
            self.report(token, f"\\end{{{name}}} ends nothing")
        if name == "subequations" and self._subequations:
            self.counters.end_subequations()
            self._subequations.pop()

    def _heading(self, token: Token) -> None:
        stream, name = self.stream, token.text[1:]
        is_numbered = not stream.accept("*") and "paragraph" not in name
        stream.optional()
        title, level = pieces_of(stream.argument(), self.report), HEADINGS.index(name)
        number = self.counters.step(name) if is_numbered else ""
        level += "paragraph" in name and bool({"step", "case", "part"} & set(words_of(title[:1])))
        holders = [entry for entry in self._open if entry.environment and entry.block.kind != "section"]
        if level > HEADINGS.index("subsection") - (
            len(holders) > 1 and self.block.kind == "proof" and not number
        ) and any(entry.block.kind != "document" for entry in holders):
            heading = [
                piece._replace(emphasised=True) if isinstance(piece, Word) else piece for piece in title
            ]
            self._add([Word(PARAGRAPH, token), *heading, Word(PARAGRAPH, token)])
            return
        outer = [
            depth
            for depth, entry in enumerate(self._open)
            if (
                entry.level < level
                if entry.level is not None
                else entry.environment and self._holds_sections(depth)
            )
        ]
        self._close(outer[-1] + 1, is_expected=False)
        head = name.replace("sub", "").capitalize()
        self._start(
            _Open("", token, Block("section", token, f"{head} {number}" if number else "", title), level)
        )

    def _holds_sections(self, depth: int) -> bool:
        """Whether what is open there makes no block of its own, as a change of font does not."""
        return depth == 0 or (
            self._open[depth].block is self._open[depth - 1].block
            and self._open[depth].block.kind in ("document", "section")
        )

    def _item(self, token: Token) -> None:
        label = self.stream.optional()
        if self.block.kind == "item" and not self._open[-1].environment:
            self._close(len(self._open) - 1)
        entry = self._open[-1]
        if not entry.environment.rstrip("*").endswith(_LISTS) or entry.environment == "trivlist":
            heading = pieces_of(label or (), self.report)
            self._add([Word(PARAGRAPH, token)])
            self._add(
                [each._replace(emphasised=True) if isinstance(each, Word) else each for each in heading]
            )
            return
        entry.items += label is None
        depth = sum("enum" in each.environment for each in self._open)
        counted = styled(entry.items, "\\alph" if depth == 2 else "\\arabic") * ("enum" in entry.environment)
        name = counted if label is None else self.counters.printed(text_of(label))
        self._start(_Open("", token, Block("item", token, name, pieces_of(label or (), self.report))))

    def _label(self, token: Token) -> None:
        self.stream.optional()
        label = self.stream.name()
        if self._open[-1].environment == "subequations":
            self._subequations[-1].append(label)
        elif self.block.kind != "document":
            self.block.labels += (label,)
            self.document.labels[label] = self.block

    def _caption(self, token: Token) -> None:
        self.stream.optional()
        caption = self.stream.argument()
        self.block.title = self.block.title or pieces_of(caption, self.report)
        for index, each in enumerate(caption):
            if each.text == "\\label":
                self.stream.push([each, *token.spelling("{", *Stream(caption[index + 1 :]).name(), "}")])
                break

    def _footnote(self, token: Token) -> None:
        self.stream.optional()
        text = self.stream.argument()
        self.stream.push([*token.spelling("\\begin{footnote}"), *text, *token.spelling("\\end{footnote}")])

    def _display(self, name: str, token: Token, closing: str) -> None:
        tokens = displayed(self.stream, token, closing, self.report)
        if tokens is None:
            self._add([Word(DAMAGED, token)])
            return
        for label in self._subequations[-1] if self._subequations else ():
            tokens = [*token.spelling("\\label", "{", *label, "}"), *tokens]
        if self._subequations:
            self._subequations[-1].clear()
        display = display_of(name, tokens, token, self.counters, self.report)
        self.document.labels.update({label: row for row in display.rows for label in row.labels})
        self._add([display] if display.rows else [])
        self._add([Word(each.text, each) for each in tokens if each.text[0] == "%"])


def _has_display(block: Block) -> bool:
    return any(isinstance(piece, Display) for _, piece in block.walk())
