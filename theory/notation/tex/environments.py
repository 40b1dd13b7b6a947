r"""Groups, formulas and environments, as far as expansion must know them.

The output has ``\begin{name}`` and ``\end{name}`` as one token each. Around the code of an environment that
the source defines, it has ``\enter{name}`` and ``\leave{name}`` instead.
"""

from functools import partial

from .defining import braced
from .expansion import Expander, Meaning, Primitive
from .macros import Macro
from .stream import text_of
from .tokens import Token

NUMBERED_BY_ROW = frozenset("align alignat flalign xalignat eqnarray gather IEEEeqnarray subeqnarray".split())  # noqa: SIM905
DISPLAYS = NUMBERED_BY_ROW | {"equation", "multline", "dmath", "displaymath"}
"""Each may have a star."""
PICTURES = frozenset({"tikzpicture", "pgfpicture", "picture", "pspicture", "tikzcd", "thebibliography"})
"""What is skipped unread."""


def _name(expander: Expander) -> str:
    return text_of(expander.expanded(expander.stream.argument()))


def _begin(expander: Expander, token: Token) -> None:
    stream, name = expander.stream, _name(expander)
    is_skipped = name in PICTURES or expander.is_defined(f"\\skip {name}")
    if is_skipped and stream.environment(name) is not None:
        expander.output += token.spelling("\\picture") if expander.formula else ()
        return
    if name == "empheq":
        stream.optional()
        name = _name(expander)
        expander.define("\\endempheq", Macro(("\\end", "{", *name, "}")), is_global=True)
    if name != "document":
        expander.open_group(token)
    if name.rstrip("*") in DISPLAYS:
        expander.formula = name
    opening = expander.meanings.get(f"\\{name}")
    if isinstance(opening, Macro) and _is_authors(expander, name) and not expander.is_low_level(opening):
        expander.output += token.spelling(f"\\enter{{{name}}}")
        arguments = expander.call(opening, token)
        closing = expander.meanings.get(f"\\end{name}")
        code = closing.applied(arguments, token) if isinstance(closing, Macro) else []
        expander.define(f"\\leave {name}", Macro(tuple(each.text for each in code)))
    elif isinstance(alias := expander.meanings.get(f"\\environment {name}"), Primitive):
        alias.run(expander, token)
    else:
        expander.output += token.spelling(f"\\begin{{{name}}}")


def _is_authors(expander: Expander, name: str) -> bool:
    return {f"\\{name}", f"\\end{name}"} <= expander.defined


def _end(expander: Expander, token: Token) -> None:
    name = _name(expander)
    closing = expander.meanings.get(f"\\leave {name}")
    if isinstance(closing, Macro):
        code = [] if expander.is_low_level(closing) else closing.applied((), token)
        expander.insert([*code, *token.spelling("\\endgroup", f"\\leave{{{name}}}")], token)
    elif name == "empheq":
        expander.insert(token.spelling("\\endempheq"), token)
    else:
        expander.output += token.spelling(f"\\end{{{name}}}")
        expander.close_group()
        if name == expander.formula:
            expander.formula = ""
        elif name == "document":
            expander.stream.waiting.clear()


def _restatable(expander: Expander, token: Token) -> None:
    r"""The result stands where it is first stated. Its command only yields ``\restated{name}``."""
    stream = expander.stream
    title, kind, name = stream.optional(), _name(expander), stream.name()
    again = ("\\@ifstar", "{", "}", "{", "}", f"\\restated{{{name}}}")
    expander.define(f"\\{name}", Macro(again), is_global=True)
    for environment in ("restatable", "restatable*"):
        expander.define(f"\\leave {environment}", Macro(("\\end", "{", *kind, "}")))
    opening = token.spelling("\\begin", "{", *kind, "}")
    opening += [*token.spelling("["), *braced(title, token), *token.spelling("]")] if title else ()
    stream.push([*opening, *token.spelling(f"\\restatable{{{name}}}")])


def _open(expander: Expander, token: Token) -> None:
    expander.open_group(token)
    expander.output += [token] * (token.text == "{")


def _close(expander: Expander, token: Token) -> None:
    expander.close_group()
    expander.output += [token] * (token.text == "}")


def _dollar(expander: Expander, token: Token) -> None:
    expander.output.append(token)
    if expander.formula != "$" and expander.stream.peek() == "$":
        expander.output.append(expander.stream.pop())
        expander.formula = "" if expander.formula else "$$"
    elif expander.formula in ("", "$"):
        expander.formula = "" if expander.formula else "$"


def _shift(formula: str, text: str, expander: Expander, token: Token) -> None:
    expander.formula = formula
    expander.output += token.spelling(text)


def _with_arguments(command: str, count: int, expander: Expander, token: Token) -> None:
    r"""In ``\frac\a\b`` the arguments are taken before they are expanded, so they are given braces."""
    stream = expander.stream
    expander.output += token.spelling(command)
    if stream.sees("[") or stream.sees("*") or (count == 1 and stream.sees("{")):
        return
    arguments = [stream.argument() for _ in range(count)]
    expander.insert([each for argument in arguments for each in braced(argument, token)], token)


_ARGUMENTS = {
    2: "frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom overset underset stackrel",
    1: "sqrt hat widehat bar overline tilde widetilde check dot ddot breve vec underline mathbf boldsymbol bm "
    "mathcal mathbb mathrm mathsf mathscr mathfrak mathbbm mathds ensuremath",
}
ENVIRONMENTS: dict[str, Meaning] = {
    "\\begin": Primitive(_begin),
    "\\end": Primitive(_end),
    "$": Primitive(_dollar),
    **dict.fromkeys(("\\environment restatable", "\\environment restatable*"), Primitive(_restatable)),
    **dict.fromkeys(("{", "\\begingroup", "\\bgroup"), Primitive(_open)),
    **dict.fromkeys(("}", "\\endgroup", "\\egroup"), Primitive(_close)),
    **{text: Primitive(partial(_shift, text, text)) for text in ("\\[", "\\(")},
    **{text: Primitive(partial(_shift, "", text)) for text in ("\\]", "\\)", "\\par")},
    **{
        f"\\{name}": Primitive(partial(_with_arguments, f"\\{name}", count))
        for count, names in _ARGUMENTS.items()
        for name in names.split()
    },
}
