"""A function for the searches on boxes, which also drops the branches that it does not take on one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .algebra import branches
from .algebra.replacement import replaced
from .arithmetic.box_function import BoxFunction, Values
from .arithmetic.graph import Node
from .arithmetic.intervals import PARTIAL, Interval
from .arithmetic.program import Program, Step, perform

_MOST_REMEMBERED = 20_000


class _Remembering(Program[Any]):
    """The parts in one variable are computed once for each object that is given as that variable.

    The boxes of a subdivision share most of their sides.
    """

    def __init__(self, *args: Any) -> None:
        self._blocks: list[list[tuple[int, list[Step], dict[int, Any]]]] = []
        super().__init__(*args)

    def _compiled(self, nodes: list[Node]) -> list[Step]:
        groups: dict[int, list[Node]] = {0: []}
        for node in (node for node in nodes if node.mask.bit_count() < 2):
            groups.setdefault(node.mask, []).append(node)
        blocks = [
            (mask.bit_length() - 1, Program._compiled(self, group), {}) for mask, group in groups.items()
        ]
        self._blocks.append(blocks[1:])  # the constants take no steps
        return super()._compiled([node for node in nodes if node.mask.bit_count() > 1])

    def resume(self, values: list[Any], stage: int) -> list[Any]:
        if stage:
            values += self._constants[len(values) : self._ends[stage]]
        for axis, steps, memory in self._blocks[stage]:
            first, stop = steps[0][0], steps[-1][0] + 1
            if known := memory.get(id(values[axis])):
                values[first:stop] = known[1]
            else:
                perform(steps, values)
                if len(memory) > _MOST_REMEMBERED:
                    memory.clear()
                memory[id(values[axis])] = values[axis], values[first:stop]  # the input is kept, for its id
        perform(self._stages[stage], values)
        return values


class Family(dict[Node, "Objective"]):
    """Objectives by node, compiled on demand."""

    def __missing__(self, node: Node) -> Objective:
        objective = self[node] = Objective(node, self)
        return objective


class Objective(BoxFunction):
    """One of a family, which holds its restrictions too."""

    def __init__(self, node: Node, family: Family) -> None:
        super().__init__(node, kind=_Remembering if len(node.axes) > 1 else Program)
        self.family, self.size = family, len(self._program.slots)
        self.cost = 1 + self.size // 32
        """The work of one cell of an integral or a sum."""
        self._restrictions: dict[tuple[Node | None, ...], Objective] = {}

    def ranges(self, values: Values) -> branches.Ranges:
        """The range of each part."""
        slots = self._program.slots
        return lambda node: values[slots[node]]

    def restricted(self, values: Values) -> Objective:
        """The same function on that box, without the branches that it does not take there."""
        if not self.choices or values[self._slot][2] & PARTIAL:
            return self
        range_of = self.ranges(values)
        key = tuple(branches.taken(choice, range_of) for choice in self.choices)
        if key not in self._restrictions:
            taken = {choice: branch for choice, branch in zip(self.choices, key, strict=True) if branch}
            self._restrictions[key] = self.family[replaced(self.node, taken, within=True)]
        return self._restrictions[key]

    def on_branch(self, box: Sequence[Interval]) -> tuple[Objective, Interval, Values]:
        """The function restricted to a box, and what :meth:`evaluate` gives for it there."""
        whole, values = self.evaluate(box)
        restricted = self.restricted(values)
        return (self, whole, values) if restricted is self else (restricted, *restricted.evaluate(box))
