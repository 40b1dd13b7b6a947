r"""Symbols as they are written: a stem, such as ``\hat x^*`` or ``\lambda_{\max}``, and its indices."""

import re
from functools import lru_cache
from typing import NamedTuple

from ....theory.notation.elaboration.applications import enclosed
from ....theory.notation.syntax.nodes import Node
from ....theory.notation.tex.symbols import ACCENTS, GREEK
from .trees import text_of

_COMMANDS = {ending: command for command, ending in reversed(ACCENTS.items())}
_FONTS = ("bf", "sf", "bb", "cal", "scr", "frak")
_SIGNS = {"*": "star", "\\ast": "star", "\\star": "star", "\\prime": "prime", "+": "plus", "-": "minus"}
_TAGS = re.compile(
    r"[*+-]|\\(?:ast|star|prime|dagger|dag|ddagger|circ|sharp|natural|flat|perp|bot|pm|infty)|!|\+\+"
)
_SHORT_WORDS = frozenset({"op", "lb", "ub", "in", "tr", "sq", "ex", "lo", "gd", "sp"})


class Written(NamedTuple):
    """A factor that is a symbol. ``rest`` are the marks that are no part of it, such as an exponent."""

    stem: str
    latex: str
    lower: tuple[Node, ...] = ()
    upper: tuple[Node, ...] = ()
    rest: tuple[Node, ...] = ()

    @property
    def letter(self) -> str:
        return letter_of(self.stem)

    @property
    def indices(self) -> tuple[Node, ...]:
        return self.lower + self.upper

    @property
    def key(self) -> tuple[str, bool]:
        return self.stem, bool(self.lower or self.upper)

    @property
    def label(self) -> str:
        """Its indices, as they would end its name."""
        places = [("_", index) for index in self.lower] + [("_up", index) for index in self.upper]
        return "".join(place + as_name(text_of(index)) for place, index in places)

    @property
    def name(self) -> str:
        return self.stem + self.label

    @property
    def exponent(self) -> Node | None:
        return self.rest[0].parts[0].unbraced if self.rest and self.rest[0].kind == "^" else None

    @property
    def is_plain(self) -> bool:
        return not (self.lower or self.upper or self.rest)

    @property
    def is_word(self) -> bool:
        return len(self.letter) > 1 and self.letter not in (*GREEK, "one", "zero", "eps")

    @property
    def is_calligraphic(self) -> bool:
        return is_calligraphic(self.stem)

    def tagged(self, tag: str, latex: str) -> "Written":
        """With one more part to its stem."""
        base = f"{{{self.latex}}}" if latex[0] in self.latex and latex[0] in "_^" else self.latex
        return self._replace(stem=f"{self.stem}_{tag}", latex=base + latex)


def letter_of(stem: str) -> str:
    return stem.partition("_")[0]


def is_calligraphic(stem: str) -> bool:
    return "_cal" in stem or "_scr" in stem


def as_name(text: str) -> str:
    """Some LaTeX as a part of a variable's name."""
    text = re.sub(r"\\(?:text[a-z]*|math(?:rm|it|sf)|rm|mbox|operatorname)\b", "", text)
    return "".join(
        _SIGNS.get(part) or part.lstrip("\\") for part in re.findall(r"\\?[A-Za-z]+|[0-9*+-]", text)
    )


@lru_cache(maxsize=1 << 15)
def written(factor: Node) -> Written | None:
    """A factor taken apart, if it is a symbol under marks."""
    found = _base(factor.base)
    for mark in factor.marks if found else ():
        assert found
        found = _marked(found, mark)
    return found


