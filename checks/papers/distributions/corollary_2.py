"""Corollary 2: Theorem 2's network for a radial functional."""

from ....theory.distributions import approximation, counts
from . import paper
from .approximation_steps import error, hypotheses, output_vector, small_output_vector
from .theorem_2 import any_feature, power

paper.constant("B_Q_radial", str(approximation.B_Q.term(q=2, gamma_l1="d")), ref="Section 2.2")
paper.constant("B_G_radial", str(approximation.B_G.term(B_Q="B_Q_radial")), ref="(2.13)")
BOUND = str(approximation.radial_error_bound.term(B_G="B_G_radial"))
Q, Q_TILDE = "norm(X)^2", "sum(L_power(2, 1, X_k), k, 1, d)"

ANY = {"x": "vector in R^d", **dict.fromkeys("wz", "function")}
SQUARE = "for all s in [-1, 1]: abs(z(s) - s^2) <= 2*2/N"
EACH_AXIS = "for all k in integers [1, d]: {}".format

coordinates = paper.claim(
    "corollary-2/coordinates",
    EACH_AXIS("abs(x_k) <= 1"),
    over=ANY,
    given="norm(x) <= 1",
    text="On the unit ball, each coordinate lies in $[-1, 1]$.",
    ref="Section 2.2",
)
axes = paper.claim(
    "corollary-2/axes",
    "abs(sum(z(w(k)), k, 1, d) - sum(w(k)^2, k, 1, d)) <= 2*2*d/N",
    over=ANY,
    given=[EACH_AXIS("abs(w(k)) <= 1"), SQUARE],
    text="The errors (4.8) of the squares of $d$ such numbers add up.",
    ref="Section 2.2",
)
squares = paper.claim(
    "corollary-2/squares",
    "abs(sum(z(x_k), k, 1, d) - norm(x)^2) <= 2*2*d/N",
    over=ANY,
    given=["norm(x) <= 1", SQUARE],
    by=[coordinates.at(), axes.at(w="k -> x_k")],
    text=r"With the $d$ axes as directions, $\|\gamma\|_1 = d$, and the network for $|x|^2$ is within "
    "$4d/N$.",
    ref="Section 2.2",
)
count = paper.claim(
    "corollary-2/count",
    f"{counts.composite_layer_counts('d', '1')} == radial_free_parameters",
    text="With $d$ directions and their squares only, the free parameters add up to $12N + d^2 + d + 18$. "
    "(4.15) has $2N + d + 3$ more, for the terms of degree 1.",
    ref="Corollary 2",
)
paper.claim(
    "corollary-2",
    f"{error('B_Q_radial', 'B_G_radial', Q, Q_TILDE)} <= {BOUND} and {small_output_vector('B_G_radial')}",
    over={"B_hat_Q": "[0, 1]"},
    given=["norm(X) <= 1", f"abs({Q}) <= B_hat_Q", *hypotheses("B_Q_radial", "B_G_radial")],
    by=[
        power.at(l=2),
        squares.at(z="s -> L_power(2, 1, s)", x="X"),
        any_feature.at(Y=Q, Z=Q_TILDE, q=2, gamma_l1="d", bound=BOUND),
        output_vector("B_G_radial"),
    ],
    uses=[count],
    text=r"A network of type (2, 3) and widths $d(2N + 3)$, $2N + 3$, $2N + 3$, with $\|c\|_\infty \le "
    r"4\|f\|_\infty N / B_G$, is within $(2B_G^\beta + (12d + 3)^\beta |g|_1^\beta) |f|_\beta / N^\beta$ of "
    r"$f(\int g(|x|^2)\,d\mu)$ for every $\mu$.",
    ref="Corollary 2, (2.18)",
)
