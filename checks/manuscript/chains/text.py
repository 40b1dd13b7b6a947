"""The prose inside a formula: a reason in the margin, or the words of a condition."""

from __future__ import annotations

from itertools import groupby

from ....theory.notation.tex.tokens import Token
from ..document import Inline, Piece, Reference, Tokens, Word
from .groups import GAPS, argument, is_blank, spelled, trimmed

TEXT = frozenset(r"\text \mbox \hbox \textrm \textit \textup \textnormal \textbf \emph".split())  # noqa: SIM905
REFERENCES = frozenset(r"\ref \eqref \cref \Cref \autoref \cite \citep \citet".split())  # noqa: SIM905
_WORDS = {r"\forall": "for all", r"\exists": "for some", r"\because": "because"}


def pieces_of(tokens: Tokens, *, is_text: bool = False) -> tuple[Piece, ...]:
    """The words, references and formulas of some mathematics, or with ``is_text`` of some prose."""
    pieces: list[Piece] = []
    run: list[Token] = []
    place = 0
    while place < len(tokens):
        token = tokens[place]
        place += 1
        if token.text not in ("$", r"\(", r"\)", "&", *TEXT, *REFERENCES, *_WORDS, *GAPS):
            run.append(token)
            continue
        pieces += _run(tuple(run), is_text)
        run = []
        if token.text in TEXT | REFERENCES:
            inside, place = argument(tokens, place)
            if token.text in TEXT:
                pieces += pieces_of(inside, is_text=True)
            else:
                labels = "".join(each.text for each in inside).split(",")
                pieces += [Reference(label.strip(), token, "cite" in token.text) for label in labels]
        elif token.text in _WORDS:
            pieces += [Word(word, token) for word in _WORDS[token.text].split()]
        elif token.text in ("$", r"\(", r"\)"):
            is_text = not is_text
    return (*pieces, *_run(tuple(run), is_text))


def _run(tokens: Tokens, is_text: bool) -> list[Piece]:
    if not is_text:
        tokens = trimmed(tokens)
        says_something = any(token.text not in "()[],.;:" and not is_blank(token.text) for token in tokens)
        return [Inline(tokens, tokens[0])] if says_something else []
    words: list[Piece] = []
    for is_word, group in groupby(tokens, lambda token: token.text.isalnum()):
        run = [token for token in group if is_word or token.text in ",.;:()[]-"]
        words += [Word(spelled(run), run[0])] if is_word else [Word(token.text, token) for token in run]
    return words


def words_of(pieces: tuple[Piece, ...]) -> str:
    """The words alone, in lower case and without punctuation."""
    return " ".join(
        piece.text.lower() for piece in pieces if isinstance(piece, Word) and piece.text.isalnum()
    )
