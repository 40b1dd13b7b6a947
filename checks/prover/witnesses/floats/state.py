"""What every part of an evaluation in floats shares: the models, the open binders, and the work so far."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .....theory.terms.sorts import Sort
from .....theory.terms.tree import Expr
from ....kernel import budget
from ....kernel.models.values import NUMBERING, OUTCOMES, WEIGHTS

_HUGE = 1e300


@dataclass
class Floats(ABC):
    terms: Mapping[str, Expr]
    """What the names stand for, in terms of each other and of the parameters."""
    values: dict[str, Any] = field(default_factory=dict)
    """An array for each parameter."""
    domains: Mapping[str, Expr] = field(default_factory=dict)
    """The set on which a function is declared."""
    fineness: int = 1
    """Of grids and quadratures."""
    reach: int = 8
    """How many terms of an infinite range are looked at."""
    is_costly: bool = False
    """Whether a term of a sequence takes the longer, the later it comes."""

    def __post_init__(self) -> None:
        self.width = max(map(np.size, self.values.values()), default=1)
        """How many entries an array may have under the binders that are open."""
        self.values = {NUMBERING.name: lambda outcome: outcome, **self.values}
        self.depth = self.grids = 0
        """How many binders are open, and how many of them are over continuous sets."""
        self.work = self._tallied = 0.0
        self.tolerance = 1e-10
        """The relative error that counts as a tie."""
        self.is_rough = False
        """Whether some value came from a quadrature or a grid."""

    @abstractmethod
    def value(self, term: Expr, around: tuple[Any, ...] = ()) -> Any:
        """The value of a term, given those of the bound variables around it."""

    def tally(self) -> None:
        """Charge the work so far to the budget."""
        work, self._tallied = self.work - self._tallied, self.work
        budget.tally(work)

    def size(self, sort: Sort) -> tuple[int, int]:
        rows, columns, *_ = *(int(self.terms[label].number) for label in sort.shape), 1
        return rows, columns

    @property
    def weights(self) -> Any:
        """The probabilities, along a last axis."""
        if WEIGHTS not in self.values:
            weight, outcomes = self.value(self.terms[WEIGHTS]), range(int(self.terms[OUTCOMES].number))
            self.values[WEIGHTS] = np.stack(
                np.broadcast_arrays(*(weight(np.float64(i + 1)) for i in outcomes)), -1
            )
        return self.values[WEIGHTS]

    def margin(self, op: str, left: Any, right: Any) -> Any:
        if self.grids:  # an overflow at a far point of a grid is no gap in a quantified fact
            left, right = np.clip(left, -_HUGE, _HUGE), np.clip(right, -_HUGE, _HUGE)
        excess, size = right - left if op[0] == "l" else left - right, abs(left) + abs(right)
        excess = -abs(excess) if op == "eq" else abs(excess) if op == "ne" else excess
        excess = excess + (self.tolerance if op in ("le", "ge", "eq") else -self.tolerance) * (size + 0.1)
        self.work += 0.015 + excess.size * 2e-5
        unit = 1 + 0.01 * size if self.is_rough else 1  # the error of a quadrature grows with its value
        return excess * (0.98 / (size + 1e-6) + 0.02 / (abs(excess) + unit))
