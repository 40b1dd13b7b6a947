"""Recognising the series and integrals whose values the kernel has on record."""

from __future__ import annotations

from collections.abc import Iterator

from .....theory.terms.binders import value_at
from .....theory.terms.logic import POSITIVE
from .....theory.terms.tree import INFINITY, Expr, num
from ....kernel.normal_form.polynomials import HALF, ONE, ZERO, Atom, Monomial, Poly, canonical, total
from ...solving import collect
from ..derivation import Candidate, applying
from ..shapes import as_poly, difference
from .estimates import by_linearity, chained, estimate_of
from .integrand import Integrand
from .primitives import slope, weights_of

_MOST_TERMS = 6  # that are taken off the start of a series


def classical_value(f: Integrand) -> Candidate | None:
    """The value of a combination of classical terms."""
    rows = [row for row in collect(f.form, f.moves) if row]
    known = list(dict.fromkeys(each for row in rows for each in (_sums if f.is_sum else _integrals)(f, row)))
    if not known:
        return None
    bodies = [f.normal(value_at(each.formula.args[0].args[1], f.x)) for each in known]
    weights = weights_of(f, f.form, bodies)
    parts = [(f.written(w), each) for w, each in zip(weights or (), known, strict=False) if w != ZERO]
    return by_linearity(f, parts) if parts else None


def _integrals(f: Integrand, row: Monomial) -> Iterator[Candidate]:
    """Euler's integrals, from the logarithm of a product."""
    context, x = f.algebra, f.algebra.form(f.x)
    if difference(f.context, f.lo, num(0)) != 0:
        return
    parts = collect(context.log(as_poly(row)), f.moves)

    def exponent(base: Poly) -> Expr:
        return (parts.pop(next(iter(context.log(base).terms)), ZERO) + 1).expr

    first = exponent(x)
    if difference(f.context, f.hi, num(1)) == 0:
        yield applying("beta_integral", first, exponent(ONE - x))
    elif f.hi == INFINITY and len(moving := [each for each in parts if each]) == 1:
        degree = canonical(x * slope(f, context.log(as_poly(moving[0]))))
        if not any(map(f.moves, degree.atoms)):
            yield applying("gamma_integral", first, (-parts[moving[0]]).expr, degree.expr)


def _sums(f: Integrand, row: Monomial) -> Iterator[Candidate]:
    context, k = f.algebra, Atom.leaf(f.x)
    exponent = total(atom.args[0] * e for atom, e in row if atom.op == "exp")
    rate = collect(exponent, f.moves).get(((k, 1),), ZERO)
    ratio, power = f.written(context.exp(rate)), dict(row).get(k, 0)
    moments = [num(m) for m in range(int(max(power, 0)) + 1)][:_MOST_TERMS]
    factorials = [atom for atom, _ in row if atom.op in ("gamma", "binomial")]
    if f.hi != INFINITY:
        if len(factorials) > 1 or any(atom.op == "binomial" for atom in factorials):
            second = Poly(term for term in rate.terms.items() if term[1] < 0 and _is_logarithm(term[0]))
            a, b = (f.written(context.exp(each)) for each in (rate - second, -second))
            yield from _from(f, (applying("binomial_theorem", f.hi, a, b, m) for m in moments))
    elif factorials and factorials[0].args[0].terms.get(((k, 1),)) == 2:
        yield from _from(f, [applying("hyperbolic_series", f.written(context.exp(rate * HALF)))])
    elif factorials:
        yield from _from(f, (applying("exponential_series", ratio, m) for m in (*moments, num(len(moments)))))
    elif rate == ZERO:
        yield from _from(f, [applying("basel_series")] * (power == -2))
    elif power == -1:
        yield from _from(f, [applying("logarithmic_series", ratio)])
    elif f.seen(1 - abs(ratio)) == POSITIVE:
        for m in moments:
            series = applying("geometric_series", ratio, m)
            moved = applying("substitution", series.formula.args[0], num(1), -f.lo)
            yield chained("eq", moved.formula.args[1], estimate_of(series), (1, series), (-1, moved))


def _is_logarithm(monomial: Monomial) -> bool:
    return len(monomial) == 1 and monomial[0][0].op == "log"


def _from(f: Integrand, known: Iterator[Candidate] | list[Candidate]) -> Iterator[Candidate]:
    """Each of some sums without the few terms that come before the start of this one."""
    for whole in known:
        series = f.of(whole.formula.args[0])
        if (count := difference(f.context, f.lo, series.lo)) is not None and 0 <= count <= _MOST_TERMS:
            for _ in range(count):
                first = applying("first_term", series.node)
                term, rest = estimate_of(first).args
                whole = chained("eq", rest, estimate_of(whole) - term, (1, whole), (-1, first))
                series = f.of(rest)
            yield whole
