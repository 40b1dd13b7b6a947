"""The sentences in which an author defines an adjective, as in "we call $f$ nice if ..."."""

from __future__ import annotations

from typing import NamedTuple

from ..document import Tokens, Word
from .descriptions import describe
from .phrases import Phrase
from .properties import split_tuple
from .shapes import latex, outline, subjects_of

_HEAD = r"(?P<head>.+?) (?:iff|if|when|whenever|provided(?: that)?|means that)"
_CALLING = (
    r"(?:we|one) (?:\w+ )?(?:say|says|call|calls)|^(?:say|call)|(?:is|are) (?:called|said to|termed|known as)"
)
_SUBJECT = r"(?P<noun>.*?) ?(?P<subject>[TF]|it)(?! -)"
_WORD = r"(?!(?:is|are|with|on|over|in|at|for|wrt)(?!\S))[a-z]+"
_ADJECTIVE = (
    r"(?:^|(?:is|are|be|called|termed|has|have|satisf\w+) (?:said to be |called )?)(?:an? |the )?"
    rf"(?:(?P<constant>T) - )?(?P<name>{_WORD}(?: {_WORD}){{0,2}})(?P<rest>(?: \S+)*)"
)


class Definition(NamedTuple):
    """Its name is empty if the sentence defines something, but not an adjective that can be used."""

    name: str
    subject: Tokens
    parameters: tuple[Tokens, ...]
    noun: str
    body: Phrase


def definition_in(sentence: Phrase, place: str, last_subject: Tokens) -> Definition | None:
    """``last_subject`` is that of the definition before, for one that begins with "it"."""
    found = sentence.match(_HEAD)
    head = found.group("head") if found else sentence
    is_emphasised = (
        any(isinstance(piece, Word) and piece.emphasised for piece in head.pieces) and place != "result"
    )
    is_generic = (
        bool(head.match(r"(?:recall that )?an?") and head.search("is|has|satisfies")) and place != "result"
    )
    is_stressed = is_emphasised and bool(head.search("is|are|has"))
    is_marked = place == "definition" or (
        (is_generic or is_stressed) and not sentence.search("(?:if|when) we")
    )
    if not found or not (head.search(_CALLING) or is_marked) or head.search("D|then|suppose|assume"):
        return None
    vague = Definition("", (), (), "", found.after)
    named = head.match(_SUBJECT)
    adjective = named and named.after.without(r"(?:, )?(?:with|for|where) F(?: ,)?|,").search(_ADJECTIVE)
    if not named or not adjective:
        return vague
    subject = named.group("subject")
    subjects = (
        (last_subject,)
        if subject.text == "it"
        else subjects_of(subject.formulas[0]) or outline(subject.formulas[0]).sides[0]
    )
    constant, rest = adjective.group("constant").terms, adjective.group("rest")
    if parameter := rest.fullmatch(r"with (?:\w+ ){1,2}[TF]"):
        formula = parameter.group().formulas[0]
        constant, rest = subjects_of(formula) or outline(formula).sides[0], Phrase()
    if len(subjects) != 1 or not subjects[0] or rest:
        return vague
    said = describe(named.group("noun").without(rf"{_CALLING}|recall|that|then"))
    noun = "random " * ("random" in said.traits) + said.noun if said.noun else ""
    if noun == "set" or (
        adjective.group("name").text == "convex" and latex(subjects[0]) not in ("f", "g", "h", "F")
    ):
        return vague
    parameters = tuple(part for each in constant for part in split_tuple(each))
    return Definition(adjective.group("name").text, subjects[0], parameters, noun, found.after)
