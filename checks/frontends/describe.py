"""What is said about a verdict, once for the command line, pytest, reports and Sphinx."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ..manuscript.paper import StepClaim, manuscripts_of
from ..verdict import Slack, Status, Verdict
from .manuscripts import spelling

if TYPE_CHECKING:
    from ..claims.claim import Claim
    from ..claims.results import Verdicts

Facts = list[tuple[str, Sequence[str]]]

_UNMODELLED = "not modelled: "  # before a fact that a counterexample may not meet
MEANINGS = {
    "proved": "True on the whole stated domain, by a proof that a machine checked.",
    "certified": "True on the listed instances in exact or ball arithmetic. This is no proof of the rest.",
    "tested": "A seeded search found no counterexample. This is no proof.",
    "conditional": "Derived, by a proof that a machine checked, from assumptions that are not all proved.",
    "argued": "Rests on a named argument that no machine checked. Each claim that it uses holds.",
    "refuted": "False: a witness meets the hypotheses and breaks the claim, in exact or ball arithmetic.",
    "undefined": "An expression has no real value at a point of the domain.",
    "vacuous": "The hypotheses cannot all hold.",
    "undecided": "Neither proved nor refuted: the budget or the time ran out, or the argument has a gap.",
    "suspect": "Fails at a point that meets the manuscript's facts, and no fact seems to be missing.",
    "definition": "Names or supposes something in a manuscript, so there is nothing to check.",
    "unread": "Could not be read from the manuscript, so it was not checked.",
    "error": "The claim could not be read, or its check raised an error. This is no verdict.",
}


def assignments(values: Mapping[str, Any]) -> list[str]:
    """Each name with its value. A function or a random variable brings its own line, which may be empty."""
    lines = ((getattr(value, "line", None), f"{name} = {value}") for name, value in values.items())
    return [plain if own is None else own for own, plain in lines if own != ""]


def slack_text(slack: Slack) -> str:
    """The least margin, and the largest ratio where there is one."""
    ratio = "" if slack.ratio is None else f", largest ratio {slack.ratio:.4g}"
    return f"least margin {slack.margin:.4g}{ratio}"


def verdict_facts(verdict: Verdict) -> Facts:
    """A verdict as labelled lines, without its status and statement."""
    example = assignments(verdict.example or {})
    if verdict.status is Status.PROVED and verdict.hypotheses and verdict.example is None:
        example = ["no point that meets the hypotheses was found"]
    facts: Facts = [
        ("for", verdict.hypotheses),
        ("links", [f"{link.status}: {link.statement}" for link in verdict.links]),
        ("reason", [verdict.reason] if verdict.reason else []),
        ("witness", assignments(verdict.witness or {})),
        ("there", assignments({k: v for k, v in verdict.values.items() if k not in (verdict.witness or {})})),
        ("evidence", verdict.evidence),
        ("example", [", ".join(example)] if example else []),
        ("slack", [slack_text(verdict.slack)] if verdict.slack else []),
        ("assumes", verdict.assumes),
        ("rests on", [each for each in verdict.rests_on if each not in verdict.evidence]),
    ]
    return [(label, lines) for label, lines in facts if lines]


def step_facts(claim: StepClaim, verdict: Verdict) -> Facts:
    """The same for a manuscript's step, in the manuscript's symbols."""
    setting = claim.step.setting() if verdict.statement else None
    spellings, own = (setting.spellings, {*setting.claim.variables, "probabilities"}) if setting else ({}, ())
    witness = verdict.witness or {}

    def point(is_own: bool) -> list[str]:
        """The step's own symbols, or those that only its facts mention."""
        values = {name: x for name, x in witness.items() if (name in own) == is_own}
        return [spelling.typeset(line, spellings) for line in assignments(values)]

    evidence = [line for line in verdict.evidence if not line.startswith(_UNMODELLED)]
    unmodelled = [line.removeprefix(_UNMODELLED) for line in verdict.evidence if line not in evidence]
    facts: Facts = [
        ("fix", [verdict.fix or ""]),
        ("needs", [verdict.needs or ""]),
        ("fails at", point(True)),
        ("there", assignments(_sides(verdict))),
        ("with", point(False)),
        ("assumes", verdict.assumes),
        ("evidence", [line if "$" in line else spelling.plain(line, spellings) for line in evidence]),
        ("facts", verdict.hypotheses),
        ("not modelled", unmodelled),
        ("read as", [verdict.statement]),
    ]
    return [(label, lines) for label, lines in facts if any(lines)]


def pointed_at(message: str) -> tuple[str, str]:
    """An error's reason, and the piece of the source that its carets underline, if it has any."""
    found = re.fullmatch(r"(.*)\n(.*)\n( *)(\^+)", message)
    return (found[1], found[2][len(found[3]) :][: len(found[4])]) if found else (message, "")


def _sides(verdict: Verdict) -> dict[str, str]:
    """Their values at the witness, to six digits if those tell them apart."""
    sides = {side: verdict.values[side] for side in ("left", "right") if side in verdict.values}
    with suppress(ArithmeticError):
        short = {side: f"{Decimal(value):.6g}" for side, value in sides.items()}
        return short if len(set(map(Decimal, short.values()))) == 2 else sides
    return sides


