"""Discrete probability measures, and collections of them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..theory.errors import InputError
from ..theory.printable import printable
from .inputs import ROUNDING, Floats, exactly, read_array, rounding_of


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Measure:
    """A probability measure with n atoms in d dimensions. Without weights they are all equal.

    Integers, Fractions and text stay exact. Float weights may miss a sum of 1 by their rounding.

    >>> Measure([-1, "1/2"], ["1/3", "2/3"]).mean.tolist()
    [Fraction(0, 1)]
    """

    atoms: NDArray[Any]
    """Of shape (n, d). A flat list is read as n points of the line."""
    weights: NDArray[Any]

    def __init__(self, atoms: Any, weights: Any = None) -> None:
        points = read_array(atoms, "the atoms")
        if points.size == 0:
            raise InputError("a measure needs at least one atom, and this one is empty")
        if points.ndim == 0:
            raise InputError(f"a measure needs a list of atoms, not the one number {atoms}")
        if points.ndim > 2:
            raise InputError(f"the atoms must have shape (n, d), not {points.shape}")
        n = len(points)
        if weights is None:
            masses = np.full(n, Fraction(1, n) if points.dtype == object else 1 / n)
        else:
            masses = _read_weights(weights, n)
        object.__setattr__(self, "atoms", points.reshape(n, -1).copy())
        object.__setattr__(self, "weights", masses)
        self.atoms.flags.writeable = self.weights.flags.writeable = False

    @property
    def dimension(self) -> int:
        """The d of its atoms."""
        return self.atoms.shape[1]

    @property
    def is_exact(self) -> bool:
        """Whether its atoms and weights are Fractions."""
        return self.atoms.dtype == object and self.weights.dtype == object

    @property
    def mean(self) -> NDArray[Any]:
        """Its centre of mass."""
        return self.weights @ self.atoms

    def exact(self) -> Measure:
        """The same in Fractions: floats by their shortest decimals, and weights that sum to exactly 1."""
        if self.is_exact:
            return self
        if (self.weights == self.weights[0]).all():
            return Measure(exactly(self.atoms))
        weights = exactly(self.weights)
        return Measure(exactly(self.atoms), weights / weights.sum())

    def rough(self) -> Measure:
        """The same in floats."""
        return Measure(self.atoms.astype(float), self.weights.astype(float))

    def __iter__(self) -> Iterator[tuple[tuple[Any, ...], Any]]:
        """Each atom with its weight."""
        return zip(map(tuple, self.atoms.tolist()), self.weights.tolist(), strict=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Measure) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        terms = printable(list(self))
        return " + ".join(f"{weight} delta({', '.join(map(str, atom))})" for atom, weight in terms)


def _read_weights(weights: Any, n: int) -> NDArray[Any]:
    masses = read_array(weights, "the weights")
    if masses.shape != (n,):
        raise InputError(f"{n} atoms need {n} weights, not an array of shape {masses.shape}")
    if masses.min() < 0:
        raise InputError(f"a weight must not be negative, and one is {masses.min()}")
    exact = masses.dtype == object
    total = masses.sum() if exact else math.fsum(masses.tolist())
    if abs(total - 1) > (0 if exact else rounding_of(masses.dtype) + n * np.finfo(float).eps):
        raise InputError(f"the weights must sum to 1, not to {printable(total)}")
    if exact or (masses.dtype == float and abs(total - 1) <= math.ulp(1)):  # short decimals stay as typed
        return masses.copy()
    return masses.astype(float) / total


def read_measure(bag: Any, dimension: int | None = None) -> Measure:
    """A measure, a tuple of atoms and their weights, or the points of a bag."""
    if not isinstance(bag, Measure):
        bag = Measure(*bag) if _is_weighted(bag, dimension) else Measure(bag)
    if dimension not in (None, bag.dimension):
        raise InputError(f"the measure's atoms have dimension {bag.dimension}, not {dimension}")
    return bag


def _is_weighted(bag: Any, dimension: int | None) -> bool:
    """Two flat lists are atoms and weights only where the line is asked for: else they are two points."""
    if not isinstance(bag, tuple) or len(bag) != 2:
        return False
    atoms, weights = (np.asarray(part, dtype=object) for part in bag)
    point = isinstance(bag[1], tuple) and weights.size == 1
    return weights.ndim == 1 and (atoms.ndim == 2 or (atoms.ndim == dimension == 1 and not point))


@dataclass(frozen=True, eq=False)
class Bags:
    """m measures in floats, their atoms end to end in one array."""

    points: Floats
    starts: NDArray[np.int64]
    """Bag i is ``points[starts[i]:starts[i + 1]]``."""
    weights: Floats | None = None
    """One to each point. None where they are equal within every bag."""
    rounding: float = ROUNDING

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def masses(self) -> Floats:
        """Each point's weight in its bag."""
        sizes = np.diff(self.starts)
        return np.repeat(1 / sizes, sizes) if self.weights is None else self.weights

    def integrate(self, values: Floats) -> Floats:
        """Each bag's weighted mean of values that have a row to each point."""
        column = (slice(None),) + (None,) * (values.ndim - 1)
        if self.weights is not None:
            return np.add.reduceat(values * self.weights[column], self.starts[:-1])
        return np.add.reduceat(values, self.starts[:-1]) / np.diff(self.starts)[column]

    def locate(self, row: int) -> str:
        """Words for a row of ``points``."""
        bag = int(np.searchsorted(self.starts, row, side="right")) - 1
        return f"point {row - self.starts[bag]} of bag {bag}"

    def require_finite(self) -> None:
        """Refuse a NaN or an infinity, and say where it is."""
        if not (finite := np.isfinite(self.points)).all():
            raise InputError(f"{self.locate(int(finite.all(axis=1).argmin()))} has a NaN or an infinity")


