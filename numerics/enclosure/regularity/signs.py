"""The signs that a node can take on a region, also where it touches 0 and intervals cannot tell.

Each rule gives a set that holds the sign at every point where the node has a value, so the sets may be
intersected. A formula's sign is its truth value.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...deadline import checkpoint
from ..algebra import reductions
from ..algebra.bounds import intersect, range_of
from ..algebra.branches import branch_at, guard_of, sides, taken, without_untaken
from ..algebra.identities import simplified
from ..algebra.polynomials import Factors, coefficients, factorised, is_rational
from ..algebra.replacement import replaced
from ..arithmetic import intervals as iv
from ..arithmetic.balls import fraction
from ..arithmetic.graph import Graph, Node, topological_order
from ..arithmetic.intervals import EMPTY, PARTIAL, ROUGH, Interval
from ..arithmetic.operations import CHOICES
from ..arithmetic.program import constant_range, interval_rule
from ..asymptotics.tails import Tail, tail_start
from ..errors import ToleranceError, TooLarge, Undefined
from ..number import enclose_node
from ..variable_boxes import Region, Side, cut_point, with_side
from .requirements import conditions, may_jump

Signs = frozenset[int]

ANY, ZERO, POSITIVE = frozenset({-1, 0, 1}), frozenset({0}), frozenset({1})
_BOTH = ANY - ZERO
_HIGHEST_ORDER = 10  # of the derivatives in one variable
_MOST_AXES = 4  # of a Hessian
_LONGEST_SLOPE = 400  # in nodes
_TAIL_COST = 20  # in rules
_CELL_BUDGET = 400
_FORMULAS = frozenset({"lt", "le", "eq", "not", "piecewise"})


@dataclass
class Effort:
    """What the cells of one region share: a count of the rules tried, and the factors found."""

    work: int = 0
    limit: int = 0
    _factors: dict[Node, tuple[Fraction, Factors]] = field(default_factory=dict)

    def cell(self, region: Region = (), almost: bool = False) -> Cell:
        """A cell with a fresh allowance of rules. With no region, it serves for constants."""
        self.work += 1
        self.limit = self.work + _CELL_BUDGET
        return Cell(region, self, almost)

    def factorised(self, node: Node) -> tuple[Fraction, Factors]:
        """A rational and some powers, whose product is a node."""
        if node not in self._factors:
            self._factors[node] = factorised(node) or (Fraction(1), ((node, 1),))
        return self._factors[node]


@dataclass(frozen=True)
class Cell:
    """The points of a region, or those of them at which some products have known signs."""

    region: Region
    effort: Effort
    almost: bool = False
    """Whether isolated points of the one variable may be ignored."""
    weak: bool = False
    """Whether it is enough to know that a node does not take both signs, though it may be 0."""
    order: int = 0
    """How many derivatives deep the present question lies."""
    given_signs: dict[Node, Signs] = field(default_factory=dict)
    """What has been shown in another way."""
    facts: dict[Factors, Signs] = field(default_factory=dict)
    _ranges: dict[Node, Interval] = field(default_factory=dict)
    _everywhere: dict[Node, Signs] = field(default_factory=dict)
    _signs: dict[Node, Signs] = field(default_factory=dict)

    def range(self, node: Node) -> Interval:
        """The range on the whole region, by plain interval arithmetic."""
        return range_of(node, self._ranges, self._of_leaf)

    def _of_leaf(self, leaf: Node) -> Interval:
        return self.region[leaf.index].hulls()[0] if leaf.mask else constant_range(leaf)

    def on_box(self, box: list[Interval], graph: Graph) -> Cell:
        """A cell whose ranges are those on some intervals."""
        return Cell((), self.effort, _ranges=dict(zip(graph.variables, box, strict=True)))

    def restricted(self, node: Node) -> Node:
        """A node with the fixed variables put in, and without the branches that it does not take here."""
        graph = node.graph
        ends = {
            graph.variables[i]: side.lo for i in node.axes if (side := self.region[i]).lo and side.is_point
        }
        node = replaced(node, ends)
        choices = [part for part in topological_order([node]) if part.op in CHOICES]
        return without_untaken(node, choices, self.range)

    def signs(self, node: Node) -> Signs:
        """The signs that a node may take."""
        known = self._signs if self.facts else self._everywhere
        if node not in known:
            known[node] = of_range(self.range(node)) & self.given_signs.get(node, ANY)
            for rule in self._rules(node):
                if self._suffices(node, known[node]) or self.effort.work > self.effort.limit:
                    break
                checkpoint()
                self.effort.work += 1 + len(topological_order([node])) // 32
                known[node] &= rule(node)
        return known[node]

    def given(self, node: Node, sign: int) -> Cell:
        """The points at which a node has a sign."""
        scale, factors = self.effort.factorised(node)
        fact = frozenset({sign if scale > 0 else -sign})
        return replace(self, facts=self.facts | {factors: fact}, _signs={}) if factors else self

    def is_continuous(self, node: Node) -> bool:
        """Whether a node certainly has a value, and is continuous, on the whole region."""
        if not self.range(node)[2] & iv.BROKEN:
            return True
        return not any(may_jump(part, self.range) for part in topological_order([node])) and not any(
            0 in self.signs(condition) for condition in conditions(node, self.range)
        )

    def _suffices(self, node: Node, signs: Signs) -> bool:
        return len(signs) < 2 or (self.weak and node.op not in _FORMULAS and not signs >= _BOTH)

    def _rules(self, node: Node) -> list[Callable[[Node], Signs]]:
        if any(part.op in CHOICES for part in topological_order([node])):
            return [self._by_factors, self._by_cases, self._by_expansion]
        if not node.mask:
            return [self._by_factors, self._by_identities, _by_precision]
        if self.facts:  # these hold at some points only, so they are of no use to slopes or expansions
            return [replace(self, facts={}).signs, self._by_factors, self._by_arguments]
        first = self._by_analyticity if self.almost else self._by_diagonal
        return [
            self._by_factors,
            first,
            self._by_arguments,
            self._by_slopes,
            self._by_expansion,
            self._by_hessian,
        ]

    def _by_factors(self, node: Node) -> Signs:
        scale, factors = self.effort.factorised(node)
        if len(factors) == 1 and factors[0][1] == 1:
            limit = self.effort.limit  # conjugates grow fast, and must leave some rules for slopes
            self.effort.limit = min(limit, self.effort.work + _CELL_BUDGET // 3)
            found = [self._of_irreducible(factors[0][0])]
            self.effort.limit = limit
        else:
            found = [{s ** abs(k) for s in self.signs(x) if s or k > 0} for x, k in factors]
        return _products([{(scale > 0) - (scale < 0)}, _products(found) & self.facts.get(factors, ANY)])

    def _of_irreducible(self, node: Node) -> Signs:
        """Multiply by the conjugate of a radical, or else complete a square."""
        if len(plain := of_range(self.range(node))) < 2:
            return plain
        by_atom = coefficients(node)
        for atom, terms in reversed(by_atom.items()):
            if (square := _square(atom, by_atom)) and atom is not node:
                a, b = (
                    sum(c * square**k for k, c in enumerate(terms[i::2])) + node.graph.zero for i in (0, 1)
                )
                if b is node.graph.zero:
                    return self.signs(a)
                pairs = list(itertools.product(self.signs(a), _products([self.signs(b), self.signs(atom)])))
                norm = self.signs(a * a - b * b * square) if any(s * t < 0 for s, t in pairs) else ANY
                return frozenset(x * s if s * t < 0 else s or t for s, t in pairs for x in norm)
        for c, b, a in (terms for terms in by_atom.values() if len(terms) == 3):
            if len(leading := self.signs(a)) == 1 and leading != ZERO:
                rest = self.signs(4 * a * c - b * b)
                return ANY if -1 in rest else _products([leading, rest | POSITIVE])
        return ANY

    def _by_cases(self, node: Node) -> Signs:
        """Take each branch of the first choice that is made."""
        graph, choice = node.graph, _first_choice(node)
        if branch := taken(choice, self.range):
            return self.signs(replaced(node, {choice: branch}))
        guard, (lo, hi, _) = guard_of(choice), self.range(choice)
        if choice.op not in ("floor", "ceil"):
            by_sign = {s: branch_at(choice, s) or sides(choice)[0] for s in ANY}
        elif hi - lo == 1 and abs(lo) < 2**64:
            step = fraction(hi if choice.op == "floor" else lo)
            by_sign = {s: graph.number(step + Fraction(s, 2)).apply(choice.op) for s in ANY}
            guard -= step
        elif _is_affine_in(node, choice):
            beyond = guard + (-1 if choice.op == "floor" else 1)  # the step lies from the guard up to this
            near, far = (self.signs(replaced(node, {choice: end})) for end in (guard, beyond))
            return near | _sums(near, far)
        else:
            return ANY
        return frozenset().union(
            *[self.given(guard, s).signs(replaced(node, {choice: by_sign[s]})) for s in self.signs(guard)]
        )

    def _by_slopes(self, node: Node) -> Signs:
        """A value is that at an end of a side plus the integral of the slope, and ends are exact."""
        graph, found = node.graph, ANY
        for axis, way in itertools.product(node.axes, (1, -1)):
            side, name = self.region[axis], "lo" if way > 0 else "hi"
            if not (end := getattr(side, name)) or len(found) < 2:
                continue
            start = self._on_face(node, axis, end)
            if not start or start >= _BOTH:
                continue
            slope = graph.derivative(node, axis) * way
            inside = self._along(axis, Side(side.lo, side.hi, True, True), len(node.axes) ** 2)
            if (
                0 in start
                and self.order < _HIGHEST_ORDER
                and len(topological_order([slope])) < _LONGEST_SLOPE
            ):
                rise = replace(inside, weak=self.weak, _everywhere={}).signs(slope)
            else:
                rise = of_range(inside.range(slope))
            with_end = self._along(axis, replace(side, **{f"{name}_open": False}))
            if not rise >= _BOTH and with_end.is_continuous(node) and inside.is_continuous(slope):
                found &= _sums(start, rise if getattr(side, f"{name}_open") else rise | ZERO)
        return found

    def _by_diagonal(self, node: Node) -> Signs:
        """Taylor's theorem about the diagonal of two like sides, where the slope is 0."""
        graph = node.graph
        for i, j in itertools.permutations(node.axes, 2):
            if self.order or self.region[i] != self.region[j]:
                continue
            other, slope = graph.variables[j], graph.derivative(node, i)
            if self._on_face(slope, i, other) == ZERO:
                inner, bend = self._along(i, self.region[i]), graph.derivative(slope, i)
                if all(map(inner.is_continuous, (node, slope, bend))):
                    return _sums(self._on_face(node, i, other), inner.signs(bend) | ZERO)
        return ANY

    def _by_hessian(self, node: Node) -> Signs:
        """Taylor's theorem about a corner where the value and the slopes are 0, for a definite Hessian."""
        graph, axes = node.graph, node.axes
        if self.order or not 1 < len(axes) <= _MOST_AXES:
            return ANY
        slopes = [graph.derivative(node, i) for i in axes]
        closed = Cell(tuple(side.closed for side in self.region), self.effort)
        rows, pivots = [[graph.derivative(slope, j) for j in axes] for slope in slopes], frozenset()
        while rows:  # Gaussian elimination
            (pivot, *first), *rest = rows
            pivots |= ANY if closed.range(pivot)[2] & ROUGH else of_range(closed.range(pivot))
            rows = [[x - row[0] * y / pivot for x, y in zip(row[1:], first, strict=True)] for row in rest]
        if len(pivots) > 1 or pivots == ZERO or closed.range(node)[2] & ROUGH:
            return ANY
        for corner in itertools.product(
            *[filter(None, (self.region[i].lo, self.region[i].hi)) for i in axes]
        ):
            at = {graph.variables[i]: end for i, end in zip(axes, corner, strict=True)}
            if all(self.signs(replaced(part, at)) == ZERO for part in (node, *slopes)):
                return pivots | ZERO
        return ANY

    def _on_face(self, node: Node, axis: int, end: Node) -> Signs:
        face = replaced(node, {node.graph.variables[axis]: end})
        plain = of_range(self.range(face))
        return plain if len(plain) < 2 else self.signs(simplified(face) if face.mask else face)

    def _by_identities(self, constant: Node) -> Signs:
        """Also puts in angles such as that of ``atan(1)``, which are guessed and then checked."""
        graph, angles = constant.graph, {}
        for part in topological_order([constant := simplified(constant)]):
            if part.op in ("asin", "atan") and abs(value := self.range(part)[0]) < 2:
                angle = graph.pi * Fraction(round(12 * float(value) / math.pi), 12)
                if self.signs(angle.apply(part.op[1:]) - part.args[0]) == ZERO:
                    angles[part] = angle
        return self.signs(replaced(constant, angles))

    def _along(self, axis: int, side: Side, orders: int = 1) -> Cell:
        return Cell(with_side(self.region, axis, side), self.effort, order=self.order + orders)

    def _by_arguments(self, node: Node) -> Signs:
        """Intervals again, with the argument of each function kept to its own side of 0 and of 1."""
        ranges: dict[Node, Interval] = {}
        for part in topological_order([node]):
            args = [ranges[x] if is_rational(part) else self._narrowed(x, ranges[x]) for x in part.args]
            ranges[part] = interval_rule(part)(*args) if args else self.range(part)
        return of_range(ranges[node])

    def _narrowed(self, node: Node, values: Interval) -> Interval:
        for level in (0, 1):
            if values[0] <= level <= values[1]:
                signs = self.signs(node - level)
                lo, hi = (None if way in signs else level for way in (-1, 1))
                values = intersect(values, iv.span(lo, hi, 0 not in signs, 0 not in signs))
        return values

    def _by_expansion(self, node: Node) -> Signs:
        found = ANY
        for tail in self._tails(node):
            found &= of_range(tail.values(node))
        return found

    def _tails(self, node: Node) -> Iterable[Tail]:
        """The expansions about the open ends that the region is near."""
        for axis, upper in itertools.product(node.axes, (False, True)):
            variable, side = node.graph.variables[axis], self.region[axis]
            end, hull = side.hi if upper else side.lo, self.range(variable)
            if self.order < 2 and hull[2] & (iv.OPEN_LO << upper) and (start := tail_start(hull, end, upper)):
                self.effort.work += _TAIL_COST
                yield Tail(variable, end, upper, list(map(self.range, node.graph.variables)), start, 6)

    def _by_analyticity(self, node: Node) -> Signs:
        """The zeros of an analytic function are isolated, unless it is 0 throughout."""
        middle = cut_point(self.range(node.graph.variables[0]))
        value = self.on_box([(middle, middle, 0)], node.graph).range(node)
        inner = self.region[0].hulls()[1]
        if inner[0] < middle < inner[1] and not value[2] & PARTIAL and 0 not in of_range(value):
            flags = itertools.chain([self.range(node)], (tail.values(node) for tail in self._tails(node)))
            return ANY if all(x[2] & ROUGH for x in flags) else _BOTH
        return ANY


