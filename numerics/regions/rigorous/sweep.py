"""The Sobolev kernel on the line, convolved with point masses and polynomial densities.

In the distance z times sigma, the kernel is a polynomial times exp(-z), here called a decay. Integration by
parts ends on a polynomial density, and leaves a polynomial and a decay from each end of its cell. So one pass
gathers the potential of all that lies to the left, and its mirror image the rest.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, arb_poly

from ...deadline import checkpoint
from ...enclosure.arithmetic.balls import current_bits
from ...enclosure.taylor_models import ONE, mirrored
from .profiles import sobolev_tails


class Source(NamedTuple):
    """A cell, which is a point if its radius is 0. Lengths are in z."""

    gap: arb
    """From the cell before it."""
    radius: arb
    density: arb_poly
    """For the uniform probability on [-1, 1]."""


class Potential(NamedTuple):
    """On a cell, that of the mass on one side: ``steady(s)``, plus the decay that enters from that side."""

    steady: arb_poly
    entering: arb_poly
    leaving: arb_poly
    """The decay from the cell's other end."""


def sweeps(k: int, peak: arb, sources: Sequence[Source]) -> tuple[list[Potential], list[Potential]]:
    """For each cell, the potential from the left, and that from the right as a function of -s."""
    count = max(source.density.length() for source in sources)
    tails = [tail * peak for tail in sobolev_tails(k, count, current_bits())]
    gaps = [*(source.gap for source in sources[1:]), arb(0)]
    image = [Source(gap, s.radius, mirrored(s.density)) for gap, s in zip(gaps, sources, strict=True)]
    return _sweep(tails, sources), _sweep(tails, image[::-1])[::-1]


def moved(decay: arb_poly, z: arb) -> arb_poly:
    """The same function, from an origin that lies this much further on."""
    return decay if z.is_zero() else decay(arb_poly([z, 1])) * (-z).exp()


def _sweep(tails: list[arb_poly], sources: Sequence[Source]) -> list[Potential]:
    decay, potentials, start = arb_poly(), [], -ONE
    for gap, radius, density in sources:
        checkpoint()
        entering = moved(decay, gap)
        if radius.is_zero():  # a point's own value is shared between the two sweeps
            steady, decay = density * (tails[0][0] / 2), entering + tails[0] * density[0]
        else:
            term, step, steady, outgoing = density * (0.5 / radius), -1 / radius, arb_poly(), arb_poly()
            for tail in tails[1 : density.length() + 1]:
                steady += term * tail[0]
                entering -= tail * term(start)
                outgoing += tail * term(ONE)
                term = term.derivative() * step
            decay = moved(entering, 2 * radius) + outgoing
        potentials.append(Potential(steady, entering, decay))
    return potentials
