"""Counterexamples that the closed forms or the bounds of a claim's sums and integrals suggest.

They may lie too far out, or fail too narrowly, for a sum in floats to show them.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ....theory.terms.domains import Domain
from ....theory.terms.logic import INEQUALITIES, at_least_zero, conjuncts, oriented
from ....theory.terms.tree import Expr
from ...kernel.budget import Exhausted
from ...kernel.checker import REFUTED, status_at
from ...kernel.goals import Definedness, Goal
from ...kernel.normal_form.polynomials import GIVES_UP
from ...kernel.problem import Point, Problem
from ..attempt import SearchState
from ..reduction.calculus.bounds import bounds_of, further_bounds_of
from ..reduction.calculus.estimates import least_margin
from ..reduction.calculus.integrand import Integrand, is_explicit
from ..reduction.calculus.values import value_of
from ..reduction.shapes import has_structure, is_structured, outermost
from ..sampling import Cloud
from .points import descend, exact_points, simplest

_MOST_NODES, _MOST_CHOICES, _WORK = 3, 12, 600


def estimated_counterexamples(problem: Problem, goal: Goal | Definedness) -> list[Point]:
    """Where the claim fails even with the most favourable estimates. Only numbers may be unknown."""
    plain = all(isinstance(where, Domain) for where in problem.over.values())
    if (
        not plain
        or not problem.over
        or not isinstance(goal, Goal)
        or any(map(has_structure, goal.context.facts))
    ):
        return []
    state = SearchState(0)
    state.limit = _WORK
    with suppress(Exhausted, *GIVES_UP), state.charged():
        claims = (each for part in conjuncts(goal.claim) for each in _weaker(state, goal.towards(part)))
        points = (point for claim in claims for point in _failures(state, problem, goal.towards(claim)))
        return [*itertools.islice(points, 1)]
    return []


def _weaker(state: SearchState, goal: Goal) -> Iterator[Expr]:
    """Scalar claims that seem to follow from this one."""
    claim, nodes = goal.claim, list(dict.fromkeys(outermost(goal.claim, is_structured)))
    if not 0 < len(nodes) <= _MOST_NODES or not all(map(is_explicit, nodes)):
        return
    integrands = [Integrand(state, goal.context, node) for node in nodes]
    for side in (Expr(op, *claim.args) for op in ("le", "ge")) if claim.op == "eq" else [claim]:
        if side.op in INEQUALITIES:
            margin, strict = oriented(side)
            options = (
                [value] if (value := value_of(f)) else bounds_of(f) + further_bounds_of(f) for f in integrands
            )
            for estimates in itertools.islice(itertools.product(*options), _MOST_CHOICES):
                if (excess := least_margin(integrands[0], -margin, estimates)) is not None:
                    yield at_least_zero(-excess, strict)


def _failures(state: SearchState, problem: Problem, goal: Goal) -> Iterator[Point]:
    scalar = replace(problem, claim=goal.claim)

    def fails(point: Point) -> bool:
        with suppress(*GIVES_UP):
            return status_at(scalar, point) == REFUTED
        return False

    def failing(cloud: Cloud) -> Cloud:
        return cloud.where(truth is False for truth in cloud.truths(goal.claim, ties=False))

    chart, cloud = state.survey(goal, goal.context.facts, problem.over)
    state.spend(30)
    cloud = failing(cloud) or failing(descend(chart, goal.claim, state.rng, 24, relative=True))
    for row in cloud.moderate_first()[:2]:
        points = ({name: point[name] for name in problem.over} for point in exact_points(chart, cloud, row))
        yield from (simplest(point, fails) for point in points if fails(point))
