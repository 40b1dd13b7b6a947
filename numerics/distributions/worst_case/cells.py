"""A tree of cells, in which each node holds the convex hull of all the leaves below it."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from .polygons import Polygon, hull

FAN = 8


@dataclass(eq=False)
class Cell:
    """A part of Omega, and a cover of its pairs (T, S) on the integer grid."""

    part: Any = None
    """What a leaf stands for, in the terms of whoever splits it."""
    cover: Polygon = field(default_factory=list)
    """Each vertex is (T, S, a point of the projection whose pair is near it, the leaf that it comes from)."""
    children: list[Cell] | None = None
    parent: Cell | None = None
    stale: bool = False

    @staticmethod
    def over(cells: Sequence[Cell]) -> Cell:
        """The root of a balanced tree on some leaves."""
        root, size = Cell(), -(-len(cells) // FAN)
        groups = (cells[i : i + size] for i in range(0, len(cells), size))
        root.adopt(group[0] if len(group) == 1 else Cell.over(group) for group in groups)
        return root

    def adopt(self, parts: Iterable[Cell]) -> None:
        """Let smaller cells stand for this one."""
        self.children = list(parts)
        for child in self.children:
            child.parent = self
        cell: Cell | None = self
        while cell is not None and not cell.stale:
            cell.stale, cell = True, cell.parent

    def refresh(self) -> None:
        """Bring the hulls up to date, after some leaves have adopted their parts."""
        pending = [self] if self.stale else []
        for cell in pending:
            pending += [child for child in cell.children or () if child.stale]
        for cell in reversed(pending):
            cell.cover = hull(vertex for child in cell.children or () for vertex in child.cover)
            cell.stale = False

    def leaves_beyond(self, a: int, b: int, level: int) -> Iterator[Cell]:
        """The leaves on which a T + b S exceeds a level, the highest first."""
        order = count()
        heap: list[tuple[int, int, Cell]] = [(0, next(order), self)]
        while heap:
            cell = heapq.heappop(heap)[2]
            if cell.children is None:
                yield cell
            for child in cell.children or ():
                if (height := max((a * v[0] + b * v[1] for v in child.cover), default=level)) > level:
                    heapq.heappush(heap, (-height, next(order), child))
