"""Proposition 5: how far the two risks differ at their minimisers, on each reading of its constants."""

from .....numerics.regions.rigorous import Problem
from .... import Relation, all_of, assuming, at_most
from .. import paper
from ..cases import QUADRATIC_CASES, ROUGH_CASES, SMOOTH_CASES, STRETCHED, each, interval
from ..quantities import Bounds, minimisers, with_loss_constants
from ..spaces import SMOOTH, line_problems

paper.claim(
    "proposition-5",
    text=r"If $k \ge (d+1)/2$ and each $w \hat 1$ has mass 1, there are $C_1, C_2$ with "
    r"$|R - R_m| \le K(\lambda)$ at both minimisers. The statement does not say what they may depend on. "
    r"Constants free of the data and of $\lambda$ serve if $k > d/2 + 1$ or the loss is quadratic, though "
    "not those of the proof. Whether they do otherwise is open.",
    ref="Proposition 5",
    uses=[f"proposition-5/{reading}-constants" for reading in ("loss", "quadratic", "instance")],
    faults=[f"proposition-5/{step}" for step in ("square-root", "gradient-embedding", "equation-21")],
    argued="constants that depend on the loss, or in the open case on the whole problem",
)


EMBEDDED = line_problems(SMOOTH, least_k=2)
"""Where the sharp C2 is finite."""


def equation_17(given: Bounds) -> Relation:
    return all_of(*(at_most(abs(f.gap), given.K, values=given.shown) for f in minimisers(given.problem)))


paper.claim(
    "proposition-5/repaired",
    body=lambda problem: equation_17(Bounds(problem, "repaired")),
    text=r"For $k > d/2 + 1$, (17) holds with the embedding constants once $2R(0)/\lambda$ is replaced "
    r"by its square root, in $L_\kappa$ too. The regions need not be connected.",
    ref="(17)",
    over={"problem": EMBEDDED},
    examples=each([*SMOOTH_CASES, STRETCHED]),
    uses=["proposition-5/equation-22/repaired"],
)


@paper.claim(
    "proposition-5/loss-constants",
    text="For $k > d/2 + 1$, (17) holds as printed with constants that depend on the operator and the "
    r"loss, but not on the data or $\lambda$: $\max(C_1, a C_1^2)$ and $a C_1 C_2$, where $a$ is the larger "
    "$|V'(y, 0)| / (2 V(y, 0))$.",
    ref="(17)",
    over={"problem": EMBEDDED},
    examples=each([*SMOOTH_CASES, STRETCHED]),
)
def loss_constants(problem: Problem) -> Relation:
    return equation_17(with_loss_constants(problem))


paper.claim(
    "proposition-5/quadratic-constants",
    body=lambda problem: equation_17(with_loss_constants(problem)),
    text="For the quadratic loss that reading holds down to the printed threshold $k = (d+1)/2$, where the "
    r"constants are $\max(g(0), \sqrt{g(0)})$ and $\sigma g(0)$. For other losses at that threshold it is "
    "not settled here.",
    ref="(17)",
    over={"problem": line_problems()},
    examples=each([ROUGH_CASES[0], interval(4)]),
)


paper.claim(
    "proposition-5/instance-constants",
    text="(17) holds as printed if the constants may depend on the whole problem. On this reading it gives "
    "no rate.",
    ref="(17)",
    argued="the left side is finite, and is 0 if R(0) = 0 or if the loss is constant for each region that is "
    "not a point; otherwise large enough constants make the right side as large as one likes",
)


@paper.claim(
    "proposition-5/small-lambda",
    text=r"For $k > d/2 + 1$ and $\lambda \le 4 R(0)$, (17) does hold as printed with the embedding "
    "constants.",
    ref="(17)",
    over={"problem": EMBEDDED},
    examples=each(QUADRATIC_CASES),
    uses=["proposition-5/sharper-norm"],
)
def small_lambda(problem: Problem) -> Relation:
    printed = Bounds(problem, "printed")
    return assuming(at_most(problem.lam, 4 * printed.R0), equation_17(printed))
