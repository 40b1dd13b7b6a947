"""Bags and labels as people hold them: in data frames, long or one to a bag."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ....theory.errors import InputError
from ...inputs import Floats, as_floats, read_floats
from ...measures import Bags, Measure, read_bags

LARGEST = 1e300


class _NamedMeasure(Measure):
    """A weighted bag that remembers the frame's columns."""

    names: list[Any]

    def __init__(self, atoms: Floats, weights: Floats, names: list[Any]) -> None:
        super().__init__(atoms, weights)
        self.names = names


def read_column(values: Any, what: str, length: int) -> Floats:
    """So many finite numbers."""
    column = read_floats(values, what, largest=LARGEST)
    if column.shape not in ((length,), (length, 1)):
        raise InputError(
            f"{what} must hold one number for each of the {length} bags, and has shape {column.shape}"
        )
    return column.ravel()


def read_named_bags(
    X: Any, names: Sequence[Hashable] | None = None, d: int | None = None
) -> tuple[Bags, list[Any] | None]:
    """The bags, and their columns' names. A frame's columns are taken by name, in the order of ``names``."""
    if hasattr(X, "columns") or (isinstance(X, np.ndarray) and X.ndim == 2):
        raise InputError(
            "expected one item for each bag, not a table: split a long data frame with bags_from_frame, "
            "and pass [bag] for one bag, X[:, None, :] for bags of one point, or X[:, :, None] for one column"
        )
    if isinstance(X, Mapping) or (hasattr(X, "agg") and not hasattr(X, "to_list")):
        raise InputError(
            f"expected a list of bags, not {type(X).__name__}: list them in the order of their labels, "
            "or split a long data frame with bags_from_frame"
        )
    found = None if names is None else list(names)
    if isinstance(X, np.ndarray) and X.dtype != object:
        X = as_floats(X, "the bags")
    elif isinstance(X, Iterable) and not isinstance(X, str | Measure) and getattr(X, "ndim", 1):
        X = list(X)
        for index, bag in enumerate(X):
            if isinstance(bag, _NamedMeasure):
                found = bag.names if found is None else found
                if _reordered(bag.names, found, index, extra=names is not None):
                    X[index] = Measure(bag.atoms[:, [*map(bag.names.index, found)]], bag.weights)
            elif hasattr(bag, "columns"):
                own = list(bag.columns)
                found = own if found is None else found
                table = bag[found] if _reordered(own, found, index, extra=names is not None) else bag
                X[index] = as_floats(table, f"bag {index}")
            elif hasattr(bag, "dtype") and not (type(bag) is np.ndarray and bag.dtype == float):
                X[index] = as_floats(bag, f"bag {index}")
    bags = read_bags(X, d)
    if bags.points.size and max(bags.points.max(), -bags.points.min()) >= LARGEST:
        raise InputError(f"{bags.locate(int(np.abs(bags.points).max(axis=1).argmax()))} is beyond 1e300")
    return bags, found


def _reordered(own: list[Any], names: list[Any], index: int, extra: bool) -> bool:
    """Whether a bag's columns differ from those wanted. It must have them all."""
    if own == names:
        return False
    if missing := [name for name in names if name not in own]:
        raise InputError(f"bag {index} lacks the column {missing[0]!r}: its columns are {own}")
    if len(own) > len(names) and not extra:
        raise InputError(f"bag {index} has the columns {own}, and the first has only {names}")
    return True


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
    points = as_floats(table, "the frame")
    if weight is None:
        bags = [getattr(table, "iloc", table)[some] for some in rows.values()]
    else:
        masses = read_column(frame[weight], f"the column {weight!r}", len(frame))
        if bad := [key for key, some in rows.items() if masses[some].min() < 0 or not masses[some].any()]:
            raise InputError(f"the weights of bag {bad[0]!r} must not be negative, nor all 0")
        bags = [
            _NamedMeasure(points[some], masses[some] / masses[some].sum(), names) for some in rows.values()
        ]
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
