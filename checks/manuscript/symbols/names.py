r"""Symbols as they are written: a stem, such as ``\hat x^*`` or ``\lambda_{\max}``, and its indices."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ....theory.notation.elaboration.applications import enclosed
from ....theory.notation.faults import NotationError
from ....theory.notation.syntax.nodes import Node, across, scripted
from ....theory.notation.tex.symbols import ACCENTS, GREEK
from ..document import Tokens
from .trees import text_of, tree_of

EXPECTATIONS = frozenset({"E_bb", "E_bf", "E_sf", "Exp", "Ex", "EE"})
PROBABILITIES = frozenset({"P_bb", "Pr", "Pr_bf", "Pr_sf", "Prob"})
VARIANCES = frozenset({"Var", "Var_bf", "Var_sf", "V_bb", "var"})
COVARIANCES = frozenset({"Cov", "Cov_bf", "Cov_sf", "cov"})
MEANS = EXPECTATIONS | PROBABILITIES | VARIANCES | COVARIANCES
MEAN_FUNCTIONS = ("expectation", "probability")
ORDERS = frozenset({"O", "O_cal", "O_bb", "O_scr", "O_tilde", "O_cal_tilde", "O_tilde_cal", "o", "o_cal"})
ORDERS |= {"Omega", "Omega_tilde", "Theta", "Theta_tilde", "poly", "polylog", "poly_sf", "polylog_sf"}
NUMBER_SETS = frozenset({"R_bb", "Z_bb", "N_bb"})

_COMMANDS = {ending: command for command, ending in reversed(ACCENTS.items())}
_FONTS = ("bf", "sf", "bb", "cal", "scr", "frak")
_SIGNS = {"*": "star", "\\ast": "star", "\\star": "star", "\\prime": "prime", "+": "plus", "-": "minus"}
_TAGS = re.compile(
    r"[*+-]|\\(?:ast|star|prime|dagger|dag|ddagger|circ|sharp|natural|flat|perp|bot|pm|infty)|!|\+\+"
)
_SHORT_WORDS = frozenset({"op", "lb", "ub", "in", "tr", "sq", "ex", "lo", "gd", "sp"})
_LETTER = re.compile(r"[A-Za-z]|\\[A-Za-z]+")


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
    if mark.parts and not text_of(mark.parts[0]).strip("{}"):
        return symbol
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


def flat_factors(node: Node) -> list[Node]:
    r"""The factors of a product, through invisible braces and the font in ``\mathbf{Ax}``."""
    found: list[Node] = []
    for part in node.parts if node.kind == "product" else (node,):
        base, inner = part.base, part.base.unbraced
        is_argument = (
            bool(found) and found[-1].base.kind in ("function", "unknown") and inner.kind == "product"
        )
        if found and _is_increment(found[-1], base):
            found.append(scripted(across(found.pop(), base).turned("name", f"Delta_{base.text}"), part.marks))
        elif (
            base.kind == "accent"
            and base.text == "bf"
            and _is_bold_product(content := base.parts[0].unbraced)
        ):
            *first, last = (each.turned("accent", "bf", [each]) for each in content.parts)
            found += [*first, scripted(last, part.marks)]
        elif inner is base or is_argument or inner.kind not in ("product", "group", "scripted"):
            found.append(part)
        elif not part.marks:
            found += flat_factors(inner)
        elif inner.kind == "group" or (inner.kind == "product" and enclosed(inner.parts[-1])):
            *first, last = flat_factors(inner)
            found += [*first, scripted(last, part.marks)]
        else:
            found.append(part)
    return found


def _is_increment(delta: Node, letter: Node) -> bool:
    r"""``\Delta t`` is one symbol."""
    is_delta = delta.kind == "name" and delta.text == "Delta"
    return is_delta and letter.kind in ("word", "name") and letter.text in (*"fstuvwxyz", "theta")


def _is_bold_product(content: Node) -> bool:
    word = "".join(part.base.text for part in content.parts)
    return content.kind == "product" and f"{word}_bf" not in MEANS and len(content.parts) < 4


def held_by(factors: Sequence[Node], i: int) -> Node | None:
    """What the bracket after a factor holds, if one follows."""
    return enclosed(factors[i + 1].base) if i + 1 < len(factors) else None


def symbols_in(node: Node) -> Iterator[tuple[Node, Written, Node | None]]:
    """Each symbol at any depth, with what a bracket after it holds. Of a malformed stretch, each letter."""
    if node.kind == "unread":
        for i in range(node.start, node.end):
            text = node.line.tokens[i].text
            if _LETTER.fullmatch(text) and (len(text) == 1 or text[1:] in GREEK):
                letter = Node("word", text.lstrip("\\"), (), node.line, i, i + 1)
                yield node, Written(letter.text, text), None
        return
    factors = flat_factors(node)
    for i, factor in enumerate(factors):
        if found := written(factor):
            yield factor, found, held_by(factors, i)
        for part in (*found.lower, *found.upper, *found.rest) if found else factor.parts:
            yield from symbols_in(part)


def stems_in(node: Node) -> set[str]:
    """With them, the whole name of each symbol that has indices, since that may be bound."""
    return {name for _, found, _ in symbols_in(node) for name in (found.stem, found.name)}


def subject_of(node: Node) -> Node:
    r"""The ``x_t`` of ``(x_t)_{t \ge 1}``, of ``\{x_t\}`` and of ``x_t : A \to B``."""
    while True:
        if node.kind == "given" or (node.base.text in ("()", "\\{\\}", "{}") and not written(node)):
            node = node.base.parts[0]
        else:
            return node


def name_of(tokens: Tokens) -> str | None:
    r"""The stem of a formula that is one symbol: x for ``x_t``, ``x^{(k)}``, ``x(t)`` and ``(x_t)_t``."""
    try:
        factors = flat_factors(subject_of(tree_of(tuple(tokens))))
    except NotationError:
        return None
    found = written(factors[0])
    is_whole = len(factors) == 1 or (len(factors) == 2 and held_by(factors, 0) and not factors[1].marks)
    return found.stem if found and is_whole and not found.rest else None


def names_in(tokens: Tokens) -> frozenset[str]:
    """The stems of all the symbols in a formula."""
    try:
        return (
            frozenset(found.stem for _, found, _ in symbols_in(tree_of(tuple(tokens)))) - MEANS - NUMBER_SETS
        )
    except NotationError:
        return frozenset(text.lstrip("\\") for text, *_ in tokens if len(text) == 1 or text[1:] in GREEK)


def mean_of(factors: Sequence[Node], i: int) -> str | None:
    """Which of expectation, probability, variance and covariance a factor is."""
    base, found = factors[i].base, written(factors[i])
    if base.kind == "function":
        return base.text if base.text in MEAN_FUNCTIONS else None
    if found is None or i + 1 == len(factors):
        return None
    parts, held = found.stem.split("_"), held_by(factors, i)
    stem = (
        "_".join(parts[:2])
        if "_".join(parts[:2]) in MEANS and not {"hat", "tilde"} & {*parts}
        else found.stem
    )
    is_upright = base.unbraced.kind != "word"
    operand = written(factors[i + 1])
    if (
        stem == "E_bf"
        and not found.lower
        and operand
        and (operand.letter.islower() or "_bf" in operand.stem)
        and operand.stem != "e"
    ):
        return None  # a matrix
    if stem in EXPECTATIONS or (stem == "E" and (is_upright or factors[i + 1].base.text == "[]")):
        return "expectation"
    has_relation = held is not None and any(
        each.kind in ("chain", "sets", "quantified") for each in (held, *held.parts[:1])
    )
    if held and (stem in PROBABILITIES or (stem in ("P", "P_bf", "P_sf") and (has_relation or stem != "P"))):
        return "probability" if has_relation or stem != "P_bf" or held.kind != "sum" else None
    return "variance" if stem in VARIANCES else "covariance" if stem in COVARIANCES and held else None


def is_probabilistic(tokens: Tokens) -> bool:
    """Whether a formula has an expectation, a probability or a variance."""
    try:
        products = [flat_factors(node) for node in tree_of(tuple(tokens)).walk() if node.kind == "product"]
    except NotationError:
        return False
    return any(mean_of(factors, i) for factors in products for i in range(len(factors)))
