"""Lemma 1: a polynomial as a sum of powers of unit linear forms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, count, islice

Vector = tuple[Fraction, ...]


def dot(x: Sequence[Fraction], y: Sequence[Fraction]) -> Fraction:
    """The inner product."""
    return sum((a * b for a, b in zip(x, y, strict=True) if a and b), Fraction(0))


def unit_vector(slopes: Sequence[Fraction], axis: int) -> Vector:
    """The point of the sphere with these stereographic coordinates about an axis. ``slopes[axis]`` is 0.

    Rational slopes give every rational unit vector but one, and those are dense in the sphere.

    >>> unit_vector([Fraction(0), Fraction(1, 2)], axis=0)
    (Fraction(3, 5), Fraction(4, 5))
    """
    size = dot(slopes, slopes)
    return tuple((1 - size if i == axis else 2 * t) / (1 + size) for i, t in enumerate(slopes))


def axis_vector(axis: int, d: int) -> Vector:
    """A vector of the standard basis."""
    return (Fraction(0),) * axis + (Fraction(1),) + (Fraction(0),) * (d - axis - 1)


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
