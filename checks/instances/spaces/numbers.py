"""Exact numbers drawn from a domain."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from ....numerics.enclosure import enclose
from ....theory.notation import Domain

INTEGER_REACH = 1000  # an unbounded integer is often the size of something that the body builds
DECADES = 6
DENOMINATOR = 1000


def numbers(domain: Domain, earlier: Mapping[str, Any]) -> st.SearchStrategy[Fraction | int]:
    """Numbers between the domain's ends, which may depend on the values drawn earlier.

    An open end may be drawn too: the caller checks the domain's conditions in any case.
    """
    lo, hi = (
        None if end is None else enclose(end.substitute({name: earlier[name] for name in end.variables}))
        for end in (domain.lo, domain.hi)
    )
    least, most = (None if lo is None else lo.hi), (None if hi is None else hi.lo)
    if domain.integer:
        least = None if least is None else math.floor(least) + 1 if domain.lo_open else math.ceil(least)
        most = None if most is None else math.ceil(most) - 1 if domain.hi_open else math.floor(most)
    if least is not None and most is not None:
        if least > most:
            return st.nothing()
        if domain.integer:
            return st.integers(int(least), int(most))
        return _shares(domain.lo_open, domain.hi_open).map(lambda share: least + share * (most - least))
    if domain.integer:
        sizes = st.integers(0, 12) | st.integers(0, 60) | st.integers(0, INTEGER_REACH)
    else:
        decades = st.integers(0, 1) | st.integers(-DECADES, DECADES)
        without_zero = domain.lo_open if least is not None else most is not None and domain.hi_open
        sizes = st.builds(lambda share, k: share * Fraction(10) ** k, _shares(without_zero, False), decades)
    if least is not None:
        return sizes.map(lambda size: least + size)
    if most is not None:
        return sizes.map(lambda size: most - size)
    return st.builds(lambda size, sign: size * sign, sizes, st.sampled_from([1, -1]))


@st.composite
def _shares(draw: st.DrawFn, without_zero: bool, without_one: bool) -> Fraction:
    """Fractions of [0, 1], which shrink toward small denominators."""
    denominator = draw(st.integers(1 + (without_zero and without_one), DENOMINATOR))
    return Fraction(draw(st.integers(int(without_zero), denominator - without_one)), denominator)