def _base(node: Node) -> Written | None:
    if node.kind in ("word", "name"):
        is_word = len(node.text) > 1 and node.text not in GREEK and "_" not in node.text
        return Written(node.text, rf"\mathrm{{{node.text}}}" if is_word else text_of(node))
    if node.kind == "prose" and as_name(node.text):
        return Written("text" + as_name(node.text), text_of(node))
    if node.kind == "group" and node.text == "{}":
        inner = written(node.parts[0])
        return inner if inner and not inner.rest else None
    if node.kind != "accent":
        return None
    content = node.parts[0].unbraced
    if content.kind == "number" and content.text in ("0", "1"):
        inner = Written(("zero", "one")[int(content.text)], content.text)
    elif content.kind == "function" or (
        content.kind == "product" and _is_run(content) and node.text in _FONTS
    ):
        name = as_name(text_of(content))
        inner = Written(name, name)
    else:
        inner = written(content)
    if not inner or (inner.rest and node.text not in (*_FONTS, "hat", "tilde")):
        return None
    return inner._replace(
        stem=f"{inner.stem}_{node.text}", latex=rf"\{_COMMANDS[node.text]}{{{inner.latex}}}"
    )


def _is_run(node: Node) -> bool:
    return all(part.kind == "word" for part in node.parts)


def _marked(symbol: Written, mark: Node) -> Written:
    if mark.kind == "'":
        return symbol.tagged("prime", "'")
    if mark.kind == "decoration":
        return symbol.tagged(mark.text, "^{*}" if mark.text == "star" else " ")
    if mark.kind == "part":
        return symbol.tagged("plus", "^{+}")
    if mark.kind == "_":
        return _with_indices(symbol, mark.parts[0].unbraced, "_")
    if mark.kind == "^":
        script = mark.parts[0].unbraced
        if script.text in ("()", "[]") and script.kind == "group" and symbol.stem != "e":
            return _with_indices(symbol, script.parts[0], "^")
        if script.kind == "list" or (_is_label(script) and not is_transpose(script) and symbol.stem != "e"):
            return _with_indices(symbol, script, "^")
    return symbol._replace(rest=(*symbol.rest, mark))


def _with_indices(symbol: Written, script: Node, place: str) -> Written:
    indices: list[Node] = []
    for item in (enclosed(script) or script).items:
        item = item.unbraced
        if _is_label(item, lowered=place == "_"):
            name = as_name(text_of(item))
            tag = name if place == "_" or name in _SIGNS.values() else f"up{name}"
            symbol = symbol.tagged(tag or "mark", f"{place}{{{_unbraced(text_of(item))}}}")
        elif item.kind == "given":
            symbol, indices = symbol.tagged("run", " "), [*indices, *item.parts[::2]]
        elif item.kind == "product" and all((each := written(p)) and not each.rest for p in item.parts):
            indices += item.parts
        else:
            indices.append(item)
    if place == "_":
        return symbol._replace(lower=(*symbol.lower, *indices))
    return symbol._replace(upper=(*symbol.upper, *indices))


def _unbraced(text: str) -> str:
    return text[1:-1] if re.fullmatch(r"\{[^{}]*\}", text) else text


def _is_label(script: Node, *, lowered: bool = False) -> bool:
    """Whether a script is a word or a sign, in which nothing can vary."""
    if script.kind in ("function", "prose"):
        return True
    if script.kind == "name":
        return script.text not in GREEK and script.spelling.strip() not in ("\\eps", "\\mathrm{c}")
    if script.kind == "accent":
        return script.text == "sf" and script.parts[0].unbraced.text != "c"
    if script.kind == "product":
        word = "".join(part.text for part in script.parts) if _is_run(script) else ""
        is_long = len(word) > 2 and (word.isupper() or not set("aeou").isdisjoint(word) or len(word) > 3)
        return (is_long and not set(word) <= set("ijkl")) or (lowered and word in _SHORT_WORDS)
    return script.kind in ("unread", "unknown", "constant") and bool(
        _TAGS.fullmatch(text_of(script).strip("{}"))
    )


def is_transpose(script: Node) -> bool:
    r"""``\top`` and its kin, but not an italic T, which may be an exponent."""
    text = text_of(script.unbraced)
    return as_name(text) in ("top", "intercal", "T", "transpose") and text.strip("{}") != "T"
