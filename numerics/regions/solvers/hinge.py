"""The hinge's dual: the least alpha' K alpha / 2 - alpha' / y, with each alpha between 0 and costs y / lam.

Coordinate descent is cheap, and soon shows nearly which coefficients lie at an end of their range; on a
matrix of low rank an interior point method does that sooner. Steps of the primal-dual active set method then
find the rest exactly, each from one small linear system.
"""

from __future__ import annotations

import numpy as np
import scipy

from ...deadline import checkpoint
from ...inputs import Floats
from .grams import EPSILON, DenseGram, positive_solver, rounding
from .interior_point import solve_box_qp, thin_factor

SWEEPS = 12


def near_minimiser(gram: DenseGram, y: Floats, bound: Floats) -> tuple[Floats, bool]:
    """Feasible coefficients, and whether they meet the conditions of a minimum, up to rounding."""
    lo, hi = np.minimum(bound, 0), np.maximum(bound, 0)
    if (factor := thin_factor(gram)) is not None and bound.any():
        alpha = bound * solve_box_qp(factor * bound, bound / y)
        residual = 1 / y - gram.times(alpha)
    else:
        alpha = np.where(gram.diagonal > 0, 0, bound)
        residual, random = 1 / y, np.random.default_rng(0)
        for _ in range(SWEEPS):
            _sweep(gram, alpha, residual, lo, hi, random)
    exact = _active_set(gram, 1 / y, alpha, residual, lo, hi)
    return (alpha, False) if exact is None else (exact, True)


def _unconstrained(gram: DenseGram, alpha: Floats, residual: Floats) -> Floats:
    """Where each coefficient would go if it alone moved, and had no bounds."""
    return alpha + residual / np.maximum(gram.diagonal, 1e-200)


def _sweep(
    gram: DenseGram, alpha: Floats, residual: Floats, lo: Floats, hi: Floats, random: np.random.Generator
) -> None:
    """In place, minimise over each coefficient that can move, in a random order."""
    checkpoint()
    moving = random.permutation(np.flatnonzero(_unconstrained(gram, alpha, residual).clip(lo, hi) != alpha))
    items = (array[moving].tolist() for array in (alpha, lo, hi, gram.diagonal))
    matrix, n, at, daxpy = gram.matrix, len(alpha), residual.item, scipy.linalg.get_blas_funcs("axpy")
    for i, old, least, most, peak in zip(moving.tolist(), *items, strict=True):
        new = old + at(i) / peak
        new = least if new < least else most if new > most else new
        if new != old:
            alpha[i] = new
            daxpy(matrix[i], residual, n, old - new)


def _active_set(
    gram: DenseGram, target: Floats, alpha: Floats, residual: Floats, lo: Floats, hi: Floats
) -> Floats | None:
    """The minimiser, or None if the guesses of the free coefficients do not settle."""
    free, ridge = (lo < alpha) & (alpha < hi), 1e-11 * gram.diagonal.max()  # above the entries' own error
    for _ in range(20):
        checkpoint()
        alpha = alpha.copy()
        if free.any():
            alpha[free] += positive_solver(gram.block(free), ridge)(residual[free])
            residual = target - gram.times(alpha)
        noise = rounding(gram, alpha) + EPSILON * np.abs(target)
        leaving = (alpha < lo) | (alpha > hi)
        entering = ~free & np.where(alpha == lo, residual > noise, residual < -noise)
        if not (leaving | entering).any() and (np.abs(residual) <= noise)[free].all():
            return alpha
        if leaving.sum() > 0.85 * free.sum() + 4:  # the free block is all but singular
            return None
        residual = residual + (alpha - alpha.clip(lo, hi))[leaving] @ gram.matrix[leaving]
        alpha, free = alpha.clip(lo, hi), free & ~leaving | entering
    return None
