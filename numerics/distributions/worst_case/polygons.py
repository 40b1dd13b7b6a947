"""Convex polygons in exact arithmetic. A segment and a point are polygons too.

A vertex is a tuple whose first two entries are its place. The rest travel with it.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from flint import fmpq

Vertex = tuple[Any, ...]
Polygon = list[Vertex]
Mixture = list[tuple[fmpq, Vertex]]

_place = itemgetter(0, 1)


def turn(a: Vertex, b: Vertex, c: Vertex) -> Any:
    """Twice the signed area of a triangle."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def chains(points: Iterable[Vertex]) -> tuple[Polygon, Polygon]:
    """The hull's lower chain from left to right, and its upper chain back again."""
    ordered = sorted(points, key=_place)
    return _chain(ordered), _chain(ordered[::-1])


def _chain(ordered: Polygon) -> Polygon:
    chain = ordered[:1]
    for point in ordered:
        x, y = point[0], point[1]
        while len(chain) > 1:
            a, b = chain[-2], chain[-1]
            if (b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0]):
                break
            chain.pop()
        if x != chain[-1][0] or y != chain[-1][1]:
            chain.append(point)
    return chain


def hull(points: Iterable[Vertex]) -> Polygon:
    """The convex hull, anticlockwise."""
    lower, upper = chains(points)
    return lower[:-1] + upper[:-1] or lower


def between(a: Vertex, b: Vertex, share: Any) -> Vertex:
    """The point that share of the way from a to b."""
    return tuple(x + share * (y - x) for x, y in zip(a, b, strict=True))


def edges(polygon: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Each pair of neighbours, once."""
    return zip(polygon, [*polygon[1:], polygon[0]] if len(polygon) > 2 else polygon[1:], strict=False)


def clip(polygon: Polygon, heights: Sequence[Any]) -> Polygon:
    """The part where an affine function, given by its value at each vertex, is at least 0."""
    if not polygon or min(heights) >= 0:
        return polygon
    kept, n = [], len(polygon)
    for i, (vertex, height) in enumerate(zip(polygon, heights, strict=True)):
        if height >= 0:
            kept.append(vertex)
        following = heights[(i + 1) % n]
        if (n > 2 or i == 0) and (height > 0 > following or height < 0 < following):
            kept.append(between(vertex, polygon[(i + 1) % n], height / (height - following)))
    return kept


def slab(polygon: Polygon, normal: tuple[Any, Any], lo: Any, hi: Any) -> Polygon:
    """The part where ``normal . place`` is between two bounds."""
    a, b = normal
    polygon = clip(polygon, [a * v[0] + b * v[1] - lo for v in polygon])
    return clip(polygon, [hi - a * v[0] - b * v[1] for v in polygon])


def crossings(polygon: Polygon, step: fmpq) -> Iterator[Vertex]:
    """The vertices, and the points of the boundary whose second coordinate is a multiple of the step.

    A function that is affine between those levels takes its extremes on the polygon at these points.
    """
    yield from polygon
    for (a, from_), (b, to) in edges([(vertex, vertex[1] / step) for vertex in polygon]):
        for k in range(int(min(from_, to).floor()) + 1, int(max(from_, to).ceil())):
            yield between(a, b, (k - from_) / (to - from_))


@dataclass(frozen=True)
class Outline:
    """A convex hull as the graphs of two functions of the first coordinate: its floor and its ceiling."""

    sides: tuple[Polygon, Polygon]
    abscissae: tuple[list[fmpq], list[fmpq]]

    @staticmethod
    def of(points: Iterable[Vertex], scale: int = 1) -> Outline:
        """The hull of points whose places are given in units of 1/scale."""
        sides = []
        for chain in chains(points):
            if len(chain) > 1 and chain[-1][0] == chain[-2][0]:
                chain.pop()
            sides.append([(fmpq(v[0]) / scale, fmpq(v[1]) / scale, *v[2:]) for v in chain])
        floor, ceiling = sides[0], sides[1][::-1]
        return Outline((floor, ceiling), ([v[0] for v in floor], [v[0] for v in ceiling]))

    @property
    def span(self) -> tuple[fmpq, fmpq]:
        """The least and the largest first coordinate."""
        return self.abscissae[0][0], self.abscissae[0][-1]

    def edge(self, side: int, x: fmpq) -> Mixture:
        """The point of the floor (0) or the ceiling (1) above x, as a mixture of one or two vertices."""
        i = bisect_left(self.abscissae[side], x)
        b = self.sides[side][i]
        if b[0] == x:
            return [(fmpq(1), b)]
        a = self.sides[side][i - 1]
        share = (x - a[0]) / (b[0] - a[0])
        return [(1 - share, a), (share, b)]

    def height(self, side: int, x: fmpq) -> fmpq:
        """The second coordinate of that point."""
        return sum((weight * vertex[1] for weight, vertex in self.edge(side, x)), fmpq(0))

    def strip(self, lo: fmpq, hi: fmpq) -> Polygon:
        """The places of its part between two first coordinates."""
        lo, hi = max(lo, self.span[0]), min(hi, self.span[1])
        if lo > hi:
            return []
        floor, ceiling = (
            [
                (lo, self.height(side, lo)),
                *map(_place, self.sides[side][bisect_right(xs, lo) : bisect_left(xs, hi)]),
                (hi, self.height(side, hi)),
            ]
            for side, xs in enumerate(self.abscissae)
        )
        return floor + ceiling[::-1]

    def mixture(self, x: fmpq, y: fmpq) -> Mixture:
        """A point of the hull as a mixture of at most three vertices."""
        low, high = self.height(0, x), self.height(1, x)
        share = (y - low) / (high - low) if high != low else fmpq(0)
        parts = [
            (portion * weight, vertex)
            for side, portion in enumerate((1 - share, share))
            for weight, vertex in self.edge(side, x)
            if portion
        ]
        if len(parts) == 4:  # Caratheodory: move along the affine dependence until a weight vanishes
            a, b, c, d = (vertex for _, vertex in parts)
            dependence = (turn(b, c, d), -turn(a, c, d), turn(a, b, d), -turn(a, b, c))
            step = min((w / k for (w, _), k in zip(parts, dependence, strict=True) if k > 0), default=0)
            parts = [(w - step * k, vertex) for (w, vertex), k in zip(parts, dependence, strict=True)]
        return [part for part in parts if part[0]]
