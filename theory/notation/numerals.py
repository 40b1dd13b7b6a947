"""Exact numbers from numerals, and back."""

import numbers
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from .faults import MAX_DIGITS, NotationError


@lru_cache(maxsize=1 << 10)
def numeral(text: str) -> Fraction:
    """The exact value of digits with an optional point and exponent, or of a vulgar fraction."""
    if len(text) <= MAX_DIGITS and text.isdigit():
        return Fraction(int(text))
    if "/" in text:
        return Fraction(text)
    mantissa, _, exponent = text.lower().partition("e")
    if len(text) > MAX_DIGITS or len(mantissa) + abs(int(exponent or 0)) > MAX_DIGITS:
        readings = [f"{mantissa}*10^({exponent})"] if exponent and len(text) < 40 else []
        raise NotationError(f"this numeral is past the limit of {MAX_DIGITS} digits", readings=readings)
    return Fraction(*Decimal(text).as_integer_ratio())


def exact(value: numbers.Rational | int) -> Fraction:
    """A rational of any library, with Python's own integers inside."""
    return Fraction(int(value.numerator), int(value.denominator))


def digits(value: int) -> str:
    """A whole number in full, which ``str`` refuses to give for a long one."""
    return f"{Decimal(value):f}"


def decimal_form(value: Fraction) -> tuple[str, int] | None:
    """A number >= 0 as digits and a power of ten, unless it reads better as a ratio."""
    top, bottom = value.as_integer_ratio()
    if bottom == 1 and top < 10**7:
        return str(top), 0
    places = bottom.bit_length()
    scaled, remainder = divmod(top * 10**places, bottom)
    if remainder:
        return None
    whole = digits(scaled)
    significant = whole.rstrip("0")
    exponent = len(whole) - places - 1
    number = Decimal(f"{significant[0]}.{significant[1:]}e{exponent}")
    if exponent < -5 or exponent - len(significant) >= 6:
        form = f"{significant[0]}.{significant[1:]}".rstrip("."), exponent
    else:
        form = f"{number:f}", 0
    ratio = len(digits(top)) + 1 + len(digits(bottom))
    allowance = 2 if bottom % 5 == 0 else int(ratio > 4)  # 0.2 and 333.75, but 1/2 and 3/8
    return form if len(form[0]) < ratio + allowance else None
