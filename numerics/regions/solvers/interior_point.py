"""The hinge's dual on a Gram matrix of low rank, by Mehrotra's interior point method.

Such a matrix leaves the dual nearly flat in most directions, along which coordinate descent creeps.
"""

from __future__ import annotations

import numpy as np

from ...deadline import checkpoint
from ...inputs import Floats
from .grams import DenseGram, positive_solver

MOST_RANK = 120
LEFT_OUT = 1e-8
"""The share of the diagonal that the factor may miss."""


def thin_factor(gram: DenseGram) -> Floats | None:
    """The few rows F of a pivoted Cholesky factorisation F' F, or None once they plainly will not be few."""
    left, peak = gram.diagonal.copy(), gram.diagonal.max()
    rows = np.empty((min(MOST_RANK, len(left) // 3), len(left)))
    for rank in range(len(rows)):
        pivot = left.argmax()
        if left[pivot] <= LEFT_OUT * peak:
            return rows[:rank] if rank else None
        if rank >= 12 and left[pivot] > peak * LEFT_OUT ** (rank / len(rows)):
            return None
        rows[rank] = (gram.matrix[pivot] - rows[:rank, pivot] @ rows[:rank]) / np.sqrt(left[pivot])
        left -= rows[rank] ** 2
    return None


def shares(factor: Floats, gain: Floats) -> Floats:
    """Nearly the t in [0, 1] with the least |factor t|^2 / 2 - gain' t, at an end where it tends there."""
    slack = np.full((2, len(gain)), 0.5)  # t and 1 - t
    price = np.tile(gain + 1e-3 * gain.mean(), (2, 1))  # their multipliers
    for _ in range(40):
        checkpoint()
        if np.vdot(slack, price) <= 1e-9 * (gain @ slack[0]):
            break
        slack, price = _step(factor, factor @ slack[0] @ factor - gain, slack, price)
    at_end = slack * gain <= price
    return np.where(at_end.any(axis=0), slack[0] > 0.5, slack[0])


def _step(factor: Floats, gradient: Floats, slack: Floats, price: Floats) -> tuple[Floats, Floats]:
    """A predictor and its corrector, which share one small system by Woodbury's formula."""
    stiffness = price / slack
    give = 1 / stiffness.sum(axis=0)
    scaled = factor * np.sqrt(give)
    solve = positive_solver(scaled @ scaled.T, 1.0)

    def towards(products: Floats, caution: float) -> tuple[Floats, Floats]:
        """The changes that take slack times price to ``products``, as far as both stay positive."""
        aim = products / slack
        free = give * (aim[0] - aim[1] - gradient)
        move = (free - give * (solve(factor @ free) @ factor)) * [[1.0], [-1.0]]
        rise = aim - price - stiffness * move
        length = 1 / max(-(move / slack).min() / caution, -(rise / price).min() / caution, 1)
        return length * move, length * rise

    move, rise = towards(0 * slack, 1.0)
    now, then = np.vdot(slack, price), np.vdot(slack + move, price + rise)
    move, rise = towards((then / now) ** 3 * now / slack.size - move * rise, 0.99)
    return slack + move, price + rise
