"""Labelled regions as measures: points, boxes, and finite unions of boxes, under a weight."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....theory.caching import cached_property
from ....theory.errors import InputError
from ...inputs import Floats, Indices, frozen, read_floats, read_rows
from .factors import UNDERFLOW, Factors
from .weights import GaussianMixture, Weight, read_weight

MOST_PIECES = 10_000
"""The limit on the disjoint boxes that make up one union."""


@dataclass(frozen=True)
class Atoms:
    """Regions as sums of product measures: atom i has ``mass[i]``, and belongs to region ``owner[i]``."""

    factors: Factors
    """Of shape (atoms, d)."""
    mass: Floats
    owner: Indices


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Boxes:
    """A sequence of regions, each with the measure w(x) dx / volume of equation (1).

    ``lo`` and ``hi`` are (n, d) arrays. Where they are equal in an axis the box is flat, and that axis is a
    Dirac factor; a box flat in all axes is a point. ``weight`` is w: a positive number or a
    :class:`GaussianMixture`. Under a mixture a side may be infinite; such an axis is left out of the
    volume. ``normalise=True`` rescales each region's measure to mass 1, which makes it the distribution of
    an input with density w, given that it lies in the region.

    >>> boxes = Boxes([[0, 0], [2, 1]], [[1, 1], [3, 4]]) + Boxes.points([[5, 5]])
    >>> len(boxes), boxes.is_point.tolist()
    (3, [False, False, True])
    >>> len(boxes[:2].union())
    1
    """

    lo: Floats
    """The lower corners of the pieces, (pieces, d). Without unions the pieces are the regions."""
    hi: Floats
    owner: Indices
    """The region of each piece, ascending. The pieces of one region are disjoint."""
    weight: Weight
    normalise: bool

    def __init__(
        self, lo: ArrayLike, hi: ArrayLike, weight: Weight = 1.0, *, normalise: bool = False
    ) -> None:
        hi = _in_order_of(lo, hi)
        shapes = [read_floats(end, name, infinite=True).shape for end, name in ((lo, "lo"), (hi, "hi"))]
        if shapes[0] != shapes[1]:
            raise InputError(f"mismatched dimensions: lo has the shape {shapes[0]} and hi {shapes[1]}")
        lo, hi = read_rows(lo, "lo", infinite=True), read_rows(hi, "hi", infinite=True)
        weight = read_weight(weight, lo.shape[1])
        unbounded = (np.isinf(lo) | np.isinf(hi)) & (not isinstance(weight, GaussianMixture))
        for bad, fault in (
            (lo > hi, "has lo > hi"),
            ((lo == hi) & np.isinf(lo), "lies wholly at infinity"),
            (unbounded, "is infinite, which needs an integrable weight such as weight=GaussianMixture(...),"),
        ):
            if bad.any():
                i, axis = np.argwhere(bad)[0]
                raise InputError(f"box {i} {fault} in axis {axis}: [{lo[i, axis]}, {hi[i, axis]}]")
        vars(self).update(lo=frozen(lo), hi=frozen(hi), owner=np.arange(len(lo)))
        vars(self).update(weight=weight, normalise=bool(normalise))

    @staticmethod
    def points(x: ArrayLike, weight: Weight = 1.0, *, normalise: bool = False) -> Boxes:
        """Each row of ``x`` as a region."""
        x = read_rows(x, "points")
        return Boxes(x, x, weight, normalise=normalise)

    @staticmethod
    def concatenate(parts: Iterable[Boxes]) -> Boxes:
        """The regions of each part in turn, as ``+`` gives for two. They must share their weight."""
        parts = list(parts)
        if not parts:
            raise InputError("there are no regions to concatenate")
        first = parts[0]
        for part in parts:
            read_regions(part, first.dimension)
            if (part.weight, part.normalise) != (first.weight, first.normalise):
                raise InputError("regions can be joined only if they have the same weight and normalisation")
        starts = np.cumsum([0, *map(len, parts[:-1])])
        return first._with(
            np.concatenate([part.lo for part in parts]),
            np.concatenate([part.hi for part in parts]),
            np.concatenate([part.owner + start for part, start in zip(parts, starts, strict=True)]),
        )

    def union(self) -> Boxes:
        """One region that covers all of these, with overlaps counted once."""
        if not len(self):
            raise InputError("a union needs at least one box")
        lo, hi = disjoint_pieces(self.lo, self.hi)
        if np.ptp((lo == hi).sum(axis=1)):
            raise InputError(
                "the boxes of a union must be flat in equally many axes, since a flatter one would have "
                "no share of its volume: make it a region of its own"
            )
        return self._with(lo, hi, np.zeros(len(lo), dtype=np.intp))

    def _with(self, lo: Floats, hi: Floats, owner: Indices) -> Boxes:
        boxes = object.__new__(Boxes)
        vars(boxes).update(lo=frozen(lo), hi=frozen(hi), owner=owner)
        vars(boxes).update(weight=self.weight, normalise=self.normalise)
        return boxes

    def __add__(self, other: Boxes) -> Boxes:
        return Boxes.concatenate([self, other]) if isinstance(other, Boxes) else NotImplemented

    def __len__(self) -> int:
        return int(self.owner[-1]) + 1 if len(self.owner) else 0

    def __getitem__(self, index: Any) -> Boxes:
        chosen = np.atleast_1d(np.arange(len(self))[index])
        starts = self._starts[chosen]
        counts = np.searchsorted(self.owner, chosen, side="right") - starts
        owner = np.repeat(np.arange(len(chosen)), counts)
        pieces = np.arange(len(owner)) + (starts + counts - np.cumsum(counts))[owner]
        return self._with(self.lo[pieces], self.hi[pieces], owner)

    def __repr__(self) -> str:
        return (
            f"<Boxes: {len(self)} regions in d = {self.dimension}, of which {self.is_point.sum()} are points>"
        )

    @property
    def dimension(self) -> int:
        return self.lo.shape[1]

    @cached_property
    def _starts(self) -> Indices:
        return np.searchsorted(self.owner, np.arange(len(self)))

    @property
    def hull(self) -> tuple[Floats, Floats]:
        """The corners of the least box around each region."""
        return np.minimum.reduceat(self.lo, self._starts), np.maximum.reduceat(self.hi, self._starts)

    @property
    def is_point(self) -> np.ndarray[Any, np.dtype[np.bool_]]:
        return np.asarray(np.equal(*self.hull).all(axis=1))

    @property
    def mass(self) -> Floats:
        """The total of each region's measure."""
        return np.bincount(self.atoms.owner, self.atoms.mass, len(self)).astype(np.float64)

    @cached_property
    def atoms(self) -> Atoms:
        """The measures, as an atom for each piece and each component of the weight."""
        lo, hi, owner, weight = self.lo, self.hi, self.owner, self.weight
        if not isinstance(weight, GaussianMixture):
            share = np.ones(len(lo)) if len(lo) == len(self) else _shares(_log_volume(lo, hi), owner)
            factors = Factors(lo, hi, lo, np.broadcast_to(0.0, lo.shape))
            return Atoms(factors, share if self.normalise else weight * share, owner)
        piece, component = np.divmod(np.arange(len(lo) * len(weight.heights)), len(weight.heights))
        if self.normalise and len(lo) == len(self):  # a point is then one Dirac mass, whatever the weight
            needed = (component == 0) | ~self.is_point[piece]
            piece, component = piece[needed], component[needed]
        centre, rate = weight.centres[component], np.sqrt(0.5) / weight.widths[component]
        mode = np.clip(centre, lo[piece], hi[piece])
        reach = np.maximum(UNDERFLOW / rate, np.spacing(np.abs(mode)))
        factors = Factors(
            np.maximum(lo[piece], mode - reach), np.minimum(hi[piece], mode + reach), centre, rate
        )
        log_mass = np.log(weight.heights[component]) + _log_volume(factors.lo, factors.hi)
        log_mass += (np.log(factors.fill) - (rate * factors.gap) ** 2).sum(axis=1)
        if self.normalise:
            return Atoms(factors, _shares(log_mass, owner[piece]), owner[piece])
        log_volume = np.logaddexp.reduceat(_log_volume(lo, hi), self._starts)
        return Atoms(factors, np.exp(log_mass - log_volume[owner[piece]]), owner[piece])


