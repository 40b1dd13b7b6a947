"""The supremum of some functions on their regions: exactly where that is plain, and otherwise by search."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from flint import arb

from ..algebra import reductions
from ..algebra.bounds import intersect
from ..algebra.pieces import pieces
from ..arithmetic import intervals as iv
from ..arithmetic.balls import MAX_BITS, precision
from ..arithmetic.graph import Node
from ..arithmetic.intervals import BROKEN, ZERO
from ..arithmetic.operations import CHOICES, JUMPS
from ..arithmetic.program import constant_range
from ..errors import ToleranceError, TooLarge, Undefined
from ..number import Enclosure, Extremum, ball, largest
from ..objective import Family
from ..tolerance import Tolerance, rising_precision
from ..variable_boxes import Problem, Region, one_period, pinned, place_of, with_side
from . import structure
from .branch_and_bound import Frame, Search
from .critical_points import of_polynomial

BUDGET = 150_000
"""The most boxes that one search refines."""
_FIRST_BUDGET = 800  # before the structure of the function is looked into
_NEAR = Fraction(1, 2**40)
_MOST_PIECES = 20_000
_EXACT_DEGREE = 24  # above this, roots are slower than a search that goes well


def supremum(
    problems: Sequence[Problem], tolerance: Tolerance, known: Sequence[Extremum] = (), budget: int = BUDGET
) -> Extremum:
    """The largest of the problems' suprema and some known ones. It may be wider than the tolerance."""
    found, left = list(known), []
    with precision(tolerance.bits):
        family = Family()
        for piece in (piece for problem in problems for piece in _cut(family, *problem)):
            outcome = _prepared(family, *piece, tolerance, budget)
            if isinstance(outcome, Extremum):
                found.append(outcome)
            else:
                left.append(outcome)
    if not left:
        return largest(found)
    search = Search(tolerance, _FIRST_BUDGET + 8 * len(left))
    _run(search, left, found, family)
    if search.ceiling > search.enough and search.work >= search.budget:
        whole, left = left, [one_period(*problem) for problem in left]
        if left != whole:
            return supremum(left, tolerance, found, budget)
        answers = [_by_structure(problem, search, budget) for problem in left]
        found += [answer for answer in answers if answer is not None]
        left = [problem for problem, answer in zip(left, answers, strict=True) if answer is None]
        if not left:
            return largest(found)
        search.budget += budget
        _run(search, left, found, family)
    return largest([*found, _outcome(search, left[0][0], found)])


def _prepared(
    family: Family, node: Node, region: Region, tolerance: Tolerance, budget: int
) -> Extremum | Problem:
    """The answer if no search is needed, and otherwise the least problem that is left."""
    if len(node.axes) == 1 and (answer := of_polynomial(node, region, tolerance, _EXACT_DEGREE)) is not None:
        return answer
    if len(node.axes) > 1:
        sums = reductions.independent_sums(reductions.summands(node))
        if len(sums) > 1 and tolerance.absolute:
            return structure.of_sum(partial(supremum, budget=budget), sums, region, tolerance)
        node = sum(sums, node.graph.zero)  # with the terms in one variable together, to be computed once
    before, (node, region) = node.mask, _on_highest_face(family, node, region)
    if node.mask and node.mask != before:
        return _prepared(family, node, region, tolerance, budget)
    if not node.mask:
        value = tolerance.enclose(node)
        return Extremum(value.lo, value.hi, place_of(node, region, {}))
    return node, region


