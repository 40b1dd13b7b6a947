"""What the user adds: ``% lemmata:`` comments, and the lines of a file beside the manuscript."""

import re
from bisect import bisect_right
from collections import defaultdict

from ..document import Annotation, Block, Display, Document, Notice, Row, Word

COMMENT = re.compile(r"%+\s*lemmata\s*:", re.IGNORECASE)
SUFFIX = ".lemmata"
_ADDRESSED = re.compile(r"(\S+?):\s+(.*)")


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
    """Each line is ``LABEL: text``, ``FILE:LINE: text`` or ``*: text``, for the whole manuscript."""
    places: dict[str, dict[int, Block]] = defaultdict(dict)
    rows: dict[Row, tuple[str, int, Block]] = {}
    for block, piece in document.body.walk():
        places[piece.token.file.name][piece.token.line] = piece if isinstance(piece, Block) else block
        for row in piece.rows if isinstance(piece, Display) else ():
            rows[row] = row.tokens[0].file.name, row.tokens[0].line, block
    lines = {file: sorted(blocks) for file, blocks in places.items()}

    def place_of(address: str) -> tuple[str, int, Block] | None:
        target = document.body if address == "*" else document.labels.get(address)
        if isinstance(target, Block):
            return target.token.file.name, target.token.line, target
        if target:
            return rows.get(target)
        file, _, line = address.rpartition(":")
        if file not in lines or not re.fullmatch(r"[0-9]{1,9}", line):
            return None
        nearest = lines[file][max(bisect_right(lines[file], int(line)) - 1, 0)]
        return file, int(line), places[file][nearest]

    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line[0] in "%#":
            continue
        if not (found := _ADDRESSED.fullmatch(line)):
            document.notices.append(Notice(name, number, "a line must start with LABEL:, FILE:LINE: or *:"))
        elif place := place_of(found[1]):
            document.annotations.append(Annotation(found[2], *place))
        else:
            document.notices.append(Notice(name, number, f"{found[1]} is no label or line of the manuscript"))
