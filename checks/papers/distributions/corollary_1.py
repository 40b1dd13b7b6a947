"""Corollary 1: Theorem 1's network for the Laplace transform."""

from ....numerics.distributions import ExplicitNetwork
from ....theory.distributions import approximation, sharper
from ... import Relation, all_of, at_most, equal
from . import paper
from .approximation_spaces import LAPLACE, worst_error
from .approximation_steps import counted, largest_coefficient
from .closed_forms import free


@paper.claim(
    "corollary-1",
    text=r"A network with $8N + d + 12$ free parameters and $\|c\|_\infty \le 4N$ is within "
    r"$(2 + 6B_\xi) e^{B_\xi} / N$ of the Laplace transform at $\xi$, for every $\mu$.",
    ref="Corollary 1, (2.8)",
    uses=["theorem-1", "corollary-1/constants", "corollary-1/unit", "corollary-1/c-bound"],
    **LAPLACE.on_networks(),
)
def corollary_1(net: ExplicitNetwork) -> Relation:
    return all_of(
        at_most(worst_error(net), net.value(approximation.laplace_error_bound)),
        equal(counted(net), net.free_parameters),
    )


EXPONENTIAL = {"B_g": "exp(B_xi)", "g_lipschitz": "exp(B_xi)", "f_seminorm": 1, "beta": 1}
_B_G = approximation.B_G_ridge.term(**EXPONENTIAL)
paper.claim(
    "corollary-1/constants",
    f"{approximation.ridge_error_bound.term(B_G_ridge=_B_G, **EXPONENTIAL)} == laplace_error_bound"
    f" and {approximation.ridge_c_bound.term(f_sup='B_G_ridge')} == laplace_c_bound",
    over=free("B_G_ridge"),
    text=r"With $B_g = |g|_1 = e^{B_\xi}$ and $f$ the identity, Theorem 1's bounds on the error and on $c$ "
    "are those of (2.8).",
    ref="(2.8)",
)
paper.claim(
    "corollary-1/unit",
    "laplace_error_bound <= laplace_unit_bound",
    over={"B_xi": "(0, 1]"},
    text=r"For $\xi \in \Omega$, $B_\xi \le 1$, and the bound is at most $8e/N$. This form is free of $\xi$, "
    "and never smaller than (2.8).",
    ref="(2.9)",
)


@paper.claim(
    "corollary-1/c-bound",
    text=r"The output vector has $\|c\|_\infty \le 4N$.",
    ref="(2.8)",
    **LAPLACE.on_networks(),
)
def coefficients(net: ExplicitNetwork) -> Relation:
    return at_most(largest_coefficient(net), net.value(approximation.laplace_c_bound))


@paper.claim(
    "corollary-1/sharper",
    text=r"The spline of the identity is exact, so the error is of order $N^{-2}$: at most "
    r"$B_\xi^2 e^{B_\xi} / 8N^2$.",
    ref=sharper.sharper_laplace_bound.ref,
    **LAPLACE.on_networks(),
)
def second_order(net: ExplicitNetwork) -> Relation:
    return at_most(worst_error(net), net.value(sharper.sharper_laplace_bound))


paper.claim(
    "corollary-1/sharper-unit",
    "64*N*sharper_laplace_bound <= laplace_unit_bound",
    over={"B_xi": "(0, 1]"},
    text=r"For $\xi \in \Omega$ that is smaller than (2.9) by a factor of at least $64N$.",
    ref="sharpens (2.9)",
)
