"""Integrals over regions, such as the functional risk R of equation (1).

SciPy's ``cubature`` takes one box at a time, and is several times slower on a loss with kinks.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache

import numpy as np
import scipy
from numpy.polynomial.chebyshev import chebpts2, chebvander

from ...deadline import checkpoint
from ...inputs import Floats, Indices
from ..model.boxes import Boxes
from ..model.factors import Factors

Integrand = Callable[[Indices, Floats], Floats]
"""Given the region of each point, and the points."""

NODES = {1: 17, 2: 13, 3: 9}
"""In each axis, by the number of axes in which a box is not flat."""
TOLERANCE = 1e-12
MOST_VALUES = 2**17
"""For the boxes of each dimension, beyond the first four rules on each."""
DEPTH = 36.0
"""A weight's bell is cut off where it has fallen by exp(-DEPTH)."""


def integrate(integrand: Integrand, regions: Boxes, features: Boxes) -> Floats:
    """Over each region's measure: adaptively up to three dimensions, and on Sobol's points beyond.

    The integrand changes fastest at the faces of the ``features``.
    """
    atoms = regions.atoms
    totals = np.zeros(len(regions))
    dimensions = (atoms.factors.lo < atoms.factors.hi).sum(axis=1)
    for dimension in np.unique(dimensions).tolist():
        chosen = dimensions == dimension
        factors, mass, owner = atoms.factors[chosen], atoms.mass[chosen], atoms.owner[chosen]

        def values(atom: Indices, x: Floats, owner: Indices = owner) -> Floats:
            """At the points x[i, ...] of the atoms atom[i]."""
            points = x.reshape(-1, x.shape[-1])
            return integrand(np.repeat(owner[atom], len(points) // len(atom)), points).reshape(x.shape[:-1])

        if dimension == 0:
            means = values(np.arange(len(mass)), factors.lo)
        elif dimension in NODES:
            means = _adaptive(values, factors, mass, dimension, features)
        else:
            means = _sampled(values, factors)
        totals += np.bincount(owner, mass * means, len(regions))
    return totals


@cache
def _rule(count: int) -> tuple[Floats, Floats, Floats]:
    """Clenshaw and Curtis's rule on [0, 1], and the rows that give the two highest coefficients.

    It includes the ends, so that no kink can hide beyond the last node.
    """
    nodes = chebpts2(count)
    inverse = np.linalg.inv(chebvander(nodes, count - 1)).astype(np.float64)
    return (nodes + 1) / 2, 1 / (1 - np.arange(0.0, count, 2) ** 2) @ inverse[::2], inverse[-2:]


def _first_boxes(factors: Factors, features: Boxes, most: int) -> tuple[Indices, Floats, Floats]:
    """Each atom, cut at the features' faces, if they are few enough."""
    kept = factors.truncated(DEPTH)
    faces = [np.unique(ends) for ends in np.vstack([features.lo, features.hi]).T]
    boxes = []
    for lo, hi in zip(kept.lo, kept.hi, strict=True):
        cuts = [np.r_[a, face[(a < face) & (face < b)], b] for a, b, face in zip(lo, hi, faces, strict=True)]
        if math.prod(len(cut) - 1 for cut in cuts) > most:
            cuts = [cut[[0, -1]] for cut in cuts]
        ends = (np.meshgrid(*(cut[part] for cut in cuts)) for part in (slice(-1), slice(1, None)))
        boxes.append([np.stack(end, axis=-1).reshape(-1, len(lo)) for end in ends])
    lo, hi = map(np.vstack, zip(*boxes, strict=True))
    return np.repeat(np.arange(len(boxes)), [len(box[0]) for box in boxes]), lo, hi


def _adaptive(
    values: Callable[[Indices, Floats], Floats],
    factors: Factors,
    mass: Floats,
    dimension: int,
    features: Boxes,
) -> Floats:
    """The mean over each atom. The boxes with the largest errors are halved in their roughest axis."""
    nodes, weights, highest = _rule(NODES[dimension])
    grid = np.stack(np.meshgrid(*[nodes] * dimension, indexing="ij"), axis=-1).reshape(-1, dimension)
    free = np.argsort(factors.lo == factors.hi, axis=1, kind="stable")[:, :dimension]
    sides, gap = np.take_along_axis(factors.hi - factors.lo, free, axis=1), factors.gap
    fill = factors.fill.prod(axis=1)

    def estimate(atom: Indices, lo: Floats, hi: Floats) -> tuple[Floats, Floats]:
        checkpoint()
        width = np.take_along_axis(hi - lo, free[atom], axis=1)
        offsets = np.zeros((len(atom), len(grid), lo.shape[1]))
        np.put_along_axis(offsets, free[atom, None], width[:, None] * grid, axis=2)
        z, mode = (lo - factors.centre[atom])[:, None] + offsets, gap[atom, None]
        density = np.exp(-(factors.rate[atom, None] ** 2 * (z - mode) * (z + mode)).sum(axis=2))
        density *= ((width / sides[atom]).prod(axis=1) / fill[atom])[:, None]
        tensor = (density * values(atom, lo[:, None] + offsets)).reshape(-1, *[len(nodes)] * dimension)
        tops = [np.abs(np.moveaxis(tensor, 1 + axis, -1) @ highest.T) for axis in range(dimension)]
        for _ in range(dimension):
            tensor = tensor @ weights
        errors = np.column_stack([top.reshape(len(atom), -1).mean(axis=1) for top in tops])
        return tensor, errors * mass[atom, None]

    left = MOST_VALUES // len(grid) + 4 * len(mass)
    atom, lo, hi = _first_boxes(factors, features, left // (2 * len(mass)))
    parts, errors = estimate(atom, lo, hi)
    left -= len(atom)
    while left > 1 and errors.sum() > TOLERANCE * (mass[atom] @ np.abs(parts)):
        worst = errors.max(axis=1)
        order = np.argsort(-worst)
        cut, kept = np.split(order, [min((worst >= worst.max() / 8).sum(), left // 2)])
        here = np.arange(lo.shape[1]) == free[atom[cut], errors[cut].argmax(axis=1)][:, None]
        middle = (lo[cut] + hi[cut]) / 2
        halves = np.tile(atom[cut], 2)
        new_lo = np.vstack([lo[cut], np.where(here, middle, lo[cut])])
        new_hi = np.vstack([np.where(here, middle, hi[cut]), hi[cut]])
        pairs = zip((lo, hi, parts, errors), (new_lo, new_hi, *estimate(halves, new_lo, new_hi)), strict=True)
        lo, hi, parts, errors = (np.concatenate([old[kept], added]) for old, added in pairs)
        atom = np.concatenate([atom[kept], halves])
        left -= 2 * len(cut)
    return np.bincount(atom, parts, len(mass)).astype(np.float64)


def _sampled(values: Callable[[Indices, Floats], Floats], factors: Factors) -> Floats:
    count, d = factors.lo.shape
    unit = scipy.stats.qmc.Sobol(d, rng=0).random_base2(max(int(math.log2(MOST_VALUES / count)), 10))
    means = np.empty(count)
    for i in range(count):
        checkpoint()
        means[i] = values(np.array([i]), factors[i].quantiles(unit)[None]).mean()
    return means
