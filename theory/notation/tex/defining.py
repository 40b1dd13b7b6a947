"""The commands that define commands."""

from collections.abc import Callable
from functools import partial

from .expansion import Expander, Primitive
from .macros import Macro, Parameter, body_of, document_parameters, latex_parameters, tex_parameters, texts_of
from .stream import Stream, stripped, text_of
from .tokens import Token

COUNTER_STYLES = frozenset({"\\arabic", "\\alph", "\\Alph", "\\roman", "\\Roman"})
COUNTER_FORMAT = "\\counter format"
r"""It is left in the output with a counter's name and the new text of its ``\the`` command."""

Definition = Callable[[Expander, Token, str], Macro | None]
"""Reads what follows the name of the new command."""


def braced(tokens: list[Token], place: Token) -> list[Token]:
    return [*place.spelling("{"), *tokens, *place.spelling("}")]


def _command_name(expander: Expander) -> str:
    written = stripped(expander.stream.argument())
    return text_of(expander.expanded(written) if written[1:] and written[0].text == "\\csname" else written)


def _define(read: Definition, expander: Expander, token: Token, *, is_global: bool = False) -> None:
    is_starred = expander.stream.accept("*")
    name = _command_name(expander)
    macro = read(expander, token, "*" * is_starred)
    if macro is None or (token.text.lower().startswith("\\provide") and expander.is_defined(name)):
        return
    if name.startswith("\\the") and not COUNTER_STYLES.isdisjoint(macro.commands):
        counter = braced(token.spelling(*name.removeprefix("\\the")), token)
        expander.output += [
            *token.spelling(COUNTER_FORMAT),
            *counter,
            *braced(macro.applied((), token), token),
        ]
    else:
        expander.define(name, macro, is_global=is_global)


def _newcommand(expander: Expander, token: Token, star: str) -> Macro:
    parameters = latex_parameters(expander.stream)
    return Macro(body_of(expander.stream.argument()), parameters)


def _def(expander: Expander, token: Token, star: str, *, expands: bool = False) -> Macro | None:
    parameters, prefix = tex_parameters(expander.stream)
    if expander.stream.peek() != "{":
        return None
    body = expander.stream.argument()
    return Macro(body_of(expander.expanded(body) if expands else body), parameters, prefix)


def _document_command(expander: Expander, token: Token, star: str) -> Macro:
    parameters = document_parameters(expander.stream.argument())
    return Macro(body_of(expander.stream.argument()), parameters)


def _operator(expander: Expander, token: Token, star: str) -> Macro:
    return Macro(("\\operatorname", *star, "{", *body_of(expander.stream.argument()), "}"))


def _paired_delimiter(expander: Expander, token: Token, star: str) -> Macro:
    r"""The star and the size are dropped, and ``\left`` and ``\right`` always say which bar is which."""
    stream, variant = expander.stream, token.text.removeprefix("\\DeclarePairedDelimiter")
    parameters = latex_parameters(stream) if variant else (Parameter(),)

    def part(is_given: bool) -> tuple[str | int, ...]:
        body = body_of(stripped(stream.argument())) if is_given else ()
        return tuple(each + 2 if isinstance(each, int) else each for each in body)

    before, left, right, after = part(variant == "XPP"), part(True), part(True), part(variant == "XPP")
    inside = part(True) if variant else (2,)
    body = (*before, "\\begingroup", "\\left", *(left or "."), *inside, "\\right", *(right or "."))
    size = (Parameter("flag", ("*",)), Parameter("optional", ("[", "]")))
    return Macro((*body, "\\endgroup", *after), size + parameters)


def _let(expander: Expander, token: Token) -> None:
    stream = expander.stream
    name = stream.name()
    stream.accept("=")
    stream.skip_spaces()
    _copy(expander, name, text_of(stream.single()))


def _copy(expander: Expander, name: str, original: str) -> None:
    meaning = expander.meaning(original)
    if original in ("\\relax", "\\undefined", "\\@undefined", ""):
        meaning = name
    expander.define(name, meaning)


def _copy_command(expander: Expander, token: Token) -> None:
    _copy(expander, expander.stream.name(), expander.stream.name())


def _global(expander: Expander, token: Token) -> None:
    expander.is_global = expander.stream.peek() in ("\\def", "\\edef", "\\let", "\\long", "\\expandafter")


def _environment(expander: Expander, token: Token) -> None:
    r"""As in LaTeX, the environment ``name`` is the commands ``\name`` and ``\endname``."""
    stream = expander.stream
    stream.accept("*")
    name = text_of(expander.expanded(stream.argument()))
    if "Document" in token.text:
        parameters = document_parameters(stream.argument(), name)
    else:
        parameters = latex_parameters(stream)
    opening = stream.argument()
    if token.text.endswith("Environ"):
        parameters += document_parameters(token.spelling("b"), name)
        body = tuple(len(parameters) - 1 if part == "\\BODY" else part for part in body_of(opening))
        closing = stream.optional() or []
    else:
        body, closing = body_of(opening), stream.argument()
    if parameters and parameters[-1].kind == "delimited":  # it has taken its own \end
        body += ("\\end", "{", *name, "}")
    expander.define(f"\\{name}", Macro(body, parameters))
    expander.define(f"\\end{name}", Macro(body_of(closing)))


def _newcommandx(expander: Expander, token: Token, star: str) -> Macro:
    """The defaults of the xargs package are written ``[1=a, 3=b]``."""
    count, defaults = expander.stream.optional() or [], Stream([*(expander.stream.optional() or ())])
    parameters = list(latex_parameters(Stream([*token.spelling("["), *count, *token.spelling("]")])))
    defaults.waiting[:0] = token.spelling(",")
    while (entry := defaults.until([","])) is not None:
        index, *default = texts_of(stripped(entry)) or ("",)
        if index in tuple("123456789"[: len(parameters)]):
            parameters[int(index) - 1] = Parameter("optional", ("[", "]"), tuple(default[1:]))
    return Macro(body_of(expander.stream.argument()), tuple(parameters))


_DEFINITIONS: dict[str, Callable[[Expander, Token], None]] = {
    "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd": partial(
        _define, _newcommand
    ),
    "newcommandx renewcommandx": partial(_define, _newcommandx),
    "def": partial(_define, _def),
    "gdef": partial(_define, _def, is_global=True),
    "edef protected@edef": partial(_define, partial(_def, expands=True)),
    "xdef": partial(_define, partial(_def, expands=True), is_global=True),
    "NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand "
    "NewExpandableDocumentCommand": partial(_define, _document_command),
    "DeclareMathOperator": partial(_define, _operator),
    "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP": partial(
        _define, _paired_delimiter
    ),
    "let": _let,
    "NewCommandCopy RenewCommandCopy DeclareCommandCopy LetLtxMacro": _copy_command,
    "global": _global,
    "newenvironment renewenvironment NewEnviron RenewEnviron NewDocumentEnvironment RenewDocumentEnvironment "
    "DeclareDocumentEnvironment": _environment,
}
DEFINITIONS = {f"\\{name}": Primitive(run) for names, run in _DEFINITIONS.items() for name in names.split()}
