"""A manuscript in a Markdown or LaTeX report: findings to paste into a review, and what is left."""

from __future__ import annotations

from collections.abc import Iterator

from ...claims.results import Verdicts
from ...manuscript.names import citation_of
from ...manuscript.paper import Manuscript, StepClaim
from ...manuscript.summary import UNCHECKED, findings_in, steps_in, tallies
from ...verdict import Status
from .. import describe
from ..reports.outline import Block, Heading, Listing, Numbered, Paragraph, legend, provenance
from ..typeset import Code, Line, joined, prose, visible
from .wording import CAVEAT, NO_FINDINGS, counted, gist, report_facts

_OF_A_FINDING = {
    "fix": "Suggested fix:",
    "fails at": "It fails at",
    "there": "There",
    "with": "The other symbols are",
    "facts": "The facts that were used stand at",
    "not modelled": "This point may not meet those at",
    "erratum": "Recorded as an erratum:",
    "why": "",
    "repair": "Repair:",
    "changes": "It changes:",
    "downstream": "Downstream:",
}
"""The facts that a finding gives, each after the words that lead into it."""


def review(paper: Manuscript, verdicts: Verdicts, seed: int) -> Iterator[Block]:
    """The findings, the faults of the source, a line for each result, and the steps left to the reader."""
    claims = steps_in(paper, verdicts)
    yield Heading(1, ["Report on ", *prose(paper.title or paper.document.name)])
    yield Paragraph([f"{describe.summary(Verdicts(tuple(claims), verdicts.outcomes))}. {provenance(seed)}"])
    yield Heading(2, ["Findings"])
    findings = [_finding(claim, verdicts) for claim in findings_in(paper, verdicts)]
    yield Numbered(findings) if findings else Paragraph([NO_FINDINGS])
    if notices := paper.document.notices:
        yield Heading(2, ["Faults of the source"])
        yield Numbered([[[_place(file, line), ": ", visible(message)]] for file, line, message in notices])
    yield Heading(2, ["Results"])
    yield Paragraph([CAVEAT])
    yield from (Paragraph([visible(counted(tally))]) for tally in tallies(paper, verdicts))
    for title, statuses in [("Conditional steps", (Status.CONDITIONAL,)), ("Steps not checked", UNCHECKED)]:
        if chosen := [claim for claim in claims if verdicts[claim].status in statuses]:
            yield Heading(2, [title])
            yield Listing([(verdicts.label(claim), [_in_brief(claim, verdicts)]) for claim in chosen])
    yield from legend({verdicts.label(claim) for claim in claims})


def _place(file: str, line: int) -> Code:
    return Code(visible(f"{file}:{line}"))


def _where(claim: StepClaim) -> Line:
    citation = citation_of(claim.step)
    return [_place(claim.token.file.name, claim.token.line), *([f", {visible(citation)}"] * bool(citation))]


def _finding(claim: StepClaim, verdicts: Verdicts) -> list[Line]:
    facts = dict(report_facts(claim, verdicts))
    for label in facts.keys() & {"facts", "not modelled"}:  # the author needs only their places
        facts[label] = [[place] for place in dict.fromkeys(line[-1] for line in facts[label])]
    said = [
        [f"{lead} " if lead else "", *line, "" if str(line[-1]).endswith(".") else "."]
        for label, lead in _OF_A_FINDING.items()
        for line in joined(facts.get(label, []), "; ")
    ]
    return [[*_where(claim), f". This step is {verdicts.label(claim)}:"], *facts["step"], *said]


def _in_brief(claim: StepClaim, verdicts: Verdicts) -> Line:
    return [*_where(claim), ": ", *prose(gist(claim, verdicts[claim]))]
