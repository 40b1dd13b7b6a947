"""From the pieces of a block to its sentences, as phrases."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ..chains.groups import GAPS, is_blank, text_at, trimmed
from ..document import Block, Display, Inline, Piece, Reference, Tokens, Word
from .phrases import Found, Phrase, Unit, unit
from .shapes import DOTS, latex, outline, tokens_of

_ATOM = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)?|\S")
_SPELLINGS = {
    "iid": r"i \. i \. d(?: \.)?",
    "wlog": r"w \. l \. o \. g(?: \.)?|without (?:any )?loss of generality",
    "wrt": r"w \. r \. t(?: \.)?|with respect to",
    "whp": r"(?:w \. h \. p|a \. a \. s)(?: \.)?",
    "wp": r"w \. p(?: \.)?",
    "surely": r"a \. s \.|almost surely",
    "ae": r"a \. e \.|almost everywhere",
    "rv": r"r \. v(?: \.)?(?: s)?",
    "ie": r"i \. e(?: \.)?",
    "eg": r"e \. g(?: \.)?|for (?:example|instance)",
    "st": r"s \. t(?: \.)?|such that",
    "iff": "if(?: ,)? and only if(?: ,)?",
    "equation": r"(?:eqn?s?|ineq) \.",
    "result": r"(?:thm|lem|prop|cor|def|sec|fig|alg|app|ch|pp?) \.",
    "see": r"(?:cf|viz) \.",
    "resp": r"resp \.|respectively",
    "etc": r"(?:et al|vs) \.",
    "now": "on the (?:one|other) hand",
    "R": r"\( R(?: (?:, )?R)* \)",
    "joined": "non (?:negative|positive|decreasing|increasing|zero|empty|singular|random)|semi definite"
    "|sub gaussian|step sizes?",
}
_SPELLING = "|".join(f"(?P<{word}>{pattern})" for word, pattern in _SPELLINGS.items())
_SIGNS = {
    r"\forall": "for all",
    r"\exists": "there exists",
    **dict.fromkeys((r"\implies", r"\Rightarrow", r"\Longrightarrow"), "implies"),
    **dict.fromkeys((r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow"), "iff"),
    **dict.fromkeys((r"\impliedby", r"\Leftarrow", r"\Longleftarrow"), "impliedby"),
    **dict.fromkeys((r"\square", r"\blacksquare", r"\Box"), "¶"),
}
_MARK = re.compile(r"\((?:\\(?:text|mathrm|rm) ?)?\{?([a-h]|[ivx]+|\d+|[*]|\\star|\\ast)\}?\)")
_CAPITALISED = ("gaussian", "bernoulli", "rademacher", "poisson", "lipschitz")


def runs_of(pieces: Iterable[Piece]) -> Iterator[Phrase | Block]:
    """The sentences, and the blocks among them."""
    for is_block, run in groupby(pieces, lambda piece: isinstance(piece, Block)):
        if is_block:
            yield from (piece for piece in run if isinstance(piece, Block))
        else:
            yield from (sentence for sentence in _split(phrase_of(run)) if sentence.pieces)


def phrase_of(pieces: Iterable[Piece]) -> Phrase:
    """Quotation marks are dropped, as are hyphens except after a constant. An abbreviation is one word."""
    units: list[Unit] = []
    for text, parts in (each for piece in pieces for each in _units(piece)):
        is_dash, last = text in "-–—", units[-1].text if units else ""
        if text in "`'\"“”‘~" or (is_dash and last not in ("T", "R") and not last[:1].isdigit()):
            units[-1:] = [Unit(each.text, each.pieces + parts) for each in units[-1:]]
        else:
            units.append(Unit("-" if is_dash else text, parts))
    return Phrase(tuple(units)).replaced(_SPELLING, _respelled)


def _respelled(found: Found) -> Phrase:
    word, old = found.match.lastgroup or "", found.group()
    pieces = old.pieces
    if old.match(r"\w \.") and pieces:
        pieces = [Word("".join(each.text for each in old.units), old.token)]
    new = unit(old.text.replace(" ", "") if word == "joined" else word, *pieces)
    is_last = word in ("surely", "ae", "iid", "whp") and old.text.endswith(".")
    return new + unit(".") if is_last and _is_capital(found.phrase.units[found.end : found.end + 1]) else new


def _units(piece: Piece) -> Iterator[Unit]:
    match piece:
        case Word():
            for count, atom in enumerate(_ATOM.findall(piece.text)):
                yield Unit(atom.lower().replace("’", "'"), () if count else (piece,))
        case Reference():
            yield Unit("R", (piece,))
        case Display():
            yield Unit("D", (piece,))
            yield from _closing_mark(tokens_of(piece))
        case Inline() if tokens := trimmed(piece.tokens):
            yield from _inline(piece, tokens)
            yield from _closing_mark(tokens)


def _inline(piece: Inline, tokens: Tokens) -> Iterator[Unit]:
    """A mark, or a quantifier or an arrow with at most a range after it, is read as words."""
    if len(tokens) < 12 and (mark := _MARK.fullmatch(latex(tokens))):
        yield from (Unit("(", ()), Unit(mark[1], (piece,)), Unit(")", ()))
    elif (words := _SIGNS.get(text_at(tokens, 0))) and _is_range(
        rest := Inline(trimmed(tokens[1:]), piece.token)
    ):
        yield from (Unit(word, (Word(word, piece.token),)) for word in words.split())
        yield from _inline(rest, rest.tokens) if rest.tokens else ()
    else:
        sides, relations = outline(piece)
        yield Unit("F" if relations and sides[0] else "T", (piece,))


def _is_range(formula: Inline) -> bool:
    if any(token.text in (":", *_SIGNS, *GAPS) for token in formula.tokens):
        return False
    return all(
        len(side) == 1 or any(DOTS.match(latex(t)) for t in side) for side in outline(formula).sides[1:]
    )


def _closing_mark(tokens: Tokens) -> Iterator[Unit]:
    """The full stop or the comma that ends a formula belongs to the sentence."""
    texts = [token.text for token in tokens[-24:] if not is_blank(token.text) and token.text not in "&}\\\\"]
    if texts and texts[-1] in ".,;?" and texts[-2:-1] not in ([r"\right"], ["."]):
        yield Unit(texts[-1], ())


def _is_capital(units: Sequence[Unit]) -> bool:
    """Whether they begin with a word that has a capital only because it opens a sentence."""
    piece = next((piece for each in units[:1] for piece in each.pieces), None)
    return isinstance(piece, Word) and piece.text[0].isupper() and units[0].text not in _CAPITALISED


def _split(phrase: Phrase) -> Iterator[Phrase]:
    """Each sentence keeps its full stop, and the "¶" if it ends a paragraph."""
    units, start = phrase.units, 0
    for place in range(1, len(units)):
        ahead = [each for each in units[place : place + 3] if each.text != "¶"]
        if ahead and units[place].text not in "¶.)" and _ends(units[max(start, place - 4) : place], ahead):
            yield phrase[start:place]
            start = place
    yield phrase[start:]


def _ends(before: Sequence[Unit], ahead: Sequence[Unit]) -> bool:
    """A display goes on to a "where", whatever the punctuation. Without any, a capital ends its sentence."""
    behind = "".join(each.text if len(each.text) == 1 else "w" for each in before if each.text != "¶")
    if ahead[0].text == "where" and behind.endswith(("D", "D.", "D,")):
        return False
    if behind.endswith((".", "?", "!", ".)")):
        return True
    if behind.endswith(("D", "D,")):
        return _is_capital(ahead)
    return before[-1].text == "¶" and ahead[0].text != "D"
