"""The one rule by which a float becomes an exact number.

A short decimal is what was typed: ``0.1`` means 1/10. Any other float has been rounded, and a verdict can
hang on its last digit. So whatever makes a float exact calls :func:`admit` first, and whatever leads to a
verdict listens. Elsewhere nothing listens, and numerical work takes its floats as they come.
"""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from contextvars import ContextVar, copy_context
from decimal import Decimal
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from .notation.faults import NotationError, shorten

P = ParamSpec("P")
T = TypeVar("T")
Listener = Callable[[Any], None]

# By the size in bytes: the bits, the digits of a short decimal, and the least magnitude of full precision.
# Three digits are kept spare, so that a rounded value looks short less than once in a thousand times.
_FORMATS = {2: (11, 0, 2.0**-14), 4: (24, 3, 2.0**-126), 8: (53, 12, 2.0**-1022)}
_LISTENERS: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


def is_float(value: object) -> bool:
    """Whether this is a number whose arithmetic rounds: Python's, NumPy's or mpmath's float, or a Decimal."""
    return isinstance(value, numbers.Real | Decimal) and not isinstance(value, numbers.Rational)


def is_short(value: Any) -> bool:
    """Whether a finite float is plainly a short decimal.

    >>> is_short(0.1), is_short(2.5e-30), is_short(1 / 3), is_short(0.1 + 0.2)
    (True, True, False, False)
    """
    _, most, least = _format(value)
    text = str(value)
    digits = text.lower().partition("e")[0].replace(".", "").lstrip("-").strip("0")
    return len(digits) <= most and type(value)(text) == value and not 0 < math.fabs(value) < least


def spacing(value: Any) -> float:
    """The distance to the next float of the same type, or to the next double if that is farther."""
    return math.ulp(value) * 2 ** (53 - _format(value)[0])


def _format(value: Any) -> tuple[int, int, float]:
    return _FORMATS.get(getattr(value, "itemsize", 8), _FORMATS[8])


def admit(value: Any) -> None:
    """Tell those who listen that a finite float, or an irrational that is cut short, becomes exact."""
    for listener in _LISTENERS.get():
        listener(value)


def listening(listener: Listener, function: Callable[P, T]) -> Callable[P, T]:
    """The function, with each float that becomes exact during a call shown to the listener."""

    @wraps(function)
    def heard(*args: P.args, **kwargs: P.kwargs) -> T:
        context = copy_context()  # so that there is nothing to restore, even after a Ctrl-C
        context.run(_LISTENERS.set, (*_LISTENERS.get(), listener))
        return context.run(function, *args, **kwargs)

    return heard


def refusing_rounded(function: Callable[P, T]) -> Callable[P, T]:
    """A function that reads part of a claim, and so refuses every float but a short decimal."""
    return listening(_require_short, function)


def _require_short(value: Any) -> None:
    if is_float(value) and not is_short(value):
        shown = shorten(str(value))
        raise NotationError(f'the float {shown} looks rounded; give the number as text, like "1/3" or "pi"')
