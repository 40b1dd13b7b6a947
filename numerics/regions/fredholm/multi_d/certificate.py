"""A bound on the error of a Galerkin solution, from its projections and from the tails that they miss."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ....inputs import Floats
from ...solvers.smoothing import Smoothed
from ...solvers.solution import Problem
from ..budget import Uncertified
from ..loss import derivative_bounds
from ..result import Estimate, RiskSolution, distance, excess
from .cell_error import TailResidual, cell_error
from .cells import Layout, joined
from .galerkin import Galerkin
from .potential import Potential
from .truncation_bounds import TruncationBounds, coupling, density_norms, truncation_errors

NOISE = 2e-14
"""The allowance for rounding and for the kernel's quadrature, relative to g(0) times the densities' size."""
INTERPOLATION = 1e-12
"""The same for evaluating the solution."""


@dataclass(frozen=True, eq=False)
class Certificate:
    solution: RiskSolution
    by_cell: Floats
    """Roughly each cell's part of the error bound."""
    rough_axes: list[np.ndarray]
    """For each cell, the axes in which more polynomials would lower that."""
    smoothing: float
    """Roughly the part that comes from rounding the loss's kinks."""
    point_slopes: Floats


def _allowances(
    problem: Problem, layout: Layout, noise: float, limit: float
) -> tuple[float, float, float, float]:
    """The variation and the loss of the weight's lost tails; the slack and variation of noise in f."""
    loss, y = problem.loss, problem.y
    steepest = np.abs(loss.slope(y[:, None], np.array([-limit, limit]))).max(axis=1)
    lost = layout.lost > 0
    cut_variation = float(layout.lost[lost] @ steepest[lost])
    cut_loss = cut_variation * limit + float(layout.lost[lost] @ np.abs(loss.value(y[lost], 0.0)))
    second = max(derivative_bounds(loss.formula, float(label), limit)[0] for label in (y.min(), y.max()))
    mass = layout.masses.sum() + sum(cell.peak for cell in layout.cells)
    if math.isfinite(second):
        return cut_variation, cut_loss, mass * second * noise**2, mass * second * noise
    return cut_variation, cut_loss, 2 * mass * steepest.max() * noise, 0.0


def certify(
    problem: Problem, galerkin: Galerkin, parts: list[Floats], on_cells: Smoothed, on_points: Smoothed
) -> Certificate:
    """Judge f = g * (the densities with these coefficients)."""
    layout, lam, peak, root = galerkin.layout, problem.lam, galerkin.peak, math.sqrt(galerkin.peak)
    *projections, values = images = galerkin.times(parts)
    cells, lengths, weights = layout.cells, galerkin.lengths, galerkin.weights
    size = float(density_norms(parts).sum())
    noise = (NOISE + 7 * galerkin.accuracy) * peak * size
    norm_squared = max(float(joined(parts) @ joined(images)), 0.0)
    least_norm, norm = (math.sqrt(max(norm_squared + side * noise * size, 0)) for side in (-1, 1))
    beyond = [TruncationBounds.of(cell.width, cell.shape, lengths) for cell in cells]
    roots = np.sqrt([tail.total for tail in beyond])
    between = coupling(cells, roots, lengths, weights)
    worst_truncation = np.sqrt(between.diagonal())
    norms = np.minimum(worst_truncation * norm, truncation_errors(layout, parts, roots, lengths, weights))
    rows = zip(cells, parts, projections, norms, strict=False)
    errors = [
        cell_error(problem, galerkin, cell, part, v, on_cells, missed, root * norm)
        for cell, part, v, missed in rows
    ]
    tails, slacks = np.reshape([[e.tail, e.slack] for e in errors], (-1, 2)).T
    from_tail = _combined_tails(galerkin, [e.from_tail for e in errors])
    cut_variation, cut_loss, rounding_slack, rounding_variation = _allowances(
        problem, layout, noise, root * norm
    )

    y = problem.y[layout.owners]
    slopes = on_points.slope(y, values)
    low = galerkin.norm([*(e.low for e in errors), lam * parts[-1] + layout.masses * slopes])
    low += 2 * galerkin.norm([*(e.quadrature_error for e in errors), 0 * slopes])
    high = math.sqrt(tails @ between @ tails)
    residual = float(low + high + from_tail.sum() + root * (cut_variation + NOISE * lam * size))
    smoothing = float(layout.masses @ on_points.gap(y, values, slopes)) + sum(e.gap for e in errors)
    slack = float(smoothing + slacks.sum() + rounding_slack)
    away = distance(residual, slack, lam)

    data = float(layout.masses @ problem.loss.value(y, values)) + sum(e.data for e in errors)
    risk = data + lam / 2 * norm_squared
    spread = float(
        sum(e.spread for e in errors) + cut_loss + 2 * lam * noise * size + rounding_slack + NOISE * abs(data)
    )
    if not math.isfinite(away + risk + spread):
        raise Uncertified("the solution or its risk is beyond the range of floats")
    means = np.zeros(len(problem.y))
    np.add.at(
        means,
        [*(cell.owner for cell in layout.cells), *layout.owners],
        [*(e.mean for e in errors), *layout.masses * values],
    )
    solution = RiskSolution(
        problem,
        error_bound=root * away + INTERPOLATION * peak * size,
        minimum=Estimate(risk - spread - excess(residual, slack, lam), risk + spread),
        minimiser_norm=Estimate(max(least_norm - away, 0), norm + away),
        unknowns=layout.size,
        _function=Potential(problem.kernel, layout, parts),
        _means=means,
        norm_squared=norm_squared,
        risk=risk,
    )

    # Refining cannot remove the part of the low residual that is rounding, about a fiftieth of its allowance.
    aliased = np.array(
        [np.linalg.norm(e.low) + np.linalg.norm(e.quadrature_error) for e in errors], dtype=np.float64
    )
    by_cell = (
        _shared(
            max(low - root * rounding_variation * NOISE / (NOISE + 7 * galerkin.accuracy) / 50, 0), aliased
        )
        + _shared(high, tails * worst_truncation)
        + from_tail
    )
    by_cell = root * (by_cell / lam + _shared(math.sqrt(slacks.sum() / lam), slacks))
    rough_axes = [
        (cell.width > 0) & (e.unresolved | (by_axis >= by_axis.max() / 8))
        for cell, e, by_axis in zip(cells, errors, (t.by_axis @ weights for t in beyond), strict=True)
    ]
    return Certificate(solution, by_cell, rough_axes, root * math.sqrt(smoothing / lam), slopes)


def _combined_tails(galerkin: Galerkin, residuals: list[TailResidual]) -> Floats:
    """Shares of a bound on ||P(g * their sum)||. Cells that lie apart add nearly as squares."""
    sizes, rests = np.reshape([[r.size, r.rest] for r in residuals], (-1, 2)).T
    missed = np.array([r.missed for r in residuals])
    squares = sizes * (coupling(galerkin.layout.cells, missed, galerkin.lengths, galerkin.weights) @ sizes)
    return _shared(math.sqrt(squares.sum()), squares) + rests


def _shared(amount: float, shares: Floats) -> Floats:
    return amount * shares / (shares.sum() or 1)
