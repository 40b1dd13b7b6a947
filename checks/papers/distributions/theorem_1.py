"""Theorem 1: a network of type (1, 2) approximates f(integral of g(xi . x))."""

from ....theory.distributions import counts
from . import paper
from .approximation_steps import error, hypotheses, network, output_vector, small_output_vector

RIDGE = "inner(xi, X)"
DIRECTION = {"xi": "vector in R^d"}
IN_RANGE = f"abs({RIDGE}) <= B_xi"

count = paper.claim(
    "theorem-1/count",
    f"{counts.RIDGE_LAYER_COUNTS} == ridge_free_parameters",
    text="The layers' free parameters add up to $8N + d + 12$.",
    ref="(4.7)",
)
theorem_1 = paper.claim(
    "theorem-1",
    f"{error('B_xi', 'B_G_ridge', RIDGE, RIDGE)} <= ridge_error_bound and {small_output_vector('B_G_ridge')}",
    over=DIRECTION,
    given=[IN_RANGE, *hypotheses("B_xi", "B_G_ridge")],
    by=[
        network.at(
            B="B_xi",
            C="B_G_ridge",
            Y=RIDGE,
            Z=RIDGE,
            delta=0,
            e="ridge_inner_bound",
            bound="ridge_error_bound",
        ),
        output_vector("B_G_ridge"),
    ],
    uses=[count],
    text=r"A network of type (1, 2) and width $2N + 3$, with $\|c\|_\infty \le 4\|f\|_\infty N / B_G$, is "
    r"within $(2B_G^\beta + (2B_\xi |g|_1)^\beta) |f|_\beta / N^\beta$ of $f(\int g(\xi \cdot x)\,d\mu)$ for "
    r"every $\mu$, which is the law of $X$. The construction divides by $B_\xi$ and $B_G$; if either is 0, "
    "the functional is constant.",
    ref="Theorem 1, (2.5)",
)
