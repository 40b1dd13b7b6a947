"""Lemma 4: Theorem 2's network lies in the hypothesis space of radius R."""

from typing import Any

from ....theory.distributions.hypotheses import CONSTRUCTION_NORMS, R
from ... import Claim
from . import paper
from .approximation_steps import output_vector
from .closed_forms import BIAS, ROW, WEIGHT, free
from .lemma_2 import coefficients, row_norm, total_weight
from .splines import NEURONS, bounded, each_neuron, over_neurons
from .theorem_2 import ANY, EACH_TERM, GAMMA, UNITS, combination, combinations, one_ridge, projections

OVER = ANY | {"i": NEURONS, "k": "integers [1, n_q]"}
KNOT = "(-1 + (j - 2)/N)"
RIDGE_NORM = "sum(abs(gamma(k, l)), l, 1, q)"
ENTRY = "sum(gamma(k, l)*z(l, i), l, 1, q)"
"""Of the second matrix, at neuron i of the direction k, from the weights z of the powers' splines."""
BLOCK = over_neurons(f"abs({ENTRY})")
SMALL_WEIGHTS = f"for all l in integers [1, oo): {each_neuron('abs(z(l, i)) <= 4*1*N/1')}"
IN_OMEGA = ["norm(x) <= 1", f"abs({combination('inner(xi_k, x)^l')}) <= B_hat_Q"]


def _step(name: str, statement: str, **fields: Any) -> Claim:
    return paper.claim(f"lemma-4/{name}", statement, **{"over": OVER, "ref": "Lemma 4", **fields})


_step("mesh", f"abs({KNOT}) == 1", over={"j": NEURONS}, text="Every mesh point has $|t_j| = 1$.").erratum(
    "misprint",
    severity="nothing",
    repair={"statement": f"abs({KNOT}) <= 2", "text": r"Every mesh point has $|t_j| \le 2$."},
    witness={"N": 1, "j": 1},
    why=r"$|t_j| \le 2$ is meant, and is what the proof goes on to use.",
    effect="None.",
)
first_matrix = _step(
    "first-matrix",
    "norm(x, 1) <= sqrt(d)",
    given="norm(x) == 1",
    text=r"A row of the first matrix is a unit vector, so its norm is at most $\sqrt d$.",
)
power_weights = _step(
    "power-weights",
    each_neuron("abs(w_power(l, 1, i)) <= 4*1*N/1"),
    by=[coefficients.at(g="u -> u^l", B=1, B_g=1)],
    text="No weight of the spline of a power exceeds $4N$.",
)
entry = _step(
    "entry",
    f"abs({ENTRY}) <= 4*N*{RIDGE_NORM}",
    given=SMALL_WEIGHTS,
    by=[one_ridge.at(w="l -> gamma(k, l)", y="l -> z(l, i)", e="4*N")],
    text="An entry of the second matrix combines such weights with the coefficients of one direction.",
)
block = _step(
    "block",
    f"{BLOCK} <= (2*N + 3)*(4*N*{RIDGE_NORM})",
    given=SMALL_WEIGHTS,
    by=[entry.at(), total_weight.at(w=f"i -> {ENTRY}", e=f"4*N*{RIDGE_NORM}")],
    text="Each direction has $2N + 3$ entries in a row.",
)
blocks = _step(
    "blocks",
    f"sum(w(k), k, 1, n_q) <= {CONSTRUCTION_NORMS[0][1]}",
    given=[
        "for all k in integers [1, n_q]: w(k) <= (2*N + 3)*(4*N*y(k))",
        "sum(y(k), k, 1, n_q) <= gamma_l1",
    ],
    text="The bounds for the directions add up.",
)
second_matrix = _step(
    "second-matrix",
    f"sum({BLOCK}, k, 1, n_q) <= {CONSTRUCTION_NORMS[0][1]}",
    given=[SMALL_WEIGHTS, GAMMA],
    by=[block.at(), blocks.at(w=f"k -> {BLOCK}", y=f"k -> {RIDGE_NORM}")],
    text=r"So the second matrix has a norm of at most $4\|\gamma\|_1 N(2N + 3)$.",
)
small_terms = _step(
    "small-terms",
    EACH_TERM("abs(w(k)^l - 0) <= 1"),
    given="for all k in integers [1, n_q]: abs(w(k)) <= 1",
    text="On the unit ball, no term of (2.11) exceeds its coefficient.",
)
offset = _step(
    "offset",
    "abs(Q_0) <= B_hat_Q + gamma_l1",
    given=[*IN_OMEGA, UNITS, GAMMA],
    by=[
        projections.at(),
        small_terms.at(w="k -> inner(xi_k, x)"),
        combinations.at(a="k, l -> inner(xi_k, x)^l", b="k, l -> 0", e=1),
    ],
    text=r"Hence $|Q(0)| \le \widehat B_Q + \|\gamma\|_1$, even if 0 is not in $\Omega$.",
)
second_bias = _step(
    "second-bias",
    f"abs(B_Q*knot(i) - Q_0) <= {CONSTRUCTION_NORMS[1][1]}",
    given=offset.statement,
    text="So the second bias is at most $3B_Q$.",
)

