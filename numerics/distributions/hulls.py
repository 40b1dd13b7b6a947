"""The largest |L_t f(S) - f(T)| over a convex set K that is known only from outside and from inside.

K is cut into strips of T. On a strip f is a line give or take a little, so the largest value on the outer
hull is at a vertex or a knot, and is found exactly. A strip is halved while f's play is what keeps it
open; after that, the cells that hold the outer hull away from the inner one are split.
"""

from __future__ import annotations

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from ..curves import Chord, Curve
from ..deadline import checkpoint
from ..enclosure.balls import fmpq
from .pictures import Cell, RationalSpline, middle
from .polygons import Mixture, Outline, Polygon, Vertex, crossings

WATCHED_EDGES = 8


@dataclass(frozen=True)
class Cover:
    """K from outside, as cells, and the means to improve on them."""

    cells: list[Cell]
    split: Callable[[Cell], list[Cell]]
    pair: Callable[[Vertex], Vertex]
    """Takes what a cell's vertex carries to a grid point of K, and the point of Omega's shadow that gives it."""
    scale: int
    blur: Callable[[], fmpq]
    """How far the true S may be from the cells, beyond one unit of the grid."""


class Search:
    """A branch and bound that closes in on the maximum from both sides."""

    def __init__(self, cover: Cover, f: Curve, spline: RationalSpline, reach: fmpq, cuts: list[fmpq]) -> None:
        self.cover, self.f, self.spline, self.cuts = cover, f, spline, cuts
        self.cells = dict.fromkeys(cover.cells)
        self.best = self.settled = fmpq(-1)
        """The largest value seen on the inner hull, and the largest bound of a closed strip."""
        self.mixture: Mixture = []
        """Points of the shadow, with weights that give ``best``."""
        self.work = 0
        self._inside: Polygon = []
        self._seen: set[Vertex] = set()
        self._order = count()
        self._strips: list[tuple[fmpq, int, fmpq, fmpq, Chord | None]] = []
        self._push(fmpq(2) ** (2**17), -reach, reach)

    @property
    def upper(self) -> fmpq:
        """A rigorous bound on the maximum."""
        return max(self.settled, -self._strips[0][0] if self._strips else self.settled) + self._padding

    @property
    def _padding(self) -> fmpq:
        return self.spline.distance + self.spline.lipschitz * (self.cover.blur() + fmpq(1, self.cover.scale))

    def run(self, tol: fmpq, budget: int) -> None:
        """Close every strip to within the tolerance, or stop when nothing helps or the budget is spent."""
        while True:
            checkpoint()
            outer = Outline.of((vertex for cell in self.cells for vertex in cell.cover), self.cover.scale)
            inner = self._grown_inside(outer)
            places = self._sweep(outer, inner, max(tol, self._padding), budget)
            self.work += len(self.cells) // 64
            if not places or self.work > budget or not self._refine(places, outer, inner):
                return

    def _push(self, bound: fmpq, lo: fmpq, hi: fmpq, chord: Chord | None = None) -> None:
        heapq.heappush(self._strips, (-bound, -next(self._order), lo, hi, chord))

    def _try(self, T: fmpq, S: fmpq, mixture: Callable[[], Mixture]) -> None:
        if (value := abs(self.spline(S) - self.f.near(T))) > self.best:
            self.best, self.mixture = value, [(weight, vertex[2]) for weight, vertex in mixture()]

    def _grown_inside(self, outer: Outline) -> Outline:
        """The inner hull, with the true pairs behind the outer hull's vertices."""
        scale = self.cover.scale
        for y in dict.fromkeys(vertex[2] for side in outer.sides for vertex in side):
            if y not in self._seen:
                self._seen.add(y)
                self._inside.append(point := self.cover.pair(y))
                self._try(
                    fmpq(point[0], scale), fmpq(point[1], scale), lambda point=point: [(fmpq(1), point)]
                )
        inner = Outline.of(self._inside, scale)
        self._inside = [(int(T * scale), int(S * scale), y) for side in inner.sides for T, S, y in side]
        return inner

    def _peak(self, polygon: Polygon, chord: Chord) -> tuple[fmpq, fmpq, fmpq]:
        """A bound on the objective over a part of a strip, and the (T, S) that gives it."""
        gaps = [(self.spline(S) - chord.line(T), T, S) for T, S in crossings(polygon, self.spline.step)]
        self.work += 1 + len(gaps) // 16
        high, low = max(gaps), min(gaps)
        return max((high[0] + chord.below, *high[1:]), (chord.above - low[0], *low[1:]))

    def _sweep(self, outer: Outline, inner: Outline, tol: fmpq, budget: int) -> list[tuple[fmpq, fmpq]]:
        """Work on the highest strips, and give the places at which only a better outer hull can help."""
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
            bound, T, S = self._peak(outer.strip(lo, hi), chord)
            bound = min(bound, -stale)
            if bound > self.best + tol and (within := inner.strip(lo, hi)):
                place = self._peak(within, chord)[1:]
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
                waiting.append((bound, lo, hi, chord, (T, S)))
        for *strip, _ in waiting:
            self._push(*strip)
        return [place for bound, *_, place in waiting if bound > self.best + tol]

    def _refine(self, places: list[tuple[fmpq, fmpq]], outer: Outline, inner: Outline) -> bool:
        """Split the cells whose vertices hold up these places. False if none of them can be split."""
        chosen = dict.fromkeys(vertex[3] for place in places for _, vertex in outer.mixture(*place))
        chosen |= dict.fromkeys(self._runners_up(places[:WATCHED_EDGES], outer, inner))
        changed = False
        for cell in chosen:
            checkpoint()
            del self.cells[cell]
            parts = self.cover.split(cell)
            self.cells |= dict.fromkeys(parts)
            changed |= parts != [cell]
            self.work += 4
        return changed

    def _runners_up(self, places: list[tuple[fmpq, fmpq]], outer: Outline, inner: Outline) -> list[Cell]:
        """Cells that lie just under the same edges, and would otherwise surface one round at a time."""
        if len(outer.sides[0]) < 2:
            return []
        cells = list(self.cells)
        for cell in cells:
            if cell.floats is None:
                cell.floats = np.array(
                    [(T / self.cover.scale, S / self.cover.scale) for T, S, *_ in cell.cover]
                )
        points = np.concatenate([cell.floats for cell in cells])
        firsts = np.cumsum([0, *(len(cell.cover) for cell in cells[:-1])])
        found = []
        for T, S in places:
            side = int(outer.height(0, T) + outer.height(1, T) < 2 * S)
            i = max(bisect_left(outer.abscissae[side], T), 1)
            a, b = outer.sides[side][i - 1 : i + 1]
            slope, sign = (b[1] - a[1]) / (b[0] - a[0]), 2 * side - 1
            near = min(max(T, inner.span[0]), inner.span[1])
            room = sign * (a[1] + slope * (near - a[0]) - inner.height(side, near))
            heights = sign * (points[:, 1] - float(slope) * points[:, 0] - float(a[1] - slope * a[0]))
            reaches = np.maximum.reduceat(heights, firsts)
            if float(room) > 1e-14 * np.abs(heights).max():
                top = np.argsort(-reaches, kind="stable")[: 4 + len(cells) // 32]
                found += [cells[k] for k in top if reaches[k] > -float(room) / 2]
        return found
