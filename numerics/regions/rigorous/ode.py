"""The minimiser of R on the line under the quadratic loss, from its differential equation (4).

Between the regions' ends, lambda (sigma^2 - D^2)^k f + c f = b with constants c and b. The first 2k - 1
derivatives of f are continuous, except that the last one jumps at a labelled point.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

from flint import acb, acb_mat, acb_poly, arb

from ....theory.errors import InputError
from ...enclosure.number import ball
from .piecewise import Piecewise, Term
from .problem import Problem


def solve_ode(problem: Problem) -> Piecewise:
    """Match the pieces' general solutions at the breaks. It runs inside the caller's ``precision`` block."""
    k, lam = problem.sobolev.k, problem.lam
    atoms = [(*interval, y) for region, y in problem.items for interval in region.intervals()]
    breaks = tuple(sorted({end for lo, hi, _, _ in atoms for end in (lo, hi)}))
    outer = _homogeneous(problem, Fraction(0))
    bases, levels = [outer[k:]], [Fraction(0)]
    for left, right in pairwise(breaks):
        covering = [(mass / (hi - lo), y) for lo, hi, mass, y in atoms if lo <= left and right <= hi]
        c, b = sum(each for each, _ in covering), sum(each * y for each, y in covering)
        basis, length = _homogeneous(problem, c / lam), ball(right - left)
        # A growing term is scaled to be 1 at the right end, which keeps the system well conditioned.
        bases.append(basis[:k] + [Term(rate, p * (-rate * length).exp()) for rate, p in basis[k:]])
        levels.append(b / (c + lam * problem.sobolev.exact_sigma ** (2 * k)))
    bases.append(outer[:k])
    levels.append(Fraction(0))

    size = 2 * k * len(breaks)
    matrix, known = acb_mat(size, size), acb_mat(size, 1)
    for index, x in enumerate(breaks):
        here = [(mass, y) for lo, hi, mass, y in atoms if lo == x == hi]
        # The last derivative jumps by (-1)^k times the sum of w (y - f(x)) / lambda.
        jump_factor = (-1) ** k * sum(mass for mass, _ in here) / lam
        jump_constant = (-1) ** k * sum(mass * y for mass, y in here) / lam
        row, column = 2 * k * index, max(2 * k * index - k, 0)
        for basis, t, sign in ((bases[index], x - breaks[max(index - 1, 0)], -1), (bases[index + 1], 0, 1)):
            for term in basis:
                values = _derivatives(term, ball(t), 2 * k)
                if sign == 1:
                    values[-1] += ball(jump_factor) * values[0]
                for order, value in enumerate(values):
                    matrix[row + order, column] = sign * value
                column += 1
        known[row, 0] = ball(levels[index] - levels[index + 1])
        known[row + 2 * k - 1, 0] = ball(jump_constant - jump_factor * levels[index + 1])
    try:
        coefficients = iter(matrix.solve(known, algorithm="precond").entries())
    except ZeroDivisionError:
        raise InputError(f"{problem.bits} bits cannot resolve this problem: give it more") from None
    pieces = (
        _merged([Term(rate, p * next(coefficients)) for rate, p in basis])
        + ([Term(acb(0), acb_poly([ball(level)]))] if level else [])
        for basis, level in zip(bases, levels, strict=True)
    )
    return Piecewise(breaks, tuple(pieces))


def _homogeneous(problem: Problem, ratio: Fraction) -> list[Term]:
    """The k decaying and then the k growing solutions of (sigma^2 - D^2)^k f + ratio f = 0."""
    k, sigma = problem.sobolev.k, acb(ball(problem.sobolev.exact_sigma))
    if not ratio:
        return [Term(rate, acb_poly([0, sigma]) ** n) for rate in (-sigma, sigma) for n in range(k)]
    roots = [ball(ratio).root(k) * acb(ball(Fraction(2 * n + 1, k))).exp_pi_i() for n in range(k)]
    return [Term(sign * (sigma * sigma - root).sqrt(), acb_poly([1])) for sign in (-1, 1) for root in roots]


def _derivatives(term: Term, t: arb, count: int) -> list[acb]:
    growth, values = (term.rate * t).exp(), []
    for _ in range(count):
        values.append(term.polynomial(t) * growth)
        term = term.derivative()
    return values


def _merged(terms: list[Term]) -> list[Term]:
    """One term for each run that shares its rate."""
    merged = terms[:1]
    for rate, polynomial in terms[1:]:
        shared = rate is merged[-1].rate
        merged.append(Term(rate, polynomial + merged.pop().polynomial if shared else polynomial))
    return merged
