"""Vectors and matrices in floats, on the last two axes."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from .....theory.terms.sorts import Sort
from .....theory.terms.tree import Expr
from .state import Floats


def total(value: Any, sort: Sort) -> Any:
    return value.sum((-2, -1)) if sort.shape else value


def apart(a: Any, b: Any) -> tuple[Any, Any]:
    """Two numbers that differ as much as two matrices do."""
    size = (abs(a) + abs(b)).sum((-2, -1))
    return size + abs(a - b).sum((-2, -1)), size


def _carefully(operation: Callable[[Any], Any], a: Any, trailing: int) -> Any:
    """LAPACK refuses a whole batch for one matrix with no value."""
    lost = 0 * a.sum((-2, -1))
    result = operation(np.where(np.isnan(lost)[..., None, None], np.eye(*a.shape[-2:]), a))
    return result + lost[(..., *[None] * trailing)]


def _spectrum(a: Any) -> Any:
    return _carefully(np.linalg.eigvalsh, a, 1)


def _inverse(a: Any) -> Any:
    is_singular = abs(np.linalg.det(a)) <= 1e-12 * abs(a).max((-2, -1)) ** a.shape[-1]
    return _carefully(np.linalg.inv, np.where(is_singular[..., None, None], np.nan, a), 2)


def _power(a: Any, k: Any) -> Any:
    if not k.ndim and k == round(k):
        return np.linalg.matrix_power(a if k >= 0 else _inverse(a), abs(int(k)))
    if (k == np.round(k)).all() and 0 <= k.min() <= k.max() < 40:
        return sum((k == n)[..., None, None] * np.linalg.matrix_power(a, int(n)) for n in np.unique(k))
    values, axes = np.linalg.eigh(np.nan_to_num(a))
    values = np.where(abs(values) < 1e-13, 0, values) ** k[..., None]
    return (axes * values[..., None, :]) @ axes.swapaxes(-2, -1) + 0 * a


def _product(factors: list[Any], sorts: list[Sort]) -> Any:
    matrices = [factor for factor, sort in zip(factors, sorts, strict=True) if sort.shape]
    numbers = [factor[..., None, None] for factor, sort in zip(factors, sorts, strict=True) if not sort.shape]
    return reduce(operator.mul, numbers, reduce(operator.matmul, matrices))


def computed(floats: Floats, term: Expr, args: list[Any]) -> Any:
    floats.work += 0.004 + max((arg.size for arg in args if isinstance(arg, np.ndarray)), default=0) * 1e-5
    a: Any = args[0] if args else None
    match term.op:
        case "add":
            return reduce(operator.add, args)
        case "sub" | "neg":
            return getattr(operator, term.op)(*args)
        case "mul":
            return _product(args, [arg.sort for arg in term.args])
        case "div":
            return a / np.where(args[1] == 0, np.nan, args[1])[..., None, None]
        case "inner":
            return (a * args[1]).sum((-2, -1))
        case "norm" if term.args[0].sort.name == "vector":
            return np.sqrt((a * a).sum((-2, -1)))
        case "outer":
            return a * args[1].swapaxes(-2, -1)
        case "transpose":
            return a.swapaxes(-2, -1)
        case "trace":
            return np.trace(a, axis1=-2, axis2=-1)
        case "zero":
            return np.zeros(floats.size(term.sort))
        case "identity":
            return np.eye(*floats.size(term.sort))
        case "basis":
            unit = a[..., None, None] == np.arange(1, floats.size(term.sort)[0] + 1)[:, None]
            return np.where(unit.any(-2, keepdims=True), unit, np.nan)
    floats.work += 0.05 + np.size(a) * 2e-4
    match term.op:
        case "norm":
            return np.sqrt(abs(_spectrum(a.swapaxes(-2, -1) @ a)[..., -1]))
        case "det":
            return np.linalg.det(a)
        case "pow":
            return _power(*args)
        case "eigmin" | "eigmax":
            is_symmetric = floats.margin("eq", *apart(a, a.swapaxes(-2, -1))) > 0
            return np.where(is_symmetric, _spectrum(a)[..., 0 if term.op == "eigmin" else -1], np.nan)
        case "semidefinite" | "definite":
            size = abs(a).sum((-2, -1))
            least = floats.margin("gt" if term.op == "definite" else "ge", size + _spectrum(a)[..., 0], size)
            return np.minimum(least, np.where(floats.margin("eq", *apart(a, a.swapaxes(-2, -1))) > 0, 1, -1))
    raise ArithmeticError(f"{term.op} is not computed in floats")
