"""The Wasserstein distance between discrete measures."""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import pairwise
from typing import Any, cast

import numpy as np

from ..theory.errors import InputError
from ..theory.notation import read_number
from .deadline import checkpoint
from .inputs import ROUNDING, Floats, Indices
from .measures import Measure, read_measure

MOST_PAIRS = 10**8
MOST_ORDER = 256
SPREAD = 1e6  # costs further apart than this leave a solver too few digits
WORTH_BALANCING = 150  # atoms
BALANCING = ((0.05, 10), (0.01, 20), (0.003, 30))  # temperatures in mean costs, and the rounds at each

Plan = tuple[Indices, Indices, Floats]
"""The pairs between which mass moves, and how much."""


def wasserstein(mu: Any, nu: Any, p: Any = 1) -> Any:
    """The distance W_p between two measures or bags, for the Euclidean metric.

    It is a float, but W_1 between exact measures on the line is an exact Fraction.

    >>> wasserstein([0, 1], ["1/2"]), wasserstein([[0.0, 0.0]], [[3.0, 4.0]], p=2)
    (Fraction(1, 2), 5.0)
    """
    mu, nu, p = read_measure(mu), read_measure(nu), read_number(p)
    if not 1 <= p <= MOST_ORDER:
        raise InputError(f"W_p takes an order p from 1 to {MOST_ORDER}, not {p}")
    if mu.dimension != nu.dimension:
        raise InputError(f"the measures have dimensions {mu.dimension} and {nu.dimension}")
    if mu.dimension == p == 1 and mu.is_exact and nu.is_exact:
        return _area_between(mu, nu)
    x, y, a, b = (np.asarray(array, dtype=float) for array in (mu.atoms, nu.atoms, mu.weights, nu.weights))
    scale = 2.0 ** (math.frexp(max(abs(x).max(), abs(y).max()))[1] - 1)  # divides without rounding
    return scale * (_on_line if mu.dimension == 1 else _in_space)(x / scale, y / scale, a, b, float(p))


def _area_between(mu: Measure, nu: Measure) -> Fraction:
    """The area between two distribution functions."""
    jumps = sorted([(x, w) for (x,), w in mu] + [(x, -w) for (x,), w in nu])
    area = gap = Fraction(0)
    for (x, jump), (following, _) in pairwise(jumps):
        gap += jump
        area += abs(gap) * (following - x)
    return area


def _power_mean(distances: Floats, masses: Floats, p: float) -> float:
    """What a plan costs. A mass that is only the weights' rounding would be magnified by the p-th root."""
    distances = np.where(masses > ROUNDING, distances, 0)
    farthest = float(distances.max())
    return farthest and farthest * float(masses @ (distances / farthest) ** p) ** (1 / p)


def _on_line(x: Floats, y: Floats, a: Floats, b: Floats, p: float) -> float:
    """The best plan matches equal quantiles."""
    (u, s), (v, t) = _quantiles(x[:, 0], a), _quantiles(y[:, 0], b)
    if np.array_equal(s, t):
        return _power_mean(abs(u - v), np.diff(s, prepend=0), p)
    levels = np.sort(np.concatenate([s, t]), kind="stable")
    return _power_mean(
        abs(u[s.searchsorted(levels)] - v[t.searchsorted(levels)]), np.diff(levels, prepend=0), p
    )


def _quantiles(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The points in order, and the mass up to each."""
    if not np.ptp(weights):
        return np.sort(points), np.arange(1, len(points) + 1) / len(points)
    order = points.argsort()
    levels = weights[order].cumsum(dtype=np.longdouble)  # a long sum in doubles would drift past ROUNDING
    return points[order], (levels / levels[-1]).astype(float)


def _in_space(x: Floats, y: Floats, a: Floats, b: Floats, p: float) -> float:
    """A plan that costs very little is sought again, in units of its own cost."""
    from scipy.spatial.distance import cdist

    if len(x) * len(y) > MOST_PAIRS:
        raise InputError(f"W_p beyond the line takes at most {MOST_PAIRS:,} pairs of atoms")
    distances: Any = cdist(x, y)
    unit, even = float(distances.max()), len(a) == len(b) and not np.ptp(a) and not np.ptp(b)
    # No cheapest plan can afford a pair at the ceiling, not even for the least mass that it may move.
    ceiling = SPREAD if even else 16 / ROUNDING
    while unit:
        checkpoint()
        costs = distances / unit
        np.minimum(costs, ceiling ** (1 / p), out=costs)
        rows, columns, masses = (_assignment if even else _simplex)(costs if p == 1 else costs**p, a, b)
        found = _power_mean(distances[rows, columns], masses, p)
        if found > unit * SPREAD ** (-1 / p):
            return min(found, unit)
        unit = found
    return 0.0


def _assignment(costs: Floats, a: Floats, _: Floats) -> Plan:
    """Between equal bags of one size a permutation is optimal, by Birkhoff. It overwrites the costs."""
    from scipy.optimize import linear_sum_assignment

    return *linear_sum_assignment(_balanced(costs)), a


def _simplex(costs: Floats, a: Floats, b: Floats) -> Plan:
    """The network simplex method sees costs only to the rounding of the largest, so it is run again on the
    reduced costs until those are small: iterative refinement.
    """
    import ot

    while True:
        checkpoint()
        plan, duals = cast(Any, ot.emd(a, b, costs, numItermax=2**31 - 1, log=True))
        rows, columns = plan.nonzero()
        if costs.max() <= SPREAD:
            return rows, columns, plan[rows, columns]
        grid = 4 * math.ulp(max(abs(duals["u"]).max(), abs(duals["v"]).max(), 1))  # its sums are exact
        costs = costs - np.add.outer(*(np.round(duals[side] / grid) * grid for side in "uv"))
        slack = max(-costs.min(), costs[rows, columns].max(), grid)
        # A change of plan is a sum of cycles, and none gains enough on its other pairs to pay for this much.
        costs = np.minimum(costs + slack, 4 * (len(a) + len(b)) * slack)


def _balanced(costs: Floats) -> Floats:
    """The costs less a constant to each row and column, which changes no permutation's rank.

    Sinkhorn's scaling finds constants near the dual optimum, and so leaves the exact solver little to do.
    """
    costs -= costs.min(axis=1, keepdims=True)
    costs -= costs.min(axis=0)
    if len(costs) < WORTH_BALANCING or not (mean := float(costs.mean())):
        return costs
    rough = (costs / mean).astype(np.float32)
    prices = np.zeros(len(costs))
    for temperature, rounds in BALANCING:
        kernel = np.exp(np.maximum(rough / -temperature, -30))
        factors = np.ones(len(costs), dtype=np.float32)
        for _ in range(rounds):
            factors = 1 / (1 / (kernel @ factors) @ kernel)
        step = temperature * np.log(factors)
        prices += step
        rough -= step
        rough -= rough.min(axis=1, keepdims=True)
    costs -= mean * prices
    return costs
