"""The largest |L_t f(S) - f(T)| over a convex set K that is known only from outside and from inside.

K is cut into strips of T. On a strip f is within a band around its chord, so the largest value on the outer
hull is at a vertex or a knot, and is found exactly. A strip is halved while f's distance from its chord
keeps it open; after that, the cells that hold the outer hull away from the inner one are split.
"""

from __future__ import annotations

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple

from flint import fmpq

from ...curves import Chord, Curve
from ...deadline import checkpoint
from ..splines import RationalSpline
from .cells import Cell
from .polygons import Mixture, Outline, Polygon, Vertex, crossings
from .projections import middle

WATCHED = 4  # strips in each round on which the inner hull is tried too
SEEDING_ROUND = 12
Line = tuple[int, int, int]
"""The grid points with a T + b S = c."""


@dataclass(frozen=True)
class Cover:
    """K from outside, as cells, and the means to improve on them."""

    cells: list[Cell]
    split: Callable[[Cell], list[Cell] | None]
    """Gives None for a cell that is as tight as it can be."""
    pair: Callable[[Any], Vertex]
    """From the point that a vertex carries to a grid point of K, with the point that gives it."""
    scale: int
    spline_error: Callable[[], fmpq]
    """How far the true S may be from the cells, beyond one unit of the grid."""
    seeds: Callable[[], Iterable[Vertex]] = tuple
    """Points that a search in floats suggests. They settle ties, which splitting takes one by one."""


class Peak(NamedTuple):
    """A bound on the objective over a part of a strip, and where it is reached."""

    bound: fmpq
    T: fmpq
    S: fmpq
    sign: int
    """That of L_t f(S) - f(T) there."""
    slope: fmpq
    """That of f."""


