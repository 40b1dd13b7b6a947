"""Functions on the line that are sums of polynomials times exponentials between rational breaks.

Every minimiser in one dimension is one. Everything here runs inside the caller's ``precision`` block.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import acb, acb_poly, arb

from ...enclosure.number import ball
from .profiles import ExactSobolev

Atom = tuple[Fraction, Fraction, arb]
"""The two ends of an interval or a point, and the mass that is spread evenly on it."""


class Term(NamedTuple):
    """polynomial(t) exp(rate t), where t is the distance past a piece's origin."""

    rate: acb
    polynomial: acb_poly

    def __call__(self, t: arb) -> acb:
        return self.polynomial(t) * (self.rate * t).exp()

    def derivative(self, plus: arb | int = 0) -> Term:
        """(D + plus) of it."""
        return Term(self.rate, self.polynomial.derivative() + self.polynomial * (self.rate + plus))

    def moved(self, by: arb) -> Term:
        """The same function, from an origin that lies this much further on."""
        return Term(self.rate, self.polynomial(acb_poly([by, 1])) * (self.rate * by).exp())

    def integral(self, lo: arb | None, hi: arb | None) -> acb:
        """Toward an infinite end, which is None, the term must decay."""
        rate, polynomial = self
        if lo is not None and hi is not None and not abs(rate * (hi - lo)) > 2**-10:
            length, coefficients = hi - lo, self.moved(lo).polynomial.coeffs()
            moments = (
                c * length**n / n * (rate * length).hypgeom_1f1(n, n + 1)
                for n, c in enumerate(coefficients, 1)
            )
            return sum(moments, acb(0))
        inverse = 1 / rate
        part = primitive = polynomial * inverse
        for _ in range(polynomial.degree()):
            part = part.derivative() * -inverse
            primitive += part
        whole = Term(rate, primitive)
        return (acb(0) if hi is None else whole(hi)) - (acb(0) if lo is None else whole(lo))


@dataclass(frozen=True, eq=False)
class Piecewise:
    """A real function: a sum of terms before, between and after the breaks.

    The terms of an outer piece share one real rate, at which they decay.
    """

    breaks: tuple[Fraction, ...]
    pieces: tuple[list[Term], ...]

    def origin(self, index: int) -> Fraction:
        return self.breaks[max(index - 1, 0)]

    def __call__(self, x: Fraction, *, from_left: bool = False) -> arb:
        index = (bisect_left if from_left else bisect_right)(self.breaks, x)
        t = ball(x - self.origin(index))
        return sum((term(t) for term in self.pieces[index]), acb(0)).real

    def derivative(self, plus: arb | int = 0) -> Piecewise:
        """(D + plus) of it, between the breaks."""
        return Piecewise(self.breaks, tuple([term.derivative(plus) for term in each] for each in self.pieces))

    def __sub__(self, other: Piecewise) -> Piecewise:
        breaks, pairs = self._beside(other)
        return Piecewise(breaks, tuple(a + [Term(rate, -p) for rate, p in b] for a, b in pairs))

    def __mul__(self, other: Piecewise) -> Piecewise:
        breaks, pairs = self._beside(other)
        if other is self:  # each cross term once, doubled
            squares = [
                [
                    Term(r + s, p * q * (1 + (j < i)))
                    for i, (r, p) in enumerate(a)
                    for j, (s, q) in enumerate(a[: i + 1])
                ]
                for a in self.pieces
            ]
            return Piecewise(breaks, tuple(squares))
        return Piecewise(breaks, tuple([Term(r + s, p * q) for r, p in a for s, q in b] for a, b in pairs))

    def spans(
        self, lo: Fraction | None = None, hi: Fraction | None = None
    ) -> Iterator[tuple[list[Term], Fraction | None, Fraction | None]]:
        """The terms of each piece that meets (lo, hi), and the ends of that part from the piece's origin."""
        first = 0 if lo is None else bisect_right(self.breaks, lo)
        last = len(self.breaks) if hi is None else bisect_left(self.breaks, hi)
        for index in range(first, last + 1):
            start = lo if index == first else self.breaks[index - 1]
            end = hi if index == last else self.breaks[index]
            origin = self.origin(index)
            yield (
                self.pieces[index],
                None if start is None else start - origin,
                None if end is None else end - origin,
            )

    def integral(self, lo: Fraction | None = None, hi: Fraction | None = None) -> arb:
        total = acb(0)
        for terms, *ends in self.spans(lo, hi):
            start, end = (None if each is None else ball(each) for each in ends)
            for term in terms:
                total += term.integral(start, end)
        return total.real

    def mean(self, lo: Fraction, hi: Fraction) -> arb:
        """Over an interval, or at a point."""
        return self(lo) if lo == hi else self.integral(lo, hi) / ball(hi - lo)

    def _beside(
        self, other: Piecewise
    ) -> tuple[tuple[Fraction, ...], Iterable[tuple[list[Term], list[Term]]]]:
        breaks = tuple(sorted({*self.breaks, *other.breaks}))
        return breaks, zip(self._on(breaks), other._on(breaks), strict=True)

    def _on(self, breaks: tuple[Fraction, ...]) -> Iterator[list[Term]]:
        for index, origin in [(0, breaks[0]), *((bisect_right(self.breaks, x), x) for x in breaks)]:
            terms, by = self.pieces[index], origin - self.origin(index)
            yield [term.moved(ball(by)) for term in terms] if by else terms


