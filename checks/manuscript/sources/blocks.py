"""The tree of blocks that sections, environments and items make of the expanded tokens."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from ....theory.notation.tex.environments import DISPLAYS
from ....theory.notation.tex.lexing import DAMAGED, Report
from ....theory.notation.tex.stream import Stream, text_of
from ....theory.notation.tex.tokens import Token
from ..document import Block, Display, Document, Piece, Word
from .counters import COMMANDS, HEADINGS, Counters, item_format, styled
from .displays import display_of
from .formulas import displayed, marker
from .inclusion import END_OF_STYLE, STYLE
from .nesting import Nesting, Open
from .theorems import DECLARATIONS, Theorem, declared, undeclared
from .words import PARAGRAPH, Prose, emphasised, pieces_of, words_of

_LIST = re.compile(r".*(itemize|enumerate|description|enum|item)\*?|list")
_FLOAT = re.compile(r"(wrap|sideways|long)?(figure|table|tabular[xy]?|footnote)\*?")
_ARGUMENTS = {"minipage": 1, "multicols": 1, "list": 2, "adjustwidth": 2, "spacing": 1, "subfigure": 1}


class Builder:
    """Reads the tokens once. It leaves hand-made headings, and the ties of proofs to their results."""

    def __init__(self, tokens: Sequence[Token], place: Token, report: Report) -> None:
        self.document = Document(place.file.name, Block("document", place))
        self.restatements: dict[Token, Block] = {}
        """The results that are stated again by a command, by the paragraph mark that stands for each."""
        self._report, self._stream = report, Stream(tokens)
        self._prose, self._counters = Prose(self._stream, report), Counters()
        self._nesting = Nesting(self.document.body, report)
        self._theorems: dict[str, Theorem] = {}
        self._preambles = int(any(token.text == "\\begin{document}" for token in tokens))
        """How many preambles and style files are open. Only declarations count in those."""
        self._restatable: dict[str, Block] = {}
        self._shared_labels: tuple[str, ...] = ()
        """Those of the ``subequations`` that is open."""
        self._commands: dict[str, Callable[[Token], object]] = {
            **{f"\\{name}": self._heading for name in HEADINGS},
            **{"\\item": self._item, "\\label": self._label, "\\caption": self._caption},
            **{"\\footnote": self._footnote, "\\footnotetext": self._footnote},
            "\\[": lambda token: self._display("displaymath", token, "\\]"),
        }

    def build(self) -> Document:
        stream = self._stream
        while stream:
            token = stream.pop()
            text = token.text
            if (text[0] == "\\" and self._declaration(text)) or (self._preambles and text[0] != "%"):
                continue
            if text in self._commands:
                self._commands[text](token)
            elif text == "$" and stream.peek() == "$":
                stream.pop()
                self._display("displaymath", token, "$")
            elif text[-1] == "}" and text[0] == "\\":
                self._environment(token)
            elif text != " ":
                self._nesting.add(self._prose.pieces(token))
        self._nesting.finish()
        return self.document

    def _declaration(self, command: str) -> bool:
        """Obeys a command that counts in the preamble too."""
        stream = self._stream
        if command in COMMANDS:
            self._counters.obey(command, stream)
        elif command in DECLARATIONS:
            self._theorems.update([declared(command, stream, self._counters)])
        elif command in ("\\title", "\\icmltitle"):
            stream.optional()
            self.document.title = pieces_of(stream.argument()) or self.document.title
        elif command in (STYLE, END_OF_STYLE, "\\begin{document}"):
            self._preambles = max(self._preambles + (1 if command == STYLE else -1), 0)
        else:
            return False
        return True

    def _environment(self, token: Token) -> None:
        action, name = marker(token.text)
        if action == "begin" and name.rstrip("*") in DISPLAYS:
            self._display(name, token, f"\\end{{{name}}}")
            return
        self._nesting.add(self._prose.pieces(token))
        if action in ("begin", "enter") and name != "math":
            self._begin(name, token, has_arguments=action == "begin")
        elif action in ("end", "leave") and name != "document":
            self._end(name, token)
        elif action == "restatable":
            self._restatable[name] = self._nesting.block
        elif action == "restated" and name in self._restatable:
            self._nesting.block.pieces.append(Word(PARAGRAPH, token))
            self.restatements[token] = self._restatable[name]

    def _begin(self, name: str, token: Token, *, has_arguments: bool) -> None:
        stream, nesting = self._stream, self._nesting
        if theorem := self._theorems.get(name) or undeclared(name):
            self._theorem(theorem, name, token, has_arguments=has_arguments)
            return
        is_float = bool(_FLOAT.fullmatch(name))
        is_apart = is_float or name == "abstract"
        block = Block("other", token, name.rstrip("*").capitalize()) if is_apart else nesting.block
        entry = Open(token, block, name)
        nesting.start(entry, is_placed=not is_float)
        if name == "subequations":
            self._counters.begin_subequations()
        elif name in ("appendix", "appendices"):
            self._counters.obey("\\appendix", stream)
        elif has_arguments and name != "footnote":
            options = text_of(stream.optional() or ())
            if "enum" in name:
                entry.item_format = item_format(options, sum(bool(each.item_format) for each in nesting.open))
            for _ in range(_ARGUMENTS.get(name, 0)):
                stream.argument()

    def _theorem(self, theorem: Theorem, name: str, token: Token, *, has_arguments: bool) -> None:
        """An environment that only wraps another of its kind makes one block with it."""
        if theorem.kind == "result":
            self._nesting.end_headed_proof(if_bare=True)
        block = self._nesting.block
        if block.kind != theorem.kind or (block.pieces and block.kind != "algorithm"):
            block = Block(theorem.kind, token, theorem.head, theorem.title)
        if theorem.counter and (has_arguments or name in self._theorems):
            block.name = f"{theorem.head} {self._counters.step(theorem.counter)}"
        elif name in self._theorems:
            block.name = theorem.head
        self._nesting.start(Open(token, block, name))
        if self._stream.accept("\\label"):
            self._label(token)
        if (title := self._stream.optional()) and block.kind != "algorithm":
            block.title += self._title(title)

    def _end(self, name: str, token: Token) -> None:
        entry = self._nesting.end(name)
        if entry is None:
            if token.text.startswith("\\end"):
                self._report(token, f"{token.text} ends nothing")
        elif name == "subequations":
            self._counters.end_subequations()
            self._shared_labels = ()
        elif _FLOAT.fullmatch(name) and entry.block.parent is self._nesting.block:
            pieces = (piece for _, piece in entry.block.walk())
            if name == "footnote" or any(isinstance(piece, Display | Block) for piece in pieces):
                self._nesting.postpone(entry.block)

    def _heading(self, token: Token) -> None:
        stream, nesting, name = self._stream, self._nesting, token.text[1:]
        is_numbered = not stream.accept("*") and "paragraph" not in name
        stream.optional()
        title, level = self._title(stream.argument()), HEADINGS.index(name)
        number = self._counters.step(name) if is_numbered else ""
        is_minor = level > HEADINGS.index("subsection" if is_numbered else "section")
        if is_minor and nesting.block.kind not in ("document", "section"):  # it divides a proof, say
            nesting.add([Word(PARAGRAPH, token), *emphasised(title), Word(PARAGRAPH, token)])
            return
        level += "paragraph" in name and words_of(title[:1]) in (["step"], ["case"], ["part"])
        nesting.end_sections(level)
        printed = f"{name.replace('sub', '').capitalize()} {number}" if number else ""
        nesting.start(Open(token, Block("section", token, printed, title), level=level))

    def _item(self, token: Token) -> None:
        nesting, label = self._nesting, self._stream.optional()
        if nesting.block.kind == "item" and not nesting.open[-1].environment:
            nesting.close(len(nesting.open) - 1)
        entry, title = nesting.open[-1], pieces_of(label or (), self._report)
        if not _LIST.fullmatch(entry.environment):  # an environment may print its head by an item
            nesting.add([Word(PARAGRAPH, token), *emphasised(title)])
            return
        entry.items += label is None
        name = re.sub(r"(\\[A-Za-z]+)\*", lambda style: styled(entry.items, style[1]), entry.item_format)
        name = self._counters.printed(name if label is None else text_of(label))
        nesting.start(Open(token, Block("item", token, name, title)))

    def _label(self, token: Token) -> None:
        self._stream.optional()
        label, block = self._stream.name(), self._nesting.block
        if self._nesting.open[-1].environment == "subequations":
            self._shared_labels += (label,)
        elif block.kind != "document":
            block.labels += (label,)
            self.document.labels[label] = block

    def _caption(self, token: Token) -> None:
        self._stream.optional()
        caption, block = self._title(self._stream.argument()), self._nesting.block
        block.title = block.title or caption

    def _title(self, tokens: list[Token]) -> tuple[Piece, ...]:
        """A label within a title is read next, as if it came after."""
        inner = Stream(tokens)
        if inner.until(["\\label"]) is not None:
            self._stream.push(tokens[0].spelling("\\label", "{", *inner.name(), "}"))
        return pieces_of(tokens, self._report)

    def _footnote(self, token: Token) -> None:
        self._stream.optional()
        text = self._stream.argument()
        self._stream.push([*token.spelling("\\begin{footnote}"), *text, *token.spelling("\\end{footnote}")])

    def _display(self, name: str, token: Token, closing: str) -> None:
        tokens = displayed(self._stream, token, closing, self._report)
        if tokens is None:
            self._nesting.add([Word(DAMAGED, token)])
            return
        display = display_of(name, tokens, token, self._counters, self._report)
        if self._shared_labels:
            rows = tuple(replace(row, labels=row.labels + self._shared_labels) for row in display.rows)
            display = replace(display, rows=rows)
        self.document.labels.update({label: row for row in display.rows for label in row.labels})
        self._nesting.add([Word(each.text, each) for each in tokens if each.text[0] == "%"])
        self._nesting.add([display] if display.rows else [])
