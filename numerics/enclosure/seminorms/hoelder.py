"""The Hoelder seminorm of a continuous function of one variable, for an exponent below 1.

No subdivision bounds the quotient on the diagonal. So the pairs in a window are bounded at once by
structural rules. If that is not enough, the window is quartered: a pair in quarters that do not touch
goes to the search, and any other pair lies in one of three windows half as long.
"""

import heapq
import itertools
from fractions import Fraction

from flint import arb

from ...deadline import checkpoint
from ..algebra import reductions
from ..algebra.bounds import magnitude
from ..algebra.folding import FoldingGraph
from ..algebra.replacement import replaced
from ..arithmetic import interval_functions
from ..arithmetic import intervals as iv
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.intervals import BROKEN, INF, PARTIAL, ZERO
from ..arithmetic.operations import OPERATIONS
from ..arithmetic.program import constant_range
from ..asymptotics.tails import Tail, near_end, tail_start
from ..errors import ToleranceError, Unbounded
from ..evaluation import as_term
from ..extrema.branch_and_bound import Frame, Search
from ..number import Enclosure, enclose_node
from ..objective import Family
from ..regularity.singularities import slopes_by_piece
from ..tolerance import NeedsPrecision, Tolerance, rising_precision
from ..variable_boxes import Side, within_periods

_BUDGET = 40_000
_HALF = Fraction(1, 2)

Window = tuple[Fraction, Fraction]


def hoelder(
    parts: list[tuple[Node, Side]], beta: Fraction, tolerance: Tolerance, cap: Fraction | None = None
) -> Enclosure:
    """The best enclosure found, for formulas on consecutive sides. ``cap`` is a bound that is known."""
    if len(parts) == 1:
        formula, side = parts[0]
        if constant := _of_single_cusp(formula, side, beta):
            return tolerance.enclose(constant)
        parts = [(formula, within_periods(side, reductions.period(formula, 0), 2))]
    ends = [parts[0][1].lo, *[side.hi for _, side in parts]]
    if None in ends:
        raise ToleranceError(
            "a Hoelder seminorm on an unbounded interval is found only for periodic functions"
        )
    cuts = [enclose_node(end, bits=8 * tolerance.bits) for end in ends if end]
    inner = [cuts[0].hi, *[cut.mid for cut in cuts[1:-1]], cuts[-1].lo]
    outer = [cuts[0].lo, *inner[1:-1], cuts[-1].hi]
    search = Search(tolerance, _BUDGET)

    def job() -> None:
        for formula, side in parts:
            if (limit := _at_singular_points(formula, side, beta)) > search.best:
                search.raise_best(limit)
        _Pairs([formula for formula, _ in parts], outer, inner, beta, search).run(
            INF if cap is None else iv.point(cap)[1]
        )

    rising_precision(tolerance.bits, job)
    if not search.ceiling < INF:
        raise ToleranceError("no finite bound on the Hoelder seminorm was found")
    return Enclosure.between(search.best, max(search.best, search.ceiling))


def as_power(node: Node, beta: Fraction) -> tuple[Node, Node] | None:
    """|a| and g, for ``a g^beta + b``. Its seminorm is at most ``|a| Lip(g)^beta``."""
    graph = node.graph
    for part in topological_order([node]):
        if part.mask and reductions.fixed_exponent(part) == beta:
            outer = replaced(node, {part: graph.spare})
            if outer.mask == graph.spare.mask and (a := reductions.constant_slope(outer, graph.spare.index)):
                return a.apply("abs"), part.args[0]
    return None


def _of_single_cusp(node: Node, side: Side, beta: Fraction) -> Node | None:
    """``|a| |k|^beta`` for ``a |k u - c|^beta + b``, if the interval reaches the cusp."""
    if power := as_power(node, beta):
        base = power[1].args[0] if power[1].op == "abs" else power[1]
        slope, root = reductions.constant_slope(base, 0), reductions.affine_root(base, 0)
        if slope and root:
            gaps = [side.lo and root - side.lo, side.hi and side.hi - root]
            if all(enclose_node(gap).lo >= 0 for gap in gaps if gap):
                return power[0] * slope.apply("abs") ** beta
    return None


