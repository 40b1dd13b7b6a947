"""Omega seen along one or two directions: the plane set of the points (xi_1 . x, xi_2 . x)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq

from ....theory.vectors import Vector, dot
from ...domains import Ball, Box, Omega
from ...enclosure.algebra.rationals import rational
from ...enclosure.arithmetic.balls import fraction
from .polygons import Outline, Polygon, Vertex, clip, hull


def binary_depth(size: fmpq) -> int:
    """About how many halvings take 1 down to this positive size."""
    return int(size.q.bit_length() - size.p.bit_length())


def rounded(value: fmpq, depth: int) -> fmpq:
    """The nearest multiple of 2^-depth."""
    unit = fmpq(2) ** -depth
    return (value / unit + fmpq(1, 2)).floor() * unit


def middle(lo: fmpq, hi: fmpq) -> fmpq:
    """A short fraction near the middle of an interval."""
    return rounded((lo + hi) / 2, binary_depth(hi - lo) + 3)


def _root_above(value: fmpq, depth: int) -> fmpq:
    return fmpq(math.isqrt(int((value * 4**depth).ceil())) + 1, 2**depth)


class Projection:
    """A convex set in the plane, which is exactly its polygon unless a subclass says otherwise."""

    def __init__(self, polygon: Polygon) -> None:
        self.polygon = polygon
        """Contains the set."""

    def trim(self, polygon: Polygon) -> Polygon:
        """A part of the polygon that holds all that it shares with the set, and little more."""
        return polygon

    def admit(self, y: Vertex) -> Vertex:
        """A point of the set near a point of the polygon."""
        return y

    def lift(self, y: Vertex) -> Vector:
        """A point of Omega that is seen at this point of the set."""
        raise NotImplementedError


class Segment(Projection):
    """A ball or a box along one direction."""

    def __init__(self, omega: Omega, xi: Vector) -> None:
        back = tuple(-x for x in xi)
        super().__init__(
            hull((rational(t), fmpq(0)) for t in (-omega.support(back).hi, omega.support(xi).hi))
        )
        self.ends = omega.farthest(back), omega.farthest(xi)
        self.lo, self.hi = (rational(dot(xi, end)) for end in self.ends)

    def admit(self, y: Vertex) -> Vertex:
        return min(max(y[0], self.lo), self.hi), y[1]

    def lift(self, y: Vertex) -> Vector:
        share = fraction((y[0] - self.lo) / (self.hi - self.lo or 1))
        return tuple(a + share * (b - a) for a, b in zip(*self.ends, strict=True))


class Zonogon(Projection):
    """A box along two directions."""

    def __init__(self, box: Box, basis: Sequence[Vector]) -> None:
        corners = [(*(rational(dot(xi, box.lo)) for xi in basis), box.lo)]
        for i, (a, b) in enumerate(zip(box.lo, box.hi, strict=True)):
            s, t = (rational(xi[i] * (b - a)) for xi in basis)
            corners = hull(corners + [(y + s, z + t, (*x[:i], b, *x[i + 1 :])) for y, z, x in corners])
        super().__init__([corner[:2] for corner in corners])
        self.outline = Outline.of(corners)

    def lift(self, y: Vertex) -> Vector:
        weights, corners = zip(*((fraction(w), v[2]) for w, v in self.outline.mixture(*y)), strict=True)
        return tuple(dot(weights, column) for column in zip(*corners, strict=True))


class Ellipse(Projection):
    """A ball along two directions."""

    def __init__(self, ball: Ball, basis: Sequence[Vector], bits: int) -> None:
        self.ball, self.basis, self.bits = ball, basis, bits
        self.radius = rational(ball.radius)
        self.centre = [rational(dot(xi, ball.centre)) for xi in basis]
        (a, b), (_, c) = ([rational(dot(xi, eta)) for eta in basis] for xi in basis)
        self.inverse = [entry / (a * c - b * b) for entry in (c, -b, a)]  # of the basis's Gram matrix
        s, t = (
            _root_above(self.radius**2 * square, 8 + max(binary_depth(self.radius), 0)) for square in (a, c)
        )
        super().__init__(
            hull((self.centre[0] + i * s, self.centre[1] + j * t) for i in (-1, 1) for j in (-1, 1))
        )

    def _polar(self, y: Vertex) -> tuple[fmpq, fmpq, fmpq]:
        """The coefficients of the shortest x - centre that is seen at y, and its squared length."""
        s, t = y[0] - self.centre[0], y[1] - self.centre[1]
        a, b, c = self.inverse
        m, n = a * s + b * t, b * s + c * t
        return m, n, m * s + n * t

    def trim(self, polygon: Polygon) -> Polygon:
        if len(polygon) < 2 or all(self._polar(y)[2] <= self.radius**2 for y in polygon):
            return polygon
        columns = list(zip(*polygon, strict=True))
        depth = 16 + max(binary_depth(max(max(column) - min(column) for column in columns)), 0)
        m, n, square = self._polar(
            tuple(rounded(sum(column, fmpq(0)) / len(column), depth) for column in columns)
        )
        reach = self.radius * _root_above(square, 2 * depth) + m * self.centre[0] + n * self.centre[1]
        return clip(polygon, [reach - m * y[0] - n * y[1] for y in polygon])  # the tangent, by Cauchy-Schwarz

    def admit(self, y: Vertex) -> Vertex:
        if (square := self._polar(y)[2]) <= self.radius**2:
            return y
        factor = self.radius / _root_above(square, self.bits)
        return tuple(c + factor * (t - c) for t, c in zip(y, self.centre, strict=True))

    def lift(self, y: Vertex) -> Vector:
        m, n = map(fraction, self._polar(y)[:2])
        return tuple(c + m * a + n * b for c, a, b in zip(self.ball.centre, *self.basis, strict=True))


def plane_of(directions: Sequence[Vector]) -> tuple[list[Vector], list[tuple[Fraction, Fraction]]] | None:
    """A basis among some directions, and each one's coordinates in it. None if they leave a plane."""
    first = directions[0]
    along = [dot(xi, first) / dot(first, first) for xi in directions]
    across = [
        tuple(x - s * y for x, y in zip(xi, first, strict=True))
        for xi, s in zip(directions, along, strict=True)
    ]
    k = max(range(len(across)), key=lambda k: dot(across[k], across[k]))
    if not (size := dot(across[k], across[k])):
        return [first], [(s, Fraction(0)) for s in along]
    seconds = [dot(rest, across[k]) / size for rest in across]
    if any(t * t * size != dot(rest, rest) for t, rest in zip(seconds, across, strict=True)):
        return None
    return [first, directions[k]], [(s - t * along[k], t) for s, t in zip(along, seconds, strict=True)]


def project(omega: Omega, basis: Sequence[Vector], bits: int) -> Projection:
    """A ball or a box along one direction, or two independent ones."""
    if len(basis) == 1:
        return Segment(omega, basis[0])
    if isinstance(omega, Ball):
        return Ellipse(omega, basis, bits)
    assert isinstance(omega, Box)
    return Zonogon(omega, basis)
