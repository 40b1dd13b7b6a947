"""Conditionals, loops over lists, and the commands that steer expansion."""

import operator
import re
from collections.abc import Callable
from functools import partial

from .expansion import Expander, Meaning, Primitive
from .lexing import DAMAGED
from .macros import FALSE, NO_VALUE, TRUE, Macro, texts_of
from .stream import Stream, listed, text_of
from .tokens import Token

Test = Callable[[Expander], bool | None]
"""Reads a condition. It gives ``None`` for one that only TeX could decide, which then counts as false."""

_JOINTS = {"\\and": operator.and_, "\\AND": operator.and_, "\\or": operator.or_, "\\OR": operator.or_}
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def _skip(expander: Expander, token: Token, *stops: str) -> str:
    r"""Drops a branch, and returns what ended it: ``\fi`` or one of ``stops``."""
    stream, depth = expander.stream, 0
    while text := stream.peek():
        stream.pop()
        if depth == 0 and (text == "\\fi" or text in stops):
            return text
        if text == "\\fi":
            depth -= 1
        elif text == "\\newif":
            stream.argument()
        elif text[0] == "\\" and isinstance(meaning := expander.meaning(text), Primitive):
            depth += meaning.is_conditional and (text in expander.meanings or stream.peek() != "{")
    expander.report(token, f"{token.text} has no \\fi, so the rest of the file is skipped")
    return "\\fi"


def _decide(test: Test, expander: Expander, token: Token) -> bool:
    holds = test(expander)
    if holds is None:
        expander.report(token, f"{token.text} could not be decided, and is taken to be false")
        expander.output += token.spelling(DAMAGED) * bool(expander.formula)
    return bool(holds)


def _conditional(test: Test) -> Primitive:
    def run(expander: Expander, token: Token) -> None:
        if not _decide(test, expander, token):
            _skip(expander, token, "\\else")

    return Primitive(run, is_expandable=True, is_conditional=True)


def _choice(test: Test, branches: str = "TF") -> Primitive:
    """A conditional whose branches are arguments."""

    def run(expander: Expander, token: Token) -> None:
        chosen = "T" if _decide(test, expander, token) else "F"
        expander.insert({branch: expander.stream.argument() for branch in branches}.get(chosen, []), token)

    return Primitive(run, is_expandable=True)


_TRUE, _FALSE = _conditional(lambda _: True), _conditional(lambda _: False)


def _unknown(expander: Expander, token: Token) -> None:
    if expander.stream.peek() != "{":
        _conditional(lambda _: None).run(expander, token)


def _operand(expander: Expander, *, expands: bool = False) -> str:
    expander.stream.skip_spaces()
    return text_of(expander.next_unexpandable() if expands else expander.stream.single())


def _same_meaning(expander: Expander) -> bool:
    first, second = (expander.meaning(_operand(expander)) for _ in range(2))
    undefined = [each for each in (first, second) if isinstance(each, str) and each[:1] == "\\"]
    is_sentinel = any("undefined" in each.lower() for each in undefined)
    return first == second or (len(undefined) == 2 and is_sentinel)


def _same_character(expander: Expander) -> bool:
    first, second = (_operand(expander, expands=True) for _ in range(2))
    return first == second or first[:1] == second[:1] == "\\"


def _number(expander: Expander) -> int | None:
    stream, digits = expander.stream, ""
    stream.skip_spaces()
    while len(digits) < 12:
        if re.fullmatch("[0-9]" if digits else "[-0-9]", stream.peek()):
            digits += stream.pop().text
        elif (digits and stream.peek() in ("\\else", "\\fi", "\\or")) or not expander.expand_once():
            break
    if not digits.strip("-"):
        stream.single()
        if stream.peek() == "{":
            stream.argument()
        return None
    stream.skip_spaces()
    return int(digits)


def _compared(expander: Expander) -> bool | None:
    left, sign, right = _number(expander), _operand(expander), _number(expander)
    return (
        None if left is None or right is None or sign not in _COMPARISONS else _COMPARISONS[sign](left, right)
    )


def _case(expander: Expander, token: Token) -> None:
    remaining = _number(expander) or 0
    while remaining and _skip(expander, token, "\\or", "\\else") == "\\or":
        remaining -= 1


def _unless(expander: Expander, token: Token) -> None:
    test = _TESTS.get(_operand(expander), lambda _: None)
    _conditional(lambda expander: not test(expander)).run(expander, token)


