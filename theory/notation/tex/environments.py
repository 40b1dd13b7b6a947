r"""Groups, formulas and environments, as far as expansion must know them.

The output has ``\begin{name}`` and ``\end{name}`` as one token each. Around the code of an environment that
the source defines, it has ``\enter{name}`` and ``\leave{name}`` instead.
"""

import re
from functools import partial

from .defining import braced
from .expansion import Expander, Meaning, Primitive
from .macros import Macro
from .stream import Stream, stripped, text_of
from .symbols import ACCENTS, UPRIGHT
from .tokens import Token

NUMBERED_BY_ROW = frozenset("align alignat flalign xalignat eqnarray gather IEEEeqnarray subeqnarray".split())  # noqa: SIM905
DISPLAYS = NUMBERED_BY_ROW | {"equation", "multline", "dmath", "displaymath"}
"""Each may have a star."""
PICTURES = frozenset({"tikzpicture", "pgfpicture", "picture", "pspicture", "tikzcd", "thebibliography"})
"""What is skipped unread."""
_BINARY = "frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom overset underset stackrel"
_UNARY = "sqrt ddot mathring underbrace overbrace mathop mathrel mathbin boxed ensuremath"
ARGUMENTS = {f"\\{name}": 2 for name in _BINARY.split()} | {
    f"\\{name}": 1 for name in [*_UNARY.split(), *ACCENTS, *UPRIGHT] if name not in ("bf", "cal", "mbox")
}
"""The commands of mathematics that take arguments, and how many."""
_LENGTHS = """kern mkern hskip vskip mskip itemsep parsep parindent parskip arraycolsep tabcolsep
    abovedisplayskip belowdisplayskip abovedisplayshortskip belowdisplayshortskip
    medmuskip thinmuskip thickmuskip"""
_AMOUNT = r"[-+ ]*[0-9.]+ ?(?:pt|em|ex|cm|mm|in|mu|bp|fill?|\\)"
_LENGTH = re.compile(rf"[ =]*{_AMOUNT}(?: ?(?:plus|minus){_AMOUNT})*")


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
    if isinstance(opening, Macro) and _is_followed(expander, name, opening):
        expander.output += token.spelling(f"\\enter{{{name}}}")
        arguments = expander.call(opening, token)
        closing = expander.meanings.get(f"\\end{name}")
        code = closing.applied(arguments, token) if isinstance(closing, Macro) else []
        expander.define(f"\\leave {name}", Macro(tuple(each.text for each in code)))
    elif isinstance(alias := expander.meanings.get(f"\\environment {name}"), Primitive):
        alias.run(expander, token)
    else:
        expander.output += token.spelling(f"\\begin{{{name}}}")


def _is_followed(expander: Expander, name: str, opening: Macro) -> bool:
    """Whether the source defines an environment, and its code says more than its name does."""
    is_restyled = name == "proof" and all(each.kind != "mandatory" for each in opening.parameters)
    is_defined = {f"\\{name}", f"\\end{name}"} <= expander.defined
    return is_defined and not is_restyled and not expander.is_low_level(opening)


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


def _with_arguments(command: str, expander: Expander, token: Token) -> None:
    r"""In ``\frac\a\b`` the arguments are taken before they are expanded, so they are given braces."""
    stream, count = expander.stream, ARGUMENTS[command]
    expander.output += token.spelling(command)
    stream.skip_spaces()
    following = expander.meanings.get(stream.peek())
    takes_more = isinstance(following, Primitive) or (isinstance(following, Macro) and following.parameters)
    if stream.peek() in ("[", "*") or (count == 1 and takes_more):
        return
    arguments = [stream.argument() for _ in range(count)]
    expander.insert([each for argument in arguments for each in braced(argument, token)], token)


def _box(expander: Expander, token: Token) -> None:
    r"""Within a formula, ``\mbox{$x$}`` is ``{x}``, and ``\mbox{\boldmath$x$}`` is a bold x."""
    contents = expander.stream.argument()
    inner = Stream(stripped(contents))
    is_bold = inner.accept("\\boldmath")
    formula = inner.until(["$"]) if expander.formula and inner.accept("$") else None
    if formula is None or inner:
        expander.output += token.spelling("\\mbox")
        expander.insert(braced(contents, token), token)
    else:
        expander.insert([*token.spelling("\\boldsymbol") * is_bold, *braced(formula, token)], token)


def _length(expander: Expander, token: Token) -> None:
    r"""Drops what follows ``\kern`` or ``\parindent``."""
    if found := _LENGTH.match("".join(each.text[0] for each in expander.stream.ahead(60))):
        expander.stream.take(found.end())


ENVIRONMENTS: dict[str, Meaning] = {
    "\\begin": Primitive(_begin),
    "\\end": Primitive(_end),
    "$": Primitive(_dollar),
    **dict.fromkeys(("\\environment restatable", "\\environment restatable*"), Primitive(_restatable)),
    **dict.fromkeys(("{", "\\begingroup", "\\bgroup"), Primitive(_open)),
    **dict.fromkeys(("}", "\\endgroup", "\\egroup"), Primitive(_close)),
    **{text: Primitive(partial(_shift, text, text)) for text in ("\\[", "\\(")},
    **{text: Primitive(partial(_shift, "", text)) for text in ("\\]", "\\)", "\\par")},
    **{command: Primitive(partial(_with_arguments, command)) for command in ARGUMENTS},
    **dict.fromkeys(("\\mbox", "\\hbox"), Primitive(_box)),
    **{f"\\{name}": Primitive(_length) for name in _LENGTHS.split()},
}
