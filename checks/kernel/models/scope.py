"""The state of an unfolding: what is supposed at the moment, and what has been left to prove."""

from __future__ import annotations

import operator
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from ....theory.terms.binders import fresh
from ....theory.terms.sorts import NUMBER, Sort
from ....theory.terms.tree import FALSE, TRUE, Expr
from ..goals import Rejected, require
from ..normal_form.context import Context
from ..normal_form.laws import is_scalar
from ..points import is_true
from .arithmetic import connective
from .matrices import built, flat

Function = Callable[[Any], Any]
Choice = Callable[[str, Sequence[Expr], Expr, Expr], Sequence[Expr]]
"""From "max" or "min", variables, a condition on them and a term: a slack, and the coordinates of points."""


class Undefined(ArithmeticError):
    """A term that is reached has no value in the model."""

    def __init__(self, node: Expr) -> None:
        super().__init__("a term has no value")
        self.node = node


class Divergent(Undefined):
    """That term is a series or an integral."""


class Scope:
    """Outside all guards, a term is a constant. Under them it may mention the variables that they opened."""

    def __init__(self, taken: Container[str], choose: Choice) -> None:
        self.choose, self._taken, self._count = choose, taken, 0
        self.dimensions: dict[str, int] = {}
        self.weights: list[Expr] = []
        """The probability of each outcome."""
        self.window: tuple[int, int] | None = None
        """The indices between which a sequence may change its formula. It only guides how ranges are cut."""
        self.is_explicit = False
        """Whether no function is unknown. A sum of unknowns is taken to exist, and never diverges."""
        self.guards: tuple[Expr, ...] = ()
        self.facts: list[Expr] = []
        """Bounds on the terms that stand for what is not computed. They hold whatever the variables are."""
        self.needs: list[tuple[tuple[Expr, ...], Expr]] = []
        """Formulas that must be true, each under its guards, for the unfolding to be right."""
        self._context = Context()

    @contextmanager
    def given(self, guard: Expr, *, opens: bool = False) -> Iterator[None]:
        """Suppose a formula. With ``opens``, new variables are in play even if it says nothing of them."""
        before = self.guards
        self.guards += (guard,) if opens or guard != TRUE else ()
        try:
            yield
        finally:
            self.guards = before

    @property
    def context(self) -> Context:
        context = self._context
        for guard in self.guards:
            context = context.assume(guard)
        return context

    def need(self, formula: Expr) -> None:
        require(formula != FALSE, "the model fails a condition")
        if formula != TRUE and (self.guards, formula) not in self.needs:
            self.needs.append((self.guards, formula))

    def defined_if(self, formula: Expr, node: Expr) -> None:
        """The node has a value only if the formula is true."""
        if formula == FALSE and not self.guards:
            raise Undefined(node)
        self.need(formula)

    def variable(self, sort: Sort = NUMBER) -> Expr:
        self._count += 1
        return fresh(f"z{self._count}", self._taken, sort)

    def unknown(self, sort: Sort) -> Any:
        """A number, a vector or a matrix whose entries are new variables."""
        require(sort == NUMBER or sort.shape, f"a model cannot range over every {sort}")
        return built(*self.size(sort), lambda *_: self.variable()) if sort.shape else self.variable()

    def size(self, sort: Sort) -> tuple[int, int]:
        require(self.dimensions.keys() >= set(sort.shape), "a dimension has no value")
        rows, columns, *_ = *(self.dimensions[label] for label in sort.shape), 1
        return rows, columns

    def compare(self, op: str, left: Any, right: Any) -> Expr:
        """A comparison of numbers, or an equation of matrices. It is settled if that is plain."""
        if not isinstance(left, Expr):
            parts = (self.compare(op, x, y) for x, y in zip(flat(left), flat(right), strict=True))
            return connective("and" if op == "eq" else "or", parts)
        formula = Expr(op, left, right)
        if left == right or left.op == right.op == "num":
            truth = getattr(operator, op)(left.number, right.number)
        elif is_constant(left) and is_constant(right):
            truth = is_true(formula)
        else:
            truth = self.context.truth(formula) if self.guards else None
        return formula if truth is None else TRUE if truth else FALSE

    def same(self, left: Any, right: Any) -> bool:
        """Whether two values are equal, which must be plain."""
        if left == right or (isinstance(left, Expr) and {left, right} == {TRUE, FALSE}):
            return left == right
        if (equal := self.compare("eq", left, right)) not in (TRUE, FALSE):
            raise Rejected("two values cannot be told apart")
        return equal == TRUE


@lru_cache(maxsize=1 << 12)
def is_constant(term: Expr) -> bool:
    """Whether it is a closed form with no variable."""
    return not term.variables and is_scalar(term) and all(map(is_constant, term.args))
