"""Theorem 3: R_m collapses to a function of finitely many coefficients."""

from ....numerics.regions.rigorous import Problem, average_curve, gram, minimise_average_risk
from ... import Relation, agree
from . import paper
from .cases import SMOOTH_CASES, SPACE_CASES, each
from .quantities import of_loss, total
from .spaces import SMOOTH, line_problems


@paper.claim(
    "theorem-3",
    text=r"$R_m(f_m^\circ) = \hat R_m(\alpha)$, to 12 digits: the left side by integrating the function and "
    r"its derivatives, the right from the Gram matrix alone. If that is singular, $\alpha$ is one of many.",
    ref="Theorem 3",
    over={"problem": line_problems(SMOOTH, least_weight=0)},
    examples=each([*SMOOTH_CASES, SPACE_CASES[2]]),
    uses=["theorem-2", "theorem-3/equation-13"],
)
def theorem_3(problem: Problem) -> Relation:
    alpha = minimise_average_risk(problem).alpha
    means = [
        total(a * K for a, K in zip(alpha, row, strict=True)) for row in gram(problem.kernel, problem.regions)
    ]
    terms = (
        of_loss(problem.loss.value, y, m) + problem.lam * a * m / 2
        for y, a, m in zip(problem.labels, alpha, means, strict=True)
    )
    return agree(average_curve(problem).average_risk, total(terms))


paper.claim(
    "theorem-3/equation-13",
    text=r"For a sum $f$ of the form (11), $\|Pf\|^2 = \sum_\kappa \alpha_\kappa m_\kappa(f)$.",
    ref="(13)",
    reports="section-2/energy",
)
