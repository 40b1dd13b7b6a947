"""Which result each proof proves, and which results are stated twice."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from ....theory.notation.tex.tokens import Token
from ..document import Block, Document, Piece, Reference, Word
from .headings import gather, take_title
from .theorems import HEADS
from .words import END_OF_PROOF, words_of

_PROOF = frozenset({"proof", "proofs", "preuve", "démonstration"})
_MEANS = frozenset({"using", "from", "via", "given", "assuming", "in", "by", "with", "under"})
"""What a title names after one of these is not what it proves."""
_ANNOUNCING = re.compile(
    r"\b(?:now|ready|turn|finally|proceed|position)\b[a-z ,]* ((?:prove|proof of) [^.]*[.: ¶]*)$"
)
_RESTATING = re.compile(r"restat|repeat|version|formal|recall")


def blocks_of(document: Document) -> list[Block]:
    return [document.body, *(piece for _, piece in document.body.walk() if isinstance(piece, Block))]


def settle_proofs(document: Document, restatements: Mapping[Token, Block]) -> None:
    """A proof is of the result that its title or its section names, or else of the one before it."""
    for block in blocks_of(document):
        gather(block)
    blocks = blocks_of(document)
    for block in blocks:
        if block.kind == "proof":
            take_title(block)
    titles = _Titles(document, blocks)
    for block in blocks:
        block.pieces = [
            each for each in block.pieces if not (isinstance(each, Word) and each.text == END_OF_PROOF)
        ]
        _tie(block, titles, restatements)
    for block in blocks:
        if block.kind == "section":
            _settle_section(block, titles)


class _Titles:
    """Reads the results that titles name, by a reference or by a number."""

    def __init__(self, document: Document, blocks: Sequence[Block]) -> None:
        self._labels = document.labels
        self._names = {block.name.lower(): block for block in reversed(blocks) if block.kind == "result"}

    def named(self, title: Sequence[Piece]) -> list[object]:
        """All that it names, with ``None`` for what is not found."""
        words = list(takewhile(lambda word: word not in _MEANS, words_of(title)))
        found: list[object] = []
        for piece, word, after in zip(title, words, [*words[1:], ""], strict=False):
            if isinstance(piece, Reference) and not piece.external:
                target = self._labels.get(piece.label)
                while isinstance(target, Block) and target.kind == "item":
                    target = target.parent
                found.append(target)
            elif HEADS.get(word) == "result" and after[:1].isdigit():
                found.append(self._names.get(f"{word} {after}"))
        return found

    def result(self, title: Sequence[Piece]) -> Block | None:
        """The one that it names, unless there are several."""
        results = {each for each in self.named(title) if isinstance(each, Block) and each.kind == "result"}
        return results.pop() if len(results) == 1 else None


def _tie(block: Block, titles: _Titles, restatements: Mapping[Token, Block]) -> None:
    unproved: Block | None = None
    for index, piece in enumerate(block.pieces):
        if isinstance(piece, Word):
            unproved = restatements.get(piece.token, unproved)
        elif not isinstance(piece, Block):
            continue
        elif piece.kind == "result":
            unproved = piece
            others = [word for word in words_of(piece.title) if word.isalpha() and word not in HEADS]
            if not others or _RESTATING.search(" ".join(others)):
                piece.restates = None if (original := titles.result(piece.title)) is piece else original
        elif piece.kind == "proof" and titles.named(piece.title):
            piece.proves = titles.result(piece.title)
            if unproved and piece.proves and piece.proves in (unproved, unproved.restates):
                piece.proves, unproved = unproved, None
        elif piece.kind == "proof" or _is_bare_proof(piece):
            announced = titles.result(_announcement(block.pieces[max(index - 30, 0) : index]))
            piece.kind, piece.proves, unproved = "proof", announced or unproved, None


def _announcement(pieces: Sequence[Piece]) -> Sequence[Piece]:
    """The end of the last sentence, if that is like "We are now ready to prove Theorem 2."."""
    text = " ".join(words_of(pieces))
    found = _ANNOUNCING.search(text)
    rest = pieces[text.count(" ", 0, found.start(1)) :] if found else ()
    return () if any(isinstance(piece, Block) for piece in rest) else rest


def _is_bare_proof(section: Block) -> bool:
    r"""Such as ``\paragraph{Proof.}``."""
    words = [word for word in words_of(section.title) if word not in (".", ":")]
    return section.kind == "section" and not section.name and words == ["proof"]


def _settle_section(section: Block, titles: _Titles) -> None:
    """A section headed "Proof of Lemma 2" is that proof, unless a proof within it is."""
    is_listed = len(section.title) <= 3 and section.parent and _PROOF & set(words_of(section.parent.title))
    result = titles.result(section.title) if is_listed or _PROOF & set(words_of(section.title)) else None
    if result is None or section in result.lineage():
        return
    proofs = [piece for piece in section.pieces if isinstance(piece, Block) and piece.kind == "proof"]
    loose = [each for each in proofs if each.proves is None and not titles.named(each.title)]
    if loose:
        loose[-1].proves = result
    elif not any(each.proves and result in (each.proves, each.proves.restates) for each in proofs):
        section.kind, section.proves = "proof", result
