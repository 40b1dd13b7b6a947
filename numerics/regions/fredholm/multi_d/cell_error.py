"""What one cell adds to the error bound."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ....deadline import checkpoint
from ....inputs import Floats
from ...legendre import along, at_nodes, from_nodes, supremum
from ...solvers.smoothing import Smoothed
from ...solvers.solution import Problem
from ..loss import derivative_bounds
from .cells import Cell, Shape, rule_weights
from .galerkin import Galerkin, corner
from .truncation_bounds import TruncationBounds


@dataclass(frozen=True, eq=False)
class Sampled:
    """The integrals over a cell that involve only the known polynomial v, the projection of f."""

    weights: Floats
    density: Floats
    v: Floats
    slope: Floats
    weighted_slope: Floats
    """The Legendre coefficients of the density times the slope."""
    gap: float
    data: float

    @staticmethod
    def of(cell: Cell, y: float, projection: Floats, loss: Smoothed, fineness: float) -> Sampled:
        grid = tuple(
            int(fineness * n) + 1 if width else 1 for n, width in zip(cell.shape, cell.width, strict=True)
        )
        weights, density = rule_weights(grid), cell.density(grid)
        v = along(map(at_nodes, grid, cell.shape), projection)
        label = np.full(grid, y)
        slope, mass = loss.slope(label, v), weights * density
        gap, data = (
            float((mass * term).sum()) for term in (loss.gap(label, v, slope), loss.loss.value(label, v))
        )
        return Sampled(
            weights, density, v, slope, along(map(from_nodes, grid, grid), density * slope), gap, data
        )


def _tail(coefficients: Floats, shape: Shape) -> float:
    high = coefficients.copy()
    high[corner(shape)] = 0
    return float(np.linalg.norm(high))


def _slack(problem: Problem, cell: Cell, at: Sampled, missed: float, limit: float) -> float:
    """A bound on the integral of V(f) - V(v) - u (f - v), given ||f - v|| <= missed."""
    y, loss = float(problem.y[cell.owner]), problem.loss
    second = derivative_bounds(loss.formula, y, limit)[0]
    if loss.smooth and math.isfinite(second):
        return cell.peak * second * missed**2 / 2
    # Where |f - v| <= step the slope is within ``jump`` of u; and |f - v| - step <= |f - v|^2 / (4 step).
    steepest = float(np.ptp([*loss.slope(y, np.array([-limit, limit])), at.slope.min(), at.slope.max()]))
    best = cell.peak * steepest * missed
    for step in (missed * 3, missed * 12, missed * 50) if missed else ():
        jump = np.maximum(loss.slope(y, at.v + step) - at.slope, at.slope - loss.slope(y, at.v - step))
        near = math.sqrt((at.weights * (at.density * jump) ** 2).sum())
        best = min(best, missed * (near + cell.peak * steepest * missed / (4 * step)))
    return best


@dataclass(frozen=True, eq=False)
class TailResidual:
    """A residual in two parts: one that is orthogonal to some of a cell's polynomials, and the rest."""

    size: float
    """The norm of the first."""
    missed: Floats
    """The root of ``TruncationBounds.total`` for those polynomials."""
    rest: float
    """A bound on ||P(g * the second)||."""

    def alone(self, weights: Floats) -> float:
        """A bound on ||P(g * both)||."""
        return self.size * math.sqrt(self.missed**2 @ weights) + self.rest


def _tail_residual(
    problem: Problem, galerkin: Galerkin, cell: Cell, at: Sampled, missed: float, limit: float
) -> TailResidual | None:
    """The residual w V'(f) - w V'(v), which gains from f - v being orthogonal to polynomials.

    To first order the difference is phi (f - v), where phi = w V''(v). A part of phi of degree q leaves that
    orthogonal to the polynomials of q degrees fewer.
    """
    y, root = float(problem.y[cell.owner]), math.sqrt(galerkin.peak)
    third = derivative_bounds(problem.loss.formula, y, limit)[1]
    if not (problem.loss.smooth and math.isfinite(third)):
        return None
    phi = along(map(from_nodes, at.v.shape, at.v.shape), at.density * problem.loss.curvature(y, at.v))
    splits, remainder = [], root * cell.peak * third * missed**2 / 2
    for share in (0, 0.15, 0.3, 0.5):
        low = tuple(int(share * n) + 1 for n in cell.shape)
        rest = tuple(n + 1 - q for n, q in zip(cell.shape, low, strict=True))
        tail = np.sqrt(TruncationBounds.of(cell.width, rest, galerkin.lengths).total)
        size = missed * supremum(phi[corner(low)])
        splits.append(TailResidual(size, tail, missed * root * _tail(phi, low) + remainder))
    return min(splits, key=lambda split: split.alone(galerkin.weights))


@dataclass(frozen=True, eq=False)
class CellError:
    """What one cell adds to the residual, the slack and R."""

    low: Floats
    """The residual's coefficients within the cell's degrees."""
    quadrature_error: Floats
    """How far a second quadrature rule moves them."""
    tail: float
    """The norm of the residual's higher part."""
    from_tail: TailResidual
    """The residual that f less its projection causes, unless that counts as slack."""
    slack: float
    gap: float
    """The slack that comes from rounding the kinks."""
    data: float
    spread: float
    """A bound on the error in ``data``, the integral of the loss."""
    mean: float
    unresolved: np.ndarray
    """The axes in which ``tail`` lies."""


def cell_error(
    problem: Problem,
    galerkin: Galerkin,
    cell: Cell,
    density: Floats,
    projection: Floats,
    loss: Smoothed,
    missed: float,
    limit: float,
) -> CellError:
    """``missed`` bounds ||f - its projection|| on the cell, and ``limit`` bounds |f|."""
    checkpoint()
    at, other = (Sampled.of(cell, problem.y[cell.owner], projection, loss, n) for n in (2, 1.5))
    limit, low = max(limit, supremum(projection)), corner(cell.shape)
    # The difference between f and its projection counts either as slack or as residual, whichever costs less.
    slack, from_tail = (
        _slack(problem, cell, at, missed, limit),
        _tail_residual(problem, galerkin, cell, at, missed, limit),
    )
    if from_tail is not None and from_tail.alone(galerkin.weights) ** 2 < problem.lam * slack:
        kept_slack = 0.0
    else:
        kept_slack, from_tail = slack, TailResidual(0.0, 0 * galerkin.lengths, 0.0)
    tail, gap = _tail(at.weighted_slope, cell.shape), at.gap + 2 * abs(at.gap - other.gap)
    beyond = np.array(
        [np.linalg.norm(np.moveaxis(at.weighted_slope, axis, 0)[n:]) for axis, n in enumerate(cell.shape)]
    )
    return CellError(
        low=problem.lam * density + at.weighted_slope[low],
        quadrature_error=at.weighted_slope[low] - other.weighted_slope[low],
        tail=tail,
        from_tail=from_tail,
        slack=kept_slack,
        gap=gap,
        data=at.data,
        spread=tail * missed + slack + gap + 2 * abs(at.data - other.data),
        mean=float((at.weights * at.density * at.v).sum()),
        unresolved=(beyond >= beyond.max() / 3) & (beyond > 1e-13 * np.linalg.norm(at.weighted_slope)),
    )
