"""Taylor models (Berz and Makino): functions on [-1, 1] as polynomials with ball coefficients.

The contract: at each s, the function's value lies in the polynomial's ball. Sums, products and
substitutions keep it. A remainder is a radius of the constant term. Call everything inside ``precision``.
"""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from functools import cache
from itertools import count as counter
from typing import Any, NamedTuple

from flint import arb, arb_mat, arb_poly, fmpq_poly

from .arithmetic.balls import precision

BITS = 160
TERMS = 72
"""The length at which series are cut."""

SPLITS, TOLERANCE = 400, 2**-24
"""The work and the relative accuracy of the search for a maximum."""

ZERO, ONE = arb(0), arb(1)


def plus_minus(bound: arb) -> arb:
    """The ball around zero that reaches this far."""
    return arb(0, bound.abs_upper())


def total(terms: Sequence[arb]) -> arb:
    """An upper bound on the sum of absolute values."""
    return sum(map(arb.abs_upper, terms), ZERO)


def tidy(model: arb_poly) -> arb_poly:
    """The same function with all radii in the constant term, and without negligible high terms."""
    terms = model.coeffs() or [ZERO]
    rest, negligible = ZERO, total(terms) * 1e-28
    while len(terms) > 1 and terms[-1].abs_upper() < negligible:
        rest += terms.pop().abs_upper()
    return arb_poly([term.mid() for term in terms]) + plus_minus(sum(map(arb.rad, terms), rest))


def truncated(model: arb_poly) -> arb_poly:
    if model.length() <= TERMS:
        return model
    return model.truncate(TERMS) + plus_minus(total(model.right_shift(TERMS).coeffs()))


def mean(model: arb_poly) -> arb:
    terms = model.coeffs()
    middle = sum((terms[n].mid() / (n + 1) for n in range(0, len(terms), 2)), ZERO)
    return middle + plus_minus(sum(map(arb.rad, terms), ZERO))


@cache
def legendre_polynomial(n: int) -> arb_poly:
    """With exact coefficients."""
    with precision(BITS):
        return arb_poly(fmpq_poly.legendre_p(n))


@cache
def _to_legendre(count: int) -> arb_mat:
    """Column n expands s^n, by Bonnet's recurrence."""
    with precision(BITS):
        columns = [[arb(1)] + [ZERO] * count]
        for n in range(count - 1):
            column = [ZERO] * (count + 1)
            for l in range(n % 2, n + 1, 2):
                share = columns[-1][l] / (2 * l + 1)
                column[l + 1] += share * (l + 1)
                column[l - 1] += share * l
            columns.append(column)
        return arb_mat([column[:count] for column in columns]).transpose()


def legendre(model: arb_poly) -> list[arb]:
    """The coefficients of the Legendre polynomials, whose maxima are 1: so ``total`` bounds the function."""
    terms = model.coeffs()
    count = 16 * (len(terms) // 16 + 1)
    return (_to_legendre(count) * arb_mat(count, 1, terms + [ZERO] * (count - len(terms)))).entries()


def span(model: arb_poly) -> tuple[arb, arb]:
    """Exact numbers between which a tidy model's values lie."""
    first, *rest = terms = legendre(model)
    if 3 * total(rest[1:2]) + total(rest[2:]) * 6 < abs(terms[1]):
        slope, *bends = legendre(model.derivative())
        if total(bends) < abs(slope):
            left, right = model(arb(-1)), model(arb(1))
            return left.lower().min(right.lower()), left.upper().max(right.upper())
    return (first - total(rest)).lower(), (first + total(rest)).upper()


def exponential(rate: Any, count: int) -> list[Any]:
    """The first terms of exp(rate s), for a real or complex rate."""
    terms = [type(rate)(1)]
    for n in range(1, count):
        terms.append(terms[-1] * rate / n)
    return terms


def exponential_remainder(size: arb, count: int) -> arb:
    """A bound on the rest of that series, for a rate of this absolute value."""
    return size.abs_upper() ** count * size.exp() / arb.fac_ui(count)


def mirrored(model: arb_poly) -> arb_poly:
    """The function of -s."""
    return arb_poly([-term if n % 2 else term for n, term in enumerate(model.coeffs())])


def bell_terms(centre: arb, radius: arb) -> list[arb]:
    """The first terms of exp(-(centre + radius s)^2 / 2), from its differential equation."""
    terms, tilt, bend = [ZERO, (-centre * centre / 2).exp()], -centre * radius, -radius * radius
    for n in range(1, TERMS):
        terms.append((tilt * terms[-1] + bend * terms[-2]) / n)
    return terms[1:]


def bell(centre: arb, radius: arb) -> arb_poly:
    """exp(-(centre + radius s)^2 / 2). The remainder is Cauchy's, on the circle |s| = 3."""
    nearest = (abs(centre) - radius).lower().max(ZERO)
    top = (-nearest * nearest / 2).exp()
    rest = (3 * abs(centre) * radius + (9 * radius * radius - centre * centre) / 2).exp() * 2 / 3**TERMS
    if rest < top:
        return arb_poly(bell_terms(centre, radius)) + plus_minus(rest)
    return arb_poly([top.union(ZERO)])


class Panel(NamedTuple):
    """A part of a model, |s - centre| <= radius, where the function is polynomial(s) + error."""

    polynomial: arb_poly
    error: arb
    centre: arb = ZERO
    radius: arb = ONE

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


def greatest(tiles: list[Panel]) -> arb:
    """The maximum. Bisect the panel that reaches highest, until that is near a value attained."""
    heap: list[tuple[arb, int, Panel]] = []
    order, attained, highest = counter(), arb.neg_inf(), arb.neg_inf()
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
