"""An expression near one end of a variable's domain, where it may be singular or the end infinite.

Plain intervals make ``x exp(-x)`` infinite on every [R, oo), and ``sin(x)/x`` on every (0, h].
"""

from collections.abc import Sequence
from fractions import Fraction

from flint import arb

from ...deadline import checkpoint
from ..algebra.bounds import intersect, magnitude
from ..algebra.branches import guard_of, sides
from ..arithmetic import interval_functions
from ..arithmetic import intervals as iv
from ..arithmetic.balls import fraction
from ..arithmetic.graph import Graph, Node, topological_order
from ..arithmetic.intervals import EMPTY, PARTIAL, ZERO, Interval
from ..arithmetic.program import constant_range, interval_rule
from ..variable_boxes import Side
from .expansions import ONE, Expansion, Expansions, Monomial, T, negated

_HALF = Fraction(1, 2)
_AT_INFINITY = frozenset({"sinh", "cosh", "tanh", "atan", "asinh", "acosh", "erf", "gamma"})


def tail_start(side: Interval, end: Node | None, upper: bool) -> arb | None:
    """The least t on a side that reaches an end, if the side is near enough to it for a :class:`Tail`."""
    inner = side[0] if upper else side[1]
    if end is None:
        start = inner if upper else (-inner).lower()
    else:
        start = (1 / magnitude(iv.sub((inner, inner, 0), constant_range(end)))).lower()
    return start if start.is_finite() and start >= 3 else None


