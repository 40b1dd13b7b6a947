"""The verdicts on a manuscript's steps, counted for each of its results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..claims.results import Verdicts
from ..verdict import Status
from .document import Block
from .paper import Manuscript, StepClaim

FINDINGS = (Status.REFUTED, Status.SUSPECT)
UNCHECKED = (Status.UNDECIDED, Status.UNDEFINED, Status.VACUOUS, Status.UNREAD)
COLUMNS = {
    "proved": (Status.PROVED,),
    "conditional": (Status.CONDITIONAL,),
    "suspect": FINDINGS,
    "not checked": UNCHECKED,
}


@dataclass(frozen=True)
class Tally:
    """The statuses of the steps of one result or section. They are never a verdict on the result."""

    part: Block
    has_proof: bool
    steps: Counter[Status] = field(default_factory=Counter)
    """Of all its links, but for those that only name something."""
    conclusions: list[Status] = field(default_factory=list)
    """Of the links of its statement, set among the facts at the end of its proof."""

    def count(self, statuses: Iterable[Status]) -> int:
        """How many of its steps have one of these."""
        return sum(self.steps[status] for status in statuses)

    @property
    def ending(self) -> str:
        """What the end of its proof does for its statement."""
        if self.part.kind != "result":
            return ""
        if not self.conclusions:
            return "was not compared with the statement" if self.has_proof else "was not found"
        if any(status in FINDINGS for status in self.conclusions):
            return "does not give the statement"
        given = sum(status.holds for status in self.conclusions)
        if given < len(self.conclusions):
            return "gives part of the statement" if given else "was not shown to give the statement"
        conditional = Status.CONDITIONAL in self.conclusions
        return "gives the statement, conditionally" if conditional else "gives the statement"


def steps_in(paper: Manuscript, verdicts: Verdicts) -> list[StepClaim]:
    """The manuscript's steps that the run was asked for."""
    return [claim for claim in verdicts.claims if isinstance(claim, StepClaim) and claim.paper is paper]


def findings_in(paper: Manuscript, verdicts: Verdicts) -> list[StepClaim]:
    """Those of them that are suspect or refuted, or that a referee has recorded as errata."""
    return [claim for claim in steps_in(paper, verdicts) if verdicts[claim].status in FINDINGS or claim.fault]


def tallies(paper: Manuscript, verdicts: Verdicts) -> list[Tally]:
    """One for each part that has a step, in order. A run of the whole manuscript has one for every result."""
    claims, body = steps_in(paper, verdicts), paper.document.body
    blocks = [body, *(piece for _, piece in body.walk() if isinstance(piece, Block))]
    with_proof = {block.proves for block in blocks}
    found = {block: Tally(block, block in with_proof) for block in blocks}
    for claim in claims:
        if (status := verdicts[claim].status) is not Status.DEFINITION:
            found[claim.part].steps[status] += 1
            found[claim.part].conclusions.extend([status] * (claim.step.purpose == "conclusion"))
    is_whole = len(claims) == len(paper.steps)
    return [each for each in found.values() if each.steps or (is_whole and each.part.kind == "result")]
