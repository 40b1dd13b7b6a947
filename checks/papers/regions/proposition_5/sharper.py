"""Sharper forms of Proposition 5, not in the paper. They need only k > d/2 and measures of mass 1."""

from .....numerics.enclosure import Enclosure
from .....numerics.regions.rigorous import Problem, Region, Sobolev, box, green
from .....theory.regions import bounds
from .... import Relation, all_of, at_most
from .. import paper
from ..cases import ROUGH_CASES, SMOOTH_CASES, STRETCHED, WAVE, each, interval
from ..quantities import (
    Bounds,
    diameter,
    embedding,
    extended,
    minimisers,
    of_loss,
    spread,
    total,
    variance_bound,
)
from ..spaces import BOXES, FUNCTIONS, SMOOTH, Combination, line_problems

REF = "sharpens Proposition 5"
PROBLEMS = line_problems(SMOOTH)
CASES = [ROUGH_CASES[0], *SMOOTH_CASES, STRETCHED]


def _norm_bound(problem: Problem) -> Enclosure:
    given, slopes = (
        Bounds(problem, "repaired"),
        total(abs(of_loss(problem.loss.slope, y)) for y in problem.labels),
    )
    return bounds.SHARP_NORM_BOUND.enclose(
        {"R0": given.R0, "lambda": problem.lam, "C1": given.C1, "slopes_at_0": slopes}
    )


@paper.claim(
    "proposition-5/sharper-norm",
    text="Both minimisers have "
    r"$\|Pf\| \le B^* = \min(\sqrt{R(0)/\lambda}, C_1 \sum |V'(y_\kappa, 0)| / \lambda)$. The first entry "
    "is (B.1) at $f = 0$; the second is stationarity with the monotonicity of $V'$.",
    ref=REF,
    over={"problem": PROBLEMS},
    examples=each(CASES),
)
def sharper_norm(problem: Problem) -> Relation:
    return all_of(*(at_most(f.norm, _norm_bound(problem)) for f in minimisers(problem)))


@paper.claim(
    "proposition-5/sharper-order",
    text=r"With $J = R - R_m$, Jensen's inequality and optimality give "
    r"$0 \le J(f^\circ) \le \min R - \min R_m \le J(f_m^\circ)$.",
    ref=REF,
    over={"problem": line_problems()},
    examples=each(ROUGH_CASES),
)
def sharper_order(problem: Problem) -> Relation:
    f, f_m = minimisers(problem)
    between = f.risk - f_m.average_risk
    return all_of(at_most(0, f.gap), at_most(f.gap, between), at_most(between, f_m.gap))


@paper.claim(
    "proposition-5/sharper-gap",
    text=r"At both minimisers $R - R_m \le B^* \sum L_\kappa s_\kappa$, where "
    r"$s_\kappa^2 = g(0) - K(X_\kappa, X_\kappa)$ and $L_\kappa$ is taken on $[-C_1 B^*, C_1 B^*]$. The "
    r"variance of $f$ on a region is at most $s_\kappa^2 \|Pf\|^2$.",
    ref=REF,
    over={"problem": PROBLEMS},
    examples=each(CASES),
    uses=[sharper_norm],
)
def sharper_gap(problem: Problem) -> Relation:
    given, B = Bounds(problem, "repaired"), _norm_bound(problem)
    bound = total(
        bounds.SHARP_K_TERM.enclose(
            {"B_sharp": B, "slope": given.L(y, given.C1 * B), "spread": spread(problem.sobolev, X)}
        )
        for X, y in extended(problem)
    )
    return all_of(*(at_most(f.gap, bound) for f in minimisers(problem)))


@paper.claim(
    "proposition-5/sharper-smooth-gap",
    text=r"If $V'$ is $M$-Lipschitz, every $f$ has $R(f) - R_m(f) \le M \Lambda \|Pf\|^2 / 2$. Here "
    r"$\Lambda$ sums the $s_\kappa^2$, or for a full box the constant of Poincaré's inequality if that is "
    "smaller.",
    ref=REF,
    over={"problem": PROBLEMS, "f": FUNCTIONS},
    examples=each([*CASES[:-1], interval("1/8", k=2)], f=WAVE),
)
def sharper_smooth_gap(problem: Problem, f: Combination) -> Relation:
    curve, M = f.on(problem), of_loss(problem.loss.max_curvature, problem.labels[0])
    return at_most(
        curve.gap,
        bounds.SMOOTH_GAP_BOUND.enclose({"M": M, "Lambda": variance_bound(problem), "norm": curve.norm}),
    )


@paper.claim(
    "proposition-5/sharper-spread",
    text=r"For a box in any dimension $s^2 \le g(0) - g(\operatorname{diam})$, and if $k > d/2 + 1$ also "
    r"$s^2 \le C_2^2 \operatorname{diam}^2 / 12$. So for smooth losses the gap is of second order in the "
    "diameters.",
    ref=REF,
    over={"X": BOXES, "extra": "integers [1, 3]"},
    examples=[{"X": box([0, 0], ["1/4", "1/8"]), "extra": 2}, {"X": box([0, 0, 1], [1, 2, 1]), "extra": 1}],
    search=8,
)
def sharper_spread(X: Region, extra: int) -> Relation:
    d = X.dimension
    kernel = Sobolev(d // 2 + extra)
    limits = [green(kernel, 0, d) - green(kernel, diameter(X).lo, d)]
    if extra > 1:
        limits.append(embedding(bounds.C2, kernel, d) ** 2 * X.squared_diameter / 12)
    return all_of(*(at_most(spread(kernel, X), limit) for limit in limits))
