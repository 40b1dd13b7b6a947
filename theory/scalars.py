"""Users' counts and positive numbers, read exactly however they are written."""

import re
from fractions import Fraction
from typing import Any

from .errors import InputError
from .notation import read_number
from .printable import printable


def read_count(value: Any, name: str, most: int | None = None, *, least: int = 1) -> int:
    """A whole number between two limits.

    >>> read_count("1e6", "m"), read_count("22,154", "m"), read_count(4.0, "N")
    (1000000, 22154, 4)
    """
    grouped = isinstance(value, str) and re.fullmatch(r"\s*\d{1,3}(,\d{3})+\s*", value)
    number = _number(value.replace(",", "") if grouped else value)  # a count has no decimal comma
    if number is None or number.denominator != 1 or number < least:
        kind = "a positive integer" if least == 1 else f"an integer of at least {least}"
        raise InputError(f"{name} must be {kind}, not {printable(value)!r}")
    if most is not None and number > most:
        raise InputError(f"{name} must be at most {most:,}")
    return int(number)


def read_positive_rational(value: Any, name: str) -> Fraction:
    """A number above 0. A float is read by its shortest decimal."""
    if (number := _number(value)) is None or number <= 0:
        raise InputError(f"{name} must be a positive rational number, not {printable(value)!r}")
    return number


def _number(value: Any) -> Fraction | None:
    try:
        return None if isinstance(value, bool) else read_number(value)
    except InputError:
        return None
