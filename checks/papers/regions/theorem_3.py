"""Theorem 3: R_m collapses to a function of finitely many coefficients."""

from ....numerics.regions.rigorous import Problem, average_curve, gram, minimise_average_risk
from ... import Relation, agree
from . import paper
from .cases import SMOOTH_CASES, SPACE_CASES, each
from .quantities import of_loss, total
from .spaces import SMOOTH, line_problems

EXPANSION = {
    "n": "integers [1, oo)",
    "i": "integers [1, n]",
    "X": "sequence of random vectors",  # uniform on each region, so E[...] integrates against its indicator
    "w": "function on vectors",
    **dict.fromkeys(["y", "alpha"], "sequence"),
    **dict.fromkeys(["V", "beta"], "function of two variables"),
}
MEAN = "E[w(X({0}))*sum(alpha(l)*beta(l, X({0})), l, 1, n)]"  # of the sum (11), on one region
K = "E[w(X({0}))*beta(l, X({0}))]"  # (12), between region l and another
LOSSES = f"sum(V(y(k), {MEAN.format('k')}), k, 1, n)"
GRAM_LOSSES = f"sum(V(y(k), sum(alpha(l)*{K.format('k')}, l, 1, n)), k, 1, n)"
GRAM_FORM = f"sum(sum(alpha(k)*alpha(l)*{K.format('k')}, l, 1, n), k, 1, n)"
GREEN = f"norm^2 == sum(alpha(k)*{MEAN.format('k')}, k, 1, n)"

mean = paper.claim(
    "theorem-3/mean",
    f"{MEAN.format('i')} == sum(alpha(l)*{K.format('i')}, l, 1, n)",
    over=EXPANSION,
    text=r"The mean of the sum (11) on a region $X$ is $\sum_\kappa \alpha_\kappa K(X_\kappa, X)$.",
    ref="(13)",
)

losses = paper.claim(
    "theorem-3/losses",
    f"{LOSSES} == {GRAM_LOSSES}",
    over=EXPANSION,
    text=r"So the losses in $R_m$ are those in $\hat R_m$.",
    ref="(13)",
    by=[mean],
)

regulariser = paper.claim(
    "theorem-3/equation-13",
    f"norm^2 == {GRAM_FORM}",
    over=EXPANSION,
    given=[GREEN],
    text=r"For the sum (11), $\|Pf\|^2$ is the quadratic form of the Gram matrix at $\alpha$.",
    ref="(13)",
    by=[mean],
)

paper.claim(
    "theorem-3",
    f"{LOSSES} + lambda/2*norm^2 == {GRAM_LOSSES} + lambda/2*{GRAM_FORM}",
    over=EXPANSION,
    given=[GREEN],
    text=r"$R_m(f) = \hat R_m(\alpha)$ for every sum $f$ of the form (11), and so for $f_m^\circ$.",
    ref="Theorem 3",
    by=[losses, regulariser],
    uses=["theorem-2", "section-2/energy"],
    rests_on=[
        "Theorem 2, by which the minimiser has the form (11)",
        "the definition of the Green's function, by which (Lf, f) is the sum of the coefficients times the "
        "means of f; this is the hypothesis on the norm",
    ],
)


@paper.claim(
    "theorem-3/computed",
    text=r"$R_m(f_m^\circ) = \hat R_m(\alpha)$, to 12 digits: the left side by integrating the function and "
    r"its derivatives, the right from the Gram matrix alone. If that is singular, $\alpha$ is one of many.",
    ref="Theorem 3",
    over={"problem": line_problems(SMOOTH, least_weight=0)},
    examples=each([*SMOOTH_CASES, SPACE_CASES[2]]),
)
def computed(problem: Problem) -> Relation:
    alpha = minimise_average_risk(problem).alpha
    means = [
        total(a * K for a, K in zip(alpha, row, strict=True)) for row in gram(problem.kernel, problem.regions)
    ]
    terms = (
        of_loss(problem.loss.value, y, m) + problem.lam * a * m / 2
        for y, a, m in zip(problem.labels, alpha, means, strict=True)
    )
    return agree(average_curve(problem).average_risk, total(terms))
