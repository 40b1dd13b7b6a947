"""Lemma 2's mesh, its difference operator and its spline."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..scalars import read_count


def knot(i: int, N: int) -> Fraction:
    """The mesh point t_i, counted from 1 as in the paper."""
    return Fraction(i - 2 - N, N)


def mesh(N: int) -> list[Fraction]:
    """The 2N + 3 points t_i: those of [-1, 1] at spacing 1/N, and one more on each side.

    >>> [str(t) for t in mesh(2)]
    ['-3/2', '-1', '-1/2', '0', '1/2', '1', '3/2']
    """
    N = read_count(N, "N")
    return [knot(i, N) for i in range(1, 2 * N + 4)]


def L_N(zeta: Sequence[Any]) -> list[Any]:
    """Equation (4.2): the 2N + 3 second differences of 2N + 1 values that are continued by zeros.

    >>> L_N([1, 0, 1])
    [1, -2, 2, -2, 1]
    """
    if len(zeta) < 3 or len(zeta) % 2 == 0:
        raise InputError(f"L_N takes 2N + 1 values with N >= 1, not {len(zeta)}")
    padded = [0, 0, *zeta, 0, 0]
    return [padded[i] - 2 * padded[i + 1] + padded[i + 2] for i in range(len(zeta) + 2)]


def relu_sum(g: Callable[[Any], Any], N: int, B: Any, u: Any, maximum: Callable[[Any, int], Any]) -> Any:
    """Equation (4.1) term by term, in the arithmetic whose maximum this is."""
    knots = [B * t for t in mesh(N)]
    weights = L_N([g(t) for t in knots[1:-1]])
    return sum(N * w / B * maximum(u - t, 0) for w, t in zip(weights, knots, strict=True))


def L_t(g: Callable[[Any], Any], N: int, B: Any = 1, u: Any = None) -> Any:
    """Equation (4.1): the spline of g on [-B, B], as a SymPy sum of ReLUs in ``u``.

    >>> L_t(lambda u: u**2, 1).subs("u", Fraction(1, 2))
    1/2
    """
    import sympy

    u = sympy.Symbol("u") if u is None else u
    return relu_sum(g, N, sympy.sympify(B, strict=True), u, sympy.Max)
