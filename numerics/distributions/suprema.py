"""The largest values of a polynomial on Omega."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from ...theory.notation import Expr, num, var
from .. import enclosure
from ..domains import Ball, Box, Finite, Omega
from ..enclosure import Enclosure, ball, precision
from ..enclosure.balls import arb_poly, fmpq_mat, fmpq_poly, fraction, rational
from ..functions import RELATIVE, narrowest
from ..polynomials import Polynomial, ring, support, total

LOOSE = Fraction(1, 100)


def largest_size(Q: Polynomial, omega: Omega) -> Enclosure:
    """The maximum of |Q|: the paper's B-hat_Q."""
    # The smaller side is often attained on a whole curve, where pursuing it would be slow and of no use.
    sides = [(largest(P, omega, LOOSE), P) for P in (Q, -Q)]
    floor = max(bound.lo for bound, _ in sides)
    contenders = [(bound, P) for bound, P in sides if bound.hi >= floor]
    if len(contenders) == 2 and isinstance(omega, Ball) and not any(omega.centre):
        contenders = contenders[:1] if all(sum(power) % 2 for power, _ in Q.terms) else contenders
    return Enclosure.max(*(bound if bound.exact else largest(P, omega, RELATIVE) for bound, P in contenders))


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


def _maximum(expr: Expr, sides: dict[int, tuple[Fraction, Fraction]], tol: Fraction) -> Enclosure:
    over = {f"x{axis + 1}": f"[{lo}, {hi}]" for axis, (lo, hi) in sides.items()}
    found = narrowest(lambda: enclosure.maximum(expr, over, tol=tol))
    return Enclosure(found.lo, found.hi)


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
    # Each monomial's own maximum is known, and their sum bounds Q where subdivision is too slow.
    peaks = [
        (abs(c) if c > 0 or any(k % 2 for k in power) else 0, _monomial_peak(power))
        for power, c in Q.terms
        if any(power)
    ]
    ceiling = sum((c * peak for c, peak in peaks), Enclosure.of(Q.constant))
    if len(peaks) == 1 or not any(c for c, _ in peaks):
        return ceiling
    expr = Q.expr
    if len(axes) > 1:  # 2x / (1 + |x|^2) maps the cube onto the ball, smoothly
        factor = num(2) / (1 + total(var(f"x{axis + 1}") ** 2 for axis in axes))
        degrees = sorted({sum(power) for power, _ in Q.terms})
        expr = total(Q.form(l).expr * factor**l if l else num(Q.constant) for l in degrees)
    size = sum(abs(c) * _monomial_peak(power).hi for power, c in Q.terms)
    found = _maximum(expr, dict.fromkeys(axes, (Fraction(-1), Fraction(1))), accuracy * size)
    return Enclosure(found.lo, min(found.hi, ceiling.hi))


def _monomial_peak(power: Sequence[int]) -> Enclosure:
    square = math.prod(
        (Fraction(power[i], sum(power)) ** power[i] for i in support(power)), start=Fraction(1)
    )
    return enclosure.enclose("sqrt(s)", {"s": square}, 192)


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
            roots += [Enclosure.of(root.real) for root, _ in factor.complex_roots() if root.imag.is_zero()]
    return roots
