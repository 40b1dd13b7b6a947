"""Means of exp(-((x - y) / length)^2) over measures on a line, each to nearly full relative accuracy.

A Gaussian factorises over the axes, and the Sobolev kernel is a mixture of Gaussians, so every kernel value
is built from these. They take differences of coordinates before they scale them, so that an offset costs
no accuracy, and turn to quadrature wherever a closed form would cancel.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import scipy

from ...inputs import Floats
from ..legendre import legendre_rule
from ..model.factors import ROOT_PI, Factors, bell_fill


def _bell_mean(lo: Floats, hi: Floats, width: Floats) -> Floats:
    return np.exp(-(np.clip(0, lo, hi) ** 2)) * bell_fill(lo, hi, width)


def mean_at(a: Factors, x: Floats, length: Floats | float) -> Floats:
    """The mean of exp(-((x - y) / length)^2) over y drawn from ``a``. The arguments broadcast."""
    q = 1 / length
    lo = a.lo - x
    if a.flat:
        return np.exp(-((lo * q) ** 2))
    hi, width = a.hi - x, a.hi - a.lo
    if not a.rate.any():
        return _bell_mean(lo * q, hi * q, width * q)
    # The product of the two bells is a bell, whose centre divides the way between theirs.
    rate = np.hypot(a.rate, q)
    own, other = (a.rate / rate) ** 2, (q / rate) ** 2
    left, right, gap = a.lo - a.centre, a.hi - a.centre, a.gap
    from_x = np.clip(own * (a.centre - x), lo, hi)
    from_centre = np.clip(other * (x - a.centre), left, right)
    fall = a.rate**2 * (from_centre - gap) * (from_centre + gap) + (q * from_x) ** 2
    fill = bell_fill(rate * (own * left + other * lo), rate * (own * right + other * hi), rate * width)
    return np.exp(-fall) * fill / a.fill


def pair_mean(a: Factors, b: Factors, lengths: Floats) -> Floats:
    """The mean over x from ``a[i]`` and y from ``b[i]``: a row for each length, and a column for each i."""
    narrower = a.hi - a.lo <= b.hi - b.lo
    a, b = _choose(narrower, a, b), _choose(narrower, b, a)
    flat = a.lo == a.hi
    uniform = (a.rate == 0) & (b.rate == 0)
    means = np.empty((len(lengths), len(flat)))
    for chosen, method in (
        (flat, lambda a, b, length: mean_at(b, a.lo, length)),
        (~flat & uniform, _uniform_pair),
        (~flat & ~uniform, _weighted_pair),
    ):
        if chosen.all():
            return method(a, b, lengths[:, None])
        if chosen.any():
            means[:, chosen] = method(a[chosen], b[chosen], lengths[:, None])
    return means


def _choose(first: Any, a: Factors, b: Factors) -> Factors:
    return Factors(*(np.where(first, x, y) for x, y in zip(vars(a).values(), vars(b).values(), strict=True)))


def _uniform_pair(a: Factors, b: Factors, length: Floats) -> Floats:
    """A second difference of the bell's second antiderivative, whose linear part sums to the overlap."""
    q = 1 / length
    narrow, wide = (a.hi - a.lo) * q, (b.hi - b.lo) * q
    overlap = (np.minimum(a.hi, b.hi) - np.maximum(a.lo, b.lo)) * q
    total = 2 * ROOT_PI * np.maximum(overlap, 0)
    negligible, rounding = 1e-17 * total, np.zeros(total.shape)
    corners = (a.lo - b.hi, a.hi - b.lo, a.lo - b.lo, a.hi - b.hi)
    for sign, corner in zip((1, 1, -1, -1), corners, strict=True):
        z = np.abs(corner) * q
        bell = np.exp(-z * z)
        rounding += bell
        needed = bell > negligible
        z = z[needed]
        total[needed] += sign * bell[needed] * (1 - ROOT_PI * z * scipy.special.erfcx(z))
    cancelled = (rounding > 200 * total) & (narrow * (narrow - 2 * np.minimum(overlap, 0)) < 1.5)
    means = np.maximum(total, 0) / np.maximum(2 * narrow * wide, 1e-300)
    if cancelled.any():
        nodes, weights = legendre_rule(6)
        steps = nodes[:, None] * narrow[cancelled]
        lo, hi = (-corners[2] * q)[cancelled] - steps, (-corners[0] * q)[cancelled] - steps
        means[cancelled] = weights @ _bell_mean(lo, hi, wide[cancelled])
    return means


def _weighted_pair(a: Factors, b: Factors, length: Floats) -> Floats:
    """Gauss-Legendre quadrature in x of the closed form in y.

    Up to a slowly varying factor the integrand is one of three bells, as the likeliest y for that x is
    ``b.lo``, inside, or ``b.hi``. The middle bell is split where the ends of ``b`` cease to be felt, and
    each of the five pieces is cut where its bell has fallen by e^-38.
    """
    shape = np.broadcast_shapes(a.lo.shape, length.shape)
    a, b = (side.map(lambda array: np.broadcast_to(array, shape).ravel()) for side in (a, b))
    length = np.broadcast_to(length, shape).ravel()
    p, q, r = a.rate**2, length**-2, b.rate**2
    precisions = np.stack([q, q * r / (q + r), q])

    def peaks(a: Factors, b: Factors) -> Floats:
        return (p * a.centre + precisions * np.stack([b.lo, b.centre, b.hi])) / (p + precisions)

    left, middle, right = peaks(a, b)
    mode = np.clip(np.clip(middle, left, right), a.lo, a.hi)  # the nodes are measured from here
    a, b = (Factors(side.lo - mode, side.hi - mode, side.centre - mode, side.rate) for side in (a, b))
    start, stop = b.lo + r / q * (b.lo - b.centre), b.hi + r / q * (b.hi - b.centre)
    felt = np.minimum(6 * np.sqrt(q + r) / q, (stop - start) / 2)
    cuts = np.clip(np.stack([a.lo, start, start + felt, stop - felt, stop, a.hi]), a.lo, a.hi)
    bells = [0, 1, 1, 1, 2]
    peak = peaks(a, b)[bells]
    top = np.clip(peak, cuts[:-1], cuts[1:])
    away, spread = top - peak, 38 / (p + precisions[bells])
    reach = spread / (np.sqrt(away**2 + spread) + np.abs(away))
    lo, hi = np.maximum(cuts[:-1], top - reach), np.minimum(cuts[1:], top + reach)
    pieces, owners = np.nonzero(hi > lo)
    nodes, weights = legendre_rule(44)
    sums = np.zeros(len(length))
    for first in range(0, len(owners), 256):
        piece, owner = pieces[first : first + 256], owners[first : first + 256]
        span = hi[piece, owner] - lo[piece, owner]
        x = lo[piece, owner] + nodes[:, None] * span
        side = a[owner]
        highest = np.clip(side.centre, side.lo, side.hi)
        density = np.exp(-p[owner] * (x - highest) * (x - highest + 2 * side.gap))
        np.add.at(sums, owner, span * (weights @ (density * mean_at(b[owner], x, length[owner]))))
    return (sums / ((a.hi - a.lo) * a.fill)).reshape(shape)
