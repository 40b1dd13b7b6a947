"""The paper's weight function w: a positive constant, or a mixture of Gaussians."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ....theory.errors import InputError
from ...inputs import SMALLEST, Floats, exactly, frozen, read_floats, read_positive, read_rows


class Bump(NamedTuple):
    """A component of a mixture, in fractions."""

    height: Fraction
    centre: tuple[Fraction, ...]
    widths: tuple[Fraction, ...]

    def __repr__(self) -> str:
        centre, widths = (", ".join(map(str, numbers)) for numbers in (self.centre, self.widths))
        return f"{self.height} bump(at {centre}; width {widths})"


@dataclass(frozen=True, init=False, eq=False)
class GaussianMixture:
    """w(x) = sum over j of ``heights[j] exp(-|x - centres[j]|^2 / (2 widths[j]^2))``.

    ``centres`` is (m, d). ``widths`` is one number, one for each component, or (m, d) for one in each axis.

    >>> GaussianMixture(centres=[[0.0], [3.0]], widths=1.0, heights=[2.0, 1.0])([[0.0]]).round(4)
    array([2.0111])
    """

    centres: Floats
    widths: Floats
    heights: Floats

    def __init__(self, centres: ArrayLike, widths: ArrayLike = 1.0, heights: ArrayLike = 1.0) -> None:
        centres = read_rows(centres, "centres")
        widths, heights = read_floats(widths, "widths"), read_floats(heights, "heights")
        try:
            widths = np.broadcast_to(widths[:, None] if widths.ndim == 1 else widths, centres.shape)
            heights = np.broadcast_to(heights, len(centres))
        except ValueError as error:
            raise InputError(
                f"mismatched dimensions: centres of shape {centres.shape} cannot take widths of shape "
                f"{widths.shape} and heights of shape {heights.shape}"
            ) from error
        if not (widths >= SMALLEST).all():
            raise InputError(f"the widths of a mixture must be positive, and at least {SMALLEST:g}")
        if (heights < 0).any() or not heights.any():
            raise InputError("the heights of a mixture must be at least 0, and one must be positive")
        for name, value in (("centres", centres), ("widths", widths), ("heights", heights)):
            object.__setattr__(self, name, frozen(value[heights > 0]))

    @property
    def dimension(self) -> int:
        return self.centres.shape[1]

    def __call__(self, points: ArrayLike) -> Floats:
        """w at each row of ``points``."""
        x = read_rows(points, "points", self.dimension)
        total = np.zeros(len(x))
        for centre, width, height in zip(self.centres, self.widths, self.heights, strict=True):
            total += height * np.exp(-0.5 * (((x - centre) / width) ** 2).sum(axis=1))
        return total

    def exact(self) -> tuple[Bump, ...]:
        """Its components for ball arithmetic, with each float read as its shortest decimal."""
        centres, widths = (map(tuple, exactly(array)) for array in (self.centres, self.widths))
        return tuple(map(Bump, exactly(self.heights), centres, widths))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GaussianMixture) and all(
            map(np.array_equal, vars(self).values(), vars(other).values())
        )


Weight = float | GaussianMixture


def read_weight(weight: Weight, dimension: int) -> Weight:
    """A weight that suits regions of this dimension."""
    if not isinstance(weight, GaussianMixture):
        return read_positive(weight, "a weight that is not a GaussianMixture")
    if weight.dimension != dimension:
        raise InputError(
            f"mismatched dimensions: the regions have d = {dimension}, the weight d = {weight.dimension}"
        )
    return weight
