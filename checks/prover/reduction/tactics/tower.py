"""Proving a claim about expectations by conditioning."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import PROBABILITY
from .....theory.terms.tree import Expr
from ....kernel.goals import Step
from ..derivation import Attempt, theorem
from ..scene import Scene
from ..sources.conditioning import is_conditional
from .pointwise import averaged_tangents, averaging


def tower(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """As for a proof at each outcome, but given a sigma-algebra that is conditioned on, or is independent."""
    for average in scene.averages():
        conditions = [node.args[0] for node in average.scene.terms if is_conditional(node)]
        options = [each.args[0] for each in conditions if each.args[1] == average.x]
        if average.measure == PROBABILITY:
            options += [side for fact in scene.facts("independent")[:1] for side in fact.formula.args]
        for known in dict.fromkeys(each for each in options if each not in average.measure.args):
            for used, step in averaged_tangents(scene, claim, [average]):
                yield from [partial(averaging, used, given)] if (given := conditioned(step, known)) else []


def conditioned(step: Step, known: Expr) -> Step | None:
    name = {"average": "tower", "linearity": "tower_equality"}.get(step.text)
    return theorem(name, known, *step.terms) if name else None
