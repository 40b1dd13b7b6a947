"""Green's functions: of (sigma^2 - Laplacian)^k on R^d, and of the infinite-order operator of Section 6.

Each formula is a tree in some of the dimension d, the order k, the scale sigma and the distance r.
"""

from __future__ import annotations

from fractions import Fraction
from math import factorial
from typing import TYPE_CHECKING

from ..errors import InputError
from ..terms.tree import PI, Expr, call, num, var

if TYPE_CHECKING:
    import sympy

d, k, sigma, r, t = map(var, ("d", "k", "sigma", "r", "t"))

NU = k - d / 2
"""The smoothness of the Sobolev kernel."""
SOBOLEV_PEAK = call("gamma", NU) / ((4 * PI) ** (d / 2) * call("gamma", k) * sigma ** (2 * NU))
"""g(0), which is the square of the sharp C1."""
SOBOLEV_BEND = sigma**2 * SOBOLEV_PEAK / (2 * k - d - 2)
"""-g''(0) for k > d/2 + 1, which is the square of the sharp C2. For smaller k it is infinite."""
SOBOLEV_MIXTURE = t ** (NU - 1) * call("exp", -t) / call("gamma", NU)
"""The density p of Gamma(nu): g(r) / g(0) is the integral over t > 0 of p(t) exp(-sigma^2 r^2 / (4 t))."""
GRADIENT_ENERGY = (k - 1) ** (k - 1) / (k**k * sigma ** (2 * k - 2))
"""The least c with ||grad f||^2 <= c ||Pf||^2: the maximum of u / (sigma^2 + u)^k, for k >= 1."""

GAUSSIAN = call("exp", -(r**2) / (2 * sigma**2))
"""The Gaussian as Section 6 prints it. Here sigma is a length."""
GAUSSIAN_NORMALISATION = (2 * PI * sigma**2) ** (-d / 2)
"""The factor that makes it the Green's function of exp(-sigma^2 Laplacian / 2)."""


def smoothness(d: int, k: int | Fraction) -> Fraction:
    """nu = k - d/2, which must be positive for the Green's function to be a kernel.

    >>> smoothness(3, 2)
    Fraction(1, 2)
    """
    if d < 1:
        raise InputError(f"the dimension must be at least 1, not {d}")
    if not 2 * k > d:
        raise InputError(
            f"the Sobolev kernel needs k > d/2, but k = {k} and d = {d}: take k >= {d // 2 + 1}. "
            "Below that its Green's function is infinite at 0"
        )
    return Fraction(k) - Fraction(d, 2)


def sobolev_polynomial(d: int, k: int) -> tuple[Fraction, ...]:
    """For odd d, the coefficients c with g(r) = g(0) exp(-z) (c[0] + c[1] z + ...), where z = sigma r.

    >>> [str(c) for c in sobolev_polynomial(1, 3)]
    ['1', '1', '1/3']
    """
    degree = smoothness(d, k) - Fraction(1, 2)
    if degree.denominator != 1:
        raise InputError(
            f"the Green's function is elementary only if k - d/2 is half an odd number: {k}, {d}"
        )
    n = int(degree)
    return tuple(
        Fraction(
            factorial(n) * factorial(2 * n - j) * 2**j, factorial(2 * n) * factorial(n - j) * factorial(j)
        )
        for j in range(n + 1)
    )


def elementary_green(d: int, k: int) -> Expr:
    """For odd d, the Sobolev Green's function as a tree in sigma and r."""
    first, *rest = sobolev_polynomial(d, k)
    polynomial = sum((c * (sigma * r) ** j for j, c in enumerate(rest, 1)), num(first))
    return SOBOLEV_PEAK.substitute({"d": d, "k": k}) * call("exp", -sigma * r) * polynomial


def sobolev_green(d: int, k: int | Fraction) -> sympy.Expr:
    """The Green's function of (sigma^2 - Laplacian)^k on R^d for r > 0, in the symbols sigma and r.

    >>> sobolev_green(2, 2)
    r*besselk(1, r*sigma)/(4*pi*sigma)
    """
    import sympy

    from ..notation import to_sympy

    nu = sympy.Rational(smoothness(d, k))
    z = to_sympy(sigma * r)
    peak = to_sympy(SOBOLEV_PEAK.substitute({"d": d, "k": k}))
    return peak * 2 ** (1 - nu) / sympy.gamma(nu) * z**nu * sympy.besselk(nu, z)
