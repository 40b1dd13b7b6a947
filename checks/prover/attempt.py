"""What the methods share: the plans that they propose, and their view of the goal at hand."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ...theory.caching import cached_property
from ...theory.terms.logic import (
    INEQUALITIES,
    NEGATIVE,
    NOUGHT,
    POSITIVE,
    at_least_zero,
    gap,
    lift_piecewise,
    oriented,
)
from ...theory.terms.tree import COMPARISONS, Expr, call, var
from ..kernel.budget import Budget
from ..kernel.goals import Definedness, Goal, Step
from ..kernel.normal_form.polynomials import Atom, Poly, factored
from .sampling import Chart, Cloud
from .solving import atoms_in

_SAMPLES = 64


@dataclass(frozen=True)
class Plan:
    """A step, and a plan for each of its goals. Where there is none, the search takes over."""

    step: Step
    then: tuple[Plan | None, ...] = ()


def by(rule: str, *terms: Expr, text: str = "", then: tuple[Plan | None, ...] = ()) -> Plan:
    return Plan(Step(rule, terms, text), then)


def having(*formulas: Expr, then: Plan | None = None) -> Plan | None:
    """Prove each formula in turn, and go on."""
    for formula in reversed(formulas):
        then = by("have", formula, then=(None, then))
    return then


Plans = Iterator[Plan | None]
EVIDENT = Step("evident")
Outline = list[Step | Goal]
"""A proof with gaps: each goal stands where its own proof will."""


def outline_of(goals: Iterable[Goal | Definedness]) -> Outline:
    """The steps that take no search, and the goals that they leave."""
    outline: Outline = []
    for goal in goals:
        if isinstance(goal, Definedness):
            outline += [Step("defined", goal.unmet), *outline_of(goal.goals(goal.unmet))]
        else:
            outline.append(EVIDENT if goal.is_evident else goal)
    return outline


def evident_steps(goals: Iterable[Goal | Definedness]) -> list[Step] | None:
    """A proof of some goals, if it takes no search."""
    outline = outline_of(goals)
    steps = [item for item in outline if isinstance(item, Step)]
    return steps if len(steps) == len(outline) else None


class SearchState(Budget):
    """The budget, the randomness and the samples of one search."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.rng, self.effort = random.Random(seed), 0
        self.leads: list[tuple[Chart, Cloud]] = []
        """Points at which some goal seemed to fail. They may refute the claim itself."""
        self.notes: dict[object, Any] = {}
        """What was worked out for one goal, and may serve another."""
        self._charts: dict[object, tuple[Chart, Cloud]] = {}

    def share(self, fraction: float) -> float:
        """A part of the work that is left, or else enough for a small attempt."""
        return max((self.limit - self.work) * fraction, 60)

    def survey(self, goal: Goal, facts: tuple[Expr, ...], more: Iterable[str] = ()) -> tuple[Chart, Cloud]:
        """A chart of the points that meet some of a goal's facts, and a sample of them."""
        names = goal.claim.variables.union(more, *(fact.variables for fact in facts))
        key = frozenset(facts), names, goal.context.integers & names
        if key not in self._charts:
            self.work += 1 + len(names) * 0.6 + sum(min(fact.size, 300) for fact in facts) / 25
            chart = Chart(goal.context, facts, names)
            self._charts[key] = chart, chart.sample(self.rng, _SAMPLES + 8 * len(names) if names else 1)
        return self._charts[key]


