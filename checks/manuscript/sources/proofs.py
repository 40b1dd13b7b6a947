"""Results and proofs that the author headed by hand, and which result each proof proves."""

import re
from collections.abc import Mapping, Sequence

from ....theory.notation.tex.tokens import Token
from ..document import Block, Document, Piece, Reference, Word
from .annotations import is_comment
from .theorems import HEADS
from .words import END_OF_PROOF, PARAGRAPH, words_of

_PROOF = frozenset({"proof", "proofs", "preuve", "démonstration"})
_LONGEST_HEADING = 16
_NUMBER = re.compile(r"[A-Z]?[0-9.]+[a-z]?|[A-Z]")


def settle_proofs(document: Document, restatements: Mapping[Token, Block]) -> None:
    blocks = _blocks(document)
    for block in blocks:
        _gather(block)
    blocks = _blocks(document)
    named = {block.name.lower(): block for block in reversed(blocks) if block.kind == "result"}
    last: Block | None = None
    """The latest result that has no proof yet."""
    for block in blocks:
        if block.kind == "proof" and not block.title:
            _take_title(block)
    for block in blocks:
        last = None
        for piece in block.pieces:
            if isinstance(piece, Block) and piece.kind == "result":
                last = piece
            elif isinstance(piece, Block) and piece.kind == "proof":
                is_named, piece.proves = _named_result(piece.title, document, named)
                if not is_named:
                    piece.proves, last = last, None
            elif isinstance(piece, Word):
                last = restatements.get(piece.token, last)
    for block in blocks:
        if block.kind == "section" and _PROOF & set(words_of(block.title)):
            _settle_section(block, _named_result(block.title, document, named)[1])
    for block in blocks:
        block.pieces = [piece for piece in block.pieces if words_of([piece]) != [END_OF_PROOF]]


def _blocks(document: Document) -> list[Block]:
    return [document.body, *(piece for _, piece in document.body.walk() if isinstance(piece, Block))]


def _heading(pieces: Sequence[Piece], start: int) -> tuple[str, int]:
    """The kind of block that a hand-made heading opens here, if there is one, and where the heading ends."""
    first = pieces[start]
    if not (isinstance(first, Word) and first.text[0].isupper() and first.text.lower() in HEADS):
        return "", start
    words = words_of(pieces[start : start + _LONGEST_HEADING])
    kind, end = HEADS[words[0]], start + 1
    if not first.emphasised:
        return (kind, start + 2) if kind == "proof" and words[1:2] in (["."], [":"]) else ("", start)
    for index, piece in enumerate(pieces[end : start + _LONGEST_HEADING], end):
        text = words[index - start]
        if isinstance(piece, Block) or text == PARAGRAPH:
            break
        if text in (".", ":"):
            end = index + 1
            break
        if not (piece.emphasised if isinstance(piece, Word) else isinstance(piece, Reference)):
            break
        end = index + 1
    is_cited = kind != "proof" and any(
        isinstance(piece, Reference) for piece in pieces[start + 1 : start + 2]
    )
    return "" if is_cited or kind == "algorithm" else kind, end


def _gather(block: Block) -> None:
    """A hand-made proof lasts to its end mark or the next result, and a statement to its paragraph's end."""
    pieces, block.pieces, current, index = block.pieces, [], block, 0
    is_start = True
    while index < len(pieces):
        piece = pieces[index]
        kind, end = _heading(pieces, index) if is_start else ("", index)
        if kind and index == 0 and kind == block.kind:  # the heading that its environment prints
            block.title, index = block.title or tuple(pieces[:end]), end
            continue
        if kind and (
            block.kind in ("document", "section", "item") or (kind == "proof") != (block.kind == "proof")
        ):
            number = [each.text for each in pieces[index + 1 : index + 2] if isinstance(each, Word)]
            name = " ".join([*words_of([piece]), *filter(_NUMBER.fullmatch, number)])
            title = tuple(pieces[index:end]) if kind == "proof" else ()
            current = Block(kind, piece.token, name[0].upper() + name[1:], title, parent=block)
            block.pieces.append(current)
            index, is_start = end, False
            continue
        text = words_of([piece])[0]
        if isinstance(piece, Block):
            if piece.kind not in ("item", "other", "algorithm"):
                current = block
            piece.parent = current
        current.pieces.append(piece)
        if text == END_OF_PROOF or (text == PARAGRAPH and current.kind != "proof" and current.pieces[1:]):
            current = block
        is_start = text in (PARAGRAPH, END_OF_PROOF, ".") or not text or (is_start and is_comment(piece))
        index += 1


def _take_title(proof: Block) -> None:
    r"""Some styles leave "of Lemma 2" or "[of Lemma 2]" to the proof's first words."""
    words = words_of(proof.pieces[:_LONGEST_HEADING])
    if words[:1] == ["of"] or words[:2] in (["(", "of"], ["[", "of"], ["(", "proof"], ["[", "proof"]):
        end = next((index + 1 for index, word in enumerate(words) if not word or word[0].isdigit()), 0)
        end += words[end : end + 1] in ([")"], ["]"], ["."], [":"])
        if not any(isinstance(piece, Block) for piece in proof.pieces[:end]):
            proof.title, proof.pieces = tuple(proof.pieces[:end]), proof.pieces[end:]


def _named_result(
    title: Sequence[Piece], document: Document, named: Mapping[str, Block]
) -> tuple[bool, Block | None]:
    """Whether a title names what is proved, and the result if it names just one."""
    words = words_of(title)
    found: list[object] = []
    for index, piece in enumerate(title):
        if {"using", "from", "via", "given", "assuming", "in", "by"} & set(words[index : index + 1]):
            break
        if isinstance(piece, Reference) and not piece.external:
            target = document.labels.get(piece.label)
            inside = target.lineage() if isinstance(target, Block) and target.kind == "item" else [target]
            found.append(next((each for each in inside if getattr(each, "kind", "") != "item"), None))
        elif HEADS.get(words[index]) == "result" and "".join(words[index + 1 : index + 2])[:1].isdigit():
            found.append(named.get(f"{words[index]} {words[index + 1]}"))
    results = {each for each in found if isinstance(each, Block) and each.kind == "result"}
    return bool(found), results.pop() if len(results) == 1 else None


def _settle_section(section: Block, result: Block | None) -> None:
    """A section headed "Proof of ..." is that proof, unless a proof within it is."""
    inner = [piece for piece in section.pieces if isinstance(piece, Block)]
    proofs = [each for each in inner if each.kind == "proof"]
    loose = [
        each
        for each in proofs
        if each.proves is None and not any(isinstance(p, Reference) for p in each.title)
    ]
    if result and loose:
        loose[-1].proves = result
    elif result and not any(each.proves is result for each in proofs):
        section.kind, section.proves = "proof", result
    elif not section.name and not proofs and words_of(section.title)[0] == "proof" and section.parent:
        section.kind = "proof"
        earlier = section.parent.pieces[
            : next(i for i, p in enumerate(section.parent.pieces) if p is section)
        ]
        if earlier and isinstance(earlier[-1], Block) and earlier[-1].kind == "result":
            section.proves = earlier[-1]
