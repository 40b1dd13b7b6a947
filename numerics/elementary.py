"""Roots, exponentials, logarithms and norms for the body of a claim, which runs on two kinds of number.

A float gives a float. Any exact number gives a Fraction where the value is plainly rational, and otherwise an
enclosure.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from ..theory.errors import InputError
from ..theory.floats import is_float
from ..theory.notation import read_number
from ..theory.terms.tree import Expr, call, var
from .enclosure import Enclosure, Undefined
from .enclosure.number import applied

X, Y = var("x"), var("y")


def sqrt(x: Any) -> Any:
    """The square root.

    >>> sqrt(2.25), sqrt(Fraction(9, 4)), sqrt(2).decimal(20)
    (1.5, Fraction(3, 2), '1.4142135623730950488')
    """
    return _value(call("sqrt", X), math.sqrt, x)


def exp(x: Any) -> Any:
    """The exponential."""
    return _value(call("exp", X), math.exp, x)


def log(x: Any, base: Any = None) -> Any:
    """The logarithm, which is natural unless a base is given.

    >>> math.ceil(log(125, 5)), math.ceil(math.log(125, 5))
    (3, 4)
    """
    if base is None:
        return _value(call("log", X), math.log, x)
    return _value(call("log", X) / call("log", Y), math.log, x, base)


def norm(vector: Iterable[Any], p: Any = 2) -> Any:
    """The p-norm of a vector, for p from 1 to ``"oo"``.

    >>> norm([3, -4]), norm([3, -4], 1), norm([3, -4], "oo"), norm([3.0, -4])
    (Fraction(5, 1), Fraction(7, 1), Fraction(4, 1), 5.0)
    """
    entries = _entries(vector)
    order = None if p in ("oo", "inf", math.inf) else read_number(p)
    if order is not None and order < 1:
        raise InputError(f"a norm needs p >= 1, not {p}")
    if any(map(is_float, entries)):
        return _float_norm([abs(_rough(x)) for x in entries], order)
    sizes = [abs(Enclosure.of(x)) for x in entries]
    if order is None:
        return _plain(Enclosure.max(0, *sizes))
    return _plain(sum((size**order for size in sizes), Enclosure.of(0)) ** (1 / order))


def _entries(vector: Any) -> list[Any]:
    if isinstance(vector, Iterable) and not isinstance(vector, str | dict):
        entries = list(vector)
        if all(isinstance(x, str) or not isinstance(x, Iterable) for x in entries):
            return entries
    raise InputError("norm takes one vector of numbers: flatten a matrix, and give a function to sup_norm")


def _float_norm(sizes: list[float], order: Fraction | None) -> float:
    top = max(sizes)
    if order is None or top == 0:
        return top
    p = float(order)
    return top * math.fsum((size / top) ** p for size in sizes) ** (1 / p)  # scaled, so that none overflows


def _value(formula: Expr, rough: Callable[..., float], *numbers: Any) -> Any:
    if not any(map(is_float, numbers)):
        return _plain(applied(formula, *map(Enclosure.of, numbers)))
    floats = [*map(_rough, numbers)]
    try:
        return rough(*floats)
    except (ValueError, ZeroDivisionError):
        raise Undefined(f"{rough.__name__}({', '.join(map(str, floats))}) has no real value") from None


def _rough(number: Any) -> float:
    return float(number if is_float(number) else Enclosure.of(number))


def _plain(value: Enclosure) -> Fraction | Enclosure:
    return value.lo if value.exact else value
