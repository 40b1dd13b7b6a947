"""Models of f = g * (polynomial densities on cells), on the whole line."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from flint import arb, arb_poly

from .....theory.regions.green import sobolev_polynomial
from ....deadline import checkpoint
from ....enclosure.number import ball
from ....enclosure.taylor_models import TERMS, UNIT, ZERO, bell_terms, exponential, legendre, tidy, total
from ...kernels.radial import Gaussian, Sobolev
from .mesh import Cell

WIDE = 16
"""On a cell with a larger sigma radius, the waves from its ends are bounded rather than expanded."""
GAUSSIAN_REACH = 12


@dataclass(frozen=True, eq=False)
class Stretch:
    """f on [lo, hi]: a model, plus exp(-z) times a polynomial in z = sigma (distance) from either end."""

    lo: float
    hi: float
    model: arb_poly
    from_lo: arb_poly = field(default_factory=arb_poly)
    from_hi: arb_poly = field(default_factory=arb_poly)


def wave_sizes(wave: arb_poly) -> list[arb]:
    """The maximum over z >= 0 of each term's |c| z^i exp(-z)."""
    return [term.abs_upper() * (i / arb.const_e()) ** i for i, term in enumerate(wave.coeffs())]


def _mirrored(model: arb_poly) -> arb_poly:
    return arb_poly([-term if n % 2 else term for n, term in enumerate(model.coeffs())])


def _gaps(cells: list[Cell]) -> list[tuple[float, float]]:
    """Before each cell, and after the last. Some are empty."""
    return list(zip([-math.inf, *(c.hi for c in cells)], [*(c.lo for c in cells), math.inf], strict=True))


def sobolev(
    kernel: Sobolev, peak: arb, cells: list[Cell], densities: list[arb_poly]
) -> tuple[list[arb_poly], list[Stretch]]:
    """f on each cell, and on the stretches between them: what comes from the left, plus its mirror image."""
    # The n-th is the polynomial of the kernel's n-fold integral out to infinity.
    integrals = [arb_poly([peak * ball(c) for c in sobolev_polynomial(1, kernel.k)])]
    for _ in range(max(density.length() for density in densities)):
        terms = integrals[-1].coeffs()
        for i in reversed(range(kernel.k - 1)):
            terms[i] += (i + 1) * terms[i + 1]
        integrals.append(arb_poly(terms))
    ends = [(cell.lo, cell.hi) for cell in cells]
    left, forward = _sweep(kernel.sigma, integrals, ends, densities)
    mirror = [(-hi, -lo) for lo, hi in reversed(ends)]
    right, backward = _sweep(kernel.sigma, integrals, mirror, [_mirrored(d) for d in reversed(densities)])
    models = [tidy(a + _mirrored(b)) for a, b in zip(left, reversed(right), strict=True)]
    sides = zip(_gaps(cells), [arb_poly(), *forward], [*reversed(backward), arb_poly()], strict=True)
    return models, [_between(kernel.sigma, lo, hi, a, b) for (lo, hi), a, b in sides if lo < hi]


def _between(sigma: float, lo: float, hi: float, from_lo: arb_poly, from_hi: arb_poly) -> Stretch:
    """Across a short gap the two waves may nearly cancel, so they are added in balls."""
    if sigma * (hi - lo) > 2:
        return Stretch(lo, hi, arb_poly(), from_lo, from_hi)
    radius = (arb(hi) - lo) * sigma / 2
    return Stretch(lo, hi, tidy(_wave_model(from_lo, radius, 8) + _mirrored(_wave_model(from_hi, radius, 8))))


def _sweep(
    sigma: float, integrals: list[arb_poly], ends: list[tuple[float, float]], densities: list[arb_poly]
) -> tuple[list[arb_poly], list[arb_poly]]:
    """The potential of the mass to the left of x on each cell, and the wave that leaves each cell.

    Integration by parts ends, since the densities are polynomials. It leaves a polynomial, and a wave
    exp(-z) (polynomial in z) from each end of the cell.
    """

    def moved(wave: arb_poly, z: arb) -> arb_poly:
        return wave if z.is_zero() else wave(arb_poly([z, 1])) * (-z).exp()

    wave, position, models, leaving = arb_poly(), ends[0][0], [], []
    start, end = arb(-1), arb(1)
    for (lo, hi), density in zip(ends, densities, strict=True):
        checkpoint()
        wave, position = moved(wave, (arb(lo) - position) * sigma), hi
        if lo == hi:  # a point's own term is shared between the two sweeps
            models.append(arb_poly([wave[0] + density[0] * integrals[0][0] / 2]))
            wave += integrals[0] * density[0]
        else:
            radius = (arb(hi) - lo) * sigma / 2
            term, step, steady, outgoing = density * (0.5 / radius), -1 / radius, arb_poly(), arb_poly()
            for integral in integrals[1 : density.length() + 1]:
                steady += term * integral[0]
                wave -= integral * term(start)
                outgoing += integral * term(end)
                term = term.derivative() * step
            models.append(steady + _wave_model(wave, radius, density.length()))
            wave = moved(wave, 2 * radius) + outgoing
        leaving.append(wave)
    return models, leaving


def _wave_model(wave: arb_poly, radius: arb, degree: int) -> arb_poly:
    if not radius < WIDE:
        return arb_poly([UNIT * total(wave_sizes(wave))])
    count = degree + 20 + int(4 * float(radius))
    decay = exponential(-radius, count) * (-radius).exp() + UNIT * radius**count / arb.fac_ui(count)
    return wave(arb_poly([radius, radius])) * decay


def gaussian(
    kernel: Gaussian, peak: arb, cells: list[Cell], densities: list[arb_poly]
) -> tuple[list[arb_poly], list[Stretch]]:
    """f on each cell and between them, by Taylor series between clusters of radius at most about sigma."""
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
            scales = exponential(-radius, TERMS).coeffs()
            own = arb_poly([a * b for a, b in zip(_correlate(powers, densities[i]), scales, strict=False)])
            series += (own * exponential(-offset, TERMS)).truncate(TERMS)
        moments.append(series)
        masses.append(sum((total(legendre(densities[i])) for i in source.members), ZERO))
    beyond = UNIT * peak * sum(masses, ZERO) * arb(-(GAUSSIAN_REACH**2) / 2).exp()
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
        series = (
            arb_poly(list(map(arb.__truediv__, terms, factorials))) + UNIT * rest / arb.fac_ui(TERMS).sqrt()
        )
        return series * peak + beyond

    def models(clusters: list[_Cluster]) -> list[arb_poly]:
        pairs = zip(clusters, map(expand, clusters), strict=True)
        return [tidy(series(arb_poly(list(place)))) for c, series in pairs for place in c.members.values()]

    stretches = [
        Stretch(*span, model) for span, model in zip(near, models(_clusters(near, sigma)), strict=True)
    ]
    return models(sources), stretches + [Stretch(lo, hi, arb_poly([beyond])) for lo, hi in far]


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
