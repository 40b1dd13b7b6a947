"""The integral over one cell: by Gauss's rule or Taylor's theorem, and at a singular end by an expansion."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from flint import acb, arb, arb_poly

from ...deadline import checkpoint
from ..algebra.bounds import UNBOUNDED, ball_around, constant_ball
from ..algebra.branches import guard_of, sides
from ..algebra.replacement import replaced
from ..arithmetic import box_bounds
from ..arithmetic import intervals as iv
from ..arithmetic.balls import MAX_BITS, current_bits
from ..arithmetic.graph import Node
from ..arithmetic.intervals import EMPTY, INF, NEG_INF, OPEN_HI, OPEN_LO, PARTIAL, ZERO, Interval
from ..asymptotics.expansions import LOG, ONE, Monomial, scaled
from ..asymptotics.tails import Tail, tail_start
from ..errors import TooLarge, Unbounded
from ..evaluation import name_of_end
from ..number import ball
from ..objective import Objective
from ..tolerance import NeedsPrecision
from ..variable_boxes import cut_point
from .arb_integral import arb_integral
from .complex_balls import on_complex_balls

_NO_VALUE = acb(arb.nan(), arb.nan())
_MOST_STEPS = 200_000  # operations in one call of Arb's integrator


@dataclass(frozen=True)
class Cell:
    """A ball around the integral from one ball to another. ``rounding`` is a part of its radius."""

    objective: Objective
    lo: arb
    hi: arb
    value: arb
    rounding: arb = ZERO
    rough: bool = False
    """Whether Gauss's rule is yet to be tried on it, since it may not be smooth."""

    @property
    def cost(self) -> int:
        return self.objective.cost

    def halves(self) -> list[Cell | EndCell]:
        """Two cells that make up this one."""
        middle = cut_point((self.lo.upper(), self.hi.lower(), 0))
        if not self.lo < middle < self.hi or 2 * self.rounding > self.value.rad():
            raise NeedsPrecision
        return [cell(self.objective, *ends, self.rough) for ends in ((self.lo, middle), (middle, self.hi))]


def cell(objective: Objective, lo: arb, hi: arb, by_gauss: bool = True) -> Cell:
    """Integrate between two finite points, a function that has a value at all but isolated ones."""
    side = (lo.lower(), hi.upper(), 0)
    whole, values = objective.evaluate([side])
    if iv.absolute(whole)[0] > arb(2) ** MAX_BITS:
        raise TooLarge(f"the integrand is too large to enclose near {float(lo):.6g}")
    if (simpler := objective.restricted(values)) is not objective:
        return cell(simpler, lo, hi, by_gauss)
    plain = Cell(objective, lo, hi, iv.as_ball(whole) * (hi - lo) if iv.is_bounded(whole) else UNBOUNDED)
    if whole[2] & iv.ROUGH:
        simpler = None if whole[2] & PARTIAL else _by_signs(objective, side)
        return cell(objective.family[simpler], lo, hi) if simpler else replace(plain, rough=True)
    if not objective.axes or whole[0] == whole[1]:
        return replace(plain, rounding=plain.value.rad())
    if (
        by_gauss
        and plain.value.is_finite()
        and (value := _by_gauss(objective, lo, hi, plain.value)) is not None
    ):
        return Cell(objective, lo, hi, value, value.rad())
    order, centre = current_bits() // 3, ((lo + hi) / 2).mid()
    reach = max((centre - lo).abs_upper(), (hi - centre).abs_upper())
    last = objective.taylor([iv.as_ball(side)], 0, order + 1, reach)
    error = last[order].abs_upper() * reach * 2 / (order + 1) if last else INF
    series = objective.taylor([centre], 0, order, reach) if error < plain.value.rad() else None
    if not series:
        return plain
    antiderivative = arb_poly(series).integral()
    value = (antiderivative((hi - centre) / reach) - antiderivative((lo - centre) / reach)) * reach
    return Cell(objective, lo, hi, value + arb(0, 1) * error, value.rad())


def _by_gauss(objective: Objective, lo: arb, hi: arb, rough: arb) -> arb | None:
    """Arb's own integrator, if it comes near the working precision within its budget."""
    program = on_complex_balls(objective.node)
    if program is None:
        return None

    def integrand(z: acb, _: bool) -> acb:
        values = program.run([z])
        return values[program.outputs[0]] if all(x.is_finite() for x in values) else _NO_VALUE

    checkpoint()
    goal = arb(2) ** (16 - current_bits())
    error = (goal * rough.abs_upper()).mid()
    limit = _MOST_STEPS // objective.size
    value = arb_integral(integrand, lo, hi, rel_tol=goal, abs_tol=error, eval_limit=limit).real
    return value if value.rad() < 256 * error else None


def _by_signs(objective: Objective, side: Interval) -> Node | None:
    """The node less a choice that Taylor's theorem decides. Intervals fail where branches nearly touch."""
    centre = box_bounds.centre_of([side], [0])
    for choice in objective.choices[:4]:
        if choice.op in ("abs", "max", "min", "lt", "le") and choice.mask:
            guard = guard_of(choice)
            for branch, opposite in zip(sides(choice), (-guard, guard), strict=True):
                if box_bounds.high_order(objective.family[opposite], [side], centre, 0, 6) < 0:
                    return replaced(objective.node, {choice: branch})
    return None


