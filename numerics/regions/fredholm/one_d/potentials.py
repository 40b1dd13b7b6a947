"""Models of f = g * (polynomial densities on cells), on the whole line."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from flint import arb, arb_poly

from ....deadline import checkpoint
from ....enclosure.taylor_models import (
    TERMS,
    ZERO,
    bell_terms,
    exponential,
    exponential_remainder,
    legendre,
    mirrored,
    plus_minus,
    tidy,
    total,
)
from ...kernels.radial import Gaussian, Sobolev
from ...rigorous.sweep import Source, sweeps
from .mesh import Cell

WIDE = 16
"""On a cell with a larger sigma radius, the decays from its ends are bounded rather than expanded."""
GAUSSIAN_REACH = 12


@dataclass(frozen=True, eq=False)
class Piece:
    """f on [lo, hi]: a model, plus exp(-z) times a polynomial in z = sigma (distance) from either end."""

    lo: float
    hi: float
    model: arb_poly
    from_lo: arb_poly = field(default_factory=arb_poly)
    from_hi: arb_poly = field(default_factory=arb_poly)


def decay_maxima(decay: arb_poly) -> list[arb]:
    """The maximum over z >= 0 of each term's |c| z^i exp(-z)."""
    return [term.abs_upper() * (i / arb.const_e()) ** i for i, term in enumerate(decay.coeffs())]


def _gaps(cells: list[Cell]) -> list[tuple[float, float]]:
    """Before each cell, and after the last. Some are empty."""
    return list(zip([-math.inf, *(c.hi for c in cells)], [*(c.lo for c in cells), math.inf], strict=True))


def sobolev(
    kernel: Sobolev, peak: arb, cells: list[Cell], densities: list[arb_poly]
) -> tuple[list[arb_poly], list[Piece]]:
    """f on each cell, and on the pieces between them."""
    sigma, gaps = kernel.sigma, _gaps(cells)
    sources = [
        Source((arb(hi) - lo) * sigma if lo > -math.inf else ZERO, cell.radius * sigma, density)
        for (lo, hi), cell, density in zip(gaps, cells, densities, strict=False)
    ]
    left, right = sweeps(kernel.k, peak, sources)
    models = [
        _joined(a.entering, b.entering, radius, density.length(), a.steady + mirrored(b.steady))
        for (_, radius, density), a, b in zip(sources, left, right, strict=True)
    ]
    from_lo, from_hi = [arb_poly(), *(a.leaving for a in left)], [*(b.leaving for b in right), arb_poly()]
    sides = zip(gaps, from_lo, from_hi, strict=True)
    return models, [_between(sigma, lo, hi, a, b) for (lo, hi), a, b in sides if lo < hi]


def _between(sigma: float, lo: float, hi: float, from_lo: arb_poly, from_hi: arb_poly) -> Piece:
    """Across a short gap the two decays may nearly cancel, so they are added in balls."""
    if sigma * (hi - lo) > 2:
        return Piece(lo, hi, arb_poly(), from_lo, from_hi)
    return Piece(lo, hi, _joined(from_lo, from_hi, (arb(hi) - lo) * sigma / 2, 8, arb_poly()))


def _joined(from_lo: arb_poly, from_hi: arb_poly, radius: arb, degree: int, steady: arb_poly) -> arb_poly:
    """A model of a polynomial plus the decays from the two ends of a cell."""
    if radius.is_zero():
        return tidy(steady + from_lo[0] + from_hi[0])
    if not radius < WIDE:
        return tidy(steady + plus_minus(total(decay_maxima(from_lo) + decay_maxima(from_hi))))
    count, z = degree + 20 + int(4 * float(radius)), arb_poly([radius, radius])
    rest = plus_minus(exponential_remainder(radius, count))
    falling = (arb_poly(exponential(-radius, count)) + rest) * (-radius).exp()
    return tidy(steady + from_lo(z) * falling + mirrored(from_hi(z) * falling))