_FONTS = ("\\rm", "\\bf", "\\it", "\\sf", "\\tt", "\\sc", "\\sl", "\\cal")


def _constructed_name(expander: Expander) -> str:
    name = "\\"
    while (found := expander.next_unexpandable()) and found[0].text != "\\endcsname":
        if found[0].text[0] == "\\":  # a counter, or the like: the name will match no definition
            found += expander.stream.until(["\\endcsname"]) or []
            return name + text_of(found)
        name = name.rstrip() + found[0].text
    return name


def _csname(expander: Expander, token: Token) -> None:
    name = _constructed_name(expander)
    if name.endswith(" ") and name.rstrip() in _FONTS:  # LaTeX's own, which a class that redefines it calls
        expander.output += token.spelling(name.rstrip())
        return
    name = name.rstrip()
    is_tested = expander.stream.peek() == "\\relax" and not expander.is_defined(name)
    expander.insert(token.spelling("\\relax" if is_tested else name), token)


def _expandafter(expander: Expander, token: Token) -> None:
    expander.stream.skip_spaces()
    held = expander.stream.single()
    if held and held[0].text[1:].isalpha():
        expander.stream.skip_spaces()
    expander.expand_once()
    expander.insert(held, token)


def _string(expander: Expander, token: Token) -> None:
    written = expander.stream.argument() if token.text == "\\detokenize" else expander.stream.single()
    expander.insert(token.spelling(*re.sub(r"[\\{}$%]", "?", "".join(texts_of(written)))), token)


def _newif(expander: Expander, token: Token) -> None:
    name = expander.stream.name()
    expander.define(name, _FALSE)
    for value in ("true", "false"):
        expander.define(f"\\{name[3:]}{value}", Macro(("\\let", name, f"\\if{value}")))


def _expanded_text(expander: Expander) -> str:
    return text_of(expander.expanded(expander.stream.argument()))


def _is_set(expander: Expander) -> bool:
    return expander.meaning(f"\\if{_expanded_text(expander)}") is _TRUE


def _ifthen(expander: Expander) -> bool | None:
    r"""The condition of the ifthen package, which reads ``\and`` and ``\or`` from left to right."""
    holds, joint = False, operator.or_
    with expander.reading(expander.stream.argument()) as stream:
        while joint:
            is_negated = stream.accept("\\not") or stream.accept("\\NOT")
            value = next((test for name, test in _IFTHEN.items() if stream.accept(name)), _compared)(expander)
            if value is None:
                return None
            holds = joint(holds, value != is_negated)
            joint = next((join for name, join in _JOINTS.items() if stream.accept(name)), None)
    return None if text_of(stream.waiting) else holds


def _repeat(expander: Expander, token: Token, variable: str, items: list[list[Token]]) -> None:
    body, rounds = expander.stream.argument(), []
    expander.spend(token, len(items) * len(body))
    for item in items:
        rounds += [*token.spelling("\\def", variable or "\\relax", "{"), *item, *token.spelling("}"), *body]
    expander.stream.push(rounds)


def _for(expander: Expander, token: Token) -> None:
    stream = expander.stream
    variable, _, _ = stream.name(), stream.accept(":"), stream.accept("=")
    written = stream.until(["\\do"]) or []
    if token.text == "\\@for":
        items = listed(expander.expanded(written) if len(written) == 1 else written)
    else:
        rest = Stream(written)
        items = list(iter(rest.argument, []))
    _repeat(expander, token, variable, items)


def _foreach(expander: Expander, token: Token) -> None:
    """That of pgf, with ranges of letters such as ``A,...,Z``."""
    variable, _ = expander.stream.name(), expander.stream.until(["i", "n"])
    items = listed(expander.stream.argument())
    if ends := re.fullmatch(r"([A-Za-z]),(?:[A-Za-z],)?\.\.\.,([A-Za-z])", ",".join(map(text_of, items))):
        items = [token.spelling(chr(code)) for code in range(ord(ends[1]), ord(ends[2]) + 1)]
    _repeat(expander, token, variable, items)


def _forcsvlist(expander: Expander, token: Token) -> None:
    handler = expander.stream.argument()
    for item in reversed(listed(expander.stream.argument())):
        expander.insert([*handler, *token.spelling("{"), *item, *token.spelling("}")], token)


