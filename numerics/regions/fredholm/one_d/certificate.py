"""The residual of equation (3) in ball arithmetic, and so a rigorous bound on the error of a density."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, arb_poly

from ....deadline import checkpoint
from ....enclosure.arithmetic.balls import current_bits
from ....enclosure.number import Enclosure, ball
from ....enclosure.taylor_models import (
    ZERO,
    legendre,
    legendre_polynomial,
    mean,
    plus_minus,
    span,
    total,
    truncated,
)
from ....inputs import Floats
from ...kernels.radial import Sobolev
from ...legendre import heights
from ..budget import Uncertified
from ..loss import BallLoss, Tangent
from ..result import Estimate, RiskSolution, distance, excess
from . import potentials
from .iterate import Iterate
from .mesh import Cell
from .piecewise import Piecewise, evaluation_error
from .system import COUNT


@dataclass(frozen=True)
class LossModels:
    """Models of V(f) and of u on a cell, where V(t) >= V(f) + u (t - f) - slack for all t."""

    value: arb_poly
    slope: arb_poly
    slack: arb = ZERO


@dataclass(frozen=True, eq=False)
class Certificate:
    solution: RiskSolution
    f: list[arb_poly]
    residuals: Floats
    """The Legendre coefficients on each cell that a better density on the same mesh would remove."""
    unsolved: Floats
    """What they add to the error bound, by cell."""
    unresolved: Floats
    """What only a finer mesh would remove."""


def _expanded(loss: BallLoss, f: arb_poly, lo: arb, hi: arb) -> LossModels | None:
    """By Taylor's theorem about the middle of the range of f."""
    centre = ((lo + hi) / 2).mid()
    radius = (hi - centre).max(centre - lo).upper()
    order = min(40, 2 + int(60 / math.log(3 / min(max(float(radius), 1e-40), 2))))
    last = loss.coefficient_bound(lo, hi, order + 1)
    terms = None if last is None else loss.taylor(centre, centre, order + 1)
    if last is None or terms is None:
        return None
    terms = arb_poly(terms).coeffs() or [ZERO]
    rest = plus_minus(last * radius**order)
    value, slope = arb_poly([terms[0] + rest * radius]), arb_poly([rest * (order + 1)])
    power, offset = arb_poly([1]), f - centre
    for n, term in enumerate(terms[1:], 1):
        slope += power * (n * term)
        power = truncated(power * offset)
        value += power * term
    return LossModels(value, slope)


def _enclosed(loss: BallLoss, f: arb_poly, lo: arb, hi: arb) -> LossModels:
    """By the range of the slope, which needs no second derivative."""
    slopes, left = loss.slopes(lo, hi), loss.tangent(lo, -1)
    return LossModels((f - left.at) * slopes + left.value, arb_poly([slopes]))


def _supported(loss: BallLoss, f: arb_poly, lo: arb, hi: arb, line: Tangent) -> LossModels:
    """By a line below the loss. Its gap is convex, and so is largest at an end of the range."""
    left, right = (end.value - line(end.at) for end in (loss.tangent(lo, -1), loss.tangent(hi, 1)))
    gap = left.max(right).upper().max(ZERO)
    return LossModels((f - line.at) * line.slope + line.value + gap.union(ZERO), arb_poly([line.slope]), gap)


def _loss_models(
    iterate: Iterate, single: bool, loss: BallLoss, f: arb_poly, ends: tuple[arb, arb], samples: slice
) -> LossModels:
    system = iterate.system
    smooth = system.problem.loss.smooth
    if smooth or not single:
        models = _expanded(loss, f, *ends)
        if models is not None and models.slope[0].rad() < 1e-6:
            return models
        if smooth:
            rough = _enclosed(loss, f, *ends)
            return models if models is not None and models.slope[0].rad() < rough.slope[0].rad() else rough
    mass = system.cost[samples].sum() or 1.0
    near = system.cost[samples] @ iterate.values[samples] / mass
    line = loss.support(float(near), float(-system.problem.lam * iterate.alpha[samples].sum() / mass))
    return _supported(loss, f, *ends, line)


def _density(cell: Cell, layers: list[Floats]) -> arb_poly:
    """The layers are added exactly, so that later ones can hold digits beyond the first's."""
    density = arb_poly()
    for layer in layers:
        for n, term in enumerate(layer[: 1 if cell.lo == cell.hi else None].tolist()):
            if term:
                density += legendre_polynomial(n) * term
    return density


