"""What each operation does to intervals, fractions, power series and derivatives.

The rules of a named function follow from its record in ``theory/terms/functions.py``.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from flint import arb, arb_series

from ....theory.terms.domains import Domain
from ....theory.terms.functions import FUNCTIONS, Function
from ....theory.terms.tree import Expr
from . import exact, interval_functions
from . import intervals as iv
from .balls import current_bits, precision
from .intervals import KINK, OPEN, PARTIAL, Interval

JUMPS = frozenset({"floor", "ceil", "lt", "le", "eq", "switch"})
CHOICES = JUMPS | {"abs", "max", "min"}
"""The operations that choose between smooth branches."""


@dataclass(frozen=True)
class Operation:
    """The rules of an operation."""

    interval: Callable[..., Interval]
    exact: Callable[..., Any]
    """The value on fractions, or None where it is not plainly rational."""
    partial: Callable[..., Any] | None = None
    """From i, a node of a graph and its arguments, the derivative in argument i. None for a choice."""
    series: Callable[..., Any] | None = None
    """The value on power series, where the operation is analytic."""


def _constant(term: Expr) -> Interval:
    if not term.args:
        return iv.around(arb.pi()) if term.op == "pi" else iv.point(term.number)
    return OPERATIONS[term.op].interval(*map(_constant, term.args))


@lru_cache(maxsize=256)
def _around(domain: Domain, _bits: int) -> tuple[Interval, Interval]:
    """An interval that holds a domain, and one that it holds. They differ where an end is irrational."""
    lo = (iv.NEG_INF,) * 2 if domain.lo is None else _constant(domain.lo)
    hi = (iv.INF,) * 2 if domain.hi is None else _constant(domain.hi)
    flags = iv.OPEN_LO * (domain.lo_open and domain.lo is not None)
    flags |= iv.OPEN_HI * (domain.hi_open and domain.hi is not None)
    return (lo[0], hi[1], flags), (lo[1], hi[0], flags)


def _monotone(record: Function) -> Callable[[Interval], Interval]:
    """The interval rule of a function with a trend, which is not smooth at the ends of its domain."""
    domain, value = record.domain, getattr(arb, record.name)
    if not isinstance(domain, Domain) or not record.trend:
        raise NotImplementedError(f"{record.name} is not monotone on an interval, so it needs a rule")
    rising = value if record.trend > 0 else lambda t: -value(t)

    @cache
    def limits() -> tuple[Interval, Interval]:
        """The image of the rising function, and an interval well inside the domain."""
        with precision(64):
            image = _around(record.image, 64)[0]
            return image if record.trend > 0 else iv.neg(image), _around(domain, 64)[1]

    def rule(x: Interval) -> Interval:
        image, inside = limits()
        if not (x[0] > inside[0] or domain.lo is None) or not (x[1] < inside[1] or domain.hi is None):
            outer, inner = _around(domain, current_bits())
            at_edge = iv.restrict(x, iv.flagged(inner, OPEN))[2] & PARTIAL
            near = iv.restrict(x, inner)[2] & PARTIAL | (KINK if at_edge else 0)
            x = iv.flagged(iv.restrict(x, outer), near)
        return iv.rising(rising, x, image) if record.trend > 0 else iv.neg(iv.rising(rising, x, image))

    return rule


def _by_slope(value: Callable[[arb], arb], slope: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The series rule of a function that flint has no series for, by integrating its derivative."""
    return lambda u: (slope(u) * u.derivative()).integral() + value(u[0])


def _quotient(u: Any, v: Any) -> Any:
    return u * v.inv() if isinstance(v, arb_series) else u / v  # flint's own would cancel a common zero


def _tanh(u: Any) -> Any:
    return -_tanh(-u) if u[0] < 0 else 2 / (1 + (-2 * u).exp()) - 1


def _binomial_partial(i: int, y: Any, n: Any, k: Any) -> Any:
    rest = (n - k + 1).apply("polygamma", 0)
    return y * (rest - (k + 1).apply("polygamma", 0) if i else (n + 1).apply("polygamma", 0) - rest)


def _comparison(interval: Callable[..., Interval], test: Callable[[Any, Any], bool]) -> Operation:
    return Operation(interval, lambda x, y: int(test(x, y)), lambda *_: 0)


_SERIES = {  # those that flint lacks
    "sinh": lambda u: (u.exp() - (-u).exp()) / 2,
    "cosh": lambda u: (u.exp() + (-u).exp()) / 2,
    "tanh": _tanh,
    "asinh": _by_slope(arb.asinh, lambda u: (1 + u * u).rsqrt()),
    "acosh": _by_slope(arb.acosh, lambda u: (u * u - 1).rsqrt()),
    "atanh": _by_slope(arb.atanh, lambda u: 1 / (1 - u * u)),
}


def _of_record(record: Function) -> Operation:
    name, (argument, value) = record.name, record.rational_point or (None, None)
    return Operation(
        getattr(interval_functions, name, None) or _monotone(record),
        (lambda u: exact.root(u, 2)) if name == "sqrt" else lambda u: value if u == argument else None,
        lambda i, y, u: u.graph.read(record.derivative, {"x": u}),
        _SERIES.get(name) or getattr(arb_series, name, None),
    )


# fmt: off
OPERATIONS: dict[str, Operation] = {
    **{name: _of_record(record) for name, record in FUNCTIONS.items() if record.derivative is not None},
    "add": Operation(iv.add, operator.add, lambda i, y, u, v: 1, operator.add),
    "sub": Operation(iv.sub, operator.sub, lambda i, y, u, v: -1 if i else 1, operator.sub),
    "neg": Operation(iv.neg, operator.neg, lambda i, y, u: -1, operator.neg),
    "mul": Operation(iv.mul, operator.mul, lambda i, y, u, v: u if i else v, operator.mul),
    "div": Operation(iv.div, lambda u, v: u / v if v else None, lambda i, y, u, v: -y / v if i else 1 / v,
                     _quotient),
    "pow": Operation(interval_functions.power, exact.power,
                     lambda i, y, u, v: y * u.apply("log") if i else v * u ** (v - 1),
                     lambda u, v: (v * u.log()).exp()),
    "gamma": Operation(interval_functions.gamma, exact.gamma, lambda i, y, u: y * u.apply("polygamma", 0),
                       arb_series.gamma),
    "polygamma": Operation(interval_functions.polygamma, lambda u, n: None,
                           lambda i, y, u, n: u.apply("polygamma", n + 1)),
    "binomial": Operation(interval_functions.binomial, exact.binomial, _binomial_partial,
                          lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()),
    "floor": Operation(interval_functions.floor, math.floor, lambda i, y, u: 0),
    "ceil": Operation(interval_functions.ceil, math.ceil, lambda i, y, u: 0),
    "abs": Operation(iv.absolute, abs, lambda i, y, u: u.apply("switch", 1, -1)),
    "max": Operation(iv.larger, max),
    "min": Operation(iv.smaller, min),
    "piecewise": Operation(interval_functions.piecewise, lambda c, u, v: u if c else v),
    "switch": Operation(interval_functions.switch, lambda s, u, v: None),
    "lt": _comparison(interval_functions.less, operator.lt),
    "le": _comparison(interval_functions.at_most, operator.le),
    "eq": _comparison(interval_functions.equal, operator.eq),
    "not": Operation(interval_functions.negation, lambda c: 1 - c, lambda i, y, c: 0),
}
# fmt: on
