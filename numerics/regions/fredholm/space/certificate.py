"""A bound on the error of a Galerkin solution, from its projections and from the tails that they miss."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ....deadline import checkpoint
from ....enclosure.number import Enclosure
from ...inputs import Floats
from ...solution import Problem
from ..budget import Uncertified
from ..legendre import along, at_nodes, from_nodes, supremum
from ..loss import derivative_bounds
from ..result import RiskSolution, distance, excess
from ..smoothing import Smoothed
from .cells import Cell, Shape, joined, rule_weights
from .galerkin import Galerkin, corner
from .potential import Potential
from .tails import Reach, Tails

NOISE = 2e-14
"""The allowance for rounding and for the kernel's quadrature, relative to g(0) times the densities' size."""
INTERPOLATION = 1e-12
"""The same for evaluating the solution."""


@dataclass(frozen=True, eq=False)
class Sampled:
    """The integrals over a cell that involve only the known polynomial v, the projection of f."""

    weights: Floats
    density: Floats
    v: Floats
    slope: Floats
    pull: Floats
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


def _tail(coefficients: Floats, shape: Shape) -> float:
    high = coefficients.copy()
    high[corner(shape)] = 0
    return float(np.linalg.norm(high))


def _slack(problem: Problem, cell: Cell, at: Sampled, missed: float, limit: float) -> float:
    """A bound on the integral of V(f) - V(v) - u (f - v), given ||f - v|| <= missed."""
    y, loss = float(problem.y[cell.owner]), problem.loss
    second = derivative_bounds(loss.formula, y, limit)[0]
    if math.isfinite(second):
        return cell.peak * second * missed**2 / 2
    # Where |f - v| <= step the slope is within ``jump`` of u; and |f - v| - step <= |f - v|^2 / (4 step).
    steepest = float(np.ptp(loss.slope(y, np.array([-limit, limit]))))
    best = cell.peak * steepest * missed
    for step in (missed * 3, missed * 12, missed * 50) if missed else ():
        jump = np.maximum(loss.slope(y, at.v + step) - at.slope, at.slope - loss.slope(y, at.v - step))
        near = math.sqrt((at.weights * (at.density * jump) ** 2).sum())
        best = min(best, missed * (near + cell.peak * steepest * missed / (4 * step)))
    return best


def _linearised(
    problem: Problem, galerkin: Galerkin, cell: Cell, at: Sampled, missed: float, limit: float
) -> float:
    """A bound on ||P(g * (w V'(f) - w V'(v)))||, which gains from f - v being orthogonal to polynomials.

    To first order the difference is phi (f - v), where phi = w V''(v). A part of phi of degree q leaves that
    orthogonal to the polynomials of q degrees fewer.
    """
    y, root = float(problem.y[cell.owner]), math.sqrt(galerkin.peak)
    third = derivative_bounds(problem.loss.formula, y, limit)[1]
    if not math.isfinite(third):
        return math.inf
    phi = along(map(from_nodes, at.v.shape, at.v.shape), at.density * problem.loss.curvature(y, at.v))
    bounds = []
    for share in (0, 0.15, 0.3, 0.5):
        low = tuple(int(share * n) + 1 for n in cell.shape)
        rest = tuple(n + 1 - q for n, q in zip(cell.shape, low, strict=True))
        tail = Tails.of(cell.width, rest, galerkin.lengths).total @ galerkin.weights
        bounds.append(supremum(phi[corner(low)]) * math.sqrt(tail) + root * _tail(phi, low))
    return missed * min(bounds) + root * cell.peak * third * missed**2 / 2


def certify(
    problem: Problem, galerkin: Galerkin, parts: list[Floats], on_cells: Smoothed, on_points: Smoothed
) -> Certificate:
    """Judge f = g * (the densities with these coefficients)."""
    layout, lam, peak, loss = galerkin.layout, problem.lam, galerkin.peak, problem.loss
    cells, root = layout.cells, math.sqrt(peak)
    *projections, values = images = galerkin.times(parts)
    sizes = np.concatenate([[np.linalg.norm(part) for part in parts[:-1]], np.abs(parts[-1])])
    noise = NOISE * peak * sizes.sum()
    norm_squared = max(float(joined(parts) @ joined(images)), 0.0)
    norm_range = [math.sqrt(max(norm_squared + side * noise * sizes.sum(), 0)) for side in (-1, 1)]
    limit = root * norm_range[1]
    reach = Reach.of(layout, galerkin.lengths, galerkin.weights)
    missed = np.minimum(np.sqrt(reach.from_missed.diagonal()) * norm_range[1], reach.from_all @ sizes)

    y = problem.y[layout.owners]
    slopes = on_points.slope(y, values)
    smoothing, data = (
        float(layout.masses @ term) for term in (on_points.gap(y, values, slopes), loss.value(y, values))
    )
    means = np.bincount(layout.owners, layout.masses * values, len(problem.y)).astype(np.float64)
    lows, doubts, rough_axes = [], [], []
    tails, direct, slacks = np.zeros((3, len(cells)))
    spread = 0.0
    for i, (cell, part, projection) in enumerate(zip(cells, parts, projections, strict=False)):
        checkpoint()
        at, other = (Sampled.of(cell, problem.y[cell.owner], projection, on_cells, n) for n in (2, 1.5))
        lows.append(lam * part + at.pull[corner(cell.shape)])
        doubts.append(at.pull[corner(cell.shape)] - other.pull[corner(cell.shape)])
        tails[i] = _tail(at.pull, cell.shape)
        within = max(limit, supremum(projection))
        slack = _slack(problem, cell, at, missed[i], within)
        linearised = _linearised(problem, galerkin, cell, at, missed[i], within)
        if linearised**2 < lam * slack:
            direct[i] = linearised
        else:
            slacks[i] = slack
        gap = at.gap + abs(at.gap - other.gap)
        smoothing, data = smoothing + gap, data + at.data
        spread += tails[i] * missed[i] + slack + gap + 2 * abs(at.data - other.data)
        means[cell.owner] += (at.weights * at.density * at.v).sum()
        beyond = np.array(
            [np.linalg.norm(np.moveaxis(at.pull, axis, 0)[n:]) for axis, n in enumerate(cell.shape)]
        )
        unresolved = (beyond >= beyond.max() / 3) & (beyond > 1e-13 * np.linalg.norm(at.pull))
        rough_axes.append((cell.width > 0) & (unresolved | (reach.by_axis[i] >= reach.by_axis[i].max() / 8)))

    lost = layout.lost > 0
    ends = np.array([-limit, limit])
    stray = layout.lost[lost] @ np.abs(loss.slope(problem.y[lost, None], ends) + 0 * ends).max(axis=-1)
    spread += stray * limit + layout.lost[lost] @ np.abs(loss.value(problem.y[lost], 0.0))
    masses = layout.masses.sum() + sum(cell.peak for cell in cells)
    # f is known to within the noise only, which costs as a further gap.
    second = max(
        derivative_bounds(loss.formula, float(label), limit)[0] for label in np.unique(problem.y)[[0, -1]]
    )
    steepest = float(np.abs(loss.slope(problem.y[:, None], ends)).max())
    blur = masses * noise * min(second * noise if noise else 0, 2 * steepest)
    low = galerkin.norm([*lows, lam * parts[-1] + layout.masses * slopes])
    doubt = 2 * galerkin.norm([*doubts, 0 * slopes])
    high = math.sqrt(tails @ reach.from_missed @ tails)
    residual = low + doubt + high + direct.sum() + root * (stray + NOISE * lam * sizes.sum())
    slack = smoothing + slacks.sum() + blur
    away, risk = distance(residual, slack, lam), data + lam / 2 * norm_squared
    spread += 2 * lam * noise * sizes.sum() + blur + NOISE * abs(data)
    if not math.isfinite(away + risk + spread):
        raise Uncertified("the solution or its risk is beyond the range of floats")
    solution = RiskSolution(
        problem,
        error_bound=float(root * away + INTERPOLATION * peak * sizes.sum()),
        minimum=Enclosure(Fraction(risk - spread - excess(residual, slack, lam)), Fraction(risk + spread)),
        minimiser_norm=Enclosure(Fraction(max(norm_range[0] - away, 0)), Fraction(norm_range[1] + away)),
        unknowns=layout.size,
        _function=Potential(problem.kernel, layout, parts),
        _means=means,
        _norm_squared=norm_squared,
        _risk=risk,
    )
    floor = root * masses * second * noise / 50 if math.isfinite(second) else 0  # what rounding alone leaves
    aliased = [np.linalg.norm(a) + np.linalg.norm(b) for a, b in zip(lows, doubts, strict=True)]
    by_cell = _shared(max(low + doubt - floor, 0), np.array(aliased)) + _shared(
        high, tails * np.sqrt(reach.from_missed.diagonal())
    )
    by_cell = (by_cell + direct) / lam + _shared(math.sqrt(slacks.sum() / lam), slacks)
    return Certificate(solution, root * by_cell, rough_axes, root * math.sqrt(smoothing / lam), slopes)


def _shared(amount: float, shares: Floats) -> Floats:
    return amount * shares / (shares.sum() or 1)
