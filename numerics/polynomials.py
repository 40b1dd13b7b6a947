"""Polynomials with rational coefficients in the coordinates x1, ..., xd."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from ..theory.caching import cached_property
from ..theory.errors import InputError
from ..theory.floats import admit
from ..theory.notation import Expr, read_expression, read_number
from ..theory.terms.tree import joined, num, var
from .enclosure import enclose
from .enclosure.algebra.rationals import rational
from .enclosure.arithmetic.balls import fraction

Monomial = tuple[int, ...]

MOST_VARIABLES = 1000
MOST_DEGREE = 256
MOST_TERMS = 10**5
DIGITS = 50


def read_real(value: Any) -> Fraction:
    """A rational as it is, and an irrational constant such as ``"1/sqrt(2)"`` cut to 50 digits, toward 0."""
    if not isinstance(value, str | Expr) and not hasattr(value, "free_symbols"):
        return read_number(value)
    known = enclose(read_expression(value, ()), bits=256)
    if known.exact:
        return known.lo
    admit(value)
    if known.lo <= 0 <= known.hi:
        return Fraction(0)
    unit = Fraction(10) ** (int(enclose(known.mid).decimal(1).upper().partition("E")[2] or 0) - DIGITS)
    return math.trunc(min(known.lo, known.hi, key=abs) / unit) * unit


@dataclass(frozen=True, repr=False)
class Polynomial:
    """A polynomial on R^d.

    >>> Q = read_polynomial("(x1 + x2)^2 - x2^2")
    >>> Q.degree, Q([1, 2])
    (2, Fraction(5, 1))
    """

    dimension: int
    terms: tuple[tuple[Monomial, Fraction], ...]
    """The exponents and the coefficient of each term that is not 0, in order."""

    @staticmethod
    def of(dimension: int, coefficients: Mapping[Monomial, Fraction]) -> Polynomial:
        """The polynomial with these coefficients."""
        terms = sorted(coefficients.items(), key=lambda term: (sum(term[0]), term[0]), reverse=True)
        return Polynomial(dimension, tuple((power, read_number(c)) for power, c in terms if c))

    @staticmethod
    def from_flint(poly: fmpq_mpoly) -> Polynomial:
        """The same polynomial as flint's."""
        terms = {tuple(map(int, power)): fraction(c) for power, c in poly.to_dict().items()}
        return Polynomial.of(poly.context().nvars(), terms)

    @cached_property
    def flint(self) -> fmpq_mpoly:
        """The same in flint, for exact algebra."""
        return ring(self.dimension).from_dict({power: rational(c) for power, c in self.terms})

    def __getstate__(self) -> dict[str, Any]:
        return {"dimension": self.dimension, "terms": self.terms}  # flint's polynomials do not pickle

    @property
    def degree(self) -> int:
        """The total degree, which is 0 for every constant."""
        return sum(self.terms[0][0]) if self.terms else 0

    @property
    def constant(self) -> Fraction:
        """The value at 0."""
        return dict(self.terms).get((0,) * self.dimension, Fraction(0))

    @property
    def axes(self) -> list[int]:
        """The coordinates on which it depends, counted from 0."""
        return sorted({axis for power, _ in self.terms for axis in support(power)})

    @property
    def expr(self) -> Expr:
        """As a tree in x1, ..., xd."""
        return total(
            product(
                c, [var(f"x{i + 1}") ** k if k > 1 else var(f"x{i + 1}") for i, k in enumerate(power) if k]
            )
            for power, c in self.terms
        )

    def form(self, degree: int) -> Polynomial:
        """Its homogeneous part of one degree."""
        return Polynomial(self.dimension, tuple(term for term in self.terms if sum(term[0]) == degree))

    def parts(self) -> list[Polynomial]:
        """Polynomials in disjoint sets of coordinates, which sum to this one less its constant."""
        groups: list[tuple[set[int], dict[Monomial, Fraction]]] = []
        for power, c in self.terms:
            if axes := set(support(power)):
                met = [group for group in groups if group[0] & axes]
                groups = [group for group in groups if not group[0] & axes]
                joined, terms = met.pop(0) if met else (set(), {})
                for other in [*met, (axes, {power: c})]:
                    joined |= other[0]
                    terms |= other[1]
                groups.append((joined, terms))
        return [Polynomial.of(self.dimension, terms) for _, terms in groups]

    def __neg__(self) -> Polynomial:
        return Polynomial(self.dimension, tuple((power, -c) for power, c in self.terms))

    def __call__(self, x: Sequence[Any]) -> Any:
        if len(x) != self.dimension:
            raise InputError(f"the polynomial takes {self.dimension} coordinates, not {len(x)}")
        terms = (c * math.prod(x[i] ** power[i] for i in support(power)) for power, c in self.terms)
        return sum(terms, Fraction(0))

    def floats(self, points: Any) -> Any:
        """The values at the rows of an array."""
        terms = (
            float(c) * math.prod(points[:, i] ** power[i] for i in support(power)) for power, c in self.terms
        )
        return sum(terms, 0.0 * points[:, 0])

    def __repr__(self) -> str:
        return repr(self.expr)


