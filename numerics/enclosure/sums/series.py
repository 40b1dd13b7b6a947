"""A sum over a long or an infinite range: term by term at first, and then in blocks, by Euler-Maclaurin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import acb, arb

from ..algebra.bounds import UNBOUNDED, ball_around
from ..algebra.replacement import replaced
from ..arithmetic import intervals as iv
from ..arithmetic.balls import current_bits, fraction, precision
from ..arithmetic.graph import Node, topological_order
from ..asymptotics.expansions import ONE
from ..asymptotics.tails import Tail
from ..errors import ToleranceError, Unbounded, Undefined
from ..integrals.quadrature import End, cell, end_cell
from ..integrals.refinement import refined
from ..number import Enclosure, enclose_node
from ..objective import Family
from ..tolerance import NeedsPrecision, Tolerance
from ..variable_boxes import cut_point
from .harmonics import Harmonic, harmonics_of, has_period_two, with_real_powers

_SHORT = 32  # a block of this many terms is added term by term
_TAIL_ORDER = 4  # of the derivatives that are written out as formulas


def sum_of(node: Node, lo: int, hi: int | None, bits: int, budget: int) -> Enclosure:
    """The narrowest enclosure that is found, of the sum of a node from lo to hi, or without end."""
    with precision(bits + 24):
        size = _Terms(node).direct(lo, lo + 8 if hi is None else min(hi + 1, lo + 8), sizes=True)
        scale = fraction(size.abs_upper(), 1) if size.is_finite() and size != 0 else Fraction(1)

    def first() -> Iterator[Block | Rest]:
        terms, stop = _Terms(node), max(lo + _SHORT, _SHORT) if hi is None else hi + 1
        yield terms.block(lo, stop)
        if hi is None:
            terms.refuse_lasting_terms()
            yield terms.rest(stop, 0)

    share = Fraction(1, 2**bits)
    if (total := refined(first, Fraction(0), Tolerance(scale * share**2, share), budget)) is None:
        raise ToleranceError("no finite bound on the sum was found, and it may not exist")
    return total


@dataclass(frozen=True)
class Block:
    """A ball around the terms from ``start`` to before ``stop``."""

    terms: _Terms
    start: int
    stop: int
    value: arb

    @property
    def cost(self) -> int:
        return 4 * self.terms.objective.cost

    def halves(self) -> list[Block]:
        if self.stop - self.start <= _SHORT:
            raise NeedsPrecision
        middle = int(fraction(cut_point((arb(self.start), arb(self.stop), 0))))
        middle = min(max(middle, self.start + _SHORT // 2), self.stop - _SHORT // 2)
        return [self.terms.block(self.start, middle), self.terms.block(middle, self.stop)]


@dataclass(frozen=True)
class Rest:
    """A ball around all the terms from ``start`` on."""

    terms: _Terms
    start: int
    depth: int
    value: arb

    @property
    def cost(self) -> int:
        return (50 + self.depth**2) * self.terms.objective.cost

    def halves(self) -> list[Block | Rest]:
        later = self.start * 2 ** min(2 + self.depth, 60)
        return [self.terms.block(self.start, later), self.terms.rest(later, self.depth + 1)]


class _Terms:
    """The terms of a sum, compiled at one precision."""

    def __init__(self, node: Node) -> None:
        self.node, self.graph, self.family = node, node.graph, Family()
        self.smooth = with_real_powers(node)
        self.objective, self.harmonics = self.family[self.smooth], harmonics_of(self.smooth)
        self._weights: dict[tuple[Harmonic, int], tuple[list[acb], arb]] = {}

    def direct(self, start: int, stop: int, *, sizes: bool = False) -> arb:
        total = iv.ZERO
        for k in range(start, stop):
            value = self.family[self.node].at([arb(k)])
            if value[2] & iv.BROKEN or not value[1] - value[0] <= abs(value[0]) / 2**16:  # as at a jump
                value = self._exactly(k)
            term = ball_around(value)
            total += abs(term) if sizes else term
        return total

    def _exactly(self, k: int) -> iv.Interval:
        term = replaced(self.node, {self.graph.variables[0]: self.graph.number(k)})
        try:
            value = enclose_node(term, bits=current_bits())
        except Undefined:
            name = self.graph.names[0]
            raise Undefined(
                f"the sum's term has no real value at {name} = {k}", {name: Fraction(k)}
            ) from None
        return iv.span(value.lo, value.hi)

    def block(self, start: int, stop: int) -> Block:
        if stop - start <= _SHORT:
            return Block(self, start, stop, self.direct(start, stop))
        whole, _ = self.objective.evaluate([(arb(start), arb(stop), 0)])
        if whole[2] & iv.EMPTY:
            self._exactly(start)  # raises, unless only the integers give it a value
        if whole[2] & (iv.PARTIAL | iv.EMPTY) or not iv.is_bounded(whole):
            return Block(self, start, stop, UNBOUNDED)
        plain = iv.as_ball(whole) * (stop - start)
        formula = sum((self._of_harmonic(harmonic, start, stop) for harmonic in self.harmonics), iv.ZERO)
        return Block(self, start, stop, _narrowest(plain, formula))

    def _of_harmonic(self, harmonic: Harmonic, start: int, stop: int) -> arb:
        side, bits = (arb(start), arb(stop), 0), current_bits()
        g, whole, _ = self.family[harmonic.amplitude].on_branch([side])
        nearest = max(min(abs(start), abs(stop)).bit_length() - 4, 3)
        order = max(_TAIL_ORDER, min(3 * bits // (2 * nearest), 200))
        weights, constant = self._weights_of(harmonic, order)
        spread = None if whole[2] & iv.ROUGH else g.taylor([iv.as_ball(side)], 0, order + 1)
        ends = [g.taylor([arb(n)], 0, order) for n in (start, stop)] if spread else [None, None]
        if not spread or not ends[0] or not ends[1] or not weights:
            return UNBOUNDED
        error = constant * spread[order].abs_upper() * arb.fac_ui(order) * (stop - start)
        first, last = ([c * arb.fac_ui(j) for j, c in enumerate(end or ())] for end in ends)
        total = (
            _boundary(harmonic, weights, start, first)
            - _boundary(harmonic, weights, stop, last)
            + error * arb(0, 1)
        )
        return total if harmonic.rate else total + cell(g, arb(start), arb(stop)).value

    def _weights_of(self, harmonic: Harmonic, order: int) -> tuple[list[acb], arb]:
        if (harmonic, order) not in self._weights:
            self._weights[harmonic, order] = harmonic.weights(order)
        return self._weights[harmonic, order]

    def rest(self, start: int, depth: int) -> Rest:
        """The sum is the integral of its steps. Where the terms are smooth, Euler-Maclaurin says more."""
        k = self.graph.variables[0]
        try:
            rough = self._integral(replaced(self.smooth, {k: k.apply("floor")}), start, 0)
            parts = [self._rest_of(harmonic, start, depth) for harmonic in self.harmonics[1:]]
            if all(map(arb.is_finite, parts)):  # only then does the steady part decide whether it converges
                parts.append(self._rest_of(self.harmonics[0], start, depth))
        except Unbounded:
            raise Unbounded("the series diverges: its terms fall too slowly, or not at all") from None
        defined = self._tail(start).is_defined(self.smooth)
        return Rest(self, start, depth, _narrowest(rough, sum(parts, iv.ZERO)) if defined else UNBOUNDED)

    def _tail(self, start: int) -> Tail:
        side = (arb(start), iv.INF, iv.OPEN_HI)
        return Tail(self.graph.variables[0], None, True, [side], arb(start), 3)

    def _integral(self, node: Node, start: int, depth: int) -> arb:
        return end_cell(self.family[node], arb(start), End(None, True), depth).value

    def _rest_of(self, harmonic: Harmonic, start: int, depth: int) -> arb:
        tail, derivatives = self._tail(start), [harmonic.amplitude]
        if harmonic.amplitude is self.graph.zero:
            return iv.ZERO
        if tail.values(harmonic.amplitude)[2] & iv.ROUGH:
            return UNBOUNDED
        for _ in range(_TAIL_ORDER):
            derivatives.append(self.graph.derivative(derivatives[-1], 0))
        weights, constant = self._weights_of(harmonic, _TAIL_ORDER)
        *lower, highest = derivatives
        if not weights or not all(tail.vanishes(tail.expand(each)) for each in lower):
            return UNBOUNDED
        try:
            error = constant * self._integral(highest.apply("abs"), start, 0).abs_upper()
        except Unbounded:
            return UNBOUNDED
        at_start = [self.family[each].at([arb(start)]) for each in lower]
        if not error.is_finite() or any(x[2] & iv.ROUGH or not iv.is_bounded(x) for x in at_start):
            return UNBOUNDED
        total = _boundary(harmonic, weights, start, [*map(iv.as_ball, at_start)]) + error * arb(0, 1)
        return total if harmonic.rate else total + self._integral(harmonic.amplitude, start, depth)

    def refuse_lasting_terms(self) -> None:
        """A series diverges if its terms at the even indices, or at the odd ones, do not tend to 0."""
        graph, tail, k = self.graph, self._tail(2**200), self.graph.variables[0]
        for parity in (0, 1):
            signs = {
                part: replaced(part, {k: graph.number(parity)})
                for part in topological_order([self.smooth])
                if has_period_two(part)
            }
            sign, leading = tail.leading(tail.expand(replaced(self.smooth, signs)))
            if sign and (leading == ONE or tail.trend(leading) > 0):
                raise Unbounded("the series diverges: its terms do not tend to 0")


def _boundary(harmonic: Harmonic, weights: Sequence[acb], n: int, derivatives: Sequence[arb]) -> arb:
    return (harmonic.phase(n) * sum((c * d for c, d in zip(weights, derivatives, strict=True)), acb(0))).real


def _narrowest(*balls: arb) -> arb:
    return min((ball for ball in balls if ball.is_finite()), key=arb.rad, default=UNBOUNDED)
