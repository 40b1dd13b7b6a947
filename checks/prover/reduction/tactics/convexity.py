"""Tangents of convex functions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import everything, value_at
from .....theory.terms.tree import Expr
from ..derivation import Attempt, Candidate, Derivation, Proof
from ..scene import Scene
from ..shapes import (
    structured_nodes,
)
from ..sources.adjectives import others_of, points_of


def subgradients(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Name a subgradient of a convex function, at a point that is a combination of others."""
    for fact in scene.facts("convex"):
        f, where, _ = fact.formula.args
        if where == everything(f.sort.parts[0]) and not others_of(scene, f, "smooth", "differentiable"):
            for x in [x for x in points_of(scene, f) if x.op not in ("var", "apply", "num")][:2]:
                if value_at(f, x) in structured_nodes(claim):
                    yield partial(_deriving, fact.then("subgradient", fact.formula, x))


def _deriving(candidate: Candidate, derivation: Derivation) -> Proof:
    return derivation.derive(candidate).finish()
