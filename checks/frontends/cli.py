"""The ``lemmata`` command."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from ...numerics.deadline import OutOfTime
from ...numerics.enclosure.errors import ToleranceError
from ...theory.errors import InputError
from .commands import claims, constants, enclosures, experiment, proving


@contextmanager
def _exit_statuses() -> Iterator[None]:
    """Turn errors into the documented statuses. That of Python and click, 1, would read as "refuted"."""
    try:
        try:
            yield
        except (click.exceptions.Exit, BrokenPipeError):
            raise
        except click.ClickException as error:
            error.show()
            sys.exit(2)
        except (ToleranceError, OutOfTime) as error:
            click.echo(f"undecided: {error}", err=True)
            sys.exit(3)
        except (InputError, OSError) as error:
            click.echo(f"error: {error}", err=True)
            sys.exit(2)
        except KeyboardInterrupt:
            click.echo("interrupted", err=True)
            sys.exit(130)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            sys.exit(4)
    except BrokenPipeError:
        sys.stdout = sys.stderr = None  # or Python would flush them again as it exits
        sys.exit(141)


class _Commands(click.Group):
    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _exit_statuses():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        with _exit_statuses():
            return super().invoke(ctx)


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
