"""Seeded searches in floats for the points of Omega where a network does worst. They only suggest."""

from fractions import Fraction
from typing import Any, Protocol

import numpy as np

from ....theory.caching import cached_property
from ....theory.vectors import Vector
from ...domains import Ball, Box, Finite, Omega
from ...enclosure import Enclosure
from ...inputs import Floats
from ..splines import Spline

BINS = 48


class Approximation(Protocol):
    """What the searches need of an ``ExplicitNetwork``, which documents each member."""

    @property
    def N(self) -> int: ...
    @property
    def target(self) -> Any: ...
    @cached_property
    def tables(self) -> Any: ...
    @cached_property
    def constants(self) -> dict[str, Enclosure]: ...
    @cached_property
    def curved(self) -> list[tuple[Vector, Vector]]: ...
    @cached_property
    def linear(self) -> Vector: ...
    @cached_property
    def inner(self) -> Spline: ...
    @cached_property
    def outer(self) -> Spline: ...
    def polynomial(self, x: Vector) -> Fraction: ...
    def error(self, measure: Any) -> Enclosure: ...


def _extent(omega: Omega) -> tuple[Vector, Floats]:
    """The centre of a ball or a box, and a typical step across it in each axis."""
    if isinstance(omega, Ball):
        return omega.centre, np.full(omega.dimension, float(omega.radius) / omega.dimension**0.5)
    assert isinstance(omega, Box)
    sides = list(zip(omega.lo, omega.hi, strict=True))
    return tuple((a + b) / 2 for a, b in sides), np.array([b - a for a, b in sides], dtype=float) / 2


def _extreme_points(net: Approximation, rounds: int, size: int) -> Floats:
    """Points that are extreme in T, or in S - T among those of like T, bred from the last round's."""
    omega, random = net.target.omega, np.random.default_rng(0)
    if isinstance(omega, Finite):
        return np.array(omega.points, dtype=float)
    middle, steps = _extent(omega)
    assert isinstance(omega, Ball | Box)
    centre, radius, lo, hi = omega.fence(0)
    kept = np.array([middle], dtype=float)
    for reach in 2 * 0.8 ** np.arange(rounds):
        x = np.repeat(kept, size // len(kept), axis=0)
        x += random.normal(size=x.shape) * random.random((len(x), 1)) * reach * steps
        offsets = x.clip(lo, hi) - centre
        offsets /= np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True) / radius, 1)
        x = np.concatenate([kept, centre + offsets])
        T, S = net.target.G(x), net.tables.pointwise(x)
        groups = ((T - T.min()) / (np.ptp(T) or 1) * (BINS - 0.5)).astype(int)
        order = np.lexsort((S - T, groups))
        firsts = np.flatnonzero(np.diff(groups[order], prepend=-1))
        worst = _errors(net, S, T).argmax()
        kept = x[np.unique([*order[firsts], *order[firsts - 1], T.argmin(), T.argmax(), worst])]
    return kept


def _errors(net: Approximation, S: Floats, T: Floats) -> Floats:
    return np.nan_to_num(np.abs(net.tables.outside(S) - net.target.f.curve.floats(T)))


def sampled_worst_error(net: Approximation) -> float:
    """The largest error seen on measures with two atoms."""
    x = _extreme_points(net, rounds=2, size=400)
    pairs = np.stack([net.tables.pointwise(x), net.target.G(x)])
    shares = np.linspace(0, 0.5, 5)[:, None, None, None]
    S, T = np.moveaxis(shares * pairs[:, :, None] + (1 - shares) * pairs[:, None, :], 1, 0)
    return float(_errors(net, S, T).max())


def promising_points(net: Approximation) -> list[Vector]:
    """Exact points of a ball or a box, among which a nearly worst measure has its atoms."""
    omega = net.target.omega
    middle, steps = _extent(omega)
    inward = [(1 - Fraction(1, 2**36)) * bool(step) for step in steps]
    points = (
        tuple(c + k * (Fraction(t) - c) for t, c, k in zip(x, middle, inward, strict=True))
        for x in _extreme_points(net, rounds=50, size=3000).tolist()
    )
    return [middle, *(x for x in points if x in omega)]
