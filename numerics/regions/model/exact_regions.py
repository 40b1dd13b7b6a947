"""Regions with rational corners, and their measures w(x) dx / volume."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from ....theory.caching import cached_property
from ....theory.errors import InputError
from ....theory.notation import read_number
from ....theory.printable import printable
from ....theory.scalars import read_positive_rational
from .weights import Bump, GaussianMixture


class Side(NamedTuple):
    """A box in one axis. An end that is None is infinite."""

    lo: Fraction | None
    hi: Fraction | None

    @property
    def flat(self) -> bool:
        return self.lo is not None and self.lo == self.hi

    @property
    def length(self) -> Fraction:
        """Its factor in the volume, which leaves out flat and infinite sides."""
        return Fraction(1) if self.lo is None or self.hi is None or self.flat else self.hi - self.lo

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        if self.lo is None or self.hi is None:
            raise InputError(f"this needs a bounded region, but one has the side {self}")
        return self.lo, self.hi

    def common(self, other: Side) -> Side | None:
        """The part that both measures charge, if there is one."""
        if self.flat or other.flat:
            return self if self == other else None
        lo = max((end for end in (self.lo, other.lo) if end is not None), default=None)
        hi = min((end for end in (self.hi, other.hi) if end is not None), default=None)
        return Side(lo, hi) if lo is None or hi is None or lo < hi else None

    def __repr__(self) -> str:
        a, b = map(printable, self)
        lo, hi = "(-oo" if a is None else f"[{a}", "oo)" if b is None else f"{b}]"
        return f"{{{a}}}" if self.flat else f"{lo}, {hi}"


Piece = tuple[Side, ...]


def volume(piece: Piece) -> Fraction:
    return math.prod((side.length for side in piece), start=Fraction(1))


def overlap(first: Piece, second: Piece) -> Piece | None:
    """The box that both measures charge, if there is one."""
    sides = tuple(side for a, b in zip(first, second, strict=True) if (side := a.common(b)) is not None)
    return sides if len(sides) == len(first) else None


Weight = Fraction | tuple[Bump, ...]


@dataclass(frozen=True, repr=False)
class Region:
    """Disjoint boxes under a weight. Build one with :func:`box` or :func:`point`, and join them with ``|``.

    >>> box(0, "1/2") | box(2, 3)
    [0, 1/2] U [2, 3]
    >>> box([0, 1], [2, 1], weight=3)
    [0, 2] x {1} with w = 3
    """

    pieces: tuple[Piece, ...]
    weight: Weight = Fraction(1)

    def __post_init__(self) -> None:
        bumps = self.weight if isinstance(self.weight, tuple) else ()
        if len(dimensions := {len(each) for each in (*self.pieces, *(bump.centre for bump in bumps))}) != 1:
            raise InputError(f"mismatched dimensions in a region and its weight: d = {sorted(dimensions)}")
        for side in (side for piece in self.pieces for side in piece):
            if side.lo is not None and side.hi is not None:
                if side.lo > side.hi:
                    raise InputError(f"a box has lo > hi: {side}")
            elif not bumps:
                raise InputError(f"the infinite side {side} needs an integrable weight: a GaussianMixture")
        if len({sum(side.flat for side in piece) for piece in self.pieces}) > 1:
            raise InputError("the boxes of a union must be flat in equally many axes")
        if any(overlap(*pair) for pair in combinations(self.pieces, 2)):
            raise InputError("the boxes of a union must not overlap: Boxes.union() splits those that do")

    def __or__(self, other: Region) -> Region:
        if self.weight != other.weight:
            raise InputError("regions can be joined only if they have the same weight")
        return Region(self.pieces + other.pieces, self.weight)

    def __repr__(self) -> str:
        shape = " U ".join(" x ".join(map(repr, piece)) for piece in self.pieces)
        weight = " + ".join(map(repr, self.weight)) if isinstance(self.weight, tuple) else str(self.weight)
        return shape if weight == "1" else f"{shape} with w = {weight}"

    @property
    def dimension(self) -> int:
        return len(self.pieces[0])

    @property
    def is_point(self) -> bool:
        return len(self.pieces) == 1 and all(side.flat for side in self.pieces[0])

    @cached_property
    def volume(self) -> Fraction:
        """Over the axes that are neither flat nor infinite."""
        return sum(map(volume, self.pieces), Fraction(0))

    @property
    def squared_diameter(self) -> Fraction:
        corners = [[side.ends for side in piece] for piece in self.pieces]
        return max(
            sum((max(a[1] - b[0], b[1] - a[0]) ** 2 for a, b in zip(p, q, strict=True)), Fraction(0))
            for p in corners
            for q in corners
        )

    def intervals(self) -> Iterator[tuple[Fraction, Fraction, Fraction]]:
        """On the line and under a constant weight, the two ends and the mass of each piece."""
        if self.dimension != 1 or isinstance(self.weight, tuple):
            raise InputError(f"this needs regions of the line under a constant weight, not {self}")
        for (side,) in self.pieces:
            yield *side.ends, self.weight * side.length / self.volume


def box(lo: Any, hi: Any, weight: Any = 1) -> Region:
    """The box with these corners. ``weight`` is a number, or a Gaussian mixture, which allows None ends."""
    lo, hi = _listed(lo), _listed(hi)
    if len(lo) != len(hi) or not lo:
        raise InputError(f"mismatched dimensions: lo has {len(lo)} coordinates and hi has {len(hi)}")
    piece = tuple(Side(_end(a, -math.inf), _end(b, math.inf)) for a, b in zip(lo, hi, strict=True))
    weight = weight.exact() if isinstance(weight, GaussianMixture) else weight
    return Region(
        (piece,), weight if isinstance(weight, tuple) else read_positive_rational(weight, "a weight")
    )


def point(x: Any, weight: Any = 1) -> Region:
    """The region that is one point."""
    return box(x, x, weight)


def common_dimension(regions: Sequence[Region]) -> int:
    if len(dimensions := {region.dimension for region in regions}) != 1:
        raise InputError(f"mismatched dimensions, or no regions: d = {sorted(dimensions)}")
    return dimensions.pop()


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) or not hasattr(value, "__iter__") else list(value)


def _end(value: Any, infinity: float) -> Fraction | None:
    return None if value is None or value == infinity else read_number(value)
