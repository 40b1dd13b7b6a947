"""Antiderivatives and antidifferences, by undetermined coefficients.

Each is sought as a combination of terms that look like those of the body, as in the methods of Risch and
Norman, and of Gosper.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from .....theory.terms.logic import NEGATIVE, POSITIVE
from .....theory.terms.rationals import Rational
from .....theory.terms.tree import INFINITY, num
from ....kernel.derivatives import derivative
from ....kernel.normal_form.polynomials import (
    HALF,
    ZERO,
    Atom,
    Monomial,
    Poly,
    canonical,
    product,
    total,
    without_squares,
)
from ...solving import atoms_in, collect
from ..elimination import solve
from ..shapes import as_poly
from .integrand import Integrand

_MOST_TERMS, _ROUNDS, _LONGEST_SHIFT, _HIGHEST_ROOT = 40, 6, 6, 4


def weights_of(f: Integrand, target: Poly, images: Sequence[Poly]) -> list[Poly] | None:
    """Constants that combine some forms into a target."""
    polys = [target, *images]
    for _ in range(3):  # multiplying out one denominator can uncover another
        least: dict[Atom, int] = {}
        for atom, e in (pair for poly in polys for monomial in poly.terms for pair in monomial):
            if atom.op == "base" and e < 0 and f.moves(atom):
                least[atom] = min(least.get(atom, 0), math.floor(e))
        if least:
            denominator = as_poly(tuple(sorted((atom, -e) for atom, e in least.items())))
            polys = [poly * denominator for poly in polys]
    wanted, *columns = (collect(without_squares(poly, "cos"), f.moves) for poly in polys)
    f.state.spend(0.3 + sum(len(poly.terms) for poly in polys) / 15)
    if not wanted.keys() <= {row for column in columns for row in column}:
        return None
    return solve(f.algebra, wanted, columns)


def _combined(f: Integrand, images: dict[Poly, Poly]) -> Poly | None:
    weights = weights_of(f, f.form, list(images.values()))
    return total(w * term for w, term in zip(weights, images, strict=True)) if weights else None


def antidifference(f: Integrand) -> Poly | None:
    """F with F(k + 1) - F(k) = f(k)."""

    def shifted(poly: Poly, by: int = 1) -> Poly:
        return f.algebra.form(f.at(f.x + by, poly.expr))

    k, terms = f.algebra.form(f.x), {}
    for row in collect(f.form, f.moves):
        rational = [(a, e) for a, e in row if a.op in ("var", "base") and e.denominator == 1]
        rest = as_poly(tuple(pair for pair in row if pair not in rational))
        degree = sum(e for a, e in rational if e > 0)
        terms |= dict.fromkeys(rest * k**j for j in range(min(int(degree) + 2, _MOST_TERMS)))
    poles = {
        (a, e): None for row in f.form.terms for a, e in row if e <= -1 and e.denominator == 1 and f.moves(a)
    }
    bases = {a: a.args[0] if a.op == "base" else Poly.power(a) for a, _ in poles if a.op in ("var", "base")}
    for atom, e in (pole for pole in poles if pole[0] in bases and len(bases) > 1):
        shifts = [shifted(bases[atom], j) for j in range(_LONGEST_SHIFT)]
        reach = max(j for j, each in enumerate(shifts) if each in bases.values())
        terms |= dict.fromkeys(
            f.algebra.power(each, -power) for each in shifts[:reach] for power in range(1, 1 - int(e))
        )
    return _combined(f, {term: shifted(term) - term for term in terms})


def slope(f: Integrand, poly: Poly) -> Poly:
    return derivative(f.algebra, poly, f.x.name)


def antiderivative(f: Integrand) -> Poly | None:
    """F with F' = f."""
    return _by_likeness(f) or _without_roots(f)


def _without_roots(f: Integrand) -> Poly | None:
    """By way of x = u^n."""
    x, polys = Atom.leaf(f.x), [f.form, *(arg for atom in atoms_in(f.form) for arg in atom.args)]
    n = math.lcm(*(e.denominator for poly in polys for row in poly.terms for atom, e in row if atom == x))
    if not 1 < n <= _HIGHEST_ROOT:
        return None
    g = f.with_body(f.at(f.x**n) * n * f.x ** (n - 1)).between(num(0), INFINITY)
    found = _by_likeness(g)
    return found and f.algebra.form(g.at(f.x ** Fraction(1, n), found.expr))


