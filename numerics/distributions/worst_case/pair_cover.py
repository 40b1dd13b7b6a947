"""The plane set of the pairs (true inner function, inner network), covered by cells that can be split.

The cell of a polygon of size h is a convex hull that exceeds the true one by O(h^2), kinks included, since
it is cut exactly along them. Call everything here inside ``precision``.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from flint import fmpq, fmpq_poly

from ...curves import Curve
from ...deadline import checkpoint
from ...enclosure.algebra.rationals import rational
from ..splines import RationalSpline
from .cells import Cell
from .polygons import Polygon, Vertex, crossings, hull, slab
from .projections import Projection, middle

Pair = tuple[fmpq, fmpq]
ZERO = fmpq(0)
NOISE = 2**28  # in units of the grid: a band no thicker is rounding, or a sliver around a kink


def cuts_of(curve: Curve, reach: Fraction, bits: int) -> list[fmpq]:
    """Points on both sides of each kink, which leave smooth pieces and slivers between them."""
    sliver = reach / 2 ** (bits - 24)
    return sorted({rational(u + side * sliver) for u in curve.kinks(-reach, reach, bits) for side in (-1, 1)})


@dataclass(frozen=True)
class Ridge:
    """A polynomial in one linear form of the projection's coordinates, and its spline on the mesh of 1/N."""

    form: Pair
    poly: fmpq_poly
    N: int

    def chord(self, t: fmpq, k: int) -> fmpq:
        """The spline's line over cell k, at t."""
        low = self.poly(fmpq(k, self.N))
        return low + (t * self.N - k) * (self.poly(fmpq(k + 1, self.N)) - low)

    def chord_error(self, lo: fmpq, hi: fmpq) -> Pair:
        """Bounds on (chord - polynomial) / length^2, for any chord within an interval."""
        curvature = self.poly.derivative().derivative()
        first, *rest = curvature(fmpq_poly([(lo + hi) / 2, (hi - lo) / 2])).coeffs() or [ZERO]
        spread = sum(map(abs, rest), ZERO)
        return min(first - spread, ZERO) / 8, max(first + spread, ZERO) / 8


def along(form: Pair, polygon: Polygon) -> list[fmpq]:
    """A linear form at each vertex."""
    return [form[0] * vertex[0] + form[1] * vertex[1] for vertex in polygon]


@dataclass(frozen=True)
class Patch:
    """The points of a polygon of the projection at which Q lies in a window."""

    polygon: Polygon
    window: Pair
    features: Polygon
    """Vertices (q, p, y1, y2) around their pairs (q, p)."""
    overshoot: fmpq
    """How far those may lie beyond the true pairs."""
    cut: fmpq | None = None
    """Where to halve the window, if g's curvature loosens the cover more than that overshoot does."""


