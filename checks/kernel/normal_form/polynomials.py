"""Exact sums of products of atoms under rational powers: the shape of the normal form.

Only an atom that is not negative carries a fractional power. A sum under a negative, fractional or very high
power is a "base" atom, as is a prime under a root.
"""

from __future__ import annotations

import hashlib
import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpq_mpoly_ctx

from ....numerics.deadline import checkpoint
from ....numerics.enclosure.arithmetic.errors import TooLarge
from ....theory.caching import cached_property
from ....theory.terms.rationals import Rational, bits
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr, joined, num

MAX_TERMS = 1500
MAX_PRODUCTS = 12_000  # of one term by another, in one multiplication
MAX_SIZE = 20_000  # of an atom, written out
MAX_BITS = 12_000
MAX_DEGREE = 64
HALF = Fraction(1, 2)


class FormTooLarge(ArithmeticError):
    """A normal form would pass the limits on its size."""


GIVES_UP = (ArithmeticError, RecursionError, TooLarge)
"""What is raised where exact or ball arithmetic cannot go on. It never means that a claim is false."""


class Atom(str):
    """A term that is not taken apart. As text it is its own identity, which also orders the atoms."""

    op: str
    args: tuple[Poly, ...]
    expr: Expr
    depth: int

    @staticmethod
    def leaf(expr: Expr) -> Atom:
        """A variable or pi; or else a "term", such as a sum, of which the scalar laws know nothing."""
        plain = expr.op in ("var", "pi") and expr.sort == NUMBER
        atom = Atom(f"000{expr.op}'{expr.name}'" if plain else f"000~{_digest(expr)}")
        atom.op, atom.args, atom.expr, atom.depth = expr.op if plain else "term", (), expr, 0
        return atom

    @staticmethod
    @lru_cache(maxsize=1 << 14)
    def of(op: str, *args: Poly) -> Atom:
        """A function of normal forms."""
        depth = 1 + max((atom.depth for arg in args for atom in arg.atoms), default=0)
        terms = [[(m, *map(hex, c.as_integer_ratio())) for m, c in arg.ordered] for arg in args]
        digest = hashlib.sha256(repr(terms).encode()).hexdigest()[:32]
        atom = Atom(f"{depth:03}{op}{digest}")
        atom.op, atom.args, atom.depth = op, args, depth
        atom.expr = args[0].expr if op == "base" else Expr(op, *(arg.expr for arg in args))
        if atom.expr.size > MAX_SIZE:
            raise FormTooLarge
        return atom


@lru_cache(maxsize=1 << 14)
def _digest(expr: Expr) -> str:
    own = expr.op, expr.op != "parameter" and expr.name, *map(hex, expr.number.as_integer_ratio()), expr.sort
    return hashlib.sha256(repr([own, *map(_digest, expr.args)]).encode()).hexdigest()[:32]


Monomial = tuple[tuple[Atom, Rational], ...]


def plain(value: Rational) -> Rational:
    """An int where possible: it is faster, and prints one way."""
    return value.numerator if value.denominator == 1 else value


class Poly:
    """An immutable map from monomials to their non-zero coefficients."""

    def __init__(self, terms: Iterable[tuple[Monomial, Rational]] = ()) -> None:
        total: dict[Monomial, Rational] = {}
        for monomial, coefficient in terms:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        self.terms = {monomial: c if type(c) is int else plain(c) for monomial, c in total.items() if c}
        if len(self.terms) > MAX_TERMS:
            raise FormTooLarge

    @staticmethod
    @lru_cache(maxsize=1 << 10)
    def number(value: Rational) -> Poly:
        return Poly([((), value)])

    @staticmethod
    def power(atom: Atom, exponent: Rational = 1) -> Poly:
        if bits(exponent) > MAX_BITS // 4:
            raise FormTooLarge
        return Poly(_reduced({atom: plain(exponent)} if exponent else {}, 1))

    @cached_property
    def ordered(self) -> list[tuple[Monomial, Rational]]:
        """The terms in lexicographic order, the leading one first."""
        return sorted(self.terms.items(), key=lambda term: _rank(term[0]), reverse=True)

    @cached_property
    def atoms(self) -> list[Atom]:
        return sorted({atom for monomial in self.terms for atom, _ in monomial})

    @cached_property
    def constant(self) -> Rational | None:
        """Its value, if it is a rational."""
        return None if any(self.terms) else self.terms.get((), 0)

    @property
    def atom(self) -> Atom | None:
        """The atom that it is, if it is one."""
        alone = len(self.terms) == len(self.atoms) == 1 and self.terms.get(((self.atoms[0], 1),)) == 1
        return self.atoms[0] if alone else None

    @cached_property
    def expr(self) -> Expr:
        """The same as a tree."""
        added = [_term(monomial, c) for monomial, c in self.ordered if c > 0]
        taken = [_term(monomial, -c) for monomial, c in self.ordered if c < 0]
        if not taken:
            return joined("add", added, num(0))
        return joined("add", added) - joined("add", taken) if added else -joined("add", taken)

    @cached_property
    def primitive(self) -> tuple[Rational, Poly]:
        """Its content, and what is left: coprime integer coefficients, the leading one positive."""
        values = self.terms.values()
        top, bottom = math.gcd(*(c.numerator for c in values)), math.lcm(*(c.denominator for c in values))
        content = plain(Fraction(top if self.ordered[0][1] > 0 else -top, bottom))
        return content, self if content == 1 else self * (1 / Fraction(content))

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __repr__(self) -> str:
        return repr(self.expr)

    def __add__(self, other: Poly | Rational) -> Poly:
        more = other.terms.items() if isinstance(other, Poly) else [((), other)]
        return Poly([*self.terms.items(), *more]) if other else self

    def __neg__(self) -> Poly:
        return Poly([(monomial, -c) for monomial, c in self.terms.items()])

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            return self if other == 1 else Poly([(monomial, c * other) for monomial, c in self.terms.items()])
        if len(self.terms) * len(other.terms) > MAX_PRODUCTS:
            raise FormTooLarge
        checkpoint()
        pairs = itertools.product(self.terms.items(), other.terms.items())
        return Poly([term for (m, c), (n, d) in pairs for term in _times(m, n, d if c == 1 else c * d)])

    def __pow__(self, exponent: Rational) -> Poly:
        """A power of one factor. Under a fractional power it must not be negative."""
        if self.atom is not None:
            return Poly.power(self.atom, exponent)
        return Poly.power(Atom.of("base", self), exponent)


