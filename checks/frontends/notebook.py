"""Verdicts as Markdown, whose mathematics a notebook typesets."""

from __future__ import annotations

from ...theory.notation import Domain, Kind
from ..claims.results import Verdicts
from ..claims.scope import Scope
from ..verdict import HOLDING, Status, Verdict
from . import describe, typeset
from .reports import markdown
from .reports.outline import Listing, Paragraph
from .typeset import Line, Mention, prose

MOST_CLAIMS = 50


def verdict_markdown(verdict: Verdict) -> str:
    """The status and the statement, over the facts of ``lemmata show``."""
    marked = typeset.evidence(verdict, {}) | _as_read(verdict)
    facts = [
        (label, marked.get(label) or [prose(line) for line in lines])
        for label, lines in describe.verdict_facts(verdict)
    ]
    statement = marked.get("statement") or [prose(verdict.statement or verdict.id or "")]
    return markdown.render([Listing([(verdict.status.value, statement), *facts])])


def verdicts_markdown(verdicts: Verdicts) -> str:
    """The counts, and a line for each of the first claims, of which the faults come first."""

    def rank(label: str) -> int:
        return (
            2 if label in (*HOLDING, Status.DEFINITION) else int(label in (Status.UNDECIDED, Status.UNREAD))
        )

    rows = []
    for claim in sorted(verdicts.claims, key=lambda claim: rank(verdicts.label(claim)))[:MOST_CLAIMS]:
        read = typeset.statement(claim, {})
        lines = read.get("statement") or read.get("claim") or [prose(claim.text)]
        rows.append((verdicts.label(claim), [[Mention(claim), " ", *lines[0]], *lines[1:]]))
    shown = f" The first {MOST_CLAIMS} follow." * (len(verdicts) > MOST_CLAIMS)
    return markdown.render([Paragraph([f"{describe.summary(verdicts)}.{shown}"]), Listing(rows)])


def _as_read(verdict: Verdict) -> dict[str, list[Line]]:
    if (problem := verdict.problem) is None:
        return {}
    domains = {name: where for name, where in problem.over.items() if isinstance(where, Domain)}
    kinds = {name: where for name, where in problem.over.items() if isinstance(where, Kind)}
    scope = Scope({}, domains, {}, problem.given, dict(problem.definitions), problem.claim, kinds)
    read = typeset.as_read(scope, {})
    read["for"].extend(["the constant may depend on ", name] for name in problem.constant_depends_on)
    return read