def _in_order_of(lo: Any, hi: Any) -> Any:
    """``hi``, with its columns in the order of ``lo``'s if both are data frames with the same names."""
    names, others = (list(getattr(end, "columns", ())) for end in (lo, hi))
    return hi[names] if names != others and set(names) == set(others) else hi


def _log_volume(lo: Floats, hi: Floats) -> Floats:
    """Over the axes that are neither flat nor infinite."""
    sides = hi - lo
    return np.log(np.where((sides > 0) & np.isfinite(sides), sides, 1)).sum(axis=1)


def _shares(logs: Floats, owner: Indices) -> Floats:
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    sizes = np.exp(logs - np.maximum.reduceat(logs, starts)[owner])
    return sizes / np.add.reduceat(sizes, starts)[owner]


def disjoint_pieces(lo: Floats, hi: Floats) -> tuple[Floats, Floats]:
    """Boxes with the same union, of which no two share any volume."""
    order = np.argsort((lo == hi).sum(axis=1), kind="stable")
    lo, hi = lo[order], hi[order]
    done = 0
    while done + 1 < len(lo):
        rest = _subtract(lo[done + 1 :], hi[done + 1 :], lo[done], hi[done])
        done += 1
        lo, hi = np.concatenate([lo[:done], rest[0]]), np.concatenate([hi[:done], rest[1]])
        if len(lo) > MOST_PIECES:
            raise InputError(f"the union splits into more than {MOST_PIECES} disjoint boxes, the limit")
    return lo, hi


