"""Differential operators with constant coefficients in SymPy: P, its formal adjoint, and L = P*P.

An operator is a SymPy polynomial in the symbols D1, ..., Dd, which stand for the partial derivatives, so
that composing is multiplying. P is a tuple of operators.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy

from ..notation import Expr, to_sympy
from . import operator_terms

SIGMA = sympy.Symbol("sigma")


def partials(d: int) -> tuple[Any, ...]:
    """The symbols D1, ..., Dd."""
    return tuple(map(to_sympy, operator_terms.partials(d)))


def _at_scale(operator: Expr, sigma: Any) -> Any:
    return to_sympy(operator).subs(SIGMA, sigma)


def sobolev_L(d: int, k: int, sigma: Any = SIGMA) -> Any:
    """(sigma^2 - Laplacian)^k."""
    return _at_scale(operator_terms.sobolev_L(d, k), sigma)


def sobolev_P(d: int, k: int, sigma: Any = SIGMA) -> tuple[Any, ...]:
    """A P for it: each product of k factors from sigma, D1, ..., Dd, times the root of its multinomial.

    >>> sobolev_P(1, 2)
    (sigma**2, sqrt(2)*D1*sigma, D1**2)
    """
    return tuple(_at_scale(each, sigma) for each in operator_terms.sobolev_P(d, k))


def gaussian_L(d: int, terms: int, sigma: Any = SIGMA) -> Any:
    """The first terms of the series of Section 6, whose sum is exp(-sigma^2 Laplacian / 2)."""
    return _at_scale(operator_terms.gaussian_series(operator_terms.laplacian(d), terms), sigma)


def adjoint(operator: Any, d: int) -> Any:
    """The formal adjoint: integrating by parts turns each derivative's sign."""
    return sympy.S(operator).xreplace({D: -D for D in partials(d)})


def regulariser(P: Sequence[Any], d: int) -> Any:
    """L = P*P.

    >>> regulariser(sobolev_P(2, 2), 2) == sympy.expand(sobolev_L(2, 2))
    True
    """
    return sympy.expand(sum(adjoint(each, d) * each for each in P))


def fourier_symbol(operator: Any, xi: Sequence[Any]) -> Any:
    """What the operator multiplies exp(i xi . x) by."""
    multipliers = {D: sympy.I * frequency for D, frequency in zip(partials(len(xi)), xi, strict=True)}
    return sympy.expand(sympy.S(operator).xreplace(multipliers))


def apply_operator(operator: Any, f: Any, x: Sequence[Any]) -> Any:
    """The operator applied to an expression in the coordinates x."""
    terms = sympy.Poly(operator, *partials(len(x))).terms()
    return sum(c * sympy.diff(f, *zip(x, orders, strict=True)) for orders, c in terms)
