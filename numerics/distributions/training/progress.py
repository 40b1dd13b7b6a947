"""A progress bar for long fits."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

PATIENCE = 2.0  # seconds


@contextmanager
def progress_bar(total: int, verbose: bool | None) -> Iterator[Callable[[int], None]]:
    """A function that advances a bar. None shows it only in a terminal or a notebook, after a while."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    wanted = console.is_terminal or console.is_jupyter if verbose is None else bool(verbose)
    due = time.monotonic() + (PATIENCE if verbose is None else 0)
    bar = Progress(console=console, transient=verbose is None, redirect_stdout=False, redirect_stderr=False)
    task = bar.add_task("Fitting", total=total)
    with ExitStack() as stack:

        def advance(steps: int) -> None:
            bar.advance(task, steps)
            if wanted and not bar.live.is_started and time.monotonic() >= due:
                stack.enter_context(bar)

        yield advance
