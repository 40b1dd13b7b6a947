"""Lemma 4: Theorem 2's network lies in the hypothesis space of radius R."""

from typing import Any

import numpy as np

from ....numerics.distributions.networks.constructions import composite_functional
from ....numerics.enclosure import Enclosure
from ....theory.distributions.hypotheses import CONSTRUCTION_NORMS, R, limits
from ... import Relation, all_of, at_most
from . import paper
from .closed_forms import BIAS, ROW, WEIGHT, free
from .learning_spaces import INSTANCES, MEAN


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
    uses=["lemma-4/mesh/repaired", "lemma-2/coefficients", "lemma-4/second-bias", "lemma-4/radius"],
    faults=["lemma-4/mesh"],
)
def lemma_4(Q: str, g: str, f: str, N: int) -> Relation:
    radius = R.enclose(composite_functional(Q, g, f).constants)
    groups = zip(norms_of(Q, g, f, N), limits(radius, N), strict=True)
    return all_of(*(at_most(norm, limit) for norms, limit in groups for norm in norms))


KNOT = "(-1 + (j - 2)/N)"

paper.claim(
    "lemma-4/mesh",
    f"abs({KNOT}) == 1",
    over={"j": "integers [1, 2*N + 3]"},
    text="Every mesh point has $|t_j| = 1$.",
    ref="Lemma 4",
).erratum(
    "misprint",
    severity="nothing",
    repair={"statement": f"abs({KNOT}) <= 2", "text": r"Every mesh point has $|t_j| \le 2$."},
    witness={"N": 1, "j": 1},
    why=r"$|t_j| \le 2$ is meant, and is what the proof goes on to use.",
    effect="None.",
)
paper.claim(
    "lemma-4/second-bias",
    f"abs(B_Q*t - Q_0) <= {CONSTRUCTION_NORMS[1][1]}",
    over={"t": "[-2, 2]", "Q_0": "[-(B_hat_Q + gamma_l1), B_hat_Q + gamma_l1]"},
    text=r"The second bias is at most $3B_Q$. By (2.11), $|Q(0)| \le \widehat B_Q + \|\gamma_Q\|_1$ even if "
    r"0 is not in $\Omega$.",
    ref="Lemma 4",
)
_GROUPS = zip(CONSTRUCTION_NORMS, (ROW, BIAS, WEIGHT), strict=True)
radius = paper.claim(
    "lemma-4/radius",
    " and ".join([*(f"{norm} <= {limit}" for norms, limit in _GROUPS for norm in norms), "2 <= R"]),
    over={"R": "(0, oo)", **free("B_Q", "B_G")},
    given=[f"{term} <= R" for term in R.term().args],
    text="Any $R$ from the maximum on is at least 2, and puts all seven bounds within the limits of (2.21).",
    ref="Lemma 4",
)


def _norm(block: Any) -> Enclosure:
    return Enclosure.max(*np.abs(block).reshape(len(block), -1).sum(axis=1))


def norms_of(Q: str, g: str, f: str, N: int) -> list[list[Enclosure]]:
    """The norms of Theorem 2's matrices, of its biases, and of c."""
    F, b, c = composite_functional(Q, g, f).network(N).layers(exact=True)
    return [[_norm(block) for block in blocks] for blocks in (F, b, [c])]
