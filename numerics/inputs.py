"""Users' numbers as checked arrays, of floats or of Fractions."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..theory.errors import InputError
from ..theory.floats import is_short
from ..theory.notation import read_number

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

LARGEST, SMALLEST = 1e60, 1e-60
"""The limit on coordinates, lengths and their reciprocals, under which no squared ratio overflows."""
ROUNDING = 64 * float(np.finfo(float).eps)
"""How far double-precision input may miss a constraint of size 1."""


def rounding_of(dtype: np.dtype[Any]) -> float:
    """How far input of this type may miss a constraint of size 1."""
    return max(ROUNDING, 4 * float(np.finfo(dtype).eps)) if dtype.kind == "f" else ROUNDING


def _rectangular(values: Any, name: str) -> NDArray[Any]:
    """An array of any type that can hold real numbers, with no entry masked."""
    if np.ma.is_masked(values):
        index = np.argwhere(np.atleast_1d(np.ma.getmask(values)))[0].tolist()
        raise InputError(f"there is a masked or missing value at index {index} of {name}")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be rectangular, and the rows differ in length") from None
    if array.dtype.kind in "cmM":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def as_floats(values: Any, name: str) -> Floats:
    """An array of floats of any size, NaN among them. It may share memory with ``values``."""
    array = _rectangular(values, name)
    try:
        return array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        for column in getattr(values, "columns", ()):
            as_floats(values[column], f"the column {column!r} of {name}")
        raise InputError(f"{name} must hold real numbers, none of them missing: {error}") from None


def read_floats(values: ArrayLike, name: str, *, infinite: bool = False, largest: float = LARGEST) -> Floats:
    """An array of real numbers without NaN. It may share memory with ``values``."""
    array = as_floats(values, name)
    if array.size and not max(array.max(), -array.min()) <= largest:
        size = np.abs(np.atleast_1d(array))
        for bad, fault in (
            (np.isnan(size), "NaN or a missing value"),
            (np.isinf(size) & (not infinite), "an infinite value"),
            (np.isfinite(size) & (size > largest), f"a value beyond the limit of {largest:g}"),
        ):
            if bad.any():
                raise InputError(f"{name} has {fault} at index {np.argwhere(bad)[0].tolist()}")
    return array


def read_fractions(values: Any, name: str, read: Callable[[Any], Fraction] = read_number) -> NDArray[Any]:
    """An array of Fractions, from numbers of any kind or from text."""
    array = _rectangular(values, name)
    if not isinstance(values, np.ndarray):
        array = np.asarray(values, dtype=object)  # each entry as it was given
    try:
        return np.array([*map(read, array.flat)], dtype=object).reshape(array.shape)
    except InputError as error:
        raise InputError(f"in {name}: {error}") from None


def read_array(values: Any, name: str) -> NDArray[Any]:
    """An array of finite numbers: of floats if NumPy makes it so or one is rounded, and else of Fractions."""
    array = _rectangular(values, name)
    if array.dtype.kind == "f":
        if not np.isfinite(array).all():
            raise InputError(f"there is a NaN or an infinity in {name}")
        return array
    floats = [x for x in np.asarray(values, dtype=object).flat if isinstance(x, float | np.floating)]
    fractions = read_fractions(values, name)
    return fractions if all(map(is_short, floats)) else fractions.astype(float)


def exactly(array: NDArray[Any]) -> NDArray[Any]:
    """An array of floats as Fractions, each by its shortest decimal. Any other array as it is."""
    return array if array.dtype == object else read_fractions(array, "the array")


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


def read_sample_weight(values: ArrayLike | None, count: int) -> Floats:
    """A weight for each of so many examples. One number serves them all."""
    weights = read_floats(1 if values is None else values, "sample_weight")
    if weights.shape not in ((), (count,)):
        raise InputError(f"sample_weight must have the shape ({count},), not {weights.shape}")
    if count and (weights.min() < 0 or not weights.any()):
        raise InputError("the sample weights must not be negative, nor all zero")
    return np.full(count, weights)


def frozen(array: Floats) -> Floats:
    """A private copy that cannot be written to."""
    copy = np.array(array, order="C")
    copy.flags.writeable = False
    return copy