LARGE_R = [f"{term} <= R" for term in R.term().args]
SIZES = {"R": "(0, oo)", **free("B_Q", "B_G")}
_GROUPS = zip(CONSTRUCTION_NORMS, (ROW, BIAS, WEIGHT), strict=True)
radius = _step(
    "radius",
    " and ".join([*(f"{norm} <= {limit}" for norms, limit in _GROUPS for norm in norms), "2 <= R"]),
    over=SIZES,
    given=LARGE_R,
    text="Any $R$ from the maximum on is at least 2, and puts all seven bounds within the limits of (2.21).",
)
NORMS = {
    "F1": "norm(xi_k, 1)",
    "F2": f"sum({BLOCK.replace('z(l, i)', 'w_power(l, 1, i)')}, k, 1, n_q)",
    "F3": over_neurons("abs(w_g(B_Q, i))"),
    "b1": "abs(knot(i))",
    "b2": "abs(B_Q*knot(i) - Q_0)",
    "b3": "abs(B_G*knot(i))",
    "c": f"max(abs(w_f(B_G, j)), j in {NEURONS})",
}
"""A row of each matrix, an entry of each bias, and the norm of c."""
WITHIN = "max(max({F1}, {F2}, {F3})/N^2, {b1}, {b2}, {b3}, {c}/N) <= R".format
_BOUNDS = dict(zip(NORMS, (norm for norms in CONSTRUCTION_NORMS for norm in norms), strict=True))
_BOUNDS |= {"F3": "(2*N + 3)*(4*B_g*N/B_Q)", "c": "4*f_sup*N/B_G"}
limits = _step(
    "limits",
    WITHIN(**{name: name for name in NORMS}),
    over=SIZES | dict.fromkeys(NORMS, "reals"),
    given=[*LARGE_R, "B_g <= B_G", *(f"{name} <= {bound}" for name, bound in _BOUNDS.items())],
    by=[radius.at()],
    text="So any norms within those bounds obey (2.21).",
)
largest = _step(
    "largest",
    f"max(abs(w(j)), j in {NEURONS}) <= e",
    given=each_neuron("abs(w(i)) <= e"),
    text="A bound on each entry of $c$ is a bound on its norm.",
)
lemma_4 = paper.claim(
    "lemma-4",
    WITHIN(**NORMS),
    over=OVER,
    given=[
        *IN_OMEGA,
        UNITS,
        GAMMA,
        "0 < B_Q",
        "0 < B_G",
        bounded("g", "B_Q", "B_g"),
        bounded("f", "B_G", "f_sup"),
    ],
    by=[
        first_matrix.at(x="xi_k"),
        power_weights.at(),
        second_matrix.at(z="l, i -> w_power(l, 1, i)"),
        row_norm.at(B="B_Q"),
        offset.at(),
        second_bias.at(),
        output_vector("B_G"),
        largest.at(w="j -> w_f(B_G, j)", e=_BOUNDS["c"]),
        limits.at(R="R", B_Q="B_Q", B_G="B_G", **NORMS),
    ],
    faults=["lemma-4/mesh"],
    text=r"With $R$ as in the proof, Theorem 2's network has $\|F^{(j)}\|_\infty \le RN^2$, "
    r"$\|b^{(j)}\|_\infty \le R$ and $\|c\|_\infty \le RN$. Here $x$ is any point of $\Omega$.",
    ref="Lemma 4",
)
