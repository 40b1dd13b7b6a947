"""Users' numbers as checked float arrays."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..theory.errors import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

LARGEST, SMALLEST = 1e60, 1e-60
"""The limit on coordinates, lengths and their reciprocals, under which no squared ratio overflows."""


def read_floats(values: ArrayLike, name: str, *, infinite: bool = False) -> Floats:
    """An array of real numbers without NaN. It may share memory with ``values``."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.asarray(values, dtype=np.float64)
        if isinstance(values, np.ma.MaskedArray):
            array = np.where(np.ma.getmaskarray(values), np.nan, array)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a rectangular array of real numbers: {error}") from error
    if array.size and not max(array.max(), -array.min()) <= LARGEST:
        size = np.abs(np.atleast_1d(array))
        for bad, fault in (
            (np.isnan(size), "NaN or a missing value"),
            (np.isinf(size) & (not infinite), "an infinite value"),
            (np.isfinite(size) & (size > LARGEST), f"a value beyond the limit of {LARGEST:g}"),
        ):
            if bad.any():
                raise InputError(f"{name} has {fault} at index {np.argwhere(bad)[0].tolist()}")
    return array


def read_positive(value: object, name: str) -> float:
    """One positive number within the limits."""
    try:
        number = float(value)  # pyright: ignore[reportArgumentType]
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be one positive number, not {value!r}") from error
    if not number > 0:
        raise InputError(f"{name} must be positive, not {value}")
    if not SMALLEST <= number <= LARGEST:
        raise InputError(f"{name} must lie between {SMALLEST:g} and {LARGEST:g}, not {value}")
    return number


def read_rows(
    values: ArrayLike, name: str, dimension: int | None = None, *, infinite: bool = False
) -> Floats:
    """An (n, d) array. A flat list is one row if ``dimension`` is known to exceed 1, and else one column."""
    array = read_floats(values, name, infinite=infinite)
    shape = array.shape
    if shape == (0,):
        array = array.reshape(0, dimension or 1)
    elif array.ndim < 2:
        array = array.reshape((1, -1) if dimension is not None and dimension > 1 else (-1, 1))
    if array.ndim != 2 or array.shape[1] == 0:
        raise InputError(f"{name} must have the shape (n, d) with d >= 1, not {shape}")
    if dimension is not None and array.shape[1] != dimension:
        raise InputError(f"mismatched dimensions: expected d = {dimension}, but {name} has the shape {shape}")
    return array


def frozen(array: Floats) -> Floats:
    """A private copy that cannot be written to."""
    copy = np.array(array, order="C")
    copy.flags.writeable = False
    return copy
