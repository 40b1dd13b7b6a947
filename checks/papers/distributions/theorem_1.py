"""Theorem 1: a network of type (1, 2) approximates f(integral of g(xi . x))."""

from ....numerics.distributions import ExplicitNetwork
from ....theory.distributions import approximation, counts, sharper
from ... import Relation, at_most
from . import paper
from .approximation_spaces import RIDGE, worst_error
from .approximation_steps import Proof, needs_positive, shared_steps
from .closed_forms import free

FAULTS = ["theorem-1/positive-b-xi", "theorem-1/positive-b-g"]


@paper.claim(
    "theorem-1",
    text=r"For $B_\xi, B_G > 0$, a network of type (1, 2) and width $2N + 3$ is within "
    r"$(2B_G^\beta + (2B_\xi |g|_1)^\beta) |f|_\beta / N^\beta$ of $f(\int g(\xi \cdot x)\,d\mu)$ for every "
    r"$\mu$. Each listed instance encloses the supremum over all probability measures.",
    ref="Theorem 1, (2.5)",
    uses=[*shared_steps("theorem-1"), "theorem-1/count", *(f"{fault}/repaired" for fault in FAULTS)],
    faults=FAULTS,
    **RIDGE.on_networks(RIDGE.extremal) | {"search": 25},
)
def theorem_1(net: ExplicitNetwork) -> Relation:
    return at_most(worst_error(net), net.error_bound)


proof = Proof(
    "theorem-1",
    RIDGE,
    approximation.B_G_ridge,
    approximation.ridge_inner_bound,
    sharper.sharper_ridge_inner_bound,
    approximation.ridge_outer_bound,
    approximation.ridge_error_bound,
    inner_latex=r"2B_\xi |g|_1 / N",
    layers_ref="(4.3), (4.4)",
    sum_ref="(4.6)",
)
needs_positive("theorem-1/positive-b-xi", "B_xi", "(4.3)", r"$\xi$ is 0 or orthogonal to $\Omega$")
needs_positive("theorem-1/positive-b-g", "B_G", "(2.5)", "$g = 0$")
proof.steps()
paper.claim(
    "theorem-1/count",
    f"{counts.RIDGE_LAYER_COUNTS} == ridge_free_parameters",
    text="The layers' free parameters add up to $8N + d + 12$.",
    ref="(4.7)",
)


proof.sharper(
    r"$B_\xi |g|_1 / 2N$, a quarter of the printed bound",
    "for $N = 1$, $g = 2 + ||u| - 1/2|$, $f = |u - 2|$ and a point mass at 1/2, both sides are 41/18, where "
    "the printed bound is 11",
)

paper.claim(
    "theorem-1/sharper-simplified",
    f"{sharper.mean_distance('B_G_ridge/N', 'sharper_ridge_inner_bound')} <= 17*B_G_ridge/(32*N)",
    over=free("B_G_ridge"),
    given=f"B_G_ridge == {approximation.B_G_ridge.term()}",
    text=r"In the sharper bound $\Phi \le 17 B_G / 32N$, so the error is at most "
    r"$|f|_\beta (17 B_G / 32N)^\beta$.",
    ref="sharpens (2.5)",
)
