"""Cutting a job into parts that fit the cache, or a bounded memory."""

from __future__ import annotations

from collections.abc import Iterator

CHUNK = 1 << 14
"""Elements in a temporary array, so that a formula's temporaries stay in the cache together."""


def blocks(count: int, size: int) -> Iterator[slice]:
    """Nearly equal slices of ``range(count)``, none longer than ``size`` or than 1, whichever is more."""
    parts = -(-count // max(size, 1))
    return (slice(count * i // parts, count * (i + 1) // parts) for i in range(parts))