def _subtract(lo: Floats, hi: Floats, cut_lo: Floats, cut_hi: Floats) -> tuple[Floats, Floats]:
    """What remains of each box outside the cut, in the boxes' order: a slab on either side in each axis."""
    inner_lo, inner_hi = np.maximum(lo, cut_lo), np.minimum(hi, cut_hi)
    meets = np.where(lo == hi, inner_lo == inner_hi, inner_lo < inner_hi).all(axis=1)
    if not meets.any():
        return lo, hi
    slabs = [(np.flatnonzero(~meets), lo[~meets], hi[~meets])]
    index, lo, hi = np.flatnonzero(meets), lo[meets], hi[meets]
    for axis in range(lo.shape[1]):
        here = np.arange(lo.shape[1]) == axis
        below, above = lo[:, axis] < cut_lo[axis], hi[:, axis] > cut_hi[axis]
        slabs.append((index[below], lo[below], np.where(here, cut_lo, hi[below])))
        slabs.append((index[above], np.where(here, cut_hi, lo[above]), hi[above]))
        lo[:, axis], hi[:, axis] = inner_lo[index, axis], inner_hi[index, axis]
    index, lo, hi = map(np.concatenate, zip(*slabs, strict=True))
    order = np.argsort(index, kind="stable")
    return lo[order], hi[order]


Regions = Boxes | ArrayLike
"""Regions, or an (n, d) array of points with w = 1."""


def read_regions(regions: Regions, dimension: int | None = None) -> Boxes:
    """Regions as they are, or an array's rows as points."""
    if not isinstance(regions, Boxes):
        return Boxes.points(read_rows(regions, "points", dimension))
    if dimension is not None and regions.dimension != dimension:
        raise InputError(
            f"mismatched dimensions: regions with d = {dimension} and with d = {regions.dimension}"
        )
    return regions
