"""A user's timeout, which every long loop honours by calling :func:`checkpoint`."""

import math
import time
from contextvars import ContextVar
from numbers import Real

from ..theory.errors import InputError
from .interrupts import Steps, restoring

_END: ContextVar[float] = ContextVar("deadline", default=math.inf)


class OutOfTime(TimeoutError):
    """The user's timeout has passed."""


@restoring
def deadline(seconds: float | None) -> Steps:
    """Allow the block this many seconds, within any deadline already set. ``None`` sets none."""
    if seconds is not None and not (isinstance(seconds, Real) and float(seconds) > 0):
        raise InputError(f"the timeout must be a positive number of seconds, not {seconds!r}")
    outer = _END.get()
    try:
        _END.set(outer if seconds is None else min(outer, time.monotonic() + seconds))
        yield
    finally:
        _END.set(outer)


def seconds_left() -> float:
    """The time until the deadline: infinite when none is set."""
    return _END.get() - time.monotonic()


def checkpoint() -> None:
    """Raise :class:`OutOfTime` if the deadline has passed."""
    if (end := _END.get()) < math.inf and end < time.monotonic():
        raise OutOfTime("the timeout passed")
