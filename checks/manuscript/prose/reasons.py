"""What a sentence cites for its formulas: references, by their labels or typed out."""

from __future__ import annotations

from collections.abc import Iterator

from .assertions import Reason
from .phrases import MARK, Phrase

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7}
_ORDINALS |= {"last": -1, "final": -1, "penultimate": -2, "second to last": -2, "second last": -2}
_ORDINAL = "|".join(sorted(_ORDINALS, key=len, reverse=True))
_LINK = r"(?:in)?equalit(?:y|ies)|steps?|lines?|equations?|identity|bound|estimate|transition"
_SIGNS = {"inequality": r"inequalit\w+|bound|estimate", "equality": r"equalit\w+|identity"}
POINTER = (
    rf"the (?:{_ORDINAL})(?: (?:and|,) (?:the )?(?:{_ORDINAL}))*(?: two)?"
    rf"(?: (?:{_LINK}|one)|(?= (?:follows|uses|is|holds|by|from)))"
    rf"|the (?:in)?equality(?= (?:follows|uses|is|holds))|(?:(?:{_LINK}) )?{MARK}"
)
"""The words that point to a link of the last display."""
_NUMBERED = r"(?:lemma|theorem|proposition|corollary|assumption|fact|claim) \d\S*|\( (?P<row>\d\S*) \)"


def reasons_in(sentence: Phrase) -> tuple[Reason, ...]:
    """Each pointer has the words up to the next one, and "in the last step" those before it too."""
    pointers = list(sentence.finditer(POINTER))
    reasons = [_reason(sentence[: pointers[0].start if pointers else None])]
    for found, end in zip(pointers, [*(each.start for each in pointers[1:]), None], strict=False):
        words = sentence[found.end : end]
        if found.before[-1:].match("in|for|at") and not words.match("we|it"):
            words = found.before[-12:]
        cited = _reason(words)
        reasons += [Reason(cited.references, cited.names, *target) for target in _targets(found.group())]
    return tuple(reason for reason in reasons if reason.references or reason.names)


def _reason(words: Phrase) -> Reason:
    rows = ((found.group("row").text, found.group().text) for found in words.finditer(_NUMBERED))
    return Reason(words.references, tuple(dict.fromkeys(f"({row})" if row else text for row, text in rows)))


def _targets(pointer: Phrase) -> Iterator[tuple[str, int | None, str]]:
    if mark := pointer.search(MARK):
        yield mark.group()[1:2].text, None, ""
        return
    among = next((kind for kind, pattern in _SIGNS.items() if pointer.search(pattern)), "")
    ordinals = [_ORDINALS[found.group().text] for found in pointer.finditer(_ORDINAL)] or [1]
    if pointer.search("two"):
        ordinals.append(2 * ordinals[0])
    yield from (("", ordinal, among) for ordinal in ordinals)
