"""The options that several commands share."""

from collections.abc import Iterable

import click

from ....theory.errors import InputError

FORMULA = {"ignore_unknown_options": True}  # so that "-x^2 <= 0" is a claim, not an option

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed = click.option("--seed", type=int, default=0, show_default=True, help="Seed of the searches.")
timeout = click.option("--timeout", type=float, metavar="SECONDS", help="Give up on a claim after this long.")
force = click.option("--force", is_flag=True, help="Replace a file that lemmata did not write.")
given = click.option(
    "--given", multiple=True, metavar="HYPOTHESIS", help="A side condition. May be repeated."
)


def _declared(
    _context: click.Context, _option: click.Parameter, declarations: Iterable[str]
) -> dict[str, str]:
    from ....theory.notation import read_declaration

    over: dict[str, str] = {}
    for declaration in declarations:
        for name, domain in read_declaration(declaration).items():
            if over.setdefault(name, domain) != domain:
                raise InputError(f"{name} is declared twice: state the further condition with --given")
    return over


over = click.option(
    "--for",
    "over",
    multiple=True,
    callback=_declared,
    metavar="DECLARATION",
    help='A variable and its domain, as in "x in (0, oo)" or "n in integers [1, oo)". May be repeated.',
)
