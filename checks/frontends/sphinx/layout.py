"""Placing a directed graph in columns, so that each arrow runs from left to right."""

from __future__ import annotations

import graphlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean

import numpy as np
from scipy.optimize import isotonic_regression

Edge = tuple[str, str]
Slot = str | tuple[Edge, int]
"""A node, or the place where an edge passes through a column."""
PASSAGE, GAP, SWEEPS = 2, 9, 12


@dataclass(frozen=True)
class Layout:
    """The column and the middle height of each node, and of each edge in every column that it meets."""

    places: dict[str, tuple[int, float]]
    routes: dict[Edge, list[tuple[int, float]]]
    height: float


def successors(edges: Iterable[Edge]) -> dict[str, list[str]]:
    """The heads of the edges from each tail."""
    after: dict[str, list[str]] = {}
    for tail, head in edges:
        after.setdefault(tail, []).append(head)
    return after


def descendants(after: Mapping[str, list[str]], starts: Iterable[str]) -> set[str]:
    """All that is one edge or more away from the starts."""
    seen, pending = set(), list(starts)
    while pending:
        pending += (new := set(after.get(pending.pop(), [])) - seen)
        seen |= new
    return seen


def transitive_reduction(edges: Iterable[Edge]) -> list[Edge]:
    """The edges but for those that would close a cycle, and those that a longer path implies."""
    after: dict[str, list[str]] = {}
    kept = []
    for tail, head in dict.fromkeys(edges):
        if tail != head and tail not in descendants(after, [head]):
            after.setdefault(tail, []).append(head)
            kept.append((tail, head))
    implied = {tail: descendants(after, heads) for tail, heads in after.items()}
    return [(tail, head) for tail, head in kept if head not in implied[tail]]


def components(names: Iterable[str], edges: list[Edge]) -> Iterator[list[Edge]]:
    """The edges of each connected part, in the order of the names."""
    part = {name: {name} for name in names}
    for tail, head in edges:
        merged = part[tail] | part[head]
        part.update(dict.fromkeys(merged, merged))
    for members in dict.fromkeys(map(frozenset, part.values())):
        if len(members) > 1:
            yield [edge for edge in edges if edge[0] in members]


def arrange(heights: Mapping[str, float], edges: list[Edge]) -> Layout:
    """Lay out a connected graph without cycles by Sugiyama's method, with barycentres as targets."""
    column = _columns(edges)
    paths: dict[Edge, list[Slot]] = {
        (a, b): [a, *(((a, b), k) for k in range(column[a] + 1, column[b])), b] for a, b in edges
    }
    columns: list[dict[Slot, float]] = [{} for _ in range(max(column.values()) + 1)]
    near: dict[Slot, tuple[list[Slot], list[Slot]]] = {}
    for (tail, _), path in paths.items():
        for k, slot in enumerate(path, start=column[tail]):
            columns[k][slot] = heights[slot] if isinstance(slot, str) else PASSAGE
        for left, right in pairwise(path):
            near.setdefault(left, ([], []))[1].append(right)
            near.setdefault(right, ([], []))[0].append(left)

    y: dict[Slot, float] = {}
    for sizes in columns:
        y |= _stacked(dict.fromkeys(sizes, 0.0), sizes)
    attempts = []
    for sweep in range(SWEEPS):
        side = sweep % 2
        for sizes in reversed(columns) if side else columns:
            adjacent = {
                slot: near[slot][side] or near[slot][1 - side] for slot in sorted(sizes, key=y.__getitem__)
            }
            y |= _stacked(
                {slot: fmean(y[other] for other in others) for slot, others in adjacent.items()}, sizes
            )
        attempts.append(dict(y))
    y = min(attempts, key=lambda y: sum(abs(y[a] - y[b]) for a in near for b in near[a][1]))

    top = min(y[slot] - size / 2 for sizes in columns for slot, size in sizes.items())
    bottom = max(y[slot] + size / 2 for sizes in columns for slot, size in sizes.items())
    routes = {
        edge: [(k, y[slot] - top) for k, slot in enumerate(path, start=column[edge[0]])]
        for edge, path in paths.items()
    }
    return Layout({name: (k, y[name] - top) for name, k in column.items()}, routes, bottom - top)


def _columns(edges: list[Edge]) -> dict[str, int]:
    """The fewest columns, with each node as near as it can be to its first user."""
    after, before = successors(edges), successors((head, tail) for tail, head in edges)
    column: dict[str, int] = {}
    for name in graphlib.TopologicalSorter(before).static_order():
        column[name] = max((column[other] + 1 for other in before.get(name, [])), default=0)
    for name in reversed(column):
        column[name] = min((column[other] - 1 for other in after.get(name, [])), default=column[name])
    return column


def _stacked(targets: Mapping[Slot, float], sizes: Mapping[Slot, float]) -> dict[Slot, float]:
    """The heights nearest to the targets at which no two slots overlap: an isotonic regression."""
    order = sorted(targets, key=targets.__getitem__)
    offsets = list(accumulate(((sizes[a] + sizes[b]) / 2 + GAP for a, b in pairwise(order)), initial=0.0))
    levels = isotonic_regression(np.subtract([targets[slot] for slot in order], offsets)).x
    return dict(zip(order, levels + offsets, strict=True))
