"""The set that a variable of a claim in function form ranges over."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Space:
    """A set of exact values, with the means to draw them, read them and approximate them."""

    description: str
    strategy: Callable[[], SearchStrategy[Any]]
    """Gives a Hypothesis strategy that draws members only."""
    read: Callable[[Any], Any] = _same
    """Turns an example as written into an exact value, and raises ``InputError`` if it is no member."""
    rough: Callable[[Any], Any] = _same
    """Turns an exact value into the floats on which the search runs."""

    def __str__(self) -> str:
        return self.description
