"""Theorem 2: the minimiser of R_m is a finite sum of the functions beta."""

from fractions import Fraction

from ....numerics.regions.rigorous import Problem, average_curve, minimise_average_risk
from ... import Relation, agree, all_of, at_most
from . import paper
from .cases import SMOOTH_CASES, SPACE_CASES, WAVE, each
from .quantities import of_loss
from .spaces import FUNCTIONS, PROBLEMS_IN_SPACE, SMOOTH, Combination, line_problems

paper.claim(
    "theorem-2",
    text=r"Under Assumption 1, $R_m$ has exactly one minimiser in $W^{k,2}$, and it is "
    r"$\sum_\kappa \alpha_\kappa \beta(X_\kappa, \cdot)$.",
    ref="Theorem 2",
    uses=["theorem-1/existence", "theorem-2/coefficients", "theorem-2/in-space", "theorem-2/growth"],
    faults=["theorem-1/uniform-convexity"],
    argued="each mean is the inner product with a function beta, so projecting onto their span keeps the "
    "losses and does not raise the norm",
)


@paper.claim(
    "theorem-2/coefficients",
    text="The coefficients of the minimiser are "
    r"$\alpha_\kappa = -V'(y_\kappa, m_\kappa(f_m^\circ)) / \lambda$, to 12 decimals.",
    ref="(11)",
    over={"problem": line_problems(SMOOTH, least_weight=0)},
    examples=each([*SMOOTH_CASES, SPACE_CASES[2]]),
)
def coefficients(problem: Problem) -> Relation:
    f, alpha = average_curve(problem), minimise_average_risk(problem).alpha
    slopes: list[Fraction] = [-problem.lam * a for a in alpha]
    return all_of(
        *(
            agree(of_loss(problem.loss.slope, y, f.mean(X)), s, scale=1)
            for (X, y), s in zip(problem.items, slopes, strict=True)
        )
    )


@paper.claim(
    "theorem-2/in-space",
    text="In any dimension, a sum of the form (11) closes the duality gap of $R_m$: it is within $10^{-6}$ "
    "of the minimiser over the whole space, relative to 1 plus the norm.",
    ref="(11), (12)",
    over={"problem": PROBLEMS_IN_SPACE},
    examples=each(SPACE_CASES),
    search=6,
)
def in_space(problem: Problem) -> Relation:
    found = minimise_average_risk(problem)
    return at_most(found.radius, (1 + found.norm) / 10**6)


@paper.claim(
    "theorem-2/growth",
    text="The sum (11) is the one minimiser: "
    r"$R_m(f) \ge R_m(f_m^\circ) + \frac\lambda2 \|P(f - f_m^\circ)\|^2$.",
    ref="proof of Theorem 2",
    over={"problem": line_problems(SMOOTH, least_weight=0), "f": FUNCTIONS},
    examples=each(SMOOTH_CASES, f=WAVE),
)
def growth(problem: Problem, f: Combination) -> Relation:
    best, other = average_curve(problem), f.on(problem)
    distance = (other - best).norm
    return at_most(problem.lam * distance * distance / 2, other.average_risk - best.average_risk)
