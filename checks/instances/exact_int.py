"""An integer whose quotients stay exact, so that ``1/N`` in the body of a claim is no float."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ...theory.printable import printable


def _closed(operation: Callable[..., Any]) -> Callable[..., Any]:
    def closed(*operands: Any) -> Any:
        result = operation(*operands)
        return ExactInt(result) if isinstance(result, int) else result

    return closed


class ExactInt(int):
    """An ``int`` that gives a ``Fraction`` in place of a float, as do its sums and products."""

    __add__ = __radd__ = _closed(int.__add__)
    __mul__ = __rmul__ = _closed(int.__mul__)
    __sub__, __rsub__ = _closed(int.__sub__), _closed(int.__rsub__)
    __floordiv__, __rfloordiv__ = _closed(int.__floordiv__), _closed(int.__rfloordiv__)
    __mod__, __rmod__ = _closed(int.__mod__), _closed(int.__rmod__)
    __neg__, __abs__ = _closed(int.__neg__), _closed(int.__abs__)

    def __repr__(self) -> str:
        return repr(printable(int(self)))

    def __truediv__(self, other: Any) -> Any:
        return Fraction(int(self), int(other)) if isinstance(other, int) else NotImplemented

    def __rtruediv__(self, other: Any) -> Any:
        return Fraction(int(other), int(self)) if isinstance(other, int) else NotImplemented

    def __pow__(self, other: Any, modulus: Any = None) -> Any:
        return _power(self, other, modulus) if isinstance(other, int) else NotImplemented

    def __rpow__(self, other: Any, modulus: Any = None) -> Any:
        return _power(other, self, modulus) if isinstance(other, int) else NotImplemented


def _power(base: int, exponent: int, modulus: int | None) -> ExactInt | Fraction:
    if exponent < 0 and modulus is None:
        return Fraction(int(base)) ** int(exponent)
    return ExactInt(pow(int(base), int(exponent), modulus))
