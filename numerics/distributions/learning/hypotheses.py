"""The hypothesis space (2.21), dense or tied: its members, a way to draw them, and the nearest one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....theory.caching import cached_property
from ....theory.distributions.hypotheses import limits
from ....theory.errors import InputError
from ....theory.notation import read_number
from ....theory.scalars import read_count
from ...enclosure import Enclosure
from ...inputs import Floats, exactly
from ..networks.dense import MeasureNetwork, Network
from ..networks.directions import direction_count

MOST_ENTRIES = 10**8
_EPSILON = float(np.finfo(float).eps)
_LARGEST = Fraction(10) ** 300


@dataclass(frozen=True, init=False)
class HypothesisSpace:
    """The networks of type (2, 3) and widths n_q W, W, W, with W = 2N + 3, whose parameters obey (2.21).

    In the ``tied`` class the first matrix has n_q blocks of equal rows, the first bias repeats from block to
    block, and the other matrices each have equal rows. An enclosure of R stands for its upper end.

    >>> space = HypothesisSpace(d=2, q=2, N=1, R=3, tied=True)
    >>> space.widths, space.size, space.sample(seed=0) in space
    ((15, 5, 5), 46, True)
    """

    d: int
    q: int
    N: int
    R: Fraction
    tied: bool

    def __init__(self, d: int, q: int, N: int, R: Any, tied: bool = False) -> None:
        radius = R.hi if isinstance(R, Enclosure) else read_number(R)
        if not 1 / _LARGEST < radius < _LARGEST:
            raise InputError(f"R must be positive, and between 1e-300 and 1e300, not {R}")
        sizes = {
            name: read_count(value, name, most=10**4) for name, value in {"d": d, "q": q, "N": N}.items()
        }
        vars(self).update(sizes, R=radius, tied=bool(tied))
        if sum(map(math.prod, self._shapes)) > MOST_ENTRIES:
            raise InputError(f"a member would have more than {MOST_ENTRIES:,} entries: lower d, q or N")

    @property
    def widths(self) -> tuple[int, int, int]:
        """The number of neurons in each layer."""
        width = 2 * self.N + 3
        return direction_count(self.d, self.q) * width, width, width

    @property
    def size(self) -> int:
        """The number of free parameters."""
        return sum(map(math.prod, self._free_shapes))

    def network(self, parameters: Any) -> Network:
        """The network with these free parameters: those of the three matrices, the three biases, and c."""
        blocks = self._untie(self._split(parameters))
        return Network(blocks[:3], blocks[3:6], blocks[6], level=2)

    def parameters(self, network: MeasureNetwork) -> Floats:
        """The free parameters of a network of this shape. Entries that should be tied are averaged."""
        if (blocks := self._blocks(network)) is None:
            raise InputError(
                f"{network!r} is not of type (2, 3), dimension {self.d} and widths {self.widths}"
            )
        copies = [self._copies(k, block.astype(float)) for k, block in enumerate(blocks)]
        # Averaging the differences leaves equal copies exactly as they are.
        return np.concatenate([(each[0] + (each - each[0]).mean(axis=0)).ravel() for each in copies])

    @property
    def ties(self) -> NDArray[np.intp]:
        """The free parameter that each entry holds: of the matrices, then the biases, then c."""
        return np.concatenate([block.ravel() for block in self._untie(self._split(np.arange(self.size)))])

    def __contains__(self, network: object) -> bool:
        """Decided exactly, with a float read as its shortest decimal. Overlapping enclosures raise."""
        if (blocks := self._blocks(network)) is None:
            return False
        for k, (block, limit) in enumerate(zip(blocks, self._limits, strict=True)):
            copies = self._copies(k, block)
            if not (copies == copies[0]).all() or not _within(_as_rows(copies[0]), limit):
                return False
        return True

    def sample(self, seed: int | np.random.Generator | None = 0) -> Network:
        """A member whose free parameters are uniformly distributed."""
        rng = np.random.default_rng(seed)
        blocks = []
        for shape, limit in zip(self._free_shapes, self._limits, strict=True):
            rows, columns = shape[0], math.prod(shape[1:])
            gaps = rng.laplace(size=(rows, columns))  # with one more gap, these are uniform in the l1 ball
            total = np.abs(gaps).sum(axis=1, keepdims=True) + rng.exponential(size=(rows, 1))
            blocks.append((gaps / total * _inside(limit, columns)).ravel())
        return self.network(np.concatenate(blocks))

    def project(self, network: MeasureNetwork) -> Network:
        """The member that is nearest to a network of this shape, in the Euclidean norm of the entries."""
        return self.network(self.project_parameters(self.parameters(network)))

    def project_parameters(self, parameters: Any) -> Floats:
        """The same on free parameters. What is cut back lands a few roundings inside its limit."""
        values = np.asarray(parameters, dtype=float)
        if not np.isfinite(values).all():
            raise InputError("there is a NaN or an infinity in the parameters")
        pairs = zip(self._split(values), self._limits, strict=True)
        return np.concatenate([onto_l1_ball(_as_rows(block), limit).ravel() for block, limit in pairs])

    @cached_property
    def _shapes(self) -> list[tuple[int, ...]]:
        first, width, _ = self.widths
        return [(first, self.d), (width, first), (width, width), (first,), (width,), (width,), (width,)]

    @cached_property
    def _free_shapes(self) -> list[tuple[int, ...]]:
        first, width, _ = self.widths
        tied = [(first // width, self.d), (1, first), (1, width), (width,), (width,), (width,), (width,)]
        return tied if self.tied else self._shapes

    @cached_property
    def _limits(self) -> list[Fraction]:
        row, bias, weight = limits(self.R, self.N)
        return [row, row, row, bias, bias, bias, weight]

    def _split(self, parameters: Any) -> list[NDArray[Any]]:
        values = np.asarray(parameters)
        if values.shape != (self.size,):
            raise InputError(
                f"the space has {self.size} free parameters, not an array of shape {values.shape}"
            )
        parts = np.split(values, np.cumsum([*map(math.prod, self._free_shapes)])[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, self._free_shapes, strict=True)]

    def _untie(self, free: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
        return [
            (np.repeat(block, times, axis=0) if block.ndim == 2 else np.tile(block, times))
            for block, shape in zip(free, self._shapes, strict=True)
            for times in [shape[0] // len(block)]
        ]

    def _copies(self, k: int, block: NDArray[Any]) -> NDArray[Any]:
        """The entries of block k, with the copies of each free parameter along the first axis."""
        rows, *columns = self._free_shapes[k]
        return block.reshape(rows, -1, *columns).swapaxes(0, 1) if columns else block.reshape(-1, rows)

    def _blocks(self, network: object) -> list[NDArray[Any]] | None:
        if not isinstance(network, MeasureNetwork) or network.type != (2, 3):
            return None
        dense = network if isinstance(network, Network) else network.dense(exact=True)
        blocks = [*dense.F, *dense.b, dense.c]
        return blocks if [block.shape for block in blocks] == self._shapes else None


def _as_rows(block: NDArray[Any]) -> NDArray[Any]:
    """A bound on each entry of a vector is a bound on the l1 norm of each row of a column."""
    return block.reshape(len(block), -1)


def _inside(limit: Fraction, columns: int, margins: int = 3) -> float:
    """A float below the limit by some multiples of what rounding may add to the norm of a row."""
    return float(min(limit, _LARGEST)) * (1 - margins * (columns + 2) * _EPSILON)


def _within(rows: NDArray[Any], limit: Fraction) -> bool:
    if rows.dtype == float:
        rows = rows[np.abs(rows).sum(axis=1) > _inside(limit, rows.shape[1], margins=1)]
    return all(np.abs(exactly(row)).sum() <= limit for row in rows)


def onto_l1_ball(rows: Floats, limit: Fraction) -> Floats:
    """The nearest rows of l1 norm within the limit, by soft thresholding.

    It works on each entry's gap below the largest, so that huge rows cancel nothing.
    """
    columns = rows.shape[1]
    radius, reach, sizes = _inside(limit, columns), _inside(limit, columns, margins=1), np.abs(rows)
    if columns == 1:
        return np.where(sizes > reach, np.copysign(radius, rows), rows)
    inside = sizes.sum(axis=1) <= reach
    if inside.all():
        return rows
    ordered = np.sort(sizes, axis=1)[:, ::-1]
    largest, kept = ordered[:, :1], 8
    while True:  # few entries usually survive, so the level is sought among the largest first
        kept = min(4 * kept, columns)
        gaps = largest - ordered[:, :kept]
        level = ((radius + gaps.cumsum(axis=1)) / np.arange(1, kept + 1)).min(axis=1, keepdims=True)
        if kept == columns or (level <= gaps[:, -1:]).all():
            break
    sizes -= largest
    sizes += level
    np.maximum(sizes, 0, out=sizes)
    sizes *= radius / sizes.sum(axis=1, keepdims=True)
    np.copysign(sizes, rows, out=sizes)
    sizes[inside] = rows[inside]
    return sizes
