"""Names of variables: one canonical spelling for plain text, Unicode and LaTeX."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from .characters import clean, on_the_line
from .faults import NotationError, shorten
from .syntax.atoms import parse
from .syntax.nodes import Node
from .tex.symbols import ACCENTS, GREEK, LETTERS, UPRIGHT
from .tex.tokens import tokenise

LONGEST = 200  # characters
FONTS = frozenset({"bf", "vec", "cal", "scr"})
"""The endings that only say what sort of thing a letter is."""
_ENDINGS = frozenset(ACCENTS.values()) | {"star"}
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")
_DRESSING = re.compile(rf"\\(?:{'|'.join(UPRIGHT)}|rm|it)\b|\\[,;! ]|[{{}}\s\\]")


class Spelling(NamedTuple):
    """A factor that looks like a name."""

    letter: Node
    marks: list[Node]
    """Those that can be part of a name: accents, stars, subscripts and primes."""
    rest: list[Node]


def spelling_of(factor: Node) -> Spelling | None:
    """A factor taken apart, if it is a letter or a word under accents, braces and marks."""
    letter, own, rest = factor.base, [], list(factor.marks)
    if letter.kind == "accent" or letter.text == "{}":
        outer, content = letter, letter.parts[0].unbraced
        inner = (
            Spelling(content, [], [])
            if content.kind == "number" and outer.kind == "accent"
            else spelling_of(content)
        )
        if (
            not inner
            or inner.rest
            or (outer.kind == "group" and content.base.kind == "word" and len(content.base.text) > 1)
        ):
            return None
        letter, own = (
            inner.letter,
            inner.marks + [outer.turned("decoration", outer.text)] * (outer.kind == "accent"),
        )
    elif letter.kind not in ("word", "name"):
        return None
    while rest and _is_part_of_name(rest[0]):
        own.append(rest.pop(0))
    if len(rest) > 1 and rest[0].kind == "^" and rest[1].kind == "_" and _is_part_of_name(rest[1]):
        own.append(rest.pop(1))  # x^2_i
    return Spelling(letter, own, rest)


def _is_part_of_name(mark: Node) -> bool:
    return mark.kind in ("'", "decoration") or (
        mark.kind == "_" and mark.parts[0].kind not in ("signed", "unread")
    )


def spelled(letter: str, marks: Sequence[Node]) -> str:
    r"""Accents and stars come first, then subscripts, then primes: ``\hat{R_n}`` is ``R_hat_n``."""
    parts, primes = letter.split("_"), ""
    for mark in marks:
        if mark.kind == "'":
            primes += "'"
        elif mark.kind == "_":
            parts += subscript(mark.parts[0]).split("_")
        else:
            place = next((i for i, part in enumerate(parts) if i and part not in _ENDINGS), len(parts))
            parts.insert(place, mark.text)
    return "_".join(parts) + primes


def subscript(script: Node) -> str:
    """A subscript as it stands in a name."""
    text = script.spelling[1:-1] if script.text == "()" else script.spelling
    if not text.isascii():
        text = on_the_line("".join(LETTERS.get(c, c) for c in text.replace("∞", "infty")))
    text = _DRESSING.sub("", text.replace("*", "star")).replace(",", "_")
    return text if _PLAIN.fullmatch("x" + text) and text[:1].isalnum() else f"{{{text.replace('_', ',')}}}"


def name_of(node: Node) -> str | None:
    """The name that a whole node spells, if it is one."""
    found = spelling_of(node)
    return spelled(found.letter.text, found.marks) if found and not found.rest else None


def canonical_name(name: str) -> str:
    r"""The one spelling under which a variable is known.

    >>> [canonical_name(name) for name in (r"\epsilon", "ε", "g_{k}", "x₁", r"\hat{R}_n")]
    ['epsilon', 'epsilon', 'g_k', 'x_1', 'R_hat_n']
    """
    if not isinstance(name, str):
        if not getattr(name, "is_Symbol", False):
            raise NotationError(f"a variable's name is text, not {type(name).__name__}")
        name = name.name
    return _canonical(name)


@lru_cache(maxsize=4096)
def _canonical(text: str) -> str:
    if len(text) <= LONGEST and _PLAIN.fullmatch(text):
        return text
    tree = parse_name(text)
    name = tree and name_of(tree.unbraced)
    if not name or not name[0].isalpha():
        raise NotationError(f"{shorten(text)!r} is not a variable's name, like x, B_G or \\hat{{R}}")
    return name


def parse_name(text: str) -> Node | None:
    """The tree of a text in which no word is a keyword or a function."""
    text = clean(text)
    try:
        words = re.findall("[A-Za-z][A-Za-z0-9]*", text)
        return parse(tokenise(text), words, "latex") if len(text) <= LONGEST else None
    except NotationError:
        return None


@lru_cache(maxsize=4096)
def family(name: str) -> str:
    """What the spellings that people use for one another share: eps and varepsilon, x1 and x_1."""
    parts = [part.removeprefix("var") if part in GREEK else part for part in name.split("_")]
    parts = [{"eps": "epsilon", "lamda": "lambda"}.get(part, part) for part in parts]
    return re.sub(r"(?<=[A-Za-z])_(?=[0-9])", "", "_".join(parts))


def families(names: Iterable[str]) -> dict[str, list[str]]:
    """Names grouped by family."""
    groups: dict[str, list[str]] = {}
    for name in sorted(names):
        groups.setdefault(family(name), []).append(name)
    return groups


def without_font(name: str) -> str:
    base, *rest = name.split("_")
    return "_".join([base, *(part for part in rest if part not in FONTS)])


def latex_name(name: str) -> str:
    """A canonical name, typeset."""
    stem = name.rstrip("'")
    base, *rest = stem.split("_")
    if numbered := re.fullmatch(r"([A-Za-z]+)([0-9]+)", stem):
        base, rest = numbered[1], [numbered[2]]
    commands = {mark: command for command, mark in reversed(ACCENTS.items())}
    base = r"\varepsilon" if base == "eps" else _typeset(LETTERS.get(base, base), "mathit")
    while rest and rest[0] in commands:
        base = rf"\{commands[rest.pop(0)]}{{{base}}}"
    star = ""
    if rest and rest[0] == "star":
        star, rest = "^{*}", rest[1:]
    lowered = ",".join(_typeset(part.strip("{}"), "mathrm") for part in rest)
    return base + name[len(stem) :] + star + (f"_{{{lowered}}}" if lowered else "")


def _typeset(word: str, font: str) -> str:
    if word in GREEK or word == "infty":
        return "\\" + word
    word = re.sub(r"[^A-Za-z0-9+\-,()/.']", "", word)  # a name stays a name, whatever page it lands in
    return rf"\{font}{{{word}}}" if len(word) > 1 and word[0].isalpha() and word.isalnum() else word
