"""Sharper forms of Proposition 6, not in the paper. They need only k > d/2 and measures of mass 1."""

from .....numerics.enclosure import Enclosure
from .....numerics.regions.rigorous import Problem, Sobolev, box
from .....theory.regions import bounds
from .... import Relation, at_most
from .. import paper
from ..cases import ROUGH_CASES, SMOOTH_CASES, STRETCHED, each, interval
from ..quantities import difference, embedding, minimisers, of_loss, variance_bound
from ..spaces import NONNEGATIVE, line_problems

REF = "sharpens Proposition 6"


@paper.claim(
    "proposition-6/sharper-distance",
    text="For any convex loss, adding (B.1) for $R$ and for $R_m$ gives "
    r"$\lambda \|P(f^\circ - f_m^\circ)\|^2 \le R(f_m^\circ) - R_m(f_m^\circ)$. This halves the constant of "
    r"(23), and needs only $f_m^\circ$.",
    ref=REF,
    over={"problem": line_problems(NONNEGATIVE)},
    examples=each([*ROUGH_CASES, STRETCHED, SMOOTH_CASES[0]]),
)
def sharper_distance(problem: Problem) -> Relation:
    gap = abs(minimisers(problem)[1].gap)
    return at_most(
        difference(problem).norm, bounds.SHARP_DISTANCE_BOUND.enclose({"gap": gap, "lambda": problem.lam})
    )


def _smooth_bound(problem: Problem, norm: Enclosure) -> Enclosure:
    M, T = (of_loss(each, problem.labels[0]) for each in (problem.loss.max_curvature, problem.loss.max_third))
    C1, Lambda = embedding(bounds.C1, problem.sobolev), variance_bound(problem)
    return bounds.SMOOTH_DISTANCE_BOUND.enclose(
        {"M": M, "T": T, "C1": C1, "Lambda": Lambda, "norm": norm, "lambda": problem.lam}
    )


@paper.claim(
    "proposition-6/sharper-quadratic",
    text="For the quadratic loss "
    r"$\|P(f^\circ - f_m^\circ)\| \le (\Lambda/\lambda) \min(\|Pf^\circ\|, \|Pf_m^\circ\|)$, with points "
    r"allowed and for every $\lambda$. For $k > d/2 + 1$ this is of second order in the diameters, where "
    "(23) is of order 1/2.",
    ref=REF,
    over={"problem": line_problems()},
    examples=each([*ROUGH_CASES, STRETCHED, interval("1/64")]),
)
def sharper_quadratic(problem: Problem) -> Relation:
    f, f_m = minimisers(problem)
    return at_most(difference(problem).norm, _smooth_bound(problem, f.norm.min(f_m.norm)))


@paper.claim(
    "proposition-6/sharper-smooth",
    text="If $V'$ and $V''$ are $M$- and $T$-Lipschitz, "
    r"$\lambda \|P(f^\circ - f_m^\circ)\| \le \Lambda (M N + C_1 T N^2 / 2)$ with $N = \|Pf_m^\circ\|$. The "
    r"right side bounds the gradient of $R$ at $f_m^\circ$.",
    ref=REF,
    over={"problem": line_problems(["logistic"])},
    examples=each(
        [SMOOTH_CASES[0], Problem([box(0, 3), box(2, 4)], [1, -1], Sobolev(1), "1/20", "logistic")]
    ),
)
def sharper_smooth(problem: Problem) -> Relation:
    return at_most(difference(problem).norm, _smooth_bound(problem, minimisers(problem)[1].norm))
