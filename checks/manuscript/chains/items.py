"""What stands at the top level of a formula, outside every bracket: operands, signs, layout and words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....theory.notation.tex.symbols import SPELLINGS
from ..document import Piece, Row, Tokens
from .groups import GAPS, SPACES, argument, following, is_blank, partners, spelled, text_at, trimmed
from .text import REFERENCES, TEXT, pieces_of, words_of

_RELATIONS = {
    "=": "= ==",
    ":=": r":= \coloneqq \coloneq \triangleq \doteq \colon= \vcentcolon= ≔",
    "=:": r"=: \eqqcolon",
    "<": r"< \lt",
    ">": r"> \gt",
    r"\le": r"<= \leq \leqslant \leqq",
    r"\ge": r">= \geq \geqslant \geqq",
    r"\ne": r"\neq \not=",
    r"\preceq": r"\preccurlyeq",
    r"\succeq": r"\succcurlyeq",
    r"\approx": r"\simeq \cong",
    r"\notin": r"\not\in",
    r"\to": r"\rightarrow \longrightarrow \uparrow \downarrow",
    r"\gets": r"\leftarrow \longleftarrow",
}
_PLAIN = r"\lesssim \gtrsim \prec \succ \equiv \asymp \ll \gg \propto \subset \subseteq \supset \supseteq \in"
RELATIONS = {each: plain for plain, more in _RELATIONS.items() for each in (plain, *more.split())}
RELATIONS |= {each: each for each in (*_PLAIN.split(), r"\sim", r"\mapsto")}
RELATIONS |= {sign: RELATIONS[name] for sign, name in SPELLINGS.items() if name in RELATIONS}
_KINDS = {
    "column": "&",
    "row": r"\\",
    "comma": ", ;",
    "stop": ".",
    "operator": r"+ - \pm \mp \times \cdot / \cup \cap \wedge \vee \otimes",
    "condition": r"\forall \exists",
    "reason": r"\because",
    "hence": r"\therefore",
    "implies": r"\implies \Rightarrow \Longrightarrow",
    "iff": r"\iff \Leftrightarrow \Longleftrightarrow \Leftarrow \Longleftarrow \impliedby",
    "and": r"\land",
    "or": r"\lor",
}
_KIND = {text: kind for kind, texts in _KINDS.items() for text in texts.split()} | dict.fromkeys(GAPS, "gap")
_PHRASES = {
    "iff": r"iff|if and only if|(or )?equivalently",
    "hence": r"(and )?(so|so that|hence|thus|therefore|then|we have|we get|that is|i e)|(which )?implies",
    "and": r"and|while|but|as well as",
    "or": r"or",
    "where": r"(where|with|here)( the| we have)?",
    "constraint": r"s t|subject to|such that",
    "condition": r"(and )?(for|if|when|whenever|provided|unless|otherwise|on|in|with|w p|w h p|a s|a e|almost"
    r"|mod|modulo|only|infinitely|i o|eventually|except|up to|is|to be|asymptotically"
    r"|there|uniformly|assuming|given)\b.*|as( long as)?",
    "reason": r"(by|since|because|using|from|due|as|see|where)\b.*",
}
_PHRASE = re.compile("|".join(f"(?P<{kind}>{phrase})" for kind, phrase in _PHRASES.items()))
_STACKS = frozenset({r"\overset", r"\stackrel", r"\underset"})
_ARROWS = {r"\xrightarrow": r"\to", r"\xlongequal": "="}
LAYOUT = frozenset({"gap", "column", "row", "comma", "stop"})


class Item(NamedTuple):
    """Its kind is operand, text, relation, or a key of ``_KINDS`` or of ``_PHRASES``."""

    kind: str
    tokens: Tokens
    row: Row | None
    relation: str = ""
    note: tuple[Piece, ...] = ()
    """What stands over or under a sign."""


def items_of(tokens: Tokens, rows: list[Row | None]) -> list[Item]:
    """``rows`` has the row of each token."""
    return _with_angle_brackets(list(_scan(tokens, rows)))


def _scan(tokens: Tokens, rows: list[Row | None]) -> Iterator[Item]:
    closing, place = partners(tokens), 0
    while place < len(tokens):
        text, end = tokens[place].text, place + 1
        kind, relation, note = _KIND.get(text, "operand"), "", ()
        if is_blank(text):
            while end < len(tokens) and is_blank(tokens[end].text):
                end += 1
            kind = "gap" if sum(token.text in SPACES for token in tokens[place:end]) > 1 else "space"
        elif sign := _sign(tokens, place):
            relation, note, end = sign
            kind = _KIND.get(relation, "relation")
        elif text in TEXT | REFERENCES:
            end = argument(tokens, end)[1]
            kind = _kind_of_text(tokens[place:end], text_at(tokens, end))
        elif text in ("_", "^"):
            end = argument(tokens, end)[1]
        elif place in closing:
            end = closing[place] + 1
            if text == "{" and not trimmed(tokens[place + 1 : end - 1]):
                kind = "operand" if text_at(tokens, end) in ("_", "^") else "space"
        elif text == "." and (text_at(tokens, end).isdigit() or "." in _neighbours(tokens, place)):
            kind = "operand"
        yield Item(kind, tokens[place:end], rows[place], relation, pieces_of(note))
        place = end


def _neighbours(tokens: Tokens, place: int) -> tuple[str, str]:
    return text_at(tokens, place - 1), text_at(tokens, place + 1)


def _sign(tokens: Tokens, place: int, depth: int = 0) -> tuple[str, Tokens, int] | None:
    """The relation or the arrow that begins here, what is written on it, and the place after it."""
    text, note, end = tokens[place].text, (), place + 1
    after = following(tokens, end)
    if (pair := text + text_at(tokens, after)) in RELATIONS and pair != text:
        relation, end = RELATIONS[pair], after + 1
    elif text in RELATIONS or _KIND.get(text) in ("implies", "iff"):
        relation = RELATIONS.get(text, text)
    elif text == r"\not" and text_at(tokens, after) in RELATIONS:
        relation, end = text + RELATIONS[tokens[after].text], after + 1
    elif text in _ARROWS:
        relation, (note, end) = _ARROWS[text], argument(tokens, end)
    elif text in (*_STACKS, r"\mathrel", r"\mathop", "{") and depth < 4:
        note, end = argument(tokens, end) if text in _STACKS else ((), end - (text == "{"))
        inside, end = argument(tokens, end)
        inside = trimmed(inside)
        inner = _sign(inside, 0, depth + 1) if inside else None
        if not inner or inner[2] < len(inside):
            return None
        relation, note = inner[0], note + inner[1]
    else:
        return None
    script = following(tokens, end + (text_at(tokens, end) == r"\limits"))
    if text_at(tokens, script) in ("^", "_"):
        more, end = argument(tokens, script + 1)
        note += more
    if relation == "=" and note:
        written = re.sub(r"\\(text\w*|math\w+|rm|tiny|script\w+|mbox)|[\s{}.]", "", spelled(note)).lower()
        if written in ("def", r"\triangle", r"\delta", r"\vartriangle"):
            relation = ":="
        elif written in ("d", "law"):
            relation = r"\sim"
    if spelled(note) == "?":  # a question asserts nothing
        relation = r"\sim"
    return relation, note, end


def _kind_of_text(tokens: Tokens, after: str) -> str:
    pieces = pieces_of(tokens)
    if not pieces:
        return "gap"
    if tokens[0].text in REFERENCES or after in ("_", "^"):
        return "text"
    if spelled(tokens).endswith(("{.}", "{,}")) and len(pieces) == 1:
        return "stop"
    phrase = _PHRASE.fullmatch(words_of(pieces))
    kind = phrase.lastgroup if phrase and phrase.lastgroup else "text"
    is_bracketed = getattr(pieces[0], "text", "") in ("(", "[")
    return "reason" if is_bracketed and kind not in ("text", "condition") else kind


def _with_angle_brackets(items: list[Item]) -> list[Item]:
    """``<a, b>`` as one operand, where one of its signs could not be a relation."""
    filled = [place for place, item in enumerate(items) if item.kind != "space"]
    marks = [i for i, place in enumerate(filled) if items[place].kind not in ("operand", "operator")]
    for first, comma, last in zip(marks, marks[1:], marks[2:], strict=False):
        left, middle, right = (items[filled[i]] for i in (first, comma, last))
        if (left.relation, middle.kind, right.relation) == ("<", "comma", ">"):
            outside = [items[filled[i]].kind if 0 <= i < len(filled) else "" for i in (first - 1, last + 1)]
            if outside != ["operand", "operand"]:
                items[filled[comma]] = middle._replace(kind="operand")
                for i, item, text in ((first, left, r"\langle"), (last, right, r"\rangle")):
                    tokens = (item.tokens[0]._replace(text=text), *item.tokens[1:])
                    items[filled[i]] = Item("operand", tokens, item.row)
    return items
