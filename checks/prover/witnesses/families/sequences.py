"""The formulas that are tried for an unknown sequence, whose terms lie in a domain."""

from __future__ import annotations

from collections.abc import Callable

from .....theory.terms.domains import Domain
from .....theory.terms.rationals import rational_value
from .....theory.terms.tree import Expr, call, num
from ....kernel.models.arithmetic import ONE, ZERO
from .parameters import Family


def admits_zero(values: Domain | None) -> bool:
    """Whether a domain may hold 0."""
    if values is None:
        return True
    lo, hi = (end and rational_value(end) for end in (values.lo, values.hi))
    from_below = lo is None or lo < 0 or (lo == 0 and not values.lo_open)
    return from_below and (hi is None or hi > 0 or (hi == 0 and not values.hi_open))


def _from_one(k: Expr, first: Expr, later: Expr) -> Expr:
    return call("piecewise", call("le", k, 1), first, later)


def _power(family: Family, k: Expr, values: Domain) -> Expr:
    first = family.parameter(values)
    return _from_one(k, first, first / k ** family.parameter(Domain(ZERO if values.hi else num(-3), num(3))))


def _geometric(family: Family, k: Expr, values: Domain) -> Expr:
    first = family.parameter(values)
    ratio = family.parameter(Domain(ZERO, ONE if values.hi else num(2), True))
    return _from_one(k, first, first * ratio ** (k - 1))


def _exponential(family: Family, k: Expr, values: Domain) -> Expr:
    """A geometric sequence that goes on backwards too."""
    term = family.parameter(values) * family.parameter(Domain(ZERO, num(2), True)) ** k
    return term + family.parameter() if values.lo is None else term


def _settling(family: Family, k: Expr, values: Domain) -> Expr:
    first, limit = family.parameter(values), family.parameter(values)
    return _from_one(k, first, limit + (first - limit) / k ** family.parameter(Domain(ZERO, num(3))))


def _two_values(test: Callable[[Expr, Expr], Expr]) -> Callable[[Family, Expr, Domain], Expr]:
    def shape(family: Family, k: Expr, values: Domain) -> Expr:
        place = family.parameter(Domain(ONE, integer=True))
        return call("piecewise", test(k, place), family.parameter(values), family.parameter(values))

    return shape


SHAPES: tuple[Callable[[Family, Expr, Domain], Expr], ...] = (
    *(_power, _power, _power, _geometric, _geometric, _exponential, _settling),
    lambda family, _, values: family.parameter(values),
    _two_values(lambda k, place: call("eq", k, place)),  # one spike
    _two_values(lambda k, place: call("le", k, place)),  # one step
    _two_values(lambda k, _: call("eq", call("floor", k / 2), k / 2)),  # alternating
)
