"""A manuscript's statements, proofs and displays in HTML, with each relation sign marked by its status."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest

from ....theory.notation.tex.tokens import Token
from ...manuscript.document import Block, Display, Inline, Piece, Reference, Row, Tokens, Word
from ...manuscript.paper import Manuscript, StepClaim
from ...manuscript.writing import latex_of, reference_text, spaced, with_references
from ..reports import html
from ..typeset import Math, formula

GRAVEST_FIRST = (
    "refuted",
    "suspect",
    "undefined",
    "vacuous",
    "undecided",
    "unread",
    "conditional",
    "proved",
    "definition",
)
_IN_FULL = ("result", "assumption", "definition", "proof")  # elsewhere, only paragraphs with a relation
_RELATIONS = {"=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", r"\in", r"\coloneqq"}
_NESTING = {"{": 1, r"\begin": 1, r"\left": 1, "}": -1, r"\end": -1, r"\right": -1}


class MarkedText:
    """The text of one manuscript, given the status of each step that was judged."""

    def __init__(self, paper: Manuscript, labels: Mapping[StepClaim, str]) -> None:
        self.paper, self.labels = paper, labels
        self.signs: dict[int, list[StepClaim]] = {}
        """The steps at each sign, by its identity: the tokens of one macro can be equal."""
        self._formulas: dict[Display | Inline, list[int]] = {}
        for claim in labels:
            self.signs.setdefault(id(claim.token), []).append(claim)
            self._formulas.setdefault(claim.step.link.formula, []).append(id(claim.token))
        self._unmarked = set(self.signs)
        self._anchors: dict[object, str] = {}
        self._stand_in = f"sign{secrets.token_hex(8)}"  # no manuscript holds it, and none is left in the page

    def anchor(self, target: object) -> str:
        """The id of a block's or a sign's element."""
        return self._anchors.setdefault(target, html.text(f"{self.paper.key}-{len(self._anchors) + 1}"))

    def sign_of(self, claim: StepClaim) -> str:
        """The id of a step's sign."""
        return self.anchor(id(claim.token))

    def render(self) -> str:
        """The whole text."""
        return self._block(self.paper.document.body, in_full=False)

    def _block(self, block: Block, in_full: bool) -> str:
        in_full = in_full or block.kind in _IN_FULL
        parts = []
        for run in _paragraphs(block.pieces):
            if isinstance(run[0], Block):
                parts.append(self._block(run[0], in_full))
            elif in_full or any(map(self._says_something, run)):
                parts.append(self._paragraph(run))
        if not any(parts) and block.kind not in _IN_FULL:
            return ""
        body = "\n".join(filter(None, [self._heading(block), *parts]))
        return f'<div class="part is-{html.text(block.kind)}" id="{self.anchor(block)}">{body}</div>'

    def _says_something(self, piece: Piece) -> bool:
        if isinstance(piece, Inline):
            return piece in self._formulas or any(token.text in _RELATIONS for token in piece.tokens)
        return isinstance(piece, Display)

    def _heading(self, block: Block) -> str:
        name, title = html.text(block.name), self._prose(block.title)
        if block.kind == "section":
            return f"<h3><span>{name}</span> {title}</h3>"
        if block.kind == "proof":
            usual = f"Proof of {html.text(block.proves.name)}" if block.proves else "Proof"
            return f"<h4>{title if title.startswith('Proof') else usual}</h4>"
        if block.kind == "document" or not (name or title):
            return ""
        return f"<h4>{name} <span>({title})</span></h4>" if name and title else f"<h4>{name or title}</h4>"

    def _paragraph(self, pieces: Sequence[Piece]) -> str:
        parts = []
        for display, run in groupby(pieces, key=lambda piece: isinstance(piece, Display) and piece):
            parts.append(
                self._display(display) if isinstance(display, Display) else f"<p>{self._prose(run)}</p>"
            )
        return "\n".join(parts)

    def _prose(self, pieces: Iterable[Piece]) -> str:
        return "".join(space + self._piece(piece) for space, piece in spaced(pieces))

    def _piece(self, piece: Piece) -> str:
        match piece:
            case Word(text=text, emphasised=emphasised) if text != "¶":
                return f"<em>{html.text(text)}</em>" if emphasised else html.text(text)
            case Reference():
                return html.text(reference_text(piece, self.paper.document))
            case Inline():
                return self._formula(piece.tokens, display=False) + self._left_over(piece)
        return ""

    def _display(self, display: Display) -> str:
        rows = "\n".join(
            self._row(row, display.environment, is_numbered=not following or following.number != row.number)
            for row, following in zip_longest(display.rows, display.rows[1:])
        )
        extra = self._left_over(display)
        return f'<div class="display">{rows}{extra and f"<div class=whole>{extra}</div>"}</div>'

    def _row(self, row: Row, environment: str, is_numbered: bool) -> str:
        """Two columns, which meet at the first ``&``. The author's further columns follow with a gap."""
        first, *rest = (self._formula(cell, display=True) for cell in _cells(row.tokens))
        gap = "" if environment.startswith(("eqnarray", "IEEE")) else '<span class="gap"></span>'
        right = "".join(gap * (column % 2) + cell for column, cell in enumerate(rest))
        cells = f'<div class="whole">{first}</div>'
        if rest:
            cells = f'<div class="left">{first}</div><div class="right">{right}</div>'
        number = f'<div class="number">({html.text(row.number)})</div>' if row.number and is_numbered else ""
        aside = f'<div class="aside">{self._prose(row.aside)}</div>' if row.aside else ""
        return f'<div class="row">{aside}{cells}{number}</div>'

    def _formula(self, tokens: Tokens, display: bool) -> str:
        """Unless a group holds a sign, the sides are typeset apart, so that a fault costs only one."""
        sides, signs = self._split(tokens)
        spans = [formula(side, side, display=display) if side.strip() else "" for side in sides]
        if signs and not all(isinstance(span, Math | str) for span in spans):
            whole = "".join(rf"{side} \text{{{self._stand_in}}} " for side in sides[:-1]) + sides[-1]
            if isinstance(typeset := formula(whole, "", display=display), Math):
                return _interleaved(html.span(typeset).split(self._stand_in), signs)
        return _interleaved([html.span(span) for span in spans], signs)

    def _split(self, tokens: Tokens) -> tuple[list[str], list[str]]:
        """The LaTeX around the signs that were judged, and the signs as buttons."""
        sides: list[list[Token]] = [[]]
        signs, within = [], set()
        for token in tokens:
            if id(token) in self._unmarked:
                within = set(map(id, self.signs[id(token)][0].step.link.sign))
                signs.append(self._button(id(token)))
                sides.append([])
            elif id(token) not in within:
                sides[-1].append(token)
        return [with_references(latex_of(side), self.paper.document) for side in sides], signs

    def _left_over(self, source: Display | Inline) -> str:
        """The signs that a formula implies and does not show, so that every step can be reached."""
        return "".join(
            self._button(sign) for sign in self._formulas.get(source, []) if sign in self._unmarked
        )

    def _button(self, sign: int) -> str:
        self._unmarked.remove(sign)
        claims, name = self.signs[sign], self.anchor(sign)
        label = min((self.labels[claim] for claim in claims), key=GRAVEST_FIRST.index)
        latex = with_references(latex_of(claims[0].step.link.sign), self.paper.document)
        return (
            f'<button class="sign {label}" id="{name}" popovertarget="{name}-evidence" '
            f'title="{label}, line {claims[0].token.line}">{html.span(formula(latex, latex))}</button>'
        )


def _interleaved(sides: Sequence[str], signs: Sequence[str]) -> str:
    return "".join(side + sign for side, sign in zip(sides, [*signs, ""], strict=True))


def _paragraphs(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """The runs of prose and displays, and each inner block alone."""

    def kind(piece: Piece) -> object:
        return piece if isinstance(piece, Block) else isinstance(piece, Word) and piece.text == "¶"

    return (list(run) for key, run in groupby(pieces, kind) if key is not True)


def _cells(tokens: Tokens) -> list[Tokens]:
    cells: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += _NESTING.get(token.text, 0)
        if token.text == "&" and depth <= 0:
            cells.append([])
        else:
            cells[-1].append(token)
    return list(map(tuple, cells))
