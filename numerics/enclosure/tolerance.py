"""How narrow an answer must be, and the rising precision that gets it there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from flint import arb

from ...theory import notation
from ...theory.caching import cached_property
from ...theory.errors import InputError
from ...theory.printable import printable
from .arithmetic.balls import precision
from .arithmetic.graph import Node
from .errors import ToleranceError
from .number import DEFAULT_BITS, Enclosure, ball, binary_size, enclose_node

DEFAULT = Fraction(1, 10**12)
FINEST = Fraction(1, 10**1000)
MOST_BITS = 1 << 13

E = TypeVar("E", bound=Enclosure)


@dataclass(frozen=True)
class Tolerance:
    """The width may be ``absolute``, or ``relative`` times the value if that is more."""

    absolute: Fraction
    relative: Fraction = Fraction(0)

    @staticmethod
    def read(tol: Any, rtol: Any = None) -> Tolerance:
        """A user's tolerances. With neither, the default is absolute."""
        if tol is None and rtol is None:
            return Tolerance(DEFAULT)
        both = [Fraction(0) if x is None else notation.read_number(x, approximate=True) for x in (tol, rtol)]
        if min(both) < 0 or max(both) < FINEST:
            raise InputError(
                f"the tolerance must be at least 1e-1000, not {printable(rtol if tol is None else tol)}"
            )
        return Tolerance(*both)

    def __truediv__(self, parts: int) -> Tolerance:
        return Tolerance(self.absolute / parts, self.relative / parts)

    @cached_property
    def bits(self) -> int:
        """The precision that suffices for a well-conditioned value near 1."""
        return max(64, 24 - binary_size(max(self.absolute, self.relative)))

    def slack(self, value: arb) -> arb:
        """A little less than the width that is allowed around a value."""
        allowed = ball(self.absolute)
        if self.relative and value.is_finite():
            allowed = allowed.max(ball(min(self.relative, Fraction(1, 8))) * abs(value))
        return (allowed * 0.75).lower()

    def allows(self, value: Enclosure) -> bool:
        """Whether an enclosure is narrow enough."""
        return value.width <= self.absolute or value.width <= self.relative * abs(value).lo

    def demand(self, value: E, what: str) -> E:
        """An enclosure that is narrow enough, or the error that carries it."""
        if not self.allows(value):
            raise ToleranceError(f"{what} was enclosed in {value} only, short of the tolerance", value)
        return value

    def enclose(self, constant: Node) -> Enclosure:
        """A constant's value, well within the tolerance if that can be had."""
        value = enclose_node(constant, bits=max(DEFAULT_BITS, self.bits))
        if value.exact or (self / 64).allows(value):
            return value
        return enclose_node(constant, bits=self.bits + max(0, binary_size(abs(value).hi)))


class NeedsPrecision(Exception):
    """Rounding, rather than the method, stands in the way."""


def rising_precision(bits: int, job: Callable[[], None]) -> bool:
    """Run a job, and again with more bits each time that it asks. False if it asks for too many."""
    while True:
        try:
            with precision(bits):
                job()
        except NeedsPrecision:
            if bits >= MOST_BITS:
                return False
            bits *= 2
        else:
            return True
