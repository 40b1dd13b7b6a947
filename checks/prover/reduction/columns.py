"""The candidates of a scene as the columns of a linear program, with their products and their averages.

An average of a pointwise fact is formal: each product of atoms that depends on the bound variable becomes an
atom for its integral, whether or not that exists. A link ties each integral that is written to those atoms.
They cancel from any solution, which therefore speaks of written integrals alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from ....theory.terms import sorts
from ....theory.terms.logic import INEQUALITIES, NEGATIVE, POSITIVE
from ....theory.terms.tree import Expr, var
from ...kernel.normal_form.context import Context
from ...kernel.normal_form.polynomials import GIVES_UP, ONE, ZERO, Atom, Monomial, Poly, total
from ...kernel.theorems.forms import pairing
from ..solving import collect
from .derivation import Candidate
from .scene import Average, Scene
from .shapes import as_poly, form_with_cases, has_roots, is_unknown, margin, signs_of
from .sources.conditioning import centred

_MOST_PRODUCTS = 120


@dataclass(frozen=True)
class Column:
    """A form that is not negative, or is 0. With no candidate and no average, its sign is evident."""

    poly: Poly
    is_equation: bool
    cost: float
    candidate: Candidate | None = None
    average: Average | None = None
    link: tuple[Expr, Expr] | None = None
    """A coefficient and an integral, if the form is their product less its formal expansion."""
    constant: Poly = ZERO
    """The multiple of the average's mass that is in the form."""
    pointwise: Column | None = None
    """The column at a point of which this is the average."""
    factor: Poly = ONE
    """By what all of that has been multiplied."""
    given: Expr | None = None
    """A sigma-algebra, if the form is the average of something whose mean given that is 0."""

    def times(self, factor: Poly) -> Column:
        return replace(self, poly=self.poly * factor, factor=self.factor * factor, cost=self.cost + 1.5)


def rows_of(poly: Poly, varying: frozenset[str] = frozenset()) -> dict[Monomial, Poly]:
    """The coefficient of each product of unknowns."""
    return collect(poly, lambda atom: is_unknown(atom) or not varying.isdisjoint(atom.expr.variables))


def columns_of(
    scene: Scene, targets: Sequence[Poly], *, nonlinear: bool, varying: frozenset[str] = frozenset()
) -> list[Column]:
    """``varying`` are the variables that will be averaged over."""
    context, columns = scene.context, []
    for candidate in scene.comparisons:
        formula = candidate.formula
        with suppress(*GIVES_UP):
            if formula.op != "ne" and (poly := margin(context, formula)).constant is None:
                columns.append(Column(poly, formula.op == "eq", candidate.cost, candidate))
                columns += _squared(context, columns[-1], formula) if nonlinear else []
    for average in scene.averages():
        with suppress(*GIVES_UP):
            polys = [*targets, *(column.poly for column in columns)]
            columns += list(_averaged(scene, average, polys, nonlinear=nonlinear, varying=varying))
    if nonlinear:
        columns += _products(scene, targets, columns, varying)
    rows = dict.fromkeys(
        row for poly in (*targets, *(c.poly for c in columns)) for row in rows_of(poly, varying) if row
    )
    return columns + [column for row in rows for column in _signed(context, row)]


def _signed(context: Context, row: Monomial) -> list[Column]:
    signs = signs_of(context, row)
    return [
        Column(as_poly(row) * sign, False, 0.05)
        for sign, bad in ((1, NEGATIVE), (-1, POSITIVE))
        if not signs & bad
    ]


def _squared(context: Context, column: Column, formula: Expr) -> list[Column]:
    """A comparison of roots or absolute values, times the sum of its sides, or times the absolute value."""
    sizes = [Poly.power(atom) for atom in column.poly.atoms if atom.op == "abs" and is_unknown(atom)]
    if not has_roots(column.poly) and not sizes:
        return []
    both = form_with_cases(context, formula.args[0] + formula.args[1])
    signed = formula.op not in INEQUALITIES or not context.signs(both) & NEGATIVE
    return [column.times(factor) for factor in [both] * signed + sizes[:1]] if column.cost < 2.2 else []


