"""What is said of one step, as prose with its mathematics between dollar signs."""

from __future__ import annotations

from ...manuscript.paper import StepClaim
from ...verdict import Status, Verdict
from ..describe import assignments


def gist(claim: StepClaim, verdict: Verdict) -> str:
    """The one thing that a reader most needs to know of a step."""
    if verdict.fix:
        return f"fix: {verdict.fix}"
    if verdict.status in (Status.SUSPECT, Status.REFUTED):
        return "it fails at a point that meets its facts"
    if verdict.needs:
        return f"needs {verdict.needs}"
    if verdict.status is Status.CONDITIONAL:
        return f"assumes {'; '.join(verdict.assumes)}"
    if verdict.status in (Status.PROVED, Status.DEFINITION) or not verdict.evidence:
        return claim.text
    return verdict.evidence[0]


def counterexample(claim: StepClaim, verdict: Verdict) -> str:
    """The point at which a step fails, and its sides there."""
    witness = verdict.witness or {}
    sides = {name: value for name, value in verdict.values.items() if name not in witness}
    return ", where ".join(filter(None, (", ".join(assignments(values)) for values in (witness, sides))))
