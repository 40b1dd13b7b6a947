"""What is left to prove, and the steps that prove it."""

from __future__ import annotations

from dataclasses import dataclass

from ...theory.caching import cached_property
from ...theory.terms.definedness import Rule, requirement, requirements
from ...theory.terms.logic import negation
from ...theory.terms.tree import Expr
from .normal_form.context import Context


class Rejected(ArithmeticError):
    """A step does not apply to its goal."""

    at: tuple[Goal | Definedness, Step] | None = None


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


@dataclass(frozen=True)
class Step:
    """A rule's name and its arguments. A proof has one step for each goal, depth first."""

    rule: str
    terms: tuple[Expr, ...] = ()
    text: str = ""


@dataclass(frozen=True)
class Goal:
    """To show: the claim is true at each point of the context at which it is defined."""

    context: Context
    claim: Expr

    @cached_property
    def is_evident(self) -> bool:
        """Whether signs and ranges alone show it."""
        return self.context.absurd or bool(self.context.truth(self.claim)) or self.denial.absurd

    @property
    def denial(self) -> Context:
        """The counterexamples."""
        return self.context.assume(negation(self.claim))

    @property
    def variables(self) -> frozenset[str]:
        return self.context.variables | self.claim.variables

    def facts_named(self, step: Step) -> tuple[Expr, ...]:
        require(set(step.terms) <= set(self.context.facts), "it names what is not a fact")
        return step.terms

    def given(self, *facts: Expr) -> Goal:
        return Goal(self.context.assume(*facts), self.claim)

    def towards(self, claim: Expr) -> Goal:
        return Goal(self.context, claim)

    def defining(self, tree: Expr) -> list[Definedness]:
        """That a new tree is defined wherever this goal could fail, as its claim then is."""
        return definedness(self.context, tree, self.claim)


@dataclass(frozen=True)
class Definedness:
    """To show: the tree is defined at each point of the context at which ``known`` is."""

    context: Context
    tree: Expr
    known: Expr | None
    rule: Rule = requirement
    """What each node requires."""

    @cached_property
    def unmet(self) -> tuple[Expr, ...]:
        """The parts that are not evidently defined."""
        return tuple(
            dict.fromkeys(node for _, node, _ in self.context.unmet(self.tree, self.known, self.rule))
        )

    def goals(self, parts: tuple[Expr, ...]) -> list[Goal]:
        """What these parts require, where each is reached. All other parts must be evidently defined."""
        require(set(self.unmet) <= set(parts), "a part may be undefined")
        found = (
            each for each in self.context.requirements(self.tree, self.known, self.rule) if each[1] in parts
        )
        return [Goal(self.context.assume(*guards), needed) for guards, _, needed in found]


def definedness(
    context: Context, tree: Expr, known: Expr | None = None, rule: Rule = requirement
) -> list[Definedness]:
    """The goal that a tree is defined, unless none of its operations can fail."""
    return [Definedness(context, tree, known, rule)] if next(requirements(tree, rule=rule), None) else []


Premises = tuple[list[Goal | Definedness], list[Goal]]
"""The side conditions of a step, and then the goals that its rule is about."""
