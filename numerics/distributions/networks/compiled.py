"""The explicit networks' forward pass on large inputs: one compiled sweep, which also checks each point.

Points are taken in blocks that stay in the cache, so that each step is a short loop that can be vectorised.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from ...domains import Fence
from ...inputs import Floats

BLOCK = 512
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "nogil": True, "error_model": "numpy"}


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function in machine code, which is cached on disk where that is possible."""
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install nor the user's cache folder can be written to
        return numba.njit(**_OPTIONS)(function)


@compiled
def _add_look_ups(chords: Floats, z: Floats, cells: Any, out: Floats, n: int) -> None:
    """Add the chord at each place z, which rounding may have put just past an end. It overwrites z."""
    last = float(len(chords) // 2 - 1)
    for i in range(n):  # apart from the reads of the table, which would keep this from being vectorised
        place = z[i] if z[i] > 0.0 else 0.0
        place = place if place < last else last
        cells[i] = 2 * np.int32(place)
        z[i] = place - np.int32(place)
    for i in range(n):
        cell = np.uint64(cells[i])
        out[i] += chords[cell] + z[i] * chords[cell + np.uint64(1)]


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


@numba.njit(inline="always")
def _admit(flat: Floats, d: int, fence: Fence, linear: Floats, offset: float, place: Floats, n: int) -> int:
    """Take the affine part at each point, and count the faults: a NaN, or a place outside the fence."""
    centre, radius, lo, hi = fence
    faults = 0
    for i in range(n):
        square, total = 0.0, offset
        for j in range(d):
            t = flat[np.uint64(i * d + j)]
            square += (t - centre[j]) * (t - centre[j])
            total += linear[j] * t
        place[i] = total
        faults += not square <= radius * radius
    for i in range(n if np.isfinite(lo[0]) else 0):
        for j in range(d):
            t = flat[np.uint64(i * d + j)]
            faults += (t < lo[j]) | (t > hi[j])
    return faults


@compiled
def inner_means(
    points: Floats,
    starts: Any,
    weights: Floats,
    fence: Fence,
    linear: Floats,
    offset: float,
    directions: Floats,
    ridges: Floats,
    inner: Floats,
    means: Floats,
) -> bool:
    """Add each bag's weighted sum of the inner network to ``means``. False if a point is NaN or outside.

    A table has each knot's value followed by its rise to the next.
    """
    count, d = points.shape
    x, cells = np.empty((d if len(directions) else 0, BLOCK)), np.empty(BLOCK, np.uint32)
    z, place, value = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    middle = (len(inner) - 2) / 4
    bag = 0
    for first in range(0, count, BLOCK):
        n = min(BLOCK, count - first)
        flat = points[first : first + n].reshape(n * d)
        if d == 1:  # a stride that is known when compiling is read by shuffles
            faults = _admit(flat, 1, fence, linear, offset, place, n)
        elif d == 2:
            faults = _admit(flat, 2, fence, linear, offset, place, n)
        elif d == 3:
            faults = _admit(flat, 3, fence, linear, offset, place, n)
        else:
            faults = _admit(flat, d, fence, linear, offset, place, n)
        if faults:
            return False

        if len(directions):
            _transpose(flat, d, x, n)
        for k in range(len(directions)):
            _project(x, directions[k], middle, z, n)
            _add_look_ups(ridges[k], z, cells, place, n)
        for i in range(n):
            value[i] = 0.0
        _add_look_ups(inner, place, cells, value, n)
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
