"""A function on the line in floats, with a bound on the rounding of its own evaluation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from flint import arb, arb_poly

from ....enclosure.taylor_models import ZERO, total
from ....inputs import Floats, Indices
from ...blocks import blocks
from .potentials import Stretch, wave_sizes

ROUNDOFF = 1.01 * 2.0**-53
FARTHEST = 700.0
"""A wave is held at its value here, where it is far below its own rounding."""


def evaluation_error(stretch: Stretch) -> arb:
    """A bound on the distance from what ``Piecewise`` computes to the function that the stretch encloses.

    Horner's rule rounds the term of degree n at most 2 n + 1 times, and its coefficient and the final sum
    thrice more. s is within 4 roundings. In a wave, z is within 2, and exp is allowed 4 ulp.
    """
    terms = stretch.model.coeffs()
    error = (
        sum(map(arb.rad, terms), ZERO)
        + total([term * (6 * n + 4) for n, term in enumerate(terms)]) * ROUNDOFF
    )
    for wave in (stretch.from_lo, stretch.from_hi):
        error += total([size * (6 * i + 18) for i, size in enumerate(wave_sizes(wave))]) * ROUNDOFF
        # A coefficient that underflows is off by less than 1e-320.
        error += total(wave_sizes(arb_poly([term.rad() + 1e-320 for term in wave.coeffs()])))
    return error + 1e-300


@dataclass(frozen=True, eq=False)
class Piecewise:
    lo: Floats
    hi: Floats
    sigma: float
    models: Floats
    """Like the waves, a column of coefficients for each stretch."""
    from_lo: Floats
    from_hi: Floats

    @staticmethod
    def of(stretches: list[Stretch], sigma: float) -> Piecewise:
        """From stretches that cover the line."""
        stretches = sorted(stretches, key=lambda stretch: stretch.lo)
        lo, hi = np.array([[stretch.lo, stretch.hi] for stretch in stretches]).T
        columns = zip(*((s.model, s.from_lo, s.from_hi) for s in stretches), strict=True)
        return Piecewise(lo.copy(), hi.copy(), sigma, *map(_coefficients, columns))

    def __call__(self, points: Floats) -> Floats:
        values = np.empty(len(points))
        for some in blocks(len(points), 2**13):
            x = points[some, 0]
            index = np.searchsorted(self.lo, x, side="right") - 1
            lo, hi = self.lo[index], self.hi[index]
            after, before = x - lo, hi - x
            s = np.divide(after - before, hi - lo, out=np.zeros(len(x)), where=np.isfinite(hi - lo))
            values[some] = _horner(self.models, index, s)
            for wave, away in ((self.from_lo, after), (self.from_hi, before)):
                if len(wave):
                    z = np.minimum(self.sigma * away, FARTHEST)
                    values[some] += _horner(wave, index, z) * np.exp(-z)
        return values


def _coefficients(polynomials: tuple[arb_poly, ...]) -> Floats:
    table = np.zeros((max(p.length() for p in polynomials), len(polynomials)))
    for column, polynomial in enumerate(polynomials):
        table[: polynomial.length(), column] = list(map(float, polynomial.coeffs()))
    return table


def _horner(table: Floats, index: Indices, s: Floats) -> Floats:
    value = np.zeros(len(s))
    for row in table[::-1]:
        value *= s
        value += row[index]
    return value
