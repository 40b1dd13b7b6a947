"""Ranges of piecewise functions, from Taylor polynomials, in which the terms' cancellation costs nothing."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from flint import acb, acb_poly, arb, arb_poly

from ...deadline import checkpoint
from ...enclosure.number import ball
from .piecewise import Piecewise, Term
from .profiles import plus_minus

DEGREE = 32  # with |rate| radius <= 1, the remainder is below 1e-36 of the terms
TAIL = 16  # how many decay lengths of an outer piece are searched, beyond its polynomial's degree
SPLITS = 400
TOLERANCE = 2**-24


class Panel(NamedTuple):
    """On |t - centre| <= radius, the function is polynomial(t) + error."""

    polynomial: arb_poly
    error: arb
    centre: arb
    radius: arb

    def values(self) -> arb:
        """A ball that holds them all, by a centred form of the second order."""
        slope = self.polynomial.derivative()
        bend = slope.derivative()(self.centre + plus_minus(self.radius))
        swing = (abs(slope(self.centre)) + abs(bend) * self.radius / 2) * self.radius
        return self.polynomial(self.centre) + plus_minus(swing) + self.error

    def mean(self) -> arb:
        primitive, centre, radius = self.polynomial.integral(), self.centre, self.radius
        return (primitive(centre + radius) - primitive(centre - radius)) / (2 * radius) + self.error

    def split(self, parts: int) -> list[Panel]:
        radius = self.radius / parts
        centres = (self.centre + (2 * n + 1 - parts) * radius for n in range(parts))
        return [Panel(self.polynomial, self.error, centre, radius) for centre in centres]


def panels(f: Piecewise, lo: Fraction, hi: Fraction) -> list[Panel]:
    """Panels that tile an interval."""
    return [
        panel
        for terms, a, b in f.spans(lo, hi)
        if a is not None and b is not None
        for panel in _tile(terms, a, b)
    ]


def extremes(f: Piecewise, lo: Fraction, hi: Fraction) -> tuple[arb, arb]:
    """The least and the greatest value on an interval."""
    if lo == hi:
        return f(lo), f(lo)
    tiles = panels(f, lo, hi)
    return -_greatest(_negated(tiles)), _greatest(tiles)


def supremum(f: Piecewise) -> arb:
    """Of |f| on the whole line."""
    tiles: list[Panel] = []
    beyond = arb(0)
    for terms, lo, hi in f.spans():
        if lo is None or hi is None:
            terms = [Term(terms[0].rate, sum((p for _, p in terms), acb_poly([])))]
            decay, p = abs(terms[0].rate.real), terms[0].polynomial
            # Past degree / decay, each power times its exponential falls.
            far = Fraction((p.degree() + TAIL) / float(decay))
            lo, hi = (-far, Fraction(0)) if lo is None else (Fraction(0), far)
            beyond = beyond.max(_majorant(p, ball(far)) * (-decay * ball(far)).exp())
        tiles += _tile(terms, lo, hi)
    return _greatest(tiles + _negated(tiles)).max(beyond.union(0))


def _tile(terms: list[Term], lo: Fraction, hi: Fraction) -> Iterator[Panel]:
    fastest = max(float(abs(term.rate)) for term in terms)
    parts = max(1, math.ceil(fastest * (hi - lo) / 2))
    radius = ball((hi - lo) / (2 * parts))
    series, remainders = [], []
    for rate, _ in terms:
        coefficients, reach = [acb(1)], abs(rate) * radius
        for n in range(1, DEGREE + 1):
            coefficients.append(coefficients[-1] * rate / n)
        series.append(acb_poly(coefficients))
        remainders.append(reach.abs_upper() ** (DEGREE + 1) * reach.exp() / math.factorial(DEGREE + 1))
    for n in range(parts):
        checkpoint()
        total, error = acb_poly([]), arb(0)
        for term, exponential, remainder in zip(terms, series, remainders, strict=True):
            local = term.moved(ball(lo) + (2 * n + 1) * radius).polynomial
            total += local * exponential
            error += _majorant(local, radius) * remainder
        yield Panel(arb_poly([c.real for c in total.coeffs()]), plus_minus(error), arb(0), radius)


def _majorant(polynomial: acb_poly, t: arb) -> arb:
    return arb_poly([abs(c) for c in polynomial.coeffs()])(t)


def _negated(tiles: list[Panel]) -> list[Panel]:
    return [panel._replace(polynomial=-panel.polynomial) for panel in tiles]


def _greatest(tiles: list[Panel]) -> arb:
    """Bisect the panel that reaches highest, until that is near a value attained."""
    heap: list[tuple[arb, int, Panel]] = []
    order, attained, highest = count(), arb.neg_inf(), arb.neg_inf()
    for _ in range(SPLITS):
        for panel in tiles:
            heapq.heappush(heap, (-panel.values().upper(), next(order), panel))
            # Both are exact, so the built-in order is sound.
            attained = max(attained, (panel.polynomial(panel.centre) + panel.error).lower())
        highest, _, panel = heapq.heappop(heap)
        if -highest - attained <= TOLERANCE * abs(highest) + 4 * panel.error.rad():
            break
        tiles = panel.split(2)
    return attained.union(-highest)
