"""The terms of a sum as smooth amplitudes times waves, such as ``(-1)^k`` or ``sin(k)``."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from flint import acb, acb_series, arb

from ..algebra.folding import multiple_of_pi
from ..algebra.replacement import replaced
from ..arithmetic import intervals as iv
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.program import constant_range
from ..integrals.oscillation import as_waves


@dataclass(frozen=True)
class Wave:
    """``amplitude(k) cos(start + rate k)``. With no rate, the amplitude alone."""

    amplitude: Node
    rate: Node | None = None
    start: Node | None = None

    def phase(self, k: int) -> acb:
        if self.rate is None or self.start is None:
            return acb(1)
        return acb(0, _ball(self.start) + _ball(self.rate) * k).exp()

    def weights(self, order: int) -> tuple[list[acb], arb]:
        """The c_j and the C of the Euler-Maclaurin formula, which for a wave is Boole's.

        Let B(n) be the real part of phase(n) times the sum of c_j g^(j)(n) for j < order, where g is the
        amplitude. The terms from a to before b add up to B(a) - B(b), and with no rate to the integral of g
        besides, give or take C times the integral of |g^(order)|. That is Poisson's formula, integrated by
        parts: its frequencies on each side are at least 1, 2, 3, ... times the least.
        """
        if self.rate is None:
            weights = [acb(-arb.bernoulli(j + 1) / arb.fac_ui(j + 1)) for j in range(order)]
            return weights, 4 / (2 * arb.pi()) ** order
        turn = acb(0, _ball(self.rate)).exp()
        if not abs(1 - turn) > 0:
            return [], iv.INF
        series = 1 / (1 - turn * acb_series([0, 1], prec=order).exp())
        return [series[j] for j in range(order)], 4 / abs(1 - turn) ** order


def _ball(constant: Node) -> arb:
    return iv.as_ball(constant_range(constant))


def with_real_powers(node: Node) -> Node:
    """The same at each integer, with a negative base under a power in the index made positive."""
    graph, signed = node.graph, {}
    for part in topological_order([node]):
        if part.op == "pow" and part.mask and not part.args[0].mask:
            base, exponent = part.args
            line = [graph.derivative(exponent, 0), _at_zero(exponent)] if _is_linear(exponent) else [exponent]
            whole = all(each.number is not None and each.number.denominator == 1 for each in line)
            if whole and iv.is_negative(constant_range(base)):
                size = graph.one if base is graph.minus_one else (-base) ** exponent
                signed[part] = size * (graph.pi * exponent).apply("cos")
    return replaced(node, signed)


def _is_linear(node: Node) -> bool:
    """In the index, as its operations show."""
    if not node.mask or node.op == "var":
        return True
    moving = [arg for arg in node.args if arg.mask]
    scaled = node.op == "mul" or (node.op == "div" and not node.args[1].mask)
    return (node.op in ("add", "sub", "neg") or (scaled and len(moving) == 1)) and all(
        map(_is_linear, moving)
    )


def _at_zero(node: Node) -> Node:
    return replaced(node, {node.graph.variables[0]: node.graph.zero})


def waves_of(node: Node) -> list[Wave]:
    """Waves that add up to a node at each integer. Only the first has no rate."""
    graph, steady, waves = node.graph, node.graph.zero, []
    for phase, (a, b) in (as_waves(node, _is_linear) or {frozenset(): (node, graph.zero)}).items():
        terms = sorted(phase, key=lambda term: term[0].index)
        if terms and terms[0][1] < 0:
            continue  # the opposite phase gives the same real part
        angle = sum((x * weight for x, weight in terms), graph.zero)
        rate, start = graph.derivative(angle, 0), _at_zero(angle)
        for amplitude, shift in ((a, 0), (b, Fraction(1, 2))):
            size, offset = amplitude * (2 if terms else 1), start + graph.pi * shift
            if (turns := multiple_of_pi(rate)) is not None and turns % 2 == 0:
                steady += size * offset.apply("cos")
            elif size is not graph.zero:
                waves.append(Wave(size, rate, offset))
    return [Wave(steady), *waves]


def has_period_two(node: Node) -> bool:
    """Whether it is a sine or a cosine whose angle grows by a multiple of pi at each step."""
    if node.op not in ("sin", "cos") or not _is_linear(node.args[0]):
        return False
    turns = multiple_of_pi(node.graph.derivative(node.args[0], 0))
    return turns is not None and turns.denominator == 1
