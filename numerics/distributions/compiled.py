"""The explicit networks' forward pass on large inputs: one compiled sweep, which also checks each point.

Points are taken in blocks, a coordinate to each row, so that every inner loop can be vectorised.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from ..inputs import Floats

BLOCK = 512
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "nogil": True, "error_model": "numpy"}


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function in machine code, which is cached on disk where that is possible."""
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install nor the user's cache folder can be written to
        return numba.njit(**_OPTIONS)(function)


@compiled
def _add_look_ups(table: Floats, z: Floats, out: Floats, n: int) -> None:
    """Add the chord through ``table`` at each place z, which rounding may have put just past an end."""
    last = float(len(table) - 2)
    for i in range(n):
        place = z[i] if z[i] > 0.0 else 0.0
        place = place if place < last else last
        cell = np.uint32(np.int32(place))
        low = table[cell]
        out[i] += low + (place - np.int32(place)) * (table[cell + np.uint64(1)] - low)


@compiled
def _project(x: Floats, direction: Floats, offset: float, out: Floats, n: int) -> None:
    for i in range(n):
        out[i] = offset + direction[0] * x[0, i]
    for j in range(1, len(direction)):
        factor, row = direction[j], x[j]
        if factor != 0.0:
            for i in range(n):
                out[i] += factor * row[i]


@numba.njit(inline="always")
def _transpose(flat: Floats, d: int, x: Floats, n: int) -> None:
    for i in range(n):
        for j in range(d):
            x[j, i] = flat[np.uint64(i * d + j)]


@compiled
def inner_means(
    points: Floats,
    starts: Any,
    weights: Floats,
    centre: Floats,
    radius: float,
    lo: Floats,
    hi: Floats,
    linear: Floats,
    offset: float,
    directions: Floats,
    tables: Floats,
    inner: Floats,
    means: Floats,
) -> bool:
    """Add each bag's weighted sum of the inner network to ``means``. False if a point is NaN or outside."""
    count, d = points.shape
    x = np.empty((d, BLOCK))
    z, place, value = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    middle = (len(inner) - 2) / 2
    boxed = np.isfinite(lo[0])
    bag = 0
    for first in range(0, count, BLOCK):
        n = min(BLOCK, count - first)
        flat = points[first : first + n].reshape(n * d)
        if d == 2:  # a stride that is known when compiling is read by shuffles
            _transpose(flat, 2, x, n)
        elif d == 3:
            _transpose(flat, 3, x, n)
        else:
            _transpose(flat, d, x, n)
        strays = 0
        for i in range(n):
            z[i] = value[i] = 0.0
        for j in range(d):
            row, c, a, b = x[j], centre[j], lo[j], hi[j]
            for i in range(n):
                z[i] += (row[i] - c) * (row[i] - c)
            if boxed:
                for i in range(n):
                    strays += (row[i] < a) | (row[i] > b)
        for i in range(n):
            strays += not z[i] <= radius * radius
        if strays:
            return False

        _project(x, linear, offset, place, n)
        for k in range(len(directions)):
            _project(x, directions[k], middle, z, n)
            _add_look_ups(tables[k], z, place, n)
        _add_look_ups(inner, place, value, n)
        if len(weights):
            shares = weights[first : first + n]
            for i in range(n):
                value[i] *= shares[i]

        done = 0
        while done < n:
            end = min(starts[bag + 1] - first, n)
            total = 0.0
            for i in range(np.uint64(done), np.uint64(end)):
                total += value[i]
            means[bag] += total
            bag += starts[bag + 1] - first <= n
            done = end
    return True
