"""Broken lines: Lemma 2's spline in balls, floats and fractions, and the splines that are trained.

On a uniform mesh a value is one look-up, which costs the same whatever N is.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from ...theory.caching import cached_property
from ...theory.distributions.splines import L_N, mesh
from ..curves import Curve
from ..enclosure import Enclosure, ball, precision
from ..enclosure.algebra.rationals import rational
from ..inputs import Floats

CAREFUL = 512  # up to this N every value of a table is rounded from a ball
REACH = 3.0
"""A mesh covers so many deviations of its argument on each side."""


def look_up(table: Floats, place: Any, middle: int = 0) -> Floats:
    """The broken line through a table at the integers from ``-middle``, held level beyond its ends.

    It steps from the knot toward 0, so that a small place loses no digits to a large neighbouring value.
    """
    place = np.minimum(np.maximum(place, -middle), len(table) - 1 - middle)
    knot = np.trunc(np.fmax(place, -middle))  # a NaN is given a knot, and stays NaN
    index, share = knot.astype(np.intp) + middle, place - knot
    near = table[index]
    return near + np.abs(share) * (table[index + (share > 0) - (share < 0)] - near)


def relu_sum(u: Floats, knots: Floats, weights: Floats) -> Floats:
    """The sum of ``weights[i] * relu(u - knots[i])``, by one look-up for each u."""
    order = knots.argsort()
    cells = knots[order].searchsorted(u)
    slopes, intercepts = (np.r_[0, terms[order].cumsum()] for terms in (weights, weights * knots))
    return slopes[cells] * u - intercepts[cells]


def numbers(values: Any) -> NDArray[Any]:
    """An array of Fractions, with Enclosures where a value is not known exactly."""
    return np.array([x.lo if isinstance(x, Enclosure) and x.exact else x for x in values], dtype=object)


@dataclass(frozen=True)
class Spline:
    """L_t(g) of (4.1): the chords of g on [-B, B], and beyond them a ramp to 0 over one more cell."""

    curve: Curve
    B: Enclosure
    N: int
    bits: int = 160
    _nodes: dict[int, Enclosure] = field(default_factory=dict, repr=False, compare=False)

    def node(self, k: int) -> Enclosure:
        """Its value at B k / N."""
        if k not in self._nodes:
            inside = abs(k) <= self.N
            self._nodes[k] = (
                self.curve.enclose(self.B * Fraction(k, self.N), self.bits) if inside else Enclosure.of(0)
            )
        return self._nodes[k]

    def enclose(self, u: Any) -> Enclosure:
        """Its value at a number or over an enclosure, rigorously."""
        place = Enclosure.of(u) * self.N / self.B
        inner = range(max(math.floor(place.lo), -self.N - 2) + 1, min(math.ceil(place.hi), self.N + 2))
        values = [self._chord(z) for z in {place.lo, place.hi, *inner}]
        return Enclosure(min(value.lo for value in values), max(value.hi for value in values))

    def _chord(self, place: Fraction | int) -> Enclosure:
        k, share = divmod(place, 1)
        return self.node(k) * (1 - share) + self.node(k + 1) * share if share else self.node(k)

    @cached_property
    def table(self) -> Floats:
        """Its values at the 2N + 1 knots of [-B, B], in floats."""
        N = self.N
        if N <= CAREFUL:
            table, in_balls = np.empty(2 * N + 1), set(range(-N, N + 1))
        else:  # beside a cusp, the rounding of a knot would be magnified
            table = self.curve.floats(np.arange(-N, N + 1) / N * float(self.B))
            in_balls = {-N, N, *(np.flatnonzero(~np.isfinite(table)) - N).tolist()}
            in_balls |= {round(u * N / self.B.hi) for u in self.curve.kinks(-self.B.hi, self.B.hi)}
        with precision(self.bits):
            B = ball(self.B)
            for k in in_balls:
                table[k + N] = float(self.curve.ball(B * k / N))
        return table

    def __call__(self, u: Any) -> Floats:
        """Its values in floats, anywhere on the line."""
        return look_up(self._ramped, np.asarray(u, dtype=float) * (self.N / float(self.B)), self.N + 1)

    @cached_property
    def _ramped(self) -> Floats:
        return np.pad(self.table, 1)

    def knots(self, *, exact: bool = False) -> NDArray[Any]:
        """The 2N + 3 biases B t_i of its ReLUs."""
        if exact:
            return numbers(self.B * t for t in mesh(self.N))
        return np.arange(-self.N - 1, self.N + 2) / self.N * float(self.B)

    def weights(self, *, exact: bool = False) -> NDArray[Any]:
        """Their coefficients, (N / B) L_N(g(B t_k))."""
        if exact:
            scale = self.N / self.B
            return numbers(scale * w for w in L_N([self.node(k) for k in range(-self.N, self.N + 1)]))
        return np.array(L_N(self.table.tolist())) * (self.N / float(self.B))


class RationalSpline:
    """A spline with rational knots and values, and a bound on its distance from the true one."""

    def __init__(self, spline: Spline) -> None:
        self.spline = spline
        self.step = rational(spline.B.mid / spline.N)
        self._values: dict[int, fmpq] = {}
        self._size = self._width = Fraction(0)

    def _node(self, k: int) -> fmpq:
        if k not in self._values:
            node = self.spline.node(k)
            self._values[k], self._width = rational(node.mid), max(self._width, node.width)
            self._size = max(self._size, *(abs(self.spline.node(j)).hi for j in (k - 1, k, k + 1)))
        return self._values[k]

    def __call__(self, u: fmpq) -> fmpq:
        place = u / self.step
        k = int(place.floor())
        low = self._node(k)
        return low + (place - k) * (self._node(k + 1) - low)

    @property
    def lipschitz(self) -> fmpq:
        """A bound on the true slope, within a cell of every place asked for so far."""
        return rational(2 * self._size * self.spline.N / self.spline.B.lo)

    @property
    def distance(self) -> fmpq:
        """A bound on the error at every place asked for so far."""
        return rational(self._width) + 2 * self.lipschitz * rational(self.spline.B.width)


class Mesh:
    """Splines on W knots, continued linearly, as a constant, a slope, and a kink at each inner knot."""

    def __init__(self, W: int) -> None:
        self.knots = np.linspace(-REACH, REACH, W)
        self.step = self.knots[1] - self.knots[0]
        inner = self.knots[1:-1]
        # With the square root, independent kinks make the same prior on curves for every W.
        kinks = (np.abs(self.knots[:, None] - inner) - np.hypot(inner, 0.8)) * np.sqrt(self.step) / 2
        self.basis = np.c_[np.ones(W), self.knots, kinks]
        self.kinds = np.minimum(np.arange(W), 2)
        self.identity = np.eye(W)[1]

    def at(self, u: Floats, coefficients: Floats) -> tuple[Floats, Floats]:
        """The basis at each u, and a spline's slope there."""
        place = (u + REACH) / self.step
        cell = np.clip(place, 0, len(self.knots) - 2).astype(np.intp)
        rise = self.basis[cell + 1] - self.basis[cell]
        return self.basis[cell] + (place - cell)[:, None] * rise, rise @ coefficients / self.step

    def relus(self, coefficients: Floats, far: float) -> tuple[Floats, Floats]:
        """The knots and weights of W ReLUs that give each spline exactly from ``-far`` on."""
        tables = coefficients @ self.basis.T
        slopes = np.diff(tables) / self.step
        first = (tables[:, 0] - slopes[:, 0] * (far - REACH)) / far
        return np.r_[-2 * far, -far, self.knots[1:-1]], np.c_[first, slopes[:, 0] - first, np.diff(slopes)]
