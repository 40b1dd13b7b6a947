"""Ever better solutions in two and three dimensions."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .....theory.errors import InputError
from .....theory.regions.losses import QUADRATIC
from ....inputs import Floats
from ...kernels.radial import Sobolev
from ...solvers.newton import FiniteProblem
from ...solvers.smoothing import Smoothed
from ...solvers.solution import Problem
from ..budget import Budget, Uncertified
from ..result import RiskSolution
from .cells import Cell, Layout, first_layout, joined, rule_weights
from .certificate import Certificate, certify
from .galerkin import NEGLIGIBLE, Galerkin, to_modes
from .krylov import EXACT, NodalGram

MOST_UNKNOWNS = 600_000
MOST_CELLS = 200
MOST_POINTS = 3000
MOST_ENTRIES = 1e8
"""Between the points and the cells' polynomials."""
WORK = 8e11
OVERHEAD = {2: 20, 3: 5}
"""By dimension, the products with the matrix that take as long as building it and certifying a solution."""
POINT_SHARPNESS = 1e-3
"""A point has no tail to resolve, so its kinks are rounded over this share of the cells' width."""


def solutions(problem: Problem, tol: float, negligible: float) -> Iterator[RiskSolution]:
    """Solve, certify and refine, for as long as the caller asks and the limits allow."""
    layout, loss = first_layout(problem, negligible), problem.loss
    if len(layout.points) > MOST_POINTS or not _fits(layout):
        raise InputError(f"solve_risk takes at most {MOST_CELLS} boxes and {MOST_POINTS} points in d > 1")
    alpha, multipliers, budget = np.zeros(layout.size), np.zeros(len(layout.points)), Budget(WORK)
    width = problem.smoothing_width
    # A loss with kinks feels an error in f under a square root.
    share = negligible / (problem.regions.mass.sum() or 1) * (0.1 if loss.smooth else min(tol, 1) / 10)
    accuracy = min(max(share, NEGLIGIBLE), 1e-10)
    galerkin = Galerkin(layout, problem.kernel, accuracy)
    # Only under the quadratic loss is one Newton step the last, and so worth an exact solve.
    previous, forcing = math.inf, EXACT if loss.formula is QUADRATIC else 1e-2
    while True:
        cells, sharp = layout.cells, POINT_SHARPNESS * width
        on_cells, on_points = Smoothed(loss, width), Smoothed(loss, sharp, sharp * multipliers)
        on_all = Smoothed(
            loss,
            layout.spread([width] * len(cells), sharp + 0 * multipliers),
            layout.spread([0] * len(cells), sharp * multipliers),
        )
        y = layout.spread([problem.y[cell.owner] for cell in cells], problem.y[layout.owners])
        costs = joined(
            [*(cell.density(cell.shape) * rule_weights(cell.shape) for cell in cells), layout.masses]
        )
        curvature = 1 / width if width else float(loss.curvature(problem.y, 0 * problem.y).max()) or 1.0
        enough = 0.02 * tol * problem.lam / galerkin.peak
        gram = NodalGram(
            galerkin, problem.lam, [curvature * cell.peak for cell in cells], enough, forcing, budget
        )
        before = budget.left
        alpha = FiniteProblem(gram, y, problem.lam, costs).newton(on_all, alpha)
        parts = to_modes(layout, alpha)
        certificate = certify(problem, galerkin, parts, on_cells, on_points)
        yield certificate.solution

        budget.spend(OVERHEAD[problem.regions.dimension] * galerkin.cost + 1e7 * len(galerkin.blocks))
        multipliers, coarse = certificate.point_slopes, certificate.by_cell.sum()
        # While the cells do not yet resolve the kernel the bound stands still, and small steps are wasted.
        bound = certificate.solution.error_bound
        aim, previous = (tol if bound < 0.8 * previous else tol / 20), bound
        # The smoothing shrinks ahead of the cells' error, so that the finest cells are seldom solved twice.
        refine = coarse > max(certificate.smoothing / 2, tol / 3)
        excess = certificate.smoothing / max(coarse / 4 if refine else coarse / 2, tol / 2)
        if sharpen := excess > 1:
            width /= min(max(excess, 1.5), 4)
        if refine:
            children = _affordable(problem, layout, certificate, aim, budget.left / (before - budget.left))
            alpha = joined([*(cell.inherited(cells[i], parts[i]) for i, cell in children), parts[-1]])
            layout = replace(layout, cells=[cell for _, cell in children])
            del gram, galerkin
            galerkin = Galerkin(layout, problem.kernel, accuracy)
        elif not sharpen:
            return


def _fits(layout: Layout) -> bool:
    small = layout.size <= MOST_UNKNOWNS and layout.size * len(layout.points) <= MOST_ENTRIES
    return small and len(layout.cells) <= MOST_CELLS


def _affordable(
    problem: Problem, layout: Layout, certificate: Certificate, tol: float, room: float
) -> list[tuple[int, Cell]]:
    """The next cells, each with its parent's index. Their work may be ``room`` times that of the last."""
    errors = certificate.by_cell
    order = 3.5 if problem.loss.formula.max_third is not None else 2.0
    order *= 1 if isinstance(problem.kernel, Sobolev) and problem.kernel.k == 2 else 1.5
    goal = np.clip(0.7 * (tol - min(certificate.smoothing, tol / 2)), errors.sum() / 100, errors.sum() / 1.5)
    # The least errors may stay, as far as they fit into an equal share of the goal.
    ascending = np.sort(errors)
    level = ((goal - np.cumsum(ascending) + ascending) / np.arange(len(errors), 0, -1)).max()
    growth: Floats = np.where(errors > level, np.clip((errors / level) ** (1 / order), 1.15, 2), 1)
    while growth.max() > 1.1:
        children = [
            (i, child)
            for i, (cell, factor, rough) in enumerate(
                zip(layout.cells, growth, certificate.rough_axes, strict=True)
            )
            for child in cell.resized(
                tuple(math.ceil(n * factor) if r else n for n, r in zip(cell.shape, rough, strict=True))
            )
        ]
        cells = [cell for _, cell in children]
        if _fits(replace(layout, cells=cells)) and 1.5 * _effort(cells) <= room * _effort(layout.cells):
            return children
        growth = growth**0.75
    raise Uncertified("a finer solve would pass the limits on size and work")


def _effort(cells: list[Cell]) -> float:
    return len(cells) * sum(cell.size * (sum(cell.shape) + 60) + 20_000 for cell in cells)
