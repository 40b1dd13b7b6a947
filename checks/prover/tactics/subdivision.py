"""The search for a cover by boxes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ....numerics.enclosure.algebra.bounds import magnitude
from ....numerics.enclosure.arithmetic import intervals as iv
from ....numerics.enclosure.arithmetic.balls import precision
from ....numerics.enclosure.extrema.steering import slopes_on
from ....theory.terms.logic import NOUGHT
from ....theory.terms.tree import Expr, var
from ...kernel.covers import AXES, BITS, LEAF, Box, Boxes, middle
from ...kernel.goals import Step
from ...kernel.points import is_true
from ..attempt import Attempt
from ..sampling import TIE, Cloud

_DEEPEST = 45  # cuts for each axis
_FAR = 10**18


def constant(attempt: Attempt) -> list[Step] | None:
    """A claim with no variables needs only enough precision."""
    return [Step("compute")] if not attempt.claim.variables and is_true(attempt.claim) else None


def small_cover(attempt: Attempt) -> list[Step] | None:
    """A few boxes, before anything else is tried."""
    return _covered(attempt, 4)


def cover(attempt: Attempt) -> list[Step] | None:
    """A moderate cover, unless the sides seem to touch."""
    return None if _touches(attempt) else _covered(attempt, 50 * 4**attempt.state.effort)


def large_cover(attempt: Attempt) -> list[Step] | None:
    """A long cover, as the last resort."""
    effort = attempt.state.effort
    return None if not effort or _touches(attempt) else _covered(attempt, 250 * 3**effort)


def _touches(attempt: Attempt) -> bool:
    return not attempt.is_inequality or bool({NOUGHT, TIE} & set(attempt.cloud.signs(attempt.margin.expr)))


def _covered(attempt: Attempt, work: float) -> list[Step] | None:
    if not attempt.is_inequality:
        return None
    facts = [fact for fact in attempt.facts if len(fact.variables) > 1 or not _is_bound(fact)]
    if len(attempt.claim.variables.union(*(fact.variables for fact in facts))) > 12:
        facts = []
    if len(attempt.claim.variables) > 12:
        return None
    with precision(BITS):
        boxes = Boxes(attempt.context, attempt.claim, facts)
        attempt.state.spend(4 * boxes.cost)
        if not boxes.is_settled(boxes.root) and not all(map(boxes.is_settled, _corners(boxes))):
            return None
        pending, cuts = [(boxes.root, [0] * len(boxes.names))], []
        while pending and len(cuts) < work / boxes.cost:
            box, depths = pending.pop()
            if boxes.is_settled(box):
                cuts.append(LEAF)
                continue
            axis = _axis(boxes, box, depths, bool(facts))
            if axis is None or depths[axis] > _DEEPEST:
                _report(attempt, boxes, box)
                return None
            cuts.append(AXES[axis])
            deeper = [depth + (i == axis) for i, depth in enumerate(depths)]
            pending += [(half, deeper) for half in reversed(boxes.halves(box, axis))]
    return None if pending else [Step("cover", tuple(facts), "".join(cuts))]


def _corners(boxes: Boxes) -> Iterator[Box]:
    """Tiny boxes in the corners, where a cover most often fails: it is cheapest to find that out first."""
    ends = []
    for axis in range(len(boxes.root)):
        low = high = boxes.root
        for _ in range(24):
            low, high = (
                boxes.halves(box, axis)[k] if _is_worth_cutting(box[axis]) else box
                for k, box in enumerate((low, high))
            )
        ends.append((low[axis], high[axis]))
    return itertools.product(*ends) if len(ends) <= 2 else zip(*ends, strict=True)


def _is_worth_cutting(side: iv.Interval) -> bool:
    return side[0] < side[1] and (iv.is_bounded(side) or (side[0] < _FAR and side[1] > -_FAR))


def _is_bound(fact: Expr) -> bool:
    return fact.op in ("lt", "le", "gt", "ge") and all(
        side.op == "var" or not side.variables for side in fact.args
    )


def _axis(boxes: Boxes, box: Box, depths: list[int], constrained: bool) -> int | None:
    """The axis that cost the bound most, or else the one that was cut least."""
    axes = [axis for axis, side in enumerate(box) if _is_worth_cutting(side)]
    if (
        len(axes) > 1
        and not (constrained and sum(depths) % 2)
        and (slopes := slopes_on(boxes.shortfall, box))
    ):
        costs = {
            axis: magnitude(slopes[axis]).min(slopes[axis][1] - slopes[axis][0])
            * (box[axis][1] - box[axis][0])
            for axis in axes
        }
        if all(cost.is_finite() for cost in costs.values()):
            return max(axes, key=lambda axis: float(costs[axis]))
    return min(axes, key=lambda axis: depths[axis], default=None)


def _report(attempt: Attempt, boxes: Boxes, box: Box) -> None:
    """A box that cannot be settled may hold a counterexample."""
    chart = attempt.survey[0]
    if set(boxes.names) == set(chart.names):
        columns = {var(name): [middle(side)] for name, side in zip(boxes.names, box, strict=True)}
        attempt.state.leads.append((chart, Cloud(columns, [[]])))
