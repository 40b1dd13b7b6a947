"""The terms of a sum as harmonics: smooth amplitudes times the likes of ``(-1)^k`` or ``sin(k)``."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from flint import acb, acb_series, arb

from ..algebra.bounds import constant_ball
from ..algebra.folding import multiple_of_pi
from ..algebra.reductions import constant_slope
from ..algebra.replacement import replaced
from ..algebra.trigonometry import harmonics
from ..arithmetic import intervals as iv
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.program import constant_range


@dataclass(frozen=True)
class Harmonic:
    """``amplitude(k) cos(start + rate k)``. With no rate, the amplitude alone."""

    amplitude: Node
    rate: Node | None = None
    start: Node | None = None

    def phase(self, k: int) -> acb:
        if self.rate is None or self.start is None:
            return acb(1)
        return acb(0, constant_ball(self.start) + constant_ball(self.rate) * k).exp()

    def weights(self, order: int) -> tuple[list[acb], arb]:
        """The c_j and the C of the Euler-Maclaurin formula, which with a rate is Boole's.

        Let B(n) be the real part of phase(n) times the sum of c_j g^(j)(n) for j < order, where g is the
        amplitude. The terms from a to before b add up to B(a) - B(b), and with no rate to the integral of g
        besides, give or take C times the integral of |g^(order)|. That is Poisson's formula, integrated by
        parts: its frequencies on each side are at least 1, 2, 3, ... times the least.
        """
        if self.rate is None:
            weights = [acb(-arb.bernoulli(j + 1) / arb.fac_ui(j + 1)) for j in range(order)]
            return weights, 4 / (2 * arb.pi()) ** order
        turn = acb(0, constant_ball(self.rate)).exp()
        if not abs(1 - turn) > 0:
            return [], iv.INF
        series = 1 / (1 - turn * acb_series([0, 1], prec=order).exp())
        return [series[j] for j in range(order)], 4 / abs(1 - turn) ** order


def with_real_powers(node: Node) -> Node:
    """The same at each integer, with a negative base under a power in the index made positive."""
    graph, signed = node.graph, {}
    for part in topological_order([node]):
        if part.op == "pow" and part.mask and not part.args[0].mask:
            base, exponent = part.args
            line = [slope, _at_zero(exponent)] if (slope := constant_slope(exponent, 0)) else [exponent]
            whole = all(each.number is not None and each.number.denominator == 1 for each in line)
            if whole and iv.is_negative(constant_range(base)):
                size = graph.one if base is graph.minus_one else (-base) ** exponent
                signed[part] = size * (graph.pi * exponent).apply("cos")
    return replaced(node, signed)


def _at_zero(node: Node) -> Node:
    return replaced(node, {node.graph.variables[0]: node.graph.zero})


def harmonics_of(node: Node) -> list[Harmonic]:
    """Harmonics that add up to a node at each integer. Only the first has no rate."""
    graph, steady, found = node.graph, node.graph.zero, []
    for angle, a, b in harmonics(node, lambda angle: constant_slope(angle, 0)):
        rate, start = graph.derivative(angle, 0), _at_zero(angle)
        for amplitude, shift in ((a, 0), (b, Fraction(1, 2))):
            offset = start + graph.pi * shift
            if (turns := multiple_of_pi(rate)) is not None and turns % 2 == 0:
                steady += amplitude * offset.apply("cos")
            elif amplitude is not graph.zero:
                found.append(Harmonic(amplitude, rate, offset))
    return [Harmonic(steady), *found]


def has_period_two(node: Node) -> bool:
    """Whether it is a sine or a cosine whose angle grows by a multiple of pi at each step."""
    rate = constant_slope(node.args[0], 0) if node.op in ("sin", "cos") else None
    turns = rate and multiple_of_pi(rate)
    return turns is not None and turns.denominator == 1
