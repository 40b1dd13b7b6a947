"""Linear equations whose coefficients are normal forms."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from ....theory.terms.tree import Expr
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import ZERO, Poly, canonical, factored
from ...kernel.normal_form.structure import Linear

Key = TypeVar("Key", bound=Hashable)


def is_zero(poly: Poly) -> bool:
    return poly == ZERO or (
        len(poly.terms) > 1 and any(atom.op == "base" for atom in poly.atoms) and not factored(poly)[0]
    )


def solve(
    context: Context, target: Mapping[Key, Poly], columns: Sequence[Mapping[Key, Poly]]
) -> list[Poly] | None:
    """Weights that combine some columns into a target, by Gauss-Jordan elimination. One that is free is 0."""
    keys = dict.fromkeys(key for vector in (target, *columns) for key in vector)
    last = len(columns)
    rows = [{j: vector[key] for j, vector in enumerate((*columns, target)) if key in vector} for key in keys]
    pivots: dict[int, dict[int, Poly]] = {}
    while options := [
        (len(c.terms) + len(c.atoms), len(row), i, j)
        for i, row in enumerate(rows)
        for j, c in row.items()
        if j != last
    ]:
        _, _, i, j = min(options)
        inverse = context.power(rows[i][j], -1)
        pivot = {k: canonical(c * inverse) for k, c in rows.pop(i).items() if k != j}
        for row in (*rows, *pivots.values()):
            if (factor := row.pop(j, None)) is not None:
                for k, c in pivot.items():
                    row[k] = canonical(row.get(k, ZERO) - factor * c)
                    if is_zero(row[k]):
                        del row[k]
        pivots[j] = pivot
    if any(rows):
        return None
    return [pivots.get(j, {}).get(last, ZERO) for j in range(last)]


def represented(context: Context, vector: Expr, others: Sequence[Expr]) -> list[Poly] | None:
    """A vector or a matrix as a combination of others."""
    linear = Linear(context)
    target, columns = linear.combination(vector), [linear.combination(other) for other in others]
    if not target.keys() <= {word for column in columns for word in column}:
        return None
    return solve(context, target, columns)
