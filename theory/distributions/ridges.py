"""Lemma 1: a polynomial as a sum of powers of unit linear forms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, count, islice

from ..vectors import Vector, axis_vector, dot, unit_vector


@dataclass(frozen=True)
class RidgeSum:
    """Equation (2.10): ``constant + sum of gamma[k][l - 1] * (directions[k] . x)^l``."""

    constant: Fraction
    directions: tuple[Vector, ...]
    gamma: tuple[Vector, ...]

    @property
    def l1(self) -> Fraction:
        """The l1 norm of gamma."""
        return sum((abs(c) for row in self.gamma for c in row), Fraction(0))

    @property
    def curvature(self) -> Fraction:
        """The sum of l (l - 1) |gamma_kl|."""
        return sum((l * (l - 1) * abs(c) for row in self.gamma for l, c in enumerate(row, 1)), Fraction(0))

    def __call__(self, x: Sequence[Fraction]) -> Fraction:
        return self.constant + sum(
            c * dot(xi, x) ** l
            for xi, row in zip(self.directions, self.gamma, strict=True)
            for l, c in enumerate(row, 1)
            if c
        )

    def padded(self, n: int) -> RidgeSum:
        """The same sum over n distinct directions: the new ones have coefficients 0."""
        d, q, known = len(self.directions[0]), len(self.gamma[0]), set(self.directions)
        zero = Fraction(0)
        axes = (axis_vector(axis, d) for axis in range(d))
        in_plane = (unit_vector([zero, Fraction(1, k), *[zero] * (d - 2)], 0) for k in count(2))
        spare = tuple(islice((xi for xi in chain(axes, in_plane) if xi not in known), n - len(self.gamma)))
        return RidgeSum(self.constant, self.directions + spare, self.gamma + ((zero,) * q,) * len(spare))
