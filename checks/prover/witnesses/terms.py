"""Building the terms that a model has for its values. ``kernel/models/values.py`` says what they mean."""

from collections.abc import Iterable, Sequence

from ....theory.terms import sorts
from ....theory.terms.binders import OMEGA, value_at
from ....theory.terms.logic import negation
from ....theory.terms.sorts import Sort
from ....theory.terms.tree import Expr, call, joined, num
from ...kernel.models.values import NUMBERING

THIS_OUTCOME = value_at(NUMBERING, OMEGA)


def array(rows: Sequence[Sequence[Expr]], sort: Sort) -> Expr:
    """A matrix from its rows, or a vector from rows of one entry."""

    def unit(*place: int) -> Expr:
        axes = [
            Expr("basis", num(i), sort=sorts.vector(label))
            for i, label in zip(place, sort.shape, strict=False)
        ]
        return joined("outer", axes)

    return joined("add", [x * unit(i, j) for i, row in enumerate(rows, 1) for j, x in enumerate(row, 1)])


def table(index: Expr, cases: Iterable[tuple[int, Expr]], otherwise: Expr) -> Expr:
    """A term that has the given values at some values of an index."""
    for key, value in reversed([case for case in cases if case[1] != otherwise]):
        otherwise = _cases(call("eq", index, key), value, otherwise)
    return otherwise


def listed(k: Expr, start: int, terms: Sequence[Expr]) -> Expr:
    """The k-th of some terms, numbered from a start. The first also serves before, and the last after."""
    rest = table(k, enumerate(terms[1:], start + 1), terms[-1])
    return _cases(call("le", k, start), terms[0], rest)


def _cases(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    if then.is_formula:
        return call("or", call("and", test, then), call("and", negation(test), otherwise))
    return call("piecewise", test, then, otherwise)
