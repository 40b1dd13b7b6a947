"""Exact numbers that print in full, where Python's own refuse past 4,300 digits."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

_SHORT = 2000  # bits, which are within the least limit that a program can set


class _Integer(int):
    def __repr__(self) -> str:
        return f"{Decimal(self):f}"


class _Fraction(Fraction):
    def __repr__(self) -> str:
        return f"Fraction({_Integer(self.numerator)}, {_Integer(self.denominator)})"

    def __str__(self) -> str:
        return f"{_Integer(self.numerator)}/{_Integer(self.denominator)}".removesuffix("/1")


def printable(value: Any) -> Any:
    """An equal value that ``str`` and ``repr`` accept: a number, or a dict, list or tuple of them."""
    if type(value) is dict:
        return {key: printable(each) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(printable, value))
    if isinstance(value, int | Fraction) and (abs(value.numerator) | value.denominator) >> _SHORT:
        return _Integer(value) if isinstance(value, int) else _Fraction(value)
    if hasattr(value, "as_numer_denom"):
        return _in_parts(value)
    return value


def _in_parts(expr: Any) -> Any:
    """A SymPy expression with each long number left as arithmetic on short ones."""
    import sympy

    def whole(n: int) -> Any:
        if not abs(n) >> _SHORT:
            return sympy.Integer(n)
        power = n.bit_length() // 7  # about half of its digits
        high, low = divmod(n, 10**power)
        scaled = whole(high) * sympy.Pow(10, power)
        return scaled + whole(low) if low else scaled

    long = [x for x in expr.atoms(sympy.Rational) if (abs(x.p) | x.q) >> 14_000]  # the default limit, in bits
    if not long:
        return expr
    with sympy.evaluate(False):
        return expr.xreplace({x: whole(x.p) / whole(x.q) if x.q > 1 else whole(x.p) for x in long})


def make_printable(result: object, *fields: str) -> None:
    """Do so for these fields of a frozen dataclass."""
    for name in fields:
        object.__setattr__(result, name, printable(getattr(result, name)))
