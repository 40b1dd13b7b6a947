"""The Sobolev kernel's profile m(z) = 2^(1 - nu) z^nu K_nu(z) / Gamma(nu), where 2 nu is a whole number."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
import scipy

from ...inputs import Floats

FARTHEST = 1400.0
"""A z beyond which m is taken as 0. Up to it, exp(-z / 2) is a normal float."""


def matern(nu: float, z: Floats) -> Floats:
    """m(z), by a recurrence in nu that adds only positive terms, and so suits high orders and tiny z."""
    if nu == 0.5:
        return np.exp(-z)
    half = np.where(z < FARTHEST, np.exp(-z / 2), 0)
    z = np.clip(z, 1e-100, FARTHEST)
    if nu % 1:
        order, value, step = 0.5, half, half * z
    else:
        order, value, step = (
            1.0,
            half * z * scipy.special.k1e(z),
            half * z * z / 2 * (scipy.special.k0e(z) if nu > 1 else 0),
        )
    while order < nu:
        order += 1
        value, step = value + step, value * (z * z / (4 * order * (order - 1)))
    return value * half


def matern_mixture(nu: float, reach: float) -> tuple[Floats, Floats]:
    """Descending lengths and weights with m(z) = sum of weights exp(-(z / lengths)^2), for z <= reach."""
    return _mixture(nu, 2 ** (math.ceil(2 * math.log2(min(max(reach, 1e-30), 2 * FARTHEST))) / 2))


@lru_cache(maxsize=256)
def _mixture(nu: float, reach: float) -> tuple[Floats, Floats]:
    """The trapezoid rule on m(z) = E exp(-z^2 / (4 T)), where T has the distribution Gamma(nu).

    The nodes are uniform in log T where T is small, and in sqrt(T) where it is large, since there the
    integrand's peak has a fixed width in sqrt(T) whatever z and nu are.
    """
    top = math.sqrt((nu + math.hypot(nu, min(reach, FARTHEST))) / 2) + 5.5
    v = np.arange(top / 1.9, -40, -0.125)
    root = 1.9 * np.logaddexp(0, v)
    t = root**2
    weights = np.exp(nu * np.log(t / nu) - (t - nu)) / (root * (1 + np.exp(-v)))
    weights /= weights.sum()
    kept = (np.cumsum(weights[::-1])[::-1] > 1e-15) & (weights > 0)
    lengths, weights = 2 * root[kept], weights[kept]
    long = lengths > reach / 2
    if long.sum() > 12 and weights[long].sum() > 1e-3:
        # Within reach these Gaussians are nearly polynomials in 1 / length^2.
        nodes, merged = _gauss_rule(lengths[long] ** -2, weights[long], 9)
        return np.concatenate([nodes**-0.5, lengths[~long]]), np.concatenate([merged, weights[~long]])
    return lengths, weights


def _gauss_rule(nodes: Floats, weights: Floats, count: int) -> tuple[Floats, Floats]:
    """The Gauss rule of a discrete measure on the positive numbers, by Lanczos's process."""
    basis = np.sqrt(weights / weights.sum())[None, :]
    for _ in range(count - 1):
        vector = nodes * basis[-1]
        for _ in range(2):
            vector -= basis @ vector @ basis
        basis = np.vstack([basis, vector / np.linalg.norm(vector)])
    _, roots, vectors = np.linalg.svd(np.sqrt(nodes)[:, None] * basis.T, full_matrices=False)
    return roots[::-1] ** 2, weights.sum() * vectors[::-1, 0] ** 2
