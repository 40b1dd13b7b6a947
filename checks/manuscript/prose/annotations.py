"""The language of ``% lemmata:`` comments."""

from __future__ import annotations

import re

from ....theory.notation.domains import read_domain
from ....theory.notation.faults import NotationError, shorten
from ....theory.notation.kinds import is_kind, read_kind
from ....theory.notation.tex.tokens import File, Token, tokenise
from ..chains.text import pieces_of
from ..document import Annotation, Inline, Notice
from ..symbols.names import names_in
from .analysis import sentence_of
from .assertions import Assertion, Declaration, Instruction, Mood, Unmodelled
from .context import Context
from .lexing import phrase_of
from .phrases import unit
from .shapes import is_symbol, outline, written

_ANNOTATION = re.compile(
    r"(?:at\s+(?P<label>\S+?)\s*[:,]\s+)?"
    r"(?:(?P<alone>skip|complete)\.?|(?P<action>assume|declare)\s+(?P<text>.+))",
    re.IGNORECASE | re.DOTALL,
)
_FORMS = 'write "assume $x > 0$", "declare $x$: vector", "complete" or "skip", after "at LABEL:" if need be'


def instruction(annotation: Annotation) -> Instruction | Notice:
    """What an annotation asks for, or why it is not understood."""
    place = Token("%", File("\n" * (annotation.line - 1) + "%", annotation.file), annotation.line - 1)
    try:
        if not (found := _ANNOTATION.fullmatch(annotation.text.strip())):
            raise NotationError(_FORMS)
        action = (found["alone"] or found["action"]).lower()
        read = {"assume": _assumed, "declare": _declared}.get(action)
        return Instruction(action, read(found["text"], place) if read else (), found["label"] or "")
    except NotationError as error:
        cause = str(error).splitlines()[0]
        message = f"the annotation {shorten(annotation.text.strip())!r} is not understood: {cause}"
        return Notice(annotation.file, annotation.line, message)


def _assumed(text: str, place: Token) -> tuple[Assertion, ...]:
    """A sentence as a manuscript would have it. A formula alone needs no dollar signs."""
    if text.count("$") % 2:
        raise NotationError("a dollar sign is not closed")
    words = phrase_of(pieces_of(written(text, place), is_text="$" in text or r"\(" in text))
    sentence = (
        sentence_of(unit("assume") + words, Mood.SUPPOSED, Context("assumption")) if words.pieces else None
    )
    assertions = tuple(each for each in sentence.assertions if each.mood is Mood.SUPPOSED) if sentence else ()
    if not assertions or any(
        isinstance(part.content, Unmodelled) for each in assertions for part in (each, *each.conditions)
    ):
        raise NotationError("state it in formulas between dollar signs, or in the words of a kind")
    return assertions


def _declared(text: str, place: Token) -> tuple[Assertion, ...]:
    found = re.fullmatch(r"(.+?)(?:\s*:\s*|\s+(?:as|is|are)\s+)(.+)", text, re.DOTALL)
    listed = (
        written(re.sub(r"\$|\s+and\s+", lambda mark: "" if mark[0] == "$" else ",", found[1]), place)
        if found
        else ()
    )
    symbols = outline(Inline(listed, place)).sides[0]
    if not found or not symbols or not all(map(is_symbol, symbols)):
        raise NotationError('write "declare $x$, $y$: vector"')
    kind = found[2].replace("$", "").strip().removesuffix(".")
    constants = names_in(
        tuple(tokenise(" ".join(re.findall(r"\\[A-Za-z]+|(?<![A-Za-z])[A-Za-z](?![A-Za-z])", kind))))
    )
    (read_kind if is_kind(kind) else read_domain)(kind, constants)
    return tuple(Assertion(Mood.SUPPOSED, Declaration(symbol, kind, place)) for symbol in symbols)
