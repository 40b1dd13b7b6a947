"""Noun phrases and predicates, such as "a nonnegative convex function on $[0, 1]$", taken apart.

A word that is not known may weaken the word after it, as "locally" does, and an unknown tail may weaken all
before it, as "in its first argument" does. Whatever could be weakened is left out.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from ..document import Tokens
from .phrases import Found, Phrase
from .shapes import latex, written
from .vocabulary import ADJECTIVES, DETERMINER, NOUNS, PREPOSITION, RESTRICTING, TAILS, WITH_CONSTANT

_TAIL, _ADJECTIVE, _NOUN = (
    "|".join(f"(?P<_{place}>{pattern})" for place, pattern in enumerate(table.values()))
    for table in (TAILS, ADJECTIVES, NOUNS)
)
_OF_VARIABLES = re.compile("convex|concave|smooth|Lipschitz|continuous|differentiable|creasing")


@dataclass
class Description:
    """What is said of a subject."""

    noun: str = ""
    traits: list[str] = field(default_factory=list)
    tails: list[tuple[str, list[str]]] = field(default_factory=list)
    """Each with its constants, in LaTeX."""
    properties: list[tuple[str, tuple[Tokens, ...]]] = field(default_factory=list)
    """Those that the author defined, each with its parameters."""
    is_sequence: bool = False
    is_partial: bool = False
    """Whether more is said than is recorded here."""

    def __add__(self, other: Description) -> Description:
        return Description(
            max(other.noun, self.noun, key=lambda noun: noun not in ("", "variable")),
            self.traits + other.traits,
            self.tails + other.tails,
            self.properties + other.properties,
            self.is_sequence or other.is_sequence,
            self.is_partial or other.is_partial,
        )

    def forget_adjectives(self) -> None:
        self.traits = [trait for trait in self.traits if trait == "random"]
        self.tails = [each for each in self.tails if each[0] in ("from", "size")]
        self.properties = []


def describe(phrase: Phrase, properties: Collection[str] = ()) -> Description:
    """``properties`` are the words of the author's own adjectives."""
    said, place, is_weakened, has_head = Description(), 0, False, True
    names = [name for name in properties if name in phrase.text]
    own = rf"(?:(T|\d+) - )?({'|'.join(sorted(names, key=len, reverse=True)) or '(?!)'})(?: {WITH_CONSTANT})?"
    while place < len(phrase):
        if found := phrase.match(own, place):
            said.properties += [(found.group(2).text, _parameters(found.group(1) or found.group(3)))] * (
                not is_weakened
            )
        elif found := phrase.match(_TAIL, place):
            tail = _key(TAILS, found)
            if found.group().match("in") and any(map(_OF_VARIABLES.search, said.traits)):
                return Description(said.noun, is_partial=True)  # as in "convex in $x$"
            is_listed = any(len(each.pieces) > 1 for each in found.group().units if each.text == "T")
            said.tails += [("more", []) if is_listed else (tail, _constants(found))] * (
                has_head and not is_weakened
            )
        elif found := phrase.match("sequences?(?: of)?|(?:family|collection) of", place):
            said.is_sequence = has_head = True
        elif found := phrase.match(_ADJECTIVE, place):
            traits = _key(ADJECTIVES, found).replace("@", "".join(_constants(found)))
            said.traits += [
                trait for trait in traits.split("; ") if trait and (trait == "random" or not is_weakened)
            ]
        elif found := phrase.match(_NOUN, place):
            noun, *traits = _key(NOUNS, found).split("; ")
            said.noun, said.traits, has_head = noun or said.noun, said.traits + traits, True
        elif not (found := phrase.match(DETERMINER, place)):
            said.is_partial = True
            if phrase.match(rf"{PREPOSITION}|[TFDR](?! -)|\w+(?:ed|ing) (?:{PREPOSITION})", place):
                if phrase.match(rf"(?:\w+(?:ed|ing) )?(?:{RESTRICTING})", place):
                    said.forget_adjectives()
                break
            place, is_weakened, has_head = place + 1, True, False
            continue
        place, is_weakened = found.end, False
    return said if has_head else Description(is_partial=True)


def _key(table: dict[str, str], found: Found) -> str:
    return [*table][int((found.match.lastgroup or "")[1:])]


def _constants(found: Found) -> list[str]:
    """What the brackets of the entry hold. The first group that took part is the entry itself."""
    numerals = {"zero": "0", "one": "1"}
    groups = [found.group(i) for i, text in enumerate(found.match.groups(), 1) if text][1:]
    return [",".join(map(latex, each.terms)) or numerals.get(each.text, each.text) for each in groups]


def _parameters(constant: Phrase) -> tuple[Tokens, ...]:
    return constant.terms or ((written(constant.text, constant.token),) if constant else ())
