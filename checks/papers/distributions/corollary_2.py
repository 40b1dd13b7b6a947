"""Corollary 2: Theorem 2's network for a radial functional."""

from ....numerics.distributions import ExplicitNetwork
from ....theory.distributions import approximation, counts, sharper
from ... import Relation, all_of, at_most, equal
from . import paper
from .approximation_spaces import RADIAL, Trial, worst_error
from .approximation_steps import counted
from .closed_forms import free
from .theorem_2 import polynomial_error


@paper.claim(
    "corollary-2",
    text=r"A network with $12N + d^2 + d + 18$ free parameters is within "
    r"$(2B_G^\beta + (12d + 3)^\beta |g|_1^\beta) |f|_\beta / N^\beta$ of $f(\int g(|x|^2)\,d\mu)$ "
    r"for every $\mu$.",
    ref="Corollary 2, (2.18)",
    uses=["theorem-2", "corollary-2/b-q", "corollary-2/bound", "corollary-2/count"],
    **RADIAL.on_networks(),
)
def corollary_2(net: ExplicitNetwork) -> Relation:
    error = at_most(worst_error(net), net.value(approximation.radial_error_bound))
    return all_of(error, equal(counted(net), net.free_parameters))


paper.claim(
    "corollary-2/b-q",
    f"{approximation.B_Q.term(q=2, gamma_l1='d')} <= radial_B_Q_bound",
    over={"B_hat_Q": "[0, 1]"},
    text=r"With the $d$ axes as directions, $\|\gamma\|_1 = d$ and $B_Q \le 1 + 4d$.",
    ref="Section 2.2",
)
paper.claim(
    "corollary-2/bound",
    "composite_error_bound <= radial_error_bound",
    over=free("B_Q", "B_G"),
    given="B_Q <= radial_B_Q_bound",
    text="Then Theorem 2's bound is at most that of (2.18).",
    ref="(2.18)",
)
paper.claim(
    "corollary-2/count",
    f"{counts.composite_layer_counts('d', '1')} == radial_free_parameters",
    text="With $d$ directions and their squares only, the free parameters add up to $12N + d^2 + d + 18$.",
    ref="Corollary 2",
)
paper.claim(
    "corollary-2/count-substituted",
    f"{counts.free_parameters.term(q=2, n_q='d')} - radial_free_parameters == 2*N + d + 3",
    text="Putting $q = 2$ and $d$ directions into (4.15) gives $2N + d + 3$ more: the terms of degree 1, "
    "which this network does not use.",
    ref="Corollary 2",
)


@paper.claim(
    "corollary-2/sharper-polynomial",
    text=r"The network for $|x|^2$ is within $d / 4N^2$ of it.",
    ref="sharpens (4.9)",
    **RADIAL.on_trials({**RADIAL.examples[1], "mu": [["1/8", "3/8"]]}),
)
def sharper_polynomial(trial: Trial) -> Relation:
    return at_most(polynomial_error(trial), trial.net.value(sharper.sharper_radial_polynomial_bound))
