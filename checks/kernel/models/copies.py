"""Infinitely many independent terms, on a finite space.

If a model has the entry :data:`COPIES`, its random sequences have their own terms from 1 to that number. At
each other index their terms are a copy of their first ones, which is independent of all else. A formula can
be unfolded if it uses none of the copies, or only their law.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ....theory.terms.binders import parameter_of, value_at
from ....theory.terms.sorts import OUTCOME, is_random
from ....theory.terms.tree import TRUE, Expr, num
from ..goals import Rejected, require
from .arithmetic import ONE
from .scope import Function
from .unfolding import Unfolding
from .values import COPIES


def value_with_copies(unfolding: Unfolding, formula: Expr) -> Expr:
    """The value of a hypothesis or a claim, with its definitions written out."""
    scope, nodes = unfolding.scope, formula.nodes(under_binders=True)
    random = {node for node in nodes if node.op == "var" and is_random(node.sort)}
    sequences = {x for x in random if x.sort.name == "sequence"}
    require(
        all(x.sort.parts[1].parts[:1] == (OUTCOME,) for x in sequences), "only random variables are copied"
    )

    def copy(first: Function) -> Function:
        if formula.op == "mutually_independent" and formula.args[0] in sequences:
            return lambda _: first(0)  # like a constant, a copy is independent of the rest
        if random == sequences and _is_about_one_law(formula, sequences):
            return first
        raise Rejected("a formula uses a term that the model only has as a copy")

    def term(own: Function) -> Callable[[Expr], Any]:
        def at(k: Expr) -> Any:
            last = num(scope.dimensions[COPIES])
            if TRUE in (scope.compare("lt", k, ONE), scope.compare("gt", k, last)):
                return copy(own(ONE))
            require(k.op == "num", "a term may or may not be a copy")
            return own(k)

        return at

    view = Unfolding(scope, unfolding.terms)  # nothing that it remembers may serve another formula
    view.domains = unfolding.domains
    view.named = unfolding.named | {x.name: term(unfolding.value(x)) for x in sequences}
    return view.value(formula)


def _is_about_one_law(formula: Expr, sequences: set[Expr]) -> bool:
    """Whether it speaks of each index, and there only of the terms at that index, or of two terms' laws."""
    if formula.op != "forall" or formula.args[0].op != "range" or formula.args[1].op != "lambda":
        return False
    k = parameter_of(formula.args[1], formula.variables)
    body = value_at(formula.args[1], k)
    if any(x.name in formula.args[0].variables for x in sequences):
        return False
    if body.op == "same_law":
        return all(x.op == "apply" and x.args[0] in sequences and x.args[1] in (k, ONE) for x in body.args)
    terms = {value_at(x, k): Expr("var", name="#", sort=x.sort.parts[1]) for x in sequences}
    return body.replace(terms).variables.isdisjoint(x.name for x in sequences)
