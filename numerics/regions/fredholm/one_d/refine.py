"""Ever better solutions on the line."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
from flint import arb, arb_poly
from numpy.polynomial.polynomial import polyval

from .....theory.errors import InputError
from ....enclosure.arithmetic.balls import precision
from ....enclosure.taylor_models import BITS
from ....inputs import Floats
from ...kernels.radial import Sobolev
from ...solvers.solution import Problem
from ..budget import Budget, Uncertified
from ..result import RiskSolution
from .certificate import Certificate, certify
from .iterate import Iterate, solve
from .mesh import Cell, first_mesh
from .potentials import WIDE
from .system import COUNT, System

MOST_CELLS = 3000
MOST_DENSE = 5000
"""Unknowns, for the Sobolev kernel."""
WORK = 4e11
PROBES = 48


def solutions(problem: Problem, tol: float, negligible: float) -> Iterator[RiskSolution]:
    """Solve, certify and refine, for as long as the caller asks and the limits allow."""
    lumped = _is_piecewise_linear(problem)
    with precision(BITS):
        cells, lost = first_mesh(problem, negligible, MOST_CELLS)
    sharpness, iterate, parents, budget = 1e-4, None, [], Budget(WORK)
    while True:
        unknowns = sum(1 if lumped or cell.lo == cell.hi else COUNT for cell in cells)
        if len(cells) > MOST_CELLS or (isinstance(problem.kernel, Sobolev) and unknowns > MOST_DENSE):
            raise (InputError if iterate is None else Uncertified)(
                f"resolving these regions at the kernel's scale needs more than the limit of {MOST_CELLS} "
                f"cells, or of {MOST_DENSE} unknowns for a Sobolev kernel"
            )
        with precision(BITS):
            system = System(problem, cells, lumped, budget)
        iterate = solve(system, iterate and iterate.on(system, parents), sharpness)
        budget.spend(1e7 * len(cells))
        certificate = _polished(iterate, lost, tol)
        yield certificate.solution
        minimum = certificate.solution.minimum
        sharpness = min(sharpness, 1e-2 * float(minimum.width) / (abs(float(minimum)) or 1))
        parts = _refined(system, certificate, tol, lumped)
        parents = [i for i, part in enumerate(parts) for _ in part]
        if len(parents) == len(cells):
            return
        cells = [cell for part in parts for cell in part]


def _is_piecewise_linear(problem: Problem) -> bool:
    """Then steps times w approximate the density best. A wrong guess costs only time."""
    if problem.loss.smooth:
        return False
    y = np.unique(problem.y)[:, None]
    f = np.sinh(np.linspace(-7, 7, 100))
    return not problem.loss.curvature(y, np.hstack([y + f, y * f])).any()


def _polished(iterate: Iterate, lost: list[tuple[float, arb]], tol: float) -> Certificate:
    """Where the float solve is what keeps the bound up, correct it from the balls' residual."""
    system = iterate.system
    layers = [system.densities(system.gram.gather(iterate.alpha))]
    best = _certified(iterate, layers, lost)
    while (
        system.problem.loss.smooth
        and best.solution.error_bound > tol
        and best.unsolved.sum() > 4 * best.unresolved.sum()
    ):
        layers.append(iterate.correction(best.residuals))
        before, after = best, _certified(iterate, layers, lost)
        best = min(before, after, key=lambda certificate: certificate.solution.error_bound)
        if after.solution.error_bound > before.solution.error_bound / 2:
            break
    return best


def _certified(iterate: Iterate, layers: list[Floats], lost: list[tuple[float, arb]]) -> Certificate:
    system, bits = iterate.system, BITS
    if isinstance(kernel := system.problem.kernel, Sobolev):
        # Integration by parts divides by a cell's width once for each term, and those digits then cancel.
        terms = COUNT - np.argmax(layers[0][:, ::-1] != 0, axis=1)
        thinness = np.log2((COUNT + kernel.k) / (kernel.sigma * system.width[system.width > 0]))
        bits += 64 * math.ceil((terms[system.width > 0] * thinness).max(initial=0) / 64)
    with precision(bits):
        return certify(iterate, layers, lost)


def _refined(system: System, certificate: Certificate, tol: float, lumped: bool) -> list[list[Cell]]:
    """Cut the cells that account for most of the bound."""
    errors = certificate.unresolved + certificate.unsolved * (system.width > 0)
    order = np.argsort(errors)
    share = 0.4 * tol / certificate.solution.error_bound
    spared = max(share**2, 0.1) if lumped else max(share, 0.003)
    marked = np.empty(len(errors), dtype=bool)
    marked[order] = np.cumsum(errors[order]) > spared * errors.sum()
    marked &= system.width > 0

    def cuts(cell: Cell, f: arb_poly) -> list[float]:
        return np.linspace(cell.lo, cell.hi, 5).tolist() if lumped else _cuts(system.problem, cell, f)

    rows = zip(system.cells, certificate.f, marked, strict=True)
    return [cell.cut(cuts(cell, f)) if cut else [cell] for cell, f, cut in rows]


def _cuts(problem: Problem, cell: Cell, f: arb_poly) -> list[float]:
    """Closely around where f crosses a kink of the loss, and so that no part stays nearly whole."""
    middle = [cell.lo + (cell.hi - cell.lo) / 2]
    kernel = problem.kernel
    if isinstance(kernel, Sobolev) and cell.hi - cell.lo > (step := 1.9 * WIDE / kernel.sigma):
        # The decays in a wide cell count in full, and most where it is barely wide: leave no such part.
        count = math.ceil((cell.hi - cell.lo) / step)
        if count <= 24:
            return np.linspace(cell.lo, cell.hi, count + 1).tolist()
        middle += [cell.lo + step, cell.hi - step]
    if problem.loss.formula.max_third is not None:
        return middle
    x = np.linspace(cell.lo, cell.hi, PROBES)
    with precision(BITS):
        values = polyval(np.linspace(-1, 1, PROBES), [*map(float, f.coeffs()), 0.0])
    y = np.array(list(cell.measures.by_label))[:, None]
    for derivative in (problem.loss.slope, problem.loss.curvature):
        steps = np.abs(np.diff(derivative(y, values) + 0 * y * values))
        jumps = np.flatnonzero((steps > 0.4 * steps.sum(axis=1, keepdims=True)).any(axis=0))
        if len(jumps):
            lopsided = jumps[0] > 0.8 * PROBES or jumps[-1] < 0.2 * PROBES
            return x[[*jumps, *jumps + 1]].tolist() + (middle if lopsided else [])
    return middle
