"""The line cut into cells, on each of which the same regions are present."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np
from flint import arb, arb_poly

from .....theory.caching import cached_property
from ....enclosure.taylor_models import ZERO, bell, tidy
from ....inputs import Floats
from ...kernels.radial import Sobolev
from ...model.exact_regions import Side
from ...model.weights import GaussianMixture, Weight
from ...rigorous.axis import Factor
from ...solvers.solution import Problem


@dataclass(frozen=True, eq=False)
class Measures:
    """The regions present on a part of the line. Each one's measure is a factor times w(x) dx."""

    weight: Weight
    factors: dict[int, arb]
    """By region."""
    by_label: dict[float, arb]
    """The sums of the factors."""


@dataclass(frozen=True, eq=False)
class Cell:
    """An interval, or a point if its ends are equal. A model on it is in s = (x - middle) / radius."""

    lo: float
    hi: float
    measures: Measures

    @property
    def middle(self) -> arb:
        return (arb(self.lo) + self.hi) / 2

    @property
    def radius(self) -> arb:
        return (arb(self.hi) - self.lo) / 2

    @cached_property
    def weight(self) -> arb_poly:
        """w(x) dx, as a density for the cell's uniform probability."""
        weight, length = self.measures.weight, 2 * self.radius if self.lo < self.hi else arb(1)
        if not isinstance(weight, GaussianMixture):
            return arb_poly([length * weight])
        bells = (
            bell((self.middle - centre) / width, self.radius / width) * (length * height)
            for centre, width, height in _components(weight)
        )
        return tidy(sum(bells, arb_poly()))

    def cut(self, at: list[float]) -> list[Cell]:
        ends = sorted({self.lo, self.hi, *(x for x in at if self.lo < x < self.hi)})
        return [Cell(lo, hi, self.measures) for lo, hi in pairwise(ends)] if len(ends) > 2 else [self]


def _components(weight: GaussianMixture) -> list[list[float]]:
    return np.column_stack([weight.centres, weight.widths, weight.heights]).tolist()


def _integral(weight: Weight, lo: float, hi: float) -> arb:
    """Of w over an interval, or its value at a point."""
    if not isinstance(weight, GaussianMixture):
        return (arb(hi) - lo if lo < hi else arb(1)) * weight
    side = Side(*(None if math.isinf(end) else Fraction(end) for end in (lo, hi)))
    return sum((Factor(side, Fraction(c), Fraction(w)).mass() * h for c, w, h in _components(weight)), ZERO)


def _factors(problem: Problem) -> list[arb]:
    regions = problem.regions
    sizes = [ZERO] * len(problem.y)
    for lo, hi, owner in zip(
        regions.lo[:, 0].tolist(), regions.hi[:, 0].tolist(), regions.owner, strict=True
    ):
        if regions.normalise:
            sizes[owner] += _integral(regions.weight, lo, hi)
        else:
            sizes[owner] += arb(hi) - lo if 0 < hi - lo < math.inf else 1
    return [1 / size for size in sizes]


def _support(problem: Problem, negligible: float) -> tuple[Floats, Floats, list[float]]:
    """Intervals outside which a negligible mass lies, and cuts that show the weight's bumps to the nodes."""
    regions = problem.regions
    if not isinstance(regions.weight, GaussianMixture):
        return regions.lo[:, 0], regions.hi[:, 0], []
    atoms = regions.atoms
    factor = atoms.factors[(atoms.factors.lo < atoms.factors.hi)[:, 0], 0]
    depth = max(math.log(max(atoms.mass.sum() / negligible, 1)), 9)
    factor = factor.truncated(depth)
    first, last = (np.ceil((end - factor.centre) * factor.rate / 1.5) for end in (factor.lo, factor.hi))
    cuts = [
        c + 1.5 / rate * j
        for c, rate, a, b in zip(factor.centre, factor.rate, first, last, strict=True)
        for j in np.arange(a, b).tolist()
    ]
    return factor.lo, factor.hi, cuts


def first_mesh(problem: Problem, negligible: float, most: int) -> tuple[list[Cell], list[tuple[float, arb]]]:
    """Cells in order along the line, and the label and mass of what they leave out."""
    regions, factors = problem.regions, _factors(problem)
    lo, hi, y = regions.lo[:, 0], regions.hi[:, 0], problem.y.tolist()
    starts, ends, cuts = _support(problem, negligible)
    edges = np.unique(np.concatenate([lo, hi, starts, ends, cuts])).tolist()
    cells: list[Cell] = []
    lost: list[tuple[float, arb]] = []
    for a, b in sorted([*pairwise(edges), *((x, x) for x in set(lo[lo == hi].tolist()))]):
        present = (lo <= a) & (b <= hi) & ((lo == hi) == (a == b))
        if not present.any():
            continue
        owners = regions.owner[present].tolist()
        by_label: dict[float, arb] = defaultdict(arb)
        for owner in owners:
            by_label[y[owner]] += factors[owner]
        cell = Cell(a, b, Measures(regions.weight, {owner: factors[owner] for owner in owners}, by_label))
        if a == b:
            cells.append(cell)
        elif ((starts <= a) & (b <= ends)).any():
            cells += cell.cut(_first_cuts(problem, cell, most))
        else:
            lost += [(label, factor * _integral(regions.weight, a, b)) for label, factor in by_label.items()]
    return cells, lost


def _first_cuts(problem: Problem, cell: Cell, most: int) -> list[float]:
    """Even cells for the Gaussian. For the Sobolev kernel, cells that double away from the ends."""
    kernel, length = problem.kernel, cell.hi - cell.lo
    if not isinstance(kernel, Sobolev):
        count = min(math.ceil(length / (2 * kernel.sigma)), most + 1)
        return np.linspace(cell.lo, cell.hi, count + 1).tolist()
    mass = sum(cell.measures.by_label.values(), ZERO) * _integral(cell.measures.weight, cell.lo, cell.hi)
    rate = max(kernel.sigma, (float(mass) / length / problem.lam) ** (0.5 / kernel.k))
    cuts, step = [], 3.5 / rate
    while 2.5 * step < length and len(cuts) < 24:
        cuts += [cell.lo + step, cell.hi - step]
        step *= 2
    return [*cuts, cell.lo + length / 2] if length > (1.75 if cuts else 1) * step else cuts
