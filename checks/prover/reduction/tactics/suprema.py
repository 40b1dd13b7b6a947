"""Bounds on suprema."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

from .....theory.terms.binders import EXTREMA
from .....theory.terms.logic import INEQUALITIES
from .....theory.terms.tree import Expr
from ...solving import roots
from ..derivation import Attempt, by_step, theorem
from ..scene import Scene
from ..shapes import (
    as_variables,
    margin,
    structured_nodes,
)


def least_bounds(scene: Scene, claim: Expr) -> Iterator[Attempt]:
    """To bound a supremum from above, bound each of its values."""
    context = scene.context
    for node in (node for node in structured_nodes(claim) if node.op in EXTREMA and claim.op in INEQUALITIES):
        poly, (name,) = as_variables(
            scene.context, scene.taken, margin(context, claim), context.form(node).atoms
        )
        upper = node.op in ("sup", "maximum")
        for root, sense in itertools.islice(roots(scene.signed, poly, name.name), 2):
            if sense != (1 if upper else -1):
                yield partial(by_step, theorem("least_bound", node, root.expr))
