"""A network of the tied class, stored by its free parameters: it is a chain of splines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...enclosure import Enclosure
from ...inputs import Floats, exactly
from ...measures import Bags
from ..networks.dense import Layers, MeasureNetwork
from ..splines import relu_sum


@dataclass(frozen=True, eq=False, repr=False)
class TiedNetwork(MeasureNetwork):
    """``F[0]`` has a row to each direction, and a later matrix one row. Each ``b[j]`` holds W knots."""

    F: Sequence[Floats]
    b: Sequence[Floats]
    c: Floats
    level: int

    @property
    def dimension(self) -> int:
        return self.F[0].shape[1]

    @property
    def type(self) -> tuple[int, int]:
        return self.level, len(self.F)

    @property
    def widths(self) -> tuple[int, ...]:
        """The number of neurons in each layer."""
        return tuple(len(rows) * len(knots) for rows, knots in zip(self.F, self.b, strict=True))

    def layers(self, *, exact: bool = False) -> Layers:
        convert = exactly if exact else np.asarray
        F = [np.repeat(convert(rows), len(self.c), axis=0) for rows in self.F]
        b = [np.tile(convert(knots), len(rows)) for rows, knots in zip(self.F, self.b, strict=True)]
        return F, b, convert(self.c)

    def enclose(self, measure: Any) -> Enclosure:
        return self.dense().enclose(measure)

    def _forward(self, bags: Bags) -> Floats:
        bags.require_finite()
        ridges = zip(self.F[0], self.F[1].reshape(len(self.F[0]), -1), strict=True)
        values = np.zeros(len(bags.points))
        for direction, weights in ridges:
            values += relu_sum(bags.points @ direction, self.b[0], weights)
        if self.level == 2:
            values = relu_sum(values, self.b[1], self.F[2][0])
        return relu_sum(bags.integrate(values), self.b[-1], self.c)

    def __repr__(self) -> str:
        return f"<Tied network of type {self.type} on dimension {self.dimension}, widths {self.widths}>"