def claim_facts(claim: Claim, verdicts: Verdicts) -> Facts:
    """A claim with its verdict, its erratum and its place among the other claims, as labelled lines."""

    def named(others: Sequence[Claim]) -> list[str]:
        return [f"{each.id} ({verdicts.label(each)})" if each in verdicts else each.id for each in others]

    outcome, erratum = verdicts.outcomes[claim], claim.declared_erratum
    facts: Facts = [("claim", [claim.text]), ("in the paper", [claim.ref])]
    facts += [("reading", named([claim.reading] if claim.reading else []))]
    if isinstance(outcome, Verdict) and isinstance(claim, StepClaim):
        facts += step_facts(claim, outcome)
    elif isinstance(outcome, Verdict):
        facts += [("statement", [outcome.statement if outcome.statement != claim.text else ""])]
        facts += verdict_facts(outcome)
    else:
        facts += [("error", [outcome.details.rstrip() or outcome.message])]
    if erratum is not None:
        facts += [("erratum", [erratum.kind]), ("why", [erratum.why])]
        facts += [("repair", named([claim.repair] if claim.repair else []))]
        facts += [("changes", [erratum.severity or ""]), ("downstream", [erratum.effect])]
    facts += [("uses", named(claim.used)), ("survives", named(claim.survived))]
    if isinstance(outcome, Verdict):
        facts += [("unsupported by", outcome.unsupported if outcome.holds else [])]
    return [(label, lines) for label, lines in facts if any(lines)]


def note(claim: Claim, verdicts: Verdicts) -> str:
    """The few words on a claim that fit a row of a table."""
    outcome, erratum = verdicts.outcomes[claim], claim.declared_erratum
    if not isinstance(outcome, Verdict):
        return outcome.message
    parts = []
    if erratum is not None:
        parts.append(erratum.kind)
        parts += [f"repair {claim.repair.name} ({verdicts.label(claim.repair)})"] if claim.repair else []
    elif outcome.witness:
        parts.append(f"at {', '.join(assignments(outcome.witness))}")
    if outcome.status is Status.UNDECIDED:
        parts.append(str(outcome.reason))
    elif outcome.holds and outcome.slack is not None:
        parts.append(slack_text(outcome.slack))
    if outcome.unsupported:
        parts.append(f"leans on {', '.join(each.partition('/')[2] or each for each in outcome.unsupported)}")
    if outcome.assumes:
        parts.append(f"assumes {', '.join(each.partition('/')[2] or each for each in outcome.assumes)}")
    if outcome.rests_on:
        parts.append(f"rests on: {'; '.join(outcome.rests_on)}")
    return "; ".join(parts)


def summary(verdicts: Verdicts) -> str:
    """The number of claims, and of each status."""
    counts = ", ".join(f"{count} {label}" for label, count in verdicts.counts().items())
    noun = "step" if verdicts and all(isinstance(claim, StepClaim) for claim in verdicts.claims) else "claim"
    return f"{len(verdicts)} {noun}{'' if len(verdicts) == 1 else 's'}: {counts}"


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    """A verdict as JSON data. Exact values are text."""

    def exact(values: Mapping[str, Any] | None) -> dict[str, str] | None:
        return None if values is None else {name: str(value) for name, value in values.items()}

    def finite(number: float | None) -> float | None:
        return number if number is not None and math.isfinite(number) else None

    slack = verdict.slack
    return {
        "status": verdict.status.value,
        "statement": verdict.statement,
        "hypotheses": list(verdict.hypotheses),
        "reason": verdict.reason,
        "witness": exact(verdict.witness),
        "values": dict(verdict.values),
        "example": exact(verdict.example),
        "evidence": list(verdict.evidence),
        "slack": slack and {"margin": finite(slack.margin), "ratio": finite(slack.ratio)},
        "assumes": list(verdict.assumes),
        "rests_on": list(verdict.rests_on),
        "links": [verdict_json(link) for link in verdict.links],
    }


def run_json(verdicts: Verdicts, seed: int) -> dict[str, Any]:
    """A whole run as JSON data. One that read a manuscript adds the faults of its source."""
    claims = [claim_json(claim, verdicts) for claim in verdicts.claims]
    data = {"claims": claims, "counts": verdicts.counts(), "seed": seed}
    if papers := manuscripts_of(verdicts.claims):
        data["notices"] = [notice._asdict() for paper in papers for notice in paper.document.notices]
    return data


def claim_json(claim: Claim, verdicts: Verdicts) -> dict[str, Any]:
    """A claim and its outcome as JSON data. One that raised has an error, and a status of null."""
    outcome, erratum = verdicts.outcomes[claim], claim.declared_erratum
    if isinstance(outcome, Verdict):
        found = verdict_json(outcome) | {"unsupported": list(outcome.unsupported), "error": None}
    else:
        found = {"status": None, "witness": None, "error": outcome.message}
    if isinstance(claim, StepClaim):
        verdict, token = verdicts[claim], claim.token
        found |= {"file": token.file.name, "line": token.line, "needs": verdict.needs, "fix": verdict.fix}
    return {
        "id": claim.id,
        **found,
        "text": claim.text,
        "ref": claim.ref,
        "erratum": erratum and erratum.kind,
        **({"severity": erratum.severity} if erratum else {}),
        "repair": claim.repair and claim.repair.id,
        "uses": [used.id for used in claim.used],
    }
