"""Bags of unequal sizes cut into tiles of one length, so that a sweep over them is a few matrix products."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ....theory.caching import cached_property
from ...deadline import checkpoint
from ...inputs import Floats
from ...measures import Bags
from .scaling import Scaling

Singles = NDArray[np.float32]

CACHED = 2**16  # activations held at once
OVERHEAD = 24  # what starting a tile costs, in points
LONGEST = 1024


class Run:
    """Consecutive tiles."""

    def __init__(self, columns: Singles, owners: NDArray[np.intp]) -> None:
        self.columns, self.owners, self.bags = columns, owners, slice(owners[0], owners[-1] + 1)
        count, starts = len(owners), owners.searchsorted(np.arange(owners[0], owners[-1] + 2))
        self._sums = None
        if len(starts) <= count:  # some bag has several tiles
            self._sums = csr_array((np.ones(count, np.float32), np.arange(count), starts))

    def add(self, totals: NDArray[np.floating], values: Singles) -> None:
        """Add a value for each tile to the total of its bag."""
        if self._sums is not None:
            values = (self._sums @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])
        totals[self.bags] += values


@dataclass(frozen=True, eq=False)
class Tiles:
    """A point x of weight w is the column (w x, w). A ReLU is homogeneous, so their sums are integrals."""

    columns: Singles
    """Of shape (tiles, d + 1, length). Columns of zeros fill a bag's last tile."""
    owners: NDArray[np.intp]
    """The bag of each tile, in order."""
    _runs: dict[int, list[Run]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, bags: Bags, scaling: Scaling) -> Tiles:
        """The bags in standard units."""
        sizes = np.diff(bags.starts)
        evenly = -(-sizes.max() // -(-sizes.max() // LONGEST))
        lengths = np.array([evenly, *(2**k for k in range(LONGEST.bit_length()))])
        length = int(lengths[((-(-sizes // lengths[:, None])).sum(axis=1) * (lengths + OVERHEAD)).argmin()])
        counts = -(-sizes // length)
        filled = np.full(counts.sum(), length)
        filled[counts.cumsum() - 1] = sizes - (counts - 1) * length
        present = np.arange(length) < filled[:, None]
        columns = np.zeros((len(filled), bags.points.shape[1] + 1, length), np.float32)
        columns[:, -1][present] = weights = bags.masses
        for axis, values in enumerate(bags.points.T):
            columns[:, axis][present] = scaling.standard(values, axis) * weights
        return cls(columns, np.repeat(np.arange(len(sizes)), counts))

    def __len__(self) -> int:
        return int(self.owners[-1]) + 1

    @property
    def dimension(self) -> int:
        """The d of the points."""
        return self.columns.shape[1] - 1

    @cached_property
    def means(self) -> Floats:
        """Each bag's centre of mass."""
        return self.total(self.columns[:, :-1])

    def total(self, values: Singles) -> Floats:
        """Each bag's sums of some values that are laid out as the columns are."""
        sums = np.einsum("ijk->ij", values)
        return np.add.reduceat(sums, self.owners.searchsorted(np.arange(len(self))), dtype=float)

    def runs(self, width: int) -> list[Run]:
        """Runs of tiles whose activations in a layer of this width stay in the cache."""
        checkpoint()
        if width not in self._runs:
            step = max(1, CACHED // (width * self.columns.shape[2]))
            cuts = (slice(start, start + step) for start in range(0, len(self.owners), step))
            self._runs[width] = [Run(self.columns[cut], self.owners[cut]) for cut in cuts]
        return self._runs[width]

    def sample(self, rng: np.random.Generator, size: int) -> Floats:
        """Rows (x, 1), drawn from the mean of the bags."""
        mass = self.columns[:, -1].sum(axis=1, dtype=float)
        tiles = rng.choice(len(mass), size, p=mass / mass.sum())
        cumulative = self.columns[tiles, -1].cumsum(axis=1, dtype=float)
        places = (cumulative <= rng.random((size, 1)) * cumulative[:, -1:]).sum(axis=1)
        drawn = self.columns[tiles, :, places].astype(float)
        return drawn / drawn[:, -1:]
