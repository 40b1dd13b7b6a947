"""The syntax tree of a formula, once the layout of its display is taken away."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from ....theory.notation.faults import NotationError
from ....theory.notation.syntax.atoms import parse
from ....theory.notation.syntax.nodes import Line, Node
from ....theory.notation.syntax.vocabulary import DISPLAYS, IGNORED, SIDES
from ....theory.notation.tex.lexing import DAMAGED
from ....theory.notation.tex.symbols import SIZES, UPRIGHT
from ....theory.notation.tex.tokens import Token
from ..document import Tokens

LONGEST, DEEPEST = 10_000, 80  # tokens, and levels of the tree, of which a bracket takes about three
_BREAKS = frozenset({"&", "\\\\", "\\cr"})
_GAPS = frozenset({"\\quad", "\\qquad"})
_UPRIGHT = frozenset(f"\\{name}" for name in UPRIGHT)
_IDLE = {"\\mathord", "\\mathbin", "\\mathrel", "\\mathopen", "\\mathclose", "\\mathinner", "\\smash"}
_IDLE |= {"\\small", "\\tiny", "\\scriptsize", "\\footnotesize", "\\normalfont", "\\scriptscriptstyle"}
_IDLE |= {"\\hfill", "\\displaybreak", "\\relax", "\\protect", "\\xspace", "\\boldmath", "\\mathnormal"}
_IDLE |= {"\\hiderel", "\\nobreak"}
_ALIKE = {"\\textbf": "\\mathbf", "\\textsf": "\\mathsf", "\\textsc": "\\text", "\\texttt": "\\text"}
_ALIKE |= {"\\mathtt": "\\mathrm", "\\hbox": "\\text", "\\emph": "\\text", "\\sf": "\\rm"}
_ALIKE |= {"\\coloneq": "=", "\\eqqcolon": "=", "\\doteq": "=", "\\bullet": "\\cdot", "\\Vec": "\\vec"}
_ALIKE |= dict.fromkeys(("\\hdots", "\\dotsm", "\\dotsi", "\\dotso", "\\vdots", "\\ddots"), "\\dots")
_WORDS = frozenset(
    [
        "Var",
        "Cov",
        "Pr",
        "KL",
        "Tr",
        "diag",
        "rank",
        "poly",
        "polylog",
        "vol",
        "Vol",
        "dist",
        "prox",
        "supp",
        "nnz",
        "conv",
        "Reg",
        "Regret",
    ]
)
"""These are one name even in italics."""
_BARS = {"\\lvert": "|", "\\rvert": "|", "\\lVert": "\\|", "\\rVert": "\\|"}
_MULTIPLE = {"\\iint": 2, "\\iiint": 3}
_STARRED = ("*", "\\ast", "\\star", "\\prime")


@lru_cache(maxsize=1 << 13)
def tree_of(tokens: Tokens) -> Node:
    """It raises ``NotationError`` if the brackets do not balance."""
    if damaged := next((token for token in tokens if DAMAGED in token.text), None):
        raise _at(damaged).error("the source is damaged here")
    kept = _with_double_bars(list(_with_stars_apart(list(_without_layout(tokens)))))
    while kept and (_is_blank(kept[-1]) or _is_final_stop(kept)):
        kept.pop()
    if len(kept) > LONGEST:
        raise _at(kept[0]).error(f"a formula is past the limit of {LONGEST:,} tokens")
    tree = _parsed(kept)
    level = [tree]
    for _ in range(DEEPEST):
        level = [part for node in level for part in node.parts]
    if level:
        raise tree.error(f"the nesting is past the limit of {DEEPEST} levels")
    return tree


def _at(token: Token) -> Node:
    return Node("", "", (), Line([token], " ", True), 0, 1)


def _parsed(kept: list[Token]) -> Node:
    try:
        return parse(kept, _WORDS)
    except NotationError:  # a bar prints the same whichever side it is typed for
        return parse(
            [t._replace(text=_BARS.get(t.text, t.text)) for t in kept if t.text not in SIZES], _WORDS
        )


def _is_blank(token: Token) -> bool:
    return token.text.isspace() or token.text in IGNORED or token.text in _GAPS


def _is_final_stop(tokens: list[Token]) -> bool:
    return tokens[-1].text in (",", ".", ";", "\\cdot") and len(tokens) > 1 and tokens[-2].text not in SIDES


def _without_layout(tokens: Tokens) -> Iterator[Token]:
    """Rows and columns stay only in ``cases``, matrices and ``\\substack``."""
    environments: list[bool] = []
    after_break, stacked = True, False
    for i, token in enumerate(tokens):
        text = token.text
        if text == "\\begin":
            environments.append(_braced(tokens, i + 1).rstrip("*") not in DISPLAYS)
        elif text == "\\end" and environments:
            environments.pop()
        stacked = stacked or text == "\\substack"
        if text in (*_BREAKS, "\\vdots") and not any(environments):
            after_break = True
            yield token._replace(text="," if stacked and text != "&" else " ")
        elif text in _IDLE or (after_break and text in _GAPS) or _wraps_symbol(tokens, i):
            yield token._replace(text=" ")
        elif text in _MULTIPLE:
            yield from [token._replace(text="\\int")] * _MULTIPLE[text]
        else:
            after_break = after_break and _is_blank(token)
            yield token._replace(text=_ALIKE[text]) if text in _ALIKE else token


def _with_stars_apart(tokens: list[Token]) -> Iterator[Token]:
    """``x^{*2}`` as ``x^*^{2}``, of which the first mark is part of the name. Empty scripts go."""
    texts, i = [token.text for token in tokens], 0
    while i < len(tokens):
        is_joined = texts[i : i + 2] == ["^", "{"] and len(texts) > i + 4 and texts[i + 2] in _STARRED
        if texts[i] in ("^", "_") and texts[i + 1 : i + 3] == ["{", "}"]:  # as an optional argument leaves it
            i += 3
        elif is_joined and _braced(tuple(tokens[i + 3 : i + 9]), 0).strip(" ,") not in ("", *_STARRED):
            yield from (tokens[i], tokens[i + 2], tokens[i], tokens[i + 1])
            i += 3 + (texts[i + 3] == ",")
        else:
            yield tokens[i]
            i += 1


def _with_double_bars(tokens: list[Token]) -> list[Token]:
    r"""Where all the bars stand in twos, each two are ``\|``, as in ``D(p||q)``."""
    runs = [list(run) for _, run in groupby(tokens, lambda token: token.text == "|")]
    if any(run[0].text == "|" and len(run) % 2 for run in runs):
        return tokens
    return [
        t._replace(text="\\|") if t.text == "|" else t
        for run in runs
        for t in run[:: 1 + (run[0].text == "|")]
    ]


def _braced(tokens: Tokens, start: int) -> str:
    """The beginning of the argument at a place."""
    return "".join(token.text for token in tokens[start : start + 24]).lstrip("* {").partition("}")[0]


def _wraps_symbol(tokens: Tokens, i: int) -> bool:
    r"""As ``\operatorname*`` does in ``\operatorname*{\mathbb{E}}``, where it changes no meaning."""
    start = i - (tokens[i].text == "*" and i > 0)
    if tokens[start].text not in _UPRIGHT:
        return False
    content = _braced(tokens, start + 1)
    return content[:1] == "\\" and content[1:2].isalpha() and not content.startswith(("\\ref", "\\eqref"))


def text_of(node: Node, gaps: Mapping[int, tuple[int, str]] | None = None) -> str:
    """A node's LaTeX without its spacing and sizes. ``gaps`` has an end and another text for some starts."""
    parts: list[str] = []
    tokens, resumed = node.line.tokens, 0
    for i in range(node.start, node.end):
        if i < resumed:
            continue
        resumed, text = gaps[i] if gaps and i in gaps else (0, tokens[i].text)
        is_null = text == "." and i > 0 and tokens[i - 1].text in SIDES
        if not (text.isspace() or text in IGNORED or text in SIDES or is_null):
            needs_space = parts and parts[-1][0] == "\\" and parts[-1][-1].isalpha() and text[0].isalpha()
            parts += [" ", text] if needs_space else [text]
    return "".join(parts)