def read_bags(bags: Any, dimension: int | None = None, *, finite: bool = True) -> Bags:
    """A list of (n_i, d) arrays or of measures, or an (m, n, d) array. A flat bag lies on the line.

    ``finite=False`` leaves the search for NaN to a caller that reads every point anyway.

    >>> bags = read_bags([[0.0, 1.0], Measure([2, 4], ["3/4", "1/4"])])
    >>> bags.integrate(bags.points).tolist()
    [[0.5], [2.5]]
    """
    if not isinstance(bags, Bags):
        bags = _stacked(bags, dimension) if hasattr(bags, "shape") else _listed(bags, dimension)
    if dimension not in (None, bags.points.shape[1]):
        raise InputError(
            f"the bags' points have dimension {bags.points.shape[1]}, not {dimension}: "
            f"give a list of arrays of shape (n, {dimension})"
        )
    if finite:
        bags.require_finite()
    return bags


def _stacked(bags: Any, dimension: int | None) -> Bags:
    array = np.asarray(bags)
    if array.ndim == 3 and array.size and array.dtype.kind in "fiu":
        m, n, d = array.shape
        points = np.ascontiguousarray(array, dtype=float).reshape(m * n, d)
        return Bags(points, np.arange(m + 1) * n, None, rounding_of(array.dtype))
    if array.ndim == 0 or (array.ndim == 2 and (dimension != 1 or array.shape[1] == 1)):
        raise InputError(f"an array of shape {array.shape} is no list of bags: for one bag, pass [bag]")
    return _listed(list(array), dimension)


def _listed(bags: Any, dimension: int | None) -> Bags:
    if isinstance(bags, str | Mapping | Measure) or not isinstance(bags, Iterable):
        raise InputError(f"expected a list of bags, not {type(bags).__name__}")
    bags = bags if isinstance(bags, list) else list(bags)
    if not bags:
        return Bags(np.empty((0, dimension or 1)), np.zeros(1, dtype=np.int64))
    if isinstance(bags[0], Real):
        raise InputError("a list of numbers is no list of bags: for one bag, pass [bag]")
    if plain := _joined(bags) or _concatenated(bags):
        return plain
    measures = []
    for index, bag in enumerate(bags):
        try:
            measures.append(Measure(*bag) if _is_weighted(bag, dimension) else read_measure(bag))
        except InputError as error:
            raise InputError(f"bag {index}: {error}") from None
        if measures[-1].dimension != measures[0].dimension:
            found, first = measures[-1].dimension, measures[0].dimension
            raise InputError(f"bag {index} has points of dimension {found}, and bag 0 of dimension {first}")
    return Bags(
        np.concatenate([measure.atoms for measure in measures], dtype=float, casting="unsafe"),
        _starts((len(measure.weights) for measure in measures), len(measures)),
        np.concatenate([measure.weights for measure in measures], dtype=float, casting="unsafe"),
        max(map(rounding_of, {measure.atoms.dtype for measure in measures})),
    )


def _require_same_columns(bags: list[Any]) -> None:
    tables = [(index, list(bag.columns)) for index, bag in enumerate(bags) if hasattr(bag, "columns")]
    for index, columns in tables:
        if columns != tables[0][1]:
            raise InputError(f"bag {index} has the columns {columns}, and bag {tables[0][0]} {tables[0][1]}")


def _joined(bags: list[Any]) -> Bags | None:
    """Contiguous arrays of doubles with rows of one length, joined as bytes. None for anything else."""
    plain, double = np.ndarray, np.dtype(float)
    if type(bags[0]) is not plain or bags[0].ndim != 2 or not (d := bags[0].shape[1]):
        return None
    entries = [x.size for x in bags if type(x) is plain and x.dtype is double]
    try:
        if len(entries) == len(bags) and all(entries):
            starts = _starts(map(len, bags), len(bags))
            if np.array_equal(_starts(entries, len(bags)), d * starts):
                return Bags(np.frombuffer(bytearray().join(bags)).reshape(-1, d), starts)
    except TypeError:  # a bag is not contiguous, or has no length
        pass
    return None


def _concatenated(bags: list[Any]) -> Bags | None:
    """Non-empty arrays or lists of numbers, without weights. None for anything else."""
    kinds = set(map(type, bags))
    if any(hasattr(kind, "columns") for kind in kinds):
        _require_same_columns(bags)
    if any(issubclass(kind, tuple | Measure | np.ma.MaskedArray) for kind in kinds):
        return None
    try:
        arrays = [*map(np.asarray, bags)]
        points, sizes = np.concatenate(arrays), [*map(len, arrays)]
    except (TypeError, ValueError):
        return None
    if points.dtype.kind not in "fiu" or points.ndim > 2 or not points.size or not all(sizes):
        return None
    flat = np.ascontiguousarray(points, dtype=float).reshape(len(points), -1)
    return Bags(
        flat, _starts(sizes, len(sizes)), None, max(map(rounding_of, {array.dtype for array in arrays}))
    )


def _starts(sizes: Iterable[int], count: int) -> NDArray[np.int64]:
    starts = np.zeros(count + 1, dtype=np.int64)
    np.cumsum(np.fromiter(sizes, np.int64, count), out=starts[1:])
    return starts
