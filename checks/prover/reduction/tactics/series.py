"""A series as the limit of its partial sums."""

from __future__ import annotations

from collections.abc import Iterator

from .....theory.terms.binders import is_infinite
from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.sorts import NUMBER
from .....theory.terms.tree import INFINITY, Expr
from ....kernel.theorems.forms import limits
from ...solving import collect
from ..calculus.integrand import has_limits, is_explicit
from ..derivation import Attempt
from ..scene import Scene
from ..shapes import margin, structured_nodes, written


def partial_sums(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """Prove a claim that is linear in a series for each of its partial sums."""
    if claim.op not in INEQUALITIES or claim.args[0].sort != NUMBER:
        return
    for node in structured_nodes(claim):
        if has_limits(node) and node.args[0].op == "counting" and not is_explicit(node):
            (lo, hi), (atom,) = limits(node), scene.context.form(node).atoms
            parts = collect(margin(scene.context, claim), atom.__eq__)
            if hi == INFINITY and not is_infinite(lo) and (weight := parts.pop(((atom, 1),), None)):
                terms = node, written(-weight), written(parts.get((), weight * 0)), lo
                yield lambda derivation, terms=terms: derivation.theorem("partial_sums", *terms).finish(0)
