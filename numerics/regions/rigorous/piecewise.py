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

from flint import acb, acb_poly, arb, arb_poly

from ...enclosure.number import ball
from ..kernels.radial import Sobolev
from .profiles import peak
from .sweep import Source, sweeps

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


def potential(kernel: Sobolev, atoms: Sequence[Atom], bits: int) -> Piecewise:
    """The Green's function convolved with a signed measure."""
    breaks = tuple(sorted({end for lo, hi, _ in atoms for end in (lo, hi)}))
    place, sigma = {x: 2 * index for index, x in enumerate(breaks)}, ball(kernel.exact_sigma)
    lengths = [arb(0)] * (2 * len(breaks) - 1)  # the cells are the breaks and the intervals between, in turn
    masses, lengths[1::2] = lengths.copy(), [ball(b - a) for a, b in pairwise(breaks)]
    for lo, hi, mass in atoms:
        if lo == hi:
            masses[place[lo]] += mass
        for cell in range(place[lo] + 1, place[hi], 2):
            masses[cell] += mass * lengths[cell] / ball(hi - lo)
    sources = [Source(arb(0), sigma * x / 2, arb_poly([m])) for x, m in zip(lengths, masses, strict=True)]
    left, right = sweeps(kernel.k, peak(kernel, 1, bits), sources)

    def term(decay: arb_poly, rate: arb) -> Term:
        return Term(acb(rate), acb_poly(decay(arb_poly([0, -rate]))))

    pieces = [[term(right[0].leaving, sigma)]]
    for a, b, length in zip(left[1::2], right[1::2], lengths[1::2], strict=True):
        pieces.append([term(a.entering, -sigma), term(b.entering, sigma).moved(-length)])
        if a.steady.length():
            pieces[-1].append(Term(acb(0), acb_poly(a.steady + b.steady)))
    return Piecewise(breaks, (*pieces, [term(left[-1].leaving, -sigma)]))


def inner_product(kernel: Sobolev, f: Piecewise, h: Piecewise) -> arb:
    """(Pf, Ph), with P = (D + sigma)^k, whose P*P is L."""
    same, sigma = f is h, ball(kernel.exact_sigma)
    for _ in range(kernel.k):
        f = f.derivative(sigma)
        h = f if same else h.derivative(sigma)
    return (f * h).integral()
