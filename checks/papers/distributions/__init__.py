"""The claims of the paper on distribution regression, a file or folder to each numbered result."""

from ....theory.constant import constants_in
from ....theory.distributions import approximation, counts, covering, hypotheses, oracle, rates, sharper
from ... import Paper

paper = Paper(
    "distributions",
    title="Learning Theory of Distribution Regression with Neural Networks",
    authors="Shi, Yu and Zhou",
    version="arXiv 2307.03487v1, in a machine transcription. The journal version, Constructive Approximation "
    "62 (2025), 61-104, was not checked",
    over={
        **dict.fromkeys(["d", "q", "N", "m", "n"], "integers [1, oo)"),
        **dict.fromkeys(["alpha", "beta"], "(0, 1]"),
        **dict.fromkeys(["M", "epsilon", "B", "B_xi"], "(0, oo)"),
        **dict.fromkeys(["B_g", "g_lipschitz", "f_seminorm", "f_sup", "B_hat_Q", "gamma_l1"], "[0, oo)"),
        **dict.fromkeys(["g_seminorm", "h_sup", "h_risk"], "[0, oo)"),
        **dict.fromkeys("fg", "function"),
        "X": "random vector in R^d",  # its law is the measure mu, so E[...] is the integral against mu
        "xi": "sequence of vectors in R^d",
        **dict.fromkeys(["gamma", "table"], "function of two variables"),
        "Q_0": "reals",
    },
    outline=[
        "theorem-1",
        "corollary-1",
        "lemma-1",
        "theorem-2",
        "corollary-2",
        "theorem-3",
        "proposition-1",
        "theorem-4",
        "theorem-5",
        "proposition-2",
        *(f"lemma-{number}" for number in range(2, 10)),
    ],
)
for constant in constants_in(counts, approximation, sharper, hypotheses, covering, oracle, rates):
    paper.constant(constant)