def potential(kernel: ExactSobolev, atoms: Sequence[Atom], bits: int) -> Piecewise:
    """The Green's function convolved with a signed measure."""
    peak, sigma = kernel.peak(1, bits), acb(ball(kernel.sigma))
    value, tail, _ = (acb_poly(each) * peak for each in kernel.polynomials())
    breaks = tuple(sorted({end for lo, hi, _ in atoms for end in (lo, hi)}))
    place = {x: index for index, x in enumerate(breaks)}
    points, jumps = [arb(0)] * len(breaks), [arb(0)] * len(breaks)
    levels = [arb(0)] * (len(breaks) + 1)
    for lo, hi, mass in atoms:
        if lo == hi:
            points[place[lo]] += mass
            continue
        density = mass / ball(hi - lo)
        jumps[place[lo]] += density
        jumps[place[hi]] -= density
        for index in range(place[lo] + 1, place[hi] + 1):
            levels[index] += density

    # One sweep gathers what decays from the sources on the left, and one from those on the right.
    mirror, gaps = acb_poly([0, -1]), [ball(b - a) for a, b in pairwise(breaks)]
    pieces = tuple(
        [] if level.is_zero() else [Term(acb(0), acb_poly([2 * tail(0) * level]))] for level in levels
    )
    falling, rising = Term(-sigma, acb_poly([])), Term(sigma, acb_poly([]))
    for index in range(len(breaks)):
        falling = falling.moved(gaps[index - 1]) if index else falling
        falling = Term(-sigma, falling.polynomial + value * points[index] - tail * jumps[index])
        pieces[index + 1].append(falling)
    for index in reversed(range(len(breaks))):
        rising = Term(sigma, rising.polynomial + (value * points[index] + tail * jumps[index])(mirror))
        rising = rising.moved(-gaps[index - 1]) if index else rising
        pieces[index].append(rising)
    return Piecewise(breaks, pieces)


def inner_product(kernel: ExactSobolev, f: Piecewise, h: Piecewise) -> arb:
    """(Pf, Ph), with P = (D + sigma)^k, whose P*P is L."""
    same, sigma = f is h, ball(kernel.sigma)
    for _ in range(kernel.k):
        f = f.derivative(sigma)
        h = f if same else h.derivative(sigma)
    return (f * h).integral()
