"""Fewer runs of Python's cycle collector, which otherwise takes a fifth of a search's time."""

import gc

from ...numerics.interrupts import Steps, restoring

_THRESHOLD = 10_000  # new objects between runs


@restoring
def collecting_seldom() -> Steps:
    """Raise the collector's threshold for a block. Of blocks that overlap, only the first changes it."""
    usual = gc.get_threshold()
    raising = 0 < usual[0] < _THRESHOLD
    try:
        if raising:
            gc.set_threshold(_THRESHOLD)
        yield
    finally:
        if raising:
            gc.set_threshold(*usual)