def _is_next(expander: Expander, token: Token) -> None:
    stream = expander.stream
    wanted, present, absent = stream.name(), stream.argument(), stream.argument()
    expander.insert(present if stream.sees("{" if wanted == "\\bgroup" else wanted) else absent, token)


def _argument_is(text: str, expander: Expander) -> bool:
    return expander.stream.name() == text


_TESTS: dict[str, Test] = {
    "\\ifx": _same_meaning,
    "\\if": _same_character,
    "\\ifnum": _compared,
    "\\ifdefined": lambda expander: expander.is_defined(_operand(expander)),
    "\\ifcsname": lambda expander: expander.is_defined(_constructed_name(expander).rstrip()),
    "\\ifmmode": lambda expander: bool(expander.formula),
}
_IFTHEN: dict[str, Test] = {
    "\\equal": lambda expander: _expanded_text(expander) == _expanded_text(expander),
    "\\isempty": partial(_argument_is, ""),
    "\\boolean": _is_set,
    "\\isundefined": lambda expander: not expander.is_defined(expander.stream.name()),
}
_XPARSE: dict[str, Test] = {
    "NoValue": partial(_argument_is, NO_VALUE),
    "Value": lambda expander: not _argument_is(NO_VALUE, expander),
    "Boolean": lambda expander: expander.stream.name() not in (FALSE, NO_VALUE),
    "Blank": partial(_argument_is, ""),
}
_CHOICES: dict[str, Test] = {
    "ifthenelse": _ifthen,
    "ifstrempty ifblank @ifempty @ifmtarg": partial(_argument_is, ""),
    "notblank": lambda expander: not _argument_is("", expander),
    "ifstrequal ifdefstring IfStrEq IfEq": _IFTHEN["\\equal"],
    "ifdefempty": lambda expander: not _expanded_text(expander),
    "iftoggle ifbool": _is_set,
    "nottoggle notbool": lambda expander: not _is_set(expander),
    "ifdef": lambda expander: expander.is_defined(expander.stream.name()),
    "ifundef": _IFTHEN["\\isundefined"],
    "ifcsdef": lambda expander: expander.is_defined("\\" + _expanded_text(expander)),
    "@ifundefined ifcsundef": lambda expander: not expander.is_defined("\\" + _expanded_text(expander)),
    "@ifpackageloaded @ifclassloaded": lambda expander: f"\\ver@{expander.stream.name()}" in expander.defined,
}
CONTROL: dict[str, Meaning] = {
    **{name: _conditional(test) for name, test in _TESTS.items()},
    **{f"\\{name}": _choice(test) for names, test in _CHOICES.items() for name in names.split()},
    **{f"\\If{name}{end}": _choice(test, end) for name, test in _XPARSE.items() for end in ("TF", "T", "F")},
    **dict.fromkeys(("\\iftrue", "\\ifpdf"), _TRUE),
    **dict.fromkeys(("\\iffalse", "\\ifvmode", "\\ifinner", "\\ifxetex", "\\ifluatex"), _FALSE),
    **dict.fromkeys(("\\else", "\\or"), Primitive(_skip, is_expandable=True)),
    **dict.fromkeys(("\\string", "\\detokenize"), Primitive(_string, is_expandable=True)),
    **dict.fromkeys(("\\@for", "\\@tfor"), Primitive(_for)),
    **dict.fromkeys(("\\@ifnextchar", "\\kernel@ifnextchar", "\\new@ifnextchar"), Primitive(_is_next)),
    **dict.fromkeys((NO_VALUE, TRUE, FALSE, "\\fi"), Macro()),
    "\\iff": "\\iff",
    "\\relax": Primitive(lambda expander, token: None),
    "\\ExplSyntaxOn": Primitive(
        lambda expander, token: expander.stream.until(["\\ExplSyntaxOff"], long=True)
    ),
    "\\if unknown": Primitive(_unknown, is_expandable=True, is_conditional=True),
    "\\ifcase": Primitive(_case, is_expandable=True, is_conditional=True),
    "\\unless": Primitive(_unless, is_expandable=True),
    "\\csname": Primitive(_csname, is_expandable=True),
    "\\expandafter": Primitive(_expandafter, is_expandable=True),
    "\\newif": Primitive(_newif),
    "\\foreach": Primitive(_foreach),
    "\\forcsvlist": Primitive(_forcsvlist),
}
