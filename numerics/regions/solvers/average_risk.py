"""The minimiser of the average risk R_m: Theorems 2 and 3, and equation (28)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from numpy.typing import ArrayLike

from ...inputs import Floats
from ..kernels.radial import Kernel
from ..model.boxes import Boxes, Regions
from ..model.losses import LossSource
from .grams import EPSILON, DenseGram
from .newton import minimise, too_small
from .solution import Solution, read_problem


@dataclass(frozen=True, eq=False)
class AverageRiskSolution(Solution):
    """f = sum of alpha[j] beta(regions[j], .), as in equation (11)."""

    alpha: Floats

    def _means_over(self, regions: Boxes) -> Floats:
        return self.problem.kernel.expand(self.problem.regions, self.alpha, regions)


def solve_average_risk(
    regions: Regions, y: ArrayLike, kernel: Kernel, lam: float = 1.0, loss: LossSource = "quadratic"
) -> AverageRiskSolution:
    """Minimise R_m(f), the sum of V(y[j], mean of f over regions[j]) plus lam/2 ||Pf||^2.

    ``loss`` is "quadratic", "hinge", "squared_hinge", "logistic", "linear", or a convex expression in ``y``
    and ``f``. Regions may repeat or overlap: f is unique even where the Gram matrix is singular.

    >>> from lemmata.numerics.regions import Boxes, Sobolev
    >>> regions = Boxes([[0.0], [2.0]], [[1.0], [2.0]])
    >>> s = solve_average_risk(regions, [1, -1], Sobolev(k=1), lam=0.1, loss="hinge")
    >>> s.means().round(9)
    array([ 1., -1.])
    """
    problem = read_problem(regions, y, kernel, lam, loss)
    gram = kernel.gram(problem.regions)
    alpha = minimise(DenseGram(gram), problem.y, problem.lam, problem.loss)
    means = gram @ alpha
    if not EPSILON * (gram @ abs(alpha)).max() <= 1e-5 * max(abs(means).max(), abs(problem.y).max()):
        raise too_small(problem.lam)
    norm_squared = max(float(alpha @ means), 0.0)
    risk = float(problem.loss.value(problem.y, means).sum() + problem.lam / 2 * norm_squared)
    function = partial(kernel.expand, problem.regions, alpha)
    return AverageRiskSolution(problem, risk, norm_squared, function, means, alpha)
