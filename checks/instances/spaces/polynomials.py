"""Polynomials with small rational coefficients, extremal ones among them."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from flint import fmpz_poly

from ....numerics.polynomials import MOST_DEGREE, MOST_VARIABLES, Polynomial, read_polynomial
from ....theory.errors import InputError
from ....theory.scalars import read_count
from .space import Space

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def Polynomials(d: int = 1, degree: int = 4) -> Space:
    """The polynomials in x1, ..., xd of at most this degree.

    The draws are sparse sums of monomials, Chebyshev polynomials, powers of linear forms and of |x|^2.

    >>> Polynomials(2, 3).read("x*y")([2, 3])
    Fraction(6, 1)
    """
    d, degree = read_count(d, "d", MOST_VARIABLES), read_count(degree, "the degree", MOST_DEGREE, least=0)

    def read(example: Any) -> Polynomial:
        Q = read_polynomial(example, d)
        if Q.degree > degree:
            raise InputError(f"{Q} has degree {Q.degree}, and at most {degree} is allowed")
        return Q

    description = f"the polynomials of degree at most {degree} in dimension {d}"
    return Space(description, lambda: _polynomials(d, degree), read)


@lru_cache(64)
def _polynomials(d: int, degree: int) -> SearchStrategy[Polynomial]:
    from hypothesis import strategies as st

    factors = st.lists(st.integers(0, d - 1), max_size=degree)
    powers = factors.map(lambda axes: tuple(axes.count(axis) for axis in range(d)))
    coefficients = st.builds(Fraction, st.integers(-6, 6).filter(bool), st.integers(1, 4))
    degrees, read = st.integers(0, degree), partial(read_polynomial, dimension=d)
    sparse = st.dictionaries(powers, coefficients, min_size=1, max_size=5)
    square = " + ".join(f"x{axis + 1}^2" for axis in range(d))
    return st.one_of(
        sparse.map(lambda terms: Polynomial.of(d, terms)),
        degrees.map(_chebyshev).map(read),
        st.builds(_ridge, st.lists(st.integers(-2, 2), min_size=d, max_size=d), degrees).map(read),
        degrees.map(lambda q: f"({square})^{q // 2}").map(read),
    )


def _chebyshev(q: int) -> str:
    return " + ".join(f"({c})*x1^{k}" for k, c in enumerate(fmpz_poly.chebyshev_t(q).coeffs()))


def _ridge(form: list[int], q: int) -> str:
    return f"({' + '.join(f'({c})*x{axis + 1}' for axis, c in enumerate(form))})^{q}"
