"""A count of work that is the same on every machine. A unit is about a millisecond."""

from __future__ import annotations

import math
from contextvars import ContextVar

from ...numerics.deadline import checkpoint
from ...numerics.interrupts import Steps, restoring


class Exhausted(Exception):
    """The budget is spent."""


class Budget:
    def __init__(self, limit: float = math.inf) -> None:
        self.work, self.limit = 0.0, limit

    def spend(self, work: float) -> None:
        self.work += work
        if self.work > self.limit:
            raise Exhausted

    @restoring
    def charged(self) -> Steps:
        """Charge the block's :func:`tally` calls to this budget."""
        outer = _CURRENT.get()
        try:
            _CURRENT.set(self)
            yield
        finally:
            _CURRENT.set(outer)


_CURRENT: ContextVar[Budget | None] = ContextVar("budget", default=None)


def tally(work: float) -> None:
    """Count work, and honour the timeout. No shared cache may skip a call, or counts would vary."""
    checkpoint()
    if (budget := _CURRENT.get()) is not None:
        budget.spend(work)
