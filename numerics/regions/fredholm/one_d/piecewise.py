"""A function on the line in floats, with a bound on the rounding of its own evaluation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from flint import arb, arb_poly

from ....enclosure.taylor_models import ZERO, total
from ....inputs import Floats, Indices
from ...blocks import blocks
from .potentials import Piece, decay_maxima

ROUNDOFF = 1.01 * 2.0**-53
FARTHEST = 700.0
"""A decay is held at its value here, where it is far below its own rounding."""


def evaluation_error(piece: Piece) -> arb:
    """A bound on the distance from what ``Piecewise`` computes to the function that the piece encloses.

    Horner's rule rounds the term of degree n at most 2 n + 1 times, and its coefficient and the final sum
    thrice more. s is within 4 roundings. In a decay, z is within 2, and exp is allowed 4 ulp.
    """
    terms = piece.model.coeffs()
    error = (
        sum(map(arb.rad, terms), ZERO)
        + total([term * (6 * n + 4) for n, term in enumerate(terms)]) * ROUNDOFF
    )
    for decay in (piece.from_lo, piece.from_hi):
        error += total([size * (6 * i + 18) for i, size in enumerate(decay_maxima(decay))]) * ROUNDOFF
        # A coefficient that underflows is off by less than 1e-320.
        error += total(decay_maxima(arb_poly([term.rad() + 1e-320 for term in decay.coeffs()])))
    return error + 1e-300


@dataclass(frozen=True, eq=False)
class Piecewise:
    lo: Floats
    hi: Floats
    sigma: float
    models: Floats
    """Like the decays, a column of coefficients for each piece."""
    from_lo: Floats
    from_hi: Floats

    @staticmethod
    def of(pieces: list[Piece], sigma: float) -> Piecewise:
        """From pieces that cover the line."""
        pieces = sorted(pieces, key=lambda piece: piece.lo)
        lo, hi = np.array([[piece.lo, piece.hi] for piece in pieces]).T
        columns = zip(*((s.model, s.from_lo, s.from_hi) for s in pieces), strict=True)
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
            for decay, away in ((self.from_lo, after), (self.from_hi, before)):
                if len(decay):
                    z = np.minimum(self.sigma * away, FARTHEST)
                    values[some] += _horner(decay, index, z) * np.exp(-z)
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
