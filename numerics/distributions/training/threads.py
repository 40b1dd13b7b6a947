"""BLAS on one thread: on small matrices more only cost time, and they would change the rounding."""

from __future__ import annotations

from functools import cache
from threading import Lock
from typing import Any

from threadpoolctl import ThreadpoolController

from ...interrupts import Steps, restoring

_pools = cache(ThreadpoolController)
_lock = Lock()
_limits: dict[object, Any] = {}
"""For each block that is open, the limit that the first of them set, which remembers the user's counts."""


@restoring
def one_blas_thread() -> Steps:
    """The count belongs to the whole process, so the last of several concurrent blocks restores it."""
    block = object()
    try:
        with _lock:
            _limits[block] = next(iter(_limits.values()), None) or _pools().limit(limits=1, user_api="blas")
        yield
    finally:
        with _lock:
            if (limit := _limits.pop(block, None)) and not _limits:
                limit.restore_original_limits()
