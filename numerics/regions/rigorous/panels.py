"""Ranges of piecewise functions, from Taylor models, in which the terms' cancellation costs nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import acb_poly, arb, arb_poly

from ...deadline import checkpoint
from ...enclosure.number import ball
from ...enclosure.taylor_models import Panel, exponential, exponential_remainder, greatest, plus_minus
from .piecewise import Piecewise, Term

TERMS = 33  # with |rate| radius <= 1, the remainder is below 1e-36 of the terms
TAIL = 16  # how many decay lengths of an outer piece are searched, beyond its polynomial's degree


def panels(f: Piecewise, lo: Fraction, hi: Fraction) -> list[tuple[Fraction, Panel]]:
    """Models that tile an interval, each with its length."""
    return [
        tile for terms, a, b in f.spans(lo, hi) for tile in _tile(terms, a or Fraction(), b or Fraction())
    ]


def extremes(f: Piecewise, lo: Fraction, hi: Fraction) -> tuple[arb, arb]:
    """The least and the greatest value on an interval."""
    if lo == hi:
        return f(lo), f(lo)
    tiles = [panel for _, panel in panels(f, lo, hi)]
    return -greatest(_negated(tiles)), greatest(tiles)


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
            majorant = arb_poly([abs(c) for c in p.coeffs()])
            beyond = beyond.max(majorant(ball(far)) * (-decay * ball(far)).exp())
        tiles += (panel for _, panel in _tile(terms, lo, hi))
    return greatest(tiles + _negated(tiles)).max(beyond.union(0))


def _tile(terms: list[Term], lo: Fraction, hi: Fraction) -> Iterator[tuple[Fraction, Panel]]:
    fastest = max(float(abs(term.rate)) for term in terms)
    parts = max(1, math.ceil(fastest * (hi - lo) / 2))
    length = (hi - lo) / parts
    radius = ball(length / 2)
    series = [acb_poly(exponential(rate * radius, TERMS)) for rate, _ in terms]
    remainders = [exponential_remainder(abs(rate) * radius, TERMS) for rate, _ in terms]
    for n in range(parts):
        checkpoint()
        model, error, centre = acb_poly([]), arb(0), ball(lo) + (2 * n + 1) * radius
        for (rate, polynomial), growth, remainder in zip(terms, series, remainders, strict=True):
            local = polynomial(acb_poly([centre, radius])) * (rate * centre).exp()
            model += local * growth
            error += sum(map(abs, local.coeffs())) * remainder
        yield length, Panel(arb_poly([c.real for c in model.coeffs()]), plus_minus(error))


def _negated(tiles: list[Panel]) -> list[Panel]:
    return [panel._replace(polynomial=-panel.polynomial) for panel in tiles]
