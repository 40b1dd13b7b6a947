"""``lemmata prove``, ``replay``, ``best-constant`` and ``threshold``."""

from __future__ import annotations

import shlex
import sys
from fractions import Fraction
from typing import TYPE_CHECKING, NoReturn

import click

from . import options
from .enclosures import outward

if TYPE_CHECKING:
    from ...verdict import Verdict


def _exit_with(verdict: Verdict) -> NoReturn:
    sys.exit(0 if verdict.holds else 3 if verdict.status == "undecided" else 1)


def _print(verdict: Verdict, as_json: bool) -> None:
    from .. import describe, terminal

    if as_json:
        terminal.emit_json(describe.verdict_json(verdict))
    else:
        terminal.emit_facts(verdict.status, verdict.statement, describe.verdict_facts(verdict))


@click.command("prove", context_settings=options.FORMULA)
@click.argument("claim")
@options.over
@options.given
@click.option(
    "--define", multiple=True, metavar="DEFINITION", help='As in "h(p) = p*(1 - p)". May be repeated.'
)
@click.option(
    "--constant-depends-on",
    multiple=True,
    metavar="VARIABLE",
    help="Let the constant of an O(.) depend on this. May be repeated.",
)
@options.timeout
@options.seed
@options.as_json
@click.option("--certificate", metavar="FILE", help="Save the proof or the refutation.")
@options.force
def prove_command(
    claim: str,
    over: dict[str, str],
    given: tuple[str, ...],
    define: tuple[str, ...],
    constant_depends_on: tuple[str, ...],
    timeout: float | None,
    seed: int,
    as_json: bool,
    certificate: str | None,
    force: bool,
) -> None:
    """Prove or refute a claim in plain text or LaTeX.

    A CLAIM of - is read from standard input.
    """
    from ....theory.notation import NotationError
    from ...prover.decide import prove
    from .. import outputs

    outputs.require_writable({"certificate": certificate}, force=force)
    if claim == "-":
        claim = sys.stdin.buffer.read().decode(errors="replace")
    sides = [each.replace(":=", "=").partition("=") for each in define]
    definitions = {head.strip(): formula for head, _, formula in sides if formula.strip()}
    if len(definitions) < len(define):
        raise click.BadParameter('each is a new name, "=" and a formula', param_hint="--define")
    try:
        verdict = prove(
            claim,
            over,
            given,
            definitions=definitions,
            constant_depends_on=constant_depends_on,
            seed=seed,
            timeout=timeout,
        )
    except NotationError as error:
        flags = [f"--for {shlex.quote(f'{name}: {kind}')}" for name, kind in error.declarations.items()]
        error.reason += f"; by use, add {' '.join(flags)}" * bool(flags)
        error.declarations = {}
        raise
    if certificate is not None and verdict.certificate is None:
        click.echo("no certificate is written for an undecided claim", err=True)
    elif certificate is not None:
        outputs.save_certificate(verdict, certificate, force=force)
    _print(verdict, as_json)
    _exit_with(verdict)


@click.command("replay")
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@options.as_json
def replay_command(file: str, as_json: bool) -> None:
    """Check a certificate again, with no search.

    The exit status is that of the verdict which it establishes, or 2 if it is not valid.
    """
    from ...certificates.replaying import replay

    verdict = replay(file)
    _print(verdict, as_json)
    _exit_with(verdict)


@click.command("best-constant", context_settings=options.FORMULA)
@click.argument("inequality")
@options.over
@options.given
@click.option("--tol", default="1e-6", show_default=True, help="The widest enclosure to accept.")
@options.timeout
@options.as_json
def best_constant_command(
    inequality: str,
    over: dict[str, str],
    given: tuple[str, ...],
    tol: str,
    timeout: float | None,
    as_json: bool,
) -> None:
    """Find the least C in "left <= C*right", or show that there is none."""
    from ....theory.notation import read_number
    from ...prover.questions.ratio import best_constant
    from .. import describe, terminal

    found = best_constant(inequality, over=over, given=given, tol=tol, timeout=timeout)
    lo, hi = (
        (None, None) if found.unbounded else outward(Fraction(found.lo), Fraction(found.hi), read_number(tol))
    )
    if as_json:
        at = {name: str(value) for name, value in found.at.items()}
        terminal.emit_json(
            {"lo": lo, "hi": hi, "unbounded": found.unbounded, "at": at, "evidence": found.evidence}
        )
    else:
        label, title = (
            ("refuted", "there is no such C") if found.unbounded else ("proved", f"least C in [{lo}, {hi}]")
        )
        terminal.emit_facts(
            label, title, [("at", describe.assignments(found.at)), ("evidence", found.evidence)]
        )
    sys.exit(found.unbounded)


@click.command("threshold", context_settings=options.FORMULA)
@click.argument("claim")
@options.over
@options.given
@click.option("--variable", help="The variable that is to be large, if several have no upper end.")
@options.timeout
@options.as_json
def threshold_command(
    claim: str,
    over: dict[str, str],
    given: tuple[str, ...],
    variable: str | None,
    timeout: float | None,
    as_json: bool,
) -> None:
    """Find from where on a claim "for m large enough" holds."""
    from ...prover.questions.eventually import threshold
    from .. import describe, terminal

    found = threshold(claim, variable, over, given, timeout=timeout)
    if as_json:
        value = None if found.value is None else str(found.value)
        verdict = describe.verdict_json(found.verdict)
        terminal.emit_json(
            {"variable": found.variable, "value": value, "least": found.least, "verdict": verdict}
        )
    else:
        quality = "the least threshold" if found.least else "a smaller threshold may do"
        terminal.emit(
            "no threshold" if found.value is None else f"{found.variable} >= {found.value} ({quality})"
        )
        _print(found.verdict, as_json=False)
    _exit_with(found.verdict)


COMMANDS = (prove_command, replay_command, best_constant_command, threshold_command)
