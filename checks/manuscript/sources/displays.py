"""The rows of a display, with their labels and the numbers that LaTeX prints beside them."""

import re
from dataclasses import dataclass, field, replace
from itertools import accumulate, dropwhile

from ....theory.notation.syntax.vocabulary import SYMBOLS
from ....theory.notation.tex.environments import NUMBERED_BY_ROW
from ....theory.notation.tex.lexing import Report, balanced
from ....theory.notation.tex.stream import DEPTH, Stream, stripped, text_of
from ....theory.notation.tex.tokens import Token
from ..document import Display, Piece, Row
from .counters import COMMANDS, Counters
from .formulas import cleaned, marker, skip_position
from .words import QED, REFERENCES, pieces_of

_INNER = {
    "split": 0,
    "aligned": 0,
    "gathered": 0,
    "multlined": 0,
    "alignedat": 1,
    "array": 1,
    "IEEEeqnarraybox": 1,
}
"""The environments that only break a display into rows, and how many arguments each takes."""
_TRAILING = frozenset(
    {" ", "\\par", ".", ",", ";", "\\,", "\\;", "\\ ", "~", "\\quad", "\\enspace", "&", "\\!"}
)
_WRAPPERS = frozenset({" ", "\\boxed", "\\displaystyle", "\\textstyle", "\\ensuremath"})
_FENCES = {"\\left": 1, "\\right": -1}
_SEPARATORS = frozenset({",", "\\quad", "\\qquad"})
_RELATIONS = frozenset(text for text, (kind, _) in SYMBOLS.items() if kind == "relation")
_INFIX = frozenset({"\\over", "\\choose", "\\atop"})
_SYSTEM = re.compile(
    r"(?:\\left\\\{|(?=\\begin\{d?cases))\\begin\{(?P<name>aligned|array|d?cases)\}(?:(?!\\(?:begin|end)\{).)*"
    r"\\end\{(?P=name)\}(?:\\right\.)?[.,]?"
)
_LENGTH = re.compile(r"\[[-+ 0-9.,]*(?:pt|em|ex|cm|mm|in|bp|\\[A-Za-z]+(?:skip|amount)|\\jot) *\]")


@dataclass
class _Line:
    """What stands between two row ends, with the commands that are no mathematics set apart."""

    tokens: list[Token] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    tag: str | None = None
    is_numbered: bool = True
    aside: tuple[Piece, ...] = ()


def display_of(name: str, tokens: list[Token], place: Token, counters: Counters, report: Report) -> Display:
    """Rows that share one number, as those of a ``split`` do, all have it, and its labels."""
    stream, kind = Stream(balanced(tokens, report)), name.rstrip("*")
    if kind in ("IEEEeqnarray", "dmath"):
        stream.optional()
    if kind in ("IEEEeqnarray", "alignat", "xalignat"):
        stream.argument()
    rows: list[Row] = []
    waiting = _Line()  # what an empty row leaves to the next
    while stream:
        line = _line(stream, counters, report, ends_with_row=kind in NUMBERED_BY_ROW)
        is_numbered = line.is_numbered and name == kind and kind != "displaymath"
        number = line.tag if line.tag is not None else counters.step("equation") if is_numbered else ""
        labels, aside = (*waiting.labels, *line.labels), waiting.aside + line.aside
        parts = [part for each in _rows(line.tokens) if (part := cleaned(each, report))]
        parts = [part for part in parts if stripped(part, _TRAILING)]
        rows += [Row(part, labels, number, () if index else aside) for index, part in enumerate(parts)]
        waiting = _Line() if parts else _Line(labels=list(labels), aside=aside)
    if rows and waiting.labels:
        rows[-1] = replace(rows[-1], labels=(*rows[-1].labels, *waiting.labels))
    return Display(name, tuple(rows), place)


def _depth(text: str) -> int:
    return DEPTH.get(text) or {"begin": 1, "end": -1}.get(marker(text)[0], 0)


def _skip_row_options(stream: Stream) -> None:
    if stream.peek() == "*":
        stream.pop()
    if _LENGTH.match(text_of(stream.ahead(20))):
        stream.optional()


