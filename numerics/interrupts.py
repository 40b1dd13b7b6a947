"""Blocks and jobs that stay whole wherever a Ctrl-C lands.

CPython runs a signal's handler in the main thread, at three kinds of place: on entering a Python function,
after a call, and at the turn of a loop. So the handler's exception can skip the whole of an ``__exit__`` that
is written in Python, and is swallowed if it lands in a ``__del__``.
"""

import _thread
import io
import threading
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager
from contextvars import copy_context
from functools import partial, wraps
from types import GeneratorType
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Steps = Generator[None, None, None]


class _Block(io.IOBase):
    """The base lends its ``__exit__``, which is written in C and calls ``self.close()``."""

    closed: Any = True  # so that the base's finaliser does nothing

    def __init__(self, start: Callable[[], Steps]) -> None:
        self._start, self._open = start, list[Any]()
        self.close = map(GeneratorType.close, iter(self._open.pop, None)).__next__  # all in C too

    def __enter__(self) -> Any:
        steps = self._start()
        try:
            next(steps)
        except BaseException:
            steps.close()
            raise
        self._open += [steps]


def restoring(steps: Callable[P, Steps]) -> Callable[P, AbstractContextManager[None]]:
    """As ``contextmanager``, for a generator that undoes a change in a ``finally``, which is always reached.

    The generator must make the change inside its ``try``, and call nothing until the last step of undoing it.
    """

    @wraps(steps)
    def block(*args: P.args, **kwargs: P.kwargs) -> Any:
        return _Block(partial(steps, *args, **kwargs))

    return block


def uninterrupted(job: Callable[[], T], stop: Callable[[], object] = lambda: None) -> T:
    """Run a job where no signal is handled. An interrupt calls ``stop`` until the job ends, and is raised."""
    main = threading.main_thread()
    if threading.get_ident() != main.ident or not main.is_alive():
        return job()
    results, errors, context = list[T](), list[BaseException](), copy_context()
    busy = threading.Lock()  # unlike an Event or a Future, it has no Python code to interrupt

    def run() -> None:
        try:
            results.append(context.run(job))
        except BaseException as error:
            errors.append(error)
        busy.release()

    busy.acquire()
    wait = partial(busy.acquire, timeout=0.02)
    try:
        _thread.start_new_thread(run, ())
        for _ in iter(wait, True):
            pass
    except BaseException as error:
        while not (
            results or errors or isinstance(error, _thread.error)
        ):  # the last: no thread was to be had
            stop()
            wait()
        raise
    if errors:
        raise errors.pop()
    return results[0]
