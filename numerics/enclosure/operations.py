"""The one table of what each operation does to intervals, fractions, series, floats and derivatives."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from . import exact, ranges
from . import intervals as iv
from .balls import arb, arb_series
from .intervals import INF, KINK, NEG_ONE, ONE, OPEN, WHOLE, ZERO, Interval

if TYPE_CHECKING:
    from .graph import Node


@dataclass(frozen=True)
class Operation:
    """The rules of an operation."""

    interval: Callable[..., Interval]
    exact: Callable[..., Any]
    """The value on fractions, or None where it is not plainly rational."""
    partial: Callable[..., Node | int] | None = None
    """From i, the node and its arguments, the derivative in argument i. None for a choice."""
    series: Callable[..., Any] | None = None
    """The value on power series, where the operation is analytic."""
    scalar: Callable[..., Any] | None = None
    """The value on floats."""
    array: str = ""
    """The NumPy function, if there is one."""


def _only(argument: int, value: int) -> Callable[[Fraction], int | None]:
    """The exact rule of a function with one rational point."""
    return lambda x: value if x == argument else None


def _monotone(
    function: Callable[[arb], arb], domain: Interval = WHOLE, image: Interval = WHOLE
) -> Callable[[Interval], Interval]:
    """The interval rule of an increasing function, which is not smooth at the ends of its domain."""

    def on_domain(x: Interval) -> Interval:
        x = iv.restrict(x, domain)
        edge = not domain[2] and iv.restrict(x, iv.flagged(domain, OPEN))[2] & iv.DOUBT
        return iv.flagged(iv.rising(function, x, image), KINK if edge else 0)

    def on_half_line(x: Interval) -> Interval:
        return iv.rising(function, x, image) if x[0] > domain[0] else on_domain(x)

    return on_domain if domain[1].is_finite() else on_half_line


def _by_slope(value: Callable[[arb], arb], slope: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The series rule of a function that flint has no series for, by integrating its derivative."""
    return lambda u: (slope(u) * u.derivative()).integral() + value(u[0])


def _quotient(u: Any, v: Any) -> Any:
    return u * v.inv() if isinstance(v, arb_series) else u / v  # flint's own would cancel a common zero


def _sinh_cosh(u: Any, sign: int) -> Any:
    return (u.exp() + sign * (-u).exp()) / 2


def _tanh(u: Any) -> Any:
    return -_tanh(-u) if u[0] < 0 else 2 / (1 + (-2 * u).exp()) - 1


def _float_power(u: float, v: float) -> float:
    return math.pow(u, v) if u == u and v == v else math.nan


def _float_binomial(n: float, k: float) -> float:
    if n != n:
        return n
    if k == int(k) and k < 64:
        return math.prod((n - i) / (i + 1) for i in range(int(k))) if k >= 0 else 0.0
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)


def _binomial_partial(i: int, y: Node, n: Node, k: Node) -> Node:
    rest = (n - k + 1).apply("polygamma", 0)
    return y * (rest - (k + 1).apply("polygamma", 0) if i else (n + 1).apply("polygamma", 0) - rest)


def _comparison(interval: Callable[..., Interval], test: Callable[[Any, Any], bool]) -> Operation:
    return Operation(
        interval,
        lambda x, y: int(test(x, y)),
        lambda *_: 0,
        scalar=lambda x, y: float(test(x, y)) if x == x and y == y else math.nan,
    )


_SYMMETRIC: Interval = (NEG_ONE, ONE, 0)
_INSIDE: Interval = (NEG_ONE, ONE, OPEN)
_FROM_ONE: Interval = (ONE, INF, 0)
_rising_acos = _monotone(lambda t: -t.acos(), _SYMMETRIC, (iv.NEG_INF, ZERO, 0))
_HALF = Fraction(1, 2)

