"""A supremum is an upper bound, and the least one. So for an infimum, a maximum and a minimum."""

from ....theory.terms.binders import EXTREMA, bind, contains, is_finite_range, over, value_at
from ....theory.terms.tree import Expr, call
from ..derivatives import is_continuous
from ..goals import require
from .forms import opened, subject, throughout

_OPS = " ".join(EXTREMA)


def _within(extremum: Expr, value: Expr, bound: Expr) -> Expr:
    return call("le" if extremum.op in ("sup", "maximum") else "ge", value, bound)


def upper_bound(extremum: Expr, point: Expr) -> list[Expr]:
    """No value passes the extremum."""
    opened(extremum, _OPS)
    return [contains(extremum.args[0], point), _within(extremum, value_at(extremum.args[1], point), extremum)]


def least_bound(extremum: Expr, bound: Expr) -> list[Expr]:
    """The extremum passes no bound on the values."""
    x, body = opened(extremum, _OPS, bound)
    return [throughout(extremum, x, _within(extremum, body, bound)), _within(extremum, extremum, bound)]


def attained(extremum: Expr) -> list[Expr]:
    """A maximum is a value, and so is a supremum over finitely many indices."""
    x, body = opened(extremum, _OPS)
    require(
        extremum.op in ("maximum", "minimum") or is_finite_range(extremum.args[0]), "it may not be attained"
    )
    return [over("exists", x, extremum.args[0], call("eq", body, extremum))]


def extremum_exists(statement: Expr, point: Expr, bound: Expr) -> list[Expr]:
    """A supremum exists if its set has a point, and it has a bound. A maximum must reach it."""
    x, body = opened(extremum := subject(statement), _OPS, bound)
    premises = [contains(extremum.args[0], point), throughout(extremum, x, _within(extremum, body, bound))]
    if extremum.op in ("maximum", "minimum"):
        premises.append(call("eq", value_at(extremum.args[1], point), bound))
    return [*premises, statement]


def extreme_value(statement: Expr, lo: Expr, hi: Expr) -> list[Expr]:
    """A continuous formula has both extremes on a set that is the closed interval from lo to hi."""
    x, body = opened(extremum := subject(statement), _OPS, lo, hi)
    require(is_continuous(body, x.name), "the formula may not be continuous")
    between = call("and", call("ge", x, lo), call("le", x, hi))
    filled = over("forall", x, bind(x, between), contains(extremum.args[0], x))
    return [call("le", lo, hi), throughout(extremum, x, between), filled, statement]