ZERO, ONE = Poly(), Poly.number(1)
Factored = tuple[Rational, tuple[tuple[Poly, Rational], ...]]


def total(parts: Iterable[Poly]) -> Poly:
    return Poly(term for part in parts for term in part.terms.items())


def product(parts: Iterable[Poly]) -> Poly:
    result, work = ONE, 0
    for part in parts:
        if (work := work + len(result.terms) * len(part.terms)) > MAX_PRODUCTS:
            raise FormTooLarge
        result *= part
    return result


def _rank(monomial: Monomial) -> list[tuple[Atom, Rational]]:
    return list(reversed(monomial))


def _times(left: Monomial, right: Monomial, coefficient: Rational) -> Iterable[tuple[Monomial, Rational]]:
    if bits(coefficient) > MAX_BITS:
        raise FormTooLarge
    if not right:
        return ((left, coefficient),)
    powers = dict(left)
    for atom, exponent in right:
        powers[atom] = plain(powers.get(atom, 0) + exponent)
    return _reduced({atom: exponent for atom, exponent in powers.items() if exponent}, coefficient)


def _reduced(powers: dict[Atom, Rational], coefficient: Rational) -> Iterable[tuple[Monomial, Rational]]:
    """A product, with the whole powers of bases and the even powers of absolute values multiplied out."""
    for atom, exponent in powers.items():
        if atom.op not in ("base", "abs"):
            continue
        inner, whole = atom.args[0], math.floor(exponent) if atom.op == "base" else exponent // 2 * 2
        if inner.constant is not None and whole and abs(whole) * bits(inner.constant) <= MAX_BITS:
            outside = Poly.number(Fraction(inner.constant) ** whole)
        elif 0 < whole <= MAX_DEGREE and math.comb(whole + len(inner.terms) - 1, whole) <= MAX_TERMS // 4:
            outside = product([inner] * whole)
        else:
            continue
        rest = {a: e for a, e in (powers | {atom: plain(exponent - whole)}).items() if e}
        return (Poly(_reduced(rest, coefficient)) * outside).terms.items()
    return ((tuple(sorted(powers.items())), coefficient),)


def _term(monomial: Monomial, coefficient: Rational) -> Expr:
    top, bottom = [] if coefficient == 1 else [num(coefficient)], []
    for atom, exponent in monomial:
        if atom.op != "exp":
            size = abs(exponent)
            part = Expr("sqrt", atom.expr) if size * 2 == 1 else atom.expr if size == 1 else atom.expr**size
            (top if exponent > 0 else bottom).append(part)
    if growth := [atom.args[0] * exponent for atom, exponent in monomial if atom.op == "exp"]:
        top.append(Expr("exp", total(growth).expr))
    numerator = joined("mul", top, num(1))
    return numerator / joined("mul", bottom) if bottom else numerator


@lru_cache(maxsize=1 << 13)
def factored(poly: Poly) -> Factored:
    """A coefficient, and factors with their exponents: single atoms, or sums free of denominators."""
    circular = 0 < sum(atom.op in ("sin", "cos") for atom in poly.atoms) <= 16
    ways = [_factored(poly, avoided) for avoided in ((None, "cos", "sin") if circular else (None,))]
    return min(ways, key=lambda way: (way[0] != 0, sum(len(factor.terms) - 1 for factor, _ in way[1])))


