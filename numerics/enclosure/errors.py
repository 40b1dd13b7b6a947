"""The ways in which an enclosure can fail to exist, or to be found."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ...theory.errors import InputError
from .arithmetic.errors import TooLarge as TooLarge


class Undefined(InputError):
    """An expression certainly has no real value. ``at`` is the point, where one is known exactly."""

    def __init__(self, message: str, at: Mapping[str, Fraction] | None = None) -> None:
        super().__init__(message)
        self.at = at


class Unbounded(InputError):
    """A supremum or a seminorm is certainly infinite, or an integral certainly diverges."""


class ToleranceError(ArithmeticError):
    """The work budget ran out. ``best`` is the narrowest Enclosure found, or None if none was finite."""

    def __init__(self, message: str, best: Any = None) -> None:
        super().__init__(message)
        self.best = best


class Overlap(ArithmeticError):
    """Two enclosures overlap, so that the order of their values is unknown."""
