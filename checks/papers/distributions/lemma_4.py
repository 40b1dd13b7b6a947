"""Lemma 4: Theorem 2's network lies in the hypothesis space of radius R."""

from typing import Any

import numpy as np

from ....numerics.distributions.networks.constructions import composite_functional
from ....numerics.distributions.networks.explicit import evaluate
from ....numerics.enclosure import Enclosure
from ....theory.distributions.approximation import B_Q
from ....theory.distributions.hypotheses import R, construction_norms, limits
from ....theory.distributions.inputs import N
from ....theory.notation import Expr
from ... import Relation, all_of, at_most
from . import paper
from .learning_spaces import INSTANCES
from .steps import ascending, put, step, together

MEAN = {"Q": "x1", "g": "u", "f": "u"}
KNOTS = {"j": "integers [1, 2*N + 3]"}
KNOT = "(-1 + (j - 2)/N)"

mesh = step(
    "lemma-4/mesh", f"abs({KNOT}) == 1", KNOTS, text="Every mesh point has $|t_j| = 1$.", ref="Lemma 4"
)
small_mesh = mesh.erratum(
    "misprint",
    repair=step(
        "lemma-4/mesh/repaired",
        f"abs({KNOT}) <= 2",
        KNOTS,
        text=r"Every mesh point has $|t_j| \le 2$.",
        ref="Lemma 4",
    ),
    witness={"N": 1, "j": 1},
    why=r"$|t_j| \le 2$ is meant, and is what the proof goes on to use.",
    effect="None.",
)
second_bias = step(
    "lemma-4/second-bias",
    lambda: put(ascending("abs(B_Q*t - Q_0)", construction_norms()[1][1]), B_Q=B_Q.printed),
    {"t": "[-2, 2]", "Q_0": "[-(B_hat_Q + gamma_l1), B_hat_Q + gamma_l1]"},
    text=r"The second bias is at most $3B_Q$. By (2.11), $|Q(0)| \le \widehat B_Q + \|\gamma_Q\|_1$ even if "
    r"0 is not in $\Omega$.",
    ref="Lemma 4",
)


def _within_limits() -> Expr:
    groups = zip(construction_norms(), limits(R.symbol, N), strict=True)
    bounds = [ascending(norm, limit) for norms, limit in groups for norm in norms]
    return together(*bounds, "2 <= R")


radius = step(
    "lemma-4/radius",
    _within_limits,
    {"R": "(0, oo)"},
    given=lambda: [ascending(term, R.symbol) for term in R.printed.args],
    text="Any $R$ from the maximum on is at least 2, and puts all seven bounds within the limits of (2.21).",
    ref="Lemma 4",
)


def _norm(block: Any) -> Enclosure:
    return Enclosure.max(*np.abs(block).reshape(len(block), -1).sum(axis=1))


def norms_of(Q: str, g: str, f: str, N: int) -> list[list[Enclosure]]:
    """The norms of Theorem 2's matrices, of its biases, and of c."""
    F, b, c = composite_functional(Q, g, f).network(N).layers(exact=True)
    return [[_norm(block) for block in blocks] for blocks in (F, b, [c])]


@paper.claim(
    "lemma-4/third-matrix",
    text=r"The third matrix has a norm of at most $3B_Q$, as one broken sentence of the proof reads.",
    ref="Lemma 4",
    over=INSTANCES | {"N": "integers [1, oo)"},
    search=0,
)
def third_matrix(Q: str, g: str, f: str, N: int) -> Relation:
    return at_most(norms_of(Q, g, f, N)[0][2], 3 * composite_functional(Q, g, f).constants["B_Q"])


@paper.claim(
    "lemma-4",
    text=r"With $R$ as in the proof, Theorem 2's network has $\|F^{(j)}\|_\infty \le RN^2$, "
    r"$\|b^{(j)}\|_\infty \le R$ and $\|c\|_\infty \le RN$.",
    ref="Lemma 4",
    over=INSTANCES | {"N": "integers [1, 4]"},
    examples=[
        MEAN | {"N": 2},
        {"Q": "x1^2 + x2^2", "g": "u", "f": "u^2", "N": 4},
        {"Q": "x1^3 - x1/2 + 1/4", "g": "sin(u)", "f": "abs(u - 1/4)", "N": 3},
    ],
    search=6,
    uses=[small_mesh, "lemma-2/coefficients", second_bias, radius],
    faults=[mesh, third_matrix],
)
def lemma_4(Q: str, g: str, f: str, N: int) -> Relation:
    radius = evaluate(R, composite_functional(Q, g, f).constants)
    groups = zip(norms_of(Q, g, f, N), limits(radius, N), strict=True)
    return all_of(*(at_most(norm, limit) for norms, limit in groups for norm in norms))


third_matrix.erratum(
    "possibly the transcription's",
    repair=radius,
    witness=MEAN | {"N": 2},
    why="The sentence is a fragment of the one before, repeated. The right bound follows it.",
    effect="None.",
)
