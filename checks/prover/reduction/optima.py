"""Guesses at where a formula is largest or least. Nothing relies on them."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from ....theory.terms.binders import contains, parameter_of, value_at
from ....theory.terms.logic import conjuncts
from ....theory.terms.sorts import NUMBER
from ....theory.terms.tree import Expr, call, joined, num
from ...kernel.derivatives import derivative
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP, ZERO, Atom, Poly, canonical
from ...kernel.normal_form.structure import Linear, as_term
from ...kernel.theorems.forms import with_body
from ..solving import bounds_from, collect, roots
from .shapes import written


def optima(context: Context, x: Expr, where: Expr, body: Expr) -> Iterator[Expr]:
    """The stationary points of a term in x, and then the points on the edge of a set where it may peak."""
    inside = context.assume(member := contains(where, x))
    with suppress(*GIVES_UP):
        yield from stationary_points(inside, x, inside.form(body))
    with suppress(*GIVES_UP):
        if x.sort == NUMBER:
            yield from ends(context, x, member)
        elif x.sort.name == "vector":
            yield from _on_spheres(inside, x, member, body)


def stationary_points(context: Context, x: Expr, poly: Poly) -> Iterator[Expr]:
    """For a vector, the one of the quadratic part."""
    if x.sort == NUMBER:
        slope = derivative(context, poly, x.name)
        yield from (
            written(canonical(root)) for root, _ in itertools.islice(roots(context, slope, x.name), 3)
        )
    elif x.sort.name == "vector":
        square, direction = _quadratic_part(x, poly)
        if square is not None and direction is not None:
            scaled = direction / square if square.sort == NUMBER else square**-1 * direction
            yield as_term(Linear(context).combination(scaled / -2), x.sort)


def ends(context: Context, x: Expr, member: Expr) -> list[Expr]:
    """The numbers between which a formula keeps x."""
    return [bound.args[1] for part in conjuncts(member) for bound in bounds_from(context, part, x.name)]


def plain_points(context: Context, x: Expr, where: Expr) -> list[Expr]:
    """Points that may show that a set is not empty."""
    member = contains(where, x)
    if x.sort == NUMBER:
        limits = ends(context, x, member)
        inner = [(limits[0] + limits[1]) / 2] if len(limits) > 1 else [a + k for a in limits for k in (1, -1)]
        return [*limits, num(0), num(1), *inner]
    return [*(centre for centre, _ in _balls(context, x, member)), Expr("zero", sort=x.sort)] * bool(
        x.sort.shape
    )


def _quadratic_part(x: Expr, poly: Poly) -> tuple[Expr | None, Expr | None]:
    """The number or matrix A and the vector b in the terms <x, A x> + <b, x> of a form."""
    squares, directions = [], []
    for row, c in collect(poly, lambda atom: x.name in atom.expr.variables).items():
        if len(row) != 1 or row[0][1] != 1 or (product := row[0][0].expr).op != "inner":
            continue
        u, v = product.args
        factors = v.args if v.op == "mul" else (v,)
        if u == x and x.name not in v.variables:
            directions.append(written(c) * v)
        elif (
            factors[-1] == x
            and len(factors) < 3
            and x.name not in joined("mul", [*factors[:-1]], num(1)).variables
        ):
            weight = joined("mul", [written(c), *factors[:-1]])
            if u == x:
                squares.append(weight)
            elif x.name not in u.variables:
                directions.append((call("transpose", weight) if weight.sort.shape else weight) * u)
    if len({square.sort for square in squares}) > 1:
        squares = [
            a if a.sort.shape else a * Expr("identity", sort=max(b.sort for b in squares if b.sort.shape))
            for a in squares
        ]
    zero = Expr("zero", sort=x.sort)
    return joined("add", squares) if squares else None, joined("add", directions, zero)


def _balls(context: Context, x: Expr, member: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The centre and radius of each bound on a distance from x."""
    for part in conjuncts(member):
        if part.op in ("le", "lt", "eq"):
            size, radius = part.args
            if size.op == "pow" and size.args[1] == num(2):
                size, radius = size.args[0], call("sqrt", radius)
            if size.op == "norm":
                words = Linear(context).combination(x - size.args[0])
                if (Atom.leaf(x), False) not in itertools.chain(*words):
                    yield as_term(words, x.sort), radius


def _on_spheres(context: Context, x: Expr, member: Expr, body: Expr) -> Iterator[Expr]:
    """The two points of a sphere on the line along which the body changes."""
    for centre, radius in _balls(context, x, member):
        for direction in itertools.islice(_directions(context, x, body.substitute({x.name: x + centre})), 2):
            if context.form(length := call("norm", direction)) != ZERO:
                yield from (centre + sign * radius / length * direction for sign in (1, -1))


def _directions(context: Context, x: Expr, body: Expr) -> Iterator[Expr]:
    """The vector that x is paired with in each inner product or norm, or sum or expectation of them."""
    for node in (node for node in body.nodes() if x.name in node.variables):
        if node.op in ("inner", "norm"):
            yield from filter(
                None, _quadratic_part(x, context.form(node**2 if node.op == "norm" else node))[1:]
            )
        elif node.op == "integral" and node.sort == NUMBER:
            k = parameter_of(node.args[1], context.variables | body.variables)
            direction = _quadratic_part(x, context.form(value_at(node.args[1], k)))[1]
            yield from [with_body(node, k, direction)] if direction is not None else []
