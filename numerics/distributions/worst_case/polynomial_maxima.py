"""The largest values of a polynomial on Omega."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from flint import arb_poly, fmpq_mat, fmpq_poly, nmod_mat

from ....theory.notation import Expr, num, var
from ....theory.vectors import axis_vector
from ...domains import Ball, Box, Finite, Omega, length
from ...enclosure import Enclosure, Extremum, ball, enclose, precision
from ...enclosure.algebra.rationals import rational
from ...enclosure.arithmetic.balls import fraction
from ...enclosure.extrema.maxima import on_region, read_problem
from ...enclosure.extrema.supremum import supremum
from ...enclosure.tolerance import Tolerance
from ...functions import RELATIVE
from ...polynomials import Monomial, Polynomial, ring, support, total

COARSE, LOOSE = Fraction(1, 4), Fraction(1, 100)
UNIT = Fraction(-1), Fraction(1)
BUDGET = 12_000  # boxes: past this an upper bound serves, as B_Q owes more to gamma than to Q's size


def largest_size(Q: Polynomial, omega: Omega) -> Enclosure:
    """The maximum of |Q|: the paper's B-hat_Q."""
    sides, floor = [Q] if _is_odd(Q, omega) else [Q, -Q], Fraction(0)
    size = sum(abs(c) for _, c in Q.terms)
    # The smaller side is often attained on a whole curve, where pursuing it would be slow and of no use.
    for accuracy in (COARSE, LOOSE) if len(sides) > 1 else ():
        bounds = {P: largest(P, omega, accuracy) for P in sides}
        floor = max(floor, *(bound.lo for bound in bounds.values()))
        sides = [P for P in sides if bounds[P].hi >= floor]
        found = Enclosure.max(floor, *bounds.values())
        if found.width <= RELATIVE * found.hi or found.width > accuracy * size:  # settled, or out of budget
            return found
        if len(sides) == 1:
            break
    return Enclosure.max(floor, *(largest(P, omega, RELATIVE) for P in sides))


def _is_odd(Q: Polynomial, omega: Omega) -> bool:
    """Whether reflecting some coordinates keeps Omega and changes Q's sign: a linear system modulo 2."""
    if isinstance(omega, Ball):
        axes = [axis for axis in Q.axes if not omega.centre[axis]]
    else:
        axes = [axis for axis in Q.axes if isinstance(omega, Box) and omega.lo[axis] == -omega.hi[axis]]
    if not axes:
        return False
    rows = [[power[axis] % 2 for axis in axes] for power, _ in Q.terms]
    return nmod_mat(rows, 2).rank() == nmod_mat([[*row, 1] for row in rows], 2).rank()


def largest(Q: Polynomial, omega: Omega, accuracy: Fraction) -> Enclosure:
    """The maximum of Q, to this share of the size of its terms where the budget allows."""
    if isinstance(omega, Finite):
        return Enclosure.of(max(map(Q, omega.points)))
    if isinstance(omega, Box):
        return sum((_on_box(part, omega, accuracy) for part in Q.parts()), Enclosure.of(Q.constant))
    assert isinstance(omega, Ball)
    x = ring(Q.dimension).gens()
    moved = [rational(c) + rational(omega.radius) * t for c, t in zip(omega.centre, x, strict=True)]
    return _on_unit_ball(_without_rotations(Polynomial.from_flint(Q.flint.compose(*moved))), accuracy)


def _maximum(expr: Expr, sides: dict[int, tuple[Fraction, Fraction]], tol: Fraction) -> Extremum:
    over = {f"x{axis + 1}": f"[{lo}, {hi}]" for axis, (lo, hi) in sides.items()}
    return supremum([on_region(*read_problem(expr, over))], Tolerance(tol), budget=BUDGET)


def _on_box(Q: Polynomial, box: Box, accuracy: Fraction) -> Enclosure:
    reach = [max(-lo, hi) for lo, hi in zip(box.lo, box.hi, strict=True)]
    size = Polynomial.of(Q.dimension, {power: abs(c) for power, c in Q.terms})(reach)
    sides = {axis: (box.lo[axis], box.hi[axis]) for axis in Q.axes}
    return _maximum(Q.expr, sides, accuracy * size) if size else Enclosure.of(0)


def _without_rotations(Q: Polynomial) -> Polynomial:
    """Of two coordinates that enter only by the sum of their squares, one can be 0 on a ball."""
    if Q.degree <= 2:
        return Q
    P, x = Q.flint, ring(Q.dimension).gens()
    for i, j in combinations(Q.axes, 2):
        if x[i] * P.derivative(j) == x[j] * P.derivative(i):
            P = P.subs({j: 0})
    return Polynomial.from_flint(P)


