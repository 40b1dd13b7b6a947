"""A cover of the domain by boxes, on each of which the claim holds or a fact fails."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb

from ...numerics.enclosure.arithmetic import box_bounds
from ...numerics.enclosure.arithmetic import intervals as iv
from ...numerics.enclosure.arithmetic.balls import precision
from ...numerics.enclosure.arithmetic.box_function import BoxFunction
from ...numerics.enclosure.arithmetic.graph import Graph, Node
from ...numerics.enclosure.arithmetic.interval_functions import switch
from ...numerics.enclosure.arithmetic.intervals import Interval
from ...numerics.enclosure.arithmetic.program import Rule, interval_rule
from ...theory.terms.logic import oriented
from ...theory.terms.tree import Expr, var
from .budget import tally
from .goals import Goal, Premises, Step, require
from .normal_form.context import Context
from .normal_form.polynomials import Atom, Poly

Box = tuple[Interval, ...]
LEAF, AXES = ".", "abcdefghijklmnopqrstuvwxyz"
BITS = 128
_ORDER = 9


class Boxes:
    """The test of one box. Build and use it inside ``precision(BITS)``."""

    def __init__(self, context: Context, claim: Expr, facts: Sequence[Expr]) -> None:
        margin, self.strict = oriented(claim)
        self.names = sorted(claim.variables.union(*(fact.variables for fact in facts)))
        self.whole = [name in context.integers for name in self.names]
        ranges = [context.range(Poly.power(Atom.leaf(var(name)))) for name in self.names]
        self.root: Box = tuple(each.interval() for each in ranges)
        size = sum(1 for _ in Expr("and", claim, *facts).nodes())
        self.cost = 0.08 + 0.006 * size * min(len(self.names), 3)
        graph = Graph(self.names)
        self.shortfall = BoxFunction(-graph.read(margin), _one_sided)
        self.facts = [BoxFunction(graph.read(fact)) for fact in facts]

    def is_settled(self, box: Box) -> bool:
        """Whether the box holds no counterexample."""
        tally(self.cost)
        if any(lo > hi for lo, hi, _ in box) or any(fact.evaluate(box)[0][1] <= 0 for fact in self.facts):
            return True
        if iv.is_negative(plain := self.shortfall.evaluate(box)[0]):
            return True
        bound = box_bounds.highest(self.shortfall, list(box))
        if bound < 0 or (bound <= 0 and not self.strict):
            return True
        return not plain[2] & iv.ROUGH and self._by_taylor(box) < 0

    def _by_taylor(self, box: Box) -> arb:
        """A bound of high order on the shortfall, on a box that is a bounded segment where it is smooth."""
        wide = [axis for axis, (lo, hi, _) in enumerate(box) if lo < hi]
        if len(wide) != 1 or not iv.is_bounded(box[wide[0]]):
            return iv.INF
        centre = box_bounds.centre_of(list(box), wide)
        return box_bounds.high_order(self.shortfall, list(box), centre, wide[0], _ORDER)

    def halves(self, box: Box, axis: int) -> tuple[Box, Box]:
        """Two boxes that together hold every point of this one."""
        (lo, hi, flags), cut = box[axis], middle(box[axis])
        end, start = (cut.floor().upper(), (cut.floor() + 1).lower()) if self.whole[axis] else (cut, cut)
        sides = (lo, end, flags & iv.OPEN_LO), (start, hi, flags & iv.OPEN_HI)
        left, right = ((*box[:axis], side, *box[axis + 1 :]) for side in sides)
        return left, right

    def leaves(self, cuts: str) -> list[Box]:
        """The boxes of a tree in preorder: a letter halves that axis, and a dot is a box. Or else none."""
        found, pending = [], [self.root]
        for mark in cuts:
            if not pending or mark not in LEAF + AXES[: len(self.names)]:
                return []
            if mark == LEAF:
                found.append(pending.pop())
            else:
                pending += reversed(self.halves(pending.pop(), AXES.index(mark)))
        return [] if pending else found


def _one_sided(node: Node) -> Rule:
    """Only slopes within a box matter, so a kink on its boundary has the slope of the side that it is on."""
    if node.op != "switch":
        return interval_rule(node)
    return lambda sign, above, below: switch(iv.flagged(sign, iv.OPEN), above, below)


def middle(side: Interval) -> arb:
    """Where to cut: the mean of the ends, or their geometric mean where they are of different orders."""
    lo, hi, _ = side
    if lo < 0 < hi and not iv.is_bounded(side):
        return iv.ZERO
    if hi <= 0 and lo < 0:
        return (-middle(iv.neg(side))).mid()
    if not hi.is_finite():
        return (lo * lo + 2 * lo + 1).mid()
    wide = lo >= 0 and hi > 64 * (lo + 1)
    return (((lo + 1) * hi).sqrt() if wide else (lo + hi) / 2).mid()


def cover(goal: Goal, step: Step) -> Premises:
    """On each box of a cover, ball arithmetic shows that the claim holds, or that a fact fails."""
    with precision(BITS):
        boxes = Boxes(goal.context, goal.claim, goal.facts_named(step))
        leaves = boxes.leaves(step.text)
        require(leaves and all(map(boxes.is_settled, leaves)), "the boxes are not a cover")
    return [], []