def _quotient(row: Monomial, part: Monomial) -> Monomial | None:
    powers = dict(row)
    if part == row or not all(0 < e / powers.get(atom, -e) <= 1 for atom, e in part):
        return None
    taken = dict(part)
    return tuple((atom, e - taken.get(atom, 0)) for atom, e in row if e != taken.get(atom))


def _products(
    scene: Scene, targets: Sequence[Poly], columns: list[Column], varying: frozenset[str]
) -> list[Column]:
    """Each column times whatever turns one of its products of unknowns into one that is needed."""
    context, found = scene.signed, {}
    parts = [
        (column, [row for row in rows_of(column.poly, varying) if row])
        for column in columns
        if column.cost < 3
    ]
    by_atom: dict[Atom, list[tuple[Column, Monomial]]] = {}
    for column, rows in parts:
        for row in rows:
            by_atom.setdefault(row[0][0], []).append((column, row))
    pending = [row for poly in targets for row in rows_of(poly, varying)] + [
        row for _, rows in parts for row in rows
    ]
    seen: set[Monomial] = set()
    for row in pending:
        if row in seen or len(found) >= _MOST_PRODUCTS or sum(abs(e) for _, e in row) > 4:
            continue
        seen.add(row)
        for column, part in (pair for atom, _ in row for pair in by_atom.get(atom, ())):
            if (rest := _quotient(row, part)) is None or (id(column), rest) in found:
                continue
            signs = signs_of(context, rest)
            if column.is_equation or not signs & NEGATIVE or not signs & POSITIVE:
                scene.state.spend(0.05)
                found[id(column), rest] = product = column.times(
                    as_poly(rest) * (-1 if signs & NEGATIVE and not signs & POSITIVE else 1)
                )
                pending += rows_of(product.poly, varying)
    return list(found.values())


def _averaged(
    scene: Scene, average: Average, polys: list[Poly], *, nonlinear: bool, varying: frozenset[str]
) -> Iterator[Column]:
    inner, name = average.scene, average.x.name
    mark = var(f"∫{average.number}{name}", sorts.function(sorts.NUMBER, sorts.NUMBER))

    @cache
    def integral(row: Monomial) -> Poly:
        return Poly.power(Atom.leaf(Expr("apply", mark, as_poly(row).expr)))

    def formal(poly: Poly) -> tuple[Poly, Poly]:
        parts = collect(poly, lambda atom: name in atom.expr.variables)
        constant = parts.pop((), ZERO)
        return total(c * integral(row) for row, c in parts.items()) + constant * average.mass, constant

    def links(polys: list[Poly]) -> Iterator[tuple[Poly, Column]]:
        for pair in average.functionals(polys):
            if pair not in linked:
                linked.add(pair)
                body = form_with_cases(inner.context, pairing(pair[0], average.body(pair[1])))
                expansion, constant = formal(body)
                value = scene.context.form(pairing(*pair))
                # An integral as the coefficient would bring a mean into the pointwise goal.
                cost = 1.5 if pair[0].op == "integral" else 0.3
                yield (
                    body,
                    Column(value - expansion, True, cost, average=average, link=pair, constant=-constant),
                )

    linked: set[tuple[Expr, Expr]] = set()
    first = list(links(polys))
    bodies = [body for body, _ in first]
    noise = list(centred(average, bodies))
    pointwise = columns_of(
        inner, bodies + [poly for poly, _ in noise], nonlinear=nonlinear, varying=varying | {name}
    )
    for poly, known in dict.fromkeys([*noise, *centred(average, (column.poly for column in pointwise))]):
        poly, constant = formal(poly)
        yield Column(poly, True, 1.5, average=average, constant=constant, given=known)
    pointwise = [
        column for column in pointwise if any(name in atom.expr.variables for atom in column.poly.atoms)
    ]
    yield from (column for _, column in (*first, *links([column.poly for column in pointwise])))
    for column in pointwise:
        poly, constant = formal(column.poly)
        yield Column(
            poly, column.is_equation, column.cost + 0.1, average=average, constant=constant, pointwise=column
        )