class Attempt:
    """One goal, as the methods see it."""

    def __init__(self, goal: Goal, state: SearchState) -> None:
        self.goal, self.state = goal, state
        self.context, self.claim = goal.context, lift_piecewise(goal.claim)
        self.notes: dict[object, Any] = {}
        """What one method worked out, for another to use."""

    @cached_property
    def facts(self) -> tuple[Expr, ...]:
        """The facts that bear on the claim, through a chain of shared variables."""
        facts = [fact for fact in self.context.facts if fact.variables and not self._is_identity(fact)]
        names = set(self.claim.variables)
        for _ in facts:
            names.update(*(fact.variables for fact in facts if fact.variables & names))
        for fact in reversed(list(facts)):  # a definition that nothing uses says nothing
            if (
                fact.op == "eq"
                and (name := fact.args[0].name)
                and name not in fact.args[1].variables | self.context.integers
            ):
                users = [other for other in (*facts, self.claim) if name in other.variables]
                facts = [other for other in facts if users != [other]]
        return tuple(fact for fact in facts if fact.variables & names or not self.claim.variables)

    def _is_identity(self, fact: Expr) -> bool:
        """Such an equation is left behind by a change of variable."""
        try:
            return fact.op == "eq" and not factored(self.context.form(gap(fact)))[0]
        except ArithmeticError:
            return False

    @cached_property
    def survey(self) -> tuple[Chart, Cloud]:
        return self.state.survey(self.goal, self.facts)

    @property
    def cloud(self) -> Cloud:
        return self.survey[1]

    @cached_property
    def looks_false(self) -> bool:
        return False in self.cloud.truths(self.claim, ties=False)

    @property
    def is_inequality(self) -> bool:
        return self.claim.op in INEQUALITIES

    @property
    def strict(self) -> bool:
        return self.claim.op in ("lt", "gt")

    @cached_property
    def margin(self) -> Poly:
        """What an inequality says is not negative; for an equation, the difference of the sides."""
        if self.claim.op not in COMPARISONS:
            raise ArithmeticError("the claim is not a comparison")
        return self.context.form(oriented(self.claim)[0] if self.is_inequality else gap(self.claim))

    @cached_property
    def open_factors(self) -> list[Poly]:
        """The margin's factors whose signs stand in the way."""
        needed = []
        for factor, exponent in factored(self.margin)[1]:
            signs = self.context.signs(factor)
            mixed = signs & NEGATIVE and signs & POSITIVE and exponent % 2 == 1
            if mixed or (self.claim.op in ("lt", "gt", "ne") and signs & NOUGHT and exponent > 0):
                needed.append(factor)
        return sorted(needed, key=lambda f: (sum(a.depth for a in f.atoms if a.expr.variables), f.expr.size))

    @cached_property
    def core(self) -> Poly:
        """The margin without its factors of known sign."""
        if len(self.open_factors) != 1:
            return self.margin
        seen = self.cloud.sign(self.open_factors[0].expr) & ~NOUGHT
        return (
            self.margin
            if seen not in (NEGATIVE, POSITIVE)
            else self.open_factors[0] * (1 if seen == POSITIVE else -1)
        )

    @cached_property
    def forms(self) -> dict[Expr, Poly]:
        """The normal form of each fact that is a comparison, and that says something."""
        forms = {fact: self.context.form(gap(fact)) for fact in self.facts if fact.op in COMPARISONS}
        return {fact: form for fact, form in forms.items() if form.constant is None}

    @cached_property
    def atoms(self) -> list[Atom]:
        """Those of the core and of the facts."""
        return atoms_in(self.core, *self.forms.values())

    def names(self) -> Iterator[Expr]:
        """Variables that are not in use."""
        names = (letter + (f"_{n}" if n else "") for n in itertools.count() for letter in "tuvwz")
        used = self.goal.variables
        return (var(name) for name in names if name not in used)

    @cached_property
    def fresh(self) -> Expr:
        return next(self.names())

    def showing(self, *formulas: Expr, then: Plan | None = None) -> Plan | None:
        """Prove each formula without the others to distract, and go on."""
        needed = [formula for formula in dict.fromkeys(formulas) if not self.context.truth(formula)]
        for index, formula in reversed(list(enumerate(needed))):
            then = by("have", formula, then=(by("keep", *self.facts) if index else None, then))
        return then

    def asserting(self, margin: Poly) -> Expr:
        """The claim, for a margin of the same sign."""
        return at_least_zero(margin.expr, self.strict)

    def settling(self, poly: Poly, then: Plan | None = None, *, strictly: bool = False) -> Plan:
        """Prove the sign of a form if the samples show only one, and otherwise take both cases."""
        seen = self.cloud.sign(poly.expr)
        op = "lt" if seen & ~NOUGHT == NEGATIVE else "gt"
        formula = call(op if strictly else op[0] + "e", poly.expr, 0)
        if seen & ~NOUGHT in (NEGATIVE, POSITIVE) and not (strictly and seen & NOUGHT):
            return by("have", formula, then=(None, then))
        return by("cases", formula, then=(then, None))
