"""The minimiser of the functional risk R: Theorem 1, and the Fredholm equations (3) and (27)."""

from __future__ import annotations

import warnings
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from ....theory.errors import InputError
from ....theory.regions.losses import LINEAR, SQUARED_HINGE
from ...inputs import read_positive
from ..kernels.radial import Gaussian, Kernel, Sobolev
from ..model.boxes import Regions
from ..model.losses import LossSource
from ..solvers.solution import Problem, read_problem
from .multi_d import refine as multi_d
from .one_d import refine as one_d
from .result import RiskSolution, RiskToleranceError

LARGEST_ORDER = 100
DEFAULT_TOLERANCES = {
    "smooth": (1e-9, 1e-5, 1e-4),
    "differentiable": (1e-9, 1e-3, 1e-2),
    "kinked": (1e-4, 5e-2, 1e-1),
}
"""For d = 1, 2, 3, relative to the size of f."""
EASY_GAIN = 50
LOOSEST = 0.25
USELESS = 100
"""Even without ``tol``, a solution is not returned if its bound is so many times the labels' scale."""
MOST_ROUNDS = 60


def solve_risk(
    regions: Regions,
    y: ArrayLike,
    kernel: Kernel,
    lam: float = 1.0,
    loss: LossSource = "quadratic",
    *,
    tol: float | None = None,
) -> RiskSolution:
    """Minimise R(f), the sum of the integrals of V(y[j], f) over regions[j] plus lam/2 ||Pf||^2.

    ``loss`` is "quadratic", "hinge", "squared_hinge", "logistic", "linear", or a convex expression in ``y``
    and ``f``. The solution's ``error_bound`` holds at every point and is at most ``tol``; otherwise
    :class:`RiskToleranceError` carries the best solution found. Without ``tol`` the aim suits the dimension
    and the loss, and a problem too hard for it gives the best solution with a warning.

    >>> from lemmata.numerics.regions import Boxes, Sobolev
    >>> s = solve_risk(Boxes([[0.0]], [[1.0]]), [1], Sobolev(k=1), lam=1.0, tol=1e-12)
    >>> s([0.0, 2.0]).round(10), s.error_bound <= 1e-12
    (array([0.2313355 , 0.08510357]), True)
    """
    problem = read_problem(regions, y, kernel, lam, loss)
    d = problem.regions.dimension
    if d > 3:
        raise InputError(f"solve_risk works in d = 1, 2, 3, not d = {d}: solve_average_risk works in any")
    if not isinstance(kernel, Gaussian | Sobolev) or getattr(kernel, "k", 0) > LARGEST_ORDER:
        raise InputError(
            f"solve_risk takes a Gaussian, or a Sobolev kernel with k <= {LARGEST_ORDER}, not {kernel}"
        )
    goal = default_tolerance(problem) if tol is None else read_positive(tol, "tol")
    best, reason = _best(problem, goal)
    if best is None:
        raise RiskToleranceError(f"no solution could be certified: {reason}")
    if best.error_bound > goal:
        message = f"the error bound reached {best.error_bound:.3g}, not {goal:.3g}: {reason}"
        message += f". min R is in {best.minimum}"
        if tol is not None or best.error_bound > USELESS * max(problem.label_scale, goal):
            raise RiskToleranceError(f"{message}. The best solution is this error's .solution", best)
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return best


def _sup_bound(problem: Problem) -> float:
    """A bound on |f*|, from lam ||Pf*||^2 <= the integral of -V'(y, 0) f*."""
    steepness = problem.regions.mass @ np.abs(problem.loss.slope(problem.y, 0 * problem.y))
    return float(problem.kernel.peak(problem.regions.dimension) * steepness / problem.lam)


def default_tolerance(problem: Problem) -> float:
    """The table's entry, times the size of f that the labels and lambda lead one to expect."""
    formula, d = problem.loss.formula, problem.regions.dimension
    kind = "differentiable" if formula is SQUARED_HINGE else "smooth" if problem.loss.smooth else "kinked"
    entry, sup = DEFAULT_TOLERANCES[kind][d - 1], _sup_bound(problem) or 1.0
    size = sup if formula is LINEAR else min(problem.label_scale, sup)
    if d > 1 or kind == "kinked":  # these bounds grow as lambda falls, and no refinement is cheap
        entry = min(entry * max(sup / (EASY_GAIN * size), 1) ** 0.5, LOOSEST)
    return entry * size


def _best(problem: Problem, tol: float) -> tuple[RiskSolution | None, str]:
    """The first solution that meets ``tol``; or the best, and why there was no better."""
    d = problem.regions.dimension
    solutions = one_d.solutions if d == 1 else multi_d.solutions
    sup, mass = _sup_bound(problem) or 1.0, float(problem.regions.mass.sum()) or 1.0
    negligible = max(1e-3 * mass * min(tol / sup, 1) / (1 + sup) ** 0.5, 1e-300)
    best, marked, idle = None, np.inf, 0
    try:
        for solution in islice(solutions(problem, tol, negligible), MOST_ROUNDS):
            bound = solution.error_bound
            best = solution if best is None or bound < best.error_bound else best
            marked, idle = (bound, 0) if bound < 0.8 * marked else (marked, idle + 1)
            # A large bound may stand still until the mesh resolves the kernel. A small one has met rounding.
            if bound <= tol or (idle > 1 and marked < 10.0 ** (idle - 7) * problem.label_scale):
                break
    except ArithmeticError as error:
        return best, str(error)
    except InputError:
        if best is None:
            raise
        return best, "rounding keeps a finer problem from being solved"
    return best, "refining no longer lowers it"
