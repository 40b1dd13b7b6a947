"""Matrices of numbers, by their rows. A vector is a column."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

from ....theory.terms.tree import Expr, num
from ..goals import require
from .arithmetic import ONE, ZERO, add, div, mul, neg, power, scalar, sub

Matrix = tuple[tuple[Expr, ...], ...]


def built(rows: int, columns: int, entry: Callable[[int, int], Expr]) -> Matrix:
    return tuple(tuple(entry(i, j) for j in range(columns)) for i in range(rows))


def entrywise(operation: Callable[..., Any], *values: Any) -> Any:
    """An operation on numbers, or on each place of some matrices."""
    if isinstance(values[0], Expr):
        return operation(*values)
    return tuple(entrywise(operation, *parts) for parts in zip(*values, strict=True))


def flat(value: Expr | Matrix) -> list[Expr]:
    return [value] if isinstance(value, Expr) else [x for row in value for x in row]


def identity(size: int) -> Matrix:
    return built(size, size, lambda i, j: num(int(i == j)))


def transpose(a: Matrix) -> Matrix:
    return tuple(zip(*a, strict=True))


def pairing(u: Expr | Matrix, v: Expr | Matrix) -> Expr:
    """The sum of the products of the entries."""
    return add(power(x, num(2)) if x == y else mul([x, y]) for x, y in zip(flat(u), flat(v), strict=True))


def times(a: Any, b: Any) -> Any:
    """The product of numbers and matrices."""
    if isinstance(a, Expr) or isinstance(b, Expr):
        factor, other = (a, b) if isinstance(a, Expr) else (b, a)
        return entrywise(lambda x: mul([factor, x]), other)
    return tuple(tuple(pairing((row,), (column,)) for column in transpose(b)) for row in a)


def trace(a: Matrix) -> Expr:
    return add(row[i] for i, row in enumerate(a))


def _cofactor(a: Matrix, i: int, j: int) -> Expr:
    minor = det(tuple(row[:j] + row[j + 1 :] for row in a[:i] + a[i + 1 :]))
    return neg(minor) if (i + j) % 2 else minor


def det(a: Matrix) -> Expr:
    require(len(a) <= 6, "a determinant is too large")
    if not a:
        return ONE
    return add(mul([x, _cofactor(a, 0, j)]) for j, x in enumerate(a[0]) if x != ZERO)


def principal_minors(a: Matrix) -> Iterator[Expr]:
    require(len(a) <= 6, "a determinant is too large")
    for size in range(len(a)):
        for kept in combinations(range(len(a)), size + 1):
            yield det(tuple(tuple(a[i][j] for j in kept) for i in kept))


def _is_diagonal(a: Matrix) -> bool:
    return all(x == ZERO for i, row in enumerate(a) for j, x in enumerate(row) if i != j)


def eigenvalue(extreme: str, a: Matrix) -> Expr:
    """The "max" or "min" of the eigenvalues of a symmetric matrix."""
    if _is_diagonal(a):
        first, *others = (row[i] for i, row in enumerate(a))
        return scalar(extreme, first, *others) if others else first
    require(len(a) == 2, "eigenvalues are computed only for a diagonal matrix, or in dimension 2")
    legs = ((sub(a[0][0], a[1][1]), mul([num(2), a[0][1]])),)
    spread = scalar("sqrt", pairing(legs, legs))
    return div(add([trace(a), spread if extreme == "max" else neg(spread)]), num(2))


def norm(a: Matrix) -> Expr:
    """The operator norm, which of a column is the Euclidean one."""
    if len(a) == len(a[0]) == 1:
        return scalar("abs", a[0][0])
    gram = times(transpose(a), a) if len(a) >= len(a[0]) else times(a, transpose(a))
    return scalar("sqrt", eigenvalue("max", gram))


def matrix_power(a: Matrix, exponent: Expr) -> Matrix:
    size, k = len(a), exponent.number
    if _is_diagonal(a):
        return built(size, size, lambda i, j: power(a[i][i], exponent) if i == j else ZERO)
    require(exponent.op == "num" and abs(k) <= 200, "this power of a matrix is not computed")
    if k < 0:
        return matrix_power(built(size, size, lambda i, j: div(_cofactor(a, j, i), det(a))), num(-k))
    if k.denominator > 1:  # by Cayley and Hamilton. The divisor is the root's trace, which is positive
        require(k.denominator == size == 2, "a root is computed only in dimension 2")
        require(all(x.op == "num" for x in flat(a)), "a root is computed only of a rational matrix")
        shift = scalar("sqrt", det(a))
        divisor = scalar("sqrt", add([trace(a), mul([num(2), shift])]))
        root = built(2, 2, lambda i, j: div(add([a[i][j], shift]) if i == j else a[i][j], divisor))
        return matrix_power(root, num(2 * k))
    return times(a, matrix_power(a, num(k - 1))) if k else identity(size)
