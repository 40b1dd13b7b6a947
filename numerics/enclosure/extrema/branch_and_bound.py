"""Branch and bound for the supremum of some functions, each on its own region.

``best`` is a value that is attained or approached; ``ceiling`` and the boxes in the queue bound all the
rest. Guesses choose where to look, and only enclosures move either bound.
"""

import heapq
import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

from flint import arb

from ...deadline import checkpoint
from ..algebra.reductions import past_edges
from ..arithmetic import box_bounds
from ..arithmetic import intervals as iv
from ..arithmetic.balls import MAX_BITS, current_bits
from ..arithmetic.box_function import Box, Point, Values
from ..arithmetic.intervals import BROKEN, EMPTY, INF, NEG_INF, OPEN_LO, PARTIAL, ROUGH, ZERO, Interval
from ..asymptotics.tails import Tail, tail_start
from ..errors import Unbounded, Undefined
from ..evaluation import name_of_end
from ..number import ball
from ..objective import Objective
from ..tolerance import NeedsPrecision, Tolerance
from ..variable_boxes import Region, clamp, cut_point, halves
from . import kinks, squares
from .steering import newton_step, on_face

_NEWTON_STEPS = 12
_NODES_PER_BOX = 256  # a longer formula's box counts as several
_HUGE = arb(1 << MAX_BITS)
_TAIL_COST = 25  # in boxes, for each term
_EASY = 100  # boxes; until then, long expansions and guesses cost more than they save
_TOO_WIDE = 4  # the mean value bound's excess, as a multiple of the plain one's
_MOST_BLIND_CUTS = 4  # with more than two variables, tests of monotonicity are worth their cost at once


class Frame(NamedTuple):
    """A function on a region, with boxes around and inside the region."""

    root: Objective
    region: Region
    outer: Box
    inner: Box

    @staticmethod
    def of(objective: Objective, region: Region) -> "Frame":
        """The frame of a region at the current precision."""
        hulls = [side.hulls() for side in region]
        return Frame(objective, region, [pair[0] for pair in hulls], [pair[1] for pair in hulls])


class _Cell(NamedTuple):
    key: arb
    age: int
    bound: arb
    objective: Objective
    frame: Frame
    box: Box
    values: Values
    flags: int
    depth: int
    plan: tuple[int, ...]
    """The axes across which to cut it and its parts, before derivatives are worth trying again."""


