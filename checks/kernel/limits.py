"""Limits of normal forms, by their leading terms and L'Hopital's rule."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ...theory.terms.logic import NEGATIVE, NOUGHT, POSITIVE
from ...theory.terms.rationals import Rational
from ...theory.terms.tree import Expr
from .budget import tally
from .derivatives import derivative
from .normal_form.context import Context
from .normal_form.laws import RISING, atom
from .normal_form.polynomials import ONE, ZERO, Atom, Monomial, Poly, product, total

# A scale is a product of powers of these, as t falls to 0: log(1/t), then 1/t, then each exp(1/t^p) by p > 0.
Scale = dict[Rational, Poly]
_LOG, _INVERSE = -1, 0
# Any positive powers are sound here. The larger the one and the smaller the other, the more limits follow.
_FLAT = 100  # what vanishes faster than every power of t is o(t^_FLAT)
_BOUNDED = Fraction(1, 100)  # what is bounded is o(log(1/t)^_BOUNDED)


@dataclass(frozen=True)
class _Germ:
    """A function that is (coefficient + o(1)) * scale. The coefficient may be 0."""

    coefficient: Poly
    scale: Scale


def _combined(left: Scale, right: Scale, times: Rational = 1) -> Scale:
    merged = {level: left.get(level, ZERO) + right.get(level, ZERO) * times for level in left | right}
    return {level: exponent for level, exponent in merged.items() if exponent != ZERO}


class Limits:
    """Limits as the variable ``t`` falls to 0, with the others fixed. ArithmeticError means unknown."""

    def __init__(self, context: Context, t: Expr) -> None:
        self.context, self.name, self.t = context, t.name, Atom.leaf(t)
        self.log_t = Atom.of("log", Poly.power(self.t))
        self.fuel = 30  # the remaining uses of L'Hopital's rule
        self._germs: dict[Poly, _Germ] = {}

    def limit(self, poly: Poly) -> Poly:
        """The limit, which must be finite."""
        fuel, self.fuel = self.fuel, 0
        with suppress(ArithmeticError):  # the leading terms are often enough, and much cheaper
            return self._value(self._germ(poly))
        self.fuel, self._germs = fuel, {}
        return self._value(self._germ(poly))

    def _value(self, germ: _Germ) -> Poly:
        if self._growth(germ.scale) > 0:
            raise ArithmeticError("no finite limit was found")
        return ZERO if germ.scale else germ.coefficient

    def _sign(self, poly: Poly) -> int:
        signs = self.context.signs(poly)
        if signs not in (NEGATIVE, POSITIVE):
            raise ArithmeticError("the limit depends on an unknown sign")
        return 1 if signs == POSITIVE else -1

    def _growth(self, scale: Scale) -> int:
        return self._sign(scale[max(scale)]) if scale else 0

    def _logarithm(self, scale: Scale) -> Poly:
        if _LOG in scale:
            raise ArithmeticError("an iterated logarithm")
        return total(e * (Poly.power(self.t, -p) if p else -Poly.power(self.log_t)) for p, e in scale.items())

    def _germ(self, poly: Poly) -> _Germ:
        if not any(self.name in a.expr.variables for a in poly.atoms):
            return _Germ(poly, {})
        if poly not in self._germs:
            tally(0.15 * len(poly.terms))
            self._germs[poly] = self._leading(poly)
        return self._germs[poly]

    def _leading(self, poly: Poly) -> _Germ:
        poly = total(product(self._opened(a, e) for a, e in m) * c for m, c in poly.terms.items())
        germs = [self._of_term(monomial, c) for monomial, c in poly.ordered] or [_Germ(ZERO, {})]
        try:
            lead = germs[0]
            for germ in germs[1:]:
                order = self._growth(_combined(germ.scale, lead.scale, -1))
                if order >= 0:
                    lead = germ if order else _Germ(lead.coefficient + germ.coefficient, lead.scale)
        except ArithmeticError:
            lead = _Germ(total(map(self._value, germs)), {})
        return self._sharpened(poly, lead) if lead.coefficient == ZERO and poly != ZERO else lead

    def _opened(self, a: Atom, exponent: Rational) -> Poly:
        """log(u) as log(scale) + log(u / scale), so that large parts cancel exactly."""
        if a.op == "log" and a != self.log_t and exponent == 1 and (scale := self._germ(a.args[0]).scale):
            size = self._logarithm(scale)
            return size + atom("log", a.args[0] * self.context.exp(-size))
        return Poly([(((a, exponent),), 1)])

    def _sharpened(self, poly: Poly, weak: _Germ) -> _Germ:
        """L'Hopital's rule for the form over a scale that dominates it."""
        self.fuel -= 1 + len(poly.terms) // 20
        if self.fuel < 0:
            return weak
        try:
            divisor = self._cleared(poly, weak.scale)
            ratio = poly * self.context.exp(-self._logarithm(divisor))
            slope = self._germ(derivative(self.context, ratio, self.name))
            p = max([0, *slope.scale])
            scale = _combined(slope.scale, {_INVERSE: ONE}, -p - 1)
            if max(scale, default=_LOG) == _LOG or self._growth(scale) >= 0:
                return weak
            rate = self.context.power(scale[p] * -(p or 1), -1)  # scale' / scale, but for its power of t
        except ArithmeticError:
            return weak
        return _Germ(slope.coefficient * rate, _combined(divisor, scale))

    def _cleared(self, poly: Poly, scale: Scale) -> Scale:
        """The scale, with its power of 1/t raised to the highest in the form. Dividing by it clears those."""
        deepest = -min(dict(monomial).get(self.t, 0) for monomial in poly.terms)
        power = scale.get(_INVERSE, ZERO).constant
        return (
            scale if power is None or power >= deepest else _combined(scale, {_INVERSE: ONE}, deepest - power)
        )

    def _of_term(self, monomial: Monomial, c: Rational) -> _Germ:
        moving = [(a, e) for a, e in monomial if self.name in a.expr.variables]
        coefficient, scale = Poly([(tuple(pair for pair in monomial if pair not in moving), c)]), {}
        parts = [(self._of_atom(a), e) for a, e in moving if a.op != "exp"]
        parts += [(self._of_exp(total(a.args[0] * e for a, e in moving if a.op == "exp")), 1)]
        for germ, exponent in parts:
            if exponent < 0 and self.context.signs(germ.coefficient) & NOUGHT:
                raise ArithmeticError("a denominator of unknown order")
            coefficient *= self.context.power(germ.coefficient, exponent)
            scale = _combined(scale, germ.scale, exponent)
        return _Germ(coefficient, scale)

    def _of_exp(self, exponent: Poly) -> _Germ:
        scale, rest = {}, ZERO
        for monomial, c in exponent.ordered:
            moving = [(a, e) for a, e in monomial if self.name in a.expr.variables]
            fixed = Poly([(tuple(pair for pair in monomial if pair not in moving), c)])
            if moving == [(self.log_t, 1)]:
                scale = _combined(scale, {_INVERSE: -fixed})
            elif moving == [(Atom.of("log", -Poly.power(self.log_t)), 1)]:
                scale = _combined(scale, {_LOG: fixed})
            elif len(moving) == 1 and moving[0][0] == self.t and moving[0][1] < 0:
                scale = _combined(scale, {-moving[0][1]: fixed})
            else:
                rest += Poly([(monomial, c)])
        germ = self._germ(rest)
        if self._growth(germ.scale) <= 0:
            return _Germ(self.context.exp(self._value(germ)), scale)
        if self._sign(germ.coefficient) > 0:
            raise ArithmeticError("a growth beyond the scales")
        beyond_powers = self._growth(_combined(germ.scale, {_LOG: ONE}, -1)) > 0
        return _Germ(ZERO, _combined(scale, {_INVERSE: ONE}, -_FLAT * beyond_powers))

    def _of_atom(self, a: Atom) -> _Germ:
        if a in (self.t, self.log_t):
            return _Germ(ONE, {_INVERSE: -ONE}) if a == self.t else _Germ(-ONE, {_LOG: ONE})
        germ = self._germ(a.args[0])
        if a.op == "base":
            return germ
        if a.op == "log":
            if self._sign(germ.coefficient) < 0:
                raise ArithmeticError("the logarithm of a negative")
            if germ.scale:
                return self._germ(self._logarithm(germ.scale))
        elif a.op not in (*RISING, "sin", "cos"):
            raise ArithmeticError(f"{a.op} has no limit here")
        elif self._growth(germ.scale) > 0:
            if a.op not in RISING:
                return _Germ(ZERO, {_LOG: ONE * _BOUNDED})
            image = RISING[a.op].image
            if (end := image.hi if self._sign(germ.coefficient) > 0 else image.lo) is None:
                raise ArithmeticError(f"{a.op} grows at an unknown rate")
            return _Germ(self.context.form(end), {})
        value = _Germ(self.context.apply(a.op, self._value(germ)), {})
        return self._sharpened(Poly.power(a), value) if value.coefficient == ZERO else value
