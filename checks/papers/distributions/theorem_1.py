"""Theorem 1: a network of type (1, 2) approximates f(integral of g(xi . x))."""

from ....numerics.distributions import ExplicitNetwork
from ....theory.distributions import approximation, counts, sharper
from ....theory.distributions.inputs import N
from ... import Relation, at_most
from . import paper
from .approximation_spaces import BOX, DISC, ON_BOX, ON_DISC, ON_LINE, RIDGE, worst_error
from .approximation_steps import Proof, needs_positive
from .steps import ascending, identical, put, step

EXAMPLES = [
    {"xi": (1,), "g": "u^3 - u", "f": "abs(u + 1/5)", "N": 2, "mu": ON_LINE},
    {
        "xi": (1, 1),
        "g": "exp(-u)",
        "f": "sqrt(abs(u - 1))",
        "beta": "1/2",
        "N": 3,
        "omega": DISC,
        "mu": ON_DISC,
    },
    {"xi": (1,), "g": "sin(3*u)", "f": "u^2", "N": 4, "mu": ON_LINE},
    {"xi": (2, -1), "g": "abs(u - 1/3)", "f": "cos(u)", "N": 8, "omega": BOX, "mu": ON_BOX},
]
EXTREMAL = {"xi": (1,), "g": "2 + abs(abs(u) - 1/2)", "f": "abs(u - 2)", "N": 1, "mu": ["1/2"]}

proof = Proof(
    "theorem-1",
    RIDGE,
    EXAMPLES,
    EXTREMAL,
    approximation.B_G_ridge,
    approximation.ridge_inner_bound,
    sharper.sharper_ridge_inner_bound,
    approximation.ridge_outer_bound,
    approximation.ridge_error_bound,
    inner_latex=r"2B_\xi |g|_1 / N",
    layers_ref="(4.3), (4.4)",
    sum_ref="(4.6)",
)
faults = [
    needs_positive("theorem-1/positive-b-xi", "B_xi", "(4.3)", r"$\xi$ is 0 or orthogonal to $\Omega$"),
    needs_positive("theorem-1/positive-b-g", "B_G", "(2.5)", "$g = 0$"),
]
steps = proof.steps()
count = step(
    "theorem-1/count",
    lambda: put(
        identical(sum(counts.ridge_layer_counts()), counts.ridge_free_parameters.printed),
        W=counts.width.printed,
    ),
    text="The layers' free parameters add up to $8N + d + 12$.",
    ref="(4.7)",
)


@paper.claim(
    "theorem-1",
    text=r"For $B_\xi, B_G > 0$, a network of type (1, 2) and width $2N + 3$ is within "
    r"$(2B_G^\beta + (2B_\xi |g|_1)^\beta) |f|_\beta / N^\beta$ of $f(\int g(\xi \cdot x)\,d\mu)$ for every "
    r"$\mu$. Each listed instance encloses the supremum over all probability measures.",
    ref="Theorem 1, (2.5)",
    uses=[*steps, count, *(f"{fault.name}/repaired" for fault in faults)],
    faults=faults,
    **RIDGE.on_networks(*EXAMPLES, EXTREMAL) | {"search": 25},
)
def theorem_1(net: ExplicitNetwork) -> Relation:
    return at_most(worst_error(net), net.error_bound)


proof.sharper(
    r"$B_\xi |g|_1 / 2N$, a quarter of the printed bound",
    "for $N = 1$, $g = 2 + ||u| - 1/2|$, $f = |u - 2|$ and a point mass at 1/2, both sides are 41/18, where "
    "the printed bound is 11",
)

step(
    "theorem-1/sharper-simplified",
    lambda: ascending(
        sharper.Phi(approximation.B_G_ridge.symbol / N, sharper.sharper_ridge_inner_bound.printed),
        "17*B_G_ridge/(32*N)",
    ),
    given=lambda: [identical("B_G_ridge", approximation.B_G_ridge.printed)],
    text=r"In the sharper bound $\Phi \le 17 B_G / 32N$, so the error is at most "
    r"$|f|_\beta (17 B_G / 32N)^\beta$.",
    ref="sharpens (2.5)",
)
