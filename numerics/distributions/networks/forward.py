"""The explicit networks in floats, through their structure: a few look-ups to each point."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....theory.caching import cached_property
from ...domains import Omega
from ...inputs import Floats
from ...measures import Bags
from ..splines import look_up

WORTH_COMPILING = 50_000  # look-ups in one call; fewer take under a millisecond in NumPy
_NO_WEIGHTS = np.empty(0)


@dataclass(frozen=True, eq=False)
class Tables:
    """A network as tables on 2N + 1 knots. What goes into a table is already in units of its cells."""

    linear: Floats
    offset: float
    """With ``linear``, the affine part of the network for Q."""
    directions: Floats
    """N xi_k, for each direction that has a term of degree 2 or more."""
    ridges: Floats
    inner: Floats
    """Of g."""
    outer: Floats
    outer_scale: float

    @property
    def N(self) -> int:
        return len(self.outer) // 2

    def pointwise(self, points: Floats) -> Floats:
        """The inner network at each row."""
        place = points @ self.linear + self.offset
        for direction, table in zip(self.directions, self.ridges, strict=True):
            place += look_up(table, points @ direction + self.N)
        return look_up(self.inner, place)

    def outside(self, means: Floats) -> Floats:
        """The layer after the integral, and the output."""
        return look_up(self.outer, means * self.outer_scale, self.N)

    def __call__(self, bags: Bags, omega: Omega) -> Floats:
        if len(bags.points) * (1 + len(self.ridges)) >= WORTH_COMPILING:
            return self.outside(self.compiled_means(bags, omega))
        omega.require(bags)
        return self.outside(bags.integrate(self.pointwise(bags.points)))

    @cached_property
    def _chords(self) -> tuple[Floats, ...]:
        """``ridges`` and ``inner``, with each value followed by its rise. The last rises by 0."""
        return tuple(
            np.stack([table, np.diff(table, append=table[..., -1:])], axis=-1).reshape(
                *table.shape[:-1], 2 * table.shape[-1]
            )
            for table in (self.ridges, self.inner)
        )

    def compiled_means(self, bags: Bags, omega: Omega) -> Floats:
        """The integral of the inner network over each bag, by the compiled sweep."""
        from .compiled import inner_means

        if (fence := omega.fence(bags.rounding)) is None:
            omega.require(bags)
            everywhere = np.full(omega.dimension, np.inf)
            fence = np.zeros(omega.dimension), np.inf, -everywhere, everywhere
        sums = np.zeros(len(bags))
        weights = _NO_WEIGHTS if bags.weights is None else bags.weights
        layers = self.linear, self.offset, self.directions, *self._chords
        points = bags.points.view()
        points.flags.writeable = False  # so that one compiled version serves read-only input too
        if not inner_means(points, bags.starts, weights, fence, *layers, sums):
            omega.require(bags)  # says which point is at fault, unless the two sums round differently
            return bags.integrate(self.pointwise(bags.points))
        return sums / (bags.starts[1:] - bags.starts[:-1]) if bags.weights is None else sums