def _damping(kernel: Any, peak: arb, cell: Cell) -> arb:
    """||P(g * r)|| is at most this times sqrt(g(0)) max |r|, if r is orthogonal to the degrees below p.

    For by Legendre's equation, they leave of any h a mean square of at most (p - m)! / (p + m)! radius^2m
    times that of its derivative of order m.
    """
    if cell.lo == cell.hi:
        return arb(1)
    if isinstance(kernel, Sobolev):
        m = min(kernel.k, COUNT // 2)
        derivative = arb(kernel.sigma) ** (2 * (m - kernel.k)) / (2 * cell.radius * peak)
    else:
        m = COUNT // 2
        derivative = math.prod(range(1, 2 * m, 2)) / arb(kernel.sigma) ** (2 * m)
    return (derivative * cell.radius ** (2 * m) / math.perm(COUNT + m, 2 * m)).sqrt().upper().min(arb(1))


def certify(iterate: Iterate, layers: list[Floats], lost: list[tuple[float, arb]]) -> Certificate:
    """Judge f = g * (the density whose Legendre coefficients are the layers' sum), inside ``precision``."""
    system = iterate.system
    problem, cells = system.problem, system.cells
    kernel: Any = problem.kernel
    lam, peak = arb(problem.lam), ball(kernel.enclose_peak(1, Fraction(kernel.sigma), current_bits()))
    densities = list(map(_density, cells, np.stack(layers, axis=1) * heights(COUNT)))
    potential: Any = potentials.sobolev if isinstance(kernel, Sobolev) else potentials.gaussian
    fs, between = potential(kernel, peak, cells, densities)

    norm_squared = data = slack = variation = ZERO
    means, residuals, sizes = (
        np.zeros(len(problem.y)),
        np.zeros((len(cells), COUNT)),
        np.zeros((2, len(cells))),
    )
    for i, (cell, density, f) in enumerate(zip(cells, densities, fs, strict=True)):
        checkpoint()
        ends, slope, value, gap = span(f), arb_poly(), arb_poly(), ZERO
        for (y, factor), samples in zip(cell.measures.by_label.items(), system.samples[i], strict=True):
            models = _loss_models(
                iterate, system.single[i], BallLoss(problem.loss.formula, y), f, ends, samples
            )
            slope, value, gap = (
                slope + models.slope * factor,
                value + models.value * factor,
                gap + models.slack * factor,
            )
        residual = legendre(density * lam + truncated(slope * cell.weight))
        high = total([term.mid() for term in residual[COUNT:]]) * _damping(kernel, peak, cell)
        size = total(residual[:COUNT]) + sum(map(arb.rad, residual[COUNT:]), high)
        gap = (gap * mean(cell.weight)).abs_upper()
        variation, slack = variation + size, slack + gap
        norm_squared += mean(density * f)
        data += mean(value * cell.weight)
        weighted = mean(f * cell.weight)
        for owner, factor in cell.measures.factors.items():
            means[owner] += float(weighted * factor)
        solvable = 1 if system.single[i] else COUNT
        residuals[i, :solvable] = list(map(float, residual[:solvable]))
        sizes[:, i] = float(size), float(gap)

    norm = norm_squared.nonnegative_part().sqrt()
    limit = (peak.sqrt() * norm).upper()
    for y, mass in lost:
        models = _enclosed(BallLoss(problem.loss.formula, y), arb_poly([plus_minus(limit)]), -limit, limit)
        variation += (mass * models.slope[0]).abs_upper()
        data += mass * models.value[0]

    # A measure of total variation v has ||P(g * it)|| <= sqrt(g(0)) v.
    residual_norm = (peak.sqrt() * variation).upper()
    away = distance(residual_norm, slack.upper(), lam).upper()
    own = [potentials.Piece(cell.lo, cell.hi, f) for cell, f in zip(cells, fs, strict=True)]
    roundings = [float(evaluation_error(piece).upper()) for piece in own + between]
    bound = float((peak.sqrt() * away + math.nextafter(max(roundings), math.inf)).upper())
    risk = data + lam / 2 * norm_squared
    if not (math.isfinite(bound) and risk.is_finite()):
        raise Uncertified("the solution or its risk is beyond the range of floats")
    bounds = Enclosure.between if problem.loss.proved_convex else lambda *ends: Estimate(*map(float, ends))
    solution = RiskSolution(
        problem,
        error_bound=math.nextafter(bound, math.inf),
        minimum=bounds((risk - excess(residual_norm, slack, lam)).lower(), risk.upper()),
        minimiser_norm=bounds((norm - away).lower().max(ZERO), (norm + away).upper()),
        unknowns=int(system.starts[-1]),
        _function=Piecewise.of([s for s in own + between if s.lo < s.hi], kernel.sigma),
        _means=means,
        norm_squared=max(float(norm_squared), 0.0),
        risk=float(risk),
    )
    gain, low = float(peak / lam), np.abs(residuals).sum(axis=1)
    gaps = sizes[1] / math.sqrt(sizes[1].sum() or 1) * math.sqrt(gain)
    unresolved = gain * np.maximum(sizes[0] - low, 0) + gaps + np.array(roundings[: len(cells)])
    return Certificate(solution, fs, residuals / heights(COUNT), gain * low, unresolved)