class BranchAndBound:
    """A branch and bound that closes in on the maximum from both sides."""

    def __init__(self, cover: Cover, f: Curve, spline: RationalSpline, reach: fmpq, cuts: list[fmpq]) -> None:
        self.cover, self.f, self.spline, self.cuts = cover, f, spline, cuts
        self.root = Cell.over(cover.cells)
        self.splits = 0
        self.best = self.settled = fmpq(-1)
        """The largest value seen on the inner hull, and the largest bound of a closed strip."""
        self.mixture: Mixture = []
        """Points of the projection, with weights that give ``best``."""
        self.work = 0
        self._inside: Polygon = []
        self._pairs: dict[Vertex, Vertex] = {}
        self._order = count()
        self._strips: list[tuple[fmpq, int, fmpq, fmpq, Chord | None]] = []
        self._push(fmpq(2) ** (2**17), -reach, reach)

    @property
    def upper(self) -> fmpq:
        """A rigorous bound on the maximum."""
        return max(self.settled, -self._strips[0][0] if self._strips else self.settled) + self._padding

    @property
    def _padding(self) -> fmpq:
        return self.spline.distance + self.spline.lipschitz * (
            self.cover.spline_error() + fmpq(1, self.cover.scale)
        )

    def run(self, tol: fmpq, budget: int) -> None:
        """Close every strip to within the tolerance, or stop when nothing helps or the budget is spent."""
        for turn in count():
            checkpoint()
            self.root.refresh()
            outer = Outline.of(self.root.cover, self.cover.scale)
            seeds = self.cover.seeds() if turn == SEEDING_ROUND else ()
            inner = self._grown_inside([*(vertex[2] for vertex in self.root.cover), *seeds])
            peaks = self._sweep(outer, inner, max(tol, self._padding), budget)
            self.work += 16 + len(self.root.cover) // 16
            if not peaks or self.work > budget or not self._refine(peaks, outer, inner):
                return

    def _push(self, bound: fmpq, lo: fmpq, hi: fmpq, chord: Chord | None = None) -> None:
        heapq.heappush(self._strips, (-bound, -next(self._order), lo, hi, chord))

    def _try(self, T: fmpq, S: fmpq, mixture: Callable[[], Mixture]) -> None:
        if (value := abs(self.spline(S) - self.f.near(T))) > self.best:
            self.best, self.mixture = value, [(weight, vertex[2]) for weight, vertex in mixture()]

    def _pair(self, y: Vertex) -> Vertex:
        """The true pair of a point, which joins the inner hull."""
        if y not in self._pairs:
            self._pairs[y] = point = self.cover.pair(y)
            self._inside.append(point)
            T, S = (fmpq(z, self.cover.scale) for z in point[:2])
            self._try(T, S, lambda: [(fmpq(1), point)])
        return self._pairs[y]

    def _grown_inside(self, points: list[Vertex]) -> Outline:
        """The inner hull, with the true pairs of more points."""
        scale = self.cover.scale
        for y in points:
            self._pair(y)
        inner = Outline.of(self._inside, scale)
        self._inside = [(int(T * scale), int(S * scale), y) for side in inner.sides for T, S, y in side]
        return inner

    def _peak(self, polygon: Polygon, chord: Chord) -> Peak:
        gaps = [(self.spline(S) - chord.line(T), T, S) for T, S in crossings(polygon, self.spline.step)]
        self.work += 1 + len(gaps) // 16
        high, low = max(gaps), min(gaps)
        return max(
            Peak(high[0] + chord.below, *high[1:], 1, chord.slope),
            Peak(chord.above - low[0], *low[1:], -1, chord.slope),
        )

    def _sweep(self, outer: Outline, inner: Outline, tol: fmpq, budget: int) -> list[Peak]:
        """Work on the highest strips, and give the peaks at which only a better outer hull can help."""
        waiting = []

        def level() -> fmpq:
            return self.best + max(tol, (waiting[0][0] - self.best) / 4 if waiting else tol)

        while self._strips and -self._strips[0][0] > level() and not (self.work > budget and waiting):
            checkpoint()
            stale, _, lo, hi, chord = heapq.heappop(self._strips)
            lo, hi = max(lo, outer.span[0]), min(hi, outer.span[1])
            if lo > hi:
                continue
            chord = chord or self.f.chord(lo, hi)
            peak = self._peak(outer.strip(lo, hi), chord)
            bound = min(peak.bound, -stale)
            if bound > self.best + tol and len(waiting) < WATCHED and (within := inner.strip(lo, hi)):
                place = self._peak(within, chord)[1:3]
                self._try(*place, lambda place=place: inner.mixture(*place))
            if bound <= self.best + tol:
                self.settled = max(self.settled, bound)
            elif bound <= level():
                self._push(bound, lo, hi, chord)
            elif 4 * chord.thickness > bound - self.best and lo < hi and self.work <= budget:
                kinks = self.cuts[bisect_right(self.cuts, lo) : bisect_left(self.cuts, hi)]
                cut = kinks[len(kinks) // 2] if kinks else middle(lo, hi)
                self._push(bound, lo, cut)
                self._push(bound, cut, hi)
            else:
                waiting.append((bound, lo, hi, chord, peak))
        for *strip, _ in waiting:
            self._push(*strip)
        return [peak for bound, *_, peak in waiting if bound > self.best + tol]

    def _refine(self, peaks: list[Peak], outer: Outline, inner: Outline) -> bool:
        """Split the cells whose vertices hold up these peaks. False if none of them can be split.

        Those just behind them are split too, or they would surface one round at a time.
        """
        chosen: dict[Cell, None] = {}
        edges: set[tuple[Cell, ...]] = set()
        scale = self.cover.scale
        for peak in peaks:
            vertices = [vertex for _, vertex in outer.mixture(peak.T, peak.S)]
            if (owners := tuple(vertex[3] for vertex in vertices)) not in edges:
                edges.add(owners)
                errors = [self._error(T * scale, S * scale, y, 1, 1) for T, S, y, _ in vertices]
                chosen |= {cell: None for cell, e in zip(owners, errors, strict=True) if 8 * e >= max(errors)}
                line = self._level_line(peak) if len(owners) == 1 else self._edge_line(peak, outer, inner)
                chosen |= dict.fromkeys(self._loose_beyond(*line) if line else ())
        before = self.splits
        for cell in chosen:
            if (parts := self.cover.split(cell)) is not None:
                cell.adopt(parts)
                self.splits += 1
                self.work += 8
        return self.splits > before

    def _error(self, T: Any, S: Any, y: Vertex, a: int, b: int) -> Any:
        """How far a vertex of a cover is from the true pair behind it, with a weight on each coordinate."""
        true = self._pair(y)
        return abs(a * (T - true[0])) + abs(b * (S - true[1]))

    def _loose_beyond(self, a: int, b: int, level: int) -> Iterator[Cell]:
        """Some of the highest cells beyond a line, but for those that truly reach about as far."""
        for cell in islice(self.root.leaves_beyond(a, b, level), 8 + self.splits // 8):
            T, S, y, _ = max(cell.cover, key=lambda vertex: a * vertex[0] + b * vertex[1])
            if 2 * self._error(T, S, y, a, b) > a * T + b * S - level:
                yield cell

    def _level_line(self, peak: Peak) -> Line:
        """Where the objective, taken as linear, is halfway from a peak down to the best value."""
        step, scale = self.spline.step / 2**20, self.cover.scale
        rise = (self.spline(peak.S + step) - self.spline(peak.S - step)) / (2 * step)
        a, b = (int(peak.sign * slope * scale) for slope in (-peak.slope, rise))
        return a, b, int((a * peak.T + b * peak.S - scale * (peak.bound - self.best) / 2) * scale)

    def _edge_line(self, peak: Peak, outer: Outline, inner: Outline) -> Line | None:
        """The parallel to a peak's edge that is halfway to the inner hull."""
        side = int(outer.height(0, peak.T) + outer.height(1, peak.T) < 2 * peak.S)
        if len(outer.sides[side]) < 2:
            return None
        i = max(bisect_left(outer.abscissae[side], peak.T), 1)
        v, w = outer.sides[side][i - 1 : i + 1]
        sign, scale = 2 * side - 1, self.cover.scale
        a, b = int(sign * scale * (v[1] - w[1])), int(sign * scale * (w[0] - v[0]))
        near = min(max(peak.T, inner.span[0]), inner.span[1])
        edge, reached = a * v[0] + b * v[1], a * near + b * inner.height(side, near)
        return a, b, int(((edge + reached) / 2 * scale).ceil())
