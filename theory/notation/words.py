"""The part of the lexer that reads names: their decorations, and words that are several names."""

import re

from ..terms.tree import num, var
from . import names
from .faults import NotationError, shorten
from .functions import CONSTANTS, FUNCTION_NAMES, RELATION_CALLS
from .numerals import numeral
from .pieces import Piece
from .scope import Scope
from .vocabulary import REFUSED, TERMINALS

_UNDECORATED = frozenset("+-*/(),<>=|!}")
_SUPERSCRIPT = re.compile(rf"\s*+\^\s*+(?:{names.BRACED}|\\[A-Za-z]+|[A-Za-z0-9])(?=\s*+_)")
_BRACKET = re.compile(r"\s*+(?:\\left|\\[bB]igg?l?|\\[!,])*\s*+(?:[(\[]|\\\{|\{\s*+(?:\(|\\left))")
_LONGEST_NAME = 200


class Words:
    """The text, the place reached in it and the tokens so far."""

    def __init__(self, text: str, scope: Scope, *, latex: bool) -> None:
        self.text = text
        self.scope = scope
        self.latex = latex
        self.position = 0
        self.tokens: list[Piece] = []
        self.taken: dict[int, int] = {}  # stretches ahead that a name has used: the _i of x^2_i

    def emit(self, kind: str, value: object, start: int) -> None:
        """Add a token that ends at the place reached."""
        self.tokens.append(Piece(kind, value, start, self.position))

    def skip(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Pass over a pattern, if it comes next."""
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def one_character(self, whole: str, start: int) -> NotationError:
        """The error for ``x^23``, which TeX sets as a square times 3."""
        recent = self.tokens[-3:]
        sign = recent.pop().value if recent[-1].type == "SIGN" and len(recent) > 1 else ""
        first = recent[-2:][0] if recent[-1].type in ("POWER", "UNDER") else recent[-1]
        lead = self.text[first.start : recent[-1].end]
        readings = [f"{lead}{{{sign}{whole}}}", f"{lead}{{{sign}{whole[0]}}} \\cdot {whole[1:]}"]
        reason = "in LaTeX an argument without braces is one character"
        return NotationError(reason, start, start + len(whole), readings[: 1 + whole.isalnum()])

    def word(self, word: str, start: int) -> None:
        """Read a run of letters and digits, which ends at the place reached."""
        scope, end = self.scope, self.position
        if self.text[end : end + 1] in _UNDECORATED:
            if word in scope.declared:
                return self.emit("NAME", var(scope.record(word, word, start, end)), start)
            if word in FUNCTION_NAMES and word != "gamma":
                return self.emit("FUNCTION", FUNCTION_NAMES[word], start)
        if len(word) == 1:
            return self.name(word, start)
        decorated = self._decorated(word, peek=True)
        known = word.lower() in FUNCTION_NAMES or word in TERMINALS or word in RELATION_CALLS
        if scope.matches(decorated) or word in REFUSED or (known and not self._spells_product(word)):
            return self.name(word, start)
        if scope.open:
            by_letter = self.latex and names.family(word) not in names.GREEK
            ways = [re.findall("[0-9]+|.", word)] if by_letter else []
        else:
            euler = self.latex or (word[-1] == "e" and self.text.startswith(("^", "**"), end))
            ways = scope.splits(word, decorated[len(word) :], euler=euler) or self._split_subscript(word)
        if not ways or (word in CONSTANTS and not self.latex and not self._spells_product(word)):
            return self.name(word, start)
        if len(ways) > 1 or known or word in CONSTANTS:
            readings = ["*".join(way) for way in ways] + [f"\\operatorname{{{word}}}"] * known
            raise NotationError(f"{word} can be read in more than one way", start, end, readings)
        *leading, last = ways[0]
        for part in leading:
            self.position = start + len(part)
            self._factor(part, start)
            start = self.position
        self.position = end
        return self._factor(last, start)

    def _spells_product(self, word: str) -> bool:
        """Whether, in LaTeX, a built-in word that is not called is also a row of declared letters."""
        called = _BRACKET.match(self.text, self.position)
        return self.latex and not called and self.scope.declared.issuperset(word)

    def _split_subscript(self, word: str) -> list[list[str]]:
        """The readings of ``ax_1y``, in which only one character is the subscript."""
        decoration = names.DECORATION.match(self.text, self.position)
        if decoration and decoration["run"]:
            return self.scope.splits(word, "_" + decoration["run"][0], euler=self.latex)
        return []

    def _factor(self, part: str, start: int) -> None:
        if part.isdigit():
            self.emit("NUMBER", num(numeral(part, start, self.position)), start)
        else:
            self.name(part, start)

    def name(self, base: str, start: int) -> None:
        """Read one name, whose undecorated part ends at the place reached."""
        scope, base_end = self.scope, self.position
        name = self._decorated(base)
        if variable := scope.variable(name, start, self.position):
            return self.emit("NAME", var(variable), start)
        called = bool(_BRACKET.match(self.text, self.position))
        command = self.text[start] == "\\" or not self.text[start].isascii()
        function = FUNCTION_NAMES.get(base.lower()) or RELATION_CALLS.get(base)
        if function == "gamma" and (name != base or not called or (command and base == "gamma")):
            function = None  # the Greek letter
        if scope.open and not called and re.match("_[A-Za-z]{2}", self.text[base_end : base_end + 3]):
            function = None  # max_speed
        if function and (base.islower() or called):
            self.position = base_end
            self.taken.clear()
            return self.emit("FUNCTION", function, start)
        if name in CONSTANTS and not (command and name == "Pi"):
            return self.emit("NAME", CONSTANTS[name], start)
        if name in TERMINALS:
            return self.emit(*TERMINALS[name], start)
        # With nothing declared, only the look of f(x) tells it from the product a(x + 1).
        is_word = len(base) > 1 and base not in names.GREEK
        if scope.open and not (called and (name in REFUSED or base in "fghEP" or is_word)):
            merged = name.replace("varepsilon", "epsilon")
            return self.emit("NAME", var(scope.record(merged, name, start, self.position)), start)
        raise scope.undeclared(name, start, self.position, called=called)

    def _decorated(self, name: str, *, peek: bool = False) -> str:
        text, start = self.text, self.position
        position = start
        while position not in self.taken and (decoration := names.DECORATION.match(text, position)):
            name, position = self._decorate(name, decoration)
            if len(name) > _LONGEST_NAME:
                raise NotationError(f"a name has at most {_LONGEST_NAME} characters", start, position)
        raised = _SUPERSCRIPT.match(text, position)
        subscript = raised and names.DECORATION.match(text, raised.end())
        if raised and subscript and (self.latex or raised[0][-1].isdigit()):
            swapped, end = self._decorate(name, subscript)
            if name != "e" or self.scope.matches(swapped):
                name = swapped
                if not peek:
                    self.taken[raised.end()] = end
        if not peek:
            self.position = position
        return name

    def _decorate(self, name: str, decoration: re.Match[str]) -> tuple[str, int]:
        """The name with a decoration, and where that ends: ``a_nx`` may be ``a_n`` times ``x``."""
        whole, run = names.decorate(name, decoration), decoration["run"]
        if run and len(run) > 1:
            short = names.decorate(name, decoration, run[0])
            declared = bool(self.scope.matches(whole))
            if (self.latex and self.scope.open) or self.scope.matches(short):
                if self.latex and (declared or run[1].isdigit()):
                    readings = [f"{name}_{{{run}}}", f"{short} \\cdot {run[1:]}"]
                    reason = "in LaTeX a subscript without braces is one character"
                    raise NotationError(reason, *decoration.span(), readings)
                longer = any(other.startswith(whole + "_") for other in self.scope.declared)
                if not declared and not longer and not run[1].isdigit():
                    return short, decoration.start("run") + 1
        return whole, decoration.end()

    def braced_name(self, start: int) -> bool:
        """Read ``{g}_k``, if that is what the brace opens."""
        if match := names.BRACED_LETTER.match(self.text, start):
            self.position = match.end()
            self.name(names.letter(match[1]), start)
        return bool(match)

    def upright(self, content: str, start: int) -> None:
        r"""Read what ``\text`` or ``\mathrm`` holds: one word, punctuation or nothing."""
        word = re.sub(r"\\[,;: ]|~", " ", content).strip()
        if word[:1] in (",", ";"):
            self.emit("COMMA", ",", start)
            word = word[1:].strip()
        stop = word[-1:] if word.endswith((".", ",")) else ""
        word = word.removesuffix(stop).strip().replace("\\_", "_")
        if word == "e" and "e" in self.scope.declared:
            reason = "an upright e is usually the constant, but e is declared"
            raise NotationError(reason, start, self.position, ["exp(1)", "e"])
        if re.fullmatch(r"[A-Za-z]\w*", word, re.ASCII):
            self.name(word, start)
        elif word:
            reason = f"the words {shorten(word)!r} are not read; give a condition as a hypothesis"
            raise NotationError(reason, start, self.position)
        if stop:
            self.emit(*TERMINALS[stop], start)
