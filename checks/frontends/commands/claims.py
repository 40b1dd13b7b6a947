"""``lemmata check`` and ``lemmata show``."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

import click

from ...claims.sibling_modules import importing_siblings
from . import options

if TYPE_CHECKING:
    from ...claims.results import Verdicts
    from ...verdict import Status

WORTH_WORKERS = 40  # with fewer claims, starting the workers costs more than it saves
SCREENFUL = 20  # claims, past which the failing results are listed again at the end
ROOMY = 100  # columns, below which a note goes under its claim


def check_targets(
    targets: Sequence[str], seed: int, timeout: float | None, jobs: int | None, report: str | None = None
) -> Verdicts:
    """Check what the targets name. Unless ``jobs`` is given, a long run takes all cores."""
    from ...claims.engine import check, in_order_of_use
    from ...claims.registry import select
    from ..outputs import require_no_source
    from ..terminal import progress

    with redirect_stdout(sys.stderr), progress("checking") as advance:  # a user's file may print
        claims = select(targets)
        if report is not None:
            require_no_source(report, claims)
        if jobs is None:
            jobs = -1 if len(in_order_of_use(claims)) >= WORTH_WORKERS else 1
        return check(claims, seed=seed, timeout=timeout, jobs=jobs, progress=advance)


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[FILE.tex | FOLDER | ARCHIVE | FILE.py | PAPER | CLAIM-ID]...")
@options.as_json
@options.seed
@options.timeout
@click.option(
    "--jobs", type=int, help="Number of workers, or -1 for all cores.  [default: all, on a long run]"
)
@click.option(
    "--require",
    type=click.Choice(["proved", "certified", "tested", "conditional", "argued"]),
    help="Fail if a claim that is no erratum has a weaker verdict.",
)
@click.option("--all", "every_step", is_flag=True, help="List every step of a manuscript, with its id.")
@click.option(
    "--report", metavar="FILE", help="Also write a report: a page (.html), Markdown (.md) or LaTeX (.tex)."
)
@options.force
@importing_siblings()
def check_command(
    targets: tuple[str, ...],
    as_json: bool,
    seed: int,
    timeout: float | None,
    jobs: int | None,
    require: str | None,
    every_step: bool,
    report: str | None,
    force: bool,
) -> None:
    """Give each step of a LaTeX manuscript, or each claim of a paper, its verdict.

    With no argument, check both shipped papers: distributions and regions.
    """
    from ...claims.results import Exit
    from ...manuscript.paper import StepClaim
    from ...verdict import Status
    from .. import describe, outputs, terminal

    outputs.require_writable({"report": report}, force=force)
    verdicts = check_targets(targets, seed, timeout, jobs, report)
    required = None if require is None else Status(require)
    if report is not None:
        from ..reports.files import write_report

        write_report(verdicts, report, seed=seed, require=required, force=force)
    if as_json:
        terminal.emit_json(describe.run_json(verdicts, seed))
    else:
        _print_tables(verdicts, every_step, required)
    for trouble in verdicts.troubles(required):
        is_listed = isinstance(trouble.claim, StepClaim) and trouble.exit is Exit.FAILED and not as_json
        if not is_listed:
            click.echo(terminal.plain(f"{trouble.claim.id}: {trouble.message}").plain, err=True)
    sys.exit(verdicts.exit_status(required))


def _print_tables(verdicts: Verdicts, every_step: bool, require: Status | None) -> None:
    from rich.text import Text

    from ...manuscript.paper import Manuscript, StepClaim
    from ...verdict import HOLDING
    from .. import describe, terminal
    from ..manuscripts.listing import print_manuscript

    narrow = terminal.console().width < ROOMY
    for paper in dict.fromkeys(claim.paper for claim in verdicts.claims):
        declared = [
            each for each in verdicts.claims if each.paper is paper and not isinstance(each, StepClaim)
        ]
        if isinstance(paper, Manuscript):
            print_manuscript(paper, verdicts, every_step, require)
        elif paper is not None and paper.title:
            terminal.emit(terminal.plain(", ".join(filter(None, [paper.authors, paper.title])), "bold"))
        if paper is not None and paper.version:
            terminal.emit(f"Checked: {paper.version}")
        rows = []
        for claim in declared:
            name = terminal.plain(claim.id, "" if "/" in claim.name else "bold")
            note = terminal.plain(describe.note(claim, verdicts), "dim")
            cells = [Text("\n").join(filter(None, [name, note]))] if narrow else [name, note]
            rows.append([terminal.status(verdicts.label(claim)), *cells])
        if rows:
            terminal.emit(terminal.table(rows))
            terminal.emit()
    results = [(verdicts.label(claim), claim.id) for claim in verdicts.claims if "/" not in claim.name]
    failing = [[terminal.status(label), name] for label, name in results if label not in HOLDING]
    if failing and len(verdicts) > SCREENFUL:
        terminal.emit(terminal.plain("The results that do not hold as stated", "bold"))
        terminal.emit(terminal.table(failing))
        terminal.emit()
    terminal.emit(describe.summary(verdicts))


@click.command("show")
@click.argument("targets", nargs=-1, required=True, metavar="[FILE.py | MANUSCRIPT] CLAIM-ID")
@options.seed
@options.timeout
@importing_siblings()
def show_command(targets: tuple[str, ...], seed: int, timeout: float | None) -> None:
    """Show a claim's statement, hypotheses, evidence and slack.

    A manuscript's steps may also be named by a label, or as FILE:LINE.
    """
    from .. import describe, terminal

    verdicts = check_targets(targets, seed, timeout, None)
    repairs = [claim.repair for claim in verdicts.claims if claim.repair]
    for position, claim in enumerate(dict.fromkeys([*verdicts.claims, *repairs])):
        if position:
            terminal.emit()
        terminal.emit_facts(verdicts.label(claim), claim.id, describe.claim_facts(claim, verdicts))
    sys.exit(verdicts.exit_status())


COMMANDS = (check_command, show_command)
