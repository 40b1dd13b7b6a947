"""g, beta of equation (11) and K of equation (12), enclosed to a relative accuracy."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, product
from typing import Any

from flint import arb

from ....theory.errors import InputError
from ....theory.notation import read_number
from ....theory.scalars import read_count
from ...enclosure import Enclosure
from ...enclosure.arithmetic.balls import MAX_BITS, precision
from ...enclosure.number import ball
from ..kernels.radial import Gaussian, Sobolev
from ..model.exact_regions import Region, common_dimension, point
from .axis import Factor, gap, pair_mean
from .profiles import Profile, line_profile, peak, shape, sobolev_mean

BITS = 64
MOST_GUARD_BITS = 2**14


def green(kernel: Gaussian | Sobolev, r: Any, d: int, *, bits: int = BITS) -> Enclosure:
    """g at the distance r in dimension d.

    >>> from lemmata.numerics.regions.rigorous import Sobolev
    >>> round(float(green(Sobolev(k=2), 1, d=2)), 12)
    0.047898255484
    """
    if (distance := read_number(r)) < 0:
        raise InputError(f"a distance cannot be negative, as {r} is")
    kernel = kernel.exact()
    return _accurately(lambda work: peak(kernel, d, work) * shape(kernel, ball(distance), d), bits)


def kernel_mean(kernel: Gaussian | Sobolev, a: Region, b: Region, *, bits: int = BITS) -> Enclosure:
    """K(a, b), within 2^-bits of its size unless that is below 10^-39456.

    A Sobolev kernel under a mixture in d >= 2 needs a quadrature inside a quadrature, and takes seconds.

    >>> from lemmata.numerics.regions.rigorous import Gaussian, box
    >>> round(float(kernel_mean(Gaussian("0.8"), box(0, 1), box("1.5", "2.5"))), 12)
    0.222312455542
    """
    return _kernel_mean(kernel.exact(), a, b, bits)


def beta(kernel: Gaussian | Sobolev, region: Region, x: Any, *, bits: int = BITS) -> Enclosure:
    """beta(region, x)."""
    return kernel_mean(kernel, region, point(x), bits=bits)


def gram(kernel: Gaussian | Sobolev, regions: Sequence[Region], *, bits: int = BITS) -> list[list[Enclosure]]:
    """The matrix of K between the regions."""
    lower = [[kernel_mean(kernel, a, b, bits=bits) for b in regions[: i + 1]] for i, a in enumerate(regions)]
    return [[lower[max(i, j)][min(i, j)] for j in range(len(lower))] for i in range(len(lower))]


def mass(region: Region, *, bits: int = BITS) -> Enclosure:
    """The total of a region's measure. It is exact under a constant weight."""
    if isinstance(region.weight, Fraction):
        return Enclosure.of(region.weight)
    return _accurately(lambda _: sum((c * _mass(factors) for c, factors in _atoms(region)), arb(0)), bits)


def weight_at(region: Region, x: Any, *, bits: int = BITS) -> Enclosure:
    """The region's weight function at x."""
    return mass(point(x, region.weight), bits=bits)


@lru_cache(4096)
def _kernel_mean(kernel: Gaussian | Sobolev, a: Region, b: Region, bits: int) -> Enclosure:
    d = common_dimension((a, b))

    def compute(work: int) -> arb:
        pairs = product(_atoms(a), _atoms(b))
        return peak(kernel, d, work) * sum(
            (p * q * _atom_mean(kernel, x, y, work) for (p, x), (q, y) in pairs), arb(0)
        )

    return _accurately(compute, bits)


def _atom_mean(kernel: Gaussian | Sobolev, a: list[Factor], b: list[Factor], work: int) -> arb:
    """The mean of g / g(0) between two product measures."""
    d, pairs = len(a), list(zip(a, b, strict=True))

    def distance() -> arb:
        return ball(sum(gap(x.side, y.side) ** 2 for x, y in pairs)).sqrt()

    if all(factor.side.flat for factor in a + b):
        return _mass(a + b) * shape(kernel, distance(), d)
    counted = [(pair_mean(*pair, work), len(list(alike))) for pair, alike in groupby(pairs)]

    def mean(profile: Profile) -> arb:
        return math.prod((value for axis, n in counted for value in [axis(profile)] * n), start=arb(1))

    if d == 1 or isinstance(kernel, Gaussian):
        return mean(line_profile(kernel, work))
    return sobolev_mean(kernel, mean, d, float(distance().lower()) * (1 - 2**-40), _mass(a + b), work // 2)


def _atoms(region: Region) -> Iterator[tuple[arb, list[Factor]]]:
    for piece in region.pieces:
        if isinstance(region.weight, Fraction):
            yield ball(region.weight / region.volume), list(map(Factor, piece))
        else:
            for bump in region.weight:
                yield ball(bump.height / region.volume), list(map(Factor, piece, bump.centre, bump.widths))


def _mass(factors: list[Factor]) -> arb:
    return math.prod((factor.mass() for factor in factors), start=arb(1))


def _accurately(compute: Callable[[int], arb], bits: int) -> Enclosure:
    """Raise the working precision until a positive value is known well. Quadratures aim at half of it."""
    bits = read_count(bits, "bits")
    guard = 24
    while guard <= MOST_GUARD_BITS:
        with precision(work := 2 * bits + guard):
            value = compute(work)
            if value.rel_accuracy_bits() > bits + 1 or abs(value) < arb(2) ** -MAX_BITS:
                return Enclosure.of(value)
        guard *= 3
    raise InputError(
        f"the regions are so thin or so far apart that {guard // 3} spare bits cannot resolve them"
    )
