"""The adjectives of a function in floats, from differences along some lines."""

from __future__ import annotations

from typing import Any

import numpy as np

from .....theory.terms.sorts import OUTCOME
from .....theory.terms.tree import Expr
from .grids import FAR, Around, along, ends, spread, values_at
from .state import Floats


def margin_of(floats: Floats, term: Expr, around: Around) -> Any:
    op, (sort, result) = term.op, term.args[0].sort.parts
    if op in ("continuous", "differentiable") or sort == OUTCOME or (op == "bounded" and result.is_function):
        return np.float64(1)  # the family sees to it
    if result.is_function:
        raise ArithmeticError("an adjective is of numbers or vectors")
    f, _, *constants = (floats.value(arg, around) for arg in term.args)
    lo, hi, is_whole = ends(floats, term.args[1], around)
    if is_whole:
        t = along(floats, np.append(np.arange(-1.0, floats.reach + 2), [] if floats.is_costly else FAR[2:]))
    else:
        t = spread(lo, hi, along(floats, np.linspace(0.001, 0.999, 40 * floats.fineness)))
    size = floats.size(sort)[0] if sort.shape else 0
    directions = [*np.eye(size), *[np.ones(size) / np.sqrt(size)] * (size > 1)] if size else [None]
    margin = np.float64(1)
    for direction in directions:
        values = values_at(
            floats, f, t if direction is None else t[..., None, None] * direction[:, None], result
        )
        if op == "bounded":
            far = abs(values).max((-2, -1)) if result.shape else abs(values)
            is_level = np.isfinite(hi - lo) | (far[[0, -1]].max(0) <= 1.5 * far[1:-1].max(0) + 1e-9)
            margin = np.minimum(margin, np.where(is_level & (far.max(0) < 1e5), 1.0, -0.5))
            continue
        changes = np.diff(values, axis=0)
        slopes = (np.sqrt((changes**2).sum((-2, -1))) if result.shape else changes) / np.diff(t, axis=0)
        bends = np.diff(slopes, axis=0) * 2 / (t[2:] - t[:-2])
        c = constants[0] if constants else 0
        room = {
            "increasing": slopes, "decreasing": -slopes, "lipschitz": c - abs(slopes),
            "convex": bends - c, "concave": -bends, "smooth": c - abs(bends),
        }[op].min(0) + 1e-7 * (1 + abs(c))  # fmt: skip
        margin = np.minimum(margin, room / (1 + abs(room)))
    return margin
