"""Exact tail probabilities and covering numbers of a few functions on a few points, for Lemmas 6 to 8."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ....theory.errors import InputError
from ...deadline import checkpoint

Row = tuple[Fraction, ...]


@dataclass(frozen=True)
class FiniteClass:
    """Functions on a finite probability space, each given by its values.

    >>> half = Fraction(1, 2)
    >>> coin = FiniteClass((half, half), ((Fraction(0), Fraction(1)),))
    >>> coin.probability(3, lambda means: means[0] > half)
    Fraction(1, 2)
    """

    weights: Row
    functions: tuple[Row, ...]

    def __post_init__(self) -> None:
        if sum(self.weights) != 1 or min(self.weights) <= 0:
            raise InputError("the weights of a probability space must be positive and add up to 1")
        if not self.functions or any(len(values) != len(self.weights) for values in self.functions):
            raise InputError("a class needs at least one function, with a value at each point")

    def __str__(self) -> str:
        rows = ("(" + ", ".join(map(str, row)) + ")" for row in (self.weights, *self.functions))
        return f"weights {next(rows)}, values {', '.join(rows)}"

    def moments(self, order: int) -> Row:
        """The expectation of this power of each function."""
        return tuple(
            sum((weight * value**order for weight, value in zip(self.weights, row, strict=True)), Fraction(0))
            for row in self.functions
        )

    @property
    def deviation(self) -> Fraction:
        """The farthest that any function strays from its mean."""
        pairs = zip(self.functions, self.moments(1), strict=True)
        return max(abs(value - mean) for row, mean in pairs for value in row)

    def covering_number(self, radius: Fraction) -> int:
        """The fewest members whose closed balls in the sup norm cover the class."""

        def near(f: Row, g: Row) -> bool:
            return all(abs(a - b) <= radius for a, b in zip(f, g, strict=True))

        return next(
            size
            for size in itertools.count(1)
            for centres in itertools.combinations(self.functions, size)
            if all(any(near(f, centre) for centre in centres) for f in self.functions)
        )

    def probability(self, size: int, event: Callable[[Sequence[Fraction]], bool]) -> Fraction:
        """The chance that the functions' means over an independent sample of this size lie in the event."""
        scale = math.lcm(*(weight.denominator for weight in self.weights))
        shares = [int(weight * scale) for weight in self.weights]
        unit = math.lcm(*(value.denominator for row in self.functions for value in row))
        rows = [[int(value * unit) for value in row] for row in self.functions]
        total = 0
        for counts, ways in _samples(size, shares):
            if event([Fraction(sum(map(int.__mul__, counts, row)), size * unit) for row in rows]):
                total += ways
        return Fraction(total, scale**size)


def _samples(size: int, shares: Sequence[int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """How often each point may be drawn, with that outcome's term of ``sum(shares) ** size``."""
    first, *rest = shares
    if not rest:
        yield (size,), first**size
        return
    checkpoint()
    for count in range(size + 1):
        ways = math.comb(size, count) * first**count
        for counts, others in _samples(size - count, rest):
            yield (count, *counts), ways * others
