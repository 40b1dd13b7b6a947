"""A count of work that is the same on every machine. A unit is about a millisecond."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ...numerics.deadline import checkpoint


class Exhausted(Exception):
    """The budget is spent."""


class Budget:
    def __init__(self, limit: float = math.inf) -> None:
        self.work, self.limit = 0.0, limit

    def spend(self, work: float) -> None:
        self.work += work
        if self.work > self.limit:
            raise Exhausted

    @contextmanager
    def charged(self) -> Iterator[None]:
        """Charge the block's :func:`tally` calls to this budget."""
        token = _CURRENT.set(self)
        try:
            yield
        finally:
            _CURRENT.reset(token)


_CURRENT: ContextVar[Budget | None] = ContextVar("budget", default=None)


def tally(work: float) -> None:
    """Count work, and honour the timeout. No shared cache may skip a call, or counts would vary."""
    checkpoint()
    if (budget := _CURRENT.get()) is not None:
        budget.spend(work)
