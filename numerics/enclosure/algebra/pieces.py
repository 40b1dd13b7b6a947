"""Cutting a function of one variable at its rational kinks and jumps, into pieces with one formula each."""

import math
from collections.abc import Collection, Iterator
from fractions import Fraction

from flint import fmpq_poly

from ...deadline import checkpoint
from ..arithmetic.balls import fraction, precision
from ..arithmetic.graph import Node, topological_order
from ..arithmetic.operations import CHOICES
from ..number import Enclosure, enclose_node
from ..variable_boxes import Side
from .branches import branch_at, guard_of
from .polynomials import Polynomials, real_roots
from .rationals import rational
from .replacement import replaced

_MOST_STEPS = 4096  # of one floor or ceiling
_MOST_WORK = 400_000  # visits to nodes; past this, the remaining pieces keep their kinks
_HIGHEST_GUARD = 32


def pieces(node: Node, axis: int, side: Side, ops: Collection[str] = CHOICES) -> Iterator[tuple[Node, Side]]:
    """From left to right, the points and open intervals that make up a side, each with its formula.

    A point's formula is free of the variable. A side that needs no cut is given whole.
    """
    graph = node.graph
    variable = graph.variables[axis]
    if side.integer or not any(
        part.op in ops and part.mask == variable.mask for part in topological_order([node])
    ):
        yield node, side
        return
    cutter, work = _Cutter(variable), 0
    pending = [(node, Side(side.lo, side.hi, True, True))]
    if side.hi and not side.hi_open:
        pending.insert(0, (node, Side(side.hi, side.hi)))
    if side.lo and not side.lo_open:
        pending.append((node, Side(side.lo, side.lo)))
    while pending:
        checkpoint()
        node, side = pending.pop()
        if side.lo and side.is_point:
            yield replaced(node, {variable: side.lo}), side
            continue
        parts = topological_order([node])
        work += len(parts)
        taken, cuts = cutter.survey([p for p in parts if p.op in ops and p.mask == variable.mask], side)
        if taken and work < 2 * _MOST_WORK:
            pending.append((replaced(node, taken, within=True), side))
        elif cuts and work < _MOST_WORK:
            cut = graph.number(sorted(cuts)[len(cuts) // 2])
            pending += [(node, s) for s in (Side(cut, side.hi, True, True), Side(cut, cut))]
            pending.append((node, Side(side.lo, cut, True, True)))
        else:
            yield node, side


class _Cutter:
    """Finds where the choices with polynomial guards change."""

    def __init__(self, variable: Node) -> None:
        self._polynomials = Polynomials(variable)
        self._roots: dict[Node, list[Enclosure]] = {}

    def survey(self, choices: list[Node], side: Side) -> tuple[dict[Node, Node], list[Fraction]]:
        """The branches that hold on the whole of an open side, and points inside it where others change."""
        lo, hi = (None if end is None else enclose_node(end) for end in (side.lo, side.hi))
        outer = -math.inf if lo is None else lo.lo, math.inf if hi is None else hi.hi
        inner = -math.inf if lo is None else lo.hi, math.inf if hi is None else hi.lo
        taken, cuts = {}, []
        if not inner[0] < inner[1]:
            return taken, cuts
        finite = [end for end in inner if isinstance(end, Fraction)]
        sample = (sum(finite, Fraction(0)) + (hi is None) - (lo is None)) / max(len(finite), 1)
        for choice in choices:
            if self._polynomials[choice.args[0]] is None:  # equal sides cancel in the guard, poles and all
                continue
            polynomial = self._polynomials[guard_of(choice)]
            changes = None if polynomial is None else self._changes(choice, polynomial, outer)
            if polynomial is None or changes is None:
                continue
            changes = [x for x in changes if outer[0] < x.hi and x.lo < outer[1]]
            cuts += [x.lo for x in changes if x.exact and inner[0] < x.lo < inner[1]]
            if not changes and (branch := branch_at(choice, fraction(polynomial(rational(sample))))):
                taken[choice] = branch
        return taken, cuts

    def _changes(
        self, choice: Node, guard: fmpq_poly, outer: tuple[Fraction | float, Fraction | float]
    ) -> list[Enclosure] | None:
        """Where a choice changes; of a floor's steps, only the middle one. None if that is not known."""
        if guard.degree() < 1:
            return []
        if choice.op in ("floor", "ceil"):
            if guard.degree() > 1 or any(isinstance(end, float) for end in outer):
                return None
            offset, slope = fraction(guard[0]), fraction(guard[1])
            low, high = sorted(offset + slope * end for end in outer)
            first, last = math.floor(low) + 1, math.ceil(high) - 1
            step = Enclosure.of(((first + last) // 2 - offset) / slope)
            return [] if first > last else [step] if last - first < _MOST_STEPS else None
        if guard.degree() > _HIGHEST_GUARD:
            return None
        if choice not in self._roots:
            with precision(128):
                rationals, others = real_roots(guard)
                self._roots[choice] = [*map(Enclosure.of, rationals + [root for root, _ in others])]
        return self._roots[choice]
