"""Text to tokens. TeX's rule that an argument without braces is one character is applied here."""

import re
import unicodedata
from fractions import Fraction
from itertools import pairwise

from ..caching import cached_property
from ..terms.tree import PI, Expr, num
from . import names
from .characters import SUBSCRIPTS, SUPERSCRIPTS, VULGAR_FRACTIONS, on_the_line
from .faults import MAX_DEPTH, NotationError, shorten, too_deep
from .functions import CONSTANTS, FUNCTION_NAMES
from .numerals import numeral
from .pieces import Piece
from .scope import Scope
from .series import NO_LIMITS
from .vocabulary import BLACKBOARD, DISPLAYS, IGNORED, REFUSED, SIZES, TERMINALS
from .words import Words

_TOKEN = re.compile(
    r"""[ \t]*+(?:
        (?P<builtin>math\.[A-Za-z][A-Za-z0-9]*)
      | (?P<word>[A-Za-z][A-Za-z0-9]*)
      | (?P<number>(?:[0-9]+(?:\.[0-9]+|\.(?=[eE][-+]?[0-9]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<symbol>\\[A-Za-z]+|\\.|<=>|==>|[<>=!:]=|=>|<>|\*\*|&&|//|\.\.\.|.)
      | $)""",
    re.VERBOSE | re.DOTALL,
)
_LATEX = re.compile(r"[\\$]|\^\{")
_SUM_INDEX = re.compile(
    rf"(?:sum|prod|∑|∏)(?:\\limits|\\nolimits|\^{names.BRACED}|\^\w|\s)*+_\s*+[{{(]([^=]{{1,20}})="
)
_NO_LIMITS = re.compile(r"(?:\\sum|\\prod|∑|∏)(?:\\limits|\s)*+_\s*+(?:[A-Za-z]|\{[^={}]*+\})")
_CALL_INDEX = re.compile(r",\s*+\(?\s*+([A-Za-z]\w*)\s*+[,=]")
_PART = re.compile(r"\s*+(?:\{\s*+\+\s*+\}|\+)")
_ARGUMENT = re.compile(rf"\*?\s*+({names.BRACED})")
_DELIMITER = re.compile(r"\s*+(\||\\vert\b|\.)?")
_ROW_SPACE = re.compile(r"\*?(?:\[\s*+-?[0-9.]+\s*+(?:pt|mm|cm|em|ex|in)\s*+\])?")
_UNBRACED = {"\\rm": re.compile(r"\s*+([A-Za-z]+)"), "\\mathrm": re.compile(r"\s++([A-Za-z])")}
_BRACED_SIGN = re.compile(r"([-+=<>])\}")  # n{-}1, which only tightens the spacing
_DROPPED = frozenset({"\\label", "\\tag", "\\hspace", "\\vspace", "\\phantom", "\\hphantom", "\\vphantom"})
_PLAIN = frozenset({"SIGN", "TIMES", "RELATION", "COMMA", "AND", "OR", "NOT", "BANG"})


