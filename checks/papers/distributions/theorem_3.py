"""Theorem 3: the hypothesis space is compact."""

from ....numerics.measures import Measure
from ....numerics.transport import wasserstein
from ....theory.distributions.counts import W
from ....theory.distributions.hypotheses import LAYER_BOUNDS_FOR_ANY_R, member_bound, member_lipschitz
from ... import Relation, at_most
from . import paper
from .closed_forms import ROW, WEIGHT, layer_by_layer
from .learning_spaces import ON_THE_DISC, ON_THE_LINE, Member, members

paper.claim(
    "theorem-3",
    text=r"The hypothesis space (2.21) is a compact subset of the continuous functionals on $P(\Omega)$.",
    ref="Theorem 3",
    argued="Lemma 3 on the compact space of measures, with Kantorovich-Rubinstein duality for (4.19)",
    uses=[
        "lemma-3",
        "theorem-3/equicontinuity",
        "theorem-3/equiboundedness",
        "theorem-3/closedness",
    ],
)


ANY_R = {"R": "(0, oo)"}

relu = paper.claim(
    "theorem-3/relu",
    "abs(max(a, 0) - max(b, 0)) <= abs(a - b) and max(a, 0) <= abs(a)",
    over=dict.fromkeys("ab", "reals"),
    text="ReLU moves no two numbers apart, and makes none larger.",
    ref="(4.18)",
)
layers = paper.claim(
    "theorem-3/layer-bounds",
    layer_by_layer(LAYER_BOUNDS_FOR_ANY_R),
    over=ANY_R,
    text="For every positive $R$, the bound on each hidden layer follows from the one before.",
    ref="Section 4.3",
)
constants = paper.claim(
    "theorem-3/constants",
    f"{W}*{WEIGHT}*({ROW})^3 == member_lipschitz"
    f" and {W}*{WEIGHT}*{LAYER_BOUNDS_FOR_ANY_R[2]} <= member_bound",
    over=ANY_R,
    text="The limits of (2.21) multiply to the Lipschitz constant and to the bound that the proof states.",
    ref="(4.19), (4.20)",
)


@paper.claim(
    "theorem-3/equicontinuity",
    text=r"Every member has the Lipschitz constant $(2N+3)R^4N^7$ in $W_1$, and so in each $W_p$.",
    ref="(4.19)",
    over={"f": members(d=1), "mu": ON_THE_LINE, "nu": ON_THE_LINE},
    examples=[
        {"f": {"N": 2, "R": "3/2"}, "mu": [1, "1/2"], "nu": [0]},
        {"f": {"N": 3, "R": 2, "seed": 0}, "mu": [-1, "1/3", 1], "nu": ["-1/2", "3/4"]},
        {"f": {"N": 1, "R": "1/2", "tied": True, "seed": 1}, "mu": [-1], "nu": [1]},
    ],
    search=20,
    uses=[relu, constants],
)
def equicontinuity(f: Member, mu: Measure, nu: Measure) -> Relation:
    change = abs(f.network.enclose(mu) - f.network.enclose(nu))
    return at_most(change, f.bound(member_lipschitz) * wasserstein(mu, nu))


@paper.claim(
    "theorem-3/equiboundedness",
    text="Every member is at most $(2N+3)(2R^4 + R^3 + R^2)N^7$ in size.",
    ref="(4.20)",
    over={"f": members(d=2), "mu": ON_THE_DISC},
    examples=[
        {"f": {"N": 1, "R": "3/2"}, "mu": [[1, 0]]},
        {"f": {"q": 2, "N": 2, "R": 3, "seed": 0}, "mu": [["3/5", "-4/5"], [0, "1/2"]]},
    ],
    search=20,
    uses=[layers, constants],
)
def equiboundedness(f: Member, mu: Measure) -> Relation:
    return at_most(abs(f.network.enclose(mu)), f.bound(member_bound))


paper.claim(
    "theorem-3/closedness",
    text="The hypothesis space holds the limit of each convergent sequence of its members. The printed proof "
    "leaves this step out: Lemma 3 gives only some continuous limit.",
    ref="Section 4.3",
    argued="the parameters range over a compact set, and a member depends continuously on them by the "
    "argument of (4.21)",
    uses=["lemma-5/sensitivity"],
)