def _factored(poly: Poly, avoided: str | None) -> Factored:
    factors: dict[Poly, Rational] = {}
    for turn in range(8):  # multiplying out one base can uncover another
        poly = without_squares(poly, avoided) if turn and avoided else poly
        exponents: dict[Atom, list[Rational]] = {atom: [] for atom in poly.atoms}
        for atom, exponent in (pair for monomial in poly.terms for pair in monomial):
            exponents[atom].append(exponent)
        least = {atom: min(each + [0] * (len(each) < len(poly.terms))) for atom, each in exponents.items()}
        common = {atom: exponent for atom, exponent in least.items() if exponent}
        if not common and (turn or not avoided):
            break
        inverse = tuple((atom, -exponent) for atom, exponent in common.items())
        if sum(atom.op == "base" and e > 0 for atom, e in inverse) * len(poly.terms) > MAX_TERMS:
            raise FormTooLarge  # the common denominator
        poly = Poly(term for m, c in poly.terms.items() for term in _times(m, inverse, c))
        for atom, exponent in common.items():
            factor = atom.args[0] if atom.op == "base" else Poly.power(atom)
            factors[factor] = factors.get(factor, 0) + exponent
    coefficient, parts = _irreducible(poly)
    for part, exponent in parts:
        if -part in factors:
            coefficient, part = coefficient * (-1) ** exponent, -part
        factors[part] = factors.get(part, 0) + exponent
    return coefficient, tuple((f, plain(e)) for f, e in factors.items() if e and coefficient)


def _irreducible(poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    if poly.constant is not None:
        return poly.constant, []
    content, poly = poly.primitive
    if len(poly.terms) > 300 or len(poly.atoms) > 40:
        return content, [(poly, 1)]
    atoms, rows = poly.atoms, [dict(monomial) for monomial in poly.terms]
    scales = [math.lcm(*(row.get(atom, 0).denominator for row in rows)) for atom in atoms]
    degrees = [tuple(int(row.get(a, 0) * s) for a, s in zip(atoms, scales, strict=True)) for row in rows]
    linear = all(sum(degree) <= 1 for degree in degrees)
    if linear or not all(0 <= d <= MAX_DEGREE for degree in degrees for d in degree):
        return content, [(poly, 1)]
    ring = fmpq_mpoly_ctx.get(("a", len(atoms)), "lex")
    values = (fmpq(c.numerator) for c in poly.terms.values())
    unit, pieces = ring.from_dict(dict(zip(degrees, values, strict=True))).factor()
    content, parts = content * Fraction(int(unit.p), int(unit.q)), []
    for piece, exponent in pieces:
        scale, part = Poly(_terms_of(piece.to_dict(), atoms, scales)).primitive
        content *= scale ** int(exponent)
        parts.append((part, int(exponent)))
    return plain(content), parts


def _terms_of(
    terms: dict[tuple[int, ...], fmpq], atoms: list[Atom], scales: list[int]
) -> Iterator[tuple[Monomial, Rational]]:
    for degree, c in terms.items():
        powers = zip(atoms, degree, scales, strict=True)
        yield tuple((a, plain(Fraction(int(d), s))) for a, d, s in powers if d), Fraction(int(c.p), int(c.q))


def without_squares(poly: Poly, op: str) -> Poly:
    """Remove the squares of sines, or of cosines, by sin^2 + cos^2 = 1."""
    for atom in (atom for atom in poly.atoms if atom.op == op):
        other = ONE - Poly.power(Atom.of("cos" if op == "sin" else "sin", *atom.args), 2)
        parts = []
        for monomial, c in poly.terms.items():
            pairs = min(max(dict(monomial).get(atom, 0) // 2, 0), MAX_DEGREE // 4)
            lowered = Poly(_times(monomial, ((atom, -2 * pairs),) if pairs else (), c))
            parts.append(product([lowered, *[other] * pairs]))
        poly = total(parts)
    return poly


def canonical(poly: Poly) -> Poly:
    """One form for equal quotients: over a common denominator, and then with the whole part divided out."""
    if not any(atom.op == "base" and exponent < 0 for monomial in poly.terms for atom, exponent in monomial):
        return poly
    coefficient, factors = factored(poly)
    poly = product(factor**exponent for factor, exponent in factors) * coefficient
    for _ in range(MAX_DEGREE):
        poly, before = total(_divided(monomial, c) for monomial, c in poly.terms.items()), poly
        if poly == before:
            break
    return poly


def _divided(monomial: Monomial, coefficient: Rational) -> Poly:
    """One step of long division: lead / sum is (1 - rest / sum), up to the leading coefficient."""
    term, powers = Poly([(monomial, coefficient)]), dict(monomial)
    for atom, exponent in monomial:
        if atom.op == "base" and exponent <= -1 and atom.args[0].constant is None:
            (lead, c), *rest = atom.args[0].ordered
            if lead and all(powers.get(a, 0) >= e > 0 for a, e in lead):
                quotient = Poly(_times(monomial, tuple((a, -e) for a, e in lead), Fraction(coefficient) / c))
                return quotient * Poly([(((atom, 1),), 1)]) - quotient * Poly(rest)
    return term
