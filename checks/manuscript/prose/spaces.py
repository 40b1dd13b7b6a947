r"""What ``x \in \mathbb{R}^d`` and ``f : A \to B`` say of their left sides."""

from __future__ import annotations

import re

from ..document import Display, Inline
from .descriptions import Description
from .shapes import family_of, is_symbol, latex, outline

INTERVAL = re.compile(r"(?:\\left)?[\[(][^_,]+,[^_,]+[\])]")
_SPACE = re.compile(
    r"\{*(?:\\(?:mathbb|mathbf|mathds|Bbb|bf)|I\\!) ?\{?(?P<set>[RZN])\}*"
    r"(?:_\{?(?P<sign>[^{}^]+)\}?)?(?:\^ ?\{?(?P<power>[^{}_]+|.*)\}?)?(?:_\{?(?P<late>[^{}]+)\}?)?"
)
_SIGNS = {
    **dict.fromkeys(("+", "0", r"\ge0", r"\geq0", r"\geqslant0"), "nonnegative"),
    **dict.fromkeys(("++", ">0", r"\ge1", r"\geq1"), "positive"),
}
_LAW = re.compile(
    r"[{ ]*(?:\\[a-z]+[{ ]*)?(?:(?P<normal>N|Normal)|Ber(?:n|noulli)?)[} ]*(?:\\left)?\((?P<a>[^,]+?)"
    r"(?(normal), ?(?P<b>(?:(?![A-Z]|\\Sigma)[^,])+?))(?:\\right)?\)"
)
_SIZE = re.compile(r"\\?[A-Za-z]+|[1-9]\d*")


def space_of(text: str) -> Description | None:
    """The members of a set of numbers, vectors or matrices."""
    if not (found := _SPACE.fullmatch(text)):
        return None
    sign = (found["sign"] or found["late"] or "").replace(" ", "")
    power = re.sub(r"[ {}]", "", found["power"] or "")
    if power == "+" or (power in ("*", r"\ast") and found["set"] == "N"):
        sign, power = "+", ""
    sizes = power.split(r"\times") if power else []
    if (sign and sign not in _SIGNS) or len(sizes) > 2 or power in ("*", r"\ast"):
        return None
    traits = [_SIGNS[sign]] if sign else []
    if found["set"] == "N":
        traits = ["positive"] if sign == "+" else traits or ["nonnegative"]
    if found["set"] != "R":
        return None if sizes else Description("integer", traits)
    size = [("size", sizes)] if sizes and all(map(_SIZE.fullmatch, sizes)) else []
    return Description(("number", "vector", "matrix")[len(sizes)], traits, size)


def space_in_words(text: str) -> str:
    """A function's domain or range as a kind says it, or nothing."""
    if INTERVAL.fullmatch(text):
        return text
    match space_of(text):
        case Description(noun="vector", traits=[], tails=tails):
            return f"R^{{{tails[0][1][0]}}}" if tails else "vectors"
        case Description(noun="number" | "integer" as noun, traits=traits):
            return " ".join((*traits, "reals" if noun == "number" else "integers"))
    return ""


def described_by(formula: Inline | Display) -> Description | None:
    """What a formula says of its left side, if that is only its kind."""
    sides, relations = outline(formula)
    if not sides[0] or any(len(side) != 1 for side in sides[1:]):
        return None
    if relations in ((":", r"\to"), (":", r"\mapsto")):
        return Description("function", tails=[("from", [latex(sides[1][0]), latex(sides[2][0])])])
    is_listed = family_of(sides[0]) or all(map(is_symbol, sides[0]))
    right = latex(sides[1][0]) if relations and is_listed else ""
    if relations == (r"\sim",) and (law := _LAW.fullmatch(right)):
        tail = ("normal", [law["a"], law["b"]]) if law["normal"] else ("bernoulli", [law["a"]])
        return Description(tails=[tail])
    listing = rf"\(({re.escape(latex(sides[0][0]))})_\{{?1\}}?,.*dots.*, ?\1_\{{?([a-zA-Z])\}}?\)(?:\^.*)?"
    if relations[:1] == ("=",) and (entries := re.fullmatch(listing, right)):
        return Description("vector", tails=[("size", [entries[2]])])
    return space_of(right) if relations == (r"\in",) else None