class Search:
    """The state of one search, which outlives a change of precision."""

    def __init__(self, tolerance: Tolerance, budget: int) -> None:
        self.tolerance, self.budget, self.work = tolerance, budget, 0
        self.best = self.enough = self.ceiling = NEG_INF
        self.place: tuple[Region, dict[int, arb]] | None = None
        self._queue: list[_Cell] = []
        self._splits: dict[int, tuple[Interval, arb, tuple[Interval, Interval] | None]] = {}
        self._ages = itertools.count(0, -1)  # of equal bounds the newest comes first, so ties go deep

    def raise_best(self, value: arb) -> None:
        """Take note of a value that the supremum is known to reach."""
        self.best, self.enough = value, max(value, (value + self.tolerance.slack(value)).lower())

    def _allow_for_zero(self) -> None:
        """No relative tolerance can be met at 0. If 0 seems to be the answer, take it as absolute."""
        relative = self.tolerance.relative
        if not self.tolerance.absolute and -ball(relative) < self.best <= 0:
            self.tolerance = Tolerance(relative, relative)
            self.raise_best(self.best)

    def explore(self, frames: Iterable[Frame], bound: arb = INF) -> None:
        """Bring ``ceiling`` over these problems, and within the tolerance unless the budget runs out."""
        self._queue = queue = []
        self._splits = {}
        if current_bits() > 2 * self.tolerance.bits or self.work > _EASY:
            self._allow_for_zero()
        for frame in frames:
            objective = frame.root
            if objective.evaluate(frame.outer)[0][2] & PARTIAL:
                objective = objective.family[past_edges(objective.node)]
            self._push(objective, frame, frame.outer, bound, 0)
        while queue and queue[0].bound > self.enough and self.work < self.budget:
            checkpoint()
            if self.work > _EASY and self.best > _HUGE:
                break
            cell = heapq.heappop(queue)
            self.work += 1 + cell.objective.size // _NODES_PER_BOX
            try:
                self._refine(cell)
            except NeedsPrecision:
                self.ceiling = max(self.ceiling, cell.bound)  # it was the highest in the queue
                raise
        if queue:
            self.ceiling = max(self.ceiling, queue[0].bound)

    def _settled(self, bound: arb) -> bool:
        if bound > self.enough:
            return False
        if bound > self.ceiling:
            self.ceiling = bound
        return True

    def _push(
        self, objective: Objective, frame: Frame, box: Box, bound: arb, depth: int, plan: tuple[int, ...] = ()
    ) -> None:
        whole, values = objective.evaluate(box)
        bound = min(bound, whole[1]).upper()
        if whole[2] & EMPTY:
            self._sample(frame, self._centre(box, frame))
        elif self._settled(bound):
            pass
        elif (simpler := objective.restricted(values)) is not objective:
            self._push(simpler, frame, box, bound, depth)
        else:
            cell = _Cell(
                -bound, next(self._ages), bound, objective, frame, box, values, whole[2], depth, plan
            )
            heapq.heappush(self._queue, cell)

    def _refine(self, cell: _Cell) -> None:
        """Settle a cell, or put smaller ones in its place."""
        _, _, bound, objective, frame, box, values, flags, depth, plan = cell
        if plan:
            return self._cut(cell, bound, plan)
        axes = objective.axes
        ends = [
            (axis, end) for axis in axes if box[axis][2] for end in (0, 1) if box[axis][2] & (OPEN_LO << end)
        ]
        if finite := ends and [axis for axis, end in ends if box[axis][:2][end].is_finite()]:
            closed = [_closure(side) if axis in finite else side for axis, side in enumerate(box)]
            if not objective.evaluate(closed)[0][2] & BROKEN:
                return self._push(objective, frame, closed, bound, depth)
        slopes = None if flags & BROKEN or not axes else objective.gradient(values)
        if slopes and (face := _highest_face(box, axes, slopes)):
            cusped = flags & iv.KINK and not all(map(iv.is_bounded, slopes))
            return self._push(on_face(objective, face) if cusped else objective, frame, face, bound, depth)
        centre = self._centre(box, frame)
        value = objective.at(centre)
        improved = (value[0] > self.best or value[2] & EMPTY > 0) and self._sample(frame, centre)
        if not flags & BROKEN and value[1] > self.enough and 16 * (value[1] - value[0]) > bound - self.best:
            raise NeedsPrecision
        changes = None
        if ends:
            bound = min(bound, *[self._tail_bound(cell, centre, axis, end) for axis, end in ends])
        elif slopes and all(map(iv.is_bounded, slopes)) and not value[2] & BROKEN:
            offsets = box_bounds.offsets_from(centre, box, axes)
            linear = box_bounds.mean_value(value[1], slopes, offsets)
            changes = [
                float(max(x[1], -x[0]) * (down + up)) for x, (down, up) in zip(slopes, offsets, strict=True)
            ]
            bound = min(bound, linear)
            if bound > self.enough and (cuts := _blind_cuts(cell, value[0], linear)):
                return self._cut(cell, bound, _plan(cell, changes, cuts))
            if bound > self.enough and not flags & ROUGH:
                bound = self._higher_order_bound(cell, bound, centre, offsets, improved)
        elif slopes and len(axes) > 1:
            beside, changes = kinks.beside_cusps(objective, box, centre, slopes)
            bound = min(bound, beside)
        if self._settled(bound):
            return None
        if flags & iv.JUMP:  # an isolated value lies on a face of the boxes around it
            for end in (0, 1):
                self._sample(frame, [box[i][:2][end] if i in axes else x for i, x in enumerate(centre)])
        if objective.choices and not ends and not flags & PARTIAL and depth >= 2 * len(axes) > 2:
            self.work += 2 ** min(len(objective.choices), 4)
            across, points = kinks.across_kinks(objective, values, box, centre)
            for point in points:
                self._sample(frame, point)
            bound = min(bound, across)
        return None if self._settled(bound) else self._cut(cell, bound, _plan(cell, changes, 1))

    def _cut(self, cell: _Cell, bound: arb, plan: tuple[int, ...]) -> None:
        axis, box = plan[0], cell.box.copy()
        pair = self._split(box[axis], cell.frame.region[axis].integer)[2]
        if pair is None and box[axis][0] == box[axis][1]:
            return self._push(cell.objective, cell.frame, box, bound, cell.depth)
        if pair is None:
            raise NeedsPrecision
        for box[axis] in pair:
            self._push(cell.objective, cell.frame, box.copy(), bound, cell.depth + 1, plan[1:])
        return None

    def _sample(self, frame: Frame, near: Point) -> bool:
        """Whether the value at the nearest point of the region is the best so far."""
        point = _feasible(near, frame)
        if point is None:
            return False
        value, _, flags = frame.root.at(point)
        if flags & (PARTIAL | EMPTY) == PARTIAL:  # rounding may reach past the edge of a function's domain
            share = arb(2) ** (-3 * current_bits() // 4)
            inward = [x + (cut_point(side) - x) * share for x, side in zip(point, frame.inner, strict=True)]
            point = _feasible(inward, frame) or point
            value, _, flags = frame.root.at(point)
        if flags & EMPTY:
            names = frame.root.node.graph.names
            place = ", ".join(f"{names[axis]} = {float(point[axis])!r}" for axis in frame.root.axes)
            raise Undefined(f"the expression has no real value near {place}")
        if flags & PARTIAL or not value > self.best:
            return False
        self.raise_best(value)
        self.place = frame.region, dict(enumerate(point))
        return True

    def _higher_order_bound(
        self, cell: _Cell, bound: arb, centre: Point, offsets: box_bounds.Offsets, improved: bool
    ) -> arb:
        """A better bound from Taylor's theorem, on a bounded box where the function is smooth."""
        objective, box, axes = cell.objective, cell.box, cell.objective.axes
        free = [axis for axis in axes if box[axis][0] != box[axis][1]]
        if not free:
            return bound
        if (hessian := objective.hessian(cell.values)) and (jet := objective.jet(centre, 1)):
            self.work += len(axes) // 2
            quadratic, concave = squares.quadratic(jet, hessian, offsets)
            bound = min(bound, quadratic)
            if (
                bound > self.enough
                and (concave or (improved and self.work > _EASY))
                and (top := self._climb(cell, centre))
            ):
                bound = min(
                    bound,
                    squares.quadratic(top[1], hessian, box_bounds.offsets_from(top[0], box, axes))[0],
                )
        if bound > self.enough and len(free) == 1 and self.work > _EASY:
            bound = min(
                bound, box_bounds.high_order(objective, box, centre, free[0], self.tolerance.bits // 4)
            )
        return bound

    def _climb(self, cell: _Cell, point: Point) -> tuple[Point, list[arb]] | None:
        """Newton's method within a box. Gives the last point with its value and derivatives."""
        objective, box, axes, top = cell.objective, cell.box, cell.objective.axes, None
        for _ in range(_NEWTON_STEPS):
            jet = objective.jet(point, 2)
            if jet is None or (top and jet[0] < top[1][0]):
                break
            top = point, jet
            step, gain = newton_step(jet, box_bounds.offsets_from(point, box, axes))
            if not 64 * gain > self.enough - self.best:
                break
            point = list(point)
            for axis, move in zip(axes, step, strict=True):
                point[axis] = min(max((point[axis] + move).mid(), box[axis][0]), box[axis][1])
        if top and top[1][0].lower() > self.best:
            self._sample(cell.frame, top[0])
        return top

    def _tail_bound(self, cell: _Cell, centre: Point, axis: int, end: int) -> arb:
        """The bound on a box that reaches an open or infinite end. The limit there is approached."""
        node, side = cell.objective.node, cell.frame.region[axis]
        constant = side.hi if end else side.lo
        start = tail_start(cell.box[axis], constant, bool(end))
        if start is None:
            return INF
        terms = min(2 + cell.depth // len(cell.objective.axes), 10)
        self.work += _TAIL_COST * terms
        variable = node.graph.variables[axis]
        tail = Tail(variable, constant, bool(end), cell.box, start, terms)
        bound = tail.values(node)[1]
        if bound > self.enough and (point := _feasible(centre, cell.frame)):
            node = cell.frame.root.node
            if len(cell.frame.root.axes) > 1:
                tail = Tail(variable, constant, bool(end), [iv.around(x) for x in point], start, terms)
            limit = tail.limit(node)[0] if tail.is_defined(node) else NEG_INF
            if limit == INF:
                place = name_of_end(constant, bool(end))
                raise Unbounded(f"the expression is unbounded as {node.graph.names[axis]} tends to {place}")
            if limit > self.best:
                self.raise_best(limit)
                self.place = cell.frame.region, dict(enumerate(point)) | {axis: cell.box[axis][:2][end]}
        return bound

    def _split(self, side: Interval, integer: bool) -> tuple[Interval, arb, tuple[Interval, Interval] | None]:
        """A side with its centre and its halves: the same objects each time, which programs remember."""
        known = self._splits.get(id(side))
        if known is None:
            pair = None if side[0] == side[1] else halves(side, integer)
            known = self._splits[id(side)] = (
                side,
                pair[0][1] if pair else side[0] if side[0].is_finite() else side[1],
                pair,
            )
        return known

    def _centre(self, box: Box, frame: Frame) -> Point:
        return [self._split(x, side.integer)[1] for x, side in zip(box, frame.region, strict=True)]


def _blind_cuts(cell: _Cell, value: arb, linear: arb) -> int:
    """How often to cut a box on which the mean value bound is far worse than the plain one."""
    objective = cell.objective
    excess = float((linear - value) / (objective.ranges(cell.values)(objective.node)[1] - value)) / _TOO_WIDE
    if not excess > 1 or objective.choices or cell.depth > 24 * len(objective.axes):
        return 0
    return min(1 + int(2 * math.log2(min(excess, 64))), _MOST_BLIND_CUTS if len(objective.axes) < 3 else 1)


def _plan(cell: _Cell, changes: list[float] | None, length: int) -> tuple[int, ...]:
    """Cuts across the sides along which the function can change most. Now and then, across each in turn."""
    axes = cell.objective.axes
    free = [axis for axis in axes if cell.box[axis][0] != cell.box[axis][1]]
    if not free:
        raise NeedsPrecision
    if changes is None or len(free) == 1 or cell.depth % 16 == 15 or not 0 < max(changes) < math.inf:
        return (free[(cell.depth + cell.depth // 16) % len(free)],) * length
    plan = []
    for _ in range(length):
        index = changes.index(max(changes))
        changes[index] /= 2
        plan.append(axes[index])
    return tuple(plan)


def _closure(side: Interval) -> Interval:
    lo, hi, _ = side
    return lo, hi, (not lo.is_finite()) * OPEN_LO | (not hi.is_finite()) * iv.OPEN_HI


def _highest_face(box: Box, axes: list[int], slopes: list[Interval]) -> Box | None:
    """The face that holds the supremum, if the function is monotone along some sides."""
    face = None
    for axis, slope in zip(axes, slopes, strict=True):
        lo, hi, flags = box[axis]
        if lo < hi:
            rises = slope[0] >= ZERO and not flags & iv.OPEN_HI
            if rises or (slope[1] <= ZERO and not flags & OPEN_LO):
                face = face or list(box)
                face[axis] = (hi, hi, 0) if rises else (lo, lo, 0)
    return face


def _feasible(point: Point, frame: Frame) -> Point | None:
    """A point of the region near a given one."""
    point = list(point)
    for axis in frame.root.axes:
        x = point[axis].mid()
        x = clamp((x + 0.5).floor().mid() if frame.region[axis].integer else x, frame.inner[axis])
        if x is None or not x.is_finite() or (frame.region[axis].integer and not x.is_integer()):
            return None
        point[axis] = x
    return point
