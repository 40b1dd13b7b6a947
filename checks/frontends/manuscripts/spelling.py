"""The prover's text in the manuscript's own symbols: ``g_sub_k`` is the author's $g_k$."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress

from ....theory.notation.tex.symbols import GREEK

_NAME = re.compile(r"(?<![A-Za-z0-9\\])[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")
_ROLES = re.compile(r"(_sub|_sup|_of|_random|_event|_set|_v[0-9]+)+$")
_WORDS = re.compile(r"( for |, from | at the outcomes$| at | or | with probability | each$| surely$| and )")
_ARITHMETIC = re.compile(r"[-+*/^=<>()\[\]{},.' \w]{0,400}")
_ROUND = r"\((?:[^()]|\([^()]*\))*\)"
_PIECE = re.compile(
    rf"(?P<word>{_NAME.pattern}'*)(?P<brackets>_\{{[^{{}}]*\}}|{_ROUND})?"
    rf"|\^(?P<power>{_ROUND}|\w+(?![\w({{]))|<=|>=|->|[*{{}}^]"
)
_SIGNS = {"<=": r"\le", ">=": r"\ge", "->": r"\mapsto", "*": r" \cdot ", "{": r"\{", "}": r"\}"}
_FUNCTIONS = {"sqrt": r"\sqrt{%s}", "abs": r"\lvert %s\rvert ", "norm": r"\lVert %s\rVert "}


def plain(text: str, spellings: Mapping[str, str]) -> str:
    """Plain text, with the names freed of the endings that tell their roles apart."""

    def shortened(found: re.Match[str]) -> str:
        name = _variable(found[0], spellings)
        if name.startswith("opaque"):
            return f"${_filled(spellings[name], [])}${found[0].removeprefix(name)}"
        return _ROLES.sub("", name) + found[0].removeprefix(name) if name else found[0]

    return _NAME.sub(shortened, text)


def typeset(text: str, spellings: Mapping[str, str]) -> str:
    """A line of a witness, with its simple formulas between dollar signs and the others in plain text."""
    parts = _WORDS.split(text.replace("; ", " and "))  # semicolons part the variables
    return "".join(part if i % 2 else _formula(part, spellings) for i, part in enumerate(parts))


def _formula(text: str, spellings: Mapping[str, str]) -> str:
    with suppress(ValueError):
        return f"${_latex(text, spellings)}$" if text else ""
    head, sign, value = text.partition(" = ")
    return _formula(head, spellings) + sign + plain(value, spellings) if sign else plain(text, spellings)


def _latex(text: str, spellings: Mapping[str, str]) -> str:
    """Raises ``ValueError`` unless the text is arithmetic on numbers, symbols and named functions."""

    def converted(found: re.Match[str]) -> str:
        word, brackets = found["word"], found["brackets"] or ""
        if power := found["power"]:
            return f"^{{{_latex(power.removeprefix('(').removesuffix(')'), spellings)}}}"
        if found[0] == "^":  # an exponent whose end is not plain to see
            raise ValueError(text)
        if word is None:
            return _SIGNS[found[0]]
        name, inside = _variable(word, spellings) or word, brackets.lstrip("_")[1:-1]
        parts = [*filter(None, [word[len(name) + 1 :], *_latex(inside, spellings).split(", ")])]
        if "#" in spellings.get(name, ""):
            return _filled(spellings[name], parts)
        if name == word and name in spellings:
            head = spellings[name]
        elif word in GREEK or word == "nabla":
            head = rf"\{word}"
        elif re.fullmatch(r"[A-Za-z](_\w)?'*", word):
            head = word
        elif word in _FUNCTIONS and brackets.startswith("("):
            return _FUNCTIONS[word] % _latex(inside, spellings)
        elif word.isalpha() and brackets.startswith("("):
            head = rf"\operatorname{{{word}}}"
        else:
            raise ValueError(word)
        return head + (brackets and brackets.replace(inside, _latex(inside, spellings), 1))

    if not _ARITHMETIC.fullmatch(text):
        raise ValueError(text)
    text = re.sub(r"grad\((\w+)\)\(", r"nabla \1(", text)
    return _PIECE.sub(converted, text)


def _variable(word: str, spellings: Mapping[str, str]) -> str:
    """The variable that a word is, perhaps with an index after it."""
    return next((name for name in (word, word.rpartition("_")[0]) if name in spellings), "")


def _filled(spelling: str, parts: list[str]) -> str:
    """A spelling has #1, #2 and so on for its indices and arguments."""
    given = {str(place): part for place, part in enumerate(parts, start=1)}
    return re.sub("#([0-9]+)", lambda hole: given.get(hole[1], r"{\cdot}"), spelling)
