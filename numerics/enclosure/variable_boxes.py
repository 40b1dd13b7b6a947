"""The domains of variables, with their ends as exact constants of a graph."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import arb

from ...theory.errors import InputError
from ...theory.notation.domains import Domain
from .algebra import reductions
from .algebra.rationals import simplest_between
from .algebra.replacement import replaced
from .arithmetic import interval_functions
from .arithmetic import intervals as iv
from .arithmetic.balls import MAX_BITS, current_bits, fraction
from .arithmetic.graph import Graph, Node
from .arithmetic.intervals import INF, NEG_INF, OPEN_HI, OPEN_LO, Interval
from .arithmetic.program import constant_range
from .number import enclose_node

_LEAST = arb(2) ** (2 - MAX_BITS)


@dataclass(frozen=True)
class Side:
    """An interval that is not empty. An end of None is infinite; integer ends are closed."""

    lo: Node | None
    hi: Node | None
    lo_open: bool = False
    hi_open: bool = False
    integer: bool = False

    @property
    def is_point(self) -> bool:
        """Whether it holds one number only."""
        return self.lo is self.hi is not None

    @property
    def closed(self) -> Side:
        """The same with its finite ends."""
        return replace(self, lo_open=False, hi_open=False)

    @property
    def interior(self) -> Interval:
        """An open interval inside it, at the current precision. It may be empty."""
        return iv.flagged(self.hulls()[1], iv.OPEN)

    def hulls(self) -> tuple[Interval, Interval]:
        """An interval around it and one inside it, at the current precision. The second may be empty."""
        lo = (NEG_INF, NEG_INF) if self.lo is None else constant_range(self.lo)
        hi = (INF, INF) if self.hi is None else constant_range(self.hi)
        flags = (self.lo_open or self.lo is None) * OPEN_LO | (self.hi_open or self.hi is None) * OPEN_HI
        return (lo[0], hi[1], flags), (lo[1], hi[0], flags)


Region = tuple[Side, ...]
Problem = tuple[Node, Region]


def with_side(region: Region, axis: int, side: Side) -> Region:
    """A region with one side changed."""
    return (*region[:axis], side, *region[axis + 1 :])


def pinned(node: Node, region: Region, axis: int, value: Node) -> Problem:
    """A function and its region with one variable fixed."""
    graph = node.graph
    return replaced(node, {graph.variables[axis]: value}), with_side(region, axis, Side(value, value))


def within_periods(side: Side, period: Node | None, count: int) -> Side:
    """A closed part of a side that is this many periods long, if there is one; or else the side."""
    if period is None or side.integer:
        return side
    length = period * count
    if side.lo and side.hi and not enclose_node(side.hi - side.lo - length).lo > 0:
        return side
    start = side.lo or (side.hi - length if side.hi else period.graph.zero)
    if side.lo_open if side.lo else side.hi_open:  # step away from an open end
        start = (side.lo + side.hi - length) / 2 if side.lo and side.hi else start + (1 if side.lo else -1)
    return Side(start, start + length)


def one_period(node: Node, region: Region) -> Problem:
    """A function on one period of each variable in which it is periodic."""
    for axis in node.axes:
        region = with_side(region, axis, within_periods(region[axis], reductions.period(node, axis), 1))
    return node, region


def read_side(graph: Graph, name: str, domain: Domain) -> Side:
    """A domain whose ends are constants."""
    lo, hi = (None if end is None else graph.read(end) for end in (domain.lo, domain.hi))
    if domain.integer:
        lo = lo and _integer(lo.apply("floor") + 1 if domain.lo_open else lo.apply("ceil"), name)
        hi = hi and _integer(hi.apply("ceil") - 1 if domain.hi_open else hi.apply("floor"), name)
    side = Side(lo, hi, integer=True) if domain.integer else Side(lo, hi, domain.lo_open, domain.hi_open)
    for end in filter(None, (lo, hi)):
        enclose_node(end)  # raises unless it is a real number
    if lo and hi:
        length = enclose_node(hi - lo)
        if length.hi < 0 or (length.hi == 0 and (side.lo_open or side.hi_open)):
            raise InputError(f"the domain {domain} of {name} is empty")
        if length.exact and length.lo == 0:
            return Side(lo, lo)
        if length.lo <= 0:
            raise InputError(f"cannot tell whether the domain {domain} of {name} is empty")
    return side


def _integer(node: Node, name: str) -> Node:
    value = enclose_node(node)
    if not value.exact:
        value = enclose_node(node, bits=int(abs(value).hi).bit_length() + 64)
    if not value.exact:
        raise InputError(f"cannot tell which integers the domain of {name} holds")
    return node.graph.number(value.lo)


def is_inside(x: arb, inner: Interval) -> bool:
    """Whether an interval holds a number."""
    lo, hi, flags = inner
    return (x > lo if flags & OPEN_LO else x >= lo) and (x < hi if flags & OPEN_HI else x <= hi)


def clamp(x: arb, inner: Interval) -> arb | None:
    """The number of an interval that is nearest to x, or nearly so. None if rounding leaves none."""
    if is_inside(x, inner):
        return x
    end, flag, way = (inner[0], OPEN_LO, 1) if x <= inner[0] else (inner[1], OPEN_HI, -1)
    if inner[2] & flag:
        ulp = arb(2) ** (2 - current_bits())
        end = (end + way * ulp * (abs(end) if end != 0 else ulp)).mid()
    return end if is_inside(end, inner) else None


def cut_point(side: Interval) -> arb:
    """Where to split a side: in the middle, of its scales if it spans many."""
    lo, hi, _ = side
    middle = ((lo + hi) / 2).mid()
    if lo * hi > (hi - lo) * (hi - lo) / 1024:  # the usual case: the ends have one sign, and like sizes
        return middle
    if hi <= 0 and lo < 0:
        return -cut_point(iv.neg(side))
    if lo < 0:
        return middle if hi - lo < 2**20 else iv.ZERO
    if not hi.is_finite():
        return arb(4) if lo < 2 else (lo * lo).mid()
    if lo == 0 and not 2**-16 < hi < 2**20:
        return iv.ONE if hi > 1 else (hi * hi).mid()
    return (lo * hi).sqrt().mid() if lo > 0 else middle


def halves(side: Interval, integer: bool = False) -> tuple[Interval, Interval] | None:
    """Two intervals that cover a side. None if the precision is too low to split it."""
    lo, hi, flags = side
    left = right = cut_point(side)
    if integer:
        left = interval_functions.floor((left, left, 0))[0]
        right = (left + 1).lower()
    if not (lo < right and left < hi) or (integer and left == right):
        return None
    return (lo, left, flags & OPEN_LO), (right, hi, flags & OPEN_HI)


def halved(graph: Graph, region: Region, axis: int) -> list[Region]:
    """The halves of a region across an axis. Nothing if it is too narrow."""
    side = region[axis]
    lo, hi, _ = inner = side.hulls()[1]
    pair = halves(inner, side.integer)
    if not pair or not ((middle := pair[0][1]) == 0 or _LEAST < abs(middle) < 1 / _LEAST):
        return []
    # A simple cut is at a zero or clear of it. The rounded middle of [0, 2 pi] is neither.
    slack = 0 if side.integer or middle == 0 else fraction(min(middle - lo, hi - middle).lower(), -1) / 8
    cut = graph.number(simplest_between(fraction(middle) - slack, fraction(middle) + slack))
    parts = replace(side, hi=cut, hi_open=False), replace(side, lo=cut + int(side.integer), lo_open=False)
    return [with_side(region, axis, part) for part in parts]


def around(side: Side, x: Node) -> list[Side]:
    """What lies below and above a point of a side, and the point. Any other than an end must be inside."""
    step, is_open = int(side.integer), not side.integer
    under, over = replace(side, hi=x - step, hi_open=is_open), replace(side, lo=x + step, lo_open=is_open)
    return (
        [under] * (x is not side.lo)
        + [over] * (x is not side.hi)
        + [replace(Side(x, x), integer=side.integer)]
    )


def simplest_constants(graph: Graph, side: Interval) -> list[Node]:
    """The simplest rational in an interval, and a simple multiple of pi in it or near it."""
    far = 4 * iv.absolute(side)[0] + 4
    lo, hi = (clamp(x.mid(), side) for x in (max(side[0], -far), min(side[1], far)))
    if (
        lo is None
        or hi is None
        or lo > hi
        or not all(x == 0 or 2**-1000 < abs(x) < 2**1000 for x in (lo, hi))
    ):
        return []
    units = (graph.one, (lo, hi)), (graph.pi, iv.div((lo, hi, 0), iv.around(arb.pi()))[:2])
    return [unit * simplest_between(*map(fraction, ends)) for unit, ends in units]


def point_of(graph: Graph, region: Region) -> list[Node]:
    """A point of a region, which is simple if one is found."""
    point = []
    for side in region:
        lo, hi = side.lo, side.hi
        simple = [] if side.integer or side.is_point else simplest_constants(graph, side.interior)
        if simple or not (end := lo or hi):
            point.append(simple[0] if simple else graph.zero)
        elif side.integer or side.is_point:
            point.append(end)
        else:
            point.append((lo + hi) / 2 if lo and hi else end + (1 if lo else -1))
    return point


def place_of(node: Node, region: Region, point: dict[int, arb]) -> dict[str, Fraction | float]:
    """A point by name, with any point of the region for the coordinates that are not given."""
    place: dict[str, Fraction | float] = {}
    for axis, (name, side) in enumerate(zip(node.graph.names, region, strict=True)):
        x = point.get(axis, iv.ZERO).mid()
        if side.lo and side.is_point:
            place[name] = enclose_node(side.lo).mid
        elif abs(x) > arb(2) ** (MAX_BITS - 1):
            place[name] = math.inf if x > 0 else -math.inf
        else:
            inside = clamp(
                x.floor().mid() if side.integer and not x.is_integer() else x, side.closed.hulls()[1]
            )
            place[name] = fraction(x if inside is None else inside, 1 if x > 0 else -1)
    return place
