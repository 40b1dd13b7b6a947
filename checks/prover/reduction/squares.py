"""A quadratic form in vectors, as a sum of squared norms: Lagrange's reduction."""

from __future__ import annotations

from ....theory.terms.tree import Expr, joined
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import HALF, ONE, ZERO, Monomial, Poly, canonical
from .columns import rows_of
from .elimination import is_zero
from .matrices.words import halves
from .shapes import written


def is_gram(row: Monomial) -> bool:
    """Whether a product of unknowns is one inner product."""
    return len(row) == 1 and row[0][1] == 1 and row[0][0].expr.op == "inner"


def completed_squares(context: Context, poly: Poly) -> list[tuple[Poly, Expr]] | None:
    """Weights and vectors whose squared norms make up the inner products in a form."""
    matrix: dict[Expr, dict[Expr, Poly]] = {}
    products = {row[0][0].expr: c for row, c in rows_of(poly).items() if is_gram(row) and not is_zero(c)}
    cuts = {product: halves(context, product) for product in products}
    squared = {u for options in cuts.values() for u, v in options if u == v}
    for product, c in products.items():
        u, v = max(cuts[product], key=lambda pair: (pair[0] == pair[1], squared.issuperset(pair)))
        matrix.setdefault(u, {})[v] = matrix.setdefault(v, {})[u] = c if u == v else c * HALF
    squares = []
    while matrix := {u: row for u, row in matrix.items() if row}:
        pivots = [u for u in matrix if u in matrix[u]]
        if not pivots:
            return None
        u = min(pivots, key=lambda u: (context.signs(matrix[u][u]).bit_count(), matrix[u][u].expr.size))
        row = matrix.pop(u)
        inverse = context.power(pivot := row.pop(u), -1)
        ratios = {v: canonical(c * inverse) for v, c in row.items()}
        squares.append(
            (pivot, joined("add", [u, *(v if c == ONE else written(c) * v for v, c in ratios.items())]))
        )
        for v, c in row.items():
            del matrix[v][u]
            for w, ratio in ratios.items():
                matrix[v][w] = canonical(matrix[v].get(w, ZERO) - c * ratio)
                if is_zero(matrix[v][w]):
                    del matrix[v][w]
    return squares
