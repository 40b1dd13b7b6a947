"""The two integrals in (29), for the Sobolev kernel and w = 1.

The L2 product of g(., x) and g(., z) is the Green's function of twice the order at x - z. So both integrals
are sums of that function's box kernel over the boxes in which two regions meet.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from ....theory.errors import InputError
from ....theory.regions.green import smoothness
from ...enclosure import Enclosure
from ..kernels.radial import Sobolev
from ..model.exact_regions import Region, common_dimension, overlap, volume
from .means import BITS, green, kernel_mean


def least_epsilon(kernel: Sobolev, regions: Sequence[Region], *, bits: int = BITS) -> Enclosure:
    """The integral of |k - k_m|^2. It is a difference, and accurate to ``bits`` in its terms."""
    twice, total = Sobolev(2 * kernel.k, kernel.exact_sigma), Enclosure.of(0)
    for a, b, shared, scale in _meetings(kernel, regions):
        ab, sa, sb = (kernel_mean(twice, *pair, bits=bits) for pair in ((a, b), (shared, a), (shared, b)))
        total += scale * (green(twice, 0, a.dimension, bits=bits) - sa - sb + ab)
    return total


def averaged_kernel_norm(kernel: Sobolev, regions: Sequence[Region], *, bits: int = BITS) -> Enclosure:
    """The square root of the integral of |k_m|^2."""
    twice = Sobolev(2 * kernel.k, kernel.exact_sigma)
    terms = (scale * kernel_mean(twice, a, b, bits=bits) for a, b, _, scale in _meetings(kernel, regions))
    return sum(terms, Enclosure.of(0)).sqrt()


def _meetings(
    kernel: Sobolev, regions: Sequence[Region]
) -> Iterator[tuple[Region, Region, Region, Fraction]]:
    """Two regions, a box in both, and the integral over it of the product of their densities."""
    smoothness(common_dimension(regions), kernel.k)
    for region in regions:
        if region.weight != 1 or any(side.flat for side in region.pieces[0]):
            raise InputError(f"the integrals of (29) need regions of positive volume and w = 1, not {region}")
    for a, b in product(regions, repeat=2):
        for pieces in product(a.pieces, b.pieces):
            if shared := overlap(*pieces):
                yield a, b, Region((shared,)), volume(shared) / (a.volume * b.volume)
