"""The kernel's unfolding, put to uses on which no verdict rests."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ....theory.terms.tree import Expr
from ...kernel.goals import Rejected
from ...kernel.models.conditions import interpret
from ...kernel.models.scope import Choice, Scope
from ...kernel.models.unfolding import Unfolding
from ...kernel.problem import Point, Problem


class Generic(Scope):
    """A scope in which parameters are in general position, and nothing has to be proved."""

    def need(self, formula: Expr) -> None:
        pass

    def same(self, left: Any, right: Any) -> bool:
        return left == right


def _refuse(*_: Any) -> list[Expr]:
    raise Rejected("an extremum is not computed")


def generic(
    problem: Problem, point: Point, parameters: Mapping[str, Expr], choose: Choice | None = None
) -> Unfolding:
    """A model whose entries may mention each other, and parameters, of which some have values."""
    return interpret(problem, point, Generic({*point, *problem.definitions}, choose or _refuse), parameters)
