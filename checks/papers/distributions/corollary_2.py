"""Corollary 2: Theorem 2's network for a radial functional."""

from ....numerics.distributions import ExplicitNetwork
from ....theory.distributions import approximation, counts, sharper
from ....theory.distributions.inputs import N, d
from ... import Relation, all_of, at_most, equal
from . import paper
from .approximation_spaces import BOX, ON_BOX, ON_DISC, ON_LINE, RADIAL, Trial, worst_error
from .approximation_steps import counted
from .steps import ascending, identical, put, step
from .theorem_2 import polynomial_error

EXAMPLES = [
    {"d": 1, "g": "exp(-u)", "f": "abs(u - 1/2)^(1/3)", "beta": "1/3", "N": 3, "mu": ON_LINE},
    {"d": 2, "g": "u", "f": "u^2", "N": 4, "mu": ON_DISC},
    {"d": 2, "g": "abs(u - 1/2)", "f": "sin(u)", "N": 6, "omega": BOX, "mu": ON_BOX},
]

scale = step(
    "corollary-2/b-q",
    lambda: ascending(approximation.B_Q(q=2, gamma_l1=d), approximation.radial_B_Q_bound.printed),
    {"B_hat_Q": "[0, 1]"},
    text=r"With the $d$ axes as directions, $\|\gamma\|_1 = d$ and $B_Q \le 1 + 4d$.",
    ref="Section 2.2",
)
bound = step(
    "corollary-2/bound",
    lambda: ascending(approximation.composite_error_bound.printed, approximation.radial_error_bound.printed),
    given=lambda: [ascending("B_Q", approximation.radial_B_Q_bound.printed)],
    text="Then Theorem 2's bound is at most that of (2.18).",
    ref="(2.18)",
)
count = step(
    "corollary-2/count",
    lambda: put(
        identical(sum(counts.composite_layer_counts(d, 1)), counts.radial_free_parameters.printed),
        W=counts.width.printed,
    ),
    text="With $d$ directions and their squares only, the free parameters add up to $12N + d^2 + d + 18$.",
    ref="Corollary 2",
)
step(
    "corollary-2/count-substituted",
    lambda: identical(
        counts.free_parameters(q=2, n_q=d) - counts.radial_free_parameters.printed, 2 * N + d + 3
    ),
    text="Putting $q = 2$ and $d$ directions into (4.15) gives $2N + d + 3$ more: the terms of degree 1, "
    "which this network does not use.",
    ref="Corollary 2",
)


@paper.claim(
    "corollary-2",
    text=r"A network with $12N + d^2 + d + 18$ free parameters is within "
    r"$(2B_G^\beta + (12d + 3)^\beta |g|_1^\beta) |f|_\beta / N^\beta$ of $f(\int g(|x|^2)\,d\mu)$ "
    r"for every $\mu$.",
    ref="Corollary 2, (2.18)",
    uses=["theorem-2", scale, bound, count],
    **RADIAL.on_networks(*EXAMPLES),
)
def corollary_2(net: ExplicitNetwork) -> Relation:
    error = at_most(worst_error(net), net.value(approximation.radial_error_bound))
    return all_of(error, equal(counted(net), net.free_parameters))


@paper.claim(
    "corollary-2/sharper-polynomial",
    text=r"The network for $|x|^2$ is within $d / 4N^2$ of it.",
    ref="sharpens (4.9)",
    **RADIAL.on_trials(*EXAMPLES, EXAMPLES[1] | {"mu": [["1/8", "3/8"]]}),
)
def sharper_polynomial(trial: Trial) -> Relation:
    return at_most(polynomial_error(trial), trial.net.value(sharper.sharper_radial_polynomial_bound))