# fmt: off
OPERATIONS: dict[str, Operation] = {
    "add": Operation(iv.add, operator.add, lambda i, y, u, v: 1, operator.add, operator.add, "add"),
    "sub": Operation(iv.sub, operator.sub, lambda i, y, u, v: -1 if i else 1,
                     operator.sub, operator.sub, "subtract"),
    "neg": Operation(iv.neg, operator.neg, lambda i, y, u: -1, operator.neg, operator.neg, "negative"),
    "mul": Operation(iv.mul, operator.mul, lambda i, y, u, v: u if i else v,
                     operator.mul, operator.mul, "multiply"),
    "div": Operation(iv.div, lambda u, v: u / v if v else None, lambda i, y, u, v: -y / v if i else 1 / v,
                     _quotient, operator.truediv, "divide"),
    "pow": Operation(ranges.power, exact.power,
                     lambda i, y, u, v: y * u.apply("log") if i else v * u ** (v - 1),
                     lambda u, v: (v * u.log()).exp(), _float_power, "power"),
    "sqrt": Operation(_monotone(arb.sqrt, iv.NONNEGATIVE, iv.NONNEGATIVE), lambda u: exact.root(u, 2),
                      lambda i, y, u: _HALF / y, arb_series.sqrt, math.sqrt, "sqrt"),
    "exp": Operation(ranges.exp, _only(0, 1), lambda i, y, u: y, arb_series.exp, math.exp, "exp"),
    "log": Operation(ranges.log, _only(1, 0), lambda i, y, u: 1 / u, arb_series.log, math.log, "log"),
    "sin": Operation(ranges.sin, _only(0, 0), lambda i, y, u: u.apply("cos"),
                     arb_series.sin, math.sin, "sin"),
    "cos": Operation(ranges.cos, _only(0, 1), lambda i, y, u: -u.apply("sin"),
                     arb_series.cos, math.cos, "cos"),
    "tan": Operation(ranges.tan, _only(0, 0), lambda i, y, u: 1 + y**2, arb_series.tan, math.tan, "tan"),
    "asin": Operation(_monotone(arb.asin, _SYMMETRIC), _only(0, 0), lambda i, y, u: (1 - u**2) ** -_HALF,
                      arb_series.asin, math.asin, "arcsin"),
    "acos": Operation(lambda x: iv.neg(_rising_acos(x)), _only(1, 0), lambda i, y, u: -(1 - u**2) ** -_HALF,
                      arb_series.acos, math.acos, "arccos"),
    "atan": Operation(_monotone(arb.atan), _only(0, 0), lambda i, y, u: 1 / (1 + u**2),
                      arb_series.atan, math.atan, "arctan"),
    "sinh": Operation(_monotone(arb.sinh), _only(0, 0), lambda i, y, u: u.apply("cosh"),
                      lambda u: _sinh_cosh(u, -1), math.sinh, "sinh"),
    "cosh": Operation(ranges.cosh, _only(0, 1), lambda i, y, u: u.apply("sinh"),
                      lambda u: _sinh_cosh(u, 1), math.cosh, "cosh"),
    "tanh": Operation(_monotone(arb.tanh, image=_INSIDE), _only(0, 0), lambda i, y, u: u.apply("cosh") ** -2,
                      _tanh, math.tanh, "tanh"),
    "asinh": Operation(_monotone(arb.asinh), _only(0, 0), lambda i, y, u: (1 + u**2) ** -_HALF,
                       _by_slope(arb.asinh, lambda u: (1 + u * u).rsqrt()), math.asinh, "arcsinh"),
    "acosh": Operation(_monotone(arb.acosh, _FROM_ONE, iv.NONNEGATIVE), _only(1, 0),
                       lambda i, y, u: (u**2 - 1) ** -_HALF,
                       _by_slope(arb.acosh, lambda u: (u * u - 1).rsqrt()), math.acosh, "arccosh"),
    "atanh": Operation(_monotone(arb.atanh, _INSIDE), _only(0, 0), lambda i, y, u: 1 / (1 - u**2),
                       _by_slope(arb.atanh, lambda u: 1 / (1 - u * u)), math.atanh, "arctanh"),
    "erf": Operation(_monotone(arb.erf, image=_INSIDE), _only(0, 0),
                     lambda i, y, u: 2 / u.graph.pi.apply("sqrt") * (-(u**2)).apply("exp"),
                     arb_series.erf, math.erf),
    "gamma": Operation(ranges.gamma, exact.gamma, lambda i, y, u: y * u.apply("polygamma", 0),
                       arb_series.gamma, math.gamma),
    "polygamma": Operation(ranges.polygamma, lambda u, n: None,
                           lambda i, y, u, n: u.apply("polygamma", n + 1)),
    "binomial": Operation(ranges.binomial, exact.binomial, _binomial_partial,
                          lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma(),
                          _float_binomial),
    "floor": Operation(ranges.floor, math.floor, lambda i, y, u: 0, None,
                       lambda u: float(math.floor(u)), "floor"),
    "ceil": Operation(ranges.ceil, math.ceil, lambda i, y, u: 0, None, lambda u: float(math.ceil(u)), "ceil"),
    "abs": Operation(iv.absolute, abs, lambda i, y, u: u.apply("switch", 1, -1), None, abs, "abs"),
    "max": Operation(iv.larger, max, None, None, lambda u, v: u if u >= v or u != u else v, "maximum"),
    "min": Operation(iv.smaller, min, None, None, lambda u, v: u if u <= v or u != u else v, "minimum"),
    "piecewise": Operation(ranges.piecewise, lambda c, u, v: u if c else v,
                           scalar=lambda c, u, v: u if c == 1 else v if c == 0 else math.nan),
    "switch": Operation(ranges.switch, lambda s, u, v: None,
                        scalar=lambda s, u, v: u if s >= 0 else v if s < 0 else math.nan),
    "lt": _comparison(ranges.less, operator.lt),
    "le": _comparison(ranges.at_most, operator.le),
    "eq": _comparison(ranges.equal, operator.eq),
    "not": Operation(ranges.negation, lambda c: 1 - c, lambda i, y, c: 0, scalar=lambda c: 1 - c),
}
# fmt: on
