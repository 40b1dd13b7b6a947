"""The hinge's dual on a Gram matrix of low rank, by Mehrotra's interior point method.

Such a matrix leaves the dual nearly flat in most directions, along which coordinate descent creeps.
"""

from __future__ import annotations

import numpy as np

from ...deadline import checkpoint
from ...inputs import Floats
from .grams import DenseGram, pivoted_cholesky, positive_solver

SAMPLED = 160
"""The rank is judged on a block of at most this many rows."""
LEFT_OUT = 1e-10
"""The share of the diagonal that the factor may miss there."""


def thin_factor(gram: DenseGram) -> Floats | None:
    """The few rows F of Nystrom's approximation F' F, or None if they would not be few."""
    some = np.linspace(0, len(gram.matrix) - 1, min(SAMPLED, len(gram.matrix) // 2 + 1)).astype(np.intp)
    root, pivots = pivoted_cholesky(gram.matrix[np.ix_(some, some)], LEFT_OUT * gram.diagonal.max())
    if not 0 < len(pivots) < 0.75 * len(some):
        return None
    return np.linalg.inv(root[pivots]) @ gram.matrix[some[pivots]]


def solve_box_qp(factor: Floats, gain: Floats) -> Floats:
    """Nearly the t in [0, 1] with the least |factor t|^2 / 2 - gain' t, at an end where it tends there."""
    slack = np.full((2, len(gain)), 0.5)  # t and 1 - t
    multipliers = np.tile(gain + 1e-3 * gain.mean(), (2, 1))  # of those two constraints
    for _ in range(40):
        checkpoint()
        if np.vdot(slack, multipliers) <= 1e-9 * (gain @ slack[0]):
            break
        slack, multipliers = _step(factor, factor @ slack[0] @ factor - gain, slack, multipliers)
    at_end = slack * gain <= multipliers
    return np.where(at_end.any(axis=0), slack[0] > 0.5, slack[0])


def _step(factor: Floats, gradient: Floats, slack: Floats, multipliers: Floats) -> tuple[Floats, Floats]:
    """A predictor and its corrector, which share one small system by Woodbury's formula."""
    barrier = multipliers / slack
    inverse = 1 / barrier.sum(axis=0)
    scaled = factor * np.sqrt(inverse)
    solve = positive_solver(scaled @ scaled.T, 1.0)

    def towards(products: Floats, fraction: float) -> tuple[Floats, Floats]:
        """The changes that take slack times multipliers to ``products``, as far as both stay positive."""
        aim = products / slack
        free = inverse * (aim[0] - aim[1] - gradient)
        primal_step = (free - inverse * (solve(factor @ free) @ factor)) * [[1.0], [-1.0]]
        dual_step = aim - multipliers - barrier * primal_step
        length = 1 / max(
            -(primal_step / slack).min() / fraction, -(dual_step / multipliers).min() / fraction, 1
        )
        return length * primal_step, length * dual_step

    primal_step, dual_step = towards(0 * slack, 1.0)
    now, then = np.vdot(slack, multipliers), np.vdot(slack + primal_step, multipliers + dual_step)
    primal_step, dual_step = towards((then / now) ** 3 * now / slack.size - primal_step * dual_step, 0.99)
    return slack + primal_step, multipliers + dual_step
