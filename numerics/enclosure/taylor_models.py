"""Functions on [-1, 1] as polynomials with ball coefficients.

The contract: at each s, the function's value lies in the polynomial's ball. Sums, products and
substitutions keep it. A remainder is a radius of the constant term.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache

from flint import arb, arb_mat, arb_poly

from .arithmetic.balls import precision

BITS = 160
TERMS = 72
"""The length at which series are cut."""

ZERO, UNIT = arb(0), arb(0, 1)
"""``UNIT * r`` is the ball of radius r."""


def total(terms: Sequence[arb]) -> arb:
    """An upper bound on the sum of absolute values."""
    return sum(map(arb.abs_upper, terms), ZERO)


def tidy(model: arb_poly) -> arb_poly:
    """The same function with all radii in the constant term, and without negligible high terms."""
    terms = model.coeffs() or [ZERO]
    rest, negligible = ZERO, total(terms) * 1e-28
    while len(terms) > 1 and terms[-1].abs_upper() < negligible:
        rest += terms.pop().abs_upper()
    return arb_poly([term.mid() for term in terms]) + UNIT * sum(map(arb.rad, terms), rest)


def truncated(model: arb_poly) -> arb_poly:
    if model.length() <= TERMS:
        return model
    return model.truncate(TERMS) + UNIT * total(model.right_shift(TERMS).coeffs())


def mean(model: arb_poly) -> arb:
    terms = model.coeffs()
    middle = sum((terms[n].mid() / (n + 1) for n in range(0, len(terms), 2)), ZERO)
    return middle + UNIT * sum(map(arb.rad, terms), ZERO)


@cache
def legendre_polynomial(n: int) -> arb_poly:
    """With exact coefficients."""
    terms = [0] * (n + 1)
    for j in range(n // 2 + 1):
        terms[n - 2 * j] = (-1) ** j * math.comb(n, j) * math.comb(2 * n - 2 * j, n)
    with precision(BITS):
        return arb_poly(terms) * arb(0.5**n)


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


def exponential(rate: arb, count: int) -> arb_poly:
    """The first terms of exp(rate s)."""
    terms = [arb(1)]
    for n in range(1, count):
        terms.append(terms[-1] * rate / n)
    return arb_poly(terms)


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
        return arb_poly(bell_terms(centre, radius)) + UNIT * rest
    return arb_poly([top.union(ZERO)])
