"""What a sentence settles for the whole document: its norm, its logarithm, and its changing constants."""

from __future__ import annotations

import re

from ..document import Block
from ..prose.assertions import Cue, Sentence
from ..symbols.names import name_of
from .statements import Harvest

_NORM = re.compile(r"\\cdot\W*(\\right)?(\\\||\\rVert)\}?\$|\b(arbitrary|any|general|dual|a|some) norm\b")
_GENERAL_NORM = re.compile(r"\b(be|is|denotes?|[Ff]ix|[Ff]or) (an arbitrary|any|a general) norm\b")
_EUCLIDEAN = re.compile(r"[Ee]uclidean|ell[_^]\{?2")
_LOGARITHM = re.compile(
    r"(\blog(arithm)?s?\b.{0,60}\bbase\W*|\blog\b.{0,30}(denotes?|means?|stands for|=).{0,20}log_\{?)"
    r"(?P<base>2|10|two|ten)\b|binary logarithm|\bbase\W*(2|two)\W*log",
    re.IGNORECASE,
)
_DROPPING = re.compile(
    r"\b(without|we (now )?(drop|remove)|no longer (make|need)) (the |this |that )?assumption", re.IGNORECASE
)


def note_conventions(harvest: Harvest, sentence: Sentence, region: Block) -> None:
    if _NORM.search(sentence.quote):
        harvest.norms.add("Euclidean" if _EUCLIDEAN.search(sentence.quote) else "other")
    if _GENERAL_NORM.search(sentence.quote):
        harvest.general_norms.add(harvest.document.body if Cue.WHOLE_PAPER in sentence.cues else region)
    if found := _LOGARITHM.search(sentence.quote):
        harvest.log_base = 10 if found["base"] in ("10", "ten") else 2
    if Cue.CHANGING in sentence.cues:
        harvest.changing.update(filter(None, map(name_of, sentence.symbols)))


def drops_assumptions(sentence: Sentence) -> bool:
    return bool(_DROPPING.search(sentence.quote))
