"""A cheap, one-sided comparison of constants, for telling a user that a domain's ends are swapped."""

import itertools
import math
from collections.abc import Callable

from ..terms.tree import Expr


def plainly_above(lo: Expr, hi: Expr) -> bool:
    """Whether two constants are far out of order. A near thing is left to rigorous arithmetic."""
    first, second = _bounds(lo), _bounds(hi)
    return first is not None and second is not None and first[0] > second[1]


def _bounds(expr: Expr) -> tuple[float, float] | None:
    """Generous float bounds on a constant made of monotone operations, such as ``2*pi`` or ``log(2)``."""
    operation = _MONOTONE.get(expr.op)
    args = [_bounds(arg) for arg in expr.args] if operation else []
    known = [arg for arg in args if arg is not None]
    if len(known) < len(args) or len(args) > 4 or (expr.op == "div" and known[1][0] <= 0 <= known[1][1]):
        return None
    try:
        if operation is None:
            values = [float(expr.number)] if expr.op == "num" else []
        else:
            values = [operation(*corner) for corner in itertools.product(*known)]
    except (ValueError, OverflowError):
        return None
    if not values or not all(1e-100 < abs(value) < 1e100 or expr.op == "num" for value in values):
        return None
    return min(values) - 1e-12 * abs(min(values)) - 1e-100, max(values) + 1e-12 * abs(max(values)) + 1e-100


_MONOTONE: dict[str, Callable[..., float]] = {
    "pi": lambda: math.pi,
    "add": lambda *terms: math.fsum(terms),
    "mul": lambda *factors: math.prod(factors),
    "sub": lambda x, y: x - y,
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
}
