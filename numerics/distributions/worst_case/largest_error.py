"""The supremum of an explicit network's error over all probability measures on Omega.

The error depends on a measure only through T, its integral of the true inner function, and S, its integral
of the inner network. Those pairs fill the convex hull K of their values at single points. So the supremum
is the maximum of |L_t f(S) - f(T)| over K, and three atoms attain it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_poly

from ....theory.errors import InputError
from ....theory.notation import read_number
from ....theory.vectors import Vector, dot
from ...domains import Finite
from ...enclosure import Enclosure, ToleranceError, precision
from ...enclosure.algebra.rationals import rational
from ...enclosure.arithmetic.balls import fraction
from ...enclosure.number import binary_size
from ...measures import Measure
from ..splines import RationalSpline
from .branch_and_bound import BranchAndBound, Cover
from .cells import Cell
from .float_search import Approximation, promising_points
from .pair_cover import PairCover, Ridge, cuts_of
from .polygons import Vertex, hull
from .polynomial_maxima import LOOSE, largest
from .projections import Projection, plane_of, project

BUDGET = 400_000
MOST_N = 2**14
LEAST_TOLERANCE = Fraction(1, 10**24)


@dataclass(frozen=True)
class WorstCase:
    """The supremum of the error, and a measure whose own error is at least ``error.lo``."""

    error: Enclosure
    measure: Measure


def worst_case(net: Approximation, tol: Any) -> WorstCase:
    """See :meth:`ExplicitNetwork.worst_case`."""
    tol = read_number(tol, approximate=True)
    if tol < LEAST_TOLERANCE:
        raise InputError(f"the tolerance must be at least 1e-24, not {float(tol):g}")
    if net.N > MOST_N:
        raise InputError(
            f"the worst case is enclosed for N up to {MOST_N}: beyond it, use sharper_error_bound"
        )
    problem = _Problem(net, tol)
    omega = net.target.omega
    directions = [*(xi for xi, _ in net.curved), *[net.linear] * any(net.linear)]
    with precision(problem.bits + 32):
        if isinstance(omega, Finite) or not directions:
            points = omega.points if isinstance(omega, Finite) else [omega.farthest(net.linear)]
            upper, measure = problem.on_points(points)
        elif plane := plane_of(directions):
            upper, measure = problem.on_plane(*plane)
        else:
            measure = problem.on_points(promising_points(net))[1]
            return WorstCase(Enclosure(net.error(measure).lo, problem.relaxed()), measure)
    for candidate in (*_shortened(measure, net), measure):
        if (error := Enclosure(net.error(candidate).lo, upper)).width <= tol:
            return WorstCase(error, candidate)
    error = Enclosure(net.error(measure).lo, upper)
    raise ToleranceError(f"the worst case is only known to lie in {error}", error)


class _Problem:
    """The search for one network, on each kind of cover."""

    def __init__(self, net: Approximation, tol: Fraction) -> None:
        self.net, self.tol, self.target = net, tol, net.target
        constants = net.constants
        steep = (1 + constants["f_seminorm"].hi) * (1 + constants["B_G"].hi) * net.N / tol
        # A cusp of f magnifies the grid's unit to its power beta.
        digits = 32 + max(binary_size(steep), 32) + max(-binary_size(constants["B_g"].hi), 0)
        self.bits = min(math.ceil(digits / self.target.f.beta), 8192)
        self.scale = 2**self.bits

    def _searched(self, cover: Cover, budget: int = BUDGET) -> BranchAndBound:
        f, reach = self.target.f.curve, self.net.constants["B_g"].hi
        search = BranchAndBound(
            cover, f, RationalSpline(self.net.outer), rational(reach), cuts_of(f, reach, self.bits)
        )
        search.run(rational(self.tol / 2), budget + 200 * self.net.N)
        return search

    def _solved(self, cover: Cover, lift: Callable[[Any], Vector]) -> tuple[Fraction, Measure]:
        search = self._searched(cover)
        atoms: dict[Vector, Fraction] = {}
        for weight, y in search.mixture:
            atoms[lift(y)] = atoms.get(lift(y), 0) + fraction(weight)
        return fraction(search.upper), Measure(list(atoms), list(atoms.values()))

    def on_points(self, points: Sequence[Vector]) -> tuple[Fraction, Measure]:
        """An upper bound and a worst measure, among those on some points."""
        cells, pairs, spline = [], [], RationalSpline(self.net.inner)
        for index, x in enumerate(points):
            T = self.target.g.curve.enclose(self.target.Q(x), self.bits) * self.scale
            S = int((spline(rational(self.net.polynomial(x))) * self.scale).floor())
            cells.append(cell := Cell())
            cell.cover = [(end, S, index, cell) for end in (math.floor(T.lo), math.ceil(T.hi))]
            pairs.append((math.floor(T.mid), S, index))
        cover = Cover(cells, lambda _: None, pairs.__getitem__, self.scale, lambda: spline.distance)
        return self._solved(cover, points.__getitem__)

    def _cover(
        self, projection: Projection, forms: tuple[Any, Any], ridges: list[Ridge], constant: Fraction
    ) -> Cover:
        constants, g, spline = self.net.constants, self.target.g.curve, RationalSpline(self.net.inner)
        reach = constants["B_xi" if self.target.ridges is None else "B_hat_Q"].hi
        cuts = cuts_of(g, reach, self.bits)
        pairs = PairCover(
            projection, rational(constant), *forms, ridges, g, spline, rational(reach), cuts, self.scale
        )
        return Cover(pairs.cells(), pairs.split, pairs.pair, self.scale, lambda: spline.distance)

    def _ridges(self, forms: Sequence[Any]) -> list[Ridge]:
        polys = (fmpq_poly([0, *map(rational, row)]) for _, row in self.net.curved)
        return [Ridge(form, poly, self.net.N) for poly, form in zip(polys, forms, strict=False)]

    def on_plane(self, basis: list[Vector], coordinates: list[Any]) -> tuple[Fraction, Measure]:
        """The same among all measures, where the directions span a line or a plane."""
        forms = [(rational(s), rational(t)) for s, t in coordinates]
        linear = forms[-1] if any(self.net.linear) else (fmpq(0), fmpq(0))
        projection = project(self.target.omega, basis, self.bits)
        cover = self._cover(projection, (linear, linear), self._ridges(forms), self.target.Q.constant)

        def seeds() -> Iterator[Vertex]:
            for x in promising_points(self.net) if len(basis) == 2 else ():
                yield tuple(rational(dot(xi, x)) for xi in basis)

        return self._solved(replace(cover, seeds=seeds), projection.lift)

    def relaxed(self) -> Fraction:
        """An upper bound in any dimension, which lets the error of Q's network vary freely of Q."""
        Q, omega, N = self.target.Q, self.target.omega, self.net.N
        values = -largest(-Q, omega, LOOSE / 10).hi, largest(Q, omega, LOOSE / 10).hi
        chord_errors = [
            ridge.chord_error(fmpq(-1), fmpq(1)) for ridge in self._ridges([None] * len(self.net.curved))
        ]
        errors = [sum(bounds[side] for bounds in chord_errors) / N**2 for side in (0, 1)]
        rectangle = Projection(hull((rational(q), error) for q in values for error in errors))
        one, zero = fmpq(1), fmpq(0)
        cover = self._cover(rectangle, ((one, zero), (one, one)), [], Fraction(0))
        return fraction(self._searched(cover, BUDGET // 10).upper)


def _shortened(measure: Measure, net: Approximation) -> Iterator[Measure]:
    """Measures near this one, in shorter fractions."""
    for digits in (2, 4, 8, 12):
        weights = [weight.limit_denominator(10**digits) for _, weight in measure]
        weights[weights.index(max(weights))] += 1 - sum(weights)
        for inward in (1, 1 - Fraction(4, 10**digits)):
            atoms = [tuple((inward * t).limit_denominator(10**digits) for t in x) for x, _ in measure]
            atoms = [x for x, _ in measure] if isinstance(net.target.omega, Finite) else atoms
            if all(x in net.target.omega for x in atoms):
                yield Measure(*zip(*((x, w) for x, w in zip(atoms, weights, strict=True) if w), strict=True))
                break
