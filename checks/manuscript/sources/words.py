"""Prose: its words, its references and its inline formulas."""

import unicodedata
from collections.abc import Sequence

from ....theory.notation.tex.lexing import DAMAGED, Report
from ....theory.notation.tex.stream import Stream
from ....theory.notation.tex.tokens import Token
from ..document import Inline, Piece, Reference, Word
from .formulas import cleaned, extent, stray_dollar

PARAGRAPH, END_OF_PROOF = "¶", "∎"
QED = frozenset(
    r"\qed \qedsymbol \QED \Box \square \blacksquare \BlackBox \Halmos \IEEEQED \IEEEQEDclosed".split()  # noqa: SIM905
)

_REFERENCES = "ref eqref cref Cref autoref Autoref vref labelcref nameref subref thref prettyref fullref"
REFERENCES = frozenset(f"\\{name}" for name in _REFERENCES.split())
_ACCENTS = dict(
    zip(
        "'`^\"~=.uvHck",
        "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0306\u030c\u030b\u0327\u0328",
        strict=True,
    )
)
_LETTERS = {"\\ss": "ß", "\\o": "ø", "\\O": "Ø", "\\l": "ł", "\\L": "Ł", "\\i": "i", "\\ae": "æ", "\\aa": "å"}
_MARKS = {
    **{f"\\{sign}": sign for sign in "%&#_${}"},
    **dict.fromkeys(("\\dots", "\\ldots"), "…"),
    **dict.fromkeys(QED, END_OF_PROOF),
    **{"\\par": PARAGRAPH, "\\S": "§", "\\textendash": "–", "\\textemdash": "—", "\\LaTeX": "LaTeX"},
}
_LIGATURES = {"--": "–", "–-": "—", "``": "“", "''": "”"}
_SWITCHES = dict.fromkeys(r"\em \it \bf \sc \sl \itshape \bfseries \scshape \slshape".split(), True)  # noqa: SIM905
_SWITCHES |= dict.fromkeys(("\\rm", "\\normalfont", "\\upshape"), False)
_EMPHASES = frozenset(r"\emph \textit \textbf \textsc \textsl \underline".split())  # noqa: SIM905


class Prose:
    """Reads pieces from a stream, and keeps track of the emphasis."""

    def __init__(self, stream: Stream, report: Report) -> None:
        self.stream, self.report = stream, report
        self._emphasis = [False]
        self._stray: Token | None = None
        self._checked = len(stream.waiting) + 1
        """The dollar signs have been paired until the stream is as short as this."""

    def pieces(self, token: Token) -> list[Piece]:
        """Those that start with this token, which has just been taken."""
        text, stream = token.text, self.stream
        if text in (" ", "~", "&"):
            return []
        if text.isalnum() or text in _LETTERS or text[1:] in _ACCENTS:
            return self._word(token)
        if text in ("$", "\\(", "\\ensuremath", "\\begin{math}"):
            return self._inline(token)
        if text in REFERENCES or (text[0] == "\\" and "cite" in text.lower()):
            stream.accept("*")
            stream.optional()
            stream.optional()
            labels = filter(None, map(str.strip, stream.name().split(",")))
            return [Reference(label, token, text not in REFERENCES) for label in labels]
        if text in _MARKS or (text[0] != "\\" and text not in "{}"):
            while text + stream.peek() in _LIGATURES and stream.peek():
                text = _LIGATURES[text + stream.pop().text]
            return [Word(_MARKS.get(text, text), token, self._emphasis[-1])]
        self._format(text)
        return []

    def _format(self, text: str) -> None:
        stream, emphasis = self.stream, self._emphasis
        if text == "{" or text.startswith(("\\begin{", "\\enter{")):
            emphasis.append(emphasis[-1])
        elif text == "}" or text.startswith(("\\end{", "\\leave{")):
            del emphasis[max(len(emphasis) - 1, 1) :]
        elif text in _EMPHASES and stream.accept("{"):
            emphasis.append(True)
        elif text in _SWITCHES:
            emphasis[-1] = _SWITCHES[text]
        elif text == "\\\\":
            stream.accept("*")
            if stream.peek() == "[":
                stream.optional()
        elif text in ("\\hspace", "\\phantom", "\\label", "\\pageref", "\\color"):
            stream.accept("*")
            stream.optional()
            stream.argument()

    def _word(self, first: Token) -> list[Piece]:
        stream, letters = self.stream, []
        waiting = stream.waiting
        waiting.append(first)
        while waiting:
            text = waiting[-1].text
            if text.isalnum() or text in _LETTERS:
                letters.append(_LETTERS.get(text, text))
                waiting.pop()
            elif text[1:] in _ACCENTS:
                waiting.pop()
                letter = stream.name()
                letters.append(_LETTERS.get(letter, letter) + _ACCENTS[text[1:]])
            elif (
                text in "'’." and letters and len(waiting) > 1 and _joins(letters[-1], text, waiting[-2].text)
            ):
                letters.append(waiting.pop().text)
            else:
                break
        return [Word(unicodedata.normalize("NFC", "".join(letters)), first, self._emphasis[-1])]

    def _inline(self, opening: Token) -> list[Piece]:
        stream = self.stream
        if opening.text == "\\ensuremath":
            tokens = stream.argument()
        else:
            if opening.text == "$" and len(stream.waiting) < self._checked:
                self._stray, count = stray_dollar(stream, opening)
                self._checked = len(stream.waiting) + 1 - count
            count, is_closed = extent(stream, {"$": "$", "\\(": "\\)"}.get(opening.text, "\\end{math}"))
            if opening is self._stray or not is_closed:
                self.report(opening, f"this {opening.text} has no partner")
                return [Word(DAMAGED, opening)]
            tokens = stream.take(count + 1)[:-1]
        formula = cleaned(tokens, self.report)
        if len(formula) == 1 and formula[0].text in QED:
            return [Word(END_OF_PROOF, opening)]
        return [Inline(formula, opening)] if formula else []


def _joins(before: str, mark: str, after: str) -> bool:
    """Whether an apostrophe or a decimal point is within a word."""
    return before.isdigit() and after.isdigit() if mark == "." else after.isalpha()


def pieces_of(tokens: Sequence[Token], report: Report = lambda token, message: None) -> tuple[Piece, ...]:
    """The prose of a title, or of a reason in the margin."""
    stream, found = Stream(tokens), []
    prose = Prose(stream, report)
    while stream:
        found += prose.pieces(stream.pop())
    return tuple(piece for piece in found if not (isinstance(piece, Word) and piece.text == PARAGRAPH))


def words_of(pieces: Sequence[Piece]) -> list[str]:
    """In lower case, with an empty text for each piece that is no word."""
    return [piece.text.lower() if isinstance(piece, Word) else "" for piece in pieces]


def emphasised(pieces: Sequence[Piece]) -> list[Piece]:
    return [piece._replace(emphasised=True) if isinstance(piece, Word) else piece for piece in pieces]