class Tail(Expansions):
    """Functions of ``x = ±t``, or of ``x = end ∓ 1/t``, with the upper signs at an upper end."""

    def __init__(
        self, variable: Node, end: Node | None, upper: bool, box: Sequence[Interval], start: arb, terms: int
    ) -> None:
        super().__init__(variable.graph, box, start, terms)
        self._mask = variable.mask
        sign = self.graph.one if upper else self.graph.minus_one
        x = [(T, sign)] if end is None else self.collect([(ONE, end), (Monomial(-1), -sign)])
        self._expansions: dict[Node, Expansion] = {variable: x}
        self._ranges: dict[Node, Interval] = {variable: self.range(x)}

    def expand(self, node: Node) -> Expansion:
        """The expansion of a node, true wherever the node is defined."""
        for part in topological_order([node], self._expansions):
            if part not in self._expansions:  # the rule for one part may expand others
                self._add(part)
        return self._expansions[node]

    def values(self, node: Node) -> Interval:
        """The range of a node."""
        self.expand(node)
        return self._ranges[node]

    def limit(self, node: Node) -> Interval:
        """An interval that holds every limit of a node's values. Its ends are equal if that is infinite."""
        terms = self.expand(node)
        if sign := self.growth(terms):
            return (iv.INF, iv.INF, 0) if sign > 0 else (iv.NEG_INF, iv.NEG_INF, 0)
        lasting = self.range([term for term in terms if not self.vanishes([term])])
        return max(lasting[0], self._ranges[node][0]), min(lasting[1], self._ranges[node][1]), 0

    def _add(self, node: Node) -> None:
        checkpoint()
        if not node.mask & self._mask:
            self._expansions[node], self._ranges[node] = self.collect([(ONE, node)]), self.bound(node)
            return
        args = [self._ranges[arg] for arg in node.args]
        if node.op in ("lt", "le", "eq"):
            args = [
                iv.flagged(iv.AT_ZERO, (args[0][2] | args[1][2]) & iv.ROUGH),
                self.values(guard_of(node)),
            ]
        if same := self._rewritten(node):
            inherited = args[0][2] & iv.ROUGH | args[-1][2] & iv.ROUGH
            self._expansions[node], self._ranges[node] = (
                self.expand(same),
                iv.flagged(self.values(same), inherited),
            )
            return
        plain = interval_rule(node)(*args)
        terms = None if plain[2] & EMPTY else self._rule(node, plain)
        if terms is None:
            terms = self.collect([(ONE, self.unknown(plain))])
        self._expansions[node], self._ranges[node] = terms, intersect(plain, self.range(terms))

    def _rule(self, node: Node, plain: Interval) -> Expansion | None:
        """The expansion of an operation, if there is one that says more than its range."""
        u, v = node.args[0], node.args[-1]
        first, last = self._expansions[u], self._expansions[v]
        match node.op:
            case "add" | "sub":
                return self.collect(first + (last if node.op == "add" else negated(last)))
            case "neg":
                return negated(first)
            case "mul" | "div":
                return self.product(first, last if node.op == "mul" else self.power(last, Fraction(-1)))
            case "sqrt":
                return self.power(first, _HALF)
            case "pow" if v.number is not None:
                return self.power(first, v.number)
            case "pow":
                return (
                    self.exp(self.product(last, self.log(first))) if iv.is_positive(self._ranges[u]) else None
                )
            case "exp":
                return self.exp(first)
            case "log":
                return self.log(first)
            case "abs":
                return self.absolute(first)
            case "max" | "min" | "switch":
                return self._choice(node)
            case "piecewise":
                lo, hi, _ = self._ranges[u]
                return self._expansions[node.args[1] if lo > ZERO else v] if lo == hi else None
            case "floor" | "ceil" | "lt" | "le" | "eq" | "not" if (
                plain[0] == plain[1] and abs(plain[0]) < 2**64
            ):
                return self.collect([(ONE, self.graph.number(fraction(plain[0])))])
            case "floor" | "ceil":
                rounding = iv.span(-1, 0) if node.op == "floor" else iv.span(0, 1)
                return self.collect([*first, (ONE, self.unknown(rounding))])
            case "lt" | "le" | "eq" | "not" | "polygamma":
                return None
        return None if node.op == "binomial" else self.compose(self.graph.spare.apply(node.op), first)

    def _choice(self, node: Node) -> Expansion | None:
        sign, (above, under) = self.values(guard_of(node)), sides(node)
        if iv.is_positive(sign) or iv.is_negative(sign):
            return self._expansions[above if sign[0] >= ZERO else under]
        if node.op == "switch":
            return None
        gap = guard_of(node).apply("abs")
        return self.expand((above + under + (gap if node.op == "max" else -gap)) / 2)

    def _rewritten(self, node: Node) -> Node | None:
        """An equal formula for a function whose argument is large, or near a pole."""
        u, pi = node.args[0], self.graph.pi
        values = self._ranges[u]
        if node.op == "tan" and interval_functions.tan(values)[2] & PARTIAL:
            return u.apply("sin") / u.apply("cos")
        if node.op == "binomial":
            parts = [u + 1, node.args[1] + 1, u - node.args[1] + 1]
            top, left, right = (part.apply("gamma") for part in parts)
            return top / (left * right) if all(iv.is_positive(self.values(part)) for part in parts) else None
        if node.op == "atanh":
            return ((1 + u) / (1 - u)).apply("log") / 2
        if node.op == "gamma" and values[1] < 1 and values[0] > -1:
            return (u + 1).apply("gamma") / u
        sign = (values[0] > 1) - (values[1] < -1)
        if not sign or iv.is_bounded(values) or node.op not in _AT_INFINITY:
            return None
        size = u * sign
        rising, falling = size.apply("exp"), (-size).apply("exp")
        match node.op:
            case "sinh" | "cosh":
                return (rising + falling) / 2 if node.op == "cosh" else (rising - falling) * Fraction(sign, 2)
            case "tanh":
                return (1 - falling**2) / (1 + falling**2) * sign
            case "atan":
                return pi * Fraction(sign, 2) - (1 / u).apply("atan")
            case "asinh" | "acosh" if sign > 0 or node.op == "asinh":
                return (size + (size**2 + (1 if node.op == "asinh" else -1)).apply("sqrt")).apply(
                    "log"
                ) * sign
            case "erf":  # DLMF 7.12.1: the error of the series is less than the first term left out
                series = 1 / size - self.unknown(iv.span(0, _HALF)) / size**3
                return (1 - (-(size**2)).apply("exp") * series / pi.apply("sqrt")) * sign
            case "gamma" if sign > 0:  # Stirling's formula, DLMF 5.6.1
                exponent = (u - _HALF) * u.apply("log") - u + self.unknown(iv.span(0, Fraction(1, 12))) / u
                return (2 * pi).apply("sqrt") * exponent.apply("exp")
        return None

    def is_defined(self, node: Node) -> bool:
        """Whether a node certainly has a value on the whole tail."""
        return not self.values(node)[2] & PARTIAL


def near_end(graph: Graph, side: Side, upper: bool) -> Tail:
    """A very short tail of the one variable of a graph, for the limits at an end of a side."""
    return Tail(graph.variables[0], side.hi if upper else side.lo, upper, [side.hulls()[0]], arb(2) ** 200, 4)