def _on_unit_ball(Q: Polynomial, accuracy: Fraction) -> Enclosure:
    if not (axes := Q.axes):
        return Enclosure.of(Q.constant)
    if Q.degree <= 2:
        return Q.constant + _quadratic(Q, axes)
    rising = [(power, abs(c)) for power, c in Q.terms if any(power) and (c > 0 or any(k % 2 for k in power))]
    peaks = sum((c * _monomial_peak(power) for power, c in rising), Enclosure.of(Q.constant))
    if not rising or len(Q.terms) - bool(Q.constant) == 1:
        return peaks
    # Two ceilings, which settle sums of powers at once and stand in where subdivision is too slow.
    ceiling = min(peaks.hi, (Q.constant + _quadratic(_majorant(Q, rising), axes)).hi)
    if any(Q([sign * x for x in axis_vector(i, Q.dimension)]) == ceiling for i in axes for sign in (1, -1)):
        return Enclosure.of(ceiling)
    if len(axes) > 1 and len(parts := Q.parts()) == len(axes):  # the cube's peak may lie in the ball
        tops = [_maximum(part.expr, {part.axes[0]: UNIT}, accuracy**2) for part in parts]
        point = {int(name[1:]) - 1: x for top in tops for name, x in (top.at or {}).items()}
        x = [Enclosure.of(point.get(axis, 0)).mid for axis in range(Q.dimension)]
        reached = Q([t / max(length(x).hi, 1) for t in x])
        ceiling = min(ceiling, Q.constant + sum(top.hi for top in tops))
        if ceiling - reached <= accuracy * abs(ceiling):
            return Enclosure(reached, ceiling)
    expr = Q.expr
    if len(axes) > 1:  # 2x / (1 + |x|^2) maps the cube onto the ball, smoothly
        factor = num(2) / (1 + total(var(f"x{axis + 1}") ** 2 for axis in axes))
        degrees = sorted({sum(power) for power, _ in Q.terms})
        expr = total(Q.form(l).expr * factor**l if l else num(Q.constant) for l in degrees)
    size = sum(abs(c) * _monomial_peak(power).hi for power, c in Q.terms)
    found = _maximum(expr, dict.fromkeys(axes, UNIT), accuracy * size)
    return Enclosure(found.lo, min(found.hi, ceiling))


def _majorant(Q: Polynomial, rising: list[tuple[Monomial, Fraction]]) -> Polynomial:
    """A quadratic above Q on the unit ball: by AM-GM, a monomial is at most a mean of squares."""
    terms = {power: c for power, c in Q.terms if sum(power) <= 2}
    for power, c in rising:
        for axis in support(power) if sum(power) > 2 else ():
            square = tuple(2 * (i == axis) for i in range(Q.dimension))
            terms[square] = terms.get(square, 0) + c * Fraction(power[axis], sum(power))
    return Polynomial.of(Q.dimension, terms)


def _monomial_peak(power: Sequence[int]) -> Enclosure:
    square = math.prod(
        (Fraction(power[i], sum(power)) ** power[i] for i in support(power)), start=Fraction(1)
    )
    return enclose("sqrt(s)", {"s": square}, 192)


def _quadratic(Q: Polynomial, axes: list[int]) -> Enclosure:
    """The maximum of x'Ax + b'x on the unit ball, in any dimension.

    There is no duality gap: it is the least of t + b'(t - A)^-1 b / 4 over the t that are at least 0 and
    every eigenvalue. That function is convex there, so t is the largest of those and its critical points.
    """
    n, place = len(axes), {axis: k for k, axis in enumerate(axes)}
    A, b = fmpq_mat(n, n), fmpq_mat(n, 1)
    for power, c in Q.terms:
        ks = [place[axis] for axis in support(power) for _ in range(power[axis])]
        if len(ks) == 1:
            b[ks[0], 0] = rational(c)
        elif ks:
            A[ks[0], ks[1]] += rational(c / 2)
            A[ks[1], ks[0]] += rational(c / 2)
    characteristic = A.charpoly()
    # The determinant lemma gives b'(t - A)^-1 b as a quotient of characteristic polynomials.
    top = (characteristic - (A + b * b.transpose()).charpoly()) / 4 + fmpq_poly([0, 1]) * characteristic
    common = top.gcd(characteristic)
    top, bottom = top // common, characteristic // common
    critical = top.derivative() * bottom - top * bottom.derivative()
    with precision(512 + 16 * n):
        t = Enclosure.max(0, *_real_roots(characteristic), *_real_roots(critical))
        if t.exact:
            return Enclosure.of(fraction(top(rational(t.lo)) / bottom(rational(t.lo))))
        return Enclosure.of(arb_poly(top)(ball(t)) / arb_poly(bottom)(ball(t)))


def _real_roots(poly: fmpq_poly) -> list[Enclosure]:
    """Exact where they are rational."""
    roots = []
    for factor, _ in poly.factor()[1]:
        if factor.degree() == 1:
            roots.append(Enclosure.of(-factor[0] / factor[1]))
        else:
            found: Any = factor.complex_roots()
            roots += [Enclosure.of(root.real) for root, _ in found if root.imag.is_zero()]
    return roots
