"""Remark 1: for the quadratic loss, (3) is a linear Fredholm equation."""

from fractions import Fraction

from ....numerics.enclosure import Enclosure
from ....numerics.regions.rigorous import Problem, beta, expansion, minimise_risk, point
from ... import Relation, agree
from . import paper
from .cases import ROUGH_CASES, each, mixed
from .quantities import CELLS, total
from .spaces import line_problems


@paper.claim(
    "remark-1",
    text="For the quadratic loss, the minimiser of $R$ solves the linear Fredholm equation of the second "
    r"kind $f + \gamma \int k f = r$, to 12 digits.",
    ref="Remark 1, (27)",
    over={"problem": line_problems(least_weight=0), "x": "[-4, 4]"},
    examples=each([*ROUGH_CASES, mixed(2, 1, w=3)], x="3/4"),
)
def remark_1(problem: Problem, x: Fraction) -> Relation:
    f, g = minimise_risk(problem, CELLS), expansion(problem, [(1, point(x))])
    return agree(
        f(x) + total(g.mean(X, times=f) for X in problem.regions) / problem.lam, right_side(problem, x)
    )


def right_side(problem: Problem, x: Fraction) -> Enclosure:
    """r(x), which (27) and (28) share."""
    return total(y * beta(problem.kernel, X, x) for X, y in problem.items) / problem.lam
