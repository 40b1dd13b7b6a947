"""A progress bar for long fits."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock

PATIENCE = 2.0  # seconds


@contextmanager
def progress_bar(total: int, verbose: bool | None) -> Iterator[Callable[[float], None]]:
    """A function that advances a bar. None shows it only in a terminal or a notebook, after a while."""
    due, done = time.monotonic() + (PATIENCE if verbose is None else 0), 0.0
    show: Callable[[float], None] | None = None
    lock = Lock()
    with ExitStack() as stack:

        def advance(steps: float) -> None:
            nonlocal done, show
            with lock:
                done += steps
                if (verbose or verbose is None) and time.monotonic() >= due:
                    show = show or stack.enter_context(_bar(total, forced=bool(verbose)))
                    show(done)

        yield advance


@contextmanager
def _bar(total: int, forced: bool) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console,
        transient=not forced,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not (forced or console.is_terminal or console.is_jupyter),
    ) as bar:
        task = bar.add_task("Fitting", total=total)
        yield lambda done: bar.update(task, completed=done)
