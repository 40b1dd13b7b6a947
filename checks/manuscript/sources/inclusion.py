r"""The expansion of a root file, with all that it takes in by ``\input``, ``\usepackage`` and their kin."""

import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ....theory.notation.tex.expansion import Expander, Primitive, Runaway, refusal
from ....theory.notation.tex.lexing import DAMAGED, lex
from ....theory.notation.tex.macros import Macro
from ....theory.notation.tex.packages import CLASSES, FIXED, KNOWN_PACKAGES, PACKAGES, standard_meanings
from ....theory.notation.tex.stream import END_OF_FILE, text_of
from ....theory.notation.tex.tokens import File, Token
from ..document import Notice
from .annotations import COMMENT
from .files import MOST_TEXT, Files

STYLE, END_OF_STYLE = "\\style file", "\\end of style file"
"""They enclose the output of a style file, in which only declarations count."""
MOST_NESTED_FILES = 30
_BEGIN_DOCUMENT = ("\\begin", "{", *"document", "}")
_PICTURES = (".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".pstex_t", ".bbl")
_SYSTEM_FILES = frozenset({"glyphtounicode", "epsf", "xy", "amssym", "amssym.def"})


class _Open(NamedTuple):
    name: str
    directory: str
    """Where its inputs are sought first."""
    is_style: bool
    place: Token
    """Of the command that reads it."""
    groups: int
    """How many were open there."""


class Inclusion:
    """Follows the inputs of one root file, and gathers the faults of its source."""

    def __init__(self, files: Files, root: str) -> None:
        self.files, self.root, self.base = files, root, posixpath.dirname(root)
        self.notices: list[Notice] = []
        self._open: list[_Open] = []
        self._size = 0
        self._has_class = False
        commands = {
            "input include subfile @input InputIfFileExists": self._input,
            "import subimport inputfrom subinputfrom includefrom subincludefrom": self._import,
            "usepackage RequirePackage": self._packages,
            "documentclass documentstyle LoadClass": self._class,
            "IfFileExists": self._if_exists,
            "endinput ProvidesExplPackage ProvidesExplClass": lambda expander, token: expander.stream.rest(),
            "excludecomment excludeversion": self._exclude,
        }
        self._commands = {
            f"\\{name}": Primitive(run) for names, run in commands.items() for name in names.split()
        }
        self._commands[END_OF_FILE] = Primitive(self._close)
        self.expander = Expander(standard_meanings() | self._commands, self._report, FIXED)

    def tokens(self) -> list[Token]:
        place = Token("", File("", self.shown(self.root)), 0)
        self._read(self.root, place, self.base)
        while True:
            try:
                return self.expander.run()
            except Runaway:
                if not self._open or not self._open[-1].is_style:
                    raise
                style = self._open[-1]
                self.note(style.place, f"only the start of {self.shown(style.name)} could be read")
                self.expander.stream.rest()

    def expanded(self, texts: Sequence[str]) -> list[str]:
        """Annotations, with the macros that hold at the end of the manuscript. They input nothing."""
        known = self.expander.meanings.items()
        meanings = {name: meaning for name, meaning in known if meaning not in self._commands.values()}
        expander = Expander(meanings, lambda token, message: None, FIXED)
        return [_expanded(text, expander) for text in texts]

    def shown(self, name: str) -> str:
        return posixpath.relpath(f"/{name}", f"/{self.base}")

    def note(self, token: Token, message: str) -> None:
        self.notices.append(Notice(token.file.name, token.line, message))

    def _report(self, token: Token, message: str) -> None:
        """A style file is full of TeX that is not modelled, and none of it is the author's fault."""
        if not (self._open and self._open[-1].is_style):
            self.note(token, message)

    def _find(self, token: Token, name: str, suffix: str, *, is_optional: bool = False) -> str | None:
        """It is sought beside the root file, or where an import has moved to, and then in likely places."""
        if "\\" in name:  # it holds a command that could not be expanded
            return None
        current = self._open[-1]
        for directory in (current.directory, self.base, "", posixpath.dirname(current.name)):
            for ending in (suffix, "") if suffix == ".tex" else (suffix,):
                found = posixpath.normpath(posixpath.join(directory, name + ending))
                if not self.files.escapes(found):
                    if self.files.has(found):
                        return found
                elif directory == current.directory and not is_optional:
                    advice = "; name a folder that holds both" * bool(self.files.folder)
                    raise refusal(token, f"{name} lies outside the manuscript's folder{advice}")
        return None

    def _read(self, name: str, token: Token, directory: str | None = None, *, is_style: bool = False) -> None:
        directory = self._open[-1].directory if directory is None else directory
        names = [each.name for each in self._open]
        if name in names:
            loop = " -> ".join(map(self.shown, [*names[names.index(name) :], name]))
            raise refusal(token, f"these files input each other without end: {loop}")
        if len(names) > MOST_NESTED_FILES:
            raise refusal(token, f"inputs are nested more than {MOST_NESTED_FILES} deep")
        text = self.files.read(name)
        self._size += len(text) + 500
        if self._size > MOST_TEXT + 500:
            raise refusal(token, f"the inputs come to more than {MOST_TEXT >> 20} MiB, which is the limit")
        self._open.append(_Open(name, directory, is_style, token, len(self.expander.groups)))
        self.expander.output += token.spelling(STYLE) * is_style
        tokens = lex(text, self.shown(name), self._report, COMMENT)
        self.expander.read([*tokens, *token.spelling(END_OF_FILE)])

    def _close(self, expander: Expander, token: Token) -> None:
        if (file := self._open.pop()).is_style:
            expander.output += token.spelling(END_OF_STYLE)
            del expander.groups[file.groups :]
            expander.formula = ""

    def _name(self) -> str:
        stream = self.expander.stream
        if stream.sees("{"):
            return text_of(self.expander.expanded(stream.argument())).strip('"')
        stream.skip_spaces()
        letters = []
        while re.fullmatch(r"[^\s\\{}%]", stream.peek()):
            letters.append(stream.pop())
        return text_of(letters)

    def _input(self, expander: Expander, token: Token, directory: str = "") -> None:
        name, current = directory + self._name(), self._open[-1]
        is_optional = token.text == "\\InputIfFileExists"
        found = self._find(token, name, ".tex", is_optional=is_optional or name.endswith(_PICTURES))
        if is_optional:
            self._choose(token, found)
        if name.endswith(_PICTURES) or (found is None and name in _SYSTEM_FILES):
            return
        if found:
            is_moved = directory or token.text == "\\subfile"
            is_style = current.is_style or found.endswith((".sty", ".cls"))
            expander.output += token.spelling("\\par") * (token.text == "\\include")
            self._read(found, token, posixpath.dirname(found) if is_moved else None, is_style=is_style)
        elif not is_optional:
            self._report(token, f"the file {name} is missing")
            expander.output += token.spelling("\\par", DAMAGED, "\\par")

    def _import(self, expander: Expander, token: Token) -> None:
        expander.stream.accept("*")
        self._input(expander, token, posixpath.join(self._name(), ""))

    def _if_exists(self, expander: Expander, token: Token) -> None:
        name = self._name()
        is_known = name.removesuffix(".sty") in KNOWN_PACKAGES
        self._choose(token, name if is_known else self._find(token, name, ".tex", is_optional=True))

    def _choose(self, token: Token, found: str | None) -> None:
        present, absent = self.expander.stream.argument(), self.expander.stream.argument()
        self.expander.insert(present if found else absent, token)

    def _packages(self, expander: Expander, token: Token) -> None:
        expander.stream.optional()
        name, _, others = self._name().partition(",")
        if others:
            expander.insert(token.spelling(token.text, "{", *others, "}"), token)
        if not (name := name.strip()) or f"\\ver@{name}" in expander.defined:
            return
        expander.define(f"\\ver@{name}", Macro(), is_global=True)
        found = None if name in KNOWN_PACKAGES else self._find(token, name.removesuffix(".sty"), ".sty")
        if found:
            self._read(found, token, is_style=True)
        elif name in PACKAGES:
            expander.read(lex(PACKAGES[name], name, self._report))
        elif name not in KNOWN_PACKAGES:
            self._report(token, f"the package {name} is unknown, so its commands are not expanded")

    def _class(self, expander: Expander, token: Token) -> None:
        stream = expander.stream
        options, name = text_of(stream.optional() or ()), self._name()
        if token.text != "\\LoadClass" and self._has_class:  # a whole document within another gives its body
            stream.until(_BEGIN_DOCUMENT, long=True)
            stream.push(stream.environment("document") or ())
            return
        self._has_class = True
        if f"\\ver@{name}" not in expander.defined and (found := self._find(token, name, ".cls")):
            expander.define(f"\\ver@{name}", Macro(), is_global=True)
            self._read(found, token, is_style=True)
        elif name == "subfiles":
            self._borrow_preamble(token, options)
        elif code := next((code for names, code in CLASSES.items() if re.fullmatch(names, name)), ""):
            expander.read(lex(code, name, self._report))

    def _borrow_preamble(self, token: Token, main: str) -> None:
        """A subfile that is read alone has the preamble of its main file."""
        if found := self._find(token, main, ".tex", is_optional=True):
            self._has_class = False
            self._read(found, token, posixpath.dirname(found))
            stream = self.expander.stream
            preamble = stream.until(_BEGIN_DOCUMENT, long=True)
            stream.rest()
            stream.push(preamble or ())

    def _exclude(self, expander: Expander, token: Token) -> None:
        expander.define(f"\\skip {self._name()}", Macro(), is_global=True)


def _expanded(text: str, expander: Expander) -> str:
    expander.output, expander.formula = [], ""
    expander.read(lex(text, "an annotation", expander.report))
    texts = [token.text for token in expander.run()]
    pairs = pairwise([*texts, ""])
    return "".join(each + " " * (each[1:].isalpha() and after[:1].isalpha()) for each, after in pairs)
