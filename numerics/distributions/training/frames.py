"""Bags and labels as people hold them: in data frames, long or one to a bag."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ....theory.errors import InputError
from ...inputs import Floats
from ...measures import Bags, Measure, read_bags

LARGEST = 1e300


def read_column(values: Any, what: str, length: int) -> Floats:
    """So many finite numbers."""
    column = _floats(values, what)
    if column.shape not in ((length,), (length, 1)):
        raise InputError(
            f"{what} must hold one number for each of the {length} bags, and has shape {column.shape}"
        )
    if not (fine := np.abs(column.ravel()) < LARGEST).all():
        raise InputError(f"{what} is missing, NaN or beyond 1e300 at position {fine.argmin()}")
    return column.ravel()


def _floats(values: Any, what: str) -> Floats:
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise InputError(f"there are masked entries in {what}: drop or fill them")
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "cmM":
            return array.astype(float, copy=False)
        reason = f"its type is {array.dtype}"
    except (TypeError, ValueError) as error:
        reason = str(error)
    for name in getattr(values, "columns", ()):
        _floats(values[name], f"the column {name!r} of {what}")
    raise InputError(f"{what} must hold real numbers, none of them missing: {reason}")


def read_named_bags(
    X: Any, names: Sequence[Hashable] | None = None, d: int | None = None
) -> tuple[Bags, list[Any] | None]:
    """The bags, and their columns' names. A frame's columns are taken by name, in the order of ``names``."""
    if hasattr(X, "columns") or (isinstance(X, np.ndarray) and X.ndim == 2):
        raise InputError(
            "expected one item for each bag, not a table: split a long data frame with bags_from_frame, "
            "and pass [bag] for one bag, X[:, None, :] for bags of one point, or X[:, :, None] for one column"
        )
    if hasattr(X, "to_list") or (isinstance(X, np.ndarray) and X.dtype == object):
        X = list(X)
    found = None if names is None else list(names)
    if isinstance(X, list | tuple):
        X = list(X)
        for index, bag in enumerate(X):
            if hasattr(bag, "columns"):
                found = list(bag.columns) if found is None else found
                X[index] = _floats(_selected(bag, found, index, extra=names is not None), f"bag {index}")
            elif hasattr(bag, "dtype"):
                X[index] = _floats(bag, f"bag {index}")
    elif isinstance(X, np.ndarray):
        X = _floats(X, "the bags")
    bags = read_bags(X, d)
    if bags.points.size and max(bags.points.max(), -bags.points.min()) >= LARGEST:
        raise InputError(f"{bags.locate(int(np.abs(bags.points).max(axis=1).argmax()))} is beyond 1e300")
    return bags, found


def _selected(frame: Any, names: list[Any], index: int, extra: bool) -> Any:
    own = list(frame.columns)
    if own == names:
        return frame
    if missing := [name for name in names if name not in own]:
        raise InputError(f"bag {index} lacks the column {missing[0]!r}: its columns are {own}")
    if len(own) > len(names) and not extra:
        raise InputError(f"bag {index} has the columns {own}, and the first has only {names}")
    return frame[names]


def bags_from_frame(
    frame: Any,
    by: Any,
    label: Any = None,
    *,
    features: Sequence[Any] | None = None,
    weight: Any = None,
) -> Any:
    """Split a pandas or Polars frame with a row for each point into bags in order of first appearance.

    It gives ``bags, y`` if the ``label`` column is named, and else the bags alone. Each bag is a frame of
    the ``features``, by default all other columns, or with a ``weight`` column a :class:`Measure`.

    :param by: The column that names each row's bag, or a list of columns that do so together.
    """
    if not hasattr(frame, "columns"):
        raise InputError(f"expected a data frame, not {type(frame).__name__}")
    keys, columns = by if isinstance(by, list) else [by], list(frame.columns)
    used = [*keys, *(name for name in (label, weight) if name is not None)]
    features = [features] if isinstance(features, str) else features
    names = [name for name in columns if name not in used] if features is None else list(features)
    if unknown := [name for name in [*used, *names] if name not in columns]:
        raise InputError(f"the frame has no column {unknown[0]!r}: its columns are {columns}")
    if not names or not keys or not len(frame):
        raise InputError("the frame needs at least one row, a column that names the bag, and a feature")
    rows = _rows_by_key(frame, keys)
    table = frame[names]
    points = _floats(table, "the frame")
    if weight is None:
        bags = [getattr(table, "iloc", table)[some] for some in rows.values()]
    else:
        masses = read_column(frame[weight], f"the column {weight!r}", len(frame))
        if bad := [key for key, some in rows.items() if masses[some].min() < 0 or not masses[some].any()]:
            raise InputError(f"the weights of bag {bad[0]!r} must not be negative, nor all 0")
        bags = [Measure(points[some], masses[some] / masses[some].sum()) for some in rows.values()]
    if label is None:
        return bags
    labels = read_column(frame[label], f"the column {label!r}", len(frame))
    if bad := [key for key, some in rows.items() if np.ptp(labels[some])]:
        raise InputError(f"a bag has one label, but {label!r} varies within bag {bad[0]!r}")
    return bags, labels[[some[0] for some in rows.values()]]


def _rows_by_key(frame: Any, keys: list[Any]) -> dict[Any, np.ndarray]:
    values = [frame[key].to_list() for key in keys]
    numbers: dict[Any, int] = {}
    codes = np.array([numbers.setdefault(key, len(numbers)) for key in zip(*values, strict=True)])
    for key, number in numbers.items():
        # NaN, and pandas' NA and NaT, are the values that are not plainly equal to themselves.
        if any(
            part is None or not isinstance(same := part == part, bool | np.bool_) or not same for part in key
        ):
            raise InputError(f"row {int((codes == number).argmax())} belongs to no bag: its key is missing")
    groups = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])
    return {key if len(key) > 1 else key[0]: rows for key, rows in zip(numbers, groups, strict=True)}
