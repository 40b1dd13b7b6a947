"""The functionals of Theorems 1-2 and Corollaries 1-2, and the networks that their proofs construct."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....theory.caching import cached_property
from ....theory.constant import Constant
from ....theory.distributions import approximation, counts, sharper
from ....theory.distributions.ridges import RidgeSum
from ....theory.errors import InputError
from ....theory.scalars import read_count
from ....theory.vectors import Vector, dot
from ...curves import Curve, U
from ...domains import Omega
from ...enclosure import Enclosure
from ...functions import Function
from ...inputs import Floats
from ...measures import Bags, Measure, read_bags, read_measure
from ...polynomials import Polynomial
from ..splines import Spline
from ..worst_case.largest_error import WorstCase, worst_case
from .dense import Layers, MeasureNetwork
from .forward import Tables

MOST_ENTRIES = 2**28
"""In the dense layers together, and in the tables together: 2 GB of floats."""
BITS = 160


@dataclass(frozen=True, eq=False, repr=False)
class Functional:
    """The map from mu to f(integral of g(Q(x)) dmu) on the probability measures on Omega."""

    Q: Polynomial
    """For a ridge functional, xi . x."""
    ridges: RidgeSum | None
    """Lemma 1's form of Q, or None for a ridge functional."""
    g: Function
    f: Function
    omega: Omega
    constants: Mapping[str, Enclosure]
    """The inputs and constants of ``lemmata.theory.distributions``, by the names of their symbols."""
    assumptions: tuple[str, ...]
    """Each seminorm that was supplied rather than computed."""
    notes: tuple[str, ...]
    """Each constant that could not be pinned down, and so gave way to an upper bound."""

    @property
    def xi(self) -> Vector:
        """The gradient of Q at 0, which for a ridge functional is its feature vector."""
        linear = {power.index(1): c for power, c in self.Q.form(1).terms}
        return tuple(linear.get(axis, Fraction(0)) for axis in range(self.Q.dimension))

    @property
    def bits(self) -> int:
        """A precision that keeps thirty digits through a cusp of f."""
        return min(64 + math.ceil(100 / self.f.beta), 8192)

    def network(self, N: int) -> ExplicitNetwork:
        """The paper's network for it, with 2N + 3 knots."""
        return ExplicitNetwork(self, N)

    def read(self, measure: Any) -> Measure:
        """One measure or bag on Omega, in Fractions."""
        measure = read_measure(measure, self.Q.dimension)
        self.omega.require_measure(measure)
        return measure.exact()

    def enclose_inner(self, measure: Any) -> Enclosure:
        """The integral L_G, rigorously."""
        measure = self.read(measure)
        lo, hi = self.g.ends[0].lo, self.g.ends[1].hi  # a float atom may be outside Omega by its rounding
        values = (w * self.g.curve.enclose(min(max(self.Q(x), lo), hi), self.bits) for x, w in measure if w)
        return sum(values, Enclosure.of(0))

    def enclose(self, measure: Any) -> Enclosure:
        """Its value on one measure or bag, rigorously."""
        return self.f.curve.enclose(self.enclose_inner(measure), self.bits)

    def __call__(self, bags: Any) -> Any:
        """Its value in floats on each of a list of bags or measures, or on one measure."""
        if isinstance(bags, Measure):
            return float(self([bags])[0])
        read = read_bags(bags, self.Q.dimension)
        self.omega.require(read)
        return self.f.curve.floats(read.integrate(self.G(read.points))) if len(read) else np.empty(0)

    def G(self, points: Floats) -> Floats:
        """g(Q(x)) at each row, in floats."""
        reach = float(self.g.ends[1])
        return self.g.curve.floats(self.Q.floats(points).clip(-reach, reach))

    def __repr__(self) -> str:
        exponent = "" if self.f.beta == 1 else f", beta = {self.f.beta}"
        inner = f"xi = ({', '.join(map(str, self.xi))})" if self.ridges is None else f"Q = {self.Q}"
        return (
            f"{inner}, g = {self.g.curve.expr!r}, f = {self.f.curve.expr!r}{exponent}, Omega = {self.omega}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class ExplicitNetwork(MeasureNetwork):
    """The paper's network for a functional. Its matrices, of rank one by blocks, are built on request."""

    target: Functional
    """What it approximates."""
    N: int
    radial: bool = False
    """Whether it keeps only the squares of its directions, as Corollary 2 does."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "N", read_count(self.N, "N"))

    @property
    def dimension(self) -> int:
        return self.target.Q.dimension

    @property
    def type(self) -> tuple[int, int]:
        return (1, 2) if self.target.ridges is None else (2, 3)

    @property
    def widths(self) -> tuple[int, ...]:
        """The number of neurons in each layer."""
        W = int(self.value(counts.width).lo)
        return (W, W) if self.target.ridges is None else (int(self.constants["n_q"].lo) * W, W, W)

    @cached_property
    def constants(self) -> dict[str, Enclosure]:
        """B_G, the seminorms and the rest, by the names of their symbols in the theory."""
        return {**self.target.constants, "N": Enclosure.of(self.N)}

    def value(self, constant: Constant) -> Enclosure:
        """A constant or bound of ``lemmata.theory.distributions``, for this network."""
        return constant.enclose(self.constants, bits=BITS)

    def _either(self, ridge: Constant, composite: Constant) -> Enclosure:
        return self.value(ridge if self.target.ridges is None else composite)

    @property
    def free_parameters(self) -> int:
        """The paper's count."""
        composite = counts.radial_free_parameters if self.radial else counts.free_parameters
        return int(self._either(counts.ridge_free_parameters, composite).lo)

    @property
    def error_bound(self) -> Enclosure:
        """The printed bound (2.5) or (2.16) on its error."""
        return self._either(approximation.ridge_error_bound, approximation.composite_error_bound)

    @property
    def sharper_error_bound(self) -> Enclosure:
        """A bound that is smaller by a factor of at least 2^(1 + beta)."""
        return self._either(sharper.sharper_ridge_error_bound, sharper.sharper_composite_error_bound)

    @property
    def c_bound(self) -> Enclosure:
        """The printed bound on the entries of its output vector."""
        return self._either(approximation.ridge_c_bound, approximation.composite_c_bound)

    @cached_property
    def inner(self) -> Spline:
        """The spline of g."""
        return Spline(self.target.g.curve, self.target.g.ends[1], self.N, self.target.bits)

    @cached_property
    def outer(self) -> Spline:
        """The spline of f."""
        return Spline(self.target.f.curve, self.target.f.ends[1], self.N, self.target.bits)

    @cached_property
    def ridges(self) -> RidgeSum:
        """Lemma 1's form of Q over all n_q directions. For Theorem 1, xi with the coefficient 1."""
        if self.target.ridges is None:
            return RidgeSum(Fraction(0), (self.target.xi,), ((Fraction(1),),))
        _require_room(int(self.constants["n_q"].lo) * self.dimension * 8, "the directions")
        return self.target.ridges.padded(int(self.constants["n_q"].lo))

    @cached_property
    def curved(self) -> list[tuple[Vector, Vector]]:
        """Each direction that has a term of degree 2 or more, with its coefficients."""
        ridges = self.target.ridges or self.ridges
        return [(xi, row) for xi, row in zip(ridges.directions, ridges.gamma, strict=True) if any(row[1:])]

    @cached_property
    def linear(self) -> Vector:
        """The sum of the other directions' terms, which their splines reproduce exactly."""
        rest = self.target.xi
        for xi, row in self.curved:
            rest = tuple(x - row[0] * y for x, y in zip(rest, xi, strict=True))
        return rest

    def polynomial(self, x: Vector) -> Fraction:
        """Its approximation to Q at a point of Omega, exactly."""
        value = self.target.Q.constant + dot(self.linear, x)
        for xi, row in self.curved:
            k, share = divmod(dot(xi, x) * self.N, 1)
            for node, weight in ((Fraction(k, self.N), 1 - share), (Fraction(k + 1, self.N), share)):
                value += weight * sum(c * node**l for l, c in enumerate(row, 1) if c)
        return value

    def enclose_inner(self, measure: Any) -> Enclosure:
        """Its approximation to the integral L_G, rigorously."""
        terms = (w * self.inner.enclose(self.polynomial(x)) for x, w in self.target.read(measure) if w)
        return sum(terms, Enclosure.of(0))

    def enclose(self, measure: Any) -> Enclosure:
        return self.outer.enclose(self.enclose_inner(measure))

    def error(self, measure: Any) -> Enclosure:
        """Its distance from the target on one measure, rigorously."""
        return abs(self.enclose(measure) - self.target.enclose(measure))

    def worst_case(self, tol: Any = 1e-9) -> WorstCase:
        """The supremum of its error over all probability measures on Omega, and a measure that nears it.

        The enclosure is no wider than ``tol``, unless Omega is infinite and the directions in use span more
        than a plane: then it is valid, and wider.
        """
        return worst_case(self, tol)

    @cached_property
    def tables(self) -> Tables:
        """What its forward pass reads."""
        N, scale = self.N, self.N / float(self.inner.B)
        _require_room((len(self.curved) + 8) * 2 * N, "the tables")
        knots = np.arange(-N, N + 1) / N
        ridges = np.empty((len(self.curved), len(knots)))
        for table, (_, row) in zip(ridges, self.curved, strict=True):
            table[:] = scale * np.polyval([*map(float, row[::-1]), 0.0], knots)
        tables = Tables(
            linear=scale * np.array(self.linear, dtype=float),
            offset=scale * float(self.target.Q.constant) + N,
            directions=N * np.array([xi for xi, _ in self.curved], dtype=float).reshape(-1, self.dimension),
            ridges=ridges,
            inner=self.inner.table,
            outer=self.outer.table,
            outer_scale=N / float(self.outer.B),
        )
        if not (np.isfinite(tables.inner).all() and np.isfinite(tables.outer).all() and tables.outer_scale):
            raise InputError("the network's weights are beyond the range of floats: use .enclose(measure)")
        return tables

    def _forward(self, bags: Bags) -> Floats:
        return self.tables(bags, self.target.omega)

    def parameters(self, *, exact: bool = False) -> dict[str, NDArray[Any]]:
        """The arrays from which its layers are assembled. Their entries are the free parameters."""
        kind = object if exact else float
        last = {
            "g_row": self.inner.weights(exact=exact),
            "outer_bias": self.outer.knots(exact=exact),
            "c": self.outer.weights(exact=exact),
        }
        directions = np.array(self.ridges.directions, dtype=kind)
        if self.target.ridges is None:
            return {"directions": directions, "inner_bias": self.inner.knots(exact=exact), **last}
        degrees = [2] if self.radial else range(1, len(self.ridges.gamma[0]) + 1)
        powers = [Spline(Curve(U**l), Enclosure.of(1), self.N) for l in degrees]
        constant = self.ridges.constant if exact else float(self.ridges.constant)
        return {
            "directions": directions,
            "mesh": powers[0].knots(exact=exact),
            "gamma": np.array(self.ridges.gamma, dtype=kind)[:, [l - 1 for l in degrees]],
            "power_rows": np.array([power.weights(exact=exact) for power in powers], dtype=kind),
            "inner_bias": self.inner.knots(exact=exact) - constant,
            **last,
        }

    def layers(self, *, exact: bool = False) -> Layers:
        first, W = self.widths[0], self.widths[-1]
        _require_room(first * self.dimension + sum(self.widths[:-1]) * W, "the dense layers")
        p = self.parameters(exact=exact)
        F, b = [np.repeat(p["directions"], W, axis=0)], [p["inner_bias"], p["outer_bias"]]
        if "gamma" in p:
            F.append(np.tile((p["gamma"] @ p["power_rows"]).ravel(), (W, 1)))
            b.insert(0, np.tile(p["mesh"], first // W))
        return [*F, np.tile(p["g_row"], (W, 1))], b, p["c"]

    def __repr__(self) -> str:
        return f"<Network of type {self.type} with N = {self.N} for {self.target}>"


def _require_room(entries: int, what: str) -> None:
    if entries > MOST_ENTRIES:
        raise InputError(f"{what} would take {entries:,} numbers, and the limit is {MOST_ENTRIES:,}")
