"""Proposition 1: the two-stage error decomposition."""

from fractions import Fraction

from ....numerics.distributions.learning.decomposition import error_decomposition, risks
from ....numerics.distributions.learning.sampling import FiniteMetaDistribution, two_stage_sample
from ....theory.distributions.oracle import Decomposition, Risks
from ....theory.notation import var
from ... import Relation, at_most
from . import paper
from .learning_spaces import NOISY, PROBLEMS, Member, members


@paper.claim(
    "proposition-1",
    text="The excess risk of the truncated minimiser is at most "
    r"$I_1 + I_2 + |I_3| + |I_4| + R(\mathcal H)$. Of two members, the one with the smaller empirical error "
    "stands for the minimiser, which covers every minimiser.",
    ref="Proposition 1",
    over={
        "rho": PROBLEMS,
        "f": members(d=1),
        "h": members(d=1),
        "m": "integers [1, 4]",
        "n": "integers [1, 6]",
    },
    examples=[
        {"rho": NOISY, "f": {"N": 1, "R": 2, "seed": seed}, "h": {"N": 1, "R": 2, "seed": 9}, "m": 4, "n": 3}
        for seed in range(3)
    ],
    search=10,
    uses=["proposition-1/truncation", "proposition-1/signs/repaired", "proposition-1/five-terms"],
    faults=["proposition-1/signs"],
)
def proposition_1(rho: FiniteMetaDistribution, f: Member, h: Member, m: int, n: int) -> Relation:
    sample = two_stage_sample(rho, m, n)
    better, worse = sorted((f.network, h.network), key=lambda net: risks(net, rho, sample).second_stage.lo)
    terms = error_decomposition(rho, sample, better, worse, M=max(Fraction(1), *map(abs, rho.labels)))
    return at_most(terms.excess_risk, terms.bound)


# E, D and S are the risks under the law, on D and on D-hat, of the truncated estimator f, of h, and of f_rho.
NAMES = [[f"{risk}_{functional}" for risk in "EDS"] for functional in "fhr"]
RISKS = {name: "[0, oo)" for names in NAMES for name in names}
MINIMISES = "S_f <= S_h"

paper.claim(
    "proposition-1/truncation",
    "(max(-M, min(M, a)) - y)^2 <= (a - y)^2",
    over={"a": "reals", "y": "[-M, M]"},
    text="Truncation raises no loss, so the truncated minimiser still has no larger an empirical error than "
    "$h$.",
    ref="Section 4.5",
)
paper.claim(
    "proposition-1/signs",
    "E_f - E_r <= E_f - D_f + D_f - S_f + S_h - D_h + D_h - E_h - E_h - E_r",
    over=RISKS,
    given=MINIMISES,
    text=r"The first display, with $\mathcal E(h)$ subtracted twice.",
    ref="Proposition 1",
).erratum(
    "possibly the transcription's",
    repair={
        "statement": "E_f - E_r <= E_f - D_f + D_f - S_f + S_h - D_h + D_h - E_h + E_h - E_r",
        "text": r"The first display, with $\mathcal E(h)$ subtracted and added.",
    },
    witness=dict.fromkeys(RISKS, 1),
    why="One sign is wrong, most likely in the transcription only: the terms that follow have it right.",
    effect="None.",
)
_TERMS = Decomposition.of(*(Risks(*map(var, names)) for names in NAMES))
paper.claim(
    "proposition-1/five-terms",
    f"{_TERMS.excess_risk} <= {_TERMS.bound}",
    over=RISKS,
    given=MINIMISES,
    text=r"Whatever the risks are, the excess risk is at most $I_1 + I_2 + |I_3| + |I_4| + R(\mathcal H)$.",
    ref="Proposition 1",
)