class Lexer(Words):
    """One pass over one text."""

    def __init__(self, text: str, scope: Scope, *, latex: bool | None = None) -> None:
        super().__init__(text, scope, latex=bool(_LATEX.search(text)) if latex is None else latex)
        self.brackets: list[int] = []  # for each open bracket, the TeX arguments still due after it
        self.environments: list[str] = []
        self.due = 0  # TeX arguments that the last command still waits for
        self.script = False  # whether the one that is due is a superscript or a subscript

    def run(self) -> list[Piece]:
        """All of the tokens."""
        text, tokens = self.text, self.tokens
        self._find_indices()
        while self.position < len(text):
            if self.position in self.taken:
                self.position = self.taken[self.position]
                continue
            match = _TOKEN.match(text, self.position)
            if match is None or (kind := match.lastgroup) is None:
                break
            start, self.position = match.span(kind)
            spelling = match[kind]
            if self.due and self._argument(kind, spelling, start):
                continue
            if kind == "word":
                self.word(spelling, start)
            elif kind == "builtin":
                self._builtin(spelling.removeprefix("math."), start)
            elif kind == "number":
                self._number(spelling, start)
            elif (
                (meaning := TERMINALS.get(spelling)) and meaning[0] in _PLAIN and spelling not in ("!=", "&&")
            ):
                tokens.append(Piece(meaning[0], meaning[1], start, self.position))
            else:
                self._symbol(spelling, start)
        if self.scope.has_series:
            self._mark_operators()
        if self.environments:
            raise NotationError(f"\\end{{{self.environments[-1]}}} is missing", len(text), len(text))
        return tokens

    def _builtin(self, word: str, start: int) -> None:
        """A built-in name, whatever is declared."""
        if word in FUNCTION_NAMES:
            self.emit("FUNCTION", FUNCTION_NAMES[word], start)
        elif word in CONSTANTS:
            self.emit("NAME", CONSTANTS[word], start)
        elif word in TERMINALS:
            self.emit(*TERMINALS[word], start)
        else:
            raise NotationError(f"{shorten(word)} is not a built-in name", start, self.position)

    def _find_indices(self) -> None:
        text = self.text.lower()
        if "sum" in text or "prod" in text or "∑" in text or "∏" in text:
            self.scope.has_series = True
            if unbounded := _NO_LIMITS.search(self.text):
                raise NotationError(NO_LIMITS, *unbounded.span())
            self.scope.indices.update(map(names.canonical_name, _SUM_INDEX.findall(self.text)))
            if re.search(r"(?:sum|prod|product)\s*+\(", text):
                self.scope.indices.update(set(_CALL_INDEX.findall(self.text)) - CONSTANTS.keys())

    def _mark_operators(self) -> None:
        """A sum with limits written on it is no call: a bracket after it is only its first factor."""
        for token, following in pairwise(self.tokens):
            if token.type == "FUNCTION" and token.value in ("sum", "prod") and following.type != "OPEN":
                token.type = "OPERATOR"

    def _argument(self, kind: str, spelling: str, start: int) -> bool:
        """Read a TeX argument that has no braces. False leaves the token to the usual rules."""
        if spelling in ("{", "(", "[") or spelling.isspace() or spelling in IGNORED or spelling in SIZES:
            return False
        if self.script and spelling == "-":
            return False
        self.due -= 1
        last = self.due == 0
        if kind == "number":
            digits = re.match(r"[0-9]*\.?[0-9]+", spelling)
            if digits and len(digits[0]) > 1 and (last or not spelling[:2].isdigit()):
                raise self.one_character(digits[0], start)
            self.position = start + 1
            self._number(spelling[0], start)
            return True
        if kind == "word":
            if len(spelling) > 1 and (self.scope.matches(spelling) or spelling in FUNCTION_NAMES):
                raise self.one_character(spelling, start)
            self.position = start + 1
            self.word(spelling[0], start)
            return True
        return False

    def _number(self, spelling: str, start: int) -> None:
        if not spelling.isdigit():
            mantissa, e, exponent = re.split("([eE])", spelling + "e")[:3]
            is_factor = e in self.scope.declared or (self.latex and mantissa.isdigit() and e == "e")
            if exponent[:1] in ("+", "-") and mantissa != "1" and is_factor:
                readings = [f"{mantissa}*10^({exponent})", f"{mantissa}*{e} {exponent[0]} {exponent[1:]}"]
                reason = f"{e} may start an exponent or be a factor"
                raise NotationError(reason, start, self.position, readings)
        self.emit("NUMBER", Expr("num", number=numeral(spelling, start, self.position)), start)

    def _symbol(self, spelling: str, start: int) -> None:
        if meaning := TERMINALS.get(spelling):
            self._terminal(*meaning, spelling, start)
        elif spelling in IGNORED or spelling.isspace():
            if spelling == "~" and not self.latex:
                raise NotationError("~ is not read", start, self.position, ["not"])
            if spelling in "\r\n" and not self.latex:
                self.emit("GAP", " ", start)
        elif spelling in names.LETTERS or (spelling[0] == "\\" and spelling[1:] in names.GREEK):
            self.name(names.letter(spelling), start)
        elif spelling == "%" and self.latex and (end := self._comment_end(start)):
            self.position = end
        elif spelling in REFUSED:
            raise NotationError(REFUSED[spelling], start, self.position)
        elif spelling[0] == "\\":
            self._command(spelling, start)
        elif spelling in SUPERSCRIPTS or spelling in SUBSCRIPTS:
            self._scripts(SUPERSCRIPTS if spelling in SUPERSCRIPTS else SUBSCRIPTS, start)
        elif spelling in VULGAR_FRACTIONS:
            self.emit("NUMBER", num(Fraction(on_the_line(spelling).replace("⁄", "/"))), start)
        else:
            described = f"{spelling!r} ({unicodedata.name(spelling[0], 'unnamed').lower()})"
            raise NotationError(f"the character {described} is not read here", start, self.position)

    def _terminal(self, kind: str, value: object, spelling: str, start: int) -> None:
        text = self.text
        if kind in ("OPEN", "LEFT"):
            if spelling == "{" and not self.due:
                if sign := self.skip(_BRACED_SIGN):
                    self.emit(*TERMINALS[sign[1]], start)
                if sign or self.braced_name(start):
                    return
            if len(self.brackets) >= MAX_DEPTH:
                raise too_deep(start, self.position)
            self.brackets.append(self.due if spelling == "[" and not self.script else max(self.due - 1, 0))
            if self.due and spelling == "[" and self.tokens[-1].type == "ROOT":
                kind = "DEGREE"
            self.due = 0
        elif kind in ("CLOSE", "RIGHT"):
            self.due, self.script = self.brackets.pop() if self.brackets else 0, False
        elif kind in ("POWER", "UNDER") and spelling != "**":
            part = _PART.match(text, self.position)
            if part and (self.latex or kind == "UNDER" or not re.match(r"[\w(.]", text[part.end() :][:1])):
                kind, self.position = "PART", part.end()
            elif self.latex:
                self.due, self.script, value = 1, True, "tex"
        elif kind in ("STACK", "ROOT"):
            self.due, self.script = 2 if kind == "STACK" else 1, False
        elif kind == "ROW":
            self.skip(_ROW_SPACE)
        elif kind == "COLUMN" and not self.latex:
            kind = "AND"
        elif spelling == "&&" and self.latex:
            kind = "COLUMN"
        elif kind == "STOP" and self.tokens and self.tokens[-1].end == start and text[start - 1].isdigit():
            if re.match(r"\s*+[-+*/^<>=)]", text[self.position : self.position + 9]):
                return  # "2." is a numeral
        elif spelling == "!=":
            tight = start > 0 and not text[start - 1].isspace()
            factorial = tight and (self.latex or self._has_factorial)
            if factorial or text.startswith("=", self.position):
                reason = "this may be a factorial or 'not equal'"
                raise NotationError(reason, start, self.position, ["a! = b", "a != b"])
        self.emit(kind, value, start)

    @cached_property
    def _has_factorial(self) -> bool:
        """Whether the text has a factorial or one of its kin, or is all numerals, as ``3!=6`` is."""
        return bool(re.search(r"!(?!=)|[Gg]amma\(|Γ|binom|factorial|prod|^[\d\W]*$", self.text))

    def _comment_end(self, start: int) -> int | None:
        """Where a LaTeX comment ends, unless the sign may be a percentage or a remainder."""
        end = self.text.find("\n", start)
        if end < 0:
            after_display = not self.environments and self.tokens and self.tokens[-1].type == "GAP"
            return len(self.text) if after_display else None
        percentage = self.text[start - 1 : start].isdigit() and self.text[start + 1 : end].strip()
        return None if percentage else end

    def _scripts(self, alphabet: str, start: int) -> None:
        while self.position < len(self.text) and self.text[self.position] in alphabet:
            self.position += 1
        script = on_the_line(self.text[start : self.position])
        if script == "+":
            self.emit("PART", "+", start)
            return
        self.emit("POWER" if alphabet == SUPERSCRIPTS else "UNDER", "raised", start)
        self.embed(f"{{{script}}}", start)

    def embed(self, text: str, start: int) -> None:
        """Add the tokens of a text that stands for what has been passed since ``start``."""
        try:
            tokens = Lexer(text, self.scope, latex=False).run()
        except NotationError as error:
            error.start, error.end = start, self.position
            raise
        for token in tokens:
            self.emit(token.type, token.value, start)

    def _command(self, command: str, start: int) -> None:
        text = self.text
        if command in SIZES:
            delimiter = self.skip(_DELIMITER)
            if delimiter and delimiter[1] and delimiter[1] != ".":
                self._terminal(SIZES[command], "abs", command, start)
        elif command[1:] in FUNCTION_NAMES:
            self.emit("FUNCTION", FUNCTION_NAMES[command[1:]], start)
        elif command == "\\uppi":
            self.emit("NAME", PI, start)
        elif command == "\\not" and self.skip(re.compile(r"\s*+=")):
            self.emit("RELATION", "ne", start)
        elif command in _UNBRACED and (word := self.skip(_UNBRACED[command])):
            self.upright(word[1], start)
        elif command == "\\eps":
            self.name("eps", start)
        elif match := names.ACCENTED.match(text, start):
            self.position = match.end()
            self.name(names.accented(match), start)
        elif match := names.UPRIGHT.match(text, start):
            self.position = match.end()
            self.upright(match[1], start)
        elif command in ("\\overset", "\\stackrel", "\\underset") and self.skip(_ARGUMENT):
            relation = self.skip(re.compile(r"\s*+(?:\{\s*+([^{}\s]+)\s*+\}|(\\[a-z]+|[=<>]))"))
            meaning = TERMINALS.get(relation[1] or relation[2]) if relation else None
            if meaning is None or meaning[0] != "RELATION":
                raise NotationError(f"{command} is read only around a relation", start, self.position)
            self.emit(*meaning, start)
        else:
            self._command_with_argument(command, start)

    def _command_with_argument(self, command: str, start: int) -> None:
        known = command in _DROPPED or command in ("\\begin", "\\end", "\\operatorname", "\\mathbb")
        match = self.skip(_ARGUMENT) if known else None
        argument = match[1][1:-1].strip() if match else ""
        if command == "\\mathbb":
            symbol = argument or self.text[self.position :].lstrip()[:1]
            raise NotationError(REFUSED[BLACKBOARD.get(symbol, "𝟙")], start, self.position)
        if match is None:
            raise NotationError(
                f"{shorten(command)} is not read; if it is a macro, expand it", start, self.position
            )
        if command == "\\operatorname":
            if argument == "pi":
                self.emit("NAME", PI, start)
            elif argument.lower() in FUNCTION_NAMES:
                self.emit("FUNCTION", FUNCTION_NAMES[argument.lower()], start)
            else:
                self.upright(argument, start)
        elif command not in _DROPPED:
            self._environment(argument, start, begins=command == "\\begin")

    def _environment(self, name: str, start: int, *, begins: bool) -> None:
        is_cases = name.rstrip("*") in ("cases", "dcases")
        if not is_cases and name.rstrip("*") not in DISPLAYS:
            raise NotationError(f"the environment {shorten(name)} is not read", start, self.position)
        if begins:
            self.environments.append(name)
            if name.startswith("alignat"):
                self.skip(_ARGUMENT)
        elif not self.environments or self.environments.pop() != name:
            raise NotationError(f"this \\end has no \\begin{{{name}}}", start, self.position)
        self.emit(("CASES" if begins else "END") if is_cases else "GAP", name, start)
