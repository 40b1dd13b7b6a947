"""A manuscript on the terminal: the findings, the faults of the source, and a row for each result."""

from __future__ import annotations

from rich.table import Table
from rich.text import Text

from ...claims.results import Verdicts
from ...manuscript.names import citation_of, title_of
from ...manuscript.paper import Manuscript, StepClaim
from ...manuscript.summary import COLUMNS, Tally, findings_in, steps_in, tallies
from ...verdict import Status
from .. import terminal
from ..describe import step_facts
from .wording import counted, gist

_TABLE_WIDTH = 110  # columns, below which each result gets a sentence


def print_manuscript(paper: Manuscript, verdicts: Verdicts, every_step: bool, require: Status | None) -> None:
    """Each step that is listed starts a line with ``FILE:LINE: STATUS:``, as a compiler's messages do."""
    claims = steps_in(paper, verdicts)
    findings = dict.fromkeys(findings_in(paper, verdicts))
    others = [
        claim
        for claim in claims
        if claim not in findings and (every_step or verdicts.trouble(claim, require))
    ]
    notices = [
        _message(paper.place(file, line), Text("notice", "yellow"), message)
        for file, line, message in paper.document.notices
    ]
    for lines in (
        [line for claim in findings for line in _finding(paper, claim, verdicts)],
        notices,
        [_step(paper, claim, verdicts, f" [{claim.id}]") for claim in others],
    ):
        if lines:
            terminal.emit_unwrapped([*lines, Text()])
    if rows := tallies(paper, verdicts):
        is_narrow = terminal.console().width < _TABLE_WIDTH
        terminal.emit(Text("\n").join(_line(counted(row)) for row in rows) if is_narrow else _table(rows))
        terminal.emit()


def _message(place: str, status: Text, message: str) -> Text:
    return Text.assemble(_line(place, "bold"), ": ", status, ": ", _line(message))


def _line(text: str, style: str = "") -> Text:
    """A manuscript's text must not start a line of its own, which an editor would take for a message."""
    return terminal.plain(" ".join(text.splitlines()), style)


def _step(paper: Manuscript, claim: StepClaim, verdicts: Verdicts, ending: str = "") -> Text:
    message = ": ".join(filter(None, [citation_of(claim.step), gist(claim, verdicts[claim])]))
    place = paper.place(claim.token.file.name, claim.token.line)
    return _message(place, terminal.status(verdicts.label(claim)), message + ending)


def _finding(paper: Manuscript, claim: StepClaim, verdicts: Verdicts) -> list[Text]:
    facts = dict(step_facts(claim, verdicts[claim]))
    trouble = verdicts.trouble(claim) if claim.fault else None
    details = {
        "step": claim.text,
        "fails at": "; ".join(facts.get("fails at", [])),
        "there": ", ".join(facts.get("there", [])),
        "erratum": claim.fault and "; ".join(filter(None, [claim.fault.kind, claim.fault.why])),
        "but it": trouble and trouble.message,
        "id": claim.id,
    }
    lines = (
        Text.assemble((f"    {label:10}", "dim"), _line(text)) for label, text in details.items() if text
    )
    return [_step(paper, claim, verdicts), *lines]


def _table(rows: list[Tally]) -> Table:
    def cells(tally: Tally) -> list[terminal.Cell]:
        counts = {title: tally.count(statuses) for title, statuses in COLUMNS.items()}
        styles = terminal.STYLES | {"not checked": terminal.STYLES["undecided"]}
        coloured = (Text(str(count), styles[title] if count else "dim") for title, count in counts.items())
        return [_line(title_of(tally.part)), str(tally.steps.total()), *coloured, tally.ending]

    table = terminal.table(map(cells, rows), ["", "steps", *COLUMNS, "the end of its proof"])
    for column in table.columns[1:-1]:
        column.justify, column.no_wrap = "right", True
    return table