def _line(stream: Stream, counters: Counters, report: Report, *, ends_with_row: bool) -> _Line:
    line, depth = _Line(), 0
    while stream:
        token = stream.pop()
        text = token.text
        if text in ("\\\\", "\\cr"):
            _skip_row_options(stream)
            if ends_with_row and depth <= 0:
                break
            line.tokens += token.spelling("\\\\")
        elif text == "\\label":
            stream.optional()
            line.labels.append(stream.name())
        elif text in ("\\nonumber", "\\notag"):
            line.is_numbered = False
        elif text in ("\\tag", "\\eqno"):
            stream.accept("*")
            _tag(line, stream.argument() if text == "\\tag" else stream.rest(), counters, report)
        elif text in ("\\intertext", "\\shortintertext"):
            if stripped(line.tokens):  # it ends the row that it follows
                stream.push([token])
                break
            line.aside += pieces_of(stream.argument(), report)
        elif text in COMMANDS:
            counters.obey(text, stream)
        elif text not in ("\\qedhere", "\\qed") and text[0] != "%":
            depth += _depth(text)
            line.tokens.append(token)
    return line


def _tag(line: _Line, tokens: list[Token], counters: Counters, report: Report) -> None:
    """A short tag is a number, and a longer one is a reason."""
    printed = counters.printed(text_of(tokens))
    is_reason = any(token.text in REFERENCES for token in tokens) or re.search(
        r"[a-z]{4}|\S \S|[<>=]", printed
    )
    if any(token.text in QED for token in tokens):
        line.tag = ""
    elif is_reason:
        line.tag, line.aside = "", line.aside + pieces_of(tokens, report)
    else:
        line.tag = printed.removeprefix("(").removesuffix(")")


def _rows(tokens: list[Token], nesting: int = 0) -> list[list[Token]]:
    rows: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += _depth(token.text)
        if token.text == "\\\\" and depth <= 0:
            rows.append([])
        elif marker(token.text)[0] not in ("enter", "leave"):
            rows[-1].append(token)
    found = []
    for row in rows:
        inner = (_unboxed(row) or _system(row) or _unfolded(row)) if nesting < 5 else None
        found += _rows(inner, nesting + 1) if inner else [row]
    return found


def _unboxed(row: list[Token]) -> list[Token] | None:
    """The contents of the braces that fill a row, and then the row's punctuation."""
    stream = Stream(list(dropwhile(lambda token: token.text in _WRAPPERS, row)))
    inner = stream.argument() if stream.peek() == "{" else None
    after = stream.rest()
    if inner is None or stripped(after, _TRAILING) or any(each.text in _INFIX for each in inner):
        return None
    return inner + after


def _system(row: list[Token]) -> list[Token] | None:
    """The statements that a brace gathers, unless a column could hold their conditions."""
    core = stripped(row, _TRAILING - {"."})
    found = _SYSTEM.fullmatch("".join(token.text for token in core if token.text != " "))
    if not found or (found["name"] != "aligned" and any(token.text == "&" for token in core)):
        return None
    start, *_, end = (index for index, token in enumerate(core) if marker(token.text)[0] in ("begin", "end"))
    return core[start + 1 : end] if found["name"].endswith("cases") else core[start : end + 1]


def _unfolded(row: list[Token]) -> list[Token] | None:
    """The row without its inner environment, if that fills it, or fills what follows a relation sign."""
    depths = list(accumulate(_depth(token.text) + _FENCES.get(token.text, 0) for token in row))
    starts = [i for i, token in enumerate(row) if depths[i] == 1 and token.text.startswith("\\begin{")]
    if (
        len(starts) != 1
        or (name := marker(row[starts[0]].text)[1]) not in _INNER
        or 0 not in depths[starts[0] :]
    ):
        return None
    start, end = starts[0], depths.index(0, starts[0])
    stream, after = Stream(row[start + 1 : end]), row[end + 1 :]
    skip_position(stream)
    for _ in range(_INNER[name]):
        stream.argument()
    inner, before = (
        stripped(stream.rest(), (" ", "\\par", "\\\\")),
        stripped(row[:start], _TRAILING | _WRAPPERS),
    )
    joint = [*before[-1:], *stripped(inner, _TRAILING)[:1]]
    is_joined = not before or (name != "array" and any(token.text in _RELATIONS for token in joint))
    if not is_joined or (stripped(after, _TRAILING) and text_of(stripped(after)[:1]) not in _SEPARATORS):
        return None
    if any(token.text == "&" for token in before):  # its columns are not those of the display
        within = accumulate(_depth(token.text) for token in inner)
        inner = [token for token, depth in zip(inner, within, strict=True) if token.text != "&" or depth]
    return before + inner + after
