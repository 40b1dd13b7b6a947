"""Discrete probability measures with exact atoms and weights, point masses on the boundary among them."""

from __future__ import annotations

from dataclasses import astuple
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ....numerics.domains import Ball, Box, Finite, Omega, read_omega
from ....numerics.measures import Measure, read_measure
from ....theory.errors import InputError
from ....theory.scalars import read_count
from ....theory.vectors import Vector, unit_vector
from .space import Space

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

LONG = 10**12


def Measures(omega: Any = "[-1, 1]", *, d: int = 1, atoms: int = 4) -> Space:
    """The probability measures on a ball, a box or a finite set. ``d`` is the dimension of ``"ball"``.

    Draws have at most ``atoms`` atoms. An example is a ``Measure``, or a list of equally likely points.

    >>> Measures("ball", d=2).read([["3/5", "4/5"], [0, 0]])
    1/2 delta(3/5, 4/5) + 1/2 delta(0, 0)
    """
    domain, atoms = read_omega(omega, d), read_count(atoms, "the number of atoms")
    for number in _numbers(astuple(domain)):  # pyright: ignore[reportArgumentType]
        if abs(number.numerator) >= LONG:  # a draw at the edge could lie outside the set that was meant
            raise InputError(f'{float(number)} in Omega looks rounded; give short fractions, like "1/3"')

    def read(example: Any) -> Measure:
        measure = read_measure(example, domain.dimension).exact()
        domain.require_measure(measure)
        return measure

    return Space(
        f"the probability measures on {domain}", lambda: _measures(domain, atoms), read, Measure.rough
    )


def _numbers(nested: Any) -> list[Fraction]:
    return [x for part in nested for x in _numbers(part)] if isinstance(nested, tuple) else [nested]


@lru_cache(64)
def _measures(omega: Omega, atoms: int) -> SearchStrategy[Measure]:
    from hypothesis import strategies as st

    return st.dictionaries(_points(omega), st.integers(1, 12), min_size=1, max_size=atoms).map(_normalised)


def _normalised(masses: dict[Vector, int]) -> Measure:
    return Measure(list(masses), [Fraction(mass, sum(masses.values())) for mass in masses.values()])


def _points(omega: Omega) -> SearchStrategy[Vector]:
    from hypothesis import strategies as st

    if isinstance(omega, Finite):
        return st.sampled_from(omega.points)
    shares = st.sampled_from([1, 2, 12, 97]).flatmap(
        lambda n: st.integers(-n, n).map(lambda k: Fraction(k, n))
    )
    vectors = st.tuples(*[shares] * omega.dimension)
    if isinstance(omega, Box):
        sides = list(zip(omega.lo, omega.hi, strict=True))
        return vectors.map(
            lambda v: tuple((a + b + t * (b - a)) / 2 for t, (a, b) in zip(v, sides, strict=True))
        )
    assert isinstance(omega, Ball)

    def point(v: Vector) -> Vector:
        """The first share is a signed radius, and the rest choose a direction."""
        direction = unit_vector((Fraction(0), *v[1:]), 0)
        return tuple(c + omega.radius * v[0] * x for c, x in zip(omega.centre, direction, strict=True))

    return vectors.map(point)
