"""The normal form of a term, by the laws of exp, log, powers and the rest under the signs that are known.

The one contract: at each point that meets the facts and at which the term is defined, its normal form is
defined too, and has the same value.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from fractions import Fraction

from flint import fmpz

from ....theory.terms import tree
from ....theory.terms.functions import FUNCTIONS, Function
from ....theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE
from ....theory.terms.rationals import Rational
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr
from ..budget import tally
from .polynomials import (
    HALF,
    MAX_DEGREE,
    ONE,
    ZERO,
    Atom,
    FormTooLarge,
    Poly,
    canonical,
    factored,
    product,
    total,
)
from .ranges import Range
from .structure import Linear

_FAILED = 15  # the work that is charged for a form that grew too large
PI = Poly.power(Atom.leaf(tree.PI))
# sin(k pi / 12)^2 for those k at which it is rational.
_SQUARED_SINES: dict[Rational, Rational] = {0: 0, 2: Fraction(1, 4), 3: HALF, 4: Fraction(3, 4), 6: 1}
RISING = {
    name: record
    for name, record in FUNCTIONS.items()
    if record.trend > 0 and record.formula is None and name not in ("sqrt", "exp")
}
"""The increasing functions that stay atoms."""
_SCALAR = tree.ARITHMETIC | {"num", "var", "pi", "max", "min"}
Factors = list[tuple[Poly, Rational]]


def is_scalar(node: Expr) -> bool:
    """Whether its own operation is one on numbers that the laws know."""
    return node.sort == NUMBER and (node.op in _SCALAR or node.op in FUNCTIONS)


def atom(op: str, *args: Poly) -> Poly:
    return Poly.power(Atom.of(op, *args))


class Normaliser(ABC):
    """The laws. What is known about signs comes from the subclass."""

    def __init__(self) -> None:
        self.settled: dict[Expr, Poly] = {}
        self.provisional: dict[Expr, Poly] = {}  # forms that more facts could improve
        self.open_signs = 0  # counts the times that a law was held up by an unknown sign
        self.keeps_cases = False  # whether a piecewise is an atom, as it must be under a binder
        self.symmetric: frozenset[Expr] = frozenset()  # matrices
        self._too_large: set[Expr] = set()

    @abstractmethod
    def signs(self, poly: Poly) -> int: ...
    @abstractmethod
    def range(self, poly: Poly) -> Range: ...
    @abstractmethod
    def is_whole(self, poly: Poly) -> bool: ...

    def form(self, expr: Expr) -> Poly:
        """The normal form of a number."""
        if (poly := self.settled.get(expr)) is not None:
            return poly
        if (poly := self.provisional.get(expr)) is not None:
            self.open_signs += 1
            return poly
        if expr in self._too_large:
            raise FormTooLarge
        before = self.open_signs
        try:
            poly = self._node(expr)
        except FormTooLarge:
            self._too_large.add(expr)
            tally(_FAILED)
            raise
        tally(0.02 + 0.008 * len(poly.terms))
        (self.settled if self.open_signs == before else self.provisional)[expr] = poly
        return poly

    def _node(self, expr: Expr) -> Poly:
        if expr.sort != NUMBER or expr.op in ("oo", "bound", "parameter"):
            raise ArithmeticError("only a number has such a normal form")
        if expr.op == "num":
            return Poly.number(expr.number)
        if expr.op in ("var", "pi"):
            leaf = Poly.power(Atom.leaf(expr))
            lo, hi, _, _ = self.range(leaf)
            return Poly.number(lo) if lo == hi and not isinstance(lo, float) else leaf
        if expr.op == "piecewise" and not self.keeps_cases:
            raise ArithmeticError("a piecewise has no normal form until its cases are taken")
        if not is_scalar(expr):
            return Linear(self).number(expr)
        return self.apply(expr.op, *map(self.form, expr.args))

    def apply(self, op: str, *args: Poly) -> Poly:
        """The normal form of an operation on normal forms."""
        x, y = args[0], args[-1]
        match op:
            case "add":
                return total(args)
            case "sub":
                return x - y
            case "neg":
                return -x
            case "mul":
                return product(args)
            case "div":
                return x * self.power(y, -1)
            case "pow":
                return self.power(x, k) if (k := canonical(y).constant) is not None else self._tower(x, y)
            case "sqrt":
                return self.power(x, HALF)
            case "exp":
                return self.exp(x)
            case "log":
                return self.log(x)
            case "abs":
                return self._abs(x)
            case "max":
                return self._max(args)
            case "min":
                return -self._max(tuple(-arg for arg in args))
            case "floor":
                return self._floor(x)
            case "sin" | "cos":
                return self._circle(x)[op == "cos"]
            case "gamma":
                return self._gamma(x)
            case "binomial":
                return self._binomial(x, y)
        if op not in FUNCTIONS:
            raise ArithmeticError(f"{op} has no normal form")
        formula = FUNCTIONS[op].formula
        return self._named(FUNCTIONS[op], canonical(x)) if formula is None else self.evaluate(formula, x)

    def evaluate(self, formula: Expr, x: Poly) -> Poly:
        """The normal form of a formula from the table of functions, at an argument."""
        if not formula.variables:
            return self.form(formula)
        return self.apply(formula.op, *(self.evaluate(arg, x) for arg in formula.args)) if formula.args else x

    def _opaque(self, op: str, *args: Poly) -> Poly:
        self.open_signs += 1
        return atom(op, *args)

    def _magnitudes(self, poly: Poly, *, at_least_zero: bool, nonzero: bool) -> Factors:
        """Factors that are not negative, whose product under their exponents is the absolute value."""
        coefficient, factors = factored(poly)
        known: Factors = [(Poly.number(p), k) for p, k in _primes(abs(coefficient))]
        unsigned: Factors = []
        flipped, may_vanish = coefficient < 0, False
        for factor, exponent in factors:
            signs = self.signs(factor) & ~(NEGATIVE if exponent.denominator > 1 else 0)
            if not signs & NEGATIVE:
                known.append((factor, exponent))
            elif not signs & POSITIVE:
                known.append((-factor, exponent))
                flipped ^= exponent % 2 == 1
            elif exponent % 2 == 0:
                known.append((self._opaque("abs", factor.primitive[1]), exponent))
                known += [(Poly.number(p), k * exponent) for p, k in _primes(abs(factor.primitive[0]))]
            else:
                unsigned.append((factor, exponent))
                continue
            may_vanish |= bool(signs & NOUGHT) and exponent > 0 and not nonzero
        if unsigned and at_least_zero and not may_vanish:  # the rest then have the sign of the whole
            self.open_signs += len(unsigned) > 1
            if len(unsigned) == 1:
                return [*known, (-unsigned[0][0] if flipped else unsigned[0][0], unsigned[0][1])]
            return [*known, (product(f**k for f, k in unsigned) * (-1 if flipped else 1), 1)]
        return known + [(self._opaque("abs", factor), exponent) for factor, exponent in unsigned]

    def power(self, base: Poly, exponent: Rational) -> Poly:
        """A rational power."""
        if exponent in (0, 1):
            return base if exponent else ONE
        if exponent.denominator == 1 and 0 < exponent <= MAX_DEGREE and len(base.terms) > 1:
            return base**exponent
        coefficient, factors = factored(base)
        if not coefficient:
            return ZERO  # or undefined, where any form will do
        if exponent.denominator > 1:
            parts = self._magnitudes(base, at_least_zero=True, nonzero=exponent < 0)
            return product(factor ** (k * exponent) for factor, k in parts)
        parts: Factors = [(Poly.number(p), k) for p, k in _primes(abs(coefficient))]
        odd = coefficient < 0
        for factor, k in factors:
            flip = k.denominator == 1 and len(factor.terms) > 1 and not self.signs(factor) & POSITIVE
            parts.append((-factor if flip else factor, k))
            odd ^= flip and k % 2 == 1
        return product(factor ** (k * exponent) for factor, k in parts) * (-1 if odd and exponent % 2 else 1)

    def _tower(self, base: Poly, exponent: Poly) -> Poly:
        signs = self.signs(base)
        if signs == POSITIVE or (signs == POSITIVE | NOUGHT and self.signs(exponent) == NEGATIVE):
            return self.exp(exponent * self.log(base))
        if signs == NOUGHT and not self.signs(exponent) & NOUGHT:
            return ZERO
        if signs == NEGATIVE and self.is_whole(exponent):
            odd = [Poly([(m, 1)]) for m, c in exponent.ordered if c % 2]
            unit = product(-ONE if term == ONE else atom("pow", -ONE, term) for term in odd)
            return unit * self.exp(exponent * self.log(-base))
        return self._opaque("pow", base, exponent)

    def exp(self, poly: Poly) -> Poly:
        parts = []
        for monomial, c in canonical(poly).ordered:
            term = Poly([(monomial, 1)])
            is_log = term.atom is not None and term.atom.op == "log"
            parts.append(term.atoms[0].args[0] ** c if is_log else Poly.power(Atom.of("exp", term), c))
        return product(parts)

    def log(self, poly: Poly) -> Poly:
        if not factored(poly)[0]:
            return ZERO  # undefined
        return total(
            (f.atoms[0].args[0] if f.atom is not None and f.atom.op == "exp" else atom("log", f)) * k
            for f, k in self._magnitudes(poly, at_least_zero=True, nonzero=True)
        )

    def _abs(self, poly: Poly) -> Poly:
        signs = self.signs(poly)
        if not signs & NEGATIVE or not signs & POSITIVE:
            return -poly if signs & NEGATIVE else poly
        return product(f**k for f, k in self._magnitudes(poly, at_least_zero=False, nonzero=False))

    def _max(self, args: tuple[Poly, ...]) -> Poly:
        kept: list[Poly] = []
        for arg in args:
            if all(self.signs(arg - other) & POSITIVE for other in kept):
                kept = [*(other for other in kept if self.signs(arg - other) & NEGATIVE), arg]
        return kept[0] if len(kept) == 1 else self._opaque("max", *sorted(kept, key=lambda p: p.ordered))

    def _floor(self, poly: Poly) -> Poly:
        poly = canonical(poly)
        whole = Poly(
            (m, math.floor(c))
            for m, c in poly.terms.items()
            if self.is_whole(Poly([(m, 1)])) and (not m or c.denominator == 1)
        )
        rest = atom("floor", poly - whole)
        lo, hi, _, _ = self.range(rest)
        self.open_signs += lo != hi
        return whole + (lo if lo == hi and not isinstance(lo, float) else rest)

    def _circle(self, angle: Poly) -> tuple[Poly, Poly]:
        """Sine and cosine, by their period and the addition formulas."""
        angle, sin, cos = canonical(angle), ZERO, ONE
        turn = PI**-1 * HALF
        angle = Poly(term for term in angle.ordered if not self.is_whole(Poly([term]) * turn))
        steps = [(Poly([(m, 1)]), c) for m, c in angle.ordered]
        if sum(abs(c) if c.denominator == 1 and abs(c) <= 8 else 1 for _, c in steps) > 12:
            return atom("sin", angle), atom("cos", angle)
        for term, c in steps:
            times = abs(c) if c.denominator == 1 and abs(c) <= 8 and term not in (ONE, PI) else 1
            s, k = self._turn(term, abs(Fraction(c)) / times)
            for _ in range(int(times)):
                sin, cos = sin * k + cos * (s if c > 0 else -s), cos * k - sin * (s if c > 0 else -s)
        return sin, cos

    def _turn(self, term: Poly, multiple: Fraction) -> tuple[Poly, Poly]:
        if term == PI:
            quarters, rest = divmod(multiple, HALF)
            if (squared := _SQUARED_SINES.get(12 * rest)) is not None:
                sin, cos = (self.power(Poly.number(value), HALF) for value in (squared, 1 - squared))
            else:
                sin, cos = atom("sin", PI * rest), atom("cos", PI * rest)
            return [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][quarters % 4]
        if multiple == 1 and (inverse := term.atom) is not None and inverse.op in ("asin", "atan"):
            x = inverse.args[0]
            cos = self.power(ONE - x * x, HALF) if inverse.op == "asin" else self.power(ONE + x * x, -HALF)
            return x if inverse.op == "asin" else x * cos, cos
        return atom("sin", term * multiple), atom("cos", term * multiple)

    def _named(self, record: Function, x: Poly) -> Poly:
        """A function that stays an atom, except where its value is known."""
        op = record.name
        if record.rational_point and x.constant == record.rational_point[0]:
            return Poly.number(record.rational_point[1])
        if record.odd and x != ZERO and x.ordered[0][1] < 0:
            return -self._named(record, -x)
        if op in ("asin", "atan") and not x.expr.variables and self.signs(x) == POSITIVE:
            square = (x * x).constant
            for k, sine in _SQUARED_SINES.items():
                if square is not None and sine == (
                    square if op == "asin" else Fraction(square) / (1 + square)
                ):
                    return PI * Fraction(k, 12)
        return atom(op, x)

    def _gamma(self, x: Poly) -> Poly:
        """gamma(x + 1) = x gamma(x) brings the constant term into (0, 1], as far as that is safe."""
        shift = math.ceil(x.terms.get((), 0)) - 1
        if x.constant is not None and x.constant.denominator == 1 and 0 <= shift <= 1000:
            return Poly.number(math.factorial(shift))
        if x.constant == HALF:
            return self.power(PI, HALF)
        if -MAX_DEGREE <= shift < 0 and (x.constant is None or x.constant.denominator > 1):
            return self._gamma(x + 1) * self.power(x, -1)
        is_nested = any(a.op == "gamma" for a in x.atoms)
        if 0 < shift <= MAX_DEGREE and not is_nested and self.signs(x - 1) == POSITIVE:
            return self._gamma(x - 1) * (x - 1)
        self.open_signs += shift > 0
        return atom("gamma", canonical(x))

    def _binomial(self, n: Poly, k: Poly) -> Poly:
        if (count := k.constant) is not None and count.denominator == 1 and count <= MAX_DEGREE:
            return product((n - i) * Fraction(1, i + 1) for i in range(int(count))) if count >= 0 else ZERO
        if all(self.signs(x + 1) == POSITIVE for x in (n, k, n - k)):
            return self._gamma(n + 1) * self.power(self._gamma(k + 1) * self._gamma(n - k + 1), -1)
        outside = self.signs(k) == NEGATIVE or (
            self.is_whole(n) and not self.signs(n) & NEGATIVE and self.signs(n - k) == NEGATIVE
        )
        return ZERO if outside and self.is_whole(k) else self._opaque("binomial", n, k)


def _primes(value: Rational) -> list[tuple[int, int]]:
    """The factors of a positive rational, prime unless they are hard to find."""
    return [
        (int(prime), sign * int(count))
        for whole, sign in ((value.numerator, 1), (value.denominator, -1))
        if whole > 1
        for prime, count in (fmpz(whole).factor_smooth(15, 0) if whole.bit_length() < 4000 else [(whole, 1)])
    ]
