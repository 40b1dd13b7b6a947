"""Functions of a large t, as sums of coefficients times monomials such as ``t^p log(t)^q exp(c t^2)``.

An expansion is an identity for all t from ``start`` on. A coefficient is a node: a constant, or a formula
in unknown functions of t of which only the range is known. Remainders are such unknowns. Terms are
sorted by size where that can be told, but no range depends on that order for its truth.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cmp_to_key
from typing import NamedTuple

from flint import arb

from ..algebra.bounds import intersect, range_of
from ..algebra.reductions import multiples_of
from ..algebra.replacement import replaced
from ..arithmetic import interval_functions
from ..arithmetic import intervals as iv
from ..arithmetic.graph import Graph, Node
from ..arithmetic.intervals import EMPTY, OPEN, OPEN_LO, ROUGH, ZERO, Interval
from ..number import ball

Rational = Fraction | int


class Monomial(NamedTuple):
    """``t^power log(t)^logs``, times ``exp(rate c m)`` for each ``((c, m), rate)``, where m grows."""

    power: Rational = 0
    logs: Rational = 0
    exps: frozenset[tuple[tuple[Node, Monomial], Rational]] = frozenset()

    def times(self, other: Monomial, exponent: Rational = 1) -> Monomial:
        """This times a power of another."""
        exps = self.exps
        if other.exps:
            rates = dict(exps)
            for scale, rate in other.exps:
                rates[scale] = rates.get(scale, 0) + exponent * rate
            exps = frozenset(item for item in rates.items() if item[1])
        return Monomial(self.power + exponent * other.power, self.logs + exponent * other.logs, exps)


ONE, T, LOG = Monomial(), Monomial(1), Monomial(0, 1)
Expansion = list[tuple[Monomial, Node]]


class Expansions:
    """The arithmetic of expansions with at most ``terms`` terms. Other variables range over ``box``."""

    def __init__(self, graph: Graph, box: Sequence[Interval], start: arb, terms: int) -> None:
        assert start >= 3, "log(log(t)) must be positive, and log(log(t)) / log(t) is bounded from there"
        self.graph, self.start, self.terms = graph, start, terms
        self._bounds: dict[Node, Interval] = dict(zip(graph.variables, box, strict=True))
        self._sizes: dict[Monomial, Interval] = {ONE: iv.AT_ONE}
        self._trends: dict[Monomial, int] = {}
        log = start.log()
        self._loglog = self.unknown((ZERO, (log.log() / log).upper() if log > 3 else arb(0.375), OPEN_LO))

    def unknown(self, values: Interval) -> Node:
        """A function of t with this range."""
        if values[0] == values[1] == ZERO and not values[2] & EMPTY:
            return self.graph.zero
        node = Node(self.graph, "unknown", (), self.graph.spare.mask)
        self._bounds[node] = iv.WHOLE if values[2] & EMPTY else (values[0], values[1], values[2] & OPEN)
        return node

    def bound(self, coefficient: Node) -> Interval:
        """The range of a coefficient."""
        return range_of(coefficient, self._bounds)

    def size(self, monomial: Monomial) -> Interval:
        """The range of a monomial."""
        if monomial not in self._sizes:
            power, logs, exps = monomial
            if exps:
                size = interval_functions.exp(self.range(self.logarithm(monomial)))
            elif (power, logs) > (0, 0):
                size = iv.reciprocal(self.size(ONE.times(monomial, -1)))
            else:
                log = self.start.log()
                if logs > 0 and not log >= (peak := ball(logs) / ball(-power)):
                    log = peak
                size = ZERO, iv.around((ball(power) * log + ball(logs) * log.log()).exp())[1], OPEN_LO
            self._sizes[monomial] = size
        return self._sizes[monomial]

    def range(self, terms: Expansion) -> Interval:
        """The range of an expansion: term by term, and with each monomial taken out of those after it."""
        total, nested, after = iv.AT_ZERO, iv.AT_ZERO, ONE
        for monomial, coefficient in reversed(terms):
            value = self.bound(coefficient)
            if value[2] & EMPTY:
                return iv.WHOLE
            total = iv.add(total, iv.mul(value, self.size(monomial)))
            nested, after = iv.add(value, iv.mul(nested, self.size(after.times(monomial, -1)))), monomial
        return intersect(total, iv.mul(nested, self.size(after)))

    def trend(self, monomial: Monomial) -> int:
        """1 if a monomial certainly tends to infinity, -1 if to zero, and otherwise 0."""
        power, logs, exps = monomial
        if not exps:
            return ((power, logs) > (0, 0)) - ((power, logs) < (0, 0))
        if monomial not in self._trends:  # whatever grows outgrows log(log(t))
            self._trends[monomial] = self.growth(self.logarithm(Monomial(power, 0, exps)))
        return self._trends[monomial]

    def leading(self, terms: Expansion) -> tuple[int, Monomial]:
        """A sign s and a monomial m with ``s * terms >= c m`` for some c > 0 in the end. Or the sign 0."""
        if not terms:
            return 0, ONE
        (first, coefficient), *rest = terms
        lo, hi, flags = self.bound(coefficient)
        if flags & iv.PARTIAL or not self.vanishes([(m.times(first, -1), c) for m, c in rest]):
            return 0, first
        return (lo > ZERO) - (hi < ZERO), first

    def growth(self, terms: Expansion) -> int:
        """1 or -1 if an expansion certainly tends to plus or minus infinity, and otherwise 0."""
        sign, monomial = self.leading(terms)
        return sign if self.trend(monomial) > 0 else 0

    def vanishes(self, terms: Expansion) -> bool:
        """Whether an expansion certainly tends to 0."""
        return all(self.trend(m) < 0 and iv.is_bounded(self.bound(c)) for m, c in terms)

    def collect(self, terms: Iterable[tuple[Monomial, Node]]) -> Expansion:
        """A sum of terms, with like ones added, the largest first, and the smallest merged into one."""
        sums: dict[Monomial, Node] = {}
        for monomial, coefficient in terms:
            sums[monomial] = _sum(sums[monomial], coefficient) if monomial in sums else coefficient
        kept = [term for term in sums.items() if term[1] is not self.graph.zero]
        if any(monomial.exps for monomial in sums):
            kept.sort(key=cmp_to_key(lambda x, y: self.trend(y[0].times(x[0], -1))))
        else:
            kept.sort(key=lambda term: term[0][:2], reverse=True)
        if len(kept) > self.terms:
            last = kept[self.terms - 1][0]
            kept[self.terms - 1 :] = [
                (last, self.unknown(self.range(scaled(kept[self.terms - 1 :], last, -1))))
            ]
        return kept

    def product(self, left: Expansion, right: Expansion) -> Expansion:
        """left * right."""
        return self.collect((m.times(n), c * d) for m, c in left for n, d in right)

    def logarithm(self, monomial: Monomial) -> Expansion:
        """The logarithm of a monomial."""
        exps = sorted(monomial.exps, key=lambda item: (item[0][0].index, item[0][1][:2]))
        terms = [(m, c * rate) for (c, m), rate in exps]
        return self.collect([*terms, (LOG, self._loglog * monomial.logs + monomial.power)])

    def compose(self, function: Node, inner: Expansion) -> Expansion:
        """A function of the spare variable, of an expansion: by Taylor's theorem about its constant term."""
        graph = self.graph

        def at(part: Node, value: Node) -> Node:
            return replaced(part, {graph.spare: value})

        centre = dict(inner).get(ONE, graph.zero)
        small = [term for term in inner if term[0] != ONE]
        if not small:
            return self.collect([(ONE, at(function, centre))])
        between = self.unknown(iv.add(self.bound(centre), iv.hull(iv.AT_ZERO, self.range(small))))
        if not self.vanishes(small) or self.bound(at(function, between))[2] & ROUGH:
            return self.collect(
                [(ONE, self.unknown(self.bound(at(function, self.unknown(self.range(inner))))))]
            )
        derivatives = [function]
        for _ in range(self.terms):
            derivatives.append(graph.derivative(derivatives[-1], graph.spare.index))
        remainder = self.unknown(self.bound(at(derivatives.pop(), between) / math.factorial(self.terms)))
        result = self.collect([(ONE, remainder)])
        for k in reversed(range(self.terms)):
            coefficient = at(derivatives[k], centre) / math.factorial(k)
            result = self.collect(
                [(ONE, coefficient), *((m.times(n), c * d) for m, c in result for n, d in small)]
            )
        return result

    def power(self, base: Expansion, exponent: Fraction) -> Expansion:
        """base^exponent."""
        if exponent in (2, 3):
            square = self.product(base, base)
            return square if exponent == 2 else self.product(square, base)
        first = base[0][0] if base else ONE
        return scaled(self.compose(self.graph.spare**exponent, scaled(base, first, -1)), first, exponent)

    def log(self, inner: Expansion) -> Expansion:
        """log(inner)."""
        first = inner[0][0] if inner else ONE
        rest = self.compose(self.graph.spare.apply("log"), scaled(inner, first, -1))
        return self.collect(self.logarithm(first) + rest)

    def exp(self, inner: Expansion) -> Expansion:
        """exp(inner)."""
        factor, rest = ONE, []
        for monomial, coefficient in inner:
            rate, scale = _rational_part(coefficient)
            if self.trend(monomial) <= 0:
                rest.append((monomial, coefficient))
            elif monomial == LOG and scale is self.graph.one:
                factor = factor.times(T, rate)
            else:
                factor = factor.times(Monomial(0, 0, frozenset([((scale, monomial), rate)])))
        return scaled(self.compose(self.graph.spare.apply("exp"), rest), factor)

    def absolute(self, inner: Expansion) -> Expansion:
        """abs(inner)."""
        first = inner[0][0] if inner else ONE
        values = self.range(scaled(inner, first, -1))
        if values[0] >= ZERO or values[1] <= ZERO:
            return inner if values[0] >= ZERO else negated(inner)
        return [(first, self.unknown(iv.absolute(values)))]


def scaled(terms: Expansion, monomial: Monomial, exponent: Rational = 1) -> Expansion:
    """An expansion times a power of a monomial."""
    return [(m.times(monomial, exponent), c) for m, c in terms]


def negated(terms: Expansion) -> Expansion:
    """-terms."""
    return [(m, -c) for m, c in terms]


def _rational_part(node: Node) -> tuple[Fraction, Node]:
    """A node as a rational times another."""
    if node.number is not None:
        return node.number, node.graph.one
    if len(multiples := multiples_of(node)) == 1:
        rate, rest = _rational_part(multiples[0][0])
        return rate * multiples[0][1], rest
    return Fraction(1), node


def _sum(left: Node, right: Node) -> Node:
    """A sum in which multiples of the same node cancel."""
    (a, x), (b, y) = _rational_part(left), _rational_part(right)
    return x * (a + b) if x is y else left + right
