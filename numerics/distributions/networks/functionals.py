"""The functionals that the networks approximate, with the paper's constants for each."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ....theory.constant import Constant
from ....theory.distributions import approximation
from ....theory.distributions.ridges import RidgeSum
from ....theory.errors import InputError
from ....theory.notation import Expr, canonical_name, read_expression
from ....theory.scalars import read_count
from ....theory.vectors import Vector
from ...domains import Omega, read_omega, read_vector
from ...enclosure import Enclosure, enclose
from ...functions import Function, read_exponent
from ...inputs import Floats
from ...measures import Measure, read_bags, read_measure
from ...polynomials import Polynomial, read_polynomial
from ..worst_case.polynomial_maxima import largest_size
from .directions import decompose, direction_count, read_directions

if TYPE_CHECKING:
    from .explicit import ExplicitNetwork

TIGHT = Fraction(1, 10**27)  # a mesh cannot be built on a constant that is known to fewer digits


def evaluate(constant: Constant, values: Mapping[str, Any]) -> Enclosure:
    """A constant of the theory, from exact values or enclosures of what it is built from."""
    at = {canonical_name(name): value for name, value in values.items()}
    return enclose(_tree(constant, frozenset(values)), at, bits=160)


@cache
def _tree(constant: Constant, known: frozenset[str]) -> Expr:
    return read_expression(constant.expand(keep=known), None)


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
        from .explicit import ExplicitNetwork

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


def ridge_functional(
    xi: Any,
    g: Any,
    f: Any,
    beta: Any = 1,
    *,
    omega: Any = None,
    g_seminorm: Any = None,
    f_seminorm: Any = None,
) -> Functional:
    """The functional (2.3) of Theorem 1. The arguments are those of :func:`ridge_network`."""
    xi = read_vector(xi, "xi")
    d = len(xi)
    domain = _fitted(read_omega(omega, d), d, "xi")
    if not any(xi):
        raise InputError("xi must not be 0: the construction divides by B_xi, the largest |xi . x| on Omega")
    builder = _Builder({"d": d})
    B = builder.scale(
        "B_xi", Enclosure.max(domain.support(xi), domain.support(tuple(-x for x in xi))), "xi . x"
    )
    inner, outer = builder.functions(B, approximation.B_G_ridge, (g, g_seminorm), (f, f_seminorm), beta)
    Q = Polynomial.of(d, {(0,) * i + (1,) + (0,) * (d - i - 1): c for i, c in enumerate(xi)})
    return builder.functional(Q, None, inner, outer, domain)


def composite_functional(
    Q: Any,
    g: Any,
    f: Any,
    beta: Any = 1,
    *,
    omega: Any = None,
    directions: Any = None,
    d: int | None = None,
    g_seminorm: Any = None,
    f_seminorm: Any = None,
) -> Functional:
    """The functional (2.14) of Theorem 2. The arguments are those of :func:`composite_network`.

    >>> constants = composite_functional("x1^2 + x2^2", g="u", f="u^2").constants
    >>> constants["B_Q"], constants["B_G"], constants["f_seminorm"]
    (Enclosure(9), Enclosure(36), Enclosure(72))
    """
    units = None if directions is None else read_directions(directions)
    Q, d = read_polynomial(Q), None if d is None else read_count(d, "the dimension d")
    domain = read_omega(omega, d if d is not None else len(units[0]) if units else Q.dimension)
    _fitted(domain, domain.dimension if d is None else d, "d")
    _fitted(domain, len(units[0]) if units else domain.dimension, "each direction")
    Q = read_polynomial(Q, domain.dimension)
    ridges, q = decompose(Q, units), max(Q.degree, 1)
    builder = _Builder(
        {
            "d": Q.dimension,
            "q": q,
            "n_q": len(units) if units else direction_count(Q.dimension, q),
            "gamma_l1": ridges.l1,
            "gamma_curvature": ridges.curvature,
            "B_hat_Q": largest_size(Q, domain),
        }
    )
    B = builder.scale("B_Q", evaluate(approximation.B_Q, builder.constants), "Q")
    inner, outer = builder.functions(B, approximation.B_G, (g, g_seminorm), (f, f_seminorm), beta)
    return builder.functional(Q, ridges, inner, outer, domain)


def _fitted(omega: Omega, d: int, what: str) -> Omega:
    if omega.dimension != d:
        raise InputError(f"Omega has dimension {omega.dimension}, but {what} asks for {d}")
    return omega


class _Builder:
    """Gathers a functional's constants in the order in which they depend on one another."""

    def __init__(self, inputs: Mapping[str, Any]) -> None:
        self.constants = {name: Enclosure.of(value) for name, value in inputs.items()}
        self.assumptions: list[str] = []
        self.notes: list[str] = []

    def scale(self, name: str, value: Enclosure, of: str) -> Enclosure:
        """The half-length of a mesh. The theorems hold for any upper bound in its place."""
        if value.hi == 0:
            raise InputError(f"{of} is 0 throughout, so {name} = 0, and the construction divides by it")
        if value.width > TIGHT * value.hi:
            bound = Fraction(value.decimals(12)[1])
            self.notes.append(f"{name} is only known to lie in {value}, so {value.decimals(12)[1]} is used")
            value = Enclosure.of(bound)
        self.constants[name] = value
        return value

    def functions(
        self, B: Enclosure, bound: Constant, g: tuple[Any, Any], f: tuple[Any, Any], beta: Any
    ) -> tuple[Function, Function]:
        """g on [-B, B], and then f on the interval that g's constants give."""
        exponent = read_exponent(beta)
        self.constants["beta"] = Enclosure.of(exponent)
        inner = self._function("g", *g, B, Fraction(1))
        self.constants |= {"g_lipschitz": inner.seminorm, "B_g": inner.sup}
        self.constants[bound.name] = B_G = self.scale("B_G", evaluate(bound, self.constants), "g")
        outer = self._function("f", *f, B_G, exponent)
        self.constants |= {"f_seminorm": outer.seminorm, "f_sup": outer.sup}
        return inner, outer

    def _function(self, name: str, source: Any, seminorm: Any, B: Enclosure, beta: Fraction) -> Function:
        try:
            fits = isinstance(source, Function) and (source.ends, source.beta) == ((-B, B), beta)
            function = (
                source if fits and seminorm is None else Function(source, (-B, B), beta, seminorm=seminorm)
            )
            if function.supplied is not None:
                self.assumptions.append(f"the seminorm of {name} is {function.supplied}")
                _require_plausible(function)
            _ = function.seminorm, function.sup
        except InputError as error:
            kind = "Lipschitz" if beta == 1 else f"Hoelder of exponent {beta}"
            raise InputError(
                f"{name} must be {kind} on [-{B.decimal(6)}, {B.decimal(6)}]: {error}"
            ) from error
        return function

    def functional(
        self, Q: Polynomial, ridges: RidgeSum | None, g: Function, f: Function, omega: Omega
    ) -> Functional:
        """The finished functional."""
        constants = {name: Enclosure(value.lo, value.hi) for name, value in self.constants.items()}
        return Functional(Q, ridges, g, f, omega, constants, tuple(self.assumptions), tuple(self.notes))


def _require_plausible(function: Function) -> None:
    """Refuse a supplied seminorm that two points of a grid certainly contradict."""
    curve = function.curve
    lo, hi = function.ends[0].hi, function.ends[1].lo
    u = np.linspace(float(lo), float(hi), 129)
    y = curve.floats(u)
    quotients = np.abs(y - y[:, None]) / (np.abs(u - u[:, None]) + np.eye(len(u))) ** float(function.beta)
    i, j = divmod(int(np.nan_to_num(quotients).argmax()), len(u))
    if quotients[i, j] > float(function.seminorm) * (1 + 1e-9):
        a, b = (lo + (hi - lo) * k / (len(u) - 1) for k in (i, j))
        quotient = abs(curve.enclose(a) - curve.enclose(b)) / Enclosure.of(abs(a - b)) ** function.beta
        if quotient.lo > function.seminorm.hi:
            raise InputError(
                f"the seminorm supplied, {function.seminorm}, is below a quotient of {quotient:.6g}"
            )
