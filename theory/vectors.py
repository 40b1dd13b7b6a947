"""Vectors of rationals, and those among them of length exactly 1."""

from collections.abc import Sequence
from fractions import Fraction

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
