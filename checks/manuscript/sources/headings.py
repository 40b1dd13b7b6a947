r"""The results and proofs that an author heads by hand, as in ``\textbf{Proof.} ... \qed``."""

import re
from collections.abc import Sequence

from ..document import Block, Piece, Reference, Word
from .annotations import is_comment
from .theorems import HEADS
from .words import END_OF_PROOF, PARAGRAPH, words_of

_LONGEST = 16
"""The pieces of a heading."""
_NUMBER = re.compile(r"[A-Z]?[0-9.]+[a-z]?|[A-Z]")
_PLAIN = re.compile(r"proof(?: of (?:the )?[a-z]+ (?:[0-9.]+)?)? [.:]")
"""The headings that need no emphasis, where a reference is an empty word."""
_HEAD = "|".join(f"{head} " for head in HEADS)
_PART = r"part (?:\( )?\w+ (?:\) )?of "
_LEADING = re.compile(rf"(?:[(\[] )?(?:proof )?of (?:{_PART})?(?:{_HEAD})?[0-9.]* (?:[)\].:] )*")


def gather(block: Block) -> None:
    """A proof lasts to its end mark or the next result, and a statement to the end of its paragraph."""
    pieces, block.pieces, current = block.pieces, [], block
    index, may_start = 0, True
    while index < len(pieces):
        piece = pieces[index]
        kind, heading = _heading(pieces[index : index + _LONGEST]) if may_start else ("", ())
        if kind == block.kind and not block.pieces:  # the head that its own environment prints
            block.title = block.title or heading[1:]
        elif kind and _may_hold(block, kind):
            title = heading if kind == "proof" else ()
            current = Block(kind, piece.token, _name(heading), title, parent=block)
            block.pieces.append(current)
        else:
            heading, current = (), _place(piece, block, current)
        if not is_comment(piece):
            may_start = not heading and words_of([piece])[0] in (PARAGRAPH, END_OF_PROOF, ".", "")
        index += len(heading) or 1


def _may_hold(block: Block, kind: str) -> bool:
    """A statement may hold its proof, and a proof its claims."""
    return block.kind in ("document", "section", "item") or (kind == "proof") != (block.kind == "proof")


def _place(piece: Piece, block: Block, current: Block) -> Block:
    """Adds a piece to the hand-made block that is open, if it belongs there. Returns what is open then."""
    if isinstance(piece, Block):
        if piece.kind == current.kind == "proof" and current is not block and len(current.pieces) <= 1:
            piece.title = piece.title or current.title  # the heading was for this environment
            block.pieces.pop()
        if piece.kind not in ("item", "other", "algorithm"):
            current = block
        piece.parent = current
    text = words_of([piece])[0]
    if text == PARAGRAPH and not current.pieces:
        return current
    current.pieces.append(piece)
    return block if text == END_OF_PROOF or (text == PARAGRAPH and current.kind != "proof") else current


def _heading(pieces: Sequence[Piece]) -> tuple[str, tuple[Piece, ...]]:
    """The kind of block that these pieces open, if they do, and those of them that are its heading."""
    first = pieces[0]
    if not (isinstance(first, Word) and first.text[0].isupper() and first.text.lower() in HEADS):
        return "", ()
    words = words_of(pieces)
    kind = HEADS[words[0]]
    if not first.emphasised:
        plain = _PLAIN.match(" ".join(words))
        return ("proof", tuple(pieces[: plain[0].count(" ") + 1])) if plain else ("", ())
    if kind == "proof":
        return kind, tuple(pieces[: _emphasised_size(pieces, words)])
    size = 1 + any(isinstance(piece, Word) and _NUMBER.fullmatch(piece.text) for piece in pieces[1:2])
    if words[size : size + 1] == ["("] and ")" in words:
        size = max(words.index(")") + 1, size)
    if words[size : size + 1] in (["."], [":"]):
        size += 1
    elif size == 1 or _goes_on(pieces[size : size + 1]):
        return "", ()
    return ("", ()) if kind == "algorithm" else (kind, tuple(pieces[:size]))


def _emphasised_size(pieces: Sequence[Piece], words: Sequence[str]) -> int:
    """The length of a heading, which ends with its emphasis or at a stop."""
    for size, (piece, word) in enumerate(zip(pieces, words, strict=True)):
        if word in (".", ":"):
            return size + 1
        is_emphasised = piece.emphasised if isinstance(piece, Word) else isinstance(piece, Reference)
        if word == PARAGRAPH or not is_emphasised:
            return size
    return 1


def _goes_on(pieces: Sequence[Piece]) -> bool:
    """Whether a sentence does, as after a bold "Lemma 2" that is only cited."""
    return any(isinstance(piece, Word) and (piece.text[0].islower() or piece.text == ",") for piece in pieces)


def _name(heading: Sequence[Piece]) -> str:
    head, *rest = (piece.text if isinstance(piece, Word) else "" for piece in heading)
    return " ".join([head.capitalize(), *filter(_NUMBER.fullmatch, rest[:1])]).rstrip(" .")


def take_title(proof: Block) -> None:
    r"""Some styles leave "of Lemma 2" or "(of Lemma 2)" to the proof's first words."""
    found = _LEADING.match(" ".join(words_of(proof.pieces[:_LONGEST])) + " ")
    title = tuple(proof.pieces[: found[0].count(" ")]) if found else ()
    if all(isinstance(piece, Word | Reference) for piece in title):
        proof.title, proof.pieces = proof.title + title, proof.pieces[len(title) :]
