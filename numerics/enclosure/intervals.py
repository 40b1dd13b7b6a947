"""The sides of the boxes that an ``Evaluator`` takes."""

from typing import Any

from .arithmetic import intervals as iv
from .arithmetic.balls import current_bits
from .number import Enclosure


def span(lo: Any, hi: Any, lo_open: bool = False, hi_open: bool = False) -> iv.Interval:
    """The interval between two numbers or constant expressions. None is an infinite end."""
    return iv.span(
        None if lo is None else Enclosure.of(lo, current_bits()).lo,
        None if hi is None else Enclosure.of(hi, current_bits()).hi,
        lo_open,
        hi_open,
    )
