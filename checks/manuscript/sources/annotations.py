"""What the user adds: ``% lemmata:`` comments, and the lines of a file beside the manuscript."""

import re
from bisect import bisect_right
from collections import defaultdict

from ..document import Annotation, Block, Document, Notice, Word

COMMENT = re.compile(r"%+\s*lemmata\s*:", re.IGNORECASE)
SUFFIX = ".lemmata"
_AT_A_LINE = re.compile(r"(?:at\s+)?(?P<file>[^:]+):(?P<line>[0-9]{1,9}):\s+(?P<text>.+)")


def take_comments(document: Document) -> None:
    """Moves the comments out of the prose, where they waited until its blocks were settled."""
    blocks = [document.body]
    for block, piece in document.body.walk():
        if isinstance(piece, Block):
            blocks.append(piece)
        elif is_comment(piece) and isinstance(piece, Word):
            text, token = COMMENT.sub("", piece.text, count=1).strip(), piece.token
            document.annotations.append(Annotation(text, token.file.name, token.line, block))
    for block in blocks:
        block.pieces = [piece for piece in block.pieces if not is_comment(piece)]
        block.title = tuple(piece for piece in block.title if not is_comment(piece))


def is_comment(piece: object) -> bool:
    return isinstance(piece, Word) and piece.text[0] == "%" and len(piece.text) > 1


def add_side_file(document: Document, name: str, text: str) -> None:
    """A line is for the whole manuscript, unless it starts with ``at FILE:LINE:`` or ``at LABEL:``."""
    places: dict[str, dict[int, Block]] = defaultdict(dict)
    for block, piece in document.body.walk():
        places[piece.token.file.name][piece.token.line] = piece if isinstance(piece, Block) else block
    lines = {file: sorted(blocks) for file, blocks in places.items()}
    for number, written in enumerate(text.splitlines(), 1):
        line = COMMENT.sub("", written, count=1).strip()
        if (found := _AT_A_LINE.fullmatch(line)) and (file := found["file"]) in lines:
            nearest = lines[file][max(bisect_right(lines[file], int(found["line"])) - 1, 0)]
            document.annotations.append(
                Annotation(found["text"], file, int(found["line"]), places[file][nearest])
            )
        elif found and found["file"].endswith(".tex"):
            document.notices.append(Notice(name, number, f"{found['file']} is no file of the manuscript"))
        elif line and line[0] not in "%#":
            document.annotations.append(Annotation(line, name, number, document.body))