def of_range(values: Interval) -> Signs:
    """The signs of the numbers in an interval."""
    possible = {
        -1: values[0] < 0,
        0: not (iv.is_positive(values) or iv.is_negative(values)),
        1: values[1] > 0,
    }
    return frozenset(sign for sign in ANY if possible[sign] and not values[2] & EMPTY)


def _by_precision(constant: Node) -> Signs:
    try:
        value = enclose_node(constant, bits=2)
    except (ToleranceError, TooLarge, Undefined):
        return ANY
    return of_range(iv.span(value.lo, value.hi))


def _products(factors: Iterable[Iterable[int]]) -> Signs:
    found = POSITIVE
    for signs in factors:
        found = frozenset(map(math.prod, itertools.product(found, signs)))
    return found


def _sums(left: Signs, right: Signs) -> Signs:
    return frozenset().union(*[ANY if s * t < 0 else {s or t} for s in left for t in right])


def _square(atom: Node, atoms: Container[Node]) -> Node | None:
    """The square of a square root, of a sinusoid at pi/4 or the like, or of a sine beside its cosine."""
    if (exponent := reductions.fixed_exponent(atom)) and exponent.denominator == 2:
        return atom.args[0] ** (2 * exponent)
    if atom.op in ("sin", "cos") and (double := (2 * atom.args[0]).apply("cos")).number is not None:
        return (1 + double) / 2 if atom.op == "cos" else (1 - double) / 2
    if atom.op == "sin" and (cosine := atom.args[0].apply("cos")) in atoms:
        return 1 - cosine**2
    return None


def _first_choice(node: Node) -> Node:
    """The outermost choice that evaluation meets first, so that no guard stands before it."""
    first: dict[Node, Node | None] = {}
    for part in topological_order([node]):
        first[part] = part if part.op in CHOICES else next(filter(None, map(first.get, part.args)), None)
    return first[node] or node


def _is_affine_in(node: Node, part: Node) -> bool:
    """Whether a node is plainly ``a * part + b``, where the part occurs in neither a nor b."""
    holders = {part}
    for other in topological_order([node]):
        if count := sum(arg in holders for arg in other.args):
            if other.op not in ("add", "sub", "neg") and (other.op != "mul" or count > 1):
                return False
            holders.add(other)
    return True
