"""What every benchmark module shares: the row that it reports, and the ways to measure."""

import importlib
import math
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType


@dataclass(frozen=True)
class Row:
    """One job on one input, beside its fastest peer."""

    job: str
    size: str
    seconds: float
    peer: str | None = None
    """The peer's name, or None where no peer does the job."""
    peer_seconds: float | None = None
    """None beside a named peer means that it is not installed; infinity, that it missed the accuracy."""
    megabytes: float | None = None
    accuracy: str = ""


def seconds(job: Callable[[], object], *, budget: float = 0.5) -> float:
    """The least CPU time of a call. A job that takes longer than the budget runs twice, the rest more."""
    best, spent, runs = math.inf, 0.0, 0
    while runs < 2 or (spent < budget and runs < 200):
        start = time.process_time()
        job()
        elapsed = time.process_time() - start
        best, spent, runs = min(best, elapsed), spent + elapsed, runs + 1
    return best


def peak_megabytes(job: Callable[[], object]) -> float:
    """The most memory that a call holds at once in Python objects and NumPy arrays."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def optional(module: str) -> ModuleType | None:
    """A peer's module, or None if it is not installed."""
    try:
        return importlib.import_module(module)
    except ImportError:
        return None


def measure(area: str) -> list[Row]:
    """The rows of one benchmark module."""
    return list(importlib.import_module(f"{__package__}.{area}").rows())
