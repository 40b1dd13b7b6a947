"""The prover's text in the manuscript's own symbols: ``g_sub_k`` is the author's $g_k$."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ....theory.notation.tex.symbols import GREEK

_NAME = re.compile(r"(?<![A-Za-z0-9\\])[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")
_ROLES = re.compile(r"(_sub|_sup|_of|_random|_event|_set|_v[0-9]+)+$")
_INDEX = r"_(?P<letter>\w'*)|_\{(?P<index>[^{}]*)\}|\((?P<arguments>[^()]*)\)"
_WORDS = re.compile(r"( for |, from | at the outcomes$| at | or | with probability | each$| surely$| and )")
_SIMPLE = re.compile(
    r"(?:[-+*/=<>()\[\]{},.' 0-9]|[_^][0-9](?![0-9_^])|(?<![A-Za-z])[A-Za-z](?![A-Za-z])|\0)+"
)
_SIGNS = {"<=": r"\le", ">=": r"\ge", "->": r"\mapsto", "*": r"\,", "{": r"\{", "}": r"\}"}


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
    latex = _latex(text, spellings)
    if latex is None and " = " in text and (head := _latex(text.partition(" = ")[0], spellings)):
        return f"${head}$ = {plain(text.partition(' = ')[2], spellings)}"
    return plain(text, spellings) if latex is None else f"${latex}$"


def _latex(text: str, spellings: Mapping[str, str]) -> str | None:
    """None unless the text is arithmetic on numbers and known symbols."""
    known = {name: rf"\{name}" for name in GREEK} | dict(spellings)
    names = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    symbols: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        spelling, parts = known[found["name"]], found["letter"] or found["index"] or found["arguments"]
        if parts and "#" not in spelling:
            return found[0]
        symbols.append(_filled(spelling, parts.split(", ") if parts else []))
        return "\0"

    rest = re.sub(rf"(?<!\w)(?P<name>{names})(?:{_INDEX}|(?!\w))", set_aside, text)
    if not _SIMPLE.fullmatch(rest):
        return None
    rest = re.sub("|".join(map(re.escape, _SIGNS)), lambda sign: _SIGNS[sign[0]], rest)
    return re.sub("\0", lambda _: symbols.pop(0), rest)


def _variable(word: str, spellings: Mapping[str, str]) -> str:
    """The variable that a word is, perhaps with an index after it."""
    return next((name for name in (word, word.rpartition("_")[0]) if name in spellings), "")


def _filled(spelling: str, parts: list[str]) -> str:
    """A spelling has #1, #2 and so on for its indices and arguments."""
    given = {str(place): part for place, part in enumerate(parts, start=1)}
    return re.sub("#([0-9]+)", lambda hole: given.get(hole[1], r"{\cdot}"), spelling)