def _at_singular_points(formula: Node, side: Side, beta: Fraction) -> arb:
    """A value that the quotient approaches where the slope is infinite. By l'Hopital's rule."""
    graph, best = formula.graph, ZERO
    x, family = graph.variables[0], Family()
    for slope, piece in slopes_by_piece(formula, side):
        for end, upper in ((piece.lo, False), (piece.hi, True)):
            if end is None or not family[slope].evaluate([constant_range(end)])[0][2] & PARTIAL:
                continue
            tail, rate = near_end(graph, piece, upper), slope * (x - end).apply("abs") ** (1 - beta) / beta
            if tail.is_defined(rate):
                best = max(best, iv.absolute(tail.limit(rate))[0])
            if best == INF:
                raise Unbounded(f"its quotient is unbounded as {graph.names[0]} tends to {as_term(end)}")
    return best


class _Pairs:
    """The search over pairs of points, at one precision. Formula i holds between cuts i and i + 1."""

    def __init__(
        self,
        formulas: list[Node],
        outer: list[Fraction],
        inner: list[Fraction],
        beta: Fraction,
        search: Search,
    ) -> None:
        self.formulas = [reductions.past_edges(formula) for formula in formulas]
        self.outer, self.inner, self.beta, self.search = outer, inner, beta, search
        self.family, self.plane = Family(), FoldingGraph(["x", "y"])
        graph = formulas[0].graph
        self.copies = [
            [self.plane.read(as_term(formula), {graph.names[0]: x}) for x in self.plane.variables]
            for formula in self.formulas
        ]

    def run(self, cap: arb) -> None:
        search, whole = self.search, (self.outer[0], self.outer[-1])
        overall = min(cap, self._bound(whole))
        queue, seen = [(-overall, whole)], {whole}
        search.ceiling = ZERO
        if not search.best > 0:
            search.raise_best(ZERO)
        try:
            while queue and min(overall, -queue[0][0]) > search.enough and search.work < search.budget:
                checkpoint()
                lo, hi = queue[0][1]
                if (hi - lo) * 2 ** (search.tolerance.bits * 16) < whole[1] - whole[0]:
                    break
                marks = [lo + (hi - lo) * i / 4 for i in range(5)]
                frames = [
                    *self._frames((lo, marks[1]), (marks[2], hi)),
                    *self._frames((marks[1], marks[2]), (marks[3], hi)),
                ]
                search.explore(frames, overall)
                heapq.heappop(queue)
                search.work += 8
                for window in {(marks[i], marks[i + 2]) for i in range(3)} - seen:
                    seen.add(window)
                    heapq.heappush(queue, (-self._bound(window), window))
        except NeedsPrecision:
            search.ceiling = overall
            raise
        search.ceiling = min(overall, max(search.ceiling, -queue[0][0] if queue else ZERO))

    def _overlaps(self, window: Window) -> list[tuple[int, Fraction, Fraction]]:
        clipped = [
            (i, max(lo, window[0]), min(hi, window[1]))
            for i, (lo, hi) in enumerate(itertools.pairwise(self.outer))
        ]
        return [(i, lo, hi) for i, lo, hi in clipped if lo < hi]

    def _frames(self, left: Window, right: Window) -> list[Frame]:
        frames, (x, y), number = [], self.plane.variables, self.plane.number
        cuts = set(self.inner) & set(self.outer)  # a formula need have no value at these
        allowed = Side(number(self.inner[0]), number(self.inner[-1])).hulls()[1]
        for (i, a, b), (j, c, d) in itertools.product(self._overlaps(left), self._overlaps(right)):
            region = tuple(Side(number(p), number(q), p in cuts, q in cuts) for p, q in ((a, b), (c, d)))
            for rise in (self.copies[j][1] - self.copies[i][0], self.copies[i][0] - self.copies[j][1]):
                frame = Frame.of(self.family[rise * (y - x) ** -self.beta], region)
                inside = [(max(lo, allowed[0]), min(hi, allowed[1]), flags) for lo, hi, flags in frame.inner]
                frames.append(frame._replace(inner=inside))
        return frames

    def _bound(self, window: Window) -> arb:
        """A bound for all pairs in a window. Across pieces it is Hoelder's inequality."""
        each = [self._on_piece(self.formulas[i], lo, hi) for i, lo, hi in self._overlaps(window)]
        each = [bound for bound in each if bound > 0] or [ZERO]
        if len(each) == 1 or INF in each:
            return max(each).upper()
        return _power(
            sum((_power(bound, 1 / (1 - self.beta)) for bound in each), ZERO).upper(), 1 - self.beta
        )

    def _on_piece(self, formula: Node, lo: Fraction, hi: Fraction) -> arb:
        side = iv.span(lo, hi)
        bound = _Rules(self.family, side).seminorm(formula, self.beta)
        graph = formula.graph
        for end, upper in ((lo, False), (hi, True)):
            # |f'| <= K |x - end|^(beta - 1) gives K / beta.
            if (
                bound == INF
                and end in self.outer
                and (start := tail_start(side, graph.number(end), upper)) is not None
            ):
                x = graph.variables[0]
                rate = graph.derivative(formula, 0) * (x - end).apply("abs") ** (1 - self.beta) / self.beta
                tail = Tail(x, graph.number(end), upper, [side], start, 3)
                self.search.work += 100
                bound = magnitude(tail.values(rate)) if tail.is_defined(rate) else INF
        return bound


