"""Expressions on floats and on NumPy arrays. These only suggest: nothing here is an enclosure."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from ...theory.terms.functions import FUNCTIONS
from .algebra.folding import FoldingGraph
from .arithmetic import intervals as iv
from .arithmetic.balls import precision
from .arithmetic.graph import Node
from .arithmetic.program import Program, Rule, interval_rule
from .evaluation import as_expression
from .number import Enclosure, ball


def _leaf(node: Node) -> float:
    return math.pi if node.number is None else float(Enclosure(node.number, node.number))


def _power(u: float, v: float) -> float:
    return math.pow(u, v) if u == u and v == v else math.nan


def _binomial(n: float, k: float) -> float:
    if n != n:
        return n
    if k == int(k) and k < 64:
        return math.prod((n - i) / (i + 1) for i in range(int(k))) if k >= 0 else 0.0
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)


def _comparison(test: Rule) -> Rule:
    return lambda x, y: float(test(x, y)) if x == x and y == y else math.nan


# Each keeps a nan. A function that is not here is computed on intervals.
_ON_FLOATS: dict[str, Rule] = {
    **{name: getattr(math, name) for name in FUNCTIONS if hasattr(math, name)},
    **{op: getattr(operator, op) for op in ("add", "sub", "neg", "mul", "abs")},
    **{op: _comparison(getattr(operator, op)) for op in ("lt", "le", "eq")},
    **{"div": operator.truediv, "pow": _power, "binomial": _binomial, "not": lambda c: 1 - c},
    "floor": lambda u: float(math.floor(u)),
    "ceil": lambda u: float(math.ceil(u)),
    "max": lambda u, v: u if u >= v or u != u else v,
    "min": lambda u, v: u if u <= v or u != u else v,
    "piecewise": lambda c, u, v: u if c == 1 else v if c == 0 else math.nan,
    "switch": lambda s, u, v: u if s >= 0 else v if s < 0 else math.nan,
}
_IN_NUMPY = {
    **{name: record.numpy or name for name, record in FUNCTIONS.items()},
    **{"add": "add", "sub": "subtract", "neg": "negative", "mul": "multiply", "div": "divide"},
    **{"pow": "power", "max": "maximum", "min": "minimum"},
}


def _scalar_rule(node: Node) -> Rule:
    quick = _ON_FLOATS.get(node.op)
    if node.op in ("add", "sub", "neg", "mul") and quick:
        return quick

    def careful(*args: float) -> float:
        try:
            if quick:
                return quick(*args)
        except ValueError:
            return math.nan
        except ArithmeticError:
            pass  # intervals tell a pole from an overflow, and know its sign
        if any(map(math.isnan, args)):
            return math.nan
        with precision(64):
            lo, hi, flags = interval_rule(node)(*[iv.around(ball(x)) for x in args])
            return math.nan if flags & iv.PARTIAL else float(lo if hi <= 0 else hi)

    return careful


def _array_rule(node: Node) -> Rule:
    import numpy as np

    function: Any = getattr(np, _IN_NUMPY.get(node.op, ""), None)
    if node.op in ("div", "log", "pow", "atanh"):  # NumPy gives a pole an infinite value
        poles = {
            "div": lambda _, v: v == 0,
            "log": lambda u: u == 0,
            "pow": lambda u, v: (u == 0) & (v < 0) | np.isnan(u) | np.isnan(v),
            "atanh": lambda u: abs(u) == 1,
        }[node.op]
        return lambda *args: np.where(poles(*args), np.nan, function(*args))
    if function:
        return function
    if node.op in ("lt", "le", "eq"):
        compare = {"lt": np.less, "le": np.less_equal, "eq": np.equal}[node.op]
        return lambda u, v: np.where(np.isnan(u) | np.isnan(v), np.nan, compare(u, v))
    if node.op in ("piecewise", "switch"):
        least = 0.5 if node.op == "piecewise" else 0.0
        return lambda test, u, v: np.where(np.isnan(test), np.nan, np.where(test >= least, u, v))
    if node.op == "not":
        return lambda truth: 1 - truth
    if node.op == "erf":
        from scipy.special import erf

        return erf
    return np.vectorize(_scalar_rule(node), otypes=[float])


def on_floats(source: Any, names: Sequence[str]) -> Callable[..., float]:
    """A function of one float for each name. It gives nan where undefined, and 1 or 0 for a formula.

    >>> on_floats("sqrt(x) + y", ["x", "y"])(4.0, 1.0)
    3.0
    """
    program = Program([FoldingGraph(names).read(as_expression(source, names))], _leaf, _scalar_rule)
    return lambda *point: program(point)


def on_arrays(source: Any, names: Sequence[str]) -> Callable[..., Any]:
    """The like of :func:`on_floats` for NumPy arrays, which are broadcast together."""
    import numpy as np

    with np.errstate(all="ignore"):
        program = Program([FoldingGraph(names).read(as_expression(source, names))], _leaf, _array_rule)

    def function(*arrays: Any) -> Any:
        inputs = [np.asarray(array, dtype=float) for array in arrays]
        with np.errstate(all="ignore"):
            result = program(inputs)  # pyright: ignore[reportArgumentType]
        shape = np.broadcast_shapes(*[array.shape for array in inputs])
        fresh = (
            isinstance(result, np.ndarray) and result.shape == shape and all(result is not x for x in inputs)
        )
        return result if fresh and shape else np.full(shape, result, dtype=float)

    return function