def ring(dimension: int) -> fmpq_mpoly_ctx:
    """flint's polynomials in this many variables."""
    return fmpq_mpoly_ctx.get(("x", dimension))


def support(power: Sequence[Any]) -> tuple[int, ...]:
    """The coordinates in a monomial, or those of a vector that are not 0."""
    return tuple(axis for axis, k in enumerate(power) if k)


def total(terms: Iterable[Expr]) -> Expr:
    """The sum of any number of trees."""
    return joined("add", [*terms], num(0))


def product(coefficient: Fraction, factors: list[Expr]) -> Expr:
    """A multiple of a product of any number of trees."""
    return joined("mul", factors if coefficient == 1 and factors else [num(coefficient), *factors])


def read_polynomial(source: Any, dimension: int | None = None) -> Polynomial:
    """A polynomial in x1, x2, ..., or in x, y and z. Its dimension is its last variable's unless given."""
    if isinstance(source, Polynomial) and dimension in (None, source.dimension):
        return source
    expr = source.expr if isinstance(source, Polynomial) else read_expression(source, None)
    axes = _axes(expr.variables)
    needed = max(axes.values(), default=0) + 1
    if dimension is not None and needed > dimension:
        raise InputError(f"{expr!r} has {needed} coordinates, but the dimension is {dimension}")
    if (dimension := dimension or needed) > MOST_VARIABLES:
        raise InputError(f"a polynomial has at most {MOST_VARIABLES} coordinates, not {dimension}")
    polynomials = ring(dimension)
    values: dict[Expr, fmpq_mpoly] = {}

    def value(node: Expr) -> fmpq_mpoly:
        return values[node] if node.variables else polynomials.constant(rational(read_real(node)))

    for node in expr.nodes():
        if node.op == "var":
            values[node] = polynomials.gen(axes[node.name])
        elif node.variables:
            values[node] = _combine(node, [value(arg) for arg in node.args if not node.is_formula])
    return Polynomial.from_flint(value(expr))


def _axes(names: frozenset[str]) -> dict[str, int]:
    if names <= set("xyz"):
        return {name: "xyz".index(name) for name in names}
    matches = {name: re.fullmatch(r"x_?([1-9][0-9]*)", name) for name in names}
    if strays := sorted(name for name, match in matches.items() if not match):
        raise InputError(f"a polynomial's variables are x1, x2, ..., or else x, y and z, not {strays[0]}")
    return {name: int(match[1]) - 1 for name, match in matches.items() if match}


def _combine(node: Expr, args: list[fmpq_mpoly]) -> fmpq_mpoly:
    if node.op in ("add", "sub", "neg"):
        return reduce(add, args) if node.op == "add" else args[0] - args[1] if node.op == "sub" else -args[0]
    if node.op == "mul":
        _require_small(sum(max(arg.total_degree(), 0) for arg in args), math.prod(map(len, args)), node)
        return reduce(mul, args)
    if node.op in ("div", "pow") and args[1].is_constant():
        k = fraction(args[1].leading_coefficient())
        if node.op == "div" and k:
            return args[0] / rational(k)
        if node.op == "pow" and k >= 0 and k.denominator == 1:
            _require_small(max(args[0].total_degree(), 1) * int(k), 1, node)
            _require_small(args[0].total_degree() * int(k), math.comb(len(args[0]) + int(k), int(k)), node)
            return args[0] ** int(k)
    raise InputError(f"{node!r} is not a polynomial")


def _require_small(degree: Any, terms: int, node: Expr) -> None:
    if degree > MOST_DEGREE:
        raise InputError(f"a polynomial has degree at most {MOST_DEGREE}, not {degree}")
    if min(terms, math.comb(len(node.variables) + max(int(degree), 0), len(node.variables))) > MOST_TERMS:
        raise InputError(f"{node!r} may expand to more than {MOST_TERMS:,} terms")
