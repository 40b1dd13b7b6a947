"""The Gaussian and Sobolev kernels between regions: beta of equation (11) and K of equation (12)."""

from __future__ import annotations

import math
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np
import scipy
from numpy.typing import ArrayLike

from ....theory.errors import InputError
from ....theory.floats import is_short
from ....theory.printable import printable
from ....theory.regions.green import GAUSSIAN_NORMALISATION, SOBOLEV_PEAK, smoothness
from ....theory.scalars import read_count, read_positive_rational
from ....theory.terms.tree import Expr
from ...deadline import checkpoint
from ...enclosure import Enclosure, enclose
from ...inputs import Floats, read_floats, read_positive, read_rows
from ..blocks import CHUNK, blocks
from ..model.boxes import Atoms, Boxes, Regions, read_regions
from ..model.factors import Factors
from .intervals import HIGHEST_ORDER, line_means
from .matern import matern, matern_mixture
from .mixtures import fill_mixture

LARGEST_ORDER = 1000
TILE = 700
LEAST_EXPONENT = -707.0
"""Below this exp nears the subnormal numbers, which are slow, and is taken as 0."""


class Kernel(ABC):
    """A radial kernel g, and its means over regions."""

    sigma: Any
    _rational: Fraction | None
    _tile: ClassVar[int] = TILE
    """The most rows and columns that are filled at once, where that needs no array of their size."""

    @property
    def exact_sigma(self) -> Fraction:
        """Sigma for ball arithmetic. Text or a Fraction stays exact; a float is its shortest decimal."""
        return self._rational or read_positive_rational(self.sigma, "sigma")

    def exact(self) -> Self:
        """The kernel with that sigma, whose results can be cached without hiding a rounded float."""
        return self if self._rational else replace(self, sigma=self.exact_sigma)  # pyright: ignore[reportArgumentType]

    @abstractmethod
    def peak(self, d: int) -> float:
        """g(0) in dimension d."""

    @abstractmethod
    def profile(self, squares: Floats, d: int) -> Floats:
        """g(r) / g(0), given r^2."""

    @abstractmethod
    def mixture(self, d: int, reach: float) -> tuple[Floats, Floats]:
        """Descending lengths, and positive weights, with g(r) = sum of weights exp(-(r / lengths)^2).

        The relative error is about 1e-14 for 0 <= r <= reach.
        """

    def green(self, r: ArrayLike, d: int) -> Floats:
        """g at the distances r, in dimension d."""
        d = read_count(d, "the dimension d")
        return self.peak(d) * self.profile(read_floats(r, "r") ** 2, d)

    def gram(self, regions: Regions, others: Regions | None = None) -> Floats:
        """K(regions[i], others[j]) of equation (12). Either side may be an (n, d) array of points.

        Without ``others`` it is the symmetric matrix of the regions with themselves.

        >>> Gaussian(sigma=0.8).gram(Boxes([[0.0], [1.5]], [[1.0], [2.5]])).round(6)
        array([[0.88761 , 0.222312],
               [0.222312, 0.88761 ]])
        """
        symmetric = others is None or others is regions
        others = others if others is None or isinstance(others, Boxes) else read_floats(others, "points")
        left = _read_side(regions, _dimension(others))
        d = left.dimension if isinstance(left, Boxes) else left.shape[1]
        right = left if others is None or symmetric else _read_side(others, d)
        self.peak(d)
        out = np.zeros((len(left), len(right)))
        if not out.size:
            return out
        if isinstance(left, Boxes) or isinstance(right, Boxes) or max(out.shape) > self._tile:
            atoms = read_regions(left).atoms
            self._fill(out, atoms, atoms if symmetric else read_regions(right).atoms)
        else:
            self._fill_points(out, left, right)
        if symmetric:
            _mirror(out)
        return out

    def beta(self, regions: Regions, points: ArrayLike) -> Floats:
        """beta(regions[i], points[j]) of equation (11)."""
        regions = read_regions(regions)
        return self.gram(regions, read_rows(points, "points", regions.dimension))

    def expand(self, regions: Boxes, alpha: Floats, at: Regions) -> Floats:
        """``gram(at, regions) @ alpha`` in bounded memory. ``alpha`` is a vector or a matrix."""
        at = at if isinstance(at, Boxes) else read_rows(at, "points", regions.dimension)
        used = alpha.reshape(len(alpha), -1).any(axis=1)
        regions, alpha = (regions, alpha) if used.all() else (regions[used], alpha[used])
        values = np.zeros((len(at), *alpha.shape[1:]))
        for group in (regions.is_point, ~regions.is_point):
            chosen, coefficients = regions[group], alpha[group]
            for columns in blocks(len(chosen), 1024):
                some = chosen[columns]
                for rows in blocks(len(at), min(2**21 // len(some), CHUNK)):
                    values[rows] += self.gram(at[rows], some) @ coefficients[columns]
        return values

    def _fill(self, out: Floats, a: Atoms, b: Atoms) -> None:
        """Tile by tile, add the atoms' means up into their regions'."""
        plain = (len(a.mass), len(b.mass)) == out.shape
        in_place = plain and all(
            isinstance(run, slice) for x in (a, b) for run in _runs(x.factors, self._tile)
        )
        side = self._tile if in_place else TILE
        for rows in _runs(a.factors, side * max(1, min(side // len(b.mass), 8))):
            for columns in _runs(b.factors, side * max(1, min(side // len(a.mass), 8))):
                if a is b and b.owner[columns][-1] < a.owner[rows][0]:
                    continue
                left = a.factors[rows]
                right = left if plain and a is b and _same(rows, columns) else b.factors[columns]
                direct = plain and isinstance(rows, slice) and isinstance(columns, slice)
                tile = out[rows, columns] if direct else np.zeros((len(left.lo), len(right.lo)))
                if left.flat and right.flat:
                    self._fill_points(tile, left.lo, right.lo)
                else:
                    self._fill_means(tile, left, right)
                for mass in (a.mass[rows][:, None], b.mass[columns]):
                    if (mass != 1).any():
                        tile *= mass
                if not direct:
                    tile, owners = _by_owner(tile, a.owner[rows], 0)
                    tile, others = _by_owner(tile, b.owner[columns], 1)
                    out[np.ix_(owners, others)] += tile

    def _fill_means(self, out: Floats, a: Factors, b: Factors) -> None:
        span = np.maximum(a.hi.max(axis=0) - b.lo.min(axis=0), b.hi.max(axis=0) - a.lo.min(axis=0))
        fill_mixture(out, a, b, *self.mixture(len(span), math.hypot(*span)))

    def _fill_points(self, out: Floats, x: Floats, y: Floats) -> None:
        d = x.shape[1]
        for rows in blocks(len(x), 2 * CHUNK // len(y)):
            checkpoint()
            np.multiply(self.profile(_squared_distances(x[rows], y), d), self.peak(d), out=out[rows])


def _dimension(side: Boxes | Floats | None) -> int | None:
    """None where the side does not say, as a flat list does not."""
    if isinstance(side, Boxes):
        return side.dimension
    return side.shape[1] if side is not None and side.ndim == 2 else None


def _read_side(side: Regions, dimension: int | None) -> Boxes | Floats:
    return read_regions(side, dimension) if isinstance(side, Boxes) else read_rows(side, "points", dimension)


def _squared_distances(x: Floats, y: Floats) -> Floats:
    if len(x) * y.size < CHUNK:  # spares small inputs a slow import
        return ((x[:, None] - y) ** 2).sum(axis=2)
    return np.asarray(scipy.spatial.distance.cdist(x, y, "sqeuclidean"), dtype=np.float64)


def _runs(side: Factors, size: int) -> list[slice | np.ndarray]:
    """Groups of atoms, which keep the points apart from the rest since they have cheaper formulas."""
    point = (side.lo == side.hi).all(axis=1)
    groups: list[slice | np.ndarray] = []
    for kind in (np.flatnonzero(point), np.flatnonzero(~point)):
        for block in blocks(len(kind), size):
            run = kind[block]
            groups.append(slice(run[0], run[-1] + 1) if run[-1] - run[0] < len(run) else run)
    return groups


def _same(rows: slice | np.ndarray, columns: slice | np.ndarray) -> bool:
    return np.array_equal(np.r_[rows], np.r_[columns])


def _by_owner(tile: Floats, owner: np.ndarray, axis: int) -> tuple[Floats, np.ndarray]:
    owners, starts = np.unique(owner, return_index=True)
    return (tile if len(owners) == len(owner) else np.add.reduceat(tile, starts, axis=axis)), owners


def _mirror(out: Floats) -> None:
    """Copy the upper triangle to the lower."""
    for rows in blocks(len(out), 128):
        out[rows, rows] = np.triu(out[rows, rows]) + np.triu(out[rows, rows], 1).T
        out[rows.stop :, rows] = out[rows, rows.stop :].T


@lru_cache(maxsize=1024)
def _enclosed(formula: Expr, bits: int, **values: int | Fraction) -> Enclosure:
    return enclose(formula, at=values, bits=bits)


@lru_cache(maxsize=1024)
def _rounded_peak(kernel: Gaussian | Sobolev, d: int) -> float:
    value = kernel.enclose_peak(d, Fraction(kernel.sigma), 96).mid
    if not sys.float_info.min < value < sys.float_info.max:
        raise InputError(
            f"g(0) of {kernel!r} is beyond the range of floats: rescale so that sigma is nearer 1"
        )
    return float(value)


def _read_sigma(given: Any) -> dict[str, Any]:
    """Sigma as a float, and as the fraction that was meant, unless it came as a rounded float."""
    if isinstance(given, str | Fraction):
        rational = read_positive_rational(given, "sigma")
        return {"sigma": read_positive(rational, "sigma"), "_rational": rational}
    sigma = read_positive(given, "sigma")
    return {"sigma": sigma, "_rational": Fraction(str(sigma)) if is_short(sigma) else None}


@dataclass(frozen=True)
class Gaussian(Kernel):
    """exp(-r^2 / (2 sigma^2)), where sigma is a length.

    ``normalise=True`` divides it by (2 pi sigma^2)^(d/2), which makes it the Green's function of Section 6.

    >>> float(Gaussian(sigma=2.0).green(2.0, d=3).round(6))
    0.606531
    """

    sigma: Any = 1.0
    normalise: bool = False
    _rational: Fraction | None = field(init=False, repr=False)
    _tile = 2048

    def __post_init__(self) -> None:
        vars(self).update(_read_sigma(self.sigma))

    def __str__(self) -> str:
        return f"{'normalised ' * self.normalise}Gaussian(sigma = {printable(self._rational or self.sigma)})"

    def peak(self, d: int) -> float:
        return _rounded_peak(self, d) if self.normalise else 1.0

    def enclose_peak(self, d: int, sigma: Fraction, bits: int) -> Enclosure:
        """g(0), for sigma read as this fraction."""
        return (
            _enclosed(GAUSSIAN_NORMALISATION, bits, d=d, sigma=sigma) if self.normalise else Enclosure.of(1)
        )

    def profile(self, squares: Floats, d: int) -> Floats:
        exponent = squares * (-0.5 / self.sigma**2)
        if exponent.min(initial=0) > LEAST_EXPONENT:
            return np.exp(exponent)
        return np.exp(np.maximum(exponent, LEAST_EXPONENT)) * (exponent > LEAST_EXPONENT)

    def mixture(self, d: int, reach: float) -> tuple[Floats, Floats]:
        return np.array([math.sqrt(2) * self.sigma]), np.array([self.peak(d)])

    def _fill_points(self, out: Floats, x: Floats, y: Floats) -> None:
        if out.size < CHUNK // 8:
            return super()._fill_points(out, x, y)
        centre, (u, v) = y.mean(axis=0), (np.empty((len(side), side.shape[1] + 2)) for side in (x, y))
        for side, table in ((x, u), (y, v)):
            scaled = np.subtract(side, centre, out=table[:, 2:])
            scaled /= self.sigma
            table[:, 0], table[:, 1] = -0.5 * np.einsum("ij,ij->i", scaled, scaled), 1
        # Within ten lengths of the centre, |u - v|^2 can be expanded with little cancellation.
        if min(u[:, 0].min(), v[:, 0].min()) < -100:
            return super()._fill_points(out, x, y)
        v[:, :2] = v[:, 1::-1].copy()
        for rows in blocks(len(x), max(4 * CHUNK // len(y), 2 * x.shape[1])):
            np.exp(np.matmul(u[rows], v.T, out=out[rows]), out=out[rows])
        if self.normalise:
            out *= self.peak(x.shape[1])
        return None


@dataclass(frozen=True)
class Sobolev(Kernel):
    """The Green's function of (sigma^2 - Laplacian)^k, for a whole k > d/2. sigma is an inverse length.

    >>> float(Sobolev(k=1, sigma=1.0).green(0.0, d=1))
    0.5
    """

    k: int
    sigma: Any = 1.0
    _rational: Fraction | None = field(init=False, repr=False)

    def __post_init__(self) -> None:
        vars(self).update(_read_sigma(self.sigma), k=read_count(self.k, "k", LARGEST_ORDER))

    def __str__(self) -> str:
        return f"Sobolev(k = {self.k}, sigma = {printable(self._rational or self.sigma)})"

    def peak(self, d: int) -> float:
        return _rounded_peak(self, d)

    def enclose_peak(self, d: int, sigma: Fraction, bits: int) -> Enclosure:
        """g(0), for sigma read as this fraction."""
        smoothness(d, self.k)
        return _enclosed(SOBOLEV_PEAK, bits, d=d, k=self.k, sigma=sigma)

    def profile(self, squares: Floats, d: int) -> Floats:
        return matern(float(smoothness(d, self.k)), self.sigma * np.sqrt(squares))

    def mixture(self, d: int, reach: float) -> tuple[Floats, Floats]:
        lengths, weights = matern_mixture(float(smoothness(d, self.k)), self.sigma * reach)
        return lengths / self.sigma, self.peak(d) * weights

    def _fill_means(self, out: Floats, a: Factors, b: Factors) -> None:
        if a.lo.shape[1] > 1 or self.k > HIGHEST_ORDER or a.rate.any() or b.rate.any():
            return super()._fill_means(out, a, b)
        for rows in blocks(len(out), CHUNK // out.shape[1]):
            checkpoint()
            out[rows] = self.peak(1) * line_means(a[rows], b[None, :, 0], self.k, self.sigma)
        return None
