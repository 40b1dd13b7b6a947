"""Lipschitz and Hoelder functions whose seminorms are known in closed form, extremal ones among them."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ....numerics.curves import U
from ....numerics.enclosure import Enclosure
from ....numerics.functions import Function, read_exponent, read_interval
from ....theory.errors import InputError
from ....theory.floats import refusing_rounded
from ....theory.notation import Expr, call, num
from .space import Space

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

EXPONENTS = tuple(map(Fraction, ("1", "1/2", "1/3", "3/4", "1/4")))
Shape = tuple[Expr, Any, list[Fraction]]
"""An expression, its seminorm, and its corners."""


def Lipschitz(interval: Any = "[-1, 1]") -> Space:
    """The Lipschitz functions on a closed interval. An example is text or SymPy in one variable."""
    return Hoelder(interval, 1)


@refusing_rounded
def Hoelder(interval: Any = "[-1, 1]", beta: Any = None) -> Space:
    """The functions on a closed interval that are Hoelder of exponent ``beta``.

    Without one, the exponent is drawn too, and an example is a pair such as ``("sqrt(abs(u))", "1/2")``.
    The draws are broken lines, cusps, powers of the distance to an even mesh, waves and parabolas.

    >>> Hoelder("[0, 4]", "1/2").read("2*sqrt(abs(u - 1))").seminorm
    Enclosure(2)
    """
    ends = read_interval(interval)
    exponent = None if beta is None else read_exponent(beta)

    def read(example: Any) -> Function:
        usual = exponent or (example.beta if isinstance(example, Function) else 1)
        source, own = example if isinstance(example, tuple) else (example, usual)
        function = Function(source, ends, own)  # without any seminorm that the example only assumes
        if exponent not in (None, function.beta):
            raise InputError(f"the exponent must be {exponent}, not {function.beta}")
        _ = function.seminorm  # refuses what is outside the class
        return function

    def strategy() -> SearchStrategy[Function]:
        from hypothesis import strategies as st

        exponents = st.sampled_from(EXPONENTS if exponent is None else [exponent])
        return exponents.flatmap(lambda beta: _functions(ends, beta))

    kind = {None: "Hoelder", 1: "Lipschitz"}.get(exponent, f"{exponent}-Hoelder")  # pyright: ignore
    return Space(f"the {kind} functions on [{ends[0]}, {ends[1]}]", strategy, read, attrgetter("rough"))


@lru_cache(64)  # Hypothesis validates each new strategy, which costs more than a draw
def _functions(interval: tuple[Any, Any], beta: Fraction) -> SearchStrategy[Function]:
    from hypothesis import strategies as st

    lo, hi = (Enclosure.of(end) for end in interval)
    margin = (hi.lo - lo.hi) / 64  # irrational ends give way to short fractions just inside them
    a = lo.lo if lo.exact else (lo.hi + margin).limit_denominator(int(64 / margin) + 1)
    b = hi.hi if hi.exact else (hi.lo - margin).limit_denominator(int(64 / margin) + 1)
    places = st.integers(-12, 12).map(lambda k: (a + b) / 2 + (b - a) * Fraction(k, 24))
    heights = st.integers(-8, 8).map(lambda k: Fraction(k, 4))
    nodes = st.dictionaries(places, heights, min_size=2, max_size=5)
    shapes = [
        places.map(lambda c: (_power(abs(_from(c)), beta), 1, [c])),
        st.integers(1, 4).map(lambda N: _teeth(a, b, 2 * N, beta)),
        nodes.map(lambda values: _broken_line(sorted(values.items()), beta)),
    ]
    if beta == 1:
        rates = st.integers(1, 12).map(lambda k: 2 * k / (b - a))
        shapes.append(st.builds(lambda c, w: (call("sin", _times(w, _from(c))), w, []), places, rates))
        shapes.append(places.map(lambda c: (_from(c) ** 2, 2 * Enclosure.max(hi - c, c - lo), [])))

    def scaled(shape: Shape, factor: Fraction, shift: Fraction) -> Function:
        expr, seminorm, corners = shape
        expr = _times(factor, expr) + shift if shift else _times(factor, expr)
        known = abs(factor) * Enclosure.of(seminorm)
        return Function(expr, interval, beta, seminorm=known, corners=corners)

    factors = st.sampled_from([*map(Fraction, ("1", "-1", "2", "1/2", "-3", "1/10", "10"))])
    return st.builds(scaled, st.one_of(shapes), factors, heights)


def _from(place: Fraction) -> Expr:
    return U - place if place > 0 else U + -place if place else U


def _times(factor: Fraction, expr: Expr) -> Expr:
    return expr if factor == 1 else factor * expr


def _power(expr: Expr, beta: Fraction) -> Expr:
    return expr if beta == 1 else expr**beta


def _teeth(a: Fraction, b: Fraction, cells: int, beta: Fraction) -> Shape:
    """The distance to an even mesh, to the power beta: what interpolation on that mesh misses most."""
    corners = [a + (b - a) * Fraction(k, 2 * cells) for k in range(2 * cells + 1)]
    return _power(call("min", *(abs(_from(knot)) for knot in corners[::2])), beta), 1, corners


def _broken_line(nodes: list[tuple[Fraction, Fraction]], beta: Fraction) -> Shape:
    """Level beyond its nodes. Its quotient is largest between two nodes, since t^beta is concave."""
    slopes = [0, *((y - v) / (x - u) for (u, v), (x, y) in pairwise(nodes)), 0]
    expr = num(nodes[0][1])
    for (x, _), (before, after) in zip(nodes, pairwise(slopes), strict=True):
        expr = expr + _times(after - before, call("max", _from(x), 0)) if after != before else expr
    quotients = (abs(y - v) / Enclosure.of(x - u) ** beta for (u, v), (x, y) in combinations(nodes, 2))
    return expr, Enclosure.max(*quotients), [x for x, _ in nodes]
