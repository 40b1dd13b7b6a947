"""A probability space whose outcomes are the throws of some independent dice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod

from .....theory.terms.binders import OMEGA, bind
from .....theory.terms.domains import Domain
from .....theory.terms.tree import Expr, call, num
from ....kernel.models.arithmetic import ONE, ZERO, add, mul, sub
from ....kernel.models.values import OUTCOMES, WEIGHTS
from ..terms import THIS_OUTCOME, table
from .parameters import Family

CHANCES = Domain(ZERO, ONE, True, True)


class Dice:
    """With ``alike``, the dice all have the same sides and the same chances."""

    def __init__(self, family: Family, sides: list[int], *, alike: bool = False) -> None:
        self.sides, self.alike, chances = sides, alike, []
        for count in sides:
            if not (alike and chances):  # each side takes a share of what the earlier ones have left
                shares = [family.parameter(CHANCES) for _ in range(count - 1)] + [ONE]
                chances.append([mul([x, *(sub(ONE, y) for y in shares[:i])]) for i, x in enumerate(shares)])
        weight = mul(self.by_side(i, chances[0 if alike else i]) for i in range(len(sides)))
        family.point |= {OUTCOMES: num(prod(sides)), WEIGHTS: bind(OMEGA, weight)}

    def __len__(self) -> int:
        return len(self.sides)

    def _throw(self, die: int) -> Expr:
        """Its side, from 1. The first die changes the most slowly with the outcome."""
        stride, count = prod(self.sides[die + 1 :]), self.sides[die]
        turns = call("ceil", THIS_OUTCOME / stride) if stride > 1 else THIS_OUTCOME
        return turns - count * call("floor", (THIS_OUTCOME - 1) / (stride * count)) if die else turns

    def by_side(self, die: int, values: Sequence[Expr]) -> Expr:
        """A term in the outcome that has a value for each side of a die."""
        return table(self._throw(die), enumerate(values, 1), values[-1])

    def by_throw(self, dice: Sequence[int], value: Callable[[], Expr]) -> Expr:
        """A term in the outcome that has a new value for each throw of some dice."""
        if not dice:
            return value()
        return self.by_side(dice[0], [self.by_throw(dice[1:], value) for _ in range(self.sides[dice[0]])])

    def label(self, dice: Sequence[int]) -> Expr:
        """A term in the outcome that tells how these dice fell."""
        return add(mul([num(prod(self.sides[:die])), self._throw(die)]) for die in dice)
