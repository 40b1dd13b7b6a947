"""Corollary 1: Theorem 1's network for the Laplace transform."""

from . import paper
from .splines import define_spline, each_neuron, integrated
from .theorem_1 import DIRECTION, IN_RANGE, RIDGE, theorem_1

define_spline("exp", "exp(-{})")
define_spline("id", "{}")
B_G = "(exp(B_xi) + 2*B_xi*exp(B_xi))"

lipschitz = paper.claim(
    "corollary-1/lipschitz",
    "abs(exp(-u) - exp(-v)) <= exp(B_xi)*abs(u - v)^1",
    over=dict.fromkeys("uv", "[-B_xi, B_xi]"),
    text=r"On $[-B_\xi, B_\xi]$, $e^{-u}$ has the Lipschitz constant $e^{B_\xi}$.",
    ref="Section 4.1",
)
unit = paper.claim(
    "corollary-1/unit",
    "laplace_error_bound <= laplace_unit_bound",
    over={"B_xi": "(0, 1]"},
    text=r"For $\xi \in \Omega$, $B_\xi \le 1$, and the bound is at most $8e/N$. This form is free of $\xi$, "
    "and never smaller than (2.8).",
    ref="(2.9)",
)
paper.claim(
    "corollary-1",
    f"abs(L_id({B_G}, {integrated('exp', 'B_xi', RIDGE)}) - E[exp(-{RIDGE})]) <= laplace_error_bound"
    f" and {each_neuron(f'abs(w_id({B_G}, i)) <= laplace_c_bound')}",
    over=DIRECTION,
    given=IN_RANGE,
    by=[
        lipschitz.at(),
        theorem_1.at(
            g="u -> exp(-u)",
            B_g="exp(B_xi)",
            g_lipschitz="exp(B_xi)",
            f="u -> u",
            f_sup=B_G,
            f_seminorm=1,
            beta=1,
        ),
    ],
    uses=[unit],
    text=r"Theorem 1's network, with $\|c\|_\infty \le 4N$, is within $(2 + 6B_\xi) e^{B_\xi} / N$ of the "
    r"Laplace transform at $\xi$, for every $\mu$.",
    ref="Corollary 1, (2.8)",
)
