"""What is said of a manuscript's steps, once for the terminal and the reports."""

from __future__ import annotations

from ...claims.results import Verdicts
from ...manuscript.names import title_of
from ...manuscript.paper import StepClaim
from ...manuscript.summary import COLUMNS, Tally
from ...verdict import Status, Verdict
from .. import typeset
from ..describe import pointed_at
from ..typeset import Code, Facts, visible

CAVEAT = "These are counts of steps, and no verdict on a result: a proof may have a gap between its steps."
NO_FINDINGS = "No step is suspect or refuted. That says nothing of the steps that were not checked."


def gist(claim: StepClaim, verdict: Verdict) -> str:
    """The one thing that a reader most needs to know of a step, with its mathematics between dollar signs."""
    if verdict.fix:
        return f"fix: {verdict.fix}"
    if verdict.status in (Status.SUSPECT, Status.REFUTED):
        return "it fails at a point that meets its facts" if verdict.witness else "it is false"
    if verdict.needs:
        return f"needs {verdict.needs}"
    if verdict.status is Status.CONDITIONAL:
        return f"assumes {'; '.join(verdict.assumes)}"
    if verdict.status in (Status.PROVED, Status.DEFINITION) or not verdict.evidence:
        return claim.text
    return ", at ".join(filter(None, pointed_at(verdict.evidence[0])))


def report_facts(claim: StepClaim, verdicts: Verdicts) -> Facts:
    """All that a report says of a step, typeset."""
    (_, step), _place, *facts = typeset.erratum_facts(claim, verdicts)
    return [("step", step), *facts, ("id", [[Code(visible(claim.id))]])]


def counted(tally: Tally) -> str:
    """A row of the table of results, as a sentence."""
    if not (total := tally.steps.total()):
        return f"{title_of(tally.part)}: no step was found."
    counts = ", ".join(f"{tally.count(statuses)} {title}" for title, statuses in COLUMNS.items())
    ending = f" The end of its proof {tally.ending}." if tally.ending else ""
    return f"{title_of(tally.part)} has {total} step{'s' * (total > 1)}: {counts}.{ending}"
