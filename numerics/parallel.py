"""Tasks on joblib's backend, in workers that end with this process and whose death stops nothing else."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import MultiprocessingBackend, get_active_backend

T = TypeVar("T")
Numbered = Iterable[tuple[int, Callable[[], T]]]
Finished = Generator[tuple[int, T | None], None, None]
"""Each task's index with its result, in the order in which they finish. None means that its worker died."""


def run_all(tasks: Iterable[Callable[[], T]], jobs: int | None) -> Finished[T]:
    """Run the tasks, the first while later ones are being made. Closing the generator abandons the rest."""
    backend: Any = get_active_backend()[0]
    on_backend = _on_dask if type(backend).__name__ == "DaskDistributedBackend" else _on_joblib
    under_way = 2 * effective_n_jobs(jobs)  # pyright: ignore[reportArgumentType]
    pending: dict[int, Callable[[], T]] = {}
    unmade = ((index, pending.setdefault(index, task)) for index, task in enumerate(tasks))

    def finish(numbered: Numbered[T]) -> Iterator[tuple[int, T | None]]:
        with closing(on_backend(backend, numbered, jobs)) as results:
            for index, result in results:
                del pending[index]
                yield index, result

    while pending or next(unmade, None):
        try:
            yield from finish(chain(list(pending.items()), unmade))
        except BrokenExecutor:
            # The culprit is among those that were under way: each of them runs again alone.
            for index in list(pending)[:under_way]:
                try:
                    yield from finish([(index, pending[index])])
                except BrokenExecutor:
                    del pending[index]
                    yield index, None


def _on_joblib(backend: Any, tasks: Numbered[T], jobs: int | None) -> Finished[T]:
    options: dict[str, Any] = {"batch_size": 1, "initializer": _prepare_worker, "initargs": (os.getpid(),)}
    if isinstance(backend, MultiprocessingBackend):  # its pool waits for ever for a dead worker
        options |= {"backend": "loky", "return_as": "generator_unordered"}
    elif backend.supports_return_generator:
        options |= {"return_as": "generator_unordered"}
    yield from Parallel(jobs, pre_dispatch="all", **options)(delayed(_numbered)(*each) for each in tasks)  # pyright: ignore


def _numbered(index: int, task: Callable[[], T]) -> tuple[int, T]:
    return index, task()


def _prepare_worker(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    sys.stdout = sys.stderr  # what a task prints must not mix with the caller's results
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on a Ctrl-C, the parent stops its workers
    if os.name == "posix":
        threading.Thread(target=end_with_parent, daemon=True).start()


def _on_dask(backend: Any, tasks: Numbered[T], _jobs: int | None) -> Finished[T]:
    """Straight to the cluster, since joblib never hears of a task whose worker died."""
    from distributed import KilledWorker, wait  # pyright: ignore[reportMissingImports]

    client, patience = backend.client, backend.wait_for_workers_timeout
    futures = {client.submit(task, pure=False, **backend.submit_kwargs): i for i, task in tasks}
    killed, staffed = False, time.monotonic()
    try:
        while futures:
            with suppress(TimeoutError):
                wait(list(futures), timeout=1, return_when="FIRST_COMPLETED")
            for future in [future for future in futures if future.done()]:
                try:
                    fetch = partial(client.gather, future, asynchronous=True)
                    yield futures[future], client.sync(fetch, callback_timeout=patience or None)
                except TimeoutError:  # the result was lost with its worker, and is to be computed again
                    if future.status == "error":
                        raise
                    break
                except KilledWorker:
                    killed = True
                del futures[future]
            if client.nthreads() or not patience:
                staffed = time.monotonic()
            elif time.monotonic() - staffed > patience:  # all have died, and none is coming back
                yield from ((index, None) for index in futures.values())
                break
    finally:
        client.cancel(list(futures))
    if killed:
        raise BrokenExecutor
