"""The expansion of macros, within a bound on its work. Nothing is typeset, and nothing is run."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ...errors import InputError
from .lexing import DAMAGED, Report
from .macros import Macro
from .stream import Stream
from .symbols import SPELLINGS
from .tokens import File, Token

MOST_AT_A_PLACE = 1_000_000
"""The tokens that the uses of macros at one place may yield."""
MOST_PER_TOKEN = 30
"""The tokens that may be yielded in all, for each token of the source and beyond ``MOST_AT_A_PLACE``."""
_COST_OF_A_USE = 10

_LOW_LEVEL = """setbox sbox savebox ooalign oalign halign ialign mathpalette futurelet catcode lccode uccode
    mathcode advance multiply divide loop whiledo afterassignment aftergroup write openout read everypar wd ht
    dp vrule mathaccent mathchar rotatebox reflectbox tikz pdfliteral toks scantokens numexpr dimexpr
    romannumeral lowercase uppercase rlap llap stretchto scalerel"""
LOW_LEVEL = frozenset("\\" + name for name in _LOW_LEVEL.split())
"""A macro that uses one of these builds boxes or computes. It is left as a symbol, whatever it would draw."""
_DRAWN = {
    "\\widebar": "\\bar",
    "\\reallywidehat": "\\hat",
    "\\widecheck": "\\check",
    "\\independent": "\\indep",
}
_DRAWN |= dict.fromkeys(("\\defeq", "\\eqdef", "\\coloneq"), "\\coloneqq")
"""What such macros draw, where authors agree on their names."""
_SENTINELS = frozenset({"\\@", "\\@nil", "\\@nnil", "\\@undefined", "\\@@"})


class Runaway(InputError):
    """Expansion has passed one of its bounds."""


class Primitive(NamedTuple):
    """A command whose meaning is a function."""

    run: Callable[["Expander", Token], object]
    is_expandable: bool = False
    r"""Whether it only rewrites the stream, and so acts within ``\edef`` and ``\csname`` too."""
    is_conditional: bool = False
    r"""Whether a ``\fi`` ends it."""


Meaning = Macro | Primitive | str
"""A text means that unexpandable token, whatever is later done to its name."""


class Expander:
    """Reads ``stream``, and leaves in ``output`` what cannot be expanded."""

    def __init__(self, meanings: Mapping[str, Meaning], report: Report, fixed: frozenset[str]) -> None:
        self.meanings = dict(meanings)
        self.report = report
        self.fixed = fixed
        """The commands that keep their meaning, since to redefine one only changes how it looks."""
        self.defined: set[str] = set()
        """The names that the source itself has defined."""
        self.stream = Stream()
        self.output: list[Token] = []
        self.groups: list[dict[str, Meaning | None]] = []
        """For each open group, the meanings to restore at its end."""
        self.is_global = False
        self.formula = ""
        """What opened the formula that is being read, if there is one."""
        self._spent: Counter[tuple[File, int]] = Counter()
        self._allowance = 2 * MOST_AT_A_PLACE

    def read(self, tokens: Sequence[Token]) -> None:
        """Makes the tokens of a file the next to be read."""
        self._allowance += MOST_PER_TOKEN * len(tokens)
        self.stream.push(tokens)

    def run(self) -> list[Token]:
        waiting, meanings, emit = self.stream.waiting, self.meanings, self.output.append
        while waiting:
            token = waiting.pop()
            if token.text not in meanings and not token.text.startswith("\\if"):
                emit(token)
                continue
            try:
                self._perform(token, self.meaning(token.text))
            except RecursionError:
                raise refusal(token, f"{token.text} nests too deeply", Runaway) from None
        return self.output

    def meaning(self, text: str) -> Meaning:
        """A switch that some package would define is unknown, and a command with no definition is itself."""
        if text not in self.meanings and text.startswith("\\if"):
            return self.meanings["\\if unknown"]
        return self.meanings.get(text, text)

    def _perform(self, token: Token, meaning: Meaning) -> None:
        if isinstance(meaning, Primitive):
            meaning.run(self, token)
            if self.stream.wasted:
                self.spend(token, 0)
        elif isinstance(meaning, str):
            self.output.append(token._replace(text=meaning))
        elif self.is_low_level(meaning):
            self.output.append(token._replace(text=_DRAWN.get(token.text, token.text)))
        else:
            self.call(meaning, token)

    def is_low_level(self, macro: Macro) -> bool:
        """Whether it rests on TeX's boxes and registers, or on parts of LaTeX that are not modelled."""
        return any(
            name not in self.meanings and (name in LOW_LEVEL or ("@" in name and name not in _SENTINELS))
            for name in macro.commands
        )

    def call(self, macro: Macro, use: Token) -> list[list[Token]]:
        """Replaces a use by the macro's body, and returns the arguments."""
        arguments = macro.arguments(self.stream, use)
        if arguments is None:
            self.report(use, f"this use of {use.text} does not match its definition")
        self.insert(use.spelling(DAMAGED) if arguments is None else macro.applied(arguments, use), use)
        return arguments or []

    def insert(self, tokens: Sequence[Token], use: Token) -> None:
        self.spend(use, len(tokens))
        self.stream.push(tokens)

    def spend(self, use: Token, amount: int) -> None:
        amount += _COST_OF_A_USE + self.stream.wasted
        self.stream.wasted = 0
        self._allowance -= amount
        self._spent[use.file, use.offset] += amount
        if self._allowance < 0 or self._spent[use.file, use.offset] > MOST_AT_A_PLACE:
            written = use.file.text[use.offset : use.end]
            raise refusal(
                use, f"{written} expands without end, or to far more than a manuscript needs", Runaway
            )

    def expand_once(self) -> bool:
        """Expands the next token, if it can be."""
        if not self.stream.peek():
            return False
        meaning = self.meaning(self.stream.peek())
        if isinstance(meaning, str):
            return False
        can = meaning.is_expandable if isinstance(meaning, Primitive) else not self.is_low_level(meaning)
        if can:
            self._perform(self.stream.pop(), meaning)
        return can

    def next_unexpandable(self) -> list[Token]:
        """One token, or none at the end of a file."""
        while self.expand_once():
            pass
        return self.stream.single()

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        r"""As ``\edef`` would have them."""
        found = []
        with self.reading(tokens) as stream:
            while token := self.next_unexpandable():
                if token[0].text == "\\noexpand":
                    token = stream.single()
                elif token[0].text == "\\unexpanded":
                    token = stream.argument()
                found += token
        return found

    @contextmanager
    def reading(self, tokens: Sequence[Token]) -> Iterator[Stream]:
        """For a while, these are the whole stream."""
        outer, self.stream = self.stream, Stream(tokens)
        try:
            yield self.stream
        finally:
            self.stream = outer

    def define(self, name: str, meaning: Meaning, *, is_global: bool = False) -> None:
        is_global, self.is_global = is_global or self.is_global, False
        if name in self.fixed or not name.startswith("\\"):
            return
        if is_global:
            for group in self.groups:
                group.pop(name, None)
        elif self.groups:
            self.groups[-1].setdefault(name, self.meanings.get(name))
        self.meanings[name] = meaning
        self.defined.add(name)

    def is_defined(self, name: str) -> bool:
        """By the source, or as one of the commands that every manuscript has."""
        if name in self.defined:
            return self.meaning(name) != name
        return name in SPELLINGS.values() or isinstance(self.meanings.get(name), Primitive)

    def open_group(self, token: Token) -> None:
        if len(self.groups) >= 255:
            raise refusal(token, "groups are nested more than 255 deep, which is TeX's limit too", Runaway)
        self.groups.append({})

    def close_group(self) -> None:
        for name, meaning in (self.groups.pop() if self.groups else {}).items():
            if meaning is None:
                self.meanings.pop(name, None)
            else:
                self.meanings[name] = meaning


def refusal(token: Token, reason: str, kind: type[InputError] = InputError) -> InputError:
    return kind(f"{token.file.name}:{token.line}: {reason}")