def _by_structure(problem: Problem, search: Search, budget: int) -> Extremum | None:
    """What is worth trying on a problem that a short search did not solve."""
    tolerance = search.tolerance
    if len(problem[0].axes) == 1:
        return of_polynomial(*problem, tolerance, math.inf)
    if budget < 4 * _FIRST_BUDGET:
        return None
    solve = partial(supremum, budget=budget // 8)
    for method in (
        structure.on_boundary,
        structure.through_bottleneck,
        structure.on_cones,
        partial(structure.factored, near=search.best),
    ):
        with suppress(ToleranceError, Undefined, TooLarge):  # these may be of the method's own making
            if (answer := method(solve, *problem, tolerance)) is not None and tolerance.allows(answer):
                return answer
    return None


def _cut(family: Family, node: Node, region: Region) -> list[Problem]:
    """Pieces between rational jumps. In one variable, between rational kinks and singular ends too."""
    problems = [(node, region)]
    ops = CHOICES if node.mask.bit_count() == 1 else JUMPS
    for axis in node.axes:
        finer = []
        for node, region in problems:
            finer += [
                (part, with_side(region, axis, side)) for part, side in pieces(node, axis, region[axis], ops)
            ]
            if len(finer) > _MOST_PIECES:
                return problems
        problems = finer
    return [part for problem in problems for part in _without_singular_ends(family, *problem)]


def _without_singular_ends(family: Family, node: Node, region: Region) -> Iterator[Problem]:
    """Closed ends apart from the rest, which can then be expanded about them: ``x^x`` at 0."""
    if node.mask.bit_count() == 1 and not region[axis := node.axes[0]].integer:
        side = region[axis]
        singular = family[node].evaluate([side.hulls()[0]] * len(region))[0][2] & BROKEN
        for name in ("lo", "hi") if singular else ():
            end = getattr(side, name)
            if end and not getattr(side, f"{name}_open"):
                near = intersect(side.hulls()[0], iv.add(constant_range(end), iv.span(-_NEAR, _NEAR)))
                if family[node].evaluate([near] * len(region))[0][2] & BROKEN:
                    piece = pinned(node, region, axis, end)
                    if not constant_range(piece[0])[2] & iv.PARTIAL:
                        yield piece
                        side = replace(side, **{f"{name}_open": True})
        region = with_side(region, axis, side)
    yield node, region


def _on_highest_face(family: Family, node: Node, region: Region) -> Problem:
    """The same supremum with the ends closed and monotone variables fixed, if the function is continuous."""
    while node.mask:
        objective, closed = family[node], tuple(side.closed for side in region)
        whole, values = objective.evaluate([side.hulls()[0] for side in closed])
        if whole[2] & BROKEN:
            break
        region = closed
        if (simpler := objective.restricted(values)) is not objective:
            node = simpler.node
            continue
        for axis, slope in zip(objective.axes, objective.gradient(values), strict=True):
            side = region[axis]
            if end := (slope[0] >= ZERO and side.hi) or (slope[1] <= ZERO and side.lo):
                node, region = pinned(node, region, axis, end)
        if node is objective.node:
            break
    return node, region


def _run(search: Search, problems: list[Problem], found: list[Extremum], family: Family) -> None:
    """Search from the start, with the best value so far. ``family`` has the tolerance's own precision."""
    families, ceilings = [family], []

    def job() -> None:
        compiled = families.pop() if families else Family()
        if found and (known := ball(largest(found).lo).lower()) > search.best:
            search.raise_best(known)
            search.place = None
        search.ceiling = iv.NEG_INF
        try:
            search.explore([Frame.of(compiled[node], region) for node, region in problems])
        finally:
            ceilings.append(search.ceiling)

    rising_precision(search.tolerance.bits, job)
    search.ceiling = min(ceilings)


def _outcome(search: Search, node: Node, found: list[Extremum]) -> Extremum:
    with precision(max(search.tolerance.bits, search.best.bits() + 32)):
        at = place_of(node, *search.place) if search.place else {}
        if search.best > arb(2) ** MAX_BITS:
            raise TooLarge("the expression is unbounded, or its extremum is too large to write out")
        if not search.best.is_finite() or search.ceiling > arb(2) ** MAX_BITS:
            where = ", ".join(f"{name} = {float(x) if abs(x) < 1e300 else 'oo'}" for name, x in at.items())
            seen = f"; its magnitude is {abs(search.best).str(6, radius=False)} near {where}" if at else ""
            raise ToleranceError(f"no finite bound was found, and the expression may be unbounded{seen}")
        ends = Enclosure.between(search.best, max(search.best, search.ceiling))
    if not search.place:  # the best value came from elsewhere
        return Extremum(ends.lo, ends.hi, largest(found).at)
    return Extremum(ends.lo, ends.hi, at)
