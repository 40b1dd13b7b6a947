"""The paper's differential operators, as polynomials in sigma and in the partial derivatives D1, ..., Dd.

Composing is multiplying. Nothing here is expanded, so that a claim can say that two of them are equal.
"""

from itertools import combinations_with_replacement
from math import factorial, prod

from ..terms.tree import Expr, call, joined, num, var
from .green import sigma, smoothness


def partials(d: int) -> list[Expr]:
    return [var(f"D{axis}") for axis in range(1, d + 1)]


def laplacian(d: int) -> Expr:
    return joined("add", [D**2 for D in partials(d)])


def sobolev_L(d: int, k: int) -> Expr:
    smoothness(d, k)
    return (sigma**2 - laplacian(d)) ** k


def sobolev_P(d: int, k: int) -> list[Expr]:
    """Each product of k factors from sigma, D1, ..., Dd, times the root of its multinomial."""
    smoothness(d, k)
    components = []
    for chosen in combinations_with_replacement([sigma, *partials(d)], k):
        multinomial = factorial(k) // prod(factorial(chosen.count(factor)) for factor in set(chosen))
        components.append(call("mul", call("sqrt", multinomial), *chosen))
    return components


def gaussian_series(laplacian: Expr, terms: int) -> Expr:
    """The first terms of the series of exp(-sigma^2 laplacian / 2)."""
    return joined("add", [(-(sigma**2) * laplacian / 2) ** n / factorial(n) for n in range(terms)], num(0))
