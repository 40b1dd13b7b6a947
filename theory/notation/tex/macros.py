"""A macro: how it takes its arguments, and what it yields."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ...caching import cached_property
from .stream import Stream, text_of, unbraced
from .tokens import Token

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"
_DEFINERS = frozenset({"\\def", "\\edef", "\\gdef", "\\xdef", "\\let", "\\@for", "\\@tfor"})
Texts = tuple[str, ...]


class Parameter(NamedTuple):
    """One way to take an argument."""

    kind: str = "mandatory"
    """mandatory, optional, nested (an optional one whose brackets nest), flag, script or delimited."""
    delimiter: Texts = ()
    default: Texts = (NO_VALUE,)

    def take(self, stream: Stream, use: Token) -> list[Token] | None:
        """``None`` if its delimiter never comes."""
        match self.kind:
            case "mandatory":
                return stream.argument()
            case "flag":
                return use.spelling(TRUE if stream.accept(self.delimiter[0]) else FALSE)
            case "delimited":
                found = stream.until(self.delimiter, long=True)
                return found and unbraced(found)
            case "script":
                found = stream.argument() if stream.accept(self.delimiter[0]) else None
            case _:
                found = stream.optional(*self.delimiter, nested=self.kind == "nested")
                found = found and unbraced(found)
        return use.spelling(*self.default) if found is None else found


@dataclass(frozen=True)
class Macro:
    """In its body, an integer is the index of an argument."""

    body: tuple[str | int, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    prefix: Texts = ()
    """What must follow its name."""

    @cached_property
    def commands(self) -> frozenset[str]:
        """Those that it uses, and does not define itself."""
        own = {name for command, name in pairwise(self.body) if command in _DEFINERS}
        return frozenset(text for text in self.body if isinstance(text, str) and text[0] == "\\") - own

    def arguments(self, stream: Stream, use: Token) -> list[list[Token]] | None:
        """``None`` if the use does not match the definition."""
        if not all(map(stream.accept, self.prefix)):
            return None
        found = []
        for parameter in self.parameters:
            if (argument := parameter.take(stream, use)) is None:
                stream.push([token for each in found for token in each])
                return None
            found.append(argument)
        return found

    def applied(self, arguments: Sequence[list[Token]], use: Token) -> list[Token]:
        """The body takes the place of the use, and each argument keeps its own."""
        tokens, (_, file, offset) = [], use
        for part in self.body:
            if isinstance(part, str):
                tokens.append(tuple.__new__(Token, (part, file, offset)))
            elif part < len(arguments):
                tokens += arguments[part]
        return tokens


def texts_of(tokens: Sequence[Token]) -> Texts:
    return tuple(token.text for token in tokens)


def body_of(tokens: Sequence[Token]) -> tuple[str | int, ...]:
    body: list[str | int] = []
    texts = (token.text for token in tokens)
    for text in texts:
        after = next(texts, "#") if text == "#" else text
        body.append(int(after) - 1 if text == "#" and after in tuple("123456789") else after)
    return tuple(body)


def latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    r"""Those of ``\newcommand``: ``[count][default]``."""
    count, default = text_of(stream.optional() or ()), stream.optional()
    parameters = [Parameter()] * (int(count) if count in tuple("123456789") else 0)
    if parameters and default is not None:
        parameters[0] = Parameter("optional", ("[", "]"), texts_of(unbraced(default)))
    return tuple(parameters)


def tex_parameters(stream: Stream) -> tuple[tuple[Parameter, ...], Texts]:
    r"""Those of ``\def``, and the prefix."""
    parts: list[list[str]] = [[]]
    stream.skip_spaces()
    while (text := stream.peek()) not in ("{", "}", "", "\\par"):
        stream.pop()
        if text != "#":
            parts[-1].append(text)
        elif stream.peek().isdigit():
            stream.pop()
            parts.append([])
        if text[1:].isalpha():
            stream.skip_spaces()
    prefix, *delimiters = map(tuple, parts)
    return tuple(Parameter("delimited", each) if each else Parameter() for each in delimiters), prefix


def document_parameters(specification: Sequence[Token], environment: str = "") -> tuple[Parameter, ...]:
    r"""Those of ``\NewDocumentCommand``."""
    stream, parameters = Stream(specification), []
    while stream:
        letter = stream.name()
        if letter in ("m", "v"):
            parameters.append(Parameter())
        elif letter in ("s", "t"):
            parameters.append(Parameter("flag", ("*" if letter == "s" else stream.name(),)))
        elif letter in ("o", "O", "g", "G", "d", "D", "r", "R"):
            brackets = {"o": "[]", "g": "{}"}.get(letter.lower()) or (stream.name(), stream.name())
            default = texts_of(stream.argument()) if letter.isupper() else (NO_VALUE,)
            parameters.append(Parameter("nested", tuple(brackets), default))
        elif letter in ("e", "E"):
            signs, defaults = stream.name(), Stream(stream.argument() if letter == "E" else ())
            for sign in signs:
                default = texts_of(defaults.argument()) if defaults else (NO_VALUE,)
                parameters.append(Parameter("script", (sign,), default))
        elif letter == "u":
            parameters.append(Parameter("delimited", texts_of(stream.argument()) or (" ",)))
        elif letter == "b":
            parameters.append(Parameter("delimited", ("\\end", "{", *environment, "}")))
    return tuple(parameters)
