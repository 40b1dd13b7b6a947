"""Theorem 2: a network of type (2, 3) approximates f(integral of g(Q(x))) for a polynomial Q."""

from fractions import Fraction

from ....numerics import Enclosure, Function, interpolant, sup_norm
from ....numerics.distributions import ExplicitNetwork
from ....theory.distributions import approximation, counts, sharper
from ... import Relation, at_most
from . import paper
from .approximation_spaces import COMPOSITE, Trial, worst_error
from .approximation_steps import Proof, needs_positive, shared_steps
from .closed_forms import free

FAULTS = ["theorem-2/positive-b-q", "theorem-2/positive-b-g"]


@paper.claim(
    "theorem-2",
    text=r"For $B_Q, B_G > 0$, a network of type (2, 3) and widths $n_q(2N + 3)$, $2N + 3$, $2N + 3$ is "
    r"within $(2B_G^\beta + (3B_Q |g|_1)^\beta) |f|_\beta / N^\beta$ of $f(\int g(Q(x))\,d\mu)$ for "
    r"every $\mu$. Each listed instance encloses the supremum over all probability measures.",
    ref="Theorem 2, (2.16)",
    uses=[
        *(f"theorem-2/{step}" for step in ("polynomial", "polynomial-range", "inner-sum")),
        *shared_steps("theorem-2"),
        "theorem-2/count",
        *(f"{fault}/repaired" for fault in FAULTS),
    ],
    faults=FAULTS,
    **COMPOSITE.on_networks() | {"search": 25},
)
def theorem_2(net: ExplicitNetwork) -> Relation:
    return at_most(worst_error(net), net.error_bound)


POWERS = {
    "over": {"l": "integers [1, 12]", "N": "integers [1, 40]"},
    "examples": [{"l": l, "N": N} for l, N in ((2, 4), (3, 1), (3, 8), (4, 3), (9, 2), (12, 20))],
    "search": 10,
}


def power_error(l: int, N: int) -> Enclosure:
    """The error of the spline of u^l on [-1, 1]."""
    power = Function(f"u^{l}")
    return sup_norm(power - interpolant(power, N), Fraction(1, 10**9))


def polynomial_error(trial: Trial) -> Fraction:
    """The largest error of the network for Q at the measure's atoms."""
    return max(abs(trial.net.polynomial(x) - trial.net.target.Q(x)) for x, _ in trial.mu)


@paper.claim(
    "theorem-2/power",
    text=r"The spline of $u^\ell$ is within $2\ell / N$ of it on $[-1, 1]$.",
    ref="(4.8)",
    uses=["lemma-2"],
    **POWERS,
)
def power(l: int, N: int) -> Relation:
    return at_most(power_error(l, N), approximation.power_bound.enclose({"l": l, "N": N}))


@paper.claim(
    "theorem-2/polynomial",
    text=r"The network $\widetilde Q$ is within $2q \|\gamma\|_1 / N$ of $Q$ on $\Omega$.",
    ref="(4.9)",
    uses=["lemma-1", power],
    **COMPOSITE.on_trials(),
)
def polynomial(trial: Trial) -> Relation:
    return at_most(polynomial_error(trial), trial.net.value(approximation.polynomial_bound))


paper.claim(
    "theorem-2/polynomial-range",
    "abs(P) + abs(e) <= B_Q",
    over={"P": "[-B_hat_Q, B_hat_Q]", "e": "reals"},
    given="abs(e) <= polynomial_bound",
    text=r"Hence $|\widetilde Q| \le B_Q$, so the spline of $g$ is used on its own interval only.",
    ref="(2.12)",
)
paper.claim(
    "theorem-2/inner-sum",
    f"{approximation.spline_bound.term(B='B_Q', alpha=1, g_seminorm='g_lipschitz')}"
    " + g_lipschitz*polynomial_bound <= composite_inner_bound",
    text=r"The errors of the spline of $g$ and of $\widetilde Q$ together are at most $3B_Q |g|_1 / N$.",
    ref="(4.11)",
)
proof = Proof(
    "theorem-2",
    COMPOSITE,
    approximation.B_G,
    approximation.composite_inner_bound,
    sharper.sharper_composite_inner_bound,
    approximation.composite_outer_bound,
    approximation.composite_error_bound,
    inner_latex="3B_Q |g|_1 / N",
    layers_ref="(4.10), (4.12)",
    sum_ref="(4.14)",
)
needs_positive("theorem-2/positive-b-q", "B_Q", "(4.10)", "$Q = 0$")
needs_positive("theorem-2/positive-b-g", "B_G", "(2.16)", "$g = 0$")
proof.steps()
paper.claim(
    "theorem-2/count",
    f"{counts.composite_layer_counts('n_q', 'q')} == free_parameters",
    over=free("n_q"),
    text="The layers' free parameters add up to $(2q + 10)N + (d + q) n_q + 3q + 15$.",
    ref="(4.15)",
)


@paper.claim(
    "theorem-2/sharper-power",
    text=r"The spline of $u^\ell$ is even within $\ell(\ell - 1) / 8N^2$ of it.",
    ref=sharper.sharper_power_bound.ref,
    **POWERS,
)
def sharper_power(l: int, N: int) -> Relation:
    return at_most(power_error(l, N), sharper.sharper_power_bound.enclose({"l": l, "N": N}))


@paper.claim(
    "theorem-2/sharper-polynomial",
    text=r"So $\widetilde Q$ is within $e_Q$ of $Q$: the smaller of "
    r"$\sum |\gamma_{k\ell}| \ell(\ell - 1) / 8N^2$ and $q \|\gamma\|_1 / 2N$.",
    ref=sharper.sharper_polynomial_bound.ref,
    uses=[sharper_power, "lemma-2/sharp"],
    **COMPOSITE.on_trials(COMPOSITE.extremal),
)
def sharper_polynomial(trial: Trial) -> Relation:
    return at_most(polynomial_error(trial), trial.net.value(sharper.sharper_polynomial_bound))


proof.sharper(
    r"$|g|_1 \Phi(B_Q/N, e_Q)$",
    "for $N = 1$, $Q = x^2 + 17/4$, $g = k + |u - 9/2|$ and $f = |u - k|$ with $k = 5457/148$, at a point "
    "mass at 1/2",
)

_INNER = f"g_lipschitz*{sharper.mean_distance('B_Q/N', 'B_Q/(4*N)')}"
paper.claim(
    "theorem-2/sharper-simplified",
    f"{sharper.mean_distance('B_G/N', _INNER)} <= 0.516*B_G/N",
    over=free("B_Q", "B_G"),
    given=f"B_G == {approximation.B_G.term()}",
    text=r"As $e_Q \le B_Q / 4N$, the error is at most $|f|_\beta (0.516 B_G / N)^\beta$.",
    ref="sharpens (2.16)",
)