def _power(value: arb, exponent: Fraction) -> arb:
    return interval_functions.fixed_power(exponent)((ZERO, value, 0))[1]


def _times(left: arb, right: arb) -> arb:
    return iv.mul((ZERO, left, 0), (ZERO, right, 0))[1]


class _Rules:
    """Upper bounds on the seminorms of a node and its parts on one interval."""

    def __init__(self, family: Family, side: iv.Interval) -> None:
        self._family, self._side = family, side
        self._known: dict[tuple[Node, Fraction], arb] = {}

    def seminorm(self, node: Node, beta: Fraction) -> arb:
        if (node, beta) not in self._known:
            self._known[node, beta] = self._least(node, beta) if node.mask else ZERO
        return self._known[node, beta]

    def _least(self, node: Node, beta: Fraction) -> arb:
        objective = self._family[node]
        whole, values = objective.evaluate([self._side])
        if whole[2] & BROKEN:
            return INF
        # A difference is at most L d and at most the oscillation, so at most their weighted geometric mean.
        slope = magnitude(objective.gradient(values)[0])
        swing = min((whole[1] - whole[0]).upper(), _times(slope, (self._side[1] - self._side[0]).upper()))
        by_slope = _times(_power(slope, beta), _power(swing, 1 - beta)) if slope < INF else INF
        if node.op == "var" or (slope < INF and not whole[2] & iv.KINK and node.op not in ("sqrt", "pow")):
            return by_slope
        return min(by_slope, self._from_parts(node, beta))

    def _from_parts(self, node: Node, beta: Fraction) -> arb:
        if node.op in ("max", "min"):
            return max(self.seminorm(arg, beta) for arg in node.args)
        partial = OPERATIONS[node.op].partial
        if partial is None:
            return INF
        total = ZERO  # the mean value theorem: this gives the rules for sums, products and compositions
        for i, arg in enumerate(node.args):
            if arg.mask:
                factor = self._family[node.graph.lift(partial(i, node, *node.args))].evaluate([self._side])[0]
                factor = INF if factor[2] & iv.EMPTY else magnitude(factor)
                total = (total + _times(factor, self.seminorm(arg, beta))).upper()
        exponent = reductions.fixed_exponent(node)
        if exponent is not None and beta <= exponent < 1:  # |a^p - b^p| <= |a - b|^p
            total = min(total, _power(self.seminorm(node.args[0], beta / exponent), exponent))
        if node.op in ("asin", "acos") and beta <= _HALF:  # the angle is at most pi |a - b|^(1/2) / sqrt(2)
            scale = constant_range(node.graph.pi / node.graph.number(2).apply("sqrt"))[1]
            total = min(total, _times(scale, _power(self.seminorm(node.args[0], 2 * beta), _HALF)))
        return total
