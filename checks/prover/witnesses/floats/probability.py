"""Sigma-algebras and independence on a finite space, in floats."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from .....theory.terms.sorts import TRUTH, Sort
from .....theory.terms.tree import Expr
from .state import Floats

OPERATIONS = ("generated", "coarser", "independent", "mutually_independent", "same_law")


def outcomes(floats: Floats) -> Any:
    return np.arange(1.0, floats.weights.shape[-1] + 1)


def _listed(floats: Floats, variable: Callable[[Any], Any], sort: Sort) -> Any:
    """A random variable's entries along the last axis, and the outcomes along the one before."""
    values = np.broadcast_arrays(*map(variable, outcomes(floats)))
    entries = [each.reshape(*each.shape[:-2], -1) if sort.shape else each[..., None] for each in values]
    return np.stack([np.sign(each) for each in entries] if sort == TRUTH else entries, -2)


def _equal(floats: Floats, first: Any, second: Any) -> Any:
    result = (abs(first[..., :, None, :] - second[..., None, :, :]) < 1e-11).all(-1)
    floats.work += 0.02 + result.size * 2e-5
    return result


def _generated(floats: Floats, variable: Callable[[Any], Any], sort: Sort) -> Any:
    return _equal(floats, *[_listed(floats, variable, sort)] * 2)


def _independent(floats: Floats, first: Any, second: Any) -> Any:
    first, second = first * floats.weights[..., None, :], second * 1.0
    chances = first.sum(-1)[..., :, None] * (second * floats.weights[..., None, :]).sum(-1)[..., None, :]
    floats.work += 0.03 + chances.size * 2e-5
    return 1e-11 - abs(first @ second - chances).max((-2, -1))


def computed(floats: Floats, term: Expr, args: list[Any]) -> Any:
    sorts = [arg.sort.parts[-1] for arg in term.args if arg.sort.parts]
    match term.op:
        case "generated":
            trivial = np.ones((len(outcomes(floats)),) * 2, bool)
            return reduce(
                np.logical_and, (_generated(floats, *each) for each in zip(args, sorts, strict=True)), trivial
            )
        case "coarser":
            return 1e-3 - (args[1] & ~args[0]).any((-2, -1))
        case "independent":
            return _independent(floats, *args)
        case "same_law":
            first, second = (_listed(floats, *each) for each in zip(args, sorts, strict=True))
            chances = [
                (_equal(floats, first, each) * floats.weights[..., None, :]).sum(-1)
                for each in (first, second)
            ]
            return 1e-11 - abs(chances[0] - chances[1]).max(-1)
    return np.float64(1)  # a sequence of independent terms is drawn so


def weights_of(floats: Floats, measure: Expr, around: tuple[Any, ...]) -> Any:
    """The probabilities under a measure, which may be conditional, along a last axis."""
    if measure.op == "probability":
        return floats.weights
    blocks, outcome = (floats.value(arg, around) for arg in measure.args)
    weights = (blocks & (outcome[..., None, None] == outcomes(floats)[:, None])).any(-2) * floats.weights
    floats.work += 0.03 + weights.size * blocks.shape[-1] * 5e-6
    return weights / weights.sum(-1, keepdims=True)
