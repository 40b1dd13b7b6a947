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

WORTH_WORKERS = 40  # with fewer claims, starting the workers costs more than it saves
SCREENFUL = 20  # claims, past which the failing results are listed again at the end
ROOMY = 100  # columns, below which a note goes under its claim


def check_targets(targets: Sequence[str], seed: int, timeout: float | None, jobs: int | None) -> Verdicts:
    """Check the papers, claims and files. Unless ``jobs`` is given, a long run takes all cores."""
    from ...claims.engine import check, in_order_of_use
    from ...claims.registry import select
    from ..terminal import progress

    with redirect_stdout(sys.stderr), progress("checking") as advance:  # a user's file may print
        claims = select(targets)
        if jobs is None:
            jobs = -1 if len(in_order_of_use(claims)) >= WORTH_WORKERS else 1
        return check(claims, seed=seed, timeout=timeout, jobs=jobs, progress=advance)


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[PAPER | CLAIM-ID | FILE.py]...")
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
@click.option("--report", metavar="FILE", help="Also write a report: Markdown (.md) or LaTeX (.tex).")
@options.force
@importing_siblings()
def check_command(
    targets: tuple[str, ...],
    as_json: bool,
    seed: int,
    timeout: float | None,
    jobs: int | None,
    require: str | None,
    report: str | None,
    force: bool,
) -> None:
    """Give each claim of a paper its verdict.

    With no argument, check both shipped papers: distributions and regions.
    """
    from ...verdict import Status
    from .. import describe, outputs, terminal

    outputs.require_writable({"report": report}, force=force)
    verdicts = check_targets(targets, seed, timeout, jobs)
    required = None if require is None else Status(require)
    if report is not None:
        from ..reports import write_report

        write_report(verdicts, report, seed=seed, require=required, force=force)
    if as_json:
        claims = [describe.claim_json(claim, verdicts) for claim in verdicts.claims]
        terminal.emit_json({"claims": claims, "counts": verdicts.counts(), "seed": seed})
    else:
        _print_tables(verdicts)
    for trouble in verdicts.troubles(required):
        click.echo(terminal.plain(f"{trouble.claim.id}: {trouble.message}").plain, err=True)
    sys.exit(verdicts.exit_status(required))


def _print_tables(verdicts: Verdicts) -> None:
    from rich.text import Text

    from ...verdict import HOLDING
    from .. import describe, terminal

    narrow = terminal.console().width < ROOMY
    for paper in dict.fromkeys(claim.paper for claim in verdicts.claims):
        if paper is not None and paper.title:
            terminal.emit(terminal.plain(", ".join(filter(None, [paper.authors, paper.title])), "bold"))
        if paper is not None and paper.version:
            terminal.emit(f"Checked: {paper.version}")
        rows = []
        for claim in (claim for claim in verdicts.claims if claim.paper is paper):
            name = terminal.plain(claim.id, "" if "/" in claim.name else "bold")
            note = terminal.plain(describe.note(claim, verdicts), "dim")
            cells = [Text("\n").join(filter(None, [name, note]))] if narrow else [name, note]
            rows.append([terminal.status(verdicts.label(claim)), *cells])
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
@click.argument("targets", nargs=-1, required=True, metavar="[FILE.py] CLAIM-ID")
@options.seed
@options.timeout
@importing_siblings()
def show_command(targets: tuple[str, ...], seed: int, timeout: float | None) -> None:
    """Show a claim's statement, hypotheses, evidence and slack."""
    from .. import describe, terminal

    verdicts = check_targets(targets, seed, timeout, None)
    repairs = [claim.declared_erratum.repair for claim in verdicts.claims if claim.declared_erratum]
    for position, claim in enumerate(dict.fromkeys([*verdicts.claims, *repairs])):
        if position:
            terminal.emit()
        terminal.emit_facts(verdicts.label(claim), claim.id, describe.claim_facts(claim, verdicts))
    sys.exit(verdicts.exit_status())


COMMANDS = (check_command, show_command)
