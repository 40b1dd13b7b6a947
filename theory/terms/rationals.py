"""Plain arithmetic on numerals."""

from fractions import Fraction
from functools import lru_cache

from .tree import ARITHMETIC, Expr

Rational = int | Fraction
_MAX_BITS = 13_288  # 4,000 digits, as for a numeral


def bits(value: Rational) -> int:
    """The length of the longer of the numerator and the denominator."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


@lru_cache(maxsize=1 << 12)
def rational_value(expr: Expr) -> Fraction | None:
    """The value of a term that is only arithmetic on numerals, if it has one of moderate length."""
    if expr.op == "num":
        return expr.number
    if expr.variables or expr.op not in ARITHMETIC:
        return None
    value = rational_value(expr.args[0])
    if expr.op == "neg" and value is not None:
        return -value
    for arg in expr.args[1:]:
        if value is None or (other := rational_value(arg)) is None:
            return None
        value = _combine(expr.op, value, other)
    return value


def _combine(op: str, x: Fraction, y: Fraction) -> Fraction | None:
    if op == "pow":
        if y.denominator != 1 or (x == 0 and y < 0) or (bits(x) - 1) * abs(y) > _MAX_BITS:
            return None
        value = x**y.numerator
    elif op == "div":
        if y == 0:
            return None
        value = x / y
    else:
        value = x + y if op == "add" else x - y if op == "sub" else x * y
    return value if bits(value) <= _MAX_BITS else None
