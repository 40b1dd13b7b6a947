"""The ``lemmata`` command."""

from __future__ import annotations

import io
import sys
from typing import Any

import click

from ...numerics.deadline import OutOfTime
from ...numerics.enclosure.errors import ToleranceError
from ...theory.errors import InputError
from .commands import claims, constants, enclosures, experiment, proving


class _Commands(click.Group):
    """Turns errors into the documented exit statuses."""

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except (ToleranceError, OutOfTime) as error:
            click.echo(f"undecided: {error}", err=True)
            ctx.exit(3)
        except (InputError, OSError) as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            ctx.exit(130)
        except Exception as error:
            sys.excepthook(
                type(error), error, error.__traceback__
            )  # Python's own status, 1, would read as "refuted"
            ctx.exit(4)


@click.group(
    cls=_Commands,
    commands=[
        *claims.COMMANDS,
        *proving.COMMANDS,
        *enclosures.COMMANDS,
        constants.constants,
        experiment.experiment,
    ],
)
@click.version_option(package_name="lemmata")
def main() -> None:
    """Verdicts that a referee can rely on, for the claims of a paper."""