def gaussian(
    kernel: Gaussian, peak: arb, cells: list[Cell], densities: list[arb_poly]
) -> tuple[list[arb_poly], list[Piece]]:
    """f on each cell and between them, by a fast Gauss transform on clusters of radius about sigma."""
    sigma = kernel.sigma
    near, far = _margins(cells, sigma)
    spans = [(cell.lo, cell.hi) for cell in cells]
    sources = _clusters(spans, sigma)
    factorials = [arb.fac_ui(n) for n in range(TERMS)]
    powers = arb_poly([ZERO if n % 2 else 1 / arb(n + 1) for n in range(2 * TERMS)])
    moments, masses = [], []
    for source in sources:
        series = arb_poly()
        for i, (offset, radius) in source.members.items():
            scales = exponential(-radius, TERMS)
            own = arb_poly([a * b for a, b in zip(_correlate(powers, densities[i]), scales, strict=False)])
            series += (own * arb_poly(exponential(-offset, TERMS))).truncate(TERMS)
        moments.append(series)
        masses.append(sum((total(legendre(densities[i])) for i in source.members), ZERO))
    beyond = plus_minus(peak * sum(masses, ZERO) * arb(-(GAUSSIAN_REACH**2) / 2).exp())
    starts, ends = [source.lo for source in sources], [source.hi for source in sources]

    def within_reach(lo: float, hi: float) -> range:
        reach = GAUSSIAN_REACH * sigma * (1 + 1e-9)
        lo, hi = math.nextafter(lo - reach, -math.inf), math.nextafter(hi + reach, math.inf)
        return range(bisect_left(ends, lo), bisect_right(starts, hi))

    def expand(target: _Cluster) -> arb_poly:
        checkpoint()
        terms, rest = [ZERO] * TERMS, ZERO
        for j in within_reach(target.lo, target.hi):
            derivatives = map(
                arb.__mul__, bell_terms((target.middle - sources[j].middle) / sigma, arb(1)), factorials
            )
            terms = list(map(arb.__add__, terms, _correlate(arb_poly(list(derivatives)), moments[j])))
            rest += masses[j] * (target.radius + sources[j].radius) ** TERMS
        # A derivative of even order n is largest at 0, where it is (n - 1)!! <= sqrt(n!).
        series = arb_poly(list(map(arb.__truediv__, terms, factorials)))
        return (series + plus_minus(rest / arb.fac_ui(TERMS).sqrt())) * peak + beyond

    def models(clusters: list[_Cluster]) -> list[arb_poly]:
        pairs = zip(clusters, map(expand, clusters), strict=True)
        return [tidy(series(arb_poly(list(place)))) for c, series in pairs for place in c.members.values()]

    pieces = [Piece(*span, model) for span, model in zip(near, models(_clusters(near, sigma)), strict=True)]
    return models(sources), pieces + [Piece(lo, hi, arb_poly([beyond])) for lo, hi in far]


def _correlate(a: arb_poly, b: arb_poly) -> list[arb]:
    """The sums over m of a[n + m] b[m], for each n below TERMS."""
    terms = (a * arb_poly(b.coeffs()[::-1])).right_shift(max(b.degree(), 0)).truncate(TERMS).coeffs()
    return terms + [ZERO] * (TERMS - len(terms))


@dataclass(frozen=True, eq=False)
class _Cluster:
    lo: float
    hi: float
    middle: arb
    radius: arb
    """In units of sigma."""
    members: dict[int, tuple[arb, arb]]
    """Each one's offset and radius, in units of sigma."""


def _clusters(spans: list[tuple[float, float]], sigma: float) -> list[_Cluster]:
    groups: list[list[int]] = []
    for i, (_, hi) in enumerate(spans):
        if not groups or hi - spans[groups[-1][0]][0] > 2.01 * sigma:
            groups.append([])
        groups[-1].append(i)
    clusters = []
    for group in groups:
        lo, hi = spans[group[0]][0], spans[group[-1]][1]
        middle = (arb(lo) + hi) / 2
        ends = {i: (arb(spans[i][0]), spans[i][1]) for i in group}
        members = {i: (((a + b) / 2 - middle) / sigma, (b - a) / 2 / sigma) for i, (a, b) in ends.items()}
        clusters.append(_Cluster(lo, hi, middle, (hi - middle) / sigma, members))
    return clusters


def _margins(cells: list[Cell], sigma: float) -> tuple[list[tuple[float, float]], list[tuple[float, float]]]:
    """The gaps, as short intervals within the kernel's reach of a cell and long ones beyond it."""
    near: list[tuple[float, float]] = []
    far: list[tuple[float, float]] = []
    reach = GAUSSIAN_REACH * sigma * (1 + 1e-9)
    for lo, hi in _gaps(cells):
        a = math.nextafter(lo + reach, math.inf) if lo > -math.inf else lo
        b = math.nextafter(hi - reach, -math.inf) if hi < math.inf else hi
        if a < b:
            far.append((a, b))
        for start, end in ((lo, a), (b, hi)) if a < b else ((lo, hi),):
            if start < end:
                count = min(math.ceil((end - start) / (2.005 * sigma)), 2 * GAUSSIAN_REACH)
                near += pairwise(np.unique(np.linspace(start, end, count + 1)).tolist())
    return near, far
