"""Expressions on floats and on NumPy arrays. These only suggest: nothing here is an enclosure."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from . import intervals as iv
from .balls import precision
from .graph import Graph, Node
from .number import Enclosure
from .operations import OPERATIONS
from .program import Program, Rule, interval_rule
from .values import as_expression


def _leaf(node: Node) -> float:
    return math.pi if node.number is None else float(Enclosure(node.number, node.number))


def _scalar_rule(node: Node) -> Rule:
    quick = OPERATIONS[node.op].scalar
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
            lo, hi, flags = interval_rule(node)(*map(iv.point, args))
            return math.nan if flags & iv.DOUBT else float(lo if hi <= 0 else hi)

    return careful


def _array_rule(node: Node) -> Rule:
    import numpy as np

    operation = OPERATIONS[node.op]
    if node.op in ("div", "log", "pow", "atanh"):  # NumPy gives a pole an infinite value
        function = getattr(np, operation.array)
        poles = {
            "div": lambda _, v: v == 0,
            "log": lambda u: u == 0,
            "pow": lambda u, v: (u == 0) & (v < 0) | np.isnan(u) | np.isnan(v),
            "atanh": lambda u: abs(u) == 1,
        }[node.op]
        return lambda *args: np.where(poles(*args), np.nan, function(*args))
    if operation.array:
        return getattr(np, operation.array)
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
    program = Program([Graph(names).read(as_expression(source, names))], _leaf, _scalar_rule)
    return lambda *point: program(point)


def on_arrays(source: Any, names: Sequence[str]) -> Callable[..., Any]:
    """The like of :func:`on_floats` for NumPy arrays, which are broadcast together."""
    import numpy as np

    with np.errstate(all="ignore"):
        program = Program([Graph(names).read(as_expression(source, names))], _leaf, _array_rule)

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
