"""One function to each of the paper's approximation results, and the constants that each is built on."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from ....theory.constant import Constant
from ....theory.distributions import approximation
from ....theory.distributions.ridges import RidgeSum
from ....theory.errors import InputError
from ....theory.scalars import read_count
from ....theory.vectors import axis_vector
from ...domains import Omega, read_omega, read_vector
from ...enclosure import Enclosure
from ...functions import Function, read_exponent
from ...polynomials import MOST_VARIABLES, Polynomial, read_polynomial
from ..worst_case.polynomial_maxima import largest_size
from .directions import decompose, direction_count, read_directions
from .explicit import BITS, ExplicitNetwork, Functional

TIGHT = Fraction(1, 10**27)  # a mesh cannot be built on a constant that is known to fewer digits


def ridge_network(xi: Any, g: Any, f: Any, N: int, beta: Any = 1, **options: Any) -> ExplicitNetwork:
    """Theorem 1's network of type (1, 2) for f(integral of g(xi . x) dmu).

    ``g`` is Lipschitz and ``f`` Hoelder of exponent ``beta``: text or SymPy in one variable. The
    ``options`` are those of :func:`ridge_functional`.

    >>> net = ridge_network(xi=["3/5", "4/5"], g="exp(-u)", f="u", N=4)
    >>> net.free_parameters, net.error_bound.decimal(5), net.worst_case().error.decimal(5)
    (46, '5.4366', '0.018774')
    """
    N = read_count(N, "N")
    return ridge_functional(xi, g, f, beta, **options).network(N)


def composite_network(Q: Any, g: Any, f: Any, N: int, beta: Any = 1, **options: Any) -> ExplicitNetwork:
    """Theorem 2's network of type (2, 3) for f(integral of g(Q(x)) dmu).

    ``Q`` is a polynomial in x1, x2, ..., or in x, y, z. The ``options`` are those of
    :func:`composite_functional`, and the rest is as for :func:`ridge_network`.

    >>> net = composite_network(Q="x1^2 + x2^2", g="u", f="u^2", N=4)
    >>> net.free_parameters, net.error_bound, net([[[0.0, 0.0]], [[0.6, 0.8], [0.0, 1.0]]]).round(4).tolist()
    (89, Enclosure(1782), [0.0, 9.1125])
    """
    N = read_count(N, "N")
    return composite_functional(Q, g, f, beta, **options).network(N)


def laplace_network(xi: Any, N: int, *, omega: Any = None) -> ExplicitNetwork:
    """Corollary 1's network for the Laplace transform at xi."""
    return ridge_network(xi, "exp(-u)", "u", N, omega=omega)


def radial_network(d: int, g: Any, f: Any, N: int, beta: Any = 1, **options: Any) -> ExplicitNetwork:
    """Corollary 2's network for f(integral of g(|x|^2) dmu): the d axes, and their squares only."""
    d = read_count(d, "the dimension d", MOST_VARIABLES)
    axes = [axis_vector(axis, d) for axis in range(d)]
    Q = " + ".join(f"x{axis + 1}^2" for axis in range(d))
    target = composite_functional(Q, g, f, beta, directions=axes, **options)
    return ExplicitNetwork(target, N, radial=True)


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
    """The functional (2.3) of Theorem 1, as :func:`ridge_network` takes it.

    ``omega`` is the unit ball unless given. The seminorms are computed, unless supplied as assumptions.
    """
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
    """The functional (2.14) of Theorem 2, as :func:`composite_network` takes it.

    The dimension is that of ``omega`` or of the ``directions``, or ``d``, or else Q's own. Unless given, the
    n_q directions are chosen to keep gamma small. The rest is as for :func:`ridge_functional`.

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
    B = builder.scale("B_Q", approximation.B_Q.enclose(builder.constants, bits=BITS), "Q")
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
        self.constants[bound.name] = B_G = self.scale("B_G", bound.enclose(self.constants, bits=BITS), "g")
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
