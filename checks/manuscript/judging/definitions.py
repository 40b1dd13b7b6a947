"""Equations that name something, and writing them out."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from ....theory.terms.binders import bind, contains, parameter_of, reduced, value_at
from ....theory.terms.definedness import requirements
from ....theory.terms.sorts import SortError
from ....theory.terms.tree import TRUE, Expr
from ...kernel.normal_form.context import Context
from ...prover.reduction.shapes import spine


@dataclass(frozen=True)
class Definition:
    """``head = value``. A function may be so defined only where its first arguments pass a test."""

    head: Expr
    value: Expr
    test: Expr = TRUE
    tested: int = 0
    """How many arguments the test takes."""

    def written_out(self, formula: Expr, context: Context) -> Expr:
        """The formula without the head, or as it is if some argument may fail the test."""
        if self.head.name not in formula.variables or (self.tested and not self._covers(formula, context)):
            return formula
        try:
            return _substituted(formula, self.head, self.value)
        except SortError:  # a formula is no sequence, to be called increasing or independent
            return formula

    def _covers(self, formula: Expr, context: Context) -> bool:
        def requirement(node: Expr) -> Expr | None:
            head, arguments = spine(node)
            is_use = head == self.head and len(arguments) == self.tested
            return value_at(self.test, *arguments) if is_use else None

        for node in formula.nodes(under_binders=True):
            for head, arguments in map(spine, node.args[node.op == "apply" :]):
                if head == self.head and len(arguments) < self.tested:
                    return False
        needs = requirements(formula, taken=lambda: context.variables, rule=requirement)
        return all(context.truth(need) or context.assume(*guards).truth(need) for guards, _, need in needs)


@lru_cache(maxsize=1 << 10)
def _substituted(formula: Expr, head: Expr, value: Expr) -> Expr:
    new = {head: value}
    for node in formula.nodes(under_binders=True):
        if node != head:
            new[node] = node.with_args([new[arg] for arg in node.args])
    return reduced(new[formula])


@lru_cache(maxsize=1 << 12)
def definition_in(formula: Expr) -> Definition | None:
    """If it has the form ``y = t``, or ``f(x) = t`` for all x of a set, where t does not mention the name."""
    parameters, tests, taken = [], [], formula.variables
    while formula.op == "forall":
        x = parameter_of(formula.args[1], taken)
        parameters.append(x)
        tests.append(contains(formula.args[0], x))
        formula, taken = value_at(formula.args[1], x), taken | {x.name}
    if formula.op != "eq":
        return None
    (head, arguments), value = spine(formula.args[0]), formula.args[1]
    test = Expr("and", *(each for each in tests if each != TRUE))
    if head.op != "var" or head in parameters or head.name in value.variables | test.variables:
        return None
    if len(arguments) != len(parameters) or set(arguments) != set(parameters):
        return None
    tested = max((place + 1 for place, x in enumerate(arguments) if x.name in test.variables), default=0)
    if not tested and test != TRUE:
        return None
    for place, x in reversed([*enumerate(arguments)]):
        value, test = bind(x, value), bind(x, test) if place < tested else test
    return Definition(head, value, test, tested)
