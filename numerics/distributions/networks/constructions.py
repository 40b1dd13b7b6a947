"""One function to each of the paper's approximation results."""

from typing import Any

from ....theory.scalars import read_count
from ....theory.vectors import axis_vector
from ...polynomials import MOST_VARIABLES
from .explicit import ExplicitNetwork
from .functionals import composite_functional, ridge_functional


def ridge_network(
    xi: Any,
    g: Any,
    f: Any,
    N: int,
    beta: Any = 1,
    *,
    omega: Any = None,
    g_seminorm: Any = None,
    f_seminorm: Any = None,
) -> ExplicitNetwork:
    """Theorem 1's network of type (1, 2) for f(integral of g(xi . x) dmu).

    ``g`` is Lipschitz and ``f`` Hoelder of exponent ``beta``: text or SymPy in one variable. ``omega`` is
    the unit ball unless given. The seminorms are computed, unless they are supplied as assumptions.

    >>> net = ridge_network(xi=["3/5", "4/5"], g="exp(-u)", f="u", N=4)
    >>> net.free_parameters, net.error_bound.decimal(5), net.worst_case().error.decimal(5)
    (46, '5.4366', '0.018774')
    """
    N = read_count(N, "N")
    return ridge_functional(
        xi, g, f, beta, omega=omega, g_seminorm=g_seminorm, f_seminorm=f_seminorm
    ).network(N)


def composite_network(
    Q: Any,
    g: Any,
    f: Any,
    N: int,
    beta: Any = 1,
    *,
    omega: Any = None,
    directions: Any = None,
    d: int | None = None,
    g_seminorm: Any = None,
    f_seminorm: Any = None,
) -> ExplicitNetwork:
    """Theorem 2's network of type (2, 3) for f(integral of g(Q(x)) dmu).

    ``Q`` is a polynomial in x1, x2, ..., or in x, y, z. The dimension is that of ``omega`` or of the
    ``directions``, or ``d``, or else Q's own. Unless given, the n_q directions are chosen to keep gamma
    small. The rest is as for :func:`ridge_network`.

    >>> net = composite_network(Q="x1^2 + x2^2", g="u", f="u^2", N=4)
    >>> net.free_parameters, net.error_bound, net([[[0.0, 0.0]], [[0.6, 0.8], [0.0, 1.0]]]).round(4).tolist()
    (89, Enclosure(1782), [0.0, 9.1125])
    """
    N = read_count(N, "N")
    return composite_functional(
        Q, g, f, beta, omega=omega, directions=directions, d=d, g_seminorm=g_seminorm, f_seminorm=f_seminorm
    ).network(N)


def laplace_network(xi: Any, N: int, *, omega: Any = None) -> ExplicitNetwork:
    """Corollary 1's network for the Laplace transform at xi."""
    return ridge_network(xi, "exp(-u)", "u", N, omega=omega)


def radial_network(
    d: int,
    g: Any,
    f: Any,
    N: int,
    beta: Any = 1,
    *,
    omega: Any = None,
    g_seminorm: Any = None,
    f_seminorm: Any = None,
) -> ExplicitNetwork:
    """Corollary 2's network for f(integral of g(|x|^2) dmu): the d axes, and their squares only."""
    d = read_count(d, "the dimension d", MOST_VARIABLES)
    axes = [axis_vector(axis, d) for axis in range(d)]
    Q = " + ".join(f"x{axis + 1}^2" for axis in range(d))
    target = composite_functional(
        Q, g, f, beta, omega=omega, directions=axes, g_seminorm=g_seminorm, f_seminorm=f_seminorm
    )
    return ExplicitNetwork(target, N, radial=True)
