"""Remark 3, and the display after it that separates the points from the regions."""

from fractions import Fraction

from ....numerics.regions.rigorous import Problem, average_curve, beta, green, minimise_average_risk
from ... import Relation, agree
from . import paper
from .cases import ROUGH_CASES, SPACE_CASES, each, lone_point
from .quantities import total
from .remark_1 import right_side
from .spaces import line_problems

OVER = {"problem": line_problems(least_weight=0), "x": "[-4, 4]"}


@paper.claim(
    "remark-3",
    text=r"For the quadratic loss, the minimiser of $R_m$ solves the Fredholm equation of the second kind "
    r"$f + \gamma \int k_m f = r$, whose kernel has finite rank, to 12 digits.",
    ref="Remark 3, (28)",
    over=OVER,
    examples=each([*ROUGH_CASES, SPACE_CASES[2]], x="3/4"),
)
def remark_3(problem: Problem, x: Fraction) -> Relation:
    f = average_curve(problem)
    averaged = total(beta(problem.kernel, X, x) * f.mean(X) for X in problem.regions)
    return agree(f(x) + averaged / problem.lam, right_side(problem, x))


def _separated(problem: Problem, x: Fraction, *, weighted: bool) -> Relation:
    terms = []
    for alpha, X in zip(minimise_average_risk(problem).alpha, problem.regions, strict=True):
        z, _, w = next(X.intervals())
        at_point = green(problem.kernel, abs(x - z), 1) * (w if weighted else 1)
        terms.append(alpha * (at_point if X.is_point else beta(problem.kernel, X, x)))
    return agree(average_curve(problem)(x), total(terms))


paper.claim(
    "remark-3/points-and-regions",
    body=lambda problem, x: _separated(problem, x, weighted=False),
    text=r"In (11), a labelled point contributes $\alpha_\kappa g(x_\kappa, x)$.",
    ref="after Remark 3",
    over=OVER,
).erratum(
    "misprint",
    repair={
        "body": lambda problem, x: _separated(problem, x, weighted=True),
        "text": r"In (11), a labelled point contributes $\alpha_\kappa w(x_\kappa) g(x_\kappa, x)$, to 12 "
        "digits.",
        "examples": each([lone_point(2, 1), SPACE_CASES[2]], x=0),
    },
    witness={"problem": lone_point(2, 1), "x": 0},
    why=r"For a point, $\beta$ carries the factor $w(x_\kappa)$, which the display drops. With $w = 2$ it "
    "gives 1/6 for 1/3.",
    effect=r"None if $w = 1$ at the points, or if their $\alpha_\kappa$ are understood to absorb the factor.",
    severity="nothing",
)