def _by_likeness(f: Integrand) -> Poly | None:
    """The derivatives of the terms that are tried suggest the next ones."""
    images: dict[Poly, Poly] = {}
    done, pending = set(), list(collect(f.form, f.moves))
    height = max(map(_height, pending), default=0) + 1
    for _ in range(_ROUNDS):
        done.update(pending)
        new = {term: slope(f, term) for row in pending for term in _like(f, row) if term not in images}
        images |= new
        if not new or len(images) > _MOST_TERMS:
            break
        if primitive := _combined(f, images):
            return primitive
        rows = dict.fromkeys(row for image in new.values() for row in collect(image, f.moves))
        pending = [row for row in rows if row not in done and _height(row) <= height]
    return None


def _height(row: Monomial) -> Rational:
    return sum(abs(e) for atom, e in row if atom.op != "exp")


def _like(f: Integrand, row: Monomial) -> Iterator[Poly]:
    """Terms whose derivatives may hold a product of atoms."""
    context, term = f.algebra, as_poly(row)
    exponent = total(atom.args[0] * e for atom, e in row if atom.op == "exp")
    growth = collect(slope(f, exponent), f.moves)
    yield from (term * context.power(as_poly(rate), -1) for rate in growth)
    if not growth:
        yield term * context.form(f.x)
    raised = [(a, e) for a, e in row if a.op != "exp"]
    raised += [
        (a.args[0].atom or Atom.of("base", a.args[0]), 0)
        for a in atoms_in(exponent)
        if a.op == "log" and f.moves(a)
    ]
    for atom, e in raised:
        u = atom.args[0] if atom.op == "base" else Poly.power(atom)
        rates = collect(slope(f, u), f.moves)
        if len(rates) == 1 and not (growth and atom.op == "var" and e) and _is_tame(term, *rates):
            lifted = term * as_poly(((atom, 1),)) * context.power(as_poly(*rates), -1)
            yield from (as_poly(each) for each in collect(lifted, f.moves) if each)
        if atom.op == "base" and e <= -1:
            yield term * as_poly(((atom, 1),)) * context.form(f.x)
        if atom.op in ("sin", "cos"):
            other = context.apply("cos" if atom.op == "sin" else "sin", atom.args[0])
            yield from (term * as_poly(((atom, -1),)) * other, context.form(f.x))
        with suppress(ArithmeticError):
            yield from _transcendental(f, term, u, e)
    with suppress(ArithmeticError):
        if len(rooted := [atom for atom, e in row if e % 1 == HALF]) == 2:  # a quadratic, in its factors
            yield from _transcendental(f, term, product(map(Poly.power, rooted)), -HALF)
        if growth and (square := _completed(f, -exponent)):
            yield context.apply("erf", square[0])


def _is_tame(term: Poly, rate: Monomial) -> bool:
    """Whether a division by the rate leaves no sine or cosine below the line."""
    return all(atom in term.atoms for atom, _ in rate if atom.op in ("sin", "cos"))


def _transcendental(f: Integrand, term: Poly, u: Poly, e: Rational) -> Iterator[Poly]:
    """The new functions that a power of u may bring."""
    context = f.algebra
    if e <= -1 and e == int(e):
        yield context.log(-u if f.seen(u.expr) == NEGATIVE else u)
    if e < 0 and (square := _completed(f, u)) and context.signs(square[1]) == POSITIVE:
        yield context.apply("atan" if e == int(e) else "asinh", square[0] * context.power(square[1], -HALF))
    if e % 1 == HALF:
        if (square := _completed(f, -u)) and context.signs(square[1]) == NEGATIVE:
            yield context.apply("asin", square[0] * context.power(-square[1], -HALF))
        per_u = context.power(slope(f, u), -1)
        rate = canonical(
            -slope(f, context.log(term * context.power(u, -e) * per_u * _sign(f, per_u))) * per_u
        )
        if not any(map(f.moves, rate.atoms)) and context.signs(rate) == POSITIVE:
            yield context.apply("erf", context.power(rate * u, HALF))


def _sign(f: Integrand, poly: Poly) -> int:
    return -1 if f.algebra.signs(poly) == NEGATIVE else 1


def _completed(f: Integrand, poly: Poly) -> tuple[Poly, Poly] | None:
    """A quadratic whose leading coefficient is positive, as v^2 + c."""
    context, x = f.algebra, Atom.leaf(f.x)
    parts = collect(poly, f.moves)
    a, b, c = (parts.pop(row, ZERO) for row in (((x, 2),), ((x, 1),), ()))
    if parts or a == ZERO or f.seen(a.expr) != POSITIVE:
        return None
    middle = b * context.power(a, -1) * HALF
    return context.power(a, HALF) * (Poly.power(x) + middle), canonical(c - a * middle * middle)