@dataclass(frozen=True)
class End:
    """An end of a piece, which None puts at infinity. ``by_parts`` is as :func:`.by_parts` gives it."""

    place: Node | None
    upper: bool
    by_parts: tuple[Node, Node, Node] | None = None


@dataclass(frozen=True)
class EndCell:
    """A ball around the integral between an exact point and an end."""

    objective: Objective
    point: arb
    end: End
    depth: int
    value: arb

    @property
    def cost(self) -> int:
        """The work of splitting it, in plain cells. A long retreat towards an end is seldom rewarded."""
        return (50 + self.depth**2 // 4) * self.objective.cost

    def halves(self) -> list[Cell | EndCell]:
        """A plain cell, and a shorter one at the end. Later steps are longer, unless it oscillates."""
        point, upper = self.point, self.end.upper
        ratio = 2 if self.end.by_parts else 2 ** min(2 + self.depth // 4, 60)
        if self.end.place is None:
            step = max(abs(point).mid(), arb(3)) * (ratio - 1)
            nearer = (point + step if upper else point - step).mid()
        else:
            place = constant_ball(self.end.place)
            nearer = (place + (point - place) / ratio).mid()
            if not (point < nearer < place if upper else place < nearer < point):
                raise NeedsPrecision
        plain = cell(self.objective, min(point, nearer), max(point, nearer), by_gauss=self.depth < 8)
        return [plain, end_cell(self.objective, nearer, self.end, self.depth + 1)]


def end_cell(objective: Objective, point: arb, end: End, depth: int = 0) -> EndCell:
    """Integrate from a point to an end. Raises :class:`Unbounded` if that certainly diverges."""
    side = (point, INF, OPEN_HI) if end.upper else (NEG_INF, point, OPEN_LO)
    value, node = UNBOUNDED, objective.node
    if (least := tail_start(side, end.place, end.upper)) is not None:
        start = abs(point) if end.place is None else 1 / abs(point - constant_ball(end.place))
        tail_with = partial(Tail, node.graph.variables[0], end.place, end.upper, [side], least)
        tail = tail_with(min(3 + depth, 10, 3 + 2000 // objective.size))
        if not tail.is_defined(node):
            return EndCell(objective, point, end, depth, value)
        value = _over_tail(tail, node, start, end)
        if end.by_parts and least > 30:
            (antiderivative, steady, rest), short = end.by_parts, tail_with(1)
            smooth = not any(short.values(part)[2] & iv.ROUGH for part in (antiderivative, rest))
            if smooth and short.vanishes(short.expand(antiderivative)):
                boundary = iv.as_ball(
                    objective.family[-antiderivative if end.upper else antiderivative].at([point])
                )
                oscillating = boundary + _over_tail(short, rest, start, end)
                parts = (
                    oscillating + _over_tail(tail, steady, start, end)
                    if oscillating.is_finite()
                    else UNBOUNDED
                )
                value = value if value.rad() < parts.rad() else parts
    return EndCell(objective, point, end, depth, value)


def _over_tail(tail: Tail, node: Node, start: arb, end: End) -> arb:
    """Term by term, since monomials are positive. At a finite end, ``dx = dt / t^2``."""
    terms = tail.expand(node) if end.place is None else scaled(tail.expand(node), Monomial(-2))
    sign, leading = tail.leading(scaled(terms, Monomial(1, 1)))
    if sign and (leading == ONE or tail.trend(leading) > 0):  # it is at least c / (t log t)
        raise Unbounded(
            f"the integral diverges at {node.graph.names[0]} = {name_of_end(end.place, end.upper)}"
        )
    total = iv.AT_ZERO
    for monomial, coefficient in terms:
        total = iv.add(total, iv.mul(tail.bound(coefficient), _of_monomial(tail, monomial, start)))
    return UNBOUNDED if total[2] & EMPTY else ball_around(total)


def _of_monomial(tail: Tail, monomial: Monomial, start: arb) -> Interval:
    """The integral of a monomial from ``start`` to infinity."""
    if all(scale == LOG for (_, scale), _ in monomial.exps):
        decay = (
            -1
            - ball(monomial.power)
            - sum(iv.as_ball(tail.bound(c)) * ball(r) for (c, _), r in monomial.exps)
        )
        order, log = ball(monomial.logs + 1), start.log()
        if decay > 0:  # substitute t = exp(s / decay)
            whole = (-decay * log).exp() if monomial.logs == 0 else (decay * log).gamma_upper(order)
            if (value := whole / decay**order).is_finite():
                return iv.around(value)
        elif decay == 0 and order < 0:
            return iv.around(log**order / -order)
    against = tail.size(monomial.times(Monomial(2)))  # compare with 1 / t^2
    return iv.mul((ZERO, against[1], 0), iv.around(1 / start))
