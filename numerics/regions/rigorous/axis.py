"""The mean of a radial function of x - y, for x and y in one axis of two weighted boxes."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import acb, arb

from ...deadline import checkpoint
from ...enclosure.integrals.arb_integral import arb_integral
from ...enclosure.number import ball
from ...enclosure.taylor_models import plus_minus
from ..model.exact_regions import Side
from .profiles import Profile, bell

Mean = Callable[[Profile], arb]


class Factor(NamedTuple):
    """A unit Dirac mass or dx on a side, times exp(-(x - centre)^2 / (2 width^2)) if it has a width."""

    side: Side
    centre: Fraction = Fraction(0)
    width: Fraction | None = None

    def density(self, x: Fraction) -> arb:
        return arb(1) if self.width is None else ball(-(((x - self.centre) / self.width) ** 2) / 2).exp()

    def mass(self) -> arb:
        lo, hi = self.side
        if self.side.flat:
            return self.density(self.side.ends[0])
        if self.width is None:
            return ball(self.side.length)
        profile = bell(ball(1 / (2 * self.width**2)).sqrt())

        def beyond(x: Fraction | None, sign: int) -> arb:
            return arb(0) if x is None else profile(1, ball(sign * (x - self.centre)))

        if lo is not None and lo > self.centre:
            return beyond(lo, 1) - beyond(hi, 1)
        if hi is not None and hi < self.centre:
            return beyond(hi, -1) - beyond(lo, -1)
        return 2 * profile(1, arb(0)) - beyond(lo, -1) - beyond(hi, 1)

    def truncated(self, bits: int) -> tuple[Factor, arb]:
        """The factor on a bounded side, and the negligible mass that this leaves out."""
        lo, hi = self.side
        if self.width is None:
            return self, arb(0)
        mode = self.centre if lo is None else max(lo, self.centre)
        mode = mode if hi is None else min(hi, mode)
        reach = self.width * math.ceil(math.sqrt(2 * bits))
        left = mode - reach if lo is None else max(lo, mode - reach)
        right = mode + reach if hi is None else min(hi, mode + reach)
        cut = [side for side in (Side(lo, left), Side(right, hi)) if not side.flat]
        lost = sum((self._replace(side=side).mass() for side in cut), arb(0))
        return self._replace(side=Side(left, right)), lost


def gap(a: Side, b: Side) -> Fraction:
    """The distance between two sides."""
    gaps = [lo - hi for lo, hi in ((a.lo, b.hi), (b.lo, a.hi)) if lo is not None and hi is not None]
    return max(Fraction(0), *gaps) if gaps else Fraction(0)


def pair_mean(a: Factor, b: Factor, bits: int) -> Mean:
    """The integral of a profile at |x - y| against both factors. The profile must lie in [0, 1]."""
    a, b = (a, b) if a.side.flat else (b, a)  # a flat factor comes first
    if all(factor.width is None or factor.side.flat for factor in (a, b)):
        return _closed_form(a, b)
    return _quadrature(a, b, bits)


def _closed_form(a: Factor, b: Factor) -> Mean:
    """Differences of the profile's tails. What grows with the distance cancels in rationals, not in balls."""
    (p, q), (r, s) = a.side.ends, b.side.ends
    if b.side.flat:
        order, whole, terms = 0, 0, [(p - r, 1)]
    elif a.side.flat:
        terms = [(u, -sign if u > 0 else sign) for u, sign in ((s - p, 1), (r - p, -1))]
        order, whole = 1, -sum(sign for _, sign in terms)
    else:
        order, whole = 2, 2 * max(min(q, s) - max(p, r), 0)
        terms = [(q - r, 1), (p - s, 1), (p - r, -1), (q - s, -1)]
    scale = math.prod(factor.mass() for factor in (a, b) if factor.side.flat)
    balls = [(order, abs(ball(u)), sign) for u, sign in terms] + ([(1, arb(0), ball(whole))] if whole else [])
    return lambda profile: scale * sum((c * profile(n, u) for n, u, c in balls), arb(0))


def _quadrature(a: Factor, b: Factor, bits: int) -> Mean:
    """Integrate against the density of x - y, which is entire between the differences of the ends."""
    masses = a.mass(), b.mass()
    (a, lost_a), (b, lost_b) = a.truncated(bits), b.truncated(bits)
    lost = plus_minus(lost_a * masses[1] + lost_b * masses[0])
    (p, q), (r, s) = a.side.ends, b.side.ends
    breaks = {p - s, p - r, q - s, q - r} | ({Fraction(0)} if p - s < 0 < q - r else set())
    pieces = [
        (*sorted((abs(lo), abs(hi))), _density(a, b, (lo + hi) / 2)) for lo, hi in pairwise(sorted(breaks))
    ]
    tolerance = arb(2) ** -(bits // 2)

    def mean(profile: Profile) -> arb:
        total = lost
        for near, far, density in pieces:
            checkpoint()
            least, end = profile(0, ball(near)) * tolerance * tolerance, far
            while profile(0, ball(half := (near + end) / 2)) < least:  # skip where the profile has died
                end = half
            if end < far:
                total += plus_minus(profile(0, ball(end)) * masses[0] * masses[1])
            total += _integral(density, profile, near, end, tolerance)
        return total

    return mean


def _integral(density: Callable[[acb], acb], profile: Profile, lo: Fraction, hi: Fraction, tol: arb) -> arb:
    def integrand(u: acb, _analytic: bool) -> acb:  # entire, so the flag asks nothing of it
        return density(u) * profile(0, u)

    size = arb(0)
    for share in (Fraction(1, 16), Fraction(1, 2), Fraction(15, 16)):
        size = size.max(integrand(acb(ball(lo + share * (hi - lo))), False).abs_upper())
    return arb_integral(integrand, ball(lo), ball(hi), rel_tol=tol, abs_tol=tol * size * ball(hi - lo)).real


def _density(a: Factor, b: Factor, inside: Fraction) -> Callable[[acb], acb]:
    """The density of x - y on the piece that holds ``inside``, as a function of |x - y|."""
    (p, q), (r, s) = a.side.ends, b.side.ends
    sign = 1 if inside > 0 else -1
    rate_a, rate_b = (Fraction(0) if each.width is None else 1 / (2 * each.width**2) for each in (a, b))
    if a.side.flat:
        scale, rate, offset = a.mass(), ball(rate_b), ball(p - b.centre)
        return lambda distance: scale * (-rate * _square(offset - sign * distance)).exp()
    # The two bumps multiply to one in x, whose centre moves with u = x - y.
    total = rate_a + rate_b
    centre, drift = (rate_a * a.centre + rate_b * b.centre) / total, rate_b / total
    ends = [
        (p, 0) if p > r + inside else (r, 1),
        (q, 0) if q < s + inside else (s, 1),
    ]
    # On the side of the bump where both ends lie, the tails are small and their difference is accurate.
    turn = 1 if sum(end - centre + (moves - drift) * inside for end, moves in ends) > 0 else -1
    (lo, lo_slope), (hi, hi_slope) = (
        (ball(turn * (end - centre)), ball(turn * sign * (moves - drift))) for end, moves in ends[::turn]
    )
    profile, rate, offset = bell(ball(total).sqrt()), ball(rate_a * drift), ball(a.centre - b.centre)
    return lambda distance: (
        (-rate * _square(offset - sign * distance)).exp()
        * (profile(1, lo + lo_slope * distance) - profile(1, hi + hi_slope * distance))
    )


def _square(z: acb) -> acb:
    return z * z
