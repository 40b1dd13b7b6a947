"""Writing to a terminal, a pipe or a file, so that whatever a user wrote stays text."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

STYLES = {
    "proved": "bold green",
    "certified": "green",
    "tested": "cyan",
    "conditional": "blue",
    "argued": "blue",
    "refuted": "bold red",
    "undefined": "red",
    "vacuous": "magenta",
    "undecided": "yellow",
    "suspect": "bold red",
    "definition": "dim",
    "unread": "dim yellow",
    "error": "bold reverse red",
}
_CONTROL = re.compile(
    r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u200e\u200f\u2028-\u202e\u2066-\u2069]"
)  # with those of direction
_PIPE_WIDTH = 100_000  # a pipe's reader wants whole lines

Cell = str | Text


def plain(text: Cell, style: str = "") -> Text:
    """Text with no markup, and its control characters spelled out."""
    if isinstance(text, Text):
        return text
    return Text(_CONTROL.sub(lambda match: ascii(match[0])[1:-1], text), style)


def status(label: str) -> Text:
    """A status in its colour."""
    return plain(label, STYLES[label])


def console() -> Console:
    """Standard output, unwrapped unless it is a terminal."""
    return Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH, highlight=False)


def emit(item: RenderableType = "") -> None:
    """Print a line or a table."""
    target = console()
    with target.capture() as captured:
        target.print(plain(item) if isinstance(item, str) else item)
    for line in captured.get().splitlines():
        click.echo(line.rstrip(" "), color=True)


def emit_unwrapped(lines: Iterable[Text]) -> None:
    """Print lines whole, however narrow the terminal, so that each can be clicked or copied."""
    target = console()
    with target.capture() as captured:
        target.print(Text("\n").join(lines), soft_wrap=True)
    click.echo(captured.get(), nl=False, color=True)


def table(rows: Iterable[Sequence[Cell]], header: Sequence[str] = ()) -> Table:
    """Rows in columns that fold on a narrow terminal, and lose nothing."""
    rows = list(rows)
    grid = Table(box=None, show_header=bool(header), pad_edge=False, header_style="bold")
    for title in header or [""] * max(map(len, rows), default=0):
        grid.add_column(plain(title), overflow="fold")
    for row in rows:
        grid.add_row(*map(plain, row))
    return grid


def emit_facts(label: str, title: str, facts: Iterable[tuple[str, Sequence[str]]]) -> None:
    """Print a status and a title, over labelled lines."""
    emit(Text.assemble(status(label), "  ", plain(title, "bold")))
    emit(table((plain(f"  {name}", "dim"), "\n".join(lines)) for name, lines in facts))


def emit_json(data: object) -> None:
    """Print JSON in ASCII, which every terminal and pipe carries."""
    click.echo(json.dumps(data, indent=2, allow_nan=False))


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """A callback for the number done and the total, which draws a bar if standard error is a terminal."""
    from rich.progress import MofNCompleteColumn, Progress

    errors = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    with Progress(*columns, console=errors, transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
