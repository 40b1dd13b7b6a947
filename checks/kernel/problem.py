"""A claim with its variables, hypotheses and definitions, as terms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...theory.caching import cached_property
from ...theory.errors import InputError
from ...theory.terms.binders import parameter_of, reduced, value_at
from ...theory.terms.sorts import DIMENSION, NUMBER
from ...theory.terms.tree import Expr

Point = dict[str, Expr]
"""A constant for each variable."""


@dataclass(frozen=True)
class Problem:
    """For all values of the variables that meet the hypotheses, the claim is defined and true."""

    claim: Expr
    over: Mapping[str, Any] = field(default_factory=dict)
    """A Domain for each number, and a Kind for each other variable."""
    given: tuple[Expr, ...] = ()
    definitions: Mapping[str, Expr] = field(default_factory=dict)
    """Each in terms of the variables and of earlier ones, so that none can assert anything."""
    constant_depends_on: tuple[str, ...] = ()
    """The variables on which the constant of an order of growth may depend."""

    def __post_init__(self) -> None:
        known = set(self.over)
        if unknown := set(self.constant_depends_on) - known:
            raise InputError(
                f"the constant cannot depend on {min(unknown)}, which is not a declared variable"
            )
        for name, value in self.definitions.items():
            if name in known or value.is_formula or value.loose:
                raise InputError(f"{name} is declared twice" if name in known else f"{name} is not a number")
            if later := value.variables - known - {DIMENSION}:
                raise InputError(f"{min(later)} is used before it is defined")
            known.add(name)
        for formula in (*self.hypotheses, self.claim):
            if not formula.is_formula or formula.loose or not formula.variables <= known | {DIMENSION}:
                raise InputError("a claim or a hypothesis is true or false, and all its names are declared")
            if _has_uncountable_independence(self.unfolded(formula), frozenset()):
                raise InputError(
                    "independence can be stated for each integer index, but not for each real value"
                )

    @cached_property
    def integers(self) -> frozenset[str]:
        return frozenset(name for name, domain in self.over.items() if getattr(domain, "integer", False))

    @cached_property
    def hypotheses(self) -> tuple[Expr, ...]:
        """The ends of the domains, and then what is given. Each guards those after it, and the claim."""
        return (*(end for name, domain in self.over.items() for end in domain.conditions(name)), *self.given)

    def needs(self, tree: Expr) -> list[str]:
        """The definitions that a tree uses, directly or not, in order."""
        used = set(tree.variables)
        for name in reversed(list(self.definitions)):
            if name in used:
                used |= self.definitions[name].variables
        return [name for name in self.definitions if name in used]

    def at(self, tree: Expr, point: Point) -> Expr:
        """The tree with its definitions written out, and values in the place of variables."""
        values = dict(point)
        for name in self.needs(tree):
            values[name] = self.definitions[name].substitute(values)
        return tree.substitute(values)

    def unfolded(self, tree: Expr) -> Expr:
        """The tree with those definitions written out that are not numbers, such as functions and vectors."""
        for name in reversed(self.needs(tree)):
            if self.definitions[name].sort != NUMBER:
                tree = reduced(tree.substitute({name: self.definitions[name]}))
        return tree


def _has_uncountable_independence(formula: Expr, real: frozenset[str]) -> bool:
    """Conditional expectations agree outside one null set, which uncountably many such facts could exceed."""
    if formula.op in ("forall", "exists"):
        x = parameter_of(formula.args[1], real | formula.variables)
        is_real = formula.args[0].op != "range" and not x.sort.parts
        return _has_uncountable_independence(
            value_at(formula.args[1], x), real | {x.name} if is_real else real
        )
    if formula.op in ("independent", "mutually_independent"):
        return not real.isdisjoint(formula.variables)
    return any(_has_uncountable_independence(part, real) for part in formula.args if part.is_formula)