@dataclass(frozen=True)
class PairCover:
    """The map from the projection to (q, p) = (Q, its network), and on to (T, S) = (g(q), L_t g(p))."""

    projection: Projection
    constant: fmpq
    true_form: Pair
    network_form: Pair
    """The linear parts of q and of p."""
    ridges: Sequence[Ridge]
    g: Curve
    spline: RationalSpline
    reach: fmpq
    """A bound on |Q| on Omega."""
    cuts: list[fmpq]
    scale: int
    """The grid has this many points to a unit."""

    def cells(self) -> list[Cell]:
        """A first cover. Where Q is linear, it has a cell between each two knots of g's spline."""
        polygon, window = self.projection.polygon, (-self.reach, self.reach)
        for ridge in self.ridges:
            polygon = slab(polygon, ridge.form, -1, 1)
        if self.ridges:
            return self._covered([polygon], window)
        ts, step = along(self.true_form, polygon), self.spline.step
        first, last = (int(((self.constant + t) / step).floor()) for t in (min(ts), max(ts)))
        knots = [k * step - self.constant for k in range(first, last + 2)]
        return self._covered([slab(polygon, self.true_form, *ends) for ends in pairwise(knots)], window)

    def split(self, cell: Cell) -> list[Cell] | None:
        """Smaller cells in its place. A polygon is cut along the mesh while a line crosses it, then halved.

        Halving the window instead follows a level curve of Q without covering it in small polygons.
        """
        patch: Patch = cell.part
        if patch.cut is not None:
            windows = (patch.window[0], patch.cut), (patch.cut, patch.window[1])
            return [
                self._cell(replace(patch, window=w, features=slab(patch.features, (1, 0), *w)))
                for w in windows
            ]
        options = []
        for ridge in self.ridges:
            ts = along(ridge.form, patch.polygon)
            lo, hi = min(ts), max(ts)
            first, last = (lo * ridge.N).floor() + 1, (hi * ridge.N).ceil() - 1
            if lo < hi:
                cut = fmpq((first + last) // 2, ridge.N) if first <= last else middle(lo, hi)
                options.append((first <= last, hi - lo, ridge.form, lo, cut, hi))
        ts = along(self.true_form, patch.polygon)
        if (lo := min(ts)) < (hi := max(ts)):
            size = max(map(abs, self.true_form))
            options.append((False, (hi - lo) / size, self.true_form, lo, middle(lo, hi), hi))
        if not options:
            return None
        *_, form, lo, cut, hi = max(options, key=lambda option: option[:2])
        return self._covered(
            [slab(patch.polygon, form, lo, cut), slab(patch.polygon, form, cut, hi)], patch.window
        )

    def pair(self, y: Vertex) -> Vertex:
        """The grid point nearest to the pair of a point of the projection near y, and that point."""
        y = self.projection.admit(y)
        q, p = (self.constant + along(form, [y])[0] for form in (self.true_form, self.network_form))
        for ridge in self.ridges:
            (t,) = along(ridge.form, [y])
            q, p = q + ridge.poly(t), p + ridge.chord(t, int((t * ridge.N).floor()))
        return int((self.g.near(q) * self.scale).floor()), int((self.spline(p) * self.scale).floor()), y

    def _covered(self, polygons: list[Polygon], window: Pair) -> list[Cell]:
        patches = [
            self._patch(trimmed, window) for each in polygons if (trimmed := self.projection.trim(each))
        ]
        return [self._cell(patch) for patch in patches if patch.features]

    def _patch(self, polygon: Polygon, window: Pair) -> Patch:
        qs, ps = (
            [self.constant + t for t in along(form, polygon)] for form in (self.true_form, self.network_form)
        )
        alone, shared, meshed, gap = (
            [ZERO, ZERO] for _ in range(4)
        )  # the overshoot in q, in both, in p; p - q
        for ridge in self.ridges:
            ts, N = along(ridge.form, polygon), ridge.N
            lo, hi = min(ts), max(ts)
            first, last = int((lo * N).floor()), int((hi * N).ceil())
            start = ridge.poly(lo)
            slope = (ridge.poly(hi) - start) / (hi - lo) if lo < hi else ZERO
            chord = [start + slope * (t - lo) for t in ts]
            within = last - first <= 1
            line = [ridge.chord(t, first) for t in ts] if within else chord
            qs = [q + value for q, value in zip(qs, chord, strict=True)]
            ps = [p + value for p, value in zip(ps, line, strict=True)]
            here = ridge.chord_error(lo, hi)
            for side, error in enumerate(ridge.chord_error(fmpq(first, N), fmpq(last, N))):
                (alone if within else shared)[1 - side] -= here[side] * (hi - lo) ** 2
                meshed[side] += ZERO if within else error / N**2
                gap[side] += error / N**2
        features = [(q, p, *y) for q, p, y in zip(qs, ps, polygon, strict=True)]
        for overshoot, (dq, dp) in ((alone, (1, 0)), (shared, (1, 1)), (meshed, (0, 1))):
            if any(overshoot):
                features = hull((q + dq * e, p + dp * e, *y) for q, p, *y in features for e in overshoot)
        if self.ridges:
            features = slab(features, (-1, 1), *gap)
        overshoot = sum((hi - lo for lo, hi in (alone, shared, meshed)), ZERO)
        return Patch(polygon, window, slab(features, (1, 0), *window), overshoot)

    def _cell(self, patch: Patch) -> Cell:
        """The cover of a patch: outward in T, and to within a unit of the grid in S."""
        checkpoint()
        qs = [vertex[0] for vertex in patch.features]
        lo, hi = min(qs), max(qs)
        kinks = self.cuts[bisect_right(self.cuts, lo) : bisect_left(self.cuts, hi)]
        bands = [(self.g.chord(a, b), a, b) for a, b in pairwise([lo, *kinks, hi])]
        cell, points = Cell(), []
        for chord, a, b in bands:
            part = slab(patch.features, (1, 0), a, b) if kinks else patch.features
            for q, p, *y in crossings(part, self.spline.step):
                T, S = chord.line(q), int((self.spline(p) * self.scale).floor())
                points.append((int(((T - chord.below) * self.scale).floor()), S, tuple(y), cell))
                points.append((int(((T + chord.above) * self.scale).ceil()), S, tuple(y), cell))
        thickest, a, b = max(bands, key=lambda band: band[0].thickness)
        tolerable = max(abs(chord.slope) for chord, *_ in bands) * patch.overshoot + fmpq(NOISE, self.scale)
        curved = patch.overshoot and a < b and thickest.thickness > tolerable
        cell.part, cell.cover = replace(patch, cut=middle(a, b) if curved else None), hull(points)
        return cell
